"""Whether to keep testing, and whether more tests could change the decision."""

from dataclasses import replace

from PySide6.QtCore import Signal

from workup.advice.assessment import Assessment
from workup.gui.cards.alerts import AlertBox
from workup.gui.widgets.card import Card
from workup.gui.widgets.layouts import column, row
from workup.gui.widgets.meter import Meter
from workup.gui.widgets.text import Line, Note, button, set_tone, tooltip
from workup.wording import advice
from workup.wording.adjustments import MARK
from workup.wording.verdict import (
    sdp_caption,
    side_notes,
    stop_lines,
    stop_rule_name,
    stop_rule_sentence,
    verdict,
)


class SdpCard(Card):
    edit_stop = Signal(object)
    choose_tests = Signal()
    range_over = Signal(object)

    def __init__(self) -> None:
        super().__init__("Same-decision probability")
        self.question = Line(role="eyebrow")
        self.headline = Line(role="headline", smallest=0.62)
        self.sentence = Line(smallest=0.8)
        self.alerts = AlertBox()
        self.caution = Note("caption", "warning")
        self.meter = Meter("Same-decision probability")
        self.caption = Line(role="caption", smallest=0.88)
        self.notes = Note("caption")
        self.range = button("Choose tests", "link", "Choose the tests that the SDP ranges over")
        self.range.clicked.connect(self.choose_tests)
        self._most_telling: tuple[str, ...] = ()
        self.offer = button("", "link", "Give the SDP over the most telling tests")
        self.offer.clicked.connect(lambda: self.range_over.emit(self._most_telling))
        self.stop_level = button("", "link", "Change when to stop")
        self.stop_level.clicked.connect(lambda: self.edit_stop.emit(self.stop_level))
        self.hold(
            column(
                row((self.question, 1), self.range),
                self.headline,
                self.sentence,
                self.alerts,
                self.caution,
                self.meter,
                row(self.offer, None),
                row((self.caption, 1), self.stop_level),
                self.notes,
                None,
                spacing=5,
            )
        )

    def show_assessment(self, assessment: Assessment) -> None:
        setup, said = assessment.case.setup, verdict(assessment)
        self.question.say(said.question)
        self.headline.say(said.sign + said.headline)
        set_tone(self.headline, said.tone)
        self.sentence.say(*said.grounds)
        lines, bar = stop_lines(setup), said.bar
        self.meter.show_value(bar or 0, lines, said.tone if lines else "muted")
        self.meter.setVisible(bar is not None)
        self._most_telling = assessment.most_telling
        self.offer.setText(f"Give the SDP over {advice.telling_tests(assessment)}")
        self.offer.setToolTip(tooltip(advice.offer_sentence(assessment)))
        has_sdp = not setup.repairs
        self.setAccessibleName("Same-decision probability" if has_sdp else said.question)
        self.range.setVisible(has_sdp)
        self.offer.setVisible(has_sdp and bool(assessment.most_telling))
        self.meter.setToolTip(
            tooltip(f"{sdp_caption(assessment)}.\n{''.join(advice.sdp_sentence(assessment))}")
        )
        caption = sdp_caption(assessment, short=True) + ("" if assessment.finished else " · refining…")
        self.caption.say(caption if has_sdp and assessment.case.remaining else "")
        usual = replace(assessment.case.model.stop, cost_per_hour=setup.stop.cost_per_hour)
        self.stop_level.setText(stop_rule_name(setup) + MARK * (setup.stop != usual))
        self.stop_level.setToolTip(tooltip(f"{stop_rule_sentence(setup)}\nClick to change when to stop."))
        self.stop_level.setVisible(not assessment.case.fixed_by)
        in_a_middle_zone = assessment.sdp and assessment.current.undecided and assessment.case.remaining
        zones = advice.endings_sentence(assessment) + "." if has_sdp and in_a_middle_zone else ""
        self.caution.tell(said.remarks)
        self.notes.tell(" ".join(filter(None, [zones, *side_notes(assessment)])))
        self.setAccessibleDescription(f"{said.headline}. {said.sentence} {said.caution}".rstrip())

    def show_nothing(self, problem: str = "") -> None:
        self.question.say("Would more tests change it?")
        self.headline.say("No answer" if problem else "Working…")
        set_tone(self.headline, "warning" if problem else "")
        self.sentence.say("The reason is given below." if problem else "")
        self.caption.say("")
        self.meter.show_value(0, (), "muted")
        self.meter.show()
        self.offer.hide()
        self.stop_level.hide()
        self.meter.setToolTip("")
        self.caution.tell("")
        self.notes.tell("")
        self.setAccessibleDescription(problem)
