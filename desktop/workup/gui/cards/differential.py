"""The conditions in question, most probable first."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from PySide6.QtCore import QModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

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
from workup.wording.differential import class_label, ranked, watched_diagnoses
from workup.wording.names import action_label, condition_label
from workup.wording.numbers import amount, level
from workup.wording.tones import condition_tone

_ROW = Qt.ItemDataRole.UserRole
_MOST_ROWS = 200
_SMALL = 0.85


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
    action: str = ""
    """The diagnosis's action or unit, which takes the place of its bar."""
    longest_action: int = 0


class DifferentialList(QListWidget):
    """Names with their figures, and with bars where those are probabilities."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.conditions: list[Condition] = []
        self.setAccessibleName(name)
        self.setItemDelegate(_RowPainter(self))
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(self.sizePolicy().horizontalPolicy(), QSizePolicy.Policy.Ignored)

    def show_utilities(self, current: CurrentDecision) -> None:
        """Utilities can be negative and have no natural scale, so they get no bars."""
        self.clear()
        self.conditions = []
        self.setTextElideMode(Qt.TextElideMode.ElideRight)
        for action, utility in sorted(current.expected_utilities.items(), key=lambda pair: -pair[1]):
            name, figure = action_label(current.case.setup, action), amount(utility)
            self._add(f"{name} {figure}", _Row(name, figure, action == current.decision))

    def show_conditions(
        self,
        current: CurrentDecision,
        probabilities: Mapping[Condition, float],
        leader: Condition | None = None,
        pursuable: Collection[Condition] = (),
    ) -> None:
        self.clear()
        setup = current.case.setup
        likeliest = sorted(probabilities.items(), key=lambda pair: -round(pair[1], 12))
        rows = ranked(current, likeliest[:_MOST_ROWS])
        levels = {one.condition: one.level for one in setup.must_not_miss}
        self.conditions = [one.condition for one in rows]
        names = [condition_label(setup, condition, short=True) for condition in self.conditions]
        self.setTextElideMode(where_to_cut(names))
        longest = max(map(self.fontMetrics().horizontalAdvance, names), default=0)
        actions = [class_label(setup, condition) for condition in self.conditions]
        widest = round(_SMALL * max(map(self.fontMetrics().horizontalAdvance, set(actions)), default=0))
        for (condition, probability, chance, warns), short, action in zip(rows, names, actions, strict=True):
            text = f"{condition_label(setup, condition)} {chance}{f' ({action})' * bool(action)}"
            text += f". {MUST_NOT_MISS}: above {level(levels[condition])}" if warns else ""
            tone = condition_tone(setup, condition)
            name = "! " * warns + short
            one = _Row(name, chance, condition == leader, probability, tone, warns, longest, action, widest)
            self._add(text, one, "\nClick to pursue it" * (condition in pursuable))
        if rest := len(likeliest) - len(rows):
            text = f"and {rest:,} less likely"
            self._add(text, _Row(text, "", False)).setFlags(Qt.ItemFlag.NoItemFlags)

    def _add(self, text: str, one: _Row, hint: str = "") -> QListWidgetItem:
        item = QListWidgetItem(text, self)
        item.setToolTip(tooltip(text + hint))
        item.setData(_ROW, one)
        return item


class DifferentialCard(Card):
    pursue = Signal(object)
    """A condition, or None to go back to the setup's own rule."""

    def __init__(self) -> None:
        super().__init__("Differential")
        self.title = Line("Differential", "eyebrow")
        self.list = DifferentialList("Differential")
        self.list.setMinimumSize(120, 5 * _row_height(self.fontMetrics().height()))
        self.list.setMouseTracking(True)
        self.list.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.list.clicked.connect(self._choose)
        self.list.activated.connect(self._choose)
        self._pursuable: set[Condition] = set()
        self.back = button("Stop pursuing", "link", "Go back to the model's own question")
        self.back.clicked.connect(lambda: self.pursue.emit(None))
        self.hold(column(row((self.title, 1), self.back), (self.list, 1), spacing=3))

    @property
    def conditions(self) -> list[Condition]:
        return self.list.conditions

    def _choose(self, index: QModelIndex) -> None:
        for condition in self.conditions[index.row() :][:1]:
            if not self.stale and condition in self._pursuable:
                self.pursue.emit(condition)

    def show_decision(self, current: CurrentDecision | None) -> None:
        self.list.clear()
        self._pursuable = set()
        self.back.setVisible(bool(current and current.case.setup.original_rule))
        if current is None:
            return
        self.title.say("Expected utility" if current.expected_utilities else "Differential")
        if current.expected_utilities:
            self.list.show_utilities(current)
        else:
            self._show_conditions(current)

    def _show_conditions(self, current: CurrentDecision) -> None:
        setup, probabilities, leader = current.case.setup, current.probabilities, current.query_condition
        if setup.classes:
            probabilities = {one: probabilities[one] for one in setup.differential} | current.diagnoses
            leader = leader if setup.original_rule else next(iter(current.diagnoses))
        if len(probabilities) > 1:
            self._pursuable = set(probabilities)
        else:  # with no rivals named, the target's other states are the differential
            target = leader.variable
            others = [c for c in each_state(setup.network, target) if c.states[0] not in leader.states]
            probabilities = probabilities | {c: current.posterior[target][c.states[0]] for c in others}
        watched = {one.condition: p for one, p in watched_diagnoses(current).items()}
        self.list.show_conditions(current, probabilities | watched, leader, self._pursuable)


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
        if one.action:
            names = max(area.width() - figures - one.longest_action + 6, (area.width() - figures) * 0.6)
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
        if one.action:
            painter.setFont(scaled(option.font, _SMALL))
            painter.setPen(QColor(colours.tones[one.tone]))
            room = int(area.width() - figures - names) + 10  # few figures are as wide as their column
            action = painter.fontMetrics().elidedText(one.action, Qt.TextElideMode.ElideRight, room)
            painter.drawText(area.adjusted(names, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, action)
        elif probability is not None:
            length = max((area.width() - figures - names) * probability, 1.5)
            bar = QRectF(area.left() + names, area.center().y() - 4, length, 8)
            paint_bar(painter, bar, colours.tones[one.tone])
        painter.restore()
