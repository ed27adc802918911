"""Puts a case, or a pathway, under an edited model."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from workup.advice.pathways.pathway import Pathway
from workup.casework.adjustments import Adjustment, described
from workup.casework.case import Case
from workup.casework.network_changes import carried_finding
from workup.editing.renames import Renames
from workup.model.errors import InvalidFinding, WorkupError
from workup.model.findings import Finding, ImpossibleFindings
from workup.model.influence_diagram import UtilityRule
from workup.model.network import Network, Variable
from workup.model.rules import FaultsRule, MostProbableRule, Rule
from workup.model.setup import Setup


@dataclass(frozen=True)
class Applied:
    case: Case
    misfits: tuple[str, ...]
    """Each finding, order or adjustment that had to be left out, with the reason."""


def applied(case: Case, setup: Setup, renames: Renames) -> Applied:
    """Of findings that are now impossible together, the one entered later is left out."""
    before, misfits = case.setup.network, []

    def tests(names: Iterable[str]) -> frozenset[str]:
        return frozenset(
            new for name in names if (new := renames.variable(name)) in setup.tests_by_name and new
        )

    result = replace(
        case,
        setup=_still_pursuing(case.unadjusted, setup),
        adjustments=(),
        before_adjustments=None,
        reasons={new: reason for name, reason in case.reasons.items() for new in tests([name])},
        findings=(),
        unavailable=tests(case.unavailable),
        pending=tests(case.pending),
        over=None if case.over is None else tests(case.over),
    )
    for one in case.adjustments:
        try:
            result = result.with_adjustments([*result.adjustments, _renamed(one, setup, renames)])
        except WorkupError as error:
            misfits.append(f"For this case only, {described(case.setup, one)} ({str(error).rstrip('.')})")
    for finding in case.findings:
        old = before[finding.variable]
        try:
            result = result.enter(_carried(finding, old, setup, renames))
        except ImpossibleFindings as error:
            beside = " beside the other findings" * (len(error.findings) > 1)
            misfits.append(f"{old.label}: {finding.label(old)} (now impossible{beside})")
        except InvalidFinding as error:
            misfits.append(f"{old.label}: {finding.label(old)} ({error})")
    orders = [before[name].label for name in sorted(case.pending) if not tests([name])]
    return Applied(result, (*misfits, *(f"{label}: ordered (no longer a test)" for label in orders)))


def _still_pursuing(before: Setup, setup: Setup) -> Setup:
    """A diagnosis stays pursued until the decision is edited."""
    if before.original_rule == setup.rule:
        with suppress(WorkupError):
            return replace(setup, rule=before.rule, original_rule=setup.rule)
    return setup


def _renamed(one: Adjustment, setup: Setup, renames: Renames) -> Adjustment:
    if not one.variable:
        return one
    name, states = renames.variable(one.name), [renames.state(one.name, state) for state in one.states]
    if name is None or name not in setup.network:
        raise InvalidFinding("the variable was removed")
    if not set(states) <= set(setup.network[name].states):
        raise InvalidFinding("its states have changed")
    return replace(one, name=name, states=tuple(filter(None, states)))


def _carried(finding: Finding, old: Variable, setup: Setup, renames: Renames) -> Finding:
    name = renames.variable(old.name)
    if name is None or name not in setup.network:
        raise InvalidFinding("the variable was removed")
    if name in setup.unobservable:
        raise InvalidFinding("it can no longer be observed")
    # A removed state gets a name that no new one can have.
    states = tuple(renames.state(old.name, state) or f"\0{state}" for state in old.states)
    flat = np.full(len(states), 1 / len(states))
    renamed = Network(
        [Variable(name, states, (), flat, unit=old.unit, ranges=old.ranges, checklist=old.checklist)]
    )
    try:
        return carried_finding(replace(finding, variable=name), renamed, setup.network)
    except InvalidFinding:
        what = (
            "states" if finding.measured is None else "items or ranges" if old.checklist else "ranges or unit"
        )
        raise InvalidFinding(f"its {what} have changed") from None


def renamed_pathway(pathway: Pathway, rule: Rule, renames: Renames) -> Pathway:
    """`rule` has the old names. What was removed keeps its name, so that the pathway's check reports it."""
    if (test := pathway.test) is None:
        return replace(pathway, decision=pathway.decision and _action(pathway.decision, rule, renames))
    kept = {new: node for state, node in pathway.results.items() if (new := renames.state(test, state))}
    removed = {state: node for state, node in pathway.results.items() if not renames.state(test, state)}
    results = {state: renamed_pathway(node, rule, renames) for state, node in (removed | kept).items()}
    return replace(pathway, test=renames.variable(test) or test, results=results)


def _action(action: str, rule: Rule, renames: Renames) -> str:
    match rule:
        case MostProbableRule(variable) | UtilityRule(variable):
            return renames.state(variable, action) or action
        case FaultsRule():
            return renames.variable(action) or action
    return action
