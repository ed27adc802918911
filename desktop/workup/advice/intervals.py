"""A figure that is exact, or estimated with a 95% interval."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workup.model.arrays import Flags, Floats

Z = 1.959964
Z_REPEATED = 2.361
"""Keeps 95% over four looks at a growing sample (Pocock 1977)."""


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    exact: bool

    @classmethod
    def exactly(cls, value: float) -> "Estimate":
        return cls(value, value, value, True)

    @classmethod
    def roughly(cls, value: float) -> "Estimate":
        """An estimate whose interval has not been worked out."""
        return cls(value, value, value, exact=False)


def wilson(hits: float, draws: float, z: float = Z) -> tuple[float, float]:
    """Wilson's interval with continuity correction, which keeps its 95% near 0 and 1 (Newcombe 1998)."""

    def end(shifted: float, side: int) -> float:
        spread = z * math.sqrt(shifted * (draws - shifted) / draws + z**2 / 4)
        return (shifted + z**2 / 2 + side * spread) / (draws + z**2)

    return 0.0 if hits <= 0.5 else end(hits - 0.5, -1), 1.0 if hits >= draws - 0.5 else end(hits + 0.5, 1)


def weighted_share(hits: Flags | Floats, weights: Floats, design_effect: float = 1.0) -> Estimate:
    """The weighted share of hits, which may be fractions. Cases of equal weight form a stratum.

    Where the cases are not independent, `design_effect` of them count as one.
    """
    levels, stratum, draws = np.unique(weights, return_inverse=True, return_counts=True)
    found, sizes = (
        (np.bincount(stratum, hits).round() / design_effect).tolist(),
        (draws / design_effect).tolist(),
    )
    if len(levels) == 1:
        return Estimate(float(hits.mean()), *wilson(found[0], sizes[0]), exact=False)
    masses = levels * draws / weights.sum()
    return stratified(float(np.average(hits, weights=weights)), masses.tolist(), found, sizes)


def weighted_share_among(hits: Flags, weights: Floats, among: Flags, design_effect: float = 1.0) -> Estimate:
    """The weighted share of hits in a subset that cuts across the strata, as for a predictive value.

    Hits and misses each count as Kish's effective number of cases, and the odds of Wilson's interval for
    those numbers are scaled by the two weights.
    """

    def effective(side: Flags) -> tuple[float, float]:
        """The number of cases, and the weight of each. It allows for one more of the heaviest."""
        found = weights[side & among]
        like = np.append(found, weights[side if side.any() else among].max())
        weight = float(like @ like / like.sum())
        return float(found.sum()) / weight, weight

    if np.ptp(weights) == 0:
        return weighted_share(hits[among], weights[among], design_effect)
    (yes, of_yes), (no, of_no) = effective(hits), effective(~hits)
    low, high = wilson(yes / design_effect, (yes + no) / design_effect)
    value, low, high = (of_yes * p / (of_yes * p + of_no * (1 - p)) for p in (yes / (yes + no), low, high))
    return Estimate(value, low, high, exact=False)


def sample_mean(values: Floats, z: float = Z, weights: Floats | None = None) -> Estimate:
    """The mean of two or more values. If none is negative, neither is the interval's low end."""
    mean = float(np.average(values, weights=weights))
    deviations = values if weights is None else (values - mean) * weights / weights.mean()
    spread = z * float(deviations.std(ddof=1)) / math.sqrt(len(values))
    low = mean - spread if values.min() < 0 else max(mean - spread, 0.0)
    return Estimate(mean, low, mean + spread, exact=False)


def stratified(
    value: float, masses: Sequence[float], hits: Sequence[float], draws: Sequence[float], z: float = Z
) -> Estimate:
    """Adds the strata's distances to their own interval ends in quadrature (Zou and Donner's MOVER)."""
    below, above = [], []
    for mass, stratum_hits, stratum_draws in zip(masses, hits, draws, strict=True):
        low, high = wilson(stratum_hits, stratum_draws, z)
        below.append(mass * (stratum_hits / stratum_draws - low))
        above.append(mass * (high - stratum_hits / stratum_draws))
    return Estimate(value, max(0.0, value - math.hypot(*below)), min(1.0, value + math.hypot(*above)), False)


def controlled(values: Floats) -> Floats:
    """The figures, adjusted by regression on the last two columns: control variates with a mean of 0."""
    figures, controls = values[:, :-2], values[:, -2:]
    slopes = np.linalg.lstsq(controls - controls.mean(axis=0), figures - figures.mean(axis=0), rcond=1e-3)[0]
    return np.asarray(figures - controls @ slopes)
