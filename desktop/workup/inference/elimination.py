"""Bucket elimination (Dechter 1999) in log space: exact posteriors, and exact samples from them."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from workup.inference.buckets import Bucket, BucketTree, check_entries
from workup.inference.cancelling import checkpoint
from workup.inference.categorical import CategoricalSampler
from workup.inference.factors import Factor, Scope, expand, log_identity, log_normalise, log_product, sum_to
from workup.model.arrays import Floats, Indices

_SELECTOR = "\0selector"


class BucketElimination:
    """One elimination, kept as a chain of conditionals: P(variable | those eliminated after it, findings).

    Multiplying back down the chain gives posteriors, and drawing down it gives samples.
    The variables of `joint_with` are never summed out. They form the *root*.
    """

    def __init__(
        self,
        factors: Sequence[Factor],
        sizes: Mapping[str, int],
        queries: Sequence[Scope] = (),
        joint_with: Scope = (),
        selector_scopes: Sequence[Scope] = (),
    ) -> None:
        """With `selector_scopes`, the root is a variable with a state for each instantiation of each."""
        self._sizes = sizes
        if selector_scopes:
            factors = [*factors, *_selectors(selector_scopes, sizes)]
            joint_with, sizes = (_SELECTOR,), {**sizes, _SELECTOR: len(factors[-1].values)}
        self._queries = queries
        self.tree = tree = BucketTree([factor.scope for factor in factors], sizes, joint_with, queries)
        check_entries(max((tree.size(tree.with_root(bucket.clique)) for bucket in tree.buckets), default=1))
        self.joint_with, self.entries = joint_with, tree.entries
        self.conditionals: dict[Bucket, Floats] = {}
        messages: dict[Bucket, Factor] = {}

        def inputs(bucket: Bucket) -> list[Factor]:
            sent = (messages.pop(child) for child in bucket.children if child in messages)
            return [*(factors[i] for i in bucket.factors), *sent]

        for bucket in tree.buckets:
            checkpoint()
            first, *others = incoming = inputs(bucket)
            if not others and first.conditional is not None and first.scope[-1] == bucket.clique[0]:
                # A barren variable: its CPT is its conditional, and it sends no message.
                self.conditionals[bucket] = expand(first.conditional, first.scope, bucket.clique)
                continue
            self.conditionals[bucket], message = log_normalise(log_product(incoming, bucket.clique))
            messages[bucket] = Factor(bucket.separator, message)
        self.log_root = joint = log_product(inputs(tree.root), joint_with)
        """log P(root, findings)."""
        root_marginal, log_evidence = log_normalise(joint.reshape(-1))
        self.root_marginal: Floats = root_marginal.reshape(joint.shape)
        self.log_evidence = float(log_evidence)
        """log P(findings); minus infinity if they are impossible."""

    def joints(self, root: Floats | None = None) -> list[Floats]:
        """For each query, its posterior jointly with the root: the query's axes, then the root's.

        `root` stands in for the root's marginal.
        """
        tree = self.tree
        asked: dict[Bucket, list[int]] = {}
        for index, scope in enumerate(self._queries):
            asked.setdefault(tree.home(scope), []).append(index)
        found = {}
        for bucket, belief in tree.beliefs(self.conditionals, self.root_marginal if root is None else root):
            for index in asked.get(bucket, ()):
                found[index] = read_joint(
                    belief, tree.with_root(bucket.clique), self._queries[index], tree.joint_with
                )
        return [found[index] for index in range(len(self._queries))]

    @cached_property
    def samplers(self) -> dict[Bucket, CategoricalSampler]:
        samplers = {}
        for bucket, conditional in self.conditionals.items():
            checkpoint()
            samplers[bucket] = CategoricalSampler(conditional.reshape(len(conditional), -1))
        return samplers

    def sample(self, names: Sequence[str], root_states: Indices, rng: np.random.Generator) -> Indices:
        """One row of states per name, and one column for each given (flattened) state of the root."""
        joint_with = self.tree.joint_with
        small = np.min_scalar_type(max(self._sizes.values()))
        drawn: dict[str, Indices] = {}
        if joint_with:
            for name, states in zip(
                joint_with, np.unravel_index(root_states, self.root_marginal.shape), strict=True
            ):
                drawn[name] = states.astype(np.min_scalar_type(self.root_marginal.size))
        for bucket in reversed(self.tree.buckets):
            checkpoint()
            conditional = self.conditionals[bucket]
            rows = np.zeros(len(root_states), dtype=np.min_scalar_type(conditional[0].size))
            for name, length in zip(bucket.separator, conditional.shape[1:], strict=True):
                if length > 1:
                    rows *= length
                    np.add(rows, drawn[name], out=rows, casting="unsafe")
            drawn[bucket.clique[0]] = self.samplers[bucket].sample(rows, rng).astype(small, copy=False)
        return np.array([drawn[name] for name in names], dtype=small).reshape(len(names), len(root_states))


def _selectors(scopes: Sequence[Scope], sizes: Mapping[str, int]) -> list[Factor]:
    """Each state of the selector holds one scope to one of its states, and leaves the others free."""
    shapes = [[sizes[name] for name in scope] for scope in scopes]
    ends = np.cumsum([math.prod(shape) for shape in shapes])
    factors = []
    for scope, shape, end in zip(scopes, shapes, ends, strict=True):
        count = math.prod(shape)
        values = np.zeros((ends[-1], count))
        values[end - count : end] = log_identity(count)
        factors.append(Factor((_SELECTOR, *scope), values.reshape(-1, *shape)))
    return factors


def read_joint(belief: Floats, scope: Scope, query: Scope, joint_with: Scope) -> Floats:
    """Sums a belief over `scope` to the query's axes, then the root's."""
    wanted = (*query, *joint_with)
    distinct = tuple(dict.fromkeys(wanted))
    summed = sum_to(belief, scope, distinct)
    if distinct == wanted:
        return summed
    # A variable asked jointly with itself lies on a diagonal.
    grid = np.indices(summed.shape, sparse=True)
    joint = np.zeros([summed.shape[distinct.index(name)] for name in wanted])
    joint[tuple(grid[distinct.index(name)] for name in wanted)] = summed
    return joint
