"""The exact optimum, by dynamic programming (Bellman 1957) over every partial result.

Partial results form an array with one axis per test, whose last index means "not done". Values are kept
multiplied by their cell's probability, so that an expectation over results is a plain sum.
"""

import math
from collections.abc import Callable
from functools import cached_property, reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workup.advice.method import are_few
from workup.advice.objective import SAME_CHANCE, Objective, Score
from workup.advice.planning.lookahead import BatchLookahead
from workup.advice.planning.scenarios import ScenarioSet
from workup.inference.cancelling import checkpoint
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Flags, Floats, Indices
from workup.model.losses import TIE
from workup.model.repairs import FIXED, RESULTS

_RESULTS, _NO_RESULT = slice(-1), slice(-1, None)
_Cells = tuple[slice, ...]
_ROUNDING = 1e-12
"""A step must be better by this share of its value, so that rounding never replaces one by its equal."""


class PartialResults:
    """The belief state at every partial result of the useful tests.

    Actions and conditions are taken one at a time, so that memory does not grow with their number.
    """

    def __init__(self, scenarios: ScenarioSet) -> None:
        self._scenarios = scenarios
        self.tests = np.flatnonzero(scenarios.useful)
        results = scenarios.futures.results[self.tests]
        occurs = [np.bincount(row) > 0 for row in results]
        self._results = [np.append(np.flatnonzero(flags), NOT_DONE) for flags in occurs]
        self._indices = [np.append(np.cumsum(flags) - 1, -1) for flags in occurs]
        self.shape = tuple(int(flags.sum()) for flags in occurs)
        self._cells = np.zeros(len(scenarios), dtype=np.intp)
        for indices, row, length in zip(self._indices, results, self.shape, strict=True):
            self._cells = self._cells * length + indices[row]
        self.mass = self._sums(np.ones(len(scenarios)))
        self._divisors = np.where(self.mass > 0, self.mass, 1)

    def cells(self, states: Indices) -> tuple[Indices, ...]:
        return tuple(
            indices[row] for indices, row in zip(self._indices, states[:, self.tests].T, strict=True)
        )

    def ask(
        self, objective: Objective, question: Callable[[Indices], NDArray[Any]], every_test: bool = False
    ) -> list[NDArray[Any]]:
        """Answers `question` for each test, as an array that broadcasts over the cells where it is not done.

        To save work, the question is put on a coarser grid, which tells apart only the results that can
        change the objective's answer. With `every_test`, that grid also tells whether each test is done.
        """
        states, spread = self.coarse(objective, every_test)
        answers = question(states.reshape(math.prod(states.shape[:-1]), -1)).reshape(states.shape)
        return [
            answers[..., test][np.ix_(*spread[:axis], [-1], *spread[axis + 1 :])]
            for axis, test in enumerate(self.tests)
        ]

    def coarse(self, objective: Objective, every_test: bool) -> tuple[Indices, list[list[int]]]:
        """The states of `ask`'s grid, shaped (…, tests), and for each axis the coarse index of each cell."""
        kept = [
            results
            if objective.unlocking[test]
            else results[[0, -1] if every_test or objective.interacting[test] else [-1]]
            for test, results in zip(self.tests, self._results, strict=True)
        ]
        shape = [len(results) for results in kept]
        states = np.repeat(self._scenarios.root, math.prod(shape), axis=0)
        for test, results, indices in zip(self.tests, kept, np.indices(shape), strict=True):
            states[:, test] = results[indices.reshape(-1)]
        spread = [
            [0] * length + [1] if size == 2 else list(range(size))
            for size, length in zip(shape, self.shape, strict=True)
        ]
        return states.reshape(*shape, states.shape[1]), spread

    def any_axis(self, answers: list[Flags]) -> Flags:
        """The cells where `ask` gave yes for a test that is not done."""
        found = np.zeros(self.mass.shape, dtype=bool)
        for axis, flags in enumerate(answers):
            found[_not_done(axis)] |= flags
        return found

    @cached_property
    def expected_loss(self) -> Floats:
        return reduce(np.minimum, map(self._mean, self._scenarios.futures.expected_losses))

    @cached_property
    def actions(self) -> Indices:
        losses, expected = self._scenarios.preposterior.losses, self._scenarios.futures.expected_losses
        tied = self.expected_loss + TIE * losses.span
        otherwise, *preferred = range(len(expected))[:: 1 if losses.ties_to_last else -1]
        actions = np.full(self.mass.shape, otherwise, dtype=np.min_scalar_type(len(expected)))
        for action in preferred:
            actions[self._mean(expected[action]) <= tied] = action
        return actions

    @cached_property
    def leading(self) -> Floats:
        return reduce(np.maximum, map(self._mean, self._scenarios.leaders))

    @cached_property
    def sdp(self) -> Floats:
        sdp, finals = np.zeros_like(self.mass), self._scenarios.futures.actions
        narrowing = bool(self._scenarios.objective.needs)
        for action in np.flatnonzero(np.bincount(self.actions.reshape(-1) if narrowing else finals)):
            here = self.actions == action
            if narrowing:
                np.copyto(sdp, self._over_futures(self.mass * here) / self._divisors, where=here)
            else:  # every cell has the case's own final decisions, which is several times quicker
                np.copyto(sdp, self._mean((finals == action).astype(float)), where=here)
        return sdp

    @cached_property
    def fixed(self) -> Flags:
        objective = self._scenarios.objective
        fixed = np.full(self.mass.shape, objective.fixed(self._scenarios.root)[0])
        for axis, results in enumerate(self._results):
            if objective.repairs[self.tests[axis]]:
                fixed.swapaxes(0, axis)[results == RESULTS.index(FIXED)] = True
        return fixed

    @cached_property
    def can_cross(self) -> Flags:
        return self._over_futures(np.array(self._scenarios.rule.crossed(self) & (self.mass > 0)))

    def _over_futures(self, values: NDArray[Any]) -> NDArray[Any]:
        """Replaces each cell's value by the sum over its futures, or for flags by whether any has one.

        A test that the results in a cell have ruled out is no part of its futures.
        """
        objective = self._scenarios.objective
        # A test comes after those that it needs, so that only the cell's own results rule it out.
        place = {need.test: index for index, need in enumerate(objective.needs)}
        for axis in sorted(range(values.ndim), key=lambda axis: place.get(int(self.tests[axis]), -1)):
            checkpoint()
            own = values[_not_done(axis)]
            sum_into(total := np.empty_like(own), values[_done(axis)], axis)
            np.copyto(own, total, where=~self._ruled_out[axis])
        return values

    @cached_property
    def _ruled_out(self) -> list[Flags]:
        return self.ask(self._scenarios.objective, self._scenarios.objective.ruled_out)

    def _mean(self, values: Floats) -> Floats:
        sums = self._sums(values)
        return np.asarray(np.divide(sums, self._divisors, out=sums))

    def _sums(self, values: Floats) -> Floats:
        """Sums probability × value over the futures that agree with each partial result."""
        weighted = values * self._scenarios.weights
        sums, whole = np.empty([length + 1 for length in self.shape]), (_RESULTS,) * len(self.shape)
        sums[whole] = np.bincount(self._cells, weighted, math.prod(self.shape)).reshape(self.shape)
        for axis in reversed(range(sums.ndim)):
            checkpoint()
            sum_into(sums[(*whole[:axis], _NO_RESULT)], sums[whole[: axis + 1]], axis)
        return sums


class NextSteps(NamedTuple):
    """A way to go on in each of some cells. Its figures are multiplied by the cell's probability."""

    values: Floats
    """Infinite where the step is not allowed."""
    shortfalls: Floats | None
    steps: Any
    """As `Optimum._best`."""

    def at(self, cells: tuple[slice, ...]) -> "NextSteps":
        shortfalls = None if self.shortfalls is None else self.shortfalls[cells]
        return NextSteps(self.values[cells], shortfalls, self.steps[cells])

    def improve(self, other: "NextSteps", mass: Floats, tie: float = 0.0, equal: Flags | None = None) -> None:
        """Takes the other option, in place, where that is better, or `equal` says so and it is as good.

        To replace the end of a branch, it must be better by `tie`.
        """
        margin = _ROUNDING * np.abs(other.values)
        if tie:
            margin += tie * mass * (self.steps == 0)
        better = other.values + margin < self.values
        if equal is not None:
            better |= equal & (other.values <= self.values + margin) & (other.values < np.inf)
        if self.shortfalls is not None and other.shortfalls is not None:
            slack = SAME_CHANCE * mass
            better &= other.shortfalls <= self.shortfalls + slack
            better |= (other.shortfalls < self.shortfalls - slack) & (other.values < np.inf)
            np.copyto(self.shortfalls, other.shortfalls, where=better)
        np.copyto(self.values, other.values, where=better)
        np.copyto(self.steps, other.steps, where=better)


class Optimum:
    """The optimal policy of one test at a time, and its values, which count from the scenarios' root.

    It can be called as a `Policy`, if the candidates hold every test.
    """

    def __init__(self, scenarios: ScenarioSet, grid: PartialResults | None = None, without: int = -1) -> None:
        self._scenarios, objective, rule = scenarios, scenarios.objective, scenarios.rule
        self.grid = grid = grid or PartialResults(scenarios)
        self._useful = scenarios.useful & (np.arange(len(objective.tests)) != without)
        self._ordered = bool(objective.needs or objective.ask_first.any())
        # With few tests, which of them have a bearing is worked out after every set of them.
        self._few = few = self._ordered and are_few(scenarios.preposterior, len(grid.tests))
        allowed = grid.ask(objective, self._may_come_next, every_test=few)
        self._shortfalls: Floats | None = None
        """Like the values, multiplied by the cell's probability."""
        if objective.can_fall_short:
            left = grid.ask(objective, lambda some: objective.unblocked(some) & self._bearing(some), few)
            unmet = ~rule.holds(grid) & grid.any_axis(left) & (grid.mass > 0)
            waiting = [
                flags & objective.pending[test] for flags, test in zip(allowed, grid.tests, strict=True)
            ]
            goes_on = unmet & grid.any_axis(waiting)
            self._shortfalls = np.where(goes_on, np.inf, unmet * grid.mass)
        else:
            goes_on = np.asarray(
                not rule.optional and ~rule.holds(grid) & grid.any_axis(allowed) & (grid.mass > 0)
            )
        self._values = np.where(goes_on, np.inf, rule.loss(grid) * grid.mass)
        self._best = np.zeros(grid.mass.shape, dtype=np.uint16)
        """The next step, with a bit for the axis of each of its tests. 0 ends the branch."""
        self._tie = objective.tie * rule.optional
        self._search(allowed)

    def _bearing(self, states: Indices) -> Flags:
        """A test that has lost its bearing holds up no other, and is not done for want of a better."""
        if not self._ordered:
            return np.asarray(self._useful)
        objective = self._scenarios.objective
        done = np.where(self._few | objective.ask_first | objective.unlocking, states, NOT_DONE)
        return np.asarray(self._useful & objective.relevant(done))

    def _may_come_next(self, states: Indices) -> Flags:
        wanted = self._bearing(states)
        return np.asarray(self._scenarios.objective.allowed(states, wanted) & wanted)

    def _search(self, allowed: list[Flags]) -> None:
        objective, mass = self._scenarios.objective, self.grid.mass
        self._steps = [
            np.where(allowed[axis], objective.rule.loss_per_cost * burdens * mass[_not_done(axis)], np.inf)
            for axis, burdens in enumerate(self.grid.ask(objective, objective.burdens))
        ]
        self._solve(())

    @property
    def least(self) -> Score:
        return self._score((-1,) * self._values.ndim)

    def scores(self) -> dict[int, Score]:
        """The score of doing each test next and then going on optimally, for the useful, available tests."""
        objective, root, scores = self._scenarios.objective, self._scenarios.root, {}
        steps = objective.rule.loss_per_cost * objective.burdens(root)[0]
        available = objective.available(root)[0]
        for axis, test in enumerate(self.grid.tests.tolist()):
            if available[test]:
                results = tuple(slice(-1) if other == axis else -1 for other in range(self._values.ndim))
                scores[test] = self._score(results, float(steps[test]))
        return scores

    def best_rounds(self, count: int) -> list[Flags]:
        """The best first rounds, if the tests after them are done one at a time."""
        objective, tests = self._scenarios.objective, self.grid.tests
        orders = np.zeros((1 << len(tests), len(objective.tests)), dtype=bool)
        orders[:, tests] = np.indices((2,) * len(tests)).reshape(len(tests), len(orders)).T
        root = self._scenarios.root.repeat(len(orders), axis=0)
        totals = objective.totals(objective.round_ledgers(root, orders), _by_tests_done(self._values))
        short = np.zeros(len(orders)) if self._shortfalls is None else _by_tests_done(self._shortfalls)
        ranked = np.lexsort([totals, np.round(short / SAME_CHANCE)])
        valid = objective.is_round(root, orders, self._may_come_next(root[:1]))
        return list(orders[ranked[valid[ranked]][:count]])

    def _score(self, cells: tuple[slice | int, ...], step: float = 0.0) -> Score:
        shortfall = 0.0 if self._shortfalls is None else float(self._shortfalls[cells].sum())
        return Score(shortfall, step + float(self._values[cells].sum()))

    def __call__(self, ahead: BatchLookahead) -> Indices | Flags:
        orders = self.orders(ahead.nodes.states)
        return np.where(orders.any(axis=1), orders.argmax(axis=1), -1)

    def goes_on(self, ahead: BatchLookahead) -> Flags:
        return np.asarray(self.orders(ahead.nodes.states).any(axis=1))

    def orders(self, states: Indices) -> Flags:
        """The tests of the next step in each state."""
        best = np.broadcast_to(self._best[self.grid.cells(states)], len(states))
        orders = np.zeros(states.shape, dtype=bool)
        orders[:, self.grid.tests] = best[:, None] >> np.arange(len(self.grid.tests)) & 1
        return orders

    def _solve(self, block: tuple[slice, ...]) -> None:
        """Settles the cells in which the first tests are done, or not, as `block` says.

        Those where the next test is done come first, since the others' values depend on theirs. Of tests
        that tie, the earliest is kept.
        """
        if (axis := len(block)) == self._values.ndim:
            return
        checkpoint()
        done, now = (*block, _RESULTS), (*block, _NO_RESULT)
        if self._useful[self.grid.tests[axis]]:  # no policy reaches the cells where a test left out is done
            self._solve(done)
            self._weigh(axis, block, done, now)
        self._solve(now)

    def _weigh(self, axis: int, block: _Cells, done: _Cells, now: _Cells) -> None:
        """Takes the axis's test in the cells `now`, where that is better."""
        here = self._options(now)
        sum_into(through := np.empty(here.values.shape), self._values[done], axis)
        through += self._steps[axis][block]
        after = None
        if self._shortfalls is not None:
            sum_into(after := np.empty(through.shape), self._shortfalls[done], axis)
        here.improve(NextSteps(through, after, np.uint16(1 << axis)), self.grid.mass[now], self._tie)

    def _options(self, cells: tuple[slice, ...]) -> NextSteps:
        return NextSteps(self._values, self._shortfalls, self._best).at(cells)


def _by_tests_done(values: Floats) -> Floats:
    """Sums over the results, for each set of tests. The sets count in binary, with the last test lowest."""
    for axis in range(values.ndim):
        done = values[_done(axis)].sum(axis=axis, keepdims=True)
        values = np.concatenate([values[_not_done(axis)], done], axis=axis)
    return values.reshape(-1)


def sum_into(total: Floats, values: Floats, axis: int) -> None:
    """`total` keeps the axis. Adding slices is several times quicker than `sum` along a short one."""
    before = (slice(None),) * axis
    total[...] = values[(*before, slice(1))]
    for at in range(1, values.shape[axis]):
        total += values[(*before, slice(at, at + 1))]


def _done(axis: int) -> tuple[slice, ...]:
    return (*[slice(None)] * axis, _RESULTS)


def _not_done(axis: int) -> tuple[slice, ...]:
    return (*[slice(None)] * axis, _NO_RESULT)
