"""Between a published 95% interval and a sample size: the n of a Beta(n × value, n × (1 − value))."""

import math

from workup.model.arrays import significant
from workup.model.errors import InvalidNetwork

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
