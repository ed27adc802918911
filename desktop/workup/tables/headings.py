"""Which rows of a grid hold the headings, and what each column is called."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from workup.tables.grids import Grid
from workup.tables.polarity import condition_among
from workup.tables.table import is_plain_blank, key, number_in
from workup.tables.units import split_unit
from workup.tables.workbooks import Merged

_TOP = 60
"""The rows that are searched for headings, and compared with them."""

_FIGURE = re.compile(r"(?!9\d ?% ?C)[<>≤≥$€£¥]? ?[+−-]?[.,]?\d", re.I)
_ANSWERS = re.compile(r"yes/no|y/n|0/1", re.I)
_NO_UNIT = re.compile(r"[(\[]?([-–—]|n/?a|none|units?)?[)\]]?", re.I)
_QUALIFIER = re.compile(r"\(.*\)|estimate|value|result|positive|negative|lower|upper|n|(9\d ?% ?)?ci", re.I)
_NAMES = re.compile(
    r"(.* )?(\w*id|name|no|nr|number|#)|tests?|finding|sign|hypothesis|patient|case|subject|sample|record"
)


@dataclass(frozen=True)
class Header:
    start: int
    end: int
    """With `start`, the indices in the grid of its one or two rows."""
    cells: list[str]


def is_figure(cell: str) -> bool:
    """Whether it begins as a number does, whatever follows."""
    return bool(_FIGURE.match(cell))


def find_header(grid: Grid, merged: Merged) -> Header:
    if crossed := _cross_table_header(grid):
        return crossed
    single = _first_full_row(grid)
    for index in range(single + 1):
        if _has_second_row(grid, index, merged):
            return Header(index, index + 2, joined(grid[index][1], grid[index + 1][1]))
    if single and _heads_wider_rows(grid, single - 1):
        single -= 1
    return Header(single, single + 1, grid[single][1])


def has_row_names(header: Sequence[str], body: Grid) -> bool:
    """Whether the first column holds R's row names, rather than the last column lacking its heading."""
    if not header[0] or max(len(cells) for _, cells in body) != len(header) + 1:
        return False
    first, second = _column(body, 0), _column(body, 1)
    if len(set(first)) < len(body):
        return False
    if not all(map(str.isdecimal, first)):
        return not any(map(is_figure, first)) and not _NAMES.fullmatch(key(header[0]))
    counts_up = first == sorted(first, key=lambda cell: (len(cell), cell)) and first[0] in ("0", "1")
    if _NAMES.fullmatch(key(header[0])):
        return counts_up and len(set(second)) == len(body) and not any("." in cell for cell in second)
    return counts_up or len(body) >= 10


def without_unit(heading: str, others: Sequence[str] = ()) -> str:
    """“Age” from “Age (years)”. A % stays, since it sets the scale of the numbers below."""
    name, unit = split_unit(heading, others)
    if not unit and _ANSWERS.fullmatch(heading.rpartition(" (")[2].removesuffix(")")):
        name = heading.rpartition(" (")[0]
    return name if name and unit != "%" else heading


def is_row_of_units(cells: list[str], below: Grid) -> bool:
    """Whether most of a row's filled cells are units, and none is a value such as those below it."""
    parts = [(cell, _column(below[:_TOP], i)) for i, cell in enumerate(cells) if not _NO_UNIT.fullmatch(cell)]
    if any(number_in(cell) is not None or key(cell) in map(key, values) for cell, values in parts):
        return False
    units = sum(_is_unit(cell) and _is_regular(values) for cell, values in parts)
    return 2 * units >= len(parts) > 0


def numbered(headings: Sequence[str]) -> list[str]:
    """The second “Rash” becomes “Rash (2)”."""
    taken, counts = set(map(key, headings)), Counter[str]()
    names = []
    for heading in headings:
        counts[key(heading)] += 1
        name, count = heading, counts[key(heading)]
        if count > 1:
            while key(name := f"{heading} ({count})") in taken:
                count += 1
            taken.add(key(name))
        names.append(name)
    return names


def _cross_table_header(grid: Grid) -> Header | None:
    """The headings of a 2 × 2 table, whose corner may be empty. A title over its columns joins both."""
    counted = [i for i, (_, cells) in enumerate(grid[:_TOP]) if sum(map(str.isdecimal, cells)) >= 2]
    if len(counted) not in (2, 3) or not counted[0] or len(grid) > counted[-1] + 3:
        return None
    end = counted[0]
    first = list(map(str.isdecimal, grid[end][1])).index(True)
    labels, title = grid[end - 1][1], grid[end - 2][1] if end > 1 else []
    if not first or len(labels) - first not in (2, 3) or not all(labels[first:]):
        return None
    if len(title) > first and title[first] and not any(title[first + 1 : first + 2]):
        spanned = [f"{title[first]} ({label})" for label in labels[first : first + 2]]
        corner = [lower or upper for upper, lower in zip(title, labels[:first], strict=False)]
        cells = [*corner, *spanned, *(labels[first + 2 :] or title[first + 2 :])]
        return Header(end - 2, end, cells) if condition_among(labels[first : first + 2]) is not None else None
    return Header(end - 1, end, labels) if first > 1 and not any(labels[:first]) else None


def _first_full_row(grid: Grid) -> int:
    """The first row that reaches as far right as most do and is over half filled, unlike a title."""
    top = [cells for _, cells in grid[:_TOP]]
    reach = sorted(map(len, top))[(len(top) - 1) * 3 // 4]
    fullest = max(sum(map(bool, cells)) for cells in top)
    return next(
        (i for i, cells in enumerate(top) if len(cells) >= reach and 2 * sum(map(bool, cells)) > fullest), 0
    )


def _heads_wider_rows(grid: Grid, index: int) -> bool:
    """Whether this short row holds the headings, because the fuller row after it already holds values."""
    filled_cells, after = list(filter(None, grid[index][1])), grid[index + 1][1]
    filled = sum(map(bool, after))
    if 2 * len(filled_cells) < filled or any(number_in(cell) is not None for cell in filled_cells):
        return False
    below = [row for row in grid[index + 2 : index + _TOP] if row[1] != after]
    values = sum(is_figure(cell) or cell in _column(below, i) for i, cell in enumerate(after))
    return values == filled if len(filled_cells) == 1 else 2 * values > filled


def _has_second_row(grid: Grid, index: int, merged: Merged) -> bool:
    """Whether the next row gives this one's units, or the parts of headings that span columns."""
    if index + 2 >= len(grid) or grid[index + 1][0] != grid[index][0] + 1:
        return False
    (number, upper), (_, lower) = grid[index : index + 2]
    if any(number_in(cell) is not None for cell in upper):
        return False
    below = [row for row in grid[index + 2 : index + _TOP] if row[1] not in (upper, lower)]
    if len(lower) <= len(upper) and is_row_of_units(lower, below):
        return True
    if sum(map(bool, upper)) < 2:
        return False
    blocks = [rows for rows, _ in merged if rows.start == number]
    if any(len(rows) == 2 for rows in blocks):
        return True
    parts = [(cell, _column(below, i)) for i, cell in enumerate(lower) if cell]
    if any(
        number_in(c) is not None or is_plain_blank(c) or key(c) in map(key, values) for c, values in parts
    ):
        return False
    first = upper.index(next(filter(None, upper)))
    spanned = [i for i, cell in enumerate(lower) if cell and i > first and not any(upper[i : i + 1])]
    if not spanned or blocks:
        return bool(spanned)
    # A title, too, leaves the last columns empty. Under it, headings need nothing more to be told apart.
    if spanned[0] >= len(upper) and len(set(lower)) == len(lower) and not _QUALIFIER.fullmatch(lower[-1]):
        return False
    if not lower[first] and len(_column(below, first)) == len(below):
        return True
    return sum(_is_regular(values) and not is_figure(cell) for cell, values in parts) >= 2


def _is_unit(cell: str) -> bool:
    text = cell.strip("()[]")
    return bool(_ANSWERS.fullmatch(text) or split_unit(f"Name ({text})")[0] == "Name")


def _is_regular(cells: list[str]) -> bool:
    """Whether a column holds mostly figures, or values that each occur twice or more on average."""
    return bool(cells) and (
        sum(map(is_figure, cells)) > 0.8 * len(cells) or 2 * len(set(cells)) <= len(cells)
    )


def joined(upper: list[str], lower: list[str]) -> list[str]:
    """Each column's lower heading, with the upper one before it if it repeats, or is a unit or qualifier."""
    counts = Counter(map(key, lower))
    headings, group = [], ""
    for above, part in zip_longest(upper, lower, fillvalue=""):
        group = above or group
        unit = part.strip("()[]")
        if above and (_NO_UNIT.fullmatch(part) or above.endswith((f"({unit})", f"[{unit}]"))):
            headings.append(above)
        elif part and group and (counts[key(part)] > 1 or _is_unit(part) or _QUALIFIER.fullmatch(part)):
            headings.append(f"{group} {part}" if part[0] in "([" else f"{group} ({part})")
        else:
            headings.append(part)
    return headings


def _column(rows: Grid, index: int) -> list[str]:
    return [cells[index] for _, cells in rows if index < len(cells) and cells[index]]
