"""One number of a model, and how far it can move."""

import math
from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple

from workup.model.arrays import log_odds


class FigureKind(Enum):
    ENTRY = "entry"
    LIKELIHOOD_RATIO = "likelihood_ratio"
    THRESHOLD = "threshold"
    FLOOR = "floor"
    LOSS = "loss"
    UTILITY = "utility"
    MISTAKE = "mistake"
    """The cost of a miss or of a false alarm."""
    MISTAKES = "mistakes"
    """A factor on the cost of all mistakes."""
    COST = "cost"
    WORTH = "worth"
    """A test's cost, against the price at which doing it now ties with doing without it."""
    GIVE_UP = "give_up"
    COST_PER_HOUR = "cost_per_hour"
    FIXES = "fixes"
    """The chance that an untried repair fixes one cause. That of a tried one is an `ENTRY`."""


PROBABILITIES = (FigureKind.ENTRY, FigureKind.THRESHOLD, FigureKind.FLOOR, FigureKind.FIXES)
OF_THE_STEP = (
    FigureKind.MISTAKES,
    FigureKind.COST,
    FigureKind.GIVE_UP,
    FigureKind.COST_PER_HOUR,
    FigureKind.FIXES,
)
"""These change the next step, and not the decision."""
TABLE_ENTRIES = (FigureKind.ENTRY, FigureKind.FIXES)
_FAR = 5.0
"""The offset of a change of sign, or from 0: like a factor of 150."""


class DecisionChange(NamedTuple):
    at: float
    to: str | None = None
    """The decision beyond it. For `OF_THE_STEP` it is the next test or repair, or None for stopping."""


@dataclass(frozen=True)
class Figure:
    kind: FigureKind
    name: str
    """Of its variable, utility or mistake; of a loss, its action; of a threshold, the action above it."""
    value: float
    below: DecisionChange | None
    above: DecisionChange | None
    place: tuple[int, ...] = ()
    """In its table."""
    interval: tuple[float, float] | None = None
    """Its central 95%, if it has a sample size."""
    chance: float | None = None
    """That the true value lies past `below` or `above`, if it has a sample size."""
    exact: bool = True
    round_below: tuple[str, ...] = ()
    """For `OF_THE_STEP`: all the tests to order or to wait for beyond `below`, whose `to` is the first."""
    round_above: tuple[str, ...] = ()

    def offset(self, other: float) -> float:
        """The way to another value: in log odds, as a log ratio, or far where there is no ratio."""
        if self.kind in PROBABILITIES:
            return log_odds(other) - log_odds(self.value)
        if other * self.value > 0:
            return math.copysign(math.log(other / self.value), other - self.value)
        return 0.0 if other == self.value else math.copysign(_FAR, other - self.value)

    @property
    def changes(self) -> list[DecisionChange]:
        """Nearest first."""
        return sorted(filter(None, (self.below, self.above)), key=lambda change: abs(self.offset(change.at)))

    @property
    def distance(self) -> float:
        return abs(self.offset(self.changes[0].at))

    def complement(self) -> "Figure":
        """The other entry of a row of two."""
        below, above = (c and DecisionChange(1 - c.at, c.to) for c in (self.above, self.below))
        return replace(
            self,
            value=1 - self.value,
            below=below,
            above=above,
            place=(*self.place[:-1], 1 - self.place[-1]),
            interval=self.interval and (1 - self.interval[1], 1 - self.interval[0]),
        )


def by_plausibility(figures: list[Figure]) -> tuple[Figure, ...]:
    """Those that can change the advice: the likeliest to first, and otherwise the nearest."""
    changing = (figure for figure in figures if figure.below or figure.above)
    return tuple(sorted(changing, key=lambda figure: (-(figure.chance or 0), round(figure.distance, 9))))
