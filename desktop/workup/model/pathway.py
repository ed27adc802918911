"""A pathway, and the edits to it. It holds names alone, and means something only beside a case."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from workup.model.errors import WorkupError
from workup.model.network import Variable

MOST_NODES = 100_000
MOST_TESTS_ON_A_PATH = 100

GUIDELINE = "guideline"
"""Names the model's guideline where a pathway file is asked for."""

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

    @classmethod
    def missing_branch(cls, steps: Steps, test: str, state: str) -> "InvalidPathway":
        return cls.at(steps, f"The branch for {test}={state} is missing, and that result can occur.")


@dataclass(frozen=True)
class Pathway:
    """A test with a pathway for each result, or a decision, or with neither: decide by the rule."""

    test: str | None = None
    results: Mapping[str, "Pathway"] = field(default_factory=dict)
    decision: str | None = None
    cut: bool = False
    """An end where the strategy goes on, but is left out as too rare."""
    unfinished: bool = False
    """An end with no known next step: a plan's sample was too thin, or an edit of the model removed it."""
    order: tuple[str, ...] = ()
    """The round that starts here, with `test` among them. All are paid for now, and read below at no cost."""

    def at(self, path: NodePath) -> "Pathway":
        return self.results[path[0]].at(path[1:]) if path else self

    def steps(self, path: NodePath) -> Steps:
        return [(str(self.at(path[:depth]).test), state) for depth, state in enumerate(path)]

    def round_at(self, path: NodePath) -> tuple[str, ...]:
        """The tests that are paid for at a node: its `order`, its lone test, or none if that is ordered."""
        node = self.at(path)
        if node.order or node.test is None or node.test in self.ordered_before(path):
            return node.order
        return (node.test,)

    def ordered_before(self, path: NodePath) -> list[str]:
        """The tests that were ordered on the way to a node, whether read or not."""
        node, ordered = self, dict[str, None]()
        for state in path:
            ordered |= dict.fromkeys(node.order or [str(node.test)])
            node = node.results[state]
        return list(ordered)

    def walk(self) -> Iterator[tuple[Steps, "Pathway"]]:
        """Every node with the way to it, a parent before its children."""
        waiting: list[tuple[Steps, Pathway]] = [((), self)]
        while waiting:
            yield (item := waiting.pop())
            steps, node = item
            waiting += [((*steps, (str(node.test), s)), n) for s, n in reversed(list(node.results.items()))]

    @cached_property
    def distinct_nodes(self) -> list[tuple[Steps, "Pathway"]]:
        """Of the nodes that use the same names, only the first. They are enough to check every name."""
        first: dict[object, tuple[Steps, Pathway]] = {}
        for steps, node in self.walk():
            repeats = node.test is not None and node.test in dict(steps)
            first.setdefault((node.test, node.decision, node.order, repeats, *node.results), (steps, node))
        return list(first.values())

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
