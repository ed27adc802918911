"""A model from a table of tests: their sensitivity and specificity, or their 2 × 2 counts."""

import numpy as np

from workup.building.columns import amount_at, find
from workup.building.recipe import EVEN_ODDS, Built, Recipe, even_odds_rule
from workup.formats.tables import InvalidTable, Row, Table, key
from workup.model.labels import first_few
from workup.model.network import Network, Variable
from workup.model.roles import Test
from workup.model.setup import Setup

_RATES = ("sensitivity|sens\\.?|se|sn|tpr", "specificity|spec\\.?|sp|tnr")
_COUNTS = (
    "tp|true[ -]pos(itives?)?",
    "fn|false[ -]neg(atives?)?",
    "tn|true[ -]neg(atives?)?",
    "fp|false[ -]pos(itives?)?",
)
INDEPENDENCE = (
    "The tests are assumed independent of each other, given the condition. "
    "Tests that measure much the same thing will count twice."
)


def has_accuracies(table: Table) -> bool:
    return bool(_columns(table, _RATES) or _columns(table, _COUNTS))


def from_accuracies(table: Table, recipe: Recipe) -> Built:
    rates, counts = _columns(table, _RATES), _columns(table, _COUNTS)
    if not (rates or counts):
        raise InvalidTable(
            "A table of test accuracies needs the columns Sensitivity and Specificity, or TP, FN, TN and FP. "
            f"Its columns are: {first_few(table.headings)}."
        )
    cost, given = find(table, "costs?|price"), find(table, "prevalence")
    spare = [i for i in range(len(table.headings)) if i not in (*rates, *counts, cost, given)]
    if not spare:
        raise InvalidTable("The tests have no names. Add a column headed Test.")
    named = find(table, "tests?( name)?|name|finding")
    names = spare[0] if named is None else named
    condition = recipe.condition or "Condition"
    prevalence = _prevalence(table, recipe, given)
    variables = [Variable(condition, ("absent", "present"), (), np.array([1 - prevalence, prevalence]))]
    taken = {key(condition): "the condition"}
    shares = [_shares(table, column) for column in rates]
    tests, corrected, backwards = [], [], []
    for index, row in enumerate(table.rows):
        if not (name := row.cells[names]):
            raise table.error(row, names, "The test has no name.")
        if key(name) in taken:
            raise table.error(row, names, f"“{name}” is also the name of {taken[key(name)]}.")
        taken[key(name)] = f"the test in row {row.number}"
        if rates and (not counts or all(row.cells[column] for column in rates)):
            for column in rates:
                amount_at(table, row, column)  # names the cell, if it is empty
            sensitivity, specificity = (own[index] for own in shares)
        else:
            sensitivity, specificity, has_zero = _from_counts(table, row, counts)
            corrected += [name] * has_zero
        backwards += [name] * (sensitivity + specificity < 1 - 1e-9)
        chances = np.array([[1 - specificity, specificity], [sensitivity, 1 - sensitivity]])
        variables.append(Variable(name, ("positive", "negative"), (condition,), chances))
        tests.append(Test(name, amount_at(table, row, cost) if cost is not None and row.cells[cost] else 1.0))
    notes = {
        "These columns are not used": [table.headings[i] for i in spare if i != names],
        "A count of 0 would make a result certain, so 0.5 is added to all four counts of": corrected,
        "Check these, for which a positive result speaks against the condition": backwards,
        "100% or 0% lets one result overrule all others": [v.name for v in variables[1:] if v.has_zeros],
        "With no cost given, these cost 1": [
            row.cells[names] for row in table.rows if cost is not None and not row.cells[cost]
        ],
    }
    network = Network(variables)
    setup = Setup(
        network,
        even_odds_rule(condition, "present"),
        tuple(tests),
        description=f"Built from the accuracies of {len(tests):,} tests.",
        population=f"Cases in which the prevalence is {100 * prevalence:.6g}%.",
        caveats=(INDEPENDENCE, "Accuracies measured in one setting may not hold in another."),
    )
    return Built(
        setup, (*(f"{text}: {first_few(items)}." for text, items in notes.items() if items), EVEN_ODDS)
    )


def _columns(table: Table, patterns: tuple[str, ...]) -> list[int]:
    """All of them, or none."""
    found = [column for pattern in patterns if (column := find(table, pattern)) is not None]
    return found if len(found) == len(patterns) else []


def _shares(table: Table, column: int) -> dict[int, float]:
    """By the row's index. Bare numbers are per cent if all exceed 1, or if some do under a heading with %."""
    values = {i: amount_at(table, row, column) for i, row in enumerate(table.rows) if row.cells[column]}
    bare = {i: value for i, value in values.items() if not table.rows[i].cells[column].endswith("%")}
    above = [value > 1 for value in bare.values()]
    if all(above) or (any(above) and "%" in table.headings[column]):
        values |= {i: value / 100 for i, value in bare.items()}
    for i, value in values.items():
        if value > 1:
            row = table.rows[i]
            raise table.error(row, column, f"“{row.cells[column]}” is no probability. Write 0.97 or 97%.")
    return values


def _from_counts(table: Table, row: Row, columns: list[int]) -> tuple[float, float, bool]:
    counts = np.array([amount_at(table, row, column) for column in columns]).reshape(2, 2)
    for column, count in zip(columns, counts.flat, strict=True):
        if count % 1:
            raise table.error(row, column, f"“{row.cells[column]}” is not a whole number of cases.")
    if not counts.sum(axis=1).all():
        raise InvalidTable(f"Row {row.number} needs cases both with and without the condition.")
    has_zero = not counts.all()
    counts += 0.5 * has_zero
    sensitivity, specificity = (counts[:, 0] / counts.sum(axis=1)).tolist()
    return sensitivity, specificity, has_zero


def _prevalence(table: Table, recipe: Recipe, column: int | None) -> float:
    if set(recipe.prevalence) - {""}:
        raise InvalidTable("There is one condition, so give its prevalence alone, as in 10%.")
    if recipe.prevalence:
        return recipe.prevalence[""]
    given = set() if column is None else set(_shares(table, column).values())
    if len(given) != 1 or not 0 < min(given) < 1:
        raise InvalidTable("Give the prevalence: how common the condition is before any test, as in 10%.")
    return given.pop()
