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
"""The tree has branches down to one part in this many of the cases."""
_FEWEST, _MOST = 100, 1500
"""Branches that are followed at a time."""
_RUNS, _STUDENT = 8, 2.365
"""Independent runs give the error, with Student's t for a 95% interval."""
_REPLANNING_SAVES = 0.03
"""Where a branch has narrowed, the advice improves on the base policy, by up to this share of the total."""


def top_of_tree(policy: RepairPolicy) -> PolicyTree:
    return grow_trees(policy, [-1], None, _SHOWN)[0]


def cost_without_tests(policy: RepairPolicy) -> float:
    """At least what the best plan costs. Infinite where the order of the steps is not free."""
    objective, start = policy.objective, policy.objective.start
    if objective.needs or objective.ask_first.any() or objective.case.setup.stop.budget is not None:
        return math.inf
    return float(policy.outlook(start, policy.posteriors(start)).without_tests[0])


def estimated(policy: RepairPolicy, first: int, limits: Limits, rng: np.random.Generator) -> Evaluation:
    """What following the policy to the end comes to. Fewer branches are followed towards the end."""
    objective, runs, weights = policy.objective, np.arange(_RUNS), np.ones(_RUNS)
    branches = min(max(limits.wide_repair_ops / len(objective.tests) ** 2, _FEWEST), _MOST)
    states, steps = objective.start.repeat(_RUNS, axis=0), np.full(_RUNS, first)
    posteriors = policy.posteriors(states)
    ledgers, losses = np.zeros((_RUNS, 3)), np.zeros(_RUNS)
    while len(states):
        np.add.at(ledgers, runs, weights[:, None] * policy.ledgers(states, steps))
        parents, results, chances, posteriors = policy.unfixed(states, posteriors, steps)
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
    # By the rule of three, all runs may have missed a few branches, and then they agree.
    error = math.hypot(error, 3 * total / branches)
    return Evaluation(before_replanning(total, error), ledgers.mean(axis=0))


def before_replanning(total: float, error: float = 0.0) -> Estimate:
    """What following the advice costs, from the base policy's total and its margin of error."""
    low = max(total - math.hypot(error, _REPLANNING_SAVES * total), 0.0)
    return Estimate(total, low, total + error, exact=False)


def _systematic(shares: Floats, firsts: Indices, offsets: Floats) -> Indices:
    """Keeps each row with the chance `shares`. `firsts` is the first row of its run; a run has one offset."""
    partly = shares * (shares < 1)
    before = partly.cumsum() - partly
    before += offsets - before[firsts]
    return np.flatnonzero((shares >= 1) | (np.floor(before + partly) > np.floor(before)))
