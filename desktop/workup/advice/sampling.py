"""A sample of futures in batches, whose sizes depend on shapes alone and never on the clock or the cores."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from workup.advice.futures import Census, Futures, drawn, strata
from workup.advice.outlook import Outlook
from workup.model.arrays import Indices
from workup.model.errors import TooLarge

BATCH_PRICE = 2e8
"""Table entries: a fraction of a second."""
_SAMPLING_PRICE = 3e10
"""About half a minute. Wider networks get fewer futures, and so a wider interval."""
_BATCH_RESULTS = 1 << 26
_FEWEST_FUTURES = 600
"""Where fewer are affordable, a single future's tables would take most of the memory."""
_FEWEST_TO_STRATIFY = 100


class Batch(NamedTuple):
    futures: Futures
    strata: Indices
    """Which stratum each future was drawn from."""


class Sample:
    """Samples of different streams are independent, and stream 0 is the advice's."""

    def __init__(self, outlook: Outlook, futures: int, seed: int, stream: int = 0) -> None:
        self._outlook, self._seed, self._stream = outlook, seed, stream
        self._sizes = _batch_sizes(outlook, futures)
        stratified = min(self._sizes) >= _FEWEST_TO_STRATIFY
        self._parts = strata(outlook) if stratified else [outlook.posterior.kept.reshape(-1)]
        self.size = sum(self._sizes)
        self.masses = [float(part.sum()) for part in self._parts]
        self.whole: Futures | None = None
        """Every future, if the batches turn out to hold them all. They end early then."""

    def batches(self) -> Iterator[Batch]:
        census = Census(self._outlook)
        for batch in map(self._draw, range(len(self._sizes))):
            self.whole = census.whole_with(batch.futures, len(batch.strata) / self.size)
            yield batch
            if self.whole:
                return

    def _draw(self, number: int) -> Batch:
        counts = _evenly(self._sizes[number], len(self._parts))
        rng = np.random.default_rng([self._seed, self._stream, number])
        return Batch(
            drawn(self._outlook, self._parts, counts, rng), np.repeat(np.arange(len(counts)), counts)
        )


def _batch_sizes(outlook: Outlook, futures: int) -> list[int]:
    price = outlook.solver.price
    affordable = int(_SAMPLING_PRICE // price)
    if affordable < _FEWEST_FUTURES:
        raise TooLarge(
            "The network is too wide to follow the futures of this many tests. "
            "Letting the SDP range over fewer tests would help."
        )
    futures = min(futures, affordable)
    at_once = max(1, min(int(BATCH_PRICE // price), _BATCH_RESULTS // len(outlook.network), 1 << 16))
    return _evenly(futures, -(-futures // at_once))


def _evenly(total: int, parts: int) -> list[int]:
    return [total // parts + (i < total % parts) for i in range(parts)]
