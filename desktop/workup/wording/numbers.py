"""Numbers as people read them. What is not certain never reads as 0% or 100%."""

import math
from collections.abc import Sequence

from workup.advice.intervals import Estimate
from workup.model.arrays import significant
from workup.model.cost_units import is_currency_sign, with_unit
from workup.model.rounding import in_per_cent, without_exponent

_ON_THE_LINE = 1e-9
_RESIDUE = 1e-9
"""An amount below this is floating-point error."""
_WIDE = 0.1
"""An interval this wide is given as a range, since its middle says too little."""


def percent(probability: float, lines: Sequence[float] = (), decimals: int = 0) -> str:
    """With more digits near 0 and 1, and wherever rounding would land on or across one of `lines`."""
    if probability <= 0 or probability >= 1:
        return "0%" if probability <= 0 else "100%"
    if probability < min([0.0001, *lines]) or probability > max([0.999, *lines]):
        return "<" + level(min([0.0001, *lines])) if probability < 0.5 else ">" + level(max([0.999, *lines]))
    probability = round(probability, 12)  # or rounding error would choose between 62% and 63% for 5/8
    decimals = max(decimals, 2 if probability < 0.00995 else 1 if not 0.0995 <= probability <= 0.99 else 0)
    shown = [float(in_per_cent(line)) / 100 for line in lines]
    for line, rounded in zip(lines, shown, strict=True):
        # Between a line and the figure that stands for it, any digits would fall on the wrong side.
        low, high = sorted((line, rounded))
        if high - low > _ON_THE_LINE / 1000 and low - _ON_THE_LINE <= probability <= high + _ON_THE_LINE:
            side = "just over " if probability > line else "just under "
            return side * (abs(probability - line) > _ON_THE_LINE) + level(line)
    lines = (0, *shown, 1)
    while decimals < 8 and any(_misleads(probability, line, decimals) for line in lines):
        decimals += 1
    return f"{100 * probability:.{decimals}f}%"


def _misleads(probability: float, line: float, decimals: int) -> bool:
    shown = round(100 * probability, decimals) / 100
    if abs(probability - line) <= _ON_THE_LINE:
        return abs(shown - line) > _ON_THE_LINE
    return (shown - line) * (1 if probability > line else -1) < _ON_THE_LINE / 10


def level(probability: float) -> str:
    """A threshold or stop level. `percent` keeps a probability on its own side of this figure."""
    return f"{in_per_cent(probability)}%"


def estimated_percent(probability: float, exact: bool) -> str:
    """A sample can miss a rare future, so an estimate claims nothing finer than 1% at either end."""
    if exact:
        return percent(probability)
    return "<1%" if probability < 0.01 else ">99%" if probability > 0.99 else f"≈{100 * probability:.0f}%"


def brief(estimate: Estimate, lines: Sequence[float] = ()) -> str:
    """Without its interval."""
    return percent(estimate.value, lines) if estimate.exact else estimated_percent(estimate.value, False)


def in_a_hundred(estimate: Estimate, lines: Sequence[float] = ()) -> str:
    """As in "68 of 100": never rounded to all, to none, or up to one of `lines`."""
    value = estimate.value
    if estimate.exact and value in (0, 1):
        return "100 of 100" if value else "0 of 100"
    if estimate.high - estimate.low > _WIDE:
        low, high = max(math.floor(100 * estimate.low), 1), min(math.ceil(100 * estimate.high), 99)
        return f"roughly {low} to {high} of 100"
    if value > 0.99 + _ON_THE_LINE or value < 0.01:
        near_end = estimate.low > 0.99 if value > 0.5 else estimate.high < 0.01
        if near_end:
            return "over 99 of 100" if value > 0.5 else "under 1 of 100"
    count = min(max(round(100 * value), 1), 99)
    if any(value + _ON_THE_LINE < line <= count / 100 for line in lines):
        return f"just under {count} of 100"
    if any(count / 100 + _ON_THE_LINE < line <= value + _ON_THE_LINE for line in lines):
        return f"just over {count} of 100"
    return f"{count} of 100" if estimate.exact else f"about {count} of 100"


def with_interval(estimate: Estimate, lines: Sequence[float] = ()) -> str:
    if estimate.exact:
        return f"{percent(estimate.value, lines, decimals=1)}, exact"
    if estimate.high >= 0.9995:
        floor = min(math.floor(1000 * estimate.low) / 1000, 0.999)
        return f"at least {percent(floor, lines, decimals=1)}, estimated"
    if estimate.low <= 0.0005:
        return f"at most {percent(math.ceil(1000 * estimate.high) / 1000, decimals=1)}, estimated"
    ends = f"{percent(estimate.low, lines, decimals=1)[:-1]}–{percent(estimate.high, decimals=1)[:-1]}"
    return f"{percent(estimate.value, lines, decimals=1)} ({ends}), estimated"


def amount(value: float, unit: str = "") -> str:
    """A cost, loss or utility."""
    size = abs(value)
    rounded = 0.0 if size < _RESIDUE else significant(value, 4 if size >= 0.001 else 2)
    if 1 <= size < 10 and is_currency_sign(unit):
        rounded = round(value, 2)
    text = f"{value:,.0f}" if abs(rounded) >= 1000 else without_exponent(rounded)
    return with_unit(text.replace("-", "−"), unit)


def rough_amount(value: float, error: float, unit: str = "") -> str:
    """Rounded at the first digit of its error."""
    return amount(round(value, -math.floor(math.log10(error))) if error > 0 else value, unit)


def duration(minutes: float) -> str:
    if minutes < 120:
        return f"{amount(significant(minutes, 3))} min"
    return f"{minutes / 60:.2g} h" if minutes < 2880 else f"{amount(round(minutes / 1440, 1))} days"


def score(value: float, exact: bool = True) -> str:
    """Three decimals, except that a score that is not zero never reads as zero."""
    about = "" if exact else "≈"
    if abs(value) < _RESIDUE / 1000:
        return f"{about}0"
    if abs(value) < 0.0005:
        return "<0.001" if value > 0 else "−<0.001"
    return about + (amount(value) if abs(value) >= 10 else f"{value:.3f}".replace("-", "−"))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def with_intervals_below(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """For a narrow table of figures, whose first column holds names."""
    return [[row[0], *(cell.replace(" (", "\n(") for cell in row[1:])] for row in rows]
