"""Intervals that may be open or closed at either end, as half-open ranges."""

import math
import re
from collections.abc import Sequence

from workup.model.ranges import Range, fault_in

_END = r"\s*([-+]?(?:inf(?:inity)?|\d+(?:\.\d+)?(?:e[-+]?\d+)?))\s*"
_INTERVAL = re.compile(rf"([\[(]){_END}[,-]{_END}([\])])", re.IGNORECASE)


def just_above(value: float) -> float:
    """Where a range starts that leaves `value` out, and where one ends that takes it in."""
    return math.nextafter(value, math.inf) if math.isfinite(value) else value


def ranges_named(states: Sequence[str]) -> tuple[Range, ...]:
    """For states such as "(0.15,0.4]" or Weka's "(-inf-5.5]". Empty unless they all read so, and agree."""
    ranges = []
    for state in states:
        if not (match := _INTERVAL.fullmatch(state)):
            return ()
        low, high = float(match[2]), float(match[3])
        ranges.append(
            Range(low if match[1] == "[" else just_above(low), high if match[4] == ")" else just_above(high))
        )
    return () if fault_in(ranges) else tuple(ranges)
