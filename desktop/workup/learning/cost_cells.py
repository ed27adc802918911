"""Costs and times as they are written in tables: `45 kr`, `US$45`, `0.5 k€`, `2 h` or `1:30`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from workup.model.arrays import significant
from workup.tables.columns import amount_at
from workup.tables.numbers import (
    CURRENCY,
    NumberMarks,
    Numeral,
    UnreadableNumber,
    half_width,
    parse_number,
    parse_quantity,
    quantity_in,
)
from workup.tables.table import Row, Table, key, number_in

_UNIT = rf"(?:k|[A-Z]{{1,2}})?[$€£¥₹]|[A-Z]{{3}}|(?i:{CURRENCY}|kr\.?|zł|kč)|mins?|minutes?|h|hours?|days?"
_FIGURE = r"[+−-]?[\d.,](?:[\d.,'’ ]*\d)?"
_WITH_UNIT = re.compile(rf"({_UNIT}) ?({_FIGURE})|({_FIGURE}) ?({_UNIT}|(?i:usd|eur|gbp|chf))")
_IN_BRACKETS = re.compile(rf" ?[(\[](?:in )?({_UNIT})[)\]]$")
_MULTIPLES = {"k": 1e3, "K": 1e3, "M": 1e6}
_SIGNS = {"usd": "$", "eur": "€", "gbp": "£"}
_MINUTES = {"m|mins?|minutes?|mm:ss": 1, "h|hrs?|hours?|hh?:mm(?::ss)?": 60, "d|days?": 1440}
_CLOCK = re.compile(r"(\d{1,4}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?: ?h)?", re.ASCII)
TIME_UNIT = rf"( in)?( \[?({'|'.join(_MINUTES)})\]?)?"


def unit_in_heading(heading: str) -> str:
    """The unit in a heading such as "Cost (AUD)", "Cost [k€]" or "Cost in $". Empty if it has none."""
    found = _IN_BRACKETS.search(heading) or re.search(rf"([kKM]?[$€£¥₹]|(?i:{CURRENCY}))", heading)
    return _currency_sign(found[1]) if found else ""


def split_cost(text: str) -> tuple[str, str]:
    """The figure, and the unit or nothing."""
    if not (found := _WITH_UNIT.fullmatch(half_width(text).strip())):
        return text, ""
    figure, unit = found[2] or found[3], _currency_sign((found[1] or found[4]).rstrip("."))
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


def without_units(table: Table) -> Table:
    """The table with no unit in brackets after its headings, for matching those."""
    return replace(table, headings=tuple(_IN_BRACKETS.sub("", one) or one for one in table.headings))


def in_one_unit(
    table: Table, columns: Sequence[int], cost_row: Row | None = None, preferred: str = ""
) -> tuple[Table, str]:
    """The table with the costs in `columns` and `cost_row` as plain numbers, and their unit, if it names one.

    The unit is the `preferred` one if they convert to it, else that of a heading, else the cells' smallest.
    """
    headed = {i: unit_in_heading(table.headings[i]) for i in columns}
    amounts = {}
    for row in table.rows:
        for i in range(len(table.headings)) if row is cost_row else columns:
            figure, unit = _figure_and_unit(row, i)
            if number_in(figure) or unit:
                amounts[row.number, i] = figure, unit or headed.get(i, "")
    units = [unit for unit in (*headed.values(), *(unit for _, unit in amounts.values())) if unit]
    own = next(filter(None, headed.values()), "") or min(units, key=lambda one: _size(one)[0], default="")
    unit = preferred if own and _size(preferred)[1] == _size(own)[1] else own
    has_one_size = len({_size(one)[0] for one in units}) < 2

    def converted(row: Row, column: int) -> str:
        figure, given = amounts.get((row.number, column), ("", ""))
        if figure and not (given or has_one_size):
            raise table.error(row, column, f"Other costs have different units. Give “{figure}” its own.")
        if not (figure and unit):
            return row.cells[column]
        try:
            return Numeral(f"{cost_in(unit, figure, given or own):.15g}")
        except UnreadableNumber as error:
            raise table.error(row, column, error) from None

    rows = (replace(row, cells=tuple(converted(row, i) for i in range(len(row.cells)))) for row in table.rows)
    return replace(table, rows=tuple(rows)), unit


def _figure_and_unit(row: Row, column: int) -> tuple[str, str]:
    """Both are empty if the cell holds no cost."""
    written = row.as_written(column)
    found = _WITH_UNIT.fullmatch(half_width(written).strip())
    unit = found[1] or found[4] if found else ""
    # `read_table` has read the thousands marks only of bare figures and of the currencies that it knows.
    if unit and not re.fullmatch(CURRENCY, unit, re.I):
        return split_cost(written)
    read = quantity_in(row.cells[column])
    if not read or read.bound or not re.fullmatch(f"|{CURRENCY}", read.unit, re.I):
        return "", ""
    return f"{read.value:.15g}", _currency_sign(unit or read.unit)


def money_at(table: Table, row: Row, column: int) -> float:
    if key(row.cells[column]) == "free":
        return 0.0
    if "%" in row.cells[column]:
        raise table.error(row, column, f"“{row.cells[column]}” is a percentage, not an amount.")
    return amount_at(table, row, column)


def minutes_at(table: Table, row: Row, column: int, usual: str = "minutes") -> float:
    """`usual` is the unit where neither the cell nor its heading states one.

    1:30 is hours and minutes, unless the heading says minutes.
    """
    if clock := _CLOCK.fullmatch(cell := row.cells[column]):
        minutes = 60 * int(clock[1]) + int(clock[2]) + float(clock[3] or 0) / 60
        is_short = not clock[3] and "h" not in cell and _in_minutes(table.headings[column]) == 1
        return minutes / 60 if is_short else minutes
    value, bound, unit = table.parse(row, column, parse_quantity)
    factor = _in_minutes(unit) if unit else _in_minutes(table.headings[column]) or _in_minutes(usual)
    if bound or value < 0 or factor is None:
        raise table.error(row, column, f"“{row.cells[column]}” is not a time, such as 30 min, 2 h or 1 day.")
    return value * factor


def states_time_unit(table: Table, column: int) -> bool:
    """Whether the heading states a unit of time, or else every figure does."""
    figures = filter(None, map(quantity_in, table.cells(column)))
    return bool(_in_minutes(table.headings[column])) or all(figure.unit for figure in figures)


def _in_minutes(text: str) -> int | None:
    """The minutes in the unit of time that the text ends in."""
    said = key(text).rpartition(" ")[2].strip("[]")
    return next((n for pattern, n in _MINUTES.items() if re.fullmatch(pattern, said)), None)


def _currency_sign(currency: str) -> str:
    """One spelling for each currency. Any other unit stays as it is."""
    known = re.fullmatch(CURRENCY, currency, re.I)
    return _SIGNS.get(currency.lower(), currency.upper()) if known else currency


@lru_cache(maxsize=256)
def _size(unit: str) -> tuple[float, str]:
    """The unit as a multiple of a plain currency or of a minute: (1000, "€") for k€."""
    if minutes := _in_minutes(unit):
        return minutes, "min"
    if re.fullmatch("[kKM][$€£¥₹]", unit):
        return _MULTIPLES[unit[0]], unit[1]
    return 1, "$" if unit == "US$" else _currency_sign(unit).casefold()
