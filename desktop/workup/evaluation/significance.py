"""Exact tests of a count against a probability that has a sample size, and Holm's correction."""

import numpy as np

from workup.model.arrays import Floats

_AS_GOOD_AS_EXACT = 1e9
"""Past this sample size the Beta function loses more digits than the Beta adds to the binomial."""


def smaller_tail(count: int, cases: int, share: float, size: float) -> float:
    """The chance of a count at least this far out on its side, for a share strictly between 0 and 1.

    The count is beta-binomial where the share has the sample size `size`, and binomial where it is exact.
    """
    from scipy.special import betaln

    counts = np.arange(cases + 1)
    logs = -np.log(cases + 1) - betaln(counts + 1, cases - counts + 1)
    if size > _AS_GOOD_AS_EXACT:
        logs += counts * np.log(share) + (cases - counts) * np.log1p(-share)
    else:
        hits, misses = size * share, size * (1 - share)
        logs += betaln(counts + hits, cases - counts + misses) - betaln(hits, misses)
    chances = np.exp(logs)
    return float(min(chances[: count + 1].sum(), chances[count:].sum()))


def holm(p_values: Floats) -> Floats:
    """Adjusted so that calling those below a level significant errs in any of them at most that often."""
    order, adjusted = np.argsort(p_values, kind="stable"), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
