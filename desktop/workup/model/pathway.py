"""A pathway, and the edits to it. It holds names alone, and means something only beside a case."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from workup.model.errors import WorkupError
from workup.model.network import Variable, repeated
from workup.model.repairs import FIXED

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

    def round_to_join(self, earlier: Collection[str]) -> tuple[str, ...]:
        """The tests to get at this node, for a case that may lack some that the pathway ordered `earlier`.

        Of those, only the ones that are still read below are needed.
        """
        if self.test is None or self.test not in earlier:
            return self.order or (() if self.test is None else (self.test,))
        return tuple(test for test in earlier if test in self.tests_read)

    @cached_property
    def tests_read(self) -> frozenset[str]:
        return frozenset(node.test for _, node in self.distinct_nodes if node.test)

    @cached_property
    def tests_in_rounds(self) -> frozenset[str]:
        return frozenset(test for _, node in self.distinct_nodes for test in node.order)

    @property
    def goes_on_once_fixed(self) -> bool:
        return FIXED in self.results and self.results[FIXED].test is not None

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
            key = node.test, node.decision, node.order, node.goes_on_once_fixed, *node.results
            first.setdefault(key, (steps, node))
        return list(first.values())

    @cached_property
    def first_repeat(self) -> tuple[Steps, str] | None:
        """Where a test is first done or ordered twice, or left out of its round, and the problem."""
        rounds: list[tuple[str, ...]] = []
        for steps, node in self.walk():
            rounds[len(steps) :] = [node.order]
            if node.test and (problem := _repeat(node, dict(steps), rounds[:-1])):
                return steps, problem
        return None

    def with_node(self, path: NodePath, node: "Pathway") -> "Pathway":
        if not path:
            return node
        below = self.results.get(path[0], Pathway()).with_node(path[1:], node)
        return replace(self, results={**self.results, path[0]: below})

    def with_test(self, path: NodePath, test: Variable) -> "Pathway":
        """Every result decides by the rule, unless the node has this test already.

        A round that starts there stays, with this test in place of the old one unless it holds both.
        """
        if (old := self.at(path)).test == test.name:
            return self
        order = old.order
        if test.repair or test.name in self.ordered_before(path):
            order = ()
        elif test.name not in order:
            order = tuple(test.name if name == old.test else name for name in order)
        return self.with_node(path, Pathway(test.name, dict.fromkeys(test.states, Pathway()), order=order))

    def with_order(self, path: NodePath, tests: Sequence[str]) -> "Pathway":
        """Orders these tests, which include the node's own, together there."""
        return self.with_node(path, replace(self.at(path), order=tuple(tests) if len(tests) > 1 else ()))

    def with_decision(self, path: NodePath, decision: str | None) -> "Pathway":
        """Ends the pathway there. None decides by the rule."""
        return self.with_node(path, Pathway(decision=decision))


def _repeat(node: Pathway, done: Collection[str], rounds: Sequence[tuple[str, ...]]) -> str | None:
    if node.test in done:
        return f"{node.test} is done twice on this path."
    if not node.order:
        return None
    if twice := repeated(node.order):
        return f"{twice} is in this `order` twice."
    for test in node.order:
        if test in done or any(test in earlier for earlier in rounds):
            how = "done" if test in done else "ordered"
            return f"{test} is in this `order`, but was {how} earlier on this path."
    if node.test not in node.order:
        return f"The test {node.test} is not in its own `order`, which lists all the tests of the round."
    return None


@dataclass(frozen=True)
class Guideline:
    """The pathway that a setup's cases follow."""

    name: str
    pathway: Pathway
