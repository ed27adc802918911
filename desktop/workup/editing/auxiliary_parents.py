"""Variables with auxiliary parents: the chain of a large noisy-MAX, or learned patient types."""

from dataclasses import replace

import numpy as np

from workup.editing.checks import RefusedEdit, check_size, visible
from workup.editing.replaced_variables import with_variables
from workup.model.network import Network, Variable
from workup.model.setup import Setup


def chain(network: Network, name: str) -> list[Variable]:
    """The helpers of a noisy-MAX, if it has any, and then the variable. Each is the next's first parent."""
    links = [network[name]]
    while (parents := links[0].parents) and network[parents[0]].auxiliary:
        if parents[0] in network.latent:
            break
        links.insert(0, network[parents[0]])
    return links


def helpers(network: Network, name: str) -> list[str]:
    return [link.name for link in chain(network, name)[:-1]]


def shown_parents(network: Network, name: str) -> tuple[str, ...]:
    """The parents that the graph shows: an auxiliary parent is replaced by its own parents."""
    if network[name].decision:
        return network[name].informational_parents
    first, *rest = chain(network, name)
    return (*network.without_latent_parent(first.name).parents, *(p for one in rest for p in one.parents[1:]))


def editable(network: Network, name: str) -> Variable:
    """The variable, unless its table cannot be edited."""
    variable = visible(network, name)
    if variable.decision:
        raise RefusedEdit(f"{variable.label} is a decision: it is set, and has no probabilities.")
    if not set(variable.parents).isdisjoint(network.latent):
        raise RefusedEdit(
            f"The table of {variable.label} was learned for each of several hidden patient types, so it and "
            "its parents cannot be edited. A model learned with the naive or TAN structure can be."
        )
    return variable


def full_table(network: Network, name: str) -> Variable:
    """The variable with one table over its shown parents."""
    variable = editable(network, name)
    first, *rest = chain(network, name)
    if not rest:
        return variable
    parents = shown_parents(network, name)
    check_size(network, variable, [*(network.sizes[parent] for parent in parents), len(variable.states)])
    table = first.cpt
    for link in rest:
        table = np.tensordot(table, link.cpt, axes=1)
    sizes = [link.sample_sizes.min() for link in (first, *rest) if link.sample_sizes is not None]
    return replace(variable, parents=parents, cpt=table, sample_sizes=np.array(min(sizes, default=np.inf)))


def with_table(setup: Setup, variable: Variable) -> Setup:
    """Replaces a variable by its changed `full_table`, and removes its noisy-MAX chain."""
    return with_variables(setup, [variable], without=helpers(setup.network, variable.name))
