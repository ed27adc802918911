"""The kinds of report file. One table feeds the command line and the window's file dialog."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from workup.formats.files import UnwritableFile
from workup.reports.data import data
from workup.reports.facts import Report
from workup.reports.note import note
from workup.reports.steps_table import steps_table


@dataclass(frozen=True)
class Kind:
    title: str
    encode: Callable[[Report], bytes]
    draws: bool = False
    """If so, `encode` needs a Qt application, and must run on its thread."""


def _pdf(report: Report) -> bytes:
    # Imported late, like all of Qt, so that the other kinds work without it.
    from workup.reports.pdf import pdf

    return pdf(report)


def _web_page(report: Report) -> bytes:
    from workup.reports.web_page import web_page

    return web_page(report)


KINDS = {
    ".pdf": Kind("PDF report", _pdf, draws=True),
    ".html": Kind("Web page", _web_page, draws=True),
    ".csv": Kind("Table of the steps", steps_table),
    ".json": Kind("Data", data),
    ".txt": Kind("Short note", lambda report: note(report.standing, report.made).encode(errors="replace")),
}
_ALSO = {".htm": ".html"}


def kind_of(path: Path) -> Kind:
    extension = path.suffix.lower()
    if (kind := KINDS.get(_ALSO.get(extension, extension))) is None:
        raise UnwritableFile(f"{path}: The name of a report must end in one of {', '.join(KINDS)}.")
    return kind
