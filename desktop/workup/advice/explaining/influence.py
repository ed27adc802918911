"""How far each finding moves the case, and whether that is for or against the decision."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from workup.advice.explaining.leaving_out import Omission
from workup.advice.verdict import Verdict
from workup.model.arrays import Floats
from workup.model.conditions import Condition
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
class Influence:
    finding: Finding
    without: float
    """The measure when it is left out."""
    shift: float
    """The measure now, less `without`; exactly 0 where that is rounding."""
    decision_without: str
    decisive: bool


def names_the_likeliest(verdict: Verdict) -> bool:
    return isinstance(verdict.case.setup.rule, MostProbableRule | FaultsRule)


def yardstick(verdict: Verdict) -> tuple[Measure, int]:
    """The measure, and 1 if a rise is for the decision, −1 if a fall is, 0 if neither is."""
    setup, focus = verdict.case.setup, verdict.focus
    if isinstance(setup.rule, FaultsRule) and verdict.decision == NONE_LIKELY:
        return Measure.LIKELIEST, -1
    if names_the_likeliest(verdict):
        return Measure.FOCUS, 1
    losses, present = setup.losses, focus.mask(setup.network)
    if losses.scopes == ((focus.variable,),):
        sides = losses.matrix[:, present], losses.matrix[:, ~present]
        if all(side.size and not np.ptp(side, axis=1).any() for side in sides):
            best = [side[verdict.action, 0] <= side[:, 0].min() + TIE * losses.span for side in sides]
            return Measure.FOCUS, int(best[0]) - int(best[1])
    return (Measure.LEAD, 1) if len(losses.actions) > 1 else (Measure.FOCUS, 0)


def measured(verdict: Verdict, measure: Measure, beliefs: Floats) -> Floats:
    """For one belief, or for columns of them."""
    setup = verdict.case.setup

    def probability(condition: Condition) -> Floats:
        return condition.probability(setup.network, setup.losses.marginal(beliefs, condition.variable))

    if measure is Measure.FOCUS:
        return probability(verdict.focus)
    if measure is Measure.LIKELIEST:
        return np.asarray(np.max([probability(c) for c in setup.weighed], axis=0))
    expected = setup.losses.expected(beliefs)
    return np.asarray(np.delete(expected, verdict.action, axis=0).min(axis=0) - expected[verdict.action])


def influences(verdict: Verdict, measure: Measure, omitted: Sequence[Omission]) -> tuple[Influence, ...]:
    """The largest shift first."""
    if not omitted:
        return ()
    losses = verdict.case.setup.losses
    beliefs = np.column_stack([omission.belief for omission in omitted])
    now = float(measured(verdict, measure, verdict.belief))
    noise = TIE * losses.span if measure is Measure.LEAD else TIE * min(now, 1 - now) + 1e-13 * now
    values = measured(verdict, measure, beliefs).tolist()
    actions = losses.choose(losses.expected(beliefs)).tolist()
    found = [
        Influence(
            finding=omission.finding,
            without=value,
            shift=now - value if abs(now - value) > noise else 0.0,
            decision_without=losses.actions[action],
            decisive=action != verdict.action,
        )
        for omission, value, action in zip(omitted, values, actions, strict=True)
    ]
    return tuple(sorted(found, key=lambda influence: -abs(influence.shift)))
