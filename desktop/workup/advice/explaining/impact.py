"""How far each finding moves the case, and whether that is for or against the decision."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from workup.advice.decision import CurrentDecision
from workup.advice.explaining.leave_one_out import LeaveOneOut
from workup.model.arrays import Floats
from workup.model.findings import Finding
from workup.model.losses import TIE
from workup.model.rules import NONE_LIKELY, FaultsRule, MostProbableRule


class Measure(Enum):
    """What the findings are seen to move."""

    FOCUS = auto()
    LIKELIEST = auto()
    """The highest probability of any fault, which is what "none of these is likely" is about."""
    LEAD = auto()
    """The expected loss spared over the next best action, where no one probability decides."""


@dataclass(frozen=True)
class Impact:
    finding: Finding
    without: float
    """The measure when this finding is left out."""
    shift: float
    """The measure now, less `without`; exactly 0 where that is rounding."""
    decision_without: str
    decisive: bool


def names_the_likeliest(current: CurrentDecision) -> bool:
    return isinstance(current.case.setup.rule, MostProbableRule | FaultsRule)


def impact_measure(current: CurrentDecision) -> tuple[Measure, int]:
    """The measure, and 1 if a rise is for the decision, −1 if a fall is, 0 if neither is."""
    setup, focus = current.case.setup, current.query_condition
    if isinstance(setup.rule, FaultsRule) and current.decision == NONE_LIKELY:
        return Measure.LIKELIEST, -1
    if names_the_likeliest(current):
        return Measure.FOCUS, 1
    losses, present = setup.losses, focus.mask(setup.network)
    if losses.scopes == ((focus.variable,),):
        sides = losses.matrix[:, present], losses.matrix[:, ~present]
        if all(side.size and not np.ptp(side, axis=1).any() for side in sides):
            best = [losses.tied(side)[current.action, 0] for side in sides]
            return Measure.FOCUS, int(best[0]) - int(best[1])
    return (Measure.LEAD, 1) if len(losses.actions) > 1 else (Measure.FOCUS, 0)


def measured(current: CurrentDecision, measure: Measure, beliefs: Floats) -> Floats:
    """For one belief, or for columns of them."""
    setup = current.case.setup

    if measure is Measure.FOCUS:
        return setup.probability(current.query_condition, beliefs)
    if measure is Measure.LIKELIEST:
        return np.asarray(np.max([setup.probability(c, beliefs) for c in setup.weighed], axis=0))
    expected = setup.losses.expected(beliefs)
    return np.asarray(np.delete(expected, current.action, axis=0).min(axis=0) - expected[current.action])


def impacts(current: CurrentDecision, measure: Measure, omitted: Sequence[LeaveOneOut]) -> tuple[Impact, ...]:
    """The largest shift first."""
    if not omitted:
        return ()
    losses = current.case.setup.losses
    beliefs = np.column_stack([omission.belief for omission in omitted])
    now = float(measured(current, measure, current.belief))
    noise = TIE * losses.span if measure is Measure.LEAD else TIE * min(now, 1 - now) + 1e-13 * now
    values = measured(current, measure, beliefs).tolist()
    actions = losses.choose(losses.expected(beliefs)).tolist()
    found = [
        Impact(
            finding=omission.finding,
            without=value,
            shift=now - value if abs(now - value) > noise else 0.0,
            decision_without=losses.actions[action],
            decisive=action != current.action,
        )
        for omission, value, action in zip(omitted, values, actions, strict=True)
    ]
    return tuple(sorted(found, key=lambda impact: -abs(impact.shift)))
