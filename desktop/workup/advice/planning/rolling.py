"""Follows a policy on every future at once, one level of its tree at a time."""

import math
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from workup.advice.planning.nodes import Choices, Nodes
from workup.advice.planning.policies import Policy, entropy
from workup.advice.planning.population import Population
from workup.advice.stopping import LEVEL_SLACK
from workup.inference.cancelling import checkpoint
from workup.model.arrays import Flags, Floats, Indices

THIN = 150
"""In fewer sampled futures, a greedy choice would follow the noise."""
_ENTRIES_AT_ONCE = 1 << 21


class Level(NamedTuple):
    """The futures that got this far, and for each the decision there, the cost so far and the next test."""

    rows: Indices
    actions: Indices
    spent: Floats
    tests: Indices
    """-1 where the branch ends."""


@dataclass
class Rollout:
    """One entry per future."""

    costs: Floats
    doubts: Floats
    """The entropy of the final decision where the branch ran thin unsettled, and otherwise 0."""
    levels: list[Level] = field(default_factory=list)

    def tests_done(self, row: int) -> list[int]:
        steps = (level.tests[level.rows == row] for level in self.levels)
        return [int(step[0]) for step in steps if len(step) and step[0] >= 0]


def roll_out(
    population: Population,
    choices: Choices,
    policy: Policy,
    first: int | None = None,
    limit: float = math.inf,
) -> Rollout:
    """`first` is done whatever the policy says. Gives up once the mean cost is past `limit`."""
    rollout = Rollout(np.zeros(population.count), np.zeros(population.count))
    rows, node = np.arange(population.count), np.zeros(population.count, dtype=np.intp)
    known = population.known[None]
    while True:
        checkpoint()
        actions, settled, doubts = standing(population, rows, node, len(known))
        ends = settled | known[:, choices.tests].all(axis=1)
        if not population.exact:
            ends |= np.bincount(node) < THIN
        tests = np.full(len(known), -1)
        if first is not None and not rollout.levels:
            tests[0] = first
        elif not ends.all():
            going = ~ends[node]
            renumbered = (np.cumsum(~ends) - 1)[node[going]]
            tests[~ends] = _choose(population, choices, policy, rows[going], renumbered, known[~ends])
        rollout.levels.append(Level(rows, actions[node], rollout.costs[rows], tests[node]))
        rollout.doubts[rows] = np.where((tests < 0) & ~settled, doubts, 0)[node]
        going = tests[node] >= 0
        if not going.any():
            break
        rows, node = rows[going], node[going]
        rollout.costs[rows] += population.menu.costs(known)[np.arange(len(known)), tests][node]
        if limit < math.inf and rollout.costs @ population.weights > limit:
            rollout.costs[rows] = math.inf
            break
        widest = int(population.menu.sizes.max())
        children = node * widest + population.futures.results[tests[node], rows]
        occurs = np.bincount(children) > 0
        parents = np.flatnonzero(occurs) // widest
        node, known = (np.cumsum(occurs) - 1)[children], known[parents]
        known[np.arange(len(known)), tests[parents]] = True
    return rollout


def standing(
    population: Population, rows: Indices, node: Indices, count: int
) -> tuple[Indices, Flags, Floats]:
    """For each node: its decision, whether its SDP has reached the level, and its doubt."""
    futures, losses = population.futures, population.outlook.losses
    weights, finals = population.weights[rows], futures.actions[rows]
    masses = np.bincount(node, weights, count)
    sums = np.array(
        [np.bincount(node, expected[rows] * weights, count) for expected in futures.expected_losses]
    )
    actions = losses.choose(sums / masses)
    sdps = np.bincount(node, weights * (finals == actions[node]), count) / masses
    doubts = np.zeros(count)
    if not population.exact:
        shares = np.bincount(finals * count + node, weights, len(sums) * count).reshape(-1, count) / masses
        # A decision can be unsettled even though nearly all futures agree, on another one.
        doubts = np.maximum(entropy(shares).sum(axis=0), entropy(np.array([0.9, 0.1])).sum())
    return actions, sdps >= population.level - LEVEL_SLACK, doubts


def _choose(
    population: Population, choices: Choices, policy: Policy, rows: Indices, node: Indices, known: Flags
) -> Indices:
    """In stretches of nodes, so that memory stays bounded however wide the tree grows."""
    depth = max(population.outlook.losses.matrix.shape) if population.exact else 1
    at_once = max(1, _ENTRIES_AT_ONCE // (choices.outcomes * depth))
    if len(known) <= at_once:
        return choices.tests[policy(Nodes(population, choices, rows, node, known))]
    order = np.argsort(node, kind="stable")
    rows, node = rows[order], node[order]
    chosen = []
    for start, stop in pairwise([*range(0, len(known), at_once), len(known)]):
        checkpoint()
        own = slice(*np.searchsorted(node, [start, stop]))
        chosen.append(policy(Nodes(population, choices, rows[own], node[own] - start, known[start:stop])))
    return choices.tests.take(np.concatenate(chosen))
