"""Exact bounds on the SDP of many states, with no futures, where the decision is the likeliest diagnosis.

The final decision is the true diagnosis unless the remaining tests confuse two diagnoses. So the SDP is the
leader's probability, give or take the chance of a confusion with the leader. For each rival, that chance is
at most the Bhattacharyya bound (Kailath 1967), which is a product over the remaining tests.
"""

from functools import lru_cache

import numpy as np

from workup.advice.preposterior import Preposterior
from workup.inference.partial_results import NOT_DONE
from workup.inference.star import Star
from workup.model.arrays import Floats, Indices

_TINY = 1e-300
_LEAST_LOG = -50.0
"""Raising a smaller overlap to this keeps the bounds true, and avoids slow subnormal numbers."""
_ENTRIES_KEPT = 1 << 24


class SdpBounds:
    def __init__(self, star: Star) -> None:
        self._roots, self._firsts = np.sqrt(star.likelihoods), star.starts[:-1]
        self._overlaps = lru_cache(max(1, _ENTRIES_KEPT // self._roots.size * 2))(self._log_overlaps)

    def of(self, states: Indices, beliefs: Floats, leaders: Indices) -> tuple[Floats, Floats]:
        """The lowest and the highest SDP that each state can have. `beliefs` is (diagnoses, states)."""
        rivals, rows = beliefs.T.copy(), np.arange(len(states))
        leading, overlaps = rivals[rows, leaders], np.empty_like(rivals)
        rivals[rows, leaders] = 0
        remaining = (states == NOT_DONE).astype(float)
        for leader in np.unique(leaders).tolist():
            own = leaders == leader
            overlaps[own] = remaining[own] @ self._overlaps(leader)
        confused = np.sqrt(leading[:, None] * rivals) * np.exp(np.maximum(overlaps, _LEAST_LOG))
        confused = np.minimum(confused, rivals).sum(axis=1)
        return np.maximum(leading - confused, 0), leading + confused

    def _log_overlaps(self, leader: int) -> Floats:
        """The log of each test's Bhattacharyya coefficient between the leader and each diagnosis."""
        overlaps = np.add.reduceat(self._roots * self._roots[:, leader, None], self._firsts, axis=0)
        return np.asarray(np.log(np.maximum(overlaps, _TINY)))


def sdp_bounds(preposterior: Preposterior) -> SdpBounds | None:
    """None unless the loss is zero-one, and the tests are independent given its target."""
    star = preposterior.star if preposterior.losses.zero_one else None
    return SdpBounds(star) if star and star.entries is None else None
