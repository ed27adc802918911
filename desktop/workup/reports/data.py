"""The report as JSON, for programs. It gives names, as the command line does, with labels beside them."""

import json
from dataclasses import asdict
from typing import Any

import workup
from workup.advice.evolution import Step
from workup.model.findings import Finding
from workup.model.setup import Setup
from workup.reports.details import rule_in_full
from workup.reports.facts import Report
from workup.wording.advice import DISCLAIMER
from workup.wording.explanation import reasons
from workup.wording.names import finding_label
from workup.wording.plan import plan_lines


def data(report: Report) -> bytes:
    case, standing = report.case, report.standing
    setup, assessment, explanation = case.setup, standing.assessment, report.explanation
    advice = {"posterior": standing.verdict.posterior, "decision": standing.verdict.decision, "sdp": None}
    content = (assessment.to_dict() if assessment else advice) | {
        "problem": standing.problem or None,
        "name": case.name,
        "notes": case.notes,
        "findings": [_finding(setup, finding) for finding in case.findings],
        "pending": sorted(case.pending),
        "unavailable": sorted(case.unavailable),
        "steps": [_step(step) for step in report.steps],
        "record": [asdict(entry) | {"time": entry.time.isoformat()} for entry in case.record],
        "reasons": reasons(assessment, explanation) if assessment and explanation else [],
        "plan": plan_lines(report.planned) if report.planned else [],
        "provenance": {
            "title": setup.title,
            "sha256": report.fingerprint,
            "population": setup.population,
            "caveats": setup.caveats,
            "sources": setup.sources,
            "rule": rule_in_full(setup),
            "version": workup.__version__,
            "seed": case.seed,
            "made": report.made.isoformat(),
            "disclaimer": DISCLAIMER,
        },
    }
    return (json.dumps(content, indent=2, allow_nan=False) + "\n").encode()


def _finding(setup: Setup, finding: Finding) -> dict[str, Any]:
    variable = setup.network[finding.variable]
    return {
        "variable": variable.name,
        "state": None if finding.state_index is None else variable.states[finding.state_index],
        "likelihood": dict(zip(variable.states, finding.likelihood, strict=True)),
        "measured": finding.measured,
        "label": variable.label,
        "value": finding_label(setup, finding),
    }


def _step(step: Step) -> dict[str, Any]:
    return {
        "variable": step.finding.variable if step.finding else None,
        "posterior": step.verdict.posterior,
        "decision": step.verdict.decision,
        "sdp": asdict(step.sdp) if step.sdp else None,
    }
