"""Exact results with repairs. A fix ends a job, so a strategy's tree is narrow and can be listed whole."""

from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from workup.advice.criteria import PLAN
from workup.advice.pathways.annotated import annotate
from workup.advice.pathways.from_plan import from_plan
from workup.advice.planning.plan import Plan
from workup.casework.case import Case
from workup.evaluation.policy_results import PolicyResult
from workup.evaluation.runner import Adviser, Course, Round, State, assessed
from workup.evaluation.scoring import End, score_ends
from workup.evaluation.simulation.pathways import follow_to_its_ends
from workup.model.findings import Finding

MOST_NODES = 3000
"""Of a tree that is listed by assessing each node. 200 sampled cases take up to about as many assessments."""


class _Node(NamedTuple):
    state: State
    chance: float
    rounds: tuple[Round, ...] = ()
    decisions: tuple[str, ...] = ()


def listed_results(
    case: Case, criteria: Sequence[str], adviser: Adviser
) -> Generator[float, None, dict[str, PolicyResult]]:
    """Yields a guess at its progress. A criterion whose tree is too large is left out.

    Where even the plan's tree is too wide, none is tried, since finding that out would take minutes.
    """
    if not criteria or ((plan := assessed(case, [PLAN]).plan) and not plan.completed().exact):
        return {}
    results = {}
    for place, name in enumerate(criteria):
        yield place / len(criteria)
        if name == PLAN and plan and (planned := _plans_own(case, plan)):
            results[name] = planned
            continue
        ends = list[End]()
        for done in _listing(case, name, adviser, ends):
            yield (place + done) / len(criteria)
        if ends:
            results[name] = score_ends(case, ends)
    return results


def _plans_own(case: Case, plan: Plan) -> PolicyResult | None:
    """From an exact plan's tree, if that is whole. It spares planning again at each node."""
    annotated = annotate(case, from_plan(plan))
    if any(end.open_end for end in annotated.ends):
        return None
    return follow_to_its_ends(annotated, as_pathway=False)


def _listing(case: Case, criterion: str, adviser: Adviser, ends: list[End]) -> Iterator[float]:
    """Fills `ends`, level by level, and yields the chance of those so far. Past the limit it empties them."""
    level, count, ended = [_Node(State(0, ()), 1.0)], 0, 0.0
    while level:
        if (count := count + len(level)) > MOST_NODES:
            ends.clear()
            return
        for _ in adviser.advise((criterion, node.state) for node in level):
            yield ended
        below = list[_Node]()
        for node in level:
            advised = adviser[node.state]
            node = node._replace(decisions=(*node.decisions, advised.decision))
            if advised.next_tests:
                below += _after(case, node, advised.next_tests[criterion])
            else:
                course = Course(node.rounds, node.decisions, fixed=advised.fixed)
                ends.append(End(course, node.chance, advised.belief))
                ended = min(1.0, ended + node.chance)
        level = below


def _after(case: Case, node: _Node, tests: Round) -> Iterator[_Node]:
    """A node for each joint result of the round that can occur."""
    variables = [case.setup.network[test] for test in tests]
    (joint,) = case.enter(*node.state.findings).inference.joints([tests])
    for results in np.argwhere(joint > 0).tolist():
        found = (Finding.result(one, one.states[i]) for one, i in zip(variables, results, strict=True))
        yield node._replace(
            state=node.state._replace(findings=(*node.state.findings, *found)),
            chance=node.chance * float(joint[tuple(results)]),
            rounds=(*node.rounds, tests),
        )
