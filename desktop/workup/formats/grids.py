"""Delimited text and Excel workbooks as bare grids of text. `tables` finds the table in them."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter
from contextlib import suppress
from itertools import islice

from workup.formats.files import UnreadableFile
from workup.formats.limits import MEGABYTE, SHEET_CELLS, WORKBOOK_BYTES
from workup.model.errors import TooLarge

Grid = list[tuple[int, list[str]]]
"""Each row's cells, with the number that an editor or a spreadsheet shows beside it."""


_SEPARATORS = "\t;,|"
_DECLARED = re.compile(r'"?sep=(.)"?[\t;,]*(?=\n)', re.I)
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\b[^<>]*?\br=["']([A-Z]{1,3})(\d{1,9})["'][^<>]*(?<!/)>""")


def text_grid(text: str) -> Grid:
    declared = _DECLARED.match(text)
    body = text[declared.end() :] if declared else text
    separator = declared[1] if declared else max(_SEPARATORS, key=lambda one: _regularity(body, one))
    reader = csv.reader(io.StringIO(body), delimiter=separator, skipinitialspace=separator != " ")
    grid: Grid = []
    line, width = 1, 0
    try:
        for cells in reader:
            if reader.line_num > line and any(_swallowed_rows(cell, separator, width) for cell in cells):
                raise UnreadableFile(f"Row {line} opens a quotation mark that is not closed in that row.")
            if any(cells):
                grid.append((line, cells))
                width = max(width, len(cells))
                _check_size(len(grid), width)
            line = reader.line_num + 1
    except csv.Error as error:
        raise UnreadableFile(f"Row {line} cannot be read ({error}). Is a quotation mark left open?") from None
    return grid


def _swallowed_rows(cell: str, separator: str, width: int) -> bool:
    """A cell may hold a line break, but one that holds whole rows comes from a stray quotation mark."""
    later = cell.split("\n")[1:]
    return bool(later) and max(line.count(separator) for line in later) >= max(width - 1, 1)


def _regularity(text: str, separator: str) -> tuple[int, bool]:
    """How many rows this separator cuts into equally many cells. `csv.Sniffer` trips over a title."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        widths.update(len(cells) for cells in islice(rows, 200) if len(cells) > 1)
    return max(widths.values(), default=0), bool(widths) or separator == "\t"


def workbook_grid(content: bytes, sheet: str | None) -> tuple[Grid, str, tuple[str, ...]]:
    """The grid, its sheet's name, and every sheet that holds something. By default, the first of those."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        _check_workbook(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = tuple(
            one.name
            for one in book.sheets_metadata
            if (one.typ, one.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
            and book.get_sheet_by_name(one.name).height
        )
        chosen = next((name for name in names if not sheet or name.casefold() == sheet.casefold()), None)
        if chosen is None and names:
            raise UnreadableFile(f"There is no sheet “{sheet}”. The sheets are: {', '.join(names)}.")
        rows = book.get_sheet_by_name(chosen).to_python(skip_empty_area=False) if chosen else []
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise UnreadableFile("This is no Excel workbook, or it is damaged.") from None
    return [(number, list(map(_shown, row))) for number, row in enumerate(rows, 1)], chosen or "", names


def _check_workbook(content: bytes) -> None:
    """The library holds a sheet as a full rectangle, so one far-off cell could take all memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > WORKBOOK_BYTES:
            raise TooLarge(f"The file unpacks to more than the limit of {WORKBOOK_BYTES / MEGABYTE:g} MB.")
        if "xl/workbook.xml" not in archive.namelist():
            raise UnreadableFile("This is no XLSX workbook. Save the table as XLSX or CSV.")
        for name in archive.namelist():
            height, letters = 0, set()
            for cell in _FILLED_CELL.finditer(archive.read(name) if name.endswith(".xml") else b""):
                height = max(height, int(cell[2]))
                letters.add(cell[1])
            widths = (sum((code - 64) * 26**i for i, code in enumerate(one[::-1])) for one in letters)
            _check_size(height, max(widths, default=0))


def _check_size(height: int, width: int) -> None:
    if height * width > SHEET_CELLS:
        raise TooLarge(f"{height:,} rows of {width:,} columns are past the limit of {SHEET_CELLS:,} cells.")


def _shown(value: object) -> str:
    return f"{value:.15g}" if isinstance(value, float) else str(value)
