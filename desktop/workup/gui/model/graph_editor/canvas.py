"""The graph, with gestures that ask for edits."""

import numpy as np
from PySide6.QtCore import QLineF, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QApplication

from workup.charts.colours import current_colours
from workup.gui.graph.drawing import HALF_NODE
from workup.gui.graph.painting import Scene
from workup.gui.graph.view import DIRECTIONS, GraphView
from workup.model.arrays import Floats

_STEP, _REACH = 24, 6


class Canvas(GraphView):
    """A node that is dragged onto another draws an arc to it. Dragged anywhere else, it moves."""

    arc_drawn = Signal(str, str)
    arc_removed = Signal(str, str)
    node_removed = Signal(str)
    node_moved = Signal(str, float, float)
    arc_menu_wanted = Signal(str, str, QPoint)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleDescription(
            "Arrow keys select, with Control move, and with Shift pan. Delete removes. Enter opens a menu."
        )
        self.arc: int | None = None
        """The selected edge."""
        self._held, self._pressed = "", QPointF()
        self._pointer: QPointF | None = None

    def replace_scene(self, scene: Scene) -> None:
        self.arc, self._held, self._pointer = None, "", None
        super().replace_scene(scene)

    def select(self, name: str, closer: bool = False) -> None:
        self.arc = None
        super().select(name, closer)

    def _arc_at(self, point: QPointF) -> int | None:
        if (
            not self.scene
            or not len(arrows := self.on_screen(self.scene.drawing.arrows))
            or self.node_at(point)
        ):
            return None
        span, offset = arrows[:, 1] - arrows[:, 0], point.toTuple() - arrows[:, 0]
        along = np.clip((offset * span).sum(axis=1) / np.maximum((span**2).sum(axis=1), 1e-9), 0, 1)
        distances = np.linalg.norm(offset - along[:, None] * span, axis=1)
        return int(distances.argmin()) if distances.min() <= _REACH else None

    def _ends(self, arc: int) -> list[str]:
        assert self.scene
        return [self.scene.drawing.nodes[end].name for end in self.scene.drawing.edges[arc]]

    def _shift(self, name: str, by: Floats) -> None:
        assert self.scene
        drawing = self.scene.drawing
        centre = drawing.centres[drawing.index[name]] + by
        others = np.delete(drawing.centres, drawing.index[name], axis=0)
        while (np.abs(others - centre) < 2 * HALF_NODE + 4).all(axis=1).any():  # on to the next free place
            centre = centre + by / np.linalg.norm(by) * 4
        self.node_moved.emit(name, *centre.tolist())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        left, self._pressed = event.button() == Qt.MouseButton.LeftButton, event.position()
        self._held, self.arc = self.node_at(self._pressed) if left else "", self._arc_at(self._pressed)
        super().mousePressEvent(event)
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self._held:
            super().mouseMoveEvent(event)
        elif (event.position() - self._pressed).manhattanLength() >= QApplication.startDragDistance():
            self._pointer = event.position()
            self.cancel_press()
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, dragged, self._held, self._pointer = self._held, self._pointer is not None, "", None
        super().mouseReleaseEvent(event)
        step = event.position() - self._pressed
        if dragged and (target := self.node_at(event.position())) not in ("", held):
            self.arc_drawn.emit(held, target)
        elif dragged and not step.isNull():
            self._shift(held, np.array(step.toTuple()) / self.zoom)
        self.update()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            self.arc = self._arc_at(QPointF(event.pos()))
        if self.arc is None:
            super().contextMenuEvent(event)
        else:
            self.arc_menu_wanted.emit(*self._ends(self.arc), event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, control = event.key(), event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if self.scene and key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            if self.arc is None:
                self.node_removed.emit(self.scene.selected)
            else:
                self.arc_removed.emit(*self._ends(self.arc))
        elif self.scene and control and key in DIRECTIONS:
            self._shift(self.scene.selected, np.array(DIRECTIONS[key], dtype=float) * _STEP)
        elif key == Qt.Key.Key_Escape and self._held:
            self._held, self._pointer = "", None
            self.update()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.scene:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            accent = QColor(current_colours().accent)
            painter.setPen(QPen(accent, 3.5))
            if self.arc is not None:
                painter.drawLine(
                    QLineF(*self.on_screen(self.scene.drawing.arrows[self.arc]).ravel().tolist())
                )
            if self._pointer is None:
                return
            start, target = QPointF(self.point_of(self._held)), self.node_at(self._pointer)
            box = QRectF(0, 0, *(2 * HALF_NODE * self.zoom).tolist())
            painter.setPen(QPen(accent, 1.5, Qt.PenStyle.DashLine))
            box.moveCenter(start + self._pointer - self._pressed)
            if target not in ("", self._held):
                painter.setPen(QPen(accent, 2.5))
                box.moveCenter(QPointF(self.point_of(target)))
            painter.drawLine(start, self._pointer)
            painter.drawRoundedRect(box, 6, 6)
