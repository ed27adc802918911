"""Exact posteriors, and exact draws from them."""

from collections.abc import Sequence

import numpy as np

from workup.inference.buckets import Bucket, BucketTree
from workup.inference.cancelling import checkpoint
from workup.inference.factors import Factor, Scope, case_factors, log_normalise, log_product, sum_to
from workup.model.arrays import Floats, Indices
from workup.model.findings import Finding
from workup.model.influence import require_decisions
from workup.model.network import Network

_FEW_STATES = 6
"""Up to here, comparing with every step is quicker than bisecting."""


class Posterior:
    """One elimination, kept as a chain of conditionals: P(variable | those eliminated after it, findings).

    Multiplying back down the chain gives posteriors, and drawing down it gives samples.
    `keep` is never summed out, so every query comes jointly with it.
    """

    def __init__(
        self, network: Network, findings: Sequence[Finding], queries: Sequence[Scope] = (), keep: Scope = ()
    ) -> None:
        factors = case_factors(network, findings, [name for scope in (*queries, keep) for name in scope])
        self._sizes = network.sizes
        self._queries = queries
        self._tree = tree = BucketTree([factor.scope for factor in factors], network.sizes, keep, queries)
        self._conditionals: dict[Bucket, Floats] = {}
        messages: dict[Bucket, Factor] = {}

        def product(bucket: Bucket) -> Floats:
            inputs = [*(factors[i] for i in bucket.factors), *map(messages.pop, bucket.children)]
            return log_product(inputs, bucket.clique)

        for bucket in tree.buckets:
            checkpoint()
            self._conditionals[bucket], message = log_normalise(product(bucket))
            messages[bucket] = Factor(bucket.separator, message)
        joint = product(tree.root)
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
            states = draw_states(conditional.reshape(len(conditional), -1), rows, rng)
            drawn[bucket.clique[0]] = states.astype(small, copy=False)
        return np.array([drawn[name] for name in names], dtype=small).reshape(len(names), len(kept_states))


def draw_states(weights: Floats, columns: Indices, rng: np.random.Generator) -> Indices:
    """For each entry of `columns`, a row drawn by that column's weights. A weight of 0 is never drawn."""
    count, width = weights.shape
    running = np.cumsum(weights, axis=0)
    np.divide(running, running[-1].copy(), out=running, where=running[-1] > 0)
    chance = rng.random(len(columns))
    position = columns.astype(np.intp)
    if count <= _FEW_STATES:
        states = np.zeros(len(columns), dtype=np.uint8)
        for step in running[:-1]:
            states += (chance >= (step.take(position) if width > 1 else step)).view(np.uint8)
        return states
    # Padded to a power of two, so that all draws bisect in step.
    bits = (count - 1).bit_length()
    steps = np.ones((width, 1 << bits))
    steps[:, :count] = running.T
    position <<= bits
    for bit in reversed(range(bits)):
        passed = chance >= steps.reshape(-1)[(1 << bit) - 1 :].take(position)
        position += passed * (1 << bit) if bit else passed
    position &= (1 << bits) - 1
    return position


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
