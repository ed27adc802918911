"""Why the decision is what it is, and what would change it. All exact, except perhaps the sweep."""

from dataclasses import dataclass

import numpy as np

from workup.advice.assessment import Assessment
from workup.advice.decision import CurrentDecision
from workup.advice.explaining.closeness import Closeness, Sweep, closeness, sweep
from workup.advice.explaining.contrast import Contrast, contrast
from workup.advice.explaining.impact import Impact, Measure, impact_measure, impacts, measured
from workup.advice.explaining.leave_one_out import FindingsConflict, conflict, omissions
from workup.advice.out_of_reach import one_step_ahead
from workup.inference.cancelling import checkpoint
from workup.model.arrays import share_of


@dataclass(frozen=True)
class DecisionFlip:
    """A result that would overturn the decision by itself."""

    test: str
    state: str
    chance: float
    decision: str
    pending: bool


@dataclass(frozen=True, eq=False)
class Explanation:
    current: CurrentDecision
    measure: Measure
    now: float
    """The measure, given all findings."""
    direction: int
    """1 if a rise in the measure is for the decision, −1 if a fall is, 0 if neither, as in a middle zone."""
    impacts: tuple[Impact, ...]
    """The largest shift first."""
    conflict: FindingsConflict | None
    flips: tuple[DecisionFlip, ...]
    """The likeliest first."""
    closeness: Closeness | None
    sweep: Sweep | None
    contrast: Contrast | None

    @property
    def decisive(self) -> tuple[Impact, ...]:
        """The findings without any one of which the decision would be another."""
        return tuple(impact for impact in self.impacts if impact.decisive)

    def support(self, impact: Impact) -> float:
        """Above 0 for the decision and below 0 against it; where there are no sides, the shift itself."""
        return impact.shift * (self.direction or 1)


def explain(assessment: Assessment) -> Explanation:
    current = assessment.current
    measure, direction = impact_measure(current)
    omitted = omissions(current.case, current.case.setup.losses.scopes)
    return Explanation(
        current=current,
        measure=measure,
        now=float(measured(current, measure, current.belief)),
        direction=direction,
        impacts=impacts(current, measure, omitted),
        conflict=conflict(current.case, omitted),
        flips=_flips(current),
        closeness=closeness(current),
        sweep=sweep(assessment),
        contrast=contrast(current),
    )


def _flips(current: CurrentDecision) -> tuple[DecisionFlip, ...]:
    """From the preposterior analysis, since the ranking leaves out pending tests."""
    if current.case.fixed_by:
        return ()
    preposterior = one_step_ahead(current).with_repairs
    found = []
    for test in preposterior.relevant_tests:
        checkpoint()
        columns = preposterior.columns[test]
        probabilities, actions = preposterior.probabilities[columns], preposterior.actions[columns]
        for index in np.flatnonzero((probabilities > 0) & (actions != current.action)).tolist():
            chance = share_of(probabilities, index)
            state = preposterior.network[test].states[index]
            decision = preposterior.losses.actions[actions[index]]
            found.append(DecisionFlip(test, state, chance, decision, test in current.case.pending))
    return tuple(sorted(found, key=lambda flip: -flip.chance))
