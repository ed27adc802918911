"""Learns the open model again from a newer table, and shows what changed before it is used."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

from workup.building.from_table import save
from workup.building.recipe import Built, Kind
from workup.building.refitting import new_columns, refit
from workup.formats.files import kept_sentence
from workup.formats.opening import SETUP_EXTENSION
from workup.formats.tables import Table
from workup.gui.dialogs.form import FormDialog
from workup.gui.dialogs.save_as import ask_where
from workup.gui.dialogs.table_source import TableSource
from workup.gui.jobs import NO_JOB, Worker
from workup.gui.widgets.text import button
from workup.gui.wizard.review import Review
from workup.model.errors import WorkupError
from workup.model.setup import Setup

_EXPLANATION = "The probabilities are learned again. Costs, thresholds, stop rules and labels are kept."


class RefitDialog(FormDialog):
    """`start` is given the new model, and whether it is in no file."""

    def __init__(
        self, parent: QWidget, worker: Worker, setup: Setup, start: Callable[[Setup, bool], None]
    ) -> None:
        super().__init__(parent, "Refit from a table", _EXPLANATION, "Start a case")
        self._worker, self._setup, self._start = worker, setup, start
        self._job = NO_JOB
        self._table: Table | None = None
        self._saved: Built | None = None
        self._saving = False
        self.built: Built | None = None
        self.source, self.review = TableSource(worker), Review()
        self.add_new = QCheckBox("Make tests of the columns that the model does not have")
        self.save = button("Save as a setup…")
        self.hold(self.source, self.add_new, (self.review, 1), beside=self.save)
        self.resize(940, 660)
        self.source.cleared.connect(self._clear)
        self.source.read.connect(self._refit)
        self.source.failed.connect(self._refuse)
        self.add_new.clicked.connect(lambda: self._table and self._refit(self._table))
        self.save.clicked.connect(self._ask_where)
        self._clear()

    def apply(self) -> None:
        if self.built:
            self._start(self.built.setup, self.built is not self._saved)

    def save_to(self, path: Path) -> None:
        built, table = self.built, self._table
        if built is None or table is None:
            return

        def finish(kept: Path | None) -> None:
            self._saved = built
            copy = f" {kept_sentence(Path(kept.name))}" if kept else ""
            self.error.tell(f"Saved {path.name}, and its network beside it.{copy}", "good")

        self._mark_saving(True)
        self._worker.run(
            lambda: save(built.setup, table, path), finish, lambda error: self.error.tell(str(error))
        ).on_end = lambda: self._mark_saving(False)

    def done(self, result: int) -> None:
        if not self._saving:  # or nobody would hear that it failed
            self.source.cancel()
            self._job.cancel()
            super().done(result)

    def _mark_saving(self, saving: bool) -> None:
        self._saving = saving
        self._enable()

    def _enable(self) -> None:
        for control in (self.save, self.confirm):
            control.setEnabled(self.built is not None and not self._saving)

    def _clear(self) -> None:
        self._table = None
        self.add_new.setChecked(False)
        self.add_new.hide()
        self._forget("Choose the newer table", "It needs all the cases to learn from, not only the latest.")

    def _forget(self, headline: str, text: str = "", tone: str = "") -> None:
        self._job.cancel()
        self.built = None
        self.error.clear()
        self.review.say(headline, text, tone)
        self._enable()

    def _refit(self, table: Table) -> None:
        self._table, setup, add = table, self._setup, self.add_new.isChecked()
        self._forget("Refitting the model…")

        def work() -> tuple[Built, bool]:
            new = new_columns(setup, table)
            return refit(setup, table, add=new if add else ()), bool(new)

        self._job = self._worker.run(work, lambda result: self._show(*result), self._refuse)

    def _show(self, built: Built, has_new_columns: bool) -> None:
        self.built = built
        self.add_new.setVisible(has_new_columns)
        self.review.show_built(built, Kind.CASES)
        self._enable()

    def _refuse(self, cause: WorkupError | str) -> None:
        self._forget("Not refitted", str(cause), "warning")

    def _ask_where(self) -> None:
        ask_where(self, "Save as a setup", self._setup.title, {SETUP_EXTENSION: "Setup"}, self.save_to)
