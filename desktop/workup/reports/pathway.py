"""A pathway's poster as a file: PDF, SVG or a web page. Drawing needs Qt's own thread."""

import base64
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QPageLayout, QPageSize, QPainter

from workup.charts.flow_painting import paint_flowchart, vector_picture
from workup.formats.files import UnwritableFile
from workup.reports.pdf import pdf_writer
from workup.reports.poster import Poster, page_size
from workup.reports.web_page import render_page
from workup.wording.flowchart import Box, Flowchart
from workup.wording.pathway import KEY, box_line, coverage, pathway_lines
from workup.wording.poster import instructions, listings

_MOST_BOXES_IN_OUTLINE = 1500


class PosterFile(NamedTuple):
    content: bytes
    remark: str
    """What its paper could not hold. Empty if it holds everything."""


def _pdf(poster: Poster) -> bytes:
    buffer = QBuffer()
    writer = pdf_writer(buffer, page_size(poster.paper), poster.title)
    if poster.size.width() > poster.size.height():
        writer.setPageOrientation(QPageLayout.Orientation.Landscape)
    with QPainter(writer) as painter:
        painter.scale(*[writer.width() / poster.size.width()] * 2)
        poster.paint(painter)
    return bytes(buffer.data().data())


def _svg(poster: Poster) -> bytes:
    return vector_picture(poster.size, poster.title, "\n".join(pathway_lines(poster.chart)), poster.paint)


def _web_page(poster: Poster) -> bytes:
    """The picture, and below it an outline that folds without a script and goes further."""
    chart, layout = poster.chart, poster.layout
    opened = chart.opening_of(_MOST_BOXES_IN_OUTLINE) | poster.opened
    letters, boxes = chart.letters(opened), chart.shown(opened)

    def entry(box: Box) -> dict[str, Any]:
        text = box_line(chart, box, opened, letters)
        return {"text": text, "below": [entry(below) for below in box.below if box in opened]}

    picture = vector_picture(layout.size, poster.title, "", lambda painter: paint_flowchart(painter, layout))
    size = QPageSize(page_size(poster.paper)).size(QPageSize.Unit.Millimeter)
    size = size.transposed() if poster.size.width() > poster.size.height() else size
    return render_page(
        "pathway.html",
        poster=poster,
        paper=f"{size.width():g}mm {size.height():g}mm",
        key=f"{KEY} {coverage(chart, poster.opened)}",
        picture=base64.b64encode(picture).decode(),
        listings=listings(chart.case.setup, boxes),
        instructions=instructions(chart.case.setup, boxes).values(),
        outline=entry(chart.root),
        outline_coverage=coverage(chart, opened),
    )


DRAWINGS: dict[str, Callable[[Poster], bytes]] = {".pdf": _pdf, ".svg": _svg, ".html": _web_page}


def poster_drawing(chart: Flowchart, path: Path, name: str = "", paper: str | None = None) -> PosterFile:
    """For a file of the kind that the extension of `path` names."""
    extension = path.suffix.lower()
    if (encode := DRAWINGS.get(".html" if extension == ".htm" else extension)) is None:
        raise UnwritableFile(f"{path}: The name of a drawing must end in one of {', '.join(DRAWINGS)}.")
    poster = Poster(chart, name, paper)
    return PosterFile(encode(poster), poster.remark)
