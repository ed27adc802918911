"""The expected cost of repair under a policy, kept by state.

A fix ends a branch, so trees are narrow, and branches that take the same steps in another order meet again.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from workup.advice.planning.repair_policy import RepairPolicy
from workup.inference.cancelling import checkpoint
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Flags, Floats, Indices

_DEEPEST = 250
"""Each step of a branch takes a few of Python's stack frames."""


class TooWide(Exception):
    """A search has met more states than it may, or too long a branch."""


class Moves(NamedTuple):
    """Ways to go on from some states: a repair, a test, or a round of tests."""

    rows: Indices
    """The state that each starts from."""
    orders: Flags
    """Shaped (moves, steps)."""

    @classmethod
    def single(cls, steps: Flags) -> "Moves":
        """One for each flag, of those shaped (states, steps)."""
        rows, columns = np.nonzero(steps)
        return cls(rows, columns[:, None] == np.arange(steps.shape[1]))

    @classmethod
    def joined(cls, parts: list["Moves"]) -> "Moves":
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))

    def take(self, some: Indices | Flags) -> "Moves":
        return Moves(self.rows[some], self.orders[some])


Candidates = Callable[[Indices, Floats], Moves]
"""From states and their posteriors, the moves to try."""


class Figures(NamedTuple):
    totals: Floats
    nodes: Floats
    """Of the tree from here on, without the ends at which the problem is fixed."""


class RepairTotals:
    """In each state, the cheapest of the candidate moves and of giving up. States must not be fixed."""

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

    def at(self, states: Indices, posteriors: Floats) -> Figures:
        return self._at(states, posteriors, self._keys(states))

    def after(self, states: Indices, posteriors: Floats, moves: Moves) -> Floats:
        """The total with each move next."""
        return self._after(states, posteriors, self._keys(states), moves).totals

    def _keys(self, states: Indices) -> Indices:
        return np.asarray(self._codes[np.arange(states.shape[1]), states].sum(axis=1))

    def _at(self, states: Indices, posteriors: Floats, keys: Indices) -> Figures:
        keys, firsts, index = np.unique(keys, return_index=True, return_inverse=True)
        unknown = math.nan, math.nan
        figures = np.array([self._known.get(key, unknown) for key in keys.tolist()]).reshape(-1, 2)
        if len(new := np.flatnonzero(np.isnan(figures[:, 0]))):
            checkpoint()
            states, posteriors = states[firsts[new]], posteriors[firsts[new]]
            self.met += len(new)
            if self.met > self.most or np.count_nonzero(states[0] != NOT_DONE) > _DEEPEST:
                raise TooWide
            moves, least = self._candidates(states, posteriors), np.full(len(new), self._policy.give_up)
            below = self._after(states, posteriors, keys[new], moves)
            np.minimum.at(least, moves.rows, below.totals)
            figures[new] = np.column_stack([least, 1 + np.bincount(moves.rows, below.nodes, len(new))])
            self._known.update(zip(keys[new].tolist(), map(tuple, figures[new].tolist()), strict=True))
        return Figures(*figures[index].T)

    def _after(self, states: Indices, posteriors: Floats, keys: Indices, moves: Moves) -> Figures:
        objective, (rows, awaited), count = self._policy.objective, moves, len(moves.rows)
        if not count:
            return Figures(np.zeros(0), np.zeros(0))
        if objective.rounds:
            prices = objective.totals(objective.round_ledgers(states[rows], awaited), 0.0)
        else:
            prices = objective.burdens(states)[rows, awaited.argmax(axis=1)]
        nodes, ends = (np.arange(count), np.ones(count), states[rows], posteriors[rows], keys[rows]), []
        # The results of a round are read one after another.
        while True:
            owners, masses, states, posteriors, keys = nodes
            steps = (awaited[owners] & (states == NOT_DONE)).argmax(axis=1)
            parents, results, chances, posteriors = self._policy.unfixed(states, posteriors, steps)
            owners, states, steps = owners[parents], states[parents], steps[parents]
            states[np.arange(len(steps)), steps] = results
            nodes = (
                owners,
                masses[parents] * chances,
                states,
                posteriors,
                keys[parents] + self._codes[steps, results],
            )
            if not (
                objective.rounds and (more := (awaited[owners] & (states == NOT_DONE)).any(axis=1)).any()
            ):
                break
            ends.append([part[~more] for part in nodes])
            nodes = tuple(part[more] for part in nodes)
        owners, masses, *reached = map(np.concatenate, zip(*ends, nodes, strict=True)) if ends else nodes
        below = self._at(*reached)
        onward = np.bincount(owners, masses * below.totals, count)
        return Figures(prices + onward, np.bincount(owners, below.nodes, count).astype(float))
