"""Stratified sampling of futures, in batches whose sizes depend on neither the clock nor the cores."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from workup.advice.futures import Futures, SupportCollector, sample_strata
from workup.advice.method import sample_size
from workup.advice.preposterior import Preposterior
from workup.model.arrays import Floats, Indices

_BATCH_RESULTS = 1 << 26
_FEWEST_TO_STRATIFY = 100
_LOPSIDED = 0.9
"""Once the leading action's states are this probable, the other states get half of the draws."""


class Stream(IntEnum):
    """Samples of different streams are independent, so that what one chose can be judged on another."""

    ADVICE = 0
    SEARCH = 1
    CASES = 2
    RANDOM_POLICY = 3
    EVALUATION = 4

    def generator(self, seed: int, *more: int) -> np.random.Generator:
        return np.random.default_rng([seed, self, *more])


class FutureBatch(NamedTuple):
    futures: Futures
    strata: Indices
    """Which stratum each future was drawn from."""


class Sample:
    def __init__(
        self, preposterior: Preposterior, count: int, seed: int, stream: Stream = Stream.ADVICE
    ) -> None:
        self._preposterior, self._seed, self._stream = preposterior, seed, stream
        self.size = sample_size(preposterior, count)
        limits, solver = preposterior.limits, preposterior.solver
        by_results = min(_BATCH_RESULTS // len(preposterior.network), 1 << 16)
        by_ops = int(limits.batch_ops // solver.ops_each(limits.shared_futures))
        self.quick = max(1, min(by_ops, by_results))
        """How many futures take so little time that no earlier estimate need be shown."""
        most = max(1, min(by_results, solver.at_once))
        self._sizes = _doubling(self.size, min(self.quick, most), most)
        self._strata = strata(preposterior, min(self._sizes))
        self.masses = [float(stratum.sum()) for stratum in self._strata]
        self.support: Futures | None = None
        """Every future, if the batches turn out to hold them all. They end early then."""

    def double(self) -> None:
        """Doubles the sample. Call it while `batches` is being read, which then yields the further ones."""
        self._sizes += self._sizes
        self.size *= 2

    def batches(self) -> Iterator[FutureBatch]:
        collector = SupportCollector(self._preposterior)
        for number, size in enumerate(self._sizes):
            counts, rng = _evenly(size, len(self._strata)), self._stream.generator(self._seed, number)
            futures = sample_strata(self._preposterior, self._strata, counts, rng)
            self.support = collector.add(futures, size / self.size)
            yield FutureBatch(futures, np.repeat(np.arange(len(counts)), counts))
            if self.support:
                return


def strata(preposterior: Preposterior, batch_size: int) -> list[Floats]:
    """The belief cut into parts that get equally many draws: the leading action's states, and the rest."""
    belief = preposterior.root_marginal
    if batch_size >= _FEWEST_TO_STRATIFY and (if_known := preposterior.root_actions) is not None:
        leading = if_known == np.bincount(if_known, belief).argmax()
        if belief[leading].sum() >= _LOPSIDED and belief[~leading].any():
            return [belief * leading, belief * ~leading]
    return [belief]


def _doubling(total: int, first: int, most: int) -> list[int]:
    """Sizes that start at `first` or less, and then double the sum so far, up to `most` each."""
    halves: list[int] = []
    while total > first:
        halves = [*_evenly(total // 2, -(-(total // 2) // most)), *halves]
        total -= total // 2
    return [total, *halves]


def _evenly(total: int, parts: int) -> list[int]:
    return [total // parts + (i < total % parts) for i in range(parts)]
