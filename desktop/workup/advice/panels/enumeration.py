"""The expected SDP of every panel. It can fall when a test is added, so no panel can be skipped."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from workup.advice.panels.goal import Goal, Tests
from workup.advice.panels.scoring import PanelFutures
from workup.inference.cancelling import checkpoint
from workup.model.arrays import Floats, Indices, share
from workup.model.losses import Losses

_ALWAYS = 12
"""With up to this many candidates, every panel is scored, however much work that is."""


def every_panel(futures: PanelFutures, candidates: Tests, goal: Goal) -> dict[Tests, float] | None:
    """Scores every affordable panel, and perhaps others. None if that is too slow or futures are sampled."""
    if futures.losses is None:
        return None
    limits = futures.preposterior.limits
    actions, few = len(futures.losses), len(candidates) <= _ALWAYS
    panels = sum(1 for _ in islice(_affordable(candidates, goal, limits.panels), limits.panels + 1))
    if panels > limits.panels:
        return None
    sorting_ops, table_ops = panels * len(futures) * (actions + 2), math.inf
    if 2 ** len(candidates) <= limits.panels:
        lengths = [np.count_nonzero(np.bincount(futures.results[test])) for test in candidates]
        if actions * math.prod(map(int, lengths)) <= limits.panel_entries:
            table_ops = 2 * actions * math.prod(int(length) + 1 for length in lengths)
    if not few and min(sorting_ops, table_ops) > limits.panel_ops:
        return None
    if table_ops < sorting_ops:
        table = _table(futures, futures.losses, candidates)
        return dict(_by_summing(futures.preposterior.losses, table, candidates, 0))
    return dict(_by_sorting(futures, candidates, goal, (), futures.cells(())))


def _affordable(candidates: Tests, goal: Goal, most: int, tests: Tests = ()) -> Iterator[Tests]:
    checkpoint()
    yield tests
    # A panel this large has too many subsets already, and the recursion must not go on.
    if 2 ** len(tests) <= most:
        for index, test in enumerate(candidates):
            if goal.affords((*tests, test)):
                yield from _affordable(candidates[index + 1 :], goal, most, (*tests, test))


def _by_sorting(
    futures: PanelFutures, candidates: Tests, goal: Goal, tests: Tests, cells: Indices
) -> Iterator[tuple[Tests, float]]:
    """For few futures, or few affordable panels: each test added splits the cells."""
    yield tests, futures.score(tests, cells).esdp
    for index, test in enumerate(candidates):
        if goal.affords(more := (*tests, test)):
            yield from _by_sorting(futures, candidates[index + 1 :], goal, more, futures.cells([test], cells))


def _table(futures: PanelFutures, losses: Floats, candidates: Tests) -> Floats:
    """For each action its loss, then its chance of being final; and one axis per candidate."""
    cells, shape = np.zeros(len(futures), dtype=np.intp), []
    for test in candidates:
        shape.append(int((results := futures.cells([test])).max()) + 1)
        cells = cells * shape[-1] + results
    table = np.empty((2, len(losses), math.prod(shape)))
    for action, row in enumerate(losses):
        table[0, action] = np.bincount(cells, row, table.shape[2])
        table[1, action] = np.bincount(cells, futures.weights * (futures.finals == action), table.shape[2])
    return table.reshape(2, len(losses), *shape)


def _by_summing(losses: Losses, table: Floats, tests: Tests, first: int) -> Iterator[tuple[Tests, float]]:
    """Each panel's table is summed from that of a panel with one test more, so most tables are small."""
    checkpoint()
    sums, finals = table.reshape(2, len(losses.actions), -1)
    probabilities = finals.sum(axis=0)
    actions = losses.choose(sums / np.where(probabilities > 0, probabilities, 1))
    standing = finals[actions, np.arange(len(actions))]
    yield tests, float(share(standing.sum(), (probabilities - standing).sum()))
    for index in range(first, len(tests)):
        # Adding slices is much faster than `sum` along a short axis.
        smaller, *rest = np.moveaxis(table, 2 + index, 0)
        for one in rest:
            smaller = smaller + one
        yield from _by_summing(losses, smaller, tests[:index] + tests[index + 1 :], index)
