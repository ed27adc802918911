"""The rows of a table as cases of a setup, with their true diagnoses where the table has them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from workup.building.columns import NO, YES
from workup.cases.case import Case
from workup.formats.numbers import parse_number
from workup.formats.tables import InvalidTable, Row, Table, key
from workup.model.errors import InvalidFinding, WorkupError
from workup.model.findings import Finding
from workup.model.labels import first_few
from workup.model.network import Variable
from workup.model.setup import Setup


@dataclass(frozen=True)
class Columns:
    """What each column of a table means to a setup. Variables are given by the column's index."""

    findings: Mapping[int, Variable]
    diagnoses: Mapping[int, Variable]
    """What is to be found out. It is never entered as a finding."""
    ignored: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class RowCase:
    case: Case
    truth: Mapping[str, str]
    """The recorded state of each diagnosis variable, where the row gives one that the setup knows."""


def match_columns(setup: Setup, table: Table) -> Columns:
    """By a variable's name or label, in any case."""
    variables = setup.network.visible
    sought = _sought(setup)
    findings, diagnoses, ignored = {}, {}, []
    seen: dict[str, str] = {}
    for index, heading in enumerate(table.headings):
        spellings = [(v.name, v.label, v.short_label, f"{v.label} {v.unit}") for v in variables]
        fitting = [variables[i] for i in _fitting(heading, spellings)]
        if not fitting:
            ignored.append(index)
            continue
        if len(fitting) > 1:
            names = first_few([variable.name for variable in fitting])
            raise InvalidTable(f"The column “{heading}” could be any of {names}. Head it with one of those.")
        (variable,) = fitting
        if (first := seen.setdefault(variable.name, heading)) != heading:
            raise InvalidTable(f"The columns “{first}” and “{heading}” both give {variable.label}.")
        if variable.name in sought:
            diagnoses[index] = variable
        else:
            findings[index] = variable
    if not findings:
        raise InvalidTable(
            f"No column of {table.name} is named like a test of this setup. Its columns are: "
            f"{first_few(table.headings)}. The tests are: "
            f"{first_few([setup.network[test.name].label for test in setup.tests])}."
        )
    return Columns(findings, diagnoses, tuple(ignored))


def row_case(setup: Setup, columns: Columns, row: Row) -> RowCase:
    """An empty cell is a test not yet done. Raises a `WorkupError` that names the value at fault."""
    if row.fault:
        raise InvalidTable(row.fault)
    findings = [_finding(variable, row.cells[i]) for i, variable in columns.findings.items() if row.cells[i]]
    truth = {}
    for index, variable in columns.diagnoses.items():
        with suppress(InvalidFinding):  # the advice does not depend on it
            truth[variable.name] = _finding(variable, row.cells[index]).describe(variable.states)
    return RowCase(Case(setup).enter(*findings), truth)


def _sought(setup: Setup) -> set[str]:
    """The diagnoses, and any hypothesis that alone fixes one, unless they can be tested."""
    names = {*setup.losses.targets, *(condition.variable for condition in setup.conditions)}
    for variable in [setup.network[name] for name in names]:
        if len(variable.parents) == 1 and (variable.table.max(axis=-1) == 1).all():
            names.add(variable.parents[0])
    return names - set(setup.tests_by_name)


def _fitting(text: str, spellings: Sequence[Sequence[str]]) -> list[int]:
    """An exact name, which comes first in each entry, wins over looser matches."""
    exact = [i for i, own in enumerate(spellings) if text == own[0]]
    return exact or [i for i, own in enumerate(spellings) if key(text) in map(key, own)]


def _finding(variable: Variable, cell: str) -> Finding:
    spellings = list(zip(variable.states, variable.state_labels, strict=True))
    fitting = _fitting(cell, spellings)
    if not fitting and len(spellings) == 2:
        words = next((words for words in (YES, NO) if key(cell) in words), set())
        fitting = [i for i, own in enumerate(spellings) if key(own[1]) in words]
    if len(fitting) == 1:
        return Finding.result(variable, variable.states[fitting[0]])
    cause = f"“{cell}” is none of its results"
    if any(variable.ranges):
        try:
            return Finding.from_value(variable, parse_number(cell.removesuffix(variable.unit)))
        except WorkupError as error:
            cause = f"{error} It takes a number, or a result"
    raise InvalidFinding(f"{variable.label}: {cause} ({first_few(variable.state_labels)}).")
