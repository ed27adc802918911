"""Repair plans past the exact optimum: rollout (Bertsekas et al. 1997) on exact posteriors of the cause.

Where the base policy's tree is narrow, each of a few moves is rolled out, and the cheapest is taken. In a
small setup that policy is improved once more in the same way. The last few steps are optimal. All this
depends on the state alone, so the tree that follows it is what the advice does step by step.
"""

import math
from itertools import combinations

import numpy as np

from workup.advice.limits import Limits
from workup.advice.objective import MINUTES, Objective
from workup.advice.planning.repair_policy import RepairPolicy, falling
from workup.advice.planning.repair_totals import Candidates, Moves, RepairTotals
from workup.advice.planning.rounds_under_way import RoundsUnderWay
from workup.advice.planning.tree import Level, PolicyTree
from workup.model.arrays import Flags, Floats, Indices

_TRIED = 4
"""Besides the base policy's step, this many repairs and this many tests are rolled out in a state."""
_RESULTS_OF_A_ROUND = 64
"""No round with more joint results is rolled out."""
_MOST_NODES = 6000
_AT_ROOT, _IN_ALL = 12, 100
"""The states that the first move and the whole tree may take, as multiples of a narrow tree's nodes."""
_ROUNDING = 1e-11


class RepairSearch:
    def __init__(self, objective: Objective, limits: Limits) -> None:
        self.objective, self.limits, setup = objective, limits, objective.case.setup
        self.base = base = RepairPolicy(objective)
        self._by_base, self._optimal = (
            RepairTotals(base, self._base_moves),
            RepairTotals(base, self._all_moves),
        )
        # These go by the setup, since they must be the same in every state of a case.
        steps = [setup.network[test.name] for test in setup.tests]
        futures = math.prod(len(step.states) for step in steps if not step.repair)
        self._rolled_out, self._narrow = (
            self._by_base,
            min(limits.narrow_repair_ops / len(steps) ** 2, _MOST_NODES),
        )
        if futures * len(setup.repairs) ** 2 <= limits.small_repair_ops:
            self._rolled_out, self._narrow = RepairTotals(base, self._improved_moves), math.inf

    def first_move(self) -> tuple[Moves, dict[int, float]]:
        """The best first move, and for each step that was tried the least total of a move that holds it.

        An empty move means giving up.

        Raises `TooWide` unless the base policy's tree is narrow.
        """
        start = self.objective.start
        self._by_base.most = self._narrow
        self._by_base.at(start, posteriors := self.base.posteriors(start))
        self._by_base.most = _AT_ROOT * self._narrow
        moves, totals = self._tried(start, posteriors)
        least = np.where(moves.orders, totals[:, None], np.inf).min(axis=0, initial=np.inf).tolist()
        return self._cheapest(moves, totals), {step: one for step, one in enumerate(least) if one < math.inf}

    def tree(self, first: Moves) -> PolicyTree:
        """The tree of following the advice step by step. It may raise `TooWide`."""
        self._by_base.most = _IN_ALL * self._narrow
        return self._grown(first, self._advised_moves)

    def next_steps(self, states: Indices, posteriors: Floats) -> Indices:
        """The advice in each state, where there are no rounds; −1 for none. It may raise `TooWide`."""
        self._by_base.most, steps = _IN_ALL * self._narrow, np.full(len(states), -1)
        if len(free := np.flatnonzero(~self.objective.fixed(states))):
            moves = self._advised_moves(states[free], posteriors[free])
            steps[free[moves.rows]] = moves.orders.argmax(axis=1)
        return steps

    @property
    def met(self) -> int:
        """How many states it has met."""
        return sum(totals.met for totals in {self._by_base, self._rolled_out, self._optimal})

    def base_tree(self, first: Moves) -> PolicyTree:
        """The tree of following the base policy after the first move. It is quicker to grow than `tree`."""
        return self._grown(first, self._base_moves)

    def _grown(self, moves: Moves, policy: Candidates) -> PolicyTree:
        objective, base, levels = self.objective, self.base, list[Level]()
        states, rounds = objective.start, RoundsUnderWay.none(objective, objective.start)
        keys, masses, posteriors = np.zeros(1, dtype=np.intp), np.ones(1), base.posteriors(states)
        while True:
            fixed, steps, orders = objective.fixed(states), rounds.next_tests(), np.zeros_like(rounds.awaited)
            if len(free := np.flatnonzero(~fixed & ~rounds.inside)):
                moves = policy(states[free], posteriors[free]) if levels else moves
                steps[free[moves.rows]] = moves.orders.argmax(axis=1)
                if objective.rounds:
                    orders[free[moves.rows]] = moves.orders & (moves.orders.sum(axis=1, keepdims=True) > 1)
            ends, orders = base.endings(posteriors, fixed), rounds.started(steps, orders)
            totals, zeros = objective.totals(rounds.ledgers, objective.rule.loss(ends)), np.zeros(len(keys))
            figures = rounds.ledgers, totals, zeros, zeros > 0, zeros > 0, zeros, (steps >= 0).astype(float)
            levels.append(Level(keys, masses, ends.actions, steps, *figures, orders, rounds.inside))
            if not len(going := np.flatnonzero(steps >= 0)):
                return PolicyTree(objective, levels)
            parents, results, chances, posteriors = base.results(
                states[going], posteriors[going], steps[going]
            )
            states, masses = states[parents := going[parents]], masses[parents] * chances
            states[np.arange(len(parents)), steps[parents]] = results
            keys, rounds = parents * objective.sizes.max() + results, rounds.below(orders, parents, states)

    def _advised_moves(self, states: Indices, posteriors: Floats) -> Moves:
        narrow = self._by_base.at(states, posteriors).nodes <= self._narrow
        rows, parts = np.flatnonzero(narrow), []
        if len(rows):
            best = self._cheapest(*self._tried(states[rows], posteriors[rows]))
            parts.append(best._replace(rows=rows[best.rows]))
        if not narrow.all():
            plain = self._base_moves(states, posteriors)
            parts.append(plain.take(~narrow[plain.rows]))
        return Moves.joined(parts)

    def _base_moves(self, states: Indices, posteriors: Floats) -> Moves:
        return Moves.single(self.base.next_steps(states, posteriors)[:, None] == np.arange(states.shape[1]))

    def _improved_moves(self, states: Indices, posteriors: Floats) -> Moves:
        moves = self._likely_moves(states, posteriors)
        return self._cheapest(moves, self._by_base.after(states, posteriors, moves))

    def _tried(self, states: Indices, posteriors: Floats) -> tuple[Moves, Floats]:
        """The moves among which the advice chooses, and their totals."""
        few, parts, totals = self._are_few(states), [], []
        for rows, candidates, onward in (
            (np.flatnonzero(few), self._all_moves, self._optimal),
            (np.flatnonzero(~few), self._likely_moves, self._rolled_out),
        ):
            if len(rows):
                moves = candidates(states[rows], posteriors[rows])
                parts.append(moves._replace(rows=rows[moves.rows]))
                totals.append(onward.after(states, posteriors, parts[-1]))
        return Moves.joined(parts), np.concatenate(totals)

    def _are_few(self, states: Indices) -> Flags:
        """Flags the states with so few steps left that their optimum is found within the limit of work."""
        left, objective = self.base.relevant(states), self.objective
        few = left.sum(axis=1) <= self.limits.few_steps
        each = np.where(objective.repairs, 2.0, 1 + objective.sizes * (1 + objective.rounds))
        sizes = np.where(left[few], each, 1).prod(axis=1) * ~self._optimal.knows(states[few])
        few[few] = (sizes == 0) | (self._optimal.met + sizes.cumsum() <= self.limits.last_repair_states)
        return np.asarray(few)

    def _all_moves(self, states: Indices, posteriors: Floats) -> Moves:
        allowed, tests = self.base.allowed(states, posteriors), self.base.tables.tests
        if not self.objective.rounds:
            return Moves.single(allowed)
        rounds = [Moves(np.zeros(0, dtype=np.intp), allowed[:0])]
        sets, index = np.unique(allowed & ~self.objective.repairs, axis=0, return_inverse=True)
        for number, flags in enumerate(sets):
            own, rows = tests[flags[tests]], np.flatnonzero(index.reshape(-1) == number)
            subsets = [list(some) for size in range(2, len(own) + 1) for some in combinations(own, size)]
            orders = np.zeros((len(subsets), len(flags)), dtype=bool)
            for order, subset in zip(orders, subsets, strict=True):
                order[subset] = True
            rounds.append(Moves(rows.repeat(len(orders)), np.tile(orders, (len(rows), 1))))
        return Moves.joined([Moves.single(allowed), self._valid(states, allowed, Moves.joined(rounds))])

    def _likely_moves(self, states: Indices, posteriors: Floats) -> Moves:
        objective, tables = self.objective, self.base.tables
        allowed, outlook = self.base.allowed(states, posteriors), self.base.outlook(states, posteriors)
        tried = (outlook.steps[:, None] == np.arange(states.shape[1])) | objective.unlocking
        merits = np.where(allowed, outlook.merits, -1)
        for kind in (tables.repairs, tables.tests):
            np.put_along_axis(tried, kind[falling(merits[:, kind])[:, :_TRIED]], True, axis=1)
        moves = [Moves.single(tried & allowed)]
        if objective.rounds:
            slow = tables.tests[objective.figures[tables.tests, MINUTES] > 0]
            # In a round, a test's own wait matters less than its cost.
            burdens, waits = objective.burdens(states), objective.waiting * objective.figures[:, MINUTES]
            by_cost = merits * burdens / np.maximum(burdens - waits, _ROUNDING * burdens + _ROUNDING)
            moves += [self._growing_rounds(states, allowed, slow, rates) for rates in (merits, by_cost)]
        return Moves.joined(moves)

    def _growing_rounds(self, states: Indices, allowed: Flags, tests: Indices, rates: Floats) -> Moves:
        """The rounds to try in each state: the best two of these tests, the best three, and so on."""
        ranked = tests[falling(rates[:, tests])][:, : _RESULTS_OF_A_ROUND.bit_length() - 1]
        orders = (ranked[..., None] == np.arange(states.shape[1])).cumsum(axis=1) > 0
        rows, lasts = np.nonzero(self.objective.sizes[ranked].cumprod(axis=1) <= _RESULTS_OF_A_ROUND)
        return self._valid(states, allowed, Moves(rows, orders[rows, lasts]).take(lasts > 0))

    def _valid(self, states: Indices, allowed: Flags, rounds: Moves) -> Moves:
        return rounds.take(self.objective.is_round(states[rounds.rows], rounds.orders, allowed[rounds.rows]))

    def _cheapest(self, moves: Moves, totals: Floats) -> Moves:
        """At most one for each state. A tie with giving up stops, and of equal moves the first is taken."""
        least = np.full(moves.rows.max(initial=0) + 1, np.inf)
        np.minimum.at(least, moves.rows, totals)
        pays = (least < self.base.give_up - self.objective.tie)[moves.rows]
        best = np.flatnonzero(pays & (totals <= least[moves.rows] * (1 + _ROUNDING)))
        return moves.take(best[np.unique(moves.rows[best], return_index=True)[1]])
