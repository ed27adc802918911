"""When to stop, and what waiting, giving up and mistakes cost."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QLabel, QLineEdit

from workup.editing.repair_sheet import ASK_GIVE_UP
from workup.formats.setup_schema import SetupSpec, StopSpec
from workup.gui.dialogs.in_place import typed
from workup.gui.editor.fields import FieldsPage, optional
from workup.gui.editor.grid import read
from workup.gui.widgets.controls import combo_box
from workup.gui.widgets.text import label, literal
from workup.model.cost_units import headed
from workup.model.errors import InvalidSetup, WorkupError
from workup.model.rounding import in_per_cent, setting
from workup.model.rules import FaultsRule, MostProbableRule, Rule, ThresholdRule
from workup.model.setup import StopRules
from workup.model.stakes import MISTAKES, mistakes, priced, stakes
from workup.tables.numbers import parse_number, parse_percentage
from workup.wording.adjustments import GIVING_UP_COSTS, WAITING_COSTS, WHEN_TO_GIVE_UP, WHY_PRICE_WAITING
from workup.wording.editing import LAST_RESORT, LAST_RESORT_HINT

RULES = {
    "sdp": "More tests are unlikely to change the decision",
    "posterior": "The probability is high or low enough",
    "value": "More tests are not worth their cost and harm",
    "fixed": "A repair has fixed the problem, or giving up is cheaper",
}


class StopPage(FieldsPage):
    threshold_derived = Signal(float)

    def __init__(self, stop: StopSpec, decision: Rule) -> None:
        super().__init__()
        self._stop, self._decision = stop, decision
        self._rates = {_unit_of_loss(decision): stop.loss_per_cost}
        """Kept as numbers, so that stakes which are only looked at stay exactly as they were."""
        self._unreadable_stakes = ""
        self.rule = combo_box("Stop testing when")
        for key, text in RULES.items():
            self.rule.addItem(text, key)
        self.rule.setCurrentIndex(self.rule.findData(stop.rule))
        self.form.addRow("Stop testing when", self.rule)
        self.rule_note, self.stakes_note = label(role="caption", wrap=True), label(role="caption", wrap=True)
        self.sdp = self.add_field("Stop at an SDP of (%)", typed(100 * (stop.sdp or StopRules.sdp)))
        self.posterior = self.add_field("Sure enough at (%)", typed(stop.posterior and 100 * stop.posterior))
        self.form.addRow("", self.rule_note)
        self.last_resort = self.add_field(LAST_RESORT, stop.last_resort, LAST_RESORT_HINT)
        self.give_up = self.add_field(GIVING_UP_COSTS, typed(stop.give_up), "Such as a service call's price")
        self.budget = self.add_field("Budget", typed(stop.budget), "Optional")
        self.cost_per_hour = self.add_field(WAITING_COSTS, typed(stop.cost_per_hour), "Optional")
        self.waiting_note = label(role="caption", wrap=True)
        self.form.addRow("", self.waiting_note)
        self._stakes_heading = label("What mistakes cost", "eyebrow")
        self._stakes_heading.setContentsMargins(0, 16, 0, 0)
        self.form.addRow(self._stakes_heading)
        self.stakes = {
            name: self.add_field(f"{text.capitalize()} costs", "") for name, text in MISTAKES.items()
        }
        self.rate = self.add_field("Loss per unit of cost", "", "1, if losses and costs have the same unit")
        self.form.addRow("", self.stakes_note)
        self._show_stakes()
        for field in (*self.stakes.values(), self.rate):
            # The stakes must be read before anyone hears of the change.
            field.textChanged.disconnect(self.changed)
            field.textChanged.connect(self._read_stakes)
        self.rule.currentIndexChanged.connect(self._show_fields)
        self.rule.currentIndexChanged.connect(self.changed)

    def show_unit(self, unit: str) -> None:
        for field in (self.budget, self.give_up, self.cost_per_hour, *self.stakes.values()):
            if isinstance(title := self.form.labelForField(field), QLabel):
                title.setTextFormat(Qt.TextFormat.PlainText)
                title.setText(literal(headed(field.accessibleName(), unit)))

    def show_times(self, any_given: bool) -> None:
        """Whether some test has a time, without which a price on waiting changes nothing."""
        none = "No test has a time yet, so this has no effect. Give times under Tests."
        self.waiting_note.setText(WHY_PRICE_WAITING if any_given else none)

    def follow(self, decision: Rule) -> None:
        """Asks about the mistakes that this rule can make."""
        if decision != self._decision:
            self._decision = decision
            self._show_stakes()

    def fill_in(self, spec: SetupSpec) -> None:
        rule, rate = self.rule.currentData(), self._rates.get(_unit_of_loss(self._decision))
        if spec.repairs and rule != "fixed":
            raise InvalidSetup(
                "With repairs, work stops at a fix. For another rule, remove the repairs first."
            )
        if rule == "fixed" and not spec.repairs:
            raise InvalidSetup(
                "This rule needs a repair. Add one under Decision and costs, on the tab Repairs."
            )
        if self._unreadable_stakes:
            raise InvalidSetup(self._unreadable_stakes)
        if rule == "value" and rate is None and (asked := mistakes(self._decision)):
            raise InvalidSetup(
                f"Under Stopping, give the cost of {' and '.join(MISTAKES[m] for m in asked)}."
            )
        spec.stop = StopSpec(
            rule=rule,
            sdp=self._level(self.sdp, self._stop.sdp),
            budget=optional(self.budget, parse_number),
            posterior=self._level(self.posterior, self._stop.posterior),
            loss_per_cost=rate,
            give_up=_cost(self.give_up) if spec.repairs else self._stop.give_up,
            last_resort=" ".join(self.last_resort.text().split()),
            cost_per_hour=_cost(self.cost_per_hour) or None,
        )
        if spec.repairs and spec.stop.give_up is None:
            raise InvalidSetup(ASK_GIVE_UP)
        if self.form.isRowVisible(self.posterior) and spec.stop.posterior is None:
            raise InvalidSetup("Under Stopping, say what probability is sure enough.")

    def _level(self, field: QLineEdit, before: float | None) -> float | None:
        """A field that is out of sight keeps its level, and raises no error."""
        try:
            return optional(field, _parse_level)
        except InvalidSetup:
            if self.form.isRowVisible(field):
                raise
            return before

    def _read_stakes(self) -> None:
        fields = {name: self.stakes[name] for name in mistakes(self._decision)}
        self._unreadable_stakes, unit = "", _unit_of_loss(self._decision)
        try:
            if not fields:
                self._rates[unit] = optional(self.rate, parse_number)
            elif any(field.text().strip() for field in fields.values()):
                costs = {
                    n: read(parse_number, f.text(), f"The cost of {MISTAKES[n]}") for n, f in fields.items()
                }
                self._decision, self._rates[unit] = priced(self._decision, costs)
                if isinstance(self._decision, ThresholdRule) and "false_alarm" in costs:
                    self.threshold_derived.emit(self._decision.thresholds[0])
            else:
                self._rates[unit] = None
        except WorkupError as error:
            self._unreadable_stakes = str(error)
        self._show_fields()
        self.changed.emit()

    def _show_stakes(self) -> None:
        rate = self._rates.get(_unit_of_loss(self._decision))
        costs = stakes(self._decision, rate)
        for field, number in ((self.rate, rate), *((f, costs.get(name)) for name, f in self.stakes.items())):
            with QSignalBlocker(field):
                field.setText("" if number is None else setting(number))
        self._unreadable_stakes = ""
        self._show_fields()

    def _show_fields(self) -> None:
        rule, asked = self.rule.currentData(), mistakes(self._decision)
        thresholds = self._decision.thresholds if isinstance(self._decision, ThresholdRule) else ()
        self.form.setRowVisible(self.sdp, rule == "sdp")
        self.form.setRowVisible(self.posterior, rule == "posterior" and len(thresholds) < 2)
        for part in (self.last_resort, self.give_up):
            self.form.setRowVisible(part, rule == "fixed")
        for text in (self._stakes_heading, self.stakes_note):
            self.form.setRowVisible(text, rule != "fixed")
        self.form.setRowVisible(self.rate, not asked and rule != "fixed")
        for name, field in self.stakes.items():
            self.form.setRowVisible(field, name in asked and rule != "fixed")
            field.setPlaceholderText(
                f"{'In' if rule == 'value' else 'Optional, in'} the unit of the tests' costs"
            )
        self.rule_note.setText(_rule_note(rule, len(thresholds)))
        notes = [] if rule == "value" else ["They bring a warning where the verdict goes against the stakes."]
        if len(thresholds) == 1:
            known = self._rates.get(ThresholdRule) and not self._unreadable_stakes
            notes.insert(
                0, "These set the threshold" + (f": {in_per_cent(thresholds[0])}%." if known else ".")
            )
        elif thresholds:
            notes.insert(
                0, "A miss is a case that is ruled out wrongly. The thresholds price the other mistakes."
            )
        self.stakes_note.setText(" ".join(notes))


def _rule_note(rule: str, thresholds: int) -> str:
    if rule == "sdp":
        return "At 95%, the decision agrees with the full work-up in at least 95 of 100 cases."
    if rule == "value":
        return "Testing goes on while some plan is expected to save more in mistakes than it costs."
    if rule == "fixed":
        return WHEN_TO_GIVE_UP
    if thresholds > 1:
        return "Testing goes on until the probability is in the lowest or the highest zone."
    return "Testing goes on until the leading probability reaches this level."


def _unit_of_loss(rule: Rule) -> type:
    """A price of mistakes means nothing under a rule whose losses have another unit."""
    return MostProbableRule if isinstance(rule, FaultsRule) else type(rule)


def _cost(field: QLineEdit) -> float | None:
    if (cost := optional(field, parse_number)) and cost < 0:
        raise InvalidSetup(f"{field.accessibleName()} 0 or more.")
    return cost


def _parse_level(text: str) -> float:
    if not 0 < (level := parse_percentage(text)) <= 1:
        raise InvalidSetup("A stop level lies above 0% and up to 100%.")
    return level
