"""Posteriors for many futures at once: one bucket elimination whose factors have a batch axis.

Buckets that no longer depend on many tests are eliminated once, ahead of all futures (see `fusing`).
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import pairwise

import numpy as np

from workup.inference.buckets import Bucket, BucketTree
from workup.inference.cancelling import checkpoint
from workup.inference.compiled_factors import Arithmetic, CompiledFactor, Rows, gather
from workup.inference.contraction_tree import ContractionTree, cheapest_tree
from workup.inference.factors import Factor, Scope, expand, log_normalise, sum_to
from workup.inference.fusing import EvidenceIndexedFactor, fits, fuse, fuse_nested, split, sum_out_first
from workup.inference.parallel import in_halves
from workup.inference.shared_messages import SharedMessages
from workup.inference.sparse_support import FEW, solve_sparse
from workup.model.arrays import Flags, Floats, Indices

_CHUNK_ENTRIES = 3 << 18
"""Entries in a chunk's widest table. More overflow the cache, and fewer make threads wait for the GIL."""
_BATCH_ENTRIES = 1 << 23
_WIDE = 4_000
"""Above this many ops for each future, a contraction tree can be quicker than buckets with a batch axis."""
_WORTH_PLANNING = 2e7
_MANY_FACTORS = 100
_PROBE = 16
_WORTH_SINGLE = 600
SINGLE_ERROR = 1e-4
"""A belief's relative error in single precision. Nothing is subtracted, so an operation adds at most 6e-8."""


@dataclass
class _Step:
    bucket: Bucket
    compiled: dict[Scope, list[CompiledFactor]]
    children: list[Bucket]
    needed_downward: bool


class BatchedElimination:
    """Compiles once for a case, then gives the posterior of each scope under any results of `tests`."""

    def __init__(
        self,
        factors: Sequence[Factor],
        sizes: Mapping[str, int],
        scopes: Sequence[Scope],
        tests: Sequence[str],
    ) -> None:
        asked = tuple(dict.fromkeys(name for scope in scopes for name in scope))
        tables = split(factors, tests, asked, sizes)
        self._scopes, self._sizes = scopes, sizes
        joint_with = scopes[0] if len(scopes) == 1 else ()
        self._tree = tree = BucketTree([table.hidden for table in tables], sizes, joint_with, scopes)
        self._homes = [tree.home(scope) for scope in scopes]
        row_of = {test: row for row, test in enumerate(tests)}
        steps: dict[Bucket, _Step] = {}
        done: dict[Bucket, EvidenceIndexedFactor] = {}
        for bucket in (*tree.buckets, tree.root):
            checkpoint()
            incoming = [tables[i] for i in bucket.factors]
            incoming += [done.pop(child) for child in bucket.children if child in done]
            children = [child for child in bucket.children if child in steps]
            read = bucket is tree.root or bucket in self._homes
            if not read and not children and fits(incoming, bucket.clique, sizes):
                done[bucket] = sum_out_first(fuse(incoming, bucket.clique))
                continue
            compiled: dict[Scope, list[CompiledFactor]] = {}
            for table in fuse_nested(incoming, bucket.clique, sizes):
                compiled.setdefault(table.hidden, []).append(CompiledFactor(table, row_of))
            downward = read or any(steps[child].needed_downward for child in children)
            steps[bucket] = _Step(bucket, compiled, children, downward)
        self._steps = list(steps.values())
        self._compiled = [one for step in self._steps for same in step.compiled.values() for one in same]
        cliques = [tree.size(bucket.clique) for bucket in steps]
        self._chunk = max(_CHUNK_ENTRIES // max(cliques), min(64, (1 << 24) // sum(cliques)), 1)
        self.ops = 2 * sum(cliques) + sum(factor.logs.shape[1] for factor in self._compiled)
        """Table entries touched for each future."""
        self.at_once = max(_BATCH_ENTRIES // sum(map(tree.size, scopes)), 1)
        """The most futures that a batch should have, so that their beliefs fit in memory."""
        self._may_rule_out = len(steps) == len(joint_with) == 1 and tree.size(joint_with) >= FEW

    def ops_each(self, count: int) -> float:
        """An upper bound on the ops for each future, in a batch of this size."""
        return self._contractions.ops(count) / count if self._shares(count) else self.ops

    def _shares(self, count: int) -> bool:
        wide = len(self._scopes) == 1 and len(self._steps) > 1 and self.ops >= _WIDE
        return (
            wide and count * self.ops >= _WORTH_PLANNING and self._contractions.ops(count) < count * self.ops
        )

    @cached_property
    def _contractions(self) -> ContractionTree:
        order = [step.bucket.clique[0] for step in self._steps[:-1]]
        return cheapest_tree(self._compiled, order, self._scopes[0], self._sizes)

    @cached_property
    def _shared(self) -> SharedMessages:
        return SharedMessages(self._contractions, self._scopes[0], self._sizes)

    def gains_by_single(self, count: int) -> bool:
        """Whether `solve` would be clearly quicker in single precision."""
        dense = not (self._may_rule_out or self._shares(count)) and len(self._compiled) <= _MANY_FACTORS
        return dense and self.ops >= _WORTH_SINGLE and count * self.ops >= _WORTH_SINGLE * 4096

    def solve(self, results: Indices, arithmetic: Arithmetic = Arithmetic.DOUBLE) -> tuple[Floats, Floats]:
        """From results (tests, futures): beliefs (entries, futures), and log P(results, findings).

        An impossible column gets a belief of zeros. What underflows is solved again in logarithms.
        """
        count = results.shape[1]
        rows = {factor: factor.rows(results) for factor in self._compiled}
        beliefs = np.zeros((sum(map(self._tree.size, self._scopes)), count))
        log_evidence = np.empty(count)
        if self._shares(count):
            self._fill_shared(rows, beliefs, log_evidence)
        elif not (self._may_rule_out and solve_sparse(self._compiled, rows, beliefs, log_evidence)):
            in_halves(lambda half: self._fill(half, arithmetic, rows, beliefs, log_evidence), count, self.ops)
        return beliefs, log_evidence + math.fsum(factor.log_scale for factor in self._compiled)

    def _fill_shared(self, rows: Rows, beliefs: Floats, log_evidence: Floats) -> None:
        with np.errstate(all="ignore"):
            joint = self._shared.joint(rows, len(log_evidence))
            total = joint.sum(axis=1)
            np.divide(joint.T, total, out=beliefs)
            np.log(total, out=log_evidence)
        unsafe = np.flatnonzero(_unsafe(log_evidence, Arithmetic.DOUBLE))
        for start in range(0, len(unsafe), self._chunk):
            again = unsafe[start : start + self._chunk]
            beliefs[:, again], log_evidence[again] = self._run(rows, again, Arithmetic.LOGS)

    def _fill(
        self, futures: range, arithmetic: Arithmetic, rows: Rows, beliefs: Floats, log_evidence: Floats
    ) -> None:
        # Hundreds of tables underflow for nearly every future, so a first few decide whether to try at all.
        probe = min(_PROBE, self._chunk) if len(self._compiled) > _MANY_FACTORS else 0
        edges = dict.fromkeys([futures.start, *futures[probe :: self._chunk], futures.stop])
        for start, stop in pairwise(edges):
            checkpoint()
            part = slice(start, stop)
            with np.errstate(all="ignore"):
                beliefs[:, part], log_evidence[part] = self._run(rows, part, arithmetic)
            if arithmetic is Arithmetic.LOGS:
                continue
            if (unsafe := _unsafe(log_evidence[part], arithmetic)).any():
                again = start + np.flatnonzero(unsafe)
                beliefs[:, again], log_evidence[again] = self._run(rows, again, Arithmetic.LOGS)
                if np.isfinite(log_evidence[again]).sum() > len(unsafe) / 4:
                    arithmetic = Arithmetic.DOUBLE if arithmetic is Arithmetic.SINGLE else Arithmetic.LOGS

    def _run(self, rows: Rows, part: slice | Indices, arithmetic: Arithmetic) -> tuple[Floats, Floats]:
        in_logs = arithmetic is Arithmetic.LOGS
        tree = self._tree
        times = np.add if in_logs else np.multiply
        messages: dict[Bucket, Floats] = {}
        conditionals: dict[Bucket, Floats] = {}
        for step in self._steps:
            checkpoint()
            bucket = step.bucket
            inputs = [
                expand(gather(same, rows, part, arithmetic), hidden, bucket.clique)
                for hidden, same in step.compiled.items()
            ]
            inputs += [expand(messages.pop(child), child.separator, bucket.clique) for child in step.children]
            *smaller, largest = sorted(inputs, key=lambda values: values.size)
            if smaller and not in_logs and not step.needed_downward:
                # Only the sum is wanted, so the widest product need never be stored.
                messages[bucket] = np.einsum("i...,i...->...", reduce(times, smaller), largest)
                continue
            product = reduce(times, [*smaller, largest])
            if bucket is tree.root:
                product = product.reshape(-1, product.shape[-1]).astype(float, copy=False)
            if in_logs:
                conditional, messages[bucket] = log_normalise(product)
            else:
                messages[bucket] = total = product.sum(axis=0)
                if step.needed_downward:
                    conditional = product / np.where(total > 0, total, 1)
            if step.needed_downward:
                conditionals[bucket] = conditional
        log_evidence = messages[tree.root] if in_logs else np.log(messages[tree.root])
        return self._read(conditionals), log_evidence

    def _read(self, conditionals: dict[Bucket, Floats]) -> Floats:
        tree = self._tree
        root = conditionals.pop(tree.root)
        if len(self._scopes) == 1:
            return root
        beliefs = {b: belief for b, belief in tree.beliefs(conditionals, root[0]) if b in self._homes}
        return np.vstack(
            [
                sum_to(beliefs[home], home.clique, scope).reshape(tree.size(scope), -1)
                for home, scope in zip(self._homes, self._scopes, strict=True)
            ]
        )


def _unsafe(log_evidence: Floats, arithmetic: Arithmetic) -> Flags:
    return ~((log_evidence > math.log(arithmetic.value)) & (log_evidence < math.inf))
