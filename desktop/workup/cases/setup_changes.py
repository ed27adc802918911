"""What differs between two setups, in a few words for the record."""

from collections.abc import Iterator
from dataclasses import fields

from workup.model.rules import ThresholdRule
from workup.model.setup import Setup

_MOST_COSTS_NAMED = 3


def setup_changes(before: Setup, after: Setup) -> str:
    """Empty if nothing differs."""
    if all(getattr(before, one.name) == getattr(after, one.name) for one in fields(Setup) if one.init):
        return ""
    return "; ".join(_changes(before, after)) or "labels or other details"


def _changes(before: Setup, after: Setup) -> Iterator[str]:
    rule = after.rule
    if isinstance(rule, ThresholdRule) and rule != before.rule:
        thresholds = " and ".join(f"{100 * threshold:.10g}%" for threshold in rule.thresholds)
        yield f"deciding on {after.network[rule.condition.variable].short_label} at {thresholds}"
    elif rule != before.rule:
        yield "the decision rule"
    if after.stop.sdp != before.stop.sdp:
        yield f"stop at {100 * after.stop.sdp:.10g}%"
    if after.stop.budget != before.stop.budget:
        yield "no budget" if after.stop.budget is None else f"budget {after.stop.budget:g}"
    if after.tests_by_name.keys() != before.tests_by_name.keys():
        yield f"{len(after.tests)} tests"
    costs = [
        f"{after.network[test.name].label} costs {test.cost:g}"
        for test in after.tests
        if test.cost != before.tests_by_name.get(test.name, test).cost
    ]
    costs += [
        f"{name} costs {cost:g}"
        for name, cost in after.shared_costs.items()
        if cost != before.shared_costs.get(name)
    ]
    yield from costs if len(costs) <= _MOST_COSTS_NAMED else [f"{len(costs)} costs"]
