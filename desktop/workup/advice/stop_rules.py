"""The four stop rules: when a branch of a work-up ends, and what is lost there."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Protocol

import numpy as np

from workup.advice.intervals import Estimate, Z
from workup.model.arrays import Flags, Floats, Indices
from workup.model.setup import Setup

CLEAR_FUTURES = 1024
"""Inside a plan, an SDP from this many futures is taken as it is."""
_LEVEL_SLACK = 1e-9
_DOUBT = 3
"""Standard errors to either side of the level, over which the chance of going on falls from 1 to 0."""


def reaches(probability: Floats | float, level: float) -> Flags:
    return np.asarray(probability) >= level - _LEVEL_SLACK


def straddles(estimate: Estimate, level: float) -> bool:
    """Whether the estimate's interval has one end below the level and the other at or above it."""
    return bool(reaches(estimate.high, level) & ~reaches(estimate.low, level))


class Posteriors(Protocol):
    """What a rule may ask about the posterior in one state or many. All arrays have the same shape."""

    @property
    def actions(self) -> Indices: ...
    @property
    def leading(self) -> Floats:
        """The highest probability of a condition that the rule weighs; of a single one, or its absence."""

    @property
    def expected_loss(self) -> Floats: ...
    @property
    def fixed(self) -> Flags:
        """Whether a repair has fixed the problem."""


class BeliefStates(Posteriors, Protocol):
    """What a rule may also ask about the futures of those states."""

    @property
    def sdp(self) -> Floats: ...
    @property
    def can_cross(self) -> Flags:
        """Whether the rule's `crossed` holds in some future."""


class SampledBeliefStates(BeliefStates, Protocol):
    """The same where the futures are a sample, so that a rule may ask how close a call it is."""

    @property
    def expected_losses(self) -> Floats: ...


class Beliefs:
    """`Posteriors` from beliefs, shaped (belief entries, …)."""

    def __init__(self, setup: Setup, beliefs: Floats) -> None:
        self.setup, self.losses, self.beliefs = setup, setup.losses, beliefs

    @cached_property
    def expected_losses(self) -> Floats:
        return self.losses.expected(self.beliefs)

    @cached_property
    def actions(self) -> Indices:
        return self.losses.choose(self.expected_losses)

    @cached_property
    def leading(self) -> Floats:
        return np.asarray(self.setup.weighed_probabilities(self.beliefs).max(axis=0))

    @cached_property
    def expected_loss(self) -> Floats:
        return np.asarray(self.expected_losses.min(axis=0))

    @cached_property
    def fixed(self) -> Flags:
        """Beliefs do not tell, so a caller that knows the results sets this."""
        return np.asarray(False)


class StopRule:
    """The total of a branch is `loss` where it ends, plus `loss_per_cost` × (cost + harm + waiting)."""

    optional: ClassVar[bool] = False
    """Whether a branch may end anywhere, so that only a plan can tell where."""
    loss_per_cost: float = 1.0

    def holds(self, states: BeliefStates) -> Flags:
        """Where a branch must end."""
        raise NotImplementedError

    def chance_of_going_on(self, states: BeliefStates, futures: Floats | Indices) -> Floats:
        """The chance that the rule does not hold, given that its figures rest on samples of these sizes."""
        return np.asarray(~self.holds(states), dtype=float)

    def loss(self, states: Posteriors) -> Floats | float:
        return 0.0

    def crossed(self, states: Posteriors) -> Flags:
        """Where the posterior has reached the rule's threshold. Nowhere for a rule without one."""
        return np.asarray(False)

    def nearly_crossed(self, states: Posteriors, error: float) -> Flags:
        """Flags the states in which this relative error in the beliefs could change `crossed`, ties aside."""
        return np.asarray(False)

    def on_sample(self, futures: int) -> "StopRule":
        """The rule as it acts on advice that rests on a sample of this size."""
        return self

    def near(self, states: BeliefStates, times: float) -> Flags:
        """Where the SDP is near its level: 1 − SDP ≤ `times` × (1 − level). Nowhere for other rules."""
        return np.asarray(False)

    def unclear(self, states: SampledBeliefStates, futures: Indices | int) -> Flags:
        """Where samples of these sizes are too small to tell whether it holds."""
        return np.asarray(False)


@dataclass(frozen=True)
class SdpRule(StopRule):
    level: float

    def holds(self, states: BeliefStates) -> Flags:
        return reaches(states.sdp, self.level)

    def chance_of_going_on(self, states: BeliefStates, futures: Floats | Indices) -> Floats:
        short = (self.level - states.sdp) * np.sqrt(futures / max(self.level * (1 - self.level), 1e-24))
        return np.asarray(np.clip(0.5 + short / (2 * _DOUBT), 0, 1) * (states.sdp < 1))

    def on_sample(self, futures: int) -> "SdpRule":
        """An estimate stops only once the low end of its interval reaches the level."""
        return SdpRule(min(1.0, self.level + Z * math.sqrt(self.level * (1 - self.level) / futures)))

    def near(self, states: BeliefStates, times: float) -> Flags:
        return np.asarray(1 - states.sdp <= times * (1 - self.level))

    def unclear(self, states: SampledBeliefStates, futures: Indices | int) -> Flags:
        error = np.sqrt(self.level * (1 - self.level) / futures)
        close = np.abs(states.sdp - self.level) <= 2 * error + 0.5 / futures
        return np.asarray(close & (futures < CLEAR_FUTURES))


@dataclass(frozen=True)
class ProbabilityRule(StopRule):
    """The rule `posterior`. Without a level, it asks for the lowest or highest of `zones`."""

    level: float | None
    zones: int

    def holds(self, states: BeliefStates) -> Flags:
        return np.asarray(self.crossed(states) | ~states.can_cross)

    def crossed(self, states: Posteriors) -> Flags:
        if self.level is not None:
            return reaches(states.leading, self.level)
        return np.asarray((states.actions == 0) | (states.actions == self.zones - 1))

    def nearly_crossed(self, states: Posteriors, error: float) -> Flags:
        if self.level is None:
            return np.asarray(False)
        reach = error * states.leading * (1 - states.leading)
        return reaches(states.leading + reach, self.level) & ~reaches(states.leading - reach, self.level)

    def unclear(self, states: SampledBeliefStates, futures: Indices | int) -> Flags:
        """A posterior that is a sample's mean can fall on the wrong side, and a rare future may cross."""
        if self.level is None:
            least, next_least = np.sort(states.expected_losses, axis=0)[:2]
            margin = next_least - least  # the distance to the nearest threshold
        else:
            margin = np.abs(states.leading - self.level)
        error = np.sqrt(np.abs(states.leading * (1 - states.leading)) / futures)
        return np.asarray((margin <= _DOUBT * error + 0.5 / futures) | ~states.can_cross)


@dataclass(frozen=True)
class ValueRule(StopRule):
    optional: ClassVar[bool] = True
    loss_per_cost: float

    def holds(self, states: BeliefStates) -> Flags:
        """Information that cannot change the decision has no value."""
        return states.sdp >= 1

    def loss(self, states: Posteriors) -> Floats:
        return states.expected_loss


@dataclass(frozen=True)
class FixedRule(StopRule):
    """A branch ends once a repair has fixed the problem, or by choice with the last resort."""

    optional: ClassVar[bool] = True
    give_up: float

    def holds(self, states: BeliefStates) -> Flags:
        return states.fixed

    def loss(self, states: Posteriors) -> Floats:
        return np.where(states.fixed, 0.0, self.give_up)


def stop_rule(setup: Setup) -> StopRule:
    if setup.stop_rule == "fixed" and setup.stop.give_up is not None:
        return FixedRule(setup.stop.give_up)
    if setup.stop_rule == "value" and setup.loss_per_cost is not None:
        return ValueRule(setup.loss_per_cost)
    if setup.stop_rule == "posterior":
        level = None if setup.has_middle_zone else setup.stop.posterior
        return ProbabilityRule(level, len(setup.losses.actions))
    return SdpRule(setup.stop.sdp)
