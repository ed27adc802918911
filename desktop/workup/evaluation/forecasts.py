"""How well a learned model does on cases that it has not seen."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from workup.advice.intervals import Estimate, weighted_share, weighted_share_among
from workup.evaluation.weighting import case_weights
from workup.model.arrays import Floats, Indices

_BANDS = 5


@dataclass(frozen=True)
class Band:
    """The cases that were given about the same probability, and how often it came true."""

    predicted: float
    observed: float
    low: float
    high: float
    cases: int


@dataclass(frozen=True)
class Validation:
    folds: int
    seed: int
    diagnoses: tuple[str, ...]
    """Their labels."""
    confusion: tuple[tuple[int, ...], ...]
    """A row for each recorded diagnosis, a column for each that the model named."""
    brier: float
    """Of the condition's probability (0 to 1) for two diagnoses; summed over all (0 to 2) for more."""
    calibration: tuple[Band, ...]
    """Of the condition's probability for two diagnoses; of the most probable one's for more."""
    accuracy: Estimate
    baseline: float
    """The accuracy of always naming the commonest diagnosis."""
    weighted_to: tuple[float, ...] | None = None
    """Each diagnosis's share, if a prevalence was given. All figures but `confusion` are for this mix."""

    @property
    def cases(self) -> int:
        return sum(map(sum, self.confusion))

    def to_dict(self) -> dict[str, Any]:
        accuracy = self.accuracy
        figures = {"accuracy": accuracy.value, "accuracy_low": accuracy.low, "accuracy_high": accuracy.high}
        return asdict(self) | figures | {"cases": self.cases}


def scored(
    beliefs: Floats,
    truth: Indices,
    labels: tuple[str, ...],
    present: int | None,
    folds: int,
    seed: int,
    mix: Floats | None = None,
) -> Validation:
    """`beliefs` is (cases, diagnoses). `present` is the index of the condition, where there are two."""
    counts, named = np.zeros((len(labels), len(labels)), dtype=int), beliefs.argmax(axis=1)
    np.add.at(counts, (truth, named), 1)
    confusion, weights = tuple(map(tuple, counts.tolist())), case_weights(truth, mix)
    return Validation(
        folds,
        seed,
        labels,
        confusion,
        *brier_and_calibration(beliefs, truth, present, weights),
        accuracy=weighted_share(named == truth, weights),
        baseline=float(np.bincount(truth, weights).max() / len(truth)),
        weighted_to=None if mix is None else tuple(mix.tolist()),
    )


def brier_and_calibration(
    beliefs: Floats, truth: Indices, present: int | None, weights: Floats
) -> tuple[float, tuple[Band, ...]]:
    """As `Validation` defines them. The bands are of equal width, and empty ones are left out."""
    if present is None:
        predicted, came_true = beliefs.max(axis=1), beliefs.argmax(axis=1) == truth
        errors = ((beliefs - np.eye(beliefs.shape[1])[truth]) ** 2).sum(axis=1)
    else:
        predicted, came_true = beliefs[:, present], truth == present
        errors = (predicted - came_true) ** 2
    band_of = np.minimum(predicted * _BANDS, _BANDS - 1).astype(int)
    bands = []
    for band in np.unique(band_of):
        inside = band_of == band
        mean = float(np.average(predicted[inside], weights=weights[inside]))
        observed = weighted_share_among(came_true, weights, inside)
        bands.append(Band(mean, observed.value, observed.low, observed.high, int(inside.sum())))
    return float(np.average(errors, weights=weights)), tuple(bands)
