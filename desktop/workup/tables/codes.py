"""What a user says that cells mean, as in `Fever:1=yes,2=no` or `CRP:-99=missing`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from workup.model.labels import remark_on
from workup.model.setup import Setup
from workup.tables.numbers import Stated, quantity_in
from workup.tables.table import InvalidTable, Table, key, number_in
from workup.tables.unit_columns import with_unit_columns_folded
from workup.tables.units import split_unit

MISSING = "missing"
EVERY_COLUMN = "*"

_NEXT_PAIR = re.compile(r",(?=[^,]*=)")
_PAIR = re.compile(r"([<>]?=?[^=]+)=(.*)")


class _Codes(NamedTuple):
    """One text of the option: a column's name, and the meaning of each cell. A missing value is empty."""

    column: str
    meanings: dict[str, str]


def code_text(column: str, meanings: Mapping[str, str]) -> str:
    return f"{column}:" + ",".join(f"{cell}={meaning or MISSING}" for cell, meaning in meanings.items())


def code_option(column: str, meanings: Mapping[str, str]) -> str:
    """For a message that says how to settle a doubt."""
    return f'--code "{code_text(column, meanings)}"'


def say_which(*options: str) -> str:
    return f"Say which with {' or '.join(options)} (in the window, under Codes)."


def with_codes(table: Table, texts: Iterable[str]) -> Table:
    """The last step in reading any table. A text that names no column is refused."""
    for text in sorted(texts, key=lambda text: not text.startswith(f"{EVERY_COLUMN}:"), reverse=True):
        codes = _parsed(text, table)
        if codes.column == EVERY_COLUMN:
            changes = {i: _changes(table, i, codes) for i in range(len(table.headings))}
        else:
            column = table.column(codes.column)
            changes = {column: _changes(table, column, codes)}
            text = code_text(table.headings[column], codes.meanings)
        table = replace(table.with_cells(changes, as_written=True), codes=(*table.codes, text))
        if not any(changes.values()):
            table = table.with_remarks(f"The code “{text}” fits no cell.")
    return with_unit_columns_folded(table)


def with_model_codes(table: Table, setup: Setup) -> Table:
    """Reads a table with the codes of the one that the model was learned from.

    Codes that were given for this table win. Codes for results are passed over where the column is coded
    in another way: `1=no,2=yes` must not be applied to a column of 0 and 1.
    """
    used = []
    for text in setup.training.codes if setup.training else ():
        codes = _parsed(text, table)
        changes = {i: _changes(table, i, codes) for i in _columns_like(table, codes.column)}
        changes = {i: found for i, found in changes.items() if found and _fits(table, i, found)}
        table = replace(
            table.with_cells(changes, as_written=True), codes=tuple(dict.fromkeys((*table.codes, text)))
        )
        used += [f"“{text}”"] * bool(changes)
    remarks = remark_on("Read with the codes of the model's own table: {}.", used)
    return with_unit_columns_folded(table.with_remarks(*remarks)) if used else table


def _parsed(text: str, table: Table) -> _Codes:
    """Splits at the colon after a heading, as headings and cells may hold colons too."""
    splits = [(text[:i].strip(), text[i + 1 :]) for i, mark in enumerate(text) if mark == ":"]
    splits = [split for split in splits if "=" in split[1]] or [("", "")]
    column, rest = next((split for split in splits if split[0] in table.headings), splits[0])
    pairs = [_PAIR.fullmatch(pair.strip()) for pair in _NEXT_PAIR.split(rest)]
    if not column or not all(pairs):
        raise InvalidTable(
            f"The code “{text}” cannot be read. Write the column, then what its cells mean: "
            f"“Fever:1=yes,2=no”, “CRP:-99={MISSING}”, or for every column “{EVERY_COLUMN}:-99={MISSING}”."
        )
    meanings = {pair[1].strip(): pair[2].strip() for pair in pairs if pair}
    return _Codes(column, {cell: "" if key(said) == MISSING else said for cell, said in meanings.items()})


def _columns_like(table: Table, name: str) -> Iterator[int]:
    wanted = key(split_unit(name)[0])
    return (
        i for i, h in enumerate(table.headings) if name == EVERY_COLUMN or key(split_unit(h)[0]) == wanted
    )


def _changes(table: Table, column: int, codes: _Codes) -> dict[str, str]:
    """Maps cells as they are written to their meanings. An exact spelling wins, as `C` and `c` may differ."""
    loose = {key(cell): meaning for cell, meaning in codes.meanings.items()}
    changes: dict[str, str] = {}
    for written, cell in {row.as_written(column): row.cells[column] for row in table.rows}.items():
        if not written or isinstance(cell, Stated):
            continue
        quantity = quantity_in(cell)
        number = key(repr(quantity.value)) if quantity and not quantity.bound and " " in cell else ""
        if (meaning := codes.meanings.get(written, loose.get(key(written)))) is not None:
            if key(meaning) == key(written):
                changes[written] = Stated(cell or meaning)
            else:
                changes[written] = meaning if quantity_in(meaning) is None else Stated(meaning)
        elif number and loose.get(number) in ("", number):  # its unit came from a format or a column
            changes[written] = loose[number] and Stated(cell)
    return changes


def _fits(table: Table, column: int, changes: Mapping[str, str]) -> bool:
    """Whether the codes leave the column's 0 to mean no beside a 1 that they also call no."""
    renamed = any(number_in(cell) == 1 and meaning not in ("", cell) for cell, meaning in changes.items())
    others = {row.cells[column] for row in table.rows if row.as_written(column) not in changes}
    return not renamed or not any(number_in(cell) in (0, 2) for cell in others)
