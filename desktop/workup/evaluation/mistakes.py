"""What counts as a miss, a false alarm and no decision, under each decision rule."""

from dataclasses import dataclass, replace

import numpy as np

from workup.casework.case import Case
from workup.inference.engine import Inference
from workup.model.arrays import Flags, Floats
from workup.model.conditions import Condition
from workup.model.losses import TIE, Losses
from workup.model.rules import FaultsRule, ThresholdRule


@dataclass(frozen=True, eq=False)
class MistakeTable:
    """Tables are shaped like `Losses.matrix`, so that a belief turns them into expected counts."""

    regret: Floats
    """The loss beyond that of the best action."""
    worst: float
    """The regret of the worst mistake."""
    undecided: Flags
    """For each action: whether it is a middle zone's."""
    missed: Floats | None = None
    """None where it takes a joint posterior over several terms of the loss."""
    false_alarms: Floats | None = None
    """None too where no state is graver than another. Every wrong decision is then a miss."""
    condition: Condition | None = None
    """What is missed, if it is a matter of one variable."""
    unequal: bool = False
    """Whether some mistakes have a larger loss than others, so that the share of right decisions misleads."""
    graded: bool = False
    """Whether that is so even among the misses, or among the false alarms."""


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
        worst = float(np.sum([term.max(axis=1) for term in terms], axis=0).max())
        return MistakeTable(regret, worst, none, unequal=True)
    if isinstance(setup.rule, ThresholdRule):
        prior = np.ones(regret.shape[1])
    else:
        decisions = [finding for finding in case.findings if setup.network[finding.variable].decision]
        prior = Inference(setup.network, decisions).joints(losses.scopes)[0].reshape(-1)
    best, possible = losses.tied(regret), prior > 0
    undecided = none
    if isinstance(setup.rule, ThresholdRule):
        undecided = np.array([setup.rule.is_undecided(action) for action in losses.actions])
    wrong = ~best & ~undecided[:, None] & possible
    worst, costly = float(regret[:, possible].max()), regret[~best & possible]
    table = MistakeTable(regret, worst, undecided, unequal=_differ(costly, losses))
    if isinstance(setup.rule, ThresholdRule):
        present = setup.rule.condition.mask(setup.network)
    else:
        kinds = [(column == wrong.T).all(axis=1) for column in np.unique(wrong.T, axis=0) if column.any()]
        if len(kinds) != 2:
            alarms = wrong & _meant_for_graver(losses.matrix, best & possible)
            table = replace(table, false_alarms=alarms.astype(float)) if alarms.any() else table
            return _graded(replace(table, missed=(wrong & ~alarms).astype(float)), losses)
        # The side with more at stake; of equals, the rarer one.
        present = max(kinds, key=lambda kind: (regret[:, kind].max(), -prior[kind].sum()))
    condition = None
    if target := losses.sole_target:
        condition = Condition(target, tuple(np.array(setup.network[target].states)[present].tolist()))
    missed, false_alarms = (wrong & present).astype(float), (wrong & ~present).astype(float)
    return _graded(replace(table, missed=missed, false_alarms=false_alarms, condition=condition), losses)


def _meant_for_graver(matrix: Floats, best: Flags) -> Flags:
    """For each action and state: whether the action is meant for graver states alone.

    A state is graver if more can be lost in it; of equals, if more is lost even under its best action.
    An action that is best in no state is taken as meant for the second mildest.
    """
    _, ranks = np.unique(np.array([matrix.max(axis=0), matrix.min(axis=0)]).T, axis=0, return_inverse=True)
    ranks = ranks.reshape(-1)
    mildest = np.array([ranks[suits].min() if suits.any() else min(1, ranks.max()) for suits in best])
    return np.asarray(mildest[:, None] > ranks)


def _graded(table: MistakeTable, losses: Losses) -> MistakeTable:
    kinds = (kind for kind in (table.missed, table.false_alarms) if kind is not None)
    return replace(table, graded=any(_differ(table.regret[kind > 0], losses) for kind in kinds))


def _differ(regrets: Floats, losses: Losses) -> bool:
    return bool(regrets.size and np.ptp(regrets) > TIE * losses.span)
