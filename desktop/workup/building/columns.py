"""Reading a table's columns: which is which, and their categories, numbers and costs."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from workup.formats.numbers import UnreadableNumber, parse_number, parse_percentage
from workup.formats.tables import InvalidTable, Row, Table, key, number_in
from workup.model.labels import tidy

MOST_DIAGNOSES = 200
YES = {"yes", "y", "true", "present", "positive", "pos", "+"}
NO = {"no", "n", "false", "absent", "negative", "neg", "-"}

_CURRENCY = re.compile(r"^[$€£¥]\s*|\s*[$€£¥]$")
_IDENTIFIER = re.compile(
    r"(.* )?(id|identifier|mrn|surname|date|dob)|date .*|(first |last |full )?name|column \d+|unnamed.*|#"
    r"|(patient|case|subject|record|sample|row|index) ?(id|no\.?|nr\.?|number|name|code|#)?"
)


def find(table: Table, pattern: str) -> int | None:
    """The column with this heading, give or take a unit after it."""
    for ending in ("", r"\W*(%|[$€£¥]|usd|eur|gbp|n)\W*"):
        for index, heading in enumerate(table.headings):
            if re.fullmatch(f"({pattern}){ending}", key(heading)):
                return index
    return None


def names_rows(heading: str) -> bool:
    """Whether the heading reads like that of an identifier, a name or a date."""
    return bool(_IDENTIFIER.fullmatch(key(heading)))


def label_of(heading: str) -> str:
    return tidy(re.sub(r"^\(([^()]+)\)", r"\1", heading))


def categories(cells: Iterable[str]) -> dict[str, str]:
    """Each distinct value's key, with its commonest spelling. Numbers ascend; words go by the alphabet."""
    spellings: dict[str, str] = {}
    for cell, _ in Counter(filter(None, cells)).most_common():
        spellings.setdefault(key(cell), cell if number_in(cell) is None else key(cell))
    order = sorted(spellings, key=lambda own: (number_in(own) is None, number_in(own) or 0, own))
    return {own: spellings[own] for own in order}


def codes(cells: Sequence[str], known: Iterable[str]) -> list[int]:
    """Each cell's place among the keys in `known`; −1 for a missing value."""
    places = {own: place for place, own in enumerate(known)}
    return [places[key(cell)] if cell else -1 for cell in cells]


def diagnoses_in(table: Table, column: int, rows: Sequence[Row]) -> dict[str, str]:
    found = categories(row.cells[column] for row in rows)
    if not 2 <= len(found) <= MOST_DIAGNOSES:
        raise InvalidTable(
            f"The column “{table.headings[column]}” needs from 2 to {MOST_DIAGNOSES} different diagnoses, "
            f"and has {len(found):,}. Choose another column."
        )
    return found


def diagnosis_labels(label: str, states: Iterable[str]) -> tuple[str, ...]:
    """A bare code makes a poor headline: "3" becomes "Class 3"."""
    return tuple(tidy(state) if number_in(state) is None else f"{label} {state}" for state in states)


def amount_at(table: Table, row: Row, column: int) -> float:
    """A count, cost or weight: 0 or more, with or without a currency or per cent sign."""
    text = _CURRENCY.sub("", row.cells[column])
    try:
        value = parse_percentage(text) if text.endswith("%") else parse_number(text)
    except UnreadableNumber as error:
        raise table.error(row, column, error) from None
    if not 0 <= value < 1e100:
        raise table.error(row, column, f"“{text}” must be 0 or more, and of a usable size.")
    return value
