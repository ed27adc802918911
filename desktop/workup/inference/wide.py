"""Posteriors of a network whose cliques do not fit in memory.

A contraction tree gives P(root, findings) by matrix products, which hold separators only. Its derivative by
a table of ones over a query is that query's joint with the findings (Darwiche 2003), so one pass back down
the tree answers all queries.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from workup.inference.buckets import check_entries
from workup.inference.cancelling import checkpoint
from workup.inference.compiled_factors import CompiledFactor
from workup.inference.contraction_tree import ContractionNode, ContractionTree, varied_trees
from workup.inference.elimination import read_joint
from workup.inference.factors import LOG_TINY, Factor, Scope, expand, log_normalise
from workup.inference.fusing import EvidenceIndexedFactor
from workup.model.arrays import Floats
from workup.model.errors import TooLarge

MOST_HELD_ENTRIES = 100_000_000
"""In all messages: with the working copies, about 1.5 GB."""
_MOST_OPS = 5_000_000_000
"""Over all passes."""
_ORDERS = 32
_HOPELESS = 1000
"""If the first elimination order is this many times over a limit, no other order is tried."""


@dataclass(frozen=True, eq=False)
class _Table:
    """The table is `values` times exp(`log_scale`). No value is above 1, or between 0 and `floor`."""

    scope: Scope
    values: Floats
    log_scale: float = 0.0
    floor: float = 1.0
    inputs: tuple["_Table", ...] = ()
    queries: frozenset[int] = frozenset()
    """The queries whose tables of ones were multiplied into it."""

    def at(self, states: Mapping[str, int]) -> "_Table":
        where = tuple(states.get(name, slice(None)) for name in self.scope)
        scope = tuple(name for name in self.scope if name not in states)
        return _Table(scope, np.asarray(self.values[where]), self.log_scale, self.floor)


class WideElimination:
    """Gives `log_evidence` and `joints` as `BucketElimination` does, but no samples."""

    def __init__(
        self,
        factors: Sequence[Factor],
        sizes: Mapping[str, int],
        queries: Sequence[Scope] = (),
        joint_with: Scope = (),
    ) -> None:
        self._sizes, self._queries, self._joint_with = sizes, queries, joint_with
        self._free = [tuple(dict.fromkeys(n for n in query if n not in joint_with)) for query in queries]
        ones = [_compiled(scope, np.zeros(self._shape(scope))) for scope in self._free]
        # A table of zeros has no scale.
        possible = all(factor.values.max() > -np.inf for factor in factors)
        leaves = [*(_compiled(one.scope, one.values) for one in factors if possible), *ones]
        leaves.append(_compiled(joint_with, np.zeros(self._shape(joint_with))))
        passes = 1 + 2 * bool(queries) * math.prod(self._shape(joint_with))
        tree = _cheapest(leaves, joint_with, sizes, passes)
        self._root = root = self._upward(tree, {leaf: index for index, leaf in enumerate(ones)})
        with np.errstate(divide="ignore"):
            logs = np.log(expand(root.values, root.scope, joint_with) * possible) + root.log_scale
        self._root_marginal, log_evidence = log_normalise(logs.reshape(-1))
        self.log_evidence = float(log_evidence)

    def joints(self) -> list[Floats]:
        kept = self._joint_with
        found = [np.zeros(self._shape((*scope, *kept))) for scope in self._free]
        for states, probability in zip(np.ndindex(self._shape(kept)), self._root_marginal, strict=True):
            if probability > 0:
                for index, derivative in self._downward(dict(zip(kept, states, strict=True))).items():
                    found[index][(..., *states)] = derivative
                    found[index][(..., *states)] *= probability / found[index][(..., *states)].sum()
        return [
            read_joint(joint, (*scope, *kept), query, kept)
            for joint, scope, query in zip(found, self._free, self._queries, strict=True)
        ]

    def _shape(self, scope: Scope) -> tuple[int, ...]:
        return tuple(self._sizes[name] for name in scope)

    def _upward(self, tree: ContractionTree, asked: Mapping[CompiledFactor, int]) -> _Table:
        tables: dict[ContractionNode, _Table] = {}

        def table(node: ContractionNode) -> _Table:
            if not (leaf := node.factor):
                return tables.pop(node)
            floor = math.exp(leaf.logs.min(where=leaf.logs > -np.inf, initial=0))
            queries = frozenset([asked[leaf]] if leaf in asked else [])
            return _Table(leaf.hidden, leaf.plain.reshape(leaf.shape), leaf.log_scale, floor, (), queries)

        for node in tree.nodes:
            product, *others = map(table, node.inputs)
            *first, last = others or [_Table((), np.ones(()))]
            for other in first:
                product = _contract(product, other, node.clique)
            tables[node] = _contract(product, last, node.scope)
        return tables[tree.nodes[-1]]

    def _downward(self, states: Mapping[str, int]) -> dict[int, Floats]:
        """Each query's posterior given this state of the root, up to a constant."""
        found = {}
        waiting = [(self._root, _Table((), np.ones(())))]
        while waiting:
            table, derivative = waiting.pop()
            if not table.inputs:
                for index in table.queries:
                    found[index] = expand(derivative.values, derivative.scope, table.scope)
            for one, other in zip(table.inputs, reversed(table.inputs), strict=True):
                if one.queries:
                    waiting.append((one, _contract(derivative, other.at(states), one.scope)))
        return found


def _compiled(scope: Scope, logs: Floats) -> CompiledFactor:
    return CompiledFactor(EvidenceIndexedFactor(scope, (), logs), {})


def _cheapest(
    leaves: Sequence[CompiledFactor], kept: Scope, sizes: Mapping[str, int], passes: int
) -> ContractionTree:
    def held(tree: ContractionTree) -> int:
        return sum(tree.size(node.scope) for node in tree.nodes)

    names = list(dict.fromkeys(name for leaf in leaves for name in leaf.hidden))
    trees = varied_trees(leaves, names, kept, sizes)
    best = next(trees)
    if held(best) < _HOPELESS * MOST_HELD_ENTRIES:
        for tree in islice(trees, _ORDERS):
            best = min(best, tree, key=lambda one: one.ops(1))
    check_entries(held(best), MOST_HELD_ENTRIES)
    check_entries(best.ops(1) * passes, _MOST_OPS)
    return best


def _contract(left: _Table, right: _Table, wanted: Scope) -> _Table:
    """The product, summed down to those of its variables that are `wanted`."""
    checkpoint()
    floor = left.floor * right.floor
    if floor < math.exp(LOG_TINY):
        floor = _least(left) * _least(right)
    if floor < math.exp(LOG_TINY):
        raise TooLarge("The network is too wide for exact inference on findings as improbable as these.")
    axis = {name: i for i, name in enumerate(dict.fromkeys((*left.scope, *right.scope)))}
    scope = tuple(name for name in axis if name in wanted)
    first, second, result = ([axis[name] for name in one] for one in (left.scope, right.scope, scope))
    operands: list[Any] = [left.values, first, right.values, second, result]
    values = np.asarray(np.einsum(*operands, optimize=True))
    top = float(values.max()) or 1.0
    values /= top
    queries = left.queries | right.queries
    log_scale = left.log_scale + right.log_scale + math.log(top)
    return _Table(scope, values, log_scale, floor / top, (left, right) if queries else (), queries)


def _least(table: _Table) -> float:
    """A tight lower bound on the table's positive entries. 0 means that an entry has already underflowed."""
    return table.floor and float(table.values.min(where=table.values > 0, initial=1))
