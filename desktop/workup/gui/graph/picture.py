"""The whole graph and its legend as a file's content, whatever the zoom on screen."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QFont, QImage, QPainter

from workup.charts.colours import LIGHT
from workup.charts.pictures import png_bytes, svg_bytes
from workup.gui.graph.drawing import Role
from workup.gui.graph.painting import Scene, paint_scene, role_colours, sized

_MARGIN, _LEGEND_WIDTH, _LEGEND_HEIGHT = 16, 330, 26
_MOST_PIXELS, _LONGEST_SIDE = 16e6, 30_000


def picture(scene: Scene, font: QFont, svg: bool) -> bytes:
    """In the light colours, which suit paper, and without the selection or a search."""
    drawing = scene.drawing
    width, height = (drawing.high - drawing.low + 2 * _MARGIN).tolist()
    x, y = (drawing.low - _MARGIN).tolist()
    area = QRectF(x, y, max(width, _LEGEND_WIDTH), height + _LEGEND_HEIGHT)
    width, height = area.width(), area.height()
    zoom = 1 if svg else min(2, (_MOST_PIXELS / (width * height)) ** 0.5, _LONGEST_SIDE / max(width, height))
    size = QSize(max(round(width * zoom), 1), max(round(height * zoom), 1))

    def paint(painter: QPainter) -> None:
        painter.fillRect(0, 0, size.width(), size.height(), QColor(LIGHT.card))
        painter.setFont(font)
        painter.scale(zoom, zoom)
        painter.translate(-area.topLeft())
        paint_scene(painter, Scene(drawing, scene.marks), LIGHT, zoom, area)
        painter.setFont(sized(font, 12))
        left = round(area.left()) + _MARGIN
        for role in Role:
            painter.setPen(QColor(role_colours(role, LIGHT)[1]))
            painter.drawText(left, round(area.bottom()) - _MARGIN, text := f"{role.sign} {role.word}")
            left += painter.fontMetrics().horizontalAdvance(text) + _MARGIN

    if svg:
        return svg_bytes(size.toSizeF(), 72, "Network", "", paint)
    image = QImage(size, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        paint(painter)
    return png_bytes(image)
