"""Why the decision is what it is, and what would change it. All exact, except perhaps the sweep."""

from dataclasses import dataclass

import numpy as np

from workup.advice.assessment import Assessment
from workup.advice.explaining.closeness import Closeness, Sweep, closeness, sweep
from workup.advice.explaining.influence import Influence, Measure, influences, measured, yardstick
from workup.advice.explaining.leaving_out import Conflict, conflict, omissions
from workup.advice.outlook import Outlook
from workup.advice.verdict import Verdict
from workup.inference.cancelling import checkpoint
from workup.model.arrays import share


@dataclass(frozen=True)
class Upset:
    """A result that would overturn the decision by itself."""

    test: str
    state: str
    chance: float
    decision: str
    pending: bool


@dataclass(frozen=True, eq=False)
class Explanation:
    verdict: Verdict
    measure: Measure
    now: float
    """The measure, given all findings."""
    direction: int
    """1 if a rise in the measure is for the decision, −1 if a fall is, 0 if neither, as in a middle zone."""
    influences: tuple[Influence, ...]
    """The largest shift first."""
    conflict: Conflict | None
    upsets: tuple[Upset, ...]
    """The likeliest first."""
    closeness: Closeness | None
    sweep: Sweep | None

    @property
    def decisive(self) -> tuple[Influence, ...]:
        """The findings without any one of which the decision would be another."""
        return tuple(influence for influence in self.influences if influence.decisive)

    def support(self, influence: Influence) -> float:
        """Above 0 for the decision and below 0 against it; where there are no sides, the shift itself."""
        return influence.shift * (self.direction or 1)


def explain(assessment: Assessment) -> Explanation:
    verdict = assessment.verdict
    measure, direction = yardstick(verdict)
    omitted = omissions(verdict.case)
    return Explanation(
        verdict=verdict,
        measure=measure,
        now=float(measured(verdict, measure, verdict.belief)),
        direction=direction,
        influences=influences(verdict, measure, omitted),
        conflict=conflict(verdict.case, omitted),
        upsets=_upsets(verdict),
        closeness=closeness(verdict),
        sweep=sweep(assessment),
    )


def _upsets(verdict: Verdict) -> tuple[Upset, ...]:
    """From the outlook, since the ranking leaves out pending tests."""
    outlook = Outlook(verdict)
    found = []
    for test in outlook.bearing:
        checkpoint()
        chances, actions = outlook.chances[outlook.columns[test]], outlook.actions[outlook.columns[test]]
        for index in np.flatnonzero((chances > 0) & (actions != verdict.action)).tolist():
            chance = float(share(chances[index], np.delete(chances, index).sum()))
            state, decision = outlook.network[test].states[index], outlook.losses.actions[actions[index]]
            found.append(Upset(test, state, chance, decision, test in verdict.case.pending))
    return tuple(sorted(found, key=lambda upset: -upset.chance))
