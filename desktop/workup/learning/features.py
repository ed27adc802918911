"""The columns of a table of past cases as variables: categories as they are, measurements in bins."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from workup.inference.cancelling import checkpoint
from workup.learning.cuts import quantile_cuts, separating_cuts
from workup.model.arrays import Floats, Indices, significant
from workup.model.network import Variable
from workup.model.ranges import Range
from workup.tables.code_numbers import MOST_CODES
from workup.tables.columns import label_of
from workup.tables.numbers import QUANTITY, Quantity, parse_quantity, quantity_in
from workup.tables.spellings import categories, codes, kept_apart
from workup.tables.table import Table, key, number_in
from workup.tables.unit_clues import share_unit
from workup.tables.unit_columns import NO_UNIT, refuse_doubtful_units
from workup.tables.units import conversion, is_time, is_unit, split_unit, unit_key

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
        checkpoint()
        sides = np.zeros(len(self.values)) if self.sides is None else self.sides
        known = cases[~np.isnan(self.values[cases])]
        seen = self.values[known]
        cuts = quantile_cuts(seen, bins) if truth is None else separating_cuts(seen, truth[known], bins)
        cuts = _between_limits(cuts, seen, sides[known])
        ranges = tuple(Range(*ends) for ends in pairwise([-math.inf, *cuts, math.inf]))
        places = np.searchsorted(cuts, self.values, side="right")
        in_several = ((sides < 0) & (places > 0)) | ((sides > 0) & (places < len(cuts)))
        values = np.where(np.isnan(self.values) | in_several, np.nan, places)
        states, labels = zip(*((span.name, span.label) for span in ranges), strict=True)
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
    checkpoint()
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
    """Whether these are measurements: many numbers, some not whole, or hours and days. Not stages like 1a."""
    results = [result.removesuffix(f" {NO_UNIT}") for result in results]
    plain = [result for result in results if number_in(result) is not None]
    shaped = [match for result in results if (match := QUANTITY.fullmatch(result))]
    units = {match["unit"] for match in shaped if match["unit"]}
    staged = len(set(map(unit_key, units))) > 1 and not all(
        is_unit(unit) or is_time(unit) or ("/" in unit and not few) for unit in units
    )
    staged &= not any(is_unit(unit) and len(unit) > 1 for unit in units)
    if len(numbers := plain if staged else shaped) > MOST_CODES:
        return len(numbers) >= len(results) / 2
    exact = [q.value for q in map(quantity_in, results) if q and not q.bound]
    whole = all(value.is_integer() for value in exact)
    durations = len(set(map(unit_key, units))) > 1 and all(map(is_time, units))
    return len(numbers) == len(results) and len(exact) > 2 and (durations or not whole)


def _measurements(table: Table, column: int) -> Feature:
    """Reads a column of numbers, in its heading's unit or else in the commonest unit of its cells."""
    advice = "The column holds numbers: correct this one, empty it, or leave the column out."
    refuse_doubtful_units(table, column)
    heading, cells = table.headings[column], table.cells(column)
    rows = {row.cells[column]: row for row in reversed(table.rows) if row.cells[column]}
    rows = dict(sorted(rows.items(), key=lambda pair: pair[1].number))
    read = {c: quantity_in(c) or table.parse(row, column, parse_quantity, advice) for c, row in rows.items()}
    units = Counter(read[cell].unit for cell in cells if cell and read[cell].unit)
    name, headed = split_unit(heading, table.headings)
    unit = headed or max(units, key=units.__getitem__, default="")
    steps = {own: conversion(own, unit) for own in units}
    mixed = not headed and len(set(map(unit_key, units))) > 1
    if other := next((cell for cell, one in read.items() if one.unit and not steps[one.unit]), None):
        cause = f"“{other}” is not in {unit}, and cannot be converted. Give the whole column in one unit."
        raise table.error(rows[other], column, cause)
    given, bare = ([read[c] for c in cells if c and bool(read[c].unit) == has] for has in (True, False))
    in_doubt = not headed and (mixed or not share_unit(heading, unit, given, bare))
    if in_doubt and (other := next((c for c, one in read.items() if one.value and not one.unit), None)):
        cause = (
            f"“{other}” has no unit, and the column has several. Add it."
            if mixed
            else f"“{other}” has no unit, and may not be in {unit} like other cells. Give the unit of such "
            f"numbers in the heading, as “{heading} (UNIT)”, or in every cell."
        )
        raise table.error(rows[other], column, cause)
    places = {"": (math.nan, 0)}
    for cell, quantity in read.items():
        if (step := steps.get(quantity.unit)) and step.name != unit:
            quantity = quantity._replace(value=step.converted(quantity.value))
        places[cell] = _placed(quantity)
    values, sides = np.array([places[cell] for cell in cells], dtype=float).T
    namesakes = sum(key(split_unit(other)[0]) == key(name) for other in table.headings) > 1
    label = label_of(heading if namesakes else name)
    return Feature(heading, label, values, unit=unit, sides=sides if sides.any() else None)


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
