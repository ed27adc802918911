"""Roll-outs under `value` on the exact posteriors of a table of many diagnoses.

A sample of futures would spread too thinly over the diagnoses, and none is needed. The base policy's tree is
grown with exact chances, and cut back to where going on pays. Only its rare branches are left unfinished; a
sample of those is followed to the end, and stands for the rest.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workup.advice.intervals import Estimate, Z
from workup.advice.limits import Limits
from workup.advice.planning.held_out import Evaluation
from workup.advice.planning.information_policy import WORTH_GOING_ON, InformationPolicy, PosteriorPolicy
from workup.advice.planning.tree import Level, PolicyTree
from workup.advice.planning.tree_comparison import CLEAR_LEAD
from workup.inference.cancelling import checkpoint
from workup.model.arrays import Flags, Floats, Indices

_WORTH_TRYING = 0.5
"""The `Choice.promise` from which a tree is grown, so that backward induction can tell if it pays."""
_ALWAYS_TRIED, _DEEPEST = 4, 40
"""This many levels are grown whatever the promise, and at most this many."""
_REPLANNING_SAVES = 0.2
"""Planning again after each result can save up to this share of what the plan's tests cost."""


class Rollout(NamedTuple):
    """A tree, and what following it comes to, beyond its unfinished branches too."""

    tree: PolicyTree
    total: float
    error: float
    """The standard error of `total`."""
    ledger: Floats

    @property
    def evaluation(self) -> Evaluation:
        saving = _REPLANNING_SAVES * float(self.tree.objective.totals(self.ledger, 0.0))
        low, high = self.total - math.hypot(Z * self.error, saving), self.total + Z * self.error
        return Evaluation(Estimate(self.total, low, high, exact=False), self.ledger)

    def beats(self, other: "Rollout", margin: float = 0.0) -> bool:
        """Whether it is cheaper by more than sampling error plus `margin`."""
        return other.total - self.total > CLEAR_LEAD * math.hypot(self.error, other.error) + margin


def grow_trees(
    policy: PosteriorPolicy, firsts: Sequence[int], banned: Flags | None, branches: int
) -> list[PolicyTree]:
    """A tree for each first test, of which −1 is the base policy's. `banned` has a row of tests for each.

    They grow together. A node is left unfinished if its chance times its stake is under one part in
    `branches` of the root's stake.
    """
    if not firsts:
        return []
    objective, count = policy.objective, len(firsts)
    width, fixed = int(objective.sizes.max()), np.zeros(count, dtype=bool)
    posteriors = policy.posteriors(objective.start).repeat(count, axis=0)
    before = objective.start.repeat(count, axis=0)
    parents: Indices = np.arange(count)
    roots = parents
    keys, masses, ledgers = np.zeros(count, dtype=np.intp), np.ones(count), np.zeros((count, 3))
    levels: list[Level] = []
    while True:
        checkpoint()
        ends = policy.endings(posteriors, fixed)
        stakes = policy.stakes(posteriors, loss := np.asarray(objective.rule.loss(ends)))
        at_root = levels[0].uncertainty[0] if levels else stakes[0]
        unfinished, tests = stakes > policy.cheapest, np.full(len(keys), -1)
        tried = unfinished & (masses * stakes * branches >= at_root) & (len(levels) < _DEEPEST)
        # States are wide, so they are made only for the nodes that may go on.
        states = before[parents[rows := np.flatnonzero(tried if levels else roots >= 0)]]
        if levels:
            states[np.arange(len(rows)), levels[-1].tests[keys[rows] // width]] = keys[rows] % width
        if len(rows):
            own = None if banned is None else banned[roots[rows]]
            choice = policy.choose(states, posteriors[rows], stakes[rows], own)
            promising = (choice.promise >= _WORTH_TRYING) | (len(levels) < _ALWAYS_TRIED)
            tests[rows] = np.where(promising, choice.tests, -1)
            unfinished[rows] = False
        if not levels:
            tests = np.where(np.array(firsts) >= 0, firsts, tests)
        figures = ledgers, objective.totals(ledgers, loss), np.zeros(len(keys)), unfinished, unfinished
        onward = (tests >= 0).astype(float), *Level.no_rounds(len(keys))
        levels.append(Level(keys, masses, ends.actions, tests, *figures, stakes, *onward))
        if not len(going := np.flatnonzero(tests >= 0)):
            return [PolicyTree(objective, levels).under(root) for root in range(count)]
        before = states[tests[rows] >= 0]
        ledgers = ledgers[going] + policy.ledgers(before, tests[going])
        parents, results, chances, posteriors = policy.results(before, posteriors[going], tests[going])
        fixed = objective.fixes(tests[going[parents]], results)
        keys, ledgers = going[parents] * width + results, ledgers[parents]
        masses, roots = masses[going[parents]] * chances, roots[going[parents]]


class ExactRollouts:
    def __init__(self, policy: InformationPolicy, limits: Limits, rng: np.random.Generator) -> None:
        self.policy, self._objective, self._limits, self._rng = policy, policy.objective, limits, rng
        self._spared: float | None = None
        """The share of its stake that an unfinished branch goes on to spare, which the pruning needs."""

    def each(self, firsts: Sequence[int], banned: Flags | None = None, work: float = 1.0) -> list[Rollout]:
        """A roll-out from each first test: see `grow_trees`. `work` scales the limits."""
        trees = grow_trees(self.policy, firsts, banned, int(work * self._limits.exact_branches))
        count = int(work * self._limits.followed_branches)
        if self._spared is None and (stakes := sum(float(_open_stakes(tree).sum()) for tree in trees)):
            pilot = self._beyond(trees, banned, max(count // len(trees), count // 4))
            self._spared = sum(one.tree.value - one.total for one in pilot) / stakes
        return self._beyond([tree.pruned(True, self._spared or 0.0) for tree in trees], banned, count)

    def _beyond(self, trees: Sequence[PolicyTree], banned: Flags | None, count: int) -> list[Rollout]:
        """Follows `count` unfinished branches of each tree to the end.

        They are drawn in proportion to their chance times the root of their stake, and weighted by the
        inverse (Hansen and Hurwitz 1943). The stake and the luck on the way serve as control variates.
        """
        rollouts = [Rollout(tree, tree.value, 0.0, tree.ledger) for tree in trees]
        ends = {
            i: _drawn_ends(tree, count, self._rng) for i, tree in enumerate(trees) if _open_stakes(tree).any()
        }
        if not ends:
            return rollouts
        states, weights, excess = (np.concatenate(part) for part in zip(*ends.values(), strict=True))
        own = None if banned is None else banned[list(ends)].repeat(count, axis=0)
        spared, luck, ledgers = self._follow(states, own)
        savings = (weights * (spared - self._objective.totals(ledgers, 0.0))).reshape(-1, count)
        controls = np.array([weights * luck, excess]).reshape(2, -1, count)
        centred = (controls - controls.mean(axis=2, keepdims=True)).reshape(2, -1).T
        slopes = np.linalg.lstsq(centred, savings.reshape(-1), rcond=1e-6)[0]
        savings -= np.tensordot(slopes, controls, 1)
        added = (weights[:, None] * ledgers).reshape(-1, count, 3).mean(axis=1)
        for i, saved, more in zip(ends, savings, added, strict=True):
            tree, error = trees[i], float(saved.std(ddof=1)) / math.sqrt(count)
            saving = min(max(float(saved.mean()), 0.0), float(_open_stakes(tree).sum()))
            rollouts[i] = Rollout(tree, tree.value - saving, error, tree.ledger + more)
        return rollouts

    def _follow(self, states: Indices, banned: Flags | None) -> tuple[Floats, Floats, Floats]:
        """Follows the base policy from each state, on results drawn along the way.

        It returns the loss that each step was expected to spare, summed; how much more the steps did spare;
        and what they added to the ledger.
        """
        policy, rows, ledgers = self.policy, np.arange(len(states)), np.zeros((len(states), 3))
        posteriors = policy.posteriors(states)
        loss = policy.endings(posteriors).expected_loss
        spared, luck = np.zeros((2, len(states)))
        while len(rows):
            checkpoint()
            own = None if banned is None else banned[rows]
            tests, promise = policy.choose(states[rows], posteriors, policy.stakes(posteriors, loss), own)
            if not (going := promise >= WORTH_GOING_ON).any():
                break
            rows, tests = rows[going], tests[going]
            after = policy.results(states[rows], posteriors[going], tests)
            losses = policy.endings(after.posteriors).expected_loss
            mean = np.bincount(after.parents, after.chances * losses)
            # The likeliest result after Gumbel noise is a draw from the results.
            order = np.lexsort([np.log(after.chances) + self._rng.gumbel(size=len(losses)), after.parents])
            drawn = order[np.cumsum(np.bincount(after.parents)) - 1]
            ledgers[rows] += policy.ledgers(states[rows], tests)
            spared[rows] += loss[going] - mean
            luck[rows] += mean - losses[drawn]
            states[rows, tests] = after.results[drawn]
            posteriors, loss = after.posteriors[drawn], losses[drawn]
        return spared, luck, ledgers


def _open_stakes(tree: PolicyTree) -> Floats:
    """Each node's chance times its stake, level by level. It is 0 unless the node is unfinished."""
    return np.concatenate([level.masses * level.uncertainty * level.unfinished for level in tree.reached])


def _drawn_ends(tree: PolicyTree, count: int, rng: np.random.Generator) -> tuple[Indices, Floats, Floats]:
    """The states of some unfinished nodes, their weights, and their weighted stakes less the known mean."""
    nodes = Level.joined(tree.reached)
    scales = np.sqrt(nodes.uncertainty)
    sizes = nodes.masses * nodes.unfinished * scales
    drawn = rng.choice(len(sizes), count, p=sizes / sizes.sum())
    weights = sizes.sum() / scales[drawn]
    states, at = tree.objective.start.repeat(count, axis=0), drawn.copy()
    starts = np.cumsum([0, *(len(level.keys) for level in tree.levels)])
    # Each climbs to the root, and notes the results on the way.
    for depth in range(len(tree.levels) - 1, 0, -1):
        rows = np.flatnonzero(at >= starts[depth])
        parents, results = np.divmod(nodes.keys[at[rows]], tree.width)
        at[rows] = starts[depth - 1] + parents
        states[rows, nodes.tests[at[rows]]] = results
    return states, weights, weights * nodes.uncertainty[drawn] - sizes @ scales
