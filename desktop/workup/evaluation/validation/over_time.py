"""Calibration by period, and whether it drifts."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

import numpy as np

from workup.advice.intervals import Estimate
from workup.evaluation.weighting import Weights
from workup.model.arrays import Flags, Floats, Indices
from workup.tables.case_columns import DATE
from workup.tables.dates import date_column, days_in
from workup.tables.identifiers import DATES, identifier_kind
from workup.tables.table import InvalidTable, Table

FEWEST_CASES = 30
_MOST_PERIODS = 12
_MONTHS = (1, 3, 6, 12, 24, 60, 120, 1200, 12_000)
_LEVEL = 0.05


@dataclass(frozen=True)
class Period:
    first: date
    last: date
    """These are the ends of its weeks or months, and not the days of its cases."""
    cases: int
    expected: float
    """The mean probability that the model gave."""
    observed: Estimate
    """How often it came true."""


@dataclass(frozen=True)
class Drift:
    """The cases on either side of the day at which observed less expected changes most surely."""

    before: Period
    after: Period
    p_value: float


@dataclass(frozen=True)
class OverTime:
    periods: tuple[Period, ...]
    drift: Drift | None


@dataclass(frozen=True)
class Dates:
    heading: str = ""
    days: Mapping[int, date] | None = None
    """By the number of each row that has one. None if the table has no dates that can be read."""
    remarks: tuple[str, ...] = ()


def dates_of(table: Table, name: str, required: bool) -> Dates:
    """From the column `name`, or else "Date", or the only one. Unless `required`, a fault is a remark."""
    heading = name or DATE * (DATE in table.headings)
    try:
        heading = table.headings[column := date_column(table, heading)]
        return Dates(heading, days_in(table, column))
    except InvalidTable as error:
        if required:
            raise
        dated = heading or any(identifier_kind(table, i) == DATES for i in range(len(table.headings)))
        return Dates(name, None, (f"Calibration over time is not shown. {error}",) * bool(dated))


def over_time(
    days: list[date], expected: Floats, came_true: Flags, patients: Indices | None
) -> OverTime | None:
    """The arguments have an entry for each case. None if they do not fill two periods."""
    if len(days) < 2 * FEWEST_CASES:
        return None
    dates, weights = np.array(days, dtype="datetime64[D]"), Weights(np.ones(len(days)), patients)
    starts, ends = _calendar_units(dates)
    if not (cuts := _cuts(starts)):
        return None

    def period(inside: Flags) -> Period:
        return Period(
            first=starts[inside].min().item(),
            last=ends[inside].max().item(),
            cases=int(inside.sum()),
            expected=float(expected[inside].mean()),
            observed=weights.among(inside).share(came_true[inside]),
        )

    places = np.searchsorted(cuts, starts, side="right")
    p_value, place = min(
        (len(cuts) * _change(expected, came_true, places >= place, weights), place)
        for place in range(1, len(cuts) + 1)
    )
    drift = Drift(period(places < place), period(places >= place), p_value) if p_value <= _LEVEL else None
    return OverTime(tuple(period(places == place) for place in range(len(cuts) + 1)), drift)


def _calendar_units(dates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and last day of each date's week, or of its month or longer if the weeks are too many."""
    day = np.timedelta64(1, "D")
    mondays = dates - (dates.astype(int) + 3) % 7 * day  # the days are counted from a Thursday
    if len(np.unique(mondays)) <= _MOST_PERIODS:
        return mondays, mondays + 6 * day
    months = dates.astype("datetime64[M]").astype(int)
    width = next(w for w in _MONTHS if len(np.unique(months // w)) <= _MOST_PERIODS)
    first, after = ((months // width + step) * width for step in (0, 1))
    starts, ends = (one.astype("datetime64[M]").astype("datetime64[D]") for one in (first, after))
    return np.maximum(starts, np.datetime64(date.min)), np.minimum(ends - day, np.datetime64(date.max))


def _cuts(starts: np.ndarray) -> list[np.datetime64]:
    """The first day of each period but the first. Units are joined until each period has enough cases."""
    cuts, held, left = [], 0, len(starts)
    for start, count in zip(*np.unique(starts, return_counts=True), strict=True):
        if held >= FEWEST_CASES and left >= FEWEST_CASES:
            cuts.append(start)
            held = 0
        held, left = held + count, left - count
    return cuts


def _change(expected: Floats, came_true: Flags, later: Flags, weights: Weights) -> float:
    """The two-sided p-value of a change in the mean of observed less expected, by a score test.

    The variance is the largest of three, since each is too small somewhere: the model's own if the model is
    wrong, the pooled one if the mix of cases changes, and that by patient if few cases go wrong.
    """
    from scipy.special import ndtr

    gaps, contrast = came_true - expected, np.where(later, 1 / later.sum(), -1 / (~later).sum())
    repeats = weights.design_effect(gaps)
    variance = max(
        repeats * float(contrast**2 @ (expected * (1 - expected))),
        repeats * float(contrast @ contrast * gaps.var()),
        weights.variance(contrast * (gaps - gaps.mean())),
    )
    change = abs(contrast @ gaps) - repeats * np.ptp(contrast) / 2  # half a patient, for continuity
    return float(2 * ndtr(-change / np.sqrt(variance))) if change > 0 and variance > 0 else 1.0
