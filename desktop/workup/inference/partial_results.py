"""Posteriors for many cases at once, each with results for its own subset of the tests.

Results enter as likelihoods with an axis that numbers the cases. Tests without children are summed out
beforehand, all those with the same parents together.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workup.inference.buckets import BucketTree
from workup.inference.categorical import CategoricalSampler
from workup.inference.elimination import BucketElimination
from workup.inference.factors import Factor, Scope, expand, log_normalise
from workup.inference.reweighting import Likelihood, Reweighted
from workup.model.arrays import Floats, Indices, log_or_zero

NOT_DONE = -1
"""In an array of results, stands for a test that has none."""

_CASE = "\0case"
_ENTRIES_AT_ONCE = 1 << 22
_TILTS = 5
"""About how many eliminations an expectation takes where the scope is summed out."""
_TILT = 1e-6
_FEW_FACTORS = 12
"""This many likelihoods are multiplied as they are. More could underflow."""


class _Siblings(NamedTuple):
    """Tests with the same parents and number of states. `cpts` is (tests, states, parent instantiations)."""

    parents: Scope
    tests: list[int]
    cpts: Floats

    def log_likelihoods(self, results: Indices) -> Floats:
        """Shaped (parent instantiations, cases)."""
        done = np.flatnonzero((results[:, self.tests] != NOT_DONE).any(axis=0))
        shown = results[:, np.take(self.tests, done), None]
        observed = (shown == np.arange(self.cpts.shape[1])).reshape(len(results), -1).T
        table = self.cpts[done].reshape(-1, self.cpts.shape[2]).T
        # Zeros are counted apart, since 0 × log 0 is undefined.
        logs = log_or_zero(table) @ observed
        if not table.all():
            logs[(table == 0).astype(float) @ observed > 0] = -np.inf
        return np.asarray(logs)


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
            part = results[start : start + at_once]
            factors = [*self._factors, Factor((_CASE,), np.zeros(len(part)))]
            for group in self.groups:
                likelihoods = self.shaped(group.parents, group.log_likelihoods(part))
                factors.append(Factor((*group.parents, _CASE), likelihoods))
            elimination = BucketElimination(factors, self.sizes, self.scopes, (_CASE,))
            joints = elimination.joints(np.isfinite(elimination.log_root).astype(float))
            beliefs.append(np.vstack([joint.reshape(-1, len(part)) for joint in joints]))
            logs.append(elimination.log_root)
        return np.hstack(beliefs), np.concatenate(logs)

    def given(self, results: Indices) -> "PartialPosteriors":
        """The posteriors of at most `at_once` cases, none of which may be impossible or nearly so."""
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
        return max(1, _ENTRIES_AT_ONCE // (self.ops_given + self.outcome_tables.entries))

    @cached_property
    def _ops_with_root(self) -> int:
        tree = BucketTree(self._shapes, self.sizes, (), self.scopes)
        cliques = ({*bucket.clique, *self.scopes[0]} for bucket in tree.buckets)
        return sum(tree.size(tuple(clique)) for clique in cliques) + self.tests

    @cached_property
    def before_results(self) -> BucketElimination:
        queries = [*(group.parents for group in self.groups), *self.scopes]
        return BucketElimination(self._factors, self.sizes, queries, self.root)

    @cached_property
    def outcome_tables(self) -> "_OutcomeTables":
        return _OutcomeTables(self)

    @cached_property
    def result_sampler(self) -> "_ResultSampler":
        return _ResultSampler(self)

    def shaped(self, scope: Scope, values: Floats) -> Floats:
        """From (instantiations, cases) to an axis for each variable, and then the cases."""
        return values.reshape(*(self.sizes[name] for name in scope), values.shape[-1])

    def likelihoods(self, results: Indices) -> Iterator[Likelihood]:
        """The likelihoods of the tests that are done in any of the cases."""
        done = (results != NOT_DONE).any(axis=0).tolist()
        for group, tables in zip(self.groups, self._by_result, strict=True):
            members = [index for index, test in enumerate(group.tests) if done[test]]
            if len(members) > _FEW_FACTORS:
                parts = [log_normalise(group.log_likelihoods(results))[0]]
            else:
                parts = [tables[index].take(results[:, group.tests[index]], axis=1) for index in members]
            for part in parts:
                yield Likelihood(group.parents, self.shaped(group.parents, part))

    @cached_property
    def _by_result(self) -> list[Floats]:
        """Each group's CPTs as (tests, parent instantiations, results), with a column of 1 for `NOT_DONE`."""
        tables = (group.cpts.swapaxes(1, 2) for group in self.groups)
        return [np.concatenate([table, np.ones((*table.shape[:2], 1))], axis=2) for table in tables]


class _OutcomeTables:
    """The tests' CPTs, laid out for products with posteriors that are joint with the root."""

    def __init__(self, solver: PartialResultElimination) -> None:
        root, width = solver.root, math.prod(solver.sizes[name] for name in solver.root)
        self.others: list[Scope] = []
        """For each group that has parents outside the root: those parents."""
        self.tables: list[Floats] = []
        """For the same groups: (root or 1, other parents, outcomes)."""
        direct, columns = [np.zeros((width, 0))], {True: list[int](), False: list[int]()}
        for parents, tests, cpts in solver.groups:
            others = tuple(name for name in parents if name not in root)
            table = solver.shaped(parents, cpts.reshape(-1, cpts.shape[2]).T)
            if others != parents or not others:
                shape = [solver.sizes[name] for name in (*root, *others)]
                table = np.broadcast_to(expand(table, parents, (*root, *others)), (*shape, table.shape[-1]))
            table = table.reshape(-1, math.prod(solver.sizes[name] for name in others), table.shape[-1])
            if others:
                self.others.append(others)
                self.tables.append(np.ascontiguousarray(table))
            else:
                direct.append(table[:, 0])
            columns[bool(others)] += np.add.outer(solver.starts[tests], range(cpts.shape[1])).ravel().tolist()
        self.direct = np.hstack(direct)
        """(root, outcomes), for the tests with no other parents."""
        self.order = np.argsort(columns[False] + columns[True])
        """Puts the outcomes of `direct`, and then those of `tables`, in the order of the tests."""
        self.entries = width * len(columns[True]) + len(self.order)
        """What each case's outcomes take to hold."""


class _ResultSampler:
    """Draws the tests given their parents, all those with the same number of states in one go."""

    def __init__(self, solver: PartialResultElimination) -> None:
        self.parents = list(dict.fromkeys(name for group in solver.groups for name in group.parents))
        self._strides = np.zeros((len(solver.groups), len(self.parents)))
        self._shape = solver.tests, np.min_scalar_type(max(solver.sizes.values()))
        self._copies = {
            test: self.parents.index(parents[0])
            for parents, tests, cpts in solver.groups
            for test, cpt in zip(tests, cpts, strict=True)
            if len(parents) == 1 and np.array_equal(cpt, np.eye(len(cpt)))
        }
        alike: dict[int, list[tuple[int, int, Floats]]] = {}
        for index, (parents, tests, cpts) in enumerate(solver.groups):
            for place, name in enumerate(parents, 1):
                stride = math.prod(solver.sizes[later] for later in parents[place:])
                self._strides[index, self.parents.index(name)] = stride
            for test, cpt in zip(tests, cpts, strict=True):
                if test not in self._copies:
                    alike.setdefault(len(cpt), []).append((test, index, cpt))
        self._batches = []
        for members in alike.values():
            numbers, groups, tables = zip(*members, strict=True)
            starts = np.cumsum([0, *(table.shape[1] for table in tables[:-1])])[:, None]
            self._batches.append((list(numbers), list(groups), starts, CategoricalSampler(np.hstack(tables))))

    def sample(self, parents: Indices, rng: np.random.Generator) -> Indices:
        """From a row for each of `self.parents` to a row for each test."""
        rows = (self._strides @ parents).astype(np.intp)
        results = np.empty((self._shape[0], rows.shape[1]), dtype=self._shape[1])
        results[list(self._copies)] = parents[list(self._copies.values())]
        for tests, groups, starts, sampler in self._batches:
            columns = rows[groups]
            columns += starts
            results[tests] = sampler.sample(columns.reshape(-1), rng).reshape(columns.shape)
        return results


class PartialPosteriors:
    """One step ahead of each case, and samples of its futures. Outcomes are the tests' states, end to end."""

    def __init__(
        self, solver: PartialResultElimination, results: Indices, tilts: Sequence[Likelihood] = ()
    ) -> None:
        self._solver, self._results, tables = solver, results, solver.outcome_tables
        likelihoods = [*solver.likelihoods(results), *tilts]
        self._posterior = posterior = Reweighted(solver.before_results, likelihoods, len(results))
        joints = posterior.joints([*tables.others, *([] if solver.root or tilts else solver.scopes)])
        scopes = [joint[0] for joint in joints[len(tables.others) :]]
        self.beliefs: Floats = np.vstack(scopes) if scopes else posterior.root
        """Shaped (belief entries, cases)."""
        parts = [joint.swapaxes(1, 2) @ table for joint, table in zip(joints, tables.tables, strict=False)]
        self._by_root = np.concatenate([np.empty((*posterior.root.shape, 0)), *parts], axis=2).swapaxes(0, 1)
        self.probabilities = self._weighted(np.ones((1, *posterior.root.shape)))[0]
        """Shaped (cases, outcomes). They mean nothing for a test that is done."""

    def expectations(self, weights: Floats) -> Floats:
        """E[weight of the true belief entries × 1(outcome)]: (k, entries, cases) → (k, cases, outcomes)."""
        if (solver := self._solver).root:
            return self._weighted(weights)
        # Tilting the distribution by 1 + ε × weight moves each probability by ε × its covariance with it.
        scale = _TILT / (float(np.abs(weights).max()) or 1.0)
        edges = np.cumsum([math.prod(solver.sizes[name] for name in scope) for scope in solver.scopes])
        parts = zip(solver.scopes, np.split(1 + scale * np.hstack(list(weights)), edges[:-1]), strict=True)
        tilts = [Likelihood(scope, solver.shaped(scope, part)) for scope, part in parts]
        tilted = PartialPosteriors(solver, np.tile(self._results, (len(weights), 1)), tilts).probabilities
        moved = (tilted.reshape(len(weights), *self.probabilities.shape) - self.probabilities) / scale
        return np.asarray(moved + (weights * self.beliefs).sum(axis=1)[..., None] * self.probabilities)

    def sample(self, cases: Indices, rng: np.random.Generator) -> Indices:
        """A future for each entry of `cases`, which keeps the results that it has: (tests, len(cases))."""
        sampler = self._solver.result_sampler
        futures = sampler.sample(self._posterior.sample(sampler.parents, cases, rng), rng)
        done = np.flatnonzero((self._results != NOT_DONE).any(axis=0))
        known = self._results[:, done].T.astype(np.result_type(futures, np.int8)).take(cases, axis=1)
        futures[done] = np.where(known == NOT_DONE, futures[done], known)
        return futures

    def _weighted(self, weights: Floats) -> Floats:
        """`expectations`, for weights on the root's instantiations."""
        tables = self._solver.outcome_tables
        direct = (weights * self._posterior.root).swapaxes(1, 2) @ tables.direct
        others = (weights.transpose(2, 0, 1) @ self._by_root).swapaxes(0, 1)
        return np.asarray(np.concatenate([direct, others], axis=2).take(tables.order, axis=2))
