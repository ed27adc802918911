"""How the ranked table's cells are painted."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTableView

from workup.charts.colours import current_colours
from workup.gui.cards.ranking_rows import RankingCells, RankingColumn
from workup.gui.cards.result_chips import Chip, paint_chip
from workup.gui.widgets.meter import paint_bar
from workup.gui.widgets.text import scaled
from workup.gui.widgets.text_table import Index
from workup.wording.burdens import can_help

SUBTEXT_SCALE = 0.82


class CellPainter(QStyledItemDelegate):
    def __init__(
        self, table: QTableView, ranking: RankingCells, chips: Callable[[int], Iterable[tuple[Chip, bool]]]
    ) -> None:
        """`chips` gives a row's chips, each with whether it is highlighted."""
        super().__init__(table)
        self._table, self._ranking, self._chips = table, ranking, chips

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table, row, assessment = self._table, index.row(), self._ranking.assessment
        assert assessment
        painter.save()
        if row == table.currentIndex().row():
            painter.fillRect(option.rect, QColor(current_colours().tint))
        if index.column() == RankingColumn.RESULTS:
            for chip, lit in self._chips(row):
                paint_chip(painter, chip, assessment, table.font(), lit)
        else:
            self._paint_text(painter, option.rect.adjusted(6, 0, -6, 0), row, index.column())
        painter.restore()

    def _paint_text(self, painter: QPainter, area: QRect, row: int, column: int) -> None:
        ranking, font, colours = self._ranking, self._table.font(), current_colours()
        test, text = ranking.tests[row], ranking.text(row, column)
        ranks = ranking.criterion_in(column) == ranking.criterion
        ranks = ranks and any(map(str.isdigit, text))  # a dash is no score
        useful = ranking.assessment and can_help(ranking.assessment, test)
        quiet = column == RankingColumn.RANK or not useful or bool(test.waits_for)
        painter.setFont(scaled(font, bold=column == RankingColumn.TEST or ranks))
        painter.setPen(QColor(colours.muted if quiet else colours.accent if ranks else colours.text))
        metrics, subtext = painter.fontMetrics(), ranking.subtext(row, column)
        side = Qt.AlignmentFlag.AlignLeft if column <= RankingColumn.TEST else Qt.AlignmentFlag.AlignRight
        flags = Qt.AlignmentFlag.AlignVCenter | side
        if column == RankingColumn.TEST:
            if not subtext and metrics.horizontalAdvance(text) > area.width() and " " in text:
                text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width() * 8 // 5)
                painter.drawText(area, flags | Qt.TextFlag.TextWordWrap, text)
                return
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width())
        lift = metrics.height() // 2 if subtext else 0
        painter.drawText(area.translated(0, -lift), flags, text)
        if ranks and (length := ranking.bar(row) * area.width()):
            top = area.center().y() + metrics.height() / 2 + 3
            paint_bar(painter, QRectF(area.right() + 1 - length, top, length, 4), colours.accent)
        if subtext:
            painter.setFont(scaled(font, SUBTEXT_SCALE))
            barred = column == RankingColumn.TEST and (test.waits_for or not test.affordable)
            painter.setPen(QColor(colours.warning if barred else colours.muted))
            subtext = painter.fontMetrics().elidedText(subtext, Qt.TextElideMode.ElideRight, area.width())
            painter.drawText(area.translated(0, lift), flags, subtext)
