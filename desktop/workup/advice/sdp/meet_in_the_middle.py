"""Meet in the middle (Horowitz and Sahni 1974): exact α for a binary target with independent blocks of tests.

Each half of the blocks is enumerated. A future's log-odds are the sum of its halves', and the decision is a
step function of them, so one half sorted, with running sums, answers for every entry of the other.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from workup.advice.futures import instantiations
from workup.advice.method import Blocks, Method, partition_blocks
from workup.advice.preposterior import Preposterior
from workup.advice.sdp.result import FinalPosteriors, SdpResult, sdp_result
from workup.advice.stop_rules import Beliefs
from workup.inference.cancelling import checkpoint
from workup.inference.factors import log_normalise
from workup.model.arrays import Floats, Indices
from workup.model.losses import TIE, Losses

_CERTAIN = 1e6
"""Stands for infinite log-odds, which could not be added to their opposite."""


@dataclass(frozen=True)
class _Half:
    """Its joint results, sorted by log-odds; `order` leads back to the enumeration."""

    tests: list[str]
    order: Indices
    log_odds: Floats
    likelihoods: Floats
    """P(results | each state of the target)."""


def sdp_meet_in_the_middle(preposterior: Preposterior, final_posteriors: FinalPosteriors) -> SdpResult:
    sides = partition_blocks(preposterior)
    assert sides
    losses, prior = preposterior.losses, preposterior.current.belief
    left, right = (_enumerated(preposterior, blocks) for blocks in sides)
    cuts, zones = _steps(losses)
    cuts = cuts - (math.log(prior[0]) - math.log(prior[1]))
    alpha = np.zeros((len(losses.actions), len(preposterior.probabilities)))
    for half, other in ((left, right), (right, left)):
        by_state = np.zeros((len(losses.actions), 2))
        for within, action in zip(_zone_likelihoods(half, other, cuts), zones, strict=True):
            checkpoint()
            mass = prior[:, None] * half.likelihoods * within
            by_state[action] += mass.sum(axis=1)
            in_order = np.empty(len(half.order))
            in_order[half.order] = mass.sum(axis=0)
            for test in half.tests:
                by_result = in_order.reshape(preposterior.network.sizes[test], -1)
                alpha[action, preposterior.columns[test]] += by_result.sum(axis=1)
                in_order = by_result.sum(axis=0)
    total = by_state.sum()
    beta = by_state.sum(axis=1) / total
    saved = max(0.0, float(((losses.matrix[preposterior.current.action] - losses.matrix) * by_state).sum()))
    # No future goes further than those of the lowest and the highest log-odds.
    ends = sum(half.log_odds[half.likelihoods.any(axis=0)][[0, -1]] for half in (left, right))
    extremes = log_normalise(np.log(prior)[:, None] + [ends, np.zeros(2)])[0]
    crossed = preposterior.objective.rule.crossed(Beliefs(preposterior.case.setup, extremes))
    final_posteriors = replace(final_posteriors, can_cross=bool(crossed.any()))
    count = len(left.order) * len(right.order)
    return sdp_result(
        preposterior, Method.MEET_IN_THE_MIDDLE, count, alpha / total, beta, saved, final_posteriors
    )


def _zone_likelihoods(half: _Half, other: _Half, cuts: Floats) -> Iterator[Floats]:
    """Zone by zone, for each entry of `half`: the likelihood that `other` brings the log-odds into it."""
    running = np.zeros((2, len(other.order) + 1))
    np.cumsum(other.likelihoods, axis=1, out=running[:, 1:])
    start: Indices = np.zeros(1, dtype=np.intp)
    for cut in cuts:
        stop = np.searchsorted(other.log_odds, cut - half.log_odds)
        yield running.take(stop, axis=1) - running.take(start, axis=1)
        start = stop
    # The last zone is summed from its half end: as a difference from 1, a rare flip would round to nothing.
    np.cumsum(other.likelihoods[:, ::-1], axis=1, out=running[:, 1:])
    yield running.take(len(other.order) - start, axis=1)


def _enumerated(preposterior: Preposterior, blocks: Blocks) -> _Half:
    likelihoods, log_odds = np.ones((2, 1)), np.zeros(1)
    for block in reversed(blocks):
        table = _block_likelihoods(preposterior, block)
        logs = np.log(table, out=np.full_like(table, -_CERTAIN), where=table > 0)
        likelihoods = (table[:, :, None] * likelihoods[:, None, :]).reshape(2, -1)
        log_odds = np.add.outer(logs[0] - logs[1], log_odds).reshape(-1)
    order = np.argsort(log_odds)
    # Unlike indexing, `take` keeps each row contiguous, which makes sums over it several times faster.
    likelihoods = likelihoods.take(order, axis=1)
    return _Half([test for block in blocks for test in block], order, log_odds[order], likelihoods)


def _block_likelihoods(preposterior: Preposterior, block: tuple[str, ...]) -> Floats:
    if len(block) == 1:
        joint = preposterior.joint[:, preposterior.columns[block[0]]]
        return np.asarray(joint / joint.sum(axis=1, keepdims=True))
    # The target is solved for like a test, in logarithms: one of its states may be too unlikely for a float.
    given = (*preposterior.losses.targets, *block)
    states = [np.arange(preposterior.network.sizes[name]) for name in given]
    solver = preposterior.case.inference.over_futures(preposterior.losses.scopes, given)
    _, log_evidence = solver.solve(instantiations(states, 0, math.prod(map(len, states))))
    return log_normalise(log_evidence.reshape(2, -1).T)[0].T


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
