"""Updating the tables that `auto` fitted to forecast the diagnosis.

EM maximises the likelihood of the findings, and so would undo that fit. Here the objective stays that of the
build: mostly the conditional likelihood, with a small share of EM's objective. The earlier cases are gone, so
cases drawn from the model stand in for them, with its own forecasts (pseudo-rehearsal).
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from workup.evaluation.new_cases import NewCases
from workup.learning.auto_structure import MOST_ROWS, clearly_better, enough_to_choose
from workup.learning.features import Feature
from workup.learning.mixture.augmenting import Augmenter
from workup.learning.mixture.blend import Blend
from workup.learning.mixture.classifiers import NAIVE_BAYES, Classifier, Trial, prior_of
from workup.learning.mixture.fitting import Mixture, joint_weight, shown_findings
from workup.learning.mixture.layout import FindingLayout
from workup.learning.updating.latent_classes import Term, drawn, fitted, posteriors
from workup.model.arrays import Floats, Indices
from workup.model.network import Network, Variable
from workup.tables.table import number_in

_MADE_ROWS = 3000
_TRUST = 0.15
"""With too few cases for a blend, how far a case's forecast is moved towards its diagnosis."""


def refitted(network: Network, parent: str, cases: NewCases, sizes: Mapping[str, Floats]) -> list[Variable]:
    """Those of `parent`'s findings, and of `parent` if it is the patient type, that are in `sizes`.

    Empty for naive Bayes if a trial on the cases finds nothing better, so that its tables stay counts.
    """
    hidden = network[parent] if parent in network.latent else None
    target = network[hidden.parents[0] if hidden else parent]
    findings = [variable for variable in network if variable.parents == (parent,)]
    rng, certain = np.random.default_rng(0), np.eye(len(target.states))
    truth, rows, patients = _rows(cases, target, findings, rng)
    layout = FindingLayout([_feature(variable) for variable in findings], rows)
    old = Mixture(hidden.cpt if hidden else certain, np.vstack([variable.cpt.T for variable in findings]))
    known, joint = truth >= 0, joint_weight(len(findings))
    with threadpool_limits(1):  # as in the build, the result must not depend on the cores
        if not enough_to_choose(truth[known], patients[known]):
            taught = _nudged(layout, old, rows[known], truth[known], rng)
        else:
            taught = _blended(layout, old, rows[known], truth[known], patients[known], rng, not hidden)
            if not taught:
                return []
        earlier = _earlier_cases(old, [sizes.get(v.name, v.sample_sizes) for v in findings])
        mix = earlier / earlier.sum()
        beliefs = posteriors(layout, old, rows, target.cpt.reshape(-1, len(mix)).mean(axis=0))
        beliefs[known] = certain[truth[known]]
        new = [
            Term(rows, beliefs, joint * len(rows)),
            *taught,
            *_held(layout, old, rows[~known], (~known).sum(), mix, rng),
        ]
        terms = [replace(term, weight=term.weight * cases.times.sum() / len(rows)) for term in new]
        terms += _held(layout, old, drawn(layout, old, mix, _MADE_ROWS, rng), earlier.sum(), mix, rng)
        by_diagnosis = sizes.get(parent, np.inf) if hidden else np.inf
        by_finding = np.array([sizes.get(v.name, np.full(len(v.cpt), np.inf)) for v in findings])
        by_type = np.broadcast_to(by_diagnosis, old.types.T.shape).T
        model = fitted(layout, old, Mixture(joint * by_type, joint * by_finding[layout.finding_of]), terms)
    changed = [replace(v, cpt=table.T) for v, table in zip(findings, layout.split(model.tables), strict=True)]
    changed += [replace(hidden, cpt=model.types)] if hidden else []
    return [variable for variable in changed if variable.name in sizes]


def _earlier_cases(old: Mixture, sizes: Sequence[Floats | None]) -> Floats:
    """(diagnoses,): how many cases the model rests on, from the sample sizes of its findings' rows."""
    by_type = np.zeros(old.types.shape[1])
    for size in sizes:
        by_type = by_type if size is None else np.maximum(by_type, np.where(np.isfinite(size), size, 0))
    totals = old.types.sum(axis=0)
    return np.asarray(old.types / np.where(totals > 0, totals, 1) @ by_type + 1)


def _held(
    layout: FindingLayout, old: Mixture, rows: Indices, cases: float, mix: Floats, rng: np.random.Generator
) -> list[Term]:
    """Holds the forecasts for these rows where they are, with the weight of this many cases."""
    parts = (rows, _masked(rows, rng)) if len(rows) else ()
    return [Term(part, posteriors(layout, old, part, mix), cases, mix) for part in parts]


def _nudged(
    layout: FindingLayout, old: Mixture, rows: Indices, truth: Indices, rng: np.random.Generator
) -> list[Term]:
    """Forecasts moved part of the way to the diagnoses, since the model could learn a few cases by heart."""
    if not len(rows):
        return []
    certain = np.eye(len(old.types))
    mix, copies = (
        certain[truth].mean(axis=0),
        np.resize(np.arange(len(rows)), max(len(rows), _MADE_ROWS // 4)),
    )
    terms = []
    for part, diagnoses in ((rows, truth), (_masked(rows[copies], rng), truth[copies])):
        beliefs = (1 - _TRUST) * posteriors(layout, old, part, mix) + _TRUST * certain[diagnoses]
        terms.append(Term(part, beliefs, len(rows), mix))
    return terms


def _blended(
    layout: FindingLayout,
    old: Mixture,
    rows: Indices,
    truth: Indices,
    patients: Indices,
    rng: np.random.Generator,
    may_count: bool,
) -> list[Term]:
    """The forecasts of a blend of the model with classifiers of these cases, weighted by held-out log loss.

    They are at the cases' own mix of diagnoses, so another prevalence is not mistaken for evidence.
    """
    present, places = np.unique(truth, return_inverse=True)
    spread = np.eye(len(old.types))[present]
    mix = prior_of(places, len(present)) @ spread

    def forecast(these: Indices) -> Floats:
        return np.log(posteriors(layout, old, these, mix)[:, present] + 1e-7)

    trial = Trial(layout, rows, places, patients, len(present), seed=0)
    classifiers = {one.name: one for one in trial.classifiers()}
    blend = Blend(
        [*classifiers.values(), Classifier("the model", forecast(rows), forecast)], places, trial.share
    )
    if may_count and not clearly_better(trial, blend.held_out, classifiers[NAIVE_BAYES].held_out):
        return []
    made = Augmenter(layout, rows, places, rng)
    typical, crossed = made.typical(_MADE_ROWS), made.crossed(_MADE_ROWS)
    beliefs = blend.predict(typical) @ spread
    return [
        Term(typical, beliefs, len(rows), mix),
        Term(_masked(typical, rng), beliefs, len(rows), mix),
        Term(crossed, blend.predict(crossed) @ spread, len(rows) / 2, mix),
    ]


def _masked(rows: Indices, rng: np.random.Generator) -> Indices:
    return np.where(shown_findings(len(rows), rows.shape[1], rng), rows, -1)


def _rows(
    cases: NewCases, target: Variable, findings: Sequence[Variable], rng: np.random.Generator
) -> tuple[Indices, Indices, Indices]:
    """The diagnosis, row and patient of each case, or of a sample of very many. −1 is a missing value."""
    sample = rng.permutation(np.argsort(cases.each, kind="stable"))[:MOST_ROWS]
    each = cases.each[sample]
    columns = dict(zip(cases.names, cases.results[each].T, strict=True))
    values = np.array([columns.get(v.name, np.full(len(each), -1)) for v in (target, *findings)]).T
    return values[:, 0], values[:, 1:], cases.patients[sample]


def _feature(variable: Variable) -> Feature:
    """For the classifiers. Ranges and two results count by their order, and codes as numbers."""
    numbers = [number for state in variable.states if (number := number_in(state)) is not None]
    ranges = tuple(filter(None, variable.ranges))
    if ranges or len(variable.states) == 2:
        numbers = list(range(len(variable.states)))
    levels = tuple(numbers) if len(numbers) == len(variable.states) else ()
    return Feature(variable.name, variable.label, np.zeros(0), variable.states, ranges=ranges, levels=levels)
