"""Where each node goes. Knows nothing of Qt, and runs on the worker."""

from collections.abc import Sequence
from graphlib import TopologicalSorter

import numpy as np

from workup.inference.cancelling import checkpoint
from workup.model.arrays import Floats

Edge = tuple[int, int]
Position = tuple[float, float]

NODE_WIDTH, NODE_HEIGHT = 128, 36
_ACROSS, _DOWN = NODE_WIDTH + 14, NODE_HEIGHT + 10
"""The least distances between centres."""
_LAYER_GAP = 14
_WIDEST_SHAPE = 2.4
"""Width over height; about that of the room in the window."""
_MOST_EDGES, _MOST_BENDS = 700, 8_000
"""fast-sugiyama holds the interpreter's lock, so past these it would stall the window even from a worker."""
_FARTHEST = 1e7


def place(positions: Sequence[Position | None], edges: Sequence[Edge]) -> Floats:
    """The centre of each node, so that none overlap. `positions` count if every node has one."""
    if None not in positions:
        given = np.array(positions, dtype=float)
        # Some programs write the same position for every node.
        if (np.abs(given) < _FARTHEST).all() and 2 * len(np.unique(given, axis=0)) > len(given) > 1:
            return _spread(given)
    parents: list[list[int]] = [[] for _ in positions]
    for parent, child in edges:
        parents[child].append(parent)
    depths = _depths(parents)
    bends = sum(depths[child] - depths[parent] for parent, child in edges)
    if edges and len(edges) <= _MOST_EDGES and bends <= _MOST_BENDS:
        return _folded(_sugiyama_slots(len(positions), edges))
    return _folded(_under_parents(depths, parents))


def _spread(given: Floats) -> Floats:
    """Scales the drawing until most nodes are clear, and moves the rest down: one close pair costs little."""
    distinct = np.unique(given, axis=0) / (_ACROSS, _DOWN)
    sample = distinct[:: 1 + len(distinct) // 200]
    nearest = [np.partition(np.abs(distinct - point).max(axis=1), 1)[1] for point in sample]
    centres: Floats = given * (1.05 / max(float(np.quantile(nearest, 0.2)), 1e-9))
    order = np.argsort(centres[:, 1], kind="stable")
    x, y = centres[order].T.copy()
    for index in range(1, len(order)):
        checkpoint()
        above = y[:index][np.abs(x[:index] - x[index]) < _ACROSS]
        y[index] = max(y[index], above.max(initial=-np.inf) + _DOWN)
    centres[order, 1] = y
    return centres


def _depths(parents: list[list[int]]) -> list[int]:
    depths = [0] * len(parents)
    for node in TopologicalSorter(dict(enumerate(parents))).static_order():
        depths[node] = 1 + max((depths[parent] for parent in parents[node]), default=-1)
    return depths


def _sugiyama_slots(count: int, edges: Sequence[Edge]) -> list[tuple[float, int]]:
    """Each node's column and layer, with few crossings. Unconnected parts lie side by side."""
    from fast_sugiyama import from_edges

    slots: dict[int, tuple[float, int]] = {}
    left = 0.0
    for points, *_ in from_edges(list(edges), vertex_spacing=100, transpose=False):
        # The others are bends in long edges.
        placed = {node: point for node, point in points if isinstance(node, int) and node < count}
        first = min(x for x, _ in placed.values())
        layers = {y: layer for layer, y in enumerate(sorted({y for _, y in placed.values()}, reverse=True))}
        slots |= {node: (left + (x - first) / 100, layers[y]) for node, (x, y) in placed.items()}
        left = max(slots[node][0] for node in placed) + 1
    alone = [node for node in range(count) if node not in slots]
    slots |= {node: (left + index, 0) for index, node in enumerate(alone)}
    return [slots[node] for node in range(count)]


def _under_parents(depths: list[int], parents: list[list[int]]) -> list[tuple[float, int]]:
    """One quick pass: each layer is centred, in the order of its nodes' parents."""
    columns = [0.0] * len(depths)
    for layer in _layers(depths):
        layer.sort(key=lambda node: sum(columns[p] for p in parents[node]) / max(len(parents[node]), 1))
        for index, node in enumerate(layer):
            columns[node] = index - (len(layer) - 1) / 2
    return list(zip(columns, depths, strict=True))


def _layers(depths: Sequence[int]) -> list[list[int]]:
    layers: list[list[int]] = [[] for _ in range(max(depths) + 1)]
    for node, depth in enumerate(depths):
        layers[depth].append(node)
    return layers


def _folded(slots: list[tuple[float, int]]) -> Floats:
    """Narrows a long ribbon to the window's shape. Nodes that then collide go to further rows."""
    columns = np.array([column for column, _ in slots])
    layers = [sorted(layer, key=lambda node: slots[node][0]) for layer in _layers([d for _, d in slots])]
    centres = np.zeros((len(slots), 2))
    centres[:, 0] = columns * (_ACROSS + 1)
    while True:
        checkpoint()
        x, top = centres[:, 0].tolist(), 0
        for layer in layers:
            ends: list[float] = []
            for node in layer:
                row = next((row for row, end in enumerate(ends) if x[node] - end >= _ACROSS), len(ends))
                ends[row : row + 1] = [x[node]]
                centres[node, 1] = top + row * _DOWN
            top += len(ends) * _DOWN + _LAYER_GAP * min(len(ends), 4)
        if np.ptp(centres[:, 0]) <= max(_WIDEST_SHAPE * top, 5.1 * _ACROSS):
            return centres
        centres[:, 0] *= 0.85
