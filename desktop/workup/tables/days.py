"""The day of each row, from a column of dates."""

from datetime import date

from workup.tables.dates import _DAY_FIRST, _MONTH_FIRST, _day, dates_before
from workup.tables.table import Table


def days_in(table: Table, column: int) -> dict[int, date]:
    """By the number of each row that has a date. It refuses what `dates_before` would for some day."""
    cells = set(filter(None, table.cells(column)))
    readings = [{cell: _day(cell, order) for cell in cells} for order in (_DAY_FIRST, _MONTH_FIRST)]
    whole = [{c: day for c, day in one.items() if day} for one in readings if all(one.values())]
    unclear = (max(whole[0][c], whole[-1][c]) for c in sorted(cells) if whole[0][c] != whole[-1][c])
    if day := next(unclear, None) if whole else date.max:
        dates_before(table, column, day)  # raises the error that names the cell
    return {row.number: whole[0][row.cells[column]] for row in table.rows if row.cells[column]}
