"""What every plot shares: a plain frame, items that are reused, and colours that follow the palette."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPoint, QRectF, Qt
from PySide6.QtGui import QColor, QFocusEvent, QFont, QFontMetrics, QPainter, QPaintEvent, QPen, QShowEvent
from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from workup.charts.colours import Colours, current_colours

Data = TypeVar("Data")
Ticks = Sequence[tuple[float, str]]
PERCENT_TICKS = [(quarter / 4, f"{25 * quarter}%") for quarter in range(5)]


class Chart(QWidget):
    """Subclasses keep their data and implement `draw`. All text is plain: users' labels are never HTML."""

    def __init__(self, name: str, parent: QWidget | None = None, colours: Colours | None = None) -> None:
        super().__init__(parent)
        self._fixed_colours = colours
        self._made: dict[str, list[Any]] = defaultdict(list)
        self._used: dict[str, int] = defaultdict(int)
        self._drawing = False
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self.setAccessibleName(name)
        self.setMinimumSize(160, 90)
        FocusRing(self)

    @cached_property
    def view(self) -> Any:
        """Made on first use, since that is slow and most plots lie in tabs that may never be opened."""
        view = pg.PlotWidget(self, enableMenu=False)
        view.setFrameShape(QFrame.Shape.NoFrame)
        view.setAntialiasing(True)
        view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # which leaves it to the chart
        view.setAccessibleName(self.accessibleName())
        plot = view.getPlotItem()
        plot.hideButtons()
        plot.setMouseEnabled(False, False)
        plot.disableAutoRange()
        for side in ("left", "bottom"):
            plot.getAxis(side).enableAutoSIPrefix(False)
            plot.getAxis(side).setPen(pg.mkPen(None))
        self._layout.addWidget(view)
        view.show()
        self._layout.activate()
        view.lower()  # below the focus ring, and whatever else lies over the chart
        plot.vb.sigResized.connect(self.refresh)
        return view

    @property
    def plot(self) -> Any:
        return self.view.getPlotItem()

    @property
    def colours(self) -> Colours:
        return self._fixed_colours or current_colours()

    def draw(self) -> None:
        raise NotImplementedError

    def refresh(self) -> None:
        """A hidden chart waits until it is shown."""
        if self.isVisible():
            self._redraw()

    def _redraw(self) -> None:
        if self._drawing:  # setting an axis's size resizes the plot, which asks for a refresh
            return
        self._drawing = True
        try:
            self._used.clear()
            self.view.setBackground(self.colours.card)
            self.draw()
            for kind, items in self._made.items():
                for item in items[self._used[kind] :]:
                    item.hide()
        finally:
            self._drawing = False

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange):
            self.refresh()
        super().changeEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def texts(self) -> list[str]:
        """The labels inside the plot."""
        if not self.isVisible():
            self._redraw()
        return [item.toPlainText() for item in self._made["text"][: self._used["text"]]]

    def small_font(self, bold: bool = False) -> QFont:
        font = QFont(self.font())
        font.setPointSizeF(font.pointSizeF() * 0.86)
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        return font

    @property
    def line_height(self) -> int:
        return QFontMetrics(self.small_font()).height()

    def width_of(self, text: str) -> int:
        return QFontMetrics(self.small_font(bold=True)).horizontalAdvance(text)

    def elided(self, text: str, pixels: float, cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight) -> str:
        return QFontMetrics(self.small_font(bold=True)).elidedText(text, cut, int(pixels))

    def margins(self, left: int, bottom_lines: int) -> tuple[float, float]:
        """Sets the room for tick labels, and returns the width and height left for the data."""
        self.plot.getAxis("left").setWidth(left)
        self.plot.getAxis("bottom").setHeight(bottom_lines * self.line_height + 8 if bottom_lines else 0)
        self.plot.layout.activate()
        return max(self.plot.vb.width(), 50.0), max(self.plot.vb.height(), 30.0)

    def frame(self, x: tuple[float, float], y: tuple[float, float], x_ticks: Ticks, y_ticks: Ticks) -> None:
        self.plot.setRange(xRange=x, yRange=y, padding=0)
        for side, ticks in (("bottom", x_ticks), ("left", y_ticks)):
            axis = self.plot.getAxis(side)
            if axis.textPen().color() != QColor(self.colours.muted):  # setting it lays out the label again
                axis.setTextPen(self.colours.muted)
            axis.setStyle(tickFont=self.small_font(), tickLength=0, tickAlpha=0, hideOverlappingLabels=False)
            axis.setTicks([list(ticks)])

    def pixel_frame(self) -> tuple[float, float]:
        """A frame with no axes, in pixels, with the origin at the top left. Returns its width and height."""
        width, height = self.margins(0, bottom_lines=0)
        self.frame((0, width), (-height, 0), [], [])
        return width, height

    def line(
        self,
        x: Sequence[float],
        y: Sequence[float],
        colour: str,
        width: float = 1,
        style: Qt.PenStyle = Qt.PenStyle.SolidLine,
    ) -> None:
        pen = pg.mkPen(colour, width=width, style=style)
        self._item("line", _Curve).setData(list(x), list(y), pen=pen, antialias=True, connect="finite")

    def dots(
        self, x: Sequence[float], y: Sequence[float], colour: str, size: float, symbol: str = "o"
    ) -> None:
        item = self._item("dots", lambda: pg.ScatterPlotItem(useCache=False))
        item.setData(list(x), list(y), pen=None, brush=colour, size=size, symbol=symbol, antialias=True)

    def band(self, x: Sequence[float], low: Sequence[float], high: Sequence[float], colour: str) -> None:
        fill = pg.mkColor(colour)
        fill.setAlphaF(0.2)
        outline = [*x, *reversed(x)], [*low, *reversed(high)]
        item = self._item("band", pg.PlotCurveItem)
        item.setData(*outline, pen=None, brush=fill, fillLevel="enclosed", antialias=True)

    def boxes(
        self, x0: Sequence[float], x1: Sequence[float], y0: Sequence[float], y1: Sequence[float], colour: str
    ) -> None:
        if len(x0):
            item = self._item("boxes", lambda: pg.BarGraphItem(x0=[0], x1=[0], y0=[0], y1=[0]))
            item.setOpts(x0=list(x0), x1=list(x1), y0=list(y0), y1=list(y1), brush=colour, pen=pg.mkPen(None))

    def text(
        self, x: float, y: float, text: str, colour: str, anchor: tuple[float, float], bold: bool = False
    ) -> None:
        item = self._item("text", pg.TextItem)
        item.setFont(self.small_font(bold))
        item.setText(text, color=colour)
        item.setAnchor(anchor)
        item.setPos(x, y)

    def data_x(self, position: QPoint) -> float:
        return float(self.plot.vb.mapSceneToView(self.view.mapToScene(position)).x())

    def _item(self, kind: str, make: Callable[[], Any]) -> Any:
        items = self._made[kind]
        if self._used[kind] == len(items):
            items.append(make())
            self.plot.addItem(items[-1], ignoreBounds=True)
        item = items[self._used[kind]]
        self._used[kind] += 1
        item.setZValue(sum(self._used.values()))
        item.show()
        return item


class DataChart(Chart, Generic[Data]):
    """A plot of one value. Subclasses give `title`, `draw` and, for screen readers, `describe`."""

    title: str
    data: Data | None = None

    def __init__(self, parent: QWidget | None = None, colours: Colours | None = None) -> None:
        super().__init__(self.title, parent, colours)

    def describe(self, data: Data) -> str:
        raise NotImplementedError

    def show_data(self, data: Data | None) -> None:
        self.data = data
        self.setAccessibleDescription(self.describe(data) if data else "")
        self.refresh()


class FocusRing(QWidget):
    """The outline of a plot or list that has the keyboard's focus. It lies over its parent.

    After a click it stays hidden, since the user knows where the focus went.
    """

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        parent.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent):
            self.setVisible(event.gotFocus() and event.reason() != Qt.FocusReason.MouseFocusReason)
            self.raise_()
        elif event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.setGeometry(watched.rect())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(current_colours().accent), 1.5))
        painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.75, 0.75, -0.75, -0.75), 5, 5)


def spread(positions: Sequence[float], gap: float, low: float, high: float) -> list[float]:
    """Moves labels apart by at least `gap`, keeping their order and staying between `low` and `high`."""
    order = sorted(range(len(positions)), key=positions.__getitem__)
    placed = list(positions)
    floor = low
    for index in order:
        placed[index] = max(placed[index], floor)
        floor = placed[index] + gap
    ceiling = high
    for index in reversed(order):
        placed[index] = min(placed[index], ceiling)
        ceiling = placed[index] - gap
    return placed


class _Curve(pg.PlotCurveItem):  # type: ignore[misc]
    """A line whose width grows with the picture.

    pyqtgraph's own pens count in the device's pixels, which makes hairlines on paper.
    """

    def paint(self, painter: QPainter, *_: object) -> None:
        if self.xData is None or not len(self.xData):
            return
        path, pen = painter.transform().map(self.getPath()), QPen(self.opts["pen"])
        pen.setCosmetic(False)
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.strokePath(path, pen)
