"""Repair plans past the exact optimum: rollout (Bertsekas et al. 1997) on exact posteriors of the cause.

A fix ends a branch, so trees are narrow, and branches that take the same steps in another order meet again.
Totals are therefore kept by state. The advice depends on the state alone, which makes its tree exact.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from workup.advice.intervals import Estimate
from workup.advice.limits import Limits
from workup.advice.objective import MINUTES, Objective
from workup.advice.planning.exact_rollouts import grow_trees
from workup.advice.planning.repair_policy import RepairPolicy, falling
from workup.advice.planning.tree import PolicyTree
from workup.inference.cancelling import checkpoint
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Flags, Floats, Indices

_TRIED = 4
"""Besides the base policy's step, this many repairs and this many tests are rolled out in a state."""
_AT_ROOT, _IN_ALL = 12, 100
"""The states that the first step and the whole tree may take, as multiples of a narrow tree's nodes."""
_ROUNDING = 1e-11

Candidates = Callable[[Indices, Floats], Flags]
"""From states and their posteriors, the steps to try in each."""


class TooWide(Exception):
    """A search has met more states than it may."""


class _Figures(NamedTuple):
    totals: Floats
    nodes: Floats
    """Of the tree below, without the ends at which the problem is fixed."""


class _Totals:
    """The least expected cost of repair from any state, with the candidate steps and giving up as options."""

    def __init__(self, policy: RepairPolicy, candidates: Candidates) -> None:
        self._policy, self._candidates, sizes = policy, candidates, policy.objective.sizes
        # A state's key is a sum of random numbers (Zobrist 1970), one for each result.
        self._codes = np.random.default_rng(0).integers(1 << 63, size=(len(sizes), sizes.max() + 1))
        self._codes[:, NOT_DONE] = 0
        self._known: dict[int, tuple[float, float]] = {}
        self.met, self.most = 0, math.inf
        """How many states it has met, and how many it may."""

    def knows(self, states: Indices) -> Flags:
        return np.array([key in self._known for key in self._keys(states).tolist()], dtype=bool)

    def at(self, states: Indices, posteriors: Floats) -> _Figures:
        """For states that are not fixed."""
        return self._at(self._keys(states), lambda rows: (states[rows], posteriors[rows]))

    def after(self, states: Indices, posteriors: Floats, steps: Flags) -> Floats:
        """The total with each of these steps next, shaped like them; infinite for the others."""
        return self._after(states, posteriors, steps, self._keys(states)).totals

    def _keys(self, states: Indices) -> Indices:
        return np.asarray(self._codes[np.arange(states.shape[1]), states].sum(axis=1))

    def _at(self, keys: Indices, rows_of: Callable[[Indices], tuple[Indices, Floats]]) -> _Figures:
        """States are wide, so `rows_of` makes them only for the keys that are new."""
        keys, firsts, index = np.unique(keys, return_index=True, return_inverse=True)
        unknown = math.nan, math.nan
        figures = np.array([self._known.get(key, unknown) for key in keys.tolist()]).reshape(-1, 2)
        if len(new := np.flatnonzero(np.isnan(figures[:, 0]))):
            checkpoint()
            self.met += len(new)
            if self.met > self.most:
                raise TooWide
            states, posteriors = rows_of(firsts[new])
            below = self._after(states, posteriors, self._candidates(states, posteriors), keys[new])
            figures[new, 0] = np.minimum(below.totals.min(axis=1), self._policy.give_up)
            figures[new, 1] = 1 + below.nodes
            self._known.update(zip(keys[new].tolist(), map(tuple, figures[new].tolist()), strict=True))
        return _Figures(*figures[index].T)

    def _after(self, states: Indices, posteriors: Floats, steps: Flags, keys: Indices) -> _Figures:
        objective, totals = self._policy.objective, np.full(states.shape, np.inf)
        rows, tests = np.nonzero(steps)
        if not len(rows):
            return _Figures(totals, np.zeros(len(states)))
        found = self._policy.results(states[rows], posteriors[rows], tests)
        going = ~objective.fixes(tests[found.parents], found.results)
        parents, results, chances, after = (part[going] for part in found)

        def children(some: Indices) -> tuple[Indices, Floats]:
            below = states[rows[parents[some]]]
            below[np.arange(len(some)), tests[parents[some]]] = results[some]
            return below, after[some]

        below = self._at(keys[rows[parents]] + self._codes[tests[parents], results], children)
        onward = np.bincount(parents, chances * below.totals, len(rows))
        totals[rows, tests] = objective.burdens(states)[rows, tests] + onward
        return _Figures(totals, np.bincount(rows[parents], below.nodes, len(states)))


class RepairSearch(RepairPolicy):
    """The policy that the advice follows.

    Where the base policy's tree is narrow, each of a few steps is rolled out, and the cheapest is taken. In a
    small setup that policy is improved once more in the same way. The last few steps are optimal.
    """

    def __init__(self, objective: Objective, limits: Limits) -> None:
        super().__init__(objective)
        self.limits, setup = limits, objective.case.setup
        self.base = RepairPolicy(objective)
        self._by_base = _Totals(self, lambda *nodes: self._alone(self.base.next_steps(*nodes)))
        self._improved = _Totals(self, lambda *nodes: self._alone(self._cheapest(self._once(*nodes))))
        self._optimal = _Totals(self, self.allowed)
        # These go by the setup, since they must be the same in every state of a case.
        tests = [setup.network[test.name] for test in setup.tests]
        futures = math.prod(len(test.states) for test in tests if not test.repair)
        self._twice = futures * len(setup.repairs) <= limits.small_repair_tree
        self._narrow = math.inf if self._twice else limits.repair_tree_entries // len(tests)

    def first_step(self) -> tuple[int, dict[int, float]]:
        """The step, or −1 to give up, and the total after each that was tried. It may raise `TooWide`."""
        start = self.objective.start
        self._by_base.most = self._narrow
        self._by_base.at(start, posteriors := self.posteriors(start))
        self._by_base.most = _AT_ROOT * self._narrow
        totals = self._totals_after(start, posteriors)
        tried = {step: total for step, total in enumerate(totals[0].tolist()) if total < math.inf}
        return int(self._cheapest(totals)[0]), tried

    def base_tree(self, first: int) -> PolicyTree:
        return grow_trees(self.base, [first], None, None, math.inf)[0]

    def tree(self, first: int) -> PolicyTree:
        """Of following the advice step by step. It may raise `TooWide`."""
        self._by_base.most = _IN_ALL * self._narrow
        return grow_trees(self, [first], None, None, math.inf)[0]

    def value_of(self, tree: PolicyTree) -> Estimate:
        """Exact, unless waiting has a price and a branch gets down to few steps that hold several tests.

        The advice can order a round there, which spares at most the wait in that branch.
        """
        objective, spared, states = self.objective, 0.0, self.objective.start
        for depth, level in enumerate(tree.levels if objective.rounds else []):
            if depth:
                parents, results = np.divmod(level.keys, tree.width)
                states = states[parents]
                states[np.arange(len(parents)), tree.levels[depth - 1].tests[parents]] = results
            left = self.relevant(states)
            slow = left & ~objective.repairs & (objective.figures[:, MINUTES] > 0)
            rounds = (left.sum(axis=1) <= self.limits.few_steps) & (slow.sum(axis=1) > 1)
            waits = objective.waiting * (slow @ objective.figures[:, MINUTES])
            spared += float(level.masses @ (waits * rounds * ~objective.fixed(states)))
        return Estimate(tree.value, max(tree.value - spared, 0.0), tree.value, exact=not spared)

    def next_steps(self, states: Indices, posteriors: Floats) -> Indices:
        steps = np.empty(len(states), dtype=np.intp)
        narrow = self._by_base.at(states, posteriors).nodes <= self._narrow
        if narrow.any():
            steps[narrow] = self._cheapest(self._totals_after(states[narrow], posteriors[narrow]))
        if not narrow.all():
            steps[~narrow] = self.base.next_steps(states[~narrow], posteriors[~narrow])
        return steps

    def _totals_after(self, states: Indices, posteriors: Floats) -> Floats:
        allowed, few = self.allowed(states, posteriors), self._are_few(states)[:, None]
        rolled_out = self._improved if self._twice else self._by_base
        return np.minimum(
            rolled_out.after(states, posteriors, self._candidates(states, posteriors) & ~few),
            self._optimal.after(states, posteriors, allowed & few),
        )

    def _are_few(self, states: Indices) -> Flags:
        """Where the advice is the exact optimum, as far as the limit of work goes."""
        left, objective = self.relevant(states), self.objective
        few = left.sum(axis=1) <= self.limits.few_steps
        sizes = np.where(left, objective.sizes + 1.0 - objective.repairs, 1)[few].prod(axis=1)
        sizes *= ~self._optimal.knows(states[few])
        few[few] = (sizes == 0) | (self._optimal.met + sizes.cumsum() <= self.limits.last_repair_states)
        return np.asarray(few)

    def _once(self, states: Indices, posteriors: Floats) -> Floats:
        return self._by_base.after(states, posteriors, self._candidates(states, posteriors))

    def _candidates(self, states: Indices, posteriors: Floats) -> Flags:
        allowed, outlook = self.allowed(states, posteriors), self.outlook(states, posteriors)
        tried, merits = self._alone(outlook.steps), np.where(allowed, outlook.merits, -1)
        for kind in (self.tables.repairs, self.tables.tests):
            np.put_along_axis(tried, kind[falling(merits[:, kind])[:, :_TRIED]], True, axis=1)
        return np.asarray((tried | self.objective.unlocking) & allowed)

    def _cheapest(self, totals: Floats) -> Indices:
        """A tie with giving up stops, and of steps that tie the earliest is taken."""
        least = totals.min(axis=1, keepdims=True)
        steps = (totals <= least * (1 + _ROUNDING)).argmax(axis=1)
        return np.where(least[:, 0] < self.give_up - self.objective.tie, steps, -1)

    def _alone(self, steps: Indices) -> Flags:
        return np.asarray(steps[:, None] == np.arange(len(self.objective.tests)))
