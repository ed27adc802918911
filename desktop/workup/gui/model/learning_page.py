"""The one place for learning from cases: update the tables with new ones, or refit them to all."""

import math
from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from workup.gui.dialogs.table_source import TableSource, list_columns
from workup.gui.jobs import Worker
from workup.gui.model.editor_bar import EditorPage
from workup.gui.model.running import Running
from workup.gui.model.validation_results import fill
from workup.gui.widgets.card import Card
from workup.gui.widgets.controls import combo_box, line_edit
from workup.gui.widgets.layouts import column, container, lay_out, row
from workup.gui.widgets.text import Note, button, label, tooltip
from workup.gui.widgets.text_table import TextTable
from workup.gui.workspace import Workspace
from workup.learning.updating.update import Updated, WeightNeeded, updating
from workup.model.errors import WorkupError
from workup.model.setup import Setup
from workup.tables.table import number_in
from workup.wording.conflicts import check_sentences, conflict_headline, conflict_rows
from workup.wording.update import BLEND, blended, change_rows, headline, warnings, with_caveat

_ABOUT = (
    "Choose a folder of cases, or a table with a row for each. Cells may be empty, and columns missing.\n"
    "The more cases a figure already rests on, the less it moves. You can undo the update."
)
_LEAVE = "Keep the model's own figures where they conflict"
_REFITTING = "Learns the model again from one table of all its cases, old and new."
_LEAVING = "For a table that does not have the usual mix of diagnoses, such as a case-control study."


class LearningPage(EditorPage):
    """An update goes into the draft. Its summary stays while the draft is the model that it made."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._shown_for: Setup | None = None
        self.result: Updated | None = None
        self._repeat: Callable[[list[str]], Iterator[float | Updated]]
        """Makes the last update again from the model before it, with these tables left too."""
        self.source = TableSource(worker := Worker(workspace.controller))
        self.refit = button("Or refit it from a table of all cases…", "link", on_click=workspace.refit)
        self.refit.setToolTip(tooltip(_REFITTING))
        heading = label("Update the model with new cases.", "heading", centred=True)
        texts = heading, label(_ABOUT, "muted", wrap=True, centred=True)
        self.empty = container(column(None, *texts, row(None, self.refit, None), None, spacing=12), sides=60)
        self.running = running = Running(
            self._choices(), self._results(), self.empty, worker, "Update", "Progress of the update"
        )
        card = Card("Learn from cases")
        card.hold(running.layout)
        lay_out(self, column(card))
        self.source.cleared.connect(self._show_table)
        self.source.read.connect(self._show_table)
        self.source.failed.connect(running.tell)
        running.run.clicked.connect(self._start)
        self.weight.returnPressed.connect(self._start)
        self.draft.changed.connect(self._follow)
        workspace.controller.started.connect(running.stop)
        self._show_table()
        self._follow()

    def _choices(self) -> QWidget:
        self.weight = line_edit("Cases that a figure without a sample size is worth")
        self.weight.setFixedWidth(70)
        self.count = combo_box("Count column")
        self.count.setFixedWidth(170)
        self.only_sized = QCheckBox("Leave those figures as they are")
        self.only_sized.toggled.connect(self.weight.setDisabled)
        self.leave_prevalence = QCheckBox("Leave the prevalence as it is")
        self.leave_prevalence.setToolTip(tooltip(_LEAVING))
        asked = (label("A figure without a sample size is worth"), self.weight, label("cases."))
        self.question = container(row(*asked, self.only_sized, None))
        self._options = container(
            row(label("Count column", "muted"), self.count, self.leave_prevalence, None)
        )
        self.question.hide()
        return container(column(self.source, self._options, self.question))

    def _results(self) -> QWidget:
        self.headline, self.warning = label(role="heading", wrap=True), Note(tone="warning")
        self.changes, self.notes = TextTable("The figures that moved most"), QPlainTextEdit()
        self.notes.setAccessibleName("Notes on the update")
        self.notes.setReadOnly(True)
        self.notes.setTabChangesFocus(True)
        self.notes.setMaximumHeight(90)
        self.conflict, self.conflicts = Note("title", "warning"), TextTable("Figures in conflict")
        self.leave_conflicts = button(_LEAVE, "link", on_click=self._leave_conflicts)
        self.leave_conflicts.setToolTip(tooltip(f"{BLEND} This repeats the update without their tables."))
        self.list_conflicts = button("List the conflicts", "link")
        self.list_conflicts.setCheckable(True)
        self.list_conflicts.toggled.connect(self._list_conflicts)
        self._remedies = container(row(self.leave_conflicts, self.list_conflicts, None, spacing=16))
        self.conflicts.hide()
        above = (self.conflict, self._remedies, (self.conflicts, 100), self.headline, self.warning)
        return container(column(*above, (self.changes, 1), self.notes))

    def _list_conflicts(self, listed: bool) -> None:
        self.conflicts.setVisible(listed)
        self.list_conflicts.setText(f"{'Hide' if listed else 'List'} the conflicts")

    def _show_table(self) -> None:
        list_columns(self.count, self.source.table, counts=True)
        self._options.setVisible(self.source.table is not None)
        self.running.tell("")

    def _follow(self) -> None:
        setup = self.draft.setup
        if setup is self._shown_for:
            return
        self._shown_for = setup
        self.running.stop()
        self.running.tell("")
        current = self.result is not None and self.result.setup.network is setup.network
        self.running.show_results(current)
        self.refit.setVisible(setup.training is not None)
        if not current:
            self.question.hide()

    def _start(self) -> None:
        setup, table, count = self.draft.setup, self.source.table, self.count.currentData()
        if table is None:
            self.running.tell("Choose or paste a table of new cases first.")
            return
        if self.result and self.result.table is table and self.result.setup.network is setup.network:
            self.running.tell("These cases are in the model now. Undo the update to make it another way.")
            return
        weight = None
        if not self.question.isHidden():
            weight = math.inf if self.only_sized.isChecked() else number_in(self.weight.text().strip())
        conditions = [condition.variable for condition in setup.weighed]
        leave = [v.name for v in setup.network.ancestral(conditions)] * self.leave_prevalence.isChecked()
        self._repeat = lambda more: updating(setup, table, weight, count, [*leave, *more])
        self._run([])

    def _leave_conflicts(self) -> None:
        assert self.result
        self._run(blended(self.result))

    def _run(self, also_left: list[str]) -> None:
        self.running.start(partial(self._repeat, also_left), self._adopt, "Updating…", self._explain)

    def _explain(self, error: WorkupError) -> str:
        if not isinstance(error, WeightNeeded):
            return str(error)
        self.question.show()
        self.running.stop()
        self.weight.setFocus()
        return f"{error.cause} Type how many cases each figure is worth, such as 50, and choose Update."

    def _adopt(self, result: Updated) -> None:
        self.result = result = with_caveat(result)
        conflicts = result.check.conflicts
        self.conflict.tell(conflict_headline(conflicts))
        fill(self.conflicts, conflict_rows(conflicts))
        self.leave_conflicts.setVisible(bool(blended(result)))
        self.list_conflicts.setVisible(len(conflicts) > 1)
        self.list_conflicts.setChecked(False)
        self._remedies.setVisible(bool(conflicts))
        self.headline.setText(headline(result))
        self.warning.tell("\n".join(warnings(result)))
        self.changes.show_rows(*change_rows(result))
        self.notes.setPlainText("\n".join([*result.remarks, *check_sentences(result.check)]))
        self.question.hide()
        self.draft.change(f"Update with {result.table.name}", lambda _: result.setup)
        self.running.show_results(True)  # also if no case was new, which leaves the draft as it is
