"""A setup's costs from a table with one row for each test."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from workup.entry.rows import variables_named
from workup.learning.cost_cells import TIME_UNIT, in_one_unit, minutes_at, money_at, without_units
from workup.model.labels import first_few, remark_on
from workup.model.network import Network
from workup.model.roles import Test
from workup.model.setup import Setup
from workup.tables.columns import find
from workup.tables.table import InvalidTable, Row, Table

_HEADINGS = {
    "name": "tests?|(test )?name|variable|finding|investigation|label|item",
    "cost": "(unit |test |own )?(costs?|prices?|fee)( per test| in)?",
    "shares": "shares( the cost| with)?|shared( with)?",
    "shared_cost": "shared (costs?|price)( in)?",
    "harm": "harm",
    "takes": f"(takes|time|turnaround( time)?|duration){TIME_UNIT}|minutes",
    "group": "group",
}


@dataclass(frozen=True)
class Costs:
    tests: tuple[Test, ...]
    """All that were given, changed or not."""
    shared_costs: dict[str, float] = field(default_factory=dict)
    """Those that the table prices."""
    currency: str = ""
    remarks: tuple[str, ...] = ()


def with_costs(setup: Setup, table: Table) -> tuple[Setup, tuple[str, ...]]:
    """The setup with the table's costs, and remarks on what was not matched."""
    costs = read_costs(table, setup.network, setup.tests, list(setup.shared_costs), setup.cost_unit)
    shared = {**setup.shared_costs, **costs.shared_costs}
    in_use = {test.shares: shared[test.shares] for test in costs.tests if test.shares}
    unit = setup.cost_unit or costs.currency
    return replace(setup, tests=costs.tests, shared_costs=in_use, cost_unit=unit), costs.remarks


def read_costs(
    table: Table, network: Network, tests: Sequence[Test], priced: Sequence[str] = (), unit: str = ""
) -> Costs:
    """`priced` names the shared costs that already have an amount, and `unit` is that of the costs so far."""
    table.require_sound_rows()
    columns = _columns(table)
    amounts = [columns[part] for part in ("cost", "shared_cost", "harm") if part in columns]
    table, currency = in_one_unit(table, amounts, preferred=unit)
    rows, unknown = _rows_by_test(table, columns, network, [test.name for test in tests])
    shared = _shared_costs(table, columns, list(rows.values()), priced)
    changed = [replace(t, **_keys(table, columns, rows[t.name])) if t.name in rows else t for t in tests]
    costed = {name for name, row in rows.items() if row.cells[columns["cost"]]}
    remarks = [
        f"Costs for {len(costed):,} of {len(tests):,} tests are from {table.name}.",
        *remark_on("No test has these names, so their costs are not used: {}.", unknown),
        *remark_on(
            "These keep their cost: {}.", (network[t.name].label for t in tests if t.name not in costed)
        ),
        *remark_on(
            "These columns of costs are not used: {}.",
            (heading for i, heading in enumerate(table.headings) if i not in columns.values()),
        ),
    ]
    if unit and currency and unit != currency:
        remarks.append(f"The table is in {currency} and the setup in {unit}. Nothing was converted.")
    return Costs(tuple(changed), shared, currency, (*remarks, *table.remarks))


def _columns(table: Table) -> dict[str, int]:
    headed = without_units(table) if find(table, _HEADINGS["cost"]) is None else table
    columns = {part: i for part, pattern in _HEADINGS.items() if (i := find(headed, pattern)) is not None}
    if "cost" not in columns or columns.setdefault("name", 0) == columns["cost"]:
        raise InvalidTable(
            "A table of costs needs a column of tests, and one headed “cost”. "
            f"The columns are: {first_few(table.headings)}."
        )
    return columns


def _rows_by_test(
    table: Table, columns: dict[str, int], network: Network, tests: list[str]
) -> tuple[dict[str, Row], list[str]]:
    """Each test's row, and the names that are no test's."""
    rows: dict[str, Row] = {}
    unknown, column = [], columns["name"]
    for row in table.rows:
        written = row.as_written(column)
        named = [variable.name for variable in variables_named(written, network) if variable.name in tests]
        if len(named) > 1:
            raise table.error(
                row, column, f"“{written}” could be any of {first_few(named)}. Use one of those."
            )
        if not named:
            unknown.append(written or f"row {row.number}")
        elif _keys(table, columns, first := rows.setdefault(named[0], row)) != _keys(table, columns, row):
            raise table.error(row, column, f"“{written}” is in row {first.number} too, with other values.")
    if not rows:
        raise InvalidTable(
            f"No row names a test of this model. The table has: {first_few(unknown)}. "
            f"The tests are: {first_few([network[name].label for name in tests])}."
        )
    return rows, unknown


def _keys(table: Table, columns: dict[str, int], row: Row) -> dict[str, Any]:
    """An empty amount leaves the test's own. An empty name of a group or a shared cost means none."""
    readers = {"cost": money_at, "harm": money_at, "takes": minutes_at}
    return {part: row.cells[columns[part]] for part in ("shares", "group") if part in columns} | {
        part: read(table, row, columns[part])
        for part, read in readers.items()
        if part in columns and row.cells[columns[part]]
    }


def _shared_costs(
    table: Table, columns: dict[str, int], rows: list[Row], priced: Sequence[str]
) -> dict[str, float]:
    names, amounts = columns.get("shares"), columns.get("shared_cost")
    shared: dict[str, float] = {}
    for row in table.rows:
        if amounts is None or not row.cells[amounts]:
            continue
        name, amount = "" if names is None else row.cells[names], money_at(table, row, amounts)
        if amount and not name:
            raise table.error(row, amounts, "Name what is shared, in a column headed “shares”.")
        if name and shared.setdefault(name, amount) != amount:
            raise table.error(row, amounts, f"“{name}” costs {shared[name]:g} in an earlier row.")
    for row in rows:
        if names is not None and (name := row.cells[names]) and name not in (*shared, *priced):
            raise table.error(row, names, f"Give the amount of “{name}”, in a column headed “shared cost”.")
    return shared
