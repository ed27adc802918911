"""Which actions count as right, once the truth is known."""

from collections.abc import Mapping

import numpy as np

from workup.casework.case import Case
from workup.model.arrays import Floats
from workup.model.findings import observed_states
from workup.model.rules import FaultsRule
from workup.model.setup import Setup


def true_belief(case: Case, truth: Mapping[str, str]) -> Floats:
    """The belief that is certain of the truth. NaN if a target is unknown."""
    network, losses = case.setup.network, case.setup.losses
    states = observed_states(case.findings)
    states |= {name: network[name].states.index(s) for name, s in truth.items() if s in network[name].states}
    if not all(target in states for target in losses.targets):
        return np.full(losses.matrix.shape[1], np.nan)
    parts = [np.zeros(term.table.shape[1:]) for term in losses.terms]
    for part, scope in zip(parts, losses.scopes, strict=True):
        part[tuple(states[name] for name in scope)] = 1
    return np.concatenate([part.reshape(-1) for part in parts])


def right_actions(case: Case, truth: Mapping[str, str]) -> Floats:
    """1 for each action of least loss, or for each fault that is present. NaN if a target is unknown."""
    setup, losses = case.setup, case.setup.losses
    if np.isnan(loss := losses.expected(true_belief(case, truth))).any():
        return loss
    if isinstance(setup.rule, FaultsRule):
        present = loss[: len(setup.rule.faults)] == 0
        return np.append(present, ~present.any())[: len(loss)].astype(float)
    return losses.tied(loss).astype(float)


def probability_of_being_right(setup: Setup, beliefs: Floats) -> Floats | None:
    """By action and future. None where that takes a joint posterior over several terms of the loss."""
    losses = setup.losses
    if isinstance(setup.rule, FaultsRule):
        return 1 - losses.expected(beliefs) if setup.rule.floor is None else None
    if len(losses.terms) > 1:
        return None
    return np.asarray(losses.tied(losses.matrix) @ beliefs)
