"""A 2 × 2 grid of one test's results against the condition, read as a row of TP, FN, TN and FP."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from workup.learning.hypotheses import has_hypotheses
from workup.tables.headings import is_figure
from workup.tables.polarity import condition_among, names_an_illness
from workup.tables.table import InvalidTable, Row, Table, key, number_in

_TOTAL = re.compile(r"(.* )?((row |column |grand )?totals?|sum|all):?")
_SIGN = r"\b(positives?|negatives?|pos|neg|present|absent|yes|no)\b|(?<!\w)[+−–-](ve)?(?!\w)|[+−–-](ve)?$"
_TRUTH = re.compile(
    r"\b(diseased?|condition|disorder|diagnosis|reference|ref|gold|standard|truth|true|actual|outcome|cases"
    r"|controls|healthy|biopsy|histology|histopathology|pathology|confirmed|d|dx)\b"
)
_RESULT = re.compile(r"\b(test|index|result|predicted|prediction|screen|screening|sign|finding|t)\b")
_COUNT = re.compile(r"(?:(?:[tf][pn]|[a-d]|n) ?[=:]? ?)?(\d+(?:\.\d+)?%?)(?: ?\(.*\))?", re.I)


@dataclass(frozen=True)
class _Grid:
    corner: str
    down: list[str]
    """The labels of its two rows."""
    across: list[str]
    """The labels of its two columns."""
    rows: list[Row]
    columns: list[int]


def is_grid(table: Table) -> bool:
    return _grid_in(table) is not None


def as_row_of_counts(table: Table, condition: str, remarks: list[str]) -> Table:
    """The table itself, unless it is a grid. `condition` helps to tell which side holds the truth."""
    if (grid := _grid_in(table)) is None:
        return table
    counts = [[_count(table, row, column) for column in grid.columns] for row in grid.rows]
    _check_totals(table, grid, counts)
    of_rows, _, of_columns = (
        part.strip() for part in re.sub(r" (/|vs\.?) ", "\\\\", grid.corner).partition("\\")
    )
    down, across = (
        _truth_score(grid.down, of_rows, condition),
        _truth_score(grid.across, of_columns, condition),
    )
    if down == across:
        raise InvalidTable(
            f"In this 2 × 2 table, either “{grid.down[0]}” or “{grid.across[0]}” could be the test. Label "
            "the other side Disease present and Disease absent, or give the columns TP, FN, TN and FP."
        )
    truths, results, title = (
        (grid.down, grid.across, of_columns) if down > across else (grid.across, grid.down, of_rows)
    )
    by_truth = counts if down > across else [list(column) for column in zip(*counts, strict=True)]
    ill, positive = _positive(truths) or 0, _positive(results) or 0
    tp, fn = by_truth[ill][positive], by_truth[ill][1 - positive]
    tn, fp = by_truth[1 - ill][1 - positive], by_truth[1 - ill][positive]
    remarks.append(
        f"Read as a 2 × 2 table, with “{truths[ill]}” as having the condition and “{results[positive]}” as "
        f"the positive result: TP {tp}, FN {fn}, TN {tn}, FP {fp}."
    )
    named = min(map(_without_sign, results), key=len) if all(map(_without_sign, results)) else title
    row = Row(grid.rows[0].number, (named if len(named) > 1 else "Test", *map(str, (tp, fn, tn, fp))))
    return replace(table, headings=("Test", "TP", "FN", "TN", "FP"), rows=(row,))


def _grid_in(table: Table) -> _Grid | None:
    if not (2 <= len(table.rows) <= 3 and 3 <= len(table.headings) <= 5) or has_hypotheses(table):
        return None
    places = range(len(table.headings))
    labels = [i for i in places[:2] if not any(map(_COUNT.fullmatch, table.cells(i)))] or [0]
    columns = [i for i in places if i not in labels and not _TOTAL.fullmatch(key(table.headings[i]))]
    rows = [
        row for row in table.rows if not _TOTAL.fullmatch(key(row.as_written(labels[-1]) or row.cells[0]))
    ]
    if len(rows) != 2 or len(columns) != 2:
        return None
    if not any(is_figure(cell := row.cells[i]) or _COUNT.fullmatch(cell) for row in rows for i in columns):
        return None
    down, across = [row.as_written(labels[-1]) for row in rows], [table.headings[i] for i in columns]
    if not all(down) or _positive(down) is None or _positive(across) is None:
        return None
    titles = (table.headings[labels[-1]], *(rows[0].cells[i] for i in labels[:-1]))
    corner = " ".join(title for title in titles if not re.fullmatch(r"Column \d+|Unnamed.*", title))
    return _Grid(corner, down, across, rows, columns)


def _positive(labels: Sequence[str]) -> int | None:
    """The index of the label that says positive or present."""
    return condition_among([re.sub(r" ?\(?[−–-](ve)?\)?$", " negative", label).strip() for label in labels])


def _without_sign(label: str) -> str:
    return re.sub(_SIGN, "", label, flags=re.I).replace("()", "").strip(" :,-")


def _truth_score(labels: Sequence[str], title: str, condition: str) -> int:
    """Higher for the side of the grid that reads more like the condition, lower for the test's."""
    text = key(" ".join((*labels, title)))
    if _TRUTH.search(text) or (
        condition and any(key(condition) == key(_without_sign(one)) for one in labels)
    ):
        return 2
    if _RESULT.search(text):
        return -2
    if all(re.search(r"\b(pos|neg)(itive|ative)?\b|[+−–-](ve)?\)?$", one, re.I) for one in labels):
        return -1
    # "Fever" and "No fever" could be either side, so it scores like "Culture positive" across from it.
    names = [name for one in labels if (name := _without_sign(one))]
    return 1 if not names or any(map(names_an_illness, names)) else -1


def _count(table: Table, row: Row, column: int) -> int:
    found = _COUNT.fullmatch(row.cells[column])
    if not found or (count := number_in(found[1])) is None or count % 1:
        raise table.error(row, column, f"“{row.cells[column]}” is not a whole number of cases.")
    return int(count)


def _check_totals(table: Table, grid: _Grid, counts: list[list[int]]) -> None:
    totals = [i for i, heading in enumerate(table.headings) if i and _TOTAL.fullmatch(key(heading))]
    sums = [(row, i, sum(line)) for i in totals for row, line in zip(grid.rows, counts, strict=True)]
    for row in (row for row in table.rows if row not in grid.rows):
        sums += [(row, i, sum(line)) for i, *line in zip(grid.columns, *counts, strict=True)]
    for row, column, total in sums:
        if row.cells[column] and _count(table, row, column) != total:
            raise table.error(row, column, f"The counts add up to {total}, not {row.cells[column]}.")
