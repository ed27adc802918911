"""Delimited text as a bare grid of cells. `layout` finds the table in it."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from itertools import islice

from workup.formats.files import UnreadableFile
from workup.formats.limits import LONG_COLUMNS, LONG_ROWS, SHEET_CELLS
from workup.inference.cancelling import checkpoint
from workup.model.errors import TooLarge

Grid = list[tuple[int, list[str]]]
"""Each row's cells, with the number that an editor or a spreadsheet shows beside it."""


_SEPARATORS = "\t;,|"
_DECLARED = re.compile(r'"?sep=(.)"?[\t;,]*(?=\n)', re.I)
_QUOTED_WORDS = re.compile(r'"[^"\n]*"( "[^"\n]*")+\n')
"""The headings as R's `write.table` writes them, with blanks between."""


def text_grid(text: str) -> Grid:
    declared = _DECLARED.match(text)
    body = text[declared.end() :] if declared else text
    if declared or _QUOTED_WORDS.match(body):
        separator = declared[1] if declared else " "
    else:
        separator = max(_SEPARATORS, key=lambda one: _regularity(body, one))
    single = _has_single_quotes(body, separator)
    reader = csv.reader(
        io.StringIO(body),
        delimiter=separator,
        skipinitialspace=separator != " ",
        quotechar="'" if single else '"',
        escapechar="\\" if single else None,
    )
    grid: Grid = []
    line, width = 1, 0
    try:
        for cells in reader:
            checkpoint()
            if reader.line_num > line and any(_swallowed_rows(cell, separator, width) for cell in cells):
                raise UnreadableFile(f"Row {line} opens a quotation mark that is not closed in that row.")
            if any(cells):
                grid.append((line, cells))
                width = max(width, len(cells))
                check_size(len(grid), width)
            line = reader.line_num + 1
    except csv.Error as error:
        raise UnreadableFile(f"Row {line} cannot be read ({error}). Is a quotation mark left open?") from None
    return grid


def _has_single_quotes(text: str, separator: str) -> bool:
    """Whether cells are quoted with apostrophes, as by Weka. One unclosed apostrophe means they are not."""
    if "'" not in text:
        return False
    edge = re.escape(separator) + r"\n"
    opening = rf"(?<![^{edge}]) ?"
    rest, quoted = re.subn(rf"{opening}'(?:[^'\\\n]|\\.)*+'(?![^{edge}])", "", text)
    return bool(quoted) and not re.search(f"{opening}['\"]", rest)


def _swallowed_rows(cell: str, separator: str, width: int) -> bool:
    """Whether a multi-line cell seems to hold whole rows, which points to a stray quotation mark."""
    later = cell.split("\n")[1:]
    return bool(later) and max(line.count(separator) for line in later) >= max(width - 1, 1)


def _regularity(text: str, separator: str) -> tuple[int, bool]:
    """How many rows this separator cuts into equally many cells. `csv.Sniffer` fails on a title row."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        widths.update(len(cells) for cells in islice(rows, 200) if len(cells) > 1)
    return max(widths.values(), default=0), bool(widths) or separator == "\t"


def check_size(height: int, width: int) -> None:
    if height * width > SHEET_CELLS and (width > LONG_COLUMNS or height > LONG_ROWS):
        raise TooLarge(f"{height:,} rows of {width:,} columns are past the limit of {SHEET_CELLS:,} cells.")
