"""The grid that shows `Rows`, with copy and paste."""

import csv
import io

from PySide6.QtCore import QItemSelectionRange, Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QTableView, QWidget

from workup.gui.model.graph_editor.part import Editing
from workup.gui.model.graph_editor.rows import Rows
from workup.gui.widgets.text_table import style_table
from workup.model.network import Variable

_WIDEST, _NARROWEST = 150, 64


class TableGrid(QTableView):
    def __init__(self, page: Editing) -> None:
        super().__init__()
        self.rows = Rows(self, page)
        self.setModel(self.rows)
        style_table(self, "Probabilities in per cent, and sample sizes", row_padding=11)
        self.setCornerWidget(QWidget())
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setResizeContentsPrecision(30)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for text, keys, run in (
            ("Copy", QKeySequence.StandardKey.Copy, self.copy),
            ("Paste", QKeySequence.StandardKey.Paste, self.paste),
            ("Copy the whole table", QKeySequence.StandardKey.UnknownKey, self.copy_all),
        ):
            action = QAction(text, self)
            action.setShortcuts(keys)
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(run)
            self.addAction(action)

    def show_variable(self, variable: Variable) -> None:
        if not self.rows.show_variable(variable):
            return
        header = self.horizontalHeader()
        parents, columns = len(variable.parents), range(self.rows.columnCount())
        # The numbers lead where many parents would hide them.
        order = [*columns[parents:], *columns[:parents]] if parents > 2 else columns
        self.resizeColumnsToContents()
        for place, column in enumerate(order):
            header.moveSection(header.visualIndex(column), place)
            self.setColumnWidth(column, min(max(self.columnWidth(column) + 8, _NARROWEST), _WIDEST))
        self.go_to(0, 0)

    def go_to(self, row: int, state: int) -> None:
        self.setCurrentIndex(index := self.rows.index(row, len(self.rows.parents) + state))
        self.scrollTo(index)

    def _selected(self) -> list[QItemSelectionRange]:
        selection = self.selectionModel().selection()
        return [selection.at(i) for i in range(selection.size())]

    def paste(self) -> None:
        ranges = self._selected()
        row = min((one.top() for one in ranges), default=self.currentIndex().row())
        column = min((one.left() for one in ranges), default=self.currentIndex().column())
        self.rows.paste(
            QGuiApplication.clipboard().text(), (max(row, 0), max(column - len(self.rows.parents), 0))
        )

    def copy(self) -> None:
        """The whole table goes with its headings."""
        ranges = self._selected()
        rows = sorted({row for one in ranges for row in range(one.top(), one.bottom() + 1)})
        columns = sorted({column for one in ranges for column in range(one.left(), one.right() + 1)})
        if (len(rows), len(columns)) == (self.rows.rowCount(), self.rows.columnCount()):
            self.copy_all()
        else:
            self._copy([], rows, columns)

    def copy_all(self) -> None:
        rows = self.rows
        self._copy([list(rows.headings)], list(range(rows.rowCount())), list(range(rows.columnCount())))

    def _copy(self, headings: list[list[str]], rows: list[int], columns: list[int]) -> None:
        cells = [[self.rows.text(row, column, digits=14) for column in columns] for row in rows]
        # A leading space keeps a spreadsheet from reading a name as a formula, and pasting strips it.
        lines = [
            [" " * cell.startswith(tuple("=+-@")) + cell for cell in line] for line in (*headings, *cells)
        ]
        csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n").writerows(lines)
        QGuiApplication.clipboard().setText(text.getvalue())
