"""How well a learned model does on cases that it has not seen."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from workup.advice.intervals import Estimate, sample_share, wilson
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

    @property
    def cases(self) -> int:
        return sum(map(sum, self.confusion))

    @property
    def accuracy(self) -> Estimate:
        return sample_share(int(np.trace(self.confusion)), self.cases)

    @property
    def baseline(self) -> float:
        """The accuracy of always naming the commonest diagnosis."""
        return max(map(sum, self.confusion)) / self.cases

    def to_dict(self) -> dict[str, Any]:
        accuracy = self.accuracy
        figures = {"accuracy": accuracy.value, "accuracy_low": accuracy.low, "accuracy_high": accuracy.high}
        return figures | {"baseline": self.baseline, "cases": self.cases} | asdict(self)


def scored(
    beliefs: Floats, truth: Indices, labels: tuple[str, ...], present: int | None, folds: int, seed: int
) -> Validation:
    """`beliefs` is (cases, diagnoses). `present` is the index of the condition, where there are two."""
    counts = np.zeros((len(labels), len(labels)), dtype=int)
    np.add.at(counts, (truth, beliefs.argmax(axis=1)), 1)
    confusion = tuple(map(tuple, counts.tolist()))
    return Validation(folds, seed, labels, confusion, *brier_and_calibration(beliefs, truth, present))


def brier_and_calibration(
    beliefs: Floats, truth: Indices, present: int | None
) -> tuple[float, tuple[Band, ...]]:
    """As `Validation` defines them. The bands are of equal width, and empty ones are left out."""
    if present is None:
        predicted, came_true = beliefs.max(axis=1), beliefs.argmax(axis=1) == truth
        brier = ((beliefs - np.eye(beliefs.shape[1])[truth]) ** 2).sum(axis=1).mean()
    else:
        predicted, came_true = beliefs[:, present], truth == present
        brier = ((predicted - came_true) ** 2).mean()
    band_of = np.minimum(predicted * _BANDS, _BANDS - 1).astype(int)
    bands = []
    for band in np.unique(band_of):
        inside = band_of == band
        hits, count = int(came_true[inside].sum()), int(inside.sum())
        bands.append(Band(float(predicted[inside].mean()), hits / count, *wilson(hits, count), count))
    return float(brier), tuple(bands)
