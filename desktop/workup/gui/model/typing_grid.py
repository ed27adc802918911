"""A grid to type into. It holds no cells: it asks its owner for those in view, so it can be of any size."""

from collections.abc import Callable, Iterator, Sequence

from PySide6.QtCore import (
    QAbstractItemModel,
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QObject,
    QPoint,
    QRect,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from workup.charts.colours import current_colours
from workup.editing.sheet_cells import SheetCell, copied_text
from workup.gui.widgets.text import tooltip
from workup.gui.widgets.text_table import ROOT, Index, style_table

_Role, _Flag, _Keys = Qt.ItemDataRole, Qt.ItemFlag, QKeySequence.StandardKey
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class TypingGrid(QTableView):
    """One click edits a cell. The first column stays in view. Pasting is left to the owner."""

    edited = Signal(object)
    """The new text of some cells, by row and column."""
    pasted = Signal(str)
    typing = Signal()

    def __init__(
        self,
        name: str,
        cell_at: Callable[[int, int], SheetCell],
        takes_key: Callable[[int], bool] = lambda _: False,
    ) -> None:
        """`takes_key` is offered each key that is pressed while no cell is being edited."""
        super().__init__()
        self.cell_at, self._takes_key = cell_at, takes_key
        self._cells = _Cells(self)
        self.setModel(self._cells)
        self.setHorizontalHeader(_Headings(self))
        style_table(self, name, row_padding=11)
        self.setItemDelegate(_Editors(self))
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setCornerWidget(QWidget())  # or the style draws an empty box between the scroll bars
        self.clicked.connect(self._edit_at_once)

    @property
    def place(self) -> tuple[int, int]:
        """The current row and column, each −1 if there is none."""
        return self.currentIndex().row(), self.currentIndex().column()

    def go_to(self, row: int, column: int) -> None:
        self.setCurrentIndex(self._cells.index(row, column))

    def show_headings(self, headings: Sequence[str], widths: Sequence[int | None]) -> None:
        """Widths are in characters. A column with none takes what is left."""
        if list(headings) == self._cells.headings:
            return
        self._cells.set_headings(list(headings))
        header, modes = self.horizontalHeader(), QHeaderView.ResizeMode
        header.setSectionResizeMode(modes.Interactive)
        for place, width in enumerate(widths):
            if width:
                self.setColumnWidth(place, width * self.fontMetrics().horizontalAdvance("0"))
        for place in (place for place, width in enumerate(widths) if not width):
            header.setSectionResizeMode(place, modes.Stretch)

    def show_rows(self, count: int) -> None:
        """Asks for the cells again. The cursor and an open editor stay."""
        self._cells.set_row_count(count)
        self.viewport().update()

    def finish_typing(self) -> None:
        if (editor := self.indexWidget(self.currentIndex())) is not None:
            self.commitData(editor)
            self.closeEditor(editor, QStyledItemDelegate.EndEditHint.NoHint)

    def selected(self) -> tuple[range, range]:
        """The rows and columns of the selected block."""
        selection = self.selectionModel().selection()
        blocks = [selection.at(i) for i in range(selection.count())]
        if not blocks:
            row, column = self.place
            return range(max(row, 0), row + 1), range(max(column, 0), column + 1)
        return (
            range(min(one.top() for one in blocks), max(one.bottom() for one in blocks) + 1),
            range(min(one.left() for one in blocks), max(one.right() for one in blocks) + 1),
        )

    def paste(self, text: str) -> None:
        """One value fills the selected cells."""
        if _is_block(text):
            self.pasted.emit(text)
        elif text.strip():
            self.edited.emit(dict.fromkeys(self._editable_selection(), text.strip()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_idle = self.state() != QTableView.State.EditingState
        if is_idle and self._takes_key(event.key()):
            event.accept()
        elif event.matches(_Keys.Paste):
            self.paste(QGuiApplication.clipboard().text())
        elif event.matches(_Keys.Copy):
            self._copy()
        elif is_idle and event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.edited.emit(dict.fromkeys(self._editable_selection(), ""))
        else:
            super().keyPressEvent(event)

    def visualRect(self, index: Index) -> QRect:
        area = super().visualRect(index)
        if index.column() == 0:
            area.moveLeft(0)
        return area

    def indexAt(self, point: QPoint) -> QModelIndex:
        if 0 <= point.x() < self.columnWidth(0):
            return self._cells.index(self.rowAt(point.y()), 0)
        return super().indexAt(point)

    def scrollTo(
        self, index: Index, hint: QTableView.ScrollHint = QTableView.ScrollHint.EnsureVisible
    ) -> None:
        bar = self.horizontalScrollBar()
        before = bar.value()
        super().scrollTo(index, hint)
        if index.column() == 0:
            bar.setValue(before)
        elif (covered := self.columnWidth(0) - self.columnViewportPosition(index.column())) > 0:
            bar.setValue(bar.value() - covered)

    def scrollContentsBy(self, across: int, down: int) -> None:
        super().scrollContentsBy(across, down)
        if across:  # the first column was moved along with the rest
            self.viewport().update()
            self.horizontalHeader().viewport().update()
            self.updateEditorGeometries()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.horizontalOffset():
            return
        height, width = self.viewport().height(), self.columnWidth(0) - 1
        with QPainter(self.viewport()) as painter:
            painter.fillRect(0, 0, width, height, self.palette().base())
            last = self.rowAt(height - 1)
            for row in range(self.rowAt(0), self._cells.rowCount() if last < 0 else last + 1):
                option, index = QStyleOptionViewItem(), self._cells.index(row, 0)
                self.initViewItemOption(option)
                option.rect = self.visualRect(index)
                if self.selectionModel().isSelected(index):
                    option.state |= QStyle.StateFlag.State_Selected
                self.itemDelegate().paint(painter, option, index)
                painter.fillRect(0, option.rect.bottom() + 1, width, 1, QColor(current_colours().line))
            painter.setPen(QColor(current_colours().border))
            painter.drawLine(width, 0, width, height)

    def _editable_selection(self) -> Iterator[tuple[int, int]]:
        rows, columns = self.selected()
        return ((row, column) for row in rows for column in columns if not self.cell_at(row, column).fixed)

    def _copy(self) -> None:
        """Whole rows take the headings along, so that they can be pasted as a table."""
        rows, columns = self.selected()
        headings = [self._cells.headings] if len(columns) == self._cells.columnCount() else []
        cells = [[self.cell_at(row, column).text for column in columns] for row in rows]
        QGuiApplication.clipboard().setText(copied_text([*headings, *cells]).removesuffix("\n"))

    def _edit_at_once(self, index: QModelIndex) -> None:
        is_alone = all(len(side) == 1 for side in self.selected())
        cell = self.cell_at(index.row(), index.column())
        is_text = not cell.fixed and cell.ticked is None
        if is_alone and is_text and self.state() != QTableView.State.EditingState:
            self.edit(index)


def _is_block(text: str) -> bool:
    return bool(set(text.strip("\r\n")) & {"\t", "\n"})


class _Cells(QAbstractTableModel):
    def __init__(self, grid: TypingGrid) -> None:
        super().__init__(grid)
        self._grid, self._rows = grid, 0
        self.headings: list[str] = []

    def set_headings(self, headings: list[str]) -> None:
        old, new = len(self.headings), len(headings)
        if new > old:
            self.beginInsertColumns(ROOT, old, new - 1)
        elif new < old:
            self.beginRemoveColumns(ROOT, new, old - 1)
        self.headings = headings
        if new != old:
            (self.endInsertColumns if new > old else self.endRemoveColumns)()
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, new - 1)

    def set_row_count(self, new: int) -> None:
        if new > (old := self._rows):
            self.beginInsertRows(ROOT, old, new - 1)
        elif new < old:
            self.beginRemoveRows(ROOT, new, old - 1)
        self._rows = new
        if new != old:
            (self.endInsertRows if new > old else self.endRemoveRows)()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if role not in (_Role.DisplayRole, _Role.ToolTipRole) or orientation != Qt.Orientation.Horizontal:
            return None
        text = self.headings[section] if section < len(self.headings) else ""
        return text if role == _Role.DisplayRole else tooltip(text)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = _Flag.ItemIsEnabled | _Flag.ItemIsSelectable
        if not index.isValid() or (cell := self._cell(index)).fixed:
            return flags
        flags |= _Flag.ItemIsEditable
        return flags if cell.ticked is None else flags | _Flag.ItemIsUserCheckable

    def data(self, index: Index, role: int = 0) -> object:
        if role in (_Role.DisplayRole, _Role.EditRole):
            return self._cell(index).text
        if role == _Role.ToolTipRole and (text := self._cell(index).text):
            return tooltip(text)
        if role == _Role.CheckStateRole and (ticked := self._cell(index).ticked) is not None:
            return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
        return None

    def setData(self, index: Index, value: object, role: int = _Role.EditRole) -> bool:
        """A tick is the text “yes”."""
        text = "yes" * (not self._cell(index).ticked) if role == _Role.CheckStateRole else str(value).strip()
        self._grid.edited.emit({(index.row(), index.column()): text})
        return True

    def _cell(self, index: Index) -> SheetCell:
        return self._grid.cell_at(index.row(), index.column())


class _Headings(QHeaderView):
    def __init__(self, grid: TypingGrid) -> None:
        super().__init__(Qt.Orientation.Horizontal, grid)
        self.setDefaultAlignment(_LEFT)
        self.setTextElideMode(Qt.TextElideMode.ElideRight)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.offset():
            with QPainter(self.viewport()) as painter:
                self.paintSection(painter, QRect(0, 0, self.sectionSize(0), self.height()), 0)


def _padded(option: QStyleOptionViewItem) -> QStyleOptionViewItem:
    """So that a cell's text starts under its heading's."""
    padded = QStyleOptionViewItem(option)
    padded.rect = option.rect.adjusted(3, 0, 0, 0)
    return padded


class _Editors(QStyledItemDelegate):
    def __init__(self, grid: TypingGrid) -> None:
        super().__init__(grid)
        self._grid = grid

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QLineEdit(parent, placeholderText=self._grid.cell_at(index.row(), index.column()).hint)
        heading = index.model().headerData(index.column(), Qt.Orientation.Horizontal)
        name = self._grid.cell_at(index.row(), 0).text or f"row {index.row() + 1}"
        editor.setAccessibleName(f"{heading}, {name}")
        editor.textEdited.connect(self._grid.typing)
        return editor

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        """The cursor is an outline, so that a cell under it keeps its colour."""
        cell, colours = self._grid.cell_at(index.row(), index.column()), current_colours()
        selected, area = QStyle.StateFlag.State_Selected, option.rect
        fills = {"refused": colours.warning_tint, "heading": colours.window}
        fill = colours.tint if option.state & selected and cell.tone != "refused" else fills.get(cell.tone)
        painter.save()
        if fill:
            painter.fillRect(area, QColor(fill))
        inner = _padded(option)
        inner.state &= ~(selected | QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_MouseOver)
        super().paint(painter, inner, index)
        if cell.hint and not cell.text:
            font, room = self._grid.font(), inner.rect.adjusted(3, 0, -2, 0)
            font.setItalic(True)
            painter.setFont(font)
            painter.setPen(QColor(colours.muted))
            hint = painter.fontMetrics().elidedText(cell.hint, Qt.TextElideMode.ElideRight, room.width())
            painter.drawText(room, _LEFT, hint)
        if index == self._grid.currentIndex():
            painter.setPen(QColor(colours.accent if self._grid.hasFocus() else colours.muted))
            painter.drawRect(area.adjusted(0, 0, -1, -1))
        painter.restore()

    def editorEvent(
        self, event: QEvent, model: QAbstractItemModel, option: QStyleOptionViewItem, index: Index
    ) -> bool:
        return super().editorEvent(event, model, _padded(option), index)

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        """Several cells that are pasted into one cell's editor go to the grid."""
        pressed = event.type() == QEvent.Type.KeyPress
        pastes = pressed and isinstance(event, QKeyEvent) and event.matches(_Keys.Paste)
        if pastes and _is_block(text := QGuiApplication.clipboard().text()):
            self.closeEditor.emit(editor, QStyledItemDelegate.EndEditHint.NoHint)
            self._grid.paste(text)
            return True
        return super().eventFilter(editor, event)
