"""The steps of the evolution plot as CSV: the start, then one row for each finding."""

from collections.abc import Sequence
from dataclasses import replace

from workup.advice.evolution import Step
from workup.model.conditions import Condition
from workup.reports.facts import Report
from workup.reports.spreadsheet import csv_file, csv_text
from workup.wording.names import action_label, condition_label, finding_label


def steps_table(report: Report) -> bytes:
    setup = report.case.setup
    conditions = setup.conditions
    headings = [
        *("Step", "Finding", "Result", "Cost so far", "Decision"),
        *("SDP", "SDP low", "SDP high", "SDP is"),
        *(f"Probability of {condition_label(setup, condition)}" for condition in conditions),
    ]
    rows: list[Sequence[object]] = [
        headings,
        *([number, *_row(step, conditions)] for number, step in enumerate(report.steps)),
    ]
    return csv_file(csv_text(rows))


def _row(step: Step, conditions: tuple[Condition, ...]) -> list[str | float]:
    verdict, finding, sdp = step.verdict, step.finding, step.sdp
    setup = verdict.case.setup
    how_sure: list[str | float] = ["", "", "", "not computed"]
    if sdp:
        how_sure = [float(sdp.value), float(sdp.low), float(sdp.high), "exact" if sdp.exact else "estimated"]
    return [
        setup.network[finding.variable].label if finding else "Start",
        finding_label(setup, finding) if finding else "",
        replace(verdict.case, pending=frozenset()).spent,  # an order is no step
        action_label(setup, verdict.decision),
        *how_sure,
        *(verdict.probabilities[condition] for condition in conditions),
    ]
