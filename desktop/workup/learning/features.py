"""The columns of a table of past cases as variables: categories as they are, measurements in bins."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from workup.learning.cuts import quantile_cuts, separating_cuts
from workup.model.arrays import Floats, Indices, significant
from workup.model.network import Variable
from workup.model.ranges import Range
from workup.tables.columns import label_of
from workup.tables.numbers import QUANTITY, Quantity, parse_quantity, quantity_in, unit_key
from workup.tables.spellings import categories, codes, kept_apart
from workup.tables.table import Table, number_in

MOST_CODES = 8
"""Whole numbers with up to this many different values are codes, and are not binned."""
MOST_CATEGORIES = 30


@dataclass(frozen=True, eq=False)
class Feature:
    name: str
    label: str
    values: Floats
    """For each case a measurement, or else the index of its state. NaN is missing."""
    states: tuple[str, ...] = ()
    """Empty for a measurement, until it is binned."""
    state_labels: tuple[str, ...] = ()
    ranges: tuple[Range, ...] = ()
    unit: str = ""
    sides: Floats | None = None
    """For each case −1 if its measurement is only an upper limit, as in `<5`, 1 if a lower one, else 0."""
    levels: tuple[float, ...] = ()
    """The number that each state stands for, if they are numbers: a code, or the mean within a range."""

    def binned(self, bins: int, cases: Indices, truth: Indices | None = None) -> "Feature":
        """Discretised with cuts fitted to `cases`: of equal frequency or, given `truth`, supervised."""
        if self.states:
            return self
        sides = np.zeros(len(self.values)) if self.sides is None else self.sides
        known = cases[~np.isnan(self.values[cases])]
        seen = self.values[known]
        cuts = quantile_cuts(seen, bins) if truth is None else separating_cuts(seen, truth[known], bins)
        cuts = _between_limits(cuts, seen, sides[known])
        ranges = tuple(Range(*ends) for ends in pairwise([-math.inf, *cuts, math.inf]))
        places = np.searchsorted(cuts, self.values, side="right")
        in_several = ((sides < 0) & (places > 0)) | ((sides > 0) & (places < len(cuts)))
        values = np.where(np.isnan(self.values) | in_several, np.nan, places)
        states, labels = zip(*map(_named, ranges), strict=True)
        members = (seen[places[known] == place] for place in range(len(ranges)))
        levels = tuple(
            float((m / len(m)).sum()) if len(m) else edge
            for m, edge in zip(members, [cuts[0], *cuts], strict=True)
        )
        return replace(
            self, values=values, states=states, state_labels=labels, ranges=ranges, sides=None, levels=levels
        )

    def variable(self, parents: tuple[str, ...], cpt: Floats, sample_sizes: Floats) -> Variable:
        return Variable(
            self.name,
            self.states,
            parents,
            cpt,
            label=self.label,
            state_labels=self.state_labels,
            unit=self.unit,
            ranges=self.ranges,
            sample_sizes=sample_sizes,
        )


def feature_of(table: Table, column: int) -> Feature | str:
    """The column as a feature, or else the reason why it is none."""
    heading, cells = table.headings[column], table.cells(column)
    found, filled = categories(cells), sum(map(bool, cells))
    numbers = [number for result in found if (number := number_in(result)) is not None]
    if len(found) < 2:
        return "with fewer than two different values"
    few = len(found) <= min(MOST_CATEGORIES, max(MOST_CODES, filled / 2))
    coded = kept_apart(cells) and len(found) <= max(MOST_CODES, min(MOST_CATEGORIES, filled / 4))
    if not coded and _holds_measurements(list(found.values()), few):
        return _measurements(table, column)
    if not few:
        return "as identifiers or free text, with too many different values"
    places = np.array(codes(cells, found), dtype=float)
    levels = tuple(numbers) if len(numbers) == len(found) else (0.0, 1.0) * (len(found) == 2)
    values = np.where(places < 0, np.nan, places)
    return Feature(heading, label_of(heading), values, tuple(found.values()), levels=levels)


def _holds_measurements(results: list[str], few: bool) -> bool:
    """Whether these are measurements: many different numbers, or some not whole. Stages like 1a are not."""
    plain = [result for result in results if number_in(result) is not None]
    shaped = [match for result in results if (match := QUANTITY.fullmatch(result))]
    units = {unit_key(match["unit"]) for match in shaped if match["unit"]}
    staged = len(units) > 1 and (few or not all("/" in unit for unit in units))
    if len(numbers := plain if staged else shaped) > MOST_CODES:
        return len(numbers) >= len(results) / 2
    exact = [q.value for q in map(quantity_in, results) if q and not q.bound]
    whole = all(value.is_integer() for value in exact)
    return len(numbers) == len(results) and len(exact) > 2 and not whole


def _measurements(table: Table, column: int) -> Feature:
    advice = "The column holds numbers: correct this one, empty it, or leave the column out."
    values, sides, unit = np.full(len(table.rows), np.nan), np.zeros(len(table.rows)), ""
    for index, row in enumerate(table.rows):
        if not (cell := row.cells[column]):
            continue
        quantity = quantity_in(cell) or table.parse(row, column, parse_quantity, advice)
        if unit and quantity.unit and unit_key(quantity.unit) != unit_key(unit):
            raise table.error(row, column, f"“{cell}” is not in {unit}, as the values above are. {advice}")
        unit = unit or quantity.unit
        values[index], sides[index] = _placed(quantity)
    heading = table.headings[column]
    return Feature(heading, label_of(heading), values, unit=unit, sides=sides if sides.any() else None)


def _placed(quantity: Quantity) -> tuple[float, int]:
    """A cell's value for sorting, and −1 for an upper limit, 1 for a lower limit, or else 0."""
    value = math.nextafter(quantity.value, -math.inf) if quantity.bound == "<" else quantity.value
    return value, quantity.bound.startswith(">") - quantity.bound.startswith("<")


def _between_limits(cuts: list[float], known: Floats, sides: Floats) -> list[float]:
    """Moves the cuts so that the usual limits, such as `<5` and `>90`, lie in the outer bins."""
    if not sides.any():
        return cuts
    lowest, highest = -math.inf, math.inf
    if (sides < 0).any() and (
        above := known[known > np.quantile(known[sides < 0], 0.5, method="higher")]
    ).size:
        lowest = above.min()
    if (sides > 0).any():
        highest = np.quantile(known[sides > 0], 0.5, method="lower")
    return sorted({significant(cut, 15) for cut in np.clip(cuts, lowest, highest)})


def _named(span: Range) -> tuple[str, str]:
    """A name that can be typed, and a label."""
    low, high = f"{span.low:.15g}", f"{span.high:.15g}"
    if math.isinf(span.low):
        return f"<{high}", f"< {high}"
    return (f">={low}", f"≥ {low}") if math.isinf(span.high) else (f"{low}..{high}", f"{low} to < {high}")
