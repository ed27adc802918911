"""Plans on a sample, where the optimum or a closed form says what they should come to."""

import math
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import workup
from random_cases import random_case
from small_cases import SICK, binary, case_of, sign, signs, threshold
from workup.advice.assessment import final_assessment
from workup.advice.decision import decide
from workup.advice.futures import sample_futures
from workup.advice.method import PlanMethod
from workup.advice.planning.base_policy import ExactStep
from workup.advice.planning.continuation import Continuation
from workup.advice.planning.making import make_plan
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.preposterior import Preposterior
from workup.inference.partial_results import NOT_DONE
from workup.model.findings import Finding
from workup.model.roles import Test
from workup.model.rules import ThresholdRule
from workup.model.setup import StopRules

RULES = {
    "sdp": (threshold(0.5), StopRules(0.95)),
    "posterior": (threshold(0.1, 0.9), StopRules(rule="posterior")),
    "value": (threshold(0.5), StopRules(rule="value", loss_per_cost=0.002)),
}


def sampled(case, futures=4000, seed=0):
    return make_plan(Preposterior(decide(case)), futures, seed, PlanMethod.SAMPLED_ROLLOUT).completed()


def graded(rule):
    variables = [sign(f"T{i}", 0.6 + i / 50, 0.41 - i / 70) for i in range(11)]
    tests = [Test(variable.name, 1 + i / 3, harm=i % 2, takes=10) for i, variable in enumerate(variables)]
    return case_of(0.4, variables, RULES[rule][0], tests, stop=RULES[rule][1])


@pytest.mark.parametrize("rule", RULES)
def test_a_sampled_figure_is_near_the_optimum_and_adds_up(rule):
    case = graded(rule)
    least, plan = workup.assess(case, "plan").plan.value, sampled(case)
    assert least.exact
    assert not plan.exact
    assert least.value <= plan.value.high
    assert plan.value.low < plan.value.value < 1.15 * least.value
    if rule != "value":
        assert plan.cost + plan.harm == pytest.approx(plan.value.value)


def test_a_long_work_up_is_followed_to_its_end():
    """Signs of 0.6 against 0.4 make a random walk, which ends six steps from the start: gambler's ruin."""
    rule = ThresholdRule(SICK, (0.1, 0.9), ("no", "unsure", "yes"))
    case = case_of(0.5, signs(150, 0.6, 0.4), rule, stop=StopRules(rule="posterior"))
    steps = 6 / 0.2 * math.tanh(3 * math.log(1.5))
    value = workup.assess(case, "plan", futures=4000).plan.value
    assert value.low < steps < value.high
    assert value.value == pytest.approx(steps, rel=0.1)
    # Planning again can save more than it can add.
    assert value.value - value.low > 1.2 * (value.high - value.value)


def test_beyond_the_tree_a_cheap_test_that_can_settle_the_case_comes_first():
    """The scan tells more for its cost, but a negative sign lifts the SDP from 0.93 to 0.98."""
    variables = [sign("Scan", 0.999, 0.001), sign("Sign", 0.8, 0.25)]
    case = case_of(0.07, variables, tests=[Test("Scan", 10), Test("Sign", 1.5)], stop=StopRules(0.95))
    preposterior, rng = Preposterior(decide(case)), np.random.default_rng(0)
    objective, futures = preposterior.objective, sample_futures(preposterior, 400, rng)
    assert ExactStep.now(preposterior, objective).choose() == [0]
    continuation = Continuation(ScenarioSet.of(preposterior, futures), rng)
    ends = continuation.run(objective.start.repeat(len(futures), axis=0), futures.results.T)
    positive = 0.07 * 0.8 + 0.93 * 0.25
    assert objective.ledgers(ends.states)[:, 0].mean() == pytest.approx(1.5 + 10 * positive, rel=0.15)


def common_states(case, branch, share=1.0):
    for below in branch.branches:
        if share * below.chance >= 0.21:
            yield (here := case.observe(branch.test, below.state)), below
            yield from common_states(here, below, share * below.chance)


def test_under_a_budget_the_stated_plan_does_what_the_advice_would_in_common_states():
    case = workup.open_case(Path(__file__).parents[1] / "benchmarks" / "setups" / "hepar-pbc-costs.toml")
    case = replace(case.with_setup(replace(case.setup, stop=StopRules(0.95, budget=60))), futures=4000)
    states = list(common_states(case, workup.assess(case, "plan").plan.tree))
    assert len(states) > 2
    for here, branch in states[:3]:
        advice = final_assessment(decide(replace(here, criterion="plan")))
        assert branch.test == (None if advice.stop else advice.next_test.name)


def test_a_common_state_at_the_stop_level_ends_the_stated_plan_only_if_it_ends_the_advice():
    variables = [sign("Screen", 0.9, 0.1), *signs(60, 0.58, 0.42)]
    tests = [Test("Screen", ask_first=True), *(Test(one.name, 10) for one in variables[1:])]
    case = case_of(0.3, variables, tests=tests)
    level = workup.assess(case.observe("Screen", "-"), futures=400_000).sdp.value - 0.0007
    stated, advised = [], []
    for seed in range(3):
        here = replace(case.with_setup(replace(case.setup, stop=StopRules(level))), seed=seed)
        branches = {one.state: one for one in workup.assess(here, "plan").plan.tree.branches}
        stated.append(branches["-"].test is None)
        advised.append(workup.assess(here.observe("Screen", "-")).stop)
    assert stated == advised
    assert len(set(advised)) == 2


def test_many_weak_tests_can_pay_where_no_short_plan_does():
    """It takes eight positive results in a row to change the decision, more than a sampled tree is deep."""
    stop = StopRules(rule="value", loss_per_cost=2e-5)
    advice = workup.assess(case_of(0.04, signs(120, 0.6, 0.4), stop=stop), futures=2000)
    assert not any(test.scores["voi"] for test in advice.tests)
    assert not advice.stop
    assert advice.plan.value.high < advice.current.expected_loss


def test_tests_dearer_than_any_mistake_are_not_worth_it_on_a_sample():
    stop = StopRules(rule="value", loss_per_cost=0.3)
    advice = workup.assess(case_of(0.5, signs(60, 0.6, 0.4), stop=stop), "plan", futures=2000)
    assert (advice.stopping.reason, advice.plan.value.value) == ("not-worth-it", 0.25)
    assert all(total >= 0.25 for total in advice.plan.costs.values())
    assert all(worth < 1 for worth in advice.plan.worth.values())


def test_a_sampled_plan_buys_a_test_to_unlock_another_and_keeps_to_the_budget():
    variables = [binary("Kidney", 0.9), sign("Scan", 0.99, 0.01), *signs(45, 0.52, 0.48)]
    tests = [
        Test("Kidney", 1),
        Test("Scan", 5, needs=(("Kidney", ("+",)),)),
        *(Test(f"T{i}", 2) for i in range(45)),
    ]
    stop = StopRules(rule="value", loss_per_cost=0.001, budget=6)
    plan = workup.assess(case_of(0.5, variables, tests=tests, stop=stop), "plan", futures=4000).plan
    assert (plan.exact, plan.tree.test, plan.tree.branches[0].test) == (False, "Kidney", "Scan")
    assert plan.cost <= 6


def test_tests_that_a_sample_cannot_tell_apart_come_in_the_same_order_for_every_seed():
    variables = [sign(f"T{i}", 0.62 - i / 5000, 0.4) for i in range(60)]
    for seed in range(3):
        advice = workup.assess(case_of(0.5, variables), "plan", futures=2000, seed=seed)
        assert advice.plan.equals[:3] == tuple(test.name for test in advice.tests[:3]) == ("T0", "T1", "T2")


@cache
def near_the_level():
    case = case_of(0.5, signs(60, 0.6, 0.4))
    level = workup.assess(case, futures=400_000).sdp.value
    return lambda gap: case.with_setup(replace(case.setup, stop=StopRules(level + gap)))


@pytest.mark.parametrize(
    ("gap", "futures", "stop"), [(-0.05, 20_000, True), (0.05, 20_000, False), (0, 160_000, False)]
)
def test_a_close_call_draws_more_futures_up_to_a_limit(gap, futures, stop):
    advice = workup.assess(near_the_level()(gap))
    assert (advice.futures, advice.stop) == (futures, stop)


def test_a_number_of_futures_that_was_given_is_a_cap():
    assert workup.assess(near_the_level()(0), futures=20_000).futures == 20_000


@pytest.mark.parametrize("seed", range(60))
def test_one_step_from_partial_results_is_that_of_the_case_with_them(seed):
    case, rng = random_case(seed), np.random.default_rng(seed)
    network, tests, losses = case.setup.network, case.remaining, case.setup.losses
    if not tests:
        return
    results = np.where(
        rng.random((3, len(tests))) < 0.4, case.inference.sample(tests, 3, rng).T.astype(int), NOT_DONE
    )
    weights = rng.normal(size=(2, losses.matrix.shape[1], 3))
    posteriors = case.inference.over_partial_results(losses.scopes, tests).given(results)
    found, futures = posteriors.expectations(weights), posteriors.sample(np.repeat(np.arange(3), 3000), rng)
    columns = Preposterior(decide(case)).columns
    for row, states in enumerate(results):
        done = [
            Finding.result(network[t], network[t].states[i])
            for t, i in zip(tests, states, strict=True)
            if i >= 0
        ]
        ahead, drawn = Preposterior(decide(case.enter(*done))), futures[:, 3000 * row : 3000 * (row + 1)]
        assert (drawn[states >= 0] == states[states >= 0, None]).all()
        for test, theirs in ahead.columns.items():
            assert posteriors.probabilities[row, columns[test]] == pytest.approx(ahead.probabilities[theirs])
            assert found[:, row, columns[test]] == pytest.approx(
                weights[..., row] @ ahead.joint[:, theirs], abs=1e-4
            )
            shares = np.bincount(drawn[tests.index(test)], minlength=network.sizes[test]) / 3000
            assert shares == pytest.approx(ahead.probabilities[theirs], abs=0.04)


@pytest.mark.parametrize(("rule", "goes_on"), [("sdp", False), ("value", True)])
def test_where_the_advice_has_stopped_only_a_plan_by_value_goes_on(rule, goes_on):
    preposterior = Preposterior(decide(graded(rule)))
    plan = make_plan(preposterior, 2000, 0, PlanMethod.SAMPLED_ROLLOUT, ended=True)
    assert (plan.tree.test is not None) == goes_on


def test_tests_to_ask_first_are_planned_first_though_too_weak_for_the_shortlist():
    asked, others = signs(6, 0.51, 0.49, "Ask"), signs(40, 0.7, 0.3)
    tests = [*(Test(one.name, ask_first=True) for one in asked), *(Test(one.name) for one in others)]
    branch = make_plan(Preposterior(decide(case_of(0.5, asked + others, tests=tests))), None, 0).tree
    for _ in asked:
        assert branch.test.startswith("Ask")
        branch = branch.branches[0]


def test_a_sampled_plan_stops_where_the_low_end_of_the_advices_interval_would():
    case = replace(case_of(0.5, signs(60, 0.6, 0.4), stop=StopRules(0.9)), futures=900)
    preposterior = Preposterior(decide(case))
    scenarios = ScenarioSet.of(preposterior, sample_futures(preposterior, 10, np.random.default_rng(0)))
    assert scenarios.rule.level == pytest.approx(0.9 + 1.96 * 0.01, abs=1e-5)
