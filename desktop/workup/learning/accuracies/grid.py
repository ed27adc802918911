"""A 2 × 2 grid of one test's results against the condition, read as a row of TP, FN, TN and FP."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from workup.learning.accuracies.per_cents import heads_per_cents
from workup.learning.hypotheses import has_hypotheses
from workup.tables.headings import is_figure
from workup.tables.polarity import condition_among, names_an_illness
from workup.tables.published_figures import parse_count
from workup.tables.table import InvalidTable, Row, Table, key

_TOTAL = re.compile(r"(.* )?((row |column |grand )?totals?|sum|all):?")
_SIGN = r"\b(positives?|negatives?|pos|neg|present|absent|yes|no)\b|(?<!\w)[+−–-](ve)?(?!\w)|[+−–-](ve)?$"
_TRUTH = re.compile(
    r"\b(diseased?|condition|disorder|diagnosis|reference|ref|gold|standard|truth|true|actual|outcome|cases"
    r"|controls|healthy|biopsy|histology|histopathology|pathology|confirmed|d|dx)\b"
)
_RESULT = re.compile(r"\b(test|index|result|predicted|prediction|screen|screening|sign|finding|t)\b")
_COUNT = re.compile(r"(?:(?:[tf][pn]|[a-d]|n) ?[=:]? ?)?(\d[\d.,]*(?:e\+\d+|%)?)(?: ?\(.*\))?", re.I)


@dataclass(frozen=True)
class _Grid:
    corner: str
    down: list[str]
    """The labels of its rows, without that of the totals."""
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
    if len(grid.rows) > 2:
        raise InvalidTable(
            "This table has more results than positive and negative. Leave out the others, or enter all of "
            "them in the model's editor, under Results or ranges."
        )
    if any(map(heads_per_cents, (grid.corner, *grid.across, *grid.down))):
        raise InvalidTable(
            "This 2 × 2 table is in per cent, which may be of its rows, of its columns or of all cases. "
            "Give counts, or the columns Sensitivity and Specificity."
        )
    counts = [[_count(table, row, column) for column in grid.columns] for row in grid.rows]
    _check_totals(table, grid, counts)
    of_rows, _, of_columns = map(str.strip, re.sub(r" (/|vs\.?) ", r"\\", grid.corner).partition("\\"))
    down = _truth_score(grid.down, of_rows, condition)
    across = _truth_score(grid.across, of_columns, condition)
    if down == across:
        raise InvalidTable(
            f"In this 2 × 2 table, either “{grid.down[0]}” or “{grid.across[0]}” could be the test. Label "
            "the other side Disease present and Disease absent, or give the columns TP, FN, TN and FP."
        )
    truths, results, name, by_truth = grid.down, grid.across, of_columns, counts
    if across > down:
        truths, results, name = grid.across, grid.down, of_rows
        by_truth = [list(column) for column in zip(*counts, strict=True)]
    ill, positive = _positive(truths) or 0, _positive(results) or 0
    if _are_ranges(results):  # the positive one is the likelier with the condition
        positive = int(by_truth[ill][1] * by_truth[1 - ill][0] > by_truth[ill][0] * by_truth[1 - ill][1])
        name = f"{name} {results[positive]}".strip()
    elif len({key(_without_sign(label)) for label in results}) == 1:
        name = _without_sign(results[positive]) or name
    tp, fn = by_truth[ill][positive], by_truth[ill][1 - positive]
    tn, fp = by_truth[1 - ill][1 - positive], by_truth[1 - ill][positive]
    remarks.append(
        f"Read as a 2 × 2 table, with “{truths[ill]}” as having the condition and “{results[positive]}” as "
        f"the positive result: TP {tp}, FN {fn}, TN {tn}, FP {fp}."
    )
    row = Row(grid.rows[0].number, (name if len(name) > 1 else "Test", *map(str, (tp, fn, tn, fp))))
    return replace(table, headings=("Test", "TP", "FN", "TN", "FP"), rows=(row,))


def _grid_in(table: Table) -> _Grid | None:
    if not (2 <= len(table.rows) <= 5 and 3 <= len(table.headings) <= 6) or has_hypotheses(table):
        return None
    places = [i for i in range(len(table.headings)) if any(table.cells(i))]
    labels = [i for i in places[:2] if not any(map(_COUNT.fullmatch, table.cells(i)))] or [0]
    columns = [i for i in places if i not in labels and not _TOTAL.fullmatch(key(table.headings[i]))]
    rows = [
        row
        for row in table.rows_with_value(*columns).rows
        if not _TOTAL.fullmatch(key(row.as_written(labels[-1]) or row.cells[0]))
    ]
    if len(rows) < 2 or len(columns) != 2:
        return None
    if not any(is_figure(cell := row.cells[i]) or _COUNT.fullmatch(cell) for row in rows for i in columns):
        return None
    down, across = [row.as_written(labels[-1]) for row in rows], [table.headings[i] for i in columns]
    ends = down if len(down) == 2 else [label for label in down if re.search(_SIGN, label, re.I)]
    sides = (ends, across)
    if not all(down) or len(ends) != 2 or any(_positive(s) is None and not _are_ranges(s) for s in sides):
        return None
    titles = (table.headings[labels[-1]], *(rows[0].cells[i] for i in labels[:-1]))
    corner = " ".join(title for title in titles if not re.fullmatch(r"Column \d+|Unnamed.*", title))
    return _Grid(corner, down, across, rows, columns)


def _positive(labels: Sequence[str]) -> int | None:
    """The index of the label that says positive or present."""
    return condition_among([re.sub(r" ?\(?[−–-](ve)?\)?$", " negative", label).strip() for label in labels])


def _without_sign(label: str) -> str:
    return re.sub(_SIGN, "", label, flags=re.I).replace("()", "").strip(" :,-")


def _are_ranges(labels: Sequence[str]) -> bool:
    return all(re.search("[<>≤≥]", label) for label in labels)


def _truth_score(labels: Sequence[str], title: str, condition: str) -> int:
    """Higher for the side of the grid that reads more like the condition, lower for the test's."""
    text, names = key(" ".join(labels)), [name for one in labels if (name := _without_sign(one))]
    if _TRUTH.search(text) or key(condition) in map(key, names):
        return 2
    if _RESULT.search(text) or _are_ranges(labels):
        return -2
    # A corner may name either side, so it counts for less than the labels do.
    if title and (_TRUTH.search(key(title)) or key(title) == key(condition)):
        return 1
    if _RESULT.search(key(title)):
        return -2
    if all(re.search(r"\b(pos|neg)(itive|ative)?\b|[+−–-](ve)?\)?$", one, re.I) for one in labels):
        return -1
    # "Fever" and "No fever" could be either side, so they score like "Culture positive" across from them.
    return 1 if not (names or title) or any(map(names_an_illness, names or [title])) else -1


def _count(table: Table, row: Row, column: int) -> int:
    found = _COUNT.fullmatch(row.cells[column])
    return int(table.parse(row, column, lambda cell: parse_count(found[1] if found else cell)))


def _check_totals(table: Table, grid: _Grid, counts: list[list[int]]) -> None:
    totals = [i for i, heading in enumerate(table.headings) if i and _TOTAL.fullmatch(key(heading))]
    sums = [(row, i, sum(line)) for i in totals for row, line in zip(grid.rows, counts, strict=True)]
    for row in (row for row in table.rows if row not in grid.rows):
        sums += [(row, i, sum(line)) for i, *line in zip(grid.columns, *counts, strict=True)]
    for row, column, total in sums:
        if row.cells[column] and _count(table, row, column) != total:
            raise table.error(row, column, f"The counts add up to {total}, not {row.cells[column]}.")
