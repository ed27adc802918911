"""A column of units, folded into the column of values that it belongs to."""

import re
from collections.abc import Collection
from dataclasses import replace

from workup.tables.columns import names_rows
from workup.tables.numbers import QUANTITY
from workup.tables.table import InvalidTable, Row, Table, key, number_in
from workup.tables.units import is_time, is_unit, split_unit, unit_key

_UNITS = r"(?:units?(?: of measure(?:ment)?)?|uom|einheit|unités?|unidad(?:es)?)"
_HEADING = re.compile(rf"{_UNITS}(?: \d+)?|(?P<before>.+?) {_UNITS}|{_UNITS} (?:of |for )?(?P<after>.+)")
_VALUE_WORD = re.compile(r" (value|val|result|level)$")
_PER = re.compile(r"[a-z]/|/[a-zµμ]|%")
_NO_UNIT = "(no unit)"


def with_unit_columns_folded(table: Table) -> Table:
    """Each value gets the unit of its own row: "2.5 mg/dL"."""
    for column in reversed(range(len(table.headings))):
        if (owner := _owner(table, column)) is not None:
            table = _folded(table, column, owner)
    return table


def heads_units(heading: str) -> bool:
    return _named_by(heading) is not None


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
    """The column whose units these are: the one that is named, or else the nearest with values before it.

    The "Unit" that holds ICU and Ward 3 has none.
    """
    name = _named_by(table.headings[column])
    first = next((row.cells[column] for row in table.rows if row.cells[column]), "")
    if not first or (name is None and not is_unit(first)):
        return None
    units = set(table.cells(column)) - {""}
    if any(number_in(unit) is not None for unit in units):
        return None
    known = [unit for unit in units if is_unit(unit) or is_time(unit)]
    places = [
        i for i, heading in enumerate(table.headings) if i != column and name and _name(heading) == name
    ]
    if name is None:
        # Under another heading, days and weeks may be a finding's results.
        unheaded = table.headings[column].startswith(("Column ", "Unnamed"))
        sure = len(known) == len(units) and (unheaded or all("/" in unit for unit in units))
        places = [column - 1] * (sure and column > 0)
    elif not places and (2 * len(known) >= len(units) or any(map(_PER.search, units))):
        places = [*reversed(range(column)), *range(column + 1, len(table.headings))]
    for place in places:
        heading = table.headings[place]
        if names_rows(heading) or (key(heading) == "age" and not all(map(is_time, known))):
            continue
        if _holds_values(set(table.cells(place)) - {""}):
            return None if re.search("cost|price", key(heading)) else place
    return None


def _holds_values(cells: Collection[str]) -> bool:
    return bool(cells) and 2 * sum(bool(QUANTITY.fullmatch(cell)) for cell in cells) >= len(cells)


def _folded(table: Table, column: int, owner: int) -> Table:
    units = {unit_key(unit): unit for unit in set(table.cells(column)) if unit}
    # Among several units, a value without one must not be taken to be in the model's.
    usual = (
        "" if split_unit(table.headings[owner])[1] else min(units.values()) if len(units) == 1 else _NO_UNIT
    )

    def joined(cell: str, unit: str) -> str:
        if not (match := QUANTITY.fullmatch(cell)) or not (unit or usual):
            return cell
        if match["unit"] and (not unit or unit_key(match["unit"]) == unit_key(unit)):
            return cell
        # The digits of 1/min and 1000/µL must not run into the value's.
        unit = re.sub(r"^(?=1000/)", "x", re.sub(r"^1/", "/", unit or usual))
        return type(cell)(f"{cell} {unit}")

    def fold(row: Row) -> Row:
        cells, original = list(row.cells), row.original or row.cells
        cells[owner] = joined(cells[owner], cells[column])
        del cells[column]
        return replace(row, cells=tuple(cells), original=original[:column] + original[column + 1 :])

    remark = f"“{table.headings[column]}” is read as the unit of “{table.headings[owner]}”."
    headings = table.headings[:column] + table.headings[column + 1 :]
    return replace(table, headings=headings, rows=tuple(map(fold, table.rows))).with_remarks(remark)
