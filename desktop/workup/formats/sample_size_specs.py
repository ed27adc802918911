"""Sample sizes as files hold them: one n for all rows of a table, or a flat list with one for each row."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from workup.model.arrays import Floats
from workup.model.errors import InvalidNetwork
from workup.model.network import Network, Variable

Sizes = float | tuple[float, ...]


def shaped(name: str, sizes: float | Sequence[float], rows: tuple[int, ...]) -> Floats:
    """One number as a 0-d array, or a flat list in the shape `rows`, the last parent changing fastest."""
    values = np.array(sizes, dtype=float)
    if values.ndim and values.size != np.prod(rows):
        raise InvalidNetwork(
            f"{name} needs one sample size, or one for each row of its table, which has "
            f"{np.prod(rows, dtype=int)}. {values.size} were given."
        )
    return values.reshape(rows) if values.ndim else values


def with_sizes(network: Network, sizes: Mapping[str, Sizes]) -> Network:
    for name in sizes:
        if network[name].decision:
            raise InvalidNetwork(f"{name} is a decision, which has no probabilities and so no sample size.")
    return network.with_variables(
        replace(network[name], sample_sizes=shaped(name, given, network[name].cpt.shape[:-1]))
        for name, given in sizes.items()
    )


def sizes_beyond(network: Network, source: Network | None) -> dict[str, Sizes]:
    """The sample sizes of `network` that differ from those of `source`, for a setup's `[sample_sizes]`."""
    held = {variable.name: _written(variable) for variable in source or ()}
    return {one.name: _written(one) for one in network if _written(one) != held.get(one.name, np.inf)}


def _written(variable: Variable) -> Sizes:
    sizes = [np.inf] if variable.sample_sizes is None else variable.sample_sizes.reshape(-1).tolist()
    sizes = [int(n) if n.is_integer() and n < 1e15 else n for n in sizes]
    return sizes[0] if len(set(sizes)) == 1 else tuple(sizes)
