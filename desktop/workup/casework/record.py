"""The record: what was done to a case, and what advice stood on screen then. It is never recomputed."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class EventKind(StrEnum):
    ENTERED = "entered"
    CORRECTED = "corrected"
    RETRACTED = "retracted"
    ORDERED = "ordered"
    ORDER_CANCELLED = "order-cancelled"
    UNAVAILABLE = "unavailable"
    AVAILABLE = "available"
    RANGE_CHANGED = "range-changed"
    SETUP_CHANGED = "setup-changed"
    """The model, that is. What holds for this case only is `ADJUSTED` and `RESET`."""
    ADJUSTED = "adjusted"
    RESET = "reset"


@dataclass(frozen=True)
class AdviceShown:
    """Held as labels and numbers, so that it reads the same after the setup has changed."""

    decision: str
    condition: str
    probability: float
    sdp: float | None
    """None where it was out of reach."""
    sdp_exact: bool
    stop: str | None
    next_test: str | None
    """Beside `stop`, the test that the stakes called for nonetheless."""
    criterion: str
    unsettled: str = ""
    """Beside `stop`, why the case was left open: a middle zone, or an unavailable test."""


@dataclass(frozen=True)
class Entry:
    time: datetime
    deed: EventKind
    variable: str = ""
    label: str = ""
    value: str = ""
    spent: float = 0.0
    """The cost so far, this event included."""
    advice: AdviceShown | None = None
    """None if the advice had not arrived yet."""
    via: str = ""
    """"undo" or "redo", if the event came about that way."""
