"""The conditions in question, most probable first."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from workup.advice.verdict import Verdict
from workup.charts.colours import current_colours
from workup.gui.widgets.card import Card
from workup.gui.widgets.layouts import column
from workup.gui.widgets.meter import paint_bar
from workup.gui.widgets.text import Line, scaled, tooltip
from workup.model.conditions import Condition, each_state
from workup.wording.advice import decision_lines
from workup.wording.names import condition_label
from workup.wording.numbers import percent

_ROW = Qt.ItemDataRole.UserRole
_MOST_ROWS = 200


class DifferentialPanel(Card):
    def __init__(self) -> None:
        super().__init__("Differential")
        self.conditions: list[Condition] = []
        self.list = QListWidget()
        self.list.setAccessibleName("Differential")
        self.list.setItemDelegate(_RowPainter(self.list))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setSizePolicy(self.list.sizePolicy().horizontalPolicy(), self.sizePolicy().Policy.Ignored)
        self.list.setMinimumSize(120, 5 * _row_height(self.fontMetrics().height()))
        self.hold(column(Line("Differential", "eyebrow"), (self.list, 1), spacing=3))

    def show_verdict(self, verdict: Verdict | None) -> None:
        self.list.clear()
        if verdict is None:
            return
        setup, probabilities = verdict.case.setup, verdict.probabilities
        if len(probabilities) == 1:  # with no rivals named, the target's other states are the differential
            target = verdict.focus.variable
            others = [c for c in each_state(setup.network, target) if c.states[0] not in verdict.focus.states]
            probabilities = probabilities | {c: verdict.posterior[target][c.states[0]] for c in others}
        self.conditions = sorted(probabilities, key=lambda condition: -probabilities[condition])[:_MOST_ROWS]
        names = [condition_label(setup, condition, short=True) for condition in self.conditions]
        longest = max(map(self.fontMetrics().horizontalAdvance, names))
        for condition, short in zip(self.conditions, names, strict=True):
            chance = percent(probabilities[condition], decision_lines(setup))
            item = QListWidgetItem(f"{condition_label(setup, condition)} {chance}", self.list)
            item.setToolTip(tooltip(item.text()))
            item.setData(_ROW, (short, longest, probabilities[condition], chance, condition == verdict.focus))


def _row_height(text_height: int) -> int:
    return text_height + 4


class _RowPainter(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(100, _row_height(option.fontMetrics.height()))

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        name, longest, probability, chance, in_focus = index.data(_ROW)
        colours, area = current_colours(), QRectF(option.rect)
        figures = option.fontMetrics.horizontalAdvance(">99.9%") + 8
        names = min((area.width() - figures) * 0.8, longest + 14)
        painter.save()
        if option.state & (QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_MouseOver):
            painter.fillRect(area, QColor(colours.tint))
        painter.setFont(scaled(option.font, bold=in_focus))
        painter.setPen(QColor(colours.text))
        name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, int(names - 6))
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, name)
        painter.drawText(
            area.adjusted(0, 0, -2, 0), Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, chance
        )
        length = (area.width() - figures - names) * probability
        paint_bar(
            painter, QRectF(area.left() + names, area.center().y() - 4, max(length, 1.5), 8), colours.accent
        )
        painter.restore()
