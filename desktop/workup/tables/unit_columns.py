"""A column of units, folded into the column of values that it belongs to."""

import re
from collections.abc import Collection
from dataclasses import replace

from workup.tables.headings import is_figure
from workup.tables.numbers import quantity_in
from workup.tables.table import InvalidTable, Row, Table, key, number_in
from workup.tables.units import is_time, is_unit, split_unit, unit_key

_UNITS = r"(?:units?(?: of measure(?:ment)?)?|uom|einheit|unités?|unidad(?:es)?)"
_HEADING = re.compile(rf"{_UNITS}(?: \d+)?|(?P<before>.+?) {_UNITS}|{_UNITS} (?:of |for )?(?P<after>.+)")
_VALUE_WORD = re.compile(r" (value|val|result|level)$")
_FLAGS = re.compile(r".*\b(flag|abnormal)\b.*")
_NO_UNIT = "(no unit)"


def with_unit_columns_folded(table: Table) -> Table:
    """Each value gets the unit of its own row: "2.5 mg/dL"."""
    for column in reversed(range(len(table.headings))):
        if (owner := _owner(table, column)) is not None:
            table = _folded(table, column, owner)
    return table


def refuse_coded_units(table: Table, column: int) -> None:
    """Refuses values whose column of units is left in the table, as it holds codes such as 1 and 2."""
    name = _name(table.headings[column])
    for other, heading in enumerate(table.headings):
        codes = sorted(set(table.cells(other)) - {""}) if _named_by(heading) == name else []
        if len(codes) > 1 and set(codes) <= set("0123"):
            raise InvalidTable(
                f"“{heading}” gives the unit of “{table.headings[column]}” as a code. Say what it "
                f'means: --code "{heading}:{",".join(f"{code}=UNIT" for code in codes)}".'
            )


def _name(heading: str) -> str:
    return _VALUE_WORD.sub("", _words(split_unit(heading)[0]))


def _words(heading: str) -> str:
    return key(re.sub(r"(?<=[a-z])(?=U(nit|[oO]M))|[.:,\[\]-]", " ", heading))


def _named_by(heading: str) -> str | None:
    """ "creatinine" for "Creatinine unit", and "" for "Unit". None if it heads no units."""
    match = _HEADING.fullmatch(_words(heading))
    return match and (match["before"] or match["after"] or "")


def _owner(table: Table, column: int) -> int | None:
    """The column whose units these are. The "Unit" that holds ICU and Ward 3 has none."""
    name = _named_by(table.headings[column])
    first = next((row.cells[column] for row in table.rows if row.cells[column]), "")
    if not first or (name is None and not is_unit(first)):
        return None
    units = set(table.cells(column)) - {""}
    if any(number_in(unit) is not None for unit in units):
        return None
    known = sum(is_unit(unit) or is_time(unit) for unit in units)
    named = [i for i, heading in enumerate(table.headings) if i != column and name and _name(heading) == name]
    if not named and (known < len(units) if name is None else 2 * known < len(units)):
        return None
    before = column - 1 - (column > 1 and bool(_FLAGS.fullmatch(key(table.headings[column - 1]))))
    beside = [i for i in (before, *[column + 1] * (name is not None)) if 0 <= i < len(table.headings)]
    if name is None and not table.headings[column].startswith(("Column ", "Unnamed")):
        beside *= all("/" in unit for unit in units)  # "Per" holds days and weeks, and may be a finding
    owners = (i for i in named or beside if not re.search("cost|price", key(table.headings[i])))
    return next((i for i in owners if _holds_values(set(table.cells(i)) - {""})), None)


def _holds_values(cells: Collection[str]) -> bool:
    return bool(cells) and 2 * sum(map(is_figure, cells)) >= len(cells)


def _folded(table: Table, column: int, owner: int) -> Table:
    units = {unit_key(unit): unit for unit in set(table.cells(column)) if unit}
    # Among several units, a value without one must not be taken to be in the model's.
    usual = (
        "" if split_unit(table.headings[owner])[1] else min(units.values()) if len(units) == 1 else _NO_UNIT
    )

    def joined(cell: str, unit: str) -> str:
        if not (quantity := quantity_in(cell)) or not (unit or usual):
            return cell
        if quantity.unit and (not unit or unit_key(quantity.unit) == unit_key(unit)):
            return cell
        return type(cell)(f"{cell} {unit or usual}")

    def fold(row: Row) -> Row:
        cells, original = list(row.cells), row.original or row.cells
        cells[owner] = joined(cells[owner], cells[column])
        del cells[column]
        return replace(row, cells=tuple(cells), original=original[:column] + original[column + 1 :])

    remark = f"“{table.headings[column]}” is read as the unit of “{table.headings[owner]}”."
    headings = table.headings[:column] + table.headings[column + 1 :]
    return replace(table, headings=headings, rows=tuple(map(fold, table.rows))).with_remarks(remark)
