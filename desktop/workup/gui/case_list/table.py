"""The rows of the list of cases: sorted, searched and worked from the keyboard."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QTreeView

from workup.casework.summary import CaseSummary
from workup.charts.colours import current_colours
from workup.formats.case_summaries import is_case_file
from workup.gui.open_cases import Opened
from workup.gui.widgets.text import scaled, tooltip
from workup.gui.widgets.text_table import ROOT, Index
from workup.wording.case_list import COLUMNS, NO_OUTCOME, OVERDUE, cells, is_found, needs_attention, sort_key

Role = Qt.ItemDataRole
_KEYS = (*COLUMNS, "state")
_HEADINGS = (*COLUMNS.values(), "Open")
_SHARES = {"name": 15, "next": 33, "pending": 24, "probability": 12, "model": 16, "outcome": 18}
"""Of the width that the columns in `_WIDEST` leave."""
_EMPTY_SHARE = 9
_WIDEST = {"changed": "2000-00-00 00:00", "state": "Unsaved"}
_PADDING = 18
_INSTRUCTION, _PENDING, _OUTCOME = map(_KEYS.index, ("next", "pending", "outcome"))


@dataclass(frozen=True)
class CaseRow:
    source: Opened
    summary: CaseSummary
    state: str = ""
    """Empty unless the case is open."""
    remark: str = ""
    """Shown in place of the instruction."""
    stamp: tuple[int, ...] | None = None
    """The file's inode, size and times when it was read."""

    @cached_property
    def texts(self) -> list[str]:
        texts = [*cells(self.summary), self.state]
        texts[_INSTRUCTION] = self.remark or texts[_INSTRUCTION]
        if self.summary.file and not is_case_file(Path(self.summary.file)):
            texts[_OUTCOME] = ""  # a model has none
        return texts

    @cached_property
    def file_name(self) -> str:
        return Path(self.summary.file).name


class _Rows(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.shown: list[CaseRow] = []
        self.names: Counter[str] = Counter()

    def show(self, rows: list[CaseRow]) -> None:
        self.beginResetModel()
        self.shown = rows
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.shown)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(_KEYS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return _HEADINGS[section] if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row, column = self.shown[index.row()], index.column()
        case, text = row.summary, row.texts[column]
        if role == Role.DisplayRole:
            if column == 0 and self.names[case.name] > 1 and row.file_name:  # as with a kept copy
                return f"{' '.join(text.split())}\n{row.file_name}"
            first, *rest = text.splitlines() or [""]
            if rest and column:
                return f"{first}\n{' · '.join(rest)}"
            return " ".join([first, *rest])
        if role == Role.AccessibleTextRole:
            return f"{_HEADINGS[column]}: {text}"
        if role == Role.ToolTipRole:
            return tooltip(f"{text}\n{case.file}".strip() if column == 0 else text)
        if role == Role.FontRole and column == 0 and row.state:
            return scaled(QFont(QApplication.font()), bold=True)
        if role == Role.ForegroundRole and column == _INSTRUCTION:
            if needs_attention(case):
                return QColor(current_colours().warning)
            return None if case.instruction else QColor(current_colours().muted)
        if role == Role.ForegroundRole and column == _PENDING and text.startswith(OVERDUE):
            return QColor(current_colours().warning)
        if role == Role.ForegroundRole and column == _OUTCOME and case.lacks_outcome:
            return QColor(current_colours().muted)
        return None


class CaseTable(QTreeView):
    chosen = Signal(object)
    """A row's `source`."""

    def __init__(self) -> None:
        super().__init__()
        self.all_rows: list[CaseRow] = []
        self._query, self._without_outcome = "", False
        self._cells = _Rows(self)
        self.setModel(self._cells)
        self.setAccessibleName("Cases")
        self.setAccessibleDescription("Enter opens a case. Ctrl+1 to Ctrl+8 sort by a column.")
        self.setRootIsDecorated(False)
        self.setAllColumnsShowFocus(True)
        self.setWordWrap(False)  # so that each of two lines is cut short by itself
        self.setUniformRowHeights(True)  # or every row would be measured
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet(f"QTreeView::item {{ height: {2 * self.fontMetrics().height() + 2}px; }}")
        header = self.header()
        header.setSectionsClickable(True)
        header.setSectionsMovable(False)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self._arrange)
        self.activated.connect(lambda index: self.chosen.emit(self.rows[index.row()].source))

    @property
    def rows(self) -> list[CaseRow]:
        return self._cells.shown

    def show_rows(self, rows: list[CaseRow]) -> None:
        self.all_rows = rows
        self._cells.names = Counter(row.summary.name for row in rows)
        self._arrange()

    def search(self, query: str) -> None:
        self._query = query
        self._arrange()

    def keep_without_outcome(self, narrowed: bool) -> None:
        self._without_outcome = narrowed
        self._arrange()

    def choose_current(self) -> None:
        if self.currentIndex().isValid():
            self.activated.emit(self.currentIndex())

    def _arrange(self) -> None:
        at = self.currentIndex()
        selected, scrolled = (
            self.rows[at.row()].source if at.isValid() else None,
            self.verticalScrollBar().value(),
        )
        rows = [
            row for row in self.all_rows if row.texts[_OUTCOME] == NO_OUTCOME or not self._without_outcome
        ]
        if self._query:
            rows = [row for row in rows if is_found(self._query, [*row.texts, row.file_name])]
        if (column := self.header().sortIndicatorSection()) in range(len(_KEYS)):
            key, falling = _KEYS[column], self.header().sortIndicatorOrder() is Qt.SortOrder.DescendingOrder
            rows = sorted(
                rows,
                key=lambda row: sort_key(row.summary, key, row.texts) if key in COLUMNS else not row.state,
                reverse=falling,
            )
        self._cells.show(rows)
        place = next((number for number, row in enumerate(rows) if row.source == selected), 0)
        self.setCurrentIndex(self._cells.index(place, 0))
        self._size_columns()
        self.verticalScrollBar().setValue(scrolled)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        column, header = event.key() - Qt.Key.Key_1, self.header()
        if event.modifiers() == Qt.KeyboardModifier.ControlModifier and column in range(len(_KEYS)):
            rising = Qt.SortOrder.AscendingOrder
            again = (header.sortIndicatorSection(), header.sortIndicatorOrder()) == (column, rising)
            header.setSortIndicator(column, Qt.SortOrder.DescendingOrder if again else rising)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):  # on macOS it would not activate the row
            self.choose_current()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_columns()

    def _size_columns(self) -> None:
        shares = dict(_SHARES)
        if not any(row.texts[_PENDING] for row in self.all_rows):
            shares["pending"] = _EMPTY_SHARE
        if not any(row.summary.outcome for row in self.all_rows):
            shares["outcome"] = _EMPTY_SHARE
        widths = {key: self.fontMetrics().horizontalAdvance(text) + _PADDING for key, text in _WIDEST.items()}
        left = self.viewport().width() - sum(widths.values())
        widths |= {key: share * left // sum(shares.values()) for key, share in shares.items()}
        for column, key in enumerate(_KEYS):
            self.setColumnWidth(column, widths[key])
