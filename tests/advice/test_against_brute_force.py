"""Every figure of an assessment, and each way to result the futures, against the plain definitions."""

import os
from collections import Counter
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pytest

from brute_force import Truth, distribution, grouped, mass
from brute_force_plans import PlanTruth
from random_cases import random_block_case, random_case
from workup import assess
from workup.advice.criteria import CRITERIA
from workup.advice.decision import decide
from workup.advice.limits import LIMITS
from workup.advice.method import Method, partition_blocks
from workup.advice.preposterior import Preposterior
from workup.advice.sdp.compute import compute_sdp

SEEDS = range(int(os.environ.get("WORKUP_SEEDS", "150")))
each_seed = pytest.mark.parametrize("seed", SEEDS)


@lru_cache(maxsize=300)
def truth_of(generator, seed):
    return Truth(generator(seed))


def close(expected, scale=1.0):
    return pytest.approx(expected, rel=0, abs=1e-10 * scale)


def true_alpha(truth):
    outcomes = [(test, state) for test in truth.remaining for state in truth.network[test].states]
    return np.array([[truth.alpha[action, *outcome] for outcome in outcomes] for action in truth.actions])


def assert_exact(result, truth):
    assert result.sdp.exact
    assert result.sdp.low == result.sdp.value == result.sdp.high == close(truth.sdp)
    assert result.p_final_decision == close(list(truth.beta.values()))
    assert result.p_decision_and_result == close(true_alpha(truth))
    assert result.joint_voi == close(truth.voi(truth.remaining), truth.span or 1)


def chance_of(condition, some):
    return sum(p for state, p in distribution(some, condition.variable).items() if state in condition.states)


def with_futures(generator, seed):
    """The first case from this seed on whose decision some test bears."""
    while Preposterior(decide(truth_of(generator, seed).case)).cannot_change:
        seed += 1_000_003
    truth = truth_of(generator, seed)
    return truth, Preposterior(decide(truth.case))


@each_seed
def test_assessment(seed):
    truth = truth_of(random_case, seed)
    got = assess(truth.case)
    scale = max(1, truth.span)
    assert got.decision == truth.decision
    assert got.posterior == {target: close(truth.posterior(target)) for target in truth.targets}
    assert (got.sdp.value, got.sdp.exact) == (close(truth.sdp), True)
    assert (got.sdp.value == 1) == (sum(chance > 0 for chance in truth.beta.values()) == 1 and truth.sdp > 0)
    assert got.final_decisions == close(truth.beta)
    assert {t.name: t.scores for t in got.tests} == {t: close(s, scale) for t, s in truth.all_scores.items()}
    for criterion in CRITERIA:
        assert [test.name for test in got.ranked_by(criterion).tests] == truth.ranking(criterion), criterion
    assert got.stopping.reason == PlanTruth(truth.case).stop_reason()
    assert got.stopping.joint_voi == close(truth.voi(truth.remaining), scale)
    assert got.stopping.remaining_cost == truth.cost(*truth.bearing)
    assert got.case.spent == truth.bill()


@each_seed
def test_previews_of_each_result(seed):
    truth = truth_of(random_case, seed)
    got = assess(truth.case)
    assert got.current.probabilities == {c: close(chance_of(c, truth.worlds)) for c in truth.setup.conditions}
    for test in got.tests:
        assert (test.cost, test.has_bearing) == (truth.cost(test.name), test.name in truth.bearing)
        groups = grouped(truth.worlds, [test.name])
        assert {(outcome.state,) for outcome in test.outcomes} == set(groups)
        for outcome in test.outcomes:
            group = groups[outcome.state,]
            assert outcome.chance == close(mass(group))
            assert (outcome.chance == 1) == (len(groups) == 1)
            assert outcome.probability == close(chance_of(got.current.query_condition, group))
            assert outcome.decision == truth.decide(group)
            assert outcome.changes_decision == (outcome.decision != truth.decision)


@each_seed
def test_where_the_case_could_end(seed):
    truth = truth_of(random_case, seed)
    got = assess(truth.case)
    final_posteriors, ends = (
        got.final_posteriors,
        [(chance_of(got.current.query_condition, g), mass(g)) for g in truth.futures.values()],
    )
    assert final_posteriors.exact
    assert np.bincount(final_posteriors.actions, final_posteriors.weights, len(truth.actions)) == close(
        [*truth.beta.values()]
    )
    for power in (1, 2, 3):
        assert final_posteriors.weights @ final_posteriors.probabilities**power == close(
            sum(w * p**power for p, w in ends)
        )


@each_seed
def test_enumeration(seed):
    truth, preposterior = with_futures(random_case, seed)
    assert_exact(compute_sdp(preposterior, 1, 0, Method.ENUMERATED), truth)


@each_seed
def test_meet_in_the_middle(seed):
    truth, preposterior = with_futures(random_block_case, seed)
    while not partition_blocks(preposterior):
        seed += 7_000_001
        truth, preposterior = with_futures(random_block_case, seed)
    assert_exact(compute_sdp(preposterior, 1, 0, Method.MEET_IN_THE_MIDDLE), truth)


@each_seed
def test_sampling_is_exact_once_the_distinct_futures_add_up_to_one(seed):
    truth, preposterior = with_futures(random_case, seed)
    result = compute_sdp(preposterior, 3000, seed, Method.SAMPLED)
    if min(map(mass, grouped(truth.worlds, truth.bearing).values())) > 0.02 or result.sdp.exact:
        assert_exact(result, truth)
    else:
        assert result.sdp.value == pytest.approx(truth.sdp, abs=0.06)


@each_seed
def test_sampling_estimates(seed):
    truth, preposterior = with_futures(random_case, seed)
    never_complete = Preposterior(preposterior.current, replace(LIMITS, support_futures=0))
    result = compute_sdp(never_complete, 20_000, seed, Method.SAMPLED)
    alpha = true_alpha(truth)
    assert (result.method, result.sdp.exact, result.final_posteriors.exact) == (Method.SAMPLED, False, False)
    # Stratifying at most doubles a weight, which bounds the variance. Six standard errors are allowed.
    assert (np.abs(result.p_decision_and_result - alpha) <= 6 * np.sqrt(2 * alpha / 20_000) + 5e-4).all()
    assert (result.p_decision_and_result[alpha == 0] == 0).all()
    assert abs(result.sdp.value - truth.sdp) <= 3 * (result.sdp.high - result.sdp.low) / 2
    assert result.joint_voi == pytest.approx(truth.voi(truth.remaining), abs=0.02 * truth.span)


def test_the_random_cases_hold_what_is_hard():
    seen = Counter()
    for truth in (truth_of(random_case, seed) for seed in range(150)):
        case = truth.case
        losses = [sorted(truth.expected_losses(group)) for group in truth.futures.values()]
        seen.update([type(truth.setup.rule), PlanTruth(truth.case).stop_reason()])
        seen.update(
            tie=any(len(own) > 1 and own[1] - own[0] < 1e-12 for own in losses),
            uncertain_finding=len(case.findings) > len(truth.known),
            target_is_a_test=bool({*truth.targets} & {*truth.remaining}),
            observed_target=bool({*truth.targets} & truth.known),
            no_bearing=truth.bearing != truth.remaining,
            pending=bool(case.pending),
        )
    assert len(seen) == 4 + 5 + 6
    assert all(seen.values())
