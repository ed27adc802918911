"""The expected SDP of every panel. It can fall when a test is added, so no panel can be skipped."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from workup.advice.panels.futures import MOST_KEPT, PanelFutures
from workup.advice.panels.goal import Goal, Tests
from workup.inference.cancelling import checkpoint
from workup.model.arrays import Floats, Indices, share
from workup.model.losses import Losses

_ALWAYS = 12
"""Candidates that are gone through whatever it takes."""
_MOST_PANELS = 1 << 14
_PRICE = 3e8
"""Table entries: a few seconds."""


def every_panel(futures: PanelFutures, candidates: Tests, goal: Goal) -> dict[Tests, float] | None:
    """At least all the affordable ones; None if that takes too long, or the futures are a sample."""
    if futures.losses is None:
        return None
    actions, few = len(futures.losses), len(candidates) <= _ALWAYS
    panels = sum(1 for _ in islice(_affordable(candidates, goal), _MOST_PANELS + 1))
    if panels > _MOST_PANELS:
        return None
    sorting_price, table_price = panels * len(futures) * (actions + 2), math.inf
    if 2 ** len(candidates) <= _MOST_PANELS:
        lengths = [np.count_nonzero(np.bincount(futures.results[test])) for test in candidates]
        if actions * math.prod(map(int, lengths)) <= MOST_KEPT:
            table_price = 2 * actions * math.prod(int(length) + 1 for length in lengths)
    if not few and min(sorting_price, table_price) > _PRICE:
        return None
    if table_price < sorting_price:
        table = _table(futures, futures.losses, candidates)
        return dict(_by_summing(futures.outlook.losses, table, candidates, 0))
    return dict(_by_sorting(futures, candidates, goal, (), futures.cells(())))


def _affordable(candidates: Tests, goal: Goal, tests: Tests = ()) -> Iterator[Tests]:
    checkpoint()
    yield tests
    # A panel this large has too many subsets already, and the recursion must not go on.
    if 2 ** len(tests) <= _MOST_PANELS:
        for index, test in enumerate(candidates):
            if goal.affords((*tests, test)):
                yield from _affordable(candidates[index + 1 :], goal, (*tests, test))


def _by_sorting(
    futures: PanelFutures, candidates: Tests, goal: Goal, tests: Tests, cells: Indices
) -> Iterator[tuple[Tests, float]]:
    """For few futures, or few affordable panels: each test added splits the cells."""
    yield tests, futures.worth(tests, cells).esdp
    for index, test in enumerate(candidates):
        if goal.affords(more := (*tests, test)):
            yield from _by_sorting(futures, candidates[index + 1 :], goal, more, futures.cells([test], cells))


def _table(futures: PanelFutures, losses: Floats, candidates: Tests) -> Floats:
    """For each action its loss, then its chance of being final; and one axis per candidate."""
    cells, shape = np.zeros(len(futures), dtype=np.intp), []
    for test in candidates:
        shape.append(int((own := futures.cells([test])).max()) + 1)
        cells = cells * shape[-1] + own
    table = np.empty((2, len(losses), math.prod(shape)))
    for action, row in enumerate(losses):
        table[0, action] = np.bincount(cells, row, table.shape[2])
        table[1, action] = np.bincount(cells, futures.weights * (futures.finals == action), table.shape[2])
    return table.reshape(2, len(losses), *shape)


def _by_summing(losses: Losses, table: Floats, tests: Tests, first: int) -> Iterator[tuple[Tests, float]]:
    """Each panel's table is summed from that of a panel with one test more, so most tables are small."""
    checkpoint()
    sums, finals = table.reshape(2, len(losses.actions), -1)
    chances = finals.sum(axis=0)
    actions = losses.choose(sums / np.where(chances > 0, chances, 1))
    standing = finals[actions, np.arange(len(actions))]
    yield tests, float(share(standing.sum(), (chances - standing).sum()))
    for index in range(first, len(tests)):
        # Adding slices is much faster than `sum` along a short axis.
        smaller, *rest = np.moveaxis(table, 2 + index, 0)
        for one in rest:
            smaller = smaller + one
        yield from _by_summing(losses, smaller, tests[:index] + tests[index + 1 :], index)
