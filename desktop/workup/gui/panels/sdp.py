"""Whether more tests could change the decision, and whether to keep testing."""

from PySide6.QtCore import Signal

from workup.advice.assessment import Assessment
from workup.advice.stopping import StopReason
from workup.gui.widgets.card import Card
from workup.gui.widgets.layouts import column, row
from workup.gui.widgets.meter import Meter
from workup.gui.widgets.text import Line, button, label, set_tone
from workup.wording import advice
from workup.wording.numbers import level

_LOOKS = {
    None: ("", "muted"),
    StopReason.SETTLED: ("✓ ", "good"),
    StopReason.UNLIKELY_TO_SETTLE: ("△ ", "warning"),
    StopReason.NO_TESTS_LEFT: ("□ ", "muted"),
    StopReason.BUDGET_SPENT: ("× ", "warning"),
}
"""A sign and a tone for each reason, so that colour never speaks alone."""


class SdpPanel(Card):
    edit_stop = Signal(object)
    choose_tests = Signal()

    def __init__(self) -> None:
        super().__init__("Same-decision probability")
        self.question = Line(role="eyebrow")
        self.headline = Line(role="headline", smallest=0.62)
        self.sentence = Line(smallest=0.88)
        self.meter = Meter("Same-decision probability")
        self.caption = Line(role="caption", smallest=0.88)
        self.notes = label(role="caption", wrap=True)
        self.range = button("Choose tests", "link", "Choose the tests that the SDP ranges over")
        self.range.clicked.connect(self.choose_tests)
        self.stop_level = button("", "link", "Change when to stop")
        self.stop_level.setToolTip("Change when to stop")
        self.stop_level.clicked.connect(lambda: self.edit_stop.emit(self.stop_level))
        self.hold(
            column(
                row((self.question, 1), self.range),
                self.headline,
                self.sentence,
                self.meter,
                row((self.caption, 1), self.stop_level),
                self.notes,
                None,
                spacing=5,
            )
        )

    def show_assessment(self, assessment: Assessment) -> None:
        reason, stop_level = assessment.stopping.reason, assessment.case.setup.stop.sdp
        sign, tone = _LOOKS[reason]
        self.question.say(advice.sdp_question(assessment.case))
        self.headline.say(sign + advice.STOP_HEADLINES[reason])
        set_tone(self.headline, tone)
        self.sentence.say(*advice.sdp_sentence(assessment))
        self.meter.show_value(assessment.sdp.value, [stop_level], tone)
        self.caption.say(advice.sdp_caption(assessment) + ("" if assessment.finished else " · refining…"))
        self.stop_level.setText(f"Stop at {level(stop_level)}")
        self.stop_level.show()
        zones = [advice.endings_sentence(assessment) + "."] if reason is StopReason.UNLIKELY_TO_SETTLE else []
        self._note(" ".join([*zones, *advice.other_stop_rules(assessment)]))
        self.setAccessibleDescription(f"{self.headline.text()}. {self.sentence.text()}")

    def show_nothing(self, problem: str = "") -> None:
        self.question.say("Would more tests change it?")
        self.headline.say("No answer" if problem else "Working…")
        set_tone(self.headline, "warning" if problem else "")
        self.sentence.say("The reason is given below." if problem else "")
        self.caption.say("")
        self.meter.show_value(0, (), "muted")
        self.stop_level.hide()
        self._note("")
        self.setAccessibleDescription(problem)

    def _note(self, text: str) -> None:
        self.notes.setText(text)
        self.notes.setVisible(bool(text))
