"""The conditions in question, most probable first."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from workup.advice.verdict import Verdict
from workup.charts.colours import current_colours
from workup.charts.eliding import where_to_cut
from workup.gui.widgets.card import Card
from workup.gui.widgets.layouts import column, row
from workup.gui.widgets.meter import paint_bar
from workup.gui.widgets.text import Line, button, scaled, tooltip
from workup.model.conditions import Condition, each_state
from workup.wording.advice import decision_lines
from workup.wording.names import action_label, condition_label
from workup.wording.numbers import amount, percent

_ROW = Qt.ItemDataRole.UserRole
_MOST_ROWS = 200


class DifferentialPanel(Card):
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

    def show_verdict(self, verdict: Verdict | None) -> None:
        self.list.clear()
        self.back.setVisible(bool(verdict and verdict.case.setup.before_pursuit))
        if verdict is None:
            return
        self.title.say("Expected utility" if verdict.expected_utilities else "Differential")
        if verdict.expected_utilities:
            self._show_utilities(verdict)
        else:
            self._show_conditions(verdict)

    def _show_utilities(self, verdict: Verdict) -> None:
        """Utilities can be negative and have no natural scale, so they get no bars."""
        self.conditions, self._pursuable = [], ()
        self.list.setTextElideMode(Qt.TextElideMode.ElideRight)
        for action, utility in sorted(verdict.expected_utilities.items(), key=lambda pair: -pair[1]):
            name, figure = action_label(verdict.case.setup, action), amount(utility)
            item = QListWidgetItem(f"{name} {figure}", self.list)
            item.setToolTip(tooltip(item.text()))
            item.setData(_ROW, (name, 0, None, figure, action == verdict.decision))

    def _show_conditions(self, verdict: Verdict) -> None:
        setup, probabilities = verdict.case.setup, verdict.probabilities
        self._pursuable = setup.conditions if len(setup.conditions) > 1 else ()
        if len(probabilities) == 1:  # with no rivals named, the target's other states are the differential
            target = verdict.focus.variable
            others = [c for c in each_state(setup.network, target) if c.states[0] not in verdict.focus.states]
            probabilities = probabilities | {c: verdict.posterior[target][c.states[0]] for c in others}
        self.conditions = sorted(probabilities, key=lambda condition: -probabilities[condition])[:_MOST_ROWS]
        names = [condition_label(setup, condition, short=True) for condition in self.conditions]
        self.list.setTextElideMode(where_to_cut(names))
        longest = max(map(self.fontMetrics().horizontalAdvance, names))
        for condition, short in zip(self.conditions, names, strict=True):
            chance = percent(probabilities[condition], decision_lines(setup))
            item = QListWidgetItem(f"{condition_label(setup, condition)} {chance}", self.list)
            item.setToolTip(tooltip(item.text() + "\nClick to pursue it" * (condition in self._pursuable)))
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
        figures = option.fontMetrics.horizontalAdvance(chance if probability is None else ">99.9%") + 8
        names = min((area.width() - figures) * 0.8, longest + 14)
        if probability is None:
            names = area.width() - figures
        painter.save()
        if option.state & (QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_MouseOver):
            painter.fillRect(area, QColor(colours.tint))
        painter.setFont(scaled(option.font, bold=in_focus))
        painter.setPen(QColor(colours.text))
        name = painter.fontMetrics().elidedText(name, option.textElideMode, int(names - 6))
        painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, name)
        painter.drawText(
            area.adjusted(0, 0, -2, 0), Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, chance
        )
        if probability is not None:
            length = max((area.width() - figures - names) * probability, 1.5)
            paint_bar(painter, QRectF(area.left() + names, area.center().y() - 4, length, 8), colours.accent)
        painter.restore()
