"""Runs several strategies on the same cases, and shows what each costs and how often it is right."""

from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHeaderView, QProgressBar, QWidget

from workup.advice.simulation.compare import comparison
from workup.advice.simulation.results import Comparison
from workup.building.past_subjects import past_subjects
from workup.cases.case import Case
from workup.charts.strategies import StrategiesChart
from workup.formats.tables import Table
from workup.gui.controller import Controller
from workup.gui.dialogs.compare_choices import CompareChoices
from workup.gui.jobs import Job, Worker
from workup.gui.plot_saving import offer_saving
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.text import Line, button, label, set_tone
from workup.gui.widgets.text_table import TextTable
from workup.model.errors import WorkupError
from workup.wording.comparison import HEADINGS, basis_sentence, policy_row
from workup.wording.numbers import counted

_EMPTY = (
    "Each strategy works up the same cases, until the decision is settled.\n"
    "You can go on with your case while they run."
)
_CURVES = "The lines show every case cut off at a rising limit of cost."
_PROGRESS_STEPS = 1000
_MOST_ROWS = 6


class CompareDialog(QDialog):
    """Show it with `show()`. Each run takes the case as it then stands, and another case closes it."""

    def __init__(self, parent: QWidget, controller: Controller, worker: Worker) -> None:
        super().__init__(parent)
        self.setWindowTitle("Compare strategies")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._controller, self._worker = controller, worker
        self._job: Job | None = None
        self.cores = -1
        self.choices, self.table = CompareChoices(worker), TextTable("Figures for each strategy")
        self.results, self.empty = QWidget(), label(_EMPTY, "muted")
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.chart, self.basis = StrategiesChart(self.results), label(role="caption", wrap=True)
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        lay_out(self.results, column(self.table, (self.chart, 1), self.basis, spacing=6))
        self.progress, self.message = QProgressBar(), label(wrap=True)
        self.progress.setAccessibleName("Progress of the comparison")
        self.progress.setTextVisible(False)
        self.run, self.cancel = button("Compare", "primary"), button("Cancel")
        self.close_button = button("Close")
        self.run.setDefault(True)
        heading = Line(f"Compare strategies: {controller.case.setup.title}".removesuffix(": "), "heading")
        buttons = row(
            (self.message, 1), (self.progress, 2), self.cancel, self.close_button, self.run, spacing=12
        )
        lay_out(
            self,
            column(heading, self.choices, (self.results, 1), (self.empty, 1), buttons, spacing=12),
            20,
            16,
        )
        self.resize(960, 660)
        offer_saving(self, self._tell)
        self.choices.failed.connect(self._tell)
        self.run.clicked.connect(self._start)
        self.cancel.clicked.connect(self._cancel)
        self.close_button.clicked.connect(self.reject)
        controller.started.connect(self.reject)
        controller.case_changed.connect(self._follow)
        self._follow(controller.case)
        self.results.hide()
        self._stop()

    def done(self, result: int) -> None:
        self.choices.source.cancel()
        self._stop()
        super().done(result)

    def _follow(self, case: Case) -> None:
        self.choices.from_findings.setVisible(bool(case.findings))

    def _start(self) -> None:
        try:
            strategies, cases = self.choices.strategies(), self.choices.cases()
        except WorkupError as error:
            self._tell(str(error))
            return
        case, cores = self._controller.case, self.cores
        if not self.choices.from_findings.isChecked():
            case = replace(case, findings=(), pending=frozenset())
        remarks: list[str] = []

        def show(step: float | Comparison | list[str]) -> None:
            if isinstance(step, Comparison):
                self._show(step, case, isinstance(cases, Table), remarks)
            elif isinstance(step, list):
                remarks.extend(step)
            elif step > 0:
                self.progress.setRange(0, _PROGRESS_STEPS)
                self.progress.setValue(int(step * _PROGRESS_STEPS))

        self._job = self._worker.submit(
            lambda: _steps(case, strategies, cases, cores),
            show,
            lambda error: self._tell(" ".join([str(error), *remarks])),
            self._stop,
        )
        self.results.hide()
        self.empty.show()
        self.progress.setRange(0, 0)
        self._tell("Comparing…", "")
        self._show_running()

    def _cancel(self) -> None:
        self._stop()
        self._tell("Cancelled.", "")

    def _stop(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = None
        self._show_running()

    def _show_running(self) -> None:
        running = self._job is not None
        arriving, leaving = (self.cancel, self.run) if running else (self.run, self.cancel)
        arriving.show()
        if leaving.hasFocus():
            arriving.setFocus()
        leaving.hide()
        self.progress.setVisible(running)
        self.choices.setEnabled(not running)

    def _show(self, result: Comparison, case: Case, past: bool, remarks: list[str]) -> None:
        table, rows = self.table, [policy_row(name, own) for name, own in result.policies.items()]
        table.show_rows(HEADINGS, rows, range(1, len(HEADINGS)))
        # Half a row shows that there are more.
        body = min(len(rows), _MOST_ROWS + 0.5) * table.verticalHeader().defaultSectionSize()
        table.setFixedHeight(int(body) + table.horizontalHeader().sizeHint().height() + 10)
        self.chart.show_comparison(result, case.setup.cost_unit)
        start = f"From {counted(len(case.findings), 'finding')} on." if case.findings else ""
        self.basis.setText(" ".join(filter(None, [start, basis_sentence(result, case, past), _CURVES])))
        self._tell(" ".join(remarks))
        self.empty.hide()
        self.results.show()

    def _tell(self, text: str, tone: str = "warning") -> None:
        self.message.setText(text)
        set_tone(self.message, tone)


def _steps(
    case: Case, strategies: list[str], cases: int | Table | None, cores: int
) -> Iterator[float | Comparison | list[str]]:
    """Remarks on the table, if there is one; then the progress; then the result."""
    if isinstance(cases, Table):
        subjects, remarks = past_subjects(case, cases)
        yield remarks
        yield from comparison(case, strategies, subjects, cores)
    else:
        yield from comparison(case, strategies, cases, cores)
