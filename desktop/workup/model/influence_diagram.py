"""The `utility` rule: one decision of an influence diagram (Howard and Matheson 1984)."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from workup.model.arrays import Floats
from workup.model.conditions import Condition, each_state
from workup.model.errors import InvalidSetup, MissingDecision, TooLarge
from workup.model.findings import Finding, observed_states
from workup.model.losses import Losses, LossTerm
from workup.model.network import Network, Utility

_MOST_ENTRIES = 2_000_000
_MOST_AXES = 30


@dataclass(frozen=True)
class UtilityRule:
    """Take the action of highest expected utility. The action may influence chance variables."""

    node: str

    def conditions(self, network: Network) -> tuple[Condition, ...]:
        """The states of the variable that affects the choice most; of two, the one with more at stake.

        If it depends on nothing observable, each action stands for "this is best on average".
        """
        losses = self.losses(network)
        if not losses.targets:
            return each_state(network, self.node)
        stakes: dict[str, Floats] = {}
        for term in losses.terms:
            regret = term.table - term.table.mean(axis=0)
            for axis, name in enumerate(term.scope, start=1):
                others = tuple(other for other in range(1, regret.ndim) if other != axis)
                stakes[name] = stakes.get(name, 0) + regret.mean(axis=others)
        target = max(losses.targets, key=lambda name: float(np.ptp(stakes[name], axis=1).max()))
        states = each_state(network, target)
        return states if len(states) != 2 else (states[int(np.ptp(stakes[target], axis=0).argmax())],)

    def losses(self, network: Network) -> Losses:
        self._check(network)
        actions = network[self.node].states
        influenced = network.downstream(self.node)
        terms = [_term(network, utility, self.node, influenced) for utility in network.utilities]
        decisions = {variable.name for variable in network if variable.decision}
        return Losses(actions, _merged(terms), given=decisions)

    def _check(self, network: Network) -> None:
        if not network[self.node].decision:
            decisions = ", ".join(one.name for one in network if one.decision) or "there are none"
            raise InvalidSetup(f"{self.node} is not a decision node. The decision nodes: {decisions}.")
        if not network.utilities:
            raise InvalidSetup("The network has no utility node.")
        later = network.downstream(self.node, through_decisions=True) - {self.node}
        for variable in network.ancestral(parent for one in network.utilities for parent in one.parents):
            if variable.decision and variable.name in later:
                raise InvalidSetup(
                    f"The later decision {variable.name} affects the utility. Workup weighs one decision at "
                    f"a time. Decide on {variable.name} instead, with {self.node} entered like a finding."
                )


def require_decisions(network: Network, findings: Sequence[Finding], names: Iterable[str]) -> None:
    """A decision has no probabilities, so whatever depends on one needs it to be entered."""
    entered = observed_states(findings)
    needed = network.ancestral([*names, *(finding.variable for finding in findings)])
    if missing := [variable for variable in needed if variable.decision and variable.name not in entered]:
        listed = "; ".join(f"{variable.name} ({', '.join(variable.states)})" for variable in missing)
        raise MissingDecision(
            f"This depends on an earlier decision that is missing. Enter it like a finding: {listed}.",
            tuple(variable.name for variable in missing),
        )


def _term(network: Network, utility: Utility, action: str, influenced: set[str]) -> LossTerm:
    """Removes the action's descendants into the utility, children first (Shachter 1986).

    Unlike inference, it works on signed utilities and keeps the parents as conditions.
    """
    scope, table = list(utility.parents), -utility.table
    for name in reversed(network.parents_first):
        if name == action or name not in influenced or name not in scope:
            continue
        family = [*network[name].parents, name]
        axes = list(dict.fromkeys([*scope, *family]))
        if len(axes) > _MOST_AXES or math.prod(network.sizes[axis] for axis in axes) > _MOST_ENTRIES:
            raise TooLarge(
                f"The utility {utility.name} depends on too many variables at once, by way of {name}."
            )
        left = [axis for axis in axes if axis != name]
        ours, theirs, kept = ([axes.index(axis) for axis in names] for names in (scope, family, left))
        operands: list[Any] = [table, ours, network[name].cpt, theirs, kept]
        scope, table = left, np.einsum(*operands)
    if action not in scope:
        return LossTerm(tuple(scope), np.stack([table] * network.sizes[action]))
    return LossTerm(
        tuple(name for name in scope if name != action), np.moveaxis(table, scope.index(action), 0)
    )


def _merged(terms: list[LossTerm]) -> list[LossTerm]:
    """Adds each term into one whose scope is a superset, so that no term has an empty scope."""
    merged: list[LossTerm] = []
    for term in sorted(terms, key=lambda term: -len(term.scope)):
        for index, host in enumerate(merged):
            if set(term.scope) <= set(host.scope):
                order = [1 + term.scope.index(name) for name in host.scope if name in term.scope]
                spread = (slice(None), *(slice(None) if name in term.scope else None for name in host.scope))
                merged[index] = LossTerm(host.scope, host.table + term.table.transpose(0, *order)[spread])
                break
        else:
            merged.append(term)
    return merged
