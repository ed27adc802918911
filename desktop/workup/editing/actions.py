"""Gives each diagnosis an action, so that the decision and its prices are among a few actions."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, count

from workup.editing.checks import RefusedEdit, node_names
from workup.editing.naive_bayes import state_indices
from workup.editing.replaced_variables import with_changed_names, with_variables
from workup.learning.knowledge.figures import class_variable
from workup.learning.urgency import by_urgency, guarded, unguarded
from workup.model.guidance import replaced, with_guidance_of
from workup.model.labels import first_few
from workup.model.network import Variable
from workup.model.rules import LossRule, MostProbableRule
from workup.model.setup import Setup
from workup.tables.table import key


def can_have_actions(setup: Setup) -> bool:
    """Whether it chooses among three or more diagnoses that depend on nothing, and have no repairs."""
    if setup.diagnosis is None or setup.original_rule or (setup.repairs and not setup.classes):
        return False
    root = setup.network[setup.diagnosis]
    return len(root.states) > 2 and not root.parents


def spelled_alike(typed: Iterable[str], actions: Variable | None) -> list[str]:
    """Each text as the one of `actions` that it names, or else as it was first spelled."""
    known = {text: actions.states[i] for text, i in state_indices(actions).items()} if actions else {}
    return [text and known.setdefault(key(text), text) for text in typed]


def with_actions(setup: Setup, actions: Mapping[str, str]) -> Setup:
    """`actions` has one for each diagnosis.

    Prices between actions stay, and a mistake about a new one gets the highest of them.
    """
    assert setup.diagnosis
    root = setup.network[setup.diagnosis]
    if lacking := [root.label_of(name) for name in root.states if not actions.get(name)]:
        raise RefusedEdit(f"Give an action to: {first_few(lacking)}.")
    chosen = [actions[name] for name in root.states]
    if not 2 <= len(set(chosen)) < len(chosen):
        raise RefusedEdit("There must be at least two actions, and fewer than there are diagnoses.")
    old = setup.class_variable
    if old and set(chosen) == set(old.states):
        table = class_variable(old.name, root.name, chosen, old.states).cpt
        return with_variables(setup, [replace(old, cpt=table)])
    if setup.repairs:
        raise RefusedEdit(
            f"The repairs fix states of {setup.network[setup.cause].label}, which the decision must stay "
            "about. To decide among other actions, remove the repairs first."
        )
    urgency = by_urgency(listed := tuple(dict.fromkeys(chosen)))
    new = class_variable(old.name if old else _free_name(setup), root.name, chosen, urgency or listed)
    if old:
        labels = dict(zip(old.states, old.state_labels, strict=True))
        texts = tuple(map(labels.get, new.states, new.state_labels))
        new = replace(
            new, label=old.label, short_label=old.short_label, state_labels=texts, position=old.position
        )
    return with_guidance_of(setup, _deciding_on(setup, new, urgency))[0]


def _free_name(setup: Setup) -> str:
    taken = node_names(setup.network)
    return next(name for name in chain(["Action"], (f"Action {n}" for n in count(2))) if name not in taken)


def _deciding_on(setup: Setup, action: Variable, urgency: tuple[str, ...]) -> Setup:
    rule, stop = setup.rule, setup.stop
    # The rate of a loss rule is in the unit of its losses.
    unpriced = replace(stop, rule="sdp", loss_per_cost=None) if isinstance(rule, LossRule) else stop
    assert setup.diagnosis
    plain = replaced(setup, rule=MostProbableRule(setup.diagnosis), stop=unpriced)[0]
    variables = {one.name: one for one in setup.network} | {action.name: action}
    plain = replaced(with_changed_names(plain, variables.values()), rule=MostProbableRule(action.name))[0]
    if setup.classes and isinstance(rule, LossRule):
        highest = float(setup.losses.matrix.max())
        loss = {
            taken: {
                needed: rule.loss.get(taken, {}).get(needed, highest * (needed != taken))
                for needed in action.states
            }
            for taken in action.states
        }
        return replaced(plain, rule=LossRule(action.name, loss), stop=stop)[0]
    if urgency:
        return guarded(replace(unguarded(plain), stop=unpriced), urgency)
    if setup.classes or unpriced.rule != "sdp":  # the stop rule that was chosen for it stays
        return plain
    guard = guarded(plain, ()).stop
    return replace(plain, stop=replace(guard, budget=stop.budget, cost_per_hour=stop.cost_per_hour))
