"""A folder of case files as a table, with one row for each case."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from workup.casework.case import Case
from workup.casework.outcome import confirmable
from workup.casework.record import EventKind
from workup.casework.what_if import is_what_if
from workup.formats.case_file import ANSWERS_PREFIX, CASE_EXTENSION, CaseReader
from workup.formats.case_summaries import case_files
from workup.formats.files import is_kept_copy
from workup.inference.cancelling import checked
from workup.model.errors import WorkupError
from workup.model.findings import Finding
from workup.model.network import Variable
from workup.model.repairs import FIXED
from workup.tables import case_columns as own
from workup.tables.case_columns import OutcomeStatus
from workup.tables.numbers import Numeral
from workup.tables.table import InvalidTable, Row, Table, key

_COPY = re.compile(r"( \([^()]*\)|[ -]+copy( \d+)?)+$", re.IGNORECASE)
"""What file managers and synchronised folders add to the name of a copy."""


class _Filed(NamedTuple):
    path: Path
    case: Case
    start: datetime | None


def folder_table(folder: Path, paths: Sequence[Path] | None = None, names: bool = False) -> Table:
    """Oldest first. `paths` narrows the files. Without `names`, no cell holds a name, a note or a file name.

    No remark names a case or a file, because remarks go into a model's report.
    """
    paths = case_files(folder) if paths is None else paths
    cases, remarks = _cases_in(paths)
    if not cases:
        raise InvalidTable(" ".join([f"{folder}: It holds no case ({CASE_EXTENSION}) to read.", *remarks]))
    cases.sort(key=lambda one: one.start.timestamp() if one.start else 0)
    variables = _columns([one.case for one in cases])
    taken = {key(text) for one in variables.values() for text in (one.name, one.label, one.short_label)}
    before = [own.CASE, own.FILE] * names + [own.DATE]
    after = [own.STATUS, own.QUESTION, own.MODEL, own.VERSION, own.KEY] + [own.NOTES] * names
    before, after = ([h for h in part if key(h) not in taken] for part in (before, after))
    rows = []
    for number, one in enumerate(checked(cases), start=2):
        about, results = _about(one), _results(one.case, variables)
        cells = [*map(about.__getitem__, before), *(results.get(name, "") for name in variables)]
        rows.append(Row(number, (*cells, *map(about.__getitem__, after))))
    headings = (*before, *map(_heading, variables.values()), *after)
    remarks += _on_what_no_cell_holds([one.case for one in cases])
    return Table(folder.resolve().name, headings, tuple(rows), tuple(remarks), folder)


def _cases_in(paths: Iterable[Path]) -> tuple[list[_Filed], list[str]]:
    """Each patient once, and the remarks on the files that are left out."""
    reader, left_out = CaseReader(), Counter[str]()
    found: dict[object, _Filed] = {}
    for path in checked(paths):
        if is_kept_copy(path):
            left_out["earlier copies that a save has kept"] += 1
            continue
        try:
            case = reader.read(path)
        except WorkupError:
            left_out["files that cannot be read, which the list of cases names"] += 1
            continue
        if is_what_if(case):
            left_out["copies that try “what if”"] += 1
            continue
        one = _Filed(path, case, _start(case))
        if (twin := found.setdefault(identity := _identity(one), one)) is not one:
            left_out["further copies of a case"] += 1
            # An update may know the earlier copy, whose key therefore stands for both.
            earlier, later = sorted((one, twin), key=_progress)
            found[identity] = later._replace(case=replace(later.case, file_key=earlier.case.file_key))
    return list(found.values()), [f"Left out, as {what}: {count:,}." for what, count in left_out.items()]


def _start(case: Case) -> datetime | None:
    earlier = (one.time for one in case.earlier_results if one.time)
    times = [*case.found_at.values(), *earlier, *(entry.time for entry in case.record[:1])]
    return min(times, key=datetime.timestamp, default=None)


def _identity(one: _Filed) -> object:
    """Equal for the files of one case: they have one name, and began in the same second in the same way."""
    case = one.case
    if one.start is None:
        return one.path
    entered = (entry.value for entry in case.record if entry.deed is EventKind.ENTERED)
    first = next(entered, case.findings[:1])
    stem = _COPY.sub("", one.path.stem)
    if stem.startswith(ANSWERS_PREFIX):  # a guide's user may type the name between two saves
        return case.file_key, one.start
    return case.name or stem, one.start, case.setup.title, first


def _progress(one: _Filed) -> tuple[int, bool, float, int]:
    """The record only grows, so the longer one is the later. A guide's answers have only their times."""
    case, last = one.case, max(map(datetime.timestamp, one.case.found_at.values()), default=0)
    return len(case.record), case.outcome is not None, last, len(case.findings)


def _columns(cases: Sequence[Case]) -> dict[str, Variable]:
    """The variables with a result, and then the diagnoses. Each is as the latest of its cases has it."""
    variables: dict[str, Variable] = {}
    for case in cases:
        names = [*case.resulted, *filter(None, [_fix(case)])]
        variables.update((name, case.model.network[name]) for name in names)
    models = dict.fromkeys(case.model for case in cases)
    order = dict.fromkeys(one.name for model in models for one in model.network if one.name in variables)
    diagnoses = {name: model.network[name] for model in models for name in confirmable(model)}
    return {name: variables[name] for name in order if name not in diagnoses} | diagnoses


def _heading(variable: Variable) -> str:
    has_unit = variable.unit and any(variable.ranges) and not variable.checklist
    return f"{variable.name} ({variable.unit})" if has_unit else variable.name


def _results(case: Case, columns: dict[str, Variable]) -> dict[str, str]:
    """The cells of a case's findings and its outcome, by variable."""
    network = case.model.network
    cells = {
        name: _cell(case.findings_by_name[name], network[name], columns[name].unit) for name in case.resulted
    }
    return cells | _truth(case) | ({fix: FIXED} if (fix := _fix(case)) else {})


def _cell(finding: Finding, variable: Variable, unit: str) -> str:
    """A measured value stays a number, so that a changed cut-off applies to it."""
    assert finding.state_index is not None
    state, value = variable.states[finding.state_index], finding.measured
    if value is None:
        return finding.typed if finding.typed and variable.unit == unit else state
    number = repr(value).removesuffix(".0")
    if any(key(number) == key(other) for other in variable.states if other != state):
        return state  # the number would be read as the name of that other state
    return Numeral(number) if variable.unit in ("", unit) else f"{number} {variable.unit}"


def _truth(case: Case) -> dict[str, str]:
    if case.outcome is None:
        return {}
    asked = confirmable(case.model)
    return {name: state for name, state in case.outcome.states.items() if name in asked}


def _fix(case: Case) -> str:
    """A repair that only the outcome names as the fix."""
    name = case.outcome.fixed_by if case.outcome and not case.fixed_by else ""
    return name if name in case.model.repairs and name not in case.resulted else ""


def _status(case: Case) -> OutcomeStatus:
    outcome = case.known_outcome
    if outcome is None:
        return OutcomeStatus.NONE
    if outcome.other is not None:
        return OutcomeStatus.OUTSIDE
    if _truth(case):
        return OutcomeStatus.CONFIRMED
    if outcome.last_resort:
        return OutcomeStatus.LAST_RESORT
    return OutcomeStatus.FIXED if outcome.fixed_by else OutcomeStatus.NONE


def _about(one: _Filed) -> dict[str, str]:
    case, model = one.case, one.case.model
    other = case.outcome.other if case.outcome else None
    cells = {
        own.CASE: case.name or one.path.stem,
        own.FILE: one.path.name,
        own.DATE: one.start.date().isoformat() if one.start else "",
        own.STATUS: _status(case).value,
        own.QUESTION: next(iter(confirmable(model)), ""),
        own.MODEL: model.title,
        own.VERSION: own.version_cell(model),
        own.KEY: f"case {case.file_key}",
        own.NOTES: f"{case.notes} Outcome: {other}" if other else case.notes,
    }
    return {heading: " ".join(text.split()) for heading, text in cells.items()}


def _on_what_no_cell_holds(cases: Sequence[Case]) -> Iterator[str]:
    counts = {
        "Uncertain findings, which count as not tested": sum(
            len(c.findings) - len(c.resulted) for c in cases
        ),
        "Cases with a repeated test, of which the latest result counts": sum(
            bool(case.earlier_results) for case in cases
        ),
        "Cases with figures of their own, in place of which the model's are used": sum(
            bool(case.adjustments) for case in cases
        ),
    }
    return (f"{what}: {count:,}." for what, count in counts.items() if count)
