"""The figures that only a validation gives, beside those that `scoring` gives for any strategy."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from workup.advice.intervals import Estimate
from workup.evaluation.diagnoses import Diagnoses
from workup.evaluation.forecasts import auc, brier_and_calibration
from workup.evaluation.policy_results import PolicyResult
from workup.evaluation.validation.results import Decided, DiagnosisScores, NetBenefit, RowPath, Scores, Use
from workup.evaluation.weighting import Weights
from workup.model.arrays import Flags, Indices
from workup.model.rules import ThresholdRule
from workup.model.setup import Setup

_LEAST_PROBABILITY = float(np.finfo(float).eps)
"""Keeps the log loss finite where the recorded diagnosis was held impossible. It is scikit-learn's floor."""
_THRESHOLDS = (0.01, 0.02, *(step / 20 for step in range(1, 20)))


def scores(
    setup: Setup,
    diagnoses: Diagnoses,
    scored: PolicyResult,
    truth: Indices,
    decided: Sequence[Decided],
    weights: Weights,
) -> Scores:
    """`truth` and `decided` have an entry for each of the cases that were `scored`."""
    actions, beliefs = (
        np.array([one.action for one in decided]),
        np.array([one.probabilities for one in decided]),
    )
    right, never_right = diagnoses.right[actions, truth], ~np.asarray(diagnoses.right.any(axis=1))
    confusion = np.zeros(diagnoses.right.T.shape, dtype=int)
    np.add.at(confusion, (truth, actions), 1)
    of_rule = setup.rule.thresholds if isinstance(setup.rule, ThresholdRule) else ()
    labels, thresholds = diagnoses.labels, sorted({*_THRESHOLDS, *of_rule})
    shown = range(len(labels)) if diagnoses.present is None else [diagnoses.present]

    known: dict[tuple[float, bytes, bytes], NetBenefit] = {}

    def net_benefit(index: int, has: Flags, threshold: float) -> NetBenefit:
        """Of many diagnoses, most are never present and never treated, and so have the same."""
        treated = beliefs[:, index] >= threshold - 1e-9
        if (key := (threshold, treated.tobytes(), has.tobytes())) not in known:
            known[key] = _net_benefit(treated, has, threshold, weights)
        return known[key]

    def against_the_rest(index: int) -> DiagnosisScores:
        has = truth == index
        # Two diagnoses may call for one action, which is then no false alarm for either.
        cleared = right | ~(diagnoses.right[actions, index] | never_right[actions])
        return DiagnosisScores(
            labels[index],
            int(has.sum()),
            weights.among(has).share(right[has]) if has.any() else None,
            None if has.all() else weights.among(~has).share(cleared[~has]),
            auc(beliefs, truth, [index], weights),
            tuple(net_benefit(index, has, threshold) for threshold in thresholds),
        )

    brier, calibration = brier_and_calibration(beliefs, truth, diagnoses.present, weights)
    assert scored.accuracy
    assert scored.loss
    return Scores(
        accuracy=scored.accuracy,
        undecided=scored.mistakes.undecided if setup.has_middle_zone else None,
        log_loss=weights.mean(-np.log(np.maximum(beliefs[np.arange(len(truth)), truth], _LEAST_PROBABILITY))),
        brier=brier,
        auc=auc(beliefs, truth, shown, weights),
        loss=scored.loss,
        calibration=calibration,
        by_diagnosis=tuple(map(against_the_rest, shown)),
        confusion=tuple(map(tuple, confusion.tolist())),
        tests=scored.tests,
        cost=scored.cost,
        takes=scored.takes,
    )


def uses(setup: Setup, paths: Sequence[RowPath], weights: Weights) -> tuple[Use, ...]:
    paid = [{step.test for step in path.steps} for path in paths]
    missing = Counter(step.test for path in paths for step in path.steps if not step.finding)

    def use(name: str) -> Use:
        done = np.array([name in tests for tests in paid])
        return Use(name, setup.network[name].label, int(done.sum()), weights.share(done), missing[name])

    return tuple(sorted(map(use, setup.tests_by_name), key=lambda one: -one.share.value))


def _net_benefit(treated: Flags, has: Flags, threshold: float, weights: Weights) -> NetBenefit:
    """Net benefit at a threshold, from (cases,) masks of who is treated and who has the diagnosis.

    The interval combines those of the true and false positive shares by Zou and Donner's MOVER, so it is
    never of zero width.
    """
    odds = threshold / (1 - threshold)
    prevalence = float(np.average(has, weights=weights.values))
    if np.ptp(weights.values) and 0 < has.sum() < len(has):
        # The prevalence is then given, so the two shares come from separate samples.
        true, false = (_part(treated, side, weights) for side in (has, ~has))
        opposed = 0.0
    else:
        true, false = weights.share(treated & has), weights.share(treated & ~has)
        # No case is both a true and a false positive, so the shares are negatively correlated.
        rest = (1 - true.value) * (1 - false.value)
        opposed = math.sqrt(true.value * false.value / rest) if rest else 0.0

    def distance(first: float, second: float) -> float:
        return math.sqrt(first**2 + (odds * second) ** 2 + 2 * opposed * first * odds * second)

    value = true.value - odds * false.value
    low = value - distance(true.value - true.low, false.high - false.value)
    high = value + distance(true.high - true.value, false.value - false.low)
    return NetBenefit(threshold, Estimate(value, low, high, False), prevalence - odds * (1 - prevalence))


def _part(hits: Flags, side: Flags, weights: Weights) -> Estimate:
    """The share of all cases that are hits on this side, whose own share is fixed."""
    mass, share = float(np.average(side, weights=weights.values)), weights.among(side).share(hits[side])
    return Estimate(mass * share.value, mass * share.low, mass * share.high, exact=False)
