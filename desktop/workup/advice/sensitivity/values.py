"""The thresholds, losses and utilities at which the decision changes. All are exact."""

from collections.abc import Iterator

import numpy as np

from workup.advice.decision import CurrentDecision
from workup.advice.sensitivity.figures import DecisionChange, Figure, FigureKind
from workup.model.arrays import Floats
from workup.model.findings import Finding
from workup.model.influence_diagram import UtilityRule
from workup.model.rules import NONE_LIKELY, FaultsRule, LossRule, ThresholdRule
from workup.model.stakes import stakes

_NO_SLOPE = 1e-12


def rule_figures(current: CurrentDecision) -> Iterator[Figure]:
    rule = current.case.setup.rule
    if isinstance(rule, ThresholdRule):
        yield from _thresholds(current, rule)
    elif isinstance(rule, FaultsRule) and rule.floor is not None:
        fault = current.query_condition
        if 0 < (highest := current.probabilities[fault]) < 1:
            if current.decision == NONE_LIKELY:
                yield Figure(FigureKind.FLOOR, "", rule.floor, DecisionChange(highest, fault.variable), None)
            else:
                yield Figure(FigureKind.FLOOR, "", rule.floor, None, DecisionChange(highest, NONE_LIKELY))
    elif isinstance(rule, LossRule):
        table = current.case.setup.losses.matrix
        for action, name in enumerate(rule.loss):
            for state, chance in enumerate(current.belief):
                slopes = chance * (np.arange(len(table)) == action)
                yield _linear(current, FigureKind.LOSS, name, (state,), float(table[action, state]), slopes)
    elif isinstance(rule, UtilityRule):
        yield from _utilities(current, rule)


def _thresholds(current: CurrentDecision, rule: ThresholdRule) -> Iterator[Figure]:
    """Only the two beside the probability can reach it without passing another."""
    p, zone, actions = current.probabilities[rule.condition], current.action, rule.actions
    if not 0 < p < 1:
        return
    if zone > 0:
        yield Figure(
            FigureKind.THRESHOLD,
            actions[zone],
            rule.thresholds[zone - 1],
            None,
            DecisionChange(p, actions[zone - 1]),
        )
    if zone < len(rule.thresholds):
        yield Figure(
            FigureKind.THRESHOLD,
            actions[zone + 1],
            rule.thresholds[zone],
            DecisionChange(p, actions[zone + 1]),
            None,
        )
    costs = stakes(rule, current.case.setup.loss_per_cost)
    if "false_alarm" in costs:
        odds, other = p / (1 - p), actions[1 - zone]
        for name, at, falling in (
            ("miss", costs["false_alarm"] / odds, zone == 1),
            ("false_alarm", costs["miss"] * odds, zone == 0),
        ):
            change = DecisionChange(at, other)
            yield Figure(
                FigureKind.MISTAKE, name, costs[name], *((change, None) if falling else (None, change))
            )


def _utilities(current: CurrentDecision, rule: UtilityRule) -> Iterator[Figure]:
    network = current.case.setup.network
    node, scopes = network[rule.node], [utility.parents for utility in network.utilities]
    by_action = [
        current.case.inference.given(Finding.result(node, action)).joints(scopes) for action in node.states
    ]
    for index, utility in enumerate(network.utilities):
        slopes = -np.stack([joints[index] for joints in by_action], axis=-1)
        for place in np.ndindex(utility.table.shape):
            yield _linear(
                current, FigureKind.UTILITY, utility.name, place, float(utility.table[place]), slopes[place]
            )


def _linear(
    current: CurrentDecision,
    kind: FigureKind,
    name: str,
    place: tuple[int, ...],
    value: float,
    slopes: Floats,
) -> Figure:
    """`slopes` are those of each action's expected loss."""
    actions = current.case.setup.losses.actions
    gaps = np.maximum(current.expected_losses - current.expected_loss, 0)
    closing = slopes[current.action] - slopes
    sides: list[DecisionChange | None] = []
    for sign in (-1, 1):
        rivals = np.flatnonzero(sign * closing > _NO_SLOPE * np.abs(slopes).max())
        changes = [
            DecisionChange(value + float(gaps[rival] / closing[rival]), actions[rival]) for rival in rivals
        ]
        sides.append(min(changes, key=lambda change: abs(change.at - value), default=None))
    return Figure(kind, name, value, sides[0], sides[1], place)
