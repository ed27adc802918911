"""What the wizard takes a table's columns for, until the user says otherwise."""

from dataclasses import dataclass, replace

from workup.learning.diagnosis import diagnosis_column
from workup.learning.hypotheses import (
    hypothesis_columns,
    personal_columns,
    with_hypotheses_as_rows,
)
from workup.learning.knowledge.layout import as_read, knowledge_columns, long_columns
from workup.learning.past_cases import group_column
from workup.learning.recipe import KINDS_OF_DIAGNOSES, Recipe, TableKind
from workup.learning.repairs.layout import has_costs, repair_layout
from workup.tables.counts import headed_like_counts, likely_counts
from workup.tables.identifiers import identifier_columns
from workup.tables.table import Table


@dataclass(frozen=True)
class Guesses:
    """They take a second on a large table, so a worker makes them. Columns are places in `headings`."""

    table: Table
    kind: TableKind
    headings: tuple[str, ...]
    """The table's own, unless it is read with its rows as columns."""
    target: int | None
    unused: frozenset[int]
    """Columns that are tests only if the user ticks them, such as identifiers and descriptions."""
    counts: tuple[int, ...] = ()
    """The columns that are headed like counts."""
    count: int | None = None
    group: int | None = None
    prior: int | None = None
    action: int | None = None
    is_long: bool = False
    """Whether the findings are named in a column, so that no column is a test."""
    repair: int | None = None
    of_repairs: frozenset[int] = frozenset()
    """The columns that name and describe repairs. They are never tests."""
    may_have_repairs: bool = False
    undecided: frozenset[str] = frozenset()
    """The headings of columns that are refused until the user ticks or unticks them."""

    @property
    def is_turned(self) -> bool:
        return self.headings != self.table.headings


def guesses_for(table: Table, kind: TableKind) -> Guesses:
    recipe, of_diagnoses = Recipe(kind), kind in KINDS_OF_DIAGNOSES
    if not of_diagnoses or (layout := repair_layout(table, recipe)) is None:
        return replace(_guesses(table, recipe), may_have_repairs=of_diagnoses and has_costs(table))
    rest, headings = _guesses(layout.rest, layout.recipe_for_rest(recipe)), layout.table.headings
    places = {i: headings.index(heading) for i, heading in enumerate(rest.headings) if heading in headings}
    target, prior, action = (
        None if i is None else places.get(i) for i in (rest.target, rest.prior, rest.action)
    )
    return Guesses(
        table,
        kind,
        headings,
        target,
        frozenset(places[i] for i in rest.unused if i in places).union(
            map(headings.index, layout.others.descriptions)
        ),
        prior=prior,
        action=action,
        is_long=rest.is_long,
        repair=layout.columns[0].names if layout.columns else None,
        of_repairs=layout.aside,
        may_have_repairs=True,
        undecided=frozenset(layout.others.chances),
    )


def _guesses(table: Table, recipe: Recipe) -> Guesses:
    kind = recipe.kind
    if kind == TableKind.KNOWLEDGE:
        read = as_read(table, recipe.target)
        found = knowledge_columns(read, recipe)
        return Guesses(
            table,
            kind,
            read.headings,
            found.diagnosis,
            frozenset(i for i in (*found.descriptions, found.prior, found.action) if i is not None),
            prior=found.prior,
            action=found.action,
            is_long=long_columns(read) is not None,
        )
    if kind == TableKind.HYPOTHESES:
        read = with_hypotheses_as_rows(table, recipe.target)
        columns = hypothesis_columns(read, recipe)
        described = columns.prior, columns.names, columns.target
        unused = (i for i in (*personal_columns(read), *columns.unused, *described) if i is not None)
        names = columns.target if columns.names is None else columns.names
        action = None if names == columns.target else columns.target
        return Guesses(
            table, kind, read.headings, names, frozenset(unused), prior=columns.prior, action=action
        )
    target, identifiers = diagnosis_column(table), frozenset(identifier_columns(table))
    if kind != TableKind.CASES:
        return Guesses(table, kind, table.headings, target, identifiers)
    counts, group = tuple(headed_like_counts(table)), group_column(table, recipe)
    return Guesses(
        table, kind, table.headings, target, identifiers, counts, likely_counts(table, counts), group
    )
