"""Compares the open model with another version of it, and their advice on a table."""

import textwrap
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from workup.formats.case_file import CASE_EXTENSION
from workup.formats.opening import SETUP_EXTENSION, open_case
from workup.gui.dialogs.frames import Dialog
from workup.gui.dialogs.table_source import TableSource
from workup.gui.jobs import NO_JOB
from workup.gui.widgets.controls import progress_bar
from workup.gui.widgets.layouts import column, container, row
from workup.gui.widgets.side_by_side import SideBySideTable
from workup.gui.widgets.text import Line, Note, button, label
from workup.gui.workspace import Workspace
from workup.model.errors import WorkupError
from workup.model.setup import Setup
from workup.reports.changed_advice import ChangedAdvice, changing_advice
from workup.wording.model_changes import ModelChanges, model_changes

_ASK = "Choose the setup file of the other version, or a case that was saved with it."
_ON_TABLE = "To count the decisions that change, choose a table of cases."
_THIS = "This version"
_LONGEST = 400


class VersionsDialog(Dialog):
    """Edits that are not saved count as this version. They are first compared with the saved model."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Compare versions")
        self._setup, self._worker = workspace.draft.setup, workspace.controller.side_worker
        file = workspace.document.stored.model_file
        self._folder = file.path.parent if file else workspace.user_data.recent_folder()
        self._job, self._name = NO_JOB, ""
        self.changes: ModelChanges | None = None
        self.advice: ChangedAdvice | None = None
        self.choose = button("Choose the other version…", on_click=self._ask)
        self.headline, self.message = label(_ASK, "title", wrap=True), Note()
        self.table, self.source = SideBySideTable("What differs"), TableSource(self._worker)
        self.progress, self.notes = progress_bar("Rows compared"), Note("caption")
        self.progress.setRange(0, 100)
        self._cases = container(column(label(_ON_TABLE, "muted"), self.source, self.progress, self.notes))
        top = row((Line(f"Compare versions: {self._setup.title}", "heading"), 1), self.choose)
        close = row(None, button("Close", "primary", on_click=self.reject))
        self.stack(top, self.headline, self.message, (self.table, 1), self._cases, close)
        self.resize(940, 620)
        self._cases.hide()
        self.progress.hide()
        self.source.cleared.connect(self._forget_advice)
        self.source.read.connect(self._count)
        self.source.failed.connect(lambda text: self.message.tell(text, "warning"))
        if workspace.draft.unsaved:
            saved = workspace.document.stored.model
            self._compare("Before the edits", lambda: saved)

    def open_file(self, path: Path) -> None:
        self._compare(path.name, lambda: open_case(path).model)

    def done(self, result: int) -> None:
        self.source.cancel()
        self._job.cancel()
        super().done(result)

    def _ask(self) -> None:
        kinds = f"Setups and cases (*{SETUP_EXTENSION} *{CASE_EXTENSION})"
        dialog = QFileDialog(self, "Choose the other version", str(self._folder), kinds)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(lambda path: self.open_file(Path(path)))
        dialog.open()

    def _compare(self, name: str, other: Callable[[], Setup]) -> None:
        def show(changes: ModelChanges) -> None:
            self.changes = changes
            self._show()
            self._count()

        def fail(error: WorkupError) -> None:
            self.headline.setText(_ASK)
            self._fail(error)

        self.changes, self._name, setup = None, name, self._setup
        self._forget_advice()
        self._job = self._worker.run(lambda: model_changes(other(), setup), show, fail)

    def _forget_advice(self) -> None:
        self._job.cancel()
        self.advice = None
        self.message.tell("")
        self._show()

    def _count(self) -> None:
        def receive(step: float | ChangedAdvice) -> None:
            if isinstance(step, ChangedAdvice):
                self.advice = step
                self._show()
            else:
                self.progress.setValue(int(100 * step))

        if (changes := self.changes) and (table := self.source.table):
            self.progress.setValue(0)
            self.progress.show()
            self._job = self._worker.submit(
                lambda: changing_advice(changes.before, changes.after, table), receive, self._fail
            )

    def _show(self) -> None:
        changes, advice = self.changes, self.advice
        self.progress.hide()
        self._cases.setVisible(changes is not None)
        self.notes.tell(textwrap.shorten(" ".join(advice.notes), _LONGEST, placeholder="…") if advice else "")
        if changes is None:
            self.headline.setText("Comparing…")
            self.table.show_rows([], [])
            return
        self.headline.setText("\n".join([changes.headline, *([advice.headline] if advice else [])]))
        groups = {**(advice.groups if advice else {}), **changes.groups}
        self.table.show_groups([self._name, _THIS], [changes.versions], groups)

    def _fail(self, error: WorkupError) -> None:
        self.progress.hide()
        self.message.tell(str(error), "warning")
