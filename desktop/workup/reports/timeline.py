"""The times of a case's findings and pending tests, for the JSON of `advise` and of a report."""

from datetime import datetime, timedelta
from typing import Any

from workup.casework.case import Case
from workup.casework.results import TimedResult
from workup.casework.timing import due, is_overdue, ordered, results_of

_AT_ONCE = timedelta(minutes=1)


def has_timeline(case: Case) -> bool:
    """Findings that were entered at once go without times, so that a command always gives the same output."""
    times = case.found_at.values()
    return bool(case.pending or case.earlier_results or (times and max(times) - min(times) >= _AT_ONCE))


def timeline_keys(case: Case) -> dict[str, Any]:
    if not has_timeline(case):
        return {}

    def result(one: TimedResult) -> dict[str, Any]:
        state = one.finding.describe(case.setup.network[one.variable].states)
        return {"state": state, "measured": one.finding.measured, "time": iso_time(one.time)}

    findings = {}
    for name in case.findings_by_name:
        *earlier, latest = map(result, results_of(case, name))
        findings[name] = latest | {"earlier": earlier}
    pending = {
        name: {
            "ordered": iso_time(ordered(case, name)),
            "due": iso_time(due(case, name)),
            "overdue": is_overdue(due(case, name)),
        }
        for name in pending_tests(case)
    }
    return {"timeline": {"findings": findings, "pending": pending}}


def pending_tests(case: Case) -> list[str]:
    return [test.name for test in case.setup.tests if test.name in case.pending]


def iso_time(time: datetime | None) -> str | None:
    return time.isoformat() if time else None
