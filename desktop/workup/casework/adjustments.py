"""Figures that hold for one case in place of its model's."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

import numpy as np

from workup.inference.engine import Inference
from workup.model.conditions import Condition
from workup.model.cost_units import with_unit
from workup.model.errors import InvalidSetup, UnknownName, suggestion
from workup.model.network import Network, Variable
from workup.model.rounding import in_per_cent, setting
from workup.model.rules import ThresholdRule
from workup.model.setup import Setup


class Adjusted(StrEnum):
    PRETEST = "pretest"
    THRESHOLDS = "thresholds"
    COST = "cost"
    HARM = "harm"
    SHARED_COST = "shared_cost"
    SDP = "sdp"
    POSTERIOR = "posterior"
    BUDGET = "budget"
    GIVE_UP = "give_up"
    COST_PER_HOUR = "cost_per_hour"


OF_A_TEST = (Adjusted.COST, Adjusted.HARM)
_OF_A_CONDITION = (Adjusted.PRETEST, Adjusted.THRESHOLDS)
PROBABILITIES = (*_OF_A_CONDITION, Adjusted.SDP, Adjusted.POSTERIOR)


@dataclass(frozen=True)
class Adjustment:
    kind: Adjusted
    values: tuple[float, ...]
    """One number, except that thresholds can be several, and "no budget" is none."""
    name: str = ""
    """Of the test, the shared cost or the condition's variable."""
    states: tuple[str, ...] = ()

    @property
    def key(self) -> tuple[Adjusted, str, frozenset[str]]:
        """Which figure it replaces."""
        return self.kind, self.name, frozenset(self.states)

    @property
    def condition(self) -> Condition:
        return Condition(self.name, self.states)

    @property
    def variable(self) -> str:
        return self.name if self.kind in (*OF_A_TEST, *_OF_A_CONDITION) else ""


def typed_pretests(adjustments: Iterable[Adjustment]) -> dict[Condition, float]:
    return {one.condition: one.values[0] for one in adjustments if one.kind is Adjusted.PRETEST}


def can_price_waiting(setup: Setup) -> bool:
    return any(test.takes for test in setup.tests)


def adjusted_setup(setup: Setup, adjustments: tuple[Adjustment, ...]) -> Setup:
    for one in adjustments:
        no_budget = one.kind is Adjusted.BUDGET and not one.values
        if not (len(one.values) == 1 or no_budget or one.kind is Adjusted.THRESHOLDS):
            raise InvalidSetup(f"`{one.kind}` takes one number.")
        if one.kind is Adjusted.GIVE_UP and not setup.repairs:
            raise InvalidSetup("The model has no repairs, so there is no giving up to put a cost on.")
        if one.kind is Adjusted.COST_PER_HOUR and not can_price_waiting(setup):
            raise InvalidSetup("No test of the model has a time (`takes`), so there is no waiting to price.")
        if one.kind is not Adjusted.PRETEST:
            setup = with_figure(setup, one)
    typed = typed_pretests(adjustments)
    return replace(setup, network=_with_pretest(setup.network, typed)) if typed else setup


def figure_in(setup: Setup, one: Adjustment) -> tuple[float, ...] | None:
    """The setup's own figure that this adjustment replaces. None if it has none, as for a pre-test one."""
    if one.kind is Adjusted.PRETEST:
        return None
    if one.kind is Adjusted.THRESHOLDS:
        rule = setup.original_rule or setup.rule
        return rule.thresholds if isinstance(rule, ThresholdRule) and of_rule(rule).key == one.key else None
    if one.kind in OF_A_TEST:
        return (getattr(setup.test(one.name), one.kind),) if one.name in setup.tests_by_name else None
    if one.kind is Adjusted.SHARED_COST:
        return (setup.shared_costs[one.name],) if one.name in setup.shared_costs else None
    level = getattr(setup.stop, one.kind)
    return () if level is None else (level,)


def with_figure(setup: Setup, one: Adjustment) -> Setup:
    """The setup with the adjustment's figure, which must not be a pre-test probability.

    Thresholds go to the model's own rule, and not to that of a working diagnosis.
    """
    if one.kind is Adjusted.THRESHOLDS:
        rule = setup.original_rule or setup.rule
        if not isinstance(rule, ThresholdRule) or figure_in(setup, one) is None:
            raise InvalidSetup("The model has no thresholds on that condition.")
        rule = with_thresholds(rule, one.values)
        return replace(setup, original_rule=rule) if setup.original_rule else replace(setup, rule=rule)
    figure: dict[str, Any] = {one.kind.value: one.values[0] if one.values else None}
    if one.kind in OF_A_TEST:
        test = setup.test(one.name)
        return replace(setup, tests=tuple(replace(t, **figure) if t is test else t for t in setup.tests))
    if one.kind is Adjusted.SHARED_COST:
        if one.name not in setup.shared_costs:
            raise UnknownName(f"“{one.name}” is not a shared cost.{suggestion(one.name, setup.shared_costs)}")
        return replace(setup, shared_costs={**setup.shared_costs, one.name: one.values[0]})
    return replace(setup, stop=replace(setup.stop, **figure))


def of_rule(rule: ThresholdRule) -> Adjustment:
    """The rule's thresholds, as an adjustment."""
    return Adjustment(Adjusted.THRESHOLDS, rule.thresholds, rule.condition.variable, rule.condition.states)


def with_thresholds(rule: ThresholdRule, thresholds: tuple[float, ...]) -> ThresholdRule:
    if len(thresholds) != len(rule.thresholds):
        raise InvalidSetup(f"The number of thresholds is {len(rule.thresholds)}, not {len(thresholds)}.")
    return replace(rule, thresholds=thresholds)


def adjustments_listed(model: Setup, adjustments: Iterable[Adjustment]) -> list[dict[str, Any]]:
    """The adjustments as JSON, each beside the model's own figure."""
    return [
        {
            "kind": one.kind.value,
            "name": one.name,
            "states": list(one.states),
            "values": list(one.values),
            "model": None if (usual := figure_in(model, one)) is None else list(usual),
            "replaces": [v.name for v in risk_factors(model.network, one.name)] if usual is None else [],
        }
        for one in adjustments
    ]


def subject(setup: Setup, one: Adjustment, condition: str = "") -> str:
    """As in "cost of D-dimer". `condition` is a better label for its condition, if one is at hand."""
    label = setup.network[one.name].short_label if one.variable else one.name
    if one.kind is Adjusted.PRETEST:
        states = " or ".join(map(setup.network[one.name].label_of, one.states))
        return f"pre-test probability of {condition or f'“{label}: {states}”'}"
    return {
        Adjusted.THRESHOLDS: "threshold" + "s" * (len(one.values) > 1),
        Adjusted.HARM: f"harm of {label}",
        Adjusted.SDP: "SDP to stop at",
        Adjusted.POSTERIOR: "certainty to stop at",
        Adjusted.BUDGET: "budget",
        Adjusted.GIVE_UP: "cost of giving up",
        Adjusted.COST_PER_HOUR: "cost of an hour of waiting",
    }.get(one.kind, f"cost of {label}")


def figures_text(kind: Adjusted, values: Iterable[float], cost_unit: str = "") -> str:
    texts = (
        f"{in_per_cent(value)}%" if kind in PROBABILITIES else with_unit(setting(value), cost_unit)
        for value in values
    )
    return " and ".join(texts) or "none"


def described(setup: Setup, one: Adjustment, condition: str = "") -> str:
    return f"{subject(setup, one, condition)} set to {figures_text(one.kind, one.values, setup.cost_unit)}"


def risk_factors(network: Network, name: str) -> list[Variable]:
    """The variable's visible ancestors, its parents first."""
    found = (one for one in network.ancestral([name]) if one.name != name and not one.auxiliary)
    return sorted(found, key=lambda one: one.name not in network[name].parents)


def _with_pretest(network: Network, typed: Mapping[Condition, float]) -> Network:
    """A typed pre-test probability replaces the condition's table, and with it the arcs from risk factors.

    States that share a figure, or have none, keep the proportions that they have before any finding.
    """
    names = dict.fromkeys(condition.variable for condition in typed)
    return network.with_variables(
        _as_root(network, network[name], {c: p for c, p in typed.items() if c.variable == name})
        for name in names
    )


def _as_root(network: Network, variable: Variable, typed: Mapping[Condition, float]) -> Variable:
    def refusal(cause: str) -> InvalidSetup:
        return InvalidSetup(f"{variable.label} cannot take this pre-test probability: {cause}.")

    if variable.auxiliary or any(one.decision for one in network.ancestral([variable.name])):
        raise refusal("it is hidden" if variable.auxiliary else "it is a decision, or depends on one")
    if any(parent in network.latent and len(network.children[parent]) > 1 for parent in variable.parents):
        raise refusal("its findings bear on it through a hidden patient type, which the figure would cut off")
    for condition, probability in typed.items():
        condition.check(network)
        if not 0 < probability < 1:
            raise refusal(f"it lies above 0% and below 100%, and {100 * probability:g}% does not")
    masks = [condition.mask(network) for condition in typed]
    uses, rest = np.sum(masks, axis=0), 1 - sum(typed.values())
    if uses.max() > 1:
        raise refusal("one of its states would have two figures")
    if uses.all() or rest < 1e-12:
        raise refusal("the figures must add up to less than 100%, and leave a state to take the rest")
    table = np.ones(len(variable.states))
    for mask, probability in zip([*masks, uses == 0], [*typed.values(), rest], strict=True):
        if mask.sum() > 1:
            table[mask] = Inference(network).marginals([variable.name])[variable.name][mask]
        if not table[mask].any():
            raise refusal("the model gives no chance to the states that would share it")
        table[mask] *= probability / table[mask].sum()
    return replace(variable, parents=(), cpt=table, sample_sizes=None)
