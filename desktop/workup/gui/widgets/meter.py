"""A probability as a bar, with marks at the levels that matter."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from workup.charts.colours import current_colours


def paint_bar(painter: QPainter, area: QRectF, colour: str) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    radius = min(area.height(), area.width()) / 2
    painter.drawRoundedRect(area, radius, radius)


class Meter(QWidget):
    def __init__(self, name: str, height: int = 9) -> None:
        """`height` is that of the bar. The marks stand out above and below it."""
        super().__init__()
        self.setAccessibleName(name)
        self._bar = height
        self.setFixedHeight(2 * height - 1)
        self._value, self._tone = 0.0, "accent"
        self._marks: Sequence[float] = ()

    def show_value(self, value: float, marks: Sequence[float], tone: str) -> None:
        """`tone` is one of `Colours.tones`."""
        self._value, self._marks, self._tone = value, marks, tone
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, painter, width = current_colours(), QPainter(self), self.width()
        top = self._bar // 2
        paint_bar(painter, QRectF(0, top, width, self._bar), colours.line)
        paint_bar(painter, QRectF(0, top, width * self._value, self._bar), colours.tones[self._tone])
        for mark in self._marks:
            painter.fillRect(QRectF(round((width - 2) * mark), 0, 2, self.height()), QColor(colours.text))
