"""Elimination orders, found from shapes alone.

Variables are integers here: sets of them iterate in the same order in every process, which sets of
strings do not, and the same seed must give the same futures.
"""

import heapq
import math
from collections.abc import Callable
from functools import lru_cache

from workup.inference.cancelling import checkpoint

_Graph = list[set[int]]
_Heuristic = Callable[[_Graph, tuple[int, ...], int], tuple[float, float]]

_CHEAP_ENOUGH = 300_000
"""Table entries below which a second opinion costs more than it could save."""
_HUB = 48
"""A variable with more neighbours cannot be eliminated yet, so it is not worth scoring."""


@lru_cache(maxsize=64)
def elimination_order(
    scopes: tuple[tuple[int, ...], ...], sizes: tuple[int, ...], keep: frozenset[int]
) -> tuple[int, ...]:
    """The cheapest of a few greedy orders over all variables but `keep`."""
    tried = []
    for heuristic in (_least_fill, _least_weighted_fill, _smallest_table):
        tried.append(_greedy(scopes, sizes, keep, heuristic))
        if tried[-1][0] < _CHEAP_ENOUGH:
            break
    return min(tried)[1]


def _table_size(graph: _Graph, sizes: tuple[int, ...], variable: int) -> int:
    return sizes[variable] * math.prod([sizes[other] for other in graph[variable]])


def _least_fill(graph: _Graph, sizes: tuple[int, ...], variable: int) -> tuple[float, float]:
    around = graph[variable]
    return sum([len(around - graph[other]) - 1 for other in around]), _table_size(graph, sizes, variable)


def _least_weighted_fill(graph: _Graph, sizes: tuple[int, ...], variable: int) -> tuple[float, float]:
    around = graph[variable]
    fill = sum([sizes[a] * sizes[b] for a in around for b in around - graph[a] if b > a])
    return fill, _table_size(graph, sizes, variable)


def _smallest_table(graph: _Graph, sizes: tuple[int, ...], variable: int) -> tuple[float, float]:
    return _table_size(graph, sizes, variable), 0


def _greedy(
    scopes: tuple[tuple[int, ...], ...], sizes: tuple[int, ...], keep: frozenset[int], heuristic: _Heuristic
) -> tuple[int, tuple[int, ...]]:
    """The order's price in table entries, and the order."""
    graph: _Graph = [set() for _ in sizes]
    for scope in scopes:
        for variable in scope:
            graph[variable].update(scope)
    for variable, around in enumerate(graph):
        around.discard(variable)

    def score(variable: int) -> tuple[float, float]:
        degree = len(graph[variable])
        return (math.inf, degree) if degree > _HUB else heuristic(graph, sizes, variable)

    scores = {variable: score(variable) for variable in range(len(sizes)) if variable not in keep}
    queue = [(value, variable) for variable, value in scores.items()]
    heapq.heapify(queue)
    order, price = [], 0
    while queue:
        value, variable = heapq.heappop(queue)
        if scores.get(variable) != value:
            continue
        checkpoint()
        del scores[variable]
        order.append(variable)
        price += _table_size(graph, sizes, variable)
        around = graph[variable]
        affected = set(around)
        for other in around:
            graph[other].discard(variable)
            for joined in around - graph[other] - {other}:
                affected |= graph[other] & graph[joined]
                graph[other].add(joined)
        for other in affected:
            if other in scores and (fresh := score(other)) != scores[other]:
                scores[other] = fresh
                heapq.heappush(queue, (fresh, other))
    return price, tuple(order)
