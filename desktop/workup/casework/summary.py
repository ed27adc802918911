"""What a list of cases shows of each. Held as labels and numbers, so that it needs no model."""

from dataclasses import dataclass
from datetime import datetime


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
    unsettled: str = ""
    """As in `AdviceShown`."""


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
