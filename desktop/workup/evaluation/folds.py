"""Folds for cross-validation."""

import numpy as np

from workup.model.arrays import Indices
from workup.model.errors import InvalidSetup

_MOST_FOLDS = 20


def check_folds(folds: int, cases: int) -> None:
    most = min(cases, _MOST_FOLDS)
    if not 2 <= folds <= most:
        raise InvalidSetup(f"The number of folds must be from 2 to {most}, and is {folds}.")


def stratified_folds(truth: Indices, folds: int, seed: int) -> Indices:
    """Each case's fold. The cases of each diagnosis are shuffled and assigned to the folds in turn."""
    order = np.lexsort((np.random.default_rng(seed).random(len(truth)), truth))
    return np.argsort(order) % folds
