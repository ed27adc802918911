"""Plans and exact comparisons against a plain recursion, and against following the ranking itself."""

from dataclasses import replace
from functools import cache, reduce

import numpy as np
import pytest

import workup
from brute_force import Truth
from following import advised
from random_cases import random_case
from small_cases import case_of, sign, signs, threshold
from workup.advice.criteria import CRITERIA
from workup.advice.decision import decide
from workup.advice.limits import LIMITS
from workup.advice.method import PlanMethod
from workup.advice.planning.making import make_plan
from workup.advice.preposterior import Preposterior
from workup.evaluation.simulation.compare import comparison
from workup.model.roles import Test


def plain_case(seed):
    """With no budget, pending test or asking first. test_plan_rules.py has the last two."""
    case = random_case(seed)
    tests = tuple(replace(test, ask_first=False) for test in case.setup.tests)
    setup = replace(case.setup, tests=tests, stop=replace(case.setup.stop, budget=None))
    return replace(case.with_setup(setup), pending=frozenset())


def cost_of_following(advice, choose, results=frozenset()):
    """`choose` names the next test, given the assessment."""
    if (assessment := advice(results)).stop:
        return 0.0
    name = choose(assessment)
    test = next(test for test in assessment.tests if test.name == name)
    return test.cost + sum(
        o.chance * cost_of_following(advice, choose, results | {(name, o.state)}) for o in test.outcomes
    )


@cache
def advice_after(seed):
    """From (test, result) pairs to the assessment. Each is made once, whichever path leads to it."""
    case = plain_case(seed)
    return cache(lambda results: advised(reduce(lambda now, one: now.observe(*one), sorted(results), case)))


def compared(case, *criteria, cases=None, limits=LIMITS):
    *_, result = comparison(case, criteria, cases, cores=1, limits=limits)
    return result.policies


@cache
def least_costs(seed):
    return Truth(plain_case(seed)).least_costs()


UNSETTLED = [seed for seed in range(260) if not advised(plain_case(seed)).stop]


def test_enough_random_cases_need_a_test():
    assert len(UNSETTLED) >= 30


@pytest.mark.parametrize("seed", UNSETTLED)
def test_the_plan_is_the_optimum(seed):
    case = plain_case(seed)
    costs, least = least_costs(seed)
    got = workup.assess(case, "plan").to_dict()["tests"]
    assert {test["name"]: test["scores"]["plan"] for test in got} == pytest.approx(costs)
    assert got[0]["scores"]["plan"] == pytest.approx(least)
    result = compared(case, "plan")["plan"]
    assert result.cost.value == pytest.approx(least)
    assert result.agreement.value >= case.setup.stop.sdp - 1e-9


@pytest.mark.parametrize("seed", UNSETTLED)
def test_an_exact_comparison_is_what_following_the_ranking_costs(seed):
    case, advice = plain_case(seed), advice_after(seed)
    for criterion, result in compared(case, *CRITERIA).items():
        cost = cost_of_following(advice, lambda now, by=criterion: now.ranked_by(by).tests[0].name)
        assert result.cost.exact
        assert result.cost.value == pytest.approx(cost), criterion


def first_of_roll_out(assessment):
    return make_plan(Preposterior(assessment.current), 1000, 0, PlanMethod.EXACT_ROLLOUT).tree.test


@pytest.mark.parametrize("seed", UNSETTLED)
def test_rolling_out_lies_between_the_optimum_and_every_criterion(seed):
    case, limits = plain_case(seed), replace(LIMITS, partial_results=0, partial_results_of_few_tests=0)
    costs = {name: one.cost.value for name, one in compared(case, "plan", *CRITERIA, limits=limits).items()}
    assert least_costs(seed)[1] - 1e-9 <= costs["plan"] <= min(costs.values()) + 1e-9
    assert costs["plan"] == pytest.approx(cost_of_following(advice_after(seed), first_of_roll_out))


@pytest.mark.parametrize("seed", range(60))
def test_pending_tests_budgets_and_asking_first_never_break_a_plan(seed):
    case = random_case(seed)
    assessment = workup.assess(case, "plan")
    assert not assessment.awaits_plan
    met = assessment.plan and assessment.plan.meets_rule
    if assessment.stopping.reason != "budget-spent":
        least = case.setup.stop.sdp * (1 if met is None else met)
        assert compared(case, "plan", "voi")["plan"].agreement.value >= least - 1e-9


def weak_and_decisive():
    """Cheap weak tests look best for their cost, but the dear one will be needed anyway."""
    variables = [*signs(10, 0.6, 0.4), sign("Biopsy", 0.995, 0.005)]
    case = case_of(0.5, variables, threshold(0.5))
    tests = tuple(Test(variable.name, 20 if variable.name == "Biopsy" else 0.5) for variable in variables)
    return case.with_setup(replace(case.setup, tests=tests))


def test_on_sampled_futures_the_plan_finds_what_the_optimum_does():
    case = weak_and_decisive()
    best = workup.assess(case, "plan").plan
    assert best.optimal
    assert workup.assess(case).tests[0].name != best.tree.test == "Biopsy"
    sampled = make_plan(Preposterior(decide(case)), 4000, 0, PlanMethod.SAMPLED_ROLLOUT).completed()
    assert not sampled.exact
    assert sampled.tree.test == "Biopsy"
    assert sampled.value.value == pytest.approx(best.value.value, rel=0.05)


@pytest.mark.usefixtures("rough_estimates")
def test_the_same_seed_gives_the_same_plan_and_its_tree_adds_up():
    case = workup.open_case("example:liver-pbc").observe("sex", "female")
    first, again = (workup.assess(case, "plan", futures=3000, seed=4).plan for _ in range(2))
    tree = first.tree
    assert (first.value, first.costs) == (again.value, again.costs)
    assert sum(branch.chance for branch in tree.branches) == pytest.approx(1)
    assert first.costs[tree.test] == pytest.approx(first.value.value)


def test_sampled_cases_agree_with_the_exact_figures_and_are_paired():
    case = workup.open_case("example:slides-stopping")
    exact, drawn = compared(case, "plan", "gbs"), compared(case, "plan", "gbs", "random", cases=1500)
    for name in exact:
        for figure in ("cost", "tests", "accuracy"):
            estimate = getattr(drawn[name], figure)
            assert not estimate.exact
            assert abs(estimate.value - getattr(exact[name], figure).value) <= estimate.high - estimate.low
    assert np.array_equal(drawn["plan"].costs, compared(case, "plan", cases=1500)["plan"].costs)
    assert drawn["plan"].curve[-1] == pytest.approx((drawn["plan"].cost.value, drawn["plan"].accuracy.value))


def test_ranking_by_the_plan_makes_one():
    case = workup.open_case("example:pulmonary-embolism")
    assert workup.assess(case, "ec2").ranked_by("plan").to_dict() == workup.assess(case, "plan").to_dict()


@pytest.mark.parametrize("seed", range(40))
def test_the_advice_waits_exactly_when_the_plan_does(seed):
    case = random_case(seed)
    for name in case.remaining[-1:]:
        case = case.with_pending(name)
    assessment = workup.assess(case, "ec2")
    plan = assessment.ranked_by("plan").plan
    if plan is None:  # only pending tests can have a bearing
        assert bool(assessment.wait_for) != assessment.stop
    elif plan.tree.test in case.pending:
        assert plan.tree.test in assessment.wait_for
    else:
        assert assessment.wait_for == ()


def test_a_pending_result_comes_before_a_test_that_is_asked_first():
    tests = [Test("T0", ask_first=True), Test("T1"), Test("T2"), Test("T3")]
    assessment = workup.assess(case_of(0.5, signs(4, 0.7, 0.3), tests=tests).with_pending("T3"), "plan")
    assert assessment.plan.tree.test == "T3"
    assert assessment.to_dict()["wait_for"] == ["T3"]
