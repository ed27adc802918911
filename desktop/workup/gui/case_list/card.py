"""The list of cases with its search, and where its rows come from."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QFileDialog

from workup.casework.summary import CaseSummary
from workup.formats.case_summaries import case_files, file_stamp, is_case_file, read_summary
from workup.gui.case_list.outcomes import OutcomesMenu
from workup.gui.case_list.table import CaseRow, CaseTable
from workup.gui.jobs import NO_JOB, Worker
from workup.gui.open_cases import OpenCases, Opened, is_unsaved, path_of
from workup.gui.user_data import UserData
from workup.gui.widgets.card import Card
from workup.gui.widgets.controls import search_box
from workup.gui.widgets.layouts import column, row
from workup.gui.widgets.menus import menu_button
from workup.gui.widgets.text import Line, Note, button
from workup.gui.workspace import Workspace
from workup.inference.cancelling import checkpoint
from workup.model.errors import WorkupError
from workup.wording.case_list import overview
from workup.wording.guided import WORKING_IT_OUT

_MODEL_FILE = "A model: opens as a new case"


class CaseListCard(Card):
    """It reads files only between `refresh` and `stop_reading`."""

    filled = Signal()
    failed = Signal(str)

    def __init__(self, user_data: UserData, cases: OpenCases) -> None:
        super().__init__("Cases")
        self._user_data, self._cases = user_data, cases
        self.worker, self._reading = Worker(self), NO_JOB
        self._files: dict[Path, CaseRow] = {}
        self._watching = False
        self.table, self.lead, self.origin = CaseTable(), Line(role="title"), Line(role="muted")
        self.search = search_box("Search the cases", "Search the cases")
        self.search.setFixedWidth(240)
        self.search.textChanged.connect(self.table.search)
        self.search.returnPressed.connect(self.table.choose_current)
        QShortcut(QKeySequence(QKeySequence.StandardKey.Find), self, self.search.setFocus)
        self.to_recent = button("Show recent cases", "link", on_click=lambda: self.show_folder(None))
        self.outcomes = OutcomesMenu(self, self.table, cases, self.worker, lambda: self.folder)
        self.outcomes.narrow.toggled.connect(self._fill)
        self.told = Note()
        self.outcomes.told.connect(self.told.tell)
        heading = column(self.lead, self.origin, spacing=2)
        top = row(
            (heading, 1), self.to_recent, menu_button("Outcomes", self.outcomes), self.search, spacing=14
        )
        self.hold(column(top, self.told, (self.table, 1)))
        cases.changed.connect(self._fill)
        cases.advised.connect(self._fill)
        cases.clock.timeout.connect(self._follow_clock)

    @property
    def folder(self) -> Path | None:
        return Path(folder) if (folder := self._user_data.text("folder")) else None

    @property
    def has_cases(self) -> bool:
        return bool(self._cases.entries or self.folder or self._user_data.recent())

    def ask_for_folder(self) -> None:
        start = self.folder or self._user_data.recent_folder()
        if folder := QFileDialog.getExistingDirectory(self, "Show a folder of cases", str(start)):
            self.show_folder(Path(folder))

    def show_folder(self, folder: Path | None) -> None:
        """None goes back to the recent cases."""
        self._user_data.remember("folder", str(folder.resolve()) if folder else "")
        self.refresh()

    def refresh(self) -> None:
        """The old rows are dimmed until the files that changed have been read again."""
        folder, recent, known = self.folder, self._user_data.recent(), self._files

        def read() -> dict[Path, CaseRow]:
            paths = [path.resolve() for path in case_files(folder)] if folder else recent
            rows = [_file_row(path, known.get(path)) for path in dict.fromkeys(paths)]
            rows.sort(key=lambda one: -one.summary.changed.timestamp() if one.summary.changed else 0)
            return {Path(one.summary.file): one for one in rows}

        def show(files: dict[Path, CaseRow]) -> None:
            self._files = files
            self.dimmer.dim(False)
            self._fill()

        def fail(error: WorkupError) -> None:
            self.show_folder(None)
            self.failed.emit(str(error))

        self._watching = True
        self._reading.cancel()
        self._reading = self.worker.run(read, show, fail)
        self.dimmer.dim(True)
        self._fill()

    def stop_reading(self) -> None:
        self._watching = False
        self.told.tell("")
        self._reading.cancel()
        self.table.show_rows([])  # they would keep closed cases alive

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down:  # from the search
            self.table.setFocus()
        else:
            super().keyPressEvent(event)

    def _follow_clock(self) -> None:
        if any(one.summary.first_due for one in self.table.all_rows):
            self._fill()

    def _fill(self) -> None:
        if not self._watching:
            return
        files, rows = dict(self._files), []
        for entry in self._cases.entries:
            path = path_of(entry)
            stored = files.pop(path, None) if path else None
            rows.append(self._open_row(entry, stored))
        # Made anew, because a row's texts depend on the clock.
        rows += [replace(one) if one.summary.first_due else one for one in files.values()]
        self.table.show_rows(rows)
        listed = [one.summary for one in rows if one.remark != _MODEL_FILE]
        self.lead.say("Reading the cases…" if self.stale else overview(listed))
        origin = f"Open cases, and those in {self.folder}" if self.folder else "Open and recent cases"
        self.origin.say("Only those without an outcome · " * self.outcomes.narrow.isChecked() + origin)
        self.to_recent.setVisible(self.folder is not None)
        self.filled.emit()

    def _open_row(self, entry: Opened, stored: CaseRow | None) -> CaseRow:
        summary = self._cases.summary_of(entry)
        if stored and not summary.changed:
            summary = replace(summary, changed=stored.summary.changed)
        remark = entry.controller.advice.problem if isinstance(entry, Workspace) else ""
        remark = "" if summary.instruction or summary.problem else remark or WORKING_IT_OUT
        return CaseRow(entry, summary, "Unsaved" if is_unsaved(entry) else "Yes", remark)


def _file_row(path: Path, known: CaseRow | None) -> CaseRow:
    checkpoint()
    if not is_case_file(path):
        return CaseRow(path, CaseSummary(path.name, str(path)), remark=_MODEL_FILE)
    stamp = file_stamp(path)
    if known and stamp and known.stamp == stamp and not known.summary.problem:
        return known
    return CaseRow(path, read_summary(path), stamp=stamp)
