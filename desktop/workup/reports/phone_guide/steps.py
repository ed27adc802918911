"""One step of a guide: the instruction and the probabilities for some answers, and what can come next."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from workup.advice.assessment import assessments
from workup.advice.decision import CurrentDecision, decide
from workup.advice.ranking import outcomes_of
from workup.advice.uncertainty.ranges import model_uncertainty
from workup.casework.case import Case
from workup.reports.phone_guide.answers import (
    ORDERED,
    TURNED,
    UNKNOWN,
    Answers,
    can_pass_over,
    case_after,
    turned,
)
from workup.wording.advice import focus_percent
from workup.wording.chance import chance_heading, range_text
from workup.wording.differential import short_list
from workup.wording.instruction import Instruction, instruction
from workup.wording.names import condition_label
from workup.wording.tones import instruction_tone
from workup.wording.uncertainty import close_call_sentence

UNKNOWN_SHARE = 0.1
"""How often a question is taken to be answered with "Don't know", in judging how rare a step is."""
_RAISED_SHARE = 0.5
"""Likewise, how often a value lies where the other answer that can raise its cut-off has to be asked for."""
_MOST_LISTED = 3
_MOST_IN_ANY_ORDER = 4
"""The results of a larger round are asked for in a fixed order: each further one triples its steps."""


class Reply(NamedTuple):
    answers: Answers
    """Those that it adds."""
    chance: float


class Question(NamedTuple):
    about: str | tuple[str, ...]
    """A variable; or the tests of a round, where the one branch confirms that they have been ordered."""
    branches: tuple[Reply | None, ...]
    """For each state, then for "Don't know"; None for one that cannot occur or is not offered.

    Where another answer can raise the cut-off, there follow the states again for each state of that answer.
    """


class ChanceRow(NamedTuple):
    name: str
    """Empty where the model is about one condition, which the heading names."""
    figure: str
    per_cent: int
    """The length of its bar."""
    alert: bool


class StepHead(NamedTuple):
    """The part of a step that many others have too."""

    heading: str
    headline: str
    tone: str
    what_to_do: str
    alerts: tuple[str, ...]
    cautions: tuple[str, ...]
    departure: str
    chance_heading: str
    range: str


class GuideStep(NamedTuple):
    head: StepHead
    prospect: str
    grounds: str
    rows: tuple[ChanceRow, ...]
    questions: tuple[Question, ...]
    """Of which any one is answered. None at an end."""


def step_after(start: Case, answers: Answers) -> GuideStep:
    current = decide(case_after(start, answers))
    found = assessments(current, interim=False, partial=True, always_sdp=False)
    assessment = next(one for one in found if one.is_final)
    said, ranked = instruction(assessment), {test.name: test.outcomes for test in assessment.tests}
    if said.is_round:
        ordered = Reply(tuple((name, ORDERED) for name in said.tests), 1.0)
        return step_of(current, said, [Question(said.tests, (ordered,))])
    questions = []
    for name in said.tests if len(said.tests) <= _MOST_IN_ANY_ORDER else said.tests[:1]:
        outcomes = ranked.get(name) or outcomes_of(current, name)
        asked = question(start, name, {one.state: one.chance for one in outcomes})
        questions.append(_with_raised_cut_offs(current.case, name, asked))
    return step_of(current, said, questions)


def question(start: Case, name: str, chances: Mapping[str, float]) -> Question:
    """`chances` are by state."""
    unknown = UNKNOWN_SHARE * can_pass_over(start, name)
    results = (
        Reply(((name, index),), chances[state] * (1 - unknown)) if chances.get(state) else None
        for index, state in enumerate(start.setup.network[name].states)
    )
    return Question(name, (*results, Reply(((name, UNKNOWN),), unknown) if unknown else None))


def _with_raised_cut_offs(case: Case, name: str, asked: Question) -> Question:
    network = case.setup.network
    variable = network[name]
    if not (adjusted := variable.scale.adjusted_cut_off):
        return asked
    by, (*results, unknown) = network[adjusted.by], asked.branches
    lower = variable.ranges.index(min(filter(None, variable.ranges)))
    raised: list[Reply | None] = [None] * (len(by.states) * len(results))
    for index, result in enumerate(results):
        if result is None:
            continue
        # If only its range is known, its exact value can still matter.
        (joint,) = case.observe(name, variable.states[index]).inference.joints([(by.name,)])
        for state, chance in enumerate((joint / joint.sum() * result.chance * _RAISED_SHARE).tolist()):
            if chance and (index != lower or turned(network, name, {by.name: state})):
                answers = (by.name, state), (name, TURNED if index == lower else index)
                raised[state * len(results) + index] = Reply(answers, chance)
        taken = sum(one.chance for one in raised[index :: len(results)] if one)
        results[index] = result._replace(chance=result.chance - taken)
    return Question(name, (*results, unknown, *raised))


def step_of(current: CurrentDecision, said: Instruction, questions: Sequence[Question]) -> GuideStep:
    setup = current.case.setup
    # A range takes thousands of draws, so it is given only where a decision rests on it.
    found = None if questions or setup.repairs else model_uncertainty(current, current.case.seed)
    # The guide offers no other test, so the model's preference for one would only distract.
    close_call = close_call_sentence(current, found) if found else ""
    cautions = said.disagreement * said.conflict, said.caution, close_call
    head = StepHead(
        said.heading,
        said.headline,
        instruction_tone(setup, said),
        said.what_to_do,
        said.alerts,
        tuple(filter(None, cautions)),
        said.departure,
        chance_heading(current),
        range_text(current, found) if found else "",
    )
    return GuideStep(head, said.prospect, said.grounds, _rows(current), tuple(questions))


def _rows(current: CurrentDecision) -> tuple[ChanceRow, ...]:
    setup = current.case.setup
    if len(current.diagnoses) == 1 or setup.original_rule:
        probability = current.probabilities[current.query_condition]
        return (ChanceRow("", focus_percent(current), round(100 * probability), False),)
    return tuple(
        ChanceRow(condition_label(setup, one.condition), one.figure, round(100 * one.probability), one.alert)
        for one in short_list(current, _MOST_LISTED).rows
    )
