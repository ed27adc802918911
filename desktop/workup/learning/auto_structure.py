"""The `auto` structure: naive Bayes or a latent class mixture, chosen by held-out log loss."""

from collections.abc import Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from workup.learning.features import Feature
from workup.learning.mixture.augmenting import Augmenter
from workup.learning.mixture.blend import Blend
from workup.learning.mixture.classifiers import NAIVE_BAYES, Trial, naive_tables, prior_of
from workup.learning.mixture.fitting import Labelled, Mixture, fitted_mixture
from workup.learning.mixture.layout import FindingLayout
from workup.model.arrays import Floats, Indices
from workup.model.network import Network, Variable
from workup.tables.patients import count_patients, effective_cases, worth_of_a_row

FEWEST_TO_CHOOSE = 30
_FEWEST_OF_A_DIAGNOSIS = 5
"""Two diagnoses need this many patients, or a fold could hold only one."""
MOST_ROWS = 30_000
_MADE_ROWS = 10_000
_PRIOR_CASES = 2.0
"""What smoothing adds to a row's sample size."""
_CLEARLY_BETTER = 2.0
"""The least gain over all rows, in nats. It offsets fitting the blend's weights to the held-out forecasts."""


def choose_network(
    target: Feature, features: Sequence[Feature], cases: Indices, patients: Indices, seed: int
) -> tuple[Network, str]:
    """The network, and a sentence on why it was chosen. `features` are binned. Only `cases` are used.

    `patients` numbers the patient of every case, as the features' values do.
    """
    rng, diagnoses = np.random.default_rng(seed), len(target.states)
    prior = prior_of(target.values[cases].astype(np.intp), diagnoses)
    total, sampled = len(cases) * worth_of_a_row(patients[cases]), len(cases) > MOST_ROWS
    cases = rng.choice(cases, MOST_ROWS, replace=False) if sampled else cases
    rows = np.nan_to_num([feature.values[cases] for feature in features], nan=-1).astype(np.int16).T.copy()
    truth, layout = target.values[cases].astype(np.intp), FindingLayout(features, rows)
    sample = f" The tables are learned from a sample of {MOST_ROWS:,} cases." * sampled

    root = target.variable((), prior, np.array(total + diagnoses, dtype=float))
    patients = patients[cases]
    known = np.array([effective_cases(patients[shown], truth[shown], diagnoses) for shown in rows.T >= 0])

    def naive(reason: str) -> tuple[Network, str]:
        findings = _findings(layout, target.name, naive_tables(layout, rows, truth, diagnoses), known)
        return Network([root, *findings]), f"Chose naive Bayes: {reason}{sample}"

    if not enough_to_choose(truth, patients):
        return naive("there are too few cases to show that anything else is better.")
    with threadpool_limits(1):  # the arrays are small, and the result must not depend on the cores
        trial = Trial(layout, rows, truth, patients, diagnoses, seed)
        classifiers = {one.name: one for one in trial.classifiers()}
        blend = Blend(list(classifiers.values()), truth, trial.share)
        simple, blended = trial.log_loss(classifiers[NAIVE_BAYES].held_out), trial.log_loss(blend.held_out)
        if not clearly_better(trial, blend.held_out, classifiers[NAIVE_BAYES].held_out):
            return naive(
                f"on held-out training rows its log loss was {simple:.3f}, and a blend with regression and "
                f"forests was not clearly better ({blended:.3f})."
            )
        made = Augmenter(layout, rows, truth, rng)
        typical, crossed = (
            Labelled(r, blend.predict(r)) for r in (made.typical(_MADE_ROWS), made.crossed(_MADE_ROWS))
        )
        mixture = fitted_mixture(layout, typical, crossed, prior, rng)
    types, leading = mixture.types.shape[1], sorted(blend.shares.items(), key=lambda pair: -pair[1])
    parts = ", ".join(f"{name} {share:.0%}" for name, share in leading if share >= 0.05)
    reason = (
        f"Chose a mixture of {types} hidden patient types, fitted to a blend of classifiers ({parts}): on "
        f"held-out training rows the blend's log loss was {blended:.3f}, against {simple:.3f} for "
        "naive Bayes."
    )
    return _network(root, layout, mixture, known), reason + sample


def enough_to_choose(truth: Indices, patients: Indices) -> bool:
    """Whether these cases are of enough patients for folds that compare classifiers."""
    having = np.array([count_patients(patients[truth == diagnosis]) for diagnosis in np.unique(truth)])
    return count_patients(patients) >= FEWEST_TO_CHOOSE and bool(
        (having >= _FEWEST_OF_A_DIAGNOSIS).sum() >= 2
    )


def clearly_better(trial: Trial, blended: Floats, simple: Floats) -> bool:
    """Whether the blend clearly beats naive Bayes, judging by their held-out log probabilities."""
    gain = (trial.log_loss(simple) - trial.log_loss(blended)) * len(trial.truth) * trial.share
    return gain + max(_runner_up_loss(simple) - _runner_up_loss(blended), 0) >= _CLEARLY_BETTER


def _runner_up_loss(held_out: Floats) -> float:
    """The mean log loss of each case's second most probable diagnosis, from (cases, diagnoses) logs.

    It is the cost of one more mistake, and penalises overconfidence that a small table may not expose.
    """
    return float(-np.sort(held_out)[:, -2].mean())


def _network(root: Variable, layout: FindingLayout, mixture: Mixture, known: Floats) -> Network:
    """Diagnosis → type → findings. The diagnosis stays a root, so that its prevalence can be changed.

    `known` is (findings, diagnoses): the effective number of cases with a result. A type gets its share.
    """
    name, taken = "patient_type", {root.name, *(feature.name for feature in layout.features)}
    while name in taken:
        name += "_"
    states = tuple(f"type_{i + 1}" for i in range(mixture.types.shape[1]))
    sizes = known.max(axis=0) + _PRIOR_CASES
    hidden = Variable(name, states, (root.name,), mixture.types, auxiliary=True, sample_sizes=sizes)
    return Network([root, hidden, *_findings(layout, name, mixture.tables, known @ mixture.types)])


def _findings(layout: FindingLayout, parent: str, tables: Floats, cases: Floats) -> list[Variable]:
    """From (states, parent's states) tables and (findings, parent's states) counts."""
    return [
        feature.variable((parent,), table.T, counts + _PRIOR_CASES)
        for feature, table, counts in zip(layout.features, layout.split(tables), cases, strict=True)
    ]
