"""Lays a pathway out on one sheet, with its scores and instructions below it. It needs Qt's own thread."""

import math
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPageSize, QPainter

from workup.charts.colours import LIGHT
from workup.charts.flow_layout import Arranger, FlowLayout
from workup.charts.flow_painting import paint_flowchart
from workup.charts.typesetting import Face, Paragraph
from workup.model.errors import WorkupError
from workup.reports.paper import PAPERS, POSTER_PAPERS
from workup.reports.preamble import caveats
from workup.wording import poster as words
from workup.wording.advice import DISCLAIMER
from workup.wording.flowchart import Box, Flowchart
from workup.wording.pathway import KEY, coverage, one_line, warnings_sentence

_AUTOMATIC = ("a4", "a3", "a2", "a1")
_WALL_POINTS, _HAND_POINTS = 9, 7
"""The smallest type on a poster, and on a page that was asked for, which is read in the hand."""
_POINTS = 11 * 72 / 96
"""The smallest type at a scale of 1."""
_MARGIN, _GAP, _WIDEST_TEXT = 40, 14, 1500
_PANEL, _PADDING = 366, 10
"""The width of a list below the chart, and its margin."""
_ROW_GAPS = 72, 56, 40, 24, 14
"""A chart that is wide and low is spread down the sheet."""
_MOST_BOXES_TRIED = 1000
"""More than any paper holds."""
_BODY, _STRONG, _SMALL = Face(11), Face(11, True), Face(11, colour=LIGHT.muted)


class _Line(NamedTuple):
    text: Paragraph
    figure: Paragraph | None = None
    space: float = 3
    """Above it."""
    ruled: bool = False

    @property
    def height(self) -> float:
        return self.space + max(self.text.height, self.figure.height if self.figure else 0)


@dataclass(frozen=True)
class _Panel:
    lines: list[_Line]

    @property
    def height(self) -> float:
        return sum(line.height for line in self.lines) + 2 * _PADDING


@dataclass(frozen=True)
class _Sheet:
    paper: str
    size: QSizeF
    """In pixels, at 96 to the inch."""

    @property
    def large(self) -> float:
        """Its length as a multiple of A4's: 2 on A2."""
        return math.sqrt(self.size.width() * self.size.height()) / 944

    @property
    def margin(self) -> float:
        return _MARGIN * math.sqrt(self.large)

    def room(self, scale: float) -> QSizeF:
        return (self.size - QSizeF(2, 2) * self.margin) / scale


class Poster:
    """With no `paper`, it takes the smallest that holds it. What does not fit legibly is left folded."""

    def __init__(self, chart: Flowchart, name: str = "", paper: str | None = None) -> None:
        self.chart, self._setup = chart, chart.case.setup
        self.title = one_line(f"{self._setup.title or 'Workup'} · {name or 'Pathway'}")
        self.scope, self.warnings = words.scope(chart.case), one_line(warnings_sentence(chart.annotated))
        self.caveats = words.small_print(chart.case.model, [*caveats(chart.case.model), DISCLAIMER])
        self._arranger = Arranger(chart, LIGHT, printed=True)
        # Fitting asks for the same text many times.
        self._paragraph, self._listing = cache(Paragraph), cache(_listing)
        least = _least_scale(paper)
        openings = (self._fitting(sheet, least) for sheet in _sheets([paper or _AUTOMATIC[-1]]))
        self.opened = min(openings, key=lambda opened: chart.shares(opened)[1])
        self.layout = self._arranger.layout(self.opened)
        chosen = paper or next((one for one in _AUTOMATIC if self._holds(one, self.layout, least)), None)
        if paper and not self._holds(paper, self.layout, least):
            raise WorkupError(
                f"{POSTER_PAPERS[paper]} cannot hold even the first step of this pathway, with its lists, "
                f"in type of {least * _POINTS:.0f} points. {self._larger(paper) or 'Choose a larger paper.'}"
            )
        scales = [(self._scale(sheet), sheet) for sheet in _sheets([chosen or _AUTOMATIC[-1]])]
        self.scale, self._sheet = max(scales, key=lambda pair: pair[0])
        self.paper, self.size = self._sheet.paper, self._sheet.size
        spread = (self._arranger.layout(self.opened, gap) for gap in _ROW_GAPS)
        self.layout = next((one for one in spread if self._fits(self._sheet, self.scale, one)), self.layout)

    @property
    def points(self) -> float:
        """The size of the smallest type."""
        return self.scale * _POINTS

    @property
    def remark(self) -> str:
        """Says what does not fit, and on what paper it would. Empty if all of it does."""
        paper = POSTER_PAPERS[self.paper]
        if self.points < _HAND_POINTS - 1e-6:
            return f"Even on {paper}, the first step needs type of {self.points:.1f} points."
        if all(box in self.opened for box in self.chart.shown(self.opened) if box.below):
            return ""
        left_out = f"{paper} cannot hold all of it legibly, so some branches are left out."
        return f"{left_out} {coverage(self.chart, self.opened)} {self._larger(self.paper)}".rstrip()

    def paint(self, painter: QPainter) -> None:
        painter.fillRect(QRectF(QPointF(), self.size), QColor(LIGHT.card))
        painter.translate(self._sheet.margin, self._sheet.margin)
        painter.scale(self.scale, self.scale)
        room = self._sheet.room(self.scale)
        head, foot = self._text(self._sheet, self.scale, coverage(self.chart, self.opened))
        _paint_lines(painter, foot, 0, room.height() - _height(foot))
        _paint_lines(painter, head, 0, 0)
        painter.translate(0, _height(head) + _GAP)
        below = self.layout.size.height() + _GAP
        for panel, corner in _placed(self._panels(self.layout), room.width()):
            _paint_panel(painter, panel, corner + QPointF(0, below))
        paint_flowchart(painter, self.layout)

    def _larger(self, paper: str) -> str:
        if len(self.chart.boxes) > _MOST_BOXES_TRIED:
            return ""
        whole, names = self._arranger.layout(set(self.chart.boxes)), list(POSTER_PAPERS)
        larger = names[max(names.index(paper) + 1, len(PAPERS)) :]
        holding = next((one for one in larger if self._holds(one, whole, _least_scale(one))), None)
        return f"{POSTER_PAPERS[holding]} holds all of it." if holding else ""

    def _fitting(self, sheet: _Sheet, scale: float) -> set[Box]:
        def fits(opened: Set[Box]) -> bool:
            return self._fits(sheet, scale, self._arranger.layout(opened))

        everything = set(self.chart.boxes)
        if len(everything) <= _MOST_BOXES_TRIED and fits(everything):
            return everything
        return self.chart.opening(fits)

    def _holds(self, paper: str, layout: FlowLayout, scale: float) -> bool:
        return any(self._fits(sheet, scale, layout) for sheet in _sheets([paper]))

    def _scale(self, sheet: _Sheet) -> float:
        """The largest at which the chart fits. The smallest legible ones are among those tried."""
        widest = min(sheet.room(1).width() / self.layout.size.width(), 1.5 * sheet.large) - 1e-9
        legible = [points / _POINTS for points in (_WALL_POINTS, _HAND_POINTS)]
        scales = sorted([*legible, *(widest * 0.98**step for step in range(200))], reverse=True)
        return next((scale for scale in scales if self._fits(sheet, scale, self.layout)), scales[-1])

    def _fits(self, sheet: _Sheet, scale: float, layout: FlowLayout) -> bool:
        room, panels = sheet.room(scale), self._panels(layout)
        if max(layout.size.width(), _PANEL * bool(panels)) > room.width():
            return False
        # Room is kept for the longest sentence on coverage, which depends on what fits.
        head, foot = self._text(sheet, scale, coverage(self.chart, set()) + " and so on" * 4)
        ends = (corner.y() + panel.height + _GAP for panel, corner in _placed(panels, room.width()))
        return _height(head + foot) + layout.size.height() + max(ends, default=0) + 2 * _GAP <= room.height()

    def _text(self, sheet: _Sheet, scale: float, covered: str) -> tuple[list[_Line], list[_Line]]:
        """The lines above the chart, and those below. A large sheet keeps a large heading at any scale."""
        large = max(math.sqrt(sheet.large) / scale, 1)
        width, body = min(sheet.room(scale).width(), _WIDEST_TEXT * large), round(13 * large)
        head = [
            (self.title, Face(round(24 * large), True)),
            *((text, Face(body)) for text in self.scope),
            (self.warnings, Face(body, True, LIGHT.warning)),
            (f"{KEY} {covered}", _SMALL),
        ]
        foot = [(text, _SMALL) for text in self.caveats]
        above, below = (
            [_Line(self._paragraph(text, face, width)) for text, face in part if text]
            for part in (head, foot)
        )
        return above, below

    def _panels(self, layout: FlowLayout) -> list[_Panel]:
        panels = [self._listing(one) for one in words.listings(self._setup, layout.placed)]
        if said := words.instructions(self._setup, layout.placed):
            width = _PANEL - 2 * _PADDING
            lines = [_Line(self._paragraph("What to do", _STRONG, width), space=0)]
            for action, (label, sentence) in said.items():
                name = self._paragraph(label, Face(11, True, LIGHT.action(self._setup, action)), width)
                lines.append(_Line(name, space=7, ruled=True))
                lines.append(_Line(self._paragraph(sentence, _BODY, width), space=0))
            panels.append(_Panel(lines))
        return panels


def _least_scale(paper: str | None) -> float:
    return (_HAND_POINTS if paper in PAPERS else _WALL_POINTS) / _POINTS


def page_size(paper: str) -> QPageSize.PageSizeId:
    return QPageSize.PageSizeId[POSTER_PAPERS[paper]]


def _sheets(papers: Iterable[str]) -> Iterator[_Sheet]:
    """Each paper in landscape, then in portrait."""
    for paper in papers:
        size = QSizeF(QPageSize(page_size(paper)).sizePixels(96))
        yield from (_Sheet(paper, size.transposed()), _Sheet(paper, size))


def _listing(listing: words.Listing) -> _Panel:
    def line(texts: tuple[str, str], face: Face, space: float, ruled: bool) -> _Line:
        figure = Paragraph(texts[1], face, _PANEL / 3)
        text = Paragraph(texts[0], face, _PANEL - 3 * _PADDING - figure.width)
        return _Line(text, figure, space, ruled)

    rows = (line(row, _BODY, 5, True) for row in listing.rows)
    return _Panel([line(listing.headings, _STRONG, 0, False), *rows])


def _placed(panels: Sequence[_Panel], width: float) -> Iterator[tuple[_Panel, QPointF]]:
    """Each goes to the foot of the column that is shortest so far."""
    ends = [0.0] * max(int((width + _GAP) // (_PANEL + _GAP)), 1)
    for panel in panels:
        column = ends.index(min(ends))
        yield panel, QPointF(column * (_PANEL + _GAP), ends[column])
        ends[column] += panel.height + _GAP


def _height(lines: Iterable[_Line]) -> float:
    return sum(line.height for line in lines)


def _paint_panel(painter: QPainter, panel: _Panel, corner: QPointF) -> None:
    painter.fillRect(QRectF(corner, QSizeF(_PANEL, panel.height)), QColor(LIGHT.window))
    _paint_lines(painter, panel.lines, corner.x() + _PADDING, corner.y() + _PADDING)


def _paint_lines(painter: QPainter, lines: Iterable[_Line], left: float, top: float) -> None:
    width = _PANEL - 2 * _PADDING
    for line in lines:
        if line.ruled:
            painter.fillRect(QRectF(left, top + line.space / 2, width, 0.6), QColor(LIGHT.border))
        line.text.paint(painter, left, top + line.space)
        if line.figure:
            line.figure.paint(painter, left + width - line.figure.width, top + line.space)
        top += line.height
