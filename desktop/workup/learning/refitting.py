"""Learns a model again from another table, and keeps its costs, rule, stop rules and labels."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

from workup.entry.checklists import with_results
from workup.entry.column_reader import ColumnReader, in_the_models_units
from workup.entry.rows import match_columns
from workup.inference.cancelling import checked
from workup.learning.from_table import build
from workup.learning.kept_settings import with_settings_kept
from workup.learning.recipe import ALL_COST_1, EVEN_ODDS, Built, Recipe, recipe_of
from workup.model.errors import InvalidFinding
from workup.model.labels import first_few, remark_on
from workup.model.rules import ThresholdRule
from workup.model.setup import Setup
from workup.tables.codes import with_model_codes
from workup.tables.counts import count_column
from workup.tables.identifiers import identifier_kind
from workup.tables.numbers import Stated
from workup.tables.patients import NO_GROUP
from workup.tables.spellings import categories, result_named
from workup.tables.table import InvalidTable, Table, key

_ON_DEFAULTS = (EVEN_ODDS, ALL_COST_1)
"""Remarks on what a refitted model takes from its setup instead."""


def refit(
    setup: Setup,
    table: Table,
    recipe: Recipe | None = None,
    add: Collection[str] = (),
) -> Built:
    """`recipe` takes the place of the stored one. Of the `new_columns`, only those in `add` become tests."""
    asked = _with_condition(setup, recipe or recipe_of(setup))
    table = _in_the_models_terms(setup, table, asked)
    if asked.target not in table.headings:
        raise InvalidTable(
            f"There is no column “{asked.target}”, which holds this model's diagnosis. "
            f"The columns are: {first_few(table.headings, most=40)}."
        )
    added = {table.headings[table.column(name)] for name in add}
    count = _count(table, asked)
    group = asked.group if asked.group in (NO_GROUP, *table.headings) else ""
    unused = [h for h in _unknown_columns(setup, table, count) if h not in added and h != group]
    left_out = [h for h in table.headings if key(h) in map(key, asked.leave_out) and h not in added]
    present, remarks = _present(table, asked)
    label = setup.network[asked.target].label
    doubted = [h for i, h in enumerate(table.headings) if h in added and identifier_kind(table, i)]
    confirmed = tuple(dict.fromkeys((*asked.add, *doubted)))
    fitted = replace(
        asked,
        present=present,
        count=count,
        leave_out=(*left_out, *unused),
        add=tuple(heading for heading in confirmed if heading in table.headings),
        group=group,
    )
    built = build(table, replace(fitted, condition=label))
    refitted, changes = with_settings_kept(setup, built.setup)
    assert refitted.training
    # A choice stays stored even if this table lacks its column. Unused columns are not stored as left
    # out, so that each refit remarks on them.
    leave_out = tuple(name for name in asked.leave_out if key(name) not in map(key, added))
    training = replace(refitted.training, present=asked.present, leave_out=leave_out, add=confirmed)
    training = replace(training, group=training.group or asked.group)
    remarks += remark_on(
        "A refit keeps what these repairs fix, and an update can learn it: {}.",
        (setup.network[heading].label for heading in unused if heading in setup.repairs),
    )
    unused = [heading for heading in unused if heading not in setup.repairs]
    remarks += remark_on(
        "Not used, as the model has no such test: {}. To make one a test, add it (--add).",
        (heading for heading in unused if heading not in left_out and not _identifies(table, heading)),
    )
    on_table = (remark for remark in built.remarks if remark not in _ON_DEFAULTS)
    return replace(built, setup=replace(refitted, training=training), remarks=(*changes, *remarks, *on_table))


def new_columns(setup: Setup, table: Table) -> list[str]:
    """The headings that could be tests, and that the model neither has nor left out."""
    recipe = recipe_of(setup)
    table = _in_the_models_terms(setup, table, recipe)
    unknown = _unknown_columns(setup, table, _count(table, recipe))
    settled = set(map(key, (*recipe.leave_out, recipe.group, *setup.repairs)))
    return [heading for heading in unknown if key(heading) not in settled and not _identifies(table, heading)]


def _identifies(table: Table, heading: str) -> bool:
    return bool(identifier_kind(table, table.headings.index(heading)))


def _with_condition(setup: Setup, recipe: Recipe) -> Recipe:
    """Takes the condition from the model, since another table could suggest the other diagnosis."""
    if recipe.present:
        return recipe
    target, shares = setup.network[recipe.target], recipe.prevalence
    condition = setup.rule.condition if isinstance(setup.rule, ThresholdRule) else None
    states = condition.states if condition and condition.variable == target.name else ()
    if set(shares) == {""} and setup.training and setup.training.prevalence == shares:
        # The rule may have changed since the build; the prior still shows whose prevalence it was.
        gaps = dict(zip(target.states, abs(target.cpt - shares[""]), strict=True))
        shares = {min((*states, *target.states), key=lambda state: gaps[state]): shares[""]}
    return replace(recipe, condition_state=states[0] if len(states) == 1 else "", prevalence=shares)


def _count(table: Table, recipe: Recipe) -> str:
    """The recipe's column of counts, or an empty name if this table lacks it."""
    with suppress(InvalidTable):
        count_column(table, recipe.count)
        return recipe.count
    return ""


def _unknown_columns(setup: Setup, table: Table, count: str) -> list[str]:
    """The headings that name no variable, or a repair, apart from a named or likely column of counts."""
    known = {variable.name for variable in setup.network.visible if not variable.repair}
    unknown = [i for i, heading in enumerate(table.headings) if heading not in known]
    counts = count_column(table, count, unknown)
    return [table.headings[i] for i in unknown if i != counts]


def _present(table: Table, recipe: Recipe) -> tuple[tuple[str, ...], list[str]]:
    """The diagnoses that count as present and that the table has, and remarks on the others."""
    cells = table.cells(table.headings.index(recipe.target))
    found = {name: result for name in recipe.present if (result := result_named(name, cells)) is not None}
    if not found:
        return recipe.present, []
    absent = (name for result, name in categories(cells).items() if result not in found.values())
    gone = (name for name in recipe.present if name not in found)
    return tuple(found), remark_on("No case has {}.", gone) + remark_on("Counted as absent: {}.", absent)


def _in_the_models_terms(setup: Setup, table: Table, recipe: Recipe) -> Table:
    """The table with the model's names for headings and results, so that their settings still apply."""
    table = with_model_codes(table, setup)
    table = with_results(table, match_columns(setup, table).findings)
    readers = match_columns(setup, table).readers
    table = in_the_models_units(table, readers)
    headings = tuple(readers[i].variable.name if i in readers else h for i, h in enumerate(table.headings))
    spellings = {
        i: _spellings(table, i, reader)
        for i, reader in checked(readers.items())
        if not any(reader.variable.ranges) and not (recipe.present and headings[i] == recipe.target)
    }
    if not any(spellings.values()):
        return replace(table, headings=headings)
    rows = (
        replace(row, cells=tuple(spellings.get(i, {}).get(cell, cell) for i, cell in enumerate(row.cells)))
        for row in checked(table.rows)
    )
    return replace(table, headings=headings, rows=tuple(rows))


def _spellings(table: Table, column: int, reader: ColumnReader) -> dict[str, str]:
    """The model's state for each cell that gives one, as `Stated`, so that "unknown" or 9 stays a state."""
    variable, states = reader.variable, dict[str, str]()
    unlabelled = ColumnReader(table, column, replace(variable, state_labels=()))
    for cell, row in {row.cells[column]: row for row in table.rows}.items():
        for one in (unlabelled, reader):
            with suppress(InvalidFinding):  # a new result
                if cell and (finding := one.finding(row)):
                    states[cell] = Stated(finding.describe(variable.states))
    return states
