"""The chance of the condition and the SDP in plain words, with no method named."""

import re
from typing import NamedTuple

from workup.advice.alerts import alerts
from workup.advice.assessment import Assessment
from workup.advice.decision import CurrentDecision
from workup.advice.stop_rules import reaches
from workup.advice.stopping import StopReason
from workup.advice.uncertainty.ranges import ModelUncertainty
from workup.model.conditions import Condition
from workup.model.rules import FaultsRule
from workup.model.setup import Setup
from workup.wording.advice import decision_lines, sdp_tests
from workup.wording.instruction import Instruction, instruction
from workup.wording.names import action_label, condition_label
from workup.wording.natural_frequencies import of_a_hundred
from workup.wording.numbers import in_a_hundred, percent
from workup.wording.uncertainty import span_text
from workup.wording.unsettled import lower_sdp, the_unavailable

MORE_TESTS = "Could more tests change the decision?"
_PEOPLE = re.compile(
    r"\b((in|out)?patients|people|persons|adults|women|men|children|infants|babies|newborns)\b", re.IGNORECASE
)
_LONGEST_IN_A_HEADING = 30
_UNLIKELY_FROM = 0.9
"""A change is never called unlikely below this SDP, however low the setup's stop level is."""
_WHY_NO_MORE = {
    StopReason.NOT_WORTH_IT: "they are not worth their cost",
    StopReason.BUDGET_SPENT: "the budget is spent",
}


class Ranked(NamedTuple):
    """A row of the differential."""

    condition: Condition
    probability: float
    figure: str
    alert: bool
    """Whether it must not be missed, and is above its level."""


class Answer(NamedTuple):
    lead: str
    """A few words, to be stressed."""
    rest: str = ""


def differential(current: CurrentDecision, probabilities: dict[Condition, float]) -> list[Ranked]:
    """These conditions and those that must not be missed, most probable first."""
    setup = current.case.setup
    probabilities = probabilities | {one.condition: p for one, p in current.must_not_miss.items()}
    levels = {one.condition: [one.level] for one in setup.must_not_miss}
    alerted = {alert.condition for alert in alerts(current)}
    return [
        Ranked(c, p, percent(p, [*decision_lines(setup), *levels.get(c, [])]), c in alerted)
        for c, p in sorted(probabilities.items(), key=lambda pair: -pair[1])
    ]


def chance_heading(current: CurrentDecision) -> str:
    setup = current.case.setup
    if len(setup.weighed) == 1:
        full, short = (condition_label(setup, current.query_condition, short) for short in (False, True))
        return f"Chance of {full if len(full) <= _LONGEST_IN_A_HEADING else short}"
    return "Most likely" + " (several can be present)" * isinstance(setup.rule, FaultsRule)


def range_text(current: CurrentDecision, found: ModelUncertainty) -> str:
    """Empty if the figures that bear on the case are taken as exact."""
    if found.problem:
        return "range not known"
    span = found.probabilities.get(current.query_condition) if found.draws else None
    return f"range {span_text(current.case.setup, span)}" if span else ""


def counted_as(setup: Setup) -> str:
    """The word for those who are counted: "people" if the model's population names any, or else "cases"."""
    return "people" if _PEOPLE.search(setup.population) else "cases"


def dots_sentence(current: CurrentDecision) -> str:
    setup = current.case.setup
    count = of_a_hundred(current.probabilities[current.query_condition], decision_lines(setup))
    which = " with these findings" if current.case.findings else ", before any finding"
    return f"{count[0].upper()}{count[1:]} {counted_as(setup)}{which}."


def more_tests_answer(assessment: Assessment) -> Answer:
    """The answer to `MORE_TESTS`. Where it seems at odds with the instruction, it says how both hold."""
    said = instruction(assessment)
    return Answer(_lead(assessment, said), _figure(assessment, said))


def _lead(assessment: Assessment, said: Instruction) -> str:
    case, reason = assessment.case, assessment.stopping.reason
    if not case.remaining:
        still_open = assessment.current.undecided or assessment.lacks_a_test or said.kind != "decide"
        return "No tests are left" + (", and it is not settled." if still_open else ".")
    if not _stands(assessment):
        if not (assessment.sdp or assessment.one_test_can_change_it):
            return "Not known."
        if said.kind == "decide":
            why = "the guideline asks for no more" if said.by == "guideline" else "testing can stop here"
            return (
                f"They could, but {_WHY_NO_MORE.get(reason, why) if reason and said.by == 'model' else why}."
            )
        if said.kind == "escalate" and said.by == "guideline":
            return "They could, but the guideline ends here."
        if said.kind == "escalate" and reason in _WHY_NO_MORE:
            return f"They could, but {_WHY_NO_MORE[reason]}."
        return "They could, but it is not settled." if said.kind == "escalate" else "Yes."
    certain = not assessment.sdp or (assessment.sdp.exact and assessment.sdp.value == 1)
    if assessment.current.undecided:
        whose = "By the model, these" if said.by == "guideline" else "These"
        return f"{whose} tests {'cannot' if certain else 'are unlikely to'} settle it."
    if assessment.lacks_a_test:
        return f"{the_unavailable(case).capitalize()} {'could' if lower_sdp(assessment) else 'might'}."
    if said.kind == "decide" and said.action != assessment.decision:
        return "The model decides otherwise."
    but = {
        "test": "the guideline asks for one" if said.by == "guideline" else "one is still advised",
        "wait": "a result is still awaited",
        "escalate": "it is not settled",
    }.get(said.kind)
    return ("No" if certain and not lower_sdp(assessment) else "Unlikely") + (f", but {but}." if but else ".")


def _stands(assessment: Assessment) -> bool:
    """Whether the tests that can be done are unlikely to change the decision."""
    if assessment.sdp is None:
        return assessment.stopping.reason in (StopReason.SETTLED, StopReason.UNLIKELY_TO_SETTLE)
    return bool(reaches(assessment.sdp.low, max(assessment.case.setup.stop.sdp, _UNLIKELY_FROM)))


def _figure(assessment: Assessment, said: Instruction) -> str:
    """The SDP as a count, with the tests that it ranges over and the decision that it is about."""
    case, sdp, undecided = assessment.case, assessment.sdp, assessment.current.undecided
    lost, lower = assessment.unavailable_tests, None if undecided else lower_sdp(assessment)
    if not (case.remaining or lower):
        return ""
    if sdp is None or (lost and not lost.sdp and not undecided):
        return "" if _stands(assessment) else "There are too many tests to work out how often."
    tests = [sdp_tests(case)] * bool(case.remaining) + [the_unavailable(case)] * bool(lower)
    own = "the model's " * (said.by == "guideline")
    if undecided:
        outcome = f"{'the model' if own else 'it'} would stay undecided"
    else:
        outcome = f"{own}“{action_label(case.setup, assessment.decision, short=True)}” would stand"
    count = in_a_hundred(lower or sdp, [case.setup.stop.sdp])
    return f"After {' and '.join(tests)}, {outcome} in {count} cases."
