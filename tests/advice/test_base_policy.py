"""The policy that needs no futures, against figures worked on paper."""

import pytest
from scipy.stats import binom

from small_cases import case_of, signs
from workup.advice.decision import decide
from workup.advice.planning.base_policy import ExactStep
from workup.advice.preposterior import Preposterior
from workup.model.setup import StopRules


def step_of(case):
    preposterior = Preposterior(decide(case))
    return ExactStep.now(preposterior, preposterior.objective)


def test_a_gain_is_the_tests_part_in_cantellis_bound():
    """The decision leads by the probability less ½. That is 0.6 now, and 6/7 or 3/11 after a sign."""
    variance = 0.56 * (6 / 7 - 0.6) ** 2 + 0.44 * (3 / 11 - 0.6) ** 2
    gains = step_of(case_of(0.6, signs(2, 0.8, 0.2))).gains
    assert gains[0] == pytest.approx([variance / (2 * variance + 0.1**2)] * 2)


def spared_by(count):
    """The loss that this many signs of 0.55 against 0.45 spare, at a prior of 0.3."""
    positives = range(count + 1)
    gaps = 0.3 * binom.pmf(positives, count, 0.55) - 0.7 * binom.pmf(positives, count, 0.45)
    return gaps.clip(0).sum() / 2


@pytest.mark.parametrize(("factor", "worth_it"), [(0.8, True), (1.2, False)])
def test_weak_tests_are_worth_going_on_with_where_some_number_of_them_pays(factor, worth_it):
    best = max(spared_by(count) / count for count in range(1, 101))
    stop = StopRules(rule="value", loss_per_cost=factor * best)
    step = step_of(case_of(0.3, signs(100, 0.55, 0.45), stop=stop))
    assert (step.net_values < 0).all()
    assert step.worth_going_on().tolist() == [worth_it]
