"""Data augmentation for distillation: synthetic (cases, findings) rows, for the blend to label."""

import math

import numpy as np
from sklearn.neighbors import NearestNeighbors

from workup.inference.cancelling import checked
from workup.learning.mixture.layout import FindingLayout
from workup.model.arrays import Indices

_SWAPS = 5.0
"""With n cases, a value is swapped with probability min(0.5, this / √n): few cases need more smoothing."""
_NEIGHBOURS = 30
_APART = 100
"""The distance between diagnoses, in standard deviations, so that the nearest cases share one."""
_MOST_CROSSED = 0.6
_TRIES_TO_FILL = 6
_WORK_BETWEEN_CHECKS = 10**9
"""Multiplications in the search for neighbours."""


class Augmenter:
    def __init__(
        self, layout: FindingLayout, rows: Indices, truth: Indices, rng: np.random.Generator
    ) -> None:
        self._layout, self._rows, self._truth, self._rng = layout, rows, truth, rng
        self._swapped = min(0.5, _SWAPS / math.sqrt(len(rows)))
        self._by_diagnosis, self._counts = np.argsort(truth, kind="stable"), np.bincount(truth)

    def typical(self, count: int) -> Indices:
        """Resampled rows, with some values swapped for those of near neighbours with the same diagnosis."""
        cases = np.resize(self._rng.permutation(len(self._rows)), count)
        swapped = self._rng.random((count, self._rows.shape[1])) < self._swapped
        rows = np.where(swapped, self._from_neighbours(cases), self._rows[cases])
        return self._jittered(self._filled(rows, cases), self._swapped / 2)

    def crossed(self, count: int) -> Indices:
        """Uniform crossovers of two cases, to cover class boundaries. Rare diagnoses are oversampled."""
        weights = self._counts[self._truth] ** -0.5
        cases, others = self._rng.choice(len(weights), (2, count), p=weights / weights.sum())
        taken = self._rng.random((count, self._rows.shape[1])) < self._rng.uniform(
            0, _MOST_CROSSED, (count, 1)
        )
        rows = np.where(taken, self._rows[others], self._rows[cases])
        return self._jittered(self._filled(rows, cases), self._swapped)

    def _from_same_diagnosis(self, cases: Indices) -> Indices:
        """(cases, findings): each value from a random case with the same diagnosis."""
        diagnoses, findings = self._truth[cases][:, None], np.arange(self._rows.shape[1])
        first = (np.cumsum(self._counts) - self._counts)[diagnoses]
        places = first + self._rng.integers(self._counts[diagnoses], size=(len(cases), len(findings)))
        return self._rows[self._by_diagnosis[places], findings]

    def _from_neighbours(self, cases: Indices) -> Indices:
        """(cases, findings): each value from a random near neighbour, which preserves correlations."""
        places = self._layout.design(self._layout.linear(), self._rows)
        places = np.c_[places, _APART * np.eye(len(self._counts), dtype=np.float32)[self._truth]]
        distinct, copy_of = np.unique(cases, return_inverse=True)
        search = NearestNeighbors(n_neighbors=min(_NEIGHBOURS, len(places)), algorithm="brute").fit(places)
        parts = np.array_split(places[distinct], 1 + len(distinct) * places.size // _WORK_BETWEEN_CHECKS)
        nearest = np.concatenate([search.kneighbors(part, return_distance=False) for part in checked(parts)])
        findings = self._rows.shape[1]
        within = np.minimum(self._counts[self._truth[cases]], _NEIGHBOURS)[:, None]
        donors = nearest[copy_of[:, None], self._rng.integers(within, size=(len(cases), findings))]
        return np.asarray(self._rows[donors, np.arange(findings)])

    def _filled(self, rows: Indices, cases: Indices) -> Indices:
        for _ in checked(range(_TRIES_TO_FILL)):
            if (rows < 0).any():
                rows = np.where(rows < 0, self._from_same_diagnosis(cases), rows)
        return rows

    def _jittered(self, rows: Indices, probability: float) -> Indices:
        """Moves some measurements to a neighbouring range."""
        moved = (rows >= 0) & self._layout.measured & (self._rng.random(rows.shape) < probability)
        neighbours = np.clip(rows + self._rng.choice([-1, 1], rows.shape), 0, self._layout.sizes - 1)
        return np.where(moved, neighbours, rows)
