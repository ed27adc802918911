"""Export, print and copy. Each is for the case as it stood when asked, whatever is entered meanwhile."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtPrintSupport import QAbstractPrintDialog, QPrintDialog, QPrinter
from PySide6.QtWidgets import QDialog, QMenu, QWidget

from workup.formats.files import write_atomically
from workup.gui.controller import Controller
from workup.gui.dialogs.questions import ask
from workup.gui.dialogs.save_as import ask_where
from workup.gui.jobs import Worker
from workup.model.errors import WorkupError
from workup.reports.facts import Report, case_title, gather, standing_of
from workup.reports.kinds import KINDS, kind_of
from workup.reports.note import note


class Exporting(QObject):
    def __init__(self, window: QWidget, controller: Controller, tell: Callable[[str, str], None]) -> None:
        super().__init__(window)
        self._window, self._controller, self._tell = window, controller, tell
        self._worker = Worker(controller)
        self.menu = QMenu("Report", window)
        self._add("Export report…", "Ctrl+E", self._ask_where)
        self._add("Print…", "Ctrl+P", self._ask_printer)
        self._add("Copy note", "", self.copy_note)
        controller.started.connect(self._enable)
        self._enable()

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

        def write(content: bytes) -> list[str]:
            write_atomically(path, content)
            return [f"Saved the report as {path}."]

        def encode(report: Report) -> None:
            drawn = kind.encode(report) if kind.draws else None
            self._worker.submit(lambda: write(drawn or kind.encode(report)), self._succeed, self._fail)

        self._gather(encode)

    def print_to(self, printer: QPrinter) -> None:
        from workup.reports.pdf import paint_pages  # late: it needs pyqtgraph, which the start page does not

        def paint(report: Report) -> None:
            printer.setFullPage(True)
            printer.setDocName(report.title)
            try:
                paint_pages(report, printer)
            except WorkupError as error:
                self._fail(error)
            else:
                self._succeed("Sent the report to the printer.")

        self._gather(paint)

    def copy_note(self) -> None:
        def copy(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._succeed("Copied the note.")

        def begin() -> None:
            case = self._controller.case
            self._worker.submit(lambda: [note(standing_of(case), datetime.now())], copy, self._fail)

        self._controller.after_changes(begin)

    def _gather(self, then: Callable[[Report], None]) -> None:
        def begin() -> None:
            case, known = self._controller.case, self._controller.advice.steps or ()
            self._succeed("Preparing the report…")
            self._worker.submit(lambda: [gather(case, known)], then, self._fail)

        self._controller.after_changes(begin)

    def _ask_where(self) -> None:
        titles = {extension: kind.title for extension, kind in KINDS.items()}
        ask_where(self._window, "Export report", case_title(self._controller.case), titles, self.export_to)

    def _ask_printer(self) -> None:
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        dialog = QPrintDialog(printer, self._window)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setOption(QAbstractPrintDialog.PrintDialogOption.PrintPageRange, False)
        dialog.finished.connect(lambda accepted: self.print_to(printer) if accepted else None)
        QDialog.open(dialog)  # QPrintDialog.open insists on a receiver

    def _add(self, text: str, keys: str, run: Callable[[], None]) -> None:
        action = QAction(text, self)
        action.setShortcut(QKeySequence(keys))
        action.triggered.connect(lambda: run())
        self.menu.addAction(action)
        self._window.addAction(action)  # or its keys would work only while the menu's button shows

    def _enable(self) -> None:
        for action in self.menu.actions():
            action.setEnabled(self._controller.history is not None)

    def _succeed(self, text: str) -> None:
        self._tell(text, "good")

    def _fail(self, error: WorkupError) -> None:
        self._tell(str(error), "warning")
