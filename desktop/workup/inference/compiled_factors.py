"""Fused factors, compiled so that a future's results are the index of one row."""

import math
from collections.abc import Mapping, Sequence
from enum import Enum
from functools import cached_property

import numpy as np

from workup.inference.fusing import EvidenceIndexedFactor
from workup.model.arrays import Floats, Indices, pick

Rows = Mapping["CompiledFactor", Indices | None]
"""The row that each future picks from each table."""


class Arithmetic(Enum):
    """The kinds of arithmetic, from the quickest to the safest.

    Each comes with the least sum that is sure to have lost nothing to underflow. Those bounds hold because no
    table entry is above 1.
    """

    SINGLE = 1e-25
    DOUBLE = 1e-200
    LOGS = 0.0


class CompiledFactor:
    """A fused table, with one row for each joint result of its tests."""

    def __init__(self, table: EvidenceIndexedFactor, row_of: Mapping[str, int]) -> None:
        self.hidden = table.hidden
        self.shape = table.values.shape[: len(table.hidden)]
        lengths = table.values.shape[len(table.hidden) :]
        self._axes = [(row_of[test], length) for test, length in zip(table.tests, lengths, strict=True)]
        self.log_scale = float(table.values.max())
        self.logs = np.subtract(table.values.reshape(math.prod(self.shape), -1).T, self.log_scale, order="C")
        self._tables: dict[tuple[Arithmetic, bool], Floats] = {}

    @cached_property
    def plain(self) -> Floats:
        return np.exp(self.logs)

    def table(self, arithmetic: Arithmetic, by_entry: bool = False) -> Floats:
        if (key := (arithmetic, by_entry)) not in self._tables:
            rows = self.logs if arithmetic is Arithmetic.LOGS else self.plain
            kind = np.float32 if arithmetic is Arithmetic.SINGLE else np.float64
            self._tables[key] = np.ascontiguousarray(rows.T if by_entry else rows, dtype=kind)
        return self._tables[key]

    @cached_property
    def support(self) -> Indices:
        """For each row, a bit mask of the entries that are not 0, packed into words."""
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


def gather(
    same: Sequence[CompiledFactor], rows: Rows, part: slice | Indices, arithmetic: Arithmetic
) -> Floats:
    """The product of tables over the same hidden variables, batch axis last."""
    times = np.add if arithmetic is Arithmetic.LOGS else np.multiply
    if len(same) == 1 and (wanted := rows[same[0]]) is not None:
        return pick(same[0].table(arithmetic, by_entry=True), wanted[part]).reshape(*same[0].shape, -1)
    product = None
    for factor in same:
        table, wanted = factor.table(arithmetic), rows[factor]
        # Whole rows copy much faster than single entries, so the batch axis moves last only at the end.
        picked = table.copy() if wanted is None else table.take(wanted[part], axis=0)
        if product is None:
            product = picked
        else:
            product = times(product, picked, out=product if len(product) >= len(picked) else picked)
    assert product is not None
    return np.ascontiguousarray(product.T).reshape(*same[0].shape, -1)
