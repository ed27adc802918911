"""The graph on screen: zoom, pan and selection, by mouse or keyboard."""

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QColor,
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from workup.charts.colours import current_colours
from workup.gui.graph.drawing import HALF_NODE
from workup.gui.graph.painting import LEGIBLE, Scene, paint_scene, paint_tag, tags
from workup.gui.widgets.text import tooltip
from workup.model.arrays import Floats

ZOOM_STEP = 1.3
_CLOSEST, _CLOSEST_FIT, _READING = 3.0, 1.25, 0.9
_MARGIN = 14
DIRECTIONS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class GraphView(QWidget):
    selected = Signal(str)
    menu_wanted = Signal(str, QPoint)
    """For a node, or with an empty name for the graph as a whole."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Graph of the network")
        self.setAccessibleDescription(
            "Arrow keys select, and with Shift pan. Plus and minus zoom, 0 fits, Enter observes."
        )
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.scene: Scene | None = None
        self.zoom = 1.0
        self._middle: Floats = np.zeros(2)
        self._fitted = True
        """Until the user zooms or pans, the graph follows the size of the view."""
        self._grip: QPointF | None = None
        self._dragged = False

    def show_scene(self, scene: Scene | None) -> None:
        self.scene = scene
        self.fit()

    def replace_scene(self, scene: Scene) -> None:
        """Keeps the zoom that the user chose."""
        self.scene = scene
        if self._fitted:
            self.fit()
        self.update()

    def fit(self) -> None:
        if self.scene:
            self.zoom = self._fitting_zoom(self.scene)
            self._middle = (self.scene.drawing.low + self.scene.drawing.high) / 2
        self._fitted = True
        self.update()

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        """The point `about` stays still; without one, the selected node does if it is in view."""
        if not self.scene:
            return
        zoom = min(self.zoom * factor, _CLOSEST)
        if factor < 1 and zoom <= self._fitting_zoom(self.scene):
            self.fit()
            return
        if about is None and self.rect().contains(point := self.point_of(self.scene.selected)):
            about = QPointF(point)
        offset = np.zeros(2) if about is None else _pair(about) - self._half()
        shift, self.zoom = offset / self.zoom - offset / zoom, zoom
        self._move_to(self._middle + shift)

    def select(self, name: str, closer: bool = False) -> None:
        """Brings the node into view; with `closer`, to the middle and near enough to read."""
        if not self.scene:
            return
        drawing = self.scene.drawing
        centre = drawing.centres[drawing.index[name]]
        if closer and self.zoom < _READING:
            self.zoom = _READING
            self._move_to(centre)
        elif not self._fitted:
            reach = np.maximum((self._half() - 6) / self.zoom - HALF_NODE, 0) * (not closer)
            self._move_to(np.clip(self._middle, centre - reach, centre + reach))
        if name != self.scene.selected:
            self.scene.selected = name
            self.selected.emit(name)
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self._describe(name)))
        self.update()

    def on_screen(self, points: Floats) -> Floats:
        """From the drawing's own units to the widget's pixels."""
        pixels: Floats = (points - self._middle) * self.zoom + self._half()
        return pixels

    def cancel_press(self) -> None:
        """The button that is down then neither pans nor selects."""
        self._grip = None

    def point_of(self, name: str) -> QPoint:
        assert self.scene
        return QPointF(*self.on_screen(self.scene.drawing.centres)[self.scene.drawing.index[name]]).toPoint()

    def node_at(self, point: QPointF) -> str:
        if not self.scene:
            return ""
        for name, (area, _) in self._tags(self.scene).items():
            if area.contains(point):
                return name
        reach = np.maximum(HALF_NODE * self.zoom, 5)
        distances = (np.abs(self.on_screen(self.scene.drawing.centres) - _pair(point)) / reach).max(axis=1)
        return self.scene.drawing.nodes[int(distances.argmin())].name if distances.min() <= 1 else ""

    def _describe(self, name: str) -> str:
        assert self.scene
        drawing, mark = self.scene.drawing, self.scene.marks.get(name)
        return drawing.nodes[drawing.index[name]].label + (f"\n{mark.note}" if mark else "")

    def _half(self) -> Floats:
        return np.array([self.width() / 2, self.height() / 2])

    def _tags(self, scene: Scene) -> dict[str, tuple[QRectF, str]]:
        if self.zoom >= LEGIBLE:
            return {}
        return tags(scene, self.font(), self.on_screen(scene.drawing.centres), QRectF(self.rect()))

    def _fitting_zoom(self, scene: Scene) -> float:
        room = np.maximum(2 * self._half() - _MARGIN, 1)
        return min(float((room / (scene.drawing.high - scene.drawing.low)).min()), _CLOSEST_FIT)

    def _move_to(self, middle: Floats) -> None:
        if self.scene:
            self._middle = np.clip(middle, self.scene.drawing.low, self.scene.drawing.high)
            self._fitted = False
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = current_colours()
        with QPainter(self) as painter:
            if scene := self.scene:
                visible = QRectF(*(self._middle - self._half() / self.zoom), *(2 * self._half() / self.zoom))
                painter.scale(self.zoom, self.zoom)
                painter.translate(-visible.topLeft())
                paint_scene(painter, scene, colours, self.zoom, visible)
                painter.resetTransform()
                for name, (area, text) in reversed(self._tags(scene).items()):
                    paint_tag(painter, area, text, scene.marks.get(name), colours, name == scene.selected)
            painter.setPen(QColor(colours.accent if self.hasFocus() else colours.line))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._fitted:
            self.fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if turn := event.angleDelta().y():
            self.zoom_by(ZOOM_STEP ** (turn / 120), event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = None if event.button() == Qt.MouseButton.RightButton else event.position()
        self._dragged = False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is None:
            return
        step = event.position() - self._grip
        if self._dragged or step.manhattanLength() >= QApplication.startDragDistance():
            self._grip, self._dragged = event.position(), True
            self._move_to(self._middle - _pair(step) / self.zoom)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._grip is not None and not self._dragged and (name := self.node_at(event.position())):
            self.select(name)
        self._grip = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if name := self.node_at(event.position()):
            self.select(name, closer=True)
        else:
            self.zoom_by(ZOOM_STEP**2, event.position())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        if name := self.node_at(QPointF(event.pos())) if by_mouse else "":
            self.select(name)
        self.menu_wanted.emit(name, event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, scene = event.key(), self.scene
        if scene and key in DIRECTIONS:
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self._move_to(self._middle + np.array(DIRECTIONS[key]) * 60 / self.zoom)
            else:
                self.select(scene.drawing.beside(scene.selected, DIRECTIONS[key]))
        elif scene and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.select(scene.selected)
            self.menu_wanted.emit(scene.selected, self.mapToGlobal(self.point_of(scene.selected)))
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self.zoom_by(1 / ZOOM_STEP if key == Qt.Key.Key_Minus else ZOOM_STEP)
        elif key in (Qt.Key.Key_0, Qt.Key.Key_Home):
            self.fit()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            name = self.node_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), tooltip(self._describe(name)) if name else "", self)
            return True
        return super().event(event)


def _pair(point: QPointF) -> Floats:
    return np.array([point.x(), point.y()])
