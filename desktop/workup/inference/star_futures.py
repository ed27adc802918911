"""The futures of a `Star`: drawn for all tests at once, and solved by one matrix product.

Each test has a *usual* result, its likeliest. A future is a row of 0 and 1 that marks its other results, and
that row times the log-likelihood ratios gives the hub's log-posterior. In a table of symptoms few results are
unusual, so the rows are sparse.
"""

from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from workup.inference.cancelling import checkpoint
from workup.inference.compiled_factors import Arithmetic
from workup.inference.contraction_tree import MATRIX_SPEED
from workup.inference.factors import LOG_TINY
from workup.inference.star import Star
from workup.model.arrays import Floats, Indices, log_or_zero, pick, thin_product

MANY_TESTS = 32
"""With fewer, looking futures up in fused tables is quicker than a product."""
_SPARSE = 8
"""A sparse product is quicker when at most one mark in this many is set."""
_WORTH_SPARSE = 10_000
"""With fewer entries in the table, a sparse product saves less than importing it takes."""
_FEW_STATES = 8
"""Up to here, comparing every draw with each state's limit is quicker than bisecting."""
_FEW_GROUPS = 32
"""Up to here, futures are summed by group in a dense product."""
_CHUNK_ENTRIES = 1 << 19
_FEWEST_AT_ONCE = 512
"""With fewer rows, a product spends its time on reading the table."""
_TINY = np.finfo(float).tiny
_LOG_TINY_SINGLE = -80.0


class StarFutures:
    """Serves as `BatchedElimination` does. Its arrays are transposed views, a future to a row."""

    def __init__(self, star: Star) -> None:
        self._star, self._firsts = star, star.starts[:-1]
        self._tests = tests = np.repeat(np.arange(len(star.sizes)), star.sizes)
        """The test of each outcome."""
        states: Indices = np.arange(len(tests)) - self._firsts[tests]
        self._states = states.astype(np.min_scalar_type(star.sizes.max()))
        """The state of each outcome."""
        chances = np.einsum("oh,h->o", star.likelihoods, star.posterior)
        # Rounded, so that the same one of two equally likely results is the usual one on every machine.
        self._usual = np.lexsort([-chances.round(9), tests])[self._firsts]
        self._order: Indices = self._firsts[tests] + (states[self._usual][tests] + states) % star.sizes[tests]
        """The outcomes, with each test's rotated so that its usual one is first."""
        self._unusual: Indices = np.delete(self._order, self._firsts)
        """The outcomes that have a mark."""
        self.marks = marks = len(self._unusual)
        self._mark_of = np.zeros(len(tests), dtype=np.int32)
        self._mark_of[self._unusual] = np.arange(marks)
        hub, set_marks = len(star.posterior), chances[self._unusual].sum()
        self._sparse = hub * marks >= _WORTH_SPARSE and set_marks * _SPARSE <= marks
        products = set_marks if self._sparse else marks / MATRIX_SPEED
        entries = 0 if star.entries is None else len(star.entries)
        self.ops = int(len(self._firsts) + hub * (4 + products + entries / MATRIX_SPEED))
        """Table entries touched for each future."""
        self.at_once = max(_CHUNK_ENTRIES // max(hub, entries, 1 if self._sparse else marks), _FEWEST_AT_ONCE)
        """The most futures that a batch should have, so that its tables stay in cache."""

    def ops_each(self, count: int) -> float:
        return self.ops

    def gains_by_single(self, count: int) -> bool:
        return count * len(self._star.posterior) >= _CHUNK_ENTRIES // 8

    def sample(self, hub_states: Indices, rng: np.random.Generator) -> Indices:
        """One future for each of these states of the hub, shaped (tests, futures)."""
        results = np.empty((len(hub_states), len(self._firsts)), dtype=self._states.dtype)
        for start in range(0, len(results), self.at_once):
            checkpoint()
            part = slice(start, start + self.at_once)
            self._draw(hub_states[part], rng, results[part])
        return results.T

    def _draw(self, hub_states: Indices, rng: np.random.Generator, results: Indices) -> None:
        """Inverse transform sampling. 8 random bits settle most draws, and the others get 32 more."""
        raw = np.asarray(rng.bit_generator.random_raw(-(-results.size // 8)))
        bits = raw.view(np.uint8)[: results.size].reshape(results.shape)
        passed, open_ = np.zeros_like(results), np.zeros(results.shape, dtype=bool)
        for of_hub in self._first_bits:
            limits = of_hub.take(hub_states, axis=0)
            passed += (bits > limits).view(np.uint8)
            open_ |= bits == limits
        sizes, usual = self._star.sizes.astype(results.dtype), self._states[self._usual]
        if (longer := sizes - 1 > len(self._first_bits)).any():
            open_ |= (passed == len(self._first_bits)) & longer
        np.add(passed, usual, out=results)
        results -= (passed >= sizes - usual).view(np.uint8) * sizes
        places = np.flatnonzero(open_)
        futures, tests = np.divmod(places, results.shape[1])
        uniform = (pick(bits.reshape(-1), places) + rng.integers(1 << 32, size=len(places)) / (1 << 32)) / 256
        hub, states = len(self._star.posterior), pick(hub_states, futures).astype(np.intp)
        low, last, running = pick(self._firsts, tests), pick(self._star.starts[1:] - 1, tests), self._running
        for bit in reversed(range(int(self._star.sizes.max() - 1).bit_length())):
            tried = np.minimum(low + ((1 << bit) - 1), last)
            low += (uniform >= pick(running.reshape(-1), tried * hub + states)) * (1 << bit)
        results.reshape(-1)[places] = pick(self._states[self._order], low)

    @cached_property
    def _running(self) -> Floats:
        """Each test's cumulative chances in `_order`, ending in exactly 1: (outcomes, hub states)."""
        running = self._star.likelihoods[self._order]
        for first, stop in pairwise(self._star.starts.tolist()):
            for row in range(first + 1, stop):
                running[row] += running[row - 1]
            running[first:stop] /= np.maximum(running[stop - 1], _TINY)
        return running

    @cached_property
    def _first_bits(self) -> Indices:
        """The first 8 bits of each test's first few `_running` chances: (few, hub states, tests)."""
        few = 1 if self._sparse else min(self._star.sizes.max() - 1, _FEW_STATES)
        rows = (np.minimum(self._firsts + place, self._star.starts[1:] - 1) for place in range(few))
        return np.array(
            [np.minimum(self._running[row] * 256, 255).astype(np.uint8).T for row in rows], order="C"
        )

    def _marked(self, results: Indices) -> Any:
        """A row of marks for each future, as a sparse or a dense matrix."""
        rows = np.ascontiguousarray(results.T)
        if not self._sparse:
            binary = (self._star.sizes == 2).all()
            shown = rows if binary else pick(rows, self._tests[self._unusual])
            return (shown == self._states[self._unusual]).astype(float)
        places = np.flatnonzero(rows != self._states[self._usual])
        outcomes = pick(self._firsts, places % rows.shape[1]) + pick(rows.reshape(-1), places)
        starts = np.searchsorted(places, np.arange(len(rows) + 1) * rows.shape[1])
        return _sparse(np.ones(len(places)), pick(self._mark_of, outcomes), starts, len(self._unusual))

    def _linear(self, table: Floats) -> tuple[Floats, Floats]:
        """Slopes and an intercept that give, from a future's marks, the sum of its outcomes' rows."""
        slopes = table[self._unusual]
        slopes -= table[self._usual[self._tests[self._unusual]]]
        return slopes, table[self._usual].sum(axis=0)

    @cached_property
    def _logs(self) -> tuple[Floats, Floats]:
        slopes, intercept = self._linear(log_or_zero(self._star.likelihoods))
        return slopes, intercept + self._star.log_posterior

    @cached_property
    def _zeros(self) -> tuple[Floats, Floats] | None:
        """Zeros are counted apart, since 0 × log 0 is undefined."""
        likelihoods = self._star.likelihoods
        return None if likelihoods.all() else self._linear((likelihoods == 0).astype(float))

    def solve(self, results: Indices, arithmetic: Arithmetic = Arithmetic.DOUBLE) -> tuple[Floats, Floats]:
        """As `BatchedElimination.solve`. Logarithms are always summed in double precision."""
        parts = [
            self._solve(results[:, start : start + self.at_once], arithmetic is Arithmetic.SINGLE)
            for start in range(0, max(results.shape[1], 1), self.at_once)
        ]
        beliefs, logs = parts[0] if len(parts) == 1 else map(np.hstack, zip(*parts, strict=True))
        return beliefs, logs + self._star.log_evidence

    def _solve(self, results: Indices, single: bool) -> tuple[Floats, Floats]:
        checkpoint()
        marked = self._marked(results)
        logs = marked @ self._logs[0]
        logs += self._logs[1]
        if self._zeros:
            np.putmask(logs, marked @ self._zeros[0] > -self._zeros[1], -np.inf)
        top = logs.max(axis=1, keepdims=True)
        top[top == -np.inf] = 0
        weights = np.empty(logs.shape, dtype=np.float32) if single else logs
        np.subtract(logs, top, out=weights, casting="same_kind")
        possible = weights > -np.inf if self._zeros or not np.isfinite(self._logs[1]).all() else None
        # What is merely far too small for a float must not become impossible.
        np.exp(np.maximum(weights, _LOG_TINY_SINGLE if single else LOG_TINY, out=weights), out=weights)
        if possible is not None:
            weights *= possible
        np.copyto(logs, weights)
        total = np.einsum("fh->f", logs)
        beliefs = self._star.beliefs(logs.T)
        beliefs /= np.maximum(total, 1)  # the largest weight is 1, unless all are 0
        with np.errstate(divide="ignore"):
            return beliefs, np.log(total) + top[:, 0]

    def marks_by_group(self, results: Indices, groups: Indices, weights: Floats, sums: Floats) -> None:
        """Adds each future's weight, for each of its marks, to its group's row of `sums`."""
        marked = self._marked(results)
        if self._sparse:
            counts = np.diff(marked.indptr)
            np.add.at(
                sums.reshape(-1), groups.repeat(counts) * self.marks + marked.indices, weights.repeat(counts)
            )
            return
        present, counts = np.unique(groups, return_counts=True)
        if len(present) <= _FEW_GROUPS:
            sums[present] += thin_product((groups == present[:, None]) * weights, marked)
        else:
            order = np.argsort(groups, kind="stable")
            sums[present] += (
                _sparse(weights[order], order, np.append(0, counts.cumsum()), len(groups)) @ marked
            )

    def by_outcome(self, sums: Floats, totals: Floats) -> Floats:
        """From sums by group and mark, and each group's total, to sums by group and outcome."""
        table = np.zeros((len(self._order), len(sums)))
        table[self._unusual] = sums.T
        for usual, (first, stop) in zip(self._usual, pairwise(self._star.starts.tolist()), strict=True):
            table[usual] = totals - table[first:stop].sum(axis=0)
        return np.maximum(table, 0, out=table).T


def _sparse(values: Floats, columns: Indices, starts: Indices, width: int) -> Any:
    from scipy.sparse import csr_array  # slow to import, and small models never need it

    return csr_array((values, columns, starts), shape=(len(starts) - 1, width))
