"""Carries a model's validations through a change that alters its fingerprints, and no result."""

from dataclasses import replace

from workup.model.setup import Setup
from workup.model.training import ValidationRecord


def still_validated(before: Setup, after: Setup) -> Setup:
    """For a rename, or the removal of noise. A validation that was out of date stays so."""

    def current(record: ValidationRecord | None) -> ValidationRecord | None:
        if record and record.network == before.network_fingerprint:
            record = replace(record, network=after.network_fingerprint)
        if record and record.policy == before.policy_fingerprint:
            record = replace(record, policy=after.policy_fingerprint)
        return record

    if training := after.training:
        training = replace(training, cross_validation=current(training.cross_validation))
    return replace(after, validation=current(before.validation), training=training)
