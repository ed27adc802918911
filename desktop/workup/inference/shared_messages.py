"""A contraction tree solved for many futures. Futures that agree on a node's tests share its value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from workup.inference.cancelling import checkpoint
from workup.inference.compiled_factors import Rows
from workup.inference.contraction_tree import ContractionNode, ContractionTree
from workup.inference.factors import Scope
from workup.inference.kernels import Kernel, columns_for
from workup.inference.parallel import in_halves
from workup.model.arrays import Floats, Indices, pick

_CHUNK_ENTRIES = 1 << 16
_HELD_ENTRIES = 1 << 24
"""Entries in all tables kept until read: 130 MB. A node that does not fit is worked out on demand."""
_FLAGS_PER_FUTURE = 16
_WORTH_SORTING = 1000
"""If a node takes this many ops, sorting the futures to find those that share its value saves time."""


@dataclass(eq=False)
class _Values:
    """The values that one node takes in a batch."""

    ids: Indices | None
    """For each future, the index of its value. None if each future has its own."""
    count: int
    ops: int = 0
    """The ops to work out one value, from the tables that are held."""
    examples: Indices | None = None
    """For each value, a future that has it."""
    table: Floats | None = None
    """Laid out for its reader. None while they are worked out on demand."""


class SharedMessages:
    def __init__(
        self, tree: ContractionTree, kept: Scope, sizes: Mapping[str, int], held_entries: int = _HELD_ENTRIES
    ) -> None:
        self._tree, self._held_entries = tree, held_entries
        self._kernels: dict[ContractionNode, Kernel] = {}
        layouts = {tree.nodes[-1]: kept}
        for node in reversed(tree.nodes):
            self._kernels[node] = kernel = Kernel(node, layouts[node], sizes)
            layouts.update(zip(node.inputs, kernel.layouts, strict=True))
        self._widths = {node: tree.size(layout) for node, layout in layouts.items()}
        self._columns = {
            node: columns_for(self._kernels[node].scope if node.inputs else node.scope, layout, sizes)
            for node, layout in layouts.items()
        }

    def joint(self, rows: Rows, count: int) -> Floats:
        """The product of all tables, summed to the kept variables: (futures, entries)."""
        values: dict[ContractionNode, _Values] = {}
        held, root = 0, self._tree.nodes[-1]
        for node in self._tree.nodes:
            checkpoint()
            for one in node.inputs:
                if one.factor:
                    ids = np.zeros(count, np.uint8) if rows[one.factor] is None else rows[one.factor]
                    values[one] = _Values(ids, one.rows, table=self._laid_out(one, one.factor.plain))
            values[node] = message = _distinct(node, [values[one] for one in node.inputs], count)
            size = message.count * self._widths[node]
            if node is root or (message.ids is not None and held + size <= self._held_entries):
                region = self._region(node, values)
                message.table, message.ops = np.empty((message.count, self._widths[node])), 0
                in_halves(partial(self._fill, region, values), message.count, sum(one.ops for one in region))
                for done in (one for member in region for one in member.inputs):
                    read = values.pop(done).table
                    held -= read.size if done.inputs and read is not None else 0
                held += size
        table, ids = values[root].table, values[root].ids
        assert table is not None
        return table if ids is None else table.take(ids, axis=0)

    def _laid_out(self, node: ContractionNode, table: Floats) -> Floats:
        columns = self._columns[node]
        return table if columns is None else pick(table, columns)

    def _region(
        self, node: ContractionNode, values: Mapping[ContractionNode, _Values]
    ) -> list[ContractionNode]:
        """The node, and those below that are worked out on demand, each before its inputs."""
        region = [node]
        for member in region:
            region += [one for one in member.inputs if values[one].table is None]
        return region

    def _fill(
        self, region: Sequence[ContractionNode], values: Mapping[ContractionNode, _Values], part: range
    ) -> None:
        top = values[region[0]]
        assert top.table is not None
        widest = max(self._widths[one] for node in region for one in (node, *node.inputs))
        step = max(_CHUNK_ENTRIES // widest, 1)
        last: dict[ContractionNode, tuple[Indices, Floats]] = {}
        for start in part[::step]:
            ids = np.arange(start, min(start + step, part.stop))
            top.table[start : start + len(ids)] = self._chunk(region, values, ids, last)

    def _chunk(
        self,
        region: Sequence[ContractionNode],
        values: Mapping[ContractionNode, _Values],
        ids: Indices,
        last: dict[ContractionNode, tuple[Indices, Floats]],
    ) -> Floats:
        """`last` has each node's latest values. Neighbouring chunks often want the same."""
        asked, places = {region[0]: ids}, dict[ContractionNode, Indices | None]()
        for node in region:
            if node not in asked or (node in last and np.array_equal(last[node][0], asked[node])):
                asked.pop(node, None)
                continue
            examples = values[node].examples
            futures = asked[node] if examples is None else pick(examples, asked[node])
            for one in node.inputs:
                message = values[one]
                if message.ids is None:
                    asked[one], places[one] = futures, None
                elif message.table is None:
                    asked[one], places[one] = np.unique(pick(message.ids, futures), return_inverse=True)
                else:
                    places[one] = pick(message.ids, futures)
        for node in reversed(asked):
            checkpoint()
            tables = (last[one][1] if (table := values[one].table) is None else table for one in node.inputs)
            inputs = [_rows_of(table, places[one]) for one, table in zip(node.inputs, tables, strict=True)]
            last[node] = asked[node], self._laid_out(node, self._kernels[node](inputs))
        return last[region[0]][1]


def _rows_of(table: Floats, rows: Indices | None) -> Floats:
    if rows is None or len(table) == 1:
        return table
    return table[rows[0], None] if len(rows) == 1 else table.take(rows, axis=0, mode="wrap")


def _distinct(node: ContractionNode, inputs: list[_Values], count: int) -> _Values:
    """The distinct values of a node, numbered so that neighbours share the input that takes most work."""
    ops = node.ops + sum(one.ops for one in inputs)
    keys: Indices = np.zeros(count, np.intp)
    bound = 1
    for one in sorted(inputs, key=lambda one: -one.ops):
        if one.ids is None or (bound * one.count > _FLAGS_PER_FUTURE * count and ops < _WORTH_SORTING):
            return _Values(None, count, ops)
        if bound > count:
            keys, examples = _renumbered(keys, bound)
            bound = len(examples)
        keys *= one.count
        keys += one.ids
        bound *= one.count
    ids, examples = _renumbered(keys, bound)
    return _Values(ids, len(examples), ops, examples)


def _renumbered(keys: Indices, bound: int) -> tuple[Indices, Indices]:
    """Each key's rank among the distinct ones, and for each rank a place that has it."""
    if bound > _FLAGS_PER_FUTURE * len(keys):
        _, examples, ranks = np.unique(keys, return_index=True, return_inverse=True)
        return ranks, examples
    seen, rank_of = np.zeros(bound, bool), np.empty(bound, np.intp)
    seen[keys] = True
    distinct = np.flatnonzero(seen)
    rank_of[distinct] = np.arange(len(distinct))
    ranks, examples = pick(rank_of, keys), np.empty(len(distinct), np.intp)
    examples[ranks] = np.arange(len(keys))
    return ranks, examples
