"""Fused tables from which each future picks one row."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from workup.inference.fusing import Table
from workup.model.arrays import Floats, Indices, pick

Rows = Mapping["Lookup", Indices | None]
"""The row that each future picks from each table."""


class Lookup:
    """A fused table, with one row for each joint result of its tests."""

    def __init__(self, table: Table, row_of: Mapping[str, int]) -> None:
        self.hidden = table.hidden
        self.shape = table.values.shape[: len(table.hidden)]
        lengths = table.values.shape[len(table.hidden) :]
        self._axes = [(row_of[test], length) for test, length in zip(table.tests, lengths, strict=True)]
        self.log_scale = float(table.values.max())
        self.logs = np.subtract(table.values.reshape(math.prod(self.shape), -1).T, self.log_scale, order="C")

    @cached_property
    def plain(self) -> Floats:
        return np.exp(self.logs)

    @cached_property
    def by_entry(self) -> Floats:
        return np.ascontiguousarray(self.plain.T)

    @cached_property
    def support(self) -> Indices:
        """For each row, words with one bit for each entry that is not 0."""
        count, width = self.logs.shape
        possible = np.zeros((count, -(-width // 64) * 64), dtype=bool)
        possible[:, :width] = self.logs > -np.inf
        return np.packbits(possible).view(np.uint64).reshape(count, -1)

    def rows(self, results: Indices) -> Indices | None:
        """None if the table is the same for every future."""
        if not self._axes:
            return None
        rows = np.zeros(results.shape[1], dtype=np.min_scalar_type(len(self.logs)))
        for test, length in self._axes:
            rows *= length
            np.add(rows, results[test], out=rows, casting="unsafe")
        return rows


def gather(same: Sequence[Lookup], rows: Rows, part: slice | Indices, in_logs: bool) -> Floats:
    """The product of tables over the same hidden variables, batch axis last."""
    times = np.add if in_logs else np.multiply
    if len(same) == 1 and not in_logs and (wanted := rows[same[0]]) is not None:
        return pick(same[0].by_entry, wanted[part]).reshape(*same[0].shape, -1)
    product = None
    for lookup in same:
        table, wanted = lookup.logs if in_logs else lookup.plain, rows[lookup]
        # Whole rows copy much faster than single entries, so the batch axis moves last only at the end.
        picked = table.copy() if wanted is None else table.take(wanted[part], axis=0)
        if product is None:
            product = picked
        else:
            product = times(product, picked, out=product if len(product) >= len(picked) else picked)
    assert product is not None
    return np.ascontiguousarray(product.T).reshape(*same[0].shape, -1)
