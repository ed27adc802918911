"""The chance of the condition and the SDP in plain words, with no method named."""

import re
from typing import NamedTuple

from workup.advice.assessment import Assessment
from workup.advice.decision import CurrentDecision
from workup.advice.intervals import Estimate
from workup.advice.stop_rules import reaches
from workup.advice.stopping import StopReason
from workup.advice.uncertainty.ranges import ModelUncertainty
from workup.model.rules import FaultsRule
from workup.model.setup import Setup
from workup.wording.advice import MORE_LIKELY_WRONG, decision_lines, more_likely_wrong, sdp_tests
from workup.wording.instruction import Instruction, instruction
from workup.wording.names import action_label, condition_label, in_a_sentence
from workup.wording.natural_frequencies import of_a_hundred
from workup.wording.numbers import in_a_hundred
from workup.wording.repair_job import giving_up_sentence, the_last_resort
from workup.wording.uncertainty import span_text
from workup.wording.unsettled import lower_sdp, the_unavailable
from workup.wording.verdict import doubt

MORE_TESTS = "Could more tests change the decision?"
_PEOPLE = re.compile(
    r"\b((in|out)?patients|people|persons|adults|women|men|children|infants|babies|newborns)\b", re.IGNORECASE
)
_LONGEST_IN_A_HEADING = 30
_UNLIKELY_FROM = 0.9
"""A change is never called unlikely below this SDP, however low the setup's stop level is."""
_WHY_NO_MORE: dict[StopReason | None, str] = {
    StopReason.NOT_WORTH_IT: "testing is not worth its cost",
    StopReason.BUDGET_SPENT: "the budget is spent",
}


class Answer(NamedTuple):
    lead: str
    """A few words, to be stressed."""
    rest: str = ""


def chance_heading(current: CurrentDecision) -> str:
    setup = current.case.setup
    if len(current.diagnoses) == 1 or setup.original_rule:
        full, short = (condition_label(setup, current.query_condition, short) for short in (False, True))
        return f"Chance of {in_a_sentence(full if len(full) <= _LONGEST_IN_A_HEADING else short)}"
    if setup.repairs:
        return "What the cause was" if current.case.fixed_by else "Likeliest causes"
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


def outlook(assessment: Assessment) -> tuple[str, Answer] | None:
    """A heading and its answer, on how the case may go on. None for a repair job that has ended."""
    setup = assessment.case.setup
    if not setup.repairs:
        return MORE_TESTS, more_tests_answer(assessment)
    if assessment.stop:
        return None
    when = f"Give up once nothing is cheaper than {the_last_resort(setup)}."
    return "When to give up", Answer("Not yet.", f"{when} {giving_up_sentence(assessment)}".rstrip())


def more_tests_answer(assessment: Assessment) -> Answer:
    """The answer to `MORE_TESTS`. Where it seems at odds with the instruction, it says how both hold."""
    said = instruction(assessment)
    return Answer(_lead(assessment, said), _figure(assessment, said))


def _lead(assessment: Assessment, said: Instruction) -> str:
    case, sdp, undecided = assessment.case, assessment.sdp, assessment.current.undecided
    if not case.remaining:
        if said.kind == "decide":
            return "No tests are left" + ", and the model is undecided" * undecided + "."
        return "No tests are left, and it is not settled."
    if sdp is None and assessment.stopping.reason not in (StopReason.SETTLED, StopReason.UNLIKELY_TO_SETTLE):
        return _could("They", assessment, said) if assessment.one_test_can_change_it else "Not known."
    if sdp and not _is_high(sdp, case.setup):
        return _could("They", assessment, said)
    certain, lower = not sdp or (sdp.exact and sdp.value == 1), lower_sdp(assessment)
    if undecided:
        whose = "By the model, these" if said.by == "guideline" else "These"
        return f"{whose} tests {'cannot' if certain else 'are unlikely to'} settle it."
    if lower and (assessment.lacks_a_test or not _is_high(lower, case.setup)):
        lost = the_unavailable(case).capitalize()
        return _could(lost, assessment, said) if said.kind == "decide" else f"{lost} could."
    if assessment.lacks_a_test:
        return f"It is not settled without {the_unavailable(case)}."
    but = {
        "test": "the guideline asks for one" if said.by == "guideline" else "one is still advised",
        "wait": "a result is still awaited",
        "escalate": "it is not settled",
        "decide": "the model's decision is not the guideline's" * (said.action != assessment.decision),
    }[said.kind]
    if clause := MORE_LIKELY_WRONG if more_likely_wrong(assessment.current) else doubt(assessment):
        but = f"{but}, and " * bool(but and said.kind != "escalate") + f"the answer is {clause}"
    return ("No" if certain and not lower else "Unlikely") + (f", but {but}." if but else ".")


def _could(tests: str, assessment: Assessment, said: Instruction) -> str:
    """A bare "Yes" is only for an instruction to test or to wait. Any other needs its reason."""
    if said.kind in ("test", "wait"):
        return "Yes."
    if said.by == "guideline":
        return f"{tests} could, but the guideline asks for no more."
    if why := _WHY_NO_MORE.get(assessment.stopping.reason):
        return f"{tests} could, but {why}."
    return f"{tests} could, " + (
        "but testing can stop here." if said.kind == "decide" else "and it is not settled."
    )


def _is_high(sdp: Estimate, setup: Setup) -> bool:
    return bool(reaches(sdp.low, max(setup.stop.sdp, _UNLIKELY_FROM)))


def _figure(assessment: Assessment, said: Instruction) -> str:
    """The SDP as a count, with the tests that it ranges over and the decision that it is about."""
    case, sdp, undecided = assessment.case, assessment.sdp, assessment.current.undecided
    lower = None if undecided else lower_sdp(assessment)
    if sdp is None:
        return "" if assessment.stop else "The model is too large to work out how often."
    if not lower and (
        not case.remaining or (assessment.lacks_a_test and not undecided and _is_high(sdp, case.setup))
    ):
        return ""  # a high count over the tests that are left would only reassure
    if doubt(assessment) or (assessment.current.tied and case.setup.has_many_diagnoses):
        return ""  # the count would reassure, or be about an arbitrary one of the tied diagnoses
    tests = [sdp_tests(case)] * bool(case.remaining) + [the_unavailable(case)] * bool(lower)
    own = "the model's " * (said.by == "guideline")
    if undecided:
        outcome = f"{'the model' if own else 'the case'} would stay undecided"
    else:
        outcome = f"{own}“{action_label(case.setup, assessment.decision, short=True)}” would stand"
    count = in_a_hundred(lower or sdp, [case.setup.stop.sdp])
    return f"After {' and '.join(tests)}, {outcome} in {count} cases."
