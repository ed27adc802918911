"""The best first round that roll-outs on a sample of futures can show.

Rounds are grown greedily, and raced on common futures by successive halving (Karnin, Koren and Somekh 2013).
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workup.advice.intervals import controlled
from workup.advice.objective import Score
from workup.advice.planning.base_policy import ExactStep
from workup.advice.planning.fitted_rule import FittedRule
from workup.advice.planning.held_out import Evaluation, HeldOut
from workup.advice.planning.lookahead import CandidateTests
from workup.advice.planning.rollout import roll_out
from workup.advice.planning.round_continuation import RoundContinuation, WorkUps
from workup.advice.planning.round_growth import (
    GROWING_STEPS,
    GROWTHS,
    distinct_rounds,
    first_rounds,
    grown_rounds,
)
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.planning.tree import PolicyTree
from workup.advice.sampling import Stream
from workup.casework.case import DEFAULT_FUTURES
from workup.model.arrays import Flags, Floats, Indices

_OPS_PER_TEST = 12
_IN_A_PRODUCT = 10
"""This many table entries in a matrix product take the time of one op."""
_FOR_GROWING, _FOR_GROWTHS, _FOR_ROUNDS = 0.1, 0.2, 0.7
"""The shares of the work: for growing first rounds, choosing among `GROWTHS`, and choosing a first round."""
_HEATS, _KEPT = 3, 1 / 3
_FEWEST_FUTURES, _MOST_FUTURES = 12, 1500
"""For each round in one heat."""
_LUCK = 0.7
"""Standard errors by which a round must beat the one that is preferred without a sample."""
_TREE_RESULTS = 40_000
"""A tree is grown on fewer futures where it reads more than this many results on them all."""


class _Race(NamedTuple):
    winner: int
    work_ups: WorkUps
    """The winner's."""
    behind: Floats
    """How much each round's total is above the winner's, on the futures that both met."""


class RoundSearch:
    def __init__(self, scenarios: ScenarioSet, first: int, seed: int) -> None:
        """`first` is the test that a plan would do first one at a time; −1 if none is worth doing."""
        self._scenarios, self._seed, objective = scenarios, seed, scenarios.objective
        preposterior, start = scenarios.preposterior, objective.start
        self._now = now = ExactStep.now(preposterior, objective)
        ops = preposterior.partial_solver.ops_given / (_IN_A_PRODUCT if now.informed else 1)
        self._states = preposterior.limits.round_ops / (ops + _OPS_PER_TEST * len(objective.tests))
        """How many states the search can afford to look at."""
        self._drawn, self._states_each = 0, 4.0
        self._seen: list[tuple[ExactStep, Indices]] = []
        self._growth = GROWTHS[0]
        self._policy = self.continuation()
        grown = first_rounds(scenarios, self._gains_after)
        self._policy.holds = FittedRule(scenarios.rule, self._seen).holds
        firsts = np.array([first]) if first >= 0 else now.choose()
        own = [grown_rounds(objective, start, now.gains, firsts, growth)[0] for growth in GROWTHS]
        race = self._race(own, range(len(own)), _FOR_GROWTHS, heats=1)
        self._growth, rounds, growth = GROWTHS[race.winner], [own[race.winner]], race.winner
        others = [objective.least_rounds(start, firsts)[0], *own, *grown]
        # A round that by itself costs more than a whole work-up cannot win.
        total = race.work_ups.totals.mean()
        rounds = distinct_rounds([*rounds, *(order for order in others if self._burden(order) < total)])
        if len(rounds) > 1:
            race = self._race(rounds, [growth] * len(rounds), _FOR_ROUNDS, _HEATS)
        else:
            race = race._replace(winner=0, behind=np.zeros(1))
        self.order = rounds[race.winner]
        """The first round, as a flag for each test."""
        self.total, self.ledger = float(race.work_ups.totals.mean()), race.work_ups.ledgers.mean(axis=0)
        """Rough, since they come from the futures that chose it."""
        self._tests_each = float(race.work_ups.tests.mean())
        behind = np.where(rounds, np.maximum(race.behind, 0)[:, None], np.inf).min(axis=0)
        short = float(race.work_ups.short.mean())
        self.scores = {
            int(test): Score(short, float(behind[test])) for test in np.flatnonzero(behind < np.inf)
        }
        """For each test of a round that was tried: by how much the best such round is dearer than `order`."""

    def continuation(self) -> RoundContinuation:
        """A new one each time, so that a pathway does not depend on what was drawn before it."""
        return RoundContinuation(self._scenarios, Stream.EVALUATION.generator(self._seed, 2), self._growth)

    @cached_property
    def evaluation(self) -> Evaluation:
        ops = self._scenarios.preposterior.limits.continuation_ops * max(
            len(self._scenarios), DEFAULT_FUTURES
        )
        return HeldOut(self._scenarios, self._seed).after_round(self.order, self._growth, ops)

    @cached_property
    def tree(self) -> PolicyTree:
        count = min(len(self._scenarios), int(_TREE_RESULTS / max(self._tests_each, 1)))
        some = replace(self._scenarios, futures=self._scenarios.futures.take(np.arange(count)))
        order = tuple(np.flatnonzero(self.order).tolist())
        return roll_out(some, CandidateTests(some), self.continuation().policy, order)

    def _burden(self, order: Flags) -> float:
        objective = self._scenarios.objective
        return float(objective.totals(objective.round_ledgers(objective.start, order[None]), 0.0)[0])

    def _futures(self, count: int) -> Indices:
        """The next ones of the sample, so that each heat meets new ones for as long as there are any."""
        self._drawn += count
        return np.arange(self._drawn - count, self._drawn) % len(self._scenarios)

    def _gains_after(self, rounds: Flags) -> Floats:
        """Weighted by the loss at stake after each future. The states serve `FittedRule` too."""
        if not rounds.any():
            return self._now.gains
        futures, states = self._scenarios.futures, _FOR_GROWING * self._states / GROWING_STEPS
        count = max(
            int(min(states, _MOST_FUTURES, self._policy.at_once)) // len(rounds), _FEWEST_FUTURES // 2
        )
        drawn = self._futures(count * len(rounds))
        shown = np.where(rounds.repeat(count, axis=0), futures.results[:, drawn].T, self._scenarios.root)
        step = self._policy.ahead_of(shown)[1]
        self._seen.append((step, futures.actions[drawn]))
        return np.asarray((step.gains * step.stakes[:, None]).reshape(len(rounds), count, -1).mean(axis=1))

    def _race(self, rounds: Sequence[Flags], growths: Sequence[int], share: float, heats: int) -> _Race:
        """Each round is followed by its own of `GROWTHS`. The first stays in, and wins unless beaten."""
        left, behind = np.arange(len(rounds)), np.zeros(len(rounds))
        found = self._heat(np.array(rounds), np.array(growths), share / heats)
        for heat in range(1, heats + 1):
            totals = _totals(found)
            behind[left], ranked = totals.mean(axis=1) - totals[0].mean(), _ranked(found.short, totals)
            if heat < heats:
                kept = np.union1d(0, ranked[: max(2, math.ceil(len(left) * _KEPT))])
                left = left[kept]
                more = self._heat(np.array(rounds)[left], np.array(growths)[left], share / heats)
                found = WorkUps._make(
                    np.hstack([old[kept], new]) for old, new in zip(found, more, strict=True)
                )
        best = int(ranked[0])
        if not (_beats(totals[best], totals[0]) or _beats(found.short[best], found.short[0])):
            best = 0
        return _Race(
            int(left[best]), WorkUps._make(part[best] for part in found), behind - behind[left[best]]
        )

    def _heat(self, rounds: Flags, growths: Indices, share: float) -> WorkUps:
        """On as many futures as this share of the work allows. The arrays start with (rounds, futures)."""
        affordable = int(share * self._states / self._states_each / len(rounds))
        count = min(max(affordable, _FEWEST_FUTURES), _MOST_FUTURES, len(self._scenarios))
        before, futures = self._policy.states_seen, np.tile(self._futures(count), len(rounds))
        found = self._policy.after(rounds.repeat(count, axis=0), futures, growths.repeat(count))
        self._states_each = max((self._policy.states_seen - before) / len(futures), 0.5)
        return WorkUps._make(part.reshape(len(rounds), count, *part.shape[1:]) for part in found)


def _totals(found: WorkUps) -> Floats:
    """Shaped (rounds, futures). The control variates are fitted to the differences between the rounds."""
    values = np.dstack([found.totals, found.controls])
    differences = (values - values.mean(axis=0)).reshape(-1, values.shape[2])
    return np.asarray(found.totals.mean(axis=0) + controlled(differences).reshape(found.totals.shape))


def _beats(values: Floats | Flags, others: Floats | Flags) -> bool:
    savings = others.astype(float) - values
    return bool(savings.mean() > _LUCK * savings.std() / math.sqrt(len(savings)))


def _ranked(short: Flags, totals: Floats) -> Indices:
    """By their totals, but those that fall short more often than the surest come last."""
    surest = short[short.mean(axis=1).argmin()]
    return np.lexsort([totals.mean(axis=1), [_beats(surest, one) for one in short]])
