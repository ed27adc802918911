"""Chooses how the plan for a case is made, and makes it."""

from dataclasses import replace
from functools import cache, partial

from workup.advice.decision import decide
from workup.advice.futures import sample_futures
from workup.advice.method import PlanMethod, are_few, futures_for_plan, listed_futures, partial_results
from workup.advice.objective import Objective, Score
from workup.advice.planning.continuation import InformedContinuation
from workup.advice.planning.exact_plans import exact_plan
from workup.advice.planning.information_policy import InformationPolicy, information_policy
from workup.advice.planning.plan import Plan, plan_of, with_worth
from workup.advice.planning.posterior_search import PosteriorSearch
from workup.advice.planning.repair_plans import repair_plan
from workup.advice.planning.sampled_plans import plan_in_rounds, sampled_plan
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.preposterior import Preposterior
from workup.advice.sampling import Stream
from workup.advice.sdp.compute import compute_sdp
from workup.advice.stop_rules import FixedRule
from workup.advice.stopping import stopping
from workup.casework.case import DEFAULT_FUTURES
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Indices
from workup.model.findings import Finding

_MANY_TYPES = 10
_FUTURES_FOR_ROUNDS = 2000
"""Where the plan of one test at a time draws none."""


def make_plan(
    preposterior: Preposterior,
    futures: int | None,
    seed: int,
    method: PlanMethod | None = None,
    objective: Objective | None = None,
    ended: bool = False,
) -> Plan:
    """The policy that minimises the objective. Needs a relevant test.

    `ended` says that the stop rule holds already, which a plan's own sample might not show. The first
    test is final, but the figures may take longer: see `Plan.completed`.

    In the slides' selection example both tests cost 1. A negative S1 settles the case half of the time, and
    a negative S2 only 40% of the time; any other result calls for the second test:

    >>> import workup
    >>> costs = workup.assess(workup.open_case("example:slides-selection"), "plan").plan.costs
    >>> {test: round(cost, 6) for test, cost in costs.items()}
    {'S1': 1.5, 'S2': 1.6}
    """
    if objective is None:
        objective = (preposterior := preposterior.with_repairs).objective
    if isinstance(objective.rule, FixedRule):
        few = are_few(preposterior, len(objective.tests))
        if few and (whole := listed_futures(preposterior)) and partial_results(preposterior, whole):
            return exact_plan(ScenarioSet.of(preposterior, whole, objective), method)
        return repair_plan(objective, preposterior.limits, seed)
    if (
        method is None
        and objective.rule.optional
        and (policy := _policy_by_posteriors(preposterior, objective))
    ):
        if whole := listed_futures(preposterior):
            return exact_plan(ScenarioSet.of(preposterior, whole, objective), method)
        if objective.rounds:
            alone = make_plan(preposterior, futures, seed, objective=objective.one_at_a_time())
            found = sample_futures(preposterior, _FUTURES_FOR_ROUNDS, Stream.SEARCH.generator(seed, 2))
            return plan_in_rounds(alone, ScenarioSet.of(preposterior, found, objective), seed)
        return _posterior_plan(PosteriorSearch(preposterior, policy, seed))
    gather = sample_futures if method is PlanMethod.SAMPLED_ROLLOUT else futures_for_plan
    found = gather(preposterior, futures or DEFAULT_FUTURES, Stream.SEARCH.generator(seed))
    scenarios = ScenarioSet.of(preposterior, found, objective)
    if found.exact:
        return exact_plan(scenarios, method)
    singly = scenarios.one_at_a_time() if objective.rounds else scenarios
    alone = sampled_plan(singly, seed, ended, partial(_advised_test, singly, futures, seed))
    return plan_in_rounds(alone, scenarios, seed) if objective.rounds else alone


def _policy_by_posteriors(preposterior: Preposterior, objective: Objective) -> InformationPolicy | None:
    """A base policy that needs no futures. Only models of many diagnoses or patient types have one."""
    star = preposterior.star if preposterior.losses.sole_target else None
    if star and star.entries is not None and len(star.posterior) >= _MANY_TYPES:
        return InformationPolicy(objective, star)
    return information_policy(preposterior, objective)


def _posterior_plan(search: PosteriorSearch) -> Plan:
    tree, names = search.chosen.tree, search.chosen.tree.objective.tests
    scores = {names[test]: Score(0.0, one.total) for test, one in search.rollouts.items()}
    equals = tuple(names[test] for test in search.equals if len(search.equals) > 1)
    beyond = partial(InformedContinuation, search.policy)
    plan = plan_of(tree, search.chosen.evaluation, scores, equals=equals, beyond=beyond)

    def with_figures() -> Plan:
        priced = [test for test in search.rollouts if tree.uses[test] or tree.objective.ask_first[test]]
        return with_worth(plan, search.without(priced).__getitem__)

    return replace(plan, with_figures=cache(with_figures))


def _advised_test(
    scenarios: ScenarioSet, futures: int | None, seed: int, state: Indices, may_hold: bool
) -> int:
    """The test that the advice would put first in this state; −1 if it would stop.

    The SDP is worked out only if the stop rule `may_hold`.
    """
    case, tests = scenarios.objective.case, scenarios.objective.tests
    done = (
        (case.setup.network[name], i) for name, i in zip(tests, state.tolist(), strict=True) if i != NOT_DONE
    )
    case = case.enter(*(Finding.result(test, test.states[result]) for test, result in done))
    preposterior = Preposterior(decide(case), scenarios.preposterior.limits)
    sdp = compute_sdp(preposterior, futures, seed) if may_hold else None
    if stopping(preposterior, sdp).reason is not None:
        return -1
    alone = None if scenarios.objective.rounds else preposterior.with_repairs.objective.one_at_a_time()
    test = make_plan(preposterior.with_repairs, futures, seed, objective=alone).tree.test
    return tests.index(test) if test in tests else -1
