"""A test with any number of results, or a measured value with ranges: read from text, and written back."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workup.editing.naive_bayes import Shape
from workup.editing.tables import adds_up
from workup.editing.typed_figures import read_share, share_text, whole_counts
from workup.learning.accuracies.per_cents import adds_up_to_100
from workup.model.arrays import Floats
from workup.model.network import Variable, repeated
from workup.model.sample_sizes import Rows, needs_smoothing, smoothed, unsmoothed
from workup.tables.numbers import UnreadableNumber, parse_number
from workup.tables.table import InvalidTable, key

GROUPS = ("With the condition", "Without the condition")


@dataclass(frozen=True)
class TypedResults:
    results: tuple[str, ...]
    groups: tuple[tuple[str, ...], ...]
    """The share or count of each result, with and without the condition, or under each diagnosis."""
    sizes: tuple[str, ...] = ("", "")
    """How many cases the shares come from, if that is known."""
    measured: bool = False
    unit: str = ""


def results_text(shape: Shape, test: Variable) -> TypedResults:
    groups, sizes = [], []
    for row, size in zip(*unsmoothed(*shape.rows(test)), strict=True):
        counts = whole_counts(row, size)
        groups.append(tuple(map(share_text, row) if counts is None else (f"{n:.0f}" for n in counts)))
        sizes.append("" if counts is not None or math.isinf(size) else f"{size:.6g}")
    if _are_risks(groups) or _are_per_cents(groups):  # without their sizes, these counts would be misread
        cases = unsmoothed(*shape.rows(test))[1]
        sizes = ["" if math.isinf(size) else f"{size:.6g}" for size in cases]
    return TypedResults(test.state_labels, tuple(groups), tuple(sizes), any(test.ranges), test.unit)


def check_results(results: Sequence[str]) -> None:
    if len(results) < 2 or not all(results):
        raise InvalidTable("A test needs two results or more, each with a name.")
    if (twice := repeated(map(key, results))) is not None:
        raise InvalidTable(f"The result “{twice}” is listed twice.")


def read_results(typed: TypedResults) -> tuple[Rows, tuple[str, ...]]:
    """The rows, and a sentence on how each was understood."""
    check_results(typed.results)
    if _are_risks(typed.groups) and not any(typed.sizes):
        raise InvalidTable(
            "The two figures of each result add up to 100%, so they read like the risk at each result. If "
            "they are, choose “Risk at each result”. If they are counts, give the numbers of cases studied."
        )
    read, per_cents = [], _are_per_cents(typed.groups)
    for group, cells, size in zip(GROUPS, typed.groups, typed.sizes, strict=True):
        try:
            if "" in cells:
                raise UnreadableNumber(f"“{typed.results[cells.index('')]}” has no share or count.")
            read.append(_group(cells, size, per_cents))
        except UnreadableNumber as error:
            raise InvalidTable(f"{group}: {error}") from None
    cpt, sizes, remarks = zip(*read, strict=True)
    said = tuple(f"{group}: {remark}." for group, remark in zip(GROUPS, remarks, strict=True))
    rows = np.array(cpt), np.array(sizes)
    return smoothed(*rows), (*said, *["As one count is 0, 0.5 is added to each."] * needs_smoothing(*rows))


def _numbers(cells: Sequence[str]) -> list[float]:
    """The cells' numbers, in per cent if they are shares. Empty if any cannot be read."""
    try:
        if all(cell.isdecimal() for cell in cells):
            return [parse_number(cell) for cell in cells]
        return [100 * read_share("1%" if cell == "1" else cell)[0] for cell in cells]
    except UnreadableNumber:
        return []


def _are_per_cents(groups: Sequence[Sequence[str]]) -> bool:
    """Whether both groups add up to 100, or are the shares 1 and 0."""
    return all(adds_up_to_100(numbers) or sum(numbers) == 1 for numbers in map(_numbers, groups))


def _are_risks(groups: Sequence[Sequence[str]]) -> bool:
    """Whether the figures add up to 100 across each result, and not down both groups."""
    across = list(zip(*map(_numbers, groups), strict=False))
    return bool(across) and all(map(adds_up_to_100, across)) and not _are_per_cents(groups)


def _group(cells: Sequence[str], size: str, per_cents: bool) -> tuple[Floats, float, str]:
    """Reads one group's cells as its shares, its sample size, and words for how they were read.

    With `per_cents`, whole numbers are counts only if a `size` is given.
    """
    stated = parse_number(size) if size else math.inf
    if stated <= 0:
        raise UnreadableNumber("The number of cases must be above 0.")
    if all(cell.isdecimal() for cell in cells):
        counts = np.array([parse_number(cell) for cell in cells])
        if not (total := counts.sum()):
            raise UnreadableNumber("Every count is 0.")
        if per_cents and not size:
            how = "per cents, taken as exact. If they are counts, give the number of cases studied"
            return counts / total, math.inf, how if total > 1 else "shares, taken as exact"
        if size and stated != total:
            raise UnreadableNumber(
                f"The counts add up to {total:g}, not {stated:g}. If they are shares, write % after each."
            )
        return counts / total, float(total), f"counts of {total:,.0f} cases"
    shares, sizes = np.array([read_share(cell) for cell in cells]).T
    if not adds_up(shares):
        raise UnreadableNumber(f"The shares add up to {100 * shares.sum():.4g}%, not 100%.")
    cases = stated if size else float(sizes.min())
    remark = "shares, taken as exact" if math.isinf(cases) else f"shares of {cases:,.0f} cases"
    return shares / shares.sum(), cases, remark
