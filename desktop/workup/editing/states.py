"""Adding, renaming, removing and reordering a variable's states, and what they stand for."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from workup.editing.auxiliary_parents import chain
from workup.editing.checks import RefusedEdit, check_size, fresh_name, row_text, visible
from workup.editing.replaced_variables import check_rule_stays, with_changed_names, with_variables
from workup.model.labels import tidy
from workup.model.network import Network, Utility, Variable
from workup.model.network_changes import NetworkChange, Renames
from workup.model.ranges import Range, Scale
from workup.model.setup import Setup
from workup.model.validation_records import still_validated

_NO_DATA = 1.0
"""The sample size of a copied row: no case was seen with the new state."""


def add_state(setup: Setup, name: str, state: str, like: str | None = None) -> Setup:
    """Adds a state with a probability of 0, so that no answer changes.

    Its rows in the children's tables, and its losses, are copied from `like`, or from the last state.
    """
    network = setup.network
    variable = visible(network, name)
    state, like = fresh_name(state, variable.states, "state"), like or variable.states[-1]
    size = len(variable.states)
    for one in (variable, *map(network.__getitem__, network.children[name])):
        family = (*one.parents, one.name)
        check_size(network, one, [network.sizes[member] + (member == name) for member in family])
    variables, utilities = reindexed(network, name, [*range(size), variable.index_of(like)])
    table = np.insert(variable.cpt, size, 0, axis=-1)
    variables[name] = replace(
        variable,
        states=(*variable.states, state),
        state_labels=(*variable.state_labels, tidy(state)),
        ranges=variable.ranges and (*variable.ranges, None),
        cpt=variables[name].cpt if variable.decision else table,
    )
    for child in map(variables.__getitem__, network.children[name]):
        if child.sample_sizes is not None:  # `take` made a copy
            copied = np.moveaxis(child.sample_sizes, child.parents.index(name), 0)
            copied[-1] = np.minimum(copied[-1], _NO_DATA)
    return with_changed_names(setup, variables.values(), utilities, like=like)


def remove_state(setup: Setup, name: str, state: str) -> Setup:
    """Renormalises each row over the other states, and takes the state's share off its sample size."""
    network = setup.network
    variable = visible(network, name)
    gone = variable.index_of(state)
    kept = [i for i in range(len(variable.states)) if i != gone]
    variables, utilities = reindexed(network, name, kept or [gone])
    check_rule_stays(setup, NetworkChange(network, variables.values()))
    if len(kept) < 2:
        raise RefusedEdit(f"{variable.label} needs at least two states.")
    table, sizes = variables[name].cpt, variable.sample_sizes
    left = table.sum(axis=-1)
    if not left.all():
        row = tuple(map(int, np.unravel_index(left.argmin(), left.shape)))
        raise RefusedEdit(
            f"“{variable.label_of(state)}” is certain in the row for {row_text(network, variable, row)}. "
            "Give another state some probability there first."
        )
    if variable.cpt[..., gone].any():
        table, sizes = table / left[..., None], None if sizes is None else sizes * left
    variables[name] = replace(variables[name], cpt=table, sample_sizes=sizes)
    return with_changed_names(setup, variables.values(), utilities)


def rename_state(setup: Setup, name: str, old: str, new: str) -> Setup:
    """A label that was made from the name follows it."""
    network = setup.network
    variable = visible(network, name)
    index = variable.index_of(old)
    new = fresh_name(new, set(variable.states) - {old}, "state")
    states, labels = list(variable.states), list(variable.state_labels)
    states[index], labels[index] = new, tidy(new) if labels[index] in (old, tidy(old)) else labels[index]
    alike = {link.name for link in chain(network, name) if link.states == variable.states}
    variables = (
        replace(one, states=tuple(states), state_labels=tuple(labels)) if one.name in alike else one
        for one in network
    )
    renames = Renames(states={name: {old: new}})
    return still_validated(setup, with_changed_names(setup, variables, renames=renames))


def reorder_states(setup: Setup, name: str, states: Sequence[str]) -> Setup:
    variable = visible(setup.network, name)
    order = [variable.index_of(state) for state in states]
    if sorted(order) != list(range(len(variable.states))):
        raise RefusedEdit(f"List each state of {variable.label} once: {', '.join(variable.states)}.")
    for link in chain(setup.network, name):
        if link.states == variable.states:
            variables, utilities = reindexed(setup.network, link.name, order)
            setup = with_changed_names(setup, variables.values(), utilities)
    return setup


def set_state_labels(setup: Setup, name: str, labels: Mapping[str, str]) -> Setup:
    """`labels` go by state. An empty label is made from the state's name."""
    variable = visible(setup.network, name)
    listed = list(variable.state_labels)
    for state, label in labels.items():
        listed[variable.index_of(state)] = label.strip() or tidy(state)
    return with_variables(setup, [replace(variable, state_labels=tuple(listed))])


def set_ranges(
    setup: Setup, name: str, ranges: Mapping[str, Range | None] | None = None, unit: str | None = None
) -> Setup:
    """The measured values that these states stand for, and their unit. What is not given stays."""
    variable = visible(setup.network, name)
    listed = list(variable.ranges or [None] * len(variable.states))
    for state, span in (ranges or {}).items():
        listed[variable.index_of(state)] = span and Range(*span)
    unit = variable.unit if unit is None else unit.strip()
    return with_variables(setup, [replace(variable, ranges=tuple(listed) if any(listed) else (), unit=unit)])


def set_scale(setup: Setup, name: str, scale: Scale) -> Setup:
    """Sets the variable's other units, and its plausible and usual limits."""
    return with_variables(setup, [replace(visible(setup.network, name), scale=scale)])


def reindexed(network: Network, name: str, order: list[int]) -> tuple[dict[str, Variable], list[Utility]]:
    """All variables and utilities, with the axis of `name` indexed by `order` in every table."""
    variables, old = {one.name: one for one in network}, network[name]
    variables[name] = replace(
        old,
        states=tuple(old.states[i] for i in order),
        state_labels=tuple(old.state_labels[i] for i in order),
        ranges=old.ranges and tuple(old.ranges[i] for i in order),
        cpt=np.full(len(order), 1 / len(order)) if old.decision else old.cpt.take(order, axis=-1),
    )
    for child in map(network.__getitem__, network.children[name]):
        axis, sizes = child.parents.index(name), child.sample_sizes
        sizes = None if sizes is None else sizes.take(order, axis)
        variables[child.name] = replace(child, cpt=child.cpt.take(order, axis), sample_sizes=sizes)
    return variables, [
        replace(one, table=one.table.take(order, one.parents.index(name))) if name in one.parents else one
        for one in network.utilities
    ]
