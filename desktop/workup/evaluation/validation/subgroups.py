"""Divides a table's rows by one column, so that each part can be scored."""

from collections import defaultdict

import numpy as np

from workup.evaluation.cohort import Cohort
from workup.tables.missing_codes import missing_codes
from workup.tables.numbers import quantity_in
from workup.tables.spellings import categories, codes
from workup.tables.table import InvalidTable

_MOST_SUBGROUPS = 30
_FEWEST_MEASURED = 9
"""A column with this many different numbers is a measurement. With fewer, each number is a subgroup."""
_NOT_RECORDED = "Not recorded"


def subgroups_of(cohort: Cohort, name: str) -> dict[str, set[int]]:
    """The numbers of the rows in each subgroup, by its label.

    The subgroups are the model's own results if the column is a finding, and otherwise the column's values
    or, for a measurement, its quartiles.
    """
    table, column = cohort.table, cohort.column(name)
    if reader := cohort.columns.findings.get(column):
        labels, variable = list(reader.variable.state_labels), reader.variable.name
        states = (dict(one.results).get(variable) for one in cohort.rows)
        places = [-1 if state is None else state for state in states]
    else:
        unknown = missing_codes(table, column).cells
        cells = ["" if cell in unknown else cell for cell in table.cells(column)]
        labels, places = _quartiles(cells) or _values(cells)
    if len(set(places)) > _MOST_SUBGROUPS:
        raise InvalidTable(
            f"“{table.headings[column]}” has {len(labels):,} different values, and there can be at most "
            f"{_MOST_SUBGROUPS} subgroups. Add a column that groups them."
        )
    rows = defaultdict(set)
    for row, place in zip(table.rows, places, strict=True):
        rows[place].add(row.number)
    subgroups: dict[str, set[int]] = defaultdict(set)
    for place, label in (*enumerate(labels), (-1, _NOT_RECORDED)):
        subgroups[label] |= rows[place]
    return dict(subgroups)


def _values(cells: list[str]) -> tuple[list[str], list[int]]:
    found = categories(cells)
    return list(found.values()), codes(cells, found)


def _quartiles(cells: list[str]) -> tuple[list[str], list[int]] | None:
    """Each one's label, and each cell's index into them, or −1. None unless the cells are one measurement."""
    quantities = {cell: quantity_in(cell) for cell in set(cells) - {""}}
    values = {cell: one.value for cell, one in quantities.items() if one}
    units = {one.unit for one in quantities.values() if one and one.unit}
    if len(values) < max(len(quantities), _FEWEST_MEASURED) or len(units) > 1:
        return None
    cuts = np.quantile([values[cell] for cell in cells if cell], [0.25, 0.5, 0.75])
    quarter, spans = (
        {cell: int(np.searchsorted(cuts, value)) for cell, value in values.items()},
        defaultdict(list),
    )
    for cell in sorted(values, key=values.__getitem__):
        spans[quarter[cell]].append(cell)
    labels = [" to ".join(dict.fromkeys(spans[i][:1] + spans[i][-1:])) for i in range(4)]
    return labels, [quarter.get(cell, -1) for cell in cells]
