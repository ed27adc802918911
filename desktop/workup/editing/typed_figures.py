"""A yes-or-no test's figures as papers print them: read from text, and written back."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum

import numpy as np

from workup.advice.intervals import Z
from workup.editing.naive_bayes import PREVALENCE, Shape, positive_result
from workup.editing.sheet_cells import Unfinished
from workup.editing.tables import sizes_of
from workup.learning.accuracies.building import read_tests
from workup.learning.accuracies.columns import BARE_ONE, MEASURES
from workup.model.arrays import Floats
from workup.model.errors import WorkupError
from workup.model.network import Variable
from workup.model.sample_sizes import Rows, interval_of, needs_smoothing, unsmoothed
from workup.tables.numbers import UnreadableNumber, share_of
from workup.tables.published_figures import parse_estimate, sample_size
from workup.tables.table import InvalidTable, Row, Table


class Form(Enum):
    """The values are the headings of the figures."""

    RATES, COUNTS, RATIOS = MEASURES
    SHARES = ()
    """A figure for each diagnosis."""


def figure_headings(shape: Shape, form: Form) -> tuple[str, ...]:
    return tuple(shape.headings) if form is Form.SHARES else form.value


def read_share(text: str) -> tuple[float, float]:
    """A probability and its sample size, from "23%", "0.23", "23% (20–26)" or "46/200"."""
    estimate = parse_estimate(" ".join(text.split()))
    if estimate.value == 1 and not estimate.per_cent:
        raise UnreadableNumber(BARE_ONE)
    scale = share_of if estimate.per_cent or estimate.value > 1 else float
    if (value := scale(estimate.value)) > 1:
        raise UnreadableNumber(f"“{text}” is no probability. Write 0.23 or 23%.")
    return value, sample_size(estimate, value)


def share_text(value: float, size: float = math.inf) -> str:
    """The interval has the decimals of the figure, or more if it is too narrow for those."""
    text = f"{100 * value:.4g}" if value < 0.999 else f"{100 * value:.8g}"
    low, high = (100 * end for end in interval_of(value, size))
    if not high > low:
        return f"{text}%"
    decimals = max(len(text.partition(".")[2]), math.ceil(-math.log10((high - low) / 2)))
    return f"{text}% ({min(low, float(text)):.{decimals}f}–{max(high, float(text)):.{decimals}f})"


def read_figures(name: str, form: Form, cells: Sequence[str]) -> tuple[Rows, tuple[str, ...]]:
    """The test's rows, with the positive result first, and the remarks on them."""
    if missing := [heading for heading, cell in zip(form.value, cells, strict=True) if not cell]:
        raise Unfinished(f"Still to give: {', '.join(missing)}.")
    row = Row(1, (name, *(" ".join(cell.split()) for cell in cells)))
    try:
        (test,), remarks = read_tests(Table("", ("Test", *form.value), (row,)))
    except InvalidTable as error:
        cause = str(error).removeprefix("Row 1").removeprefix(", column").lstrip(": ")
        raise InvalidTable(f"It {cause}" if cause[0].islower() else cause) from None
    return test.rows, tuple(remarks)


def rows_of(shape: Shape, test: Variable) -> Rows:
    """With the positive result first."""
    cpt, sizes = shape.rows(test)
    return cpt[:, ::-1] if positive_result(test) else cpt, sizes


def figures_text(shape: Shape, test: Variable, form: Form) -> tuple[str, ...]:
    """The figures as they were entered, while they still give the test's table. Otherwise made from it."""
    rows, typed = rows_of(shape, test), test.entered
    derived = _derived(rows, form)
    cells = [typed.get(heading, "") for heading in form.value]
    with suppress(WorkupError):
        if all(map(np.allclose, read_figures(test.name, form, cells)[0], rows)):
            # A bare 91 or 0.91 shows how it was understood.
            return tuple(
                cell if form is not Form.RATES or "%" in cell or "/" in cell else other
                for cell, other in zip(cells, derived, strict=True)
            )
    return derived


def prevalence_text(shape: Shape) -> str:
    """Like `figures_text`, for a condition with no parents."""
    condition = shape.condition
    figure = float(condition.cpt[shape.present]), float(sizes_of(condition))
    typed = condition.entered.get(PREVALENCE, "")
    with suppress(WorkupError):
        if ("%" in typed or "/" in typed) and np.allclose(read_share(typed), figure):
            return typed
    return share_text(*figure)


def with_entered(variable: Variable, typed: Mapping[str, str]) -> Variable:
    return replace(variable, entered={heading: " ".join(cell.split()) for heading, cell in typed.items()})


def whole_counts(row: Floats, size: float) -> Floats | None:
    """The counts that a CPT row and its sample size stand for, if they are whole."""
    if math.isinf(size):
        return None
    whole = np.round(row * size) + 0.0
    return whole if np.allclose(row * size, whole, rtol=0, atol=1e-6) else None


def _derived(rows: Rows, form: Form) -> tuple[str, ...]:
    if form is Form.RATIOS:
        ((hit, miss), (false_alarm, rejection)), sizes = rows[0].tolist(), rows[1].tolist()
        return _ratio_text(hit, false_alarm, sizes), _ratio_text(miss, rejection, sizes)
    cpt, cases = unsmoothed(*rows)
    ill, well = map(whole_counts, cpt, cases)
    if form is Form.RATES:
        # 100% has no interval to carry its sample size, so a test with a zero count shows its fractions.
        return tuple(
            f"{counts[i]:.0f}/{cases[i]:.0f}"
            if counts is not None and needs_smoothing(cpt, cases)
            else share_text(cpt[i, i], cases[i])
            for i, counts in enumerate((ill, well))
        )
    if ill is None or well is None:
        return ("",) * 4
    return tuple(f"{count:.0f}" for count in (*ill, *well[::-1]))


def _ratio_text(ill: float, well: float, sizes: Sequence[float]) -> str:
    """A likelihood ratio with its 95% interval, by the delta method on the log scale."""
    if not ill or not well:
        return "∞" if ill else "0"
    error = math.sqrt((1 - ill) / (ill * sizes[0]) + (1 - well) / (well * sizes[1]))
    ratio, factor = ill / well, math.exp(min(Z * error, 20))
    low, value, high = (
        np.format_float_positional(one, 3, fractional=False, trim="-")
        for one in (ratio / factor, ratio, ratio * factor)
    )
    return f"{value} ({low}–{high})" if error else value
