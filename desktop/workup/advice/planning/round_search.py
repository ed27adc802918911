"""The best first round that roll-outs on a sample of futures can show.

Rounds are grown greedily, and raced on common futures by successive halving (Karnin, Koren and Somekh 2013).
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workup.advice.futures import sample_futures
from workup.advice.intervals import Estimate, controlled
from workup.advice.objective import Score
from workup.advice.planning.base_policy import ExactStep
from workup.advice.planning.fitted_rule import FittedRule
from workup.advice.planning.held_out import Evaluation, of_work_ups
from workup.advice.planning.lookahead import CandidateTests
from workup.advice.planning.rollout import roll_out
from workup.advice.planning.round_continuation import RoundContinuation, WorkUps
from workup.advice.planning.round_growth import (
    GROWING_STEPS,
    GROWTHS,
    ONE_AT_A_TIME,
    distinct_rounds,
    first_rounds,
    grown_rounds,
)
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.planning.tree import PolicyTree
from workup.advice.sampling import Stream
from workup.advice.stopping import could_pay
from workup.casework.case import DEFAULT_FUTURES
from workup.model.arrays import Flags, Floats, Indices

_OPS_PER_TEST, _PASSES, _PASSES_WITHOUT_ROOT = 200, 2, 8
"""What a state of a roll-out takes: for each test, and for each table entry of its posterior."""
_FOR_GROWING, _FOR_GROWTHS, _FOR_ROUNDS = 0.1, 0.2, 0.7
"""The shares of the work: for growing first rounds, choosing among `GROWTHS`, and choosing a first round."""
_HEATS, _KEPT = 2, 1 / 5
_FEWEST_FUTURES, _MOST_FUTURES = 12, 1500
"""For each round in one heat."""
_FEWEST_ROUNDS, _FEWEST_STATES = 6, 1000
_LITTLE_WAITING, _MUCH_WAITING = 0.2, 0.6
"""Shares of the burden of one test at a time. Below the first, only the first of `GROWTHS` is tried."""
_LUCK = 2.5, 0.7
"""Standard errors by which a round must beat the one that is preferred without a sample, at those two shares.
Where rounds can save little, a round that was lucky would lose more than a better one gains."""
_LONG_TAIL = 30
"""A few work-ups often miss the long ones, so on n futures the margin is raised by this many parts in n."""
_SURER = 1.0
"""The margin for the chance of meeting the stop rule within the budget."""
_TREE_RESULTS = 40_000
"""A tree is grown on fewer futures where it reads more than this many results on them all."""
_PILOT, _HELD_OUT = 32, 2000
"""The futures that are followed to learn how long one takes, and the most that are followed for the total."""
_EVALUATION = 1.5
"""The work for the total, in `Limits.continuation_ops`. No tree takes a part of it."""
_PAIRED = 0.4
"""The work for comparing with one test at a time, as a share of the search's."""


class _Race(NamedTuple):
    winner: int
    work_ups: WorkUps
    """The winner's."""
    behind: Floats
    """How much each round's total is above the winner's, on the futures that both met."""


class RoundSearch:
    def __init__(self, scenarios: ScenarioSet, alone: PolicyTree, seed: int) -> None:
        """`alone` is the best plan of one test at a time."""
        self._scenarios, self._seed, objective = scenarios, seed, scenarios.objective
        self._now = now = ExactStep.now(scenarios.preposterior, objective)
        self._states, self._states_each, self._drawn = _affordable_states(scenarios), 4.0, 0
        waiting = _share_of_waiting(alone)
        self._luck = float(np.interp(waiting, (_LITTLE_WAITING, _MUCH_WAITING), _LUCK))
        self._seen: list[tuple[ExactStep, Indices]] = []
        self._policy = RoundContinuation(scenarios, rng := Stream.SEARCH.generator(seed, 3), GROWTHS)
        grown = first_rounds(scenarios, self._gains_after)
        self._rule = FittedRule(scenarios, self._seen)
        self._policy = RoundContinuation(scenarios, rng, GROWTHS, self._rule.holds)
        firsts = np.array([alone.first]) if alone.first >= 0 else now.choose()
        self._alone = objective.least_rounds(objective.start, firsts)[0]
        own = [grown_rounds(objective, objective.start, now.gains, firsts, growth)[0] for growth in GROWTHS]
        if waiting < _LITTLE_WAITING:
            own, grown = own[:1], []
        # On a wide network, all the work goes to the ways of growing, and only all tests at once rival them.
        few = self._states < _FEWEST_STATES
        race = self._race(own, range(len(own)), _FOR_GROWTHS + _FOR_ROUNDS * few, heats=1)
        self._growth, rounds = GROWTHS[race.winner], [own[race.winner], *([] if few else [self._alone, *own])]
        hopeful = self._hopeful(grown[-1:] if few else grown, race.work_ups, len(distinct_rounds(rounds)))
        rounds = distinct_rounds([*rounds, *hopeful])
        if len(rounds) > 1:
            race = self._race(rounds, [race.winner] * len(rounds), _FOR_ROUNDS, _HEATS)
        else:
            race = race._replace(winner=0, behind=np.zeros(1))
        self.order, found = rounds[race.winner], race.work_ups
        """The first round, as a flag for each test."""
        self.total, self.ledger = float(_figures(found)[:, 0].mean()), found.ledgers.mean(axis=0)
        """Rough, since they come from the futures that chose it."""
        self._tests_each = float(found.tests.mean())
        behind = np.where(rounds, np.maximum(race.behind, 0)[:, None], np.inf).min(axis=0)
        tried = np.flatnonzero(behind < np.inf).tolist()
        self.scores = {test: Score(float(found.short.mean()), float(behind[test])) for test in tried}
        """For each test of a round that was tried: by how much the best such round is dearer than `order`."""

    def continuation(self) -> RoundContinuation:
        """A new one each time, so that a pathway does not depend on what was drawn before it."""
        return RoundContinuation(self._scenarios, Stream.EVALUATION.generator(self._seed, 2), (self._growth,))

    @cached_property
    def tree(self) -> PolicyTree:
        count = min(len(self._scenarios), int(_TREE_RESULTS / max(self._tests_each, 1)))
        some = replace(self._scenarios, futures=self._scenarios.futures.take(np.arange(count)))
        order = tuple(np.flatnonzero(self.order).tolist())
        return roll_out(some, CandidateTests(some), self.continuation().policy, order)

    @cached_property
    def evaluation(self) -> Evaluation:
        """Evaluates `order` by the stop rule itself, on other futures than those that chose it."""
        objective, rng = self._scenarios.objective, Stream.EVALUATION.generator(self._seed, 1)
        policy = RoundContinuation(self._held_out, rng, (self._growth,))
        policy.after(self.order[None].repeat(_PILOT, axis=0), np.arange(_PILOT), hurried=True)
        limits, futures = self._scenarios.preposterior.limits, max(len(self._scenarios), DEFAULT_FUTURES)
        affordable = _PILOT * _EVALUATION * limits.continuation_ops * futures / policy.ops
        count = int(np.clip(affordable, 2 * _PILOT, _HELD_OUT))
        found = _figures(policy.after(self.order[None].repeat(count, axis=0), np.arange(count)))
        ledger = found[:, 1:].mean(axis=0)
        later = max(float(objective.totals(ledger, 0.0)) - self._burden(self.order), 0.0)
        return Evaluation(of_work_ups(found[:, 0], later), ledger)

    def beside(self, alone: Evaluation) -> Evaluation:
        """`evaluation`, unless sampling error puts that above this figure for one test at a time.

        Then the two policies are compared on common futures, where their difference is far less noisy.
        """
        if self.evaluation.value.value <= (value := alone.value).value:
            return self.evaluation
        growths, rng = (self._growth, ONE_AT_A_TIME), Stream.EVALUATION.generator(self._seed, 3)
        policy = RoundContinuation(self._held_out, rng, growths, self._rule.holds)
        count = int(np.clip(_PAIRED * self._states / self._tests_each, _PILOT, _HELD_OUT))
        firsts, futures = np.repeat([self.order, self._alone], count, axis=0), np.tile(np.arange(count), 2)
        found = policy.after(firsts, futures, np.repeat([0, 1], count))
        figures = np.column_stack([found.totals, found.ledgers, found.controls])
        changes = controlled(figures[:count] - figures[count:])
        change = of_work_ups(changes[:, 0], 0.0)
        total, error = value.value + change.value, change.high - change.value
        below, above = (math.hypot(end - value.value, error) for end in (value.low, value.high))
        estimate = Estimate(total, total - below, total + above, exact=False)
        return Evaluation(estimate, alone.ledger + changes[:, 1:].mean(axis=0))

    @cached_property
    def _held_out(self) -> ScenarioSet:
        rng = Stream.EVALUATION.generator(self._seed)
        return replace(self._scenarios, futures=sample_futures(self._scenarios.preposterior, _HELD_OUT, rng))

    def _burden(self, order: Flags) -> float:
        objective = self._scenarios.objective
        return float(objective.totals(objective.round_ledgers(objective.start, order[None]), 0.0)[0])

    def _hopeful(self, rounds: list[Flags], best: WorkUps, others: int) -> list[Flags]:
        """The rounds that cost less than a whole work-up, thinned out to as many as one heat can compare."""
        scenarios = self._scenarios
        unavoidable = float(scenarios.least_losses.mean()) * scenarios.rule.optional
        ceiling = math.inf if best.short.any() else float(_figures(best)[:, 0].mean()) - unavoidable
        rounds = [order for order in distinct_rounds(rounds) if self._burden(order) < ceiling]
        affordable = int(_FOR_ROUNDS / _HEATS * self._states / self._states_each / _FEWEST_FUTURES) - others
        count = min(len(rounds), max(affordable, _FEWEST_ROUNDS))
        return [rounds[int(place)] for place in np.linspace(len(rounds) - 1, 0, count)]

    def _futures(self, count: int) -> Indices:
        """The next ones of the sample, so that each heat meets new ones for as long as there are any."""
        self._drawn += count
        return np.arange(self._drawn - count, self._drawn) % len(self._scenarios)

    def _gains_after(self, rounds: Flags) -> Floats:
        """Weighted by the loss at stake after each future. The states serve `FittedRule` too."""
        if not rounds.any():
            return self._now.gains
        futures, states = self._scenarios.futures, _FOR_GROWING * self._states / GROWING_STEPS
        count = max(int(min(states, _MOST_FUTURES, self._policy.at_once)) // len(rounds), 3)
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
            totals = _compared(found)
            behind[left], ranked = totals.mean(axis=1) - totals[0].mean(), _ranked(found.short, totals)
            if heat < heats:
                kept = np.union1d(0, ranked[: max(2, math.ceil(len(left) * _KEPT))])
                left = left[kept]
                more = self._heat(np.array(rounds)[left], np.array(growths)[left], share / heats)
                found = WorkUps._make(np.hstack([a[kept], b]) for a, b in zip(found, more, strict=True))
        best = int(ranked[0])
        luck = self._luck + _LONG_TAIL / totals.shape[1]
        if not (_beats(totals[best], totals[0], luck) or _beats(found.short[best], found.short[0])):
            best = 0
        winner = int(left[best])
        return _Race(winner, WorkUps._make(part[best] for part in found), behind - behind[winner])

    def _heat(self, rounds: Flags, growths: Indices, share: float) -> WorkUps:
        """On as many futures as this share of the work allows. The arrays start with (rounds, futures)."""
        affordable = int(share * self._states / self._states_each / len(rounds))
        count = min(max(affordable, _FEWEST_FUTURES), _MOST_FUTURES, len(self._scenarios))
        before, futures = self._policy.states_seen, np.tile(self._futures(count), len(rounds))
        found = self._policy.after(rounds.repeat(count, axis=0), futures, growths.repeat(count), hurried=True)
        self._states_each = max((self._policy.states_seen - before) / len(futures), 0.5)
        return WorkUps._make(part.reshape(len(rounds), count, *part.shape[1:]) for part in found)


def rounds_can_help(scenarios: ScenarioSet, alone: PolicyTree) -> bool:
    """Whether a search might improve on this plan of one test at a time, or on its verdict to stop."""
    objective, preposterior = scenarios.objective, scenarios.preposterior
    if alone.first < 0:
        # Under `value` a round can pay where no test pays for its own wait.
        at_stake = preposterior.current.expected_loss - float(scenarios.least_losses.mean())
        return objective.rule.optional and could_pay(objective, at_stake)
    gains = ExactStep.now(preposterior, objective).gains
    order = grown_rounds(objective, objective.start, gains, np.array([alone.first]), GROWTHS[0])
    return _share_of_waiting(alone) >= _LITTLE_WAITING or bool(order.sum() > 1)


def _share_of_waiting(alone: PolicyTree) -> float:
    """The share of waiting in the burden of a plan that does one test at a time.

    It bounds what rounds can save. A sampled tree may hold only the quick tests, so its unfinished branches
    go by the share in all tests.
    """

    def share(cost: float, harm: float, minutes: float) -> float:
        waiting = alone.objective.waiting * minutes
        return waiting / (cost + harm + waiting) if waiting else float(alone.first < 0)

    within, beyond = share(*alone.ledger), share(*alone.objective.figures.sum(axis=0))
    unfinished = sum(float(level.masses @ (level.unfinished & (level.tests < 0))) for level in alone.reached)
    return within + unfinished * max(beyond - within, 0)


def _affordable_states(scenarios: ScenarioSet) -> float:
    """How many states the search can look at."""
    limits, solver = scenarios.preposterior.limits, scenarios.preposterior.partial_solver
    tests, passes = len(scenarios.objective.tests), _PASSES if solver.root else _PASSES_WITHOUT_ROOT
    ops = min(limits.round_ops * (tests + len(scenarios.futures.beliefs)), limits.most_round_ops)
    return ops / (passes * solver.ops_given + _OPS_PER_TEST * tests)


def _figures(found: WorkUps) -> Floats:
    """Each work-up's total and ledger, adjusted by the control variates."""
    return controlled(np.column_stack([found.totals, found.ledgers, found.controls]))


def _compared(found: WorkUps) -> Floats:
    """The totals, shaped (rounds, futures). The controls are fitted to the differences between the rounds."""
    values = np.dstack([found.totals, found.controls])
    differences = (values - values.mean(axis=0)).reshape(-1, values.shape[2])
    return np.asarray(found.totals.mean(axis=0) + controlled(differences).reshape(found.totals.shape))


def _beats(values: Floats | Flags, others: Floats | Flags, errors: float = _SURER) -> bool:
    savings = others.astype(float) - values
    return bool(savings.mean() > errors * savings.std() / math.sqrt(len(savings)))


def _ranked(short: Flags, totals: Floats) -> Indices:
    """Orders the rounds by their totals. Those that fall short more often than the surest come last."""
    surest = short[short.mean(axis=1).argmin()]
    return np.lexsort([totals.mean(axis=1), [_beats(surest, one) for one in short]])
