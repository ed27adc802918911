"""A table from a pandas data frame. Its columns are read like those of a file."""

import sys
from collections.abc import Iterable
from datetime import timedelta
from numbers import Integral
from typing import Any

import numpy as np

from workup.inference.cancelling import checkpoint
from workup.tables.codes import with_codes
from workup.tables.grids import check_size
from workup.tables.headings import is_row_of_units, joined
from workup.tables.layout import table_under, trimmed
from workup.tables.numbers import Numeral
from workup.tables.table import InvalidTable, Table
from workup.tables.units import in_hours


def frame_table(frame: Any, codes: Iterable[str] = ()) -> Table:
    """Rows are numbered as in a spreadsheet, from 2. An index that has a name or holds text is a column."""
    pandas = sys.modules.get("pandas")  # whoever has a frame has loaded it
    if pandas is None or not isinstance(frame, pandas.DataFrame):
        raise InvalidTable(f"Expected a data frame or a file, and got a {type(frame).__name__}.")
    if frame.empty:
        raise InvalidTable("The data frame is empty.")
    check_size(*frame.shape)
    if frame.index.inferred_type == "string" and frame.index.name is None:
        across = frame.columns.name  # as the corner of a table has it: "Finding \ Disease"
        frame = frame.rename_axis(f"\\ {across}" if isinstance(across, str) else "")
    if levels := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(levels)
    # Column by column, so that each value keeps its type: a float32 widened to 64 bits gains digits.
    columns = []
    for _, column in frame.items():
        checkpoint()
        if column.dtype == np.float64:  # as `cell_text` would, many times faster
            columns.append([Numeral(f"{value:.15g}") if value == value else "" for value in column.tolist()])
        else:
            columns.append(list(map(cell_text, column.array)))
    body = [(number, trimmed(cells)) for number, cells in enumerate(zip(*columns, strict=True), start=2)]
    header, remarks = trimmed([str(heading) for heading in frame.columns]), []
    if frame.columns.nlevels == 2:
        levels = [
            ["" if str(h).startswith("Unnamed: ") else str(h) for h in level]
            for level in zip(*frame.columns, strict=True)
        ]
        header = joined(*map(trimmed, levels))
    elif is_row_of_units(body[0][1], body[1:]):
        header = joined(header, body.pop(0)[1])
        remarks.append("The first row is read as the units of the headings.")
    return with_codes(table_under("Data frame", header, body, [], remarks), codes)


def cell_text(value: object) -> str:
    """A value as a workbook's cell would give it. None, NaN and pandas' NA and NaT are empty."""
    if isinstance(value, str):
        return str(value)
    if value is None or str(value) in ("nan", "NaN", "<NA>", "NaT"):
        return ""
    if isinstance(value, timedelta):
        return in_hours(value)
    if isinstance(value, Integral) and not isinstance(value, bool):
        return Numeral(value)
    return Numeral(f"{float(str(value)):.15g}") if isinstance(value, float | np.floating) else str(value)
