"""The sensitivity and specificity that a pair of likelihood ratios gives, and the cases behind them."""

import math
from statistics import NormalDist

import numpy as np

from workup.model.arrays import significant
from workup.model.sample_sizes import size_without_exception
from workup.tables.numbers import UnreadableNumber
from workup.tables.published_figures import PublishedFigure

Pair = tuple[float, float]


def rates_of_ratios(positive: PublishedFigure, negative: PublishedFigure) -> tuple[Pair, Pair]:
    """The two rates, and their sample sizes.

    Solves LR+ = sensitivity / (1 − specificity) and LR− = (1 − sensitivity) / specificity.
    """
    up, down = positive.value, negative.value
    if not (down < 1 < up or up < 1 < down < math.inf):
        raise UnreadableNumber(
            f"No test has an LR+ of {up:g} and an LR− of {down:g}. One must be above 1 and the other "
            "below. If one was rounded to 1, give more digits or leave the test out."
        )
    specificity = 1.0 if math.isinf(up) else (up - 1) / (up - down)
    rates = 1 - down * specificity, specificity
    return rates, _sizes_of_ratios(positive, negative, *rates)


def _sizes_of_ratios(
    positive: PublishedFigure, negative: PublishedFigure, sensitivity: float, specificity: float
) -> Pair:
    """The numbers of cases with and without the condition that give both likelihood ratios' intervals.

    Solves the delta-method variances of the two log ratios for the two sizes. If that has no positive
    solution, both groups get the smaller of the sizes that each interval implies alone.
    """
    with_it = without = math.inf
    # At a rate of 100% the ratio is 0 or infinite, and the other end of its interval bounds the rate.
    if sensitivity == 1 and negative.interval:
        with_it = size_without_exception(negative.interval[1] * specificity, negative.confidence)
    if specificity == 1 and positive.interval and positive.interval[0]:
        without = size_without_exception(sensitivity / positive.interval[0], positive.confidence)
    variances = np.array([log_variance(positive), log_variance(negative)])
    if not (variances.any() and 0 < sensitivity < 1 and 0 < specificity < 1):
        return with_it, without
    odds = np.array([(1 - sensitivity) / sensitivity, specificity / (1 - specificity)])
    per_case = np.array([odds, 1 / odds])  # by the delta method, a variance is these over the two sizes
    inverses = np.linalg.lstsq(per_case, variances)[0]
    if not (inverses > 0).all():
        inverses[:] = (variances / per_case.sum(axis=1)).max()
    with_it, without = (significant(1 / inverse, 4) for inverse in inverses)
    return with_it, without


def log_variance(estimate: PublishedFigure) -> float:
    low, high = estimate.interval or (0, 0)
    if not 0 < low < high < math.inf:
        return 0.0
    return (math.log(high / low) / 2 / NormalDist().inv_cdf((1 + (estimate.confidence or 0.95)) / 2)) ** 2
