"""Rewrites sums and products of utility nodes as a list of tables that add up."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workup.formats.limits import TableAllowance
from workup.inference.factors import expand
from workup.model.errors import InvalidNetwork
from workup.model.network import Utility, parents_first


@dataclass(frozen=True)
class Combination:
    """A weighted sum of other utilities or, with no weights, their product."""

    name: str
    parts: tuple[str, ...]
    weights: tuple[float, ...] | None
    label: str = ""
    position: tuple[float, float] | None = None


def outermost(nodes: Sequence[Utility | Combination]) -> list[str]:
    """The utilities that are part of no other. Their sum is the network's utility."""
    parts = {part for node in nodes if isinstance(node, Combination) for part in node.parts}
    return [node.name for node in nodes if node.name not in parts]


def additive_terms(
    nodes: Sequence[Utility | Combination],
    allowance: TableAllowance,
    scales: Mapping[str, float] | None = None,
) -> list[Utility]:
    """Utilities whose sum is the total. `scales` multiply the outermost nodes.

    A sum passes its weights down to its parts. Only a product, or a sum inside one, needs a joint table.
    """
    named = {node.name: node for node in nodes}
    weights = defaultdict(float, {name: (scales or {}).get(name, 1.0) for name in outermost(nodes)})
    order = [named[name] for name in _parts_first(named)]
    multiplied: set[str] = set()
    for node in reversed(order):
        if not isinstance(node, Combination):
            continue
        if node.weights is None or node.name in multiplied:
            multiplied.update(node.parts)
        if node.weights is not None and node.name in weights:
            whole = weights.pop(node.name)
            for part, weight in zip(node.parts, node.weights, strict=True):
                weights[part] += whole * weight
    tables: dict[str, Utility] = {}
    # The model refuses what overflows, by name.
    with np.errstate(over="ignore", invalid="ignore"):
        for node in order:
            if isinstance(node, Utility):
                tables[node.name] = node
            elif node.weights is None or node.name in multiplied:
                tables[node.name] = _joint(node, [tables[part] for part in node.parts], allowance)
        return [
            replace(tables[name], table=tables[name].table * weights[name])
            for name in named
            if name in weights
        ]


def _parts_first(named: Mapping[str, Utility | Combination]) -> list[str]:
    parts = {name: node.parts if isinstance(node, Combination) else () for name, node in named.items()}
    for name, part_names in parts.items():
        for part in part_names:
            if part not in named:
                raise InvalidNetwork(f"{name} combines utilities, but its parent “{part}” is not one.")
    return list(parents_first(parts))


def _joint(node: Combination, parts: Sequence[Utility], allowance: TableAllowance) -> Utility:
    sizes = {name: size for part in parts for name, size in zip(part.parents, part.table.shape, strict=True)}
    table = np.array(1.0 if node.weights is None else 0.0)
    for place, part in enumerate(parts):
        allowance.claim(node.name, [*sizes.values(), 1])
        spread = expand(part.table, part.parents, tuple(sizes))
        table = table * spread if node.weights is None else table + node.weights[place] * spread
    return Utility(node.name, tuple(sizes), table, node.label, node.position)
