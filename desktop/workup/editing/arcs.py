"""Adding and removing arcs. An arc into a decision says what is known when it is taken."""

from dataclasses import replace

import numpy as np

from workup.editing.auxiliary_parents import full_table, helpers, shown_parents, with_table
from workup.editing.checks import RefusedEdit, check_size, prior, visible
from workup.editing.noisy_or import NoisyOr, noisy_or_of, set_noisy_or
from workup.editing.replaced_variables import with_variables
from workup.model.network import Network
from workup.model.setup import Setup

_LEAST_SHARE = 1e-9
"""A sample size must stay above 0, even for a parent's state that never occurs."""


def add_arc(setup: Setup, parent: str, child: str) -> Setup:
    """Each row is copied for each state of the parent, so no answer changes.

    A row's sample size is divided among its copies by the parent's prior.
    """
    network = setup.network
    source, variable = visible(network, parent), visible(network, child)
    if parent in shown_parents(network, child):
        raise RefusedEdit(f"{source.label} is already a parent of {variable.label}.")
    if path := _path(network, child, parent):
        cycle = " → ".join(network[name].label for name in (parent, *path) if not network[name].auxiliary)
        raise RefusedEdit(f"This arc would make a cycle: {cycle}.")
    if variable.decision:
        known = (*variable.informational_parents, parent)
        return with_variables(setup, [replace(variable, informational_parents=known)])
    if gate := _chained(network, child):
        return set_noisy_or(setup, child, replace(gate, strengths={**gate.strengths, parent: {}}))
    variable = full_table(network, child)
    shape = (*variable.cpt.shape[:-1], len(source.states), len(variable.states))
    check_size(network, variable, shape)
    sizes = variable.sample_sizes
    if sizes is not None:
        sizes = np.multiply.outer(sizes, np.maximum(prior(network, parent), _LEAST_SHARE))
        sizes = np.broadcast_to(sizes, shape[:-1])
    table = np.broadcast_to(variable.cpt[..., None, :], shape)
    parents = (*variable.parents, parent)
    return with_table(setup, replace(variable, parents=parents, cpt=table, sample_sizes=sizes))


def remove_arc(setup: Setup, parent: str, child: str) -> Setup:
    """The rows are averaged over the parent's prior."""
    network = setup.network
    source, variable = visible(network, parent), visible(network, child)
    if parent not in shown_parents(network, child):
        raise RefusedEdit(f"{source.label} is not a parent of {variable.label}.")
    if variable.decision:
        known = tuple(name for name in variable.informational_parents if name != parent)
        return with_variables(setup, [replace(variable, informational_parents=known)])
    weights = prior(network, parent)
    if gate := _chained(network, child):
        others = dict(gate.strengths)
        strengths = others.pop(parent)
        mean = float(weights @ [strengths.get(state, 0) for state in source.states])
        return set_noisy_or(setup, child, NoisyOr(gate.effect, 1 - (1 - gate.leak) * (1 - mean), others))
    variable = full_table(network, child)
    axis, sizes = variable.parents.index(parent), variable.sample_sizes
    if sizes is not None:
        # The n that gives the variance of the weighted mean. It is at most the sum of the rows' own.
        by_state = np.moveaxis(np.broadcast_to(sizes, variable.cpt.shape[:-1]), axis, -1)
        with np.errstate(divide="ignore"):
            sizes = 1 / (weights**2 / by_state).sum(axis=-1)
    rows = np.moveaxis(variable.cpt, axis, -1)
    table = rows[..., 0] if (rows == rows[..., :1]).all() else np.minimum(rows @ weights, 1)
    parents = tuple(name for name in variable.parents if name != parent)
    return with_table(setup, replace(variable, parents=parents, cpt=table, sample_sizes=sizes))


def _chained(network: Network, name: str) -> NoisyOr | None:
    """The variable's noisy-OR, if it is held as a chain of helpers and not as one table."""
    return noisy_or_of(network, name) if helpers(network, name) else None


def _path(network: Network, start: str, end: str) -> list[str]:
    """A shortest path along the arcs, with both ends. Empty if there is none."""
    paths = {start: [start]}
    for variable in map(network.__getitem__, network.parents_first):
        if ways := [paths[p] for p in (*variable.parents, *variable.informational_parents) if p in paths]:
            paths[variable.name] = [*min(ways, key=len), variable.name]
    return paths.get(end, [])
