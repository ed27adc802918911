"""The expected total of following a sampled tree, estimated on futures that were not used to grow it."""

import math
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workup.advice.futures import Futures, sample_futures
from workup.advice.intervals import Estimate, Z, controlled
from workup.advice.planning.continuation import Continuation
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.planning.tree import PolicyTree
from workup.advice.sampling import Stream
from workup.advice.stop_rules import Beliefs
from workup.model.arrays import Floats, Indices

_PILOT = 30, 48
"""The futures that are followed first: the fewest, and those where 40% of the cases leave the tree."""
_MOST_CONTINUED = 2000
_LONG_TAIL = 10
"""A few work-ups often miss the long ones, so the spread of n of them is raised by this many parts in n."""
_AIM = 0.06
"""More futures are followed to the end while the interval's half-width is above this share of the total."""
_REPLANNING_SAVES, _REPLANNING_ADDS = 0.2, 0.1
"""Following the advice can cost this much less, or more, than the continuation does, as a share of the cost
beyond the tree. The interval is widened by both."""
_IN_ROUNDS = 1.5
"""Planning again changes a plan in rounds this many times more, since no tree has chosen its later rounds."""
_REPLANNING_WITHIN = 0.05
"""The same, either way, for the cost of the tree's tests after the first, which a greedy policy chose."""


class Evaluation(NamedTuple):
    value: Estimate
    ledger: Floats


class _Ends(NamedTuple):
    """Where each held-out future leaves the tree."""

    ledgers: Floats
    actions: Indices
    uncertainty: Floats
    """0 where its work-up is known to be over."""


class HeldOut:
    def __init__(self, scenarios: ScenarioSet, seed: int) -> None:
        self._scenarios, self._objective, self._seed = scenarios, scenarios.objective, seed

    @cached_property
    def futures(self) -> Futures:
        return sample_futures(
            self._scenarios.preposterior, len(self._scenarios), Stream.EVALUATION.generator(self._seed)
        )

    @cached_property
    def _results(self) -> Indices:
        """Only under `value` are posteriors needed. Otherwise no verdict rests on them, and half will do."""
        if self._objective.rule.optional:
            return self.futures.results
        preposterior, rng = self._scenarios.preposterior, Stream.EVALUATION.generator(self._seed)
        roots = rng.choice(len(chances := preposterior.root_marginal), len(self._scenarios) // 2, p=chances)
        return np.ascontiguousarray(preposterior.draw(roots, rng))

    @cached_property
    def _continuation(self) -> Continuation:
        return self.continuation()

    def continuation(self) -> Continuation:
        """A new one each time, so that a pathway does not depend on what was drawn before it."""
        return Continuation(self._scenarios, Stream.EVALUATION.generator(self._seed, 2))

    def within(self, tree: PolicyTree) -> Evaluation:
        """The expected total if every branch ends where the tree does."""
        ends = self._ends(tree, while_clear=False)
        totals = self._totals(ends)
        return Evaluation(
            _estimate(float(totals.mean()), float(totals.var()) / len(totals)), ends.ledgers.mean(axis=0)
        )

    def to_the_end(self, tree: PolicyTree, ops: float) -> Evaluation:
        """Some of the futures that leave the tree are followed on, and stand for the rest.

        They are drawn in proportion to the uncertainty left, and weighted by its inverse (Hansen and
        Hurwitz 1943). A pilot tells how many more are needed, and how many `ops` for each future allow.
        """
        ends, rng = self._ends(tree, while_clear=True), Stream.EVALUATION.generator(self._seed, 1)
        totals, sizes = self._totals(ends), ends.uncertainty
        if not sizes.any():
            return self._widened(tree, self.within(tree), 0.0)
        continuation, size = self.continuation(), float(sizes.mean())

        def rates(count: int) -> Floats:
            rows = rng.choice(len(sizes), count, p=sizes / sizes.sum())
            return np.asarray(self._beyond(tree, ends, rows, continuation) / sizes[rows, None])

        pilot = int(np.interp(np.mean(sizes > 0), (0.3, 0.4), _PILOT))
        raw = rates(pilot)
        found = controlled(raw)
        at_stake = abs(totals.mean() + size * found[:, 0].mean()) + 1e-300
        needed = min(Z * size * float(found[:, 0].std()) / (_AIM * at_stake), _MOST_CONTINUED) ** 2
        affordable = pilot * ops * len(self._scenarios) / continuation.ops
        if (more := int(min(needed, affordable, _MOST_CONTINUED)) - pilot) >= pilot:
            found = controlled(np.vstack([raw, rates(more)]))
        totals = totals + sizes * found[:, 0].mean()
        spread = size * found[:, 0].std(ddof=3) * (1 + _LONG_TAIL / len(found))
        variance = totals.var() / len(totals) + spread**2 / len(found)
        ledger = ends.ledgers.mean(axis=0) + size * found[:, 1:].mean(axis=0)
        evaluation = Evaluation(_estimate(float(totals.mean()), float(variance)), ledger)
        return self._widened(tree, evaluation, size * float(found[:, 0].mean()))

    def _widened(self, tree: PolicyTree, evaluation: Evaluation, beyond: float) -> Evaluation:
        """The evaluation with a wider interval, since planning again after each result may change the total.

        `beyond` is the total's part beyond the tree.
        """
        objective, value = self._objective, evaluation.value
        first = objective.rule.loss_per_cost * objective.burdens(objective.start)[0, tree.first]
        within = _REPLANNING_WITHIN * max(float(objective.totals(tree.ledger, 0.0)) - first, 0.0)
        return evaluation._replace(value=_with_room(value, beyond, within))

    def _ends(self, tree: PolicyTree, while_clear: bool) -> _Ends:
        count = self._results.shape[1]
        ends = _Ends(np.zeros((count, 3)), np.zeros(count, dtype=np.intp), np.zeros(count))
        for level, rows, node, leaving in tree.follow(self._results, while_clear):
            rows, node = rows[leaving], node[leaving]
            ends.ledgers[rows], ends.actions[rows] = level.ledgers[node], level.actions[node]
            unsure = self._continuation.takes_over(level) | (level.tests >= 0)
            ends.uncertainty[rows] = (level.uncertainty * unsure)[node]
        return ends

    def _totals(self, ends: _Ends) -> Floats:
        """The loss counts as its change from deciding now, which is known exactly: a control variate."""
        if not self._objective.rule.optional:
            return self._objective.totals(ends.ledgers, 0.0)
        current, losses = self._scenarios.preposterior.current, self.futures.expected_losses
        change = losses[ends.actions, np.arange(len(ends.actions))] - losses[current.action]
        return self._objective.totals(ends.ledgers, current.expected_loss + change)

    def _beyond(self, tree: PolicyTree, ends: _Ends, rows: Indices, continuation: Continuation) -> Floats:
        """For each future: what following it past the tree adds to total and ledger, and its surprises."""
        objective, results = self._objective, self._results[:, rows]
        states: Indices = np.repeat(objective.start, len(rows), axis=0)
        for level, inside, node, leaving in tree.follow(results, while_clear=True):
            going, tests = inside[~leaving], level.tests[node[~leaving]]
            states[going, tests] = results[tests, going]
        states, beliefs, surprises = continuation.run(states, results.T)
        last, ledgers = Beliefs(objective.case.setup, beliefs), objective.ledgers(states) - ends.ledgers[rows]
        change = last.expected_loss - last.expected_losses[ends.actions[rows], np.arange(len(rows))]
        return np.column_stack(
            [objective.totals(ledgers, change * objective.rule.optional), ledgers, surprises]
        )


def of_work_ups(totals: Floats, later: float) -> Estimate:
    """The mean of the totals of whole work-ups, which two control variates have adjusted.

    `later` is the part that comes after the first step, which planning again can change.
    """
    spread = float(totals.std(ddof=3)) * (1 + _LONG_TAIL / len(totals))
    return _with_room(_estimate(float(totals.mean()), spread**2 / len(totals)), _IN_ROUNDS * later, 0.0)


def _with_room(value: Estimate, beyond: float, within: float) -> Estimate:
    below = math.hypot(value.value - value.low, _REPLANNING_SAVES * beyond, within)
    above = math.hypot(value.high - value.value, _REPLANNING_ADDS * beyond, within)
    return replace(value, low=value.value - below, high=value.value + above)


def _estimate(value: float, variance: float) -> Estimate:
    return Estimate(value, value - Z * math.sqrt(variance), value + Z * math.sqrt(variance), exact=False)
