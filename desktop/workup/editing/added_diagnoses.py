"""What becomes of a rule about one condition when its variable gains another diagnosis."""

from dataclasses import replace
from typing import Literal, get_args

from workup.editing import states
from workup.editing.checks import RefusedEdit
from workup.model.conditions import Condition
from workup.model.guidance import replaced
from workup.model.must_not_miss import MustNotMiss, with_conditions_replaced
from workup.model.rules import LossRule, MostProbableRule, ThresholdRule
from workup.model.setup import Setup
from workup.model.stakes import mistakes

RuleChange = Literal["most-probable", "keep", "include"]
"""Name the most probable diagnosis, decide on the condition alone, or count the new state as having it."""
RULE_CHANGES: tuple[RuleChange, ...] = get_args(RuleChange)

_NONE_OF_THESE = "None of these"


def sole_condition(setup: Setup, name: str) -> Condition | None:
    """The condition that the rule decides on, if it is the only one and `name` is its variable."""
    one = isinstance(setup.rule, ThresholdRule | LossRule) and len(setup.weighed) == 1
    return setup.weighed[0] if one and setup.weighed[0].variable == name else None


def add_diagnosis(
    setup: Setup, name: str, state: str, like: str | None = None, rule: RuleChange = "keep"
) -> Setup:
    """Adds a state, and settles the rule. `like` gives the state's effects, and `rule` its losses."""
    if rule not in RULE_CHANGES:
        raise RefusedEdit(f"`rule` is “keep”, “include” or “most-probable”, and not “{rule}”.")
    after = states.add_state(setup, name, state, like)
    if (condition := sole_condition(setup, name)) is None:
        if rule != "keep":
            raise RefusedEdit(f"`rule` does not apply: the decision is not about one condition of {name}.")
        return after
    *earlier, new = after.network[name].states
    others = [one for one in earlier if one not in condition.states]
    if rule == "most-probable":
        return _most_probable(setup, after, condition, others)
    if isinstance(setup.rule, LossRule):
        alike = condition.states[0] if rule == "include" else others[0]
        loss = {action: {**row, new: row[alike]} for action, row in setup.rule.loss.items()}
        return replace(after, rule=LossRule(name, loss))
    if rule == "keep" or not isinstance(setup.rule, ThresholdRule):
        return after
    wider = Condition(name, (*condition.states, new))
    return replace(
        after,
        rule=replace(setup.rule, condition=wider),
        must_not_miss=with_conditions_replaced(
            after.must_not_miss, lambda one: wider if one == condition else one
        ),
    )


def _most_probable(before: Setup, after: Setup, condition: Condition, others: list[str]) -> Setup:
    """The condition keeps a warning wherever the earlier rule would not have dismissed it."""
    level, miss = _dismissal(before, condition)
    watched = (*after.must_not_miss, *[MustNotMiss(condition, level)] * (level < 1))
    stop = replace(before.stop, loss_per_cost=(rate := before.loss_per_cost) and rate / (miss or 1))
    if stop.rule == "posterior" and stop.posterior is None:
        stop = replace(stop, rule="sdp")
    after, _ = replaced(
        after,
        rule=MostProbableRule(condition.variable),
        stop=stop,
        must_not_miss=with_conditions_replaced(watched, lambda one: one),
    )
    absent = [one for one in others if one.casefold() in ("absent", "no", "false", "negative", "-")]
    return states.set_state_labels(after, condition.variable, dict.fromkeys(absent[:1], _NONE_OF_THESE))


def _dismissal(setup: Setup, condition: Condition) -> tuple[float, float]:
    """The probability up to which the rule acts as without the condition, and the loss of a miss there."""
    if isinstance(setup.rule, ThresholdRule):
        return setup.rule.thresholds[0], mistakes(setup.rule)["miss"]
    present = condition.mask(setup.network)
    with_it, without = (setup.losses.matrix[:, side][:, 0] for side in (present, ~present))
    dismissing = int(setup.losses.choose(without))
    gains, prices = with_it[dismissing] - with_it, without - without[dismissing]
    levels = (price / (price + gain) for price, gain in zip(prices, gains, strict=True) if gain > 0)
    return float(min(levels, default=1.0)), float(gains.max())
