"""Where to cut a measurement into ranges. A cut is the lowest value of the range above it."""

import heapq
import math
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from workup.model.arrays import Floats, Indices, significant

_Gains = Callable[[int, int, Indices], Floats]
"""(start, end, splits) → the gain of each split of the sorted values[start:end], given as the count below."""
_FEWEST_IN_A_RANGE = 3


def quantile_cuts(known: Floats, bins: int) -> list[float]:
    """Equal-frequency cuts. Each is a value that occurs, above the lowest, so that no bin is empty."""
    distinct = np.unique(known)
    if len(distinct) < 2:
        return distinct.tolist() or [0.0]
    quantiles = np.quantile(known, np.arange(1, bins) / bins, method="higher")
    return sorted({float(max(cut, distinct[1])) for cut in quantiles})


def separating_cuts(known: Floats, truth: Indices, bins: int) -> list[float]:
    """Supervised discretisation of `known` (cases,) into at most `bins` ranges, by greedy binary splits.

    The first cuts maximise the information gain about `truth`, less a description-length penalty that keeps a
    small table from being cut on noise. The rest minimise the variance within ranges. A measurement with no
    cut of the first kind gets fewer ranges.
    """
    from scipy.special import ndtri, xlogy
    from scipy.stats import rankdata

    if len(np.unique(known)) < 2:
        return quantile_cuts(known, bins)
    order = np.argsort(known)
    values, one_hot = known[order], np.eye(truth.max() + 1)[truth[order]]
    scaled = values / np.abs(values).max()
    # Ranks alone would lump the tails together, and values alone would spend every cut on outliers.
    scores = ndtri(rankdata(values) / (len(values) + 1)) + np.clip(
        (scaled - scaled.mean()) / scaled.std(), -4, 4
    )

    def entropy(counts: Floats) -> Floats:
        return np.asarray(-xlogy(counts, counts / counts.sum(-1, keepdims=True)).sum(-1))

    def information(start: int, end: int, below: Indices) -> Floats:
        counts = one_hot[start:end].cumsum(0)
        lower, every = counts[below - 1], counts[-1]
        return (
            entropy(every) - entropy(lower) - entropy(every - lower) - math.log(len(below)) - len(every) - 1
        )

    def spread(start: int, end: int, below: Indices) -> Floats:
        sums, above = np.cumsum(scores[start:end] - scores[start:end].mean())[below - 1], end - start - below
        large_enough = np.minimum(below, above) >= _FEWEST_IN_A_RANGE
        return np.where(large_enough, sums**2 * (end - start) / (below * above), 0.0)

    places = _split(values, [], information, max(1, round(0.6 * bins)))
    places = _split(values, places, spread, (bins if places else min(bins, max(4, bins * 2 // 3))) - 1)
    return [_roundest(values[i - 1], values[i]) for i in places] or quantile_cuts(known, 2)


def _split(values: Floats, places: list[int], gains: _Gains, most: int) -> list[int]:
    """Best-first splitting: adds the index of greatest gain to `places`, up to `most` or until none gains."""
    places, best = list(places), list[tuple[float, int, int, int]]()

    def consider(start: int, end: int) -> None:
        below = np.flatnonzero(values[start + 1 : end] > values[start : end - 1]) + 1
        if len(below) and (found := gains(start, end, below)).max() > 0:
            heapq.heappush(best, (-found.max(), start, start + int(below[found.argmax()]), end))

    for ends in pairwise([0, *places, len(values)]):
        consider(*ends)
    while best and len(places) < most:
        _, start, place, end = heapq.heappop(best)
        places.append(place)
        consider(start, place)
        consider(place, end)
    return sorted(places)


def _roundest(low: float, high: float) -> float:
    """The number of fewest digits that lies above `low` and up to `high`."""
    middle = low / 2 + high / 2
    near = (significant(number, digits) for digits in range(1, 16) for number in (middle, high))
    return next((cut for cut in near if low < cut <= high), significant(high, 15))
