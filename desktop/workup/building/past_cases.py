"""A model learned from past cases: one row each, with its findings and its diagnosis."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from workup.building.columns import NO, YES, codes, diagnoses_in, diagnosis_labels, find, label_of
from workup.building.features import Feature, feature_of
from workup.building.learning import learn
from workup.building.recipe import EVEN_ODDS, Built, Recipe, even_odds_rule
from workup.building.validation import cross_validated, scored, stratified_folds
from workup.formats.tables import InvalidTable, Table, key, number_in
from workup.model.errors import InvalidSetup, TooLarge, check_seed
from workup.model.labels import first_few
from workup.model.network import Variable
from workup.model.ranges import Range
from workup.model.roles import Test
from workup.model.rules import MostProbableRule
from workup.model.setup import Setup

FEWEST_CASES = 10
MOST_IN_A_TREE = 200

_WELL = NO | {"0", "none", "healthy", "normal", "benign", "control", "ok"}


def diagnosis_column(table: Table) -> int:
    """A guess: the one headed like it, or else the last."""
    found = find(table, "(final |true )?diagnosis|dx|disease|class(ification)?|outcome|target|label|fault")
    return len(table.headings) - 1 if found is None else found


def from_past_cases(table: Table, recipe: Recipe) -> Built:
    column = table.column(recipe.target) if recipe.target else diagnosis_column(table)
    remarks = [] if recipe.target else [f"The diagnosis is guessed to be in “{table.headings[column]}”."]
    if undiagnosed := [str(row.number) for row in table.rows if not row.cells[column]]:
        remarks.append(f"Rows left out for lack of a diagnosis: {first_few(undiagnosed)}.")
    table = replace(table, rows=tuple(row for row in table.rows if row.cells[column]))
    _check(recipe, len(table.rows))
    target = _target(table, column, recipe)
    features = _features(table, {column, *map(table.column, recipe.leave_out)}, remarks)
    if recipe.tree and len(features) > MOST_IN_A_TREE:
        raise TooLarge(f"A tree takes up to {MOST_IN_A_TREE} findings, and there are {len(features):,}.")
    truth, everyone = target.values.astype(np.intp), np.arange(len(table.rows))
    network = learn(target, [f.binned(recipe.bins, everyone) for f in features], everyone, recipe.tree)
    present = _present(network[target.name])
    if present is not None and not recipe.present:
        remarks.append(f"“{target.states[present]}” is taken to mean that the condition is present.")
    labels = network[target.name].state_labels
    if rare := [label for label, count in zip(labels, np.bincount(truth), strict=True) if count < 5]:
        remarks.append(f"Fewer than five cases say little about: {first_few(rare)}.")
    if recipe.prevalence:
        network = network.with_variables([_with_prevalence(network[target.name], recipe.prevalence, present)])
        remarks.append("The validation is for the table's own mix of diagnoses, not the prevalence given.")
    fold_of = stratified_folds(truth, recipe.folds, recipe.seed)
    beliefs = cross_validated(target, features, recipe.tree, recipe.bins, fold_of)
    validation = scored(beliefs, truth, labels, present, recipe.folds, recipe.seed)
    grouping = f" Present stands for: {first_few(recipe.present)}." if recipe.present else ""
    setup = Setup(
        network,
        MostProbableRule(target.name)
        if present is None
        else even_odds_rule(target.name, target.states[present]),
        tuple(Test(feature.name) for feature in features),
        description=f"{'Tree-augmented naive' if recipe.tree else 'Naive'} Bayes, learned from "
        f"{len(truth):,} past cases.{grouping}",
        population=f"Cases like the {len(truth):,} that it was learned from, with "
        + ("a prevalence that was set separately." if recipe.prevalence else "the same mix of diagnoses."),
        caveats=(
            "Given the diagnosis, each finding is assumed to depend on at most one other."
            if recipe.tree
            else "Findings are assumed independent given the diagnosis, so related ones count twice.",
            f"With all their findings, {recipe.folds}-fold cross-validation named the recorded diagnosis in "
            f"{np.trace(validation.confusion):,} of {len(truth):,} cases. Elsewhere it may do worse.",
        ),
    )
    remarks += ["Every test costs 1 until its cost is set.", *[EVEN_ODDS] * (present is not None)]
    return Built(setup, tuple(remarks), validation)


def _check(recipe: Recipe, cases: int) -> None:
    if cases < FEWEST_CASES:
        raise InvalidTable(f"Learning needs at least {FEWEST_CASES} diagnosed cases, and there are {cases}.")
    for what, value, most in (("bins", recipe.bins, 20), ("folds", recipe.folds, min(cases, 20))):
        if not 2 <= value <= most:
            raise InvalidSetup(f"The number of {what} must be from 2 to {most}, and is {value}.")
    check_seed(recipe.seed)


def _target(table: Table, column: int, recipe: Recipe) -> Feature:
    name, found = table.headings[column], diagnoses_in(table, column, table.rows)
    label, places = recipe.condition or label_of(name), np.array(codes(table.cells(column), found))
    if not recipe.present:
        states = tuple(found.values())
        labels = diagnosis_labels(label, states)
        if states == ("0", "1"):
            labels = ("Absent", "Present")
        return Feature(name, label, places.astype(float), states, labels)
    for diagnosis in recipe.present:
        if key(diagnosis) not in found:
            raise InvalidTable(f"No case has “{diagnosis}”. The diagnoses are: {', '.join(found.values())}.")
    present = np.isin(list(found), [key(diagnosis) for diagnosis in recipe.present])
    if present.all():
        raise InvalidTable("Every diagnosis counts as present. Leave at least one to count as absent.")
    # Where one cut parts the codes, ranges let a later table give its diagnoses in the same codes.
    ranges: tuple[Range, ...] = ()
    numbers = [number for own in found if (number := number_in(own)) is not None]
    if len(numbers) == len(found) and len(changes := np.flatnonzero(np.diff(present))) == 1:
        cut = numbers[changes[0] + 1]
        ranges = (Range(high=cut), Range(low=cut))[:: -1 if present[0] else 1]
    return Feature(name, label, present[places].astype(float), ("absent", "present"), ranges=ranges)


def _present(target: Variable) -> int | None:
    """Of two diagnoses, the one that reads as having the condition; failing that, the rarer."""
    if len(target.states) != 2:
        return None
    leanings = [(key(state) in YES | {"1"}) - (key(state) in _WELL) for state in target.states]
    return int(np.argmax(leanings) if leanings[0] != leanings[1] else target.table.argmin())


def _features(table: Table, skipped: set[int], remarks: list[str]) -> list[Feature]:
    features, left_out = [], defaultdict(list)
    for column in sorted(set(range(len(table.headings))) - skipped):
        if isinstance(feature := feature_of(table, column), str):
            left_out[feature].append(table.headings[column])
        else:
            features.append(feature)
    remarks += [f"Left out {reason}: {first_few(headings)}." for reason, headings in left_out.items()]
    if not features:
        raise InvalidTable(" ".join(["No column is left to learn from.", *remarks]))
    if measured := [feature.label for feature in features if not feature.states]:
        remarks.append(f"Cut into ranges of about equal numbers of cases: {first_few(measured)}.")
    if mixed := [f.label for f in features if len({number_in(state) is None for state in f.states}) == 2]:
        remarks.append(
            f"Check these, in which numbers and words are all taken as results: {first_few(mixed)}."
        )
    if missing := sum(int(np.isnan(feature.values).sum()) for feature in features):
        remarks.append(f"Missing values ({missing:,}) count as not tested, never as negative.")
    return features


def _with_prevalence(target: Variable, shares: Mapping[str, float], present: int | None) -> Variable:
    """The diagnoses that are not named share the rest, in their proportions in the table."""
    places = {key(n): i for names in (target.state_labels, target.states) for i, n in enumerate(names)}
    if present is not None:
        places[""] = present
    given = np.zeros(len(target.states))
    for name, share in shares.items():
        if key(name) not in places:
            raise InvalidSetup(
                f"Say whose prevalence it is, as in “{target.states[0]}=10%”. "
                f"The diagnoses are: {', '.join(target.states)}."
            )
        given[places[key(name)]] = share
    rest, others = 1 - math.fsum(given), target.table * (given == 0)
    if rest < 1e-9 if others.any() else abs(rest) > 0.01:
        raise InvalidSetup(
            f"The prevalences add up to {100 * (1 - rest):.6g}%. All diagnoses together must make 100%."
        )
    return replace(target, table=given + (rest * others / others.sum() if others.any() else 0))
