"""Costs as they are written beside repairs: `45 kr`, `US$45`, `0.5 k€`, or a time such as `2 h`."""

import re
from collections import Counter

from workup.learning.cost_table import currency_sign, in_minutes
from workup.model.arrays import significant
from workup.tables.numbers import CURRENCY, NumberMarks, UnreadableNumber, half_width, parse_number

_UNIT = rf"(?:k|[A-Z]{{1,2}})?[$€£¥₹]|[A-Z]{{3}}|(?i:{CURRENCY}|kr\.?|zł|kč)|mins?|minutes?|h|hours?|days?"
_FIGURE = r"[+−-]?[\d.,](?:[\d.,'’ ]*\d)?"
_WITH_UNIT = re.compile(rf"({_UNIT}) ?({_FIGURE})|({_FIGURE}) ?({_UNIT}|(?i:usd|eur|gbp|chf))")
IN_BRACKETS = re.compile(rf" ?[(\[](?:in )?({_UNIT})[)\]]$")
_MULTIPLES = {"k": 1e3, "K": 1e3, "M": 1e6}


def unit_in_heading(heading: str) -> str:
    """As in "Cost (AUD)", "Cost [k€]" or "Cost in $"."""
    found = IN_BRACKETS.search(heading) or re.search(rf"([kKM]?[$€£¥₹]|(?i:{CURRENCY}))", heading)
    return currency_sign(found[1]) if found else ""


def split_cost(text: str) -> tuple[str, str]:
    """The figure, and the unit or nothing."""
    if not (found := _WITH_UNIT.fullmatch(half_width(text).strip())):
        return text, ""
    figure, unit = found[2] or found[3], currency_sign((found[1] or found[4]).rstrip("."))
    size, base = _size(unit)
    if size == 1 and base != "min":  # in a price, 1.250 is 1250
        figure = NumberMarks("$", [figure]).plain(Counter())[0].get(figure, figure)
    return figure, unit


def cost_in(unit: str, figure: str, given: str) -> float:
    """Converts a figure from the `given` unit. If either unit is empty, it stays as it is."""
    value = parse_number(figure)
    if not (unit and given):
        return value
    (size, base), (given_size, given_base) = _size(unit), _size(given)
    if base != given_base:
        raise UnreadableNumber(f"The costs mix {unit} and {given}. Give them in one unit.")
    return significant(value * given_size / size, 14)


def size_of(unit: str) -> float:
    return _size(unit)[0]


def _size(unit: str) -> tuple[float, str]:
    """As a multiple of a plain currency, or of a minute."""
    if minutes := in_minutes(unit):
        return minutes, "min"
    if re.fullmatch("[kKM][$€£¥₹]", unit):
        return _MULTIPLES[unit[0]], unit[1]
    return 1, "$" if unit == "US$" else currency_sign(unit).casefold()
