"""Carries a setup's guidance, which is its instructions and its guideline, through a change of the model."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from workup.model.influence_diagram import UtilityRule
from workup.model.labels import first_few
from workup.model.network_changes import NO_RENAMES, Misfit, NetworkChange, Renames
from workup.model.pathway import Guideline, Pathway
from workup.model.rules import FaultsRule, MostProbableRule, Rule
from workup.model.setup import Setup

_OPEN_END = Pathway(unfinished=True)


def replaced(setup: Setup, renames: Renames = NO_RENAMES, **changes: Any) -> tuple[Setup, list[Misfit]]:
    """As `dataclasses.replace`, for a change of the network, rule or tests that the guidance may not fit."""
    return with_guidance_of(setup, replace(setup, **changes, instructions={}, guideline=None), renames)


def with_guidance_of(
    before: Setup, after: Setup, renames: Renames = NO_RENAMES
) -> tuple[Setup, list[Misfit]]:
    """`after` with the guidance of `before`, and what had to be left out of it.

    The guideline ends where it has lost a test or a decision, or meets a new result. The model leads there.
    """
    if not (before.instructions or before.guideline):
        return after, []
    renamed = partial(renamed_action, before.original_rule or before.rule, renames)
    instructions, gone, misfits = {}, [], []
    for action, sentence in before.instructions.items():
        if (now := renamed(action)) in after.model_actions:
            instructions[now] = sentence
        else:
            gone.append(f"“{action}”")
    if gone:
        misfits.append(Misfit("guidance", f"what to do for {first_few(gone)}", "no longer a decision"))
    guideline = None
    if old := before.guideline:
        pathway, gaps = _fitted(old.pathway, before, after, renames, renamed)
        if not (lost := bool(gaps) and pathway == _OPEN_END):
            guideline = old if pathway == old.pathway else Guideline(old.name, pathway)
        if gaps:
            why = first_few(gaps, separator="; ") + ", so the model leads there" * (not lost)
            misfits.append(Misfit("guidance", f"the guideline “{old.name}”", why, left_out=lost))
    return replace(after, instructions=instructions, guideline=guideline), misfits


def renamed_action(rule: Rule, renames: Renames, action: str) -> str | None:
    """None if it was removed. `rule` has the old names: some rules call an action by a state or variable."""
    if action in renames.actions:
        return renames.actions[action]
    match rule:
        case MostProbableRule(variable) | UtilityRule(variable):
            return renames.state(variable, action)
        case FaultsRule():
            return renames.variable(action)
    return action


def renamed_pathway(pathway: Pathway, rule: Rule, renames: Renames) -> Pathway:
    """`rule` has the old names. What was removed keeps its name, so that the pathway's check reports it."""
    if (test := pathway.test) is None:
        decision = pathway.decision
        return replace(pathway, decision=decision and (renamed_action(rule, renames, decision) or decision))
    kept = {new: node for state, node in pathway.results.items() if (new := renames.state(test, state))}
    removed = {state: node for state, node in pathway.results.items() if not renames.state(test, state)}
    results = {state: renamed_pathway(node, rule, renames) for state, node in (removed | kept).items()}
    order = tuple(renames.variable(name) or name for name in pathway.order)
    return replace(pathway, test=renames.variable(test) or test, results=results, order=order)


def _fitted(
    pathway: Pathway, before: Setup, after: Setup, renames: Renames, renamed: Callable[[str], str | None]
) -> tuple[Pathway, list[str]]:
    """The pathway in the names of `after`, with open ends where it does not fit, and the reason for each."""
    change, gaps = NetworkChange(before.network, after.network, renames), list[str]()

    def open_end(why: str) -> Pathway:
        gaps.append(why)
        return _OPEN_END

    def fit(node: Pathway) -> Pathway:
        if node.test is None:
            if node.decision is None:
                return node
            if (decision := renamed(node.decision)) in after.model_actions:
                return replace(node, decision=decision)
            return open_end(f"“{node.decision}” is no longer a decision")
        old, new = before.network[node.test], change.variable(node.test)
        if new is None or new.name not in after.tests_by_name:
            return open_end(f"{old.label} is no longer a {'repair' if old.repair else 'test'}")
        results = {}
        for state, below in node.results.items():
            if (kept := change.state(old.name, state)) is not None:
                results[kept] = fit(below)
        for state in change.added_states(old.name):
            results[state] = open_end(f"it has no step after “{new.label}: {new.label_of(state)}”")
        if not results:
            return open_end(f"{old.label} has other results")
        order = [name for name in map(still_ordered, node.order) if name]
        return Pathway(new.name, results, order=tuple(order) if new.name in order else ())

    def still_ordered(name: str) -> str | None:
        new = change.variable(name)
        if new and new.name in after.tests_by_name and not new.repair:
            return new.name
        if not before.network[name].repair:
            gaps.append(f"{before.network[name].label} is no longer a test")
        return None

    return fit(pathway), list(dict.fromkeys(gaps))
