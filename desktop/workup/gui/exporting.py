"""Export, print and copy. A file is of the case as it stood when asked, whatever is entered meanwhile."""

import time
import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtPrintSupport import QAbstractPrintDialog, QPrintDialog, QPrinter
from PySide6.QtWidgets import QDialog, QWidget

from workup.casework.case import Case
from workup.formats.files import write_atomically
from workup.gui.controller import Controller
from workup.gui.dialogs.questions import ask
from workup.gui.dialogs.save_as import ask_where
from workup.gui.guide_export import GuideExport
from workup.gui.jobs import Worker
from workup.gui.model.draft import ModelDraft
from workup.gui.paper_choice import page_paper
from workup.gui.user_data import UserData
from workup.model.errors import WorkupError
from workup.reports.document import ReportDocument
from workup.reports.facts import case_title
from workup.reports.kinds import (
    KINDS,
    SHEET_KINDS,
    DrawnKind,
    ReportRequest,
    full_report,
    kind_of,
    short_note,
)
from workup.reports.stages import Made, Stages
from workup.wording.patient_sheet import require_a_patient

_SECONDS_AT_A_TIME = 0.015
_NOT_READY = "Workup's note was not ready yet. Paste again."
_MARK_FORMAT = "application/x-workup-note-request"


class Exporting(QObject):
    def __init__(
        self,
        window: QWidget,
        controller: Controller,
        draft: ModelDraft,
        tell: Callable[[str, str], None],
        user_data: UserData,
    ) -> None:
        super().__init__(window)
        self._window, self._controller, self._tell = window, controller, tell
        self._worker, self._user_data = Worker(controller), user_data
        self._note_worker = Worker(controller)
        """So that a note never waits behind a report."""
        self.guides = GuideExport(window, controller, draft, tell)

    @property
    def busy(self) -> bool:
        return not (self._worker.idle and self._note_worker.idle and self.guides.idle)

    def leave(self, then: Callable[[], None]) -> None:
        """Asks first if that would abandon a report."""

        def decide() -> None:
            if self.busy:
                answers = {"Wait": lambda: None, "Quit anyway": then}
                what = "report" if self.guides.idle else "guide"
                ask(self._window, f"Unfinished {what}", f"The {what} is still being prepared.", answers)
            else:
                then()

        self._controller.after_changes(decide)

    def export_to(self, path: Path | str, for_patient: bool = False) -> None:
        """Returns at once. The banner tells how it ended."""
        path, what = Path(path), "the patient's sheet" if for_patient else "the report"
        try:
            kind = kind_of(path, for_patient)
        except WorkupError as error:
            self._fail(error)
            return

        def write(content: bytes) -> None:
            saved = f"Saved {what} as {path}."
            self._worker.run(
                lambda: write_atomically(path, content), lambda _: self._succeed(saved), self._fail
            )

        if isinstance(kind, DrawnKind):
            self._prepare(what, kind.compose, lambda content: self._continue(kind.stages(content), write))
        else:
            self._prepare(what, kind.encode, write)

    def print_to(self, printer: QPrinter) -> None:
        from workup.reports.pdf import paint_pages  # late: it needs pyqtgraph, which the start page does not

        def paint(content: ReportDocument) -> None:
            printer.setFullPage(True)
            printer.setDocName(content.title)
            sent = "Sent the report to the printer."
            self._continue(paint_pages(content, printer), lambda _: self._succeed(sent))

        self._prepare("the report", full_report, paint)

    def copy_note(self) -> None:
        """Until the note is ready the clipboard says so, or an earlier patient's note could be pasted."""
        clipboard, mark = QGuiApplication.clipboard(), uuid.uuid4().hex.encode()
        waiting = QMimeData()
        waiting.setText(_NOT_READY)
        waiting.setData(_MARK_FORMAT, mark)
        clipboard.setMimeData(waiting)
        started = self._controller.cases_started

        def begin() -> None:
            request = self._request()
            if not (request.assessment and request.assessment.is_final):
                self._succeed("Preparing the note…")
            self._note_worker.run(lambda: short_note(request), partial(copy, request.case), self._fail)

        def copy(case: Case, text: str) -> None:
            if not (held := clipboard.mimeData()) or held.data(_MARK_FORMAT).data() != mark:
                return  # something else was copied meanwhile
            if self._controller.cases_started != started:
                return
            if self._controller.changing or self._controller.case is not case:
                self._controller.after_changes(begin)
            else:
                clipboard.setText(text)
                self._succeed("Copied the note.")

        self._controller.after_changes(begin)

    def _request(self) -> ReportRequest:
        case, advice = self._controller.case, self._controller.advice
        return ReportRequest(case, page_paper(self._user_data), advice.assessment, advice.steps or ())

    def _prepare(
        self, what: str, work: Callable[[ReportRequest], Made], then: Callable[[Made], None]
    ) -> None:
        def begin() -> None:
            request = self._request()
            self._succeed(f"Preparing {what}…")
            self._worker.run(lambda: work(request), then, self._fail)

        self._controller.after_changes(begin)

    def _continue(self, stages: Stages[Made], then: Callable[[Made], None]) -> None:
        """The next turn comes by way of the worker, so that it counts as busy and ends with the case."""
        due = time.monotonic() + _SECONDS_AT_A_TIME
        try:
            while time.monotonic() < due:
                next(stages)
        except StopIteration as end:
            then(end.value)
        except WorkupError as error:
            self._fail(error)
        else:
            self._worker.run(lambda: None, lambda _: self._continue(stages, then), self._fail)

    def ask_where(self) -> None:
        titles = {extension: kind.title for extension, kind in KINDS.items()}
        ask_where(self._window, "Export report", case_title(self._controller.case), titles, self.export_to)

    def ask_patient_sheet(self) -> None:
        try:
            require_a_patient(self._controller.case.setup)
        except WorkupError as error:
            self._fail(error)
            return
        titles = {extension: kind.title for extension, kind in SHEET_KINDS.items()}
        name, save = (
            f"Sheet for {case_title(self._controller.case)}",
            partial(self.export_to, for_patient=True),
        )
        ask_where(self._window, "Sheet for the patient", name, titles, save)

    def ask_printer(self) -> None:
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        dialog = QPrintDialog(printer, self._window)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setOption(QAbstractPrintDialog.PrintDialogOption.PrintPageRange, False)
        dialog.finished.connect(lambda accepted: self.print_to(printer) if accepted else None)
        QDialog.open(dialog)  # QPrintDialog.open insists on a receiver

    def _succeed(self, text: str) -> None:
        self._tell(text, "good")

    def _fail(self, error: WorkupError) -> None:
        self._tell(str(error), "warning")
