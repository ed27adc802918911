"""A column of units, folded into the column of values that it belongs to. Values in doubt are refused."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import pairwise

from workup.model.labels import first_few
from workup.model.network import Variable
from workup.model.ranges import OtherUnit
from workup.tables.columns import names_rows
from workup.tables.numbers import QUANTITY, quantity_in
from workup.tables.table import InvalidTable, Row, Table, UnitColumn, key, number_in
from workup.tables.unit_clues import letter_unit, share_unit, spelled_out
from workup.tables.units import is_time, is_unit, split_unit, unit_key, unit_named

NO_UNIT = "(no unit)"
"""Follows a value whose cell in the column of units is empty, so that it is not read in the model's."""

_UNITS = r"(?:units?(?: of measure(?:ment)?)?|uom|einheit|unités?|unidad(?:es)?)"
_HEADING = re.compile(rf"{_UNITS}(?: \d+)?|(?P<before>.+?) {_UNITS}|{_UNITS} (?:of |for )?(?P<after>.+)")
_VALUE_WORD = re.compile(r"(^| )(value|val|result|level|lab|test|measure(ment)?|reported|original|code)$")
_PER = re.compile(r"[a-z]/|/[a-zµμ]|%")
_LIKE_A_UNIT = re.compile(
    r"si|us|conv.*|metric|imperial|.*(gram|mol| per |10\^|10\*).*|[munµμp]c?g\b.*|[cf]", re.IGNORECASE
)
_NO_MEASUREMENT = re.compile(
    r"(ref\w*|normal|lower|upper)( (range|interval|limit|value|low|high|min|max|lower|upper|of|normal)s?)*"
    r"|(low|high|lo|hi|min|max|uln|lln|range|limit|flag)( limit| normal| ref)?( \d+)?"
    r"|.* (uln|lln)|visit|bed|room|ward"
)
_MOST_CODES = 4


def with_unit_columns_folded(table: Table) -> Table:
    """Each value gets the unit of its own row: "2.5 mg/dL"."""
    for column in reversed(range(len(table.headings))):
        owners, sure = _owners(table, column)
        if sure:
            table = _folded(table, column, owners)
    return table


def heads_units(heading: str) -> bool:
    return _named_by(heading) is not None


def refuse_doubtful_units(table: Table, column: int, variable: Variable | None = None) -> None:
    """Refuses measurements that a column of units may belong to, if it was not folded into them."""
    heading = table.headings[column]
    for other, title in enumerate(table.headings):
        if heads_units(title) and column in _owners(table, other)[0]:
            if _are_readable(units := _units(table, other, column).values()):
                raise _whose(title, heading)
            codes = ",".join(f"{code}=UNIT" for code in sorted(set(units))[:_MOST_CODES])
            raise InvalidTable(
                f"“{title}” seems to give the unit of “{heading}”, as {first_few(sorted(set(units)))}. Say "
                f'what that means: --code "{title}:{codes}". If these are no units, rename the column.'
            )
    owned = any(folded.owner == heading for folded in table.unit_columns)
    for folded in () if owned else table.unit_columns:
        if heading in folded.passed_over and _may_own(table, column, folded, variable):
            raise _whose(folded.heading, heading)


def _whose(title: str, heading: str) -> InvalidTable:
    return InvalidTable(
        f"“{title}” may give the unit of “{heading}” or of another column. Head it with the name of its "
        f"own column, as in “{heading} unit”."
    )


def _may_own(table: Table, column: int, folded: UnitColumn, variable: Variable | None) -> bool:
    """Whether the units would change these values for the model or, without one, explain their sizes."""
    if variable and variable.unit:
        unchanged = None, OtherUnit(variable.unit, 1)
        return any(unit_named(variable, unit) not in unchanged for unit in set(folded.units.values()))
    return _differ_by_unit(table, column, folded) and not (
        folded.owner in table.headings and _differ_by_unit(table, table.headings.index(folded.owner), folded)
    )


def _differ_by_unit(table: Table, column: int, folded: UnitColumn) -> bool:
    """Whether the values in each unit lie apart from those in the others."""
    groups = defaultdict(list)
    for row in table.rows:
        if (unit := folded.units.get(row.number)) and (quantity := quantity_in(row.cells[column])):
            groups[unit_key(unit)].append(quantity.value)
    spans = sorted((min(values), max(values)) for values in groups.values() if len(values) > 2)
    return len(spans) > 1 and all(lower[1] < upper[0] for lower, upper in pairwise(spans))


def _name(heading: str) -> str:
    words = _words(split_unit(heading)[0])
    return _VALUE_WORD.sub("", words) or words


def _words(heading: str) -> str:
    return key(re.sub(r"(?<=[a-z])(?=U(nit|[oO]M))|[.:,\[\]-]", " ", heading))


def _named_by(heading: str) -> str | None:
    """ "creatinine" for "Creatinine unit", and "" for "Unit". None if it heads no units."""
    match = _HEADING.fullmatch(re.sub(r"(?<=unit) code$", "", _words(heading)))
    return match and (match["before"] or match["after"] or "")


def _owners(table: Table, column: int) -> tuple[list[int], bool]:
    """The columns whose units these may be, and whether they are surely the first one's and can be read.

    The "Unit" that holds ICU and Ward 3 has none.
    """
    name = _named_by(heading := table.headings[column])
    first = next((row.cells[column] for row in table.rows if row.cells[column]), "")
    if not first or (name is None and not is_unit(first)):
        return [], False
    cells = set(table.cells(column)) - {""}
    coded = all(number_in(cell) is not None for cell in cells)
    if coded and (len(cells) > _MOST_CODES or (not name and any(len(key(cell)) > 1 for cell in cells))):
        return [], False
    if name is None:
        # Under another heading, days and weeks may be a finding's results.
        unheaded = heading.startswith(("Column ", "Unnamed"))
        extends = column > 0 and key(heading).startswith(f"{key(table.headings[column - 1])} ")
        if not all(is_unit(cell) and (unheaded or extends or "/" in cell) for cell in cells):
            return [], False
    others = [i for i in range(len(table.headings)) if i != column]
    if named := [i for i in others if _name(table.headings[i]) == name]:
        owners = [i for i in named if _holds_values(table, i)][:1]
        return owners, bool(owners) and _are_readable(_units(table, column, owners[0]).values())
    owners = list(_free_values(table, column))
    if name and _VALUE_WORD.sub("", name):
        alike = [i for i in owners if _abbreviates(*sorted((name, _name(table.headings[i])), key=len))]
        if not alike and name in ("time", "duration"):
            alike = [i for i in owners if letter_unit(table.headings[i]) == "H"]
        alike = [column - 1] if column - 1 in alike else alike
        owners, sure = alike or owners, len(alike) == 1
        if not alike and not _are_readable(cells):
            return [], False  # a "Hospital unit", or a count such as "Blood units"
    else:
        owners = [i for i in owners if i < column] or owners
        # Only its heading tells that C and F are a column's units.
        owners.sort(key=lambda i: not _are_readable(_units(table, column, i).values()))
        sure = True
    if not owners or re.search("cost|price", key(table.headings[owners[0]])):
        return [], False
    if _are_readable(_units(table, column, owners[0]).values()):
        return owners, sure and all(one.owner != table.headings[owners[0]] for one in table.unit_columns)
    like_units = sum(bool(_LIKE_A_UNIT.fullmatch(cell)) or is_unit(cell) for cell in cells)
    in_doubt = name or coded or 3 * like_units >= 2 * len(cells) or any(map(_PER.search, cells))
    return owners[:1] if in_doubt else [], False


def _free_values(table: Table, column: int) -> Iterator[int]:
    """The measurements that no other column gives a unit: those before this one first, nearest first."""
    taken = {_named_by(heading) for heading in (*table.headings, *(c.heading for c in table.unit_columns))}
    owned = {folded.owner for folded in table.unit_columns}
    of_time = any(map(is_time, set(table.cells(column))))
    for places in (reversed(range(column)), range(column + 1, len(table.headings))):
        for place in places:
            heading = table.headings[place]
            if _named_by(heading) == "" and place < column - 1:
                break
            if names_rows(heading) or heads_units(heading) or _NO_MEASUREMENT.fullmatch(_words(heading)):
                continue
            suits = of_time or not re.fullmatch(r"age|(study |hospital )?(day|week|month|year)", key(heading))
            free = _name(heading) not in taken and (place > column or heading not in owned)
            if suits and free and _holds_values(table, place):
                yield place


def _abbreviates(short: str, long: str) -> bool:
    """As "cr" and "creat" do "serum creatinine", and "wt" does "weight"."""
    starts = re.search(rf"\b{re.escape(short)}", long)
    return bool(starts) or (len(short) < 5 and bool(re.match(".*".join(map(re.escape, short)), long)))


def _holds_values(table: Table, column: int) -> bool:
    cells = set(table.cells(column)) - {""}
    return bool(cells) and 2 * sum(bool(QUANTITY.fullmatch(cell)) for cell in cells) >= len(cells)


def _units(table: Table, column: int, owner: int) -> dict[str, str]:
    """Maps each cell of a column of units to the unit that it means for the values of `owner`."""
    cells = set(table.cells(column)) - {""}
    return {cell: cell for cell in cells} | spelled_out(table.headings[owner], cells)


def _are_readable(units: Collection[str]) -> bool:
    """Whether these are mostly units. Single letters such as D and M, and numbers, are codes."""
    letters = all(len(unit) == 1 and unit.isupper() for unit in units) and set(units) not in ({"L"}, {"U"})
    if letters or "M" in units or any(number_in(unit) is not None for unit in units):
        return False
    known = sum(is_unit(unit) or is_time(unit) for unit in units)
    return 2 * known >= len(units) or any(map(_PER.search, units))


def _folded(table: Table, column: int, owners: list[int]) -> Table:
    owner, title = owners[0], table.headings[column]
    heading, meant = table.headings[owner], _units(table, column, owner)
    usual = "" if split_unit(heading)[1] else _unit_of_the_rest(table, column, owner, meant)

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
        cells[owner] = joined(cells[owner], meant.get(cells[column], ""))
        del cells[column]
        return replace(row, cells=tuple(cells), original=original[:column] + original[column + 1 :])

    bare = (i for i in owners[1:] if any(number_in(cell) is not None for cell in table.cells(i)))
    passed_over = tuple(table.headings[i] for i in bare if not split_unit(table.headings[i])[1])
    units = {row.number: meant[row.cells[column]] for row in table.rows if row.cells[column]}
    return replace(
        table,
        headings=table.headings[:column] + table.headings[column + 1 :],
        rows=tuple(map(fold, table.rows)),
        unit_columns=(*table.unit_columns, UnitColumn(title, heading, passed_over, units)),
    ).with_remarks(f"“{title}” is read as the unit of “{heading}”.")


def _unit_of_the_rest(table: Table, column: int, owner: int, meant: dict[str, str]) -> str:
    """For the rows without a unit: the only one that is given, if their values are like the others."""
    if len(set(map(unit_key, meant.values()))) > 1:
        return NO_UNIT
    unit = min(meant.values())
    read = [(row.cells[column], one) for row in table.rows if (one := quantity_in(row.cells[owner]))]
    given, bare = [one for cell, one in read if cell], [one for cell, one in read if not (cell or one.unit)]
    return unit if share_unit(table.headings[owner], unit, given, bare) else NO_UNIT
