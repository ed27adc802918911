"""A setup's costs and rules, one by one, so that two models can be compared."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from workup.model.conditions import Condition
from workup.model.cost_units import with_unit
from workup.model.influence_diagram import UtilityRule
from workup.model.noise import denoised
from workup.model.rounding import setting
from workup.model.rules import FaultsRule, LossRule, ThresholdRule
from workup.model.setup import Setup
from workup.model.stakes import MISTAKES, stakes
from workup.wording.advice import listed
from workup.wording.names import action_label, condition_label, unasked
from workup.wording.numbers import duration, level

NONE = "–"
_STOP_RULES = {
    "sdp": "When the decision is settled",
    "posterior": "When the probability is certain enough",
    "value": "When no test is worth its cost",
    "fixed": "When it is fixed",
}


class Setting(NamedTuple):
    subject: str
    value: object
    """What is compared. It holds names and not labels, so that a new label is no change."""
    text: str


Stated = dict[object, Setting]
"""By a key that is the same in every version of the model. A setting that is not used is left out."""


def costs_of(setup: Setup, among: Collection[str]) -> Stated:
    """`among` are the tests whose costs are compared."""
    found: Stated = {}

    def add(key: object, subject: str, cost: float | None) -> None:
        if cost is not None:
            found[key] = Setting(subject, denoised(cost), with_unit(setting(cost), setup.cost_unit))

    for test in (one for one in setup.tests if one.name in among):
        name = unasked(setup.network[test.name].short_label)
        add(("cost", test.name), f"Cost of {name}", test.cost)
        add(("harm", test.name), f"Harm of {name}", test.harm or None)
        if test.takes:
            found["takes", test.name] = Setting(
                f"Time for {name}", denoised(test.takes), duration(test.takes)
            )
        if test.shares:
            found["shares", test.name] = Setting(f"Cost that {name} shares", test.shares, test.shares)
    for name, cost in setup.shared_costs.items():
        add(("shared", name), f"Shared cost “{name}”", cost)
    add("budget", "Budget", setup.stop.budget)
    add("give_up", "Cost of the last resort", setup.stop.give_up)
    add("cost_per_hour", "Cost of an hour of waiting", setup.stop.cost_per_hour or None)
    prices = stakes(denoised(setup.rule), rate := denoised(setup.stop.loss_per_cost))
    for name, cost in prices.items():
        add(name, f"Cost of {MISTAKES[name]}", cost)
    if rate is not None and not prices:
        found["rate"] = Setting("Loss that one unit of cost is worth", rate, setting(rate))
    if isinstance(rule := setup.rule, LossRule):
        for action, losses in rule.loss.items():
            for state, loss in losses.items():
                truth = setup.network[rule.target].label_of(state)
                subject = f"Loss of “{action_label(setup, action)}” if {truth}"
                found["loss", action, state] = Setting(subject, denoised(loss), setting(loss))
    return found


def rules_of(setup: Setup, among: Collection[str]) -> Stated:
    """`among` are the tests whose order is compared."""
    stop, found = denoised(setup.stop), _decision(setup)
    found["stop"] = Setting("Testing stops", stop.rule, _STOP_RULES[stop.rule])
    found["sdp"] = Setting("Stop level of the SDP", stop.sdp, level(stop.sdp))
    if stop.posterior is not None:
        found["posterior"] = Setting(
            "Probability that is certain enough", stop.posterior, level(stop.posterior)
        )
    if stop.last_resort:
        found["last_resort"] = Setting("Last resort", stop.last_resort, stop.last_resort)
    for action, sentence in setup.instructions.items():
        found["do", action] = Setting(f"What to do after “{action_label(setup, action)}”", sentence, sentence)
    for one in denoised(setup.must_not_miss):
        text = f"Above {level(one.level)}" + ", covered by the highest action" * one.covered
        found["warn", one.condition] = Setting(
            f"Warning of {condition_label(setup, one.condition)}", one, text
        )
    if setup.differential:
        found["shown"] = Setting(
            "Further conditions shown", setup.differential, _named(setup, setup.differential)
        )
    for test in setup.tests:
        name = unasked(setup.network[test.name].short_label)
        if test.ask_first:
            found["first", test.name] = Setting(f"{name} comes first", True, "Yes")
        if needs := setup.prerequisites.get(test.name):
            text = listed([one.quoted(setup.network[one.variable]) for one in needs])
            found["needs", test.name] = Setting(f"{name} needs", needs, text)
    order = [test.name for test in setup.tests if test.name in among]
    labels = ", ".join(setup.network[name].short_label for name in order)
    return found | {"order": Setting("Order of the tests, which breaks ties", order, labels)}


def _decision(setup: Setup) -> Stated:
    rule, network = denoised(setup.rule), setup.network
    found: Stated = {}
    if isinstance(rule, ThresholdRule):
        kind = Setting("", rule.condition, f"By the probability of {condition_label(setup, rule.condition)}")
        for action, line in zip(rule.actions[1:], rule.thresholds, strict=True):
            found["from", action] = Setting(
                f"Threshold for “{action_label(setup, action)}”", line, level(line)
            )
    elif isinstance(rule, FaultsRule):
        kind = Setting("", rule.faults, f"The most probable of {_named(setup, rule.faults)}")
        if rule.floor is not None:
            found["floor"] = Setting("Least probability of a fault", rule.floor, level(rule.floor))
        for name, situations in rule.only_if.items():
            text = "; or ".join(_named(setup, one) for one in situations)
            found["only_if", name] = Setting(f"{network[name].short_label} counts only if", situations, text)
    elif isinstance(rule, UtilityRule):
        kind = Setting("", rule, f"Highest expected utility of {network[rule.node].label}")
    else:
        how = "Least expected loss, by" if isinstance(rule, LossRule) else "The most probable state of"
        kind = Setting("", (how, rule.target), f"{how} {network[rule.target].label}")
    if isinstance(rule, ThresholdRule | LossRule):
        labels = ", ".join(action_label(setup, action) for action in setup.model_actions)
        found["actions"] = Setting("Decisions", setup.model_actions, labels)
    return {"rule": kind._replace(subject="Decision rule"), **found}


def _named(setup: Setup, conditions: Iterable[Condition]) -> str:
    return listed([condition_label(setup, one, short=True) for one in conditions])
