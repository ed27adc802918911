"""The report as JSON, for programs. It gives names, as the command line does, with labels beside them."""

import json
from dataclasses import asdict
from datetime import datetime
from typing import Any

from workup.advice.alerts import alerts
from workup.advice.evolution import Step
from workup.casework.adjustments import adjustments_listed
from workup.casework.case import Case
from workup.casework.timing import due
from workup.model import about
from workup.model.findings import Finding
from workup.model.setup import Setup
from workup.reports.details import rule_in_full
from workup.reports.facts import Report
from workup.version import __version__
from workup.wording.advice import DISCLAIMER
from workup.wording.citation import citation
from workup.wording.explanation import reasons
from workup.wording.names import finding_label
from workup.wording.pathway import pathway_lines
from workup.wording.tried import tried
from workup.wording.verdict import verdict

_MOST_FIGURES = 20


def data(report: Report) -> bytes:
    case, standing = report.case, report.standing
    setup, assessment, explanation = case.setup, standing.assessment, report.explanation
    advice = {"posterior": standing.current.posterior, "decision": standing.current.decision, "sdp": None}
    figures = assessment.to_dict() if assessment else advice
    said = verdict(assessment) if assessment else None
    content = figures | {
        "instruction": standing.instruction.to_dict(),
        "guideline": setup.guideline and setup.guideline.name,
        "verdict": said and {"headline": said.headline, "grounds": said.sentence, "caution": said.caution},
        "model_uncertainty": standing.uncertainty and standing.uncertainty.to_dict(),
        "must_not_miss": [alert.to_dict() for alert in alerts(standing.current)],
        "problem": standing.problem or None,
        "name": case.name,
        "author": case.author,
        "notes": case.notes,
        "findings": [_finding(setup, one, case.found_at.get(one.variable)) for one in case.findings],
        **({"tried": _tried(case), "fixed_by": case.fixed_by} if setup.repairs else {}),
        "outcome": _outcome(case),
        "earlier_results": [_finding(setup, one.finding, one.time) for one in case.earlier_results],
        "pending": sorted(case.pending),
        "orders": {name: _order(case, name) for name in sorted(case.pending)},
        "unavailable": sorted(case.unavailable),
        "unavailable_reasons": dict(case.reasons),
        "adjustments": adjustments_listed(case.model, case.adjustments),
        "steps": [_step(step) for step in report.steps],
        "record": [asdict(entry) | {"time": entry.time.isoformat()} for entry in case.record],
        "reasons": reasons(assessment, explanation) if assessment and explanation else [],
        "contrast": explanation and explanation.contrast and explanation.contrast.to_dict(),
        "sensitivity": report.sensitivity and report.sensitivity.listed(_MOST_FIGURES),
        "plan": pathway_lines(report.flowchart) if report.flowchart else [],
        "plan_figures": (report.planned.to_dict() if report.planned else figures).get("plan"),
        "ruled_out": sorted(case.ruled_out),
        "provenance": {
            "title": setup.title,
            "model_version": about.version(case.model),
            "sha256": report.fingerprint,
            "population": about.population(case.model),
            "not_for": setup.not_for,
            "review": setup.review,
            "teaching": setup.teaching,
            "validation": _validation(setup),
            "caveats": about.caveats(case.model),
            "sources": setup.sources,
            "rule": rule_in_full(setup),
            "version": __version__,
            "seed": case.seed,
            "made": report.made.isoformat(),
            "disclaimer": DISCLAIMER,
        },
    }
    return (json.dumps(content, indent=2, allow_nan=False) + "\n").encode()


def _outcome(case: Case) -> dict[str, Any] | None:
    if (outcome := case.known_outcome) is None:
        return None
    return {
        "text": outcome.text(case.model),
        "date": outcome.day.isoformat(),
        "states": outcome.states,
        "something_else": outcome.other,
        "fixed_by": outcome.fixed_by or None,
        "last_resort": outcome.last_resort,
    }


def _tried(case: Case) -> list[dict[str, Any]]:
    network = case.setup.network
    return [
        {"name": one.variable, "repair": network[one.variable].repair, "cost": cost}
        for one, cost in tried(case)
    ]


def _order(case: Case, test: str) -> dict[str, str | None]:
    times = {"ordered": case.ordered_at.get(test), "due": due(case, test)}
    return {key: time.isoformat() if time else None for key, time in times.items()}


def _validation(setup: Setup) -> dict[str, Any]:
    cited = citation(setup)
    return {"status": cited.status, "text": cited.text, "record": cited.record and asdict(cited.record)}


def _finding(setup: Setup, finding: Finding, time: datetime | None) -> dict[str, Any]:
    variable = setup.network[finding.variable]
    return {
        "variable": variable.name,
        "state": None if finding.state_index is None else variable.states[finding.state_index],
        "likelihood": dict(zip(variable.states, finding.likelihood, strict=True)),
        "measured": finding.measured,
        **({"typed": finding.typed} if finding.typed else {}),
        **({} if finding.ticked is None else {"items": list(finding.ticked)}),
        "label": variable.label,
        "value": finding_label(setup, finding),
        "time": time and time.isoformat(),
    }


def _step(step: Step) -> dict[str, Any]:
    return {
        "variable": step.finding.variable if step.finding else None,
        "posterior": step.current.posterior,
        "decision": step.current.decision,
        "sdp": asdict(step.sdp) if step.sdp else None,
        "model_uncertainty": step.uncertainty and step.uncertainty.to_dict(),
    }
