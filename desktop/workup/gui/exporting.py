"""Export, print and copy. Each is for the case as it stood when asked, whatever is entered meanwhile."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale, QObject, Qt
from PySide6.QtGui import QActionGroup, QGuiApplication
from PySide6.QtPrintSupport import QAbstractPrintDialog, QPrintDialog, QPrinter
from PySide6.QtWidgets import QDialog, QMenu, QWidget

from workup.advice.evolution import Step
from workup.casework.case import Case
from workup.formats.files import write_atomically
from workup.gui.controller import Controller
from workup.gui.dialogs.questions import ask
from workup.gui.dialogs.save_as import ask_where
from workup.gui.jobs import Worker
from workup.gui.user_data import UserData
from workup.model.errors import WorkupError
from workup.reports.document import ReportDocument, document
from workup.reports.facts import case_title, gather, standing_of
from workup.reports.kinds import KINDS, kind_of
from workup.reports.note import note
from workup.reports.paper import DEFAULT_PAPER, PAPERS
from workup.reports.stages import Made, Stages

_LETTER_COUNTRIES = frozenset(
    ["BZ", "CA", "CL", "CO", "CR", "GT", "MX", "NI", "PA", "PH", "PR", "SV", "US", "VE"]
)

_SECONDS_AT_A_TIME = 0.015


class Exporting(QObject):
    def __init__(
        self, window: QWidget, controller: Controller, tell: Callable[[str, str], None], user_data: UserData
    ) -> None:
        super().__init__(window)
        self._window, self._controller, self._tell = window, controller, tell
        self._worker, self._user_data = Worker(controller), user_data

    @property
    def busy(self) -> bool:
        return not self._worker.idle

    def leave(self, then: Callable[[], None]) -> None:
        """Asks first if that would abandon a report."""

        def decide() -> None:
            if self.busy:
                answers = {"Wait": lambda: None, "Quit anyway": then}
                ask(self._window, "Unfinished report", "The report is still being prepared.", answers)
            else:
                then()

        self._controller.after_changes(decide)

    def export_to(self, path: Path | str) -> None:
        """Returns at once. The banner tells how it ended."""
        path = Path(path)
        try:
            kind = kind_of(path)
        except WorkupError as error:
            self._fail(error)
            return

        def write(content: Callable[[], bytes]) -> None:
            saved = f"Saved the report as {path}."
            self._worker.run(
                lambda: write_atomically(path, content()), lambda _: self._succeed(saved), self._fail
            )

        if stages := kind.stages:
            self._draw(stages, lambda drawn: write(lambda: drawn))
        else:
            self._prepare(gather, lambda report: write(partial(kind.encode, report)))

    def print_to(self, printer: QPrinter) -> None:
        from workup.reports.pdf import paint_pages  # late: it needs pyqtgraph, which the start page does not

        def paint(content: ReportDocument) -> Stages[None]:
            printer.setFullPage(True)
            printer.setDocName(content.title)
            return paint_pages(content, printer)

        self._draw(paint, lambda _: self._succeed("Sent the report to the printer."))

    def copy_note(self) -> None:
        def copy(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._succeed("Copied the note.")

        def begin() -> None:
            case = self._controller.case
            self._worker.run(lambda: note(standing_of(case), datetime.now()), copy, self._fail)

        self._controller.after_changes(begin)

    def _prepare(self, work: Callable[[Case, Sequence[Step]], Made], then: Callable[[Made], None]) -> None:
        def begin() -> None:
            case, known = self._controller.case, self._controller.advice.steps or ()
            self._succeed("Preparing the report…")
            self._worker.run(lambda: work(case, known), then, self._fail)

        self._controller.after_changes(begin)

    def _draw(self, stages: Callable[[ReportDocument], Stages[Made]], then: Callable[[Made], None]) -> None:
        paper = _chosen_paper(self._user_data)
        self._prepare(
            lambda case, known: document(replace(gather(case, known, drawn=True), paper=paper)),
            lambda content: self._continue(stages(content), then),
        )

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


def add_paper_menu(menu: QMenu, user_data: UserData) -> None:
    papers = menu.addMenu("Paper")
    group = QActionGroup(papers)
    for paper, title in PAPERS.items():
        action = group.addAction(papers.addAction(title, partial(user_data.remember, "paper", paper)))
        action.setCheckable(True)
        action.setChecked(paper == _chosen_paper(user_data))


def _chosen_paper(user_data: UserData) -> str:
    """The paper of PDF reports: the one last chosen, or else the one usual in the user's country."""
    if (paper := user_data.text("paper")) in PAPERS:
        return paper
    return "letter" if QLocale.territoryToCode(QLocale().territory()) in _LETTER_COUNTRIES else DEFAULT_PAPER
