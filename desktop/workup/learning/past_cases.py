"""A model learned from past cases: one row each, with its findings and its diagnosis."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from workup.evaluation.folds import check_folds, stratified_folds
from workup.evaluation.forecasts import scored
from workup.learning.diagnosis import condition_of, diagnosis_column, diagnosis_named, target_of
from workup.learning.features import Feature, feature_of
from workup.learning.recipe import ALL_COST_1, EVEN_ODDS, Built, Recipe, Structure, even_odds_rule
from workup.learning.structures import Learner
from workup.model.errors import InvalidSetup, check_seed
from workup.model.labels import first_few, remark_on
from workup.model.network import Variable
from workup.model.roles import Test
from workup.model.rules import MostProbableRule
from workup.model.setup import Setup
from workup.tables.counts import (
    NO_COUNT,
    count_column,
    headed_like_counts,
    likely_counts,
    on_counts,
    one_row_for_each_case,
)
from workup.tables.identifiers import identifier_kind, on_identifiers
from workup.tables.spellings import kept_apart, taken_as_one
from workup.tables.table import InvalidTable, Table, number_in

FEWEST_CASES = 10


def from_past_cases(table: Table, recipe: Recipe) -> Built:
    count = count_column(table, recipe.count)
    column = table.column(recipe.target) if recipe.target else diagnosis_column(table, count)
    if column is None:
        raise InvalidTable(
            "The column that would be taken for the diagnosis holds measurements or identifiers. Choose "
            f"the column of diagnoses (--target) from: {first_few(table.headings, most=40)}."
        )
    if column == count:
        raise InvalidTable(f"“{table.headings[column]}” cannot be both the diagnosis and the count.")
    remarks = [] if recipe.target else [f"The diagnosis is guessed to be in “{table.headings[column]}”."]
    tests = set(range(len(table.headings))) - {column, count, *map(table.column, recipe.leave_out)}
    if not recipe.count:
        remarks += _counts_taken_as_tests(table, tests)
    undiagnosed = (str(row.number) for row in table.rows if not row.cells[column])
    remarks += remark_on("Rows left out for lack of a diagnosis: {}.", undiagnosed)
    doubted = tests - set(map(table.column, recipe.add))
    identifiers = {i: kind for i in sorted(doubted) if (kind := identifier_kind(table, i))}
    remarks += on_identifiers(table, identifiers)
    table = one_row_for_each_case(table.rows_with_value(column), count)
    remarks += on_counts(table, count)
    _check(recipe, len(table.rows))
    target = target_of(table, column, recipe)
    features = _features(table, tests - identifiers.keys(), recipe, remarks)
    remarks += _on_spellings(table, [target, *features])
    present = 1 if recipe.present else None
    if not recipe.present and len(target.states) == 2:
        if recipe.condition_state in target.states:
            present = target.states.index(recipe.condition_state)
        else:
            present, guess = condition_of(target, features)
            remarks.append(guess)
    truth, learner = target.values.astype(np.intp), Learner(target, features, recipe)
    learned = learner.fit(np.arange(len(table.rows)))
    network = learned.network
    remarks[:0] = [learned.reason] * bool(learned.reason)
    labels = network[target.name].state_labels
    rare = (label for label, count in zip(labels, np.bincount(truth), strict=True) if count < 5)
    remarks += remark_on("Fewer than five cases say little about: {}.", rare)
    if recipe.prevalence:
        given = _with_prevalence(network[target.name], recipe.prevalence, present)
        network = network.with_variables(
            [replace(given, sample_sizes=np.array(recipe.prevalence_size or np.inf))]
        )
    validation = None
    if recipe.cross_validate:
        fold_of = stratified_folds(truth, recipe.folds, recipe.seed)
        beliefs = learner.cross_validated(fold_of)
        prior = network[target.name].cpt if recipe.prevalence else None
        if prior is not None:  # by Bayes' rule, from the table's prior to the one that was given
            beliefs = beliefs * prior / learned.network[target.name].cpt
            beliefs /= beliefs.sum(axis=1, keepdims=True)
        validation = scored(beliefs, truth, labels, present, recipe.folds, recipe.seed, prior)
    setup = Setup(
        network,
        MostProbableRule(target.name)
        if present is None
        else even_odds_rule(target.name, target.states[present]),
        tuple(Test(feature.name) for feature in features),
    )
    remarks += [ALL_COST_1, *[EVEN_ODDS] * (present is not None)]
    return Built(setup, tuple(remarks), validation)


def _check(recipe: Recipe, cases: int) -> None:
    if cases < FEWEST_CASES:
        raise InvalidTable(f"Learning needs at least {FEWEST_CASES} diagnosed cases, and there are {cases}.")
    check_folds(recipe.folds, cases)
    check_seed(recipe.seed)


def _counts_taken_as_tests(table: Table, tests: set[int]) -> list[str]:
    """Refuses a table that looks like a tally, and remarks on one that only has such a heading."""
    if (column := likely_counts(table, tests)) is not None:
        heading = table.headings[column]
        raise InvalidTable(
            f"“{heading}” seems to say how many cases each row stands for. Confirm that "
            f'(--count "{heading}"), or say that each row is one case (--count {NO_COUNT}).'
        )
    return [
        f"“{table.headings[column]}” is taken as a test. If it counts cases, say so (--count)."
        for column in headed_like_counts(table)
        if column in tests
    ]


def _on_spellings(table: Table, features: list[Feature]) -> list[str]:
    columns = {f.label: table.cells(table.headings.index(f.name)) for f in features if f.states}
    merged = (f"{group} in {label}" for label, cells in columns.items() for group in taken_as_one(cells))
    alike = {label: kept_apart(cells) for label, cells in columns.items()}
    apart = (f"{' / '.join(spellings)} in {label}" for label, spellings in alike.items() if spellings)
    remarks = remark_on("Taken as one result: {}.", merged)
    return remarks + remark_on("Kept apart as different results: {}.", apart)


def _features(table: Table, columns: set[int], recipe: Recipe, remarks: list[str]) -> list[Feature]:
    features, left_out = [], defaultdict(list)
    for column in sorted(columns):
        if isinstance(feature := feature_of(table, column), str):
            left_out[feature].append(table.headings[column])
        else:
            features.append(feature)
    remarks += [f"Left out {reason}: {first_few(headings)}." for reason, headings in left_out.items()]
    if not features:
        raise InvalidTable(" ".join(["No column is left to learn from.", *remarks]))
    measured = (feature.label for feature in features if not feature.states)
    how = (
        "that separate the diagnoses"
        if recipe.structure == Structure.AUTO
        else "of about equal numbers of cases"
    )
    remarks += remark_on(f"Cut into ranges {how}: {{}}.", measured)
    remarks += remark_on(
        "A limit such as <5 counts for the range that holds it, and as not tested if it spans several, "
        "in: {}.",
        (feature.label for feature in features if feature.sides is not None),
    )
    mixed = (f.label for f in features if len({number_in(state) is None for state in f.states}) == 2)
    remarks += remark_on("Check these, in which numbers and words are all taken as results: {}.", mixed)
    if missing := sum(int(np.isnan(feature.values).sum()) for feature in features):
        remarks.append(f"Missing values ({missing:,}) count as not tested, never as negative.")
    return features


def _with_prevalence(target: Variable, shares: Mapping[str, float], present: int | None) -> Variable:
    """The diagnoses that are not named share the rest, in their proportions in the table."""
    given = np.zeros(len(target.states))
    for name, share in shares.items():
        state = diagnosis_named(target, name) if name or present is None else target.states[present]
        if state is None:
            raise InvalidSetup(
                f"Say whose prevalence it is, as in “{target.states[0]}=10%”. "
                f"The diagnoses are: {', '.join(target.states)}."
            )
        given[target.states.index(state)] = share
    rest, others = 1 - math.fsum(given), target.cpt * (given == 0)
    if rest < 1e-9 if others.any() else abs(rest) > 0.01:
        raise InvalidSetup(
            f"The prevalences add up to {100 * (1 - rest):.6g}%. All diagnoses together must make 100%."
        )
    cpt = given + (rest * others / others.sum() if others.any() else 0)
    return replace(target, cpt=cpt)
