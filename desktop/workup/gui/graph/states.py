"""The states of one variable: the posterior of each, and a way to observe it."""

from PySide6.QtCore import QModelIndex, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from workup.charts.colours import current_colours
from workup.gui.widgets.meter import paint_bar
from workup.gui.widgets.text import scaled, tooltip
from workup.gui.widgets.text_table import Index
from workup.model.arrays import Floats
from workup.model.network import Variable
from workup.wording.numbers import percent

ROW_HEIGHT = 24
_LINK_WIDTH, _NUMBER_WIDTH = 76, 54
_CHANCE, _OBSERVED = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1


class StateList(QListWidget):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Posterior of each state")
        self.setAccessibleDescription("Enter observes the state.")
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setItemDelegate(_StateRow(self))
        self._variable: Variable | None = None

    def show_states(self, variable: Variable, observed: int | None) -> None:
        """Lists the states. `show_posterior` adds their probabilities."""
        if variable is not self._variable:
            self._variable = variable
            self.clear()
            self.addItems(variable.state_labels)
        for row in range(self.count()):
            self.item(row).setData(_OBSERVED, row == observed)
        self.show_posterior(None)

    def show_posterior(self, posterior: Floats | None) -> None:
        for row in range(self.count()):
            item, chance = self.item(row), None if posterior is None else float(posterior[row])
            text = item.text() if chance is None else f"{item.text()}: {percent(chance)}"
            item.setData(_CHANCE, chance)
            item.setData(Qt.ItemDataRole.AccessibleTextRole, text)
            item.setToolTip(tooltip(text))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        point = event.position().toPoint()
        if event.button() == Qt.MouseButton.LeftButton and point.x() >= self.viewport().width() - _LINK_WIDTH:
            self._choose(self.indexAt(point))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._choose(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid() and not index.data(_OBSERVED):
            self.chosen.emit(index.row())


class _StateRow(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, ROW_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, area = current_colours(), option.rect
        middle = Qt.AlignmentFlag.AlignVCenter
        right = middle | Qt.AlignmentFlag.AlignRight
        painter.save()
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(area, QColor(colours.tint))
        room = area.width() - _LINK_WIDTH - _NUMBER_WIDTH
        name = QRect(area.left(), area.top(), round(room * 0.58), area.height())
        text = " ".join(index.data().split())
        painter.setPen(QColor(colours.text))
        painter.drawText(
            name, middle, option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, name.width() - 6)
        )
        chance, observed = index.data(_CHANCE), index.data(_OBSERVED)
        if chance is not None:
            painter.drawText(area.adjusted(0, 0, -_LINK_WIDTH, 0), right, percent(chance))
        bar = QRectF(name.right(), area.center().y() - 3, room - name.width(), 8)
        paint_bar(painter, bar, colours.line)
        bar.setWidth(bar.width() * (chance or 0))
        paint_bar(painter, bar, colours.accent)
        painter.setFont(scaled(option.font, 0.86))
        painter.setPen(QColor(colours.good if observed else colours.accent))
        painter.drawText(area.adjusted(0, 0, -2, 0), right, "✓ Observed" if observed else "Observe")
        painter.restore()
