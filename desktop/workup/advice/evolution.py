"""A replay of the current findings, one at a time. Unlike the record, it follows every correction."""

from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from workup.advice.intervals import Estimate
from workup.advice.methods import tallies
from workup.advice.outlook import Outlook
from workup.advice.verdict import Verdict, decide
from workup.cases.case import Case
from workup.model.errors import TooLarge
from workup.model.findings import Finding


@dataclass(frozen=True, eq=False)
class Step:
    verdict: Verdict
    sdp: Estimate | None = None
    """It needs futures, so it can be filled in later."""

    @property
    def finding(self) -> Finding | None:
        """The one that this step added; None at the start."""
        case = self.verdict.case
        return next((f for f in reversed(case.findings) if not case.setup.network[f.variable].decision), None)

    def with_sdp(self) -> "Step":
        case = self.verdict.case
        for tally, _ in tallies(Outlook(self.verdict), case.futures, case.seed):
            sdp = tally.sdp
        return replace(self, sdp=sdp)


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
    known = {step_key(step.verdict.case): step for step in known_steps}
    earlier = earlier_cases(last.verdict.case)[:-1]
    return [*(known.get(step_key(case)) or Step(decide(case)) for case in earlier), last]


def evolution(last: Step, known_steps: Iterable[Step] = ()) -> tuple[Step, ...]:
    """The replay with each earlier step's SDP, unless that step is too wide for one."""
    steps = replay(last, known_steps)
    for index, step in enumerate(steps[:-1]):
        with suppress(TooLarge):
            steps[index] = step if step.sdp else step.with_sdp()
    return tuple(steps)
