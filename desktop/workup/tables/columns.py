"""Reading a table's columns: which is which, and their categories, numbers and costs."""

import re
from collections.abc import Iterable, Sequence

from workup.model.labels import remark_on, tidy
from workup.tables.numbers import CURRENCY, parse_quantity, share_of
from workup.tables.spellings import categories
from workup.tables.table import InvalidTable, OnReading, Row, Table, key, number_in

MOST_DIAGNOSES = 200
SOURCES = "sources?|references?"

_IDENTIFIER = re.compile(
    r"(.* )?(id|identifier|mrn|surname|date|dob)|date .*|(first |last |full )?name|column \d+|unnamed.*|#"
    r"|id .*|(pat|pt|subj?|p|enc|hadm|visit|study|participant|person|user|serial) ?(id|no\.?|nr\.?|number)"
    r"|(patient|case|subject|record|sample|row|index) ?(id|no\.?|nb?r\.?|number|name|code|#)?"
    r"|no|nr|(sample|patient) code (no|number)"
)


def find(table: Table, pattern: str) -> int | None:
    """The first column whose heading matches, with or without a unit after it."""
    for ending in ("", r"\W*(%|[$€£¥]|usd|eur|gbp|n)\W*"):
        for index, heading in enumerate(table.headings):
            if re.fullmatch(f"({pattern}){ending}", key(heading)):
                return index
    return None


def names_rows(heading: str) -> bool:
    """Whether the heading reads like that of an identifier, a name or a date."""
    return bool(_IDENTIFIER.fullmatch(key(re.sub(r"(?<=[a-z])(?=I[Dd]$)|[.-](?=\w)", " ", heading))))


def on_unused(table: Table, columns: Iterable[int]) -> list[str]:
    headings = (table.headings[column] for column in columns)
    return list(map(OnReading, remark_on("These columns are not used: {}.", headings)))


def label_of(heading: str) -> str:
    return tidy(re.sub(r"^\(([^()]+)\)", r"\1", heading))


def diagnoses_in(
    table: Table, column: int, rows: Sequence[Row], most: int = MOST_DIAGNOSES
) -> dict[str, str]:
    found = categories(row.cells[column] for row in rows)
    if not 2 <= len(found) <= most:
        raise InvalidTable(
            f"The column “{table.headings[column]}” needs from 2 to {most:,} different diagnoses, "
            f"and has {len(found):,}. Choose another column."
        )
    return found


def diagnosis_labels(label: str, states: Iterable[str]) -> tuple[str, ...]:
    """Labels for the diagnoses. A numeric code gets the column's label before it: "Class 3"."""
    return tuple(tidy(state) if number_in(state) is None else f"{label} {state}" for state in states)


def amount_at(table: Table, row: Row, column: int) -> float:
    """A count, cost or weight: 0 or more, with or without a currency or per cent sign."""
    cell = row.cells[column]
    value, bound, unit = table.parse(row, column, parse_quantity)
    if bound or not re.fullmatch(f"|%|{CURRENCY}", unit, re.I):
        raise table.error(row, column, f"“{cell}” is not a number.")
    if not 0 <= value < 1e100:
        raise table.error(row, column, f"“{cell}” must be 0 or more, and of a usable size.")
    return share_of(value) if unit == "%" else value
