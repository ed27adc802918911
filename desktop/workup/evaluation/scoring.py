"""The figures of a validation, from each case's path."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from workup.advice.intervals import Estimate, sample_mean, weighted_share
from workup.evaluation.diagnoses import Diagnoses
from workup.evaluation.forecasts import brier_and_calibration
from workup.evaluation.results import Agreement, Decided, DiagnosisScores, NetBenefit, RowPath, Scores, Use
from workup.model.arrays import Flags, Floats
from workup.model.rules import ThresholdRule
from workup.model.setup import Setup

LEAST_PROBABILITY = float(np.finfo(float).eps)
"""Keeps the log loss finite where the recorded diagnosis was held impossible. It is scikit-learn's floor."""

_THRESHOLDS = (0.01, 0.02, *(step / 20 for step in range(1, 20)))


def scores(
    setup: Setup,
    diagnoses: Diagnoses,
    truths: Sequence[int],
    decided: Sequence[Decided],
    tests: Sequence[Sequence[str]],
    weights: Floats,
) -> Scores:
    """Each sequence has an entry for each case; `tests` are those that it paid for."""
    truth, actions = np.array(truths), np.array([one.action for one in decided])
    beliefs = np.array([one.probabilities for one in decided])
    right, never_right = diagnoses.right[actions, truth], ~np.asarray(diagnoses.right.any(axis=1))
    confusion = np.zeros(diagnoses.losses.T.shape, dtype=int)
    np.add.at(confusion, (truth, actions), 1)
    of_rule = setup.rule.thresholds if isinstance(setup.rule, ThresholdRule) else ()
    labels, thresholds = diagnoses.labels, sorted({*_THRESHOLDS, *of_rule})

    def against_the_rest(index: int) -> DiagnosisScores:
        has = truth == index
        # Two diagnoses may call for one action, which is then no false alarm for either.
        cleared = right | ~(diagnoses.right[actions, index] | never_right[actions])
        return DiagnosisScores(
            labels[index],
            int(has.sum()),
            weighted_share(right[has], weights[has]) if has.any() else None,
            None if has.all() else weighted_share(cleared[~has], weights[~has]),
            tuple(_net_benefit(beliefs[:, index], has, threshold, weights) for threshold in thresholds),
        )

    brier, calibration = brier_and_calibration(beliefs, truth, diagnoses.present, weights)
    return Scores(
        accuracy=weighted_share(right, weights),
        undecided=weighted_share(never_right[actions], weights) if setup.has_middle_zone else None,
        log_loss=_mean(
            -np.log(np.maximum(beliefs[np.arange(len(truth)), truth], LEAST_PROBABILITY)), weights
        ),
        brier=brier,
        loss=_mean(diagnoses.losses[actions, truth], weights),
        calibration=calibration,
        by_diagnosis=tuple(
            map(against_the_rest, range(len(labels)) if diagnoses.present is None else [diagnoses.present])
        ),
        confusion=tuple(map(tuple, confusion.tolist())),
        tests=_mean(np.array([len(names) for names in tests], dtype=float), weights),
        cost=_mean(np.array([setup.cost(names) for names in tests]), weights),
    )


def baseline(diagnoses: Diagnoses, truths: Sequence[int], weights: Floats) -> float:
    return float(np.average(diagnoses.right[:, truths], axis=1, weights=weights).max())


def agreement(paths: Sequence[RowPath], weights: Floats) -> Agreement:
    promised = math.fsum(weights * [path.sdp.value for path in paths]) / math.fsum(weights)
    return Agreement(weighted_share(np.array([path.agrees for path in paths]), weights), promised)


def uses(setup: Setup, paths: Sequence[RowPath], weights: Floats) -> tuple[Use, ...]:
    paid = [{step.test for step in path.steps} for path in paths]
    missing = Counter(step.test for path in paths for step in path.steps if not step.finding)

    def use(name: str) -> Use:
        done = np.array([name in tests for tests in paid])
        return Use(
            name, setup.network[name].label, int(done.sum()), weighted_share(done, weights), missing[name]
        )

    return tuple(sorted(map(use, setup.tests_by_name), key=lambda one: -one.share.value))


def _net_benefit(probabilities: Floats, has: Flags, threshold: float, weights: Floats) -> NetBenefit:
    """Net benefit at a threshold, from (cases,) arrays of probabilities and of who has the diagnosis.

    The interval combines those of the true and false positive shares by Zou and Donner's MOVER, so it is
    never of zero width.
    """
    treated, odds = probabilities >= threshold - 1e-9, threshold / (1 - threshold)
    prevalence = float(np.average(has, weights=weights))
    if np.ptp(weights) and 0 < has.sum() < len(has):
        # The prevalence is then given, so the two shares come from separate samples.
        true, false = (_part(treated, side, weights) for side in (has, ~has))
        opposed = 0.0
    else:
        true, false = weighted_share(treated & has, weights), weighted_share(treated & ~has, weights)
        # No case is both a true and a false positive, so the shares are negatively correlated.
        rest = (1 - true.value) * (1 - false.value)
        opposed = math.sqrt(true.value * false.value / rest) if rest else 0.0

    def distance(first: float, second: float) -> float:
        return math.sqrt(first**2 + (odds * second) ** 2 + 2 * opposed * first * odds * second)

    value = true.value - odds * false.value
    low = value - distance(true.value - true.low, false.high - false.value)
    high = value + distance(true.high - true.value, false.value - false.low)
    return NetBenefit(threshold, Estimate(value, low, high, False), prevalence - odds * (1 - prevalence))


def _part(hits: Flags, side: Flags, weights: Floats) -> Estimate:
    """The share of all cases that are hits on this side, whose own share is fixed."""
    mass, share = float(np.average(side, weights=weights)), weighted_share(hits[side], weights[side])
    return Estimate(mass * share.value, mass * share.low, mass * share.high, exact=False)


def _mean(values: Floats, weights: Floats) -> Estimate:
    """With Student's interval, since a table may have few rows."""
    from scipy.special import stdtrit

    return sample_mean(values + 0.0, float(stdtrit(len(values) - 1, 0.975)), weights)
