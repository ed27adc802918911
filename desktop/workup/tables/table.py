"""A table as plain text cells under headings, and what its empty cells mean."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import compress
from pathlib import Path
from typing import NamedTuple, TypeVar

from workup.formats.files import refuse_to_overwrite
from workup.inference.cancelling import checkpoint
from workup.model.errors import WorkupError
from workup.model.labels import first_few, remark_on
from workup.tables.flags import unflagged
from workup.tables.numbers import (
    CURRENCY,
    Doubtful,
    NumberMarks,
    Numeral,
    UnreadableNumber,
    parse_number,
)
from workup.tables.unit_clues import with_units_spelled_out

_MISSING = {"", "?", "na", "n/a", "#n/a", "nan", "null", "<na>", "n.a.", "n.a", "n. a.", "#null!", "."}
"""Not "none" or "unknown", which can be results."""
_NOT_DONE = re.compile(
    r"not[ _](done|tested|measured|performed|recorded|available|assessed|taken)|untested|no data|n/d|-{2,}"
)
_NOT_DONE_OR_NOT_DETECTED = {"nd", "n.d.", "n.d"}
NOT_TESTED = "counts as not tested"
DASHES = {"-", "−", "–", "—"}
_PLUS = re.compile(r"\(?(\d?\++|\+\d|\+/?-|±|\+ve)\)?")
TICKS = {"x", "×", "✓", "✔", "✔️", "√", "☑", "☒", "✅"}


def is_plain_blank(cell: str) -> bool:
    """Whether the cell can mean nothing but a missing value, so that no remark is needed."""
    return cell.casefold() in _MISSING


def has_plus(cells: Collection[str]) -> bool:
    return any(map(_PLUS.fullmatch, cells))


def blanks(cells: Collection[str]) -> set[str]:
    """The distinct cells of a column that stand for a missing value."""
    found = {cell for cell in cells if is_plain_blank(cell) or _NOT_DONE.fullmatch(cell.casefold())}
    words = {cell.casefold() for cell in cells if cell not in found} - DASHES - _NOT_DONE_OR_NOT_DETECTED
    if not (words and words <= {"d", "det", "detected"}):
        found |= {cell for cell in cells if cell.casefold() in _NOT_DONE_OR_NOT_DETECTED}
    if not has_plus(cells) and len(words) != 1:  # beside a single other result, a dash is its opposite
        found |= DASHES.intersection(cells)
    return found


def ticks(cells: Collection[str]) -> dict[str, str]:
    """For a column of nothing but ticks and empty cells, the yes or no of each. Otherwise empty."""
    filled = {cell for cell in cells if not is_plain_blank(cell)}
    if "" not in cells or not filled or not {cell.casefold() for cell in filled} <= TICKS:
        return {}
    if ("×" in filled and len(filled) > 1) or len({cell.casefold() == "x" for cell in filled}) > 1:
        return {}  # beside a check mark, a cross means no
    return {"": "no"} | dict.fromkeys(filled, "yes")


Parsed = TypeVar("Parsed")

_PLAIN_NUMBERS = re.compile(r"(?:(?:\d+(?:\.\d+)?(?:e-\d+)?%?)?\n)*+", re.ASCII)
_THREE_DECIMALS = re.compile(r"[1-9]\d{0,2}\.\d{3}%?")
_COSTS = re.compile(rf"(test )?(costs?|prices?)( in)? ?({CURRENCY})?:?")


class OnReading(str):
    """A remark on how cells were understood, or on rows and columns that were not used."""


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


class UnitColumn(NamedTuple):
    """A column of units that was folded into the values of `owner`."""

    heading: str
    owner: str
    passed_over: tuple[str, ...]
    """The headings of other measurements without a unit, which it could also belong to."""
    units: Mapping[int, str]
    """By row number."""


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
    codes: tuple[str, ...] = ()
    """The codes that its cells were read with, such as "CRP:-99=missing"."""
    unit_columns: tuple[UnitColumn, ...] = ()

    def cells(self, column: int) -> list[str]:
        checkpoint()
        return [row.cells[column] for row in self.rows]

    def rows_with_value(self, *columns: int) -> "Table":
        """The table without the rows whose cells in these columns are all empty."""
        return replace(self, rows=tuple(row for row in self.rows if any(row.cells[i] for i in columns)))

    def without_columns(self, columns: Collection[int]) -> "Table":
        kept = [i not in columns for i in range(len(self.headings))]
        rows = (
            Row(row.number, tuple(compress(row.cells, kept)), row.fault, tuple(compress(row.original, kept)))
            for row in self.rows
        )
        return replace(self, headings=tuple(compress(self.headings, kept)), rows=tuple(rows))

    def with_remarks(self, *remarks: str) -> "Table":
        return replace(self, remarks=(*self.remarks, *remarks))

    def with_cells(self, changes: Mapping[int, Mapping[str, str]], as_written: bool = False) -> "Table":
        """`changes` maps, for some columns, cells as they are written to their new text.

        With `as_written`, the new text also replaces what was written, which could name a model's state.
        """
        if not (changes := {column: texts for column, texts in changes.items() if texts}):
            return self

        def changed(row: Row) -> Row:
            checkpoint()
            cells, original = list(row.cells), list(row.original or row.cells)
            for column, texts in changes.items():
                if (text := texts.get(original[column])) is not None:
                    cells[column] = text
                    original[column] = text if as_written else original[column]
            return Row(row.number, tuple(cells), row.fault, tuple(original))

        return replace(self, rows=tuple(map(changed, self.rows)))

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


def _plain_sample(cells: Sequence[str]) -> list[str] | None:
    """For a column of plain numbers, which need no reading: a cell that shows its decimal point, if any does.

    None for any other column, and for one in which 1.250 could mean 1250.
    """
    distinct = set(cells)
    if not _PLAIN_NUMBERS.fullmatch("\n".join(distinct) + "\n"):
        return None
    typed = [cell for cell in cells if "." in cell and not isinstance(cell, Numeral)]
    clear = next((cell for cell in typed if not _THREE_DECIMALS.fullmatch(cell)), None)
    return [clear] if clear else None if typed else []


def table_of(name: str, headings: Sequence[str], rows: Sequence[Row], remarks: Sequence[str]) -> Table:
    """From rows as the file has them. Flags, number marks, blanks and ticks are read column by column."""
    costs = {row.number for row in rows if heads_costs(row.cells[0])}
    is_data = [row.number not in costs for row in rows]
    columns, flags, marks = [], [], []
    for index, heading in enumerate(headings):
        checkpoint()
        cells = [row.cells[index] for row in rows]
        sample = _plain_sample(cells)
        columns.append(set(compress(cells, is_data)) if sample is None else set())
        cells = cells if sample is None else sample
        flags.append(values := unflagged(heading, {cell for cell in cells if not isinstance(cell, Numeral)}))
        marks.append(NumberMarks(heading, [values.get(cell, cell) for cell in cells] if values else cells))
    in_table = sum((column.shown for column in marks), Counter[str]())
    meanings, guesses, ticked = [], [], []
    not_done: dict[str, list[str]] = {}
    for heading, distinct, values, column_marks in zip(headings, columns, flags, marks, strict=True):
        checkpoint()
        numbers, notes = column_marks.plain(in_table)
        numbers |= {cell: numbers.get(value, value) for cell, value in values.items()}
        numbers |= with_units_spelled_out(heading, {cell: numbers.get(cell, cell) for cell in distinct})
        missing, yes_or_no = blanks(distinct), ticks(distinct)
        meanings.append(numbers | dict.fromkeys(missing, "") | yes_or_no)
        guesses += notes
        ticked += [heading] * bool(yes_or_no)
        for mark in sorted(mark for mark in missing if not is_plain_blank(mark)):
            not_done.setdefault(mark, []).append(heading)
    guesses += [f"“{mark}” {NOT_TESTED} in: {first_few(names)}." for mark, names in not_done.items()]
    guesses += remark_on("A tick counts as yes, and an empty cell as no, in: {}.", ticked)
    flagged = (heading for heading, values in zip(headings, flags, strict=True) if values)
    guesses += remark_on("Flags such as H, L and * beside a number are left out, in: {}.", flagged)

    changing = [
        (i, meaning)
        for i, meaning in enumerate(meanings)
        if any(a != b or isinstance(b, Doubtful) for a, b in meaning.items())
    ]

    def read(row: Row) -> Row:
        checkpoint()
        cells = list(row.cells)
        for index, meaning in changing:
            if not isinstance(cell := cells[index], Numeral):
                cells[index] = meaning.get(cell, cell)
        if row.number in costs:
            cells = ["" if blanks({row.cells[i]}) else cell for i, cell in enumerate(cells)]
        return Row(row.number, tuple(cells), row.fault, row.cells)

    return Table(name, tuple(headings), tuple(map(read, rows)), (*remarks, *guesses))
