"""Times of findings and due times in words. All are given in this computer's time zone."""

from datetime import datetime

from workup.casework import clock
from workup.casework.case import Case
from workup.casework.timing import due, is_overdue, ordered

EARLIER_RESULT = "earlier, not in the calculation"


def time_text(time: datetime | None, dated: bool = False) -> str:
    """Such as "13:05" today, "3 Mar 13:05" on another day, and "3 Mar 2025 13:05" in another year.

    `dated` always gives the whole date, for text that is read on a later day. No time gives "".
    """
    if time is None:
        return ""
    local, today = time.astimezone(), clock.now().astimezone().date()
    if dated or local.year != today.year:
        return f"{local.day} {local:%b %Y %H:%M}"
    return f"{local:%H:%M}" if local.date() == today else f"{local.day} {local:%b %H:%M}"


def due_text(due_time: datetime | None, dated: bool = False) -> str:
    """Such as "due 14:20" or "overdue since 14:20". No time gives ""."""
    if due_time is None:
        return ""
    return f"{'overdue since' if is_overdue(due_time) else 'due'} {time_text(due_time, dated)}"


def pending_text(case: Case, test: str, dated: bool = False) -> str:
    """The `due_text` of a pending test, or "ordered 13:20" if it has no due time."""
    return due_text(due(case, test), dated) or f"ordered {time_text(ordered(case, test), dated)}".rstrip()
