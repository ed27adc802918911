"""The exact optimum, by dynamic programming (Bellman 1957) over every partial result.

Partial results form an array with one axis per test, whose last index means "not done". Values are kept
multiplied by their cell's probability, so that an expectation over results is a plain sum.
"""

import math
from collections.abc import Callable
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workup.advice.objective import SAME_CHANCE, Objective, Score
from workup.advice.planning.lookahead import BatchLookahead
from workup.advice.planning.scenarios import ScenarioSet
from workup.inference.cancelling import checkpoint
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Flags, Floats, Indices
from workup.model.losses import TIE

_RESULTS, _NO_RESULT = slice(-1), slice(-1, None)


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
        answers = question(states).reshape(*shape, states.shape[1])
        spread = [
            [0] * length + [1] if size == 2 else range(size)
            for size, length in zip(shape, self.shape, strict=True)
        ]
        return [
            answers[..., test][np.ix_(*spread[:axis], [-1], *spread[axis + 1 :])]
            for axis, test in enumerate(self.tests)
        ]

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
            _sum_into(total := np.empty_like(own), values[_done(axis)], axis)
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
            _sum_into(sums[(*whole[:axis], _NO_RESULT)], sums[whole[: axis + 1]], axis)
        return sums


class Optimum:
    """The optimal policy and its values, which count from the scenarios' root.

    It can be called as a `Policy`, if the candidates hold every test.
    """

    def __init__(self, scenarios: ScenarioSet, grid: PartialResults | None = None, without: int = -1) -> None:
        self._scenarios, objective, rule = scenarios, scenarios.objective, scenarios.rule
        self.grid = grid = grid or PartialResults(scenarios)
        useful = scenarios.useful & (np.arange(len(objective.tests)) != without)
        ordered = bool(objective.needs or objective.ask_first.any())
        # With few tests, which of them have a bearing is worked out after every set of them.
        few = ordered and len(grid.tests) <= scenarios.preposterior.limits.few_tests

        def bearing(states: Indices) -> Flags:
            """A test that has lost its bearing holds up no other, and is not done for want of a better."""
            if not ordered:
                return np.asarray(useful)
            done = np.where(few | objective.ask_first | objective.unlocking, states, NOT_DONE)
            return np.asarray(useful & objective.relevant(done))

        def may_come_next(states: Indices) -> Flags:
            return np.asarray(objective.allowed(states, wanted := bearing(states)) & wanted)

        allowed = grid.ask(objective, may_come_next, every_test=few)
        self._steps = [
            np.where(allowed[axis], rule.loss_per_cost * burdens * grid.mass[_not_done(axis)], np.inf)
            for axis, burdens in enumerate(grid.ask(objective, objective.burdens))
        ]
        self._shortfalls: Floats | None = None
        """Like the values, multiplied by the cell's probability."""
        if objective.can_fall_short:
            left = grid.ask(objective, lambda states: objective.unblocked(states) & bearing(states), few)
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
        self._best = np.full(grid.mass.shape, -1, dtype=np.int8)
        self._tie = TIE * objective.case.setup.losses.span * rule.optional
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

    def _score(self, cells: tuple[slice | int, ...], step: float = 0.0) -> Score:
        shortfall = 0.0 if self._shortfalls is None else float(self._shortfalls[cells].sum())
        return Score(shortfall, step + float(self._values[cells].sum()))

    def __call__(self, ahead: BatchLookahead) -> Indices:
        best = np.broadcast_to(self._best[self.grid.cells(ahead.nodes.states)], len(ahead.nodes))
        return np.append(self.grid.tests, -1)[best]

    def _solve(self, block: tuple[slice, ...]) -> None:
        """Settles the cells in which the first tests are done, or not, as `block` says.

        Those where the next test is done come first, since the others' values depend on theirs. Of tests
        that tie, the earliest is kept.
        """
        if (axis := len(block)) == self._values.ndim:
            return
        checkpoint()
        done, now = (*block, _RESULTS), (*block, _NO_RESULT)
        self._solve(done)
        values, best = self._values[now], self._best[now]
        through = np.empty(values.shape)
        _sum_into(through, self._values[done], axis)
        through += self._steps[axis][block]
        # A tie stops, and rounding must not replace one test by its equal.
        margin = 1e-12 * np.abs(through)
        if self._tie:
            margin += self._tie * self.grid.mass[now] * (best < 0)
        better = through + margin < values
        if self._shortfalls is not None:
            shortfalls, slack = self._shortfalls[now], SAME_CHANCE * self.grid.mass[now]
            _sum_into(after := np.empty(values.shape), self._shortfalls[done], axis)
            better = (better & (after <= shortfalls + slack)) | (
                (after < shortfalls - slack) & (through < np.inf)
            )
            np.copyto(shortfalls, after, where=better)
        np.copyto(values, through, where=better)
        np.copyto(best, axis, where=better)
        self._solve(now)


def _sum_into(total: Floats, values: Floats, axis: int) -> None:
    """`total` keeps the axis. Adding slices is several times quicker than `sum` along a short one."""
    first, *others = ((*[slice(None)] * axis, slice(at, at + 1)) for at in range(values.shape[axis]))
    total[...] = values[first]
    for other in others:
        total += values[other]


def _done(axis: int) -> tuple[slice, ...]:
    return (*[slice(None)] * axis, _RESULTS)


def _not_done(axis: int) -> tuple[slice, ...]:
    return (*[slice(None)] * axis, _NO_RESULT)
