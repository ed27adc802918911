"""The ranked table's cells, as text."""

from collections.abc import Collection
from enum import IntEnum
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt

from workup.advice.assessment import Assessment
from workup.advice.criteria import CRITERIA, PLAN
from workup.advice.ranking import ScoredTest
from workup.gui.widgets.text import tooltip
from workup.gui.widgets.text_table import Index
from workup.model.cost_units import headed
from workup.wording.adjustments import MARK
from workup.wording.advice import outcome_sentence
from workup.wording.burdens import harm_and_time, obstacle
from workup.wording.numbers import amount, estimated_percent, percent, score
from workup.wording.plan import (
    NOT_TRIED,
    WORTH_HEADING,
    WORTH_KEY,
    has_prices,
    planned_cost,
    remark_on,
    total_heading,
    total_key,
    worth_paying,
)


class RankingColumn(IntEnum):
    RANK = 0
    TEST = 1
    COST = 2
    WORTH = 3
    FIXES = 4
    """The chance that a repair fixes the problem."""
    EC2 = 5
    VOI = 6
    ESDP = 7
    CHOSEN = 8
    """The ranking's own score, when it is none of the three before."""
    RESULTS = 9


SCORE_COLUMNS = {"ec2": RankingColumn.EC2, "voi": RankingColumn.VOI, "esdp": RankingColumn.ESDP}
_SCORE_IN: dict[int, str] = {column: name for name, column in SCORE_COLUMNS.items()}
_HEADINGS = [
    "",
    "Test",
    "Cost",
    WORTH_HEADING,
    "Fixes it",
    "EC²",
    "VoI",
    "Exp. SDP",
    "",
    "Click the result to enter it",
]
_PLAN_MARKS = f"{NOT_TRIED} marks a test that was not tried.\n≈ marks an estimate."


class RankingCells(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.assessment: Assessment | None = None
        self.tests: tuple[ScoredTest, ...] = ()
        """As shown: best first, except for rows that are pinned."""
        self._ranks: dict[str, int] = {}
        self._out_of_place: set[int] = set()
        self._best_rate = 0.0
        self._texts: dict[tuple[int, int], str] = {}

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
        self._texts.clear()
        self._best_rate = max((self._rate(test) for test in self.tests if test.burden), default=0.0)
        self.endResetModel()

    @property
    def criterion(self) -> str:
        """The criterion whose column is bold: the chosen one or, where it has no scores, its stand-in."""
        if self.assessment is None:
            return ""
        chosen = self.assessment.criterion
        scored = self.assessment.sdp and (chosen == PLAN or not self.assessment.case.setup.repairs)
        return chosen if scored else self.assessment.ranking

    def rank(self, row: int) -> int:
        """The rank, counted from 0, of the test in this row."""
        return self._ranks[self.tests[row].name]

    def row_of(self, rank: int) -> int:
        return next((row for row in range(len(self.tests)) if self.rank(row) == rank), -1)

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.tests)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(RankingColumn)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal or self.assessment is None:
            return None
        criterion = self.criterion_in(section)
        if criterion == PLAN and role == Qt.ItemDataRole.DisplayRole:
            return total_heading(self.assessment.case.setup)
        if section == RankingColumn.TEST and role == Qt.ItemDataRole.DisplayRole:
            return "Step" if self.assessment.case.setup.repairs else _HEADINGS[section]
        if section in (RankingColumn.COST, RankingColumn.WORTH) and role == Qt.ItemDataRole.DisplayRole:
            return headed(_HEADINGS[section], self.assessment.case.setup.cost_unit)
        if (criterion == PLAN or section == RankingColumn.WORTH) and role == Qt.ItemDataRole.ToolTipRole:
            key = f"{total_key(self.assessment)}." if criterion else WORTH_KEY
            return tooltip(f"{key}\n{_PLAN_MARKS}")
        if role == Qt.ItemDataRole.DisplayRole:
            return (
                CRITERIA[criterion].title.split(" (")[0]
                if section == RankingColumn.CHOSEN
                else _HEADINGS[section]
            )
        if role == Qt.ItemDataRole.TextAlignmentRole:
            side = (
                Qt.AlignmentFlag.AlignRight
                if RankingColumn.COST <= section < RankingColumn.RESULTS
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
            if index.column() == RankingColumn.TEST:
                about = setup.test(name).question or setup.network[name].label
                return tooltip(f"{about}\n{self.remark(index.row())}".rstrip())
            return (
                tooltip("Click to change the cost or harm for this case")
                if index.column() == RankingColumn.COST
                else None
            )
        return None

    def shows(self, column: RankingColumn) -> bool:
        """What a test is worth takes the place of the scores that rest on the SDP.

        With repairs, the chance of a fix takes the place of all scores but the ranking's own.
        """
        priced = bool(self.assessment and has_prices(self.assessment.case.setup))
        criterion = self.criterion
        repairs = bool(self.assessment and self.assessment.case.setup.repairs)
        if column == RankingColumn.FIXES:
            return repairs
        if repairs and column in _SCORE_IN:
            return _SCORE_IN[column] == criterion
        if (
            self.assessment
            and self.assessment.sdp is None
            and column in (RankingColumn.EC2, RankingColumn.ESDP, RankingColumn.WORTH)
        ):
            return False
        if column in (RankingColumn.EC2, RankingColumn.ESDP):
            return not priced or self.criterion_in(column) == criterion
        if column == RankingColumn.CHOSEN:
            return bool(criterion) and criterion not in SCORE_COLUMNS
        return priced or column != RankingColumn.WORTH

    def criterion_in(self, column: int) -> str:
        if column == RankingColumn.CHOSEN:
            return self.criterion
        return _SCORE_IN.get(column, "")

    def text(self, row: int, column: int) -> str:
        """Worked out once, since every resize and repaint asks again."""
        if (row, column) not in self._texts:
            self._texts[row, column] = self._text(row, column)
        return self._texts[row, column]

    def _text(self, row: int, column: int) -> str:
        assert self.assessment
        test, exact = self.tests[row], not self.assessment.estimated
        if self.criterion_in(column) not in ("", PLAN, *test.scores):
            return NOT_TRIED
        if column == RankingColumn.ESDP:
            return estimated_percent(test.scores["esdp"], exact)
        if self.criterion_in(column) == PLAN:
            return planned_cost(self.assessment, test.name)
        if column == RankingColumn.FIXES:
            return percent(test.chance_of_fixing) if test.repair else ""
        if column == RankingColumn.WORTH:
            return worth_paying(self.assessment, test)
        if criterion := self.criterion_in(column):
            return score(test.scores[criterion], exact or CRITERIA[criterion].gain is not None)
        if column == RankingColumn.RESULTS:
            return " ".join(outcome_sentence(self.assessment, test, outcome) for outcome in test.outcomes)
        if column == RankingColumn.TEST:
            return self.assessment.case.setup.network[test.name].label
        if column == RankingColumn.COST:
            return amount(test.cost) + MARK * self.assessment.case.is_priced_apart(test.name)
        return str(self.rank(row) + 1)

    def subtext(self, row: int, column: int) -> str:
        """The small line under a cell's text."""
        if column == RankingColumn.COST and self.assessment:
            return harm_and_time(self.tests[row], self.assessment.case.setup.cost_unit)
        return self.remark(row) if column == RankingColumn.TEST else ""

    def bar(self, row: int) -> float:
        """The test's gain per cost and harm, as a share of the best. A free gain counts as the best."""
        test = self.tests[row]
        rate = self._rate(test)
        return rate / self._best_rate if rate and test.burden else float(rate > 0)

    def _rate(self, test: ScoredTest) -> float:
        if self.criterion == PLAN or not test.has_bearing:
            return 0.0
        return max(test.gains[self.criterion], 0) / (test.burden or 1)

    def remark(self, row: int) -> str:
        assert self.assessment
        test = self.tests[row]
        held = row in self._out_of_place and not obstacle(self.assessment.case.setup, test)
        return "held in place" if held else remark_on(self.assessment, test)
