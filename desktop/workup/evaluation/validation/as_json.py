"""A validation as plain data."""

from dataclasses import asdict
from typing import Any

from workup.evaluation.validation.over_time import OverTime, Period
from workup.evaluation.validation.results import Decided, RowPath, Scores, Validated


def figures(result: Validated) -> dict[str, Any]:
    """Decisions and tests go by name, and diagnoses by label."""
    options, agreement = result.options, result.agreement
    return {
        "table": result.table,
        "cases": result.cases,
        "seen": result.seen,
        "recognised": result.recognised,
        "weighted_to": result.weighted_to and dict(zip(result.diagnoses, result.weighted_to, strict=True)),
        "folds": options.folds,
        "since": options.since and options.since.isoformat(),
        "refitted_to": result.refitted_to or None,
        "group": options.group or None,
        "patients": result.patients,
        "criterion": options.criterion,
        "stop_rule": result.setup.stop_rule,
        "seed": options.seed,
        "diagnoses": list(result.diagnoses),
        "condition": None if result.present is None else result.diagnoses[result.present],
        "baseline": result.baseline,
        "at_stop": _scores(result, result.at_stop),
        "all_findings": _scores(result, result.with_all),
        "agreement": asdict(agreement.observed)
        | {"promised": agreement.promised, "falls_short": agreement.falls_short},
        "uses": {
            use.test: {"cases": use.cases, "share": asdict(use.share), "missing": use.missing}
            for use in result.uses
        },
        **result.check.to_dict(),
        "undiagnosed": result.undiagnosed,
        "over_time": result.over_time and _over_time(result.over_time, options.date),
        "by": options.by or None,
        "subgroups": {
            one.label: {
                "cases": one.cases,
                "at_stop": one.at_stop and _scores(result, one.at_stop),
                "all_findings": one.with_all and _scores(result, one.with_all),
            }
            for one in result.subgroups
        },
        "left_out": [{"row": row, "reason": reason} for row, reason in result.left_out],
        "rows": [_path(result, path) for path in result.paths],
    }


def _over_time(found: OverTime, column: str) -> dict[str, Any]:
    def period(one: Period) -> dict[str, Any]:
        return asdict(one) | {"first": one.first.isoformat(), "last": one.last.isoformat()}

    drift = found.drift
    return {
        "column": column,
        "periods": list(map(period, found.periods)),
        "drift": drift
        and {"before": period(drift.before), "after": period(drift.after), "p_value": drift.p_value},
    }


def _scores(result: Validated, scores: Scores) -> dict[str, Any]:
    actions = result.setup.losses.actions
    by_diagnosis = {
        one.label: {
            "cases": one.cases,
            "sensitivity": one.sensitivity and asdict(one.sensitivity),
            "specificity": one.specificity and asdict(one.specificity),
            "auc": one.auc and asdict(one.auc),
            "net_benefit": [
                {
                    "threshold": at.threshold,
                    **asdict(at.benefit),
                    "treat_all": at.treat_all,
                    "treat_none": 0.0,
                }
                for at in one.net_benefit
            ],
        }
        for one in scores.by_diagnosis
    }
    condition = {} if result.present is None else by_diagnosis[result.diagnoses[result.present]]
    return asdict(scores) | {
        **{key: condition.get(key) for key in ("sensitivity", "specificity", "net_benefit")},
        "calibration": [asdict(band) for band in scores.calibration],
        "by_diagnosis": by_diagnosis,
        "confusion": {
            label: dict(zip(actions, row, strict=True))
            for label, row in zip(result.diagnoses, scores.confusion, strict=True)
        },
    }


def _path(result: Validated, path: RowPath) -> dict[str, Any]:
    def decided(one: Decided) -> dict[str, Any]:
        return {
            "decision": result.setup.losses.actions[one.action],
            "right": one.right,
            "probabilities": dict(zip(result.diagnoses, one.probabilities, strict=True)),
        }

    network = path.setup.network
    return {
        "row": path.row,
        "diagnosis": result.diagnoses[path.truth],
        "seen": False,
        "fold": path.fold,
        "path": [
            {"test": step.test, "result": step.finding and step.finding.describe(network[step.test].states)}
            | ({"round": step.round} if result.setup.prices_waiting else {})
            for step in path.steps
        ],
        "cost": path.cost,
        "stop_reason": path.stop_reason.value,
        "sdp": asdict(path.sdp),
        "at_stop": decided(path.at_stop),
        "all_findings": decided(path.with_all),
    }
