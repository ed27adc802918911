"""The probabilities that differ between two models, under the names that people know them by."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from workup.advice.sensitivity.figures import Figure, FigureKind
from workup.inference.cancelling import checked
from workup.model.arrays import Flags, Floats
from workup.model.network import Network, Variable
from workup.model.setup import Setup
from workup.wording.sensitivity import entry_name, told_apart

MOST_FIGURES = 1000
_SAME = 1e-9
"""A relative difference below this is rounding error."""
_TINY = 1e-8


class FigureChange(NamedTuple):
    subject: str
    first: str
    second: str
    variable: str
    state: str
    given: dict[str, str]
    before: float
    after: float


class _Aligned(NamedTuple):
    """A variable's two tables, over the states that both models have."""

    setup: Setup
    """The model in which the variable has all the parents. Its axes are those of both tables."""
    variable: Variable
    places: list[list[int]]
    """For each axis, where the shared states stand in `setup`."""
    before: Floats
    after: Floats


def changed_figures(before: Setup, after: Setup) -> tuple[tuple[FigureChange, ...], int]:
    """The largest changes first, up to `MOST_FIGURES`, and how many there are. A row of two counts once."""
    tables, moves, entries, count = [], [], [], 0
    for variable in checked(after.network.visible):
        if variable.name in before.network and (table := _aligned(before, after, variable.name)):
            differs = differing(table.before, table.after)
            if len(table.variable.states) == 2 == differs.shape[-1]:
                differs[..., 0] |= differs[..., 1]
                differs[..., 1] = False
            found = np.flatnonzero(differs)
            sizes = np.abs(table.after - table.before).ravel()[found].round(12)
            largest = np.argsort(-sizes, kind="stable")[:MOST_FIGURES]
            count += len(found)
            tables.append(table)
            moves.append(sizes[largest])
            entries.append(found[largest])
    if not count:
        return (), 0
    owners, flat = np.repeat(range(len(tables)), list(map(len, moves))), np.concatenate(entries)
    order = np.argsort(-np.concatenate(moves), kind="stable")[:MOST_FIGURES]
    return tuple(_named(tables[owners[i]], int(flat[i])) for i in order), count


def differing(before: Floats, after: Floats) -> Flags:
    return ~np.isclose(before, after, rtol=_SAME, atol=0)


def _aligned(before: Setup, after: Setup, name: str) -> _Aligned | None:
    """None where no entry has a counterpart. Across a parent that one model lacks, its figures repeat."""
    setups = before, after
    old, new = variables = [one.network.without_latent_parent(name) for one in setups]
    setup, wider = (after, new) if set(old.parents) <= set(new.parents) else (before, old)
    hidden = any(setup.network[parent].auxiliary for parent in wider.parents)
    if hidden or old.decision or new.decision or not {*old.parents, *new.parents} <= set(wider.parents):
        return None
    shared = {}
    for axis in (*wider.parents, name):
        holders = [s.network for s, v in zip(setups, variables, strict=True) if axis in (*v.parents, name)]
        first, last = holders[0][axis].states, holders[-1][axis].states
        shared[axis] = first if first == last else tuple(filter(set(first).__contains__, last))
    if not all(shared.values()):
        return None
    tables = (_over(s.network, v, shared) for s, v in zip(setups, variables, strict=True))
    return _Aligned(setup, wider, list(_places(setup.network, shared)), *np.broadcast_arrays(*tables))


def _places(network: Network, states: dict[str, tuple[str, ...]]) -> Iterator[list[int]]:
    for name, listed in states.items():
        same = listed == network[name].states
        yield list(range(len(listed)) if same else map(network[name].index_of, listed))


def _over(network: Network, variable: Variable, shared: dict[str, tuple[str, ...]]) -> Floats:
    """Its table with the axes and states of `shared`. An axis that it lacks has a length of 1."""
    axes = [*variable.parents, variable.name]
    own = {name: states for name, states in shared.items() if name in axes}
    table = variable.cpt.transpose([axes.index(name) for name in own])
    if any(states != network[name].states for name, states in own.items()):
        table = table[np.ix_(*_places(network, own))]
    return table.reshape([len(states) if name in own else 1 for name, states in shared.items()])


def _named(table: _Aligned, flat: int) -> FigureChange:
    variable, network = table.variable, table.setup.network
    at = [int(index) for index in np.unravel_index(flat, table.before.shape)]
    place = tuple(places[index] for places, index in zip(table.places, at, strict=True))
    entry = Figure(FigureKind.ENTRY, variable.name, 0.0, None, None, place)
    known, name = entry_name(table.setup, entry, variable=variable)
    if known.place[-1] in table.places[-1]:
        at[-1] = table.places[-1].index(known.place[-1])
    before, after = float(table.before[tuple(at)]), float(table.after[tuple(at)])
    if known.place[-1] not in table.places[-1]:  # the other state of two, which one model lacks
        before, after = 1 - before, 1 - after
    given = {parent: network[parent].states[i] for parent, i in zip(variable.parents, place, strict=False)}
    name = name.removeprefix("the ")
    texts = name[0].upper() + name[1:], _text(before, after), _text(after, before)
    return FigureChange(*texts, variable.name, variable.states[known.place[-1]], given, before, after)


def _text(number: float, other: float) -> str:
    return f"{100 * number:.4g}%" if 0 < number < _TINY else told_apart(number, [other])
