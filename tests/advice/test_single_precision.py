"""Sampled futures are solved in single precision, and must decide as they do in double."""

from dataclasses import replace

import numpy as np
import pytest

import workup
from workup.advice.decision import decide
from workup.advice.futures import sample_futures, solve
from workup.advice.preposterior import Preposterior
from workup.inference.batched import SINGLE_ERROR


def drawn(case):
    preposterior = Preposterior(decide(case))
    assert preposterior.solver.gains_by_single(6000)
    futures = sample_futures(preposterior, 6000, np.random.default_rng(0))
    return futures, solve(preposterior, futures.results)


@pytest.mark.parametrize("example", ["liver-pbc", "liver-differential"])
def test_beliefs_stay_well_within_the_stated_error(example):
    single, double = drawn(workup.open_case(f"example:{example}"))
    assert (single.beliefs != double.beliefs).any()
    np.testing.assert_allclose(single.beliefs, double.beliefs, rtol=SINGLE_ERROR / 10, atol=1e-13)
    np.testing.assert_array_equal(single.actions, double.actions)


@pytest.mark.parametrize("nudge", [0, 1e-8, -1e-8])
def test_a_future_on_the_threshold_decides_as_in_double(nudge):
    case = workup.open_case("example:liver-pbc")
    rule = case.setup.rule
    probabilities = case.setup.probability(rule.condition, drawn(case)[1].beliefs)
    for line in probabilities[(probabilities > 0.3) & (probabilities < 0.7)][:4]:
        moved = replace(rule, thresholds=(line + nudge,), actions=("No", "Yes"))
        single, double = drawn(case.with_setup(replace(case.setup, rule=moved, instructions={})))
        assert np.abs(case.setup.probability(rule.condition, double.beliefs) - line).min() < 1e-12
        np.testing.assert_array_equal(single.actions, double.actions)
