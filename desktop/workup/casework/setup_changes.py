"""What differs between two setups, in a few words for the record."""

from collections.abc import Iterator
from dataclasses import fields

from workup.model.network import Network
from workup.model.repairs import fixes_of
from workup.model.rounding import in_per_cent, setting
from workup.model.rules import ThresholdRule
from workup.model.setup import Setup
from workup.model.stakes import MISTAKES, stakes

_MOST_NAMED = 3


def same_setup(one: Setup, other: Setup) -> bool:
    """Whether all their fields are equal. Networks are equal only if they are the same object."""
    return all(getattr(one, part.name) == getattr(other, part.name) for part in fields(Setup) if part.init)


def setup_changes(before: Setup, after: Setup) -> str:
    """Empty if nothing differs."""
    if same_setup(before, after):
        return ""
    return "; ".join(_changes(before, after)) or "labels or other details"


def _numbers(network: Network) -> dict[str, object]:
    return {v.name: (v.states, v.parents, v.cpt.tobytes()) for v in network if not v.repair}


def _fixes(setup: Setup) -> dict[str, object]:
    return {name: fixes_of(setup.network, name) for name in setup.repairs}


def _sample_sizes(network: Network) -> dict[str, object]:
    return {v.name: v.sample_sizes.tolist() for v in network if v.sample_sizes is not None}


def _new_prevalence(before: Setup, after: Setup) -> str:
    """Describes a change of the prevalence, if nothing else in the network changed. Else it is empty."""
    old, new = _numbers(before.network), _numbers(after.network)
    changed = [name for name in old | new if old.get(name) != new.get(name)]
    if len(after.weighed) != 1 or before.weighed != after.weighed or changed != [after.weighed[0].variable]:
        return ""
    condition, networks = after.weighed[0], (before.network, after.network)
    if any(network[condition.variable].parents for network in networks):
        return ""
    was, now = (in_per_cent(float(condition.probability(n, n[condition.variable].cpt))) for n in networks)
    return f"the prevalence, from {was}% to {now}%"


def _changes(before: Setup, after: Setup) -> Iterator[str]:
    if before.network is not after.network and _numbers(before.network) != _numbers(after.network):
        yield _new_prevalence(before, after) or "the network"
    elif _sample_sizes(before.network) != _sample_sizes(after.network):
        yield "the sample sizes"
    rule = after.rule
    if isinstance(rule, ThresholdRule) and rule != before.rule:
        thresholds = " and ".join(f"{in_per_cent(threshold)}%" for threshold in rule.thresholds)
        yield f"deciding on {after.network[rule.condition.variable].short_label} at {thresholds}"
    elif rule != before.rule:
        yield "the decision rule"
    if after.stop.rule != before.stop.rule:
        yield f"stop rule “{after.stop.rule}”"
    if after.stop.loss_per_cost != before.stop.loss_per_cost:
        prices = stakes(rule, after.loss_per_cost).items()
        yield (
            " and ".join(f"{MISTAKES[name]} costs {setting(cost)}" for name, cost in prices)
            or "the price of a mistake"
        )
    if (level := after.stop.posterior) != before.stop.posterior:
        yield "no posterior level" if level is None else f"sure enough at {in_per_cent(level)}%"
    if after.stop.sdp != before.stop.sdp:
        yield f"stop at {in_per_cent(after.stop.sdp)}%"
    if after.stop.budget != before.stop.budget:
        yield "no budget" if after.stop.budget is None else f"budget {setting(after.stop.budget)}"
    if (give_up := after.stop.give_up) != before.stop.give_up and give_up is not None:
        yield f"giving up costs {setting(give_up)}"
    if after.stop.last_resort != before.stop.last_resort:
        yield "the last resort"
    if after.stop.cost_per_hour != before.stop.cost_per_hour:
        yield f"an hour of waiting costs {setting(after.stop.cost_per_hour)}"
    if _fixes(after) != _fixes(before):
        yield "the repairs"
    if after.must_not_miss != before.must_not_miss:
        yield "the conditions that must not be missed"
    if (guideline := after.guideline) != before.guideline:
        yield f"the guideline “{guideline.name}”" if guideline else "no guideline"
    if after.instructions != before.instructions:
        yield "what to do after a decision"
    if after.teaching != before.teaching:
        yield "for teaching only" if after.teaching else "no longer for teaching only"
    if after.validation != before.validation:
        yield "its validation"
    tests = after.tests_by_name.keys() - after.repairs
    if tests != before.tests_by_name.keys() - before.repairs:
        yield f"{len(tests)} tests"
    costs = [
        f"{after.network[test.name].label} costs {setting(test.cost)}"
        for test in after.tests
        if test.cost != before.tests_by_name.get(test.name, test).cost
    ]
    costs += [
        f"{name} costs {setting(cost)}"
        for name, cost in after.shared_costs.items()
        if cost != before.shared_costs.get(name)
    ]
    yield from costs if len(costs) <= _MOST_NAMED else [f"{len(costs)} costs"]
    for key, words in (("harm", "the harm"), ("takes", "the time"), ("needs", "the prerequisites")):
        names = [
            after.network[test.name].label
            for test in after.tests
            if getattr(test, key) != getattr(before.tests_by_name.get(test.name, test), key)
        ]
        if names:
            yield f"{words} of {', '.join(names) if len(names) <= _MOST_NAMED else f'{len(names)} tests'}"
