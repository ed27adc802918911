"""What to compare: the strategies, and the cases to run them on."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from workup.advice.criteria import DEFAULT_CRITERION, PLAN, RANKINGS
from workup.evaluation.runner import RANDOM
from workup.evaluation.simulation.compare import DEFAULT_CASES, MOST_CASES
from workup.gui.dialogs.table_source import TableSource
from workup.gui.jobs import Worker
from workup.gui.widgets.controls import combo_box, line_edit, more_choices
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.text import label, literal, tooltip
from workup.model.errors import WorkupError
from workup.model.setup import Setup
from workup.tables.table import Table
from workup.wording.comparison import stand_in_sentence, strategy_sentence, strategy_title

_TICKED = (PLAN, DEFAULT_CRITERION, "ec2")
_WIDEST_NAME = 160
_KINDS = ("Simulated, exact where possible", "Simulated, a number of them", "A table of past cases")
EXACT, DRAWN, PAST = range(3)


class CompareChoices(QWidget):
    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self.ticks = {name: QCheckBox(strategy_title(name)) for name in (*RANKINGS, RANDOM)}
        self.pathway_ticks: dict[str, QCheckBox] = {}
        self._hidden = set[str]()
        self._leading, others = QGridLayout(), QGridLayout()
        for name, tick in self.ticks.items():
            tick.setChecked(name in _TICKED)
        _arrange(others, [tick for name, tick in self.ticks.items() if name not in _TICKED], 7)
        self.kind, self.source = combo_box("Cases", _KINDS), TableSource(worker)
        self.count = line_edit("Number of cases", str(DEFAULT_CASES))
        self.count.setMaximumWidth(90)
        self.otherwise = label(f"Otherwise {DEFAULT_CASES} cases are drawn.", "muted")
        self.from_findings = QCheckBox("Start from this case’s findings")
        cases = row(self.kind, self.otherwise, self.count, (self.source, 100), None, spacing=10)
        self.more, folded = more_choices(column(others, cases, self.from_findings))
        lay_out(self, column(row((self._leading, 1), column(self.more, None)), folded), ends=4)
        self.kind.currentIndexChanged.connect(self._show_kind)
        self._show_kind(EXACT)

    def offer_criteria(self, setup: Setup) -> None:
        """Hides those that would only repeat another's figures."""
        hidden = {name for name in self.ticks if stand_in_sentence(setup, name)}
        for name in hidden ^ self._hidden:
            self.ticks[name].setHidden(name in hidden)
        self._hidden = hidden
        for name, tick in self.ticks.items():
            tick.setToolTip(tooltip(strategy_sentence(setup, name)))

    def list_pathways(self, names: list[str]) -> None:
        """Gives each pathway a tick box. A new pathway starts ticked."""
        for name in self.pathway_ticks.keys() - names:
            (gone := self.pathway_ticks.pop(name)).hide()
            gone.deleteLater()
        for name in (name for name in names if name not in self.pathway_ticks):
            short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _WIDEST_NAME)
            tick = self.pathway_ticks[name] = QCheckBox(literal(short))
            tick.setToolTip(tooltip(f"The pathway “{name}”"))
            tick.setChecked(True)
        _arrange(self._leading, [*self.pathway_ticks.values(), *(self.ticks[name] for name in _TICKED)], 4)

    def strategies(self) -> tuple[list[str], list[str]]:
        """The criteria, and the pathways."""
        criteria, pathways = (
            [name for name, tick in ticks.items() if tick.isChecked()]
            for ticks in (self.ticks, self.pathway_ticks)
        )
        criteria = [name for name in criteria if name not in self._hidden]
        if not (criteria or pathways):
            raise WorkupError("Tick at least one strategy.")
        return criteria, pathways

    def cases(self) -> int | Table | None:
        """None asks for an exact answer where there is one."""
        if self.kind.currentIndex() == EXACT:
            return None
        if self.kind.currentIndex() == PAST:
            return self.source.past_cases()
        try:
            return int(self.count.text().replace(",", ""))
        except ValueError:
            raise WorkupError(
                f"The number of cases must be a whole number from 2 to {MOST_CASES:,}."
            ) from None

    def _show_kind(self, kind: int) -> None:
        for part_kind, part in ((EXACT, self.otherwise), (DRAWN, self.count), (PAST, self.source)):
            part.setVisible(part_kind == kind)


def _arrange(grid: QGridLayout, ticks: list[QCheckBox], to_a_row: int) -> None:
    grid.setHorizontalSpacing(18)
    grid.setColumnStretch(to_a_row, 1)
    for index, tick in enumerate(ticks):
        grid.removeWidget(tick)
        grid.addWidget(tick, *divmod(index, to_a_row))
