"""The tornado plot as a list: each row can be chosen, by mouse or keyboard."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QShowEvent

from workup.charts.tornado import ROW, Groups, TornadoChart, height_of, rows_of
from workup.gui.widgets.text import tooltip
from workup.wording.sensitivity import FigureLine, in_full


class TornadoList(TornadoChart):
    chosen = Signal(object)
    """A `Figure`."""
    moved_to = Signal(int)
    """The height of the row that the keyboard has reached."""

    def __init__(self) -> None:
        super().__init__()
        self._rows: list[FigureLine | str] = []
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.view.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def show_data(self, data: Groups | None) -> None:
        self._rows, self.marked = list(rows_of(data or {})), None
        self.setFixedHeight(height_of(data or {}))
        super().show_data(data)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._mark(self._line_at(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (line := self._line_at(event)):
            self.chosen.emit(line.figure)

    def leaveEvent(self, event: QEvent) -> None:
        if not self.hasFocus():
            self._mark(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if not self.marked and event.reason() != Qt.FocusReason.MouseFocusReason:
            self._step(0)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._mark(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._step(1 if event.key() == Qt.Key.Key_Down else -1)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space) and self.marked:
            self.chosen.emit(self.marked.figure)
        else:
            super().keyPressEvent(event)

    def _line_at(self, event: QMouseEvent) -> FigureLine | None:
        index = int(event.position().y() // ROW)
        row = self._rows[index] if 0 <= index < len(self._rows) else None
        return row if isinstance(row, FigureLine) else None

    def _step(self, by: int) -> None:
        if lines := [row for row in self._rows if isinstance(row, FigureLine)]:
            place = lines.index(self.marked) + by if self.marked else 0
            self._mark(line := lines[min(max(place, 0), len(lines) - 1)])
            self.moved_to.emit(ROW * self._rows.index(line) + ROW // 2)

    def _mark(self, line: FigureLine | None) -> None:
        if line is self.marked:
            return
        self.marked = line
        self.setCursor(Qt.CursorShape.PointingHandCursor if line else Qt.CursorShape.ArrowCursor)
        self.setToolTip(tooltip(f"{in_full(line)}\nClick to edit it.") if line else "")
        self.setAccessibleDescription(in_full(line) if line else self.describe(self.data or {}))
        self.refresh()
