"""How the ranked table's cells are painted."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from workup.charts.colours import current_colours
from workup.gui.panels.ranking_model import Column, Index
from workup.gui.panels.result_chips import paint_chip
from workup.gui.widgets.meter import paint_bar
from workup.gui.widgets.text import scaled

if TYPE_CHECKING:
    from workup.gui.panels.ranking_table import RankingTable


class CellPainter(QStyledItemDelegate):
    def __init__(self, table: "RankingTable") -> None:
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
        ranks = ranks and any(map(str.isdigit, text))  # a dash is no score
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
