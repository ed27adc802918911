"""What a column's heading and numbers tell about units that are abbreviated or left out."""

import re
from collections.abc import Collection, Mapping, Sequence
from statistics import median

from workup.tables.numbers import QUANTITY, Quantity
from workup.tables.units import is_time, is_unit, unit_key

_AGE = re.compile(r"(?<![a-z])age(?![a-z])", re.I)
_DURATION = re.compile(
    rf"time|onset|duration|hour|since|stay|delay|interval|wait|sleep|\blos\b|{_AGE.pattern}", re.I
)
_VOLUME = re.compile(r"vol|fluid|output|intake|loss|drain|capacity|flow|oxygen|\b(o2|fvc|fev|vc|tlc)", re.I)
_BLOOD_TEST = re.compile(r"thromb|clotting|bleeding time|corpusc|cell|platelet|saturation", re.I)
"""Times in seconds and volumes in femtolitres, which laboratories flag."""
_TEMPERATURE = re.compile(r"temp|fever|^t ?(max)?$", re.I)
_TIMES = {"h": "hours", "d": "days", "w": "weeks", "y": "years"}
_LENGTHS = {"M": "m", "in": "inches", "IN": "inches"}
_RUN_TOGETHER = re.compile(r"((?:[munpµμ]|mc)?(?:g|mol|eq|i?u))[ _.·*-]?([dmuµμ]?l)", re.I)
_INVERSE = re.compile(r"(\S+)[ .·*](\w+?)(?:\^?[-−]1|⁻¹)")
_FEW = 5
_REACH_OF_FEW = 2.5
"""Less than the factor between body temperatures in °F and in °C."""
_REACH_OF_LIMITS = 30


def letter_unit(heading: str) -> str:
    """H for the heading of a duration, L for that of a volume, or else nothing."""
    if _BLOOD_TEST.search(heading):
        return ""
    return "H" if _DURATION.search(heading) else "L" if _VOLUME.search(heading) else ""


def spelled_out(heading: str, units: Collection[str]) -> dict[str, str]:
    """Maps those of a column's units that need it to a clear spelling: `mg_dl`, or C for a temperature."""
    meant = {unit: tidy for unit in units if (tidy := _tidied(unit)) != unit and is_unit(tidy)}
    if _TEMPERATURE.search(heading):
        scales = {unit_key(scale): scale for scale in ("°C", "°F")}
        return meant | {unit: scales[unit_key(unit)] for unit in units if unit_key(unit) in scales}
    letters = {unit.casefold() for unit in units}
    if letter_unit(heading) == "H" and all(is_time(unit) or unit == "m" for unit in letters):
        # Beside hours, M may be minutes.
        months = _AGE.search(heading) or ("y" in letters and "h" not in letters)
        times = _TIMES | ({"m": "months"} if months else {})
        meant |= {unit: times[unit.casefold()] for unit in units if unit.casefold() in times}
    elif re.search("height|length", heading, re.I):
        meant |= {unit: _LENGTHS[unit] for unit in units if unit in _LENGTHS}
    return meant


def _tidied(unit: str) -> str:
    """mg/dL from `[mg / dL]`, `mg_dL`, `mgdL` or `mg dL-1`."""
    unit = re.sub(r" ?/ ?", "/", re.sub(r"^[(\[](.*)[)\]]$", r"\1", unit))
    match = _RUN_TOGETHER.fullmatch(unit) or _INVERSE.fullmatch(unit)
    return f"{match[1]}/{match[2]}" if match else unit


def with_units_spelled_out(heading: str, cells: Mapping[str, str]) -> dict[str, str]:
    """Those values of `cells` that change: "4 months" for the age "4 M", where units are mixed."""
    matches = {
        cell: m for cell, text in cells.items() if text[-1:].isalpha() and (m := QUANTITY.fullmatch(text))
    }
    units = {match["unit"] for match in matches.values() if match["unit"]}
    meant = spelled_out(heading, units) if not all(map(is_unit, units)) else {}
    return {
        cell: f"{match[0][: match.start('unit')].rstrip()} {meant[match['unit']]}"
        for cell, match in matches.items()
        if match["unit"] in meant
    }


def share_unit(heading: str, unit: str, given: Sequence[Quantity], bare: Sequence[Quantity]) -> bool:
    """Whether a column's bare numbers are evidently in the one unit that its other numbers are given in.

    The median of the smaller group must lie among the larger group's values, or a little beyond them.
    """
    bare = [one for one in bare if one.value]
    if not given or not bare:
        return True
    if is_time(unit) and unit_key(unit) != unit_key("s"):
        # 6 months and 6 years are the same number, and people write out the unit of the exceptions.
        if _AGE.search(heading):
            return unit_key(unit) == unit_key("years")
        if len(bare) > len(given):
            return False
    fewer, more = sorted(([q for q in group if not q.bound] or group for group in (bare, given)), key=len)
    low, high = min(one.value for one in more), max(one.value for one in more)
    middle = median(one.value for one in fewer)
    if low <= 0:
        return low - (high - low) <= middle <= high + (high - low)
    reach = max(
        (high / low) ** 0.25,
        _REACH_OF_FEW if len(more) < _FEW else 1.1,
        _REACH_OF_LIMITS if fewer[0].bound or more[0].bound else 1,
    )
    return bool(low / reach <= middle <= high * reach)
