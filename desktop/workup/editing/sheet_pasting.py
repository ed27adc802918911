"""Pasting into the grid: bare cells from the cursor on, cells under their headings, or a whole table."""

import re
from collections.abc import Sequence
from contextlib import suppress

from workup.editing.checks import RefusedEdit
from workup.editing.diagnoses import with_diagnoses_added
from workup.editing.merging import with_table_of_diagnoses
from workup.editing.naive_bayes import is_blank
from workup.editing.sheet import ACTION, PRIOR, WARNING, Changes, Sheet
from workup.editing.sheet_cells import COST, NAME, SOURCE, SheetLine, pasted_cells
from workup.editing.typed_figures import Form
from workup.editing.typed_tests import TypedEdit, rows_of_one_test, with_pasted_tests
from workup.formats.limits import SHEET_BYTES, check_bytes
from workup.learning.kinds import possible_kinds
from workup.learning.knowledge import headings as heads
from workup.learning.knowledge.cells import read_cell, read_shares
from workup.learning.knowledge.figures import check_counts
from workup.learning.knowledge.layout import LongColumns, long_columns
from workup.learning.knowledge.ratios import is_ratio
from workup.learning.knowledge.shorthand import as_figure
from workup.learning.recipe import TableKind
from workup.model.errors import TooLarge, WorkupError
from workup.model.labels import first_few, remark_on
from workup.tables.columns import SOURCES
from workup.tables.files import pasted_table
from workup.tables.table import InvalidTable, Table, heads_costs, key, number_in

_MOST_TESTS = 200
"""For one condition: each new test is compared with all others, in case it is a cut-off of one."""
_ABOUT = {
    PRIOR: rf"({heads.ANY_PRIOR}|{heads.RATE})( scaled from .*)?",
    ACTION: f"{heads.ACTION}|{heads.UNIT}",
    WARNING: heads.NOT_TO_MISS,
}

Rows = list[list[str]]


def paste(sheet: Sheet, text: str, first_row: int, first_column: int) -> tuple[str, ...]:
    """One step. Returns the remarks. A cell that cannot be read keeps its text, unless this raises."""
    before, held = sheet.setup, {line for line in sheet.lines if line.typed}
    remarks = _paste(sheet, text, first_row, first_column)
    if sheet.setup is not before:
        sheet.undo_with(before, [line for line in sheet.lines if line.typed and line not in held])
    return remarks


def _paste(sheet: Sheet, text: str, first_row: int, first_column: int) -> tuple[str, ...]:
    check_bytes(len(text), SHEET_BYTES, "The text is larger")
    if not (rows := pasted_cells(text)):
        raise RefusedEdit("The clipboard is empty.")
    if _are_bare(sheet, rows, first_column):
        return _paste_bare(sheet, rows, first_row, first_column)
    table, failure = None, None
    try:
        table = pasted_table(text)
    except WorkupError as error:
        failure = error
    long = table and long_columns(table)
    if table and long and (column := _column_of_one_diagnosis(table, long)):
        return _paste_headed(sheet, column)
    upright = None if long else _with_diagnoses_across(sheet, rows)
    if table and not (upright and sheet.shape.several) and possible_kinds(table)[0] is TableKind.ACCURACIES:
        return _paste_accuracies(sheet, table)
    if table and (upright is None or (len(upright[0]) > 2 and upright is not rows)):
        try:
            edited = with_table_of_diagnoses(sheet.setup, table)
        except InvalidTable as error:
            failure = error
        else:
            if edited.setup is not sheet.setup:
                sheet.require_no_paper_figures()
            sheet.adopt("Paste a table", edited)
            return edited.remarks
    if upright is None:
        raise failure or RefusedEdit("Copy a table with its headings.")
    return _paste_headed(sheet, upright)


def _are_bare(sheet: Sheet, rows: Rows, first_column: int) -> bool:
    """Whether the first row holds no headings. Names, costs, sources and actions have no figures either."""
    first, diagnoses = rows[0], set(map(key, sheet.shape.labels))
    if len(first) == 1:
        return not re.search("[,;]", first[0]) or len(rows) == 1 or not _is_delimited(rows)
    is_corner = heads.names_its_rows(first[0], f"{heads.DIAGNOSIS}|{heads.FINDING}")
    if len(rows) == 1 or any(_is_figure(cell) for cell in first[1:] if key(cell) not in diagnoses):
        return not is_corner
    return (
        bool(first_column and first[0])
        and not is_corner
        and not any(key(cell) in diagnoses for cell in first)
    )


def _is_delimited(rows: Rows) -> bool:
    """Whether lines without tabs are those of a CSV file, rather than one column of names or figures."""
    return not _is_figure(rows[0][0]) and all(re.search("[,;]", row[0]) for row in rows if row[0])


def _is_figure(cell: str) -> bool:
    with suppress(WorkupError):
        return bool(cell) and (is_ratio(cell) or read_cell(as_figure(cell)) is not None)
    return bool(re.match(r"[\d.,]+ ?($|[%(/\[])", cell))


def _paste_accuracies(sheet: Sheet, table: Table) -> tuple[str, ...]:
    if sheet.shape.several:
        raise RefusedEdit(
            "Sensitivities and specificities are for one condition. Here, head each column with a diagnosis."
        )
    _check_length(len(table.rows))
    edited = with_pasted_tests(sheet.setup, table)
    sheet.adopt("Paste tests", edited)
    return (*table.remarks, *edited.remarks)


def _check_length(count: int) -> None:
    if count > _MOST_TESTS:
        raise TooLarge(f"Up to {_MOST_TESTS} tests fit here. For more, build a model from a table.")


def _paste_bare(sheet: Sheet, rows: Rows, first_row: int, first_column: int) -> tuple[str, ...]:
    headings, width = sheet.headings[first_column:], max(map(len, rows))
    if width > len(headings):
        columns = first_few(sheet.titles[first_column:], 6)
        raise RefusedEdit(f"Copy rows of: {columns}. Or copy a table with its headings.")
    if sheet.form is not Form.SHARES:
        _check_length(len(rows))
        if not first_column and rows_of_one_test([row[0] for row in rows if row[0]]):
            return _paste_accuracies(
                sheet, pasted_table("\n".join(map("\t".join, (headings[:width], *rows))))
            )
    check_counts(0, len(rows))
    lines = [*sheet.lines[first_row:], *(SheetLine() for _ in rows)]
    changes = []
    for line, row in zip(lines, rows, strict=False):
        cells = {}
        for column, text in enumerate(row, start=first_column):
            cell = sheet.in_model(line, column)
            if not cell.fixed or (line is sheet.about[PRIOR] and sheet.diagnosis_at(column) is not None):
                cells[sheet.headings[column]] = text
            elif text and text != cell.text:
                title = sheet.in_model(line, 0).text
                cause = "has other results than positive and negative" if line.name else "has no such cell"
                raise RefusedEdit(f"“{text}” does not fit: {title} {cause}.")
        changes.append((line, cells))
    return _take(sheet, changes)


def _with_diagnoses_across(sheet: Sheet, rows: Rows) -> Rows | None:
    """The cells with a column for each diagnosis. None unless they name one of the model's, or only one."""
    known, width = set(map(key, sheet.shape.labels)), max(map(len, rows))
    if width < 2 or is_blank(sheet.setup):
        return None
    in_rows = bool(re.fullmatch(heads.FINDING, key(rows[0][0])))
    if any(key(cell) in known for cell in rows[0][1:]) or (in_rows and len(rows[0]) == 2):
        return rows
    if any(key(row[0]) in known for row in rows[1:]) or (
        len(rows) == 2 and re.fullmatch(heads.DIAGNOSIS, key(rows[0][0]))
    ):
        return [list(cells) for cells in zip(*(row + [""] * (width - len(row)) for row in rows), strict=True)]
    return None


def _column_of_one_diagnosis(table: Table, long: LongColumns) -> Rows | None:
    """Turns a long table about one diagnosis, which `build` would refuse, into a column of the grid."""
    names = table.cells(long.diagnosis)
    if len(set(map(key, names))) != 1 or long.probability is None or long.result is not None:
        return None
    return [
        ["", names[0]],
        *([row.as_written(long.finding), row.cells[long.probability]] for row in table.rows),
    ]


def _paste_headed(sheet: Sheet, rows: Rows) -> tuple[str, ...]:
    """Each cell goes under its diagnosis and beside its finding. Those that the model lacks are added."""
    (_, *names), *body = rows
    for listed, what in ((names, "diagnosis"), ([row[0] for row in body], "finding")):
        keys = [key(name) for name in listed if name]
        if len(set(keys)) < len(keys):
            twice = next(name for name in listed if name and keys.count(key(name)) > 1)
            raise RefusedEdit(f"The {what} “{twice}” is listed twice.")
    known = set(map(key, sheet.shape.labels))
    others = {name: _other_column(name) for name in names if key(name) not in known}
    new = [name for name, heading in others.items() if heading is None]
    check_counts(len(known) + len(new), len(body))
    before, added = sheet.setup, None
    if new:
        sheet.require_no_paper_figures()
        added = with_diagnoses_added(before, new)
        sheet.show_setup(added.setup)
    elif not sheet.shape.several:
        sheet.turn_to(Form.SHARES)
    by_name = dict(zip(map(key, sheet.shape.labels), sheet.shape.headings, strict=True))
    headings = [by_name.get(key(name)) or others[name] for name in names]
    tests = {key(line.typed.get(NAME) or sheet.in_model(line, 0).text): line for line in sheet.test_lines}
    changes, unused = [], [name for name, heading in others.items() if name and heading == ""]
    for name, *texts in body:
        cells = {heading: text for heading, text in zip(headings, texts, strict=False) if heading}
        about = next((title for title, pattern in _ABOUT.items() if re.fullmatch(pattern, key(name))), None)
        if line := tests.get(key(name)):
            changes.append((line, cells))
        elif about and sheet.about[about] in sheet.lines:
            changes.append((sheet.about[about], {h: t for h, t in cells.items() if h not in (COST, SOURCE)}))
        elif about or re.fullmatch(heads.DESCRIPTION, key(name)):
            unused.append(name)
        elif name or any(texts):
            changes.append((SheetLine(), {NAME: name, **cells}))
    return (*_take(sheet, changes, added), *remark_on("Not used: {}.", unused))


def _other_column(name: str) -> str | None:
    """None for a diagnosis. Otherwise the grid's heading for the column, or empty if it has none."""
    if heads_costs(name) or re.match(r"cost \(", name, re.I):
        return COST
    if re.fullmatch(SOURCES, key(name)):
        return SOURCE
    return "" if not name or re.fullmatch(heads.DESCRIPTION, key(name)) else None


def _take(sheet: Sheet, changes: Changes, added: TypedEdit | None = None) -> tuple[str, ...]:
    """The block's bare numbers decide together whether 5 means 5%, as those of a table do."""
    about = set(sheet.about.values())
    figured = [
        (line, cells) for line, cells in changes if line not in about and not sheet.lists_results(line)
    ]
    headings = sheet.shape.headings if sheet.form is Form.SHARES else {}
    bare = [text for _, cells in figured for h, text in cells.items() if h in headings and number_in(text)]
    remarks: Sequence[str] = ()
    with suppress(InvalidTable):
        remarks = read_shares([bare], lambda *_: InvalidTable()).remarks if bare else ()
    if remarks:
        signed = {
            line: {h: f"{text}%" if h in headings and number_in(text) else text for h, text in cells.items()}
            for line, cells in figured
        }
        changes = [(line, signed.get(line, cells)) for line, cells in changes]
    return (*remarks, *sheet.take(changes, "Paste", added))
