"""The sample sizes behind the figures of a table of test accuracies. Infinity where the table gives none."""

import math
import re
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from workup.model.arrays import significant
from workup.tables.headings import is_figure
from workup.tables.published_figures import (
    PublishedFigure,
    confidence_in,
    is_interval,
    parse_estimate,
    sample_size,
)
from workup.tables.table import Row, Table, key

_LOW, _HIGH = r"\b(low(er)?|l[cl]l?|lci|lb)\b", r"\b(high|upper|u[cl]l?|uci|ub)\b"


def interval_columns(table: Table, column: int) -> list[int]:
    """Those just after `column` that hold its intervals: one, or one for each end."""
    after = list(range(column + 1, len(table.headings)))[:2]
    headings = [key(table.headings[i]).replace("_", " ") for i in after]
    if len(after) == 2 and re.search(_LOW, headings[0]) and re.search(_HIGH, headings[1]):
        return after
    cells = [cell for i in after[:1] for cell in table.cells(i) if re.search(r"\d", cell)]
    headed = bool(after) and re.search(r"ci\b|\bcri\b|interval|confidence", headings[0])
    return after[:1] if headed and cells and all(map(is_interval, cells)) else []


def size_at(table: Table, row: Row, column: int, probability: float) -> float:
    """The sample size of the figure in this cell. `probability` is its value from 0 to 1."""
    return sample_size(_estimate(table, row, column), probability)


def sizes_of_ratios(
    table: Table, row: Row, columns: list[int], sensitivity: float, specificity: float
) -> tuple[float, float]:
    """The numbers of cases with and without the condition that give both likelihood ratios' intervals.

    Solves the delta-method variances of the two log ratios for the two sizes. If that has no positive
    solution, both groups get the smaller of the sizes that each interval implies alone.
    """
    variances = np.array([_log_variance(_estimate(table, row, column)) for column in columns])
    if not (variances.any() and 0 < sensitivity < 1 and 0 < specificity < 1):
        return math.inf, math.inf
    odds = np.array([(1 - sensitivity) / sensitivity, specificity / (1 - specificity)])
    per_case = np.array([odds, 1 / odds])  # by the delta method, a variance is these over the two sizes
    inverses = np.linalg.lstsq(per_case, variances)[0]
    if not (inverses > 0).all():
        inverses[:] = (variances / per_case.sum(axis=1)).max()
    with_it, without = (significant(1 / inverse, 4) for inverse in inverses)
    return with_it, without


def _log_variance(estimate: PublishedFigure) -> float:
    low, high = estimate.interval or (0, 0)
    if not 0 < low < high < math.inf:
        return 0.0
    return (math.log(high / low) / 2 / NormalDist().inv_cdf((1 + (estimate.confidence or 0.95)) / 2)) ** 2


def _estimate(table: Table, row: Row, column: int) -> PublishedFigure:
    """With its interval, whether that stands in the cell or beside it."""
    estimate, beside = table.parse(row, column, parse_estimate), interval_columns(table, column)
    ends = [row.cells[i] for i in beside]
    if not estimate.interval and ends and all(is_interval(end) or is_figure(end) for end in ends):
        figure = f"{estimate.value:.12f}{'%' * estimate.per_cent}"
        if estimate.value <= 1 and not estimate.per_cent and "%" in ends[-1]:
            figure = f"{100 * estimate.value:.10f}%"
        estimate = table.parse(row, beside[0], lambda _: parse_estimate(f"{figure} {'-'.join(ends)}"))
    headings = " ".join(table.headings[i] for i in (column, *beside))
    return replace(estimate, confidence=estimate.confidence or confidence_in(headings))
