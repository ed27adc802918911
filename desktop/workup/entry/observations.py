"""Findings from Python values, read like one row of a table of cases."""

from collections.abc import Callable, Collection, Iterable

from workup.entry.checklists import gives_items, score_finding
from workup.entry.column_reader import ColumnReader
from workup.entry.phrases import read_result
from workup.entry.rows import variables_named
from workup.entry.typed_values import read_value, typed_value
from workup.model.errors import InvalidFinding, UnknownName
from workup.model.findings import Finding
from workup.model.labels import first_few
from workup.model.measurements import DoubtfulValue, believed, unconfirmed, unusual
from workup.model.network import Network, Variable, repeated
from workup.tables.frames import cell_text
from workup.tables.numbers import Numeral
from workup.tables.table import Row, table_of


def findings_in(
    network: Network,
    values: Iterable[tuple[object, object]],
    note: Callable[[str], None],
    meant: Collection[str] = (),
) -> list[Finding]:
    """From pairs of a variable's name or label and its value. `note` is told what was assumed."""
    read = (_confirmed(network, str(name), value, note, meant) for name, value in values)
    findings = [finding for finding in read if finding]
    if (twice := repeated(finding.variable for finding in findings)) is not None:
        raise InvalidFinding(f"{twice} is given twice, under two of its names.")
    return findings


def names_meant(network: Network, meant: Iterable[str]) -> set[str]:
    """The variables whose doubted values are confirmed, from one name or label, or several."""
    return {variable_called(network, name).name for name in ([meant] if isinstance(meant, str) else meant)}


def variable_called(network: Network, name: str) -> Variable:
    if name in network:
        return network[name]
    named = variables_named(name, network)
    if len(named) > 1:
        raise UnknownName(f"“{name}” could be any of {first_few([v.name for v in named])}. Use one of those.")
    return named[0] if named else network[name]


def _confirmed(
    network: Network, name: str, value: object, note: Callable[[str], None], meant: Collection[str]
) -> Finding | None:
    variable = variable_called(network, name)
    if name != variable.name and isinstance(value, str) and value in variable.state_labels:
        return read_result(variable, name, value).finding  # one state's label may be another's name
    try:
        return _finding(variable, value, note)
    except DoubtfulValue as doubt:
        if variable.name not in meant:
            raise unconfirmed(variable.name, str(doubt)) from None
    cell = cell_text(value)
    return read_value(variable, float(cell) if isinstance(cell, Numeral) else cell).finding


def _finding(variable: Variable, value: object, note: Callable[[str], None]) -> Finding | None:
    if gives_items(value, variable):
        return score_finding(variable, value)
    cell, state = cell_text(value), variable.state_named(value)
    if not cell:
        return None
    if isinstance(cell, Numeral) and any(span and span.holds(float(cell)) for span in variable.ranges):
        placed = Finding.from_value(variable, float(cell))
        if state in variable.states and variable.index_of(state) != placed.state_index:
            raise InvalidFinding(
                f"For {variable.name}, {cell} names one state and lies in the range of another. "
                "Give the state as text, or use `observe_value`."
            )
        if doubt := unusual(variable, believed(variable, placed)):
            note(doubt)
        return placed
    if state in variable.states:
        return Finding.result(variable, state)
    if any(variable.ranges) and (typed := typed_value(cell)) and typed.reference_limit:  # a report's line
        reading = read_result(variable, variable.label, cell.strip())
        if reading.doubt:
            raise DoubtfulValue(reading.doubt)
        return reading.finding
    table = table_of(
        "", [variable.name], [Row(1, (cell if isinstance(cell, Numeral) else cell.strip(),))], []
    )
    reader = ColumnReader(table, 0, variable, typed=True)
    finding = reader.finding(table.rows[0])
    for remark in (*(() if finding else table.remarks), *reader.remarks):
        note(remark)
    return finding
