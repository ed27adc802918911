"""Times of findings, due times and later results in words. Times are given in this computer's time zone."""

from collections.abc import Sequence
from datetime import datetime

from workup.casework import clock
from workup.casework.case import Case
from workup.casework.timing import due, is_overdue
from workup.model.findings import Finding
from workup.wording.names import finding_label, finding_text

EARLIER_RESULT = "earlier, not in the calculation"
_MOST_LISTED = 8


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


def due_text(due_time: datetime | None) -> str:
    """Such as "due 14:20" or "overdue since 14:20". No time gives ""."""
    if due_time is None:
        return ""
    return f"{'overdue since' if is_overdue(due_time) else 'due'} {time_text(due_time)}"


def pending_text(case: Case, test: str) -> str:
    """The `due_text` of a pending test, or "ordered 13:20" if it has no due time."""
    return due_text(due(case, test)) or f"ordered {time_text(case.ordered_at.get(test))}".rstrip()


def later_result_question(case: Case, findings: Sequence[Finding]) -> str:
    """Asks about findings on variables that already have a result."""

    def change(finding: Finding) -> str:
        earlier = finding_label(case.setup, case.findings_by_name[finding.variable])
        time = time_text(case.found_at.get(finding.variable))
        return f"{finding_text(case.setup, finding)}; it was {earlier}{f' at {time}' if time else ''}"

    lines = [change(finding) for finding in findings[:_MOST_LISTED]]
    if rest := len(findings) - len(lines):
        lines.append(f"and {rest} more")
    several = len(findings) > 1
    question = (
        "Are these later results, or corrections?" if several else "Is this a later result, or a correction?"
    )
    effect = "Either way only the new result counts. A later result keeps the earlier one in the case."
    return "\n\n".join([question, "\n".join(lines), effect])
