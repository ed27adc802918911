"""Between a network as a case file holds it and a `Network`."""

import numpy as np

from workup.formats.case_schema import NetworkSpec, UtilityNodeSpec, VariableSpec
from workup.formats.limits import TableAllowance
from workup.formats.setup_specs import range_from_spec, spec_from_range
from workup.model.arrays import Floats
from workup.model.errors import InvalidNetwork
from workup.model.network import Network, Utility, Variable


def spec_from_network(network: Network) -> NetworkSpec:
    variables = [
        VariableSpec(
            name=variable.name,
            states=variable.states,
            parents=variable.parents,
            table=variable.table.reshape(-1).tolist(),
            label=variable.label,
            short=variable.short_label,
            state_labels=variable.state_labels,
            comment=variable.comment,
            position=variable.position,
            unit=variable.unit,
            ranges=tuple(spec_from_range(one) if one else None for one in variable.ranges),
            decision=variable.decision,
            known=variable.known,
            hidden=variable.hidden,
        )
        for variable in network
    ]
    utilities = [
        UtilityNodeSpec(one.name, one.parents, one.table.reshape(-1).tolist(), one.label, one.position)
        for one in network.utilities
    ]
    return NetworkSpec(network.name, variables, utilities, network.remarks, network.comment)


def network_from_spec(spec: NetworkSpec) -> Network:
    sizes = {variable.name: len(variable.states) for variable in spec.variables}
    allowance = TableAllowance()

    def table(name: str, axes: tuple[str, ...], values: list[float]) -> Floats:
        shape = [sizes.get(axis, 0) for axis in axes]
        allowance.claim(name, shape)
        if len(values) != np.prod(shape):
            raise InvalidNetwork(f"The table of {name} does not fit its states and parents.")
        return np.array(values, dtype=float).reshape(shape)

    variables = [
        Variable(
            name=one.name,
            states=one.states,
            parents=one.parents,
            table=table(one.name, (*one.parents, one.name), one.table),
            label=one.label,
            short_label=one.short,
            state_labels=one.state_labels,
            comment=one.comment,
            position=one.position,
            unit=one.unit,
            ranges=tuple(range_from_spec(given) if given else None for given in one.ranges),
            decision=one.decision,
            known=one.known,
            hidden=one.hidden,
        )
        for one in spec.variables
    ]
    utilities = [
        Utility(one.name, one.parents, table(one.name, one.parents, one.table), one.label, one.position)
        for one in spec.utilities
    ]
    return Network(variables, spec.name, utilities, remarks=spec.remarks, comment=spec.comment)
