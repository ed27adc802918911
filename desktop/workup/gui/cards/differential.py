"""The conditions in question, most probable first."""

from dataclasses import dataclass

from PySide6.QtCore import QModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from workup.advice.decision import CurrentDecision
from workup.charts.colours import current_colours
from workup.charts.typesetting import where_to_cut
from workup.gui.widgets.card import Card
from workup.gui.widgets.layouts import column, row
from workup.gui.widgets.meter import paint_bar
from workup.gui.widgets.text import Line, button, scaled, tooltip
from workup.gui.widgets.text_table import Index
from workup.model.conditions import Condition, each_state
from workup.wording.alerts import MUST_NOT_MISS
from workup.wording.chance import differential
from workup.wording.names import action_label, condition_label
from workup.wording.numbers import amount, level
from workup.wording.tones import condition_tone

_ROW = Qt.ItemDataRole.UserRole
_MOST_ROWS = 200


@dataclass(frozen=True)
class _Row:
    name: str
    figure: str
    leads: bool
    probability: float | None = None
    """None for a row with no bar."""
    tone: str = ""
    warns: bool = False
    longest_name: int = 0
    """In pixels, over all rows, so that their bars line up."""


class DifferentialCard(Card):
    pursue = Signal(object)
    """A condition, or None to go back to the setup's own rule."""

    def __init__(self) -> None:
        super().__init__("Differential")
        self.conditions: list[Condition] = []
        self.title = Line("Differential", "eyebrow")
        self.list = QListWidget()
        self.list.setAccessibleName("Differential")
        self.list.setItemDelegate(_RowPainter(self.list))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setSizePolicy(self.list.sizePolicy().horizontalPolicy(), self.sizePolicy().Policy.Ignored)
        self.list.setMinimumSize(120, 5 * _row_height(self.fontMetrics().height()))
        self.list.setMouseTracking(True)
        self.list.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.list.clicked.connect(self._choose)
        self.list.activated.connect(self._choose)
        self._pursuable: tuple[Condition, ...] = ()
        self.back = button("Stop pursuing", "link", "Go back to the model's own question")
        self.back.clicked.connect(lambda: self.pursue.emit(None))
        self.hold(column(row((self.title, 1), self.back), (self.list, 1), spacing=3))

    def _choose(self, index: QModelIndex) -> None:
        if not self.stale and self._pursuable and self.conditions[index.row()] in self._pursuable:
            self.pursue.emit(self.conditions[index.row()])

    def show_decision(self, current: CurrentDecision | None) -> None:
        self.list.clear()
        self.back.setVisible(bool(current and current.case.setup.original_rule))
        if current is None:
            return
        self.title.say("Expected utility" if current.expected_utilities else "Differential")
        if current.expected_utilities:
            self._show_utilities(current)
        else:
            self._show_conditions(current)

    def _show_utilities(self, current: CurrentDecision) -> None:
        """Utilities can be negative and have no natural scale, so they get no bars."""
        self.conditions, self._pursuable = [], ()
        self.list.setTextElideMode(Qt.TextElideMode.ElideRight)
        for action, utility in sorted(current.expected_utilities.items(), key=lambda pair: -pair[1]):
            name, figure = action_label(current.case.setup, action), amount(utility)
            item = QListWidgetItem(f"{name} {figure}", self.list)
            item.setToolTip(tooltip(item.text()))
            item.setData(_ROW, _Row(name, figure, action == current.decision))

    def _show_conditions(self, current: CurrentDecision) -> None:
        setup, probabilities = current.case.setup, current.probabilities
        self._pursuable = setup.conditions if len(setup.conditions) > 1 else ()
        if len(probabilities) == 1:  # with no rivals named, the target's other states are the differential
            target = current.query_condition.variable
            others = [
                c
                for c in each_state(setup.network, target)
                if c.states[0] not in current.query_condition.states
            ]
            probabilities = probabilities | {c: current.posterior[target][c.states[0]] for c in others}
        ranked = differential(current, probabilities)[:_MOST_ROWS]
        levels = {one.condition: one.level for one in setup.must_not_miss}
        self.conditions = [one.condition for one in ranked]
        names = [condition_label(setup, condition, short=True) for condition in self.conditions]
        self.list.setTextElideMode(where_to_cut(names))
        longest = max(map(self.fontMetrics().horizontalAdvance, names))
        for (condition, probability, chance, warns), short in zip(ranked, names, strict=True):
            mark = f". {MUST_NOT_MISS}: above {level(levels[condition])}" if warns else ""
            item = QListWidgetItem(f"{condition_label(setup, condition)} {chance}{mark}", self.list)
            item.setToolTip(tooltip(item.text() + "\nClick to pursue it" * (condition in self._pursuable)))
            leads, tone = condition == current.query_condition, condition_tone(setup, condition)
            item.setData(_ROW, _Row("! " * warns + short, chance, leads, probability, tone, warns, longest))


def _row_height(text_height: int) -> int:
    return text_height + 4


class _RowPainter(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, _row_height(option.fontMetrics.height()))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        one: _Row = index.data(_ROW)
        probability, chance = one.probability, one.figure
        colours, area = current_colours(), QRectF(option.rect)
        figures = option.fontMetrics.horizontalAdvance(chance if probability is None else ">99.9%") + 8
        names = min((area.width() - figures) * 0.8, one.longest_name + 14)
        if probability is None:
            names = area.width() - figures
        painter.save()
        if option.state & (QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_MouseOver):
            painter.fillRect(area, QColor(colours.tint))
        painter.setFont(scaled(option.font, bold=one.leads))
        painter.setPen(QColor(colours.warning if one.warns else colours.text))
        name = painter.fontMetrics().elidedText(one.name, option.textElideMode, int(names - 6))
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, name)
        painter.drawText(
            area.adjusted(0, 0, -2, 0), Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, chance
        )
        if probability is not None:
            length = max((area.width() - figures - names) * probability, 1.5)
            bar = QRectF(area.left() + names, area.center().y() - 4, length, 8)
            paint_bar(painter, bar, colours.tones[one.tone])
        painter.restore()
