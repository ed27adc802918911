"""What the list of cases offers about outcomes: recording one, finding who lacks one, and the table."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QWidget

from workup.formats.case_summaries import is_case_file
from workup.gui.case_list.table import CaseTable
from workup.gui.dialogs.save_as import ask_where
from workup.gui.jobs import Worker
from workup.gui.open_cases import OpenCases, Opened, is_unsaved, path_of
from workup.reports.case_table import KINDS, write_case_table


class OutcomesMenu(QMenu):
    told = Signal(str, str)

    def __init__(
        self,
        parent: QWidget,
        table: CaseTable,
        cases: OpenCases,
        worker: Worker,
        folder: Callable[[], Path | None],
    ) -> None:
        super().__init__("Outcomes", parent)
        self._list, self._table, self._cases = parent, table, cases
        self._worker, self._folder = worker, folder
        self._wanted: Opened | None = None
        self.record = self.addAction("Record the selected case's outcome…", self._open_selected)
        self.narrow = self.addAction("Show only cases without an outcome")
        self.narrow.setCheckable(True)
        self.narrow.toggled.connect(table.keep_without_outcome)
        self.addSeparator()
        self.addAction("Save the folder as a table…", lambda: self._ask_where(False))
        self.addAction("Save it with names and notes…", lambda: self._ask_where(True))
        self.aboutToShow.connect(lambda: self.record.setEnabled(self._selected() is not None))
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        table.customContextMenuRequested.connect(lambda at: self.popup(table.viewport().mapToGlobal(at)))
        # Queued, so that the case is on screen before its form opens.
        cases.switched.connect(self._ask_outcome, Qt.ConnectionType.QueuedConnection)

    def save_table(self, folder: Path, output: Path, names: bool) -> None:
        inside = (one for one in self._cases.entries if (path := path_of(one)) and path.parent == folder)
        unsaved = ["Changes to open cases are in it only once they are saved."] * any(map(is_unsaved, inside))
        self._worker.run(
            lambda: write_case_table(folder, output, None, names),
            lambda remarks: self.told.emit(" ".join([*remarks, *unsaved]), ""),
            lambda error: self.told.emit(str(error), "warning"),
        )

    def _selected(self) -> Opened | None:
        at = self._table.currentIndex()
        row = self._table.rows[at.row()] if at.isValid() else None
        if (
            row is None
            or row.summary.problem
            or (isinstance(row.source, Path) and not is_case_file(row.source))
        ):
            return None
        return row.source

    def _open_selected(self) -> None:
        if selected := self._selected():
            self._wanted = selected
            self._table.choose_current()

    def _ask_outcome(self) -> None:
        """The outcome is saved at once, unless that would also save other changes unasked."""
        wanted, self._wanted, workspace = self._wanted, None, self._cases.current
        if wanted is workspace or (isinstance(wanted, Path) and self._cases.holding(wanted) is workspace):
            saves = workspace.document.path is not None and not workspace.document.unsaved
            workspace.view.editing.ask_outcome(workspace.document.save if saves else lambda: None)

    def _ask_where(self, names: bool) -> None:
        if (folder := self._folder()) is None:
            self.told.emit("First choose the folder, with “Show a folder of cases…”.", "warning")
            return
        ask_where(
            self._list,
            "Save as a table",
            folder.name,
            KINDS,
            lambda path: self.save_table(folder, path, names),
        )
