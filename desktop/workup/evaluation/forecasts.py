"""Scores of forecast probabilities: Brier score, calibration and AUC, and a build's cross-validation."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from workup.advice.intervals import Estimate, wilson
from workup.evaluation.weighting import Weights, case_weights
from workup.model.arrays import Flags, Floats, Indices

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
    groups: Indices | None = None,
) -> Validation:
    """`beliefs` is (cases, diagnoses). `present` is the index of the condition, where there are two.

    `groups` numbers the patient of each case.
    """
    counts, named = np.zeros((len(labels), len(labels)), dtype=int), beliefs.argmax(axis=1)
    np.add.at(counts, (truth, named), 1)
    confusion, weights = tuple(map(tuple, counts.tolist())), Weights(case_weights(truth, mix), groups)
    return Validation(
        folds,
        seed,
        labels,
        confusion,
        *brier_and_calibration(beliefs, truth, present, weights),
        accuracy=weights.share(named == truth),
        baseline=float(np.bincount(truth, weights.values).max() / len(truth)),
        weighted_to=None if mix is None else tuple(mix.tolist()),
    )


def forecasts_of(beliefs: Floats, truth: Indices, present: int | None) -> tuple[Floats, Flags]:
    """Each case's probability of the condition, or else of its leading diagnosis, and whether it had that."""
    if present is None:
        return beliefs.max(axis=1), beliefs.argmax(axis=1) == truth
    return beliefs[:, present], truth == present


def brier_and_calibration(
    beliefs: Floats, truth: Indices, present: int | None, weights: Weights
) -> tuple[float, tuple[Band, ...]]:
    """As `Validation` defines them. The bands are of equal width, and empty ones are left out."""
    predicted, came_true = forecasts_of(beliefs, truth, present)
    if present is None:
        errors = ((beliefs - np.eye(beliefs.shape[1])[truth]) ** 2).sum(axis=1)
    else:
        errors = (predicted - came_true) ** 2
    band_of = np.minimum(predicted * _BANDS, _BANDS - 1).astype(int)
    bands = []
    for band in np.unique(band_of):
        inside = band_of == band
        mean = float(np.average(predicted[inside], weights=weights.values[inside]))
        observed = weights.share_among(came_true, inside)
        bands.append(Band(mean, observed.value, observed.low, observed.high, int(inside.sum())))
    return float(np.average(errors, weights=weights.values)), tuple(bands)


def auc(beliefs: Floats, truth: Indices, diagnoses: Sequence[int], weights: Weights) -> Estimate | None:
    """The area under the ROC curve of each of `diagnoses` against the rest, averaged.

    A diagnosis that no case has, or every case, has no curve. None if that leaves none. The interval is
    Wilson's for an effective number of cases. That comes from DeLong's variance, summed by patient
    (Obuchowski 1997). It is at most Newcombe's (2006), since DeLong's variance vanishes as the area nears 1.
    """
    sides = {index: has for index in diagnoses if 0 < (has := truth == index).sum() < len(truth)}
    if not sides:
        return None
    areas, influences, inverse_sizes = [], [], []
    for index, has in sides.items():
        area, influence = _area(beliefs[:, index], has, weights.values)
        sick, well = weights.among(has).independent, weights.among(~has).independent
        shared = (1 - area) / (2 - area) + area / (1 + area)
        areas.append(area)
        influences.append(influence)
        inverse_sizes.append((1 + ((sick + well) / 2 - 1) * shared) / (sick * well))
    value, size = min(float(np.mean(areas)), 1.0), len(sides) / float(np.mean(inverse_sizes))
    if (variance := weights.variance(np.mean(influences, axis=0))) > 1e-20:
        size = min(size, value * (1 - value) / variance)
    return Estimate(value, *wilson(value * size, size), exact=False)


def _area(forecasts: Floats, has: Flags, weights: Floats) -> tuple[float, Floats]:
    """The chance that a case with the diagnosis ranks above one without, and each case's influence on it."""
    _, rank = np.unique(forecasts, return_inverse=True)
    shares = weights / np.where(has, weights[has].sum(), weights[~has].sum())
    sick, well = (np.bincount(rank, shares * side) for side in (has, ~has))
    # The share of the other side that a case is ranked rightly against. A tie counts half.
    placements = np.where(has, (well.cumsum() - well / 2)[rank], (1 - sick.cumsum() + sick / 2)[rank])
    area = float(shares[has] @ placements[has])
    return area, shares * (placements - area)
