"""An elimination's posterior under further likelihoods, for many cases at once.

The elimination is a chain of conditionals, each of which sums to 1. So likelihoods can be passed up the chain
in plain probabilities, and the buckets that none of them reaches stay as they are.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workup.inference.buckets import Bucket
from workup.inference.cancelling import checkpoint
from workup.inference.categorical import CategoricalSampler
from workup.inference.elimination import BucketElimination
from workup.inference.factors import Scope, expand, sum_to
from workup.model.arrays import Floats, Indices

_TINY = 1e-300
_RESCALE_EVERY = 8


class Likelihood(NamedTuple):
    scope: Scope
    values: Floats
    """In plain probabilities, with a last axis for the cases."""


class Reweighted:
    """Each likelihood's scope must lie within a query of the elimination, and leave every case possible."""

    def __init__(self, before: BucketElimination, likelihoods: Sequence[Likelihood], cases: int) -> None:
        self._before, self._tree, self._cases = before, before.tree, cases
        incoming: dict[Bucket, list[Likelihood]] = defaultdict(list)
        for likelihood in likelihoods:
            incoming[self._tree.home(likelihood.scope)].append(likelihood)
        self._conditionals = {bucket: table[..., None] for bucket, table in before.conditionals.items()}
        for bucket in self._tree.buckets:
            if bucket in incoming:
                checkpoint()
                product = self._conditionals[bucket] * _product(incoming[bucket], bucket.clique)
                message = product.sum(axis=0)
                product /= np.maximum(message, _TINY)
                self._conditionals[bucket] = product
                incoming[self._tree.home(bucket.separator)].append(
                    Likelihood(bucket.separator, _rescaled(message))
                )
        self._changed, self._samplers = set(incoming), dict[Bucket, CategoricalSampler]()
        root = before.root_marginal[..., None] * np.ones(cases)
        if self._tree.root in incoming:
            root *= _product(incoming[self._tree.root], before.joint_with)
        root = root.reshape(-1, cases)
        self.root: Floats = root / np.maximum(root.sum(axis=0), _TINY)
        """The posterior of the root, shaped (its instantiations, cases)."""

    def joints(self, queries: Sequence[Scope]) -> list[Floats]:
        """For each query, its posterior jointly with the root: (root, query's instantiations, cases)."""
        tree, found = self._tree, {}
        asked: dict[Bucket, list[Scope]] = defaultdict(list)
        for scope in dict.fromkeys(queries):
            asked[tree.home(scope)].append(scope)
        root = self.root.reshape(*self._before.root_marginal.shape, self._cases)
        for bucket, belief in tree.beliefs(self._conditionals, root):
            for scope in asked.get(bucket, ()):
                joint = sum_to(belief, tree.with_root(bucket.clique), (*tree.joint_with, *scope))
                found[scope] = joint.reshape(len(self.root), -1, self._cases)
        return [found[scope] for scope in queries]

    def sample(self, names: Sequence[str], cases: Indices, rng: np.random.Generator) -> Indices:
        """One row of states for each name, and one column for each entry of `cases`."""
        drawn: dict[str, Indices] = {}
        if root := self._before.joint_with:
            states = CategoricalSampler(self.root).sample(cases, rng)
            indices = np.array(np.unravel_index(states, self._before.root_marginal.shape))
            drawn.update(zip(root, indices.astype(np.min_scalar_type(len(self.root))), strict=True))
        own = cases.astype(np.min_scalar_type(self._cases))
        for bucket in reversed(self._tree.buckets):
            checkpoint()
            table = self._conditionals[bucket]
            columns = np.zeros(len(cases), dtype=np.min_scalar_type(table[0].size))
            given = (*(drawn[name] for name in bucket.separator), own)
            for values, length in zip(given, table.shape[1:], strict=True):
                if length > 1:
                    columns *= length
                    np.add(columns, values, out=columns, casting="unsafe")
            if bucket not in self._changed:
                sampler = self._before.samplers[bucket]
            elif bucket in self._samplers:
                sampler = self._samplers[bucket]
            elif (table := table.reshape(len(table), -1)).shape[1] <= 2 * len(cases):
                sampler = self._samplers[bucket] = CategoricalSampler(table)
            else:  # preparing every distribution would take longer than the draws
                sampler, columns = CategoricalSampler(table.take(columns, axis=1)), np.arange(len(cases))
            drawn[bucket.clique[0]] = sampler.sample(columns, rng)
        return np.array([drawn[name] for name in names]).reshape(len(names), len(cases))


def _product(likelihoods: Sequence[Likelihood], scope: Scope) -> Floats:
    product, *others = sorted((expand(one.values, one.scope, scope) for one in likelihoods), key=np.size)
    for count, values in enumerate(others, 1):
        product = product * values
        if not count % _RESCALE_EVERY:
            product = _rescaled(product)
    return product


def _rescaled(values: Floats) -> Floats:
    """Scales the values to a largest entry of 1 in each case, so that products do not underflow."""
    return np.asarray(values / np.maximum(values.reshape(-1, values.shape[-1]).max(axis=0), _TINY))
