"""Folds for cross-validation."""

import numpy as np

from workup.model.arrays import Indices
from workup.model.errors import InvalidSetup

_MOST_FOLDS = 20


def check_folds(folds: int, cases: int) -> None:
    most = min(cases, _MOST_FOLDS)
    if not 2 <= folds <= most:
        raise InvalidSetup(f"The number of folds must be from 2 to {most}, and is {folds}.")


def stratified_folds(truth: Indices, folds: int, seed: int, groups: Indices | None = None) -> Indices:
    """Each case's fold. The cases of each diagnosis are shuffled and assigned to the folds in turn.

    `groups` numbers each case's patient. The cases of one patient get the same fold.
    """
    rng = np.random.default_rng(seed)
    if groups is not None:
        patients, patient_of = np.unique(groups, return_inverse=True)
        if len(patients) < len(truth):
            return _patients_folds(truth, patient_of, folds, rng)[patient_of]
    return np.argsort(np.lexsort((rng.random(len(truth)), truth))) % folds


def _patients_folds(truth: Indices, patient_of: Indices, folds: int, rng: np.random.Generator) -> Indices:
    """Each patient's fold. A patient is stratified by the rarest of their diagnoses.

    From the one with most cases, each goes to the fold that has the fewest cases of that stratum.
    """
    sizes = np.bincount(patient_of)
    if len(sizes) < folds:
        raise InvalidSetup(
            f"The rows are of {len(sizes)} patient{'s' * (len(sizes) > 1)}, too few for {folds} folds. "
            "Ask for fewer folds (--folds), or say that each row is another patient (--group none)."
        )
    rarity = np.argsort(np.argsort(np.bincount(truth), kind="stable"))
    strata = np.full(len(sizes), len(rarity))
    np.minimum.at(strata, patient_of, rarity[truth])
    fold_of, in_all = np.zeros(len(sizes), dtype=np.intp), [0] * folds
    in_strata = [[0] * folds for _ in rarity]
    for patient in np.lexsort((rng.random(len(sizes)), -sizes, strata)).tolist():
        in_stratum, size = in_strata[strata[patient]], int(sizes[patient])
        *_, fold = min(zip(in_stratum, in_all, range(folds), strict=True))
        fold_of[patient] = fold
        in_stratum[fold] += size
        in_all[fold] += size
    return fold_of
