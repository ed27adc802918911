"""The rows of a table that can be scored: their true diagnoses, and how many cases each stands for."""

from dataclasses import dataclass

from workup.entry.rows import Columns, counting_column, match_columns
from workup.evaluation.diagnoses import Diagnoses
from workup.evaluation.results import Options
from workup.evaluation.truths import Truths, with_target_column
from workup.model.errors import InvalidFinding
from workup.model.labels import remark_on
from workup.model.setup import Setup
from workup.tables.counts import counts_in, on_counts
from workup.tables.table import Row, Table


@dataclass(frozen=True, eq=False)
class Cohort:
    table: Table
    """With the column of diagnoses headed as the setup knows it."""
    target: int
    count: int | None
    """The indices of those columns."""
    rows: tuple[Row, ...]
    """One for each case, so a counted row is repeated."""
    truths: tuple[int, ...]
    grouped: bool
    """Whether several of the table's diagnoses count as the condition, or as its absence."""
    left_out: dict[int, str]
    remarks: tuple[str, ...]


def cohort_of(setup: Setup, diagnoses: Diagnoses, table: Table, options: Options) -> Cohort:
    if options.target:
        table = with_target_column(setup, diagnoses, table, options.target)
    columns = match_columns(setup, table)
    truths = Truths(setup, diagnoses, table, columns, options.present)
    count = counting_column(setup, table, columns, options.count)
    rows, known, left_out = [], [], {}
    for row, times in zip(table.rows, counts_in(table, count), strict=True):
        if row.fault:
            left_out[row.number] = row.fault
            continue
        try:
            known += [truths.of(row)] * times
            rows += [row] * times
        except InvalidFinding as error:
            left_out[row.number] = str(error)
    remarks = [*table.remarks, *columns.remarks, *truths.remarks, *on_counts(table, count)]
    remarks += [*_on_tests(setup, columns), *columns.on_unused(table, count)]
    grouped = bool(truths.grouped)
    return Cohort(table, truths.column, count, tuple(rows), tuple(known), grouped, left_out, tuple(remarks))


def _on_tests(setup: Setup, columns: Columns) -> list[str]:
    found = [reader.variable.name for reader in columns.findings.values()]
    lacking = (setup.network[name].label for name in setup.tests_by_name if name not in found)
    given = (setup.network[name].label for name in found if name not in setup.tests_by_name)
    return [
        *remark_on("The table has no column for these tests, so they never have a result: {}.", lacking),
        *remark_on("Known from the start at no cost, as they are not tests: {}.", given),
    ]
