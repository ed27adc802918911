"""Page one: enough for a colleague who reads no further."""

import math
from dataclasses import replace
from itertools import count

from workup.advice.assessment import Assessment
from workup.advice.criteria import PLAN, RANKINGS
from workup.advice.ranking import ScoredTest
from workup.advice.stopping import StopReason
from workup.advice.verdict import Verdict
from workup.cases.case import Case
from workup.reports.blocks import Block, Card, Cards, Column, Plot, Section, Table, Text, Tone
from workup.reports.facts import Report, Standing
from workup.wording import advice
from workup.wording.names import action_label, condition_label, finding_label
from workup.wording.numbers import amount, counted, estimated_percent, level, percent

_TESTS_SHOWN = 4
_CONDITIONS_SHOWN = 6
_MOST_FINDINGS_FIRST = 30
"""More would push the next tests and the plot off the page, and so come after them."""
_TONES: dict[StopReason | None, Tone] = {
    StopReason.SETTLED: "good",
    StopReason.UNLIKELY_TO_SETTLE: "warning",
    StopReason.BUDGET_SPENT: "warning",
}


def summary(report: Report) -> list[Section]:
    rest = [*_next_tests(report.standing.assessment), *_evolution(report)]
    place = 0 if len(report.case.findings) <= _MOST_FINDINGS_FIRST else len(rest)
    return [_answers(report.standing), *rest[:place], _findings(report.case), *rest[place:]]


def decision_card(verdict: Verdict) -> Card:
    setup = verdict.case.setup
    return Card(
        question="If you had to decide now",
        answer=action_label(setup, verdict.decision),
        tone="muted" if verdict.undecided else "accent",
        sentence=f"{condition_label(setup, verdict.focus)}: {advice.focus_percent(verdict)}.",
        caption=f"{advice.rule_caption(verdict)}.",
        meter=verdict.probabilities[verdict.focus],
        marks=advice.decision_lines(setup),
    )


def sdp_card(standing: Standing) -> Card:
    case, assessment = standing.verdict.case, standing.assessment
    if assessment is None:
        return Card(advice.sdp_question(case), "No answer", "warning", standing.problem)
    reason, stop_level = assessment.stopping.reason, case.setup.stop.sdp
    card = Card(
        question=advice.sdp_question(case),
        answer=advice.STOP_HEADLINES[reason],
        tone=_TONES.get(reason, "text"),
        sentence="".join(advice.sdp_sentence(assessment)),
    )
    if reason is StopReason.NO_TESTS_LEFT:  # an SDP of 100% over no tests would only reassure
        return card
    caption = f"{advice.sdp_caption(assessment)}.\nTesting can stop at {level(stop_level)}."
    return replace(card, caption=caption, meter=assessment.sdp.value, marks=[stop_level])


def open_tests(case: Case) -> list[str]:
    """A sentence each on the tests that are pending and those that cannot be had."""
    labels = {test.name: case.setup.network[test.name].label for test in case.setup.tests}
    return [
        f"{heading}: {'; '.join(label for name, label in labels.items() if name in names)}."
        for heading, names in (("Ordered, result pending", case.pending), ("Unavailable", case.unavailable))
        if names
    ]


def worth_doing(assessment: Assessment) -> list[ScoredTest]:
    return [test for test in assessment.tests if test.has_bearing and test.affordable]


def _answers(standing: Standing) -> Section:
    verdict, assessment = standing.verdict, standing.assessment
    setup, chances = verdict.case.setup, verdict.probabilities
    blocks: list[Block] = [Cards([decision_card(verdict), sdp_card(standing)])]
    if utilities := advice.utilities_sentence(verdict):
        blocks.append(Text(f"{utilities}."))
    elif len(chances) > 1:
        likeliest = sorted(chances, key=lambda condition: -chances[condition])[:_CONDITIONS_SHOWN]
        lines = advice.decision_lines(setup)
        named = [f"{condition_label(setup, c, short=True)} {percent(chances[c], lines)}" for c in likeliest]
        blocks.append(Text(f"Differential: {' · '.join(named)}."))
    if assessment:
        endings = [f"{advice.endings_sentence(assessment)}."] if verdict.case.remaining else []
        if notes := [*endings, *advice.other_stop_rules(assessment)]:
            blocks.append(Text(" ".join(notes)))
    return Section("", blocks)


def _findings(case: Case) -> Section:
    setup = case.setup
    # Numbered as the plot's steps, of which an earlier decision is none.
    numbers = count(1)
    cells = [
        ("" if variable.decision else str(next(numbers)), variable.label, finding_label(setup, finding))
        for finding in case.findings
        for variable in [setup.network[finding.variable]]
    ]
    blocks: list[Block] = [_side_by_side(cells) if cells else Text("None yet.")]
    blocks += [Text(sentence) for sentence in open_tests(case)]
    return Section(f"Findings ({len(cells)}) · spent {amount(case.spent, setup.cost_unit)}", blocks)


def _side_by_side(cells: list[tuple[str, str, str]]) -> Table:
    """Numbered down each column, in as many columns as the labels leave room for."""
    labels, results = (sum(len(cell[part]) for cell in cells) / len(cells) for part in (1, 2))
    across = 1 if labels + results > 60 else 2 if labels + results > 32 or len(cells) <= 20 else 3
    down = math.ceil(len(cells) / across)
    padded = cells + [("", "", "")] * (down * across - len(cells))
    share = min(max(labels / (labels + results + 1), 0.4), 0.66)
    columns = [
        Column("", 0.04 * across, "caption", right=True),
        Column("", share),
        Column("", 1 - share, "strong"),
    ]
    return Table(
        columns * across, [[text for cell in padded[row::down] for text in cell] for row in range(down)]
    )


def _next_tests(assessment: Assessment | None) -> list[Section]:
    if assessment is None or not (tests := worth_doing(assessment)[:_TESTS_SHOWN]):
        return []
    setup = assessment.case.setup
    focus = condition_label(setup, assessment.verdict.focus, short=True)
    columns = [
        Column("Test", 30, "strong"),
        Column(f"Probability of {focus} after each result", 51),
        Column("Expected SDP", 12, right=True),
        Column("Cost", 7, right=True),
    ]
    every = len(assessment.tests)
    notes = [
        f"The first {len(tests)} of {counted(every, 'test')}," if len(tests) < every else "Ranked",
        f"by {RANKINGS[assessment.criterion].title}{' for the cost' * (assessment.criterion != PLAN)}.",
        "Expected SDP: how often the decision made after that test would stand.",
        "* Changes the decision." * any(o.changes_decision for test in tests for o in test.outcomes),
        "≈ Estimated." * (not assessment.sdp.exact),
        advice.ranking_note(assessment),
    ]
    table = Table(columns, [_test_row(assessment, test) for test in tests])
    heading = "If you test further" if assessment.stop else "Next tests"
    return [Section(heading, [table, Text(" ".join(filter(None, notes)), "caption")])]


def _test_row(assessment: Assessment, test: ScoredTest) -> list[str]:
    setup = assessment.case.setup
    variable, lines = setup.network[test.name], advice.decision_lines(setup)
    results = [
        f"{variable.label_of(o.state)}:\xa0{percent(o.probability, lines)}{'*' * o.changes_decision}"
        for o in test.outcomes
    ]
    esdp = estimated_percent(test.scores["esdp"], assessment.sdp.exact)
    return [variable.label, "  ·  ".join(results), esdp, amount(test.cost)]


def _evolution(report: Report) -> list[Section]:
    if not report.case.findings:
        return []
    sdps = [step.sdp for step in report.steps if step.sdp]
    caption = "The probability after each finding, in the order listed."
    if sdps:
        kind = "exact" if all(sdp.exact for sdp in sdps) else "estimated"
        caption += f" Dotted: the same-decision probability (SDP, {kind}) over the tests then remaining."
    return [Section("Evolution", [Plot("evolution", 210, caption)])]
