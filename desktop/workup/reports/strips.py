"""Cuts a report into strips across the page: the pieces that a page break never divides."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate

from PySide6.QtCore import QByteArray, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtSvg import QSvgRenderer

from workup.charts.colours import LIGHT
from workup.charts.dots import dots_height, paint_dots
from workup.charts.typesetting import Face, Paragraph
from workup.reports.blocks import (
    GAP,
    WIDTH,
    CardBlock,
    Cards,
    Diagram,
    DotsBlock,
    Headline,
    Plots,
    Section,
    TableBlock,
    Text,
    width_of_each,
)
from workup.reports.document import ReportDocument

CAPTION = Face(10, colour=LIGHT.muted)
_BODY, _LABEL = Face(11), Face(10, True, LIGHT.muted)
_FACES = {
    "body": _BODY,
    "bullet": _BODY,
    "strong": Face(11, True),
    "warning": Face(11, True, LIGHT.warning),
    "caption": CAPTION,
}
_RULED = {"note": (Face(12), LIGHT.accent), "caveat": (Face(10), LIGHT.faint)}
_CELL_GAP, _CELL_PADDING, _CARD_PADDING = 8, 2.5, 12
_LONG_HEADLINE = 50
_DOTS_WIDTH = 175
_TALLEST_ROW = 30
"""In lines. A taller row has to be divided, or it might fit on no page."""


@dataclass(frozen=True)
class Strip:
    height: float
    paint: Callable[[QPainter], None]
    """With the origin at the strip's top left."""
    space: float = 0
    """Above it, except at the top of a page."""
    keep_with_next: bool = False
    header: "Strip | None" = None
    """Repeated above it at the top of a page."""

    def scaled(self, scale: float) -> "Strip":
        """Smaller, and centred between the margins."""

        def paint(painter: QPainter) -> None:
            painter.translate((1 - scale) * WIDTH / 2, 0)
            painter.scale(scale, scale)
            self.paint(painter)

        return replace(self, height=scale * self.height, space=scale * self.space, paint=paint)


def title_block(document: ReportDocument) -> Iterator[Strip]:
    size = document.type_size
    yield from _lines(document.title, _sized(Face(17, True), size))
    yield from _lines(document.subtitle, _sized(_BODY, size))
    yield from _lines(document.disclaimer, _sized(CAPTION, min(size, 1.2)))


def strips(sections: Sequence[Section], size: float = 1) -> Iterator[Strip]:
    """`size` is the document's `type_size`."""
    for section in sections:
        if section.heading:
            heading = _lines(section.heading, _sized(Face(13, True), size), space=12 * size)
            yield from (replace(strip, keep_with_next=True) for strip in heading)
        for block, following in zip(section.blocks, [*section.blocks[1:], None], strict=True):
            match block:
                case Text():
                    leads_in, lines = isinstance(following, TableBlock), _text(block, size)
                    yield from (replace(s, keep_with_next=s.keep_with_next or leads_in) for s in lines)
                case Headline():
                    yield _headline(block, size)
                case Cards():
                    yield _cards(block.cards)
                case DotsBlock():
                    yield _dots(block, size)
                case TableBlock():
                    yield from _table(block, size)
                case Plots():
                    yield _plots(block)
                case Diagram():
                    yield from _diagram(block)


def _sized(face: Face, size: float) -> Face:
    return replace(face, pixels=round(size * face.pixels))


def _lines(text: str, face: Face, space: float = 0, indent: float = 0) -> list[Strip]:
    """A paragraph can break, but leaves neither its first line nor its last alone on a page."""
    paragraph = Paragraph(text, face, WIDTH - indent)
    return [
        Strip(
            face.line_height,
            partial(paragraph.paint, x=indent, y=0, lines=range(line, line + 1)),
            space=0 if line else space,
            keep_with_next=paragraph.lines > 1 and line in (0, paragraph.lines - 2),
        )
        for line in range(paragraph.lines)
    ]


def _text(text: Text, size: float) -> list[Strip]:
    if text.style in _RULED:
        face, colour = _RULED[text.style]
        return _ruled(text.text, _sized(face, size), colour)
    if text.style != "bullet":
        return _lines(text.text, _sized(_FACES[text.style], size), space=4)
    first, *rest = _lines(text.text, _BODY, space=4, indent=12)

    def paint(painter: QPainter) -> None:
        Paragraph("•", _BODY, 12).paint(painter, 0, 0)
        first.paint(painter)

    return [replace(first, paint=paint), *rest]


def _ruled(text: str, face: Face, colour: str) -> list[Strip]:
    """A paragraph with a rule down its left."""

    def paint(painter: QPainter, line: Strip) -> None:
        painter.fillRect(QRectF(0, 0, 2, line.height + 0.3), QColor(colour))
        line.paint(painter)

    return [replace(line, paint=partial(paint, line=line)) for line in _lines(text, face, space=8, indent=10)]


def _table(table: TableBlock, size: float) -> Iterator[Strip]:
    header = None
    if table.has_headings:
        headings = [column.heading for column in table.columns]
        first, *_ = _row(table, headings, [_LABEL] * len(headings), LIGHT.border)
        yield (header := replace(first, space=3, keep_with_next=True))
    faces = [_sized(_FACES[column.style], size) for column in table.columns]
    for index, cells in enumerate(table.rows):
        for strip in _row(table, cells, faces, LIGHT.line):
            space = 3 if not (index or header) else 0
            yield replace(strip, space=space, header=header, keep_with_next=index == len(table.rows) - 2)


def _row(table: TableBlock, texts: Sequence[str], faces: Sequence[Face], rule: str) -> Iterator[Strip]:
    widths = [share * (WIDTH + _CELL_GAP) for share in table.shares]
    cells = [
        Paragraph(text, face, width - _CELL_GAP, column.right)
        for text, face, width, column in zip(texts, faces, widths, table.columns, strict=True)
    ]

    largest = max(_BODY.pixels, *(face.pixels for face in faces))

    def paint(painter: QPainter, lines: range, height: float) -> None:
        for cell, x in zip(cells, accumulate(widths, initial=0.0), strict=False):
            cell.paint(painter, x, _CELL_PADDING + largest - cell.face.pixels, lines)
        painter.fillRect(QRectF(0, height - 0.7, WIDTH, 0.7), QColor(rule))

    for part in range(math.ceil(max(cell.lines for cell in cells) / _TALLEST_ROW)):
        lines = range(part * _TALLEST_ROW, (part + 1) * _TALLEST_ROW)
        tallest = max((min(c.lines, lines.stop) - lines.start) * c.face.line_height for c in cells)
        height = tallest + 2 * _CELL_PADDING
        yield Strip(height, partial(paint, lines=lines, height=height))


def _headline(block: Headline, size: float) -> Strip:
    left, padding = 16, 9
    width = WIDTH - left - padding

    def beside(texts: Sequence[Text]) -> list[Paragraph]:
        return [Paragraph(text.text, _sized(_FACES[text.style], max(size, 1.1)), width) for text in texts]

    paragraphs = [
        *beside(block.above),
        *[Paragraph(block.heading, _sized(_LABEL, size), width)] * bool(block.heading),
        Paragraph(block.text, Face(24 if len(block.text) <= _LONG_HEADLINE else 19, True), width),
        *beside(block.below),
    ]
    gaps = (5 if place == len(block.above) else 1 for place in range(1, len(paragraphs) + 1))
    heights = (paragraph.height + gap for paragraph, gap in zip(paragraphs, gaps, strict=True))
    *tops, bottom = accumulate(heights, initial=padding)

    def paint(painter: QPainter) -> None:
        painter.fillRect(QRectF(0, 0, WIDTH, bottom + padding), QColor(LIGHT.window))
        painter.fillRect(QRectF(0, 0, 4, bottom + padding), QColor(LIGHT.tones[block.tone]))
        for paragraph, top in zip(paragraphs, tops, strict=True):
            paragraph.paint(painter, left, top)

    return Strip(bottom + padding, paint, space=8)


def _cards(cards: Sequence[CardBlock]) -> Strip:
    gap = 10
    width = (WIDTH + gap) / len(cards) - gap
    contents = [_card(card, width - 2 * _CARD_PADDING) for card in cards]
    height = max(sum(strip.height for strip in content) for content in contents) + 2 * _CARD_PADDING - 4

    def paint(painter: QPainter) -> None:
        for index, content in enumerate(contents):
            painter.save()
            painter.translate(index * (width + gap), 0)
            painter.setPen(QColor(LIGHT.border))
            painter.drawRoundedRect(QRectF(0, 0, width, height), 6, 6)
            painter.translate(_CARD_PADDING, _CARD_PADDING - 2)
            for strip in content:
                strip.paint(painter)
                painter.translate(0, strip.height)
            painter.restore()

    return Strip(height + 3, paint, space=10)


def _card(card: CardBlock, width: float) -> list[Strip]:
    def whole(text: str, face: Face) -> Strip:
        paragraph = Paragraph(text, face, width)
        return Strip(paragraph.height + 1, partial(paragraph.paint, x=0, y=0))

    def meter(painter: QPainter) -> None:
        painter.save()
        painter.setPen(Qt.PenStyle.NoPen)
        for share, fill in (
            (1, LIGHT.line),
            (card.meter or 0, LIGHT.muted if card.tone == "text" else colour),
        ):
            painter.setBrush(QColor(fill))
            painter.drawRoundedRect(QRectF(0, 5, width * share, 7), 3.5, 3.5)
        for mark in card.marks:
            painter.fillRect(QRectF(width * mark - 0.75, 2, 1.5, 13), QColor(LIGHT.text))
        painter.restore()

    colour = LIGHT.tones[card.tone]
    return [
        whole(card.question, _LABEL),
        whole(card.answer, Face(13, True, colour)),
        whole(card.sentence, _BODY),
        *([] if card.meter is None else [Strip(18, meter)]),
        *([whole(card.caption, CAPTION)] if card.caption else []),
    ]


def _dots(block: DotsBlock, size: float) -> Strip:
    width = size * _DOTS_WIDTH
    left = width + GAP
    texts = (block.heading, _FACES["strong"]), (block.sentence, _BODY), (block.caption, CAPTION)
    paragraphs = [Paragraph(text, _sized(face, size), WIDTH - left) for text, face in texts if text]
    *tops, bottom = accumulate((paragraph.height for paragraph in paragraphs), initial=0.0)

    def paint(painter: QPainter) -> None:
        paint_dots(painter, width, block.probability, LIGHT)
        for paragraph, top in zip(paragraphs, tops, strict=True):
            paragraph.paint(painter, left, top)

    return Strip(max(bottom, dots_height(width)) + 4, paint, space=8 * size)


def _diagram(diagram: Diagram) -> Iterator[Strip]:
    from workup.charts.flow_painting import paint_flowchart
    from workup.reports.plots import arranged

    layout, scale, caption = arranged(diagram)

    def paint(painter: QPainter) -> None:
        painter.scale(scale, scale)
        paint_flowchart(painter, layout)

    yield Strip(scale * layout.size.height() + 6, paint, space=8, keep_with_next=True)
    yield from _lines(caption, CAPTION)


def _plots(row: Plots) -> Strip:
    # Imported late, so that a page with no plot need not wait for pyqtgraph.
    from workup.charts.pictures import svg
    from workup.reports.plots import drawn

    width, pictures = width_of_each(row), []
    for plot in row.plots:
        with drawn(plot, width) as chart:
            # Qt's SVG renderer takes a list of families for the name of one.
            families, family = ",".join(chart.font().families()), chart.fontInfo().family()
            pictures.append(
                svg(chart).replace(f'family="{families}"'.encode(), f'family="{family}"'.encode())
            )
    captions = [Paragraph(plot.caption, CAPTION, width) for plot in row.plots]
    height = max(plot.height for plot in row.plots)

    def paint(painter: QPainter) -> None:
        for index, (plot, picture, caption) in enumerate(zip(row.plots, pictures, captions, strict=True)):
            area = QRectF(index * (width + GAP), 0, width, plot.height)
            QSvgRenderer(QByteArray(picture)).render(painter, area)
            caption.paint(painter, index * (width + GAP), height)

    return Strip(height + max(caption.height for caption in captions), paint, space=6)
