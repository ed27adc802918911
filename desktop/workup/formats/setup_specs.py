"""Converts between a `Setup` and its written form, a `SetupSpec`. Nothing here touches a file."""

import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any

import msgspec
from msgspec import structs

from workup.formats.pathway_file import pathway_from_tree, tree_of
from workup.formats.schema_errors import misfit
from workup.formats.setup_schema import (
    DecisionSpec,
    DisplaySpec,
    GuidelineSpec,
    LossSpec,
    MostProbableSpec,
    MustNotMissSpec,
    RangeSpec,
    RepairSpec,
    SetupSpec,
    StopSpec,
    TestSpec,
    ThresholdSpec,
    TrainingSpec,
    UtilitySpec,
    ValidationSpec,
)
from workup.formats.stored_text import with_authors_text
from workup.formats.variable_specs import (
    items_from_spec,
    keys_from_scale,
    scale_from_keys,
    spec_from_items,
    with_sizes,
)
from workup.model.conditions import Condition
from workup.model.errors import InvalidNetwork, InvalidSetup, UnknownName
from workup.model.influence_diagram import UtilityRule
from workup.model.labels import labels_of_states, tidy
from workup.model.must_not_miss import MustNotMiss, check_must_not_miss
from workup.model.network import Network, Variable
from workup.model.pathway import Guideline, InvalidPathway
from workup.model.ranges import Range, Scale
from workup.model.repairs import RESULT_LABELS, cause_of, fixes_of, repair_variable, with_repairs
from workup.model.roles import Test
from workup.model.rules import FaultsRule, LossRule, MostProbableRule, Rule, ThresholdRule
from workup.model.setup import Setup, StopRules
from workup.model.training import Training, ValidationRecord

_SETUP_KEYS = (
    *("title", "description", "population", "not_for", "review", "complaint", "keywords"),
    *("caveats", "sources", "cost_unit", "teaching", "view", "version", "issued"),
)
_TEST_KEYS = ("cost", "group", "shares", "ask_first", "question", "harm", "takes")
"""The fields that have the same name and value in the model and in its spec."""


def parse_spec(data: object) -> SetupSpec:
    """From what a TOML or JSON parser gives. `msgspec.to_builtins` goes the other way."""
    try:
        return msgspec.convert(data, SetupSpec)
    except msgspec.ValidationError:
        raise InvalidSetup(misfit(data, SetupSpec)) from None


def setup_from_spec(
    spec: SetupSpec, network: Network, network_source: str = "", original_rule: Rule | None = None
) -> Setup:
    """`network` stands in for the one that the spec names. It gets its repairs, labels and sample sizes."""
    network = _labelled(with_repairs(network, _repair_variables(spec, network, original_rule)), spec)
    if spec.sample_sizes:
        with _within("sample_sizes"):
            network = with_sizes(network, spec.sample_sizes)
    # `Setup` checks these too, but cannot say in which section a wrong name stands.
    with _within("decision"):
        rule = rule_from_spec(spec.decision)
        rule.losses(network)
    with _within("differential"):
        differential = _conditions(spec.differential)
        for condition in differential:
            condition.check(network)
    with _within("must_not_miss"):
        watched = tuple(
            MustNotMiss(Condition(m.variable, m.states), m.level, m.covered) for m in spec.must_not_miss
        )
        check_must_not_miss(watched, network)
    setup = Setup(
        network=network,
        rule=rule,
        tests=tuple(
            Test(name, needs=tuple(test.needs.items()), **_fields(test, _TEST_KEYS))
            for name, test in (spec.tests | spec.repairs).items()
        ),
        stop=StopRules(**msgspec.to_builtins(spec.stop)),
        shared_costs=dict(spec.shared_costs),
        differential=differential,
        must_not_miss=watched,
        network_source="" if any(one.filter_in_file for one in network.learned_from) else network_source,
        original_rule=original_rule,
        instructions={action: sentence for action, sentence in spec.instructions.items() if sentence.strip()},
        guideline=guideline_from_spec(spec.guideline),
        training=msgspec.convert(spec.training, Training | None, from_attributes=True),
        validation=msgspec.convert(spec.validation, ValidationRecord | None, from_attributes=True),
        **_fields(spec, _SETUP_KEYS),
    )
    return with_authors_text(setup)


def spec_from_setup(setup: Setup, with_display: bool = True) -> SetupSpec:
    """The spec names its network by `setup.network_source`. Labels that equal their default are left out.

    Sample sizes are not included: they belong to the network.
    """
    displays = {
        variable.name: _display(variable) if with_display and not variable.auxiliary else DisplaySpec()
        for variable in setup.network
    }
    keys = {
        test.name: {
            "needs": dict(test.needs),
            **_fields(test, _TEST_KEYS),
            **structs.asdict(displays[test.name]),
        }
        for test in setup.tests
    }
    return SetupSpec(
        network=setup.network_source,
        decision=spec_from_rule(setup.rule),
        instructions=dict(setup.instructions),
        guideline=spec_from_guideline(setup.guideline) if setup.guideline else None,
        stop=spec_from_stop(setup.stop),
        differential=_states_by_variable(setup.differential),
        must_not_miss=tuple(
            MustNotMissSpec(m.condition.variable, m.condition.states, m.level, m.covered)
            for m in setup.must_not_miss
        ),
        shared_costs=dict(setup.shared_costs),
        tests={name: TestSpec(**given) for name, given in keys.items() if not setup.network[name].repair},
        repairs={
            name: RepairSpec(fixes=fixes_of(setup.network, name), **keys[name]) for name in setup.repairs
        },
        variables={
            name: display
            for name, display in displays.items()
            if name not in setup.tests_by_name and display != DisplaySpec()
        },
        training=msgspec.convert(setup.training, TrainingSpec | None, from_attributes=True),
        validation=msgspec.convert(setup.validation, ValidationSpec | None, from_attributes=True),
        **_fields(setup, _SETUP_KEYS),
    )


def spec_from_stop(stop: StopRules) -> StopSpec:
    return structs.replace(StopSpec(**asdict(stop)), cost_per_hour=stop.cost_per_hour or None)


def _repair_variables(spec: SetupSpec, network: Network, original_rule: Rule | None) -> list[Variable]:
    if not spec.repairs:
        return []
    if both := spec.repairs.keys() & spec.tests.keys():
        raise InvalidSetup(f"{min(both)} is listed in both [tests] and [repairs].")
    with _within("decision"):
        rule = rule_from_spec(spec.decision)
    name = cause_of(original_rule or rule)
    with _within("decision"):
        cause = network[name]
    with _within("repairs"):
        return [repair_variable(name, cause, repair.fixes) for name, repair in spec.repairs.items()]


def guideline_from_spec(spec: str | GuidelineSpec | None) -> Guideline | None:
    if isinstance(spec, str):
        raise InvalidSetup("`guideline` must hold the pathway itself here, and not name a file.")
    try:
        return Guideline(spec.name, pathway_from_tree(spec.tree)) if spec else None
    except InvalidPathway as error:
        raise InvalidSetup(f"In the guideline: {error}") from None


def spec_from_guideline(guideline: Guideline) -> GuidelineSpec:
    return GuidelineSpec(guideline.name, tree_of(guideline.pathway))


def _fields(source: object, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(source, name) for name in names}


@contextmanager
def _within(section: str) -> Iterator[None]:
    try:
        yield
    except (InvalidNetwork, InvalidSetup, UnknownName) as error:
        raise InvalidSetup(f"In [{section}]: {error}") from None


def rule_from_spec(decision: DecisionSpec) -> Rule:
    match decision:
        case ThresholdSpec(target, states, thresholds, actions):
            return ThresholdRule(Condition(target, states), thresholds, actions)
        case UtilitySpec(node):
            return UtilityRule(node)
        case LossSpec(target, loss):
            return LossRule(target, loss)
        case MostProbableSpec(target=None, faults=dict(faults), floor=floor, only_if=only_if):
            situations = {name: tuple(map(_conditions, listed)) for name, listed in only_if.items()}
            return FaultsRule(_conditions(faults), floor, situations)
        case MostProbableSpec(target=str(target), faults=None, floor=floor, only_if=only_if):
            if floor is not None or only_if:
                key = "only_if" if only_if else "floor"
                raise InvalidSetup(f"`{key}` goes with `faults`, not with `target`.")
            return MostProbableRule(target)
    raise InvalidSetup("The rule “most-probable” takes exactly one of `target` and `faults`.")


def spec_from_rule(rule: Rule) -> DecisionSpec:
    match rule:
        case ThresholdRule(condition, thresholds, actions):
            return ThresholdSpec(condition.variable, condition.states, thresholds, actions)
        case MostProbableRule(target):
            return MostProbableSpec(target=target)
        case FaultsRule(faults, floor, situations):
            only_if = {name: tuple(map(_states_by_variable, listed)) for name, listed in situations.items()}
            return MostProbableSpec(faults=_states_by_variable(faults), floor=floor, only_if=only_if)
        case UtilityRule(node):
            return UtilitySpec(node)
        case LossRule(target, loss):
            return LossSpec(target, {action: dict(row) for action, row in loss.items()})


def _conditions(states_by_variable: Mapping[str, tuple[str, ...]]) -> tuple[Condition, ...]:
    return tuple(Condition(name, states) for name, states in states_by_variable.items())


def _states_by_variable(conditions: Iterable[Condition]) -> dict[str, tuple[str, ...]]:
    states: dict[str, tuple[str, ...]] = {}
    for condition in conditions:
        if states.setdefault(condition.variable, condition.states) != condition.states:
            raise InvalidSetup(f"A setup file can list {condition.variable} only once in its differential.")
    return states


def _labelled(network: Network, spec: SetupSpec) -> Network:
    for name in spec.variables:
        for kind, listed in (("test", spec.tests), ("repair", spec.repairs)):
            if name in listed:
                raise InvalidSetup(f"{name} is a {kind}: move its labels from [variables] to [{kind}s].")
    changed: list[Variable] = []
    for section, displays in (
        ("tests", spec.tests),
        ("repairs", spec.repairs),
        ("variables", spec.variables),
    ):
        with _within(section):
            changed += [_with_display(network[name], display) for name, display in displays.items()]
    return network.with_variables(changed)


def _with_display(variable: Variable, display: DisplaySpec) -> Variable:
    state_labels = list(variable.state_labels)
    for state, label in display.states.items():
        index = variable.index_of(state)
        state_labels[index] = label or state_labels[index]
    for state, label in display.states.items():
        # A saved setup repeats its network's labels, and those may be alike already.
        if label not in ("", variable.label_of(state)) and state_labels.count(label) > 1:
            raise InvalidSetup(f"Two states of {variable.name} have the label “{label}”.")
    ranges = {variable.index_of(state): range_from_spec(given) for state, given in display.ranges.items()}
    return replace(
        variable,
        label=display.label or variable.label,
        # A new label also replaces the short one, which would otherwise still be the old label.
        short_label=display.short or display.label or variable.short_label,
        state_labels=tuple(state_labels),
        unit=display.unit or variable.unit,
        scale=scale_from_keys(display, variable.scale if display.unit in ("", variable.unit) else Scale()),
        ranges=tuple(map(ranges.get, range(len(state_labels)))) if ranges else variable.ranges,
        checklist=items_from_spec(display.checklist) or variable.checklist,
    )


def _display(variable: Variable) -> DisplaySpec:
    usual = RESULT_LABELS if variable.repair else labels_of_states(variable.states)
    state_labels = zip(variable.states, variable.state_labels, usual, strict=True)
    return DisplaySpec(
        label=variable.label if variable.label != tidy(variable.name) else "",
        short=variable.short_label if variable.short_label != variable.label else "",
        states={state: label for state, label, default in state_labels if label != default},
        unit=variable.unit,
        ranges={
            state: spec_from_range(state_range)
            for state, state_range in zip(variable.states, variable.ranges, strict=False)
            if state_range
        },
        checklist=spec_from_items(variable.checklist),
        **keys_from_scale(variable.scale),
    )


def range_from_spec(spec: RangeSpec) -> Range:
    return Range(-math.inf if spec.low is None else spec.low, math.inf if spec.below is None else spec.below)


def spec_from_range(given: Range) -> RangeSpec:
    return RangeSpec(*(end if math.isfinite(end) else None for end in given))
