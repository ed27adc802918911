"""Findings as numbers. `rows` are (cases, findings) arrays of state indices, with −1 for a missing value."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from workup.learning.features import Feature
from workup.model.arrays import Floats, Indices

Reals = NDArray[Any]
"""In single precision where speed matters."""
_RAREST = 0.3
"""The floor on a binary finding's standard deviation, so that scaling does not inflate a rare one."""


class FindingLayout:
    """The states of all findings along one axis, with their frequencies in the training rows."""

    def __init__(self, features: Sequence[Feature], rows: Indices) -> None:
        self.features = features
        self.sizes = np.array([len(feature.states) for feature in features])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.finding_of = np.repeat(np.arange(len(features)), self.sizes)
        self.measured = np.array([bool(feature.ranges) for feature in features])
        counts = np.bincount((rows + self.starts)[rows >= 0], minlength=self.sizes.sum())
        self.frequencies = self.normalised(counts + 0.5).astype(np.float32)

    def one_hot(self, rows: Indices) -> Reals:
        """(cases, states)."""
        width = len(self.finding_of)
        marks = np.zeros((len(rows), width + 1), np.float32)
        marks[np.arange(len(rows))[:, None], np.where(rows < 0, width, rows + self.starts)] = 1
        return marks[:, :width]

    def totals(self, by_state: Reals) -> Reals:
        """Sums over each finding's states: (findings, …) from (states, …)."""
        return np.add.reduceat(by_state, self.starts)

    def normalised(self, by_state: Reals) -> Reals:
        return np.asarray(by_state / self.totals(by_state)[self.finding_of])

    def split(self, by_state: Reals) -> list[Reals]:
        return np.split(by_state, self.starts[1:])

    def linear(self) -> list[Floats]:
        """For each finding, (states, terms): its standardised value, or a term for each named result."""
        return [
            _standardised(feature, shares) if feature.levels else 1.4 * np.eye(len(shares))
            for feature, shares in zip(self.features, self.split(self.frequencies), strict=True)
        ]

    def additive(self) -> list[Floats]:
        """Like `linear`, with step functions for ranges, so that a ridge penalty smooths their effects."""
        bases = self.linear()
        for index, shares in enumerate(self.split(self.frequencies)):
            size = len(shares)
            if size > 2 and self.measured[index]:
                steps = np.tril(np.ones((size, size - 1)), -1)
                steps -= shares @ steps
                normal_scores = ndtri(np.cumsum(shares) - shares / 2)
                bases[index] = np.c_[0.9 * steps / np.sqrt(shares @ (steps**2).sum(1)), normal_scores / 2]
            elif size > 2 and self.features[index].levels:
                bases[index] = np.c_[1.1 * np.eye(size), bases[index] / 2]
        return bases

    def design(self, bases: Sequence[Floats], rows: Indices) -> Reals:
        """(cases, terms), centred, with a missing value at the mean."""
        columns = (
            np.vstack([basis - shares @ basis, np.zeros(basis.shape[1])]).astype(np.float32)[states]
            for basis, shares, states in zip(bases, self.split(self.frequencies), rows.T, strict=True)
        )
        return np.hstack(list(columns))


def _standardised(feature: Feature, shares: Floats) -> Floats:
    levels = np.array(feature.levels) / (np.abs(feature.levels).max() or 1)
    centred = levels - shares @ levels
    least = _RAREST * np.ptp(levels) if len(levels) == 2 else 0
    return np.asarray(centred[:, None] / (max(np.sqrt(shares @ centred**2), least) or 1))
