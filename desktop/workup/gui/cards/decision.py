"""The decision now."""

from PySide6.QtCore import Signal

from workup.advice.decision import CurrentDecision
from workup.advice.uncertainty.ranges import ModelUncertainty, has_sample_sizes
from workup.casework.case import Case
from workup.gui.widgets.card import Card
from workup.gui.widgets.layouts import column, row
from workup.gui.widgets.meter import Meter
from workup.gui.widgets.text import Line, button, set_tone, tooltip
from workup.model.rules import ThresholdRule
from workup.wording.adjustments import MARK, adjustment_sentences, in_brief, not_counted_twice
from workup.wording.advice import decision_lines, focus_percent, rule_caption
from workup.wording.names import action_label, condition_label
from workup.wording.repair_figures import decision_question
from workup.wording.tones import action_tone
from workup.wording.uncertainty import (
    holding_sentence,
    range_sentence,
    uncertainty_method,
    uncertainty_sentences,
)


class DecisionCard(Card):
    edit_thresholds = Signal(object)
    """With the widget to open the editor beside."""
    adjust_wanted = Signal(object)

    def __init__(self) -> None:
        super().__init__("Decision")
        self.heading = Line("If you had to decide now", "eyebrow")
        self.headline = Line(role="headline", smallest=0.62)
        self.sentence = Line(smallest=0.88)
        self.meter = Meter("Probability")
        self.caption = Line(role="caption", smallest=0.85)
        self.range, self.holding = (Line(role="caption", smallest=0.85) for _ in range(2))
        self.thresholds = button("", "link", "Change the threshold")
        self.thresholds.setToolTip("Change the threshold")
        self.thresholds.clicked.connect(lambda: self.edit_thresholds.emit(self.thresholds))
        self.adjust = button("Adjust", "link", "Adjust figures for this case only")
        self.adjust.setToolTip("A pre-test probability, thresholds or a stop level for this case only")
        self.adjust.clicked.connect(lambda: self.adjust_wanted.emit(self.adjust))
        self.adjusted, self.replaced = (Line(role="caption", smallest=0.85) for _ in range(2))
        set_tone(self.adjusted, "warning")
        self.hold(
            column(
                row((self.heading, 1), self.adjust),
                self.headline,
                self.sentence,
                self.meter,
                row(self.thresholds, (self.caption, 1), spacing=0),
                column(self.range, self.holding, self.adjusted, self.replaced, spacing=0),
                None,
                spacing=5,
            )
        )

    def show_decision(self, current: CurrentDecision | None) -> None:
        self._show_adjustments(current.case if current else None)
        if current is None:
            for line in (self.sentence, self.caption, self.range, self.holding):
                line.say("")
            self.headline.say("None yet")
            set_tone(self.headline, "muted")
            self.meter.show_value(0, (), "accent")
            self.thresholds.hide()
            return
        setup = current.case.setup
        self.heading.say(decision_question(current.case))
        tone = action_tone(setup, current.decision)
        self.headline.say(action_label(setup, current.decision))
        set_tone(self.headline, tone)
        self.sentence.say(f"{condition_label(setup, current.query_condition)}: ", focus_percent(current))
        self.meter.show_value(current.probabilities[current.query_condition], decision_lines(setup), tone)
        editable = isinstance(setup.rule, ThresholdRule)
        moved = setup.rule != current.case.unadjusted.rule
        self.thresholds.setVisible(editable)
        self.thresholds.setText(rule_caption(current) + MARK * moved)
        exact = not has_sample_sizes(setup.network)
        self.caption.say(" · figures taken as exact" * exact if editable else rule_caption(current))
        self.range.setVisible(not (editable and exact))
        self.show_uncertainty(current, None)

    def _show_adjustments(self, case: Case | None) -> None:
        self.adjust.setVisible(case is not None)
        for line, words in ((self.adjusted, in_brief), (self.replaced, not_counted_twice)):
            line.say(words(case) if case else "")
            line.setVisible(bool(line.text()))

    def show_uncertainty(self, current: CurrentDecision, found: ModelUncertainty | None) -> None:
        """The lines keep their room while `found` is on its way, so that the cards below stay in place."""
        setup = current.case.setup
        uncertain = has_sample_sizes(setup.network)
        said = uncertainty_sentences(current, found) if found or not uncertain else "Working out its range…"
        self.range.say(*(range_sentence(current, found) if found else (said,)))
        self.holding.say(holding_sentence(current, found) if found else "")
        self.holding.setVisible(uncertain)
        set_tone(self.holding, "warning" if found and found.thin else "")
        adjusted = adjustment_sentences(current.case)
        method = [said, uncertainty_method(setup, found)] if found and found.draws else []
        self.setToolTip(tooltip("\n".join([*adjusted, *method])))
        said = " ".join([said, *adjusted])
        self.setAccessibleDescription(f"{self.headline.text()}. {self.sentence.text()}. {said}")
