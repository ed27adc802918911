"""What a validation found. Every `Estimate` here has a 95% interval for the sampling of the rows."""

from collections.abc import Mapping
from dataclasses import dataclass

from workup.advice.intervals import Estimate
from workup.advice.stopping import StopReason
from workup.casework.case import Case
from workup.evaluation.forecasts import Band
from workup.model.errors import UnknownName
from workup.model.findings import Finding
from workup.model.must_not_miss import MustNotMiss
from workup.model.setup import Setup


@dataclass(frozen=True)
class Options:
    target: str = ""
    """The column of true diagnoses. Empty for the one named like the setup's target."""
    count: str = ""
    """The column that says how many cases each row stands for, or "none"."""
    folds: int | None = None
    """Refit without each fold in turn. None follows the setup's own model, unless it has seen the rows."""
    structure: str = ""
    """For `folds`, in place of the one that the model was learned with."""
    criterion: str | None = None
    seed: int = 0
    futures: int | None = None
    present: tuple[str, ...] = ()
    """The table's diagnoses that count as having the condition. Empty for those that it was built with."""
    own_mix: bool = False
    """Whether to keep the table's mix of diagnoses where the cases would be weighted to the model's."""


@dataclass(frozen=True)
class PathStep:
    test: str
    finding: Finding | None
    """None where the row has no usable result: the test is paid for, and then unavailable."""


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
    model: Estimate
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


@dataclass(frozen=True, eq=False)
class Validated:
    setup: Setup
    table: str
    """Its name."""
    options: Options
    """With the criterion and folds that were used, and the heading of the column of diagnoses."""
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
    seen: int | None
    """0 if no case was advised by a model that was learned from it. None if that cannot be told."""
    recognised: int = 0
    """The table's cases that the setup's own model was learned from. They call for folds, or are left out."""
    blind: bool = False
    """Whether the model was learned from past cases that could not be looked for in the table."""
    weighted_to: tuple[float, ...] | None = None
    """The model's share of each diagnosis, if the cases are weighted to that. Counts never are."""
    left_out: tuple[tuple[int, str], ...] = ()
    """The number of each row that is not scored, and why."""
    skipped: tuple[tuple[int, tuple[str, ...]], ...] = ()
    """The number of each row with results that the model does not know, and a sentence on each."""
    remarks: tuple[str, ...] = ()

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
            unavailable=frozenset(step.test for step in path.steps if not step.finding),
            name=f"Row {row} of {self.table}",
            criterion=options.criterion,
            seed=options.seed,
            futures=options.futures,
        ).enter(*path.given, *(step.finding for step in path.steps if step.finding))
