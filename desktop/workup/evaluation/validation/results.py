"""What a validation found. Every `Estimate` here has a 95% interval for the sampling of the rows."""

from collections.abc import Mapping
from dataclasses import dataclass

from workup.advice.intervals import Estimate
from workup.advice.stopping import StopReason
from workup.casework.case import Case
from workup.evaluation.conflicts.check import ConflictCheck
from workup.evaluation.forecasts import Band
from workup.evaluation.past_cases import Basis
from workup.evaluation.validation.over_time import OverTime
from workup.model.errors import UnknownName
from workup.model.findings import Finding
from workup.model.must_not_miss import MustNotMiss
from workup.model.setup import Setup


@dataclass(frozen=True)
class PathStep:
    test: str
    finding: Finding | None
    """None where the row has no usable result: the test is paid for, and then unavailable."""
    round: int
    """From 1. Tests that were ordered together share it."""


@dataclass(frozen=True)
class Decided:
    action: int
    """An index into `setup.losses.actions`."""
    probabilities: tuple[float, ...]
    """Of each of the validation's `diagnoses`."""
    right: bool = False
    """Whether the action is the one to take for the recorded diagnosis."""


@dataclass(frozen=True, eq=False)
class RowPath:
    """One case, from its first test to the stop. The cases of a counted row share its number."""

    row: int
    truth: int
    """An index into the validation's `diagnoses`."""
    setup: Setup
    """The one that gave the advice: with folds, that of the row's fold."""
    given: tuple[Finding, ...]
    """Findings that are no tests, and so are known from the start."""
    steps: tuple[PathStep, ...]
    cost: float
    stop_reason: StopReason
    sdp: Estimate
    """At the stop, as the advice showed it."""
    at_stop: Decided
    with_all: Decided
    must_not_miss: Mapping[MustNotMiss, float]
    """The probability of each at the stop."""
    fold: int | None = None

    @property
    def agrees(self) -> bool:
        return self.at_stop.action == self.with_all.action


@dataclass(frozen=True)
class NetBenefit:
    """Of treating the cases at or above a probability (Vickers and Elkin). Treating none has 0."""

    threshold: float
    benefit: Estimate
    treat_all: float


@dataclass(frozen=True)
class DiagnosisScores:
    """One diagnosis against the rest. An undecided case counts against sensitivity and specificity."""

    label: str
    cases: int
    sensitivity: Estimate | None
    """None if no case has the diagnosis."""
    specificity: Estimate | None
    """None if every case has it."""
    auc: Estimate | None
    """None if no case has it, or every case."""
    net_benefit: tuple[NetBenefit, ...]


@dataclass(frozen=True)
class Scores:
    """At the stop, or with all findings."""

    accuracy: Estimate
    """The share whose decision is the one that the rule takes when the diagnosis is known."""
    undecided: Estimate | None
    """The share that ends in a middle zone; None if the rule has none."""
    log_loss: Estimate
    """In nats."""
    brier: float
    auc: Estimate | None
    """Of the condition or, with more diagnoses, the mean of each against the rest. None with only one."""
    loss: Estimate
    """The mean loss of the decisions, by the setup's rule."""
    calibration: tuple[Band, ...]
    """Of the condition's probability for two diagnoses; of the most probable one's for more."""
    by_diagnosis: tuple[DiagnosisScores, ...]
    """Of two diagnoses, only the condition."""
    confusion: tuple[tuple[int, ...], ...]
    """A row for each diagnosis, a column for each action."""
    tests: Estimate
    """The mean number paid for. With all findings, those that the row has a result for."""
    cost: Estimate
    takes: Estimate
    """The mean minutes to the decision."""


@dataclass(frozen=True)
class Agreement:
    observed: Estimate
    """The share whose decision at the stop is the one with all of the row's findings."""
    promised: float
    """The mean SDP at the stop."""

    @property
    def falls_short(self) -> bool:
        return self.observed.high < self.promised - 1e-9


@dataclass(frozen=True)
class Use:
    test: str
    label: str
    cases: int
    share: Estimate
    missing: int
    """The cases in which it was paid for and had no result."""


@dataclass(frozen=True)
class Subgroup:
    label: str
    cases: int
    at_stop: Scores | None
    """None, like `with_all`, for a single case."""
    with_all: Scores | None


@dataclass(frozen=True, eq=False, kw_only=True)
class Validated(Basis):
    setup: Setup
    diagnoses: tuple[str, ...]
    """Their labels."""
    present: int | None
    """The index of the condition, where there are two diagnoses."""
    paths: tuple[RowPath, ...]
    """One for each case, in the table's order."""
    at_stop: Scores
    with_all: Scores
    baseline: float
    """The accuracy of the best decision that ignores all findings."""
    agreement: Agreement
    uses: tuple[Use, ...]
    """Of every test, the most used first."""
    subgroups: tuple[Subgroup, ...] = ()
    """By the column `options.by`."""
    check: ConflictCheck
    """The test of `setup`'s own figures against the cases, even where it was refitted to score them."""
    over_time: OverTime | None
    """Calibration with all findings, by the column `options.date`. None without two full periods."""
    undiagnosed: int
    """The cases that are left out for want of a diagnosis."""
    on_table: tuple[str, ...]
    """Those of the remarks that came with the table, such as that a folder's cases may be a biased sample."""

    @property
    def cases(self) -> int:
        return len(self.paths)

    def path(self, row: int) -> RowPath:
        if found := next((path for path in self.paths if path.row == row), None):
            return found
        if reason := dict(self.left_out).get(row):
            raise UnknownName(f"Row {row} was left out: {reason}")
        first, last = self.paths[0].row, self.paths[-1].row
        raise UnknownName(f"{self.table} has no case in row {row}. Its cases are in rows {first} to {last}.")

    def case(self, row: int) -> Case:
        """The row as it stood at the stop, with its findings in the order followed."""
        path, options = self.path(row), self.options
        return Case(
            path.setup,
            unavailable=self.unrecorded.union(step.test for step in path.steps if not step.finding),
            name=f"Row {row} of {self.table}",
            criterion=options.criterion,
            seed=options.seed,
            futures=options.futures,
        ).enter(*path.given, *(step.finding for step in path.steps if step.finding))
