"""Exact posteriors, and exact draws from them."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from workup.inference.buckets import Bucket, BucketTree, check_entries
from workup.inference.cancelling import checkpoint
from workup.inference.dice import Dice
from workup.inference.factors import Factor, Scope, case_factors, expand, log_normalise, log_product, sum_to
from workup.model.arrays import Floats, Indices
from workup.model.findings import Finding
from workup.model.influence import require_decisions
from workup.model.network import Network

_SELECTOR = "\0selector"


class Posterior:
    """One elimination, kept as a chain of conditionals: P(variable | those eliminated after it, findings).

    Multiplying back down the chain gives posteriors, and drawing down it gives samples.
    `keep` is never summed out, so every query comes jointly with it.
    """

    def __init__(
        self,
        network: Network,
        findings: Sequence[Finding],
        queries: Sequence[Scope] = (),
        keep: Scope = (),
        cases_of: Sequence[Scope] = (),
    ) -> None:
        """With `cases_of`, one variable is kept that stands for each state of each of those scopes."""
        factors = case_factors(
            network, findings, [name for scope in (*queries, keep, *cases_of) for name in scope]
        )
        self._sizes = sizes = network.sizes
        if cases_of:
            factors += _selectors(cases_of, sizes)
            keep, sizes = (_SELECTOR,), sizes | {_SELECTOR: len(factors[-1].values)}
        self._queries = queries
        self._tree = tree = BucketTree([factor.scope for factor in factors], sizes, keep, queries)
        check_entries(max((tree.size(tree.with_kept(bucket.clique)) for bucket in tree.buckets), default=1))
        self.keep, self.entries = keep, tree.entries
        self._conditionals: dict[Bucket, Floats] = {}
        messages: dict[Bucket, Factor] = {}

        def inputs(bucket: Bucket) -> list[Factor]:
            sent = (messages.pop(child) for child in bucket.children if child in messages)
            return [*(factors[i] for i in bucket.factors), *sent]

        for bucket in tree.buckets:
            checkpoint()
            first, *others = own = inputs(bucket)
            if not others and first.conditional is not None and first.scope[-1] == bucket.clique[0]:
                # Nothing is known below it, so its own table is its conditional, and it sends nothing.
                self._conditionals[bucket] = expand(first.conditional, first.scope, bucket.clique)
                continue
            self._conditionals[bucket], message = log_normalise(log_product(own, bucket.clique))
            messages[bucket] = Factor(bucket.separator, message)
        joint = log_product(inputs(tree.root), keep)
        kept, log_evidence = log_normalise(joint.reshape(-1))
        self.kept: Floats = kept.reshape(joint.shape)
        self.log_evidence = float(log_evidence)
        """log P(findings); minus infinity if they are impossible."""

    def joints(self) -> list[Floats]:
        """For each query, its posterior jointly with `keep`: the query's axes, then those of `keep`."""
        tree = self._tree
        asked: dict[Bucket, list[int]] = {}
        for index, scope in enumerate(self._queries):
            asked.setdefault(tree.home(scope), []).append(index)
        found = {}
        for bucket, belief in tree.beliefs(self._conditionals, self.kept):
            for index in asked.get(bucket, ()):
                found[index] = _read(belief, tree.with_kept(bucket.clique), self._queries[index], tree.keep)
        return [found[index] for index in range(len(self._queries))]

    @cached_property
    def _dice(self) -> dict[Bucket, Dice]:
        dice = {}
        for bucket, conditional in self._conditionals.items():
            checkpoint()
            dice[bucket] = Dice(conditional.reshape(len(conditional), -1))
        return dice

    def draw(self, names: Sequence[str], kept_states: Indices, rng: np.random.Generator) -> Indices:
        """One row of states per name, and one column for each given (flattened) state of `keep`."""
        keep = self._tree.keep
        small = np.min_scalar_type(max(self._sizes.values()))
        drawn: dict[str, Indices] = {}
        if keep:
            for name, own in zip(keep, np.unravel_index(kept_states, self.kept.shape), strict=True):
                drawn[name] = own.astype(small)
        for bucket in reversed(self._tree.buckets):
            checkpoint()
            conditional = self._conditionals[bucket]
            rows = np.zeros(len(kept_states), dtype=np.min_scalar_type(conditional[0].size))
            for name, length in zip(bucket.separator, conditional.shape[1:], strict=True):
                if length > 1:
                    rows *= length
                    np.add(rows, drawn[name], out=rows, casting="unsafe")
            drawn[bucket.clique[0]] = self._dice[bucket].throw(rows, rng).astype(small, copy=False)
        return np.array([drawn[name] for name in names], dtype=small).reshape(len(names), len(kept_states))


def _selectors(scopes: Sequence[Scope], sizes: Mapping[str, int]) -> list[Factor]:
    """Each state of the selector holds one scope to one of its states, and leaves the others free."""
    shapes = [[sizes[name] for name in scope] for scope in scopes]
    ends = np.cumsum([math.prod(shape) for shape in shapes])
    factors = []
    for scope, shape, end in zip(scopes, shapes, ends, strict=True):
        count = math.prod(shape)
        values = np.zeros((ends[-1], count))
        values[end - count : end] = np.where(np.eye(count, dtype=bool), 0, -np.inf)
        factors.append(Factor((_SELECTOR, *scope), values.reshape(-1, *shape)))
    return factors


def _read(belief: Floats, scope: Scope, query: Scope, keep: Scope) -> Floats:
    wanted = (*query, *keep)
    distinct = tuple(dict.fromkeys(wanted))
    summed = sum_to(belief, scope, distinct)
    if distinct == wanted:
        return summed
    # A variable asked jointly with itself lies on a diagonal.
    grid = np.indices(summed.shape, sparse=True)
    joint = np.zeros([summed.shape[distinct.index(name)] for name in wanted])
    joint[tuple(grid[distinct.index(name)] for name in wanted)] = summed
    return joint


def marginals(network: Network, findings: Sequence[Finding], names: Sequence[str]) -> dict[str, Floats]:
    require_decisions(network, findings, names)
    joints = Posterior(network, findings, [(name,) for name in names]).joints()
    return {name: joint / joint.sum() for name, joint in zip(names, joints, strict=True)}
