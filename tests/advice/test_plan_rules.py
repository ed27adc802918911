"""Plans with shared costs, pending tests, asking first and ties, node by node against a plain recursion."""

import random
from dataclasses import replace

import pytest

import workup
from brute_force import Truth, distribution
from small_cases import binary, case_of, sign, signs, threshold
from workup.advice.decision import decide
from workup.advice.limits import LIMITS
from workup.advice.method import PlanMethod
from workup.advice.planning.making import make_plan
from workup.advice.planning.rollout import MIN_SCENARIOS
from workup.advice.preposterior import Preposterior
from workup.evaluation.simulation.compare import comparison
from workup.model.roles import Test
from workup.model.rules import MostProbableRule
from workup.model.setup import StopRules


def constrained_case(seed):
    """Four signs, and a test with no bearing. Symmetric signs put posteriors exactly on the threshold."""
    rng = random.Random(seed)
    variables = [sign(f"T{i}", p, 1 - p) for i, p in enumerate(rng.choices([0.6, 0.7, 0.7, 0.8], k=4))]
    variables.append(binary("Noise", 0.5))
    tests = [
        Test(v.name, rng.choice([1, 2, 5]), shares=rng.choice(["", "draw"]), ask_first=rng.random() < 0.3)
        for v in variables
    ]
    rule, stop = rng.choice([threshold(0.5), MostProbableRule("D")]), StopRules(rng.choice([0.8, 0.9, 1]))
    case = case_of(0.5, variables, rule, tests, stop=stop, shared_costs={"draw": 3})
    for name in rng.sample(case.remaining, rng.choice([0, 0, 1, 2])):
        case = case.with_pending(name)
    return case


def planned(case, method=None):
    return make_plan(Preposterior(decide(case)), 1000, 0, method)


def checked_cost(truth, node, known):
    """The expected cost of a tree drawn to its end, each node of which must be right."""
    some = truth.given(known.items())
    assert (node.decision, node.test is None) == (truth.decide(some), truth.settled(some))
    cost = 0.0
    if node.test:
        assert node.test in truth.may_come_next(known)
        chances = distribution(some, node.test)
        assert {branch.state: branch.chance for branch in node.branches} == pytest.approx(chances)
        cost = truth.cost(*known, node.test) - truth.cost(*known)
        cost += sum(b.chance * checked_cost(truth, b, known | {node.test: b.state}) for b in node.branches)
    return cost


@pytest.mark.parametrize("seed", range(25))
def test_the_plan_is_the_cheapest_that_keeps_the_order(seed):
    truth = Truth(constrained_case(seed))
    costs, least = truth.least_costs()
    plan = workup.assess(truth.case, "plan").plan
    assert plan.optimal
    assert plan.costs == pytest.approx(costs)
    assert checked_cost(truth, plan.tree, {}) == pytest.approx(least)


@pytest.mark.parametrize("seed", range(15))
def test_a_roll_out_keeps_the_order_and_tries_each_test_first(seed):
    truth = Truth(constrained_case(seed))
    plan = planned(truth.case, PlanMethod.EXACT_ROLLOUT)
    assert set(plan.costs) == set(truth.remaining) - {"Noise"}
    assert checked_cost(truth, plan.tree, {}) == pytest.approx(plan.costs[plan.tree.test])
    assert plan.costs[plan.tree.test] == min(plan.costs.get(test, 1e9) for test in truth.may_come_next())


def test_a_sampled_plan_says_nothing_where_too_few_futures_arrive():
    """About 50 of the 1,000 futures have the rare result, and all of those agree."""
    variables = [sign("Rare", 0.1, 0), *signs(20, 0.6, 0.4)]
    tests = [Test(variable.name, ask_first=variable.name == "Rare") for variable in variables]
    tree = planned(case_of(0.5, variables, tests=tests), PlanMethod.SAMPLED_ROLLOUT).tree
    rare = tree.branches[0]
    assert (tree.test, rare.state, rare.decision) == ("Rare", "+", "yes")
    assert rare.test is None

    def reached(node, futures):
        yield node, round(futures)
        for branch in node.branches:
            yield from reached(branch, futures * branch.chance)

    nodes = list(reached(tree, 1000))
    thin = [node for node, futures in nodes if futures < MIN_SCENARIOS]
    assert len(thin) > 1
    assert not any(node.test for node in thin)
    assert any(node.unfinished for node in thin)


def test_planning_again_after_each_result_saves_what_one_roll_out_missed():
    rates = [(0.7, 0.2), (0.9, 0.1), (0.9, 0.3), (0.7, 0.4), (0.9, 0.2)]
    tests = [Test(f"T{i}", cost) for i, cost in enumerate([3, 1, 2, 5, 2])]
    case = case_of(0.5, [sign(f"T{i}", *pair) for i, pair in enumerate(rates)], tests=tests)
    limits = replace(LIMITS, partial_results=0, partial_results_of_few_tests=0)
    *_, result = comparison(case, ["plan"], cores=1, limits=limits)
    _, least = Truth(case).least_costs()
    assert planned(case, PlanMethod.EXACT_ROLLOUT).value.value > least + 0.01
    assert result.policies["plan"].cost.value == pytest.approx(least)


@pytest.mark.parametrize("level", [tenths / 10 for tenths in range(1, 10)])
def test_rounding_does_not_take_a_posterior_off_its_threshold(level):
    """On the threshold the decision is yes, and stands 85% of the time or more. So no test needs another."""
    variables = [sign("T", 0.99, 0.85), binary("Noise", 0.5)]
    plan = planned(case_of(level, variables, threshold(level), stop=StopRules(0.8)))
    assert (plan.tree.decision, plan.tree.test) == ("yes", None)
    assert plan.costs == pytest.approx({"T": 1, "Noise": 1})


def test_a_test_that_has_lost_its_bearing_is_no_longer_asked_first():
    variables = [sign("A", 0.7, 0.3), binary("B", [0.8, 0.3], ["A"]), sign("C", 0.95, 0.05)]
    tests = [Test("A", 1, ask_first=True), Test("B", 5, ask_first=True), Test("C", 1)]
    plan = planned(case_of(0.5, variables, tests=tests))
    assert (plan.tree.test, plan.value.value) == ("A", pytest.approx(2))


@pytest.mark.parametrize(("saving", "test"), [(1e-10, None), (1e-8, "T0")])
def test_a_saving_within_the_tolerance_is_a_tie_and_stops(saving, test):
    """The sign lowers the expected loss from 0.25 to 0.1."""
    stop = StopRules(rule="value", loss_per_cost=0.15 - saving)
    assert planned(case_of(0.5, signs(1, 0.8, 0.2), stop=stop)).tree.test == test
