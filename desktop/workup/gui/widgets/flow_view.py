"""A flowchart that scrolls, folds and opens, by mouse and keyboard."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QColor,
    QContextMenuEvent,
    QFontInfo,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from workup.charts.colours import current_colours
from workup.charts.flow_layout import Arranger, FlowLayout
from workup.charts.flow_painting import HANDLE, handle_centre, outline, paint_flowchart
from workup.model.pathway import NodePath
from workup.wording.flowchart import Box, Flowchart

_MARGIN = 4
_USUAL_FONT_PIXELS = 13
_MOST_BOXES = 600


class FlowView(QAbstractScrollArea):
    """Opens as much as fits, until the user folds or opens something."""

    shown_changed = Signal()
    activated = Signal(object, QPoint)
    """A box, and the place on the screen for its menu."""

    def __init__(self, name: str, whole_up_to: int = 0) -> None:
        """A chart of at most `whole_up_to` boxes starts wholly open, even if it then scrolls."""
        super().__init__()
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCornerWidget(QFrame())  # or the style draws an empty box between the scroll bars
        self.viewport().setMouseTracking(True)
        self.chart: Flowchart | None = None
        self.arranged: FlowLayout | None = None
        self.selected: Box | None = None
        self.opened: set[Box] = set()
        self._whole_up_to, self._fitted = whole_up_to, True
        self._hovered: Box | None = None
        self._enlarged = 1.0

    def show_chart(self, chart: Flowchart, edited: list[NodePath] | None = None) -> None:
        """Given `edited`, it is the last chart with these nodes changed, and stays open as it was."""
        paths = {node.path for box in self.opened for node in box.nodes}.union(edited or ())
        here = self.selected and self.selected.node.path
        self.chart, self._arranger = chart, Arranger(chart, current_colours())
        self.selected, self._fitted = chart.root, edited is None
        if edited is not None:
            self.opened = {box for box in chart.boxes if any(node.path in paths for node in box.nodes)}
            holding = (box for box in chart.shown(self.opened) if any(n.path == here for n in box.nodes))
            self.selected = next(holding, chart.root)
        self._arrange()
        self.select(self.selected)

    def open_all(self) -> None:
        if self.chart:
            self._show_open(self.chart.opening_of(_MOST_BOXES))

    def fold_all(self) -> None:
        if self.chart:
            self._show_open({self.chart.root})

    def zoom_by(self, steps: float) -> None:
        self._enlarged = min(max(self._enlarged * 1.1**steps, 0.4), 2.5)
        self._arrange()

    def toggle(self, box: Box) -> None:
        if box.same_as:
            self._show_open(self.opened | {*box.same_as.ancestors(), box.same_as})
        else:
            self._show_open(self.opened ^ {box})
        self.select(box.same_as or box)

    def select(self, box: Box) -> None:
        assert self.arranged
        self.selected = box
        area, room = self.area_of(box).adjusted(-16, -4, 16, 4).toRect(), self.viewport().rect()
        for bar, before, after in (
            (self.horizontalScrollBar(), area.left(), area.right() - room.right()),
            (self.verticalScrollBar(), area.top(), area.bottom() - room.bottom()),
        ):
            bar.setValue(bar.value() + min(before, max(after, 0)))
        if self.hasFocus():
            words = str(self.arranged.placed[box].lettering.words)
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, words))
        self.viewport().update()

    def area_of(self, box: Box) -> QRectF:
        """The box's rectangle, in the viewport's coordinates."""
        assert self.arranged
        return self._transform().mapRect(self.arranged.placed[box].area)

    def texts(self) -> list[str]:
        return [str(one.lettering.words) for one in self.arranged.placed.values()] if self.arranged else []

    def _show_open(self, opened: set[Box]) -> None:
        self.opened, self._fitted = opened, False
        self._arrange()

    @property
    def _zoom(self) -> float:
        return self._enlarged * QFontInfo(self.font()).pixelSize() / _USUAL_FONT_PIXELS

    def _transform(self) -> QTransform:
        left, top = self.horizontalScrollBar().value(), self.verticalScrollBar().value()
        return QTransform.fromTranslate(_MARGIN - left, _MARGIN - top).scale(self._zoom, self._zoom)

    def _arrange(self) -> None:
        if not self.chart:
            return
        if self._fitted and len(self.chart.boxes) <= self._whole_up_to:
            self.opened = set(self.chart.boxes)
        elif self._fitted:
            room = (self.size().toSizeF() / self._zoom).toSize()
            self.opened = self._arranger.fitting(room.width() - 2 * _MARGIN, room.height() - 2 * _MARGIN)
        self.arranged = self._arranger.layout(self.opened)
        if self.selected not in self.arranged.placed:
            self.selected = self.chart.root
        self._set_ranges()
        self.setAccessibleDescription("\n".join(self.texts()))
        self.viewport().update()
        self.shown_changed.emit()

    def _set_ranges(self) -> None:
        if self.arranged:
            size, room = (self.arranged.size * self._zoom).toSize(), self.viewport().size()
            for bar, needed, page in (
                (self.horizontalScrollBar(), size.width(), room.width()),
                (self.verticalScrollBar(), size.height(), room.height()),
            ):
                bar.setRange(0, max(0, needed + _MARGIN - page))
                bar.setPageStep(page)
                bar.setSingleStep(24)

    def _hit(self, position: QPointF) -> tuple[Box | None, bool]:
        """The box there, and whether the position is on its button for folding."""
        point = self._transform().inverted()[0].map(position)
        for box, placed in self.arranged.placed.items() if self.arranged else ():
            if (box.below or placed.folded) and (
                point - handle_centre(placed)
            ).manhattanLength() < 2 * HANDLE:
                return box, True
            if placed.area.contains(point):
                return box, False
        return None, False

    def _activate(self, box: Box) -> None:
        self.select(box)
        self.activated.emit(box, self.viewport().mapToGlobal(self.area_of(box).bottomLeft().toPoint()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        (self._arrange if self._fitted else self._set_ranges)()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange):
            chart = getattr(self, "chart", None)  # it comes during construction too
            if chart and self._arranger.colours is not current_colours():
                self._arranger = Arranger(chart, current_colours())
                self._arrange()
        super().changeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(current_colours().card))
            if not self.arranged:
                return
            painter.setTransform(self._transform())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            colours, placed = self.arranged.colours, self.arranged.placed
            if self._hovered in placed:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(colours.tint))
                outline(painter, placed[self._hovered])
            if self.selected and self.hasFocus():
                painter.setPen(QPen(QColor(colours.accent), 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                outline(painter, placed[self.selected], 2)
            paint_flowchart(painter, self.arranged, handles=True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (box := self._hit(event.position())[0]) is not self._hovered:
            self._hovered = box
            self.viewport().setCursor(
                Qt.CursorShape.PointingHandCursor if box else Qt.CursorShape.ArrowCursor
            )
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        box, on_handle = self._hit(event.position())
        if box and event.button() == Qt.MouseButton.LeftButton:
            (self.toggle if on_handle else self._activate)(box)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(event.angleDelta().y() / 120)
        else:
            super().wheelEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        if box := self._hit(QPointF(event.pos()))[0] if by_mouse else self.selected:
            self._activate(box)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (self.arranged and (box := self.selected)):
            return super().keyPressEvent(event)
        key, column = event.key(), [other for other in self.arranged.placed if other.column == box.column]
        if key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            index = column.index(box) + (1 if key == Qt.Key.Key_Down else -1)
            self.select(column[min(max(index, 0), len(column) - 1)])
        elif key == Qt.Key.Key_Left:
            self.select(box.parent or box)
        elif key == Qt.Key.Key_Right and box.below and box in self.opened:
            self.select(box.below[0])
        elif key in (Qt.Key.Key_Right, Qt.Key.Key_Space):
            self.toggle(box)
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self.zoom_by(-1 if key == Qt.Key.Key_Minus else 1)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._activate(box)
        else:
            super().keyPressEvent(event)
        return None
