"""What to compare: the strategies, and the cases to run them on."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QGridLayout, QLineEdit, QWidget

from workup.advice.criteria import DEFAULT_CRITERION, PLAN, RANKINGS
from workup.advice.simulation.compare import DEFAULT_CASES, MOST_CASES
from workup.advice.simulation.results import RANDOM
from workup.formats.tables import Table
from workup.gui.dialogs.table_source import TableSource
from workup.gui.jobs import Worker
from workup.gui.widgets.layouts import lay_out, row
from workup.gui.widgets.text import label, tooltip
from workup.model.errors import WorkupError
from workup.wording.comparison import strategy_title

_TICKED = (PLAN, DEFAULT_CRITERION, "ec2", "infogain")
_TO_A_ROW = 5
EXACT, DRAWN, PAST = range(3)


class CompareChoices(QWidget):
    failed = Signal(str)

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self._table: Table | None = None
        grid = QGridLayout()
        grid.setHorizontalSpacing(18)
        grid.setVerticalSpacing(8)
        self.ticks = {name: QCheckBox(strategy_title(name)) for name in (*RANKINGS, RANDOM)}
        for index, (name, tick) in enumerate(self.ticks.items()):
            tick.setChecked(name in _TICKED)
            tick.setToolTip(tooltip(RANKINGS[name].sentence if name in RANKINGS else "Any test, by lot."))
            grid.addWidget(tick, index // _TO_A_ROW, 1 + index % _TO_A_ROW)
        self.kind, self.count, self.source = QComboBox(), QLineEdit(str(DEFAULT_CASES)), TableSource(worker)
        self.kind.addItems(
            ["Simulated, exact where possible", "Simulated, a number of them", "A table of past cases"]
        )
        self.kind.setAccessibleName("Cases")
        self.count.setAccessibleName("Number of cases")
        self.count.setMaximumWidth(90)
        self.otherwise = label(f"Otherwise {DEFAULT_CASES} cases are drawn.", "muted")
        self.from_findings = QCheckBox("Start from this case’s findings")
        grid.addWidget(label("Strategies", "eyebrow"), 0, 0)
        grid.addWidget(label("Cases", "eyebrow"), 2, 0)
        cases = row(self.kind, self.otherwise, self.count, (self.source, 100), None, spacing=10)
        grid.addLayout(cases, 2, 1, 1, _TO_A_ROW + 1)
        grid.addWidget(self.from_findings, 3, 1, 1, _TO_A_ROW)
        grid.setColumnStretch(_TO_A_ROW + 1, 1)
        lay_out(self, grid)
        self.kind.currentIndexChanged.connect(self._show_kind)
        self.source.cleared.connect(lambda: self._keep(None))
        self.source.read.connect(self._keep)
        self.source.failed.connect(self.failed)
        self._show_kind(EXACT)

    def strategies(self) -> list[str]:
        if not (ticked := [name for name, tick in self.ticks.items() if tick.isChecked()]):
            raise WorkupError("Tick at least one strategy.")
        return ticked

    def cases(self) -> int | Table | None:
        """None asks for an exact answer where there is one."""
        if self.kind.currentIndex() == EXACT:
            return None
        if self.kind.currentIndex() == PAST:
            if self._table is None:
                raise WorkupError("Choose or paste a table of past cases first.")
            return self._table
        try:
            return int(self.count.text().replace(",", ""))
        except ValueError:
            raise WorkupError(
                f"The number of cases must be a whole number from 2 to {MOST_CASES:,}."
            ) from None

    def _keep(self, table: Table | None) -> None:
        self._table = table

    def _show_kind(self, kind: int) -> None:
        for own, part in ((EXACT, self.otherwise), (DRAWN, self.count), (PAST, self.source)):
            part.setVisible(own == kind)
