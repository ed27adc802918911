"""Sample sizes: the n of a Beta(n × value, n × (1 − value)) from a published interval, and zero counts."""

import math

import numpy as np

from workup.model.arrays import Floats, significant
from workup.model.errors import InvalidNetwork

Rows = tuple[Floats, Floats]
"""A test's CPT (2, results) and sample sizes (2,): first with the condition, then without."""

TAILS = (0.025, 0.975)
"""The ends of a central 95%."""

_SMALLEST, _LARGEST = 1.0, 1e12
_LARGEST_FOR_BETA = 1e7
"""Past this, scipy's inverse of the Beta gives NaN or a wrong figure in places, which differ by version."""


def interval_of(value: float, n: float) -> tuple[float, float]:
    """The central 95% of a probability with this sample size. An exact one, 0 and 1 have no width."""
    from scipy.special import betaincinv, gammaincinv

    if math.isinf(n) or not 0 < value < 1:
        return value, value
    if n <= _LARGEST_FOR_BETA:
        low, high = betaincinv(n * value, n * (1 - value), TAILS)
        return float(low), float(high)
    # The rarer outcome's count tends to a Gamma, which is narrowed here to the Beta's variance.
    rarer = min(value, 1 - value)
    low, high = rarer + (gammaincinv(n * rarer, TAILS) / n - rarer) * math.sqrt(1 - rarer)
    return (float(low), float(high)) if rarer == value else (float(1 - high), float(1 - low))


def size_from_interval(value: float, low: float, high: float) -> float:
    """The n whose Beta has the interval's width, to four digits. All three figures are probabilities.

    It is infinity if the interval has no width, or if `value` is 0 or 1, since a zero stays zero.
    An interval wider than any Beta's gets the n of the widest.
    """
    from scipy.optimize import brentq

    if not 0 <= low <= value <= high <= 1:
        raise InvalidNetwork(
            f"The interval {100 * low:g}% to {100 * high:g}% must lie between 0 and 100%, "
            f"and hold its own figure, {100 * value:g}%."
        )

    def excess(log_n: float) -> float:
        start, end = interval_of(value, math.exp(log_n))
        return end - start - (high - low)

    if low == high or value in (0, 1) or excess(math.log(_LARGEST)) >= 0:
        return math.inf
    # Near 0 or 1 the width first grows with n, so the search starts at the widest.
    start = max((math.log(_SMALLEST) + step / 4 for step in range(80)), key=excess)
    found = brentq(excess, start, math.log(_LARGEST)) if excess(start) > 0 else start
    return significant(math.exp(found), 4)


def size_without_exception(width: float, confidence: float | None = None) -> float:
    """The n at which n/n has an exact (Clopper-Pearson) interval of this width: 20 for 83% to 100%."""
    if not 0 < width < 1:
        return math.inf if width <= 0 else _SMALLEST
    return max(_SMALLEST, float(round(math.log((1 - (confidence or 0.95)) / 2) / math.log1p(-width))))


def size_of_cases(cases: float, implied: float) -> float:
    """The number of cases, unless it is 0 or the figure's interval implies under half as many.

    Such an interval holds more than chance, as a meta-analysis's does.
    """
    return cases if 0 < cases < 2 * implied else implied


def needs_smoothing(cpt: Floats, sizes: Floats) -> bool:
    """Whether a row with a sample size has a count of 0, which would make a result certain."""
    return not cpt[np.isfinite(sizes)].all()


def smoothed(cpt: Floats, sizes: Floats) -> Rows:
    """If any count is 0, adds 0.5 to every count (Haldane's correction). A row with no size stays."""
    return _with_added(cpt, sizes, 0.5, np.isfinite(sizes)) if needs_smoothing(cpt, sizes) else (cpt, sizes)


def unsmoothed(cpt: Floats, sizes: Floats) -> Rows:
    """Inverts `smoothed`, whose results are known by a count of 0.5. A row of whole counts stays."""
    counts = cpt * np.where(np.isfinite(sizes), sizes, 0)[:, None]
    halved = (abs(counts - counts.round()) > 1e-6).any(axis=1) & (sizes > cpt.shape[1] / 2)
    if not halved.any() or abs(counts[halved].min() - 0.5) > 1e-6:
        return cpt, sizes
    return _with_added(cpt, sizes, -0.5, halved)


def _with_added(cpt: Floats, sizes: Floats, added: float, rows: np.ndarray) -> Rows:
    cpt, sizes = cpt.astype(float), sizes.astype(float)
    counts = (cpt[rows] * sizes[rows, None] + added).round(6) + 0.0
    sizes[rows] += added * cpt.shape[1]
    cpt[rows] = counts / counts.sum(axis=1, keepdims=True)
    return cpt, sizes
