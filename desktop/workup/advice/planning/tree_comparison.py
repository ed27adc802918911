"""Which of several trees grown on one sample is cheaper, and whether the sample can tell."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from workup.advice.objective import COST, Score
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.planning.tree import Level, PolicyTree
from workup.model.arrays import Indices

CLEAR_LEAD = 2.5
"""Standard errors by which a policy must beat another. It is above 2 because several are compared."""
_LUCK_BEYOND, _LUCK_IN_PRUNING = 0.15, 0.05
"""Standard errors miss the luck in growing a tree. From seed to seed, it moves a difference by up to this
share of the cost beyond the tree; or, where the tree is pruned, of the cost of its tests."""
_LUCK_IN_STOPPING = 0.04
"""A common state near the stop level is likelier to end in one sample than in another. That moves a
difference by up to this share of the total."""
_SLOWING = 2.0
"""Removing entropy costs this many times more beyond a tree than at its edge: the best tests are used up."""
_WHOLE_TREES = 0.01
"""In pricing entropy, the weight of every step beside that of the steps at a tree's edge. It gives a price
even where no branch is unfinished."""


class _Sums(NamedTuple):
    """Sums over a tree, with each node weighted by the chance that the work-up gets there."""

    total: float
    entropy_left: float
    """The final decision's entropy on unfinished branches."""
    priced_cost: float
    priced_entropy: float
    """What the steps that lead to unfinished branches cost, and the entropy that they remove."""


class TreeComparison:
    def __init__(self, scenarios: ScenarioSet, pricing: Sequence[PolicyTree]) -> None:
        """The trees in `pricing` set what the entropy on an unfinished branch costs."""
        self._scenarios, self._sums, self._cost_per_nat = scenarios, cache(_sums), 0.0
        self._totals = cache(lambda tree: tree.totals(scenarios.futures.results, self._cost_per_nat))
        self._deviation = cache(lambda tree: _deviation(tree, self._cost_per_nat))
        self._overrun = cache(lambda tree: _overrun(tree, self._cost_per_nat))
        if not scenarios.rule.optional:
            pooled = _Sums(*np.sum([self._sums(tree) for tree in pricing], axis=0).tolist())
            if pooled.priced_entropy > 0:
                self._cost_per_nat = _SLOWING * pooled.priced_cost / pooled.priced_entropy

    def mean(self, tree: PolicyTree) -> float:
        """The tree's expected total, with an estimate of what its unfinished branches would still cost."""
        if self._scenarios.rule.optional:
            return tree.value
        sums = self._sums(tree)
        return sums.total + self._cost_per_nat * sums.entropy_left - self._overrun(tree).total

    def score(self, tree: PolicyTree) -> Score:
        return Score(tree.score.shortfall + self._overrun(tree).shortfall, self.mean(tree))

    def best(self, trees: Sequence[PolicyTree]) -> PolicyTree:
        """The cheapest of those that are not clearly likelier to fall short than another."""
        surest = min(trees, key=lambda tree: self.score(tree).shortfall)
        return min((tree for tree in trees if not self.surer(surest, tree)), key=self.mean)

    def surer(self, tree: PolicyTree, other: PolicyTree) -> bool:
        """Whether it is clearly likelier to meet the stop rule within the budget."""
        if not tree.objective.can_fall_short:
            return False
        low, high = self.score(tree).shortfall, self.score(other).shortfall
        if other.hopeless:
            return not tree.hopeless
        error = math.sqrt(max(low * (1 - low) + high * (1 - high), 0) / len(self._scenarios))
        guessed = max(self._overrun(tree).shortfall, self._overrun(other).shortfall)
        return high - low > CLEAR_LEAD * error + _LUCK_BEYOND * guessed

    def beats(self, tree: PolicyTree, other: PolicyTree, times_luck: float = 1.0) -> bool:
        """Whether `tree` is better than `other` by more than sampling error, and `times_luck` × the margin.

        The margin allows for chance in how the trees were grown: see `_LUCK_BEYOND`.
        """
        if (surer := self.surer(tree, other)) or self.surer(other, tree):
            return surer
        objective, mean = tree.objective, self.mean(tree)
        # A loss that is small beside the total adds up if it is most of what the test costs.
        most = objective.rule.loss_per_cost * objective.burdens(objective.start)[0, other.first] / 2
        if objective.rule.optional:
            luck = min(_LUCK_IN_PRUNING * float(objective.totals(tree.ledger, 0.0)), most)
        else:
            luck = max(_LUCK_BEYOND * (mean - self._sums(tree).total), min(_LUCK_IN_STOPPING * mean, most))
        if (saving := self.mean(other) - mean) <= times_luck * luck:
            return False
        clear_below = saving * math.sqrt(len(self._scenarios)) / CLEAR_LEAD
        # The savings' deviation is at most the sum of the trees' own, which need no pass over the futures.
        if self._deviation(tree) + self._deviation(other) < clear_below:
            return True
        return bool((self._totals(other) - self._totals(tree)).std() < clear_below)


def _deviation(tree: PolicyTree, cost_per_nat: float) -> float:
    return math.sqrt(max(tree.mean(cost_per_nat, 2) - tree.mean(cost_per_nat) ** 2, 0))


def _overrun(tree: PolicyTree, cost_per_nat: float) -> Score:
    """The chance that an unfinished branch would pass the budget, and the expected cost beyond it.

    What the branch still costs is taken to be exponentially distributed.
    """
    case = tree.objective.case
    if not (tree.objective.can_fall_short and cost_per_nat) or (budget := case.setup.stop.budget) is None:
        return Score(0.0, 0.0)
    nodes = Level.joined(tree.reached)
    onward, left = cost_per_nat * nodes.uncertainty, budget - case.spent - nodes.ledgers[:, COST]
    chances = nodes.masses * nodes.unfinished * np.exp(-np.maximum(left, 0) / onward)
    return Score(float(chances.sum()), float(chances @ onward))


def _sums(tree: PolicyTree) -> _Sums:
    """Nodes are weighted by `Level.onward`, since a hard end at a sample's SDP would vary with the seed."""
    parents: list[Indices] = [np.zeros(1, dtype=np.intp)]
    reach, start = [np.ones(1)], 0
    for above, level in pairwise(tree.levels):
        parent = level.keys // tree.width
        parents.append(start + parent)
        reach.append((reach[-1] * above.onward)[parent])
        start += len(above.keys)
    parent, nodes = np.concatenate(parents), Level.joined(tree.levels)
    weights, leaf = np.concatenate(reach) * nodes.masses, np.bincount(parent[1:], minlength=len(parent)) == 0
    steps, left = nodes.totals - nodes.totals[parent], nodes.uncertainty * nodes.onward
    removed = nodes.uncertainty[parent] - left
    at_edge = np.bincount(parent, leaf * nodes.onward, len(parent))[parent] > 0
    priced = (weights * (at_edge + _WHOLE_TREES))[1:]
    return _Sums(
        float(nodes.totals[0] + weights @ steps),
        float(weights @ (left * leaf)),
        float(priced @ steps[1:]),
        float(priced @ removed[1:]),
    )
