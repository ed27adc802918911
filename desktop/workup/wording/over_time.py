"""Sentences and table rows on calibration over time."""

from datetime import date, timedelta

from workup.evaluation.validation.over_time import Period
from workup.evaluation.validation.results import Validated
from workup.wording.numbers import counted, percent
from workup.wording.validation import Rows, calibrated, share_text

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
"""Not the locale's, since the sentences around them are English."""


def period_label(period: Period, brief: bool = False) -> str:
    """As in "Jan 2024 to Mar 2024". `brief` gives only its start."""
    first, last = period.first, period.last
    ends = [first.isoformat(), last.isoformat()]
    if first.day == 1 and (last == date.max or (last + timedelta(days=1)).day == 1):
        ends = [f"{_MONTHS[day.month - 1]} {day.year}" for day in (first, last)]
    return ends[0] if brief else " to ".join(dict.fromkeys(ends))


def drift_headline(result: Validated) -> str:
    """Empty if there is no drift."""
    drift = result.over_time and result.over_time.drift
    return f"The calibration drifted from about {period_label(drift.after, True)} on." if drift else ""


def drift_sentence(result: Validated) -> str:
    if not result.over_time:
        return ""
    if not (drift := result.over_time.drift):
        periods = counted(len(result.over_time.periods), "period")
        return f"No drift was found: over {periods}, observed less expected changed no more than by chance."
    before, after = (
        f"{percent(one.observed.value)} of {one.cases:,} cases, where {percent(one.expected)} was expected"
        for one in (drift.before, drift.after)
    )
    figures = f"Since then {calibrated(result)} was true in {after}; before, in {before}."
    return f"{drift_headline(result)} {figures}"


def period_rows(result: Validated) -> Rows:
    return ["Period", "Cases", "Expected", "Observed"], [
        [period_label(one), f"{one.cases:,}", percent(one.expected, decimals=1), share_text(one.observed)]
        for one in (result.over_time.periods if result.over_time else ())
    ]


def over_time_caption(result: Validated) -> str:
    unweighted = " The cases are not weighted to the model's prevalence here." * bool(result.weighted_to)
    return (
        f"Calibration over time, by “{result.options.date}”: how often {calibrated(result)} was true, "
        f"with 95% intervals, against its mean probability with all findings.{unweighted}"
    )
