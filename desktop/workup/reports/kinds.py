"""The kinds of report file. One table feeds the command line and the window's file dialog."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from workup.formats.files import UnwritableFile
from workup.reports.data import data
from workup.reports.document import ReportDocument, document
from workup.reports.facts import Report
from workup.reports.note import note
from workup.reports.stages import Stages, finished
from workup.reports.steps_table import steps_table


@dataclass(frozen=True)
class ReportKind:
    title: str
    encode: Callable[[Report], bytes]
    stages: Callable[[ReportDocument], Stages[bytes]] | None = None
    """For a kind that is drawn. Both functions then need a Qt application, and must run on its thread."""

    @property
    def draws(self) -> bool:
        return self.stages is not None


def _drawn(title: str, stages: Callable[[ReportDocument], Stages[bytes]]) -> ReportKind:
    return ReportKind(title, lambda report: finished(stages(document(report))), stages)


def _pdf(content: ReportDocument) -> Stages[bytes]:
    # Imported late, like all of Qt, so that the other kinds work without it.
    from workup.reports.pdf import pdf_stages

    return pdf_stages(content)


def _web_page(content: ReportDocument) -> Stages[bytes]:
    from workup.reports.web_page import web_page_stages

    return web_page_stages(content)


KINDS = {
    ".pdf": _drawn("PDF report", _pdf),
    ".html": _drawn("Web page", _web_page),
    ".csv": ReportKind("Table of the steps", steps_table),
    ".json": ReportKind("Data", data),
    ".txt": ReportKind(
        "Short note", lambda report: note(report.standing, report.made).encode(errors="replace")
    ),
}
_ALSO = {".htm": ".html"}


def kind_of(path: Path) -> ReportKind:
    extension = path.suffix.lower()
    if (kind := KINDS.get(_ALSO.get(extension, extension))) is None:
        raise UnwritableFile(f"{path}: The name of a report must end in one of {', '.join(KINDS)}.")
    return kind
