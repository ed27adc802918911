"""The one instruction that every view, list, note and report leads with."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from workup.advice.alerts import alerts, is_acted_on
from workup.advice.assessment import Assessment
from workup.advice.decision import CurrentDecision
from workup.advice.next_step import InstructionKind, NextStep, guideline_next_step, model_step
from workup.advice.objective import within
from workup.advice.stopping import StopReason
from workup.casework.case import Case
from workup.casework.guideline import guideline_step
from workup.model.labels import with_full_stop
from workup.model.losses import TIE
from workup.model.rules import NONE_LIKELY, LossRule
from workup.model.setup import Setup
from workup.wording.advice import (
    MORE_LIKELY_WRONG,
    chance_of_decision,
    chance_phrase,
    focus_label,
    listed,
    more_likely_wrong,
)
from workup.wording.alerts import alert_name, alerts_in_brief, most_likely, offer_sentence
from workup.wording.ambiguity import group_sentence, rivals
from workup.wording.names import action_label, in_a_sentence, unasked
from workup.wording.numbers import counted, percent
from workup.wording.unsettled import could_settle_sentence, not_ruled_out_sentence
from workup.wording.verdict import rare_sentence

_HEADINGS = {"test": "Next", "wait": "Waiting", "decide": "Decision", "escalate": "Not settled"}
_ESCALATE = "Escalate"
_GET_HELP = "Get a senior or specialist opinion."
_MOST_NAMED, _MOST_IN_HEADLINE, _MOST_ALERTS = 2, 3, 5
_LEANING_FROM = 0.2
"""Among many diagnoses, the leader is not named as a leaning below this probability."""
_WHY_IT_ENDS = {
    StopReason.SETTLED: "More tests are unlikely to change this.",
    StopReason.THRESHOLD_CROSSED: "That is certain enough to stop testing.",
    StopReason.NOT_WORTH_IT: "More tests are not worth their cost.",
    StopReason.UNLIKELY_TO_SETTLE: "The tests that are left are unlikely to settle it.",
    StopReason.NO_TESTS_LEFT: "No tests are left.",
    StopReason.BUDGET_SPENT: "The budget allows no test that would settle it.",
    None: "No test that would help can be done now.",
}
_BY_THE_GUIDELINE = {
    "test": "This is the guideline's next step.",
    "wait": "The guideline goes on from this result.",
    "decide": "This is the guideline's decision.",
    "escalate": "The guideline ends here.",
}


@dataclass(frozen=True)
class Instruction:
    """Do this test, wait for that result, decide this, or escalate."""

    kind: InstructionKind
    tests: tuple[str, ...]
    """The names of those to do, or to wait for."""
    by: Literal["model", "guideline"]
    action: str | None
    """The name of the decision to take, or of the middle zone to escalate from."""
    headline: str
    """The test, "Wait for…", the decision, or "Escalate"."""
    brief: str
    """For a tab, as in "CTPA next"."""
    what_to_do: str = ""
    """The setup's sentence for the action."""
    grounds: str = ""
    alerts: tuple[str, ...] = ()
    """On conditions that must not be missed."""
    caution: str = ""
    disagreement: str = ""
    """What the model would do in place of the guideline's step."""
    conflict: bool = False
    """Whether they disagree on stopping or on the decision, and not only on which test comes first."""
    departure: str = ""
    """Why the case has left its guideline."""

    @property
    def heading(self) -> str:
        """What stands above the headline."""
        return _HEADINGS[self.kind]

    @property
    def order(self) -> str:
        """The headline as a sentence that stands alone, without a full stop."""
        return f"{self.heading}: {self.headline}" if self.kind in ("test", "decide") else self.headline

    @property
    def lead(self) -> str:
        """For a table's cell: the conditions that must not be missed, and then the order."""
        return " ".join([*self.alerts, self.order])

    @property
    def rest(self) -> str:
        """All that follows the lead."""
        parts = self.what_to_do, self.grounds, self.caution, self.disagreement, self.departure
        return " ".join(filter(None, parts))

    @property
    def text(self) -> str:
        return f"{with_full_stop(self.lead)} {self.rest}".rstrip()

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "text": self.text,
            "tests": list(self.tests),
            "by": self.by,
            "action": self.action,
            "disagreement": self.disagreement or None,
            "left_guideline": self.departure or None,
        }

    def __str__(self) -> str:
        return self.text


def instruction(advice: Assessment | CurrentDecision) -> Instruction:
    """`advice` is the decision alone only where the case is too large to be assessed."""
    assessment = advice if isinstance(advice, Assessment) else None
    current = advice.current if isinstance(advice, Assessment) else advice
    place, own = guideline_step(current.case), model_step(assessment) if assessment else None
    if place and not place.left:
        step = guideline_next_step(current, place)
        # Beside the guideline's step, the model's leaning could be read as a second instruction.
        standing = _for_now(current) if current.undecided and step.kind != "decide" else ""
        grounds = f"{standing} {_BY_THE_GUIDELINE[step.kind]}".lstrip()
        caution = _over_budget(current.case, step)
        said = replace(_worded(current, step), by="guideline", grounds=grounds, caution=caution)
        if assessment and _is_doubtful(current, step):
            said = replace(
                _doubted(said, assessment), grounds=f"{grounds} {group_sentence(assessment)}".rstrip()
            )
        return _beside_the_model(said, current, step, own)
    if assessment and own:
        said = replace(
            _worded(current, own), grounds=_grounds(assessment, own), caution=_caution(assessment, own)
        )
        said = _doubted(said, assessment) if _is_doubtful(current, own) else said
    else:
        grounds = f"{_for_now(current)} The network is too large to rank its tests."
        said = replace(_worded(current, NextStep("escalate")), grounds=grounds)
    departure = f"This case has left the guideline, so the model leads: {place.left}." if place else ""
    return replace(said, departure=departure)


def _worded(current: CurrentDecision, step: NextStep) -> Instruction:
    setup, what_to_do = current.case.setup, ""
    if step.kind == "test":
        headline, brief = setup.network[step.tests[0]].label, f"{_named(setup, step.tests, short=True)} next"
    elif step.kind == "wait":
        headline, brief = (f"Wait for {_named(setup, step.tests, short)}" for short in (False, True))
    else:
        what_to_do = with_full_stop(setup.what_to_do(step.action)) or _GET_HELP * (step.kind == "escalate")
        headline = brief = _ESCALATE
        if step.kind == "decide" and step.action:
            headline, brief = (action_label(setup, step.action, short) for short in (False, True))
    warnings = tuple(filter(None, [alerts_in_brief(current, _MOST_ALERTS)]))
    return Instruction(
        step.kind, step.tests, "model", step.action, headline, brief, what_to_do, alerts=warnings
    )


def _is_doubtful(current: CurrentDecision, step: NextStep) -> bool:
    return (step.kind, step.action) == ("decide", current.decision) and more_likely_wrong(current)


def _doubted(said: Instruction, assessment: Assessment) -> Instruction:
    """Says in the headline, and after it, that the diagnosis is more likely wrong than right."""
    by_loss = isinstance(assessment.case.setup.rule, LossRule)
    best = "costs least on average, but is" if by_loss else "is the likeliest answer, but"
    caution = f"“{said.headline}” {best} {MORE_LIKELY_WRONG}. {said.caution}".rstrip()
    headline, brief = (_doubted_headline(assessment, short) for short in (False, True))
    return replace(said, headline=headline, brief=brief, caution=caution)


def _doubted_headline(assessment: Assessment, short: bool) -> str:
    """The ambiguity group, if it is likely to hold the answer, or else the diagnosis with its chance."""
    current, setup, group = assessment.current, assessment.case.setup, rivals(assessment)
    answers = list(dict.fromkeys(setup.classes.get(name, name) for name in group))
    leader = action_label(setup, current.decision, short)
    if sum(group.values()) < 0.5 or current.decision not in answers:
        return f"{leader} (only {percent(chance_of_decision(current), [0.5])} likely)"
    others = [action_label(setup, answer) for answer in answers if answer != current.decision]
    named = not short and len(answers) <= _MOST_IN_HEADLINE
    return listed([leader, *(others if named else [counted(len(others), "other")])], "or")


def _named(setup: Setup, tests: tuple[str, ...], short: bool = False) -> str:
    if len(tests) > (1 if short else _MOST_NAMED):
        return counted(len(tests), "result")
    variables = [setup.network[name] for name in tests]
    return listed([unasked(one.short_label if short else one.label) for one in variables])


def _for_now(current: CurrentDecision, but: str = "that is not settled") -> str:
    if current.undecided:
        return f"{in_a_sentence(focus_label(current))} is not ruled out."
    if current.decision == NONE_LIKELY:
        return f"No cause is likely so far, but {but}."
    if current.tied:
        return "Several answers are equally likely."
    if _leads_weakly(current):
        return "No answer stands out yet."
    return f"So far it leans to “{action_label(current.case.setup, current.decision)}”, but {but}."


def _leads_weakly(current: CurrentDecision) -> bool:
    return current.case.setup.has_many_diagnoses and chance_of_decision(current) < _LEANING_FROM


def _leans_too_low(current: CurrentDecision) -> bool:
    """Whether the leaning is to an action, such as self-care, that a standing warning forbids."""
    by_action = current.case.setup.decides_on_classes
    return by_action and not all(is_acted_on(current, alert) for alert in alerts(current))


def _grounds(assessment: Assessment, step: NextStep) -> str:
    current, setup = assessment.current, assessment.case.setup
    ending, too_low = _why_it_ends(assessment, step), _leans_too_low(current)
    group = "" if step.tests or setup.original_rule else group_sentence(assessment)
    if step.alert:
        name = alert_name(setup, step.alert)
        standing = _for_now(current, f"{in_a_sentence(name)} is not ruled out")
        if too_low or current.tied or _leads_weakly(current):
            standing = f"“{name}” is not ruled out."
        elif current.undecided and step.alert.condition != current.query_condition:
            standing += f" Nor is {in_a_sentence(name)}."
        offer = offer_sentence(setup, step.alert) * (step.kind == "escalate")
        return " ".join(filter(None, [standing, offer, group]))
    if step.kind == "decide" and group:
        standing = f"The {chance_phrase(current)}. " * (
            bool(setup.classes) and not more_likely_wrong(current)
        )
        whole = sum(rivals(assessment).values()) > 1 - TIE or not assessment.case.remaining
        return f"{standing}{group} {ending * (not whole)}".rstrip()
    if step.kind == "decide":
        chance = f"The {chance_phrase(current)}{most_likely(current, current.query_condition)}."
        return ending if current.expected_utilities else f"{chance} {ending}"
    if step.kind == "escalate":
        standing = not_ruled_out_sentence(assessment) or group or _for_now(current)
        return f"{standing} {(assessment.lacks_a_test and could_settle_sentence(assessment)) or ending}"
    if too_low:
        return "It is too early to decide."
    if assessment.stop and assessment.contrary_stakes:
        return _for_now(current, "a mistake would cost more than testing")
    if setup.stop_rule == "posterior":
        return _for_now(current, "not surely enough to stop")
    return _for_now(current, f"more results {'could' if assessment.sdp else 'might'} change that")


def _why_it_ends(assessment: Assessment, step: NextStep) -> str:
    reason, sdp = assessment.stopping.reason, assessment.sdp
    if reason is StopReason.NO_TESTS_LEFT and _not_chosen(assessment.case):
        return "None of the chosen tests is left."
    if reason is StopReason.BUDGET_SPENT and step.kind == "decide":
        return "The budget allows no more tests."
    if reason is StopReason.SETTLED and sdp and sdp.exact and sdp.value == 1:
        return "The tests that are left cannot change this."
    return _WHY_IT_ENDS[reason]


def _not_chosen(case: Case) -> int:
    """How many tests could be done, but lie outside the range of the SDP."""
    return 0 if case.over is None else len(case.ranging_over(None).remaining) - len(case.remaining)


def _caution(assessment: Assessment, step: NextStep) -> str:
    if assessment.contrary_stakes and not assessment.stop:
        return "Further tests are likely to cost more than the mistakes that they would spare."
    if step.tests:
        return ""
    others = _not_chosen(assessment.case)
    cautions = [
        f"Only the chosen tests are counted, which leaves out {counted(others, 'test')}." * bool(others),
        rare_sentence(assessment),
    ]
    return " ".join(filter(None, cautions))


def _over_budget(case: Case, step: NextStep) -> str:
    if step.kind != "test" or within(case.spent + case.cost(*step.tests), case.setup.stop.budget):
        return ""
    return "It costs more than the budget has left."


def _beside_the_model(
    said: Instruction, current: CurrentDecision, step: NextStep, own: NextStep | None
) -> Instruction:
    """Adds where the model disagrees with the guideline's `step`."""
    setup = current.case.setup
    if own is None:
        own = NextStep("decide", action=current.decision) if step.kind == "decide" else step
    if (own.kind, own.action) == (step.kind, step.action) and set(step.tests) <= set(own.tests):
        return said
    would = {
        "test": f"go on with “{_named(setup, own.tests)}”",
        "wait": f"wait for {_named(setup, own.tests)}",
        "decide": f"decide “{action_label(setup, own.action or current.decision)}”",
        "escalate": "escalate",
    }[own.kind]
    if step.tests and own.tests:
        return replace(said, disagreement=f"The model would {would} instead.")
    without = " without this test" * bool(step.tests)
    disagreement = f"The model disagrees: the {chance_phrase(current)}, and it would {would}{without}."
    return replace(said, disagreement=disagreement, conflict=True)
