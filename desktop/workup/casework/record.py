"""The record: what was done to a case, and what advice stood on screen then. It is never recomputed."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class EventKind(StrEnum):
    ENTERED = "entered"
    CORRECTED = "corrected"
    LATER_RESULT = "later-result"
    RETRACTED = "retracted"
    ORDERED = "ordered"
    ORDER_CANCELLED = "order-cancelled"
    UNAVAILABLE = "unavailable"
    AVAILABLE = "available"
    RANGE_CHANGED = "range-changed"
    SETUP_CHANGED = "setup-changed"
    """A change of the model. Changes that hold for this case only are `ADJUSTED` and `RESET`."""
    ADJUSTED = "adjusted"
    RESET = "reset"
    LEFT_GUIDELINE = "left-guideline"
    REJOINED_GUIDELINE = "rejoined-guideline"
    OUTCOME = "outcome"
    OUTCOME_CORRECTED = "outcome-corrected"
    OUTCOME_REMOVED = "outcome-removed"


OF_THE_OUTCOME = (EventKind.OUTCOME, EventKind.OUTCOME_CORRECTED, EventKind.OUTCOME_REMOVED)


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
    """If `stop` is set too, this is a test that was worth its cost although the stop rule held."""
    criterion: str
    unsettled: str = ""
    """Why a case that stopped was still not settled: a middle zone, or an unavailable test."""
    instruction: str = ""
    """Its whole text. Empty if it was still being worked out, and in older files."""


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
