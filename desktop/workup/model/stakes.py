"""What mistakes cost, in the unit of cost, and the threshold and `loss_per_cost` that say the same.

At a threshold T, a miss has a loss of 1 − T and a false alarm one of T.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from workup.model.arrays import significant
from workup.model.errors import InvalidSetup
from workup.model.rules import FaultsRule, LossRule, MostProbableRule, Rule, ThresholdRule
from workup.model.setup import Setup

MISTAKES = {"miss": "a miss", "false_alarm": "a false alarm", "wrong": "a wrong diagnosis"}
MOST_PRICED_ACTIONS = 200
"""A table of losses is saved with the setup, one entry for each pair."""


def mistakes(rule: Rule) -> dict[str, float]:
    """The loss of each mistake whose cost is asked for. None is, if the rule states its own losses.

    Several thresholds fix every ratio, so the cost of a miss, in the lowest zone, gives all the rest.
    """
    if not isinstance(rule, ThresholdRule):
        return {"wrong": 1.0} if isinstance(rule, MostProbableRule | FaultsRule) else {}
    miss = {"miss": math.fsum(1 - threshold for threshold in rule.thresholds)}
    return miss | {"false_alarm": rule.thresholds[0]} if len(rule.thresholds) == 1 else miss


def stakes(rule: Rule, loss_per_cost: float | None) -> dict[str, float]:
    """What each of its `mistakes` costs; empty if they have no price."""
    losses = mistakes(rule).items()
    return {name: significant(loss / loss_per_cost, 9) for name, loss in losses} if loss_per_cost else {}


def priced(rule: Rule, costs: Mapping[str, float]) -> tuple[Rule, float]:
    """The rule and `loss_per_cost` at which its `mistakes` have these costs."""
    if not (losses := mistakes(rule)):
        raise InvalidSetup(
            "This decision rule states its own losses. `loss_per_cost` converts them to costs."
        )
    if costs.keys() != losses.keys():
        raise InvalidSetup(f"With this decision rule, give {' and '.join(f'`{n}`' for n in losses)} alone.")
    for name, cost in costs.items():
        _check_cost(MISTAKES[name], cost)
    total = math.fsum(costs.values())
    if isinstance(rule, ThresholdRule) and "false_alarm" in costs:
        return replace(rule, thresholds=(costs["false_alarm"] / total,)), 1 / total
    return rule, sum(losses.values()) / total


def with_stakes(setup: Setup, costs: Mapping[str, float]) -> Setup:
    """Stops by `value`. The rule of a working diagnosis becomes the setup's own."""
    rule, rate = priced(setup.rule, costs)
    stop = replace(setup.stop, rule="value", loss_per_cost=rate)
    if setup.original_rule:  # the instructions and the guideline were written for the rule that goes
        setup = replace(setup, instructions={}, guideline=None)
    return replace(setup, rule=rule, stop=stop, original_rule=None)


def action_costs(
    actions: Sequence[str], costs: Mapping[str, float], urgency: Sequence[str] = ()
) -> dict[tuple[str, str], float]:
    """The cost of each mistake, by the action needed and the action taken, as far as `costs` give it.

    With `urgency`, the actions from the most urgent down, a `miss` is charged for each step too low and a
    `false_alarm` for each step too high. `wrong` is for any mistake that these leave open.
    """
    for name, cost in costs.items():
        _check_cost(MISTAKES[name], cost)
    pairs = [(needed, taken) for needed in actions for taken in actions if needed != taken]
    found = dict.fromkeys(pairs, costs["wrong"]) if "wrong" in costs else {}
    for needed, taken in pairs if urgency else ():
        steps = urgency.index(taken) - urgency.index(needed)
        if (name := "miss" if steps > 0 else "false_alarm") in costs:
            found[needed, taken] = abs(steps) * costs[name]
    return found


def with_action_stakes(setup: Setup, costs: Mapping[tuple[str, str], float]) -> Setup:
    """Decides among the target's states by least expected cost, and stops by `value`.

    `costs` has every mistake, by the action needed and the action taken.
    """
    if not isinstance(setup.rule, MostProbableRule | LossRule):
        raise InvalidSetup(
            "Mistakes can be priced in pairs only where the decision is one of several states."
        )
    actions = setup.network[setup.rule.target].states
    loss: dict[str, dict[str, float]] = {taken: {} for taken in actions}
    for needed in actions:
        for taken in actions:
            if needed != taken:
                mistake = f"“{taken}” where “{needed}” is right"
                if (needed, taken) not in costs:
                    raise InvalidSetup(
                        f"Give the cost of {mistake}, or one cost for all other mistakes (--wrong)."
                    )
                _check_cost(mistake, costs[needed, taken])
            loss[taken][needed] = 0.0 if needed == taken else float(costs[needed, taken])
    stop = replace(setup.stop, rule="value", loss_per_cost=None)
    return replace(setup, rule=LossRule(setup.rule.target, loss), stop=stop)


def _check_cost(mistake: str, cost: object) -> None:
    if not (isinstance(cost, int | float) and 0 < cost < math.inf):
        raise InvalidSetup(f"The cost of {mistake} must be a number above 0, and is {cost!r}.")
