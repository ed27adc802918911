"""The columns that mark a table as made from case files, and what they mean to a model.

They are in the table itself, so that a table that was written and read again gives what its folder gives.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from workup.casework.outcome import confirmable
from workup.model.about import version
from workup.model.labels import first_few
from workup.model.setup import Setup
from workup.tables.numbers import Stated
from workup.tables.table import InvalidTable, Row, Table, key
from workup.tables.units import split_unit

CASE, FILE, NOTES, DATE = "Case", "File", "Notes", "Date"
STATUS, QUESTION, MODEL, VERSION = "Outcome status", "Outcome of", "Model title", "Model version"
KEY = "Case key"
_MARKS = (STATUS, QUESTION, MODEL, VERSION, KEY)
OWN_HEADINGS = (CASE, FILE, NOTES, DATE, *_MARKS)
OUTSIDE_THE_MODEL = "Its outcome is something that the model does not have."

_KEY = re.compile(r"case [0-9a-f]{16}")
_TEXT_MARK = re.compile(r"""(^|;)'(?=[\s"]*[-=+@＝＋－＠]|\d+([-/:]\d+)+$)""")
"""The apostrophe that a CSV file has before text that a spreadsheet would take for a formula or a date."""


class OutcomeStatus(StrEnum):
    CONFIRMED = "confirmed"
    OUTSIDE = "something else"
    FIXED = "fixed, cause unconfirmed"
    LAST_RESORT = "last resort, cause unconfirmed"
    NONE = "no outcome"


@dataclass(frozen=True)
class OwnCases:
    """The rows of a table of cases that are of one model."""

    table: Table
    outside: frozenset[int]
    """The numbers of the rows whose outcome is none of the model's diagnoses."""
    on_outcomes: tuple[str, ...]
    """Remarks for the uses in which outcomes matter."""


def own_cases(table: Table, setup: Setup) -> OwnCases | None:
    """None for a table that was not made from case files. Any of its own columns may have been deleted."""
    table = _with_marks_as_ours(table)
    if not _is_from_case_files(table):
        return None
    table = _of_the_model(_as_stated(table), setup)
    statuses = _statuses(table, setup)
    outside = (row.number for row, s in zip(table.rows, statuses, strict=True) if s == OutcomeStatus.OUTSIDE)
    unused = {
        i
        for i, heading in enumerate(table.headings)
        if heading in (STATUS, QUESTION, MODEL)
        or not (_is_filled(table.rows, i) or _name(heading) in confirmable(setup))
    }
    table = table.with_remarks(*_on_versions(table, setup))
    return OwnCases(table.without_columns(unused), frozenset(outside), tuple(on_outcomes(statuses)))


def case_keys(table: Table) -> dict[int, str]:
    """By the number of each row. Empty unless the table has the keys of case files."""
    table = _with_marks_as_ours(table)
    if not _has_keys(table):
        return {}
    return {row.number: str(cell) for row, cell in zip(table.rows, _written(table, KEY), strict=True)}


def marking_columns(table: Table) -> list[int]:
    """Those that say what model and outcome a saved case has. None of them is a test or a diagnosis."""
    table = _with_marks_as_ours(table)
    marks = [i for i, heading in enumerate(table.headings) if heading in _MARKS]
    return marks if _is_from_case_files(table) else []


def _with_marks_as_ours(table: Table) -> Table:
    marks = {key(heading): heading for heading in _MARKS}
    return replace(table, headings=tuple(marks.get(key(heading), heading) for heading in table.headings))


def _is_from_case_files(table: Table) -> bool:
    """A register of its own may have a column named like one of ours, so one heading is not enough."""
    return len({*_MARKS} & {*table.headings}) > 1 or _has_keys(table)


def _has_keys(table: Table) -> bool:
    return KEY in table.headings and any(map(_KEY.fullmatch, _written(table, KEY)))


def _written(table: Table, heading: str) -> list[str]:
    """The cells of a column, which are empty if the table lacks it."""
    if heading not in table.headings:
        return [""] * len(table.rows)
    column = table.headings.index(heading)
    return [row.as_written(column) for row in table.rows]


def _of_the_model(table: Table, setup: Setup) -> Table:
    models = defaultdict(list)
    for row, *model in zip(table.rows, _written(table, MODEL), _written(table, QUESTION), strict=True):
        models[tuple(model)].append(row)
    fits = {model: _fit(setup, model, table, rows) for model, rows in models.items()}
    # A model that was learned from these cases has a title of its own, and may lack a rare test.
    others = {model: models[model] for model, fit in fits.items() if fit <= 0.5 or fit < max(fits.values())}
    named = first_few([f"{name or 'untitled'} ({len(rows):,})" for (name, _), rows in others.items()])
    if len(others) == len(models):
        raise InvalidTable(f"{table.name}: No case is of this model. The cases are of: {named}.")
    gone = {row.number for rows in others.values() for row in rows}
    table = replace(table, rows=tuple(row for row in table.rows if row.number not in gone))
    return table.with_remarks(*[f"Cases of other models are left out: {named}."] * bool(others))


def _statuses(table: Table, setup: Setup) -> list[str]:
    """A filled diagnosis is confirmed whatever the status says, since an analyst may have typed it in."""
    diagnoses = [i for i, heading in enumerate(table.headings) if _name(heading) in confirmable(setup)]
    statuses = []
    for row, said in zip(table.rows, _written(table, STATUS), strict=True):
        if said != OutcomeStatus.OUTSIDE and any(row.cells[i] for i in diagnoses):
            said = OutcomeStatus.CONFIRMED
        statuses.append(said or OutcomeStatus.NONE)
    return statuses


def on_confirmed(lacking: int, total: int) -> str:
    share = min(max(round(100 * lacking / total), lacking > 0), 100 - (lacking < total))
    return (
        f"Cases without an outcome: {lacking:,} of {total:,} ({share}%). Confirmed cases may be a biased "
        "sample, since a diagnosis is more often confirmed after a positive result or a bad course."
    )


def on_outcomes(statuses: Iterable[str]) -> list[str]:
    counts = Counter(statuses)
    total, lacking, outside = counts.total(), counts[OutcomeStatus.NONE], counts[OutcomeStatus.OUTSIDE]
    fixed = counts[OutcomeStatus.FIXED] + counts[OutcomeStatus.LAST_RESORT]
    remarks = [on_confirmed(lacking, total)]
    if fixed:
        remarks.append(f"Cases that were fixed, but whose cause is not confirmed: {fixed:,}.")
    if lacking or fixed:
        remarks.append(
            "A case without a confirmed diagnosis is never taken for a negative. A validation leaves it out, "
            "and an update uses only its findings."
            + " So record the outcome where all went well, too."
            * bool(lacking)
        )
    if outside:
        remarks.append(
            f"Cases that turned out to be something that the model does not have: {outside:,} of {total:,}. "
            "They are neither scored nor learned from, so the model is wrong more often than its figures say."
        )
    return remarks


def _as_stated(table: Table) -> Table:
    """Each value was checked when it was entered, so that none is a code: an age of 99 is 99."""

    def stated(cells: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(cell and Stated(_TEXT_MARK.sub(r"\1", cell)) for cell in cells)

    rows = (replace(row, cells=stated(row.cells), original=stated(row.original)) for row in table.rows)
    return replace(table, headings=tuple(_TEXT_MARK.sub(r"\1", h) for h in table.headings), rows=tuple(rows))


def _fit(setup: Setup, model: Sequence[str], table: Table, rows: list[Row]) -> float:
    """1 under the model's title. Else the share of their variables that it has, if they ask its question."""
    (title, question), network = model, setup.network
    asked = question in confirmable(setup) or QUESTION not in table.headings
    if MODEL not in table.headings:
        return float(asked)
    if title and title == " ".join(setup.title.split()):
        return float(asked or question not in network)
    filled = [h for i, h in enumerate(table.headings) if h not in OWN_HEADINGS and _is_filled(rows, i)]
    lacking = sum(heading not in network and _name(heading) not in network for heading in filled)
    return asked * (1 - lacking / max(len(filled), 1))


def _name(heading: str) -> str:
    return split_unit(heading)[0]


def _is_filled(rows: Iterable[Row], column: int) -> bool:
    return any(row.cells[column] or row.as_written(column) for row in rows)


def _on_versions(table: Table, setup: Setup) -> list[str]:
    if VERSION not in table.headings:
        return []
    count = sum(cell != version_cell(setup) for cell in _written(table, VERSION))
    return [
        f"Cases that were entered under another version of the model: {count:,}. Their measured values are "
        "placed by this version's cut-offs, and their other results are matched by name."
    ] * bool(count)


def version_cell(model: Setup) -> str:
    """With a word before it, since a spreadsheet would take a digest such as 12e45678 for a number."""
    return " ".join(f"version {version(model)}".split())
