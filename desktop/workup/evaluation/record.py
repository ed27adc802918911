"""The summary of a validation that is kept with its model."""

from datetime import date

from workup.advice.intervals import Estimate
from workup.evaluation.results import Validated
from workup.model.training import Accuracy, ValidationRecord


def record_of(result: Validated) -> ValidationRecord:
    return ValidationRecord(
        table=result.table,
        date=date.today().isoformat(),
        cases=result.cases,
        folds=result.options.folds,
        seen=result.seen,
        at_stop=_accuracy(result.at_stop.accuracy),
        all_findings=_accuracy(result.with_all.accuracy),
        weighted=result.weighted_to is not None,
        network=result.setup.network_fingerprint,
        policy=result.setup.policy_fingerprint,
    )


def _accuracy(share: Estimate) -> Accuracy:
    return Accuracy(float(share.value), float(share.low), float(share.high))
