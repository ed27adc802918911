"""Greedy policies. Each picks, for every node, one of the tests among its choices."""

from collections.abc import Callable

import numpy as np

from workup.advice.criteria import CRITERIA
from workup.advice.planning.nodes import Nodes
from workup.advice.ranking import SAME_RATE
from workup.advice.stopping import LEVEL_SLACK
from workup.model.arrays import Flags, Floats, Indices

Policy = Callable[[Nodes], Indices]


def by_criterion(name: str) -> Policy:
    """The top of the ranking, as an assessment with exact futures would give it."""

    def choose(nodes: Nodes) -> Indices:
        bearing = nodes.population.menu.bearing(nodes.known)[:, nodes.choices.tests]
        best = _allowed(nodes, bearing)
        for criterion in (name, "effecxtive"):
            best = _best_rates(CRITERIA[criterion].gains(nodes, nodes), nodes.costs, best)
            if best.sum() == len(best):
                break
        return np.asarray(best.argmax(axis=1))

    return choose


def by_gain(gain: Callable[[Nodes], Floats]) -> Policy:
    def choose(nodes: Nodes) -> Indices:
        splits = nodes.per_test(np.sign(nodes.chances)) > 1
        best = _best_rates(gain(nodes), nodes.costs, _allowed(nodes, splits))
        return np.asarray(np.where(best, nodes.costs, np.inf).argmin(axis=1))

    return choose


def edges_cut(nodes: Nodes) -> Floats:
    """EC², from the final decisions that occur."""
    table, chances = nodes.classes[0], nodes.chances
    before = 1 - nodes.over_classes(nodes.per_test(table)[:, :1] ** 2)
    return np.asarray(before - nodes.per_test(chances * (chances**2 - nodes.over_classes(table**2)))) / 2


def doubt_removed(doubt: Callable[[Floats], Floats]) -> Callable[[Nodes], Floats]:
    """The expected fall in doubt about the final decision, where a result that settles the case leaves none.

    One-step criteria pay for certainty about the targets, even beyond the stop level. This pays only for
    what the stop rule asks, and counts reaching it in full.
    """

    def gain(nodes: Nodes) -> Floats:
        table, node, _ = nodes.classes
        shares = np.divide(table, nodes.chances[node], out=np.zeros_like(table), where=table > 0)
        unsettled = nodes.over_classes(shares, np.maximum) < nodes.population.level - LEVEL_SLACK
        before = nodes.over_classes(doubt(nodes.per_test(table)[:, :1]))
        return np.asarray(
            before - nodes.per_test(nodes.chances * nodes.over_classes(doubt(shares)) * unsettled)
        )

    return gain


def gini(shares: Floats) -> Floats:
    return shares * (1 - shares)


def entropy(shares: Floats) -> Floats:
    return np.asarray(-shares * np.log(shares, out=np.zeros_like(shares), where=shares > 0))


GAINS = (doubt_removed(gini), doubt_removed(entropy), edges_cut)
"""What the greedy policies of a roll-out maximise per cost, the most trusted first."""


def _allowed(nodes: Nodes, useful: Flags) -> Flags:
    """Tests not yet done, narrowed to the useful ones and then to those asked first, if there are any."""
    tests = nodes.choices.tests
    return _narrowed(_narrowed(~nodes.known[:, tests], useful), nodes.population.menu.first[tests])


def _narrowed(allowed: Flags, preferred: Flags) -> Flags:
    both = allowed & preferred
    return np.where(both.any(axis=1, keepdims=True), both, allowed)


def _best_rates(gains: Floats, costs: Floats, allowed: Flags) -> Flags:
    allowed = _narrowed(allowed, (costs == 0) & (gains > 0))
    rates = np.where(allowed, np.maximum(gains, 0) / np.where(costs > 0, costs, 1), -1)
    return np.asarray(allowed & (rates >= rates.max(axis=1, keepdims=True) * (1 - SAME_RATE)))
