"""Decision rules. Each is a way to write down a loss, and names the conditions that it weighs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

import numpy as np

from workup.model.arrays import Indices
from workup.model.conditions import Condition, each_state
from workup.model.errors import InvalidSetup
from workup.model.influence_diagram import UtilityRule
from workup.model.losses import Losses, LossTerm
from workup.model.network import Network, repeated

NONE_LIKELY = "none of these is likely"
_MOST_ENTRIES = 4096
"""Of the joint table of one fault and the variables of its situations."""

Situation = tuple[Condition, ...]
"""It holds when all of its conditions do."""


@dataclass(frozen=True)
class ThresholdRule:
    """Thresholds cut the condition's probability into zones, each with its action, lowest first."""

    condition: Condition
    thresholds: tuple[float, ...]
    actions: tuple[str, ...]

    def conditions(self, network: Network) -> tuple[Condition, ...]:
        return (self.condition,)

    def losses(self, network: Network) -> Losses:
        self._check(network)
        present = self.condition.mask(network)
        table = np.zeros((len(self.actions), len(present)))
        for below, threshold in enumerate(self.thresholds, start=1):
            table[:below, present] += 1 - threshold
            table[below:, ~present] += threshold
        return Losses(self.actions, [LossTerm((self.condition.variable,), table)], ties_to_last=True)

    def is_undecided(self, action: str) -> bool:
        """Whether the action's zone lies between two thresholds."""
        return action in self.actions[1:-1]

    def _check(self, network: Network) -> None:
        self.condition.check(network)
        if self.condition.mask(network).all():
            raise InvalidSetup(f"`states` lists every state of {self.condition.variable}: leave one out.")
        if not self.thresholds:
            raise InvalidSetup("`thresholds` needs at least one threshold.")
        for threshold in self.thresholds:
            if not 0 < threshold < 1:
                raise InvalidSetup(
                    f"`thresholds` lie between 0 and 1 (0.6 for 60%), and {threshold:g} does not."
                )
        if any(low >= high for low, high in pairwise(self.thresholds)):
            raise InvalidSetup("`thresholds` must ascend: each one above the one before.")
        if len(self.actions) != len(self.thresholds) + 1:
            raise InvalidSetup(
                f"`actions` needs {len(self.thresholds) + 1} names, one more than there are thresholds, "
                f"and has {len(self.actions)}."
            )
        if (twice := repeated(self.actions)) is not None:
            raise InvalidSetup(f"`actions` lists “{twice}” twice.")


@dataclass(frozen=True)
class MostProbableRule:
    """Name the target's most probable state."""

    target: str

    def conditions(self, network: Network) -> tuple[Condition, ...]:
        return each_state(network, self.target)

    def losses(self, network: Network) -> Losses:
        return _zero_one_losses(self.target, network[self.target].states)


@lru_cache(maxsize=2)
def _zero_one_losses(target: str, states: tuple[str, ...]) -> Losses:
    """Shared by the versions of an edited setup, since those of 2,000 states take 64 MB."""
    return Losses(states, [LossTerm((target,), 1 - np.eye(len(states)))])


@dataclass(frozen=True)
class FaultsRule:
    """Name the most probable of several faults that can coexist, or none if all are below `floor`."""

    faults: tuple[Condition, ...]
    floor: float | None = None
    only_if: Mapping[str, tuple[Situation, ...]] = field(default_factory=dict)
    """By variable. Such a fault counts only where one of its situations holds."""

    def conditions(self, network: Network) -> tuple[Condition, ...]:
        return self.faults

    def losses(self, network: Network) -> Losses:
        actions = [fault.variable for fault in self.faults]
        if not actions:
            raise InvalidSetup("`faults` needs at least one fault.")
        if self.floor is not None:
            if not 0 < self.floor < 1:
                raise InvalidSetup(
                    f"`floor` lies between 0 and 1 (0.1 for 10%), and {self.floor:g} does not."
                )
            actions.append(NONE_LIKELY)
        if (twice := repeated(actions)) is not None:
            raise InvalidSetup(f"`faults` lists {twice} twice.")
        if stray := [name for name in self.only_if if name not in actions[: len(self.faults)]]:
            raise InvalidSetup(f"`only_if` names {stray[0]}, which `faults` does not list.")
        if self.only_if and self.floor is None:
            raise InvalidSetup("`only_if` needs a `floor`, or a fault would be named even where none counts.")
        terms = []
        for action, fault in enumerate(self.faults):
            fault.check(network)
            scope, counted_as = self._counting(network, fault)
            sound = ~fault.mask(network) if counted_as is None else ~fault.mask(network)[counted_as]
            table = np.zeros((len(actions), *sound.shape))
            table[action] = sound
            terms.append(LossTerm(scope, table, counted_as))
        if self.floor is not None:
            terms[0].table[-1] = 1 - self.floor
        return Losses(actions, terms)

    def _counting(self, network: Network, fault: Condition) -> tuple[tuple[str, ...], Indices | None]:
        """The scope and `counted_as` of the fault's term."""
        name, faulty = fault.variable, fault.mask(network)
        if (situations := self.only_if.get(name)) is None:
            return (name,), None
        if not (situations and all(situations)):
            raise InvalidSetup(f"`only_if` of {name} needs at least one situation, and none may be empty.")
        if faulty.all():
            raise InvalidSetup(f"`faults` lists every state of {name}: leave one out.")
        conditions = [condition for situation in situations for condition in situation]
        for condition in conditions:
            condition.check(network)
        scope = tuple(dict.fromkeys([name, *(condition.variable for condition in conditions)]))
        if math.prod(shape := [network.sizes[one] for one in scope]) > _MOST_ENTRIES:
            raise InvalidSetup(
                f"`only_if` of {name} names too many variables: with it, they may have {_MOST_ENTRIES:,} "
                "combinations of states."
            )
        states = dict(zip(scope, np.indices(shape), strict=True))
        holding = [np.all([c.mask(network)[states[c.variable]] for c in one], axis=0) for one in situations]
        return scope, np.where(faulty[states[name]] & ~np.any(holding, axis=0), faulty.argmin(), states[name])


@dataclass(frozen=True)
class LossRule:
    """A loss for every action in every state of the target."""

    target: str
    loss: Mapping[str, Mapping[str, float]]

    def conditions(self, network: Network) -> tuple[Condition, ...]:
        """The conditions to show: of two states, only the one with more at stake."""
        states = each_state(network, self.target)
        if len(states) != 2:
            return states
        return (states[int(np.ptp(self.losses(network).matrix, axis=0).argmax())],)

    def losses(self, network: Network) -> Losses:
        target = network[self.target]
        if not self.loss:
            raise InvalidSetup("`loss` needs at least one action.")
        known = set(target.states)
        for action, row in self.loss.items():
            for state in row:
                if state not in known:
                    target.index_of(state)  # which raises the error
            for state in target.states:
                if not math.isfinite(row.get(state, math.nan)):
                    raise InvalidSetup(f"`loss` needs a number for “{action}” when {target.name} is {state}.")
        table = np.array([[row[state] for state in target.states] for row in self.loss.values()], dtype=float)
        return Losses(list(self.loss), [LossTerm((self.target,), table)])


Rule = ThresholdRule | MostProbableRule | FaultsRule | LossRule | UtilityRule
