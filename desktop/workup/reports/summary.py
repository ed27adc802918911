"""Page one: enough for a colleague who reads no further."""

import math
import re
from dataclasses import replace
from itertools import count

from workup.advice.assessment import Assessment, nothing_to_fix
from workup.advice.criteria import PLAN, RANKINGS
from workup.advice.decision import CurrentDecision
from workup.advice.ranking import ScoredTest
from workup.advice.stopping import StopReason
from workup.casework.case import Case
from workup.casework.results import TimedResult
from workup.charts.scale import ProbabilityScale
from workup.model import about
from workup.model.cost_units import headed
from workup.model.labels import with_full_stop
from workup.reports.blocks import (
    Block,
    CardBlock,
    Cards,
    Headline,
    Plot,
    Plots,
    Section,
    TableBlock,
    TableColumn,
    Text,
    Tone,
)
from workup.reports.facts import Report, Standing
from workup.reports.preamble import caveat_section, note_section
from workup.wording import advice
from workup.wording.adjustments import adjustment_sentences, with_reason
from workup.wording.advice import focus_label
from workup.wording.alerts import alert_name, alert_sentences, leading_alerts, offer_sentence
from workup.wording.burdens import can_help, harm_and_time, ruled_out_sentences
from workup.wording.differential import classes_text, differential_text
from workup.wording.names import action_label, condition_label, finding_label
from workup.wording.numbers import amount, counted, estimated_percent, percent
from workup.wording.plan import (
    WORTH_HEADING,
    WORTH_KEY,
    has_prices,
    planned_cost,
    remark_on,
    total_heading,
    total_key,
    worth_paying,
)
from workup.wording.record import outcome_sentence
from workup.wording.repair_figures import (
    causes_heading,
    chance_of_fixing_text,
    decision_name,
    decision_question,
    names_a_cause,
    ranking_heading,
    round_sentence,
)
from workup.wording.times import pending_text, time_text
from workup.wording.tones import action_tone, instruction_tone
from workup.wording.tried import TRIED, tried_cells
from workup.wording.uncertainty import exact_ones_sentence, uncertainty_sentences, whose_uncertainty
from workup.wording.unsettled import lost_repairs_sentence, lower_sdp, the_unavailable
from workup.wording.verdict import (
    OWN_ADVICE,
    endings_line,
    sdp_caption,
    side_notes,
    stop_lines,
    stop_rule_sentence,
    verdict,
)

_TESTS_SHOWN = 4
_CONDITIONS_SHOWN = 6
_EXPECTED_SDP = "Expected SDP", "Expected SDP: how often the decision made after that test would stand."
_SENTENCE_END = re.compile(r"(?<=\.) ")
_RANGE = re.compile(r"(?:[-−<>≤≥\d., ]|to){1,24}")
_MOST_FINDINGS_FIRST = 30
"""More would push the next tests and the plot off the page, and so come after them."""


def summary(report: Report) -> list[Section]:
    case, standing = report.case, report.standing
    first = [
        _lead(standing),
        *_outcome(case),
        *note_section(case),
        _answers(standing),
        *caveat_section(case.setup),
    ]
    ahead = [*_outstanding(case), *_next_tests(standing)]
    done = _tried(report) if case.setup.repairs else _findings(case)
    if len(case.findings) > _MOST_FINDINGS_FIRST:
        return [*first, *ahead, *_evolution(report), done]
    return [*first, done, *ahead, *_evolution(report)]


def _lead(standing: Standing) -> Section:
    """The instruction, and under it whom the model is for."""
    case, said = standing.case, standing.instruction
    below = [
        Text(f"{said.what_to_do} {said.prospect}".strip(), "strong"),
        Text(" ".join(filter(None, [said.grounds, said.costs, said.caution]))),
        Text(said.disagreement, "warning" if said.conflict else "body"),
        Text(said.departure),
    ]
    headline = Headline(
        said.heading,
        said.headline,
        instruction_tone(case.setup, said),
        above=[Text(alert, "warning") for alert in said.alerts],
        below=[text for text in below if text.text],
    )
    guideline = case.setup.guideline
    scope = [about.meant_for(case.model), f"Guideline: {guideline.name}." if guideline else ""]
    caption = " ".join(filter(None, scope))
    return Section("", [headline, *[Text(caption, "caption")] * bool(caption)])


def _outcome(case: Case) -> list[Section]:
    sentence = outcome_sentence(case)
    return [Section("", [Text(f"{sentence} The advice here does not use it.", "strong")])] if sentence else []


def decision_card(standing: Standing) -> CardBlock:
    current, setup, found = standing.current, standing.current.case.setup, standing.uncertainty
    sentences = [f"{condition_label(setup, current.query_condition)}: {advice.focus_percent(current)}."]
    captions = [f"{advice.rule_caption(current)}.", exact_ones_sentence(setup, found)]
    (sentences if found else captions).append(uncertainty_sentences(current, found))
    return CardBlock(
        question=decision_question(current.case),
        answer=action_label(setup, current.decision),
        tone=action_tone(setup, current.decision),
        sentence=" ".join(sentences),
        caption=" ".join(filter(None, captions)),
        meter=current.probabilities[current.query_condition],
        marks=advice.decision_lines(setup),
    )


def sdp_card(standing: Standing) -> CardBlock:
    case, assessment = standing.current.case, standing.assessment
    if assessment is None:
        sentence = " ".join([*alert_sentences(standing.current), standing.problem])
        return CardBlock(advice.sdp_question(case), "No answer", "warning", sentence)
    said = verdict(assessment)
    tone: Tone = "text" if said.tone == "muted" else said.tone
    unsaid = [one for one in _SENTENCE_END.split(said.remarks) if one not in standing.instruction.text]
    offers = [
        f"{alert_name(case.setup, a)}. {offer_sentence(case.setup, a)}"
        for a in leading_alerts(standing.current)
        if offer_sentence(case.setup, a) not in standing.instruction.text
    ]
    card = CardBlock(
        said.question, said.headline, tone, "\n".join([" ".join([said.sentence, *unsaid]), *offers])
    )
    if case.setup.repairs:
        return replace(card, caption="" if case.fixed_by else stop_rule_sentence(case.setup))
    if assessment.stopping.reason is StopReason.NO_TESTS_LEFT:
        return card  # an SDP of 100% over no tests would only reassure
    caption = f"{sdp_caption(assessment)}.\n{stop_rule_sentence(case.setup)}"
    return replace(card, caption=caption, meter=said.bar, marks=stop_lines(case.setup))


def open_tests(case: Case) -> list[str]:
    """A sentence each on the tests that are pending and those that cannot be had."""
    setup = case.setup
    pending = [f"{setup.network[t].label} ({pending_text(case, t)})" for t in setup.in_order(case.pending)]
    unavailable = [with_reason(case, test) for test in setup.in_order(case.unavailable)]
    return [
        f"{heading}: {'; '.join(labels)}."
        for heading, labels in (("Result pending", pending), ("Unavailable", unavailable))
        if labels
    ]


def timed_label(case: Case, result: TimedResult) -> str:
    """As in "Positive at 13:05"."""
    label = finding_label(case.setup, result.finding)
    return f"{label} at {time_text(result.time)}" if result.time else label


def worth_doing(assessment: Assessment) -> list[ScoredTest]:
    affordable = (test for test in assessment.tests if test.affordable)
    return [test for test in affordable if can_help(assessment, test) or test.name in assessment.order_now]


def _answers(standing: Standing) -> Section:
    current, assessment = standing.current, standing.assessment
    setup, chances = current.case.setup, current.probabilities
    if (
        assessment
        and names_a_cause(setup)
        and standing.instruction.by == "model"
        and not leading_alerts(current)
    ):
        return _causes(standing, assessment)
    blocks: list[Block] = [Cards([decision_card(standing), sdp_card(standing)])]
    if adjusted := adjustment_sentences(current.case):
        blocks.append(Text(" ".join(adjusted)))
    if utilities := advice.utilities_sentence(current):
        blocks.append(Text(f"{utilities}."))
    elif setup.classes or (setup.has_many_diagnoses and not setup.original_rule):
        blocks.append(
            Text(f"{causes_heading(current.case)}: {differential_text(current, _CONDITIONS_SHOWN)}.")
        )
        if classes := classes_text(current, _CONDITIONS_SHOWN):
            blocks.append(Text(f"In all: {classes}."))
    elif len(chances) > 1:
        likeliest = sorted(chances, key=lambda condition: -chances[condition])[:_CONDITIONS_SHOWN]
        lines = advice.decision_lines(setup)
        named = [f"{condition_label(setup, c, short=True)} {percent(chances[c], lines)}" for c in likeliest]
        blocks.append(Text(f"{causes_heading(current.case)}: {' · '.join(named)}."))
    if assessment:
        endings = with_full_stop(endings_line(assessment))
        if notes := " ".join(
            filter(None, [endings, *side_notes(assessment), advice.offer_sentence(assessment)])
        ):
            blocks.append(Text(notes))
    return Section(OWN_ADVICE * (standing.instruction.by == "guideline"), blocks)


def _causes(standing: Standing, assessment: Assessment) -> Section:
    """In place of the two cards, which would repeat the instruction of a case with repairs."""
    current, case, found = standing.current, standing.case, standing.uncertainty
    sure = f"{uncertainty_sentences(current, found)} {exact_ones_sentence(case.setup, found)}".rstrip()
    lost = lost_repairs_sentence(current)
    texts = [
        Text(f"{causes_heading(case)}: {differential_text(current, _CONDITIONS_SHOWN)}."),
        Text(f"In all: {classes}." if (classes := classes_text(current, _CONDITIONS_SHOWN)) else ""),
        Text(" ".join(adjustment_sentences(current.case))),
        Text(" ".join([*side_notes(assessment), lost * (lost not in standing.instruction.text)]).strip()),
        Text(sure * bool(found)),
        Text(
            f"{stop_rule_sentence(case.setup) * (not assessment.stop)} {sure * (not found)}".strip(),
            "caption",
        ),
    ]
    return Section("", [text for text in texts if text.text])


def _findings(case: Case) -> Section:
    network = case.setup.network
    times = [time_text(case.found_at.get(finding.variable)) for finding in case.findings]
    timed = len(set(times)) > 1  # a time that all share stands in the heading, and needs no column
    # Numbered as the plot's steps, of which an earlier decision is none.
    numbers = count(1)
    cells = [
        [
            "" if variable.decision else str(next(numbers)),
            *[time] * timed,
            variable.label,
            finding.label(variable),
        ]
        for finding, time in zip(case.findings, times, strict=True)
        for variable in [network[finding.variable]]
    ]
    blocks: list[Block] = [_side_by_side(cells) if cells else Text("None yet.")]
    at = f" at {times[0]}" if any(times) and not timed else ""
    heading = f"Findings ({len(cells)}){at} · spent {amount(case.spent, case.setup.cost_unit)}"
    return Section(heading, [*blocks, *_on_the_findings(case)])


def _tried(report: Report) -> Section:
    """The tests and repairs in order, each with its cost and with the likeliest cause after it."""
    case, setup = report.case, report.case.setup
    if not case.findings:
        return Section(TRIED, [Text("Nothing yet.")])
    after = {step.finding.variable: step.current for step in report.steps if step.finding}
    times = [time_text(case.found_at.get(finding.variable)) for finding in case.findings]
    timed = len(set(times)) > 1
    columns = [
        TableColumn("", 4, "caption", right=True),
        *[TableColumn("When", 13, "caption")] * timed,
        TableColumn("Step", 36),
        TableColumn("Result", 17, "strong"),
        TableColumn("Likeliest after it" if names_a_cause(setup) else "After it", 31),
        TableColumn(headed("Cost", setup.cost_unit), 10, right=True),
    ]
    rows = [
        [str(number), *[time] * timed, label, result, _leader(after.get(finding.variable)), cost]
        for number, finding, time, (label, result, cost) in zip(
            count(1), case.findings, times, tried_cells(case)
        )
    ]
    heading = f"{TRIED} · spent {amount(case.spent, setup.cost_unit)}"
    return Section(heading, [TableBlock(columns, rows), *_on_the_findings(case)])


def _leader(current: CurrentDecision | None) -> str:
    return f"{focus_label(current)} {advice.focus_percent(current)}" if current else ""


def _on_the_findings(case: Case) -> list[Block]:
    """The items of scores, and earlier results."""
    network = case.setup.network
    scores = ((network[one.variable], one) for one in case.findings if one.ticked is not None)
    blocks: list[Block] = [Text(f"{variable.label}, {one.itemised(variable)}.") for variable, one in scores]
    if earlier := [
        f"{network[one.variable].label}: {timed_label(case, one)}" for one in case.earlier_results
    ]:
        blocks.append(Text(f"Earlier results, not in the calculation: {'; '.join(earlier)}."))
    return blocks


def _outstanding(case: Case) -> list[Section]:
    ruled_out = [] if case.fixed_by else ruled_out_sentences(case)
    lines = [Text(sentence) for sentence in (*open_tests(case), *ruled_out)]
    return [Section("", lines)] if lines else []


def _side_by_side(cells: list[list[str]]) -> TableBlock:
    """Numbered down each column, in as many columns as the labels leave room for.

    A cell has a number, perhaps a time, a label and a result.
    """
    labels, results = (sum(len(cell[part]) for cell in cells) / len(cells) for part in (-2, -1))
    times = max(len("".join(cell[1:-2])) for cell in cells)
    length = labels + results + times
    across = 1 if length > 60 else 2 if length > 32 or len(cells) <= 20 else 3
    down = math.ceil(len(cells) / across)
    padded = cells + [[""] * len(cells[0])] * (down * across - len(cells))
    share = min(max(labels / (labels + results + 1), 0.4), 0.66)
    columns = [
        TableColumn("", 0.04 * across, "caption", right=True),
        *[TableColumn("", 0.04 * across, "caption", right=True)] * bool(times),
        TableColumn("", share),
        TableColumn("", 1 - share, "strong"),
    ]
    return TableBlock(
        columns * across, [[text for cell in padded[row::down] for text in cell] for row in range(down)]
    )


def _leading(assessment: Assessment) -> list[ScoredTest]:
    """The first few, and every test of the round, even one that only clears the way for another."""
    now = (
        [test for test in assessment.tests if test.name in assessment.order_now]
        if assessment.order_now[1:]
        else []
    )
    others = [test for test in worth_doing(assessment) if test not in now]
    return [*now, *others][: max(len(now), _TESTS_SHOWN)]


def _next_tests(standing: Standing) -> list[Section]:
    assessment, said = standing.assessment, standing.instruction
    if assessment is None or nothing_to_fix(standing.case) or not (tests := _leading(assessment)):
        return []
    setup, unit = assessment.case.setup, assessment.case.setup.cost_unit
    focus = focus_label(assessment.current)
    burdened = any(map(harm_and_time, tests))
    heading, key = (headed(WORTH_HEADING, unit), WORTH_KEY) if has_prices(setup) else _EXPECTED_SDP
    step, shows = "test", f"Probability of {focus} after each result"
    if setup.repairs:
        step, heading, key = "step", total_heading(setup), f"{total_key(assessment)}."
        shows = (
            "Chance of a fix"
            if all(test.repair for test in tests)
            else f"Chance of a fix, or of {focus} after each result"
        )
    columns = [
        TableColumn(step.capitalize(), 30, "strong"),
        TableColumn(shows, 51 - 17 * burdened),
        *[TableColumn(heading, 12, right=True)] * _has_figure(assessment),
        TableColumn(headed("Cost", unit), 10 if unit else 7, right=True),
        *[TableColumn("Harm and time", 17, "caption")] * burdened,
    ]
    rows = [_test_row(assessment, test) + [harm_and_time(test, unit)] * burdened for test in tests]
    every = len(assessment.tests)
    first = "The first " * all(test in assessment.tests[: len(tests)] for test in tests)
    notes = [
        f"{first}{len(tests)} of {counted(every, step)}," if len(tests) < every else "Ranked",
        f"by {RANKINGS[assessment.ranking].title}{' for the cost' * (assessment.ranking != PLAN)}.",
        key if _has_figure(assessment) else "",
        f"* Changes {decision_name(setup)}."
        * any(o.changes_decision for t in tests if not t.repair for o in t.outcomes),
        "≈ Estimated." * ((assessment.estimated and not setup.repairs) or any("≈" in row[2] for row in rows)),
        advice.ranking_note(assessment),
    ]
    table = TableBlock(columns, rows)
    heading = {"test": "Next tests", "wait": advice.IF_YOU_CANNOT_WAIT}.get(said.kind, "If you test further")
    if setup.repairs and said.kind != "wait":
        heading = ranking_heading(assessment)
    if said.by == "guideline":
        heading = f"The model's own ranking of the {step}s"
    together = [Text(sentence)] if (sentence := round_sentence(assessment)) else []
    return [Section(heading, [table, *together, Text(" ".join(filter(None, notes)), "caption")])]


def _has_figure(assessment: Assessment) -> bool:
    """An expected SDP is left out where it counts staying undecided, or a lost test, as certainty."""
    if assessment.case.setup.repairs:
        return assessment.plan is not None
    misleads = assessment.current.undecided or lower_sdp(assessment)
    return bool(assessment.sdp) and (has_prices(assessment.case.setup) or not misleads)


def _test_row(assessment: Assessment, test: ScoredTest) -> list[str]:
    setup = assessment.case.setup
    variable = setup.network[test.name]
    results = [
        f"{_unbroken(variable.label_of(o.state))}:\xa0{advice.outcome_figure(setup, o)}"
        for o in test.outcomes
    ]
    figures = []
    if setup.repairs:
        figures = [planned_cost(assessment, test.name)] * _has_figure(assessment)
    elif _has_figure(assessment):
        esdp = estimated_percent(test.scores["esdp"], not assessment.estimated)
        figures = [worth_paying(assessment, test) if has_prices(setup) else esdp]
    remark = remark_on(assessment, test)
    return [
        f"{variable.label} ({remark})" if remark else variable.label,
        chance_of_fixing_text(test) if test.repair else "  ·  ".join(results),
        *figures,
        amount(test.cost),
    ]


def _unbroken(label: str) -> str:
    """Keeps a range such as "118 to < 125" on one line, where half of it would read as another range."""
    return label.replace(" ", "\xa0") if _RANGE.fullmatch(label) else label


def _evolution(report: Report) -> list[Section]:
    if not report.case.findings:
        return []
    sdps = [step.plotted_sdp for step in report.steps if step.plotted_sdp]
    each = "step" if report.case.setup.repairs else "finding"
    caption = f"The probability after each {each}, in the order listed."
    caption += ProbabilityScale(advice.decision_lines(report.case.setup)).note
    if uncertain := any(step.uncertainty and step.uncertainty.draws for step in report.steps):
        caption += f" Shaded: its range with {whose_uncertainty(report.case.setup)}."
    if sdps:
        kind = "exact" if all(sdp.exact for sdp in sdps) else "estimated"
        kind += " for the figures as given" * uncertain
        caption += f" Below it: the same-decision probability (SDP, {kind}) over the tests then remaining."
        if lost := the_unavailable(report.case):
            caption += f" It counts {lost} wherever that is lower."
        caption += " It is left out while undecided." * any(step.current.undecided for step in report.steps)
        caption += f" It is shown every {report.sdp_every} findings." * (report.sdp_every > 1)
    return [Section("Evolution", [Plots([Plot("evolution", report.steps, 180, caption)])])]
