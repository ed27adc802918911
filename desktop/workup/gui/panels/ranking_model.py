"""The ranked table's cells, as text."""

from enum import IntEnum
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from workup.advice.assessment import Assessment
from workup.advice.criteria import CRITERIA
from workup.advice.ranking import ScoredTest
from workup.gui.widgets.text import tooltip
from workup.wording.advice import outcome_sentence
from workup.wording.numbers import amount, estimated_percent, score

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


class RankingModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.assessment: Assessment | None = None
        self._best_rate = 0.0

    def replace(self, assessment: Assessment | None) -> None:
        self.beginResetModel()
        self.assessment = assessment
        self._best_rate = max((self._rate(test) for test in self.tests if test.cost), default=0.0)
        self.endResetModel()

    @property
    def tests(self) -> tuple[ScoredTest, ...]:
        return self.assessment.tests if self.assessment else ()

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
        if criterion := self.criterion_in(column):
            return score(test.scores[criterion], exact or CRITERIA[criterion].gain is not None)
        if column == Column.RESULTS:
            return " ".join(outcome_sentence(self.assessment, test, outcome) for outcome in test.outcomes)
        if column == Column.TEST:
            return self.assessment.case.setup.network[test.name].label
        return amount(test.cost) if column == Column.COST else str(row + 1)

    def worth(self, row: int) -> float:
        """The test's gain per cost, as a share of the best. A free test with a gain counts as the best."""
        test = self.tests[row]
        rate = self._rate(test)
        return rate / self._best_rate if rate and test.cost else float(rate > 0)

    def _rate(self, test: ScoredTest) -> float:
        assert self.assessment
        return max(test.gains[self.assessment.criterion], 0) / (test.cost or 1) if test.has_bearing else 0.0

    def remark(self, row: int) -> str:
        test = self.tests[row]
        if not test.has_bearing:
            return "has no bearing"
        return "over budget" if not test.affordable else "ask first" if test.ask_first else ""
