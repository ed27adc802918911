"""Learns the open model again from a newer table, and shows what changed before it is used."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QWidget

from workup.gui.dialogs.frames import FormDialog
from workup.gui.dialogs.setup_saver import SetupSaver
from workup.gui.dialogs.table_source import TableSource
from workup.gui.jobs import NO_JOB, Worker
from workup.gui.widgets.text import button
from workup.gui.wizard.review import Review, review_of
from workup.learning.recipe import Built, TableKind
from workup.learning.refitting import new_columns, refit
from workup.model.errors import WorkupError
from workup.model.setup import Setup
from workup.tables.table import Table

_EXPLANATION = "The probabilities are learned again. Costs, thresholds, stop rules and labels are kept."


class RefitDialog(FormDialog):
    """`start` is given the new model, and whether it is in no file."""

    def __init__(
        self, parent: QWidget, worker: Worker, setup: Setup, start: Callable[[Setup, bool], None]
    ) -> None:
        super().__init__(parent, "Refit from a table", _EXPLANATION, "Start a case")
        self._worker, self._setup, self._start = worker, setup, start
        self._job = NO_JOB
        self._saver = SetupSaver(self, worker, self.error)
        self.built: Built | None = None
        self.source, self.review = TableSource(worker), Review()
        self.add_new = QCheckBox("Make tests of the columns that the model does not have")
        self.save = button("Save as a setup…", on_click=self._ask_where)
        self.hold(self.source, self.add_new, (self.review, 1), beside=self.save)
        self.resize(940, 660)
        self.source.cleared.connect(self._clear)
        self.source.read.connect(self._refit)
        self.source.failed.connect(self._refuse)
        self.add_new.clicked.connect(lambda: self._refit(self.source.table) if self.source.table else None)
        self._saver.busy_changed.connect(self._enable)
        self._clear()

    def apply(self) -> None:
        if self.built:
            self._start(self.built.setup, self.built.setup is not self._saver.saved)

    def done(self, result: int) -> None:
        if not self._saver.busy:
            self.source.cancel()
            self._job.cancel()
            super().done(result)

    def _enable(self) -> None:
        for control in (self.save, self.confirm):
            control.setEnabled(self.built is not None and not self._saver.busy)

    def _clear(self) -> None:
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
        setup, add = self._setup, self.add_new.isChecked()
        self._forget("Refitting the model…")

        def work() -> tuple[Built, bool]:
            new = new_columns(setup, table)
            return refit(setup, table, add=new if add else ()), bool(new)

        self._job = self._worker.run(work, lambda result: self._show(*result), self._refuse)

    def _show(self, built: Built, has_new_columns: bool) -> None:
        self.built = built
        self.add_new.setVisible(has_new_columns)
        self.review.show_review(review_of(built, TableKind.CASES))
        self._enable()

    def _refuse(self, cause: WorkupError | str) -> None:
        self._forget("Not refitted", str(cause), "warning")

    def _ask_where(self) -> None:
        if self.built and self.source.table:
            self._saver.ask_where(self.built.setup, self.source.table)
