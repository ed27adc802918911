"""Repair plans past the dynamic programme."""

from dataclasses import replace

import numpy as np
import pytest

import workup
from machines import least_cost_of_repair, machine
from random_cases import random_repair_case
from workup.advice import assessment
from workup.advice.decision import decide
from workup.advice.limits import LIMITS
from workup.advice.pathways.annotated import annotate
from workup.advice.pathways.from_plan import from_plan
from workup.advice.planning.cause_tables import CauseTables
from workup.advice.planning.making import make_plan
from workup.advice.planning.repair_policy import falling
from workup.advice.planning.repair_search import RepairSearch
from workup.advice.preposterior import Preposterior
from workup.model.errors import TooLarge

EARLY = replace(LIMITS, few_steps=3)
"""So that small cases, which are quick to follow and to solve, are past the optimum."""
WIDE = replace(LIMITS, small_repair_ops=0, narrow_repair_ops=0, wide_repair_ops=0)
NEEDS = {
    "R1": {"needs": {"T0": ["bad"]}},
    "R2": {"needs": {"R0": ["failed"]}},
    "T1": {"needs": {"T0": ["good"]}},
}
KINDS = {
    "plain": {},
    "linked tests": {"linked": True},
    "needs": {"more": NEEDS},
    "ask first": {"more": {"T1": {"ask_first": True}, "R3": {"ask_first": True}}},
    "shared costs and harms": {"more": {"R0": {"shares": "lid"}, "T1": {"shares": "lid", "harm": 2}}},
    "budget": {"budget": 70},
    "waiting": {"cost_per_hour": 30, "more": {"T0": {"takes": 20}, "R1": {"takes": 90}}},
    "rounds": {"cost_per_hour": 10, "more": {"T0": {"takes": 30}, "T1": {"takes": 40}}},
    "a cheap last resort": {"give_up": 60},
}


def plan_of(case, limits=LIMITS, seed=0):
    return make_plan(Preposterior(decide(case), limits), None, seed)


def total_of_following(case, limits, awaited=()):
    """Plans afresh after each round, and takes chances and prices from the case."""
    setup, total = case.setup, 0.0
    if case.fixed_by:
        return 0.0
    if not awaited:
        if not case.repairs_left or not (tree := plan_of(case, limits).tree).test:
            return setup.stop.give_up
        awaited = tree.order or (tree.test,)
        new = [name for name in awaited if name not in case.pending]
        assert not any(map(case.waits_for, new))
        assert not new or setup.stop.budget is None or case.spent + case.cost(*new) <= setup.stop.budget
        total = case.cost(*new) + sum(setup.test(name).harm for name in new)
        total += setup.waiting_cost(setup.minutes(new))
    name, *others = awaited
    for state, chance in zip(setup.network[name].states, case.inference.marginals([name])[name], strict=True):
        total += chance * total_of_following(case.observe(name, state), limits, others) if chance > 0 else 0
    return total


def search_of(case):
    return RepairSearch(Preposterior(decide(case)).with_repairs.objective, LIMITS)


@pytest.mark.parametrize("twice", [True, False])
@pytest.mark.parametrize("kind", [*KINDS, "pending"])
def test_a_plan_states_what_following_the_advice_gives(kind, twice):
    case = machine(len(kind), 5, 5, 2, **KINDS.get(kind, {}))
    case = case.with_pending("T1").with_pending("R2") if kind == "pending" else case
    limits = EARLY if twice else replace(EARLY, small_repair_ops=0)
    plan, best = plan_of(case, limits).completed(), plan_of(case)
    assert plan.exact
    assert best.optimal
    assert not plan.optimal
    assert plan.value.value == pytest.approx(total_of_following(case, limits), rel=1e-9)
    assert 1 - 1e-9 <= plan.value.value / best.value.value < 1.009


@pytest.mark.parametrize("kind", KINDS)
def test_the_last_steps_are_the_optimum(kind):
    case = machine(3, 6, 6, 3, **KINDS[kind])
    search = search_of(case)
    first, totals = search.first_move()
    best = plan_of(case)
    assert search.tree(first).value == pytest.approx(best.value.value, rel=1e-9)
    assert totals == pytest.approx({step: best.costs[search.objective.tests[step]] for step in totals})


@pytest.mark.parametrize("seed", range(3))
def test_sixteen_steps_are_near_the_optimum_and_their_pathway_costs_the_same(seed):
    case = machine(seed, 11, 12, 4, give_up=(1000, 300, 100)[seed])
    plan = workup.assess(case).plan
    assert plan.exact
    assert 1 - 1e-9 <= plan.value.value / least_cost_of_repair(case) < 1.009
    ends = annotate(case, from_plan(plan)).ends
    total = sum(end.share * (end.cost + case.setup.stop.give_up * end.gives_up) for end in ends)
    assert total == pytest.approx(plan.value.value, rel=1e-9)


def test_posteriors_are_exact_where_tests_depend_on_each_other():
    case = machine(0, 4, 4, 3, linked=True)
    objective = Preposterior(decide(case)).with_repairs.objective
    tables, states, place = CauseTables(objective), objective.start.copy(), objective.tests.index
    states[0, [place("T2"), place("R1")]] = 0, 1
    case = case.observe("T2", "bad").observe("R1", "failed")
    found = tables.results(states, tables.posteriors(states), np.array([place("T1")]))
    assert found.chances == pytest.approx(case.inference.marginals(["T1"])["T1"])
    assert found.posteriors[1] == pytest.approx(decide(case.observe("T1", "good")).belief)


def test_the_estimate_of_a_wide_tree_has_no_bias_and_its_interval_holds():
    case = machine(1, 12, 12, 5)
    search = search_of(case)
    truth = search.base_tree(
        search._base_moves(start := search.objective.start, search.base.posteriors(start))
    ).value
    estimates = [plan_of(case, WIDE, seed).completed().value for seed in range(30)]
    values = np.array([one.value for one in estimates])
    assert not any(one.exact for one in estimates)
    assert abs(values.mean() - truth) < 3 * values.std() / 30**0.5
    assert sum(one.low <= truth <= one.high for one in estimates) >= 26


def test_the_pathway_of_a_wide_tree_follows_the_base_policy_to_the_end():
    case = machine(1, 12, 12, 5)
    plan = plan_of(case, WIDE)
    figures = annotate(case, from_plan(plan))
    assert figures.share_cut < 0.011
    spent = sum(end.share * (end.cost + 1000 * end.gives_up) for end in figures.ends)
    assert 0.7 * plan.value.low < spent < plan.value.high


def test_tests_that_pay_only_together_are_done_among_many_causes():
    """No repair is worth trying blind, nor after one test."""
    costs = {f"R{i}": {"cost": 30} for i in range(60)} | {f"T{i}": {"cost": 1} for i in range(30)}
    advice = workup.assess(machine(0, 60, 60, 30, give_up=80, more=costs), futures=1000)
    assert advice.next_test.name.startswith("T")
    assert advice.plan.value.high < 70


def test_it_gives_up_where_nothing_pays():
    advice = workup.assess(machine(0, give_up=4))
    assert advice.stopping.reason == "give-up"
    assert advice.plan.exact
    assert advice.plan.value.value == 4


def test_slow_tests_are_ordered_together():
    slow = {f"T{i}": {"cost": 1, "takes": 60} for i in range(4)}
    slow |= {f"R{i}": {"cost": 60} for i in range(9)}
    plan = workup.assess(machine(0, 9, 9, 4, cost_per_hour=8, more=slow)).plan
    assert plan.exact
    assert len(plan.order_now) > 1
    assert plan.value.value < plan.one_at_a_time.value.value - 4


@pytest.mark.parametrize("seed", range(60))
def test_random_cases_state_what_following_gives(seed):
    case = random_repair_case(seed)
    if not case.repairs_left:
        return
    limits = replace(LIMITS, few_steps=1, small_repair_ops=LIMITS.small_repair_ops * (seed % 2))
    plan, best, search = plan_of(case, limits).completed(), plan_of(case).value.value, search_of(case)
    assert plan.value.value == pytest.approx(total_of_following(case, limits), rel=1e-9)
    assert plan.value.value >= best - 1e-9
    assert search.tree(search.first_move()[0]).value == pytest.approx(best, rel=1e-9)
    assert plan_of(case, replace(WIDE, few_steps=0)).value.high >= best - 1e-9


def test_repairs_are_planned_where_the_sdp_is_out_of_reach(monkeypatch):
    def too_large(*_, **__):
        raise TooLarge

    case = machine(0, 6, 9, 3)
    whole = workup.assess(case)
    monkeypatch.setattr(assessment, "sdp_estimates", too_large)
    advice = assessment.assess(case, partial=True)
    assert advice.sdp is None
    assert (advice.plan.value, advice.next_test.name) == (whole.plan.value, whole.next_test.name)
    assert assessment.assess(machine(0, 6, 9, 3, give_up=6), partial=True).stop


def test_values_that_differ_only_by_rounding_keep_their_order():
    values = np.array([0.3, 0.1 + 0.2, -np.inf, 0.0, -2.0, 5e30, -1.0])
    assert falling(values).tolist() == [5, 0, 1, 3, 6, 4, 2]
