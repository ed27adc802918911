"""The table in a grid: without titles, totals and notes, and with one cell under each heading."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from workup.formats.limits import SHEET_COLUMNS
from workup.inference.cancelling import checkpoint
from workup.model.errors import TooLarge
from workup.model.labels import first_few, remark_on
from workup.tables.grids import Grid
from workup.tables.headings import find_header, has_row_names, numbered
from workup.tables.numbers import QUANTITY, Numeral, half_width
from workup.tables.redcap import joined_records
from workup.tables.table import InvalidTable, OnReading, Row, Table, key, number_in, table_of
from workup.tables.unit_columns import heads_units
from workup.tables.workbooks import UNCALCULATED, Merged

_TOTAL = re.compile(r"((grand )?totals?|sum|mean|average):?|```", re.I)
_ERROR = re.compile(
    r"#(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR|FIELD|BLOCKED|CONNECT|BUSY|UNKNOWN)!|#NAME\?|Err:5\d\d|#{4,}"
)


def table_in(name: str, grid: Grid, merged: Merged) -> Table:
    lengths = {number: len(raw) for number, raw in grid}
    grid = [(number, cells) for number, raw in grid if (cells := trimmed(raw))]
    if not grid:
        raise InvalidTable("There is no table in it.")
    found = find_header(grid, merged)
    header, last = found.cells, found.end - 1
    if 2 * sum(number_in(cell) is not None for cell in header) > sum(map(bool, header)):
        raise InvalidTable(f"Row {grid[last][0]} holds numbers, not headings. Give every column a heading.")
    end = _footer_index(grid, last) if sum(map(bool, header)) > 2 else len(grid)
    remarks = [
        f"{_rows(part)} {where} the table {'is' if len(part) == 1 else 'are'} left out: "
        f"“{next(filter(None, part[0][1]))[:60]}”."
        for part, where in ((grid[: found.start], "above"), (grid[end:], "below"))
        if part
    ]
    if last > found.start:
        remarks.append(f"Rows {grid[found.start][0]} and {grid[last][0]} are read together as the headings.")
    body = _without_headings(grid[found.end : end], grid[found.start : found.end], merged, remarks)
    if not body:
        raise InvalidTable(f"There are no rows below the headings in row {grid[last][0]}.")
    # Only a row that is shorter in the file itself can have left out its first heading.
    if lengths[grid[last][0]] < min(lengths[number] for number, _ in body) and has_row_names(header, body):
        header = ["", *header]
        remarks.append(
            "There is one heading too few, so the first column is taken to name the rows, as in R."
        )
    if short := [number for number, _ in body if lengths[number] < len(header)]:
        remarks.append(_too_short(short))
    return table_under(name, header, body, merged, remarks)


def table_under(name: str, header: list[str], body: Grid, merged: Merged, remarks: list[str]) -> Table:
    """The table, once it is known which row holds the headings and which rows hold the data."""
    kept = [i for i, text in enumerate(header) if text or any(any(cells[i : i + 1]) for _, cells in body)]
    if len(kept) > SHEET_COLUMNS:
        raise TooLarge(f"The table has {len(kept):,} columns, and the limit is {SHEET_COLUMNS:,}.")
    for _, cells in body:
        cells += [""] * (len(header) - len(cells))
    _fill_merged(body, len(header), merged, remarks)
    headings = _headings(header, kept, body, remarks)
    unread = _empty_errors(body, headings)
    rows = [_row(number, cells, list(headings), len(header)) for number, cells in body]
    table = table_of(name, tuple(headings.values()), rows, (*remarks, *unread))
    return joined_records(replace(table, unread=unread))


def _without_headings(body: Grid, header: Grid, merged: Merged, remarks: list[str]) -> Grid:
    """Leaves out the headings where they come again, and subheadings that are merged across the table."""
    again = []
    for _, heading_row in header:
        folded = [cell.casefold() for cell in heading_row]
        alike = [row for row in body if row[1][-1].casefold() == folded[-1]]
        same = [row for row in alike if [cell.casefold() for cell in row[1]] == folded]
        # In another letter case they may be results: "fever" under "Fever".
        certain = len(heading_row) > 2 and len(same) == len(alike) < len(body) / 4
        again += [number for number, cells in same if certain or cells == heading_row]
    width = max(len(cells) for _, cells in header)
    wide = {rows.start for rows, columns in merged if columns.stop >= width > 2 and len(columns) > 2}
    first = min(cells.index(next(filter(None, cells))) for _, cells in header)
    across = [number for number, cells in body if number in wide and len(cells) == first + 1]
    for numbers, cause in ((again, "repeating the headings"), (across, "merged across the table")):
        if numbers:
            listed = first_few([str(number) for number in sorted(numbers)])
            remarks.append(OnReading(f"Left out, as {cause}: row{'s' * (len(numbers) > 1)} {listed}."))
    dropped = {*again, *across}
    return [row for row in body if row[0] not in dropped]


def _fill_merged(body: Grid, width: int, merged: Merged, remarks: list[str]) -> None:
    """A workbook holds the value of merged cells in the first of them only."""
    rows, filled = dict(body), []
    for numbers, columns in merged:
        if numbers.start in rows and columns.start < width and (value := rows[numbers.start][columns.start]):
            for number in filter(rows.__contains__, numbers):
                for column in range(columns.start, min(columns.stop, width)):
                    rows[number][column] = value
            filled.append((numbers.start, value))
    places = (f"“{value[:60]}” in row {number}" for number, value in sorted(filled))
    remarks += remark_on("The value of merged cells counts for each of them: {}.", places)


def _headings(header: list[str], kept: list[int], body: Grid, remarks: list[str]) -> dict[int, str]:
    """By column, all different. A column that is there twice would count twice, so its copy is left out."""
    written = {i: header[i] or f"Column {i + 1}" for i in kept}
    firsts: dict[str, int] = {}
    for i in kept:
        first = firsts.setdefault(key(written[i]), i)
        if first != i and not heads_units(written[i]) and all(cells[i] == cells[first] for _, cells in body):
            remarks.append(
                f"The column “{written.pop(i)}” is there twice with the same values, and is read once."
            )
    headings = dict(zip(written, numbered(list(written.values())), strict=True))
    renamed = (
        f"“{headings[i]}”" for i in written if headings[i] != written[i] and not heads_units(written[i])
    )
    remarks += remark_on("A heading is repeated, so the later column is called {}.", renamed)
    return headings


def _empty_errors(body: Grid, headings: dict[int, str]) -> tuple[str, ...]:
    """Empties the cells that hold an error or an uncalculated formula, and remarks on them."""
    errors, formulas = [], []
    for number, cells in body:
        checkpoint()
        text = "".join(cells)
        for column, heading in headings.items() if "#" in text or "Err:" in text else ():
            if (cell := cells[column]) == UNCALCULATED:
                formulas.append(f"row {number} of “{heading}”")
            elif cell.startswith(("#", "Err:")) and _ERROR.fullmatch(cell):
                errors.append(f"{cell} in row {number} of “{heading}”")
            else:
                continue
            cells[column] = ""
    remarks = remark_on("A spreadsheet error counts as a missing value: {}.", errors)
    remarks += remark_on(
        "A formula with no stored value counts as missing: {}. "
        "Open the workbook in a spreadsheet program and save it, to have formulas calculated.",
        formulas,
    )
    return tuple(remarks)


def trimmed(raw: Sequence[str]) -> list[str]:
    checkpoint()
    # Numbers with all their digits need no tidying, and so many different ones would only churn the cache.
    tidied = 1 if len(raw) > 50 and _are_long_words(raw[1:]) else len(raw)
    cells = [cell if isinstance(cell, Numeral) else _tidy(cell) for cell in raw[:tidied]]
    cells += raw[tidied:]
    while cells and cells[-1] in ("", "\x1a"):
        cells.pop()
    return cells


def _are_long_words(cells: Sequence[str]) -> bool:
    text = "".join(cells)
    return len(text) > 10 * len(cells) and text.isascii() and text.isprintable() and " " not in text


@lru_cache(maxsize=65_536)  # equal cells then share one string, which every later pass gains by
def _tidy(cell: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", cell).replace("\u200b", "").split())
    # Only numbers lose their full width: a name stays as it was written.
    plain = half_width(text)
    return plain if plain != text and plain.isascii() and QUANTITY.fullmatch(plain) else text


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
    """Whether this is a row of totals. A word such as "average" is a result if the column has it above."""
    word, *rest = filter(None, cells)
    if not _TOTAL.fullmatch(word) or any(number_in(cell.rstrip("%")) is None for cell in rest):
        return False
    place = cells.index(word)
    return all(key(earlier[place]) != key(word) for _, earlier in above if place < len(earlier))


def _rows(part: Grid) -> str:
    return f"Row {part[0][0]}" if len(part) == 1 else f"Rows {part[0][0]} to {part[-1][0]}"


def _too_short(numbers: list[int]) -> str:
    """Short rows get only a remark, since some programs leave off trailing empty cells."""
    rest = len(numbers) - 1
    rows = f"Row {numbers[0]} and {rest:,} more have" if rest else f"Row {numbers[0]} has"
    return (
        f"{rows} fewer cells than there are headings, so the last columns count as empty. "
        "Check that no value has slipped under the wrong heading."
    )


def _row(number: int, cells: list[str], kept: list[int], width: int) -> Row:
    checkpoint()
    values = tuple(map(cells.__getitem__, kept))
    if len(cells) <= width:
        return Row(number, values)
    fault = f"“{cells[-1]}” stands under no heading. Add one, or quote any value that holds the separator."
    return Row(number, values, fault)
