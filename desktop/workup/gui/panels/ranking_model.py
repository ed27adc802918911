"""The ranked table's cells, as text."""

from collections.abc import Collection
from enum import IntEnum
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from workup.advice.assessment import Assessment
from workup.advice.criteria import CRITERIA, PLAN
from workup.advice.ranking import ScoredTest
from workup.gui.widgets.text import tooltip
from workup.wording.advice import outcome_sentence
from workup.wording.numbers import amount, estimated_percent, score
from workup.wording.plan import COST_HEADING, NOT_TRIED, planned_cost

Index = QModelIndex | QPersistentModelIndex


class Column(IntEnum):
    RANK = 0
    TEST = 1
    COST = 2
    EC2 = 3
    VOI = 4
    ESDP = 5
    CHOSEN = 6
    """The ranking's own score, when it is none of the three before."""
    RESULTS = 7


SCORE_COLUMNS = {"ec2": Column.EC2, "voi": Column.VOI, "esdp": Column.ESDP}
_HEADINGS = ["", "Test", "Cost", "EC²", "VoI", "Exp. SDP", "", "Click the result to enter it"]
_ABOUT_THE_PLAN = (
    "Look-ahead: the expected cost of all tests until the decision is settled, if this one is next. "
    f"Lower is better.\n{NOT_TRIED} marks a test that was not tried.\n≈ marks a rough estimate. The best "
    "one-step choice then stays first unless another is clearly cheaper."
)


class RankingModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.assessment: Assessment | None = None
        self.tests: tuple[ScoredTest, ...] = ()
        """As shown: best first, except for rows that are pinned."""
        self._ranks: dict[str, int] = {}
        self._out_of_place: set[int] = set()
        self._best_rate = 0.0

    def replace(self, assessment: Assessment | None, pinned: Collection[int] = ()) -> None:
        """The tests in the `pinned` rows stay there, and the others are ranked around them."""
        self.beginResetModel()
        ranked = assessment.tests if assessment else ()
        self._ranks = {test.name: rank for rank, test in enumerate(ranked)}
        held = {row: self._ranks[self.tests[row].name] for row in pinned}
        self._out_of_place = {row for row, rank in held.items() if row != rank}
        free = (rank for rank in range(len(ranked)) if rank not in held.values())
        self.tests = tuple(ranked[held[row] if row in held else next(free)] for row in range(len(ranked)))
        self.assessment = assessment
        self._best_rate = max((self._rate(test) for test in self.tests if test.cost), default=0.0)
        self.endResetModel()

    def rank(self, row: int) -> int:
        """From 0."""
        return self._ranks[self.tests[row].name]

    def row_of(self, rank: int) -> int:
        return next((row for row in range(len(self.tests)) if self.rank(row) == rank), -1)

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.tests)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(Column)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal or self.assessment is None:
            return None
        criterion = self.criterion_in(section)
        if criterion == PLAN and role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return COST_HEADING if role == Qt.ItemDataRole.DisplayRole else tooltip(_ABOUT_THE_PLAN)
        if role == Qt.ItemDataRole.DisplayRole:
            return (
                CRITERIA[criterion].title.split(" (")[0] if section == Column.CHOSEN else _HEADINGS[section]
            )
        if role == Qt.ItemDataRole.TextAlignmentRole:
            side = (
                Qt.AlignmentFlag.AlignRight
                if Column.COST <= section < Column.RESULTS
                else Qt.AlignmentFlag.AlignLeft
            )
            return side | Qt.AlignmentFlag.AlignVCenter
        if role == Qt.ItemDataRole.ToolTipRole and criterion:
            return tooltip(
                f"{CRITERIA[criterion].title}: {CRITERIA[criterion].sentence}\n≈ marks an estimate."
            )
        return None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.text(index.row(), index.column())
        if role == Qt.ItemDataRole.ToolTipRole and self.assessment:
            name, setup = self.tests[index.row()].name, self.assessment.case.setup
            if index.column() == Column.TEST:
                return tooltip(setup.test(name).question or setup.network[name].label)
            return tooltip("Click to change the cost") if index.column() == Column.COST else None
        return None

    def criterion_in(self, column: int) -> str:
        if column == Column.CHOSEN and self.assessment:
            return self.assessment.criterion
        return next((name for name, own in SCORE_COLUMNS.items() if own == column), "")

    def text(self, row: int, column: int) -> str:
        assert self.assessment
        test, exact = self.tests[row], self.assessment.sdp.exact
        if column == Column.ESDP:
            return estimated_percent(test.scores["esdp"], exact)
        if self.criterion_in(column) == PLAN:
            return "…" if self.assessment.awaits_plan else planned_cost(self.assessment, test.name)
        if criterion := self.criterion_in(column):
            return score(test.scores[criterion], exact or CRITERIA[criterion].gain is not None)
        if column == Column.RESULTS:
            return " ".join(outcome_sentence(self.assessment, test, outcome) for outcome in test.outcomes)
        if column == Column.TEST:
            return self.assessment.case.setup.network[test.name].label
        return amount(test.cost) if column == Column.COST else str(self.rank(row) + 1)

    def worth(self, row: int) -> float:
        """The test's gain per cost, as a share of the best. A free test with a gain counts as the best."""
        test = self.tests[row]
        rate = self._rate(test)
        return rate / self._best_rate if rate and test.cost else float(rate > 0)

    def _rate(self, test: ScoredTest) -> float:
        assert self.assessment
        if self.assessment.criterion == PLAN or not test.has_bearing:
            return 0.0
        return max(test.gains[self.assessment.criterion], 0) / (test.cost or 1)

    def remark(self, row: int) -> str:
        test = self.tests[row]
        if not test.has_bearing:
            return "has no bearing"
        if not test.affordable:
            return "over budget"
        return "held in place" if row in self._out_of_place else "ask first" if test.ask_first else ""
