"""Follows a pathway: exactly on all futures, or on the cases that the criteria meet."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

from workup.advice.decision import decide
from workup.advice.pathways.annotated import Annotated, PathwayNode
from workup.advice.planning.scenarios import ScenarioSet
from workup.evaluation.diagnoses import probability_of_being_right
from workup.evaluation.policy_results import PolicyResult, Shortfalls
from workup.evaluation.runner import Course, Episode
from workup.evaluation.scoring import End, GroundTruth, score, score_ends, trajectories_of
from workup.evaluation.weighting import Weights
from workup.inference.cancelling import checkpoint
from workup.model.arrays import Indices
from workup.model.findings import Finding

_Route = tuple[PathwayNode, ...]
"""The nodes that a case visits."""


def follow_exactly(annotated: Annotated, scenarios: ScenarioSet) -> PolicyResult:
    """The futures of an end that share a final decision count as one case, since every figure is linear.

    Futures leave out the tests with no bearing. Those are independent of the targets and the final decision,
    so they only divide the cases, as the ends' shares say.
    """
    futures, case = scenarios.futures, scenarios.objective.case
    routes, finals, beliefs, weights = [], [], [], []
    for route, columns in _ends((annotated.root,), np.arange(len(scenarios)), scenarios):
        for final in np.unique(futures.actions[columns]):
            part = columns[futures.actions[columns] == final]
            mass = scenarios.weights[part].sum()
            routes.append(route)
            finals.append(final)
            beliefs.append(futures.beliefs[:, part] @ (scenarios.weights[part] / mass))
            weights.append(route[-1].share * mass / scenarios.weights[columns].sum())
    by_case = np.array(beliefs).T
    rightness = probability_of_being_right(case.setup, by_case)
    truth = GroundTruth(case, np.array(finals), by_case, rightness, Weights(np.array(weights), exact=True))
    return _result(routes, truth, lambda index, node: node.rule_decision)


def follow_to_its_ends(annotated: Annotated, as_pathway: bool = True) -> PolicyResult:
    """Exact figures with repairs, which need no futures."""
    routes = list(_routes((annotated.root,)))
    ends = [
        End(_course(one, lambda node: node.rule_decision), one[-1].share, one[-1].belief) for one in routes
    ]
    result = score_ends(annotated.case, ends)
    return (
        replace(result, shortfalls=_shortfalls(routes, (end.chance for end in ends)))
        if as_pathway
        else result
    )


def follow_episodes(annotated: Annotated, episodes: Sequence[Episode], truth: GroundTruth) -> PolicyResult:
    """A test whose result is missing is paid for. The pathway has no branch for that, so the rule decides."""
    case, network = annotated.case, annotated.case.setup.network
    routes = []
    for episode in episodes:
        route = [annotated.root]
        while (test := route[-1].test) and test in episode.results:
            route.append(route[-1].branches[episode.results[test].describe(network[test].states)])
        routes.append(tuple(route))

    @cache
    def decided(given: tuple[Finding, ...], node: PathwayNode) -> str:
        checkpoint()
        results = (Finding.result(network[test], state) for test, state in annotated.pathway.steps(node.path))
        return decide(case.enter(*given, *results)).decision

    def by_rule(index: int, node: PathwayNode) -> str:
        return decided(given, node) if (given := episodes[index].given) else node.rule_decision

    return _result(routes, truth, by_rule)


def _routes(route: _Route) -> Iterator[_Route]:
    checkpoint()
    if route[-1].test is None:
        yield route
    for branch in route[-1].branches.values():
        yield from _routes((*route, branch))


def _ends(route: _Route, columns: Indices, scenarios: ScenarioSet) -> Iterator[tuple[_Route, Indices]]:
    checkpoint()
    node, tests = route[-1], scenarios.objective.tests
    if node.test is None:
        yield route, columns
        return
    variable = scenarios.objective.case.setup.network[node.test]
    results = scenarios.futures.results[tests.index(node.test), columns] if node.test in tests else None
    for state, branch in node.branches.items():
        inside = columns if results is None else columns[results == variable.index_of(state)]
        yield from _ends((*route, branch), inside, scenarios)


def _result(
    routes: Sequence[_Route], truth: GroundTruth, by_rule: Callable[[int, PathwayNode], str]
) -> PolicyResult:
    courses = [_course(route, partial(by_rule, index)) for index, route in enumerate(routes)]
    shortfalls = _shortfalls(routes, truth.weights.shares.tolist())
    return replace(score(trajectories_of(truth.case, courses), truth), shortfalls=shortfalls)


def _course(route: _Route, by_rule: Callable[[PathwayNode], str]) -> Course:
    """A route ends on a test where its result is missing, and the decision then stays."""
    starts = [node for node in route if node.order]
    decisions = (
        by_rule(node) if node.pathway.decision is None else node.decision for node in (*starts, route[-1])
    )
    return Course(tuple(node.order for node in starts), tuple(decisions), fixed=route[-1].fixed)


def _shortfalls(routes: Sequence[_Route], shares: Iterable[float]) -> Shortfalls:
    ends = list(zip((route[-1] for route in routes), shares, strict=True))
    return Shortfalls(
        missing_result=math.fsum(share for end, share in ends if end.test),
        open_end=math.fsum(share for end, share in ends if end.open_end),
        past_budget=math.fsum(share for end, share in ends if end.past_budget and end.cost),
    )
