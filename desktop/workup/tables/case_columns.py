"""The columns that mark a table as made from case files, and what they mean to a model.

They are in the table itself, so that a table that was written and read again gives what its folder gives.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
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
OWN_HEADINGS = (CASE, FILE, NOTES, DATE, STATUS, QUESTION, MODEL, VERSION)
OUTSIDE_THE_MODEL = "Its outcome is something that the model does not have."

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


def own_cases(table: Table, setup: Setup) -> OwnCases | None:
    """None for a table that was not made from case files."""
    marks = {key(heading): heading for heading in (STATUS, QUESTION, MODEL, VERSION)}
    headings = tuple(marks.get(key(heading), heading) for heading in table.headings)
    if not {STATUS, QUESTION, MODEL} <= {*headings}:
        return None
    table = _as_stated(replace(table, headings=headings))
    status, question, title = map(table.headings.index, (STATUS, QUESTION, MODEL))
    models = defaultdict(list)
    for row in table.rows:
        models[row.as_written(title), row.as_written(question)].append(row)
    others = {model: rows for model, rows in models.items() if not _is_of(setup, *model, table, rows)}
    named = first_few([f"{name or 'untitled'} ({len(rows):,})" for (name, _), rows in others.items()])
    if len(others) == len(models):
        raise InvalidTable(f"{table.name}: No case is of this model. The cases are of: {named}.")
    gone = {row.number for rows in others.values() for row in rows}
    table = replace(table, rows=tuple(row for row in table.rows if row.number not in gone))
    table = table.with_remarks(
        *on_outcomes(table.cells(status)),
        *[f"Cases of other models are left out: {named}."] * bool(others),
        *_on_versions(table, setup),
    )
    outside = frozenset(row.number for row in table.rows if row.cells[status] == OutcomeStatus.OUTSIDE)
    unused = {i for i in range(len(table.headings)) if not _is_filled(table.rows, i)}
    unused -= {i for i, heading in enumerate(table.headings) if _name(heading) in confirmable(setup)}
    return OwnCases(table.without_columns({status, question, title, *unused}), outside)


def on_outcomes(statuses: Iterable[str]) -> list[str]:
    counts = Counter(statuses)
    total, lacking, outside = counts.total(), counts[OutcomeStatus.NONE], counts[OutcomeStatus.OUTSIDE]
    fixed = counts[OutcomeStatus.FIXED] + counts[OutcomeStatus.LAST_RESORT]
    share = min(max(round(100 * lacking / total), lacking > 0), 100 - (lacking < total))
    remarks = [
        f"Cases without an outcome: {lacking:,} of {total:,} ({share}%). Confirmed cases may be a biased "
        "sample, since a diagnosis is more often confirmed after a positive result or a bad course."
    ]
    if fixed:
        remarks.append(f"Cases that were fixed, but whose cause is not confirmed: {fixed:,}.")
    if lacking or fixed:
        remarks.append(
            "A case without a confirmed diagnosis is never taken for a negative. A validation leaves it out, "
            "and an update uses only its findings."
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


def _is_of(setup: Setup, title: str, question: str, table: Table, rows: list[Row]) -> bool:
    """Under another title, the cases must ask the model's question, and hold only its variables."""
    network, asked = setup.network, question in confirmable(setup)
    if title and title == " ".join(setup.title.split()):
        return asked or question not in network
    filled = (h for i, h in enumerate(table.headings) if h not in OWN_HEADINGS and _is_filled(rows, i))
    return asked and all(heading in network or _name(heading) in network for heading in filled)


def _name(heading: str) -> str:
    return split_unit(heading)[0]


def _is_filled(rows: Iterable[Row], column: int) -> bool:
    return any(row.cells[column] or row.as_written(column) for row in rows)


def _on_versions(table: Table, setup: Setup) -> list[str]:
    if VERSION not in table.headings:
        return []
    column = table.headings.index(VERSION)
    count = sum(row.as_written(column) != version_cell(setup) for row in table.rows)
    return [
        f"Cases that were entered under another version of the model: {count:,}. Their measured values are "
        "placed by this version's cut-offs, and their other results are matched by name."
    ] * bool(count)


def version_cell(model: Setup) -> str:
    """With a word before it, since a spreadsheet would take a digest such as 12e45678 for a number."""
    return " ".join(f"version {version(model)}".split())
