"""The base policy for a table of many diagnoses: information gain per cost, on exact posteriors.

Where the tests are independent given the diagnosis, one step ahead of many states is one matrix product.
Posteriors are rows, shaped (states, diagnoses).
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import copy
from typing import NamedTuple

import numpy as np

from workup.advice.objective import COST, HARM, Objective
from workup.advice.planning.belief_states import exact_posteriors
from workup.advice.planning.policies import best_or_lightest
from workup.advice.preposterior import Preposterior
from workup.advice.stop_rules import Beliefs
from workup.inference.partial_results import NOT_DONE
from workup.inference.star import Star
from workup.model.arrays import Flags, Floats, Indices, divided, log_or_zero
from workup.model.losses import TIE

WORTH_GOING_ON = 1.3
"""The `Choice.promise` from which the policy goes on where no tree says whether that pays. It is above 1
because later tests tell less than the best one now."""
_FEW_ACTIONS = 6
_FEW_OUTCOMES = 128
_SINGLE_PRECISION = 1e4
"""Gains are in single precision while the worst mistake costs at most this many of the cheapest test."""
_ROUNDING = 16
"""A gain of at most this many times the precision is rounding."""
_NEGLIGIBLE = 1e-15
"""Smaller probabilities count as 0 in a gain, since subnormal numbers slow a product many times over."""


class Choice(NamedTuple):
    tests: Indices
    """The next test in each state; −1 if none is allowed or none tells anything."""
    promise: Floats
    """The loss that it would spare per unit of its cost, if the loss fell in step with the entropy."""


class Results(NamedTuple):
    """Each possible result of one test in each of several states, in the order of states and results."""

    parents: Indices
    results: Indices
    chances: Floats
    posteriors: Floats


def possible_results(
    posteriors: Floats, sizes: Indices, likelihoods: Callable[[Indices, Indices], Floats]
) -> Results:
    """Each state's test has `sizes` results. `likelihoods` gives a row for each state and result."""
    parents = np.arange(len(sizes)).repeat(sizes)
    results = np.arange(len(parents)) - (np.cumsum(sizes) - sizes)[parents]
    joint = likelihoods(parents, results)
    joint *= posteriors[parents]
    chances = joint.sum(axis=1)
    if not (possible := chances > 0).all():
        parents, results, chances, joint = (part[possible] for part in (parents, results, chances, joint))
    joint /= chances[:, None]
    return Results(parents, results, chances, joint)


class PosteriorPolicy(ABC):
    """A policy that works on exact posteriors, and so needs no futures."""

    objective: Objective
    cheapest: float
    """No test costs less, as a loss."""

    @abstractmethod
    def posteriors(self, states: Indices) -> Floats: ...

    @abstractmethod
    def beliefs(self, posteriors: Floats) -> Floats:
        """Shaped (belief entries, states)."""

    @abstractmethod
    def stakes(self, posteriors: Floats, losses: Floats) -> Floats:
        """The most that going on could spare of these losses."""

    @abstractmethod
    def choose(
        self, states: Indices, posteriors: Floats, stakes: Floats, banned: Flags | None = None
    ) -> Choice: ...

    @abstractmethod
    def results(self, states: Indices, posteriors: Floats, tests: Indices) -> Results: ...

    def endings(self, posteriors: Floats, fixed: Flags | bool = False) -> Beliefs:
        """What the stop rule sees, and the decision, if the branches end here."""
        beliefs = Beliefs(self.objective.case.setup, self.beliefs(posteriors))
        beliefs.fixed = np.broadcast_to(fixed, len(posteriors))
        return beliefs

    def choice_in(self, states: Indices) -> Choice:
        """`choose`, where only the states are at hand."""
        posteriors, objective = self.posteriors(states), self.objective
        ends = self.endings(posteriors, objective.fixed(states))
        losses = objective.rule.loss(ends) if objective.rule.optional else ends.expected_loss
        return self.choose(states, posteriors, self.stakes(posteriors, np.asarray(losses)))

    def ledgers(self, states: Indices, tests: Indices) -> Floats:
        """What one test adds to the ledger in each state."""
        added = self.objective.figures[tests]
        added[:, COST] = self.objective.costs(states)[np.arange(len(tests)), tests]
        return added


class InformationPolicy(PosteriorPolicy):
    def __init__(self, objective: Objective, star: Star) -> None:
        self.objective, self._star, losses = objective, star, objective.case.setup.losses
        table = losses.matrix if star.entries is None else losses.matrix @ star.entries
        self._least_losses, spread = table.min(axis=0), np.ptp(table, axis=0)
        # Altered priors (Breiman et al. 1984): a diagnosis weighs as much as the choice of action matters.
        self._weights = spread / (spread.max() or 1.0)
        best = table.argmin(axis=0)
        actions = np.unique(best)
        self._by_action = [np.flatnonzero(best == a) for a in actions] if len(actions) <= _FEW_ACTIONS else []
        self._action_alone = False
        burdens = objective.rule.loss_per_cost * objective.figures[:, [COST, HARM]].sum(axis=1)
        self.cheapest = max(float(burdens.min()), TIE * losses.span)
        single = losses.span <= _SINGLE_PRECISION * burdens.min(where=burdens > 0, initial=np.inf)
        self._dtype = np.float32 if single else np.float64
        # Tests with equally many results lie together, result by result, so a sum over results is by slices.
        self._blocks = [
            (size, np.flatnonzero(objective.sizes == size)) for size in np.unique(objective.sizes)
        ]
        rows = [np.add.outer(np.arange(size), star.starts[tests]).reshape(-1) for size, tests in self._blocks]
        self._table = self._rounded(star.likelihoods[np.concatenate(rows)].T)
        self._minus_sums: Floats | None = None
        """Shaped (outcomes, tests). For few outcomes, one product is quicker than a sum for each block."""
        if len(self._blocks) > 1 and len(star.likelihoods) <= _FEW_OUTCOMES:
            owners = np.concatenate([np.tile(tests, size) for size, tests in self._blocks])
            self._minus_sums = -np.eye(len(objective.tests), dtype=self._dtype)[owners]
        self._noise = self._entropies(self._table.copy())

    def variants(self) -> list["InformationPolicy"]:
        """This policy and, where the actions are few, one that asks only about the right action.

        That one wastes no test on diagnoses with the same action, but sees no gain in narrowing them down.
        """
        other = copy(self)
        other._action_alone = True
        return [self, other] if self._by_action else [self]

    def posteriors(self, states: Indices) -> Floats:
        return exact_posteriors(self._star, states)

    def beliefs(self, posteriors: Floats) -> Floats:
        return self._star.beliefs(posteriors.T)

    def stakes(self, posteriors: Floats, losses: Floats) -> Floats:
        """How much of these expected losses would be spared by knowing the diagnosis."""
        return np.asarray(np.maximum(losses - posteriors @ self._least_losses, 0))

    def gains(self, posteriors: Floats) -> Floats:
        """The share of the entropy that each test removes, shaped (states, tests).

        That is the diagnosis's entropy, plus that of the right action if there are only a few actions.
        """
        return self._shares(posteriors)[0]

    def _shares(self, posteriors: Floats) -> tuple[Floats, Floats]:
        """The `gains`; and the same, or the share of the action's entropy alone where that is larger."""
        weights = posteriors * self._weights
        weights = self._rounded(divided(weights, weights.sum(axis=1, keepdims=True)))
        of_results = self._entropies(weights @ self._table)
        gains, entropy = of_results - weights @ self._noise, _entropy(weights)
        if not self._by_action:
            return (shares := self._share(gains, entropy)), shares
        of_action = _entropy(np.column_stack([weights[:, own].sum(axis=1) for own in self._by_action]))
        joint = sum(self._entropies(weights[:, own] @ self._table[own]) for own in self._by_action)
        on_action = of_results + of_action - joint
        shares = self._share(gains + on_action, entropy + of_action)
        alone = self._share(on_action, of_action)
        return alone if self._action_alone else shares, np.maximum(shares, alone)

    def _share(self, gains: Floats, entropy: Floats) -> Floats:
        gains = gains * (gains > _ROUNDING * np.finfo(self._dtype).eps)
        return np.asarray(gains / np.maximum(entropy, _NEGLIGIBLE), dtype=float)

    def choose(
        self, states: Indices, posteriors: Floats, stakes: Floats, banned: Flags | None = None
    ) -> Choice:
        """`banned` tests, shaped like `states`, are treated as unavailable."""
        objective, rows = self.objective, np.arange(len(states))
        usable = states == NOT_DONE if banned is None else (states == NOT_DONE) & ~banned
        shares, largest = self._shares(posteriors)
        gains, burdens = objective.with_unlocked(states, shares * usable)
        useful = ((gains > 0) | objective.required) & usable
        tests = best_or_lightest(gains, burdens, objective.allowed(states, useful) & useful)
        gain = np.maximum(gains[rows, tests], largest[rows, tests])
        price = objective.rule.loss_per_cost * burdens[rows, tests]
        # A test that must come first is judged by the tests that follow it.
        forced = objective.ask_first[tests] | (price == 0)
        promise = np.where(forced, np.inf, stakes * gain / np.where(forced, 1, price))
        return Choice(tests, np.where((tests >= 0) & (stakes > self.cheapest), promise, 0))

    def results(self, states: Indices, posteriors: Floats, tests: Indices) -> Results:
        likelihoods, starts = self._star.likelihoods, self._star.starts[tests]
        return possible_results(
            posteriors, self.objective.sizes[tests], lambda rows, results: likelihoods[starts[rows] + results]
        )

    def _rounded(self, probabilities: Floats) -> Floats:
        return np.ascontiguousarray(probabilities * (probabilities > _NEGLIGIBLE), dtype=self._dtype)

    def _entropies(self, chances: Floats) -> Floats:
        """From rows of outcomes, in the order of `_blocks`, to each test's entropy. It overwrites them."""
        chances += _NEGLIGIBLE**2
        chances *= np.log(chances)
        if self._minus_sums is not None:
            return chances @ self._minus_sums
        entropies, start = np.empty((len(chances), len(self.objective.tests)), dtype=self._dtype), 0
        for size, tests in self._blocks:
            block = chances[:, start : (start := start + size * len(tests))].reshape(len(chances), size, -1)
            entropies[:, tests if len(self._blocks) > 1 else slice(None)] = -block.sum(axis=1)
        return entropies


def information_policy(preposterior: Preposterior, objective: Objective) -> InformationPolicy | None:
    """None unless the diagnoses are many, and the tests independent given a few hidden variables."""
    star = preposterior.star if objective.case.setup.has_many_diagnoses else None
    return InformationPolicy(objective, star) if star else None


def _entropy(rows: Floats) -> Floats:
    return np.asarray(-(rows * log_or_zero(rows)).sum(axis=1, keepdims=True))
