"""Tables of figures that may be too wide for a page."""

import math
from collections.abc import Sequence

from workup.reports.blocks import TableBlock, TableColumn, figure_share

_ROOM, _NARROWEST, _WIDEST = 0.78, 0.11, 0.2
"""Shares of the page's width: for all the figures of a table, and for one column."""


def figure_tables(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> list[TableBlock]:
    """Intervals go under their figures. Further columns go on in further tables, whose columns line up."""
    cells = [[row[0], *(cell.replace(" (", "\n(") for cell in row[1:])] for row in rows]
    needed = max([_NARROWEST, *(figure_share(cell) for row in cells for cell in row[1:])])
    figures = len(headings) - 1
    across = math.ceil(figures / math.ceil(figures / max(int(_ROOM / needed), 1)))
    width = max(needed, min(_ROOM / across, _WIDEST))

    def part(row: Sequence[str], first: int) -> list[str]:
        return [row[0], *row[first : first + across], *[""] * (first + across - len(row))]

    def columns(name: str, *others: str) -> list[TableColumn]:
        return [TableColumn(name, 1 - across * width), *(TableColumn(h, width, right=True) for h in others)]

    return [
        TableBlock(columns(*part(headings, first)), [part(row, first) for row in cells])
        for first in range(1, len(headings), across)
    ]
