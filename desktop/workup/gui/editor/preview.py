"""The advice that the setup would give, as it is edited."""

from workup.advice.assessment import Assessment
from workup.gui.widgets.card import Card
from workup.gui.widgets.layouts import column
from workup.gui.widgets.text import Line, label
from workup.wording import advice
from workup.wording.names import action_label, condition_label
from workup.wording.numbers import amount, counted
from workup.wording.verdict import verdict

_TESTS_SHOWN = 5


class Preview(Card):
    def __init__(self) -> None:
        super().__init__("The effect of this setup")
        self.setFixedWidth(290)
        self.basis, self.decision = Line(role="eyebrow"), label(role="heading", wrap=True)
        self.probability, self.question = label(wrap=True), label(role="eyebrow", wrap=True)
        self.stop, self.sdp = label(role="heading", wrap=True), label(wrap=True)
        self.next = Line(role="eyebrow")
        self.tests = [Line() for _ in range(_TESTS_SHOWN)]
        sections = (
            (self.basis, self.decision, self.probability),
            (self.question, self.stop, self.sdp),
            (self.next, *self.tests),
        )
        self.hold(column(*(column(*section, spacing=4) for section in sections), None, spacing=20))

    def show_assessment(self, assessment: Assessment) -> None:
        case, current = assessment.case, assessment.current
        setup = case.setup
        self.basis.say(f"The decision, with {counted(len(case.findings), 'finding')}")
        self.decision.setText(action_label(setup, assessment.decision))
        focus = f"{condition_label(setup, current.query_condition)}: {advice.focus_percent(current)}"
        self.probability.setText(f"{focus}. {advice.rule_caption(current)}.")
        said = verdict(assessment)
        self.question.setText(said.question)
        self.stop.setText(said.headline)
        self.sdp.setText(f"{said.sentence} {said.caution}".rstrip())
        self.next.say("Next tests" if assessment.tests else "")
        for index, line in enumerate(self.tests):
            line.say("")
            for test in assessment.tests[index : index + 1]:
                cost = f" · cost {amount(test.cost, setup.cost_unit)}"
                line.say(f"{index + 1}. {setup.network[test.name].label}", "", cost)
        self.dimmer.dim(False)

    def show_problem(self, text: str) -> None:
        for one in (self.decision, self.question, self.stop, self.sdp):
            one.clear()
        for line in (self.next, *self.tests):
            line.say("")
        self.basis.say("No advice yet")
        self.probability.setText(text)
        self.dimmer.dim(False)
