"""A probability as 100 dots, for the window and for paper."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from workup.charts.colours import Colours
from workup.wording.natural_frequencies import filled_dots

_ACROSS = 20
_DOT = 0.8
"""A dot's diameter, as a share of its cell."""


def dots_height(width: float) -> float:
    return (100 // _ACROSS - 1 + _DOT) * width / (_ACROSS - 1 + _DOT)


def paint_dots(painter: QPainter, width: float, probability: float, colours: Colours) -> None:
    """From the painter's origin. They take `dots_height`."""
    cell, filled = width / (_ACROSS - 1 + _DOT), filled_dots(probability)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    for index in range(100):
        row, place = divmod(index, _ACROSS)
        dot = QRectF(place * cell, row * cell, _DOT * cell, _DOT * cell)
        painter.setBrush(QColor(colours.text if index + 1 <= filled else colours.border))
        painter.drawEllipse(dot)
        if index < filled < index + 1:
            painter.setBrush(QColor(colours.text))
            painter.drawPie(dot, 90 * 16, 180 * 16)  # the left half, in sixteenths of a degree
    painter.restore()
