"""A large data frame as states of a model's tests. Of cells that must read alike, only one is read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

import numpy as np

from workup.evaluation.cohort import Cohort
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Floats, Indices
from workup.model.findings import observed_states
from workup.model.network import Variable
from workup.model.setup import Setup
from workup.tables.frames import cell_text, frame_table
from workup.tables.missing_codes import CODE_SHAPE
from workup.tables.table import Table

_NEIGHBOURS = 10
"""A number such as 99 is judged to be a code or a value by its neighbours and by the column's extremes."""


class FrameResults(NamedTuple):
    results: Indices
    """State indices or `NOT_DONE`, shaped (rows, the setup's tests)."""
    remarks: tuple[str, ...]
    """Which values count as not tested and why, and what was assumed, one sentence each."""


@dataclass(frozen=True, eq=False)
class _Tally(Table):
    """A table whose cells each stand for several, so that a column's counts are those of the whole frame."""

    times: Mapping[str, Indices] = field(default_factory=dict)
    """By heading, for each row."""

    def cells(self, column: int) -> list[str]:
        cells = np.array(super().cells(column), dtype=object)
        return list(cells.repeat(self.times.get(self.headings[column], 1)))


def frame_results(setup: Setup, frame: Any) -> FrameResults:
    """What `Cohort` reads in each row. The frame has a column named as each test; others may hold units."""
    units = [name for name in frame.columns if name not in setup.tests_by_name]
    with_units = [name for name in setup.tests_by_name if units and setup.network[name].unit]
    firsts, group_of = {}, {}
    for name in setup.tests_by_name:
        keys = _equal(frame, name, *units) if name in with_units else _alike(frame, setup.network[name])
        _, firsts[name], group_of[name] = np.unique(keys, return_index=True, return_inverse=True)
    # Values and their units must stay side by side, so those columns share their rows.
    shared = np.unique(np.concatenate([[0], *(firsts[name] for name in with_units)]))
    rows_of = {name: np.sort(rows) for name, rows in firsts.items()}
    rows_of |= dict.fromkeys([*with_units, *units], shared)
    places = {name: 1 + np.searchsorted(rows_of[name], firsts[name])[group_of[name]] for name in firsts}
    cohort = Cohort(setup, _tally(frame, rows_of, places))
    rows = [cohort.read(row) for row in cohort.table.rows]
    found = [observed_states(row.findings) for row in rows]
    columns = [np.array([one.get(name, NOT_DONE) for one in found])[places[name]] for name in places]
    skipped = dict.fromkeys(f"Taken as not tested: {cause}" for row in rows for cause in row.skipped)
    return FrameResults(np.column_stack(columns), (*skipped, *cohort.columns.remarks))


def _tally(frame: Any, rows_of: Mapping[str, Indices], places: Mapping[str, Indices]) -> _Tally:
    """Just these rows of each column, repeated to one height. `places` gives each frame row's new row.

    The first row comes twice, since one that differs from all below it may be taken for a row of units.
    """
    import pandas as pd  # late, since it takes half a second

    height = max(map(len, rows_of.values()))
    columns = {name: frame[name].array[[0, *np.resize(rows_of[name], height)]] for name in frame.columns}
    table = frame_table(pd.DataFrame(columns))
    times = {name: np.bincount(place, minlength=height + 1) for name, place in places.items()}
    return _Tally(**{one.name: getattr(table, one.name) for one in fields(table)}, times=times)


def _alike(frame: Any, test: Variable) -> Indices:
    """A number for each row, which is equal only where the rows have the same result for this test."""
    column = frame[test.name]
    if not any(test.ranges) or column.dtype.kind not in "iuf":
        return _equal(frame, test.name)
    values, value_of = np.unique(column.to_numpy(dtype=float, na_value=np.nan), return_inverse=True)
    ends = np.unique([span for span in test.ranges if span])
    # A cell is read from its decimal digits, which may put it on the other side of a range's end.
    margin = np.abs(np.nan_to_num(values)) * (1e-6 if getattr(column.dtype, "itemsize", 8) > 2 else 1e-3)
    below, above = (np.searchsorted(ends, values + side * margin, side="right") for side in (-1, 1))
    singly = (below != above) | _bear_on_codes(values, margin)
    return np.asarray(np.where(singly, len(ends) + 1 + np.arange(len(values)), below)[value_of])


def _bear_on_codes(values: Floats, margin: Floats) -> Any:
    """Of a column's sorted values: those that may be codes, their neighbours, the extremes, and 0."""
    rounded = np.clip(values, -1e15, 1e15).round(3)
    marked = values == 0
    marked[[0, -1]] = True
    for place in np.flatnonzero(np.abs(values - rounded) <= margin):
        marked[place] |= bool(CODE_SHAPE.fullmatch(f"{rounded[place]:.15g}"))
    return np.convolve(marked, np.ones(2 * _NEIGHBOURS + 1))[_NEIGHBOURS:-_NEIGHBOURS] > 0


def _equal(frame: Any, *names: str) -> Indices:
    """Numbers the different rows of these columns. Objects go by their text, since True equals 1."""
    keys = np.zeros(len(frame), dtype=np.intp)
    for name in names:
        cells = frame[name].map(cell_text) if frame[name].dtype == object else frame[name]
        codes, different = cells.factorize(use_na_sentinel=False)
        keys = np.unique(keys * len(different) + codes, return_inverse=True)[1]
    return keys
