"""A greedy policy that needs no futures, so it is the same for every seed and works at any depth."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workup.advice.objective import Objective
from workup.advice.planning.information_policy import WORTH_GOING_ON, InformationPolicy, information_policy
from workup.advice.planning.policies import best_or_lightest
from workup.advice.preposterior import Preposterior
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Flags, Floats, Indices, divided
from workup.model.losses import TIE

_RIVALS = 4
_normal_cdf = np.vectorize(lambda x: math.erfc(-x / math.sqrt(2)) / 2, otypes=[float])


@dataclass(frozen=True, eq=False)
class ExactStep:
    """One exact step ahead of each of `states`."""

    objective: Objective
    states: Indices
    beliefs: Floats
    """Shaped (belief entries, states)."""
    probabilities: Floats
    """Shaped (states, outcomes)."""
    expectations: Callable[[Floats], Floats]
    """As `PartialPosteriors.expectations`."""
    informed: InformationPolicy | None = None
    """Where there is one, it gives the gains and says where to go on, since four rivals are then too few."""
    hub_is_target: bool = False
    """Whether `beliefs` are the posteriors that `informed` works on."""

    @classmethod
    def now(cls, preposterior: Preposterior, objective: Objective) -> "ExactStep":
        outcomes = np.arange(len(preposterior.probabilities))
        columns = np.concatenate([outcomes[preposterior.columns[test]] for test in objective.tests])
        joint, probabilities = preposterior.joint[:, columns], preposterior.probabilities[None, columns]
        start, belief = objective.start, preposterior.belief_now
        informed = information_policy(preposterior, objective)
        return cls(
            objective, start, belief, probabilities, lambda weights: weights.swapaxes(1, 2) @ joint, informed
        )

    @cached_property
    def gains(self) -> Floats:
        """How much each test could unsettle the decision, summed over the closest rival actions.

        For one rival, it is the variance that the test gives the gap in expected loss, divided by the squared
        gap plus all tests' variances. That is the test's part in Cantelli's bound on the rival overtaking.
        """
        if self.informed:
            posteriors = self.beliefs.T if self.hub_is_target else self.informed.posteriors(self.states)
            gains = self.informed.gains(posteriors)
            return np.where(self.states == NOT_DONE, gains, 0.0)
        gaps, sums = self._gaps
        moved = (sums - gaps[..., None] * self.probabilities) ** 2
        variances = self.per_test(
            np.divide(moved, self.probabilities, out=np.zeros_like(moved), where=self.probabilities > 1e-15)
        )
        return np.asarray(divided(variances, (variances.sum(axis=-1) + gaps**2)[..., None]).sum(axis=0))

    def choose(self, gains: Floats | None = None) -> Indices:
        """The next test in each state, by the policy's own gains or by these; −1 if none is allowed."""
        gains, burdens = self.objective.with_unlocked(self.states, self.gains if gains is None else gains)
        open_result = self.per_test(np.sign(self.probabilities)) > 1
        allowed = self.objective.allowed(self.states, open_result | self.objective.required)
        return best_or_lightest(gains, burdens, allowed)

    def surprises(self, tests: Indices, results: Indices) -> Floats:
        """Two measures of the decision's lead after these results, less their expectations: (states, 2).

        They have a mean of 0 and go with a short or long work-up, which makes them control variates.
        """
        sizes, span = self.objective.sizes, self.objective.case.setup.losses.span or 1.0
        offsets = np.arange(sizes.max())
        inside = offsets < sizes[tests, None]
        columns = (np.cumsum(sizes) - sizes)[tests, None] + offsets * inside
        probabilities = np.take_along_axis(self.probabilities, columns, axis=1) * inside
        sums = np.take_along_axis(self._gaps[1].min(axis=0), columns, axis=1)
        lead = np.clip(divided(sums / span, probabilities), -1, 1)
        measures = np.array([lead**2, lead * np.arctanh(0.98 * lead)])
        expected = (measures * probabilities).sum(axis=-1)
        return np.asarray(measures[:, np.arange(len(tests)), results] - expected).T

    @cached_property
    def net_values(self) -> Floats:
        """Each available test's one-step value of information against the close rivals, less its burden."""
        spared = self.per_test(np.maximum(-self._gaps[1].min(axis=0, initial=0), 0))
        net = spared - self.objective.rule.loss_per_cost * self.objective.burdens(self.states)
        return np.where(
            self.objective.available(self.states), net - TIE * self.objective.case.setup.losses.span, -np.inf
        )

    @cached_property
    def stakes(self) -> Floats:
        """The loss that knowing the truth would spare in each state; with several scopes, an upper bound."""
        losses = self.objective.case.setup.losses
        if_known = losses.matrix.min(axis=0) @ self.beliefs
        return np.asarray(np.maximum(losses.expected(self.beliefs).min(axis=0) - if_known, 0))

    def worth_going_on(self, rounds: Flags | None = None) -> Flags:
        """Whether one test pays, or the best few one after another seem to, or else the state's round.

        Their summed log-likelihood ratio between the decision and its runner-up is taken as normal
        (Heckerman, Horvitz and Middleton 1993), with eight times their Bhattacharyya distance as variance.
        """
        if rounds is not None:
            price = self.objective.totals(self.objective.round_ledgers(self.states, rounds), 0.0)
        if self.informed:
            worth = self.informed.choice_in(self.states).promise >= WORTH_GOING_ON
            if rounds is not None:
                worth |= -np.expm1(-(self.gains * rounds).sum(axis=1)) * self.stakes > WORTH_GOING_ON * price
            return worth
        sides = np.maximum([self._differences[0], -self._differences[0]], 0)
        ahead, behind = masses = np.maximum((sides * self.beliefs).sum(axis=1), 1e-300)[..., None]
        overlap = self.per_test(np.sqrt(np.prod(np.maximum(self.expectations(sides), 0) / masses, axis=0)))
        usable = (self.states == NOT_DONE) & ~self.objective.ruled_out(self.states)
        variances = -8 * np.log(np.clip(overlap, 1e-9, 1)) * usable
        burdens = self.objective.burdens(self.states)
        order = np.argsort(-variances / np.maximum(burdens, 1e-12), axis=1)
        variance, burden = (
            np.take_along_axis(values, order, axis=1).cumsum(axis=1) for values in (variances, burdens)
        )
        sizes = np.unique(np.geomspace(1, order.shape[1], 12).round().astype(int)) - 1
        variance, prices = variance[:, sizes], self.objective.rule.loss_per_cost * burden[:, sizes]
        if rounds is not None:
            variance = np.column_stack([variance, (variances * rounds).sum(axis=1)])
            prices = np.column_stack([prices, price])
        deviation, lead = np.sqrt(np.maximum(variance, 1e-12)), np.log(ahead) - np.log(behind)
        hits, false_alarms = (_normal_cdf(side * deviation / 2 - lead / deviation) for side in (1, -1))
        spared = behind * hits - ahead * false_alarms
        together = spared > prices + 1e-290
        return np.asarray((self.net_values > 0).any(axis=1) | together.any(axis=1))

    @cached_property
    def _differences(self) -> Floats:
        """The loss of each close rival less that of the decision: (rivals, belief entries, states)."""
        losses = self.objective.case.setup.losses
        expected = losses.expected(self.beliefs)
        actions = losses.choose(expected)
        expected[actions, np.arange(len(actions))] = np.inf
        rivals = np.argsort(expected, axis=0, kind="stable")[: max(1, min(_RIVALS, len(expected) - 1))]
        return np.asarray((losses.matrix[rivals] - losses.matrix[actions]).swapaxes(1, 2))

    @cached_property
    def _gaps(self) -> tuple[Floats, Floats]:
        """The expected differences now, and jointly with each outcome."""
        return (self._differences * self.beliefs).sum(axis=1), self.expectations(self._differences)

    def per_test(self, values: Floats) -> Floats:
        """Sums over each test's outcomes. The sum is 0 for a test that is done."""
        starts = np.cumsum(self.objective.sizes) - self.objective.sizes
        return np.asarray(np.add.reduceat(values, starts, axis=-1) * (self.states == NOT_DONE))
