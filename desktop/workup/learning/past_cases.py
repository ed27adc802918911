"""A model learned from past cases: one row each, with its findings and its diagnosis."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from workup.evaluation.folds import check_folds, stratified_folds
from workup.evaluation.forecasts import Validation, scored
from workup.evaluation.seen_rows import cases_in, with_rows
from workup.inference.cancelling import checked
from workup.learning.diagnosis import condition_of, diagnosis_column, diagnosis_named, target_of
from workup.learning.features import Feature, feature_of
from workup.learning.recipe import ALL_COST_1, EVEN_ODDS, Built, Recipe, Structure, even_odds_rule
from workup.learning.structures import Learner
from workup.model.arrays import Indices
from workup.model.errors import InvalidSetup, check_seed
from workup.model.labels import first_few, remark_on
from workup.model.network import Variable
from workup.model.roles import Test
from workup.model.rules import MostProbableRule
from workup.model.setup import Setup
from workup.model.training import Accuracy, Training, ValidationRecord
from workup.tables.case_columns import marking_columns, on_confirmed
from workup.tables.counts import (
    NO_COUNT,
    count_column,
    counts_in,
    headed_like_counts,
    likely_counts,
    on_counts,
    one_row_for_each_case,
)
from workup.tables.identifiers import identifier_kind, on_identifiers
from workup.tables.missing_codes import without_missing_codes
from workup.tables.patients import count_patients, on_patients, patient_column, patients_in
from workup.tables.spellings import kept_apart, taken_as_one
from workup.tables.table import InvalidTable, Table, number_in

FEWEST_CASES = 10
_NOTABLE_SHIFT = 0.05


def group_column(table: Table, recipe: Recipe) -> int | None:
    """The column of patients that the recipe names, or else an identifier that repeats."""
    count = count_column(table, recipe.count)
    target = table.column(recipe.target) if recipe.target else diagnosis_column(table, count)
    meant = {count, target, *map(table.column, recipe.add)}
    return patient_column(table, recipe.group, set(range(len(table.headings))) - meant)


def _target_column(table: Table, recipe: Recipe, count: int | None, group: int | None) -> int:
    column = table.column(recipe.target) if recipe.target else diagnosis_column(table, count, group)
    if column is None:
        raise InvalidTable(
            "The column that would be taken for the diagnosis holds measurements or identifiers. Choose "
            f"the column of diagnoses (--target) from: {first_few(table.headings, most=40)}."
        )
    if column == count:
        raise InvalidTable(f"“{table.headings[column]}” cannot be both the diagnosis and the count.")
    if group in (column, count) and group is not None:
        other = "diagnosis" if group == column else "count"
        raise InvalidTable(
            f"“{table.headings[group]}” cannot be both the {other} and the column of patients."
        )
    return column


def from_past_cases(table: Table, recipe: Recipe) -> Built:
    count, group = count_column(table, recipe.count), group_column(table, recipe)
    column = _target_column(table, recipe, count, group)
    recipe = recipe if group is None else replace(recipe, group=table.headings[group])
    remarks = [] if recipe.target else [f"The diagnosis is guessed to be in “{table.headings[column]}”."]
    tests = set(range(len(table.headings))) - {column, count, *map(table.column, recipe.leave_out)}
    if marking_columns(table):
        remarks.append(on_confirmed(table.cells(column).count(""), len(table.rows)))
    if not recipe.count:
        remarks += _counts_taken_as_tests(table, tests)
    doubted = tests - set(map(table.column, recipe.add))
    identifiers = {i: kind for i in sorted(doubted) if (kind := identifier_kind(table, i))}
    remarks += on_identifiers(table, identifiers)
    tests -= {*identifiers, *doubted.intersection([group])}
    read = without_missing_codes(table, tests, column)
    remarks += [remark for remark in read.remarks if remark not in table.remarks]
    undiagnosed = (str(row.number) for row in read.rows if not row.cells[column])
    remarks += remark_on("Rows left out for lack of a diagnosis: {}.", undiagnosed)
    table = one_row_for_each_case(read.rows_with_value(column), count)
    patients = np.arange(len(table.rows)) if group is None else _patients(read, group, column, count)
    remarks += [*on_counts(read, count), *on_patients(read, group)]
    _check(recipe, len(table.rows))
    target = target_of(table, column, recipe)
    features = _features(table, tests, recipe, remarks)
    remarks += _on_spellings(table, [target, *features])
    present = 1 if recipe.present else None
    if not recipe.present and len(target.states) == 2:
        if recipe.condition_state in target.states:
            present = target.states.index(recipe.condition_state)
        else:
            present, guess = condition_of(target, features)
            remarks.append(guess)
    truth, learner = target.values.astype(np.intp), Learner(target, features, recipe, patients)
    folds = min(recipe.folds, max(count_patients(patients), 2))  # a patient is never split
    fold_of = stratified_folds(truth, folds, recipe.seed, patients) if folds else None
    learned = learner.fit(np.arange(len(table.rows)))
    network = learned.network
    remarks[:0] = [learned.reason] * bool(learned.reason)
    labels = network[target.name].state_labels
    remarks += _on_diagnoses(labels, truth, patients, bool(recipe.prevalence))
    if recipe.prevalence:
        given = _with_prevalence(network[target.name], recipe.prevalence, present)
        network = network.with_variables(
            [replace(given, sample_sizes=np.array(recipe.prevalence_size or np.inf))]
        )
    validation = None
    if fold_of is not None:
        beliefs = learner.cross_validated(fold_of)
        prior = network[target.name].cpt if recipe.prevalence else None
        if prior is not None:  # by Bayes' rule, from the table's prior to the one that was given
            beliefs = beliefs * prior / learned.network[target.name].cpt
            beliefs /= beliefs.sum(axis=1, keepdims=True)
        validation = scored(beliefs, truth, labels, present, folds, recipe.seed, prior, patients)
    setup = Setup(
        network,
        MostProbableRule(target.name)
        if present is None
        else even_odds_rule(target.name, target.states[present]),
        tuple(Test(feature.name) for feature in features),
    )
    remarks += [ALL_COST_1, *[EVEN_ODDS] * (present is not None)]
    return Built(_with_training(setup, read, recipe, validation), tuple(remarks), validation)


def _patients(table: Table, group: int, target: int, count: int | None) -> Indices:
    """The patient of each diagnosed case. An undiagnosed row may still name the patient of rows below it."""
    diagnosed = np.flatnonzero(np.array(table.cells(target), dtype=object))
    return np.repeat(patients_in(table, group)[diagnosed], counts_in(table.rows_with_value(target), count))


def _with_training(setup: Setup, table: Table, recipe: Recipe, validation: Validation | None) -> Setup:
    (target,) = setup.losses.targets
    diagnosed = table.rows_with_value(table.headings.index(target))
    columns = {test.name: table.headings.index(test.name) for test in setup.tests}
    training = Training(
        table=table.name,
        cases=cases_in(diagnosed, recipe.count),
        target=target,
        structure=recipe.structure.value,
        present=recipe.present,
        leave_out=tuple(table.headings[table.column(name)] for name in recipe.leave_out),
        add=tuple(table.headings[table.column(name)] for name in recipe.add),
        prevalence=dict(recipe.prevalence),
        prevalence_size=recipe.prevalence_size,
        count=recipe.count,
        group=recipe.group,
        codes=table.codes,
        bins=recipe.bins,
        folds=recipe.folds or Recipe.folds,  # a later refit or validation is not skipped
        seed=recipe.seed,
        cross_validation=_record(setup, table, validation) if validation else None,
    )
    return replace(
        setup, network=with_rows(setup.network, diagnosed, columns, recipe.count), training=training
    )


def _record(setup: Setup, table: Table, validation: Validation) -> ValidationRecord:
    share = validation.accuracy
    return ValidationRecord(
        table=table.name,
        date="",
        cases=validation.cases,
        folds=validation.folds,
        seen=0,
        all_findings=Accuracy(*(round(float(one), 6) for one in (share.value, share.low, share.high))),
        weighted=validation.weighted_to is not None,
        network=setup.network_fingerprint,
    )


def _check(recipe: Recipe, cases: int) -> None:
    if cases < FEWEST_CASES:
        raise InvalidTable(f"Learning needs at least {FEWEST_CASES} diagnosed cases, and there are {cases}.")
    if recipe.folds:
        check_folds(recipe.folds, cases)
    check_seed(recipe.seed)


def _on_diagnoses(
    labels: Sequence[str], truth: Indices, patients: Indices, has_prevalence: bool
) -> list[str]:
    """Remarks on rare diagnoses, and on a prevalence that patients with many rows have shifted."""
    rare = (label for i, label in enumerate(labels) if count_patients(patients[truth == i]) < 5)
    noun = "cases" if count_patients(patients) == len(truth) else "patients"
    remarks = remark_on(f"Fewer than five {noun} say little about: {{}}.", rare)
    of_rows = np.bincount(truth) / len(truth)
    of_patients = np.bincount(truth, 1 / np.bincount(patients)[patients]) / count_patients(patients)
    most = int((of_rows - of_patients).argmax())
    if of_rows[most] - of_patients[most] >= _NOTABLE_SHIFT and not has_prevalence:
        remarks.append(
            f"“{labels[most]}” has {of_rows[most]:.0%} of the rows and {of_patients[most]:.0%} of the "
            "patients. The model has the prevalence of the rows, unless you give another (--prevalence)."
        )
    return remarks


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
    merged = (
        f"{group} in {label}" for label, cells in checked(columns.items()) for group in taken_as_one(cells)
    )
    alike = {label: kept_apart(cells) for label, cells in checked(columns.items())}
    apart = (f"{' / '.join(spellings)} in {label}" for label, spellings in alike.items() if spellings)
    remarks = remark_on("Taken as one result: {}.", merged)
    return remarks + remark_on("Kept apart as different results: {}.", apart)


def _features(table: Table, columns: set[int], recipe: Recipe, remarks: list[str]) -> list[Feature]:
    features, left_out = [], defaultdict(list)
    for column in checked(sorted(columns)):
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
