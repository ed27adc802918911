"""When findings were made, when tests were ordered, and when their results are due."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from workup.casework import clock
from workup.casework.case import Case
from workup.casework.record import Entry, EventKind
from workup.casework.results import TimedResult

YEARS = range(1971, 2900)
"""Those in which every system can convert a time to its own zone, even `_MOST_MINUTES` later."""
_MOST_MINUTES = 100 * 365 * 24 * 60


def results_of(case: Case, variable: str) -> tuple[TimedResult, ...]:
    """All of a variable's results, oldest first. The last is the finding that the calculation uses."""
    if variable not in case.findings_by_name:
        return ()
    earlier = (one for one in case.earlier_results if one.variable == variable)
    return (*earlier, TimedResult(case.findings_by_name[variable], case.found_at.get(variable)))


def due(case: Case, test: str) -> datetime | None:
    """When a pending test's result is expected. None if the setup does not say how long it takes."""
    start = case.ordered_at.get(test)
    return due_after(start, case.setup.test(test).takes) if start else None


def due_after(start: datetime | None, minutes: float) -> datetime | None:
    return start + timedelta(minutes=minutes) if start and 0 < minutes <= _MOST_MINUTES else None


def is_overdue(due_time: datetime | None) -> bool:
    return due_time is not None and clock.now() > due_time


def with_times_from_record(case: Case) -> Case:
    """For a file that stores times in its record only."""
    network = case.setup.network

    def times(names: Iterable[str], start: EventKind, end: EventKind) -> dict[str, datetime]:
        by_name = recorded_times(case.record, start, end)
        # The record knows a variable that has since been renamed by its old name, and perhaps its label.
        by_label = {e.label: by_name.get(e.variable) for e in case.record if e.variable not in network}
        found = {name: by_name.get(name) or by_label.get(network[name].label) for name in names}
        return {name: time for name, time in found.items() if time}

    return replace(
        case,
        found_at=times(case.findings_by_name, EventKind.ENTERED, EventKind.RETRACTED),
        ordered_at=times(case.pending, EventKind.ORDERED, EventKind.ORDER_CANCELLED),
    )


def recorded_times(record: Sequence[Entry], start: EventKind, end: EventKind) -> dict[str, datetime]:
    """The time of each variable's last `start` event that has not been undone."""
    done: defaultdict[str, list[datetime]] = defaultdict(list)
    undone: defaultdict[str, list[datetime]] = defaultdict(list)
    for entry in record:
        times, taken_back = done[entry.variable], undone[entry.variable]
        if entry.deed is end and entry.via == "undo" and times:
            taken_back.append(times.pop())
        elif entry.deed is start and entry.via == "redo" and taken_back:
            times.append(taken_back.pop())
        elif entry.deed is start and not entry.via and entry.time.year in YEARS:
            times.append(entry.time.astimezone())
    return {name: times[-1] for name, times in done.items() if times}
