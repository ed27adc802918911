"""The rows of a table as states of a network's variables, with equal rows grouped."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from workup.entry.column_reader import ColumnReader
from workup.entry.rows import Columns, counting_column, match_columns
from workup.evaluation.diagnoses import diagnoses_of
from workup.evaluation.truths import Truths
from workup.inference.cancelling import checkpoint
from workup.inference.engine import Inference
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Floats, Indices
from workup.model.errors import InvalidFinding
from workup.model.labels import first_few
from workup.model.network import Network
from workup.model.setup import Setup
from workup.tables.counts import counts_in, on_counts
from workup.tables.table import Row, Table

_IMPOSSIBLE = "Its values together are impossible under the model."
_MOST_CAUSES = 10


@dataclass(frozen=True, eq=False)
class NewCases:
    names: tuple[str, ...]
    """The variables that the table has columns for."""
    results: Indices
    """State indices or `NOT_DONE`, shaped (different rows, names)."""
    times: Floats
    """How many cases each of those stands for."""
    left_out: dict[int, str]
    """Why, by the row's number."""
    columns: Columns
    count: str
    """The heading of the column that counts cases, if one does."""
    remarks: tuple[str, ...]


def new_cases(setup: Setup, table: Table, count: str = "") -> NewCases:
    """Cells are read as `batch` reads them, and the diagnoses too."""
    columns = match_columns(setup, table, diagnoses_suffice=True)
    readers = columns.readers
    names = tuple(reader.variable.name for reader in readers.values())
    counter = counting_column(setup, table, columns, count)
    grouped, remarks = _grouped_diagnoses(setup, table, columns)
    skipped: dict[str, list[str]] = defaultdict(list)

    def state(row: Row, column: int, reader: ColumnReader) -> int:
        if (known := grouped.get((column, row.cells[column]))) is not None:
            return known
        try:
            finding = reader.finding(row)
        except InvalidFinding as error:
            skipped[str(error)].append(str(row.number))
            return NOT_DONE
        return NOT_DONE if finding is None or finding.state_index is None else finding.state_index

    counts = counts_in(table, counter)
    left_out = {row.number: row.fault for row in table.rows if row.fault}
    equal: dict[tuple[int, ...], list[tuple[int, int]]] = defaultdict(list)
    for row, times in zip(table.rows, counts, strict=True):
        checkpoint()
        if times and not row.fault:
            equal[tuple(state(row, *pair) for pair in readers.items())].append((row.number, times))
    results = np.array(list(equal), dtype=np.intp).reshape(len(equal), len(names))
    faults = _faults(setup.network, names, results)
    for fault, rows in zip(faults, equal.values(), strict=True):
        left_out |= {number: fault for number, _ in rows if fault}
    usable = np.array([not fault for fault in faults], dtype=bool)
    totals = np.array([sum(times for _, times in rows) for rows in equal.values()], dtype=float)
    remarks += [*table.remarks, *(remark for reader in readers.values() for remark in reader.remarks)]
    remarks += [*on_counts(table, counter), *_on_skipped(skipped), *columns.on_unused(table, counter)]
    heading = "" if counter is None else table.headings[counter]
    in_order = dict(sorted(left_out.items()))
    return NewCases(names, results[usable], totals[usable], in_order, columns, heading, tuple(remarks))


def _grouped_diagnoses(
    setup: Setup, table: Table, columns: Columns
) -> tuple[dict[tuple[int, str], int], list[str]]:
    """The state for a column's cell, where the model was built with several diagnoses counted as present."""
    training = setup.training
    recorded = {reader.variable.name for reader in columns.diagnoses.values()}
    if not (training and training.present and training.target in recorded):
        return {}, []
    diagnoses = diagnoses_of(setup)
    truths = Truths(setup, diagnoses, table, columns, ())
    states = {diagnoses.index_of(state): i for i, state in enumerate(diagnoses.target.states)}
    return {(truths.column, cell): states[truth] for cell, truth in truths.grouped.items()}, truths.remarks


def _faults(network: Network, names: tuple[str, ...], results: Indices) -> list[str]:
    """For each row, why it cannot be used; empty if it can."""
    if not len(results):
        return []
    possible = Inference(network).over_partial_results([names[:1]], names).solve(results)[1] > -np.inf
    faults = ["" if one else _IMPOSSIBLE for one in possible]
    known = results != NOT_DONE
    for decision in (variable for variable in network if variable.decision):
        depends = known[:, np.isin(names, list(network.downstream(decision.name)))].any(axis=1)
        for row in np.flatnonzero(depends & ~known[:, np.isin(names, decision.name)].any(axis=1)):
            faults[row] = f"Its results depend on the decision {decision.label}, which it does not give."
    return [fault if given.any() else "It has no values." for fault, given in zip(faults, known, strict=True)]


def _on_skipped(skipped: Mapping[str, list[str]]) -> list[str]:
    notes = [
        f"Taken as missing in row{'s' * (len(rows) > 1)} {first_few(rows)}: {cause}"
        for cause, rows in skipped.items()
    ]
    more = len(notes) - _MOST_CAUSES
    return notes[:_MOST_CAUSES] + [f"Other values that are taken as missing: {more:,}."] * (more > 0)
