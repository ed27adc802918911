"""A read-only table of plain text, read cell by cell as it scrolls into view."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableView, QWidget

from workup.charts.colours import current_colours
from workup.gui.widgets.text import tooltip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_WIDEST = 260
_MOST_MEASURED = 30
"""Further columns are sized from their first few cells: measuring thousands would take seconds."""
_BACKGROUNDS = {"accent": "tint", "warning": "warning_tint"}


def style_table(table: QTableView, name: str, row_padding: int) -> None:
    """In a box, with rows of one line and no row numbers. Tab leaves the table."""
    table.setAccessibleName(name)
    table.setProperty("role", "boxed")
    table.setTabKeyNavigation(False)
    table.setWordWrap(False)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + row_padding)
    table.horizontalHeader().setHighlightSections(False)


class TextCells(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.headings: Sequence[str] = ()
        self.rows: Sequence[Sequence[str]] = ()
        self.numeric: Collection[int] = ()
        self.number_side = Qt.AlignmentFlag.AlignRight
        self.tones: dict[tuple[int, int], str] = {}

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.headings):
            return None
        return self.cell_data(section, role, self.headings[section])

    def data(self, index: Index, role: int = 0) -> object:
        tone = self.tones.get((index.row(), index.column()), "")
        # Highlighted text is not blue, which would be the colour of an action if the cell named one.
        if role == _Role.ForegroundRole and tone not in ("", "accent"):
            return QColor(current_colours().tones[tone])
        if role == _Role.BackgroundRole and tone in _BACKGROUNDS:
            return QColor(getattr(current_colours(), _BACKGROUNDS[tone]))
        return self.cell_data(index.column(), role, self.rows[index.row()][index.column()])

    def cell_data(self, column: int, role: int, text: str) -> object:
        if role == _Role.TextAlignmentRole:
            side = self.number_side if column in self.numeric else Qt.AlignmentFlag.AlignLeft
            return side | Qt.AlignmentFlag.AlignVCenter
        if role == _Role.ToolTipRole:
            return tooltip(text)
        return text if role == _Role.DisplayRole else None


class TextTable(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.texts = TextCells(self)
        self.setModel(self.texts)
        style_table(self, name, row_padding=8)
        self.setShowGrid(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setStyleSheet("QTableView { padding: 3px 6px; } QHeaderView::section { padding: 3px; }")
        self.setCornerWidget(QWidget())  # or the style draws an empty box between the scroll bars
        self.horizontalHeader().setResizeContentsPrecision(50)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)

    def show_rows(
        self,
        headings: Sequence[str],
        rows: Sequence[Sequence[str]],
        numeric: Collection[int] = (),
        tones: dict[tuple[int, int], str] | None = None,
    ) -> None:
        """`tones` names one of `Colours.tones` for a cell, by its row and column."""
        texts = self.texts
        texts.beginResetModel()
        texts.headings, texts.rows, texts.numeric, texts.tones = headings, rows, numeric, tones or {}
        texts.endResetModel()
        self.ensurePolished()
        header = self.horizontalHeader()
        for column in range(len(headings)):
            if column < _MOST_MEASURED:
                width = max(self.sizeHintForColumn(column), header.sectionSizeHint(column))
            else:
                sample = (headings[column], *(row[column] for row in rows[:3]))
                width = max(map(self.fontMetrics().horizontalAdvance, sample)) + 16
            self.setColumnWidth(column, min(width + 12, _WIDEST))
