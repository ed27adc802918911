"""A column of dates, as days, or as far as is needed to tell which rows come before a given day."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime
from typing import TypeVar

from workup.model.labels import first_few
from workup.tables.table import InvalidTable, Table

_TIME = re.compile(r"[T ,]+\d{1,2}:\d\d.*")
_YEAR_FIRST = ("%Y %m %d", "%Y %m", "%Y")
_NAMED_MONTH = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y", "%d%b%Y", "%b %Y", "%B %Y")
_DAY_FIRST, _MONTH_FIRST = ("%d %m %Y", "%d %m %y"), ("%m %d %Y", "%m %d %y")
_BIRTH = re.compile(r"birth|born|\bdob\b|geburt", re.IGNORECASE)

_Wanted = TypeVar("_Wanted")


def day_from(given: object) -> date:
    """From a date, or from text with the year first."""
    if (day := _day(str(given), ())) is None:
        raise InvalidTable(f"“{given}” is not a date like 2024-03-31.")
    return day


def date_column(table: Table, name: str) -> int:
    """The column that `name` names or, with no name, the only one that holds dates other than of birth."""
    if name:
        return table.column(name)
    firsts = {i: next(filter(None, table.cells(i)), "") for i in range(len(table.headings))}
    found = [
        i
        for i, cell in firsts.items()
        if len(re.findall(r"\w+", cell)) >= 3
        and (_day(cell, _DAY_FIRST) or _day(cell, _MONTH_FIRST))
        and not _BIRTH.search(table.headings[i])
    ]
    if len(found) != 1:
        headings = [table.headings[i] for i in found] or table.headings
        raise InvalidTable(f"Choose the column of dates (--date) from: {first_few(headings, most=40)}.")
    return found[0]


def dates_before(table: Table, column: int, day: date) -> dict[int, bool]:
    """By the number of each row that has a date: whether it is before `day`.

    A month or a year counts as its first day. The column shows whether 03/04 has the day or the month first.
    """
    return _by_row(table, column, lambda found: found < day)


def days_in(table: Table, column: int) -> dict[int, date]:
    """By the number of each row that has a date."""
    return _by_row(table, column, lambda found: found)


def _by_row(table: Table, column: int, wanted: Callable[[date], _Wanted]) -> dict[int, _Wanted]:
    """Refuses a column in which what is `wanted` of a date depends on whether its day or month is first."""
    cells = set(filter(None, table.cells(column)))
    readings = [{cell: _day(cell, order) for cell in cells} for order in (_DAY_FIRST, _MONTH_FIRST)]
    whole = [
        {cell: wanted(found) for cell, found in reading.items() if found}
        for reading in readings
        if all(reading.values())
    ]
    if not whole:
        best = max(readings, key=lambda reading: sum(map(bool, reading.values())))
        row = next(row for row in table.rows if row.cells[column] and not best[row.cells[column]])
        raise table.error(
            row, column, f"“{row.cells[column]}” is not a date like the others, or like 2024-03-31."
        )
    for row in table.rows:
        if (cell := row.cells[column]) and whole[0][cell] != whole[-1][cell]:
            cause = f"“{cell}” could have the day or the month first. Write the dates like 2024-03-31."
            raise table.error(row, column, cause)
    return {row.number: whole[0][row.cells[column]] for row in table.rows if row.cells[column]}


def _day(cell: str, order: tuple[str, ...]) -> date | None:
    text = " ".join(re.findall(r"\w+", _TIME.sub("", cell)))
    for pattern in (*_YEAR_FIRST, *order, *_NAMED_MONTH):
        with suppress(ValueError):
            return datetime.strptime(text, pattern).date()
    return None
