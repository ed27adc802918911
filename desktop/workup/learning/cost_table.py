"""A setup's costs from a table with one row for each test."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from workup.entry.rows import variables_named
from workup.model.labels import first_few, remark_on
from workup.model.network import Network
from workup.model.roles import Test
from workup.model.setup import Setup
from workup.tables.columns import amount_at, find
from workup.tables.numbers import CURRENCY, parse_quantity, quantity_in
from workup.tables.table import InvalidTable, Row, Table, key

_MINUTES = {"m|mins?|minutes?|mm:ss": 1, "h|hrs?|hours?|hh?:mm(?::ss)?": 60, "d|days?": 1440}
_CLOCK = re.compile(r"(\d{1,4}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(?: ?h)?", re.ASCII)
TIME_UNIT = rf"( in)?( \[?({'|'.join(_MINUTES)})\]?)?"
_HEADINGS = {
    "name": "tests?|(test )?name|variable|finding|investigation|label|item",
    "cost": "(unit |test |own )?(costs?|prices?|fee)( per test| in)?",
    "shares": "shares( the cost| with)?|shared( with)?",
    "shared_cost": "shared (costs?|price)( in)?",
    "harm": "harm",
    "takes": f"(takes|time|turnaround( time)?|duration){TIME_UNIT}|minutes",
    "group": "group",
}
_SIGNS = {"usd": "$", "eur": "€", "gbp": "£"}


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
    amounts = (columns[part] for part in ("cost", "shared_cost", "harm") if part in columns)
    currency = currency_in(text for i in amounts for text in (table.headings[i], *table.cells(i)))
    if unit and currency and currency_sign(unit) != currency:
        remarks.append(f"The table is in {currency} and the setup in {unit}. Nothing was converted.")
    return Costs(tuple(changed), shared, currency, (*remarks, *table.remarks))


def _columns(table: Table) -> dict[str, int]:
    columns = {part: i for part, pattern in _HEADINGS.items() if (i := find(table, pattern)) is not None}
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


def money_at(table: Table, row: Row, column: int) -> float:
    if key(row.cells[column]) == "free":
        return 0.0
    if "%" in row.cells[column]:
        raise table.error(row, column, f"“{row.cells[column]}” is a percentage, not an amount.")
    return amount_at(table, row, column)


def minutes_at(table: Table, row: Row, column: int, usual: str = "minutes") -> float:
    """`usual` is the unit where neither the cell nor its heading states one.

    1:30 is hours and minutes, unless the heading says minutes.
    """
    if clock := _CLOCK.fullmatch(cell := row.cells[column]):
        minutes = 60 * int(clock[1]) + int(clock[2]) + float(clock[3] or 0) / 60
        is_short = not clock[3] and "h" not in cell and in_minutes(table.headings[column]) == 1
        return minutes / 60 if is_short else minutes
    value, bound, unit = table.parse(row, column, parse_quantity)
    factor = in_minutes(unit) if unit else in_minutes(table.headings[column]) or in_minutes(usual)
    if bound or value < 0 or factor is None:
        raise table.error(row, column, f"“{row.cells[column]}” is not a time, such as 30 min, 2 h or 1 day.")
    return value * factor


def states_time_unit(table: Table, column: int) -> bool:
    """Whether the heading does, or else every figure."""
    figures = filter(None, map(quantity_in, table.cells(column)))
    return bool(in_minutes(table.headings[column])) or all(figure.unit for figure in figures)


def in_minutes(text: str) -> int | None:
    """The unit of time that the text ends in."""
    said = key(text).rpartition(" ")[2].strip("[]")
    return next((n for pattern, n in _MINUTES.items() if re.fullmatch(pattern, said)), None)


def currency_in(texts: Iterable[str]) -> str:
    """The one that headings and cells show, or none. Refuses a mix."""
    signs = set()
    for text in texts:
        figure = quantity_in(text)
        signs |= {figure.unit} if figure else set(re.findall(CURRENCY, key(text)))
    found = sorted({currency_sign(sign) for sign in signs if re.fullmatch(CURRENCY, sign, re.I)})
    if len(found) > 1:
        raise InvalidTable(f"The costs mix {' and '.join(found)}. Give them in one currency.")
    return "".join(found)


def currency_sign(currency: str) -> str:
    """One spelling for each currency. Any other unit stays as it is."""
    known = re.fullmatch(CURRENCY, currency, re.I)
    return _SIGNS.get(currency.lower(), currency.upper()) if known else currency
