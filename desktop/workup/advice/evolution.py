"""A replay of the current findings, one at a time. Unlike the record, it follows every correction."""

from dataclasses import dataclass, replace

from workup.advice.intervals import Estimate
from workup.advice.methods import tallies
from workup.advice.outlook import Outlook
from workup.advice.verdict import Verdict, decide
from workup.cases.case import Case
from workup.model.findings import Finding


@dataclass(frozen=True, eq=False)
class Step:
    verdict: Verdict
    sdp: Estimate | None = None
    """It needs futures, so it can be filled in later."""

    @property
    def finding(self) -> Finding | None:
        """The one that this step added; None at the start."""
        findings = self.verdict.case.findings
        return findings[-1] if findings else None

    def with_sdp(self) -> "Step":
        case = self.verdict.case
        for tally, _ in tallies(Outlook(self.verdict), case.futures, case.seed):
            sdp = tally.sdp
        return replace(self, sdp=sdp)


def earlier_cases(case: Case) -> list[Case]:
    """The case before any finding, and after each."""
    return [replace(case, findings=case.findings[:count]) for count in range(len(case.findings) + 1)]


def evolution(case: Case) -> tuple[Step, ...]:
    return tuple(Step(decide(earlier)).with_sdp() for earlier in earlier_cases(case))
