"""Greedy elimination orders: min-fill, weighted min-fill and min-weight (Kjærulff 1990).

Variables are integers here: sets of them iterate in the same order in every process, which sets of
strings do not, and the same seed must give the same futures.
"""

import heapq
import math
import random
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import cycle

from workup.inference.cancelling import checkpoint

_Graph = list[set[int]]
_Heuristic = Callable[[_Graph, tuple[int, ...], int], tuple[float, float]]

_CHEAP_ENOUGH = 300_000
"""Below this many table entries, trying another order costs more than it could save."""
_HUB = 48
"""A variable with more neighbours cannot be eliminated yet, so it is not worth scoring."""


@lru_cache(maxsize=64)
def elimination_order(
    scopes: tuple[tuple[int, ...], ...], sizes: tuple[int, ...], keep: frozenset[int]
) -> tuple[int, ...]:
    """The cheapest of a few greedy orders over all variables but `keep`."""
    tried = []
    for heuristic in (min_fill, weighted_min_fill, min_weight):
        tried.append(_greedy(scopes, sizes, keep, heuristic))
        if tried[-1][0] < _CHEAP_ENOUGH:
            break
    return min(tried)[1]


def varied_orders(
    scopes: tuple[tuple[int, ...], ...], sizes: tuple[int, ...], keep: frozenset[int]
) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Endless greedy orders with their table entries. Each score is scaled by a random factor from 1 to 2."""
    rng = random.Random(0)
    for heuristic in cycle((weighted_min_fill, min_weight, weighted_min_fill, min_fill)):
        noise = [rng.uniform(1, 2) for _ in sizes]
        yield _greedy(scopes, sizes, keep, partial(_scaled, heuristic, noise))


def _scaled(
    heuristic: _Heuristic, noise: list[float], graph: _Graph, sizes: tuple[int, ...], variable: int
) -> tuple[float, float]:
    score, tie_break = heuristic(graph, sizes, variable)
    return score * noise[variable], tie_break


def _table_size(graph: _Graph, sizes: tuple[int, ...], variable: int) -> int:
    return sizes[variable] * math.prod([sizes[other] for other in graph[variable]])


def min_fill(graph: _Graph, sizes: tuple[int, ...], variable: int) -> tuple[float, float]:
    around = graph[variable]
    return sum([len(around - graph[other]) - 1 for other in around]), _table_size(graph, sizes, variable)


def weighted_min_fill(graph: _Graph, sizes: tuple[int, ...], variable: int) -> tuple[float, float]:
    around = graph[variable]
    fill = sum([sizes[a] * sizes[b] for a in around for b in around - graph[a] if b > a])
    return fill, _table_size(graph, sizes, variable)


def min_weight(graph: _Graph, sizes: tuple[int, ...], variable: int) -> tuple[float, float]:
    return _table_size(graph, sizes, variable), 0


def _greedy(
    scopes: tuple[tuple[int, ...], ...], sizes: tuple[int, ...], keep: frozenset[int], heuristic: _Heuristic
) -> tuple[int, tuple[int, ...]]:
    """The order's table entries, and the order."""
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
    order, ops = [], 0
    while queue:
        value, variable = heapq.heappop(queue)
        if scores.get(variable) != value:
            continue
        checkpoint()
        del scores[variable]
        order.append(variable)
        ops += _table_size(graph, sizes, variable)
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
    return ops, tuple(order)
