"""The greedy policies of a roll-out, against their definitions."""

import math
from collections import defaultdict

import numpy as np
import pytest

from brute_force import Truth, entropy, grouped, mass
from random_cases import random_case
from small_cases import case_of, sign, signs
from workup.advice.decision import decide
from workup.advice.futures import sample_futures
from workup.advice.method import futures_for_plan
from workup.advice.planning.belief_states import BeliefStateBatch
from workup.advice.planning.lookahead import BatchLookahead, CandidateTests
from workup.advice.planning.policies import GAINS, by_criterion, by_gain
from workup.advice.planning.rollout import roll_out, roll_out_each
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.preposterior import Preposterior
from workup.model.roles import Test
from workup.model.setup import StopRules


def scenarios_of(case):
    preposterior = Preposterior(decide(case))
    return ScenarioSet.of(preposterior, futures_for_plan(preposterior, 1000, np.random.default_rng(0)))


def at_root(case):
    scenarios = scenarios_of(case)
    return BatchLookahead(BeliefStateBatch.at_root(scenarios), CandidateTests(scenarios))


def test_a_result_that_ends_the_testing_leaves_no_impurity():
    """Three signs vote. One agrees with the majority unless both others differ: 1 − 0.8 × 0.2 = 0.84."""
    for level, left in ((0.8, 0), (0.9, 2 * 0.84 * 0.16)):
        ahead = at_root(case_of(0.5, signs(3, 0.8, 0.2), stop=StopRules(level)))
        assert GAINS[0](ahead)[0] == pytest.approx([0.5 - left] * 3)


def final_shares(truth, some):
    shares = defaultdict(float)
    for world, weight in some:
        shares[truth.final(world)] += weight / mass(some)
    return list(shares.values())


def fall_in_impurity(truth, test, impurity):
    after = [(mass(group), final_shares(truth, group)) for group in grouped(truth.worlds, [test]).values()]
    left = sum(p * impurity(shares) for p, shares in after if max(shares) < truth.setup.stop.sdp - 1e-9)
    return impurity(truth.beta.values()) - left


def test_the_gains_are_those_of_their_definitions():
    impurities = (lambda shares: 1 - sum(p**2 for p in shares), lambda shares: entropy(shares) * math.log(2))
    open_cases = [truth for truth in map(Truth, map(random_case, range(50))) if truth.sdp < 0.999]
    assert len(open_cases) >= 8
    for truth in open_cases:
        ahead = at_root(truth.case)
        tests = ahead.scenarios.objective.tests
        expected = [[fall_in_impurity(truth, test, impurity) for test in tests] for impurity in impurities]
        expected.append([truth.scores(test)["ec2"] for test in tests])
        assert np.array([gain(ahead)[0] for gain in GAINS]) == pytest.approx(np.array(expected))


def test_with_nothing_to_gain_the_cheapest_test_whose_result_is_open_is_taken():
    variables = [sign("Dear", 0.7, 0.3), sign("Certain", 1, 1), sign("Cheap", 0.7, 0.3)]
    ahead = at_root(case_of(0.5, variables, tests=[Test("Dear", 3), Test("Certain", 1), Test("Cheap", 2)]))
    (chosen,) = by_gain(lambda ahead: np.zeros(ahead.burdens.shape))(ahead)
    assert ahead.scenarios.objective.tests[chosen] == "Cheap"


def test_a_tie_in_a_criterion_goes_to_the_test_that_sharpens_the_diagnosis_most():
    """Both results are as likely as not, so binary search cannot tell the tests apart."""
    ahead = at_root(case_of(0.5, [sign("Weak", 0.6, 0.4), sign("Strong", 0.9, 0.1)]))
    assert by_criterion("gbs")(ahead).tolist() == [1]


def test_on_a_sample_each_node_counts_only_its_own_futures():
    scenarios = scenarios_of(case_of(0.5, signs(30, 0.8, 0.2)))
    nodes, _ = BeliefStateBatch.at_root(scenarios).children(np.array([0]))
    first, second = scenarios.futures.results[:2]
    expected = [[np.mean(second[first == node] == result) for result in (0, 1)] for node in (0, 1)]
    assert not scenarios.futures.exact
    ahead = BatchLookahead(nodes, CandidateTests(scenarios, np.array([1])))
    assert ahead.probabilities == pytest.approx(np.array(expected))


@pytest.mark.parametrize(("limit", "mean"), [(2.33, 2.32), (2.31, math.inf)])
def test_a_roll_out_gives_up_only_past_its_limit(limit, mean):
    """Two of three voting signs are always needed, and the third when they differ: 2 + 2 × 0.8 × 0.2."""
    scenarios = scenarios_of(case_of(0.5, signs(3, 0.8, 0.2), stop=StopRules(1)))
    rollout = roll_out(scenarios, CandidateTests(scenarios), by_gain(GAINS[0]), limit=limit)
    assert rollout.value == pytest.approx(mean)


def sampled_scenarios():
    """Unequal signs and costs, so that trees differ in depth. Nine tests are counted in two groups."""
    variables = [sign(f"T{i}", 0.6 + 0.04 * i, 0.3) for i in range(9)]
    tests = [Test(f"T{i}", 1 + i % 3) for i in range(9)]
    preposterior = Preposterior(decide(case_of(0.4, variables, tests=tests)))
    return ScenarioSet.of(preposterior, sample_futures(preposterior, 3000, np.random.default_rng(0)))


def test_tests_counted_together_give_each_ones_own_counts():
    scenarios, rng = sampled_scenarios(), np.random.default_rng(1)
    rows, classes, want = rng.choice(3000, 500), rng.choice(4, 500), np.zeros((5, 9, 2))
    for row, group in zip(rows, classes, strict=True):
        want[group, range(9), scenarios.futures.results[:, row]] += 1
    assert CandidateTests(scenarios).count(rows, classes, 5).tolist() == want.reshape(5, -1).tolist()


@pytest.mark.parametrize("rows_at_once", [1, 7000, 100_000])
def test_trees_grown_together_are_those_grown_alone(rows_at_once, monkeypatch):
    monkeypatch.setattr("workup.advice.planning.rollout._ROWS_AT_ONCE", rows_at_once)
    scenarios, policy, firsts = sampled_scenarios(), by_gain(GAINS[0]), [8, 0, 3]
    candidates = CandidateTests(scenarios)
    for first, tree in zip(firsts, roll_out_each(scenarios, candidates, policy, firsts), strict=True):
        alone = roll_out(scenarios, candidates, policy, first)
        np.testing.assert_equal(tree.levels, alone.levels)
        assert tree.mean(2.0) == pytest.approx(tree.totals(scenarios.futures.results, 2.0).mean())


@pytest.mark.parametrize(("locked", "chosen"), [(1, "Certain"), (100, "Open")])
def test_a_test_with_one_possible_result_gains_only_by_what_it_unlocks(locked, chosen):
    variables = [sign("Certain", 1, 1), sign("Locked", 0.7, 0.3), sign("Open", 0.7, 0.3)]
    tests = [Test("Certain", 1), Test("Locked", locked, needs=(("Certain", ("+",)),)), Test("Open", 10)]
    ahead = at_root(case_of(0.5, variables, tests=tests))
    (index,) = by_gain(lambda ahead: np.ones(ahead.burdens.shape))(ahead)
    assert ahead.scenarios.objective.tests[index] == chosen


def test_the_information_value_of_a_node_is_what_all_tests_would_spare():
    """A mistake has a loss of ½. Half of the decisions are wrong now, and a fifth after the sign."""
    case = case_of(0.5, signs(1, 0.8, 0.2), stop=StopRules(rule="value", loss_per_cost=0.01))
    nodes = BeliefStateBatch.at_root(scenarios_of(case))
    assert nodes.information_value == pytest.approx([0.25 - 0.1])


@pytest.mark.parametrize(("loss_per_cost", "first"), [(0.1499, 0), (0.15, -1)])
def test_pruning_stops_at_a_tie(loss_per_cost, first):
    stop = StopRules(rule="value", loss_per_cost=loss_per_cost)
    scenarios = scenarios_of(case_of(0.5, signs(1, 0.8, 0.2), stop=stop))
    tree = roll_out(scenarios, CandidateTests(scenarios), by_gain(GAINS[0]), first=0)
    assert tree.pruned().first == first
