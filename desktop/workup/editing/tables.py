"""Edits to a table's numbers. A row is given by its parents' states, as names or as indices."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from workup.editing.auxiliary_parents import full_table, with_table
from workup.editing.checks import RefusedEdit, row_text
from workup.model.arrays import Floats
from workup.model.network import ROUNDING_GAP, Network, Variable
from workup.model.setup import Setup

Row = Mapping[str, str] | tuple[int, ...]


def row_index(network: Network, variable: Variable, row: Row) -> tuple[int, ...]:
    if isinstance(row, tuple):
        rows = variable.cpt.shape[:-1]
        if len(row) != len(rows) or not all(0 <= at < size for at, size in zip(row, rows, strict=True)):
            raise RefusedEdit(f"The table of {variable.label} has no row {row}.")
        return row
    if set(row) != set(variable.parents):
        needed = f"a state for each of its parents: {', '.join(variable.parents)}"
        raise RefusedEdit(f"A row of {variable.name} needs {needed if variable.parents else 'no parents'}.")
    return tuple(network[p].index_of(network[p].state_named(row[p])) for p in variable.parents)


def adds_up(rows: Floats) -> np.typing.NDArray[np.bool_]:
    """Whether each row adds up to 1, apart from rounding."""
    return np.asarray(np.abs(rows.sum(axis=-1) - 1) <= ROUNDING_GAP + 1e-12)


def set_table(setup: Setup, name: str, table: ArrayLike, sample_sizes: ArrayLike | None = None) -> Setup:
    """`table` has an axis for each parent, or lists the rows with the last parent changing fastest.

    The sample sizes stay unless they are given: one for all rows, or one for each. Infinity is exact.
    """
    variable = full_table(setup.network, name)
    shape = variable.cpt.shape
    cpt = _shaped(variable, table, shape, "table")
    for bad, fault in (
        (~((cpt >= 0) & (cpt <= 1)).all(axis=-1), "holds a number that is not between 0 and 1 (100%)"),
        (~adds_up(cpt), "adds up to {:.6g}%, not 100%"),
    ):
        if bad.any():
            row = tuple(map(int, np.unravel_index(bad.argmax(), shape[:-1])))
            fault = fault.format(100 * cpt[row].sum())
            raise RefusedEdit(f"The row for {row_text(setup.network, variable, row)} {fault}.")
    sizes = variable.sample_sizes
    if sample_sizes is not None:
        sizes = _shaped(
            variable, sample_sizes, () if np.isscalar(sample_sizes) else shape[:-1], "sample sizes"
        )
    return with_table(setup, replace(variable, cpt=cpt, sample_sizes=sizes))


def set_row(setup: Setup, name: str, row: Row, values: Sequence[float]) -> Setup:
    variable = full_table(setup.network, name)
    at, table = row_index(setup.network, variable, row), variable.cpt.copy()
    table[at] = _shaped(variable, values, table.shape[-1:], "row")
    return set_table(setup, name, table)


def set_entry(setup: Setup, name: str, row: Row, state: str, probability: float) -> Setup:
    """The rest of the row follows in proportion, or in equal shares if it was all 0."""
    variable = full_table(setup.network, name)
    if not 0 <= probability <= 1:
        raise RefusedEdit(f"A probability lies between 0 and 1 (100%), and {probability:g} does not.")
    at, index = row_index(setup.network, variable, row), variable.index_of(variable.state_named(state))
    rest = np.delete(variable.cpt[at], index)
    rest = rest if rest.any() else np.ones_like(rest)
    values = np.insert(rest / rest.sum() * complement(probability), index, probability)
    return set_row(setup, name, at, values.tolist())


def complement(probability: float) -> float:
    """1 − `probability`, rounded so that 0.9 leaves exactly 0.1."""
    return round(1 - probability, 15)


def sizes_of(variable: Variable) -> Floats:
    """A copy of the variable's sample sizes, with a number for every row."""
    sizes = np.inf if variable.sample_sizes is None else variable.sample_sizes
    return np.array(np.broadcast_to(sizes, variable.cpt.shape[:-1]), dtype=float)


def _shaped(variable: Variable, values: ArrayLike, shape: tuple[int, ...], what: str) -> Floats:
    try:
        array = np.array(values, dtype=float)
    except (TypeError, ValueError):
        raise RefusedEdit(
            f"The {what} of {variable.label} must hold numbers, in rows of one length."
        ) from None
    count = int(np.prod(shape))
    if array.shape not in (shape, (count,), (count // shape[-1], shape[-1]) if shape else ()):
        raise RefusedEdit(f"The {what} of {variable.label} must have the shape {shape}, not {array.shape}.")
    return array.reshape(shape)
