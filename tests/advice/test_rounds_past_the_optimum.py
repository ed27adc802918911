"""Rounds that are grown greedily and judged by roll-outs, against the optimum and against following them."""

import math
import random
from dataclasses import replace
from functools import reduce
from itertools import combinations, product

import numpy as np
import pytest

import workup
from diagnosis_tables import from_matrix
from small_cases import case_of, sign, signs, threshold
from workup.advice.decision import decide
from workup.advice.limits import Limits
from workup.advice.method import PlanMethod
from workup.advice.objective import Objective
from workup.advice.panels.questions import Panels
from workup.advice.pathways.annotated import annotate
from workup.advice.pathways.from_plan import from_plan
from workup.advice.planning.making import make_plan
from workup.advice.planning.round_growth import GROWTHS, grown_rounds
from workup.advice.preposterior import Preposterior
from workup.casework.case import Case
from workup.model.roles import Test
from workup.model.setup import StopRules

RULES = {
    "sdp": (threshold(0.5), StopRules(0.9)),
    "posterior": (threshold(0.15, 0.85), StopRules(rule="posterior")),
    "value": (threshold(0.5), StopRules(rule="value", loss_per_cost=0.001)),
}
NO_OPTIMUM = Limits(few_tests=0, partial_results=0, partial_results_of_few_tests=0, replanning_ops=2e6)
QUICK = Limits(round_ops=1e6, continuation_ops=5000)


def graded(rule, per_hour, count=8, **stop):
    variables = [sign(f"T{i}", 0.66 + i / 50, 0.37 - i / 70) for i in range(count)]
    tests = [
        Test(variable.name, 1 + i / 2, harm=i % 2, takes=(10, 60, 60)[i % 3])
        for i, variable in enumerate(variables)
    ]
    stop = replace(RULES[rule][1], cost_per_hour=per_hour, **stop)
    return case_of(0.4, variables, RULES[rule][0], tests, stop=stop)


def planned(case, method=None, limits=QUICK, rounds=True):
    preposterior = Preposterior(decide(case), limits)
    objective = preposterior.objective if rounds else preposterior.objective.one_at_a_time()
    return make_plan(preposterior, 4000, 0, method, objective).completed()


def with_rounds(seed, rule):
    """A random case with a shared cost, and perhaps needs, tests to ask first or under way, and a budget."""
    rng, case = random.Random(f"{seed} {rule}"), graded(rule, 0, count=6)
    tests = tuple(
        replace(
            test,
            takes=rng.choice([0, 30, 60, 60]),
            shares="draw" * (i < 2 or rng.random() < 0.3),
            ask_first=rng.random() < 0.12,
            needs=((f"T{rng.randrange(i)}", ("+",)),) if i and rng.random() < 0.2 else (),
        )
        for i, test in enumerate(case.setup.tests)
    )
    stop = replace(case.setup.stop, cost_per_hour=rng.choice([3, 30]), budget=rng.choice([None, None, 9, 14]))
    case = case.with_setup(replace(case.setup, tests=tests, stop=stop, shared_costs={"draw": 2.0}))
    pending = [name for name in case.remaining if rng.random() < 0.06 and not case.waits_for(name)]
    return reduce(Case.with_pending, pending, case)


def assert_only_valid_rounds(branch, case, unread=()):
    if branch.test is None:
        assert not unread
        return
    if not unread:
        unread = branch.order or (branch.test,)
        new = [name for name in unread if name not in case.pending]
        assert len(new) in (0, len(unread))
        assert not any(case.waits_for(name) for name in unread)
        assert not new or case.spent + case.cost(*new) <= (case.setup.stop.budget or math.inf) + 1e-9
    for below in branch.branches:
        rest = tuple(name for name in unread if name != branch.test)
        assert_only_valid_rounds(below, case.observe(branch.test, below.state), rest)


def after_the_round(case, order):
    """The optimal total if this round is ordered now."""
    setup, waiting = case.setup, case
    for name in order:
        waiting = waiting.with_pending(name)
    burden = case.cost(*order) + sum(setup.test(name).harm for name in order)
    burden += setup.waiting_cost(setup.minutes(order))
    return burden * (setup.stop.loss_per_cost or 1) + planned(waiting).value.value


@pytest.mark.parametrize("rule", RULES)
def test_roll_outs_lie_between_the_optimum_and_one_at_a_time(rule):
    checked = 0
    for seed in range(5):
        case = with_rounds(seed, rule)
        if not (case.setup.prices_waiting and case.relevant_tests()):
            continue
        best, plan = planned(case), planned(case, limits=NO_OPTIMUM)
        assert plan.exact
        assert_only_valid_rounds(plan.tree, case)
        score = plan.tree.tree.score
        assert best.tree.tree.score.rank <= score._replace(total=score.total + 1e-9).rank
        if not case.pending:
            alone = planned(case, limits=NO_OPTIMUM, rounds=False).tree.tree.score
            assert score.rank <= alone._replace(total=alone.total + 1e-9).rank
        checked += any(level.inside.any() for level in plan.tree.tree.levels)
    assert checked >= 2


@pytest.mark.parametrize("rule", RULES)
def test_sampled_plans_order_only_valid_rounds(rule):
    checked = 0
    for seed in range(9):
        case = with_rounds(seed, rule)
        if case.setup.prices_waiting and case.relevant_tests():
            plan = planned(case, PlanMethod.SAMPLED_ROLLOUT)
            assert_only_valid_rounds(plan.tree, case)
            assert plan.value.low <= plan.value.value <= plan.value.high
            checked += any(level.inside.any() for level in plan.tree.tree.levels)
    assert checked >= 2


@pytest.mark.parametrize(("rule", "per_hour"), list(product(RULES, [10])))
def test_roll_outs_on_all_futures_come_near_the_optimum(rule, per_hour):
    case = graded(rule, per_hour)
    best, plan = planned(case), planned(case, limits=replace(NO_OPTIMUM, replanning_ops=8e6))
    assert best.optimal
    assert not plan.optimal
    assert best.value.value - 1e-9 <= plan.value.value < 1.07 * best.value.value


def test_no_panel_beats_a_plan_on_all_futures():
    case = graded("value", 40, count=11)
    plan, setup, panels = workup.assess(case).plan, case.setup, Panels(decide(case))
    assert plan.exact
    assert not plan.optimal
    assert plan.value.value < plan.one_at_a_time.value.value
    for tests in (case.remaining, *combinations(case.remaining[5:], 4)):
        burden = case.cost(*tests) + sum(setup.test(name).harm for name in tests)
        burden += setup.waiting_cost(setup.minutes(tests))
        assert plan.value.value <= decide(case).expected_loss - panels.of(tests).voi + 0.001 * burden + 1e-9


@pytest.mark.parametrize("rule", ["sdp", "value"])
def test_a_plan_on_all_futures_states_what_following_it_gives(rule):
    def followed(case):
        plan = case.remaining and make_plan(Preposterior(decide(case), limits), None, 0)
        if not plan or not (order := plan.order_now):
            return decide(case).expected_loss * (rule == "value")
        burden = case.cost(*order) + sum(case.setup.test(name).harm for name in order)
        burden += case.setup.waiting_cost(case.setup.minutes(order))
        return burden * (case.setup.stop.loss_per_cost or 1) + read(case, order)

    def read(case, order):
        if not order:
            return followed(case)
        chances = zip(
            case.setup.network[order[0]].states, case.inference.marginals(order[:1])[order[0]], strict=True
        )
        return sum(chance * read(case.observe(order[0], state), order[1:]) for state, chance in chances)

    case, limits = graded(rule, 6, count=6), replace(NO_OPTIMUM, replanning_ops=1e9)
    plan = planned(case, limits=limits)
    assert len(plan.order_now) > 1
    assert plan.value.value == pytest.approx(followed(case))


@pytest.mark.parametrize(("rule", "per_hour"), list(product(RULES, [5, 100])))
def test_a_sampled_round_and_its_total_are_near_the_optimum(rule, per_hour):
    case = graded(rule, per_hour)
    best, plan = planned(case), planned(case, PlanMethod.SAMPLED_ROLLOUT)
    assert not plan.exact
    assert after_the_round(case, plan.order_now) < 1.05 * best.value.value
    assert best.value.value <= plan.value.high
    assert plan.value.low < 1.05 * best.value.value
    if rule != "value":
        assert plan.cost + plan.harm + plan.takes * per_hour / 60 == pytest.approx(plan.value.value)
    if per_hour == 100:
        alone = planned(case, rounds=False)
        assert plan.one_at_a_time.value.low < alone.value.value < plan.one_at_a_time.value.high
        assert plan.value.value < 0.95 * plan.one_at_a_time.value.value


def test_all_tests_are_ordered_at_once_where_only_the_wait_counts():
    variables = signs(24, 0.62, 0.38)
    tests = [Test(variable.name, 1, takes=60) for variable in variables]
    plan = planned(case_of(0.5, variables, tests=tests, stop=StopRules(0.99, cost_per_hour=10_000)))
    assert len(plan.order_now) == 24
    assert (plan.value.value, plan.takes) == pytest.approx((10_024, 60))


def test_a_round_can_pay_where_no_test_pays_for_its_own_wait():
    variables = signs(24, 0.65, 0.35)
    tests = [Test(variable.name, 1, takes=60) for variable in variables]
    stop = StopRules(rule="value", loss_per_cost=0.001, cost_per_hour=100)
    case = case_of(0.5, variables, tests=tests, stop=stop)
    assert not planned(case, rounds=False).worth_it
    advice = workup.assess(case)
    assert not advice.stop
    assert len(advice.order_now) > 10
    dearer = case.with_setup(replace(case.setup, stop=replace(stop, cost_per_hour=240)))
    assert workup.assess(dearer).stop


def test_a_table_of_many_diagnoses_is_planned_in_rounds():
    rng = np.random.default_rng(0)
    chances = {f"T{i}": rng.choice([0.05, 0.9], 20) for i in range(30)}
    case = from_matrix([f"d{i}" for i in range(20)], chances, [1] * 20)
    tests = tuple(replace(test, takes=30) for test in case.setup.tests)
    stop = StopRules(rule="value", loss_per_cost=0.005, cost_per_hour=20)
    case = case.with_setup(replace(case.setup, tests=tests, stop=stop))
    plan, alone = planned(case), planned(case, rounds=False)
    assert len(plan.order_now) > 3
    assert plan.value.high < alone.value.low
    assert_only_valid_rounds(plan.tree, case)


def test_a_plan_that_starts_with_instant_tests_counts_on_rounds_of_the_slow_ones():
    variables = [sign(f"T{i}", 0.65, 0.35) for i in range(30)]
    tests = [Test(variable.name, 1, takes=60 * (i >= 12)) for i, variable in enumerate(variables)]
    case = case_of(0.5, variables, threshold(0.5), tests, stop=StopRules(0.99, cost_per_hour=500))
    all_at_once = 30 + 500
    assert planned(case).value.value < all_at_once < planned(case, rounds=False).value.low


def test_tests_under_way_are_waited_for_together():
    case = graded("sdp", 30, count=12).with_pending("T0").with_pending("T4")
    plan = planned(case, PlanMethod.SAMPLED_ROLLOUT)
    assert (plan.order_now, plan.tree.order) == ((), ("T0", "T4"))


def test_the_pathway_of_a_sampled_plan_costs_what_the_plan_states():
    case = graded("sdp", 10, count=10)
    plan = planned(case, PlanMethod.SAMPLED_ROLLOUT)
    pathway = from_plan(plan)
    assert pathway.order == plan.order_now
    ends = annotate(case, pathway).ends
    total = sum(end.share * (end.cost + end.harm + case.setup.waiting_cost(end.minutes)) for end in ends)
    assert plan.value.low < total < plan.value.high


@pytest.mark.parametrize("growth", GROWTHS)
def test_grown_rounds_are_valid_whatever_the_gains(growth):
    several = 0
    for seed in range(20):
        if not (case := with_rounds(seed, "sdp")).relevant_tests():
            continue
        objective, rng = Objective(case, case.relevant_tests()), np.random.default_rng(seed)
        states = objective.start.repeat(20, axis=0)
        gains = rng.random(states.shape) / 10
        allowed = objective.allowed(states, gains > 0)
        firsts = np.where(allowed.any(axis=1), (gains * allowed).argmax(axis=1), -1)
        rounds = grown_rounds(objective, states, gains, firsts, growth)
        assert (objective.is_round(states, rounds, allowed) == (firsts >= 0)).all()
        several += (rounds.sum(axis=1) > 1).any()
    assert several >= 5


def test_cheap_waiting_leaves_the_plan_of_one_test_at_a_time():
    case = graded("sdp", 0.01)
    plan, alone = (planned(case, PlanMethod.SAMPLED_ROLLOUT, rounds=rounds) for rounds in (True, False))
    assert (plan.order_now, plan.value) == (alone.order_now, alone.value)


def test_without_a_price_on_waiting_a_roll_out_prices_its_tests():
    plan = planned(graded("value", 0, count=6), limits=NO_OPTIMUM)
    assert not plan.optimal
    assert plan.worth[plan.tree.test] > 0
