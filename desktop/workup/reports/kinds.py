"""The kinds of report file. One table feeds the command line and the window's file dialog."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from workup.advice.assessment import Assessment
from workup.advice.evolution import Step
from workup.casework import clock
from workup.casework.case import Case
from workup.formats.files import UnwritableFile
from workup.model.errors import WorkupError
from workup.reports.data import data
from workup.reports.document import ReportDocument, document
from workup.reports.facts import Report, Standing, gather, standing_of
from workup.reports.model_report import model_document
from workup.reports.note import note
from workup.reports.paper import DEFAULT_PAPER
from workup.reports.patient_sheet import patient_sheet
from workup.reports.stages import Stages, finished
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


def _of_model(request: ReportRequest) -> ReportDocument:
    return model_document(request.case.model, None, request.paper)


def _pdf(content: ReportDocument) -> Stages[bytes]:
    # Imported late, like all of Qt, so that the other kinds work without it.
    from workup.reports.pdf import pdf_stages

    return pdf_stages(content)


def _web_page(content: ReportDocument) -> Stages[bytes]:
    from workup.reports.web_page import web_page_stages

    return web_page_stages(content)


def _drawn(
    compose: Callable[[ReportRequest], ReportDocument], pdf: str = "PDF report"
) -> dict[str, DrawnKind]:
    return {".pdf": DrawnKind(pdf, compose, _pdf), ".html": DrawnKind("Web page", compose, _web_page)}


KINDS: dict[str, TextKind | DrawnKind] = {
    **_drawn(full_report),
    ".csv": TextKind("Table of the steps", lambda request: steps_table(request.report())),
    ".json": TextKind("Data", lambda request: data(request.report())),
    ".txt": TextKind("Note for the record", lambda request: short_note(request).encode(errors="replace")),
}
SHEET_KINDS = _drawn(_sheet, "PDF")
MODEL_KINDS = _drawn(_of_model)
_ALSO = {".htm": ".html"}


def kind_of(path: Path, for_patient: bool = False, of_model: bool = False) -> TextKind | DrawnKind:
    if for_patient and of_model:
        raise WorkupError("Choose either the patient's sheet or the report of the model.")
    kinds, extension = SHEET_KINDS if for_patient else MODEL_KINDS if of_model else KINDS, path.suffix.lower()
    if (kind := kinds.get(_ALSO.get(extension, extension))) is None:
        what = "a patient's sheet" if for_patient else "a model report" if of_model else "a report"
        endings = " or ".join(kinds) if of_model else f"one of {', '.join(kinds)}"
        raise UnwritableFile(f"{path}: The name of {what} must end in {endings}.")
    return kind
