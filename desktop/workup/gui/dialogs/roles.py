"""What a bare network does not say: the target, the rule and the tests."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from workup.building.guessing import (
    default_actions,
    guess_present_state,
    guess_rule,
    guess_target,
    guess_tests,
)
from workup.formats.numbers import parse_percentage
from workup.gui.dialogs.form import FormDialog
from workup.gui.widgets.picker import Picker
from workup.gui.widgets.text import label
from workup.model.conditions import Condition
from workup.model.errors import InvalidSetup
from workup.model.network import Network
from workup.model.roles import Test
from workup.model.rules import MostProbableRule, Rule, ThresholdRule
from workup.model.setup import Setup


class RolesDialog(FormDialog):
    def __init__(
        self, parent: QWidget, network: Network, title: str, source: str, adopt: Callable[[Setup], None]
    ) -> None:
        super().__init__(
            parent,
            f"Start a case with {title}",
            "These are guesses from the network. Check them.",
            "Start the case",
        )
        self._network, self._title, self._source, self._adopt = network, title, source, adopt
        self.target, self.rule, self.state = QComboBox(), QComboBox(), QComboBox()
        self.threshold, self.picker = QLineEdit("50"), Picker()
        for variable in network:
            self.target.addItem(variable.label, variable.name)
        self.rule.addItems(["Diagnose from a threshold", "Name the most probable state"])
        self._form = QFormLayout()
        for text, field in (
            ("What to diagnose", self.target),
            ("How to decide", self.rule),
            ("The state in question", self.state),
            ("Threshold (%)", self.threshold),
        ):
            field.setAccessibleName(text)
            self._form.addRow(text, field)
        self.hold(self._form, label("What can be tested or asked", "eyebrow"), (self.picker, 1))
        self.target.setCurrentIndex(self.target.findData(guess_target(network)))
        self.target.currentIndexChanged.connect(self._guess)
        self.rule.currentIndexChanged.connect(self._show_rule)
        self._guess()
        self.resize(520, 620)

    def _guess(self) -> None:
        network, target = self._network, self._network[self.target.currentData()]
        self.state.clear()
        self.state.addItems(target.state_labels)
        self.state.setCurrentIndex(target.index_of(guess_present_state(target)))
        self.rule.setCurrentIndex(0 if isinstance(guess_rule(network, target.name), ThresholdRule) else 1)
        self.picker.offer(((v.name, v.label, "") for v in network), guess_tests(network, (target.name,)))
        self._show_rule()

    def _show_rule(self) -> None:
        for field in (self.state, self.threshold):
            self._form.setRowVisible(field, self.rule.currentIndex() == 0)

    def apply(self) -> None:
        target = self._network[self.target.currentData()]
        rule: Rule = MostProbableRule(target.name)
        if self.rule.currentIndex() == 0:
            if not 0 < (threshold := parse_percentage(self.threshold.text())) < 1:
                raise InvalidSetup("The threshold lies between 0% and 100%.")
            condition = Condition(target.name, (target.states[self.state.currentIndex()],))
            rule = ThresholdRule(condition, (threshold,), default_actions(1))
        tests = tuple(map(Test, self.picker.ticked()))
        self._adopt(Setup(self._network, rule, tests, title=self._title, network_source=self._source))
