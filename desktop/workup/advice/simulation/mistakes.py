"""What counts as a miss, a false alarm and no decision, under each decision rule."""

from dataclasses import dataclass

import numpy as np

from workup.cases.case import Case
from workup.inference.engine import Inference
from workup.model.arrays import Flags, Floats
from workup.model.conditions import Condition
from workup.model.rules import FaultsRule, ThresholdRule


@dataclass(frozen=True, eq=False)
class MistakeTable:
    """Tables are shaped like `Losses.matrix`, so that a belief turns them into expected counts."""

    regret: Floats
    """The loss beyond that of the best action."""
    worst: float
    """The regret of the worst mistake."""
    undecided: Flags
    """For each action: whether it is best in no state, like a middle zone's."""
    missed: Floats | None = None
    """None where it takes a joint posterior over several terms of the loss."""
    false_alarms: Floats | None = None
    """None too where the states call for over two actions. Every wrong decision is then a miss."""
    condition: Condition | None = None
    """What is missed, if it is a matter of one variable."""


def mistake_table(case: Case) -> MistakeTable:
    setup, losses = case.setup, case.setup.losses
    regret = losses.matrix - losses.matrix.min(axis=0)
    terms = np.split(regret, np.cumsum([term.table[0].size for term in losses.terms])[:-1], axis=1)
    none = np.zeros(len(losses.actions), dtype=bool)
    if isinstance(setup.rule, FaultsRule):
        present = np.concatenate([term.table[own].reshape(-1) == 0 for own, term in enumerate(losses.terms)])
        owner = np.repeat(np.arange(len(terms)), [term.shape[1] for term in terms])
        named = owner == np.arange(len(none))[:, None]
        return MistakeTable(losses.matrix, 1.0, none, 1.0 * (~named & present), 1.0 * (named & ~present))
    if len(terms) > 1:
        return MistakeTable(regret, float(np.sum([term.max(axis=1) for term in terms], axis=0).max()), none)
    if isinstance(setup.rule, ThresholdRule):
        prior = np.ones(regret.shape[1])
    else:
        decisions = [finding for finding in case.findings if setup.network[finding.variable].decision]
        prior = Inference(setup.network, decisions).joints(losses.scopes)[0].reshape(-1)
    best, possible = losses.tied(regret), prior > 0
    undecided = np.asarray(~best[:, possible].any(axis=1))
    wrong = ~best & ~undecided[:, None] & possible
    worst = float(regret[:, possible].max())
    if isinstance(setup.rule, ThresholdRule):
        present = setup.rule.condition.mask(setup.network)
    else:
        kinds = [(column == wrong.T).all(axis=1) for column in np.unique(wrong.T, axis=0) if column.any()]
        if len(kinds) != 2:
            return MistakeTable(regret, worst, undecided, wrong.astype(float))
        # The side with more at stake; of equals, the rarer one.
        present = max(kinds, key=lambda kind: (regret[:, kind].max(), -prior[kind].sum()))
    condition = None
    if target := losses.sole_target:
        condition = Condition(target, tuple(np.array(setup.network[target].states)[present].tolist()))
    return MistakeTable(
        regret, worst, undecided, 1.0 * (wrong & present), 1.0 * (wrong & ~present), condition
    )
