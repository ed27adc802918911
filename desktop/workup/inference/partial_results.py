"""Posteriors for many cases at once, each with results for its own subset of the tests.

One bucket elimination with an extra variable that numbers the cases. Results enter as likelihood factors on
that variable. Tests without children are summed out beforehand, all those with the same parents together.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workup.inference.buckets import BucketTree
from workup.inference.categorical import CategoricalSampler
from workup.inference.elimination import BucketElimination
from workup.inference.factors import Factor, Scope, log_normalise, sum_to
from workup.model.arrays import Floats, Indices, log_or_zero

NOT_DONE = -1
"""In an array of results, stands for a test that has none."""

_CASE = "\0case"
_ENTRIES_AT_ONCE = 1 << 22
_TILTS = 5
"""About how many eliminations an expectation takes where the scope is summed out."""
_TILT = 1e-6


class _Siblings(NamedTuple):
    """Tests with the same parents and number of states. `cpts` is (tests, states, parent instantiations)."""

    parents: Scope
    tests: list[int]
    cpts: Floats


class PartialResultElimination:
    """Results are arrays of state indices or `NOT_DONE`, shaped (cases, tests)."""

    def __init__(
        self,
        factors: Sequence[Factor],
        sizes: Mapping[str, int],
        scopes: Sequence[Scope],
        tests: Sequence[str],
    ) -> None:
        self.scopes = scopes
        # Counted as having one state, so that one elimination order serves any number of cases.
        self.sizes = {**sizes, _CASE: 1}
        uses = Counter(name for scope in (*(factor.scope for factor in factors), *scopes) for name in scope)
        childless = {test for test in tests if uses[test] == 1}
        cpts = {factor.scope[-1]: factor for factor in factors if childless.intersection(factor.scope)}
        self._factors = [factor for factor in factors if childless.isdisjoint(factor.scope)]
        grouped: dict[tuple[Scope, int], dict[int, Floats]] = {}
        for index, test in enumerate(tests):
            # Any other test stays in the network, and its result is read from a copy of itself.
            scope, _, cpt = cpts.get(test, ((test, test), None, np.eye(sizes[test])))
            assert cpt is not None
            grouped.setdefault((scope[:-1], sizes[test]), {})[index] = cpt.reshape(-1, sizes[test]).T
        self.groups = [
            _Siblings(parents, list(members), np.array(list(members.values())))
            for (parents, _), members in grouped.items()
        ]
        self._shapes = [
            *(factor.scope for factor in self._factors),
            *(group.parents for group in self.groups),
        ]
        self.tests = len(tests)
        self.starts = np.cumsum([0, *(sizes[test] for test in tests)])
        self.ops = BucketTree(self._shapes, sizes, (), scopes).entries + len(tests)
        """Table entries touched for each case."""

    def solve(self, results: Indices) -> tuple[Floats, Floats]:
        """Beliefs (entries, cases), and log P(results, findings). An impossible case gets zeros."""
        beliefs, logs = [], []
        for start in range(0, len(results), at_once := max(1, _ENTRIES_AT_ONCE // self.ops)):
            elimination = self.eliminate(part := results[start : start + at_once], self.scopes)
            joints = elimination.joints(np.isfinite(elimination.log_root).astype(float))
            beliefs.append(np.vstack([joint.reshape(-1, len(part)) for joint in joints]))
            logs.append(elimination.log_root)
        return np.hstack(beliefs), np.concatenate(logs)

    def given(self, results: Indices) -> "PartialPosteriors":
        """For at most `at_once` cases, all of them possible."""
        return PartialPosteriors(self, results)

    @cached_property
    def root(self) -> Scope:
        """What `given` never sums out: the only scope, unless the tables would grow too much by it."""
        return self.scopes[0] if len(self.scopes) == 1 and self._ops_with_root <= _TILTS * self.ops else ()

    @property
    def ops_given(self) -> int:
        return self._ops_with_root if self.root else _TILTS * self.ops

    @property
    def at_once(self) -> int:
        return max(1, _ENTRIES_AT_ONCE // self.ops_given)

    @cached_property
    def _ops_with_root(self) -> int:
        tree = BucketTree(self._shapes, self.sizes, (), self.scopes)
        cliques = ({*bucket.clique, *self.scopes[0]} for bucket in tree.buckets)
        return sum(tree.size(tuple(clique)) for clique in cliques) + self.tests

    def eliminate(
        self, results: Indices, queries: Sequence[Scope], root: Scope = (), more: Sequence[Factor] = ()
    ) -> BucketElimination:
        cases = Factor((_CASE,), np.zeros(len(results)))
        factors = [*self._factors, cases, *self._likelihoods(results), *more]
        return BucketElimination(factors, self.sizes, queries, (*root, _CASE))

    def _likelihoods(self, results: Indices) -> list[Factor]:
        factors = []
        for parents, tests, cpts in self.groups:
            observed = (results[:, tests, None] == np.arange(cpts.shape[1])).reshape(len(results), -1).T
            table = cpts.reshape(len(observed), -1).T
            # Zeros are counted apart, since 0 × log 0 is undefined.
            logs = log_or_zero(table) @ observed
            if not table.all():
                logs[(table == 0).astype(float) @ observed > 0] = -np.inf
            shape = [self.sizes[name] for name in parents]
            factors.append(Factor((*parents, _CASE), logs.reshape(*shape, -1)))
        return factors


class PartialPosteriors:
    """One step ahead of each case, and samples of its futures. Outcomes are the tests' states, end to end."""

    def __init__(self, solver: PartialResultElimination, results: Indices) -> None:
        self._solver, self._results = solver, results
        self._others = [
            tuple(name for name in group.parents if name not in solver.root) for group in solver.groups
        ]
        self._queries = [*self._others, *([] if solver.root else solver.scopes)]
        self._elimination = solver.eliminate(results, self._queries, solver.root)
        log_root = self._elimination.log_root
        self._root, self._log_evidence = log_normalise(log_root.reshape(-1, len(results)))
        joints = self._elimination.joints(self._root.reshape(log_root.shape))
        self._joints = joints[: len(solver.groups)]
        scopes = [joint.reshape(-1, len(results)) for joint in joints[len(solver.groups) :]]
        self.beliefs: Floats = self._root if solver.root else np.vstack(scopes)
        """Shaped (belief entries, cases)."""
        self.probabilities = self._outcomes(self._joints)
        """Shaped (cases, outcomes). They mean nothing for a test that is done."""

    def expectations(self, weights: Floats) -> Floats:
        """E[weight of the true belief entries × 1(outcome)]: (k, entries, cases) → (k, cases, outcomes)."""
        solver, count = self._solver, len(self._results)
        if solver.root:
            by_root = weights.swapaxes(0, 1).reshape(
                *self._elimination.log_root.shape[:-1], len(weights), count
            )
            return self._outcomes(joint[..., None, :] * by_root for joint in self._joints)
        # Tilting the distribution by exp(ε × weight) moves each probability by ε × that expectation.
        scale = _TILT / (float(np.abs(weights).max()) or 1.0)
        logs, start, tilts = np.hstack(list(weights)) * scale, 0, []
        for scope in solver.scopes:
            shape = [solver.sizes[name] for name in scope]
            tilts.append(
                Factor((*scope, _CASE), logs[start : (start := start + math.prod(shape))].reshape(*shape, -1))
            )
        tilted = solver.eliminate(np.tile(self._results, (len(weights), 1)), self._queries, (), tilts)
        joints = tilted.joints(np.exp(tilted.log_root - np.tile(self._log_evidence, len(weights))))
        pairs = zip(joints, self._joints, strict=False)
        return self._outcomes(
            (after.reshape(*now.shape[:-1], -1, count) - now[..., None, :]) / scale for after, now in pairs
        )

    def sample(self, cases: Indices, rng: np.random.Generator) -> Indices:
        """A future for each entry of `cases`, which keeps the results that it has: (tests, len(cases))."""
        solver = self._solver
        roots = CategoricalSampler(self._root).sample(cases, rng).astype(np.intp) * len(self._results) + cases
        names = list(dict.fromkeys(name for group in solver.groups for name in group.parents))
        drawn = dict(zip(names, self._elimination.sample(names, roots, rng), strict=True))
        futures = np.empty((solver.tests, len(cases)), dtype=np.min_scalar_type(max(solver.sizes.values())))
        for parents, tests, cpts in solver.groups:
            rows = np.zeros(len(cases), dtype=np.intp)
            for name in parents:
                rows = rows * solver.sizes[name] + drawn[name]
            columns = np.add.outer(np.arange(len(tests)) * cpts.shape[2], rows).reshape(-1)
            sampler = CategoricalSampler(cpts.swapaxes(0, 1).reshape(cpts.shape[1], -1))
            futures[tests] = sampler.sample(columns, rng).reshape(len(tests), -1)
        for test in np.flatnonzero((self._results != NOT_DONE).any(axis=0)):
            known = self._results[:, test].take(cases)
            np.copyto(futures[test], known, where=known != NOT_DONE, casting="unsafe")
        return futures

    def _outcomes(self, joints: Iterable[Floats]) -> Floats:
        """From (other parents, root, …) for each group of tests to (…, outcomes)."""
        solver, parts, columns = self._solver, [], []
        for (parents, tests, cpts), others, joint in zip(solver.groups, self._others, joints, strict=True):
            by_parents = sum_to(joint, (*others, *solver.root), parents)
            table, rest = cpts.reshape(-1, cpts.shape[2]), by_parents.shape[len(parents) :]
            parts.append((table @ by_parents.reshape(cpts.shape[2], -1)).reshape(len(table), *rest))
            columns.append(np.add.outer(solver.starts[tests], np.arange(cpts.shape[1])).reshape(-1))
        return np.moveaxis(np.concatenate(parts)[np.argsort(np.concatenate(columns))], 0, -1)
