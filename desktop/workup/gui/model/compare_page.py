"""Runs criteria and pathways on the same cases, and shows what each costs and what it misses."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from workup.api.arguments import keeping_earlier
from workup.api.results import kept_lines
from workup.casework.case import Case
from workup.evaluation.past_cases import Options, PastCases, cases_to_compare_on
from workup.evaluation.policy_results import Comparison
from workup.evaluation.simulation.compare import comparison
from workup.formats.files import refuse_to_overwrite, write_atomically
from workup.gui.dialogs.save_as import ask_where
from workup.gui.model.compare_choices import CompareChoices
from workup.gui.model.compare_results import CompareResults
from workup.gui.model.running import Running
from workup.gui.paper_choice import page_paper
from workup.gui.plot_saving import offer_saving
from workup.gui.widgets.card import Card
from workup.gui.widgets.text import label
from workup.gui.workspace import Workspace
from workup.learning.held_out_models import refit_to
from workup.model.errors import WorkupError
from workup.model.pathway import Pathway
from workup.reports.comparison import COMPARISON_KINDS, Compared, comparison_file
from workup.tables.table import Table
from workup.wording.validation import remarks_on_comparison

_EMPTY = (
    "Each strategy works up the same cases, to show what it costs and what it misses.\n"
    "Pathways that you open or make are listed here too. You can go on with your case while they run."
)


class ComparePage(Card):
    """Each run takes the case as it then stands. Its result goes once the setup or its pathways change."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Compare strategies")
        self._controller, worker = workspace.controller, workspace.comparing
        self._open, self._user_data = workspace.pathways, workspace.user_data
        self._tell = workspace.tell
        self.shown: Compared | None = None
        self._table: Table | None = None
        self._setup = self._controller.case.setup
        self._compared: dict[str, Pathway] = {}
        self.cores = -1
        self.choices, self.results = CompareChoices(worker), CompareResults()
        self.empty = label(_EMPTY, "muted", wrap=True, centred=True)
        self.running = running = Running(
            self.choices, self.results, self.empty, worker, "Compare", "Progress of the comparison"
        )
        self.hold(running.layout)
        offer_saving(self, running.tell)
        self.choices.source.failed.connect(running.tell)
        running.run.clicked.connect(self._start)
        self.results.export.clicked.connect(self._ask_where)
        self._controller.started.connect(self._clear)
        self._controller.case_changed.connect(self._follow)
        self._open.changed.connect(self._follow_pathways)
        self._follow_pathways()
        self._follow(self._controller.case)
        self._clear()

    def _follow(self, case: Case) -> None:
        self.choices.from_findings.setVisible(bool(case.findings))
        self.choices.offer_criteria(case.setup)
        if case.setup is not self._setup:
            self._setup = case.setup
            self._clear()

    def _follow_pathways(self) -> None:
        now = self._open.by_name()
        self.choices.list_pathways(list(now))
        if any(now.get(name) != pathway for name, pathway in self._compared.items()):
            self._clear()

    def _clear(self) -> None:
        self.running.clear()
        self._compared, self.shown = {}, None

    def _ask_where(self) -> None:
        if shown := self.shown:
            name = f"{shown.case.setup.title} comparison"
            save = partial(self._export, shown, self._table)
            ask_where(self, "Export the comparison", name, COMPARISON_KINDS, save)

    def _export(self, shown: Compared, table: Table | None, path: Path) -> None:
        try:
            refuse_to_overwrite(shown.case.setup.network_source, path, "model")
            if table:
                table.refuse_to_overwrite(path)
            content = comparison_file(shown, path, page_paper(self._user_data))
            with keeping_earlier(path) as kept:
                write_atomically(path, content)
        except WorkupError as error:
            self._tell(str(error), "warning")
        else:
            self._tell(" ".join([f"Exported {path}.", *kept_lines(kept.copy)]), "good")

    def _start(self) -> None:
        try:
            (criteria, names), cases = self.choices.strategies(), self.choices.cases()
        except WorkupError as error:
            self.running.tell(str(error))
            return
        self._clear()
        self._compared = {name: self._open.by_name()[name] for name in names}
        pathways = {name + " (pathway)" * (name in criteria): one for name, one in self._compared.items()}
        case, cores = self._controller.case, self.cores
        if not self.choices.from_findings.isChecked():
            case = replace(case, findings=(), pending=frozenset())
        remarks: list[str] = []

        def steps() -> Iterator[float | Comparison | list[str]]:
            """Remarks on the table, if there is one; then the progress; then the result."""
            chosen: int | PastCases | None
            if isinstance(cases, Table):
                chosen = cases_to_compare_on(case, cases, Options(), refit_to)
                yield remarks_on_comparison(chosen)
            else:
                chosen = cases
            yield from comparison(case, criteria, chosen, cores, pathways=pathways, with_frontier=True)

        def show(step: Comparison | list[str]) -> None:
            if isinstance(step, Comparison):
                self._table = cases if isinstance(cases, Table) else None
                self.shown = Compared(step, case, self._table.name if self._table else None, remarks)
                self.results.show_comparison(self.shown)
                self.running.tell(" ".join(remarks))
                self.running.show_results(True)
            else:
                remarks.extend(step)

        self.running.start(steps, show, "Comparing…", lambda error: " ".join([str(error), *remarks]))
