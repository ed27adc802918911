"""One page for the patient: what is looked for, what was found, what comes next, and the chances."""

from datetime import datetime
from itertools import islice
from typing import NamedTuple

from workup.advice.decision import CurrentDecision, decide
from workup.casework.case import Case
from workup.model.conditions import Condition
from workup.model.errors import TooLarge
from workup.model.findings import Finding
from workup.model.influence_diagram import UtilityRule
from workup.model.repairs import FIXED, RESULTS
from workup.reports.blocks import Block, DotsBlock, Headline, Section, TableBlock, TableColumn, Text
from workup.reports.document import ReportDocument
from workup.reports.facts import Standing
from workup.wording import patient_sheet as words
from workup.wording.differential import warned_diagnoses
from workup.wording.names import means_absent, unasked
from workup.wording.numbers import counted
from workup.wording.tones import instruction_tone

_MOST_FINDINGS, _MOST_DIAGNOSES, _MOST_ALERTS, _MOST_RESULTS = 8, 3, 3, 5
_LARGE_TYPE, _SMALLER_TYPE = 1.45, 1.18
"""12 and 10 points."""
_MOST_ROWS_IN_LARGE_TYPE = 4


class _After(NamedTuple):
    """A result that the test could have, and the case with it."""

    label: str
    chance: float
    current: CurrentDecision


def patient_sheet(standing: Standing, made: datetime) -> ReportDocument:
    case, conditions = standing.case, _conditions(standing.current)
    words.require_a_patient(case.setup)
    name, author = words.clipped(case.name), words.clipped(case.author)
    subtitle = [name and f"For {name}", author and f"From {author}", f"{made.day} {made:%B %Y, %H:%M}"]
    meanwhile, estimates = words.closing_sentences(case.setup)
    sections = [
        Section("What we are looking for", [Text(words.looking_for(case.setup, conditions))]),
        Section("What we have found so far", _found(standing)),
        Section("What happens next", [_next(standing, conditions)]),
        Section(f"Now: 100 {words.like_you(case.setup)}", _now(standing, conditions)),
        *_after_the_test(standing, conditions),
        Section("Good to know", [Text(meanwhile), Text(estimates, "caption")]),
    ]
    rows = sum(isinstance(block, DotsBlock) for section in sections for block in section.blocks)
    return ReportDocument(
        words.TITLE,
        " · ".join(filter(None, subtitle)),
        words.small_print(case.setup),
        [section for section in sections if section.blocks],
        details=[],
        least_scale=0,
        type_size=_LARGE_TYPE if rows <= _MOST_ROWS_IN_LARGE_TYPE else _SMALLER_TYPE,
    )


def _conditions(current: CurrentDecision) -> list[Condition]:
    """The diagnoses, likeliest first. Of the pair "present" and "absent", only "present"."""
    setup = current.case.setup
    weighed = [
        one
        for one in _chances(current)
        if not (isinstance(setup.rule, UtilityRule) and one.variable == setup.rule.node)
    ]
    if len(weighed) == 2 and weighed[0].variable == weighed[1].variable:
        label_of = setup.network[weighed[0].variable].label_of
        weighed = [one for one in weighed if not means_absent(label_of(one.states[0]))] or weighed
    return weighed


def _chances(current: CurrentDecision) -> dict[Condition, float]:
    """The likeliest first. A working diagnosis stands alone."""
    alone = {current.query_condition: current.probabilities[current.query_condition]}
    return alone if current.case.setup.original_rule else current.diagnoses


def _found(standing: Standing) -> list[Block]:
    case, setup = standing.case, standing.case.setup
    latest = case.findings[-_MOST_FINDINGS:]
    cells = [
        [words.clipped(unasked(setup.network[one.variable].label)), words.result_text(setup, one)]
        for one in latest
    ]
    columns = [TableColumn("", 1), TableColumn("", 1, "strong")]
    if len(cells) > _MOST_FINDINGS // 2:
        columns = [TableColumn("", 3), TableColumn("", 2, "strong")] * 2
        cells = [[*one, *other] for one, other in zip(cells[::2], [*cells[1::2], ["", ""]], strict=False)]
    blocks: list[Block] = [TableBlock(columns, cells) if cells else Text("We have no results yet.")]
    if left_out := len(case.findings) - len(latest):
        blocks.append(Text(f"The numbers below also use {counted(left_out, 'other result')}.", "caption"))
    if pending := setup.in_order(case.pending - set(standing.instruction.tests)):
        blocks.append(Text(f"Still to come: {words.tests_text(setup, pending)}."))
    return blocks


def _next(standing: Standing, conditions: list[Condition]) -> Headline:
    heading, headline, sentences = words.what_next(
        standing.case, standing.current, standing.instruction, conditions
    )
    warned = list(warned_diagnoses(standing.current))
    return Headline(
        heading,
        headline,
        instruction_tone(standing.case.setup, standing.instruction),
        above=[Text(words.alert_sentence(standing.case.setup, warned), "warning")] if warned else [],
        below=[Text(" ".join(sentences))],
    )


def _now(standing: Standing, conditions: list[Condition]) -> list[Block]:
    """The likeliest conditions, and those that must not be missed."""
    current, setup, spans = standing.current, standing.case.setup, standing.ranges
    chances = _chances(current)
    possible = [one for one in conditions if chances[one] > 0] or conditions[:1]
    shown = {one: chances[one] for one in possible[:_MOST_DIAGNOSES]}
    shown |= dict(islice(warned_diagnoses(current).items(), _MOST_ALERTS))
    blocks: list[Block] = [Text(words.dots_key(setup, len(shown) > 1), "caption")] if shown else []
    for condition, probability in shown.items():
        sentences = [
            words.count_sentence(setup, probability),
            words.others_sentence(probability) * (len(shown) == 1),
        ]
        caption = words.range_sentence(spans[condition]) if condition in spans else ""
        blocks.append(
            DotsBlock(words.name_of(setup, condition), probability, " ".join(sentences).strip(), caption)
        )
    if others := sum(one not in shown for one in possible):
        are = "other causes are" if others > 1 else "other cause is"
        blocks.append(Text(f"{others:,} {are} less likely, but still possible.", "caption"))
    return blocks


def _after_the_test(standing: Standing, conditions: list[Condition]) -> list[Section]:
    case, setup, tests = standing.case, standing.case.setup, standing.instruction.tests
    if not (tests and conditions and (results := _results(case, tests[0]))):
        return []
    if setup.network[tests[0]].repair:
        chance = float(case.inference.marginals(tests)[tests[0]][RESULTS.index(FIXED)])
        dots = DotsBlock(
            "It helps", chance, words.helps_sentence(setup, chance), "Here the dark dots are those it helps."
        )
        return [Section(f"If we try it: {words.tests_text(setup, tests)}", [dots])]
    # However rare they are, the two results that span the chances are never left out.
    ranked = sorted(results, key=lambda one: max(map(_chances(one.current).__getitem__, conditions)))
    kept = sorted(results, key=lambda one: (one not in (ranked[0], ranked[-1]), -one.chance))[:_MOST_RESULTS]
    blocks: list[Block] = [_result_dots(standing.current, one) for one in results if one in kept]
    remarks = []
    if left_out := len(results) - len(kept):
        remarks.append(f"The test has {counted(left_out, 'other result')}, not shown here.")
    if case.pending - {tests[0]} or tests[1:]:
        remarks.append("Other results are still to come. They can change these numbers.")
    blocks += [Text(" ".join(remarks), "caption")] * bool(remarks)
    return [Section(f"After the result: {words.tests_text(setup, [tests[0]])}", blocks)]


def _results(case: Case, test: str) -> list[_After]:
    variable = case.setup.network[test]
    if variable.decision:
        return []
    try:
        chances = case.inference.marginals([test])[test].tolist()
        return [
            _After(variable.label_of(state), chance, decide(case.enter(Finding.result(variable, state))))
            for state, chance in zip(variable.states, chances, strict=True)
            if chance > 0
        ]
    except TooLarge:
        return []


def _result_dots(before: CurrentDecision, result: _After) -> DotsBlock:
    """The dots are of the condition that would then lead, since a fall in another would falsely reassure."""
    after, setup = result.current, result.current.case.setup
    leader, *rivals = _conditions(after)
    probability, remarks = _chances(after)[leader], [words.how_common(result.chance)]
    warned = warned_diagnoses(before).keys() - {leader}
    if new := [one for one in warned_diagnoses(after) if one not in {*warned, leader}]:
        remarks.append(words.alert_sentence(setup, new))
    name = words.name_of(setup, leader) if rivals or warned else ""
    sentence = words.after_sentence(setup, probability, name, likeliest=bool(rivals))
    return DotsBlock(f"If it is “{words.clipped(result.label)}”", probability, sentence, " ".join(remarks))
