"""The report on pages, for a PDF or a printer. Call it on the GUI thread."""

from collections.abc import Iterable, Iterator

from PySide6.QtCore import QBuffer, QMarginsF
from PySide6.QtGui import QPagedPaintDevice, QPageLayout, QPageSize, QPainter, QPdfWriter

from workup.charts.typesetting import Paragraph
from workup.inference.cancelling import finished
from workup.model.errors import WorkupError
from workup.reports.blocks import WIDTH
from workup.reports.document import ReportDocument
from workup.reports.paper import PAPERS
from workup.reports.stages import Stages
from workup.reports.strips import CAPTION, Strip, strips, title_block
from workup.version import __version__

_MARGIN = 47
_FOOTER = 22
_LEAST_HEIGHT = 1056
"""That of Letter, so that type is as large on it as on A4."""
_BROWSER_ALLOWANCE = 0.82
"""A browser has its own fonts and spacing, so a part of the page is kept free."""

Page = list[tuple[float, Strip]]
"""Each strip with its distance from the top."""


class CannotPrint(WorkupError):
    """The printer would not take the job."""


def as_pdf(content: ReportDocument) -> bytes:
    return finished(pdf_stages(content))


def pdf_stages(content: ReportDocument) -> Stages[bytes]:
    buffer = QBuffer()
    paper = QPageSize.PageSizeId[PAPERS[content.paper]]
    yield from paint_pages(content, pdf_writer(buffer, paper, content.title))
    return bytes(buffer.data().data())


def pdf_writer(buffer: QBuffer, paper: QPageSize.PageSizeId, title: str) -> QPdfWriter:
    """Its pages have no margins."""
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(paper))
    writer.setPageMargins(QMarginsF(), QPageLayout.Unit.Point)
    writer.setTitle(title)
    writer.setCreator(f"Workup {__version__}")
    return writer


def paint_pages(content: ReportDocument, device: QPagedPaintDevice) -> Stages[None]:
    """`device` must have no margins of its own. The report is scaled to fit its paper, and centred."""
    scale = min(device.width() / (WIDTH + 2 * _MARGIN), device.height() / _LEAST_HEIGHT)
    height = device.height() / scale - 2 * _MARGIN
    parts: list[list[Strip]] = [list(title_block(content)), []]
    for part, sections in zip(parts, (content.summary, content.details), strict=True):
        for strip in strips(sections, content.type_size):
            part.append(strip)
            yield
    room = height - _FOOTER
    shrink = fitting_scale(parts[0], room, content.least_scale)
    pages = paginate([[strip.scaled(shrink) for strip in parts[0]], parts[1]], room)
    painter = QPainter()
    if not painter.begin(device):
        raise CannotPrint("The report could not be printed. Check the printer, or export a PDF instead.")
    try:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing)
        painter.scale(scale, scale)
        painter.translate((device.width() / scale - WIDTH) / 2, _MARGIN)
        for number, page in enumerate(pages, start=1):
            if number > 1:
                device.newPage()
            for top, strip in page:
                painter.save()
                painter.translate(0, top)
                strip.paint(painter)
                painter.restore()
                yield
            if len(pages) == 1:
                break  # a single page needs no footer
            name = CAPTION.elided(content.title, WIDTH - 120)
            Paragraph(name, CAPTION, WIDTH).paint(painter, 0, height - 8)
            Paragraph(f"Page {number} of {len(pages)}", CAPTION, WIDTH, True).paint(painter, 0, height - 8)
    finally:
        painter.end()


def print_scale(content: ReportDocument) -> float:
    """How far a browser must shrink a document of one page, for it to fit any paper."""
    part = [*title_block(content), *strips(content.summary, content.type_size)]
    return fitting_scale(part, _BROWSER_ALLOWANCE * (_LEAST_HEIGHT - 2 * _MARGIN), content.least_scale)


def fitting_scale(part: Iterable[Strip], room: float, least: float) -> float:
    """The scale at which the strips fit on one page. 1 if they would have to shrink below `least`."""
    scale = (room - 1) / sum(strip.space + strip.height for strip in part)
    return scale if least <= scale < 1 else 1


def paginate(parts: Iterable[Iterable[Strip]], height: float) -> list[Page]:
    """A part that follows page one starts a new page, so that page one can be handed over alone."""
    pages: list[Page] = [[]]
    used = 0.0
    for part in parts:
        if len(pages) == 1 and pages[0]:
            used = height
        for run in _runs(part):
            needed = sum(strip.space + strip.height for strip in run)
            for index, strip in enumerate(run):
                # A run taller than a page cannot be kept together, and breaks where it must.
                ahead = needed if index == 0 and needed <= height else strip.space + strip.height
                if pages[-1] and used + ahead > height:
                    pages.append([(0, strip.header)] if strip.header else [])
                    used = strip.header.height if strip.header else 0
                elif pages[-1]:
                    used += strip.space
                pages[-1].append((used, strip))
                used += strip.height
    return pages


def _runs(part: Iterable[Strip]) -> Iterator[list[Strip]]:
    run: list[Strip] = []
    for strip in part:
        run.append(strip)
        if not strip.keep_with_next:
            yield run
            run = []
    yield run
