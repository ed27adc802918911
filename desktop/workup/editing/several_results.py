"""A finding with other results than yes and no, under each of several diagnoses: as text, and read back."""

import math
import re
from collections.abc import Sequence

import numpy as np

from workup.editing.naive_bayes import Shape, positive_result, state_indices
from workup.editing.sheet_cells import RefusedCell
from workup.editing.typed_figures import share_text, whole_counts
from workup.editing.typed_results import TypedResults, check_results
from workup.learning.knowledge.cells import read_shares
from workup.learning.knowledge.figures import floored, table_rows
from workup.learning.knowledge.results import completed
from workup.model.arrays import Floats
from workup.model.network import Variable
from workup.model.sample_sizes import Rows, unsmoothed
from workup.tables.table import InvalidTable, key


def refusal_under(shape: Shape, place: int, cause: str) -> RefusedCell:
    return RefusedCell(list(shape.headings)[place], f"Under {shape.labels[place]}: {cause}")


def empty_row(test: Variable, floor: float) -> Floats:
    """What an empty cell stands for: the finding is not seen, or of other results, each is as likely."""
    if (positive := positive_result(test)) is None:
        return np.full(len(test.states), 1 / len(test.states))
    return np.roll([floor, 1 - floor], positive)


def results_cell(test: Variable, row: Floats, size: float, floor: float) -> str:
    """The result, if it is certain. Otherwise the possible ones with their shares, the likeliest first."""
    figures = _figures(row, size, floor)
    listed = [int(i) for i in np.argsort(-row, kind="stable") if figures[i]]
    if len(listed) == 1 and math.isinf(size):
        return test.state_labels[listed[0]]
    return "; ".join(f"{test.state_labels[i]}: {figures[i]}" for i in listed)


def read_results_cell(
    shape: Shape, test: Variable, place: int, text: str, floor: float
) -> tuple[Floats, float]:
    """From "high", or "high: 80%; low: 20%"."""
    if not text:
        return empty_row(test, floor), math.inf
    named = state_indices(test)
    cells = [""] * len(test.states)
    for part in [text] if key(text) in named else re.split(r" ?; ?|(?<=%), ", text):
        name, _, figure = (part, "", "100%") if key(part) in named else part.rpartition(" ")
        if (index := named.get(key(name.rstrip(":= ")))) is None or cells[index]:
            example = f"{test.state_labels[0]}: 80%; {test.state_labels[-1]}: 20%"
            cause = f"Write one of its results, or several as in “{example}”. Results or ranges adds others."
            raise refusal_under(shape, place, cause)
        cells[index] = figure
    return _read_row(shape, test.label, test.state_labels, place, cells, floor)


def result_shares_text(shape: Shape, test: Variable, floor: float) -> TypedResults:
    groups = tuple(_figures(*shape.row(test, place), floor) for place in range(len(shape.labels)))
    return TypedResults(test.state_labels, groups, measured=any(test.ranges), unit=test.unit)


def read_result_shares(shape: Shape, test: Variable, typed: TypedResults, floor: float) -> Rows:
    """A diagnosis whose cells are as they were shown keeps its figures, which those round."""
    check_results(typed.results)
    cpt = np.full((len(shape.labels), len(typed.results)), 1 / len(typed.results))
    sizes = np.full(len(shape.labels), np.inf)
    kept = [typed.results.index(label) for label in test.state_labels if label in typed.results]
    if len(kept) < len(test.states):  # renamed results go by their place
        kept = list(range(len(test.states))) if len(typed.results) == len(test.states) else []
    for place, cells in enumerate(typed.groups):
        row, size = shape.row(test, place)
        shown = dict(zip(kept, _figures(row, size, floor), strict=False))
        if kept and all(cell == shown.get(index, "") for index, cell in enumerate(cells)):
            cpt[place], sizes[place] = 0, size
            cpt[place, kept] = row
            cpt[place] = cpt[place] if len(kept) == len(cells) else floored(cpt[place][None], floor)[0]
        elif any(cells):
            cpt[place], sizes[place] = _read_row(shape, test.label, typed.results, place, cells, floor)
    return cpt, sizes


def _figures(row: Floats, size: float, floor: float) -> tuple[str, ...]:
    """One for each result. That of a result which is only kept from 0 by the floor is empty."""
    (shares,), (cases,) = unsmoothed(row[None], np.array([size]))
    if (counts := whole_counts(shares, cases)) is not None:
        return tuple(f"{count:.0f}/{cases:.0f}" * bool(count) for count in counts)
    shares = np.where(np.isclose(row, floor / max(len(row) - 1, 1), rtol=1e-9, atol=0), 0, row)
    return tuple(share_text(share) if share else "" for share in shares / (shares.sum() or 1))


def _read_row(
    shape: Shape, name: str, results: Sequence[str], place: int, cells: Sequence[str], floor: float
) -> tuple[Floats, float]:
    read = read_shares([cells], lambda _, __, cause: refusal_under(shape, place, cause))
    try:
        row = completed(name, results, read.values, read.sizes, [shape.labels[place]], 1)
    except InvalidTable as error:
        raise RefusedCell(list(shape.headings)[place], str(error)) from None
    if len(row.results) != len(results):
        raise refusal_under(
            shape, place, f"The shares add up to {100 * np.nansum(read.values):.4g}%, not 100%."
        )
    rows, sizes = table_rows(row.shares, read.sizes.min(axis=1), floor)
    return rows[0], float(sizes[0])
