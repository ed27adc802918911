"""What the cells of one column mean for one variable of a model."""

import math
from collections.abc import Sequence

from workup.entry.typed_values import implausible_as_given, placed, unit_named
from workup.model.errors import InvalidFinding
from workup.model.findings import Finding
from workup.model.labels import first_few
from workup.model.measurements import DoubtfulValue, unusual, usual_values
from workup.model.network import Variable
from workup.model.ranges import Bounds
from workup.tables.headings import without_unit
from workup.tables.numbers import QUANTITY, UnreadableNumber, parse_quantity, quantity_in, share_of, unit_key
from workup.tables.spellings import NO, YES
from workup.tables.table import DASHES, TICKS, Row, Table, has_plus, key


def fitting(text: str, spellings: Sequence[Sequence[str]]) -> list[int]:
    """Indices of the entries that match `text`: exactly by their first spelling, or else loosely by any."""
    exact = [i for i, names in enumerate(spellings) if text == names[0]]
    return exact or [i for i, names in enumerate(spellings) if key(text) in map(key, names)]


def heading_unit(heading: str, variable: Variable) -> str:
    """The unit in the brackets that end the heading, if the variable knows it."""
    known = unit_named(variable, heading.rpartition(" (")[2].removesuffix(")")) if " (" in heading else None
    return known.name if known else ""


class ColumnReader:
    def __init__(self, table: Table, column: int, variable: Variable) -> None:
        self.variable, self._column = variable, column
        self._spellings = list(zip(variable.states, variable.state_labels, strict=True))
        self._known: dict[tuple[str, str], Finding | None] = {}
        cells = set(table.cells(column))
        self._dash_is_no = has_plus(cells) or any(cell.casefold() in TICKS for cell in cells)
        self._dash_is_no &= not any(key(cell) in NO for cell in cells - DASHES)
        self._ticks_are_states = any(key(state) in TICKS for state in variable.states)
        measured = [cell for cell in sorted(cells) if any(variable.ranges) and not self._states(cell)]
        self._units = {unit_key(q.unit): q.unit for q in map(quantity_in, measured) if q and q.unit}
        ends = [abs(end) for span in variable.ranges if span for end in span if math.isfinite(end)]
        self._takes_shares = (
            not variable.unit and "%" not in variable.label and max(ends, default=2) <= 1.0001
        )
        self.remarks: list[str] = []
        """What is assumed about this column, one sentence each."""
        heading, names = table.headings[column], (variable.name, variable.label)
        self._heading_unit = heading_unit(heading, variable)
        if variable.scale.usual != Bounds() and (
            odd := [cell for cell in measured if self._is_unusual(cell)]
        ):
            self.remarks.append(
                f"Unusual for {variable.label}, and entered: {first_few(odd)}. {usual_values(variable)}"
            )
        if variable.checklist and len(table.rows) > 1 and measured and set(measured) <= set("0123"):
            self.remarks.append(
                f"The numbers under “{heading}” are read as totals, not as codes for results."
            )
        if not variable.unit and len(self._units) == 1:
            (unit,) = self._units.values()
            how = "as shares of 1" if unit == "%" and self._takes_shares else "as they stand"
            self.remarks.append(
                f"The model gives no unit for “{heading}”, so values in {unit} are taken {how}."
            )
        elif not variable.unit and heading != without_unit(heading) and not fitting(heading, [names]):
            self.remarks.append(
                f"The model gives no unit for “{heading}”, so values are taken as they stand."
            )
        if not self._dash_is_no and any(not self._states(dash) for dash in cells & DASHES):
            self.remarks.append(f"“-” counts as not tested in: {heading}.")

    def finding(self, row: Row) -> Finding | None:
        """None for a test not done. The model's own names come first, even "NA" or "-"."""
        texts = row.as_written(self._column), row.cells[self._column]
        if texts not in self._known:
            self._known[texts] = self._read(*texts)
        return self._known[texts]

    def _read(self, written: str, cell: str) -> Finding | None:
        variable = self.variable
        states = self._states(written) or self._states(cell)
        if not states:
            if not cell or (cell in DASHES and not self._dash_is_no):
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
                return self._measured(cell)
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
        return fitting(text, self._spellings) if text else []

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
        return []

    def _measured(self, cell: str) -> Finding:
        variable = self.variable
        # The model's own unit may be one that no pattern foresees.
        bare = cell if QUANTITY.fullmatch(cell) else cell.removesuffix(variable.unit).strip()
        value, bound, unit = parse_quantity(bare)
        if unit and not variable.unit and len(self._units) > 1:
            raise InvalidFinding(f"The column mixes the units {first_few(list(self._units.values()))}.")
        value = share_of(value) if unit == "%" and self._takes_shares else value
        unit = (unit or self._heading_unit) if variable.unit else ""
        finding = placed(variable, value, unit, bound)
        if doubt := implausible_as_given(variable, finding, value, unit, bound):
            raise DoubtfulValue(doubt)
        return finding
