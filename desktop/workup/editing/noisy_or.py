"""Noisy-OR (Pearl 1988): each parent alone brings the effect about with its strength, and so does a leak."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from workup.editing.auxiliary_parents import chain, editable, helpers, shown_parents, with_table
from workup.editing.checks import RefusedEdit, check_size, node_names
from workup.editing.replaced_variables import with_variables
from workup.formats.limits import TableAllowance
from workup.formats.readers.noisy_max import noisy_max
from workup.model.arrays import Floats
from workup.model.network import Network
from workup.model.setup import Setup


@dataclass(frozen=True)
class NoisyOr:
    effect: str
    """The state that the parents bring about."""
    leak: float
    strengths: Mapping[str, Mapping[str, float]]
    """By parent and state. A state that is left out has none."""


def set_noisy_or(setup: Setup, name: str, gate: NoisyOr) -> Setup:
    """The parents become those of `gate`. A large table becomes a chain of hidden helpers."""
    network = setup.network
    variable = editable(network, name)
    if len(variable.states) != 2:
        raise RefusedEdit(f"A noisy-OR has two states, and {variable.label} has {len(variable.states)}.")
    effect, parents = variable.index_of(gate.effect), tuple(gate.strengths)
    causes = []
    for parent, strengths in gate.strengths.items():
        by_state = np.zeros(len(network[parent].states))
        by_state[[network[parent].index_of(state) for state in strengths]] = list(strengths.values())
        causes.append(_rows(by_state, effect, f"The strength of {network[parent].label}"))
    leak = _rows(np.array(gate.leak), effect, "The leak")
    if variable.sample_sizes is not None and parents == variable.parents:  # a chain has no such rows
        absent = leak[1 - effect]
        for cause in causes:
            absent = np.multiply.outer(absent, cause[:, 1 - effect])
        check_size(network, variable, variable.cpt.shape)
        return with_table(setup, replace(variable, cpt=_rows(1 - absent, effect, "A row")))
    old = helpers(network, name)
    least = None if variable.sample_sizes is None else np.array(variable.sample_sizes.min())
    links = noisy_max(
        replace(variable, parents=parents, cpt=leak, sample_sizes=least),
        causes,
        strongest_first=effect == 0,
        taken=node_names(network) - set(old),
        allowance=TableAllowance(),
    )
    return with_variables(setup, links, without=old)


def noisy_or_of(network: Network, name: str, effect: str | None = None) -> NoisyOr | None:
    """The gate that gives the variable's CPT, or None. Without `effect`, both states are tried.

    In a noisy-OR, P(no effect | parents) is an outer product of one vector for each parent.
    """
    variable, links = network[name], chain(network, name)
    if len(variable.states) != 2 or variable.decision or any(p in network.latent for p in variable.parents):
        return None
    if effect is None:
        return next(filter(None, (noisy_or_of(network, name, state) for state in variable.states)), None)
    absent = 1 - variable.index_of(effect)
    if any(link.states != variable.states or link.cpt[1 - absent, ..., absent].any() for link in links[1:]):
        return None
    no_leak, strengths = 1.0, []
    for table in (links[0].cpt[..., absent], *(link.cpt[absent, ..., absent] for link in links[1:])):
        if (most := float(table.max())) == 0:
            return None
        product = np.array(most)
        for axis in range(table.ndim):
            inhibition = through_largest(table, axis) / most
            product = np.multiply.outer(product, inhibition)
            strengths.append(np.round(1 - inhibition, 13).tolist())
        if not np.allclose(product, table, rtol=1e-9, atol=1e-13):
            return None
        no_leak *= most
    return NoisyOr(
        effect,
        round(1 - no_leak, 13),
        {
            parent: {s: value for s, value in zip(network[parent].states, values, strict=True) if value}
            for parent, values in zip(shown_parents(network, name), strengths, strict=True)
        },
    )


def _rows(p_effect: Floats, effect: int, subject: str) -> Floats:
    if not ((p_effect >= 0) & (p_effect <= 1)).all():
        raise RefusedEdit(f"{subject} must lie between 0 and 1 (100%).")
    return np.stack([p_effect, 1 - p_effect][:: -1 if effect else 1], axis=-1)


def through_largest(table: Floats, axis: int) -> Floats:
    """The 1-d slice along `axis` that passes through the table's largest entry."""
    place: list[int | slice] = list(map(int, np.unravel_index(table.argmax(), table.shape)))
    place[axis] = slice(None)
    return table[tuple(place)]
