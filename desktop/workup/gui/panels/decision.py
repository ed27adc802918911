"""The decision now."""

from PySide6.QtCore import Signal

from workup.advice.verdict import Verdict
from workup.gui.widgets.card import Card
from workup.gui.widgets.layouts import column, row
from workup.gui.widgets.meter import Meter
from workup.gui.widgets.text import Line, button, set_tone
from workup.model.rules import ThresholdRule
from workup.wording.advice import decision_lines, focus_percent, rule_caption
from workup.wording.names import action_label, condition_label


class DecisionPanel(Card):
    edit_thresholds = Signal(object)
    """With the widget to open the editor beside."""

    def __init__(self) -> None:
        super().__init__("Decision")
        self.headline = Line(role="headline", smallest=0.62)
        self.sentence = Line(smallest=0.88)
        self.meter = Meter("Probability")
        self.caption = Line(role="caption")
        self.thresholds = button("", "link", "Change the threshold")
        self.thresholds.setToolTip("Change the threshold")
        self.thresholds.clicked.connect(lambda: self.edit_thresholds.emit(self.thresholds))
        self.hold(
            column(
                Line("If you had to decide now", "eyebrow"),
                self.headline,
                self.sentence,
                self.meter,
                row(self.thresholds, (self.caption, 1), spacing=0),
                None,
                spacing=5,
            )
        )

    def show_verdict(self, verdict: Verdict | None) -> None:
        if verdict is None:
            for line in (self.sentence, self.caption):
                line.say("")
            self.headline.say("None yet")
            set_tone(self.headline, "muted")
            self.meter.show_value(0, (), "accent")
            self.thresholds.hide()
            return
        setup = verdict.case.setup
        tone = "muted" if verdict.undecided else "accent"
        self.headline.say(action_label(setup, verdict.decision))
        set_tone(self.headline, tone)
        self.sentence.say(f"{condition_label(setup, verdict.focus)}: ", focus_percent(verdict))
        self.meter.show_value(verdict.probabilities[verdict.focus], decision_lines(setup), tone)
        editable = isinstance(setup.rule, ThresholdRule)
        self.thresholds.setVisible(editable)
        self.thresholds.setText(rule_caption(verdict))
        self.caption.say("" if editable else rule_caption(verdict))
        self.setAccessibleDescription(f"{self.headline.text()}. {self.sentence.text()}")
