"""The ranked table. One click, or Enter, on a result enters it."""

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QEnterEvent,
    QFocusEvent,
    QFontMetrics,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QTableView,
    QToolTip,
)

from workup.advice.assessment import Assessment
from workup.gui.cards.ranking_painting import SUBTEXT_SCALE, CellPainter
from workup.gui.cards.ranking_rows import RankingCells, RankingColumn
from workup.gui.cards.result_chips import Chip, chips_in
from workup.gui.widgets.text import scaled, tooltip
from workup.gui.widgets.text_table import Index
from workup.wording.advice import outcome_sentence

_MEASURED_ROWS = 80


class RankingTable(QTableView):
    result_chosen = Signal(str, str)
    menu_wanted = Signal(str, QPoint)
    checklist_wanted = Signal(str, QPoint)
    cost_wanted = Signal(str, QPoint)
    selected = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.ranking = RankingCells(self)
        self.accepts_results = True
        """False while the table shows old advice."""
        self.hovered: tuple[int, int] | None = None
        self.keyboard_chip: int | None = None
        self._pressed: tuple[int, int] | None = None
        self._pointer: QPoint | None = None
        self._keyed = False
        """Whether a key was used on this ranking. Focus says too little: a click leaves it here too."""
        self.setModel(self.ranking)
        self.setItemDelegate(CellPainter(self, self.ranking, self._lit_chips))
        self.setAccessibleName("Tests, best first")
        self.setAccessibleDescription(
            "Left and Right pick a result, Enter enters it, Space opens the test's menu."
        )
        self.setShowGrid(False)
        self.setMouseTracking(True)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 14)
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setMinimumSectionSize(10)
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setSectionsClickable(False)
        self.setMinimumHeight(
            3 * self.verticalHeader().defaultSectionSize() + self.fontMetrics().height() + 8
        )

    def show_assessment(self, assessment: Assessment | None) -> None:
        before = self.ranking.assessment
        if (
            before
            and assessment
            and before.current is assessment.current
            and before.criterion == assessment.criterion
        ):
            self._reorder(assessment)
            return
        self._pressed = self.keyboard_chip = None
        self._keyed = False
        self.ranking.replace(assessment)
        for column in RankingColumn:
            self.setColumnHidden(column, not self.ranking.shows(column))
        self._size_columns()
        self.setCurrentIndex(self.ranking.index(0, RankingColumn.TEST))
        self.verticalScrollBar().setValue(0)

    def _reorder(self, assessment: Assessment) -> None:
        """Shows a refined ranking of the same tests. Rows under the pointer or keyboard stay in place."""
        ranking, row, scrolled = self.ranking, self.currentIndex().row(), self.verticalScrollBar().value()
        pinned = {
            -1 if self._pointer is None else self.rowAt(self._pointer.y()),
            self._pressed[0] if self._pressed else -1,
            row if self._keyed else -1,
        } - {-1}
        chosen = ranking.tests[row].name if row >= 0 and (self._keyed or ranking.rank(row)) else None
        ranking.replace(assessment, pinned)
        if not pinned:  # other widths would move the results sideways
            self._size_columns()
        rank = next((rank for rank, test in enumerate(assessment.tests) if test.name == chosen), 0)
        self.setCurrentIndex(ranking.index(ranking.row_of(rank), RankingColumn.TEST))
        self.verticalScrollBar().setValue(scrolled)

    def _unpin(self) -> None:
        assessment = self.ranking.assessment
        if assessment and any(self.ranking.rank(row) != row for row in range(len(assessment.tests))):
            self._reorder(assessment)

    def chips(self, row: int) -> list[Chip]:
        assert self.ranking.assessment
        cell = self.visualRect(self.ranking.index(row, RankingColumn.RESULTS))
        return chips_in(cell, self.ranking.assessment, self.ranking.tests[row], self.font())

    def _lit_chips(self, row: int) -> list[tuple[Chip, bool]]:
        keyed = self.keyboard_chip if row == self.currentIndex().row() else None
        return [(chip, self.hovered == (row, i) or keyed == i) for i, chip in enumerate(self.chips(row))]

    def _size_columns(self) -> None:
        bold = QFontMetrics(scaled(self.font(), bold=True))
        heading = QFontMetrics(scaled(self.font(), 0.93, bold=True))
        small = QFontMetrics(scaled(self.font(), SUBTEXT_SCALE))
        padding = 13 if self.viewport().width() < 1200 else 32
        rows = range(min(len(self.ranking.tests), _MEASURED_ROWS))
        for column in list(RankingColumn)[: RankingColumn.RESULTS]:
            title = self.ranking.headerData(column, Qt.Orientation.Horizontal) or ""
            texts = [self.ranking.text(row, column) for row in rows]
            if column == RankingColumn.RANK:
                texts.append(str(len(self.ranking.tests)))
            below = (small.horizontalAdvance(self.ranking.subtext(row, column)) for row in rows)
            width = max([heading.horizontalAdvance(title), *map(bold.horizontalAdvance, texts), *below])
            width += padding
            if column == RankingColumn.TEST:
                width = max(min(width, self.viewport().width() * 19 // 100), 100)
            self.setColumnWidth(column, width)

    def _chip_at(self, position: QPoint) -> tuple[int, int] | None:
        if (row := self.rowAt(position.y())) < 0:
            return None
        return next(
            ((row, i) for i, chip in enumerate(self.chips(row)) if chip.area.contains(position)), None
        )

    def _sentence_at(self, position: QPoint) -> str:
        found, assessment = self._chip_at(position), self.ranking.assessment
        if not (found and assessment and (outcome := self.chips(found[0])[found[1]].outcome)):
            return ""
        return outcome_sentence(assessment, self.ranking.tests[found[0]], outcome)

    def _choose(self, row: int, place: int) -> None:
        chip, name = self.chips(row)[place], self.ranking.tests[row].name
        if chip.outcome:
            self.result_chosen.emit(name, chip.outcome.state)
        else:
            wanted = self.checklist_wanted if chip.opens_checklist else self.menu_wanted
            wanted.emit(name, self.viewport().mapToGlobal(chip.area.bottomLeft()))

    def _below(self, row: int, column: RankingColumn) -> QPoint:
        return self.viewport().mapToGlobal(self.visualRect(self.ranking.index(row, column)).bottomLeft())

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid():
            self.selected.emit(self.ranking.tests[current.row()].name)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._size_columns()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.hovered = self._pointer = None
            self._unpin()
            self.viewport().update()
        elif isinstance(event, QEnterEvent | QMouseEvent):
            self._pointer = event.position().toPoint()
        elif isinstance(event, QHelpEvent) and (sentence := self._sentence_at(event.pos())):
            QToolTip.showText(event.globalPos(), tooltip(sentence), self)
            return True
        return super().viewportEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self._keyed and event.reason() != Qt.FocusReason.PopupFocusReason:
            self._keyed, self.keyboard_chip = False, None
            self._unpin()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position().toPoint()
        if (hovered := self._chip_at(position)) != self.hovered:
            self.hovered = hovered
            self.viewport().update()
        clickable = hovered or self.indexAt(position).column() == RankingColumn.COST
        self.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if clickable else Qt.CursorShape.ArrowCursor
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_left = event.button() == Qt.MouseButton.LeftButton
        self._pressed = self._chip_at(event.position().toPoint()) if is_left else None
        self._keyed, self.keyboard_chip = False, None
        if not self._pressed:  # selecting would scroll a half-hidden row from under the pointer
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Ignored: by the second click, another test's result lies under the pointer."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        position, pressed, self._pressed = event.position().toPoint(), self._pressed, None
        index = self.indexAt(position)
        super().mouseReleaseEvent(event)
        if not self.accepts_results or event.button() != Qt.MouseButton.LeftButton:
            return
        if pressed and pressed == self._chip_at(position):
            self._choose(*pressed)
        elif index.column() == RankingColumn.COST:
            self.cost_wanted.emit(
                self.ranking.tests[index.row()].name, self._below(index.row(), RankingColumn.COST)
            )

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        if (row := self.rowAt(event.pos().y()) if by_mouse else self.currentIndex().row()) >= 0:
            where = event.globalPos() if by_mouse else self._below(row, RankingColumn.TEST)
            self.menu_wanted.emit(self.ranking.tests[row].name, where)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row, key = self.currentIndex().row(), event.key()
        self._keyed = True
        if row < 0 or not self.accepts_results:
            event.ignore()
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            step = 1 if key == Qt.Key.Key_Right else -1
            start = min(-step, 0) if self.keyboard_chip is None else self.keyboard_chip
            self.keyboard_chip = (start + step) % len(self.chips(row))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.keyboard_chip is not None:
            self._choose(row, min(self.keyboard_chip, len(self.chips(row)) - 1))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.menu_wanted.emit(self.ranking.tests[row].name, self._below(row, RankingColumn.TEST))
        else:
            self.keyboard_chip = None
            super().keyPressEvent(event)
        self.viewport().update()
