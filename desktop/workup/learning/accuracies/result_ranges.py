"""The ranges that a test's results stand for, from their text: `<5`, `5–10`, `4 or more`, `Low (0–3)`."""

import re
from collections.abc import Sequence

from workup.model.ranges import Range, fault_in, just_above
from workup.tables.numbers import parse_number
from workup.tables.table import InvalidTable

_NUMBER = r"([-−+]?\d*[.,]?\d+)"
_LIMIT = re.compile(rf"(<=|>=|[<>≤≥]) ?{_NUMBER}")
_BETWEEN = re.compile(rf"(> ?)?{_NUMBER} ?(?:[-–—−]|\.\.|to|or) ?(< ?)?{_NUMBER}")
_SIGNS_AFTER = {"≥": r"\+|(or|and) (more|above|over|higher)", "≤": r"(or|and) (less|below|lower|fewer)"}
_POINTS = re.compile(r" ?\b(points?|pts?)\b\.?", re.I)
_NAMED = re.compile(r"[^\d()]+ \((.+)\)|(.+?) \([^\d()]+\)")


def read_ranges(results: Sequence[str]) -> tuple[Range, ...]:
    """From "<5", "5–10" and "≥10". Where two ranges meet, the value is in the higher, unless a sign says."""
    read = []
    for result in results:
        if (found := _range(result)) is None:
            raise InvalidTable(f"“{result}” is no range. Write it like <5, 5–10 or ≥10, without the unit.")
        read.append(found)
    starts = {one.low for one, _ in read}
    closed = {one.high for one, is_open in read if not is_open}
    ranges = []
    for one, is_open in read:
        high = just_above(one.high) if is_open and one.high not in starts else one.high
        is_taken = just_above(one.low) in closed and high != just_above(one.low)
        ranges.append(Range(just_above(one.low) if is_taken else one.low, high))
    if fault := fault_in(ranges):
        raise InvalidTable(f"{fault.capitalize()}.")
    return tuple(ranges)


def is_range(result: str) -> bool:
    """A single number is one too."""
    return _range(result) is not None


def _range(result: str) -> tuple[Range, bool] | None:
    """The range, and whether its text leaves open if the high end is included, as "5–10" does."""
    text = _POINTS.sub("", result).replace("⩾", "≥").replace("⩽", "≤")
    if named := _NAMED.fullmatch(text):
        text = named[1] or named[2]
    for sign, words in _SIGNS_AFTER.items():
        text = re.sub(rf"^{_NUMBER} ?({words})$", rf"{sign}\1", text, flags=re.I)
    if re.fullmatch(_NUMBER, text):
        return Range(value := parse_number(text), just_above(value)), False
    if limit := _LIMIT.fullmatch(text):
        end = parse_number(limit[2])
        end = just_above(end) if limit[1] in (">", "<=", "≤") else end
        return Range(high=end) if limit[1][0] in "<≤" else Range(low=end), False
    if between := _BETWEEN.fullmatch(text):
        low = parse_number(between[2])
        return Range(just_above(low) if between[1] else low, parse_number(between[4])), not between[3]
    return None
