"""How the rows of the findings list look."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from workup.charts.colours import current_colours
from workup.gui.cards.finding_rows import UNKNOWN_FOLD, FindingCells, FindingRow, RowKind
from workup.gui.widgets.text import scaled
from workup.gui.widgets.text_table import Index

RETRACT_WIDTH = 22
_PADDING, _GAP = 7, 10
_SMALL, _CAPTION = 0.93, 0.87
_LEFT, _RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight


class RowPainter(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        row, line = _rows(index)[index.row()], option.fontMetrics.height()
        if row.kind is RowKind.EARLIER:
            return QSize(100, line + _PADDING)
        return QSize(100, line * (2 if row.caption else 1) + 2 * _PADDING + 1)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, *below = _rows(index)[index.row() : index.row() + 2]
        colours, area = current_colours(), QRect(option.rect)
        painter.save()
        if row.selectable and option.state & (
            QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver
        ):
            painter.fillRect(area, QColor(colours.tint))
        goes_on = below and below[0].kind is RowKind.EARLIER
        if (row.selectable or row.kind is RowKind.EARLIER) and not goes_on and row.key != UNKNOWN_FOLD:
            painter.fillRect(QRect(area.left(), area.bottom(), area.width(), 1), QColor(colours.line))
        top = {RowKind.HEADING: _PADDING + 3, RowKind.EARLIER: 0}.get(row.kind, _PADDING)
        line = area.adjusted(14 if row.indented else 2, top, -2, 0)
        line.setHeight(option.fontMetrics.height())
        if row.kind is RowKind.FINDING:
            _draw(painter, line.adjusted(0, 0, -3, 0), "×", option.font, colours.muted, _RIGHT)
        if row.kind in (RowKind.FINDING, RowKind.EARLIER):
            line.adjust(0, 0, 2 - RETRACT_WIDTH, 0)
        _paint_texts(painter, line, row, option.font)
        painter.restore()


def _rows(index: Index) -> list[FindingRow]:
    cells = index.model()
    assert isinstance(cells, FindingCells)
    return cells.rows


def _paint_texts(painter: QPainter, line: QRect, row: FindingRow, font: QFont) -> None:
    """The value stands beside the text. If they do not fit on one line, it stands beside the caption."""
    colours, is_finding = current_colours(), row.kind is RowKind.FINDING
    is_heading = row.kind is RowKind.HEADING or row.key == UNKNOWN_FOLD
    strong = row.selectable and not is_heading
    text_font = scaled(font, 1 if strong else _CAPTION if row.kind is RowKind.EARLIER else _SMALL, is_heading)
    value_font = scaled(font, 1 if is_finding else _SMALL, bold=is_finding)
    caption_font = scaled(font, _CAPTION, bold=row.overdue)
    flagged = row.kind is RowKind.UNKNOWN and row.value.startswith(("pending", "unavailable", "ruled out"))
    value_colour = (
        colours.warning if row.overdue else colours.text if is_finding or flagged else colours.muted
    )
    second = line.translated(0, line.height())
    spare = line.width() - _width(row.text, text_font) - _GAP
    spare_below = line.width() - _width(row.caption, caption_font) - _GAP
    moves_down = row.caption and spare < _width(row.value, value_font) and spare_below > spare
    beside, spare = (second, spare_below) if moves_down else (line, spare)
    room = QRect(beside)
    room.setLeft(beside.right() - max(spare, line.width() * 9 // 20))
    taken = _draw(painter, room, row.value, value_font, value_colour, _RIGHT)
    beside.adjust(0, 0, -taken - 6 if taken else 0, 0)
    _draw(painter, line, row.text, text_font, colours.text if strong else colours.muted, _LEFT)
    _draw(
        painter, second, row.caption, caption_font, colours.warning if row.overdue else colours.muted, _LEFT
    )


def _width(text: str, font: QFont) -> int:
    return QFontMetrics(font).horizontalAdvance(text)


def _draw(painter: QPainter, area: QRect, text: str, font: QFont, colour: str, side: Qt.AlignmentFlag) -> int:
    """Returns the width of what was drawn."""
    painter.setFont(font)
    painter.setPen(QColor(colour))
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width())
    painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | side, text)
    return _width(text, font)
