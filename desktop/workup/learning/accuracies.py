"""A model from a table of tests: their sensitivity and specificity, likelihood ratios or 2 × 2 counts."""

import math

import numpy as np

from workup.learning.accuracy_columns import NAMES, accuracy_columns, shares
from workup.learning.recipe import EVEN_ODDS, Built, OnDefaultCosts, Recipe, even_odds_rule
from workup.learning.study_sizes import interval_columns, size_at, sizes_of_ratios
from workup.model.about import FROM_ACCURACIES
from workup.model.labels import remark_on
from workup.model.network import Network, Variable
from workup.model.roles import Test
from workup.model.setup import Setup
from workup.tables import identifiers
from workup.tables.columns import amount_at, find
from workup.tables.headings import is_figure
from workup.tables.published_figures import parse_estimate
from workup.tables.table import InvalidTable, Row, Table, key

CAVEATS = (
    "The tests are assumed independent of each other, given the condition. "
    "Tests that measure much the same thing will count twice.",
    "Accuracies measured in one setting may not hold in another.",
)


def from_accuracies(table: Table, recipe: Recipe) -> Built:
    rates, counts, ratios = accuracy_columns(table)
    figures = (*rates, *counts, *ratios)
    cost, given = cost_column(table), find(table, "prevalence")
    intervals = [
        i for one in (*rates, *ratios, given) if one is not None for i in interval_columns(table, one)
    ]
    spare = [i for i in range(len(table.headings)) if i not in (*figures, *intervals, cost, given)]
    names = _name_column(table, spare)
    rows = table.rows_with_value(*figures).rows
    if not rows:
        raise InvalidTable(f"No test has a figure under “{table.headings[figures[0]]}”.")
    remarks: list[str] = []
    condition = recipe.condition or "Condition"
    prevalence, size = _prevalence(table, recipe, given, remarks)
    prior = np.array([1 - prevalence, prevalence])
    variables = [Variable(condition, ("absent", "present"), (), prior, sample_sizes=np.array(size))]
    taken = {key(condition): "the condition"}
    stated = shares(table, rates, remarks)
    tests, corrected, backwards = [], [], []
    for row in rows:
        if not (name := row.cells[names]):
            raise table.error(row, names, "The test has no name.")
        if key(name) in taken:
            raise table.error(row, names, f"“{name}” is also the name of {taken[key(name)]}.")
        taken[key(name)] = f"the test in row {row.number}"
        columns = _columns_for(table, row, (rates, counts, ratios))
        if columns is rates:
            sensitivity, specificity = (column[row.number] for column in stated)
            sizes = size_at(table, row, rates[0], sensitivity), size_at(table, row, rates[1], specificity)
        elif columns is ratios:
            sensitivity, specificity = _from_ratios(table, row, ratios)
            sizes = sizes_of_ratios(table, row, ratios, sensitivity, specificity)
        else:
            sensitivity, specificity, sizes, has_zero = _from_counts(table, row, counts)
            corrected += [name] * has_zero
        if math.isinf(min(sizes)) and counts and all(row.cells[i].isdecimal() for i in counts):
            tp, fn, tn, fp = (float(row.cells[i]) for i in counts)
            sizes = (tp + fn or math.inf, tn + fp or math.inf)
        backwards += [name] * (sensitivity + specificity < 1 - 1e-9)
        cpt = np.array([[1 - specificity, specificity], [sensitivity, 1 - sensitivity]])
        by_row = np.array(sizes[::-1])
        variables.append(Variable(name, ("positive", "negative"), (condition,), cpt, sample_sizes=by_row))
        tests.append(Test(name, amount_at(table, row, cost) if cost is not None and row.cells[cost] else 1.0))
    blank = (row for row in table.rows if not any(row.cells[column] for column in figures))
    remarks += remark_on(
        "Left out, with no figures: {}.", (r.cells[names] or f"row {r.number}" for r in blank)
    )
    remarks += remark_on("These columns are not used: {}.", (table.headings[i] for i in spare if i != names))
    remarks += remark_on(
        "A count of 0 would make a result certain, so 0.5 is added to all four counts of: {}.", corrected
    )
    remarks += remark_on(
        "Check these, for which a positive result speaks against the condition: {}.", backwards
    )
    certain = (variable.name for variable in variables[1:] if variable.has_zeros)
    remarks += remark_on("100% or 0% lets one result overrule all others: {}.", certain)
    exact = [one.name for one in variables if np.isinf(np.asarray(one.sample_sizes)).any() or one.has_zeros]
    if any(np.isfinite(np.asarray(one.sample_sizes)).any() for one in variables):
        remarks += remark_on("Taken as exact, having no interval or count, or being 100%: {}.", exact)
    unpriced = (row.cells[names] for row in rows if cost is not None and not row.cells[cost])
    remarks += map(OnDefaultCosts, remark_on("With no cost given, these cost 1: {}.", unpriced))
    setup = Setup(
        Network(variables),
        even_odds_rule(condition, "present"),
        tuple(tests),
        description=FROM_ACCURACIES,
        caveats=CAVEATS,
    )
    return Built(setup, (*remarks, EVEN_ODDS))


def cost_column(table: Table) -> int | None:
    return find(table, "(unit |test )?(costs?|price)( per test| in)?")


def _name_column(table: Table, spare: list[int]) -> int:
    if not spare:
        raise InvalidTable("The tests have no names. Add a column headed Test.")
    if (named := find(table, NAMES)) is not None:
        return named
    # Tests are often named after people, but never by an address.
    usable = (i for i in spare if identifiers.personal_data(table, i) in ("", identifiers.NAMES))
    return next((i for i in usable if not all(map(is_figure, table.cells(i)))), spare[0])


def _columns_for(table: Table, row: Row, kinds: tuple[list[int], ...]) -> list[int]:
    """The first kind of figure that the row gives in full."""
    begun = [columns for columns in kinds if any(row.cells[column] for column in columns)]
    for columns in begun:
        if all(row.cells[column] for column in columns):
            return columns
    raise table.error(row, next(i for i in begun[0] if not row.cells[i]), "A number is missing.")


def _from_ratios(table: Table, row: Row, columns: list[int]) -> tuple[float, float]:
    """Solves LR+ = sensitivity / (1 − specificity) and LR− = (1 − sensitivity) / specificity."""
    estimates = [table.parse(row, column, parse_estimate) for column in columns]
    for column, estimate in zip(columns, estimates, strict=True):
        if estimate.per_cent:
            raise table.error(row, column, "A likelihood ratio is no percentage.")
    positive, negative = (estimate.value for estimate in estimates)
    if not (negative < 1 < positive or positive < 1 < negative < math.inf):
        raise InvalidTable(
            f"Row {row.number}: No test has an LR+ of {positive:g} and an LR− of {negative:g}. One must be "
            "above 1 and the other below. If one was rounded to 1, give more digits or leave the test out."
        )
    specificity = 1.0 if math.isinf(positive) else (positive - 1) / (positive - negative)
    return 1 - negative * specificity, specificity


def _from_counts(
    table: Table, row: Row, columns: list[int]
) -> tuple[float, float, tuple[float, float], bool]:
    counts = np.array([amount_at(table, row, column) for column in columns]).reshape(2, 2)
    for column, count in zip(columns, counts.flat, strict=True):
        if count % 1:
            raise table.error(row, column, f"“{row.cells[column]}” is not a whole number of cases.")
    if not counts.sum(axis=1).all():
        raise InvalidTable(f"Row {row.number} needs cases both with and without the condition.")
    has_zero = not counts.all()
    counts += 0.5 * has_zero
    sensitivity, specificity = (counts[:, 0] / counts.sum(axis=1)).tolist()
    with_it, without = counts.sum(axis=1).tolist()
    return sensitivity, specificity, (with_it, without), has_zero


def _prevalence(table: Table, recipe: Recipe, column: int | None, remarks: list[str]) -> tuple[float, float]:
    """The prevalence and its sample size, from the recipe or else from the column."""
    if set(recipe.prevalence) - {""}:
        raise InvalidTable("There is one condition, so give its prevalence alone, as in 10%.")
    if recipe.prevalence:
        return recipe.prevalence[""], recipe.prevalence_size or math.inf
    given = set() if column is None else set(shares(table, [column], remarks)[0].values())
    if column is None or len(given) != 1 or not 0 < min(given) < 1:
        raise InvalidTable("Give the prevalence: how common the condition is before any test, as in 10%.")
    share = given.pop()
    return share, min(size_at(table, row, column, share) for row in table.rows if row.cells[column])
