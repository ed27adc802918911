"""Meet in the middle: exact α for a two-state target whose tests fall into independent blocks.

Each half of the blocks is listed. A future's log-odds are the sum of its halves', and the decision is a step
function of the log-odds, so one half sorted, with running sums, answers for every entry of the other.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from workup.advice.futures import all_results
from workup.advice.intervals import Estimate
from workup.advice.outlook import Outlook
from workup.advice.tally import Endings, Method, Tally, same_decision, with_bystanders
from workup.inference.cancelling import checkpoint
from workup.inference.factors import log_normalise
from workup.inference.relevance import blocks_given
from workup.inference.solver import Solver
from workup.model.arrays import Floats, Indices
from workup.model.losses import TIE, Losses

MOST_IN_A_HALF = 1 << 21
_BLOCKS_PRICE = 8e9
"""Table entries for solving the blocks of several tests: some seconds."""
_CERTAIN = 1e6
"""Stands for infinite log-odds, which could not be added to their opposite."""

Blocks = list[tuple[str, ...]]


def halves(outlook: Outlook) -> tuple[Blocks, Blocks] | None:
    """Two halves of about equal size, or None if the method does not apply."""
    target, sizes = outlook.losses.sole_target, outlook.network.sizes
    if target is None or sizes[target] != 2:
        return None
    blocks = blocks_given(outlook.network, outlook.case.findings, target, outlook.bearing)
    counts = {block: math.prod(sizes[test] for test in block) for block in blocks}
    sides: tuple[Blocks, Blocks] = ([], [])
    totals = [1, 1]
    for block in sorted(blocks, key=counts.__getitem__, reverse=True):
        side = totals.index(min(totals))
        sides[side].append(block)
        totals[side] *= counts[block]
        if totals[side] > MOST_IN_A_HALF:
            return None
    solved = 2 * sum(count for block, count in counts.items() if len(block) > 1)
    return sides if all(sides) and solved * outlook.solver.price <= _BLOCKS_PRICE else None


@dataclass(frozen=True)
class _Half:
    """Its joint results, sorted by log-odds; `order` leads back to the listing."""

    tests: list[str]
    order: Indices
    log_odds: Floats
    likelihoods: Floats
    """P(results | each state of the target)."""


def meet(outlook: Outlook, sides: tuple[Blocks, Blocks], endings: Endings) -> Tally:
    losses, prior = outlook.losses, outlook.verdict.belief
    left, right = (_listed(outlook, blocks) for blocks in sides)
    cuts, zones = _steps(losses)
    cuts = cuts - (math.log(prior[0]) - math.log(prior[1]))
    alpha = np.zeros((len(losses.actions), len(outlook.chances)))
    for own, other in ((left, right), (right, left)):
        by_state = np.zeros((len(losses.actions), 2))
        for within, action in zip(_zone_likelihoods(own, other, cuts), zones, strict=True):
            checkpoint()
            mass = prior[:, None] * own.likelihoods * within
            by_state[action] += mass.sum(axis=1)
            in_listing = np.empty(len(own.order))
            in_listing[own.order] = mass.sum(axis=0)
            for test in own.tests:
                by_result = in_listing.reshape(outlook.network.sizes[test], -1)
                alpha[action, outlook.columns[test]] += by_result.sum(axis=1)
                in_listing = by_result.sum(axis=0)
    total = by_state.sum()
    beta = by_state.sum(axis=1) / total
    action = outlook.verdict.action
    return Tally(
        method=Method.MEET_IN_THE_MIDDLE,
        futures=len(left.order) * len(right.order),
        alpha=with_bystanders(outlook, alpha / total, beta),
        beta=beta,
        sdp=Estimate.exactly(same_decision(beta, action)),
        joint_voi=max(0.0, float(((losses.matrix[action] - losses.matrix) * by_state).sum())),
        endings=endings,
    )


def _zone_likelihoods(own: _Half, other: _Half, cuts: Floats) -> Iterator[Floats]:
    """Zone by zone, for each entry of `own`: the likelihood that `other` brings the log-odds into it."""
    running = np.zeros((2, len(other.order) + 1))
    np.cumsum(other.likelihoods, axis=1, out=running[:, 1:])
    start: Indices = np.zeros(1, dtype=np.intp)
    for cut in cuts:
        stop = np.searchsorted(other.log_odds, cut - own.log_odds)
        yield running.take(stop, axis=1) - running.take(start, axis=1)
        start = stop
    # The last zone is summed from its own end: as a difference from 1, a rare flip would round to nothing.
    np.cumsum(other.likelihoods[:, ::-1], axis=1, out=running[:, 1:])
    yield running.take(len(other.order) - start, axis=1)


def _listed(outlook: Outlook, blocks: Blocks) -> _Half:
    likelihoods, log_odds = np.ones((2, 1)), np.zeros(1)
    for block in reversed(blocks):
        table = _block_likelihoods(outlook, block)
        logs = np.log(table, out=np.full_like(table, -_CERTAIN), where=table > 0)
        likelihoods = (table[:, :, None] * likelihoods[:, None, :]).reshape(2, -1)
        log_odds = np.add.outer(logs[0] - logs[1], log_odds).reshape(-1)
    order = np.argsort(log_odds)
    return _Half([test for block in blocks for test in block], order, log_odds[order], likelihoods[:, order])


def _block_likelihoods(outlook: Outlook, block: tuple[str, ...]) -> Floats:
    if len(block) == 1:
        joint = outlook.joint[:, outlook.columns[block[0]]]
        return np.asarray(joint / joint.sum(axis=1, keepdims=True))
    # The target is solved for like a test, in logarithms: one of its states may be too unlikely for a float.
    given = (*outlook.losses.targets, *block)
    states = [np.arange(outlook.network.sizes[name]) for name in given]
    solver = Solver(outlook.network, outlook.case.findings, outlook.losses.scopes, given)
    _, log_chances = solver.solve(all_results(states, 0, math.prod(map(len, states))))
    return log_normalise(log_chances.reshape(2, -1).T)[0].T


def _steps(losses: Losses) -> tuple[Floats, Indices]:
    """The log-odds of the first state at which the decision changes, and the action in each zone."""
    edges = set()
    for one, other in combinations(losses.matrix, 2):
        if_first, if_second = one - other
        if if_first != if_second:
            # A tie is a band, so the decision changes at one of the band's ends.
            edges |= {(gap * losses.span - if_second) / (if_first - if_second) for gap in (-TIE, TIE)}
    cuts = np.array([0.0, *sorted(edge for edge in edges if 0 < edge < 1), 1.0])
    middles = (cuts[:-1] + cuts[1:]) / 2
    actions = losses.choose(losses.expected(np.array([middles, 1 - middles])))
    changes = np.flatnonzero(np.diff(actions))
    inner = cuts[changes + 1]
    return np.log(inner) - np.log1p(-inner), actions[[0, *(changes + 1)]]
