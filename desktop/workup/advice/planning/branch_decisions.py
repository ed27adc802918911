"""Final decisions inside a plan. A test whose need fails on a branch leaves the futures of that branch."""

from typing import NamedTuple

import numpy as np

from workup.advice.futures import Futures
from workup.advice.objective import Objective
from workup.advice.preposterior import Preposterior
from workup.advice.stop_rules import Beliefs
from workup.inference.cancelling import checkpoint
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Flags, Floats, Indices, pick

_UNSOLVED = -1


class FutureEndings(NamedTuple):
    """How some futures end. Both arrays have one entry for each."""

    actions: Indices
    crossed: Flags
    """Whether the stop rule's `crossed` holds at the end."""


class BranchDecisions:
    """The final decisions of futures, without the tests that their branch has ruled out.

    Each future is solved again at most once for each set of tests that it loses.
    """

    def __init__(self, preposterior: Preposterior, objective: Objective, futures: Futures) -> None:
        self._preposterior, self._objective, self._futures = preposterior, objective, futures
        self._whole = FutureEndings(futures.actions, self._crossed(futures.beliefs))
        self._without: dict[bytes, FutureEndings] = {}

    def at(self, rows: Indices, node: Indices, states: Indices) -> FutureEndings:
        """The endings of the futures `rows`, each of which is in the state `states[node]`."""
        finals = FutureEndings(pick(self._whole.actions, rows), pick(self._whole.crossed, rows))
        if not (self._objective.needs and (ruled_out := self._objective.ruled_out(states)).any()):
            return finals
        patterns, pattern_of = np.unique(ruled_out, axis=0, return_inverse=True)
        by_row = pick(pattern_of.reshape(-1), node)
        for index in np.flatnonzero(patterns.any(axis=1)):
            inside = np.flatnonzero(by_row == index)
            for found, known in zip(finals, self._solved(patterns[index], rows[inside]), strict=True):
                found[inside] = known[rows[inside]]
        return finals

    def _solved(self, lost: Flags, rows: Indices) -> FutureEndings:
        """The endings without the `lost` tests. Only `rows`, and rows asked for earlier, are filled in."""
        if (known := self._without.get(lost.tobytes())) is None:
            count = len(self._futures)
            known = FutureEndings(np.full(count, _UNSOLVED, dtype=np.int32), np.zeros(count, dtype=bool))
            self._without[lost.tobytes()] = known
        if len(new := np.unique(rows[known.actions[rows] == _UNSOLVED])):
            checkpoint()
            results = np.where(lost, NOT_DONE, self._futures.results[:, new].T.astype(np.int32))
            beliefs, _ = self._preposterior.partial_solver.solve(results)
            known.actions[new] = Beliefs(self._objective.case.setup, beliefs).actions
            known.crossed[new] = self._crossed(beliefs)
        return known

    def _crossed(self, beliefs: Floats) -> Flags:
        crossed = self._objective.rule.crossed(Beliefs(self._objective.case.setup, beliefs))
        return np.full(beliefs.shape[1], crossed)
