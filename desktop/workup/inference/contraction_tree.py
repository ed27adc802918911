"""An elimination rewritten as contractions of few tables each, planned from shapes alone.

A bucket sums out one variable and forms its whole clique. A contraction sums out every variable that no other
table has, and a large one is a matrix product, which forms no clique.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, islice

from workup.inference.cancelling import checkpoint
from workup.inference.compiled_factors import CompiledFactor
from workup.inference.factors import Scope
from workup.inference.ordering import varied_orders

SMALL_CLIQUE = 512
"""Up to here, any number of tables are multiplied entry by entry in one contraction."""
_FEW_ROWS = 64
_MANY_ROWS = 1024
"""A node that can take this many values is seldom the same in two futures, so sharing saves nothing."""
_MOST_COMPARED = 12
"""Tables among which the best pair is looked for, so that thousands take linear time."""
_MOST_ORDERS = 32
_OPS_TO_PLAN_A_TABLE = 1_000_000
"""One more order is tried for each this many ops per table. Planning it takes a tenth of their time."""
MATRIX_SPEED = 16
"""Multiplications of a matrix product that take as long as touching one entry."""


@dataclass(eq=False)
class ContractionNode:
    """A compiled table, or the product of `inputs` summed to `scope`."""

    scope: Scope
    rows: int
    """How many different values it can take over the futures."""
    factor: CompiledFactor | None = None
    inputs: tuple["ContractionNode", ...] = ()
    ops: int = 0
    """The ops to work out one of those values."""

    @property
    def clique(self) -> Scope:
        return _union(self.inputs)


def _union(nodes: Iterable[ContractionNode]) -> Scope:
    return tuple(dict.fromkeys(name for node in nodes for name in node.scope))


class ContractionTree:
    """`nodes` are the contractions, each after its inputs. The last gives the joint over `kept`."""

    def __init__(
        self, factors: Sequence[CompiledFactor], order: Sequence[str], kept: Scope, sizes: Mapping[str, int]
    ) -> None:
        self._sizes = sizes
        self.nodes: list[ContractionNode] = []
        leaves = [ContractionNode(factor.hidden, len(factor.logs), factor) for factor in factors]
        self._open: dict[ContractionNode, None] = dict.fromkeys(leaves)
        self._uses = Counter([*kept, *(name for leaf in leaves for name in leaf.scope)])
        self._absorb_nested([leaf for leaf in leaves if not set(leaf.scope) <= set(kept)])
        for name in order:
            checkpoint()
            if self._uses[name]:
                self._eliminate([node for node in self._open if name in node.scope])
        self._eliminate(list(self._open))

    def size(self, scope: Iterable[str]) -> int:
        return math.prod([self._sizes[name] for name in scope])

    def ops(self, futures: int) -> int:
        """An upper bound on the ops for a batch of this size."""
        return sum(node.ops * min(node.rows, futures) for node in self.nodes)

    def _absorb_nested(self, leaves: list[ContractionNode]) -> None:
        """Tables of few rows join the smallest that covers them, so that their variables can go early."""
        leaves.sort(key=lambda leaf: self.size(leaf.scope))
        for place, leaf in enumerate(leaves):
            names = set(leaf.scope)
            for other in range(place + 1, min(place + _MOST_COMPARED, len(leaves))):
                if leaves[other].rows * leaf.rows <= _FEW_ROWS and names.issubset(leaves[other].scope):
                    leaves[other] = self._contract([leaves[other], leaf])
                    break

    def _eliminate(self, nodes: list[ContractionNode]) -> None:
        while len(nodes) > 2 and self.size(_union(nodes)) > SMALL_CLIQUE:
            nodes.sort(key=lambda node: self.size(node.scope))
            pair = min(combinations(nodes[:_MOST_COMPARED], 2), key=self._work)
            nodes = [*(node for node in nodes if node not in pair), self._contract(pair)]
        self._contract(nodes)

    def _work(self, pair: Sequence[ContractionNode]) -> int:
        return self.size(_union(pair)) * min(math.prod(node.rows for node in pair), _MANY_ROWS)

    def _contract(self, inputs: Sequence[ContractionNode]) -> ContractionNode:
        for node in inputs:
            del self._open[node]
            self._uses.subtract(node.scope)
        clique = _union(inputs)
        scope = tuple(name for name in clique if self._uses[name])
        self._uses.update(scope)
        entries = self.size(clique)
        if entries <= SMALL_CLIQUE:
            ops = entries * len(inputs)
        else:
            ops = entries // MATRIX_SPEED + self.size(scope) + sum(self.size(one.scope) for one in inputs)
        node = ContractionNode(scope, math.prod(one.rows for one in inputs), None, tuple(inputs), ops)
        self._open[node] = None
        self.nodes.append(node)
        return node


def cheapest_tree(
    factors: Sequence[CompiledFactor], order: Sequence[str], kept: Scope, sizes: Mapping[str, int]
) -> ContractionTree:
    """The cheapest tree from a few elimination orders, since the best for buckets is seldom the best here."""
    best = ContractionTree(factors, order, kept, sizes)
    tries = min(best.ops(_MANY_ROWS) // (_OPS_TO_PLAN_A_TABLE * len(factors)), _MOST_ORDERS)
    for tree in islice(varied_trees(factors, [*order, *kept], kept, sizes), tries):
        best = min(best, tree, key=lambda one: one.ops(_MANY_ROWS))
    return best


def varied_trees(
    factors: Sequence[CompiledFactor], names: Sequence[str], kept: Scope, sizes: Mapping[str, int]
) -> Iterator[ContractionTree]:
    """One for each of the endless `varied_orders` of these variables."""
    number = {name: i for i, name in enumerate(names)}
    scopes = tuple(tuple(number[name] for name in factor.hidden) for factor in factors)
    orders = varied_orders(
        scopes, tuple(sizes[name] for name in names), frozenset(number[name] for name in kept)
    )
    for _, order in orders:
        yield ContractionTree(factors, [names[i] for i in order], kept, sizes)
