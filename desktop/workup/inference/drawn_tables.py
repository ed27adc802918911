"""Posteriors under tables that are drawn from their distribution given the findings.

A draw needs no weight: first the unobserved variables are drawn from their posterior, and then each row from
its Dirichlet, with 1 added to the entry that was used. The draws are one more variable of an elimination.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from workup.inference.cancelling import checkpoint
from workup.inference.d_separation import requisite
from workup.inference.elimination import BucketElimination
from workup.inference.factors import Factor, Scope, log_normalise
from workup.inference.parallel import parallel_map
from workup.model.arrays import Floats, Indices
from workup.model.findings import Finding, observed_states
from workup.model.network import Network, Variable

_DRAW = "\0draw"
_CHUNK_ENTRIES = 2_000_000
_FEW_ROWS, _REUSES = 6, 4
"""Gamma variates take most of the time, so in a table with more rows, draws share those of unused rows."""
_SMALL_SHAPE = 0.1
"""With every shape of a row below this, all its gamma variates may underflow."""


class DrawnTables:
    def __init__(self, network: Network, findings: Sequence[Finding], scopes: Sequence[Scope]) -> None:
        asked = list(dict.fromkeys(name for scope in scopes for name in scope))
        known = observed_states(findings)
        self._sizes, self._scopes = network.sizes, scopes
        tables = [_Table(variable, known) for variable in requisite(network, findings, asked)]
        self._uncertain = [table for table in tables if table.uncertain.any()]
        self.uncertain = tuple(table.name for table in self._uncertain)
        self.exact = tuple(table.name for table in tables if table.has_exact_rows)
        """Variables that matter here, and have a row with neither a sample size nor a certain outcome."""
        used = {*asked, *(name for table in tables for name in table.factor.scope)}
        with np.errstate(divide="ignore"):
            weights = [Factor((f.variable,), np.log(f.likelihood)) for f in findings if f.variable in used]
        self._fixed = [*(table.factor for table in tables if not table.uncertain.any()), *weights]
        factors = [*self._fixed, *(table.factor for table in self._uncertain)]
        self._as_given = BucketElimination(factors, network.sizes, scopes)
        self.ops = self._as_given.entries + sum(table.rows.size for table in self._uncertain)
        """Table entries for each draw."""

    def joints(self, draws: int, rng: np.random.Generator) -> Iterator[list[Floats]]:
        """Some draws at a time: the posterior of each scope, with the draws as its last axis."""
        chunk = max(min(_CHUNK_ENTRIES // self.ops, -(-draws // 2)), 1)
        counts = [min(chunk, draws - start) for start in range(0, draws, chunk)]
        chunks = list(zip(counts, rng.spawn(len(counts)), strict=True))
        for start in range(0, len(chunks), 2):
            yield from parallel_map(lambda one: self._solved(*one), chunks[start : start + 2])

    def _solved(self, count: int, rng: np.random.Generator) -> list[Floats]:
        names = list(dict.fromkeys(name for table in self._uncertain for name in table.factor.scope))
        sampled = self._as_given.sample(names, np.zeros(count, dtype=np.intp), rng)
        states = dict(zip(names, sampled, strict=True))
        factors = [*self._fixed, *(table.drawn(states, count, rng) for table in self._uncertain)]
        solved = BucketElimination(factors, {**self._sizes, _DRAW: count}, self._scopes, (_DRAW,))
        return solved.joints(np.ones(count))


class _Table:
    """The rows of a variable's table that agree with the ordinary results."""

    def __init__(self, variable: Variable, known: Mapping[str, int]) -> None:
        self.name, self._result = variable.name, known.get(variable.name)
        where = tuple(known.get(parent, slice(None)) for parent in variable.parents)
        self._parents = tuple(parent for parent in variable.parents if parent not in known)
        cpt = variable.cpt[where]
        self._shape = cpt.shape[:-1]
        self.rows = cpt.reshape(-1, cpt.shape[-1])
        if self._result is None:
            self.factor = Factor((*self._parents, self.name), variable.log_cpt[where])
        else:
            self.factor = Factor(self._parents, variable.log_cpt[where][..., self._result])
            # Only the result's entry is read, and merged states of a Dirichlet are Dirichlet again.
            others = np.delete(self.rows, self._result, axis=1).sum(axis=1)
            self.rows = np.column_stack([self.rows[:, self._result], others])
        sizes = np.inf if variable.sample_sizes is None else variable.sample_sizes[where]
        self._n = np.broadcast_to(sizes, self._shape).reshape(-1)
        free = ((self.rows > 0).sum(axis=1) > 1) & (not variable.decision)
        self.uncertain = free & np.isfinite(self._n)
        self.has_exact_rows = bool((free & ~self.uncertain).any())

    def drawn(self, states: Mapping[str, Indices], count: int, rng: np.random.Generator) -> Factor:
        checkpoint()
        shapes = self.rows * np.where(self.uncertain, self._n, 1)[:, np.newaxis]
        kept = len(shapes.T) if self._result is None else 1
        pool = count if len(shapes) <= _FEW_ROWS else -(-count // _REUSES)
        logs = _log_dirichlet(np.broadcast_to(shapes.T[..., np.newaxis], (*shapes.T.shape, pool)), kept, rng)
        if pool < count:
            # Each row is shifted by its own amount each time round, so that no two draws agree throughout.
            windows = sliding_window_view(np.concatenate([logs, logs], axis=2), pool, axis=2)
            shifts = rng.integers(pool, size=(len(shapes), _REUSES))
            logs = windows[:, np.arange(len(shapes))[:, np.newaxis], shifts].reshape(kept, len(shapes), -1)
            logs = logs[..., :count]
        parents, draws = [states[name] for name in self._parents], np.arange(count)
        row = np.ravel_multi_index(parents, self._shape) if parents else np.zeros(count, dtype=np.intp)
        used = shapes.T[:, row]
        used[states[self.name] if self._result is None else 0, draws] += 1
        logs[:, row, draws] = _log_dirichlet(used, kept, rng)
        with np.errstate(divide="ignore"):
            logs[:, ~self.uncertain] = np.log(self.rows[~self.uncertain].T[:kept, :, np.newaxis])
        values = logs.swapaxes(0, 1) if self._result is None else logs[0]
        return Factor((*self.factor.scope, _DRAW), values.reshape(*self.factor.values.shape, count))


def _log_dirichlet(shapes: Floats, kept: int, rng: np.random.Generator) -> Floats:
    """One draw along the first axis for each place on the others, and of it the first `kept` entries."""
    with np.errstate(divide="ignore", over="ignore"):
        if shapes.max(axis=0).min() >= _SMALL_SHAPE:
            gammas = rng.standard_gamma(shapes)
            return np.asarray(np.log(gammas[:kept] / gammas.sum(axis=0)))
        # Gamma(a) is Gamma(a + 1) × U^(1/a), whose logarithm does not underflow.
        logs = np.log(rng.standard_gamma(shapes + 1)) - rng.standard_exponential(shapes.shape) / shapes
        return np.asarray((logs - log_normalise(logs)[1])[:kept])
