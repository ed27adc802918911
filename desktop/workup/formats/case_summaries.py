"""Reads what a list shows of case files. No network is built and no advice is computed."""

from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from workup.casework.record import Entry, EventKind
from workup.casework.summary import AdviceSummary, CaseSummary
from workup.casework.timing import due_after, recorded_times
from workup.formats import limits
from workup.formats.case_file import (
    CASE_EXTENSION,
    InvalidCaseFile,
    StoredAdvice,
    as_damage,
    case_json,
    digest_of,
)
from workup.formats.case_schema import EntrySpec, ListedSpec, TimesSpec
from workup.formats.files import files_in, read_bytes
from workup.model.errors import WorkupError


class _Variable(Struct):
    name: str
    label: str = ""


class _Network(Struct):
    variables: list[_Variable]


class _Test(Struct):
    takes: float = 0.0


class _Setup(Struct):
    title: str = ""
    tests: dict[str, _Test] = {}


class _Outline(Struct):
    """The keys of `CaseSpec` that a list needs. The tables are passed over."""

    setup: _Setup
    network: _Network
    name: str = ""
    pending: tuple[str, ...] = ()
    record: tuple[EntrySpec, ...] = ()
    times: TimesSpec | None = None
    listed: ListedSpec | None = None
    summary: object = None


def case_files(folder: Path) -> list[Path]:
    return files_in(folder, CASE_EXTENSION)


def is_case_file(path: Path) -> bool:
    return path.suffix.lower() == CASE_EXTENSION


def file_stamp(path: Path) -> tuple[int, ...] | None:
    """Its inode, size and times, which differ once it has been written again."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def read_summary(path: Path) -> CaseSummary:
    """A file that cannot be read gives a summary with a `problem`."""
    try:
        return _summary(path)
    except (WorkupError, OSError) as error:
        return CaseSummary(path.stem, str(path), problem=str(error))


def _summary(path: Path) -> CaseSummary:
    content = case_json(read_bytes(path, limits.CASE_BYTES))
    with as_damage():
        outline = msgspec.json.decode(content, type=_Outline)
        digest = digest_of(content)
    stored = _stored_advice(outline)
    current = stored.advice if stored and stored.digest == digest else None
    labels = {variable.name: variable.label for variable in outline.network.variables}
    listed = outline.listed or ListedSpec()
    return CaseSummary(
        name=outline.name or path.stem,
        file=str(path),
        model_title=outline.setup.title,
        model_version=listed.model_version,
        outcome=listed.outcome,
        pending=tuple(labels.get(name) or name for name in outline.pending),
        due=_due(outline),
        changed=_last_change(outline, path),
        advice=current,
        earlier_advice=None if current else stored.advice if stored else _recorded_advice(outline),
    )


def _due(outline: _Outline) -> tuple[datetime | None, ...]:
    ordered, tests = outline.times.ordered if outline.times else {}, outline.setup.tests
    try:
        if outline.pending and not outline.times:
            record = msgspec.convert(outline.record, tuple[Entry, ...], from_attributes=True)
            ordered = recorded_times(record, EventKind.ORDERED, EventKind.ORDER_CANCELLED)
        times = [due_after(ordered.get(name), tests.get(name, _Test()).takes) for name in outline.pending]
        return tuple(time.astimezone() if time else None for time in times)
    except (ValueError, OverflowError):
        raise InvalidCaseFile("The case file is damaged: the time of an order is impossible.") from None


def _last_change(outline: _Outline, path: Path) -> datetime:
    try:
        time = (
            outline.record[-1].time if outline.record else datetime.fromtimestamp(int(path.stat().st_mtime))
        )
        local = time.astimezone()
    except (ValueError, OverflowError):
        raise InvalidCaseFile(
            "The case file is damaged: the time of its last change is impossible."
        ) from None
    return time if time.tzinfo else local


def _stored_advice(outline: _Outline) -> StoredAdvice | None:
    try:
        return msgspec.convert(outline.summary, StoredAdvice)
    except msgspec.ValidationError:  # there is none, or it is of no use; the case itself still opens
        return None


def _recorded_advice(outline: _Outline) -> AdviceSummary | None:
    """The last advice in the record. It preceded its entry's change, so it is always out of date."""
    last = next((entry.advice for entry in reversed(outline.record) if entry.advice), None)
    if last is None:
        return None
    return AdviceSummary(last.decision, last.condition, last.probability, (), last.stop, last.next_test)
