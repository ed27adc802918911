"""An editable table that takes cells pasted from a spreadsheet."""

from collections.abc import Callable, Sequence
from itertools import count, filterfalse
from typing import TypeVar

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from workup.editing.sheet_cells import pasted_cells
from workup.gui.widgets.text_table import style_table
from workup.model.errors import InvalidSetup, WorkupError
from workup.tables.numbers import UnreadableNumber

Value = TypeVar("Value")
_WIDEST_HEADING = 220
_READ_ONLY = QTableWidgetItem().flags() & ~Qt.ItemFlag.ItemIsEditable


class Fixed(str):
    """A cell that cannot be edited."""


Cell = str | bool | tuple[str, bool]
"""Text, a tick, or fixed text with a tick."""


class Grid(QTableWidget):
    changed = Signal()
    refused = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__()
        style_table(self, name, row_padding=11)
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        self.itemChanged.connect(self.changed)

    def fill(self, headings: Sequence[str], rows: Sequence[Sequence[Cell]], stretch: int | None = 0) -> None:
        with QSignalBlocker(self):
            self.setRowCount(0)
            self.setColumnCount(len(headings))
            self.setHorizontalHeaderLabels(list(headings))
            self.setRowCount(len(rows))
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    self.setItem(row, column, _item(cell))
            if stretch is not None:
                self.horizontalHeader().setSectionResizeMode(stretch, QHeaderView.ResizeMode.Stretch)

    def refill(self, headings: Sequence[str], rows: Sequence[Sequence[Cell]]) -> None:
        """Like `fill`, but the current cell stays where it was, or as near as there is one."""
        row, column = self.currentRow(), self.currentColumn()
        self.fill(headings, rows)
        self.setCurrentCell(min(max(row, 0), len(rows) - 1), max(column, 0))

    def fit_headings(self) -> None:
        """Widens each column whose heading would be cut off."""
        header = self.horizontalHeader()
        for column in range(self.columnCount()):
            wanted = min(header.sectionSizeHint(column) + 12, _WIDEST_HEADING)
            self.setColumnWidth(column, max(wanted, header.defaultSectionSize()))

    def cell(self, row: int, column: int) -> QTableWidgetItem:
        item = self.item(row, column)
        assert item is not None
        return item

    def text(self, row: int, column: int) -> str:
        return self.cell(row, column).text().strip()

    def texts(self) -> list[list[str]]:
        """Row by row."""
        return [
            [self.text(row, column) for column in range(self.columnCount())] for row in range(self.rowCount())
        ]

    def column_texts(self, column: int) -> list[str]:
        return [self.text(row, column) for row in range(self.rowCount())]

    def ticked(self, row: int, column: int) -> bool:
        return self.cell(row, column).checkState() == Qt.CheckState.Checked

    def tick(self, row: int, column: int, ticked: bool) -> None:
        self.cell(row, column).setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)

    def paste(self, text: str) -> None:
        """From the current cell down. Rows that start with the names in the first column go to those rows."""
        try:
            pasted = pasted_cells(text)
        except WorkupError as error:
            self.refused.emit(str(error))
            return
        shown = [row for row in range(self.rowCount()) if not self.isRowHidden(row)]
        by_name = {" ".join(self.text(row, 0).casefold().split()): row for row in range(self.rowCount())}
        names = [cells[0] for cells in pasted if len(cells) > 1]
        first = self.currentColumn()
        if (
            len(names) == len(pasted)
            and not self._editable(0, 0)
            and any(n.casefold() in by_name for n in names)
        ):
            if unknown := [name for name in names if name.casefold() not in by_name]:
                self.refused.emit(f"Nothing was pasted: no row is called “{unknown[0]}”.")
                return
            rows, pasted = [by_name[name.casefold()] for name in names], [cells[1:] for cells in pasted]
            first = max(first, 1)
        else:
            rows = [row for row in shown if row >= self.currentRow()]
        cells = {
            (row, column): value
            for row, values in zip(rows, pasted, strict=False)
            for column, value in zip(filterfalse(self.isColumnHidden, count(first)), values, strict=False)
        }
        if len(pasted) > len(rows) or not all(self._editable(*place) for place in cells):
            self.refused.emit(
                f"Nothing was pasted: {len(pasted)} rows like these do not fit from this cell on."
            )
            return
        with QSignalBlocker(self):
            for place, value in cells.items():
                self.cell(*place).setText(value)
        self.changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste(QGuiApplication.clipboard().text())
        else:
            super().keyPressEvent(event)

    def _editable(self, row: int, column: int) -> bool:
        item = self.item(row, column)
        return item is not None and bool(item.flags() & Qt.ItemFlag.ItemIsEditable)


def read(parse: Callable[[str], Value], text: str, what: str) -> Value:
    """Names the field in the error."""
    try:
        return parse(text)
    except UnreadableNumber as error:
        raise InvalidSetup(f"{what}: {error}") from None


def _item(cell: Cell) -> QTableWidgetItem:
    text, tick = cell if isinstance(cell, tuple) else ("", cell) if isinstance(cell, bool) else (cell, None)
    item = QTableWidgetItem(str(text))
    if tick is not None:
        item.setCheckState(Qt.CheckState.Checked if tick else Qt.CheckState.Unchecked)
    if tick is not None or isinstance(cell, Fixed):
        item.setFlags(_READ_ONLY)
    return item
