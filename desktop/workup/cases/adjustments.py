"""Figures that hold for one case in place of its model's."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from workup.cases.pretest import risk_factors, with_pretest
from workup.model.conditions import Condition
from workup.model.errors import InvalidSetup, UnknownName, suggestion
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


OF_A_TEST = (Adjusted.COST, Adjusted.HARM)
OF_A_CONDITION = (Adjusted.PRETEST, Adjusted.THRESHOLDS)
PROBABILITIES = (*OF_A_CONDITION, Adjusted.SDP, Adjusted.POSTERIOR)


@dataclass(frozen=True)
class Adjustment:
    kind: Adjusted
    values: tuple[float, ...]
    """One, apart from several thresholds, or none for no budget."""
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
        return self.name if self.kind in (*OF_A_TEST, *OF_A_CONDITION) else ""


def typed_pretests(adjustments: Iterable[Adjustment]) -> dict[Condition, float]:
    return {one.condition: one.values[0] for one in adjustments if one.kind is Adjusted.PRETEST}


def adjusted_setup(setup: Setup, adjustments: tuple[Adjustment, ...]) -> Setup:
    for one in adjustments:
        no_budget = one.kind is Adjusted.BUDGET and not one.values
        if not (len(one.values) == 1 or no_budget or one.kind is Adjusted.THRESHOLDS):
            raise InvalidSetup(f"`{one.kind}` takes one number.")
        if one.kind is not Adjusted.PRETEST:
            setup = with_figure(setup, one)
    typed = typed_pretests(adjustments)
    return replace(setup, network=with_pretest(setup.network, typed)) if typed else setup


def figure_in(setup: Setup, one: Adjustment) -> tuple[float, ...] | None:
    """What the setup has in its place. None if it has no such figure, as for a pre-test probability."""
    if one.kind is Adjusted.PRETEST:
        return None
    if one.kind is Adjusted.THRESHOLDS:
        rule = setup.before_pursuit or setup.rule
        return rule.thresholds if isinstance(rule, ThresholdRule) and of_rule(rule).key == one.key else None
    if one.kind in OF_A_TEST:
        return (getattr(setup.test(one.name), one.kind),) if one.name in setup.tests_by_name else None
    if one.kind is Adjusted.SHARED_COST:
        return (setup.shared_costs[one.name],) if one.name in setup.shared_costs else None
    level = getattr(setup.stop, one.kind)
    return () if level is None else (level,)


def with_figure(setup: Setup, one: Adjustment) -> Setup:
    """For any but a pre-test probability. Thresholds are those of the setup's own rule."""
    if one.kind is Adjusted.THRESHOLDS:
        rule = setup.before_pursuit or setup.rule
        if not isinstance(rule, ThresholdRule) or figure_in(setup, one) is None:
            raise InvalidSetup("The model has no thresholds on that condition.")
        rule = with_thresholds(rule, one.values)
        return replace(setup, before_pursuit=rule) if setup.before_pursuit else replace(setup, rule=rule)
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
    return Adjustment(Adjusted.THRESHOLDS, rule.thresholds, rule.condition.variable, rule.condition.states)


def with_thresholds(rule: ThresholdRule, thresholds: tuple[float, ...]) -> ThresholdRule:
    if len(thresholds) != len(rule.thresholds):
        raise InvalidSetup(f"The number of thresholds is {len(rule.thresholds)}, not {len(thresholds)}.")
    return replace(rule, thresholds=thresholds)


def adjustments_listed(model: Setup, adjustments: Iterable[Adjustment]) -> list[dict[str, Any]]:
    """For JSON."""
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
    }.get(one.kind, f"cost of {label}")


def figures_text(kind: Adjusted, values: Iterable[float]) -> str:
    texts = (f"{in_per_cent(value)}%" if kind in PROBABILITIES else setting(value) for value in values)
    return " and ".join(texts) or "none"


def described(setup: Setup, one: Adjustment, condition: str = "") -> str:
    return f"{subject(setup, one, condition)} set to {figures_text(one.kind, one.values)}"
