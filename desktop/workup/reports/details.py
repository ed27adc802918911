"""The sections after page one. Each is a function of the report; one with no blocks is left out."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from workup.advice.assessment import Assessment
from workup.advice.criteria import RANKINGS
from workup.advice.method import Method
from workup.advice.uncertainty.ranges import has_sample_sizes
from workup.casework.case import Case
from workup.model import about
from workup.model.cost_units import headed
from workup.model.labels import first_few
from workup.model.roles import Test
from workup.model.rules import LossRule, ThresholdRule
from workup.model.setup import Setup
from workup.reports.blocks import Block, Diagram, Plot, Plots, Section, TableBlock, TableColumn, Text
from workup.reports.facts import Report
from workup.reports.preamble import note_opening
from workup.reports.summary import open_tests
from workup.version import __version__
from workup.wording.advice import criterion_sentence, rule_summary, stand_in_sentence
from workup.wording.alerts import levels_sentence
from workup.wording.burdens import ruled_out_sentences
from workup.wording.citation import citation
from workup.wording.explanation import impact_caption, reasons
from workup.wording.names import action_label, condition_label
from workup.wording.numbers import amount, counted, level
from workup.wording.plan import plan_sentence
from workup.wording.record import advice_sentence, deed_sentence, when
from workup.wording.repair_figures import waiting_text
from workup.wording.sensitivity import caption, groups, key, lead_sentence, otherwise
from workup.wording.uncertainty import uncertainty_method
from workup.wording.verdict import stop_rule_sentence

_MOST_LINES = 8
_ROW_PIXELS = 21

_MOST_BARS = 10
_MOST_NOT_DONE, _FEW_NOT_DONE = 100, 20
"""A longer list of tests is cut to the few that rank highest."""
_NAMED = [TableColumn("", 18, "caption"), TableColumn("", 82)]


def _record(report: Report) -> Section:
    record, unit = report.case.record, report.case.setup.cost_unit
    repairs = bool(report.case.setup.repairs)
    if not record:
        return Section("Record", [Text("Nothing has been recorded for this case.")])
    columns = [
        TableColumn("When", 14.5, "caption"),
        TableColumn("What was done", 29),
        TableColumn("Advice just before", 50, "caption"),
        TableColumn(headed("Spent", unit), 9.5 if unit else 6.5, right=True),
    ]
    rows = [[when(e), deed_sentence(e), advice_sentence(e.advice, repairs), amount(e.spent)] for e in record]
    caption = "As it happened, with the advice that stood on screen then. Nothing here is recomputed."
    if not repairs and any(entry.advice and not entry.advice.sdp_exact for entry in record):
        caption += " ≈ Estimated."
    return Section("Record", [Text(caption, "caption"), TableBlock(columns, rows)])


def _reasons(report: Report) -> Section:
    assessment, explanation = report.standing.assessment, report.explanation
    if not (assessment and explanation):
        return Section("Reasons", [Text("The model is too wide to work them out for this case.")])
    blocks: list[Block] = [Text(sentence, "bullet") for sentence in reasons(assessment, explanation)]
    if count := min(len(report.case.findings), _MOST_BARS):
        blocks.append(Plots([Plot("impact", explanation, 20 * count + 30, impact_caption(explanation))]))
    return Section("Reasons", blocks)


def _sensitivity_section(report: Report) -> Section:
    """How far the model's figures can move before the decision changes."""
    heading, found = "How far the figures can move", report.sensitivity
    if found is None:
        return Section(heading, [Text("The model is too wide to work this out for this case.")])
    blocks: list[Block] = [Text(lead_sentence(found))]
    if shown := groups(found, _MOST_LINES):
        note = f"{key(found)} {caption(found, _MOST_LINES)}"
        lines = [line for part in shown.values() for line in part]
        blocks.append(Plots([Plot("tornado", shown, _ROW_PIXELS * (len(lines) + len(shown)) + 4, note)]))
        columns = [TableColumn("Figure", 48), TableColumn("Holds", 26), TableColumn("Otherwise", 26)]
        blocks.append(TableBlock(columns, [[line.title, line.holds, otherwise(line)] for line in lines]))
    return Section(heading, blocks)


def _plan(report: Report) -> Section:
    if report.planned is None:
        return Section("Plan", [])
    blocks: list[Block] = [Text(plan_sentence(report.planned))]
    if report.flowchart:
        blocks.append(Diagram(report.flowchart))
    return Section("Plan", blocks)


def _unknown(report: Report) -> Section:
    case, assessment = report.case, report.standing.assessment
    if case.fixed_by:
        return Section("", [])
    blocks: list[Block] = [Text(sentence) for sentence in (*open_tests(case), *ruled_out_sentences(case))]
    idle = {test.name for test in assessment.tests if not test.has_bearing} if assessment else set()
    groups = _not_done(case, case.setup.tests, idle)
    cut = assessment and any(len(labels) > _MOST_NOT_DONE for labels in groups.values())
    if assessment and cut:
        ranks = {test.name: rank for rank, test in enumerate(assessment.tests)}
        groups = _not_done(case, sorted(case.setup.tests, key=lambda t: ranks.get(t.name, len(ranks))), idle)
    if groups:
        rows = [
            [group, first_few(labels, _FEW_NOT_DONE if len(labels) > _MOST_NOT_DONE else len(labels), "; ")]
            for group, labels in groups.items()
        ]
        if cut or blocks or not case.setup.repairs:
            blocks.append(Text("Not done, the most useful first:" if cut else "Not done:"))
        blocks.append(TableBlock(_NAMED, rows))
    if case.setup.repairs:
        return Section("Not tried yet", blocks or [Text("Everything has been tried.")])
    return Section("Still unknown", blocks or [Text("Every test has a result.")])


def _not_done(case: Case, tests: Sequence[Test], no_bearing: set[str]) -> dict[str, list[str]]:
    groups, remaining = defaultdict(list), set(case.steps_left)
    accounted_for = case.resulted | case.pending | case.unavailable | case.ruled_out
    for test in tests:
        if test.name in accounted_for:
            continue
        repair = case.setup.network[test.name].repair
        remarks = {
            "only partly known": test.name in case.findings_by_name,
            "cannot fix it" if repair else "no bearing": test.name in no_bearing,
            "left out of the plan" if case.setup.repairs else "left out of the SDP": test.name
            not in remaining,
        }
        remark = ", ".join(text for text, holds in remarks.items() if holds)
        label = case.setup.network[test.name].label
        groups[test.group or ("Repairs" if repair else "Tests")].append(
            f"{label} ({remark})" if remark else label
        )
    return groups


def _notes(report: Report) -> Section:
    notes = report.case.notes.strip()
    return Section("Notes", [Text(notes)] if note_opening(report.case) != notes else [])


def model_rows(case: Case) -> dict[str, str]:
    """The first rows of a provenance: what the model is, whom it is for, and what it rests on."""
    setup = case.setup
    return {
        "Model": "\n".join(filter(None, [setup.title, about.description(setup)])),
        "Version": about.version(case.model),
        "Population": about.population(case.model) or "Not stated.",
        "Validation": citation(setup).text,
        "Sources": "\n".join(f"• {source}" for source in setup.sources) or "Not stated.",
    }


def _provenance(report: Report) -> Section:
    case, assessment = report.case, report.standing.assessment
    setup = case.setup
    sdp = _method(assessment) if assessment and assessment.sdp else report.standing.problem
    rows = {
        **model_rows(case),
        "Network file": "\n".join(f"• {remark}" for remark in setup.network.remarks),
        "Guideline": _guideline(report),
        "Rule": rule_in_full(setup),
        **stopping_rows(setup),
        "Figures": uncertainty_method(setup, found) if (found := report.standing.uncertainty) else "",
        "SDP": "" if setup.repairs else sdp,
        "Ranking": _ranking(assessment) if assessment and not case.fixed_by else "",
        "Model SHA-256": report.fingerprint,
        "Made with": f"Workup {__version__}, seed {case.seed}",
    }
    return Section("Provenance", [named_rows(rows)])


def _guideline(report: Report) -> str:
    if (guideline := report.case.setup.guideline) is None:
        return ""
    return f"{guideline.name}. {report.standing.instruction.departure or 'This case follows it.'}"


def named_rows(rows: Mapping[str, str]) -> TableBlock:
    """A table of names and texts. Rows with an empty text are left out."""
    return TableBlock(_NAMED, [[name, text] for name, text in rows.items() if text])


def rule_in_full(setup: Setup) -> str:
    rule = setup.rule
    if isinstance(rule, ThresholdRule):
        lines = [f"below {level(rule.thresholds[0])}", *(f"from {level(line)}" for line in rule.thresholds)]
        zones = (f"{line}, {action_label(setup, a)}" for line, a in zip(lines, rule.actions, strict=True))
        return f"By the probability of {condition_label(setup, rule.condition)}: {'; '.join(zones)}."
    if isinstance(rule, LossRule):
        target = setup.network[rule.target]
        losses = (
            f"{action_label(setup, action)}: "
            + ", ".join(f"{amount(loss)} if {target.label_of(state)}" for state, loss in row.items())
            for action, row in rule.loss.items()
        )
        return "\n".join([f"{rule_summary(setup)}, by {target.label}.", *losses])
    return f"{rule_summary(setup)}."


def stopping_rows(setup: Setup) -> dict[str, str]:
    return {"Stop rule": stop_rule_in_full(setup), "Waiting": waiting_text(setup)}


def stop_rule_in_full(setup: Setup) -> str:
    rate = setup.stop.loss_per_cost
    price = "" if rate is None else f" One unit of cost is worth a loss of {amount(rate)}."
    rule = f"{'By the SDP. ' * (setup.stop_rule == 'sdp')}{stop_rule_sentence(setup)}{price}"
    return f"{rule} {levels_sentence(setup)}".rstrip()


def _method(assessment: Assessment) -> str:
    tests = counted(len(assessment.case.remaining), "remaining test")
    how = "Exact for the figures as given." if has_sample_sizes(assessment.case.setup.network) else "Exact."
    if assessment.method is Method.SAMPLED:
        how = f"Estimated from {assessment.futures:,} sampled sets of results, with a 95% interval."
    return (
        f"The chance that the decision would be the same with the results of the {tests}. "
        f"It does not say whether the decision is right. {how}"
    )


def _ranking(assessment: Assessment) -> str:
    criterion, chosen = RANKINGS[assessment.ranking], RANKINGS[assessment.criterion]
    why = stand_in_sentence(assessment) or plan_sentence(assessment)
    stands_in = "" if criterion is chosen else f" It stands in for {chosen.title}. {why}"
    return f"{criterion.title}. {criterion_sentence(assessment.case.setup, criterion.name)}{stands_in}"


_SECTIONS: tuple[Callable[[Report], Section], ...] = (
    _record,
    _reasons,
    _sensitivity_section,
    _plan,
    _unknown,
    _notes,
    _provenance,
)


def details(report: Report) -> list[Section]:
    # The reasons explain the cause, which matters less to a repair than the plan does.
    makers = dict.fromkeys([_plan, *_SECTIONS]) if report.case.setup.repairs else _SECTIONS
    return [section for make in makers if (section := make(report)).blocks]
