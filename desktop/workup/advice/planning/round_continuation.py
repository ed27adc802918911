"""Follows futures round by round on exact posteriors. A round of several tests splits a sample of futures
too finely for a tree to show what comes after it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from workup.advice.planning.base_policy import ExactStep
from workup.advice.planning.continuation import Continuation
from workup.advice.planning.lookahead import BatchLookahead
from workup.advice.planning.round_growth import GROWTHS, Growth, grown_rounds
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.stop_rules import CLEAR_FUTURES, Beliefs
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Flags, Floats, Indices


class WorkUps(NamedTuple):
    """One row for each future."""

    ledgers: Floats
    tests: Indices
    """How many were done."""
    totals: Floats
    short: Flags
    """Where the budget ended it before the stop rule held."""
    controls: Floats
    """Two control variates with a mean of 0: how far the expected loss moved from now to the end under the
    decision now, and from the end to the whole future under the decision at the end."""


class RoundContinuation(Continuation):
    def __init__(self, scenarios: ScenarioSet, rng: np.random.Generator, growth: Growth) -> None:
        super().__init__(scenarios, rng)
        self._growth = growth
        self.holds: Callable[[ExactStep], Flags] | None = None
        """Stands in for a stop rule that needs futures, which take most of the time."""
        self.states_seen = 0

    def next_rounds(self, states: Indices, shares: Floats) -> Flags:
        """The round in each state; empty where the work-up ends. `shares` is as in `next_tests`."""
        growths = np.full(len(states), GROWTHS.index(self._growth))
        return self._rounds(states, growths, self._most_futures(shares))[0]

    def policy(self, ahead: BatchLookahead) -> Flags:
        """The same rounds as a `Policy`, which leaves the SDP to the tree. Every test must be a candidate."""
        states, rounds = ahead.nodes.states, []
        for part in np.array_split(states, -(-len(states) // self.at_once)):
            step = self.ahead_of(part)[1]
            rounds.append(grown_rounds(self._objective, part, step.gains, step.choose(), self._growth))
            if self._objective.rule.optional:
                rounds[-1] &= step.worth_going_on(rounds[-1])[:, None]
        return np.concatenate(rounds)

    def after(self, firsts: Flags, futures: Indices, growths: Indices | None = None) -> WorkUps:
        """Follows each of the scenarios `futures` from its own first round to the end.

        `growths` gives each one an index into `GROWTHS`, in place of the continuation's own.
        """
        objective, count = self._objective, len(futures)
        growths = np.full(count, GROWTHS.index(self._growth)) if growths is None else growths
        results, states = self._scenarios.futures.results[:, futures].T, objective.start.repeat(count, axis=0)
        ledgers, short = np.zeros((count, 3)), np.zeros(count, dtype=bool)
        beliefs, going, rounds = (
            np.zeros((len(self._scenarios.futures.beliefs), count)),
            np.arange(count),
            firsts,
        )
        while len(going):
            ledgers[going] += objective.round_ledgers(states[going], rounds)
            states[going] = np.where(rounds, results[going], states[going])
            distinct, places = _distinct(np.column_stack([states[going], growths[going]]))
            parts = np.array_split(going[distinct], -(-len(distinct) // self.at_once))
            found = zip(*(self._rounds(states[part], growths[part]) for part in parts), strict=True)
            rounds, believed, short[going] = (np.concatenate(part)[places] for part in found)
            beliefs[:, going], on = believed.T, rounds.any(axis=1)
            going, rounds = going[on], rounds[on]
        end, now = Beliefs(objective.case.setup, beliefs), self._scenarios.preposterior.current
        moved = end.expected_losses[now.action] - now.expected_loss
        revealed = self._scenarios.futures.expected_losses[end.actions, futures] - end.expected_loss
        # Without the first control variate, a future that leaves the decision as it is adds no noise.
        totals = objective.totals(ledgers, (end.expected_loss - moved) * objective.rule.optional)
        return WorkUps(
            ledgers, (states != NOT_DONE).sum(axis=1), totals, short, np.column_stack([moved, revealed])
        )

    def _rounds(
        self, states: Indices, growths: Indices, most: Indices | int = CLEAR_FUTURES
    ) -> tuple[Flags, Floats, Flags]:
        """With a row for each state: the round, the belief, and whether ending there falls short."""
        objective, self.states_seen = self._objective, self.states_seen + len(states)
        ahead, step = self.ahead_of(states)
        if objective.rule.optional:
            firsts, wanted = step.choose(), np.ones(len(states), dtype=bool)
        elif self.holds:
            firsts = np.where(wanted := ~self.holds(step), step.choose(), -1)
        else:
            firsts, wanted = self._choice(ahead, step, np.ones(len(states), dtype=bool), most)
        rounds = np.zeros(states.shape, dtype=bool)
        for index, growth in enumerate(GROWTHS):
            if (own := (growths == index) & (firsts >= 0)).any():
                rounds[own] = grown_rounds(objective, states[own], step.gains[own], firsts[own], growth)
        if objective.rule.optional:
            rounds &= step.worth_going_on(rounds)[:, None]
        short = wanted & (firsts < 0) & objective.can_fall_short
        return rounds, step.beliefs.T, short & objective.unblocked(states).any(axis=1)


def _distinct(rows: Indices) -> tuple[Indices, Indices]:
    """One index for each distinct row, and each row's place among those."""
    rows = np.ascontiguousarray(rows, dtype=np.int16)
    keys = rows.view(f"V{rows.shape[1] * rows.itemsize}").reshape(-1)
    _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    return firsts, places
