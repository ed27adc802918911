"""Posteriors for many futures at once: one elimination with a batch axis."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise

import numpy as np

from workup.inference.buckets import Bucket, BucketTree
from workup.inference.cancelling import checkpoint
from workup.inference.cores import side_by_side
from workup.inference.factors import Scope, case_factors, expand, log_normalise, sum_to
from workup.inference.fusing import Table, fits, fuse, fuse_nested, split, sum_out_first
from workup.inference.lookups import Lookup, Rows, gather
from workup.inference.survivors import FEW, solve_survivors
from workup.model.arrays import Floats, Indices
from workup.model.findings import Finding
from workup.model.network import Network

_CHUNK_ENTRIES = 3 << 18
"""Entries in a chunk's widest table. More leave the cache; with fewer, threads queue for the interpreter."""
_WORTH_TWO_CORES = 4_000_000
"""Table entries: a millisecond or two."""
_MANY_LOOKUPS = 100
_PROBE = 16
_SAFE = 1e-200
"""No table entry is above 1, so a sum above this has lost nothing that matters to underflow."""


@dataclass
class _Step:
    bucket: Bucket
    lookups: dict[Scope, list[Lookup]]
    children: list[Bucket]
    needed_downward: bool


class Solver:
    """Plans once for a case, then gives the posterior of each scope under any results of `tests`."""

    def __init__(
        self, network: Network, findings: Sequence[Finding], scopes: Sequence[Scope], tests: Sequence[str]
    ) -> None:
        sizes = network.sizes
        asked = tuple(dict.fromkeys(name for scope in scopes for name in scope))
        tables = split(case_factors(network, findings, [*asked, *tests]), tests, asked, sizes)
        self._scopes = scopes
        keep = scopes[0] if len(scopes) == 1 else ()
        self._tree = tree = BucketTree([table.hidden for table in tables], sizes, keep, scopes)
        self._homes = [tree.home(scope) for scope in scopes]
        row_of = {test: row for row, test in enumerate(tests)}
        steps: dict[Bucket, _Step] = {}
        done: dict[Bucket, Table] = {}
        for bucket in (*tree.buckets, tree.root):
            checkpoint()
            own = [*(tables[i] for i in bucket.factors), *(done.pop(c) for c in bucket.children if c in done)]
            children = [child for child in bucket.children if child in steps]
            read = bucket is tree.root or bucket in self._homes
            if not read and not children and fits(own, bucket.clique, sizes):
                done[bucket] = sum_out_first(fuse(own, bucket.clique))
                continue
            lookups: dict[Scope, list[Lookup]] = {}
            for table in fuse_nested(own, bucket.clique, sizes):
                lookups.setdefault(table.hidden, []).append(Lookup(table, row_of))
            downward = read or any(steps[child].needed_downward for child in children)
            steps[bucket] = _Step(bucket, lookups, children, downward)
        self._steps = list(steps.values())
        self._lookups = [one for step in self._steps for same in step.lookups.values() for one in same]
        cliques = [tree.size(bucket.clique) for bucket in steps]
        self._chunk = max(_CHUNK_ENTRIES // max(cliques), min(64, (1 << 24) // sum(cliques)), 1)
        self.price = 2 * sum(cliques) + sum(lookup.logs.shape[1] for lookup in self._lookups)
        """Table entries touched for each future."""
        self._may_rule_out = len(steps) == len(keep) == 1 and tree.size(keep) >= FEW

    def solve(self, results: Indices) -> tuple[Floats, Floats]:
        """For columns of results: their beliefs (see `Losses`), and log P(results, findings).

        An impossible column gets a belief of zeros.
        """
        count = results.shape[1]
        rows = {lookup: lookup.rows(results) for lookup in self._lookups}
        beliefs = np.zeros((sum(map(self._tree.size, self._scopes)), count))
        log_chances = np.empty(count)
        if not (self._may_rule_out and solve_survivors(self._lookups, rows, beliefs, log_chances)):
            middle = count // 2 if count * self.price >= _WORTH_TWO_CORES else 0
            halves = [range(middle), range(middle, count)] if middle else [range(count)]
            side_by_side(lambda half: self._fill(half, rows, beliefs, log_chances), halves)
        return beliefs, log_chances + math.fsum(lookup.log_scale for lookup in self._lookups)

    def _fill(self, futures: range, rows: Rows, beliefs: Floats, log_chances: Floats) -> None:
        # Hundreds of tables underflow for nearly every future, so a first few decide whether to try at all.
        probe = min(_PROBE, self._chunk) if len(self._lookups) > _MANY_LOOKUPS else 0
        edges = dict.fromkeys([futures.start, *futures[probe :: self._chunk], futures.stop])
        in_logs = False
        for start, stop in pairwise(edges):
            checkpoint()
            part = slice(start, stop)
            with np.errstate(all="ignore"):
                beliefs[:, part], log_chances[part] = self._run(rows, part, in_logs)
            unsafe = ~((log_chances[part] > math.log(_SAFE)) & (log_chances[part] < math.inf))
            if unsafe.any() and not in_logs:
                again = start + np.flatnonzero(unsafe)
                beliefs[:, again], log_chances[again] = self._run(rows, again, in_logs=True)
                in_logs = bool(np.isfinite(log_chances[again]).sum() > len(unsafe) / 2)

    def _run(self, rows: Rows, part: slice | Indices, in_logs: bool) -> tuple[Floats, Floats]:
        """Plain products are quick; logarithms are for the few futures where those underflow."""
        tree = self._tree
        times = np.add if in_logs else np.multiply
        messages: dict[Bucket, Floats] = {}
        conditionals: dict[Bucket, Floats] = {}
        for step in self._steps:
            checkpoint()
            bucket = step.bucket
            inputs = [
                *(
                    expand(gather(same, rows, part, in_logs), hidden, bucket.clique)
                    for hidden, same in step.lookups.items()
                ),
                *(expand(messages.pop(child), child.separator, bucket.clique) for child in step.children),
            ]
            *smaller, largest = sorted(inputs, key=lambda values: values.size)
            if smaller and not in_logs and not step.needed_downward:
                # Only the sum is wanted, so the widest product need never be stored.
                messages[bucket] = np.einsum("i...,i...->...", reduce(times, smaller), largest)
                continue
            product = reduce(times, [*smaller, largest])
            if bucket is tree.root:
                product = product.reshape(-1, product.shape[-1])
            if in_logs:
                conditional, messages[bucket] = log_normalise(product)
            else:
                messages[bucket] = total = product.sum(axis=0)
                if step.needed_downward:
                    conditional = product / np.where(total > 0, total, 1)
            if step.needed_downward:
                conditionals[bucket] = conditional
        log_chances = messages[tree.root] if in_logs else np.log(messages[tree.root])
        return self._read(conditionals), log_chances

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
