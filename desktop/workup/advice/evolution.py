"""A replay of the current findings, one at a time. Unlike the record, it follows every correction."""

from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from workup.advice.assessment import Assessment
from workup.advice.decision import CurrentDecision, decide
from workup.advice.intervals import Estimate
from workup.advice.limits import LIMITS
from workup.advice.preposterior import Preposterior
from workup.advice.sdp.compute import compute_sdp
from workup.advice.unavailable import unavailable_with_bearing, with_every_test
from workup.advice.uncertainty.ranges import ModelUncertainty, has_sample_sizes, model_uncertainty
from workup.casework.case import Case
from workup.model.errors import TooLarge
from workup.model.findings import Finding


@dataclass(frozen=True, eq=False)
class Step:
    current: CurrentDecision
    sdp: Estimate | None = None
    """It needs futures, so it can be filled in later."""
    uncertainty: ModelUncertainty | None = None
    sdp_with_unavailable: Estimate | None = None

    @classmethod
    def of(cls, assessment: Assessment) -> "Step":
        lost = assessment.unavailable_tests
        return cls(assessment.current, assessment.sdp, sdp_with_unavailable=lost.sdp if lost else None)

    @property
    def plotted_sdp(self) -> Estimate | None:
        """The SDP to plot: none in a middle zone or with repairs, and at most that with unavailable tests.

        A rising curve reads as growing certainty, which would mislead in each case.
        """
        if self.sdp is None or self.current.undecided or self.current.case.setup.repairs:
            return None
        return min(self.sdp, self.sdp_with_unavailable or self.sdp, key=lambda sdp: sdp.value)

    @property
    def finding(self) -> Finding | None:
        """The finding that this step added; None at the start."""
        case = self.current.case
        return next((f for f in reversed(case.findings) if not case.setup.network[f.variable].decision), None)

    def with_sdp(self) -> "Step":
        case = self.current.case
        step = replace(self, sdp=self._sdp_of(case))
        if self.current.undecided or not unavailable_with_bearing(case):
            return step
        with suppress(TooLarge):
            step = replace(step, sdp_with_unavailable=self._sdp_of(with_every_test(case)))
        return step

    def _sdp_of(self, case: Case) -> Estimate:
        return compute_sdp(Preposterior(replace(self.current, case=case)), case.futures, case.seed).sdp


def step_key(case: Case) -> Hashable:
    """All that a step's numbers depend on."""
    return case.setup, case.findings, case.unavailable, case.over, case.seed, case.futures


def earlier_cases(case: Case) -> list[Case]:
    """The case before any finding, and after each. Earlier decisions hold from the start."""
    network = case.setup.network
    decisions = tuple(finding for finding in case.findings if network[finding.variable].decision)
    observed = tuple(finding for finding in case.findings if not network[finding.variable].decision)
    return [replace(case, findings=decisions + observed[:count]) for count in range(len(observed) + 1)]


def replay(last: Step, known_steps: Iterable[Step] = ()) -> list[Step]:
    """The steps up to `last`. Those that are not known already come without their SDP."""
    known = {step_key(step.current.case): step for step in known_steps}
    earlier = earlier_cases(last.current.case)[:-1]
    return [*(known.get(step_key(case)) or Step(decide(case)) for case in earlier), last]


def steps_with_ranges(steps: Sequence[Step]) -> Sequence[Step]:
    """The steps for which the model's uncertainty is worked out: the latest, if it has sample sizes."""
    return (
        steps[-LIMITS.steps_with_ranges :] if has_sample_sizes(steps[-1].current.case.setup.network) else ()
    )


def with_ranges(steps: Sequence[Step]) -> tuple[Step, ...]:
    missing = [step for step in steps_with_ranges(steps) if step.uncertainty is None]
    return tuple(
        replace(step, uncertainty=model_uncertainty(step.current)) if step in missing else step
        for step in steps
    )


def evolution(last: Step, known_steps: Iterable[Step] = (), every: int = 1) -> tuple[Step, ...]:
    """The replay with the SDP of every `every`th earlier step, unless that step is too wide for one."""
    steps = replay(last, known_steps)
    for index, step in enumerate(steps[:-1]):
        if index % every:
            steps[index] = replace(step, sdp=None)  # even if known, so that the result is always the same
        elif step.sdp is None:
            with suppress(TooLarge):
                steps[index] = step.with_sdp()
    return tuple(steps)
