"""Counts the cases that show each row of a probability table: the variable, and what it depends on."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workup.evaluation.new_cases import NewCases
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Flags, Floats, Indices
from workup.model.network import Network, Variable
from workup.tables.patients import effective_cases

_WORTH_THROUGH_TYPES = 0.5
"""Hidden patient types are fitted to forecast the diagnosis, so they hold the frequencies less closely."""


@dataclass(frozen=True, eq=False)
class Tally:
    """A row of a table, or equal rows that differ only in a parent that makes no difference there."""

    variable: Variable
    """With its table given the diagnosis, if its parent is a hidden patient type."""
    row: tuple[int, ...]
    """The state of each parent, or `NOT_DONE` for any."""
    counts: Floats
    """Of each of the variable's states."""
    worth: float
    """What a case counts for. It is below 1 where patients repeat."""

    @cached_property
    def shares(self) -> Floats:
        return np.asarray(self.variable.cpt[self._first])

    @property
    def size(self) -> float:
        sizes = self.variable.sample_sizes
        return np.inf if sizes is None else float(sizes[self._first])

    @property
    def _first(self) -> tuple[int, ...]:
        return tuple(max(state, 0) for state in self.row)

    @property
    def given(self) -> dict[str, int]:
        pairs = zip(self.variable.parents, self.row, strict=True)
        return {parent: state for parent, state in pairs if state != NOT_DONE}

    def hidden_in(self, cases: NewCases) -> Flags:
        """(different rows,): those that may belong to this figure, but lack a value that would count them."""
        lacking, fitting = cases.of(self.variable.name) == NOT_DONE, np.ones(len(cases.times), dtype=bool)
        for parent, state in self.given.items():
            lacking |= cases.of(parent) == NOT_DONE
            fitting &= np.isin(cases.of(parent), (state, NOT_DONE))
        return np.asarray(lacking & fitting)


def figures_of(network: Network, name: str, cases: NewCases, diagnoses: Collection[str]) -> list[Tally]:
    """Those of the variable that any case shows. Rows are never pooled over one of the `diagnoses`."""
    variable = _as_observed(network, name)
    own, shape = cases.of(name), variable.cpt.shape[:-1]
    parents = np.array([cases.of(one) for one in variable.parents], dtype=np.intp).reshape(-1, len(own)).T
    idle = _idle_parents(variable, diagnoses)[tuple(np.maximum(parents, 0).T)]
    shown = (own != NOT_DONE) & (idle | (parents != NOT_DONE)).all(axis=1)
    rows = np.where(idle, NOT_DONE, parents)[shown]
    keys = (rows + 1) @ np.cumprod([1, *(size + 1 for size in shape)])[:-1]
    _, firsts, cells = np.unique(keys, return_index=True, return_inverse=True)
    counts = np.zeros((len(firsts), len(variable.states)))
    np.add.at(counts, (cells, own[shown]), cases.times[shown])
    worth = _worth(cases, shown, cells, counts.sum(axis=1))
    return [
        Tally(variable, tuple(row), these, each)
        for row, these, each in zip(rows[firsts].tolist(), counts, worth.tolist(), strict=True)
    ]


def _as_observed(network: Network, name: str) -> Variable:
    own, variable = network[name], network.without_latent_parent(name)
    if variable is own or (by_diagnosis := network[own.parents[0]].sample_sizes) is None:
        return variable
    # A finding that few cases had a result for rests on that share of them.
    recorded = np.inf if own.sample_sizes is None else own.sample_sizes.sum()
    share = recorded / by_diagnosis.sum() if recorded < by_diagnosis.sum() else 1.0
    return replace(variable, sample_sizes=np.asarray(by_diagnosis * share * _WORTH_THROUGH_TYPES))


def _idle_parents(variable: Variable, diagnoses: Collection[str]) -> Flags:
    """Shaped (the parents' states..., parents): whether the row is the same for each state of that parent.

    The rows that are pooled along one parent must have been pooled alike along the earlier ones, so that no
    row belongs to two figures.
    """
    shape = variable.cpt.shape[:-1]
    sizes = np.broadcast_to(np.inf if variable.sample_sizes is None else variable.sample_sizes, shape)
    idle = np.zeros((*shape, len(shape)), dtype=bool)
    for axis, parent in enumerate(variable.parents):
        if parent not in diagnoses:
            rows = np.concatenate([variable.cpt, sizes[..., None], idle], axis=-1)
            idle[..., axis] = (rows == rows.take([0], axis)).all(axis=-1).all(axis=axis, keepdims=True)
    return idle


def _worth(cases: NewCases, shown: Flags, cells: Indices, totals: Floats) -> Floats:
    if not cases.patients_repeat:
        return np.ones(len(totals))
    cell_of = np.full(len(shown), NOT_DONE)
    cell_of[shown] = cells
    counted = shown[cases.each]
    return effective_cases(cases.patients[counted], cell_of[cases.each[counted]], len(totals)) / totals
