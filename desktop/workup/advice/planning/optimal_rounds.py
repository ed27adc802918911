"""The exact optimum where tests are ordered in rounds.

The dynamic programme's array gets one more index on each axis, after "not done": "ordered". Such a cell sums
the values over the results of its ordered tests, so it holds what is left to pay after that round.
"""

import numpy as np

from workup.advice.objective import Score
from workup.advice.planning.lookahead import BatchLookahead
from workup.advice.planning.optimum import NextSteps, Optimum, PartialResults, sum_into
from workup.advice.planning.scenarios import ScenarioSet
from workup.inference.cancelling import checkpoint
from workup.model.arrays import Flags, Floats

_DONE, _NOT_DONE, _ORDERED = slice(-2), slice(-2, -1), slice(-1, None)
_NOT_ORDERED = slice(-1)


def optimal_policy(scenarios: ScenarioSet, grid: PartialResults | None = None, without: int = -1) -> Optimum:
    """The optimum, in rounds if the objective has them. It never does the test `without`."""
    in_rounds = scenarios.objective.rounds and scenarios.useful.any()
    return (_OptimalRounds if in_rounds else Optimum)(scenarios, grid, without)


class _OptimalRounds(Optimum):
    def __call__(self, ahead: BatchLookahead) -> Flags:
        return self.orders(ahead.nodes.states)

    def scores(self) -> dict[int, Score]:
        """The score of the best round that holds each test; of the test alone, if no round can."""
        scores, first = super().scores(), (slice(-2, None),) * self._values.ndim
        rounds = self._rounds(first)
        totals = rounds.values.reshape(-1)
        shortfalls = np.zeros(len(totals)) if rounds.shortfalls is None else rounds.shortfalls.reshape(-1)
        holding = np.indices(rounds.values.shape).reshape(-1, len(totals)) & (totals < np.inf)
        for test, flags in zip(self.grid.tests.tolist(), holding.astype(bool), strict=True):
            if flags.any():
                found = map(Score, shortfalls[flags].tolist(), totals[flags].tolist())
                scores[test] = min(found, key=lambda score: score.rank)
        return scores

    def _search(self, allowed: list[Flags]) -> None:
        known = (_NOT_ORDERED,) * self._values.ndim
        self._mass = np.pad(self.grid.mass, (0, 1), mode="edge")
        self._prices = self._round_prices()
        self._sums = np.pad(self._values, (0, 1))
        self._values = self._sums[known]
        self._shortfall_sums = None if self._shortfalls is None else np.pad(self._shortfalls, (0, 1))
        self._shortfalls = None if self._shortfall_sums is None else self._shortfall_sums[known]
        self._solve(())

    def _round_prices(self) -> Floats:
        """What each cell's round adds to the total, times its probability; infinite where it is no round."""
        objective, tests = self._scenarios.objective, self.grid.tests
        coarse, spread = self.grid.coarse(objective, every_test=True)
        allowed: Flags = self._may_come_next(coarse.reshape(-1, coarse.shape[-1])).reshape(coarse.shape)
        wider = [*[(0, 1)] * len(tests), (0, 0)]
        states, allowed = np.pad(coarse, wider, mode="edge"), np.pad(allowed, wider, mode="edge")
        orders: Flags = np.zeros(states.shape, dtype=bool)
        for axis, test in enumerate(tests):
            orders.swapaxes(0, axis)[-1, ..., test] = True
        *shape, width = states.shape
        states, orders = states.reshape(-1, width), orders.reshape(-1, width)
        cells = np.ix_(*([*indices, -1] for indices in spread))
        prices = objective.totals(objective.round_ledgers(states, orders), 0.0).reshape(shape)
        valid = objective.is_round(states, orders, allowed.reshape(-1, width)).reshape(shape)
        return np.where(valid[cells], prices[cells] * self._mass, np.inf)

    def _rounds(self, cells: tuple[slice, ...]) -> NextSteps:
        """The option of each cell's round, with no steps filled in."""
        values = self._sums[cells] + self._prices[cells]
        sums = self._shortfall_sums
        shortfalls = None if sums is None else np.where(values < np.inf, sums[cells], np.inf)
        return NextSteps(values, shortfalls, np.zeros(values.shape, dtype=np.uint16))

    def _solve(self, block: tuple[slice, ...]) -> None:
        """As for single tests, but it weighs every round whose first test is the block's next.

        Of rounds that tie, the one with fewer tests is kept.
        """
        if (axis := len(block)) == self._values.ndim:
            return
        checkpoint()
        self._solve(done := (*block, _DONE))
        ordered = (*block, _ORDERED)
        for sums in (self._sums, self._shortfall_sums):
            if sums is not None:
                sum_into(sums[ordered], sums[done], axis)
        best, mass = self._rounds(ordered), self._mass[ordered]
        best.steps[...] = 1 << axis
        # One later test at a time joins the round, wherever that is better.
        for later in range(axis + 1, self._values.ndim):
            before = (slice(None),) * later
            larger = best.at((*before, _ORDERED))
            larger.steps[...] |= 1 << later
            _improve(best.at((*before, _NOT_DONE)), larger, mass[(*before, _NOT_DONE)])
            best, mass = best.at((*before, _NOT_ORDERED)), mass[(*before, _NOT_ORDERED)]
        now = (*block, _NOT_DONE)
        narrow = tuple(slice(-1) if part is _DONE else slice(-1, None) for part in now)
        _improve(self._options(narrow), best, mass, self._tie)
        self._solve(now)


def _improve(options: NextSteps, other: NextSteps, mass: Floats, tie: float = 0.0) -> None:
    options.improve(other, mass, tie, equal=np.bitwise_count(other.steps) < np.bitwise_count(options.steps))
