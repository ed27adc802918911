"""Futures that rule out nearly every diagnosis: bits find the few left, and only those are weighed."""

from collections.abc import Sequence

import numpy as np

from workup.inference.cancelling import checkpoint
from workup.inference.factors import LOG_TINY
from workup.inference.lookups import Lookup, Rows
from workup.model.arrays import Floats, Indices, pick

FEW = 8
"""It pays when at most one state in this many survives."""
_PROBE = 64


def solve_survivors(lookups: Sequence[Lookup], rows: Rows, beliefs: Floats, log_chances: Floats) -> bool:
    """Fills in zeroed `beliefs` and `log_chances`, or returns False if too many states survive.

    Each table must be over the one variable of `beliefs`, or over none.
    """
    width, count = beliefs.shape
    telling = [lookup for lookup in lookups if lookup.logs.shape[1] > 1]
    for tried in (min(_PROBE, count), count):
        futures, states = np.divmod(_survivors(telling, rows, tried, width), width)
        if len(futures) * FEW > tried * width:
            return False
    logs = np.zeros(len(futures))
    for lookup in lookups:
        checkpoint()
        entries = states if lookup.logs.shape[1] > 1 else np.zeros_like(states)
        if (wanted := rows[lookup]) is not None:
            entries = entries + pick(wanted, futures) * np.intp(lookup.logs.shape[1])
        logs += pick(lookup.logs.reshape(-1), entries)
    possible = logs > -np.inf
    futures, states, logs = futures[possible], states[possible], logs[possible]
    top = np.full(count, -np.inf)
    np.maximum.at(top, futures, logs)
    weights = np.exp(np.maximum(logs - top[futures], LOG_TINY))
    totals = np.bincount(futures, weights, count)
    beliefs[states, futures] = weights / totals[futures]
    log_chances[:] = top + np.log(np.maximum(totals, 1))
    return True


def _survivors(telling: Sequence[Lookup], rows: Rows, count: int, width: int) -> Indices:
    """Places in a table of the first `count` futures by states."""
    alive = np.full((count, -(-width // 64)), ~np.uint64(0))
    for lookup in telling:
        checkpoint()
        wanted = rows[lookup]
        alive &= lookup.support if wanted is None else lookup.support.take(wanted[:count], axis=0)
    return np.flatnonzero(np.unpackbits(alive.view(np.uint8), axis=1, count=width).view(bool))
