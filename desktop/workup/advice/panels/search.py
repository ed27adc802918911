"""A good panel among too many to enumerate: lazy greedy selection (Minoux 1978), then local search."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from itertools import combinations

import numpy as np

from workup.advice.panels.goal import SLACK, Goal, Tests
from workup.advice.panels.scoring import PanelFutures, PanelScore
from workup.inference.cancelling import checkpoint

_MOST_CANDIDATES = 120
_PAIRS = 8
_SHORTLIST = 8
"""Additions weighed at each step of growth. The rest wait with the gain they last showed."""
_FEWEST_EXCHANGES, _MOST_EXCHANGES = 150, 800
_THOROUGH_ENTRIES = 6e8
"""Panels weighed × futures × actions. Past it, a search adds several tests a step and starts nothing new."""
_PRUNING_ENTRIES = 1e9
"""Tests × futures × actions. Past it, dropping tests one by one from the full set takes minutes."""


class Search:
    def __init__(self, futures: PanelFutures, candidates: Tests) -> None:
        self._futures, self._all, self._case = futures, candidates, futures.preposterior.case
        self._scores: dict[Tests, PanelScore] = {}
        self._contenders: dict[Tests, float] = {}

    def run(self, goal: Goal) -> Tests:
        self._grow((), goal, lambda score: score.esdp)
        # Expected SDP is flat until some result changes the decision, so a smooth measure gets a turn.
        if not (self._is_hurried and goal.met_by(self._score(self._best(goal)).esdp)):
            self._grow((), goal, lambda score: score.spread)
        # A pair may be a poor buy itself, and yet open the way for further tests.
        for pair in [move for move in self._moves if len(move) == 2 and goal.affords(move)][:1]:
            if not self._is_hurried:
                self._grow(self._joined((), pair), goal, lambda score: score.spread)
        is_unmet = not goal.met_by(self._score(self._best(goal)).esdp)
        if is_unmet and goal.affords(self._all) and can_prune(self._futures, self._all):
            self.prune(self._all, goal)
        preposterior = self._futures.preposterior
        affordable = int(preposterior.limits.exchange_ops / (preposterior.solver.ops * len(self._futures)))
        limit = len(self._scores) + min(max(affordable, _FEWEST_EXCHANGES), _MOST_EXCHANGES)
        best, tried = self._best(goal), set()
        while best not in tried and len(self._scores) < limit and not self._is_hurried:
            tried.add(best)
            self._exchange(best, goal, limit)
            best = self._best(goal)
        return self.prune(best, goal)

    def extend(self, tests: Tests, gain: float) -> Tests:
        """The panel with the tests that raise its expected SDP by this much, as far as any do."""
        goal = Goal(self._case, level=min(self._score(tests).esdp + gain, 1))
        return self._grow(tests, goal, lambda score: score.esdp + 0.1 * score.spread)

    @property
    def _is_hurried(self) -> bool:
        return (
            len(self._scores) * len(self._futures) * len(self._case.setup.losses.actions) > _THOROUGH_ENTRIES
        )

    def prune(self, tests: Tests, goal: Goal) -> Tests:
        """Drops tests, dearest first, until none can go without a loss to the goal."""
        needed, before = min(goal.level, self._score(tests).esdp) - SLACK, None
        while tests != before:
            before = tests
            for test in sorted(tests, key=self._case.cost, reverse=True):
                if self._score(rest := without(tests, test)).esdp >= needed:
                    tests = rest
        return tests

    def _exchange(self, tests: Tests, goal: Goal, limit: int) -> None:
        """Weighs the panels that differ by an addition, a removal or both, until one is better."""
        cost, met = goal.cost(tests), goal.met_by(self._score(tests).esdp)
        dearest_first = sorted(tests, key=self._case.cost, reverse=True)
        for rest in (*(without(tests, test) for test in dearest_first), tests):
            # One dear test may give way to several cheap ones.
            within = replace(goal, budget=cost if met else goal.budget)
            self._grow(rest, within, lambda score: score.esdp + 0.1 * score.spread)
            if len(self._scores) >= limit or self._is_hurried or self._best(goal) != tests:
                return

    def _grow(self, tests: Tests, goal: Goal, measure: Callable[[PanelScore], float]) -> Tests:
        """Adds what gains most for its cost. The first step weighs every addition."""
        rates = dict.fromkeys(self._moves, math.inf)
        while not goal.met_by((now := self._score(tests)).esdp) and now.esdp < 1:
            cost, have, weighed = goal.with_waiting(tests), set(tests), dict[Tests, Tests]()
            for move in sorted(rates, key=lambda move: -rates[move]):
                # Past the shortlist, go on only while nothing has gained.
                if len(weighed) >= _SHORTLIST and rates[move] < math.inf and any(map(rates.get, weighed)):
                    break
                if have.issuperset(move) or not goal.affords(more := self._joined(tests, move)):
                    continue
                gain = measure(self._score(more)) - measure(now)
                rates[move] = gain / max(goal.with_waiting(more) - cost, SLACK) if gain > SLACK else 0.0
                weighed[move] = more
            if not any(rates[move] > 0 for move in weighed):
                break
            ranked = sorted((move for move in weighed if rates[move] > 0), key=lambda move: -rates[move])
            for move in ranked[: _SHORTLIST // 2 if self._is_hurried else 1]:
                if goal.affords(more := self._joined(tests, move)):
                    tests = more
        return tests

    @cached_property
    def _moves(self) -> list[Tests]:
        """Single tests, and the pairs that say most about the final decision beyond their two halves."""
        alone = {test: self._purity(test) for test in self._all}
        nothing = self._purity()
        by_promise = sorted(self._all, key=lambda t: (nothing - alone[t]) / max(self._case.cost(t), SLACK))
        tests = by_promise[:_MOST_CANDIDATES]
        synergy = {(a, b): self._purity(a, b) - alone[a] - alone[b] for a, b in combinations(tests, 2)}
        return [*((test,) for test in tests), *sorted(synergy, key=lambda pair: -synergy[pair])[:_PAIRS]]

    def _purity(self, *tests: str) -> float:
        """The chance that two futures with the same results of these tests end in the same decision."""
        checkpoint()
        futures, actions = self._futures, len(self._case.setup.losses.actions)
        cells = futures.cells_with_gaps(tests)
        if cells.max() >= len(futures):
            cells = futures.cells(tests)
        joint = np.bincount(cells * actions + futures.finals, futures.weights, (cells.max() + 1) * actions)
        rows = joint.reshape(-1, actions)
        return float(((rows**2).sum(axis=1) / np.maximum(rows.sum(axis=1), 1e-300)).sum())

    def _best(self, goal: Goal) -> Tests:
        self._contenders = goal.contenders(self._contenders)
        return goal.best(self._contenders)

    def _score(self, tests: Tests) -> PanelScore:
        if tests not in self._scores:
            self._scores[tests] = score = self._futures.score(tests)
            self._contenders[tests] = score.esdp
        return self._scores[tests]

    def _joined(self, tests: Tests, more: Iterable[str]) -> Tests:
        return self._case.setup.in_order({*tests, *more})


def can_prune(futures: PanelFutures, tests: Tests) -> bool:
    return len(tests) * len(futures) * len(futures.preposterior.losses.actions) <= _PRUNING_ENTRIES


def without(tests: Tests, test: str) -> Tests:
    return tuple(filter(test.__ne__, tests))
