"""A folder's cases as a spreadsheet, which `validate`, `update` and `batch` read as they read the folder."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from workup.formats.files import UnwritableFile, write_atomically
from workup.reports.spreadsheet import csv_file, csv_text, workbook_file
from workup.tables.case_columns import DATE, STATUS, on_outcomes
from workup.tables.case_folder import folder_table
from workup.tables.numbers import Numeral
from workup.wording.numbers import counted

KINDS = {".csv": "CSV", ".xlsx": "Excel workbook"}


def write_case_table(folder: Path, output: Path, paths: Sequence[Path] | None, names: bool) -> list[str]:
    """Returns what to tell the user: first what was written, and then the table's remarks."""
    if output.suffix.lower() not in KINDS:
        raise UnwritableFile(f"{output}: The name of a table of cases must end in .csv or .xlsx.")
    table = folder_table(folder, paths, names)
    rows = [table.headings, *(list(map(_value, table.headings, row.cells)) for row in table.rows)]
    content = workbook_file(rows) if output.suffix.lower() == ".xlsx" else csv_file(csv_text(rows))
    write_atomically(output, content)
    personal = "with names and notes" if names else "without names or notes"
    wrote = f"Wrote {counted(len(table.rows), 'case')} to {output}, {personal}."
    return [wrote, *on_outcomes(table.cells(table.column(STATUS))), *table.remarks]


def _value(heading: str, cell: str) -> object:
    """Numbers and dates are written as such, since text that looks like them would be marked as text."""
    if isinstance(cell, Numeral):
        return int(cell) if cell.lstrip("-").isdigit() else float(cell)
    return date.fromisoformat(cell) if cell and heading == DATE and cell[:4].isdigit() else cell or None
