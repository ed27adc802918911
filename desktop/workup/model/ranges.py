"""The measured values that a state stands for."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple


class Range(NamedTuple):
    """From `low`, up to but not including `high`."""

    low: float = -math.inf
    high: float = math.inf

    def holds(self, value: float) -> bool:
        return self.low <= value < self.high

    def __str__(self) -> str:
        ends = [
            f"{word} {end:g}"
            for word, end in (("from", self.low), ("below", self.high))
            if math.isfinite(end)
        ]
        return ", ".join(ends) or "any value"


def fault_in(ranges: Sequence[Range | None]) -> str | None:
    """Why these could not place every value in at most one state; None if they can."""
    given = sorted(one for one in ranges if one)
    for one in given:
        if not one.low < one.high:
            return f"the range {one} is empty"
    for lower, upper in pairwise(given):
        if upper.low < lower.high:
            return f"the ranges ({lower}) and ({upper}) overlap"
    return None
