"""What the nodes of a growing tree have ordered. A tree reads a round's results one level at a time."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workup.advice.objective import Objective
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Flags, Floats, Indices


@dataclass(frozen=True, eq=False)
class RoundsUnderWay:
    """For the nodes of one level."""

    objective: Objective
    states: Indices
    awaited: Flags
    """The tests that are ordered and not yet read. It has no columns if the objective has no rounds."""
    ledgers: Floats
    """Of all that is ordered."""

    @classmethod
    def none(cls, objective: Objective, states: Indices) -> "RoundsUnderWay":
        awaited = np.zeros((len(states), states.shape[1] * objective.rounds), dtype=bool)
        return cls(objective, states, awaited, objective.ledgers(states))

    @cached_property
    def inside(self) -> Flags:
        return np.asarray(self.awaited.any(axis=1))

    def next_tests(self) -> Indices:
        """The result that each node reads next; −1 where no round is under way."""
        if not self.inside.any():
            return np.full(len(self.states), -1)
        return np.where(self.inside, self.awaited.argmax(axis=1), -1)

    def started(self, tests: Indices, orders: Flags) -> Flags:
        """The round that starts at each node: its `orders`, or else the least that holds its test."""
        if not self.objective.rounds:
            return orders
        starts = (tests >= 0) & ~self.inside
        alone = starts & ~orders.any(axis=1)
        orders[alone] = self.objective.least_rounds(self.states[alone], tests[alone])
        return orders & starts[:, None]

    def below(self, orders: Flags, parents: Indices, states: Indices) -> "RoundsUnderWay":
        """The rounds under way at the next level, whose nodes have these parents and states."""
        if not self.objective.rounds:
            return self.none(self.objective, states)
        ledgers = self.ledgers + self.objective.round_ledgers(self.states, orders)
        awaited = (self.awaited | orders)[parents] & (states == NOT_DONE)
        return RoundsUnderWay(self.objective, states, awaited, ledgers[parents])
