"""Comparing first tests on a sample: what an unfinished branch costs, and what must not hang on the seed."""

from types import SimpleNamespace

import numpy as np
import pytest

import workup
from small_cases import case_of, sign, signs
from workup.advice.decision import decide
from workup.advice.futures import sample_futures
from workup.advice.planning.belief_states import given_going_on
from workup.advice.planning.lookahead import CandidateTests
from workup.advice.planning.policies import GAINS, by_gain
from workup.advice.planning.rollout import roll_out
from workup.advice.planning.sampled_search import SampledSearch
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.planning.tree_comparison import TreeComparison
from workup.advice.preposterior import Preposterior
from workup.advice.stop_rules import SdpRule
from workup.model.roles import Test
from workup.model.setup import StopRules


def scenarios_of(case, seed=0, futures=20_000):
    preposterior = Preposterior(decide(case))
    return ScenarioSet.of(preposterior, sample_futures(preposterior, futures, np.random.default_rng(seed)))


def tree_from(scenarios, first, **options):
    tests = scenarios.objective.tests
    return roll_out(scenarios, CandidateTests(scenarios), by_gain(GAINS[0]), tests.index(first), **options)


def screen_then_biopsy(level):
    """After either result of the screen the SDP is 0.9, and only the biopsy gets it further."""
    variables = [sign("Screen", 0.9, 0.1), sign("Biopsy", 1 - 1e-9, 1e-9), *signs(3, 0.501, 0.499)]
    tests = [Test("Screen", 1), Test("Biopsy", 20), *(Test(f"T{i}", 1) for i in range(3))]
    return case_of(0.5, variables, tests=tests, stop=StopRules(level))


@pytest.mark.parametrize(
    ("sdp", "futures", "chance"),
    [(0.9, 900, 0.5), (0.915, 900, 0.25), (0.93, 900, 0), (0.87, 900, 1), (0.9015, 90_000, 0.25), (1, 4, 0)],
)
def test_the_chance_of_going_on_falls_over_three_standard_errors_to_either_side(sdp, futures, chance):
    found = SdpRule(0.9).chance_of_going_on(SimpleNamespace(sdp=np.array(sdp)), np.array(futures))
    assert found == pytest.approx(chance, abs=1e-9)


@pytest.mark.parametrize(("level", "cost"), [(0.85, 1), (0.95, 21)])
def test_far_from_the_level_a_tree_costs_what_its_tests_do(level, cost):
    tree = tree_from(scenarios := scenarios_of(screen_then_biopsy(level)), "Screen")
    assert (tree.value, TreeComparison(scenarios, [tree]).mean(tree)) == pytest.approx((cost, cost))


def test_a_common_branch_at_the_level_counts_in_part_whatever_the_seed():
    followed, compared = [], []
    for seed in range(12):
        tree = tree_from(scenarios := scenarios_of(screen_then_biopsy(0.8985), seed), "Screen")
        followed.append(tree.value)
        compared.append(TreeComparison(scenarios, [tree]).mean(tree))
    assert min(followed) == pytest.approx(1)
    assert np.mean(compared) == pytest.approx(11, abs=2)
    assert np.std(compared) < np.std(followed) / 2


@pytest.mark.parametrize(
    ("chance", "before", "given"),
    [(0.5, 0.5, 1), (0.9, 0.5, 1), (0.2, 0.5, 0.4), (0.3, 1, 0.3), (0.1, 0, 0.5)],
)
def test_steps_along_a_branch_err_together(chance, before, given):
    assert given_going_on(np.array(chance), np.array(before)) == pytest.approx(given)


def test_a_tree_to_be_followed_has_no_branches_below_its_ends():
    scenarios = scenarios_of(screen_then_biopsy(0.894))
    compared, followed = tree_from(scenarios, "Screen"), tree_from(scenarios, "Screen", overrule=lambda _: {})
    assert compared.value == followed.value == pytest.approx(1)
    assert len(compared.levels) > len(followed.levels) == 2


def test_unfinished_branches_are_not_free_where_the_best_tree_has_none():
    """The biopsy settles the case. Sixty weak signs cannot, so each one only adds its cost."""
    variables = [sign("Biopsy", 1 - 1e-9, 1e-9), *signs(60, 0.55, 0.45)]
    tests = [Test("Biopsy", 25), *(Test(f"T{i}", 1) for i in range(60))]
    scenarios = scenarios_of(case_of(0.5, variables, tests=tests))
    weak = np.array([scenarios.objective.tests.index(f"T{i}") for i in range(20)])
    unfinished = roll_out(scenarios, CandidateTests(scenarios, weak), by_gain(GAINS[0]))
    biopsy = tree_from(scenarios, "Biopsy")
    assert unfinished.value < biopsy.value == pytest.approx(25)
    assert TreeComparison(scenarios, [biopsy]).beats(biopsy, unfinished)


def test_a_narrow_loser_is_called_about_equal_but_does_not_come_first():
    """Each test settles the case. The margin is 4% for the choice and 6% for the label."""
    variables = [sign("Biopsy", 1 - 1e-9, 1e-9), sign("Dear", 1 - 1e-9, 1e-9), sign("Dearer", 1 - 1e-9, 1e-9)]
    tests = [Test("Dearer", 110), Test("Dear", 105), Test("Biopsy", 100)]
    scenarios = scenarios_of(case_of(0.5, variables, tests=tests))
    search = SampledSearch(scenarios)
    names, trees = scenarios.objective.tests, search.trees
    assert [names[test] for test in search.equals] == ["Biopsy", "Dear"]
    best, loser = (trees[names.index(name)] for name in ("Biopsy", "Dear"))
    assert TreeComparison(scenarios, [best]).beats(best, loser)


@pytest.mark.parametrize("seed", range(3))
def test_the_plan_starts_with_the_test_that_settles_it_rather_than_many_that_cannot(seed):
    """Sixty weak signs leave most cases open, so nearly all would need the biopsy afterwards."""
    variables = [sign("Biopsy", 1 - 1e-9, 1e-9), *signs(60, 0.55, 0.45)]
    tests = [Test("Biopsy", 25), *(Test(f"T{i}", 1) for i in range(60))]
    plan = workup.assess(case_of(0.5, variables, tests=tests), "plan", futures=4000, seed=seed).plan
    assert (plan.tree.test, plan.value.value) == ("Biopsy", pytest.approx(25))


def test_a_branch_that_is_settled_is_not_unfinished():
    tree = tree_from(scenarios_of(screen_then_biopsy(0.85)), "Screen")
    assert not any(level.unfinished.any() for level in tree.levels)


def before_a_biopsy(screen, cost, futures):
    """The comparison, the tree that starts with the biopsy, and the one that starts with the screen."""
    variables = [screen, sign("Biopsy", 1 - 1e-9, 1e-9)]
    case = case_of(0.5, variables, tests=[Test("Screen", cost), Test("Biopsy", 100)])
    scenarios = scenarios_of(case, futures=futures)
    trees = [tree_from(scenarios, first) for first in ("Biopsy", "Screen")]
    return TreeComparison(scenarios, trees), *trees


def test_a_useless_test_loses_however_cheap_it_is_beside_the_total():
    comparison, biopsy, screen = before_a_biopsy(sign("Screen", 0.501, 0.499), 1, 4000)
    assert (biopsy.value, screen.value) == pytest.approx((100, 101))
    assert comparison.beats(biopsy, screen)


@pytest.mark.parametrize(("futures", "beats"), [(400, False), (4000, True)])
def test_a_saving_counts_only_beyond_its_standard_error(futures, beats):
    """A negative screen spares the biopsy, so the saving of 5 has a deviation of 49."""
    test = sign("Screen", 1 - 1e-9, 0.16)
    onward = before_a_biopsy(test, 1, futures)[2].value - 1
    comparison, biopsy, screen = before_a_biopsy(test, 105 - onward, futures)
    assert comparison.mean(screen) - comparison.mean(biopsy) == pytest.approx(5)
    assert comparison.beats(biopsy, screen) == beats
