"""The method and limits of a validation, and the captions of its plots."""

from workup.evaluation.validation.results import Validated
from workup.wording.numbers import counted
from workup.wording.validation import calibrated, left_out_sentence

REPLAY = (
    "Each case started with no test results. The advised test was paid for and its recorded result entered, "
    "until the advice was to stop. “With all findings” enters every recorded result."
)
INTERVAL_METHOD = (
    "95%, for the sampling of the cases: Wilson's for shares, Student's for means. "
    "AUC is the chance that a case with the diagnosis is given a higher probability than one without. "
    "Log loss is in nats, and lower is better."
)
REPAIRS = "One cause is taken to be at work. A repair is tried once, and one that fails changes nothing."

_FEW_CASES = 30


def calibration_caption(result: Validated) -> str:
    return (
        f"Calibration: the probability given to {calibrated(result)} against how often it was true, "
        "with 95% intervals. On the dashed line they agree."
    )


def net_benefit_caption(result: Validated, diagnosis: int) -> str:
    return (
        f"Net benefit of treating for “{result.at_stop.by_diagnosis[diagnosis].label}” from each probability "
        "on: true positives, less false ones weighted by the threshold's odds. "
        "Dotted: the 95% interval at the stop."
    )


def limits(result: Validated) -> list[str]:
    """What these figures do not show."""
    counts = dict(zip(result.diagnoses, map(sum, result.at_stop.confusion), strict=True))
    few = "; ".join(f"{label} ({count:,})" for label, count in counts.items() if count < _FEW_CASES)
    missing = sum(use.missing for use in result.uses)
    whose = "the model's" if result.weighted_to else "this table's"
    sentences = [
        f"The recorded diagnoses are taken as true, and the figures are for {whose} mix of cases. "
        "With another prevalence or way of testing they may differ.",
        "Weighting takes the model's prevalence as true, so these figures do not test it."
        * bool(result.weighted_to),
        "Folds test the way that the model is learned, inside one table. Only cases from another place or "
        "time test the model itself." * bool(result.options.folds),
        "A split by date tests the way that the model is learned on later cases of the same place."
        * bool(result.refitted_to),
        f"With fewer than {_FEW_CASES} cases, little can be said about: {few}." * bool(few),
        f"An advised test had no recorded result {counted(missing, 'time')}. It was paid for, and the advice "
        "went on without it." * bool(missing),
        left_out_sentence(result),
    ]
    return [sentence for sentence in sentences if sentence]
