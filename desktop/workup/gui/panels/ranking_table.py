"""The ranked table. One click, or Enter, on a result enters it."""

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QFontMetrics,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QToolTip,
)

from workup.advice.assessment import Assessment
from workup.charts.colours import current_colours
from workup.gui.panels.ranking_model import SCORE_COLUMNS, Column, Index, RankingModel
from workup.gui.panels.result_chips import Chip, chips_in, paint_chip
from workup.gui.widgets.meter import paint_bar
from workup.gui.widgets.text import scaled, tooltip
from workup.wording.advice import outcome_sentence

_MEASURED_ROWS = 80


class RankingTable(QTableView):
    result_chosen = Signal(str, str)
    menu_wanted = Signal(str, QPoint)
    cost_wanted = Signal(str, QPoint)
    selected = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.ranking = RankingModel(self)
        self.accepts_results = True
        """False while the table shows old advice."""
        self.hovered: tuple[int, int] | None = None
        self.keyboard_chip: int | None = None
        self._pressed: tuple[int, int] | None = None
        self.setModel(self.ranking)
        self.setItemDelegate(_CellPainter(self))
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
        sharpened = (
            before
            and assessment
            and before.verdict is assessment.verdict
            and before.criterion == assessment.criterion
        )
        row, scrolled = (self.currentIndex().row(), self.verticalScrollBar().value()) if sharpened else (0, 0)
        self._pressed = None
        self.keyboard_chip = None
        self.ranking.replace(assessment)
        self.setColumnHidden(Column.CHOSEN, not assessment or assessment.criterion in SCORE_COLUMNS)
        self._size_columns()
        self.setCurrentIndex(self.ranking.index(row, Column.TEST))
        self.verticalScrollBar().setValue(scrolled)

    def chips(self, row: int) -> list[Chip]:
        assert self.ranking.assessment
        cell = self.visualRect(self.ranking.index(row, Column.RESULTS))
        return chips_in(cell, self.ranking.assessment, self.ranking.tests[row], self.font())

    def _size_columns(self) -> None:
        bold = QFontMetrics(scaled(self.font(), bold=True))
        heading = QFontMetrics(scaled(self.font(), 0.93, bold=True))
        padding = 13 if self.viewport().width() < 1200 else 32
        rows = range(min(len(self.ranking.tests), _MEASURED_ROWS))
        for column in list(Column)[: Column.RESULTS]:
            title = self.ranking.headerData(column, Qt.Orientation.Horizontal) or ""
            texts = [self.ranking.text(row, column) for row in rows]
            if column == Column.RANK:
                texts.append(str(len(self.ranking.tests)))
            width = max([heading.horizontalAdvance(title), *map(bold.horizontalAdvance, texts)]) + padding
            if column == Column.TEST:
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
            self.menu_wanted.emit(name, self.viewport().mapToGlobal(chip.area.bottomLeft()))

    def _below(self, row: int, column: Column) -> QPoint:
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
            self.hovered = None
            self.viewport().update()
        elif isinstance(event, QHelpEvent) and (sentence := self._sentence_at(event.pos())):
            QToolTip.showText(event.globalPos(), tooltip(sentence), self)
            return True
        return super().viewportEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position().toPoint()
        if (hovered := self._chip_at(position)) != self.hovered:
            self.hovered = hovered
            self.viewport().update()
        clickable = hovered or self.indexAt(position).column() == Column.COST
        self.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if clickable else Qt.CursorShape.ArrowCursor
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_left = event.button() == Qt.MouseButton.LeftButton
        self._pressed = self._chip_at(event.position().toPoint()) if is_left else None
        self.keyboard_chip = None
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
        elif index.column() == Column.COST:
            self.cost_wanted.emit(self.ranking.tests[index.row()].name, self._below(index.row(), Column.COST))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        if (row := self.rowAt(event.pos().y()) if by_mouse else self.currentIndex().row()) >= 0:
            where = event.globalPos() if by_mouse else self._below(row, Column.TEST)
            self.menu_wanted.emit(self.ranking.tests[row].name, where)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row, key = self.currentIndex().row(), event.key()
        if row < 0 or not self.accepts_results:
            event.ignore()
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            step = 1 if key == Qt.Key.Key_Right else -1
            start = min(-step, 0) if self.keyboard_chip is None else self.keyboard_chip
            self.keyboard_chip = (start + step) % len(self.chips(row))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.keyboard_chip is not None:
            self._choose(row, min(self.keyboard_chip, len(self.chips(row)) - 1))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.menu_wanted.emit(self.ranking.tests[row].name, self._below(row, Column.TEST))
        else:
            self.keyboard_chip = None
            super().keyPressEvent(event)
        self.viewport().update()


class _CellPainter(QStyledItemDelegate):
    def __init__(self, table: RankingTable) -> None:
        super().__init__(table)
        self._table = table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table, row = self._table, index.row()
        assessment = table.ranking.assessment
        assert assessment
        is_current = row == table.currentIndex().row()
        painter.save()
        if is_current:
            painter.fillRect(option.rect, QColor(current_colours().tint))
        if index.column() == Column.RESULTS:
            for place, chip in enumerate(table.chips(row)):
                lit = table.hovered == (row, place) or (is_current and table.keyboard_chip == place)
                paint_chip(painter, chip, assessment, table.font(), lit)
        else:
            self._paint_text(painter, option.rect.adjusted(6, 0, -6, 0), row, index.column())
        painter.restore()

    def _paint_text(self, painter: QPainter, area: QRect, row: int, column: int) -> None:
        model, font, colours = self._table.ranking, self._table.font(), current_colours()
        assert model.assessment
        test, text = model.tests[row], model.text(row, column)
        ranks = model.criterion_in(column) == model.assessment.criterion
        quiet = column == Column.RANK or not test.has_bearing
        painter.setFont(scaled(font, bold=column == Column.TEST or ranks))
        painter.setPen(QColor(colours.muted if quiet else colours.accent if ranks else colours.text))
        if column != Column.TEST:
            side = Qt.AlignmentFlag.AlignLeft if column == Column.RANK else Qt.AlignmentFlag.AlignRight
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | side, text)
            if ranks and (length := model.worth(row) * area.width()):
                top = area.center().y() + painter.fontMetrics().height() / 2 + 3
                paint_bar(painter, QRectF(area.right() + 1 - length, top, length, 4), colours.accent)
            return
        metrics, remark = painter.fontMetrics(), model.remark(row)
        if not remark and metrics.horizontalAdvance(text) > area.width() and " " in text:
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width() * 8 // 5)
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap, text)
            return
        lift = metrics.height() // 2 if remark else 0
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width())
        painter.drawText(area.translated(0, -lift), Qt.AlignmentFlag.AlignVCenter, text)
        painter.setFont(scaled(font, 0.82))
        painter.setPen(QColor(colours.muted if test.affordable else colours.warning))
        painter.drawText(area.translated(0, lift), Qt.AlignmentFlag.AlignVCenter, remark)
