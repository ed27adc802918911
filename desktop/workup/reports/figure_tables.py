"""Tables of figures that may be too wide for a page."""

import math
from collections.abc import Sequence

from workup.reports.blocks import TableBlock, TableColumn, figure_share
from workup.wording.numbers import with_intervals_below

_ROOM, _NARROWEST, _WIDEST = 0.78, 0.11, 0.2
"""Shares of the page's width: for all the figures of a table, and for one column."""


def figure_tables(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[TableBlock]:
    """Intervals go under their figures. Further columns go on in further tables, whose columns line up."""
    cells = with_intervals_below(rows)
    places = range(1, len(headings))
    needs = _shared_widths(
        [max([_NARROWEST, *(figure_share(row[place]) for row in cells)]) for place in places]
    )
    across, names = len(needs), max([1 - _ROOM, *(figure_share(row[0]) for row in cells)])
    spare = 1 - names - sum(needs)
    widths = [max(need, min(need + spare / across, _WIDEST)) for need in needs]

    def part(row: Sequence[str], first: int) -> list[str]:
        return [row[0], *row[first : first + across], *[""] * (first + across - len(row))]

    def columns(name: str, *others: str) -> list[TableColumn]:
        figures = (TableColumn(*pair, right=True) for pair in zip(others, widths, strict=True))
        return [TableColumn(name, 1 - sum(widths)), *figures]

    return [
        TableBlock(columns(*part(headings, first)), [part(row, first) for row in cells])
        for first in places[::across]
    ]


def _shared_widths(needs: list[float]) -> list[float]:
    """Column widths that all the tables share, with as few tables as will hold columns of these widths."""
    for tables in range(1, len(needs)):
        across = math.ceil(len(needs) / tables)
        if sum(slots := [max(needs[slot::across]) for slot in range(across)]) <= _ROOM:
            return slots
    return [max(needs)]
