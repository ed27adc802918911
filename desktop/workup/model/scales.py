"""The other units in which a measured value may be given, and the values that are believed."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from workup.model.arrays import significant


class OtherUnit(NamedTuple):
    """A value in this unit is `factor` × the value in the variable's unit, + `offset`: °F = 1.8 × °C + 32."""

    name: str
    factor: float
    offset: float = 0.0

    def converted(self, value: float) -> float:
        """Rounded, so that 100.4 °F is exactly 38 °C, which may be the end of a range."""
        return significant((value - self.offset) / self.factor, 12)


class Bounds(NamedTuple):
    """Both ends are included."""

    low: float = -math.inf
    high: float = math.inf

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high

    def __str__(self) -> str:
        if math.isinf(self.low):
            return f"up to {self.high:g}"
        return f"from {self.low:g}" if math.isinf(self.high) else f"{self.low:g} to {self.high:g}"


UNBOUNDED = Bounds()


@dataclass(frozen=True)
class Scale:
    other_units: tuple[OtherUnit, ...] = ()
    plausible: Bounds = UNBOUNDED
    """A value outside is entered only if it is said to be meant."""
    usual: Bounds = UNBOUNDED
    """A value outside can be right, but is often one in another unit. Tables enter it with a remark."""

    def fault(self, unit: str) -> str | None:
        """Why this is no scale for a variable with this unit; None if it is valid."""
        names = [unit, *(other.name for other in self.other_units)]
        if self.other_units and not unit:
            return "other units need a unit to be converted to"
        for other in self.other_units:
            if not other.name.strip() or names.count(other.name) > 1:
                return f"the unit “{other.name}” is empty or given twice"
            if not (0 < other.factor < math.inf and math.isfinite(other.offset)):
                return f"the factor of {other.name} must be above 0, and its offset a number"
        for kind, bounds in (("plausible", self.plausible), ("usual", self.usual)):
            if not bounds.low < bounds.high:
                return f"the lowest {kind} value must lie below the highest"
        return None
