"""Follows the advice on a table of past cases, and shows how often it was right."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from workup.casework.case import Case
from workup.casework.setup_changes import setup_changes
from workup.evaluation.past_cases import can_refit
from workup.evaluation.validation.results import Validated
from workup.evaluation.validation.validate import NOT_WITH_REPAIRS, record_of, validating
from workup.gui.dialogs.save_as import ask_where
from workup.gui.jobs import Worker
from workup.gui.model.running import Running
from workup.gui.model.validation_choices import ValidationChoices
from workup.gui.model.validation_results import ValidationResults
from workup.gui.paper_choice import page_paper
from workup.gui.plot_saving import offer_saving
from workup.gui.widgets.card import Card
from workup.gui.widgets.layouts import column, container, row
from workup.gui.widgets.text import button, label, tooltip
from workup.gui.workspace import Workspace
from workup.learning.held_out_models import refit_to
from workup.model.errors import WorkupError
from workup.model.setup import Setup
from workup.reports.model_report import MODEL_REPORT_KINDS, write_model_report
from workup.reports.paths_table import write_paths
from workup.tables.table import Table
from workup.wording.citation import citation

_ABOUT = (
    "Choose a folder of cases, or a table with a column for each test and one for the true diagnosis.\n"
    "Workup follows its own advice on each row until it stops, and counts how often it was right."
)
_EXPORT = "Export the model report…"
_KEEPING = "Saves a summary and any conflicts in the setup, which the report of each case then cites."

_OTHER_NETWORK = (
    "This case is shown with the model that was refitted without it. New case returns to the model itself."
)


class ValidationPage(Card):
    """Its result stays while the model does, and while a row is open under the model of its fold."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Validation")
        self._controller, self._document = workspace.controller, workspace.document
        self._open_beside, self._user_data = workspace.open_beside, workspace.user_data
        self._setup = self._controller.case.model
        self._table: Table | None = None
        self.result: Validated | None = None
        self.choices = ValidationChoices(worker := Worker(self._controller))
        self.results = ValidationResults()
        self.about = label(role="muted", wrap=True, centred=True)
        self.status, self.known = (
            label(role="heading", wrap=True, centred=True),
            label(wrap=True, centred=True),
        )
        texts = self.status, self.known, self.about
        self.export_as_it_is = button(_EXPORT, on_click=self._ask_where_report)
        self.empty = container(
            column(None, *texts, row(None, self.export_as_it_is, None), None, spacing=12), sides=140
        )
        self.save_paths = button("Save the paths…", on_click=self._ask_where_paths)
        self.export = button(_EXPORT, on_click=self._ask_where_report)
        self.keep = button("Keep with the model…", on_click=self._keep)
        self.keep.setToolTip(tooltip(_KEEPING))
        commands = row(None, self.save_paths, self.export, self.keep)
        finished = container(column((self.results, 1), commands, spacing=2))
        self.running = running = Running(
            self.choices, finished, self.empty, worker, "Validate", "Progress of the validation"
        )
        self.hold(running.layout)
        offer_saving(self, running.tell)
        self.choices.source.failed.connect(running.tell)
        for signal in (self.choices.source.cleared, self.choices.source.read):
            signal.connect(lambda: running.tell(""))
        running.run.clicked.connect(self._start)
        self.results.rows.chosen.connect(self._open_row)
        self._controller.case_changed.connect(self._follow)
        self._controller.started.connect(self._follow_closing)
        self._clear()

    def _follow(self, case: Case) -> None:
        setup = case.model
        refitted = {path.setup for path in self.result.paths} - {self.result.setup} if self.result else set()
        if any(_same_model(setup, one) for one in refitted):
            return
        before, self._setup = self._setup, setup
        if _same_model(before, setup):
            self._show_known()
        else:
            self._clear()

    def _follow_closing(self) -> None:
        if self._controller.history is None:
            self._clear()

    def _clear(self) -> None:
        self.running.clear()
        self.result = None
        self._show_known()

    def _show_known(self) -> None:
        cited = citation(self._setup)
        self.status.setText(cited.headline)
        self.known.setText(cited.text)
        self.known.setVisible(cited.status != "none")
        self.choices.offer_folds(can_refit(self._setup))
        self.about.setText(NOT_WITH_REPAIRS if self._setup.repairs else _ABOUT)
        self.choices.setVisible(not self._setup.repairs)
        if self._setup.repairs:
            self.running.run.hide()

    def _start(self) -> None:
        try:
            table, options = self.choices.chosen()
        except WorkupError as error:
            self.running.tell(str(error))
            return
        setup, self._table = self._setup, table
        self.running.show_results(False)
        self.running.start(lambda: validating(setup, table, options, refit_to), self._show, "Validating…")

    def _show(self, result: Validated) -> None:
        self.result = result
        self.results.show_result(result)
        self.running.tell("")
        self.running.show_results(True)

    def _open_row(self, number: int) -> None:
        assert self.result
        case = self.result.case(number)
        current = _same_model(case.setup, self._setup)  # which may have had its validation kept since
        self._open_beside(
            case.with_setup(self._setup) if current else case, "" if current else _OTHER_NETWORK
        )

    def _keep(self) -> None:
        assert self.result
        self._document.keep_validation(record_of(self.result))

    def _ask_where_paths(self) -> None:
        assert self.result
        self._save("paths", {".csv": "CSV", ".xlsx": "Excel workbook"}, partial(write_paths, self.result))

    def _ask_where_report(self) -> None:
        setup = self.result.setup if self.result else self._setup
        write = partial(write_model_report, setup, self.result, paper=page_paper(self._user_data))
        self._save("model report", MODEL_REPORT_KINDS, write)

    def _save(self, what: str, kinds: Mapping[str, str], write: Callable[[Path], None]) -> None:
        table = self._table

        def save(path: Path) -> None:
            try:
                if table:
                    table.refuse_to_overwrite(path)
                write(path)
            except WorkupError as error:
                self.running.tell(str(error))
            else:
                self.running.tell(f"Saved the {what} as {path}.", "good")

        ask_where(self, f"Save the {what}", f"{self._setup.title} {what}", kinds, save)


def _same_model(one: Setup, other: Setup) -> bool:
    return not setup_changes(replace(one, validation=other.validation), other)
