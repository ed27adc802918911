"""What mistakes cost, in the unit of cost, and the threshold and `loss_per_cost` that say the same.

At a threshold T, a miss has a loss of 1 − T and a false alarm one of T.
"""

import math
from collections.abc import Mapping
from dataclasses import replace

from workup.model.arrays import significant
from workup.model.errors import InvalidSetup
from workup.model.rules import FaultsRule, MostProbableRule, Rule, ThresholdRule
from workup.model.setup import Setup

MISTAKES = {"miss": "a miss", "false_alarm": "a false alarm", "wrong": "a wrong diagnosis"}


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
        if not (isinstance(cost, int | float) and 0 < cost < math.inf):
            raise InvalidSetup(f"The cost of {MISTAKES[name]} must be a number above 0, and is {cost!r}.")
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
