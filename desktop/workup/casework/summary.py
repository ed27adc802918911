"""What a list of cases shows of each. Held as labels and numbers, so that it needs no model."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from workup.casework.case import Case


@dataclass(frozen=True)
class InstructionSummary:
    """The parts of an `Instruction` that tabs and lists show."""

    kind: str
    order: str
    brief: str
    alerts: tuple[str, ...]
    rest: str
    conflict: str
    """Where the model disagrees with the guideline on stopping or on the decision, what it would do."""
    published: dict[str, Any]
    """Its JSON."""


@dataclass(frozen=True)
class AdviceSummary:
    decision: str
    condition: str
    probability: float
    thresholds: tuple[float, ...] = ()
    """The probability is never rounded across one."""
    stop: str | None = None
    next_test: str | None = None
    """None, as is `stop`, if the tests had not been ranked."""
    warnings: tuple[str, ...] = ()
    instruction: InstructionSummary | None = None
    """None while it is being worked out, and in files that are older than instructions."""


@dataclass(frozen=True)
class OutcomeSummary:
    text: str
    day: date

    @classmethod
    def of(cls, case: Case) -> "OutcomeSummary | None":
        outcome = case.known_outcome
        return cls(outcome.text(case.model), outcome.day) if outcome else None


@dataclass(frozen=True)
class CaseSummary:
    name: str
    file: str = ""
    model_title: str = ""
    pending: tuple[str, ...] = ()
    changed: datetime | None = None
    advice: AdviceSummary | None = None
    """The advice for the case as it stands. None if that is not known."""
    earlier_advice: AdviceSummary | None = None
    """Without `advice`, the last advice in the record. The case may have changed since."""
    problem: str = ""
    """Why the file cannot be read."""
    due: tuple[datetime | None, ...] = ()
    """When each of `pending` is due, if that is known."""
    model_version: str = ""
    """Empty in a file that is older than versions."""
    outcome: OutcomeSummary | None = None

    @property
    def lacks_outcome(self) -> bool:
        """An older file does not list the repair that closed it as its outcome."""
        return not (self.outcome or self.closed or self.problem)

    @property
    def instruction(self) -> InstructionSummary | None:
        return self.advice.instruction if self.advice else None

    @property
    def closed(self) -> bool:
        """Whether a repair has fixed the problem, and nothing else is asked for."""
        said = self.instruction
        return bool(self.advice and self.advice.stop == "fixed" and said and said.kind == "decide")

    @property
    def first_due(self) -> datetime | None:
        """None for a closed case, which awaits nothing."""
        return None if self.closed else min(filter(None, self.due), default=None)
