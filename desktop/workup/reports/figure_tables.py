"""Tables of figures that may be too wide for a page."""

import math
from collections.abc import Sequence

from workup.reports.blocks import TableBlock, TableColumn, figure_share

_ROOM, _NARROWEST, _WIDEST = 0.78, 0.11, 0.2
"""Shares of the page's width: for all the figures of a table, and for one column."""


def figure_tables(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[TableBlock]:
    """Intervals go under their figures. Further columns go on in further tables, whose columns line up."""
    cells = [[row[0], *(cell.replace(" (", "\n(") for cell in row[1:])] for row in rows]
    places = range(1, len(headings))
    needs = [max([_NARROWEST, *(figure_share(row[place]) for row in cells)]) for place in places]
    if sum(needs) > _ROOM:
        tables = math.ceil(len(needs) / max(int(_ROOM / max(needs)), 1))
        needs = [max(needs)] * math.ceil(len(needs) / tables)
    across, spare = len(needs), max(_ROOM - sum(needs), 0)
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
