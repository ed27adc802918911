"""The kinds of report file. One table feeds the command line and the window's file dialog."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from workup.advice.assessment import Assessment
from workup.advice.evolution import Step
from workup.casework import clock
from workup.casework.case import Case
from workup.formats.files import UnwritableFile
from workup.inference.cancelling import finished
from workup.reports.data import data
from workup.reports.document import ReportDocument, document
from workup.reports.facts import Report, Standing, gather, standing_of
from workup.reports.note import note
from workup.reports.paper import DEFAULT_PAPER
from workup.reports.patient_sheet import patient_sheet
from workup.reports.stages import Stages
from workup.reports.steps_table import steps_table


@dataclass(frozen=True, eq=False)
class ReportRequest:
    """A case to report on, with the advice that the window already has for it."""

    case: Case
    paper: str = DEFAULT_PAPER
    assessment: Assessment | None = None
    steps: Sequence[Step] = ()

    def standing(self) -> Standing:
        """Enough for the note and the patient's sheet."""
        return standing_of(self.case, self.assessment, plan_figures=False)

    def report(self, drawn: bool = False) -> Report:
        return replace(gather(self.case, self.steps, drawn), paper=self.paper)


@dataclass(frozen=True)
class TextKind:
    title: str
    encode: Callable[[ReportRequest], bytes]


@dataclass(frozen=True)
class DrawnKind:
    title: str
    compose: Callable[[ReportRequest], ReportDocument]
    """Needs no Qt, so it can run on a worker."""
    stages: Callable[[ReportDocument], Stages[bytes]]
    """Needs a Qt application, and must run on its thread."""

    def encode(self, request: ReportRequest) -> bytes:
        return finished(self.stages(self.compose(request)))


def full_report(request: ReportRequest) -> ReportDocument:
    return document(request.report(drawn=True))


def short_note(request: ReportRequest) -> str:
    return note(request.standing(), clock.now())


def _sheet(request: ReportRequest) -> ReportDocument:
    return replace(patient_sheet(request.standing(), clock.now()), paper=request.paper)


def _pdf(content: ReportDocument) -> Stages[bytes]:
    # Imported late, like all of Qt, so that the other kinds work without it.
    from workup.reports.pdf import pdf_stages

    return pdf_stages(content)


def _web_page(content: ReportDocument) -> Stages[bytes]:
    from workup.reports.web_page import web_page_stages

    return web_page_stages(content)


KINDS: dict[str, TextKind | DrawnKind] = {
    ".pdf": DrawnKind("PDF report", full_report, _pdf),
    ".html": DrawnKind("Web page", full_report, _web_page),
    ".csv": TextKind("Table of the steps", lambda request: steps_table(request.report())),
    ".json": TextKind("Data", lambda request: data(request.report())),
    ".txt": TextKind("Note for the record", lambda request: short_note(request).encode(errors="replace")),
}
SHEET_KINDS = {".pdf": DrawnKind("PDF", _sheet, _pdf), ".html": DrawnKind("Web page", _sheet, _web_page)}
_ALSO = {".htm": ".html"}


def kind_of(path: Path, for_patient: bool = False) -> TextKind | DrawnKind:
    kinds, extension = SHEET_KINDS if for_patient else KINDS, path.suffix.lower()
    if (kind := kinds.get(_ALSO.get(extension, extension))) is None:
        what = "a patient's sheet" if for_patient else "a report"
        raise UnwritableFile(f"{path}: The name of {what} must end in one of {', '.join(kinds)}.")
    return kind
