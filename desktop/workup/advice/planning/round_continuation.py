"""Follows futures round by round on exact posteriors.

A round of several tests splits a sample of futures too finely for a tree to show what comes after it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from workup.advice.planning.base_policy import ExactStep
from workup.advice.planning.continuation import Continuation
from workup.advice.planning.lookahead import BatchLookahead
from workup.advice.planning.policies import best_or_lightest
from workup.advice.planning.round_growth import Growth, grown_rounds
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.stop_rules import CLEAR_FUTURES, Beliefs
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Flags, Floats, Indices

_FUTURES_OF_ALL_CASES = 30_000
"""The SDP of a state that many work-ups share gets their part of these futures, since it decides them all."""
_EXACT_LOOKS = 4
"""After this many, a hurried roll-out takes ever more rounds from one look at the posterior."""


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


class _Look(NamedTuple):
    """One row for each state."""

    rounds: Flags
    gains: Floats
    beliefs: Floats
    short: Flags


class RoundContinuation(Continuation):
    def __init__(
        self,
        scenarios: ScenarioSet,
        rng: np.random.Generator,
        growths: tuple[Growth, ...],
        holds: Callable[[ExactStep], Flags] | None = None,
    ) -> None:
        """Its own rounds are grown in the first of these ways.

        `holds` stands in for a stop rule that needs futures, which take most of the time.
        """
        super().__init__(scenarios, rng)
        self._growths, self._holds = growths, holds
        self.states_seen = 0

    def next_rounds(self, states: Indices, shares: Floats) -> Flags:
        """The round in each state; empty where the work-up ends. `shares` is as in `next_tests`."""
        most = np.maximum(self._most_futures(shares), (shares * _FUTURES_OF_ALL_CASES).astype(np.intp))
        return self._look(states, np.zeros(len(states), dtype=np.intp), most).rounds

    def policy(self, ahead: BatchLookahead) -> Flags:
        """The same rounds as a `Policy`, which leaves the SDP to the tree. Every test must be a candidate."""
        states, rounds = ahead.nodes.states, []
        for part in np.array_split(states, -(-len(states) // self.at_once)):
            step = self.ahead_of(part)[1]
            rounds.append(self._grown(part, step.gains, step.choose(), np.zeros(len(part), dtype=np.intp)))
            if self._objective.rule.optional:
                rounds[-1] &= step.worth_going_on(rounds[-1])[:, None]
        return np.concatenate(rounds)

    def after(
        self, rounds: Flags, futures: Indices, growths: Indices | None = None, hurried: bool = False
    ) -> WorkUps:
        """Follows each of the scenarios `futures` from its own first round to the end.

        `growths` says in which of the ways each one's later rounds are grown. If `hurried`, the few long
        work-ups take less time, and come out a little dearer.
        """
        objective, count, sample = self._objective, len(futures), self._scenarios.futures
        growths = np.zeros(count, dtype=np.intp) if growths is None else growths
        results, states = sample.results[:, futures].T, objective.start.repeat(count, axis=0)
        ledgers, short, beliefs = np.zeros((count, 3)), np.zeros(count, bool), sample.beliefs[:, futures]
        going, looks, gains = np.arange(count), 0, np.zeros(states.shape)
        while len(going):
            for again in range(1 + hurried * max(looks - _EXACT_LOOKS, 0)):
                if again:
                    rounds = self._from_old_gains(states[going], gains, growths[going])
                ledgers[going] += objective.round_ledgers(states[going], rounds)
                states[going] = np.where(rounds, results[going], states[going])
            look, looks = self._shared_look(states[going], growths[going], count), looks + 1
            beliefs[:, going], short[going], on = look.beliefs.T, look.short, look.rounds.any(axis=1)
            going, rounds, gains = going[on], look.rounds[on], look.gains[on]
        end, now = Beliefs(objective.case.setup, beliefs), self._scenarios.preposterior.current
        moved = end.expected_losses[now.action] - now.expected_loss
        revealed = sample.expected_losses[end.actions, futures] - end.expected_loss
        totals = objective.totals(ledgers, end.expected_loss * objective.rule.optional)
        done = (states != NOT_DONE).sum(axis=1)
        return WorkUps(ledgers, done, totals, short, np.column_stack([moved, revealed]))

    def _shared_look(self, states: Indices, growths: Indices, of: int) -> _Look:
        """`_look`, once for each distinct row. The rows are some `of` this many work-ups."""
        rows = np.column_stack([states, growths]).astype(np.int16)
        keys = rows.view(f"V{rows.shape[1] * rows.itemsize}").reshape(-1)
        _, firsts, places, counts = np.unique(
            keys, return_index=True, return_inverse=True, return_counts=True
        )
        most = np.maximum(CLEAR_FUTURES, (counts - 1) * _FUTURES_OF_ALL_CASES // of)
        parts = np.array_split(np.arange(len(firsts)), -(-len(firsts) // self.at_once))
        looks = (self._look(states[firsts[part]], growths[firsts[part]], most[part]) for part in parts)
        return _Look._make(np.concatenate(field)[places] for field in zip(*looks, strict=True))

    def _look(self, states: Indices, growths: Indices, most: Indices) -> _Look:
        objective, self.states_seen = self._objective, self.states_seen + len(states)
        (ahead, step), wanted = self.ahead_of(states), np.ones(len(states), dtype=bool)
        if objective.rule.optional:
            firsts = step.choose()
        elif self._holds:
            firsts = np.where(wanted := ~self._holds(step), step.choose(), -1)
        else:
            firsts, wanted = self._choice(ahead, step, wanted, most)
        rounds = self._grown(states, step.gains, firsts, growths)
        if objective.rule.optional:
            rounds &= step.worth_going_on(rounds)[:, None]
        short = wanted & (firsts < 0) & objective.can_fall_short & objective.unblocked(states).any(axis=1)
        return _Look(rounds, step.gains, step.beliefs.T, short)

    def _from_old_gains(self, states: Indices, gains: Floats, growths: Indices) -> Flags:
        gains = gains * (states == NOT_DONE)
        allowed = self._objective.allowed(states, (gains > 0) | self._objective.required)
        firsts = best_or_lightest(*self._objective.with_unlocked(states, gains), allowed & (gains > 0))
        return self._grown(states, gains, firsts, growths)

    def _grown(self, states: Indices, gains: Floats, firsts: Indices, growths: Indices) -> Flags:
        rounds = np.zeros(states.shape, dtype=bool)
        for index, growth in enumerate(self._growths):
            if (own := (growths == index) & (firsts >= 0)).any():
                rounds[own] = grown_rounds(self._objective, states[own], gains[own], firsts[own], growth)
        return rounds
