"""A table as plain text cells under headings. `table_files` finds one in a file."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from workup.formats.blanks import blanks, is_plain_blank, ticks
from workup.formats.files import refuse_to_overwrite
from workup.formats.numbers import UnreadableNumber, parse_number
from workup.formats.quantities import CURRENCY, NumberMarks, Numeral
from workup.model.errors import WorkupError
from workup.model.labels import first_few, remark_on

Parsed = TypeVar("Parsed")

_COSTS = re.compile(rf"(test )?(costs?|prices?)( in)? ?({CURRENCY})?:?")


class InvalidTable(WorkupError):
    """A table, or one of its rows, cannot be used."""


@dataclass(frozen=True)
class Row:
    number: int
    cells: tuple[str, ...]
    """One for each heading. A missing value is empty, and a number has no thousands marks."""
    fault: str = ""
    """Why the cells cannot be trusted to stand under their headings."""
    original: tuple[str, ...] = ()

    def as_written(self, column: int) -> str:
        return (self.original or self.cells)[column]


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    headings: tuple[str, ...]
    rows: tuple[Row, ...]
    remarks: tuple[str, ...] = ()
    """What was left out or assumed, one sentence each."""
    path: Path | None = None
    sheets: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()
    """Those remarks that name cells or sheets which were not read. They may be why the table is refused."""

    def cells(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.rows]

    def rows_with_value(self, *columns: int) -> "Table":
        """The table without the rows whose cells in these columns are all empty."""
        return replace(self, rows=tuple(row for row in self.rows if any(row.cells[i] for i in columns)))

    def column(self, name: str) -> int:
        """By its heading in any case, or by words that only one heading begins with."""
        keys = [f"{key(heading)} " for heading in self.headings]
        wanted = f"{key(name)} "
        found = [i for i, heading in enumerate(keys) if heading.startswith(wanted)]
        if wanted not in keys and len(found) != 1:
            raise InvalidTable(f"There is no column “{name}”. The columns are: {', '.join(self.headings)}.")
        return keys.index(wanted) if wanted in keys else found[0]

    def error(self, row: Row, column: int, cause: object) -> InvalidTable:
        return InvalidTable(f"Row {row.number}, column “{self.headings[column]}”: {cause}")

    def parse(self, row: Row, column: int, parser: Callable[[str], Parsed], advice: str = "") -> Parsed:
        """An unreadable number is refused with its row and column."""
        try:
            return parser(row.cells[column])
        except UnreadableNumber as error:
            raise self.error(row, column, f"{error} {advice}".rstrip()) from None

    def require_sound_rows(self) -> None:
        for row in self.rows:
            if row.fault:
                raise InvalidTable(f"Row {row.number}: {row.fault}")

    def refuse_to_overwrite(self, output: Path) -> None:
        if self.path:
            refuse_to_overwrite(self.path, output, "table")


@lru_cache(maxsize=65_536)
def number_in(text: str) -> float | None:
    try:
        return parse_number(text)
    except UnreadableNumber:
        return None


@lru_cache(maxsize=65_536)
def key(text: str) -> str:
    """A normal form for comparing texts: equal for `Chest_pain` and `chest pain`, or `1.0` and `1`."""
    if (number := number_in(text)) is not None:
        return f"{number + 0.0:.15g}"
    plain = unicodedata.normalize("NFKC", text).casefold().replace("−", "-").replace("–", "-")
    return " ".join(re.sub(r"[_()]|\.$", " ", plain).split()) or text


def heads_costs(cell: str) -> bool:
    """Whether this first cell marks the row of costs in a table of hypotheses."""
    return bool(_COSTS.fullmatch(key(cell)))


def table_of(name: str, headings: Sequence[str], rows: Sequence[Row], remarks: Sequence[str]) -> Table:
    """From rows as the file has them. Number marks, missing values and ticks are read column by column."""
    columns = [[row.cells[i] for row in rows] for i in range(len(headings))]
    marks = [NumberMarks(*pair) for pair in zip(headings, columns, strict=True)]
    in_table = sum((column.shown for column in marks), Counter[str]())
    costs = {row.number for row in rows if heads_costs(row.cells[0])}
    meanings, guesses, ticked = [], [], []
    not_done: dict[str, list[str]] = {}
    for heading, cells, column_marks in zip(headings, columns, marks, strict=True):
        distinct = {cell for cell, row in zip(cells, rows, strict=True) if row.number not in costs}
        numbers, notes = column_marks.plain(in_table)
        missing, yes_or_no = blanks(distinct), ticks(distinct)
        meanings.append(numbers | dict.fromkeys(missing, "") | yes_or_no)
        guesses += notes
        ticked += [heading] * bool(yes_or_no)
        for mark in sorted(mark for mark in missing if not is_plain_blank(mark)):
            not_done.setdefault(mark, []).append(heading)
    guesses += [f"“{mark}” counts as not tested in: {first_few(names)}." for mark, names in not_done.items()]
    guesses += remark_on("A tick counts as yes, and an empty cell as no, in: {}.", ticked)

    def read(row: Row) -> Row:
        pairs = zip(row.cells, meanings, strict=True)
        cells = tuple(
            cell if isinstance(cell, Numeral) else meaning.get(cell, cell) for cell, meaning in pairs
        )
        if row.number in costs:
            cells = tuple("" if blanks({row.cells[i]}) else cell for i, cell in enumerate(cells))
        return replace(row, cells=cells, original=row.cells)

    return Table(name, tuple(headings), tuple(map(read, rows)), (*remarks, *guesses))
