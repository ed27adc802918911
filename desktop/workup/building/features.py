"""The columns of a table of past cases as variables: categories as they are, measurements in bins."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from workup.building.columns import NO, YES, categories, codes, label_of, names_rows
from workup.formats.numbers import UnreadableNumber, parse_number
from workup.formats.tables import Table, key, number_in
from workup.model.arrays import Floats, Indices
from workup.model.ranges import Range

MOST_CODES = 8
"""Whole numbers with up to this many different values are codes, and are not binned."""
MOST_CATEGORIES = 30


@dataclass(frozen=True, eq=False)
class Feature:
    name: str
    label: str
    values: Floats
    """For each case a measurement, or else the place of its state. NaN is missing."""
    states: tuple[str, ...] = ()
    """Empty for a measurement, until it is binned."""
    state_labels: tuple[str, ...] = ()
    ranges: tuple[Range, ...] = ()

    def binned(self, bins: int, cases: Indices) -> "Feature":
        """Bins of about equal size, cut where the values of `cases` alone suggest."""
        if self.states:
            return self
        known = self.values[cases][~np.isnan(self.values[cases])]
        cuts = _cuts(known, bins)
        ranges = tuple(Range(*ends) for ends in pairwise([-math.inf, *cuts, math.inf]))
        places = np.where(np.isnan(self.values), np.nan, np.searchsorted(cuts, self.values, side="right"))
        states, labels = zip(*map(_named, ranges), strict=True)
        return Feature(self.name, self.label, places, states, labels, ranges)


def feature_of(table: Table, column: int) -> Feature | str:
    """The column as a feature, or else the reason why it is none."""
    heading, cells = table.headings[column], _one_word_each(table.cells(column))
    found, filled = categories(cells), sum(map(bool, cells))
    numbers = [number for own in found if (number := number_in(own)) is not None]
    whole = len(numbers) == len(found) and all(number.is_integer() for number in numbers)
    if len(found) < 2:
        return "with fewer than two different values"
    counts_up = whole and len(found) == filled >= 20 and numbers[-1] - numbers[0] < 1.1 * filled
    if counts_up or (names_rows(heading) and len(found) > min(MOST_CODES, filled / 2)):
        return "as identifiers or dates"
    if len(numbers) > MOST_CODES and len(numbers) >= len(found) / 2:
        return Feature(heading, label_of(heading), _measurements(table, column))
    if len(numbers) == len(found) > 2 and not whole:
        return Feature(heading, label_of(heading), _measurements(table, column))
    if len(found) > MOST_CATEGORIES or (len(found) > max(MOST_CODES, filled / 2)):
        return "as identifiers or free text, with too many different values"
    places = np.array(codes(cells, found), dtype=float)
    return Feature(heading, label_of(heading), np.where(places < 0, np.nan, places), tuple(found.values()))


def _one_word_each(cells: list[str]) -> list[str]:
    """In a column of nothing but yes and no, "Y" and "true" are not further results."""
    found = set(categories(cells))
    if len(found) <= 2 or not found <= YES | NO:
        return cells
    return [cell and ("yes" if key(cell) in YES else "no") for cell in cells]


def _measurements(table: Table, column: int) -> Floats:
    for row in table.rows:
        if (cell := row.cells[column]) and number_in(cell) is None:
            try:
                parse_number(cell)
            except UnreadableNumber as error:
                advice = "The column holds numbers: correct this one, empty it, or leave the column out."
                raise table.error(row, column, f"{error} {advice}") from None
    return np.array([number_in(cell) if cell else np.nan for cell in table.cells(column)], dtype=float)


def _cuts(known: Floats, bins: int) -> list[float]:
    """Each cut is a value that occurs, and above the lowest, so that no bin is empty."""
    distinct = np.unique(known)
    if len(distinct) < 2:
        return distinct.tolist() or [0.0]
    quantiles = np.quantile(known, np.arange(1, bins) / bins, method="higher")
    return sorted({float(max(cut, distinct[1])) for cut in quantiles})


def _named(own: Range) -> tuple[str, str]:
    """A name that can be typed, and a label."""
    low, high = f"{own.low:.15g}", f"{own.high:.15g}"
    if math.isinf(own.low):
        return f"<{high}", f"< {high}"
    return (f">={low}", f"≥ {low}") if math.isinf(own.high) else (f"{low}..{high}", f"{low} to < {high}")
