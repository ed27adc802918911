"""Moves a setup to a changed network: its rule, tests, repairs, needs, conditions and guidance."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from workup.model.conditions import Condition
from workup.model.errors import InvalidSetup
from workup.model.guidance import replaced
from workup.model.influence_diagram import UtilityRule
from workup.model.labels import first_few
from workup.model.must_not_miss import with_conditions_replaced
from workup.model.network import Network, Variable
from workup.model.network_changes import NO_RENAMES, VARIABLE_REMOVED, Misfit, NetworkChange, Renames
from workup.model.repairs import fixes_of, repair_variable, with_repairs, without_repairs
from workup.model.roles import Test
from workup.model.rules import FaultsRule, LossRule, MostProbableRule, Rule, ThresholdRule
from workup.model.setup import Setup, StopRuleName, StopRules


class RuleMisfit(InvalidSetup):
    """The decision rule cannot be moved. Unlike the other parts of a setup, it cannot be left out."""

    def __init__(self, message: str, removed: str = "") -> None:
        super().__init__(message)
        self.removed = removed
        """The variable or state that the rule needs, in words. Empty if a new state lacks its losses."""


def transfer_setup(
    setup: Setup, network: Network, renames: Renames = NO_RENAMES, like: str | None = None
) -> tuple[Setup, list[Misfit]]:
    """`setup` on `network`, and all that had to be left out or changed. Raises `RuleMisfit`.

    `like` is the old state whose losses a new state of the rule's target gets.
    A repair that `network` lacks is added to it, unless `renames` marks it as removed.
    """
    network = _with_repairs_of(setup, network, renames)
    change, model_rule = NetworkChange(setup.network, network, renames), setup.original_rule or setup.rule
    moved, of_guidance = replaced(
        setup,
        renames,
        network=network,
        network_source="",
        rule=transfer_rule(setup.rule, change, like),
        original_rule=setup.original_rule and transfer_rule(setup.original_rule, change, like),
        tests=transfer_tests(setup.tests, change),
        stop=_stop_without_repairs(setup) if setup.repairs and not network.repairs else setup.stop,
        differential=tuple(dict.fromkeys(filter(None, map(change.condition, setup.differential)))),
        must_not_miss=with_conditions_replaced(setup.must_not_miss, change.condition),
    )
    misfits = [
        Misfit("test", f"the test {setup.network[test.name].label}", VARIABLE_REMOVED)
        for test in setup.tests
        if change.variable(test.name) is None
    ]
    if isinstance(model_rule, LossRule) and not like and (added := change.added_states(model_rule.target)):
        why = (
            f"a mistake about {first_few(added)} has a loss of {_uniform_loss(model_rule):g}, like any other"
        )
        misfits.append(Misfit("losses", "the losses", why, left_out=False))
    return moved, [*misfits, *condition_misfits(setup, change), *of_guidance]


def _with_repairs_of(setup: Setup, network: Network, renames: Renames) -> Network:
    """`network` with the setup's repairs and no others. None of them fixes a new cause."""
    if not setup.repairs:
        return without_repairs(network)
    change = NetworkChange(setup.network, network, renames)
    cause, moved = _required_variable(setup.cause, change), []
    for old in map(setup.network.__getitem__, setup.repairs):
        if (name := renames.variable(old.name)) is None:
            continue
        if name in network.repairs:  # edited along with the network
            source, rows = network[name], list(cause.states)
            added = change.added_states(setup.cause)
        else:
            source, added = old, []
            rows = [change.state(setup.cause, state) or "" for state in change.before[setup.cause].states]
        places = {state: place for place, state in enumerate(rows) if state and state not in added}
        if list(places) != list(cause.states) or source is old:
            table = repair_variable(name, cause, {s: source.cpt[at, 0] for s, at in places.items()}).cpt
            if (sizes := source.sample_sizes) is not None:
                sizes = np.array([sizes[places[s]] if s in places else np.inf for s in cause.states])
            source = replace(source, name=name, parents=(cause.name,), cpt=table, sample_sizes=sizes)
        moved.append(source)
    return with_repairs(without_repairs(network), moved)


def _stop_without_repairs(setup: Setup) -> StopRules:
    """The rule that its other keys point to."""
    rule: StopRuleName = "sdp"
    if setup.stop.posterior is not None:
        rule = "posterior"
    elif setup.loss_per_cost is not None:
        rule = "value"
    return replace(setup.stop, rule=rule, give_up=None, last_resort="")


def transfer_tests(tests: Iterable[Test], change: NetworkChange) -> tuple[Test, ...]:
    """Those whose variables remain, each with the needs that remain."""
    kept = []
    for test in tests:
        if variable := change.variable(test.name):
            needs = filter(None, (change.condition(Condition(*need)) for need in test.needs))
            kept.append(replace(test, name=variable.name, needs=tuple((n.variable, n.states) for n in needs)))
    return tuple(kept)


def transfer_rule(rule: Rule, change: NetworkChange, like: str | None = None) -> Rule:
    """Raises `RuleMisfit`. `like` is as in `transfer_setup`."""
    match rule:
        case ThresholdRule():
            return replace(rule, condition=_required_condition(rule.condition, change))
        case FaultsRule():
            faults = tuple(_required_condition(fault, change) for fault in rule.faults)
            only_if = {
                _required_variable(name, change).name: tuple(
                    tuple(_required_condition(one, change) for one in situation) for situation in situations
                )
                for name, situations in rule.only_if.items()
            }
            return replace(rule, faults=faults, only_if=only_if)
        case MostProbableRule():
            return MostProbableRule(_required_variable(rule.target, change).name)
        case UtilityRule():
            return UtilityRule(_required_variable(rule.node, change).name)
        case LossRule():
            return _transfer_losses(rule, change, like)


def condition_misfits(setup: Setup, change: NetworkChange) -> list[Misfit]:
    """One for each condition in the setup that loses its variable or a state."""
    roles: dict[tuple[Condition, bool], list[str]] = {}
    for condition, role, is_need in dict.fromkeys(_conditions_in(setup, change)):
        roles.setdefault((condition, is_need), []).append(role)
    misfits = []
    for (condition, is_need), listed in roles.items():
        if gone := change.what_is_gone(condition):
            old, now = change.before[condition.variable], change.condition(condition)
            what = f"{condition.quoted(old)}, which {' and '.join(listed)}"
            why = f"now {now.quoted(change.after[now.variable])}" if now else gone
            misfits.append(Misfit("need" if is_need else "condition", what, why, left_out=now is None))
    return [*misfits, *_lost_fixes(setup, change)]


def _lost_fixes(setup: Setup, change: NetworkChange) -> Iterator[Misfit]:
    for name in setup.repairs:
        if repair := change.variable(name):
            for state in fixes_of(setup.network, name):
                if gone := change.what_is_gone(Condition(setup.cause, (state,))):
                    cause = change.before[setup.cause].label_of(state)
                    yield Misfit("condition", f"that “{repair.label}” fixes {cause}", gone)


def _conditions_in(setup: Setup, change: NetworkChange) -> Iterator[tuple[Condition, str, bool]]:
    """Each condition, its role in words, and whether it is a need. A removed test's needs go with it."""
    for rule in (setup.rule, setup.original_rule):
        conditions = [rule.condition] if isinstance(rule, ThresholdRule) else []
        if isinstance(rule, FaultsRule):
            situations = (situation for listed in rule.only_if.values() for situation in listed)
            conditions = [*rule.faults, *(one for situation in situations for one in situation)]
        yield from ((one, "the decision rests on", False) for one in conditions)
    for test in setup.tests:
        if variable := change.variable(test.name):
            yield from ((Condition(*one), f"{variable.label} needs first", True) for one in test.needs)
    yield from ((one, "is in the differential", False) for one in setup.differential)
    yield from ((one.condition, "must not be missed", False) for one in setup.must_not_miss)


def _rule_misfit(removed: str) -> RuleMisfit:
    return RuleMisfit(f"The decision rests on {removed}, which the network no longer has.", removed)


def _required_variable(name: str, change: NetworkChange) -> Variable:
    if (variable := change.variable(name)) is None:
        raise _rule_misfit(change.before[name].label)
    return variable


def _required_condition(condition: Condition, change: NetworkChange) -> Condition:
    """A condition of the rule must keep a state, and must not come to hold in every state."""
    old, new = change.before[condition.variable], _required_variable(condition.variable, change)
    others = Condition(old.name, tuple(state for state in old.states if state not in condition.states))
    now = change.condition(condition)
    if now is None or (others.states and len(now.states) == len(new.states)):
        raise _rule_misfit((others if now else condition).quoted(old))
    return now


def _transfer_losses(rule: LossRule, change: NetworkChange, like: str | None) -> LossRule:
    target, added = _required_variable(rule.target, change), change.added_states(rule.target)
    if added and not like:
        if (loss := _uniform_loss(rule)) is None:
            raise RuleMisfit(f"The setup's losses say nothing of {first_few(added)}, in {target.label}.")
        states = target.states
        return LossRule(target.name, {said: {s: loss * (s != said) for s in states} for said in states})
    source = {
        new: old for old in change.before[rule.target].states if (new := change.state(rule.target, old))
    }
    source |= dict.fromkeys(added, like) if like else {}
    rows = {action: {new: row[old] for new, old in source.items()} for action, row in rule.loss.items()}
    return LossRule(target.name, rows)


def _uniform_loss(rule: LossRule) -> float | None:
    """The loss of a mistake, if each action names a state and all mistakes have the same loss."""
    if any(row.keys() != rule.loss.keys() or row[said] for said, row in rule.loss.items()):
        return None
    losses = {loss for said, row in rule.loss.items() for state, loss in row.items() if state != said}
    return losses.pop() if len(losses) == 1 else None
