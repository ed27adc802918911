"""A column that says how many cases each row stands for."""

import re
from collections.abc import Collection
from dataclasses import replace

from workup.formats.limits import SHEET_CELLS
from workup.model.errors import TooLarge
from workup.tables.columns import names_rows
from workup.tables.numbers import Numeral
from workup.tables.table import InvalidTable, Row, Table, key, number_in

NO_COUNT = "none"
"""In place of a column's name: each row is one case, whatever the headings suggest."""

_HEADING = re.compile(
    r"counts?|freq(uency)?\.?|n|anzahl|total|number"
    r"|((n|no\.?|num|number|count|#) (of )?)?(cases|patients|subjects)"
    r"|(case|patient|row) count|n ?obs"
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def headed_like_counts(table: Table) -> list[int]:
    """The columns of whole numbers whose headings read like a number of cases."""
    return [
        column
        for column, heading in enumerate(table.headings)
        if _HEADING.fullmatch(key(heading))
        and all(_count(cell) is not None for cell in table.cells(column) if cell)
        and any((_count(cell) or 0) > 1 for cell in table.cells(column))
    ]


def likely_counts(table: Table, among: Collection[int]) -> int | None:
    """A column headed like counts, provided that the table lists each combination of results only once."""
    for column in set(headed_like_counts(table)).intersection(among):
        others = [i for i, heading in enumerate(table.headings) if i != column and not names_rows(heading)]
        combinations = {tuple(row.cells[i] for i in others) for row in table.rows}
        # A measurement would make the rows differ too.
        repeat = all(len(set(table.cells(i))) <= max(8, len(table.rows) / 2) for i in others)
        if repeat and len(combinations) == len(table.rows):
            return column
    return None


def count_column(table: Table, name: str, among: Collection[int] = ()) -> int | None:
    """The column that `name` names or, with no name, the likely one `among` these. None if there is none."""
    if not name:
        return likely_counts(table, among)
    return None if name == NO_COUNT and NO_COUNT not in table.headings else table.column(name)


def counts_in(table: Table, column: int | None) -> list[int]:
    """For each row, how many cases it stands for: 1 if there is no column of counts."""
    if column is None:
        return [1] * len(table.rows)
    counts = [_count_at(table, row, column) for row in table.rows]
    if sum(counts) > (most := SHEET_CELLS // max(len(table.headings), 10)):
        raise TooLarge(
            f"“{table.headings[column]}” adds up to {sum(counts):,} cases, and the limit for this table "
            f"is {most:,}."
        )
    if not sum(counts):
        raise InvalidTable(f"Every count in the column “{table.headings[column]}” is 0.")
    return counts


def one_row_for_each_case(table: Table, column: int | None) -> Table:
    pairs = zip(table.rows, counts_in(table, column), strict=True)
    return replace(table, rows=tuple(row for row, count in pairs for _ in range(count)))


def on_counts(table: Table, column: int | None) -> list[str]:
    """The remark on a column of counts, if there is one."""
    if column is None:
        return []
    doubt = " They add up to 100: if they are per cents, the sample sizes and intervals mean nothing."
    is_100 = sum(_count(cell) or 0 for cell in table.cells(column)) == 100
    return [f"Each row counts as the number of cases in “{table.headings[column]}”.{doubt * is_100}"]


def _count_at(table: Table, row: Row, column: int) -> int:
    if (count := _count(cell := row.cells[column])) is None:
        cause = f"“{cell}” is not a whole number of cases." if cell else "The number of cases is missing."
        raise table.error(row, column, cause)
    return count


def _count(cell: str) -> int | None:
    """A count has no decimals, so 1.200 and 1,200 are both 1200."""
    grouped = _THOUSANDS.fullmatch(cell) and not isinstance(cell, Numeral)
    number = number_in(re.sub("[.,]", "", cell) if grouped else cell)
    return int(number) if number is not None and number >= 0 and number.is_integer() else None
