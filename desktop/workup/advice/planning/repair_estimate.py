"""The expected cost of repair where the base policy's tree is too wide to grow.

Every result is followed with its exact chance. Branches that carry little of the cost are thinned by
systematic sampling, and those that stay weigh more, so the estimate has no bias.
"""

import math

import numpy as np

from workup.advice.intervals import Estimate
from workup.advice.limits import Limits
from workup.advice.planning.exact_rollouts import grow_trees
from workup.advice.planning.held_out import Evaluation
from workup.advice.planning.repair_policy import RepairPolicy
from workup.advice.planning.tree import PolicyTree
from workup.model.arrays import Floats, Indices

_SHOWN = 8
"""The tree has branches down to one part in this many of the cases, and this many steps."""
_RUNS, _STUDENT = 8, 2.365
"""Independent runs give the error, with Student's t for a 95% interval."""
_REPLANNING_SAVES = 0.03
"""Where a branch has narrowed, the advice improves on the base policy, by up to this share of the total."""


def estimated(
    policy: RepairPolicy, first: int, limits: Limits, rng: np.random.Generator
) -> tuple[PolicyTree, Evaluation]:
    """The top of the tree with the step `first` next, or with the policy's own if that is −1."""
    (tree,) = grow_trees(policy, [first], None, _SHOWN, _SHOWN)
    if tree.first >= 0:
        evaluation = _followed(policy, tree.first, limits.repair_branches, rng)
        if evaluation.value.value < policy.give_up:
            return tree, evaluation
    return tree.ending_at_once(), Evaluation(Estimate.exactly(policy.give_up), np.zeros(3))


def _followed(policy: RepairPolicy, first: int, branches: int, rng: np.random.Generator) -> Evaluation:
    """About `branches` are followed at a time, and fewer towards the end."""
    objective, runs, weights = policy.objective, np.arange(_RUNS), np.ones(_RUNS)
    states, steps = objective.start.repeat(_RUNS, axis=0), np.full(_RUNS, first)
    posteriors = policy.posteriors(states)
    ledgers, losses = np.zeros((_RUNS, 3)), np.zeros(_RUNS)
    while len(states):
        np.add.at(ledgers, runs, weights[:, None] * policy.ledgers(states, steps))
        found = policy.results(states, posteriors, steps)
        going = ~objective.fixes(steps[found.parents], found.results)
        parents, results, chances, posteriors = (part[going] for part in found)
        if not len(parents):
            break
        states, runs, weights = states[parents], runs[parents], weights[parents] * chances
        states[np.arange(len(parents)), steps[parents]] = results
        steps, _, ahead = policy.outlook(states, posteriors)
        losses += policy.give_up * np.bincount(runs, weights * (steps < 0), _RUNS)
        stakes = weights * np.maximum(ahead, objective.tie) * (steps >= 0)
        whole = stakes.sum() + objective.totals(ledgers, losses).sum()
        shares = np.minimum(stakes * branches / max(whole, objective.tie), 1)
        kept = _systematic(shares, np.searchsorted(runs, runs), rng.random(_RUNS)[runs])
        states, posteriors, steps, runs = states[kept], posteriors[kept], steps[kept], runs[kept]
        weights = weights[kept] / shares[kept]
    totals = objective.totals(ledgers, losses)
    total, error = float(totals.mean()), _STUDENT * float(totals.std(ddof=1)) / math.sqrt(_RUNS)
    low = max(total - math.hypot(error, _REPLANNING_SAVES * total), 0.0)
    return Evaluation(Estimate(total, low, total + error, exact=False), ledgers.mean(axis=0))


def _systematic(shares: Floats, firsts: Indices, offsets: Floats) -> Indices:
    """Keeps each row with the chance `shares`. `firsts` is the first row of its run; a run has one offset."""
    partly = shares * (shares < 1)
    before = partly.cumsum() - partly
    before += offsets - before[firsts]
    return np.flatnonzero((shares >= 1) | (np.floor(before + partly) > np.floor(before)))
