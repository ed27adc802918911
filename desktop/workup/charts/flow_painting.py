"""Paints a flowchart, on screen or as vectors. Tests are square, decisions round, and open ends dashed.

A round has a second outline behind it, like a pile of forms.
"""

import html
import re
from collections.abc import Callable

from PySide6.QtCore import QPointF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontInfo, QGuiApplication, QPainter, QPen

from workup.charts.colours import Colours
from workup.charts.flow_layout import ARROW, INSET, PADDING, TRUNK, FlowLayout, Placed
from workup.charts.pictures import svg_bytes

HANDLE = 7
"""The radius of the button that folds and opens a box."""
_PILE = 3


def paint_flowchart(painter: QPainter, layout: FlowLayout, handles: bool = False) -> None:
    """With `handles`, for the screen, boxes have their buttons."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for placed in layout.placed.values():
        if placed.box.parent:
            arrow = _arrow_down if placed.box.under_parent else _branch
            arrow(painter, layout.placed[placed.box.parent], placed, layout.colours)
    for placed in layout.placed.values():
        _box(painter, placed, layout.colours, placed.box.node.open_end or (placed.folded and not handles))
        if handles and (placed.folded or placed.box.below):
            _handle(painter, placed, layout.colours)


def handle_centre(placed: Placed) -> QPointF:
    return QPointF(placed.area.right(), placed.level)


def outline(painter: QPainter, placed: Placed, margin: float = 0) -> None:
    radius = (3 if placed.box.node.test else 13) + margin
    painter.drawRoundedRect(placed.area.adjusted(-margin, -margin, margin, margin), radius, radius)


def vector_picture(size: QSizeF, title: str, description: str, paint: Callable[[QPainter], None]) -> bytes:
    content = svg_bytes(size, 96, title, description, paint)
    # Qt names only this machine's fonts, and a reader without them would fall back on a serif.
    family = html.escape(QFontInfo(QGuiApplication.font()).family())
    fonts = f"""font-family="'{family}', Arial, sans-serif\"""".encode()
    return re.sub(rb'font-family="[^"]*"', lambda _: fonts, content)


def _branch(painter: QPainter, parent: Placed, placed: Placed, colours: Colours) -> None:
    trunk, tip = parent.area.right() + TRUNK, QPointF(placed.area.left(), placed.level)
    painter.setPen(QPen(QColor(colours.faint), 1.2))
    corners = [QPointF(trunk, parent.level), QPointF(trunk, placed.level)]
    painter.drawPolyline([handle_centre(parent), *corners, tip - QPointF(ARROW - 1, 0)])
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colours.faint))
    painter.drawPolygon([tip, tip - QPointF(ARROW, 3.5), tip - QPointF(ARROW, -3.5)])
    # The first line of the result stands on the arrow, and any others hang below it.
    result = placed.lettering.result
    result.paint(painter, trunk + 7, placed.level - result.face.line_height - 1, range(1))
    result.paint(painter, trunk + 7, placed.level + 2, range(1, result.lines))


def _arrow_down(painter: QPainter, parent: Placed, placed: Placed, colours: Colours) -> None:
    start = parent.area.bottomLeft() + QPointF(TRUNK, 0)
    tip = QPointF(start.x(), placed.area.top())
    painter.setPen(QPen(QColor(colours.faint), 1.2))
    painter.drawLine(start, tip - QPointF(0, ARROW - 1))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colours.faint))
    painter.drawPolygon([tip, tip - QPointF(3.5, ARROW), tip - QPointF(-3.5, ARROW)])
    placed.lettering.result.paint(painter, start.x() + 9, start.y() + 4)


def _box(painter: QPainter, placed: Placed, colours: Colours, left_open: bool) -> None:
    node, colour = placed.box.node, QColor(placed.lettering.colour)
    wash = QColor(colour)
    wash.setAlphaF(0 if node.test or node.open_end else 0.09)
    style = Qt.PenStyle.DashLine if left_open else Qt.PenStyle.SolidLine
    painter.setPen(QPen(QColor(colours.muted) if node.test else colour, 1, style))
    painter.setBrush(wash)
    outline(painter, placed)
    if len(node.order) > 1:
        area, shift = placed.area, _PILE
        corner = area.bottomRight() + QPointF(shift, shift)
        top_end, left_end = QPointF(corner.x(), area.top() + shift), QPointF(area.left() + shift, corner.y())
        ends = top_end - QPointF(shift, 0), left_end - QPointF(0, shift)
        painter.drawPolyline([ends[0], top_end, corner, left_end, ends[1]])
    top = placed.area.top() + PADDING
    for line in placed.lettering.lines:
        line.paint(painter, placed.area.left() + INSET, top)
        top += line.height


def _handle(painter: QPainter, placed: Placed, colours: Colours) -> None:
    centre = handle_centre(placed)
    painter.setPen(QPen(QColor(colours.accent if placed.folded else colours.faint), 1))
    painter.setBrush(QColor(colours.accent if placed.folded else colours.card))
    painter.drawEllipse(centre, HANDLE, HANDLE)
    painter.setPen(QPen(QColor(colours.on_accent if placed.folded else colours.muted), 1.5))
    for arm in [QPointF(3, 0), QPointF(0, 3)][: 1 + placed.folded]:
        painter.drawLine(centre - arm, centre + arm)
