"""A pathway, and the edits to it. It holds names alone, and means something only beside a case."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from workup.model.errors import WorkupError
from workup.model.network import Variable

MOST_NODES = 100_000
MOST_TESTS_ON_A_PATH = 100

NodePath = tuple[str, ...]
"""The results that lead from the root to a node."""
Steps = Sequence[tuple[str, str]]
"""The same, each after its test."""


class InvalidPathway(WorkupError):
    """A pathway, or the file that holds it, cannot be used."""

    @classmethod
    def at(cls, steps: Steps, problem: str) -> "InvalidPathway":
        shown = [f"{test}={state}" for test, state in steps]
        return cls(f"After {', '.join(shown)}: {problem}" if shown else f"At the start: {problem}")


@dataclass(frozen=True)
class Pathway:
    """A test with a pathway for each result, or a decision, or with neither: decide by the rule."""

    test: str | None = None
    results: Mapping[str, "Pathway"] = field(default_factory=dict)
    decision: str | None = None
    cut: bool = False
    """An end where the strategy goes on, but is left out as too rare."""
    unfinished: bool = False
    """An end where the plan's sample had too few futures to say how to go on."""

    def at(self, path: NodePath) -> "Pathway":
        return self.results[path[0]].at(path[1:]) if path else self

    def steps(self, path: NodePath) -> Steps:
        return [(str(self.at(path[:depth]).test), state) for depth, state in enumerate(path)]

    def walk(self) -> Iterator[tuple[Steps, "Pathway"]]:
        """Every node with the way to it, a parent before its children."""
        waiting: list[tuple[Steps, Pathway]] = [((), self)]
        while waiting:
            yield (item := waiting.pop())
            steps, node = item
            waiting += [((*steps, (str(node.test), s)), n) for s, n in reversed(list(node.results.items()))]

    def with_node(self, path: NodePath, node: "Pathway") -> "Pathway":
        if not path:
            return node
        below = self.results.get(path[0], Pathway()).with_node(path[1:], node)
        return replace(self, results={**self.results, path[0]: below})

    def with_test(self, path: NodePath, test: Variable) -> "Pathway":
        """Every result decides by the rule, unless the node has this test already."""
        if self.at(path).test == test.name:
            return self
        return self.with_node(path, Pathway(test.name, dict.fromkeys(test.states, Pathway())))

    def with_decision(self, path: NodePath, decision: str | None) -> "Pathway":
        """Ends the pathway there. None decides by the rule."""
        return self.with_node(path, Pathway(decision=decision))


@dataclass(frozen=True)
class Guideline:
    """The pathway that a setup's cases follow."""

    name: str
    pathway: Pathway
