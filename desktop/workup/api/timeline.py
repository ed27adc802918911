"""The times of a case's findings and pending tests, as `advise` gives them."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from workup.api.results import Block, PrintedTable
from workup.casework.case import Case
from workup.casework.results import TimedResult
from workup.casework.timing import due, is_overdue, ordered, results_of
from workup.wording.times import EARLIER_RESULT, pending_text, time_text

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
        return {"state": state, "measured": one.finding.measured, "time": _iso(one.time)}

    findings = {}
    for name in case.findings_by_name:
        *earlier, latest = map(result, results_of(case, name))
        findings[name] = latest | {"earlier": earlier}
    pending = {
        name: {
            "ordered": _iso(ordered(case, name)),
            "due": _iso(due(case, name)),
            "overdue": is_overdue(due(case, name)),
        }
        for name in _pending(case)
    }
    return {"timeline": {"findings": findings, "pending": pending}}


def timeline_blocks(case: Case) -> Iterator[Block]:
    if not has_timeline(case):
        return
    rows = []
    for name in case.findings_by_name:
        variable, results = case.setup.network[name], results_of(case, name)
        for one in results:
            remark = "" if one is results[-1] else f"; {EARLIER_RESULT}"
            rows.append([variable.label, one.finding.label(variable) + remark, time_text(one.time)])
    rows += [[case.setup.network[name].label, "Pending", pending_text(case, name)] for name in _pending(case)]
    yield from ("", PrintedTable(["Finding", "Result", "Time"], rows))


def _pending(case: Case) -> list[str]:
    return [test.name for test in case.setup.tests if test.name in case.pending]


def _iso(time: datetime | None) -> str | None:
    return time.isoformat() if time else None
