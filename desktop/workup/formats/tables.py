"""A table as people save it, from CSV, TSV, XLSX or the clipboard, as plain text cells under headings."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from workup.formats.files import UnreadableFile, naming_file, read_bytes, refuse_to_overwrite
from workup.formats.grids import Grid, text_grid, workbook_grid
from workup.formats.limits import MEGABYTE, SHEET_BYTES, SHEET_COLUMNS
from workup.formats.numbers import UnreadableNumber, parse_number
from workup.formats.text import decode
from workup.model.errors import TooLarge, WorkupError
from workup.model.network import repeated

EXTENSIONS = (".csv", ".tsv", ".txt", ".xlsx")

_MISSING = {"", "?", "na", "n/a", "#n/a", "nan", "null"}
"""Not "none" or "-", which are results."""
_TOTAL = re.compile(r"((grand )?totals?|sum|mean|average):?|```", re.I)
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_DECIMALS = re.compile(r"[+-]?\d+([.,])\d+ ?%?")
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3} ?%?")


class InvalidTable(WorkupError):
    """A table, or one of its rows, cannot be used."""


@dataclass(frozen=True)
class Row:
    number: int
    cells: tuple[str, ...]
    """One for each heading. A missing value is empty."""
    fault: str = ""
    """Why the cells cannot be trusted to stand under their headings."""


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    headings: tuple[str, ...]
    rows: tuple[Row, ...]
    remarks: tuple[str, ...] = ()
    """What was left out or assumed, one sentence each."""
    path: Path | None = None
    sheets: tuple[str, ...] = ()

    def cells(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.rows]

    def column(self, name: str) -> int:
        """By its heading in any case, or by words that only one heading begins with."""
        keys = [f"{key(heading)} " for heading in self.headings]
        wanted = f"{key(name)} "
        found = [i for i, own in enumerate(keys) if own.startswith(wanted)]
        if wanted not in keys and len(found) != 1:
            raise InvalidTable(f"There is no column “{name}”. The columns are: {', '.join(self.headings)}.")
        return keys.index(wanted) if wanted in keys else found[0]

    def error(self, row: Row, column: int, cause: object) -> InvalidTable:
        return InvalidTable(f"Row {row.number}, column “{self.headings[column]}”: {cause}")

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
    """Equal for two ways to write one thing: `Chest_pain` and `chest pain`, `1.0` and `1`."""
    if (number := number_in(text)) is not None:
        return f"{number + 0.0:.15g}"
    plain = unicodedata.normalize("NFKC", text).casefold().replace("−", "-").replace("–", "-")
    return " ".join(re.sub(r"[_()]|\.$", " ", plain).split()) or text


def read_table(path: str | Path, sheet: str | None = None) -> Table:
    with naming_file(path, InvalidTable):
        content = read_bytes(Path(path), SHEET_BYTES)
        if content.startswith(_OLD_EXCEL):
            raise UnreadableFile("This is an old or password-protected workbook. Save it as XLSX or CSV.")
        if not content.startswith(b"PK\x03\x04"):
            if sheet:
                raise UnreadableFile("This is not a workbook, so it has no sheets to choose from.")
            return replace(_table(Path(path).name, text_grid(decode(content))), path=Path(path))
        grid, chosen, sheets = workbook_grid(content, sheet)
        table = _table(Path(path).name, grid)
    others = [f"Only the sheet “{chosen}” is read."] if len(sheets) > 1 and not sheet else []
    return replace(table, path=Path(path), sheets=sheets, remarks=(*others, *table.remarks))


def pasted_table(text: str) -> Table:
    with naming_file("The clipboard", InvalidTable):
        if len(text) > SHEET_BYTES:
            raise TooLarge(f"The text is larger than the limit of {SHEET_BYTES / MEGABYTE:g} MB.")
        return _table("Pasted table", text_grid(decode(text.encode(errors="replace"))))


def _table(name: str, grid: Grid) -> Table:
    lengths = {number: len(raw) for number, raw in grid}
    grid = [(number, cells) for number, raw in grid if (cells := _trimmed(raw))]
    if not grid:
        raise InvalidTable("There is no table in it.")
    start, end = _header_index(grid), len(grid)
    header_number, header = grid[start]
    end = _footer_index(grid, start) if sum(map(bool, header)) > 2 else end
    remarks = [
        f"{_rows(part)} {where} the table {'is' if len(part) == 1 else 'are'} left out: "
        f"“{next(filter(None, part[0][1]))[:60]}”."
        for part, where in ((grid[:start], "above"), (grid[end:], "below"))
        if part
    ]
    body = [(number, cells) for number, cells in grid[start + 1 : end] if cells != header]
    if 2 * sum(number_in(cell) is not None for cell in header) > sum(map(bool, header)):
        raise InvalidTable(f"Row {header_number} holds numbers, not headings. Give every column a heading.")
    if not body:
        raise InvalidTable(f"There are no rows below the headings in row {header_number}.")
    kept = [i for i, text in enumerate(header) if text or any(any(cells[i : i + 1]) for _, cells in body)]
    if len(kept) > SHEET_COLUMNS:
        raise TooLarge(f"The table has {len(kept):,} columns, and the limit is {SHEET_COLUMNS:,}.")
    headings = tuple(header[i] or f"Column {i + 1}" for i in kept)
    if (twice := repeated(map(key, headings))) is not None:
        raise InvalidTable(f"Row {header_number} has the heading “{twice}” twice. Rename one of the two.")
    if short := [number for number, _ in body if lengths[number] < len(header)]:
        remarks.append(_too_short(short))
    rows = [_row(number, cells, kept, len(header)) for number, cells in body]
    return Table(name, headings, tuple(_with_plain_numbers(rows)), tuple(remarks))


def _trimmed(raw: Sequence[str]) -> list[str]:
    cells = [" ".join(unicodedata.normalize("NFC", cell).replace("\u200b", "").split()) for cell in raw]
    while cells and cells[-1] in ("", "\x1a"):
        cells.pop()
    return cells


def _header_index(grid: Grid) -> int:
    """The first row that reaches as far right as most do and is over half filled, unlike a title."""
    top = [cells for _, cells in grid[:60]]
    reach = sorted(map(len, top))[(len(top) - 1) * 3 // 4]
    fullest = max(sum(map(bool, cells)) for cells in top)
    return next(
        (i for i, cells in enumerate(top) if len(cells) >= reach and 2 * sum(map(bool, cells)) > fullest), 0
    )


def _footer_index(grid: Grid, header: int) -> int:
    """Totals end a table. So do notes: sentences that stand alone in their rows, after an empty one."""
    end = index = len(grid)
    while index - 1 > header + 1 and len(filled := list(filter(None, grid[index - 1][1]))) == 1:
        index -= 1
        if grid[index][0] > grid[index - 1][0] + 1 and len(filled[0].split()) > 2:
            end = index
    while end - 1 > header + 1 and _sums_up(grid[end - 1][1], grid[header : end - 1]):
        end -= 1
    return end


def _sums_up(cells: list[str], above: Grid) -> bool:
    """In a column that has it higher up too, "average" is a result."""
    word, *rest = filter(None, cells)
    if not _TOTAL.fullmatch(word) or any(number_in(cell.rstrip("%")) is None for cell in rest):
        return False
    place = cells.index(word)
    return all(key(own[place]) != key(word) for _, own in above if place < len(own))


def _rows(part: Grid) -> str:
    return f"Row {part[0][0]}" if len(part) == 1 else f"Rows {part[0][0]} to {part[-1][0]}"


def _too_short(numbers: list[int]) -> str:
    """Some programs leave off empty cells at the end, so this is no fault."""
    rest = len(numbers) - 1
    rows = f"Row {numbers[0]} and {rest:,} more have" if rest else f"Row {numbers[0]} has"
    return (
        f"{rows} fewer cells than there are headings, so the last columns count as empty. "
        "Check that no value has slipped under the wrong heading."
    )


def _row(number: int, cells: list[str], kept: list[int], width: int) -> Row:
    padded = cells + [""] * (width - len(cells))
    values = tuple("" if padded[i].casefold() in _MISSING else padded[i] for i in kept)
    if len(cells) <= width:
        return Row(number, values)
    fault = f"“{cells[-1]}” stands under no heading. Add one, or quote any value that holds the separator."
    return Row(number, values, fault)


def _with_plain_numbers(rows: list[Row]) -> list[Row]:
    """Where other numbers show that the comma is the decimal mark, 1,250 and 1.250 are no longer in doubt."""
    distinct = {cell for row in rows for cell in row.cells}
    doubtful = set(filter(_MAYBE_THOUSANDS.fullmatch, distinct))
    if {match[1] for match in map(_DECIMALS.fullmatch, distinct - doubtful) if match} != {","}:
        return rows
    plain = {cell: cell.replace(".", "").replace(",", ".") for cell in doubtful}
    return [replace(row, cells=tuple(plain.get(cell, cell) for cell in row.cells)) for row in rows]
