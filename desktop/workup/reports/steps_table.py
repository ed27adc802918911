"""The steps of the evolution plot as CSV: the start, then one row for each finding."""

from collections.abc import Sequence
from dataclasses import replace

from workup.advice.evolution import Step
from workup.advice.uncertainty.ranges import ModelUncertainty
from workup.model.conditions import Condition
from workup.reports.facts import Report, Standing
from workup.reports.spreadsheet import csv_file, csv_text
from workup.tables.case_columns import version_cell
from workup.wording.alerts import alert_sentences
from workup.wording.names import action_label, condition_label, finding_label
from workup.wording.verdict import verdict


def steps_table(report: Report) -> bytes:
    setup = report.case.setup
    conditions = setup.conditions
    ranged = setup.weighed if report.standing.uncertainty else ()
    headings = [
        *("Step", "Finding", "Result", "Cost so far", "Decision"),
        *("SDP", "SDP low", "SDP high", "SDP is"),
        *(f"Probability of {condition_label(setup, condition)}" for condition in conditions),
        "Verdict now",
        *(f"{end} of {condition_label(setup, c)}" for c in ranged for end in ("Model low", "Model high")),
        *["Decision would hold"] * bool(ranged),
        *("Instruction now", "Model version", "Outcome"),
    ]
    model, outcome = report.case.model, report.case.known_outcome
    now = (
        _verdict_text(report.standing),
        report.standing.instruction.text,
        version_cell(model),
        outcome.dated_text(model) if outcome else "",
    )
    rows: list[Sequence[object]] = [headings]
    for number, step in enumerate(report.steps):
        said, *last = now if step is report.steps[-1] else [""] * len(now)
        rows.append([number, *_row(step, conditions), said, *_ranges(step, ranged), *last])
    return csv_file(csv_text(rows))


def _verdict_text(standing: Standing) -> str:
    """Whether the model would stop testing, which a guideline's instruction does not say."""
    if standing.assessment is None:
        return " ".join(alert_sentences(standing.current))
    said = verdict(standing.assessment)
    return f"{said.headline}. {said.sentence} {said.caution}".rstrip()


def _ranges(step: Step, conditions: tuple[Condition, ...]) -> list[float | None]:
    found = step.uncertainty or ModelUncertainty()
    ends = [end for condition in conditions for end in found.probabilities.get(condition, (None, None))]
    return [*ends, found.same_decision] if conditions else []


def _row(step: Step, conditions: tuple[Condition, ...]) -> list[str | float]:
    current, finding, sdp = step.current, step.finding, step.sdp
    setup = current.case.setup
    how_sure: list[str | float] = ["", "", "", "not computed"]
    if setup.repairs:
        how_sure[-1] = "not used with repairs"
    elif sdp:
        how_sure = [float(sdp.value), float(sdp.low), float(sdp.high), "exact" if sdp.exact else "estimated"]
    return [
        setup.network[finding.variable].label if finding else "Start",
        finding_label(setup, finding) if finding else "",
        replace(current.case, pending=frozenset()).spent,  # an order is no step
        action_label(setup, current.decision),
        *how_sure,
        *(current.probabilities[condition] for condition in conditions),
    ]
