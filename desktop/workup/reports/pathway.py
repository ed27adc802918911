"""A pathway on one sheet of A4 to A1: PDF, SVG or a web page. Drawing needs Qt's own thread."""

import base64
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any

from PySide6.QtCore import QBuffer, QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPageLayout, QPageSize, QPainter

from workup.advice.pathways.annotated import annotate
from workup.casework.case import Case
from workup.charts.colours import LIGHT
from workup.charts.flow_layout import Arranger
from workup.charts.flow_painting import paint_flowchart, vector_picture
from workup.charts.typesetting import Face, Paragraph
from workup.formats.files import UnwritableFile, write_atomically
from workup.model import about
from workup.model.pathway import Pathway
from workup.reports.pdf import pdf_writer
from workup.reports.preamble import caveats
from workup.reports.web_page import render_page
from workup.version import __version__
from workup.wording.advice import DISCLAIMER
from workup.wording.flowchart import Box, Flowchart
from workup.wording.names import finding_text
from workup.wording.pathway import KEY, box_line, coverage, one_line, pathway_lines, warnings_sentence

_PAPERS = [getattr(QPageSize.PageSizeId, name) for name in ("A4", "A3", "A2", "A1")]
_MARGIN, _GAP, _WIDEST_TEXT = 48, 22, 1100
_LEAST_SCALE, _MOST_ENLARGED = 1.1, 1.8
"""At the least, the smallest type has 9 points."""
_ROW_GAPS = 72, 56, 40, 24, 14
"""A chart that is wide and low is spread down the sheet."""
_MOST_BOXES_IN_OUTLINE = 1500


class Sheet:
    """The smallest paper that holds the chart legibly. What the largest cannot hold is left folded."""

    def __init__(self, chart: Flowchart, name: str = "") -> None:
        self.chart, setup = chart, chart.case.setup
        self.title = one_line(f"{setup.title or 'Workup'} · {name or 'Pathway'}")
        findings = "; ".join(finding_text(setup, finding) for finding in chart.case.findings)
        scope = [about.population(chart.case.model), f"Known at the start: {findings or 'no findings'}."]
        self.scope = [one_line(text) for text in scope if text]
        self.caveats = [
            one_line(" ".join([*caveats(chart.case.model), DISCLAIMER])),
            *[one_line(f"Sources: {' · '.join(setup.sources)}")] * bool(setup.sources),
            f"Made with Workup {__version__} on {date.today():%Y-%m-%d}.",
        ]
        self.warnings = one_line(warnings_sentence(chart.annotated))
        arranger = Arranger(chart, LIGHT, printed=True)
        papers = [(paper, _pixels(paper, wide)) for paper in _PAPERS for wide in (True, False)]
        openings = (self._fitting(arranger, size) for _, size in papers[-2:])
        self.opened = min(openings, key=lambda opened: chart.shares(opened)[1])
        self.layout = arranger.layout(self.opened)
        legible = [(paper, size) for paper, size in papers if self._scale(size) >= _LEAST_SCALE]
        holding = legible or papers[-2:]
        smallest = [one for one in holding if one[0] == holding[0][0]]
        self.paper, self.size = max(smallest, key=lambda one: self._scale(one[1]))
        self.scale = min(self._scale(self.size), _MOST_ENLARGED)
        spread = (arranger.layout(self.opened, gap) for gap in _ROW_GAPS)
        room = self._room(self.size) / self.scale
        self.layout = next((one for one in spread if one.size.height() <= room), self.layout)

    def _fitting(self, arranger: Arranger, size: QSizeF) -> set[Box]:
        self._set_text(size, set())
        return arranger.fitting((size.width() - 2 * _MARGIN) / _LEAST_SCALE, self._room(size) / _LEAST_SCALE)

    def _set_text(self, size: QSizeF, opened: set[Box]) -> None:
        large = (size.width() * size.height()) ** 0.25 / 31  # 1 on A4, so that a poster's heading is larger
        width = min(size.width() - 2 * _MARGIN, _WIDEST_TEXT * large)
        body, small = Face(round(13 * large)), Face(round(11 * large), colour=LIGHT.muted)
        self._head = [Paragraph(self.title, Face(round(26 * large), True), width)]
        self._head += [Paragraph(text, body, width) for text in self.scope]
        if self.warnings:
            self._head.append(Paragraph(self.warnings, Face(round(13 * large), True, LIGHT.warning), width))
        self._head.append(Paragraph(f"{KEY} {coverage(self.chart, opened)}", small, width))
        self._foot = [Paragraph(text, small, width) for text in self.caveats]

    def _room(self, size: QSizeF) -> float:
        text = sum(paragraph.height + 3 for paragraph in self._head + self._foot)
        return max(size.height() - 2 * (_MARGIN + _GAP) - text, _MARGIN)

    def _scale(self, size: QSizeF) -> float:
        self._set_text(size, self.opened)
        needed = self.layout.size
        return min((size.width() - 2 * _MARGIN) / needed.width(), self._room(size) / needed.height())

    def paint(self, painter: QPainter) -> None:
        painter.fillRect(QRectF(QPointF(), self.size), QColor(LIGHT.card))
        top = _paint_text(painter, self._head, _MARGIN) + _GAP
        _paint_text(painter, self._foot, top + self._room(self.size) + _GAP)
        painter.translate(_MARGIN, top)
        painter.scale(self.scale, self.scale)
        paint_flowchart(painter, self.layout)


def _pixels(paper: QPageSize.PageSizeId, wide: bool) -> QSizeF:
    size = QSizeF(QPageSize(paper).sizePixels(96))
    return size.transposed() if wide else size


def _paint_text(painter: QPainter, paragraphs: list[Paragraph], top: float) -> float:
    for paragraph in paragraphs:
        paragraph.paint(painter, _MARGIN, top)
        top += paragraph.height + 3
    return top


def _pdf(sheet: Sheet) -> bytes:
    buffer = QBuffer()
    writer = pdf_writer(buffer, sheet.paper, sheet.title)
    if sheet.size.width() > sheet.size.height():
        writer.setPageOrientation(QPageLayout.Orientation.Landscape)
    with QPainter(writer) as painter:
        painter.scale(*[writer.width() / sheet.size.width()] * 2)
        sheet.paint(painter)
    return bytes(buffer.data().data())


def _svg(sheet: Sheet) -> bytes:
    return vector_picture(sheet.size, sheet.title, "\n".join(pathway_lines(sheet.chart)), sheet.paint)


def _web_page(sheet: Sheet) -> bytes:
    """The picture, and below it an outline that folds without a script and goes further."""
    chart = sheet.chart
    opened = chart.opening_of(_MOST_BOXES_IN_OUTLINE)
    letters = chart.letters(opened)

    def entry(box: Box) -> dict[str, Any]:
        text = box_line(chart, box, opened, letters)
        return {"text": text, "below": [entry(below) for below in box.below if box in opened]}

    picture = vector_picture(sheet.layout.size, sheet.title, "", lambda p: paint_flowchart(p, sheet.layout))
    return render_page(
        "pathway.html",
        sheet=sheet,
        key=f"{KEY} {coverage(chart, sheet.opened)}",
        picture=base64.b64encode(picture).decode(),
        outline=entry(chart.root),
        outline_coverage=coverage(chart, opened),
    )


DRAWINGS: dict[str, Callable[[Sheet], bytes]] = {".pdf": _pdf, ".svg": _svg, ".html": _web_page}


def pathway_drawing(chart: Flowchart, path: Path, name: str = "") -> bytes:
    """The content of a file of the kind that the extension of `path` names."""
    extension = path.suffix.lower()
    if (encode := DRAWINGS.get(".html" if extension == ".htm" else extension)) is None:
        raise UnwritableFile(f"{path}: The name of a drawing must end in one of {', '.join(DRAWINGS)}.")
    return encode(Sheet(chart, name))


def write_pathway_drawing(case: Case, pathway: Pathway, path: Path) -> None:
    """Needs a Qt application."""
    write_atomically(path, pathway_drawing(Flowchart(annotate(case, pathway)), path))
