"""Where the result of the instruction's test is entered: large buttons, below any field or checklist."""

from collections.abc import Mapping, Sequence
from itertools import chain, repeat

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLayout, QLineEdit, QPushButton, QSizePolicy, QWidget

from workup.advice.decision import CurrentDecision
from workup.advice.explaining.impact import names_the_likeliest
from workup.advice.ranking import Outcome
from workup.gui.dialogs.checklist import ChecklistItems
from workup.gui.dialogs.value_popup import ValueReader
from workup.gui.widgets.controls import line_edit
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.text import Line, Note, button, label, set_tone, tooltip
from workup.model.adjusted_cut_offs import cut_off_sentence
from workup.model.errors import WorkupError
from workup.model.findings import Finding
from workup.model.measurements import NO_UNIT
from workup.model.network import Variable
from workup.model.repairs import FIXED
from workup.wording.guided import CANNOT_OCCUR, CLOSES_THE_CASE, how_common, leads_to, leaning
from workup.wording.tones import action_tone

_SHORT_LABEL, _LONG_LABEL = 16, 34
"""In characters. The first still fits a third of the card in large type."""
_FIELD_WIDTH = 185
"""Room for a value that is typed with its unit, such as 1450 ng/mL FEU."""

Leaders = Mapping[str, Sequence[tuple[str, str]]]
"""By result, the names and figures of the diagnoses that would lead."""


class ResultButton(QPushButton):
    """A result, where it leads and how common it is. The lines keep their room until they are known."""

    def __init__(self, text: str, large: bool, leaders: int) -> None:
        """With `leaders`, it lists that many diagnoses in place of one probability."""
        super().__init__()
        self.setProperty("role", "result")
        self.setAccessibleName(text)
        self.setToolTip(tooltip(text) if len(text) > _SHORT_LABEL else "")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.title = label(text, "result" if large else "title", wrap=True)
        self.leads_to = label(" ", wrap=True)
        self.how_common = label(" ", "muted" if large else "caption", wrap=True)
        self.leaning = Note("" if large else "caption")
        self.leaders = [(Line(" ", smallest=0.88), label(" ")) for _ in range(leaders)]
        listed = (row((name, 1), figure) for name, figure in self.leaders)
        self._lines = column(
            self.title, self.leads_to, *listed, self.how_common, self.leaning, None, spacing=5 if large else 0
        )
        if leaders:
            self.leads_to.hide()
        lay_out(self, self._lines, *((16, 16) if large else (12, 7)))

    def say(self, leads_to: str = "", how_common: str = "", leaning: str = "", tone: str = "") -> None:
        self.list_leaders([(leads_to, "")] * bool(leads_to))
        self.leads_to.setText(leads_to or " ")
        self.how_common.setText(how_common or " ")
        self.leaning.tell(leaning, tone)
        self.setAccessibleDescription(". ".join(filter(None, [leads_to, how_common, leaning])))

    def list_leaders(self, leaders: Sequence[tuple[str, str]]) -> None:
        for line, (name, figure) in zip(self.leaders, chain(leaders, repeat((" ", " "))), strict=False):
            line[0].say(name)
            line[1].setText(figure)
        named = ", ".join(map(" ".join, leaders))
        self.setAccessibleDescription(". ".join(filter(None, [named, self.accessibleDescription()])))

    def sizeHint(self) -> QSize:
        return self._lines.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._lines.minimumSize()


class ResultEntry(QWidget):
    chosen = Signal(str)
    """The name of a state."""
    entered = Signal(object)
    """A `Finding` that was typed or added up."""

    def __init__(self, variable: Variable, question: str, leaders: int = 0, compact: bool = False) -> None:
        """`compact` keeps two rows of buttons small, where the card has more to show below them."""
        super().__init__()
        self._compact = compact
        self.variable, self.question, self.leaders = variable, question, leaders
        self.follows: Mapping[str, str] = {}
        """In a repair job, what comes after each result, where that is known."""
        self.checklist: ChecklistItems | None = None
        self.field: QLineEdit | None = None
        parts = column(spacing=10)
        if question:
            parts.addWidget(label(question, "title", wrap=True))
        if variable.checklist:
            parts.addLayout(self._checklist())
        elif any(variable.ranges):
            parts.addLayout(self._value())
        parts.addLayout(self._buttons(plain=not any(variable.ranges)))
        lay_out(self, parts)

    def _choose(self, state: str) -> None:
        """A click on the result that the ticks or the typed value give keeps them with the finding."""
        finding = self._filled_in()
        if finding and finding.state_index == self.variable.states.index(state):
            self.entered.emit(finding)
        else:
            self.chosen.emit(state)

    def _filled_in(self) -> Finding | None:
        if self.checklist:
            finding = self.checklist.finding()
            return finding if finding.ticked else None
        try:
            return self.reader.finding() if self.field else None
        except WorkupError:
            return None

    def _buttons(self, plain: bool) -> QLayout:
        variable, grid = self.variable, QGridLayout()
        count, longest = len(variable.states), max(map(len, variable.state_labels))
        across = min(count, 2 if longest > _LONG_LABEL or count == 4 else 3)
        if not plain and count == 4 and longest <= _SHORT_LABEL:
            across = 4
        most = across if self._compact else 6
        large = plain and count <= most and longest <= (_SHORT_LABEL if across > 2 else _LONG_LABEL)
        self._brief = across > 3
        order = list(range(count))
        if not plain and all(variable.ranges):
            order = [at for _, at in sorted((span, at) for at, span in enumerate(variable.ranges) if span)]
        self.buttons: dict[str, ResultButton] = {}
        grid.setSpacing(12 if large else 8)
        for place, index in enumerate(order):
            state = variable.states[index]
            self.buttons[state] = made = ResultButton(variable.state_labels[index], large, self.leaders)
            made.clicked.connect(lambda _=False, state=state: self._choose(state))
            grid.addWidget(made, *divmod(place, across))
            grid.setColumnStretch(place % across, 1)
        return grid

    def _checklist(self) -> QLayout:
        self.checklist = checklist = ChecklistItems(self.variable, spacing=4)
        checklist.confirm.clicked.connect(lambda: self.entered.emit(checklist.finding()))
        checklist.total.setWordWrap(False)
        for box in checklist.boxes.values():
            box.toggled.connect(self._mark_total)
        return column(checklist, row(None, checklist.total, checklist.confirm, spacing=12), spacing=6)

    def _value(self) -> QLayout:
        variable = self.variable
        self.field = field = line_edit(f"{variable.label}: value {variable.unit}".strip(), hint="Value")
        field.setProperty("role", "result")
        field.setFixedWidth(_FIELD_WIDTH)
        self.reader = reader = ValueReader(field, variable)
        self.error = Note(tone="warning")
        self.confirm = button("Enter", "primary", "Enter the value", self._enter_value)
        field.returnPressed.connect(lambda: self._enter_value() if field.text().strip() else None)
        reader.falls.connect(self._mark)
        reader.falls.connect(self.error.hide)
        reader.meant.hide()
        unit: QWidget = reader.unit
        if reader.unit.count() < 2:
            reader.unit.setParent(self)
            reader.unit.hide()
            unit = label(variable.unit)
        note = label(cut_off_sentence(variable) if variable.unit else NO_UNIT, "caption", wrap=True)
        top = row(field, unit, self.confirm, (note, 1), spacing=10)
        return column(top, reader.converted, reader.doubt, reader.meant, self.error, spacing=4)

    def _mark_total(self) -> None:
        finding = self._filled_in()
        self._mark(finding.state_index if finding else None, "accent")

    def _mark(self, state: int | None, tone: str) -> None:
        for index, name in enumerate(self.variable.states):
            set_tone(self.buttons[name], tone if index == state else "")

    def _enter_value(self) -> None:
        try:
            self.entered.emit(self.reader.finding())
        except WorkupError as error:
            self.error.tell(str(error))

    @property
    def first_control(self) -> QWidget:
        if self.checklist:
            return next(iter(self.checklist.boxes.values()))
        return self.field or next((one for one in self.buttons.values() if one.isEnabled()), self)

    def show_outcomes(
        self, current: CurrentDecision, outcomes: Sequence[Outcome], leaders: Leaders, by_model: bool
    ) -> None:
        """With no outcomes, the results can be entered but say nothing of where they lead.

        Unless the instruction is `by_model`, no decision is named, since the guideline's can be another.
        """
        setup, lists = current.case.setup, bool(self.leaders and leaders)
        by_state = {outcome.state: outcome for outcome in outcomes}
        for state, one in self.buttons.items():
            first = next(iter(leaders.get(state, ())), None)
            if (outcome := by_state.get(state)) and setup.repairs:
                fixed = self.variable.repair and state == FIXED
                after = CLOSES_THE_CASE if fixed else leads_to(current, outcome, first)
                one.say(after, how_common(self.variable, outcome, self._brief), self.follows.get(state, ""))
            elif outcome:
                lines = (
                    "" if lists else leads_to(current, outcome, first),
                    how_common(self.variable, outcome, self._brief),
                )
                # The first of the leaders is the decision, unless that is an action or a unit.
                named = by_model and not (lists and not setup.classes and names_the_likeliest(current))
                one.say(*lines, leaning(setup, outcome) * named, action_tone(setup, outcome.decision))
                if lists:
                    one.list_leaders(leaders[state])
            else:
                one.say(CANNOT_OCCUR * bool(outcomes))
            one.setEnabled(bool(outcome) or not outcomes)
