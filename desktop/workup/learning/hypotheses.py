"""A model from one row per hypothesis: the equivalence class problem of Golovin, Krause and Ray."""

from collections.abc import Sequence

import numpy as np

from workup.formats.limits import TableAllowance
from workup.learning.recipe import Built, Recipe
from workup.model.arrays import Floats
from workup.model.errors import TooLarge
from workup.model.labels import first_few, remark_on
from workup.model.network import Network, Variable
from workup.model.roles import Test
from workup.model.rules import MostProbableRule
from workup.model.setup import Setup
from workup.tables.columns import amount_at, diagnoses_in, diagnosis_labels, find, label_of, names_rows
from workup.tables.identifiers import NAMES, holds_names, on_identifiers, personal_data
from workup.tables.spellings import categories, codes
from workup.tables.table import InvalidTable, Row, Table, heads_costs, key

MOST_HYPOTHESES = 10_000
MOST_RESULTS = 50

_NAME = "hypothes[ie]s"
_CLASS = "(equivalence )?class|decision|diagnosis|action|group"

_PRIOR = "priors?( probability)?"


def has_hypotheses(table: Table) -> bool:
    return find(table, _NAME) is not None or None not in (find(table, _PRIOR), find(table, _CLASS))


def class_column(table: Table) -> int:
    """Without a column of classes, each hypothesis forms a class."""
    return next((i for i in (find(table, _CLASS), find(table, _NAME)) if i is not None), 0)


def personal_columns(table: Table) -> dict[int, str]:
    """What each column holds that is about people. Codes and sentences are ordinary results here."""
    kinds = {column: personal_data(table, column) for column in range(len(table.headings))}
    # Hypotheses may be named after people, and a first column headed Name holds theirs.
    named = {find(table, _CLASS), find(table, _NAME)}
    if key(table.headings[0]) == "name" and not holds_names(table.cells(0)):
        named.add(0)
    return {column: kind for column, kind in kinds.items() if kind and (kind != NAMES or column not in named)}


def from_hypotheses(table: Table, recipe: Recipe) -> Built:
    target = table.column(recipe.target) if recipe.target else class_column(table)
    prior, names = find(table, f"{_PRIOR}|probability|weight"), find(table, _NAME)
    if names is None and prior != 0 and (names_rows(table.headings[0]) or _all_differ(table.cells(0))):
        names = 0
    left_out, added = set(map(table.column, recipe.leave_out)), set(map(table.column, recipe.add))
    personal = {i: kind for i, kind in personal_columns(table).items() if i not in left_out | added}
    if personal.pop(target, "") and not recipe.target:
        raise InvalidTable(
            f"“{table.headings[target]}” would be taken for the classes, but seems to identify people. "
            f"Choose the column of classes (--target) from: {first_few(table.headings, most=40)}."
        )
    left_out |= personal.keys()
    costs = next((row for row in table.rows if heads_costs(row.cells[names or 0])), None)
    rows = [row for row in table.rows if row is not costs]
    if len(rows) > MOST_HYPOTHESES:
        raise TooLarge(f"The table has {len(rows):,} hypotheses, and the limit is {MOST_HYPOTHESES:,}.")
    for row in rows:
        if not row.cells[target]:
            raise table.error(row, target, "The hypothesis has no class.")
    classes = diagnoses_in(table, target, rows)
    root = table.headings[names] if names is not None and names != target else "Hypothesis"
    while root in (heading for i, heading in enumerate(table.headings) if i != names or i == target):
        root += " (row)"
    priors, remarks = _priors(table, rows, None if prior in left_out else prior)
    label = recipe.condition or label_of(table.headings[target])
    variables = [
        Variable(root, _names(table, rows, None if names in (target, *left_out) else names), (), priors),
        Variable(
            table.headings[target],
            tuple(classes.values()),
            (root,),
            _results(rows, target, classes),
            label,
            state_labels=diagnosis_labels(label, classes.values()),
        ),
    ]
    skipped = {names, target, prior, *left_out}
    allowance = TableAllowance()
    tests, constant, open_ended = [], [], []
    for column, heading in enumerate(table.headings):
        if column in skipped:
            continue
        results = categories(row.cells[column] for row in rows)
        if len(results) < 2:
            constant.append(heading)
            continue
        if len(results) > MOST_RESULTS:
            raise InvalidTable(
                f"The column “{heading}” has {len(results):,} different results, and a test can have "
                f"{MOST_RESULTS}. Group them, or leave the column out."
            )
        allowance.claim(heading, (len(rows), len(results)))
        open_ended += [heading] * (not all(row.cells[column] for row in rows))
        cpt = _results(rows, column, results)
        variables.append(Variable(heading, tuple(results.values()), (root,), cpt, label_of(heading)))
        tests.append(Test(heading, amount_at(table, costs, column) if costs and costs.cells[column] else 1.0))
    if not tests:
        cause = "No column tells the hypotheses apart. Add one for each test, with its results."
        raise InvalidTable(" ".join([cause, *on_identifiers(table, personal)]))
    remarks += on_identifiers(table, personal)
    remarks += remark_on("Left out, with fewer than two different results: {}.", constant)
    remarks += remark_on("An empty cell means that every result is equally likely, in: {}.", open_ended)
    setup = Setup(
        Network(variables),
        MostProbableRule(table.headings[target]),
        tuple(tests),
        description=f"Built from {len(rows):,} hypotheses in {len(classes):,} classes.",
        population=f"Cases in which exactly one of the {len(rows):,} hypotheses is true.",
        caveats=("The tests are assumed never to err. Results that fit no hypothesis are refused.",),
    )
    return Built(setup, tuple(remarks))


def _all_differ(cells: list[str]) -> bool:
    return len(categories(cells)) == len(cells) > 3


def _names(table: Table, rows: Sequence[Row], column: int | None) -> tuple[str, ...]:
    if column is None:
        return tuple(f"Row {row.number}" for row in rows)
    names: dict[str, Row] = {}
    for row in rows:
        name = row.cells[column] or f"Row {row.number}"
        if (first := names.setdefault(name, row)) is not row:
            raise table.error(row, column, f"“{name}” is also in row {first.number}.")
    return tuple(names)


def _priors(table: Table, rows: Sequence[Row], column: int | None) -> tuple[Floats, list[str]]:
    if column is None:
        return np.ones(len(rows)) / len(rows), ["With no column headed Prior, all are equally likely."]
    weights = np.array([amount_at(table, row, column) for row in rows])
    signed = any(row.cells[column].endswith("%") for row in rows)
    for row, weight in zip(rows, weights, strict=True):
        if signed and weight > 1 and not (cell := row.cells[column]).endswith("%"):
            raise table.error(row, column, f"“{cell}” has no % sign, unlike others. Write all priors alike.")
    if not (total := weights.sum()):
        raise InvalidTable(f"Every prior in the column “{table.headings[column]}” is 0.")
    rescaled = f"The priors add up to {total:g}, and are scaled to add up to 1."
    return weights / total, [rescaled] * bool(abs(total - 1) > 1e-6)


def _results(rows: Sequence[Row], column: int, known: dict[str, str]) -> Floats:
    # The last row is the one that a missing value's code of −1 picks.
    choices = np.vstack([np.eye(len(known)), np.full(len(known), 1 / len(known))])
    return choices[codes([row.cells[column] for row in rows], known)]
