"""Meet in the middle: exact α for a two-state target whose tests fall into independent blocks.

Each half of the blocks is listed. A future's log-odds are the sum of its halves', and the decision is a step
function of the log-odds, so one half sorted, with running sums, answers for every entry of the other.
"""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from workup.advice.futures import all_results
from workup.advice.intervals import Estimate
from workup.advice.outlook import Outlook
from workup.advice.tally import Endings, Method, Tally, same_decision, with_bystanders
from workup.inference.cancelling import checkpoint
from workup.inference.relevance import blocks_given
from workup.inference.solver import Solver
from workup.model.arrays import Floats, Indices
from workup.model.losses import TIE, Losses

MOST_IN_A_HALF = 1 << 21
_CERTAIN = 1e6
"""Stands for infinite log-odds, which could not be added to their opposite."""

Blocks = list[tuple[str, ...]]


def halves(outlook: Outlook) -> tuple[Blocks, Blocks] | None:
    """Two halves of about equal size, or None if the method does not apply."""
    targets, sizes = outlook.losses.targets, outlook.network.sizes
    if len(outlook.losses.scopes) > 1 or len(targets) != 1 or sizes[targets[0]] != 2:
        return None
    blocks = blocks_given(outlook.network, outlook.case.findings, targets[0], outlook.bearing)
    counts = {block: math.prod(sizes[test] for test in block) for block in blocks}
    sides: tuple[Blocks, Blocks] = ([], [])
    totals = [1, 1]
    for block in sorted(blocks, key=counts.__getitem__, reverse=True):
        side = totals.index(min(totals))
        sides[side].append(block)
        totals[side] *= counts[block]
        if totals[side] > MOST_IN_A_HALF:
            return None
    return sides if all(sides) else None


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
        running = np.concatenate([np.zeros((2, 1)), np.cumsum(other.likelihoods, axis=1)], axis=1)
        below = np.zeros((2, 1))
        for cut, action in zip([*cuts, math.inf], zones, strict=True):
            checkpoint()
            up_to = running.take(np.searchsorted(other.log_odds, cut - own.log_odds), axis=1)
            mass = prior[:, None] * own.likelihoods * (up_to - below)
            below = up_to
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
    else:
        states = [np.arange(outlook.network.sizes[test]) for test in block]
        solver = Solver(outlook.network, outlook.case.findings, outlook.losses.scopes, block)
        beliefs, log_chances = solver.solve(all_results(states, 0, math.prod(map(len, states))))
        joint = beliefs * np.exp(log_chances - outlook.posterior.log_evidence)
    return np.asarray(joint / joint.sum(axis=1, keepdims=True))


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
