"""A table from a CSV, TSV or XLSX file, from a folder of cases, or from the clipboard."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from workup.formats.files import UnreadableFile, decode, naming_file, read_bytes
from workup.formats.limits import SHEET_BYTES, check_bytes
from workup.model.labels import first_few, remark_on
from workup.tables.case_folder import folder_table
from workup.tables.codes import with_codes
from workup.tables.grids import text_grid
from workup.tables.headings import is_figure
from workup.tables.layout import table_in
from workup.tables.table import InvalidTable, Table, key
from workup.tables.workbooks import Workbook

EXTENSIONS = (".csv", ".tsv", ".txt", ".xlsx")

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_NOTES_SHEET = re.compile(
    r"read ?me|cover( page| sheet)?|title( page)?|notes?|about|info(rmation)?|intro(duction)?|instructions"
    r"|contents|legend|key|code ?book|(data )?dictionary|variables|description|meta ?data"
)
_NOTES_HEADING = re.compile(r".*:|title|authors?|study|project|version")
_CODEBOOK_HEADING = re.compile(r"(variable|field|column|attribute)s?( name)?")


def read_table(
    path: str | Path, sheet: str | None = None, codes: Iterable[str] = (), names: bool = False
) -> Table:
    """With `names`, the table of a folder says whose case each row is."""
    name = Path(path).name
    if os.path.isdir(path):  # noqa: PTH112 (never raises, and an empty name is no folder)
        if sheet:
            raise InvalidTable(f"{path}: This is a folder, so it has no sheets to choose from.")
        return with_codes(folder_table(Path(path), names=names), codes)
    with naming_file(path, InvalidTable):
        content = read_bytes(Path(path), SHEET_BYTES)
        if content.startswith(_OLD_EXCEL):
            raise UnreadableFile("This is an old or password-protected workbook. Save it as XLSX or CSV.")
        if content.startswith(b"PK\x03\x04"):
            table = _from_workbook(name, Workbook(content), sheet)
        elif sheet:
            raise UnreadableFile("This is not a workbook, so it has no sheets to choose from.")
        else:
            table = table_in(name, text_grid(decode(content)), [])
        return with_codes(replace(table, path=Path(path)), codes)


def pasted_table(text: str, codes: Iterable[str] = ()) -> Table:
    with naming_file("The clipboard", InvalidTable):
        check_bytes(len(text), SHEET_BYTES, "The text is larger")
        grid = text_grid(decode(text.encode(errors="replace")))
        return with_codes(table_in("Pasted table", grid, []), codes)


def _from_workbook(name: str, book: Workbook, wanted: str | None) -> Table:
    """The table's `sheets` begin with the one that is read."""
    if not book.sheets:
        raise InvalidTable("There is no table in it.")
    offered = [sheet for sheet in book.sheets if not wanted or sheet.casefold() == wanted.casefold()]
    if not offered:
        raise UnreadableFile(f"There is no sheet “{wanted}”. The sheets are: {', '.join(book.sheets)}.")
    chosen, table = _first_with_data(name, book, offered)
    others = [sheet for sheet in book.sheets if sheet != chosen]
    only = [f"Only the sheet “{chosen}” is read, not: {first_few(others)}."] if len(offered) > 1 else []
    remarks = (*only, *_on_hidden(*book.hidden(chosen), table), *table.remarks)
    return replace(table, sheets=(chosen, *others), remarks=remarks, unread=(*only, *table.unread))


def _on_hidden(rows: set[int], columns: list[str], table: Table) -> list[str]:
    """They are read, since a filter that was left on is no decision to drop patients."""
    numbers = (str(row.number) for row in table.rows if row.number in rows)
    advice = "are read like the others: {}. To leave them out, delete them."
    return [
        *remark_on(f"Rows that are hidden or filtered out {advice}", numbers),
        *remark_on(f"Hidden columns {advice}", columns),
    ]


def _first_with_data(name: str, book: Workbook, sheets: list[str]) -> tuple[str, Table]:
    """Passes over cover pages and notes, unless there is nothing else."""
    sheets = sorted(sheets, key=lambda sheet: bool(_NOTES_SHEET.fullmatch(key(sheet))))
    for sheet in sheets if len(sheets) > 1 else ():
        grid, merged = book.read(sheet)
        # A fault in a sheet of this size is the data's own, and no reason to read another.
        is_large = sum(sum(map(bool, cells)) > 2 for _, cells in grid) > 2
        with suppress(*(() if is_large else (InvalidTable,))):
            if not _reads_like_notes(table := table_in(name, grid, merged)):
                return sheet, table
    return sheets[0], table_in(name, *book.read(sheets[0]))


def _reads_like_notes(table: Table) -> bool:
    first = table.cells(0)
    if len(table.headings) == 1:
        return len(set(first)) == len(first) and not all(
            is_figure(cell) and " " not in cell for cell in first
        )
    if _CODEBOOK_HEADING.fullmatch(key(table.headings[0])):
        return not any(is_figure(row.cells[1]) and " " not in row.cells[1] for row in table.rows)
    labels = (table.headings[0], *first[:3])
    return len(table.headings) == 2 and any(_NOTES_HEADING.fullmatch(key(cell)) for cell in labels)
