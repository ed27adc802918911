"""The best first test under `value` for a table of many diagnoses: one step of rollout, with no futures."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from workup.advice.criteria import CRITERIA, Criterion
from workup.advice.planning.exact_rollouts import ExactRollouts, Rollout, grow_trees
from workup.advice.planning.information_policy import InformationPolicy
from workup.advice.preposterior import Preposterior
from workup.advice.ranking import order_by_rate
from workup.advice.sampling import Stream
from workup.model.arrays import Floats
from workup.model.losses import TIE

_BY_BASE_POLICY = 4
_MARGIN = 0.05
"""To beat a first test, another must save this share of its cost, besides sampling error."""


class PosteriorSearch:
    def __init__(self, preposterior: Preposterior, policy: InformationPolicy, seed: int) -> None:
        self._preposterior, self._objective = preposterior, policy.objective
        self._now, rng = preposterior.current.expected_loss, Stream.SEARCH.generator(seed)
        best, *others = (ExactRollouts(one, preposterior.limits, rng) for one in policy.variants())
        for other in others:
            if other.each([-1])[0].beats(best.each([-1])[0]):
                best = other
        self.policy = best.policy
        self._roll_out, firsts = best, self._first_tests(best.policy)
        self.rollouts = dict(zip(firsts, best.each(firsts), strict=True))
        """For each test that was tried as the first, in the base policy's order."""

    @cached_property
    def equals(self) -> list[int]:
        """The first tests that pay and that no other clearly beats. The base policy chooses among them."""
        to_beat = self._now - TIE * self._preposterior.losses.span
        paying = {test: one for test, one in self.rollouts.items() if one.total < to_beat}
        if not paying:
            return []
        best = min(paying.values(), key=lambda one: one.total)
        prices = self._objective.rule.loss_per_cost * self._objective.burdens(self._objective.start)[0]
        return [test for test, one in paying.items() if not best.beats(one, _MARGIN * prices[test])]

    @cached_property
    def chosen(self) -> Rollout:
        if self.equals:
            return self.rollouts[self.equals[0]]
        (tree,) = grow_trees(self.policy, [-1], None, 0)
        return Rollout(tree.ending_at_once(), self._now, 0.0, np.zeros(3))

    def without(self, tests: Sequence[int]) -> dict[int, float]:
        """The total if each of these tests could not be done."""
        order = [*self.equals, *sorted(self.rollouts, key=lambda test: self.rollouts[test].total), -1]
        firsts = [next(first for first in order if first != test) for test in tests]
        banned = np.equal.outer(np.array(tests, dtype=np.intp), np.arange(len(self._objective.tests)))
        # These only set prices, which are shown roughly, so they get half the work.
        rollouts = self._roll_out.each(firsts, banned, work=0.5)
        return {test: min(one.total, self._now) for test, one in zip(tests, rollouts, strict=True)}

    def _first_tests(self, policy: InformationPolicy) -> list[int]:
        """The base policy's favourites, and the best tests by two criteria that look at the decision."""
        objective, start = self._objective, self._objective.start
        gains, burdens = objective.with_unlocked(start, policy.gains(policy.posteriors(start)))
        allowed = objective.allowed(start, (gains > 0) | objective.required)[0]
        own = objective.burdens(start)[0]
        voi, sharpening = (self._scores(CRITERIA[name]) for name in ("voi", "effecxtive"))
        orders = (
            (order_by_rate(gains[0], sharpening, burdens[0]), _BY_BASE_POLICY),
            (np.argsort(objective.rule.loss_per_cost * own - voi, kind="stable"), 1),
            (order_by_rate(sharpening, gains[0], own), 1),
        )
        tops = np.concatenate([order[allowed[order]][:count] for order, count in orders])
        return list(dict.fromkeys(tops.tolist()))

    def _scores(self, criterion: Criterion) -> Floats:
        assert criterion.gain
        scores = dict(zip(self._preposterior.tests, criterion.gain(self._preposterior), strict=True))
        return np.array([scores[test] for test in self._objective.tests])
