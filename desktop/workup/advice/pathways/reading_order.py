"""A plan's pathway as it is written down, with each round read in the order that settles it soonest.

A plan's tree reads every result of a round, in the setup's order. They are all paid for, so any order gives
the same figures. Taking first the result that says most about what follows (as in ID3), and leaving those
that no longer matter, keeps the file and its flowchart small.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from workup.advice.pathways.annotated import Annotated, PathwayNode
from workup.inference.cancelling import checkpoint
from workup.model.arrays import significant
from workup.model.pathway import Pathway


class _Outcome(NamedTuple):
    """Of a round: its results, and the node that they lead to."""

    results: dict[str, str]
    node: PathwayNode


def written_down(annotated: Annotated) -> Pathway:
    """The pathway with exact decisions, which a sample does not give, and without impossible results."""
    case, by_course = annotated.case, dict[int, Pathway]()

    def written(node: PathwayNode) -> Pathway:
        if node.course not in by_course:
            by_course[node.course] = step(node) if node.test else _end(node)
        return by_course[node.course]

    def step(node: PathwayNode) -> Pathway:
        if len(node.order) < 2:
            return Pathway(node.test, {state: written(below) for state, below in node.branches.items()})
        checkpoint()
        outcomes = list(_outcomes(node, {}))
        return reading(_most_telling(outcomes, node.order), outcomes, node.order, node.order)

    def reading(
        test: str, outcomes: list[_Outcome], unread: Sequence[str], order: tuple[str, ...] = ()
    ) -> Pathway:
        groups, unread = _by_result(outcomes, test), [name for name in unread if name != test]
        states = (state for state in case.setup.network[test].states if state in groups)
        return Pathway(test, {state: rest(groups[state], unread) for state in states}, order=order)

    def rest(outcomes: list[_Outcome], unread: Sequence[str]) -> Pathway:
        if len({outcome.node.course for outcome in outcomes}) > 1:
            return reading(_most_telling(outcomes, unread), outcomes, unread)
        onward = written(outcomes[0].node)
        # A result that a later test needs is read even where it could not have been another.
        later = onward.tests_read | onward.tests_in_rounds if case.setup.prerequisites else ()
        needed = {need.variable for test in later for need in case.waits_for(test)}
        test = next((name for name in _known(outcomes, unread) if name in needed), None)
        return onward if test is None else reading(test, outcomes, unread)

    return written(annotated.root)


def _end(node: PathwayNode) -> Pathway:
    if node.open_end:
        return node.pathway
    return Pathway() if node.fixed or node.gives_up else Pathway(decision=node.decision)


def _outcomes(node: PathwayNode, results: dict[str, str]) -> Iterator[_Outcome]:
    for state, below in node.branches.items():
        known = results | {str(node.test): state}
        yield from _outcomes(below, known) if below.inside_a_round else [_Outcome(known, below)]


def _known(outcomes: list[_Outcome], tests: Sequence[str]) -> list[str]:
    """A branch that is cut inside the round lacks some results."""
    return [test for test in tests if all(test in outcome.results for outcome in outcomes)]


def _by_result(outcomes: list[_Outcome], test: str) -> dict[str, list[_Outcome]]:
    groups = defaultdict(list)
    for outcome in outcomes:
        groups[outcome.results[test]].append(outcome)
    return groups


def _most_telling(outcomes: list[_Outcome], tests: Sequence[str]) -> str:
    """The test that leaves the least entropy in what follows. Of equals, the first."""

    def left(test: str) -> float:
        return significant(math.fsum(map(_weighted_entropy, _by_result(outcomes, test).values())), 9)

    return min(_known(outcomes, tests), key=left)


def _weighted_entropy(outcomes: list[_Outcome]) -> float:
    shares: dict[int, float] = defaultdict(float)
    for outcome in outcomes:
        shares[outcome.node.course] += outcome.node.share
    whole = math.fsum(shares.values())
    return math.fsum(share * math.log(whole / share) for share in shares.values() if share)
