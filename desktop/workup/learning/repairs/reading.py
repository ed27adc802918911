"""Reads a table's repairs, and adds them to the model that its other columns made."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from workup.formats.limits import TableAllowance
from workup.learning.cost_cells import in_one_unit, minutes_at, money_at, states_time_unit
from workup.learning.knowledge.cells import read_shares
from workup.learning.knowledge.columns import cost_row
from workup.learning.knowledge.figures import FLOOR_HEADING
from workup.learning.knowledge.headings import FAULT, names_column
from workup.learning.recipe import ALL_COST_1, Built, OnDefaultCosts, OnUnpricedMistakes, Recipe
from workup.learning.repairs.giving_up import with_default_give_up
from workup.learning.repairs.layout import RepairColumns, RepairLayout, columns_of_parts, has_costs
from workup.model.labels import remark_on, tidy
from workup.model.network import Variable
from workup.model.repairs import repair_variable, with_repairs
from workup.model.roles import Test
from workup.model.rules import MostProbableRule
from workup.model.setup import Setup, StopRules
from workup.tables.columns import on_unused
from workup.tables.headings import is_figure
from workup.tables.table import DASHES, InvalidTable, OnReading, Row, Table, key

ONE_CAUSE = "One fault is at work, and a repair that fails leaves everything as it was."
ONE_DIAGNOSIS = "One diagnosis is at work, and a treatment that fails leaves everything as it was."
ALWAYS_FIXES = "Where the table does not say how often a repair works, it is taken to work every time."

_NO_REPAIR = re.compile(r"|none|no( repair| fix| action)?|not repairable|unknown|tbd|tbc")
_DITTO = re.compile(r"[\"”〃]|''|ditto|same|(same |see )?(as )?above")
_BARE_VERB = re.compile(r"replace|renew|repair|swap|change|clean|adjust|tighten|overhaul|(re)?calibrate")
"""Such a repair is done to the part in its own row, and so is another repair in each."""


class _Entry(NamedTuple):
    """One repair in one row."""

    row: Row
    columns: RepairColumns
    cause: str
    name: str


@dataclass
class _Repair:
    first: _Entry
    fixes: dict[str, tuple[float, Row]] = field(default_factory=dict)
    amounts: dict[str, tuple[float, Row]] = field(default_factory=dict)
    """Its `cost` and `harm`, each with the first row that gives it."""
    times: set[float] = field(default_factory=set)


def with_repairs_of(layout: RepairLayout, built: Built, recipe: Recipe) -> Built:
    """`built` is the model of `layout.rest`."""
    table = layout.table
    used = set().union(*(one.all for one in layout.columns))
    remarks = [*layout.others.remarks, *on_unused(table, sorted(layout.aside - used))]
    if not layout.columns:
        return replace(built, remarks=(*built.remarks, *remarks))
    setup, cause = built.setup, built.setup.network[built.setup.diagnosis or ""]
    if all(name == f"Row {number}" for number, name in built.diagnosis_by_row.items()):
        _refuse_repeated_names(layout)
    entries = list(_entries(layout, built.diagnosis_by_row))
    if not entries:
        raise InvalidTable(f"No row names a repair under “{table.headings[layout.columns[0].names]}”.")
    chances, on_chances = _chances(table, entries)
    highest = 1 - float(cause.entered.get(FLOOR_HEADING, 0))
    repairs = _repairs(table, entries, [min(1.0 if math.isnan(p) else p, highest) for p in chances])
    if setup.class_variable:
        remarks.append(f"With repairs, nothing is decided about “{setup.class_variable.label}”.")
    give_up, last_resort = _last_resort(layout, recipe)
    causes, cures, assumed = (
        ("diagnoses", "treatments", ONE_DIAGNOSIS)
        if layout.are_treatments
        else ("faults", "repairs", ONE_CAUSE)
    )
    counted = f"{len(cause.states):,} {causes}"
    setup = replace(
        _troubleshooter(
            setup, cause, repairs, StopRules(rule="fixed", give_up=give_up or 0, last_resort=last_resort)
        ),
        description=f"Built from a table of {counted} and their {cures}.",
        population=f"Cases with exactly one of the {counted}.",
        cost_unit=layout.cost_unit,
        caveats=(*setup.caveats, assumed, *[ALWAYS_FIXES] * any(map(math.isnan, chances))),
    )
    own = [one for one in built.remarks if not isinstance(one, OnUnpricedMistakes | OnDefaultCosts)]
    remarks = [*_on_costs(layout, setup), *_on_repairs(layout, cause, repairs), *on_chances, *own, *remarks]
    built = replace(built, setup=setup, remarks=tuple(remarks), urgency=())
    return with_default_give_up(built) if give_up is None else built


def on_unread_repairs(table: Table, layout: RepairLayout | None, recipe: Recipe) -> list[str]:
    """What a table lacks that has repairs but no costs, or the reverse. Nothing if the user chose so."""
    if recipe.repair or (layout and layout.columns):
        return []
    if layout is None:
        hint = "To plan repairs at the table's costs, choose the column that names them (--repair)."
        return [hint] * (names_column(table, FAULT) is not None and has_costs(table))
    if layout.aside & set(map(layout.table.column, recipe.leave_out)):
        return []
    return [
        f"The repairs under “{layout.table.headings[min(layout.aside)]}” have no costs. To plan them, add a "
        "column headed Repair cost, or choose their column to take each as costing 1 (--repair)."
    ]


def _refuse_repeated_names(layout: RepairLayout) -> None:
    seen: dict[str, Row] = {}
    for row in (one for one in layout.table.rows if one.number not in layout.continued):
        if (name := row.cells[layout.causes]) and (first := seen.setdefault(key(name), row)) is not row:
            cause = f"“{name}” is also in row {first.number}. To add a repair, leave the other cells empty."
            raise layout.table.error(row, layout.causes, cause)


def _entries(layout: RepairLayout, diagnoses: Mapping[int, str]) -> Iterator[_Entry]:
    table = layout.table
    rows = {row.number: row for row in table.rows}
    parts = columns_of_parts(table)
    for columns in layout.columns:
        above = ""
        for row in table.rows:
            first = rows[layout.continued.get(row.number, row.number)]
            if (cause := diagnoses.get(first.number)) is None:
                continue
            text = str(row.cells[columns.names])
            text = above = above if _DITTO.fullmatch(key(text)) else text
            if text in DASHES or _NO_REPAIR.fullmatch(key(text)):
                priced = (i for i in columns.costs if _is_filled(row, i) and money_at(table, row, i))
                if not row.as_written(columns.names) and any(True for _ in priced):
                    raise table.error(
                        row, columns.names, "This row has a cost. Name its repair, or write “none”."
                    )
                continue
            if columns.names in parts:
                text = f"Replace {text}"
            elif _BARE_VERB.fullmatch(key(text)):
                part = next(filter(None, (first.cells[i] for i in parts)), "")
                text = f"{text.rstrip('.')} {part}" if part else f"{text.rstrip('.')} ({cause})"
            yield _Entry(row, columns, cause, text.removesuffix("."))


def _is_filled(row: Row, column: int | None) -> bool:
    return column is not None and row.cells[column] not in ("", *DASHES)


def _chances(table: Table, entries: Sequence[_Entry]) -> tuple[list[float], list[str]]:
    """NaN where the table gives none."""
    chances, remarks = list[float](), list[str]()
    for columns in dict.fromkeys(entry.columns for entry in entries):
        rows, column = [entry.row for entry in entries if entry.columns == columns], columns.chance
        if column is None:
            chances += [math.nan] * len(rows)
            continue
        shares = read_shares(
            # A cell that says "not known" has been emptied, but must not count as a certain fix.
            [
                [
                    "" if row.as_written(column) in DASHES else row.cells[column] or row.as_written(column)
                    for row in rows
                ]
            ],
            lambda _, place, cause: table.error(rows[place], column, cause),  # noqa: B023
            ["%" in table.headings[column]],
        )
        chances += shares.values[0].tolist()
        remarks += [OnReading(f"In “{table.headings[column]}”: {remark}") for remark in shares.remarks]
    return chances, remarks


def _repairs(table: Table, entries: Sequence[_Entry], chances: Sequence[float]) -> list[_Repair]:
    """Rows that name the same repair share it. One of them is enough to give its cost."""
    repairs: dict[str, _Repair] = {}
    for entry, chance in zip(entries, chances, strict=True):
        row, columns, cause, name = entry
        repair = repairs.setdefault(key(name), _Repair(entry))
        earlier, where = repair.fixes.setdefault(cause, (chance, row))
        if earlier != chance:
            clash = f"Row {where.number} gives “{name}” another chance of fixing “{cause}”. Keep one."
            raise table.error(row, columns.names if columns.chance is None else columns.chance, clash)
        for what, places in (("cost", columns.costs), ("harm", (columns.harm,))):
            if filled := [i for i in places if i is not None and _is_filled(row, i)]:
                amount = math.fsum(money_at(table, row, i) for i in filled)
                earlier, where = repair.amounts.setdefault(what, (amount, row))
                if not math.isclose(earlier, amount):
                    clash = (
                        f"“{name}” has a {what} of {amount:,.9g} here, and of {earlier:,.9g} in row "
                        f"{where.number}. Give it one {what}, or give different repairs different names."
                    )
                    raise table.error(row, filled[0], clash)
        if columns.takes is not None and _is_filled(row, columns.takes):
            repair.times.add(minutes_of_repair(table, row, columns.takes))
    are_priced = any(entry.columns.costs for entry in entries)
    for repair in repairs.values():
        if are_priced and "cost" not in repair.amounts:
            row, columns, _, name = repair.first
            column = next(iter(columns.costs), columns.names)
            raise table.error(row, column, f"“{name}” has no cost. Give one, or 0 if it is free.")
    return list(repairs.values())


def minutes_of_repair(table: Table, row: Row, column: int) -> float:
    return minutes_at(table, row, column, _time_unit(table, column))


def on_time_units(table: Table, columns: Sequence[RepairColumns]) -> list[str]:
    return [
        OnReading(f"Times in “{table.headings[i]}” are read as {_time_unit(table, i)}.")
        for i in (one.takes for one in columns)
        if i is not None and not states_time_unit(table, i)
    ]


def _time_unit(table: Table, column: int) -> str:
    """The unit of figures that state none. Times to repair and labour are quoted in hours."""
    return "hours" if re.search("mttr|labou?r|hours", key(table.headings[column])) else "minutes"


def _troubleshooter(setup: Setup, cause: Variable, repairs: Sequence[_Repair], stop: StopRules) -> Setup:
    """The decision becomes the likeliest cause, since repairs depend on that and not on its class."""
    classes = setup.class_variable.name if setup.class_variable else None
    kept = [one for one in setup.network if one.name != classes]
    taken, allowance = {key(one.name) for one in kept}, TableAllowance()
    variables, tests = [], []
    for repair in repairs:
        label = repair.first.name
        name = f"{label} (repair)" if key(label) in taken else label
        allowance.claim(name, (len(cause.states), 2))
        fixes = {state: chance for state, (chance, _) in repair.fixes.items()}
        variables.append(replace(repair_variable(name, cause, fixes), label=tidy(name), short_label=""))
        amounts = {what: amount for what, (amount, _) in repair.amounts.items()}
        tests.append(
            Test(
                name,
                amounts.get("cost", 1.0),
                harm=amounts.get("harm", 0.0),
                takes=max(repair.times, default=0.0),
            )
        )
    return replace(
        setup,
        network=with_repairs(setup.network.with_only(kept), variables),
        rule=MostProbableRule(cause.name),
        tests=(*setup.tests, *tests),
        stop=stop,
        must_not_miss=tuple(one for one in setup.must_not_miss if one.condition.variable == cause.name),
    )


def _last_resort(layout: RepairLayout, recipe: Recipe) -> tuple[float | None, str]:
    """Its cost and its instruction: the recipe's, or else those of the table's own row for it."""
    cost, text, columns = None, layout.last_resort_words, layout.columns[0]
    if row := layout.last_resort:
        if is_figure(text):
            cause = "Say here what to do on giving up, and put its cost with those of the repairs."
            raise layout.table.error(row, columns.names, cause)
        amounts = [money_at(layout.table, row, i) for i in columns.costs if _is_filled(row, i)]
        cost = math.fsum(amounts) if amounts else None
    return cost if recipe.give_up is None else recipe.give_up, recipe.last_resort or text


def with_plain_costs(layout: RepairLayout) -> RepairLayout:
    """The layout with the costs of repairs and tests as plain numbers in its `cost_unit`."""
    columns = [i for one in layout.columns for i in (*one.costs, one.harm) if i is not None]
    table, unit = in_one_unit(layout.table, columns, cost_row(layout.table, layout.causes))
    last = layout.last_resort and next(row for row in table.rows if row.number == layout.last_resort.number)
    return replace(layout, table=table, last_resort=last, cost_unit=unit)


def _on_costs(layout: RepairLayout, setup: Setup) -> list[str]:
    costs = [test.cost for test in setup.tests if test.name not in setup.repairs]
    remarks: list[str] = [ALL_COST_1] * (set(costs) == {1})
    if not any(one.costs for one in layout.columns):
        remarks.append(OnDefaultCosts("Every repair costs 1 until its cost is set."))
    for columns in layout.columns:
        if len(columns.costs) > 1:
            added = " and ".join(f"“{layout.table.headings[i]}”" for i in columns.costs)
            remarks.append(OnReading(f"A repair costs the sum of {added}."))
    return remarks


def _on_repairs(layout: RepairLayout, cause: Variable, repairs: Sequence[_Repair]) -> list[str]:
    mended = {state for repair in repairs for state, (chance, _) in repair.fixes.items() if chance}
    return [
        *remark_on(
            "No repair fixes these, so they end in giving up: {}.",
            (cause.label_of(state) for state in cause.states if state not in mended),
        ),
        *remark_on("These rows add a repair to a fault above them: {}.", map(str, layout.continued)),
        *remark_on(
            "These repairs have several times, and take the longest: {}.",
            (repair.first.name for repair in repairs if len(repair.times) > 1),
        ),
        *on_time_units(layout.table, layout.columns),
    ]
