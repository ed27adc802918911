"""The exact optimum, by dynamic programming over every partial result.

Partial results form an array with one axis per test, whose last index means "not done". Values are kept
multiplied by their cell's probability, so that an expectation over results is a plain sum.
"""

import math
from functools import reduce

import numpy as np

from workup.advice.planning.nodes import Nodes
from workup.advice.planning.population import Population
from workup.advice.stopping import LEVEL_SLACK
from workup.inference.cancelling import checkpoint
from workup.model.arrays import Flags, Floats, Indices
from workup.model.losses import TIE

_MOST_CELLS = 1_700_000
_MOST_CELLS_OF_FEW_TESTS = 8_000_000
_FEW_TESTS = 8
_MOST_WORK = 200_000_000
"""Cells times actions."""


def partial_results(population: Population) -> int | None:
    """How many there are, or None if too many for the optimum."""
    tests = np.flatnonzero(population.varying)
    if not population.exact or len(tests) > 16:
        return None
    cells = math.prod(np.count_nonzero(np.bincount(population.futures.results[test])) + 1 for test in tests)
    few = len(tests) <= _FEW_TESTS and cells <= _MOST_CELLS_OF_FEW_TESTS
    fits = cells <= _MOST_CELLS and cells * len(population.outlook.losses.actions) <= _MOST_WORK
    return int(cells) if few or fits else None


class Optimum:
    """Also a `Policy`, for choices that hold every test."""

    def __init__(self, population: Population) -> None:
        self._population = population
        self._tests = np.flatnonzero(population.varying)
        results = population.futures.results[self._tests]
        self._states = np.array(
            [(np.cumsum(np.bincount(own) > 0) - 1)[own] for own in results], dtype=np.intp
        )
        self._shape = tuple(int(own.max()) + 1 for own in self._states)
        self._cells = (
            np.ravel_multi_index(tuple(self._states), self._shape) if self._shape else np.zeros(1, int)
        )
        self._mass = self._sums(population.weights)
        self._values = np.where(self._settled(), 0.0, np.inf)
        self._costs = [self._cost_of(axis) for axis in range(len(self._shape))]
        self._best = np.zeros(self._mass.shape, dtype=np.int8)
        # Each sweep makes at least one more test's depth right.
        for _ in self._shape:
            if not sum(self._improve(axis) for axis in range(len(self._shape))):
                break

    @property
    def least(self) -> float:
        return float(self._values[(-1,) * len(self._shape)])

    def costs(self) -> dict[int, float]:
        """The expected total cost with each test next, of those that can still vary."""
        own, costs = self._population.menu.costs(self._population.known[None])[0], {}
        for axis, test in enumerate(self._tests.tolist()):
            results = tuple(
                slice(-1) if other == axis else slice(-1, None) for other in range(len(self._shape))
            )
            costs[test] = float(own[test] + self._values[results].sum())
        return costs

    def __call__(self, nodes: Nodes) -> Indices:
        done = nodes.known[:, self._tests].T
        cells = np.where(done, self._states[:, nodes.examples], -1)
        return np.asarray(self._tests[self._best[tuple(cells)]])

    def _sums(self, values: Floats) -> Floats:
        """Sums a value over the futures that agree with each partial result."""
        sums = np.bincount(self._cells, values, math.prod(self._shape)).reshape(self._shape)
        for axis in reversed(range(sums.ndim)):
            checkpoint()
            sums = np.concatenate([sums, sums.sum(axis=axis, keepdims=True)], axis=axis)
        return np.asarray(sums, dtype=float)

    def _settled(self) -> Flags:
        """One action at a time, so that memory does not grow with their number."""
        population, losses = self._population, self._population.outlook.losses
        weighed = population.futures.expected_losses * population.weights
        tied = reduce(np.minimum, map(self._sums, weighed)) + TIE * losses.span * self._mass
        settled, decided = np.zeros((2, *self._mass.shape), dtype=bool)
        for action in range(len(weighed))[:: -1 if losses.ties_to_last else 1]:
            chosen = ~decided & (self._sums(weighed[action]) <= tied)
            if chosen.any():
                same = self._sums(population.weights * (population.futures.actions == action))
                settled = settled | chosen & (same >= (population.level - LEVEL_SLACK) * self._mass)
                decided = decided | chosen
        settled = np.array(settled | (self._mass == 0))
        settled[(slice(-1),) * settled.ndim] = True
        return settled

    def _undone(self, tests: Flags) -> tuple[int | slice, ...]:
        """The cells in which none of these tests is done."""
        return tuple(slice(-1, None) if tests[test] else slice(None) for test in self._tests)

    def _cost_of(self, axis: int) -> Floats:
        """The test's cost in every cell where it is not done, times the cell's probability."""
        menu, test = self._population.menu, self._tests[axis]
        mass = self._mass[(slice(None),) * axis + (slice(-1, None),)]
        cost = menu.own_costs[test] * mass
        for amount, members in menu.shared.values():
            if members[test] and not self._population.known[members].any():
                cost[self._undone(members)] += amount * mass[self._undone(members)]
        if not menu.first[test]:
            for waiting in np.flatnonzero(menu.first):
                if waiting in self._tests:
                    cost[self._undone(np.arange(len(menu.first)) == waiting)] = np.inf
        return np.asarray(cost)

    def _improve(self, axis: int) -> bool:
        checkpoint()
        before = (slice(None),) * axis
        now = (*before, slice(-1, None))
        through = self._costs[axis] + self._values[(*before, slice(-1))].sum(axis=axis, keepdims=True)
        better = through < self._values[now] * (1 - 1e-12)
        np.copyto(self._values[now], through, where=better)
        np.copyto(self._best[now], axis, where=better)
        return bool(better.any())
