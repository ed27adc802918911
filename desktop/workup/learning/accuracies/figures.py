"""The sensitivity and specificity that one row of a table gives, and the sample sizes behind them."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np

from workup.learning.accuracies.columns import FigureColumns, interval_columns, shares
from workup.learning.accuracies.per_cents import adds_up_to_100, heads_per_cents
from workup.learning.likelihood_ratios import rates_of_ratios
from workup.model.labels import remark_on
from workup.model.sample_sizes import Rows, size_of_cases, smoothed
from workup.tables.headings import is_figure
from workup.tables.numbers import UnreadableNumber
from workup.tables.published_figures import (
    PublishedFigure,
    confidence_in,
    is_interval,
    parse_count,
    parse_estimate,
    sample_size,
)
from workup.tables.table import InvalidTable, Row, Table

GIVE_SIZES = "Give TP, FN, TN and FP, fractions such as 43/50, or intervals."


@dataclass(frozen=True)
class Rates:
    values: tuple[float, float]
    """Sensitivity and specificity, before any smoothing."""
    sizes: tuple[float, float]
    """The numbers of cases with and without the condition. Infinity where the table gives none."""
    counted: bool = False
    """Whether the values come from counts, rather than from rounded figures."""

    @property
    def rows(self) -> Rows:
        """The test's table and sample sizes, with the positive result first."""
        sensitivity, specificity = self.values
        return np.array([[sensitivity, 1 - sensitivity], [1 - specificity, specificity]]), np.array(
            self.sizes
        )


def rates_by_row(
    table: Table,
    columns: FigureColumns,
    names: Mapping[Row, str],
    summaries: Collection[Row],
    remarks: list[str],
) -> dict[int, Rates]:
    """The rates of the rows in `names`, by number. It prefers counts, then rates, then likelihood ratios."""
    stated = shares(table, columns.rates, remarks)
    prevalences = {}
    if columns.total is not None and columns.prevalence is not None:
        (prevalences,) = shares(table, [columns.prevalence], [])
    found, doubtful = {}, []
    for row, name in names.items():
        kinds = [columns.counts, columns.rates, columns.ratios]
        # A summary's rates come from a meta-analysis, and need not equal those of its summed counts.
        if row in summaries or not any(is_figure(row.cells[i]) for i in columns.counts):
            kinds = [columns.rates, columns.ratios, columns.counts]
        kind = _first_complete(table, row, kinds)
        if kind is columns.counts:
            rates = _from_counts(table, row, kind)
            doubtful += [name] * (rates.sizes == (100, 100))
        elif kind is columns.rates:
            values = stated[0][row.number], stated[1][row.number]
            sizes = size_at(table, row, kind[0], values[0]), size_at(table, row, kind[1], values[1])
            rates = Rates(values, sizes, all("/" in row.cells[i] for i in kind))
        else:
            rates = _from_ratios(table, row, kind)
        if row not in summaries:
            rates, counted = _with_own_counts(table, row, columns.pairs, rates)
            checked = {g: (i, stated[g][row.number]) for g, i in enumerate(columns.rates) if row.cells[i]}
            for group in (group for group in counted if group in checked):
                _require_agreement(table, row, name, rates, group, *checked[group])
            if kind is columns.counts:
                _require_ratios_agree(table, row, name, rates, columns.ratios)
        if not rates.counted:
            rates = _with_stated_sizes(table, row, name, columns, rates, prevalences.get(row.number))
        found[row.number] = rates
    remarks += remark_on(
        "Read as counts of 100 cases with the condition and 100 without: {}. "
        "If these are per cents, write % after each.",
        doubtful,
    )
    return found


def _first_complete(table: Table, row: Row, kinds: list[list[int]]) -> list[int]:
    """The first kind of figure that the row gives in full."""
    begun = [columns for columns in kinds if any(row.cells[column] for column in columns)]
    for columns in begun:
        if all(row.cells[column] for column in columns):
            return columns
    raise table.error(row, next(i for i in begun[0] if not row.cells[i]), "A number is missing.")


def _from_counts(table: Table, row: Row, columns: list[int]) -> Rates:
    if _are_per_cents(table, row, columns):
        return _from_per_cents(table, row, columns)
    tp, fn, tn, fp = (table.parse(row, column, parse_count) for column in columns)
    if not (tp + fn and tn + fp):
        raise InvalidTable(f"Row {row.number} needs cases both with and without the condition.")
    return Rates((tp / (tp + fn), tn / (tn + fp)), (tp + fn, tn + fp), counted=True)


def _are_per_cents(table: Table, row: Row, columns: list[int]) -> bool:
    return all(heads_per_cents(table.headings[i]) or row.cells[i].endswith("%") for i in columns)


def _from_per_cents(table: Table, row: Row, columns: list[int]) -> Rates:
    """TP, FN, TN and FP in per cent of each group or of all cases, which give no sample size."""
    tp, fn, tn, fp = (table.parse(row, column, parse_estimate).value for column in columns)
    groups = [[tp, fn], [tn, fp]]
    if not (all(map(adds_up_to_100, groups)) or (adds_up_to_100([tp, fn, tn, fp]) and tp + fn and tn + fp)):
        raise InvalidTable(
            f"Row {row.number}: These per cents add up to 100 neither with and without the condition, nor "
            "all together. Give counts, or the sensitivity and specificity."
        )
    return Rates((tp / (tp + fn), tn / (tn + fp)), (math.inf, math.inf))


def _with_own_counts(
    table: Table, row: Row, pairs: Mapping[int, list[int]], rates: Rates
) -> tuple[Rates, list[int]]:
    """A group with both of its counts takes its rate from them. Also returns those groups."""
    values, sizes, counted = list(rates.values), list(rates.sizes), []
    for group, pair in pairs.items():
        if all(is_figure(row.cells[i]) for i in pair) and not _are_per_cents(table, row, pair):
            right, wrong = (table.parse(row, i, parse_count) for i in pair)
            if right + wrong:
                values[group], sizes[group] = right / (right + wrong), right + wrong
                counted.append(group)
    return replace(rates, values=(values[0], values[1]), sizes=(sizes[0], sizes[1])), counted


def _require_agreement(
    table: Table, row: Row, name: str, counted: Rates, group: int, column: int, stated: float
) -> None:
    """Refuses a `stated` rate that the counts beside it do not round to."""
    share, size = counted.values[group], counted.sizes[group]
    corrected = smoothed(*counted.rows)[0][group, group]  # some papers print the rates with 0.5 added
    if not any(parse_estimate(row.cells[column]).is_rounded_from(one, stated) for one in (share, corrected)):
        fraction = f"{share * size:.0f}/{size:.0f}, which is {100 * share:.4g}%"
        raise _contradiction(table, row, column, name, fraction)


def _require_ratios_agree(table: Table, row: Row, name: str, counted: Rates, columns: list[int]) -> None:
    """Papers often work ratios out from rounded rates, so each rate may be a percentage point off."""
    cpts = np.array([counted.rows[0], smoothed(*counted.rows)[0]])
    for column, low, high, (ill, well) in zip(
        columns, cpts.min(0).T - 0.01, cpts.max(0).T + 0.01, cpts[0].T, strict=False
    ):
        if not is_figure(row.cells[column]) or low[1] <= 0:
            continue
        ratio = table.parse(row, column, parse_estimate)
        if not low[0] / high[1] - ratio.step <= ratio.value <= high[0] / low[1] + ratio.step:
            raise _contradiction(table, row, column, name, f"{ill / well:.3g}")


def _contradiction(table: Table, row: Row, column: int, name: str, figure: str) -> InvalidTable:
    cause = f"The counts of “{name}” give {figure}, not {row.cells[column]}."
    return table.error(row, column, f"{cause} Correct the counts or the figure.")


def _with_stated_sizes(
    table: Table, row: Row, name: str, columns: FigureColumns, rates: Rates, prevalence: float | None
) -> Rates:
    """Takes the numbers of cases from their own columns, or from the total and the study's prevalence."""
    with_it, without, total = (
        table.parse(row, i, parse_count) if i is not None and is_figure(row.cells[i]) else 0
        for i in (*columns.sizes, columns.total)
    )
    if total and not (with_it or without):
        with_it = round(total * (prevalence or 0))
    if total and (with_it or without):
        with_it, without = with_it or total - without, without or total - with_it
        if min(with_it, without) <= 0:
            raise InvalidTable(f"Row {row.number} needs cases both with and without the condition.")
    sizes = list(map(size_of_cases, (with_it, without), rates.sizes))
    is_certain = any(value in (0, 1) and math.isinf(n) for value, n in zip(rates.values, sizes, strict=True))
    if is_certain and total and columns.total is not None:
        raise table.error(
            row,
            columns.total,
            f"What the 100% or 0% of “{name}” is worth depends on how many of these {total:g} had the "
            "condition. Add a column headed Diseased, or write the rates as fractions such as 20/20.",
        )
    return replace(rates, sizes=(sizes[0], sizes[1]))


def _from_ratios(table: Table, row: Row, columns: list[int]) -> Rates:
    for column in columns:
        if table.parse(row, column, parse_estimate).per_cent:
            raise table.error(row, column, "A likelihood ratio is no percentage.")
    try:
        return Rates(*rates_of_ratios(*(_estimate(table, row, column) for column in columns)))
    except UnreadableNumber as error:
        raise InvalidTable(f"Row {row.number}: {error}") from None


def size_at(table: Table, row: Row, column: int, probability: float) -> float:
    """The sample size of the figure in this cell. `probability` is its value from 0 to 1."""
    return sample_size(_estimate(table, row, column), probability)


def _estimate(table: Table, row: Row, column: int) -> PublishedFigure:
    """The figure in a cell, with its interval, whether that stands in the cell or beside it."""
    estimate, beside = table.parse(row, column, parse_estimate), interval_columns(table, column)
    ends = [row.cells[i] for i in beside]
    if not estimate.interval and ends and all(is_interval(end) or is_figure(end) for end in ends):
        figure = f"{estimate.value:.12f}{'%' * estimate.per_cent}"
        if estimate.value <= 1 and not estimate.per_cent and "%" in ends[-1]:
            figure = f"{100 * estimate.value:.10f}%"
        joined = table.parse(row, beside[0], lambda _: parse_estimate(f"{figure} {'-'.join(ends)}"))
        estimate = replace(joined, cases=estimate.cases)
    headings = " ".join(table.headings[i] for i in (column, *beside))
    return replace(estimate, confidence=estimate.confidence or confidence_in(headings))
