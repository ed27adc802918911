"""`--adjust KEY=VALUE`: figures for one case, and tests that are ordered or unavailable."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from workup.casework.adjustments import OF_A_TEST, PROBABILITIES, Adjusted, Adjustment, of_rule
from workup.casework.case import Case
from workup.model.conditions import Condition, each_state
from workup.model.errors import InvalidSetup, UnknownName, suggestion
from workup.model.rules import ThresholdRule
from workup.tables.numbers import parse_number, parse_percentage

Adjust = Mapping[str, Any] | Iterable[str]
"""Values by key, or texts like "cost.ctpa=500"."""
_Case = TypeVar("_Case", bound=Case)

_RESET, _ORDERED, _UNAVAILABLE = "model", "ordered", "unavailable"
_MARKS = (_ORDERED, _UNAVAILABLE)
_KEYS = [*(kind.value for kind in Adjusted), *_MARKS]


def adjusted(case: _Case, adjust: Adjust) -> _Case:
    texts = [adjust] if isinstance(adjust, str) else adjust
    for key, value in adjust.items() if isinstance(adjust, Mapping) else map(_split, texts):
        kind, _, name = str(key).strip().partition(".")
        reset = value is None or (isinstance(value, str) and value.strip() == _RESET)
        if kind not in _KEYS:
            raise UnknownName(f"“{kind}” cannot be adjusted. These can: {', '.join(_KEYS)}.")
        if not name and kind in (*OF_A_TEST, Adjusted.SHARED_COST, *_MARKS):
            raise InvalidSetup(f"`{kind}` needs a name: write {kind}.NAME{'=VALUE' * (kind != _ORDERED)}.")
        if kind == _ORDERED:
            if not (reset or value in ("", True, False)):
                raise InvalidSetup(f"Write {key} to order the test, or {key}={_RESET} to cancel the order.")
            tests = [name] if name in case.setup.tests_by_name else name.split(",")
            case = case.with_pending(tests, not reset and value in ("", True))
            continue
        if kind == _UNAVAILABLE:
            case = case.with_unavailable(
                name, not reset and value is not False, value if isinstance(value, str) else ""
            )
            continue
        one = _figure_named(case, Adjusted(kind), name)
        case = case.reset(one) if reset else case.adjusted(replace(one, values=_values(one.kind, value)))
    return case


def _split(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (equals or key.startswith(_MARKS)):
        raise InvalidSetup(f"“{text}” has no “=”. Write --adjust KEY=VALUE, such as pretest=30%.")
    return key, value


def _figure_named(case: Case, kind: Adjusted, name: str) -> Adjustment:
    if kind is Adjusted.PRETEST:
        condition = _condition(case, name)
        return Adjustment(kind, (), condition.variable, condition.states)
    if kind in OF_A_TEST:
        return Adjustment(kind, (), case.setup.test(name).name)
    if name and kind is not Adjusted.SHARED_COST:
        raise InvalidSetup(f"`{kind}` takes no name: write {kind}=VALUE.")
    if kind is not Adjusted.THRESHOLDS:
        return Adjustment(kind, (), name)
    if not isinstance(case.setup.rule, ThresholdRule):
        raise InvalidSetup("This decision rule has no thresholds.")
    return of_rule(case.setup.rule)


def _condition(case: Case, name: str) -> Condition:
    """By VARIABLE.STATE, or by its variable or state alone if only one condition has that."""
    setup = case.setup
    named = [c for c in setup.conditions if name == c.variable or (name,) == c.states]
    if len(found := named if name else list(setup.weighed)) == 1:
        return found[0]
    every = {
        f"{one.variable}.{one.states[0]}": one
        for variable in setup.network.visible
        for one in each_state(setup.network, variable.name)
    }
    if name in every:
        return every[name]
    example = f"pretest.{setup.weighed[0].variable}.{setup.weighed[0].states[0]}"
    raise UnknownName(
        f"Say which condition the pre-test probability is of, as in {example}.{suggestion(name, every)}"
    )


def _values(kind: Adjusted, value: Any) -> tuple[float, ...]:
    if isinstance(value, str):
        parts = value.split(",") if kind is Adjusted.THRESHOLDS else [value]
    else:
        parts = list(map(str, value if isinstance(value, Iterable) else [value]))
    if kind is Adjusted.BUDGET and parts == ["none"]:
        return ()
    if kind not in PROBABILITIES:
        return tuple(map(parse_number, parts))
    values = tuple(parse_percentage(part) if "%" in part else parse_number(part) for part in parts)
    if any(one > 1 for one in values):
        raise InvalidSetup(f"`{kind}` is a probability: write 0.3 or 30%, not {value}.")
    return values
