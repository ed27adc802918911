"""A test with any number of results, or a measured value with ranges: read from text, and written back."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workup.editing.one_condition import Shape
from workup.editing.tables import adds_up
from workup.editing.typed_figures import read_share, share_text, whole_counts
from workup.model.arrays import Floats
from workup.model.network import Variable, repeated
from workup.model.ranges import Range, fault_in, just_above
from workup.model.sample_sizes import Rows, needs_smoothing, smoothed, unsmoothed
from workup.tables.numbers import UnreadableNumber, parse_number
from workup.tables.table import InvalidTable, key

GROUPS = ("With the condition", "Without the condition")

_NUMBER = r"([-−]?\d*[.,]?\d+)"
_LIMIT = re.compile(rf"(<=|>=|[<>≤≥]) ?{_NUMBER}")
_BETWEEN = re.compile(rf"(> ?)?{_NUMBER} ?(?:[-–—]|\.\.|to) ?(< ?)?{_NUMBER}")


@dataclass(frozen=True)
class TypedResults:
    results: tuple[str, ...]
    groups: tuple[tuple[str, ...], ...]
    """The share or count of each result, with and without the condition."""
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
    return TypedResults(test.state_labels, tuple(groups), tuple(sizes), any(test.ranges), test.unit)


def read_results(typed: TypedResults) -> tuple[Rows, tuple[str, ...]]:
    """The rows, and a sentence on how each was understood."""
    if len(typed.results) < 2 or not all(typed.results):
        raise InvalidTable("A test needs two results or more, each with a name.")
    if (twice := repeated(map(key, typed.results))) is not None:
        raise InvalidTable(f"The result “{twice}” is listed twice.")
    read = []
    for group, cells, size in zip(GROUPS, typed.groups, typed.sizes, strict=True):
        try:
            if "" in cells:
                raise UnreadableNumber(f"“{typed.results[cells.index('')]}” has no share or count.")
            read.append(_group(cells, size))
        except UnreadableNumber as error:
            raise InvalidTable(f"{group}: {error}") from None
    cpt, sizes, remarks = zip(*read, strict=True)
    said = tuple(f"{group}: {remark}." for group, remark in zip(GROUPS, remarks, strict=True))
    rows = np.array(cpt), np.array(sizes)
    return smoothed(*rows), (*said, *["As one count is 0, 0.5 is added to each."] * needs_smoothing(*rows))


def _group(cells: Sequence[str], size: str) -> tuple[Floats, float, str]:
    stated = parse_number(size) if size else math.inf
    if stated <= 0:
        raise UnreadableNumber("The number of cases must be above 0.")
    if all(cell.isdecimal() for cell in cells):
        counts = np.array([parse_number(cell) for cell in cells])
        if not (total := counts.sum()):
            raise UnreadableNumber("Every count is 0.")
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


def read_ranges(results: Sequence[str]) -> tuple[Range, ...]:
    """From "<5", "5–10" and "≥10". Where two ranges meet, the value is in the higher, unless a sign says."""
    read = [_range(result) for result in results]
    starts = {one.low for one, _ in read}
    closed = {one.high for one, is_open in read if not is_open}
    ranges = []
    for one, is_open in read:
        high = just_above(one.high) if is_open and one.high not in starts else one.high
        ranges.append(Range(just_above(one.low) if just_above(one.low) in closed else one.low, high))
    if fault := fault_in(ranges):
        raise InvalidTable(f"{fault.capitalize()}.")
    return tuple(ranges)


def _range(result: str) -> tuple[Range, bool]:
    """The range, and whether its text leaves open if the high end is included, as "5–10" does."""
    if limit := _LIMIT.fullmatch(result):
        end = parse_number(limit[2])
        end = just_above(end) if limit[1] in (">", "<=", "≤") else end
        return Range(high=end) if limit[1][0] in "<≤" else Range(low=end), False
    if between := _BETWEEN.fullmatch(result):
        low = parse_number(between[2])
        return Range(just_above(low) if between[1] else low, parse_number(between[4])), not between[3]
    raise InvalidTable(f"“{result}” is no range. Write it like <5, 5–10 or ≥10, without the unit.")
