"""The bucket tree of one elimination (Dechter 1999), sized before any table is touched."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from workup.inference.cancelling import checkpoint
from workup.inference.factors import Scope, expand, sum_to
from workup.inference.ordering import elimination_order
from workup.model.arrays import Floats
from workup.model.errors import TooLarge

MOST_ENTRIES = 50_000_000
"""Table entries in one elimination: with the working copies, about 1.5 GB at the worst."""


@dataclass(eq=False)
class Bucket:
    """Multiplies its factors and its children's messages over `clique`, and sums out the first variable."""

    clique: Scope = ()
    factors: list[int] = field(default_factory=list)
    children: list["Bucket"] = field(default_factory=list)

    @property
    def separator(self) -> Scope:
        return self.clique[1:]


class BucketTree:
    """`buckets` are in elimination order. `root` sums nothing out: its clique is `joint_with`."""

    def __init__(
        self,
        scopes: Sequence[Scope],
        sizes: Mapping[str, int],
        joint_with: Scope = (),
        queries: Sequence[Scope] = (),
    ) -> None:
        names = list(dict.fromkeys(name for scope in (*scopes, joint_with) for name in scope))
        number = {name: i for i, name in enumerate(names)}
        shapes = dict.fromkeys(tuple(number[n] for n in scope) for scope in (*scopes, *queries, joint_with))
        order = elimination_order(
            tuple(shapes),
            tuple(sizes[name] for name in names),
            frozenset(number[name] for name in joint_with),
        )
        self.joint_with = joint_with
        self._sizes = sizes
        self._homes: dict[Scope, Bucket] = {}
        self._rank = {name: rank for rank, name in enumerate([*(names[i] for i in order), *joint_with])}
        self.buckets = [Bucket() for _ in order]
        self.root = Bucket(joint_with)
        members: dict[Bucket, set[str]] = {bucket: set() for bucket in (*self.buckets, self.root)}
        for index, scope in enumerate(scopes):
            self.home(scope).factors.append(index)
        for scope in (*scopes, *queries):
            members[self.home(scope)].update(scope)
        for bucket in self.buckets:
            bucket.clique = self.ordered(members[bucket])
            parent = self.home(bucket.separator)
            parent.children.append(bucket)
            members[parent].update(bucket.separator)
        self.entries = sum(self.size(bucket.clique) for bucket in (*self.buckets, self.root))
        check_entries(self.entries)

    def home(self, scope: Scope) -> Bucket:
        """The bucket whose clique covers a factor's or a query's scope."""
        if scope not in self._homes:
            first = min([self._rank[name] for name in scope], default=len(self.buckets))
            self._homes[scope] = self.buckets[first] if first < len(self.buckets) else self.root
        return self._homes[scope]

    def ordered(self, names: Scope | set[str]) -> Scope:
        return tuple(sorted(names, key=self._rank.__getitem__))

    def size(self, scope: Scope) -> int:
        return math.prod([self._sizes[name] for name in scope])

    def with_root(self, scope: Scope) -> Scope:
        return _ending_in(scope, self.joint_with)

    def beliefs(self, conditionals: Mapping[Bucket, Floats], root: Floats) -> Iterator[tuple[Bucket, Floats]]:
        """The downward pass: each bucket's posterior over `with_root(clique)`.

        `conditionals` hold P(first variable | separator); branches without one are skipped.
        """
        waiting = [(self.root, root)]
        while waiting:
            checkpoint()
            bucket, belief = waiting.pop()
            if bucket is not self.root:
                conditional = expand(conditionals[bucket], bucket.clique, self.with_root(bucket.clique))
                belief = conditional * belief
            yield bucket, belief
            summed: dict[Scope, Floats] = {}
            for child in bucket.children:
                if child in conditionals:
                    scope = self.with_root(child.separator)
                    if scope not in summed:
                        summed[scope] = sum_to(belief, self.with_root(bucket.clique), scope)
                    waiting.append((child, summed[scope]))


@lru_cache(maxsize=8192)
def _ending_in(scope: Scope, last: Scope) -> Scope:
    return (*(name for name in scope if name not in last), *last)


def check_entries(entries: int, limit: int = MOST_ENTRIES) -> None:
    if entries > limit:
        raise TooLarge(
            f"The network is too wide for exact inference here: it would take tables of about "
            f"10^{math.log10(entries):.0f} entries, and the limit is {limit:,}. "
            "Fewer tests would help, and so would findings on well-connected variables."
        )
