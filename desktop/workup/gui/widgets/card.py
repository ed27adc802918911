"""A card, and the overlay that dims old advice until the new advice arrives."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QLayout, QWidget

from workup.charts.colours import current_colours
from workup.gui.widgets.layouts import lay_out


class Dimmer(QWidget):
    """Covers its parent while shown, and takes the clicks that would land on old advice."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        parent.installEventFilter(self)
        self.hide()

    def dim(self, dimmed: bool) -> None:
        self.setVisible(dimmed)
        self.raise_()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.setGeometry(watched.contentsRect())
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = QColor(current_colours().card)
        colour.setAlphaF(0.68)
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawRoundedRect(self.rect(), 7, 7)


class Card(QFrame):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName(name)
        self.dimmer = Dimmer(self)

    def hold(self, layout: QLayout) -> None:
        lay_out(self, layout, sides=15, ends=11)

    @property
    def stale(self) -> bool:
        return not self.dimmer.isHidden()
