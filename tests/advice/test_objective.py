"""What a step costs, which tests are allowed, when testing ends, and which method a plan gets."""

from dataclasses import replace
from itertools import compress, product

import numpy as np
import pytest

import workup
from brute_force import Truth
from random_cases import random_case
from small_cases import case_of, sign, signs
from workup.advice.decision import decide
from workup.advice.limits import LIMITS
from workup.advice.method import futures_for_plan
from workup.advice.objective import Objective
from workup.advice.planning.making import make_plan
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.preposterior import Preposterior
from workup.evaluation.simulation.compare import comparison
from workup.inference.partial_results import NOT_DONE
from workup.model.network import Variable
from workup.model.roles import Test
from workup.model.setup import StopRules


@pytest.mark.parametrize("seed", range(40))
def test_a_step_costs_what_it_adds_to_the_bill(seed):
    case = random_case(seed)
    truth, tests = Truth(case), case.remaining[:4]
    flags = np.array(list(product([False, True], repeat=len(tests))), dtype=bool)
    for row, costs in zip(flags, Objective(case, tests).costs(np.where(flags, 0, NOT_DONE)), strict=True):
        done = list(compress(tests, row))
        for test, cost in compress(zip(tests, costs, strict=True), ~row):
            assert cost == truth.cost(*done, test) - truth.cost(*done)
            assert cost == case.cost(*done, test) - case.cost(*done)


@pytest.mark.parametrize(
    ("done", "useful", "allowed"),
    [("", "0123", "3"), ("3", "0123", "2"), ("23", "0123", "01"), ("", "012", "2"), ("", "1", "1")],
)
def test_pending_tests_lead_then_those_asked_first_unless_they_are_of_no_use(done, useful, allowed):
    tests = [Test("T0"), Test("T1"), Test("T2", ask_first=True), Test("T3")]
    case = case_of(0.5, signs(4, 0.7, 0.3), tests=tests).with_pending("T3")
    state = np.array([[0 if digit in done else NOT_DONE for digit in "0123"]])
    got = Objective(case, case.remaining).allowed(state, np.array([digit in useful for digit in "0123"]))
    assert "".join(compress("0123", got[0])) == allowed


@pytest.mark.parametrize(("budget", "reason"), [(0.3, None), (0.2999, "budget-spent")])
def test_the_budget_counts_what_is_spent_and_forgives_only_rounding(budget, reason):
    tests = [Test("T0", 0.1), Test("T1", 0.2)]
    case = case_of(0.5, [sign("T0", 0.6, 0.4), sign("T1", 0.9, 0.1)], tests=tests, stop=StopRules(1, budget))
    assert workup.assess(case.observe("T0", "+")).stopping.reason == reason


def test_a_pending_result_is_waited_for_even_past_the_budget():
    case = case_of(0.5, signs(3, 0.7, 0.3), stop=StopRules(budget=0.5)).with_pending("T1")
    assessment = workup.assess(case)
    assert (assessment.stop, assessment.wait_for) == (False, ("T1",))


@pytest.mark.parametrize(("above", "stop"), [(1e-12, True), (1e-6, False)])
def test_the_stop_level_forgives_only_rounding(above, stop):
    """The decision stands after a positive result, which has probability 0.7 × 0.9 + 0.3 × 0.2 = 0.69."""
    case = case_of(0.7, [sign("T", 0.9, 0.2)], stop=StopRules(0.69 + above))
    assessment = workup.assess(case, "plan")
    assert (assessment.stop, assessment.plan.tree.test is None) == (stop, stop)


def limited(case, **limits):
    return Preposterior(decide(case), replace(LIMITS, **limits))


def test_a_plan_on_a_sample_stops_where_the_sampled_advice_would():
    """On 900 futures an SDP of 0.9 has a standard error of 0.01, so the advice needs 0.9 + 1.96 × 0.01."""
    preposterior = limited(replace(case_of(0.5, signs(30, 0.6, 0.4), stop=StopRules(0.9)), futures=900))
    futures = futures_for_plan(preposterior, 2000, np.random.default_rng(0))
    assert ScenarioSet.of(preposterior, futures).rule.level == pytest.approx(0.9196, abs=1e-5)


@pytest.mark.parametrize(("asked", "drawn"), [(10, 600), (700, 700)])
def test_a_plan_never_rests_on_fewer_than_the_fewest_futures(asked, drawn):
    preposterior = limited(case_of(0.5, signs(30, 0.6, 0.4)), fewest_futures=600)
    assert len(futures_for_plan(preposterior, asked, np.random.default_rng(0))) == drawn


@pytest.mark.parametrize(
    ("of_any", "of_few", "optimal"), [(27, 0, True), (0, 27, True), (26, 26, False)], ids=str
)
def test_the_optimum_is_found_exactly_when_its_partial_results_fit(of_any, of_few, optimal):
    """Three tests, each positive, negative or not done, have 27."""
    case = case_of(0.5, signs(3, 0.7, 0.3))
    plan = make_plan(limited(case, partial_results=of_any, partial_results_of_few_tests=of_few), 1000, 0)
    assert (plan.exact, plan.optimal) == (True, optimal)


def test_a_larger_optimum_is_found_where_roll_outs_would_take_longer():
    """A roll-out has 4 ops for each future and test: 2⁹ × 9 × 4 < 3⁹ partial results, but 3⁹ × 9 × 4 > 4⁹."""
    cpt = np.array([[0.6, 0.3, 0.1], [0.2, 0.3, 0.5]])
    graded = [Variable(f"T{i}", ("high", "middle", "low"), ("D",), cpt) for i in range(9)]
    for variables, optimal in ((signs(9, 0.7, 0.3), False), (graded, True)):
        assert make_plan(limited(case_of(0.5, variables), partial_results=0), 1000, 0).optimal == optimal


def test_of_tests_that_tie_the_optimum_takes_the_first():
    assert make_plan(Preposterior(decide(case_of(0.5, signs(3, 0.7, 0.3)))), 1000, 0).tree.test == "T0"


@pytest.mark.parametrize(("ops", "exact"), [(96, True), (95, False)])
def test_a_comparison_is_exact_when_its_roll_out_fits(ops, exact):
    """8 futures × 3 tests × (2 states + 2) = 96."""
    case = case_of(0.5, signs(3, 0.7, 0.3))
    *_, result = comparison(case, ["voi"], cores=1, limits=replace(LIMITS, simulation_ops=ops))
    assert result.policies["voi"].cost.exact == exact
