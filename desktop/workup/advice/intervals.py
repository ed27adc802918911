"""A probability that is exact, or estimated with a 95% interval."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

Z = 1.959964


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    exact: bool

    @classmethod
    def exactly(cls, value: float) -> "Estimate":
        return cls(value, value, value, True)


def wilson(hits: int, draws: int) -> tuple[float, float]:
    """Wilson's interval with continuity correction, which keeps its 95% near 0 and 1 (Newcombe 1998)."""

    def end(shifted: float, side: int) -> float:
        spread = Z * math.sqrt(shifted * (draws - shifted) / draws + Z**2 / 4)
        return (shifted + Z**2 / 2 + side * spread) / (draws + Z**2)

    return 0.0 if hits == 0 else end(hits - 0.5, -1), 1.0 if hits == draws else end(hits + 0.5, 1)


def stratified(value: float, masses: Sequence[float], hits: Sequence[int], draws: Sequence[int]) -> Estimate:
    """Adds the strata's distances to their own interval ends in quadrature (Zou and Donner's MOVER)."""
    below, above = [], []
    for mass, own_hits, own_draws in zip(masses, hits, draws, strict=True):
        low, high = wilson(own_hits, own_draws)
        below.append(mass * (own_hits / own_draws - low))
        above.append(mass * (high - own_hits / own_draws))
    return Estimate(value, max(0.0, value - math.hypot(*below)), min(1.0, value + math.hypot(*above)), False)
