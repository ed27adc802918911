"""What the cells of one column mean for one variable of a model."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from workup.entry.phrases import states_meant
from workup.entry.typed_values import implausible_as_given, placed
from workup.model.errors import InvalidFinding
from workup.model.findings import Finding
from workup.model.labels import case_matters, first_few
from workup.model.measurements import DoubtfulValue, unusual, usual_values
from workup.model.network import Variable
from workup.model.ranges import Bounds
from workup.tables.codes import code_option, say_which
from workup.tables.columns import names_rows
from workup.tables.headings import without_unit
from workup.tables.missing_codes import MissingCodes, emptied, missing_codes
from workup.tables.numbers import QUANTITY, Stated, UnreadableNumber, parse_quantity, quantity_in, share_of
from workup.tables.spellings import NO, YES
from workup.tables.table import DASHES, TICKS, InvalidTable, Row, Table, has_plus, key, number_in
from workup.tables.unit_columns import refuse_doubtful_units
from workup.tables.units import split_flag, split_unit, unit_key, unit_named
from workup.tables.unknown_words import is_no_diagnosis

_BRACKETED = re.compile(r" ?[(\[]([^()\[\]]+)[)\]]$")
_MEANING_OF_TWO = re.compile(r"[:,]2=(?!2|missing)")


def fitting(text: str, spellings: Sequence[Sequence[str]]) -> list[int]:
    """Indices of the entries that match `text`: exactly by their first spelling, or else loosely by any."""
    exact = [i for i, names in enumerate(spellings) if text == names[0]]
    return exact or [i for i, names in enumerate(spellings) if key(text) in map(key, names)]


def variables_under(heading: str, table: Table, named: Callable[[str], list[Variable]]) -> list[Variable]:
    """The variables that a heading names, with or without a unit after the name.

    A column whose unit cannot be converted is the variable's too, so that its cells are refused by name,
    unless another column has the same name: "Lymphocytes (%)" beside "Lymphocytes (10^9/L)".
    """
    if found := named(heading):
        return found
    name, unit = split_unit(heading, table.headings)
    if unit and (found := [variable for variable in named(name) if _unit_of(variable)]):
        others = (split_unit(other)[0] for other in table.headings if other != heading)
        alone = key(name) not in map(key, others)
        return [variable for variable in found if alone or unit_named(_with_unit(variable), unit)]
    bare = without_unit(heading, table.headings)
    if bare not in table.headings and (found := [variable for variable in named(bare) if not variable.unit]):
        return found
    return [variable for variable in named(_BRACKETED.sub("", heading)) if heading_unit(heading, variable)]


def heading_unit(heading: str, variable: Variable) -> str:
    """The unit in the brackets that end the heading, if the variable knows it."""
    match = _BRACKETED.search(heading)
    return match[1] if match and unit_named(variable, match[1]) else ""


def _unit_of(variable: Variable) -> str:
    """A variable without a unit of its own may have one in its label: "CRP (mg/L)"."""
    labelled = split_unit(variable.label)[1] if any(variable.ranges) else ""
    return variable.unit or labelled


def _with_unit(variable: Variable) -> Variable:
    return variable if (unit := _unit_of(variable)) == variable.unit else replace(variable, unit=unit)


def _coded_one_and_two(table: Table) -> bool:
    """Whether the user says what a 2 means, or some column holds just 1 and 2 and none just 0 and 1."""
    if any(map(_MEANING_OF_TWO.search, table.codes)):
        return True
    columns = (table.cells(i) for i, heading in enumerate(table.headings) if not names_rows(heading))
    codings = [set(map(key, filter(None, cells))) for cells in columns]
    return {"1", "2"} in codings and {"0", "1"} not in codings and {"0"} not in codings


class ColumnReader:
    def __init__(
        self, table: Table, column: int, variable: Variable, *, diagnoses: bool = False, typed: bool = False
    ) -> None:
        """Raises `InvalidTable` where the column's codes are in doubt. A value that is `typed` is no code.

        A column of `diagnoses` may hold classes that the caller groups, so `diagnosis` refuses its codes.
        """
        self.variable, self._scaled, self._column = variable, _with_unit(variable), column
        self._spellings = list(zip(variable.states, variable.state_labels, strict=True))
        self._case_matters = case_matters(variable.states)
        self._keys = {key(name) for names in self._spellings for name in names}
        self._known: dict[tuple[str, str], Finding | None] = {}
        heading, counts = table.headings[column], Counter(table.cells(column))
        self.missing = MissingCodes() if typed else missing_codes(table, column, self._scaled, diagnoses)
        cells = counts.keys() - self.missing.cells
        self._dash_is_no = has_plus(cells) or any(cell.casefold() in TICKS for cell in cells)
        self._dash_is_no &= not any(key(cell) in NO for cell in cells - DASHES)
        self._ticks_are_states = any(key(state) in TICKS for state in variable.states)
        ends = [abs(end) for span in variable.ranges if span for end in span if math.isfinite(end)]
        self._takes_shares = (
            not variable.unit and "%" not in variable.label and max(ends, default=2) <= 1.0001
        )
        self._heading_unit = heading_unit(heading, variable) or split_unit(heading, table.headings)[1]
        measured = [cell for cell in sorted(cells) if any(variable.ranges) and not self._states(cell)]
        units = Counter[str]()
        for cell in measured:
            if quantity := quantity_in(self._unflagged(cell)):
                units[quantity.unit] += counts[cell]
        self._units = {unit_key(unit): unit for unit in units if unit}
        foreign = [unit for unit in units if unit and unit_key(unit) != unit_key(self._scaled.unit)]
        self._needs_unit = not self._heading_unit and sum(units[unit] for unit in foreign) >= units[""]
        """Whether a bare number may be in the unit of the column's other cells, which is not the model's."""
        self._needs_unit &= bool(foreign and self._scaled.unit)
        self._on_coding = "" if measured or typed else self._doubtful_coding(table, counts)
        if self._on_coding and not diagnoses:
            raise InvalidTable(self._on_coding)
        if measured:
            refuse_doubtful_units(table, column, self._scaled)
        self.remarks = [*self.missing.remarks, *self._remarks(table, measured, cells)]
        """What is assumed about this column, one sentence each."""

    def finding(self, row: Row) -> Finding | None:
        """None for a test not done. The model's own names come first, even "NA" or "-"."""
        texts = row.as_written(self._column), row.cells[self._column]
        if texts not in self._known:
            self._known[texts] = self._read(*texts)
        return self._known[texts]

    def diagnosis(self, row: Row) -> Finding | None:
        """As `finding`, for a column of diagnoses. None where `lacks_diagnosis`."""
        if self._on_coding:
            raise InvalidTable(self._on_coding)
        return None if self.lacks_diagnosis(row) else self.finding(row)

    def lacks_diagnosis(self, row: Row) -> bool:
        """Whether the cell is empty, a code such as -99, or a word such as "unknown", and no state."""
        written, cell = row.as_written(self._column), row.cells[self._column]
        return (not cell or cell in self.missing.cells or is_no_diagnosis(cell)) and not self._states(written)

    def converted(self, table: Table) -> dict[str, str]:
        """Maps each cell that has a unit, or is under a heading with one, to its value in the variable's."""
        own, converted = self._scaled.unit, dict[str, str]()
        for cell, row in {row.cells[self._column]: row for row in table.rows if own}.items():
            if not (quantity := quantity_in(self._unflagged(cell))):
                continue
            try:
                unit = self._unit(cell, quantity.unit) or own
            except InvalidFinding as error:
                raise table.error(row, self._column, error) from None
            if not (other := unit_named(self._scaled, unit)):
                raise table.error(
                    row, self._column, f"“{cell}” is in {unit}, and cannot be converted to {own}."
                )
            if other.name != own or quantity.unit or self._heading_unit or self._units:
                converted[cell] = Stated(f"{quantity.bound}{other.converted(quantity.value):.12g} {own}")
        return converted

    def _remarks(self, table: Table, measured: list[str], cells: set[str]) -> Iterator[str]:
        variable, heading = self.variable, table.headings[self._column]
        names = variable.name, variable.label
        if variable.scale.usual != Bounds() and (odd := list(filter(self._is_unusual, measured))):
            yield f"Unusual for {variable.label}, and entered: {first_few(odd)}. {usual_values(variable)}"
        if variable.checklist and len(table.rows) > 1 and measured and set(measured) <= set("0123"):
            yield f"The numbers under “{heading}” are read as totals, not as codes for results."
        if not self._scaled.unit and len(self._units) == 1:
            (unit,) = self._units.values()
            how = "as shares of 1" if unit == "%" and self._takes_shares else "as they stand"
            yield f"The model gives no unit for “{heading}”, so values in {unit} are taken {how}."
        elif not (self._scaled.unit or heading == without_unit(heading) or fitting(heading, [names])):
            yield f"The model gives no unit for “{heading}”, so values are taken as they stand."
        if not self._dash_is_no and any(not self._states(dash) for dash in cells & DASHES):
            yield f"“-” counts as not tested in: {heading}."

    def _doubtful_coding(self, table: Table, counts: Counter[str]) -> str:
        """A refusal of 1 and 2 for a variable of two states: 1 is yes in one study and no in the next."""
        variable, heading = self.variable, table.headings[self._column]
        if len(variable.states) != 2 or not (self._states("1") or self._answers("1")):
            return ""
        found = Counter[str]()
        for cell in counts.keys() - self.missing.cells - {""}:
            found[key(cell)] += 0 if isinstance(cell, Stated) else counts[cell]
        if not found["1"] and found.keys() != {"2"}:
            return ""
        if self._states("1") and all(found[key(state)] for state in variable.states):
            return ""
        unknown = [code for code in "02" if found[code] and not (self._states(code) or self._answers(code))]
        if found["0"] and unknown == ["2"] and 10 * found["2"] < found.total():
            return ""  # a slip, whose own cell is refused
        # A column that happens to hold only 1 is likely coded like the table's others.
        if found["1"] and not (unknown or found["0"] or self._states("1")) and _coded_one_and_two(table):
            unknown = ["2"]
        if not unknown:
            return ""
        codes = sorted({"1", unknown[-1]})
        first, second = (
            code_option(heading, dict(zip(codes, states, strict=True)))
            for states in (variable.states, variable.states[::-1])
        )
        return (
            f"“{heading}” is coded {' and '.join(codes)}, and nothing tells which means "
            f"“{variable.state_labels[0]}”. {say_which(first, second)}"
        )

    def _read(self, written: str, cell: str) -> Finding | None:
        variable = self.variable
        if self._on_coding and key(cell) == "1":
            raise InvalidFinding(self._on_coding)
        states = self._states(written) or self._states(cell)
        if not states:
            if not cell or cell in self.missing.cells or (cell in DASHES and not self._dash_is_no):
                return None
            if not written and self._ticks_are_states:
                return None
            states = self._answers(cell)
        if len(states) == 1:
            return Finding.result(variable, variable.states[states[0]])
        cause = (
            f"“{written}” is none of its results"
            if written
            else "An empty cell means no, which is none of its results"
        )
        if any(variable.ranges):
            try:
                # The table took the L of "2 L" among larger numbers for a flag, but this may be a volume.
                flagged = written.endswith(("H", "L")) and split_flag(written)[1]
                has_unit = flagged and not split_flag(written, self._scaled.unit)[1]
                return self._measured(f"{cell} {written[-1]}" if has_unit and cell[-1].isdigit() else cell)
            except DoubtfulValue:
                raise
            except (UnreadableNumber, InvalidFinding) as error:
                cause = f"{error} It takes a number, or a result"
        raise InvalidFinding(f"{variable.label}: {cause} ({first_few(variable.state_labels)}).")

    def _is_unusual(self, cell: str) -> bool:
        try:
            return bool(unusual(self.variable, self._measured(cell)))
        except (UnreadableNumber, InvalidFinding):
            return False

    def _states(self, text: str) -> list[int]:
        if self._case_matters and len(text) == 1 and text.isalpha():
            return list(map(self.variable.index_of, states_meant(self.variable, text)))
        return fitting(text, self._spellings) if text and key(text) in self._keys else []

    def _answers(self, cell: str) -> list[int]:
        """Indices of the states that are synonyms of a yes or no in the cell."""
        said = (
            "yes" if cell.casefold() in TICKS and self._dash_is_no else "-" if cell in DASHES else key(cell)
        )
        keys = [key(label) for label in self.variable.state_labels]
        if any("+" in label and label not in YES for label in keys):  # "+" is then a grade
            return []
        binary = len(keys) == 2
        for words, digit in ((YES, "1"), (NO, "0")):
            if said in words or (binary and said == digit and not any(self.variable.ranges)):
                coded = set(map(key, self.variable.states)) == {"0", "1"}
                names = zip(map(key, self.variable.states), keys, strict=True)
                return [
                    i for i, (name, label) in enumerate(names) if label in words or (coded and name == digit)
                ]
        return (
            [] if said[0].isdigit() else list(map(self.variable.index_of, states_meant(self.variable, cell)))
        )

    def _unflagged(self, cell: str) -> str:
        return cell if cell[-1:].isdigit() else split_flag(cell, self._heading_unit or self._scaled.unit)[0]

    def _unit(self, cell: str, written: str) -> str:
        """The unit that a cell's number is in. Empty for the variable's own."""
        if written and not self._scaled.unit and len(self._units) > 1:
            raise InvalidFinding(f"The column mixes the units {first_few(list(self._units.values()))}.")
        if not written and self._needs_unit and number_in(cell) != 0:
            units = first_few(list(self._units.values()))
            raise InvalidFinding(f"“{cell}” has no unit, and other cells of its column are in {units}.")
        return (written or self._heading_unit) if self._scaled.unit else ""

    def _measured(self, cell: str) -> Finding:
        variable, cell = self._scaled, self._unflagged(cell)
        # The model's own unit may be one that no pattern foresees.
        bare = cell if QUANTITY.fullmatch(cell) else cell.removesuffix(variable.unit).strip()
        value, bound, unit = parse_quantity(bare)
        value = share_of(value) if unit == "%" and self._takes_shares else value
        unit = self._unit(cell, unit or variable.unit * (bare != cell))
        finding = placed(variable, value, unit, bound)
        if doubt := implausible_as_given(variable, finding, value, unit, bound):
            raise DoubtfulValue(doubt)
        return finding


def in_the_models_units(table: Table, readers: Mapping[int, ColumnReader]) -> Table:
    """The table with each measurement in its variable's unit, and with missing-value codes emptied."""
    measured = {i: reader for i, reader in readers.items() if _unit_of(reader.variable)}
    table = emptied(table, {i: reader.missing for i, reader in measured.items()})
    if not (changes := {i: found for i, reader in measured.items() if (found := reader.converted(table))}):
        return table
    rows = (
        replace(
            row, cells=tuple(changes[i].get(c, c) if i in changes else c for i, c in enumerate(row.cells))
        )
        for row in table.rows
    )
    return replace(table, rows=tuple(rows))
