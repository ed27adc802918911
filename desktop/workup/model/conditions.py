"""Something a case may or may not have, such as a disease or a fault."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from workup.model.arrays import Flags, Floats, share
from workup.model.errors import InvalidSetup
from workup.model.network import Network, Variable, repeated

_FEW_STATES = 3


@dataclass(frozen=True)
class Condition:
    """The variable is in one of these states."""

    variable: str
    states: tuple[str, ...]

    def check(self, network: Network) -> None:
        if not self.states:
            raise InvalidSetup(f"Name at least one state of {self.variable}.")
        if (twice := repeated(self.states)) is not None:
            raise InvalidSetup(f"The state “{twice}” of {self.variable} is listed twice.")
        self.mask(network)

    def quoted(self, variable: Variable) -> str:
        """As in “Fever: High or Very high”, for messages."""
        return f"“{variable.label}: {' or '.join(map(variable.label_of, self.states))}”"

    def mask(self, network: Network) -> Flags:
        variable = network[self.variable]
        mask = np.zeros(len(variable.states), dtype=bool)
        mask[[variable.index_of(state) for state in self.states]] = True
        return mask

    def probability(self, network: Network, marginal: Floats) -> Floats:
        """Its probability, given the variable's posterior or a matrix with one posterior a column."""
        mask = self.mask(network)
        return share(marginal[mask].sum(axis=0), np.einsum("i,i...->...", (~mask).astype(float), marginal))


def probabilities_of(
    conditions: Sequence[Condition], network: Network, marginals: Mapping[str, Floats]
) -> Floats:
    """`Condition.probability` of each, in linear time. `marginals` are shaped (states, columns)."""
    of_states: dict[str, Floats] = {}
    rows = []
    for condition in conditions:
        marginal = marginals[name := condition.variable]
        if len(condition.states) > 1 or len(marginal) <= _FEW_STATES:
            rows.append(condition.probability(network, marginal))
            continue
        if name not in of_states:
            rest = np.zeros_like(marginal)
            rest[1:] += marginal[:-1].cumsum(axis=0)
            rest[:-1] += marginal[:0:-1].cumsum(axis=0)[::-1]
            of_states[name] = share(marginal, rest)
        rows.append(of_states[name][network[name].index_of(condition.states[0])])
    return np.array(rows)


def each_state(network: Network, name: str) -> tuple[Condition, ...]:
    return tuple(Condition(name, (state,)) for state in network[name].states)
