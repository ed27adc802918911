"""The grid that shows `Rows`, with copy and paste."""

from PySide6.QtCore import QItemSelectionRange, Qt, QTransposeProxyModel
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QTableView, QWidget

from workup.editing.sheet_cells import copied_text
from workup.gui.model.graph_editor.part import Editing
from workup.gui.model.graph_editor.rows import Rows
from workup.gui.widgets.text_table import style_table
from workup.model.network import Variable

_WIDEST, _WIDEST_SOLE_PARENT, _NARROWEST = 150, 240, 64
_MOST_ACROSS = 6
"""The table of a root with more states reads downwards."""


class TableGrid(QTableView):
    def __init__(self, page: Editing) -> None:
        super().__init__()
        self.rows = Rows(self, page)
        self._downwards = QTransposeProxyModel(self)
        self._downwards.setSourceModel(self.rows)
        self.setModel(self.rows)
        style_table(self, "Probabilities in per cent, and sample sizes", row_padding=11)
        self.setCornerWidget(QWidget())
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setResizeContentsPrecision(30)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.verticalHeader().setFixedWidth(_WIDEST_SOLE_PARENT + _NARROWEST)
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
        downwards = not variable.parents and len(variable.states) > _MOST_ACROSS
        self.rows.downwards = downwards
        self.setModel(self._downwards if downwards else self.rows)
        self.verticalHeader().setVisible(downwards)
        header = self.horizontalHeader()
        parents, columns = len(variable.parents), range(self.model().columnCount())
        # The numbers lead where many parents would hide them.
        order = [*columns[parents:], *columns[:parents]] if parents > 2 else columns
        self.resizeColumnsToContents()
        for place, column in enumerate(order):
            header.moveSection(header.visualIndex(column), place)
            width = min(max(self.columnWidth(column) + 8, _NARROWEST), _WIDEST)
            if (parents, column) == (1, 0):  # its states can be long, and the first rows do not tell
                longest = max(self.rows.parents[0].state_labels, key=len)
                width = min(
                    max(self.fontMetrics().horizontalAdvance(longest) + 20, width), _WIDEST_SOLE_PARENT
                )
            self.setColumnWidth(column, width)
        self.go_to(0, 0)

    def go_to(self, row: int, state: int) -> None:
        index = self.rows.index(row, len(self.rows.parents) + state)
        self.setCurrentIndex(self._downwards.mapFromSource(index) if self.rows.downwards else index)
        self.scrollTo(self.currentIndex())

    def _selected(self) -> list[QItemSelectionRange]:
        """As ranges of `rows`."""
        selection = self.selectionModel().selection()
        if self.rows.downwards:
            selection = self._downwards.mapSelectionToSource(selection)
        return [selection.at(i) for i in range(selection.size())]

    def paste(self) -> None:
        ranges = self._selected()
        row = min((one.top() for one in ranges), default=self.currentIndex().row())
        column = min((one.left() for one in ranges), default=self.currentIndex().column())
        text = QGuiApplication.clipboard().text()
        if self.rows.downwards and "\t" not in text:  # part of a column, which is part of the table's one row
            text = "\t".join(text.splitlines())
        self.rows.paste(text, (max(row, 0), max(column - len(self.rows.parents), 0)))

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
        if self.rows.downwards:
            lines = [list(line) for line in zip(*lines, strict=True)]
        QGuiApplication.clipboard().setText(copied_text(lines))
