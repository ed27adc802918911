"""Networks to and from pgmpy, which is imported only on use: that takes two seconds."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from workup.model.errors import InvalidNetwork
from workup.model.network import Network, Variable
from workup.model.repairs import without_repairs


def from_pgmpy(model: Any) -> Network:
    """Converts a network from pgmpy. Names that are not text become text, as `str` writes them.

    Parameters
    ----------
    model : pgmpy.models.DiscreteBayesianNetwork
        With a `TabularCPD` for each node.

    Returns
    -------
    Network

    Examples
    --------
    >>> from pgmpy.models import DiscreteBayesianNetwork
    >>> pgmpy_network = DiscreteBayesianNetwork([("flu", "fever")])
    >>> pgmpy_network.get_random_cpds(n_states=2, inplace=True)
    >>> workup.from_pgmpy(pgmpy_network)["fever"].states
    ('0', '1')
    """
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.models import DiscreteBayesianNetwork

    if not isinstance(model, DiscreteBayesianNetwork):
        raise InvalidNetwork(f"Expected a pgmpy DiscreteBayesianNetwork, and got a {type(model).__name__}.")
    cpds = {cpd.variable: cpd for cpd in model.get_cpds()}
    for node in model.nodes:
        if not isinstance(cpds.get(node), TabularCPD):
            raise InvalidNetwork(f"{node} has no TabularCPD. Add one, or fit the model first.")
        if set(cpds[node].variables[1:]) != set(model.predecessors(node)):
            raise InvalidNetwork(f"The CPD of {node} and the graph give it different parents.")
    return Network((_variable(node, cpds) for node in model.nodes), str(model.name))


def to_pgmpy(network: Network) -> Any:
    """Converts a network to pgmpy, which has no place for labels.

    Parameters
    ----------
    network : Network
        A Bayesian network. An influence diagram is refused.

    Returns
    -------
    pgmpy.models.DiscreteBayesianNetwork
        With the same names and tables. Repairs belong to the setup, and are left out.

    Examples
    --------
    >>> workup.to_pgmpy(workup.read_network("pgmpy:asia")).get_cpds("smoke").values
    array([0.5, 0.5])
    """
    require_bayesian(network := without_repairs(network))
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.models import DiscreteBayesianNetwork

    model = DiscreteBayesianNetwork()
    model.name = network.name
    model.add_nodes_from([variable.name for variable in network])
    model.add_edges_from([(parent, variable.name) for variable in network for parent in variable.parents])
    for variable in network:
        cpd = TabularCPD(
            variable.name,
            len(variable.states),
            variable.cpt.reshape(-1, len(variable.states)).T.copy(),
            evidence=list(variable.parents),
            evidence_card=[network.sizes[parent] for parent in variable.parents],
            state_names={name: list(network[name].states) for name in (variable.name, *variable.parents)},
        )
        model.add_cpds(cpd)
    return model


def require_bayesian(network: Network) -> None:
    if special := [*(v.name for v in network if v.decision), *(u.name for u in network.utilities)]:
        raise InvalidNetwork(
            f"This is an influence diagram, and pgmpy has no decision or utility nodes: {', '.join(special)}."
        )


def _variable(node: Hashable, cpds: Mapping[Hashable, Any]) -> Variable:
    cpd = cpds[node]
    parents = cpd.variables[1:]
    table = np.moveaxis(np.asarray(cpd.values, dtype=float), 0, -1)
    for axis, parent in enumerate(parents):
        # Each CPD has its own list of a parent's states, in an order that need not be the parent's.
        listed, declared = list(cpd.state_names[parent]), list(cpds[parent].state_names[parent])
        if len(listed) != len(declared) or set(listed) != set(declared):
            raise InvalidNetwork(
                f"The CPD of {node} gives {parent} the states {listed}, but its own are {declared}."
            )
        table = table.take([listed.index(state) for state in declared], axis=axis)
    return Variable(str(node), tuple(map(str, cpd.state_names[node])), tuple(map(str, parents)), table)
