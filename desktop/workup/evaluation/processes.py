"""Work on several cores, in joblib's worker processes, that can be cancelled at once."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from itertools import islice
from typing import Any, Self, TypeVar

from workup.inference.cancelling import checkpoint

Item = TypeVar("Item")
Result = TypeVar("Result")

_BATCHES_PER_CORE = 6
_LARGEST_BATCH = 16
_ITEMS_TO_TIME = 10
_SECONDS_BETWEEN_CHECKS = 0.05
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")


class Processes:
    """A pool of its own, since joblib's shared one would be taken from `Parallel` and from other comparisons.

    With `cores` of −1, on all there are. The work is done in this process until it looks like taking more
    than `seconds` in all. The others then start, and end with the `with` block.
    """

    def __init__(self, cores: int, seconds: float = 0.0) -> None:
        self._cores, self._due = cores, time.monotonic() + seconds
        self._executor: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        if self._executor:
            self._executor.shutdown(kill_workers=failure is not None)

    def map(self, work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
        """The results in order."""
        done, began, to_come = 0, time.monotonic(), 0.0
        while done < len(items) and not self._started(to_come):
            checkpoint()
            yield work(items[done])
            done += 1
            if done >= _ITEMS_TO_TIME:
                to_come = (time.monotonic() - began) / done * (len(items) - done)
        if done < len(items):
            yield from self._in_processes(work, items[done:])

    def _started(self, seconds_to_come: float) -> bool:
        if self._executor is None and self._cores != 1 and time.monotonic() + seconds_to_come >= self._due:
            # Late, since it takes a while to load. Its `Parallel` cannot be cancelled during a batch.
            from joblib import effective_n_jobs
            from joblib.externals.loky import ProcessPoolExecutor

            self._cores = effective_n_jobs(self._cores)
            self._executor = ProcessPoolExecutor(self._cores, env=_ONE_THREAD) if self._cores > 1 else None
        return self._executor is not None

    def _in_processes(self, work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
        size = min(len(items) // (_BATCHES_PER_CORE * self._cores) + 1, _LARGEST_BATCH)
        starts = iter(range(0, len(items), size))
        running: deque[Future[list[Result]]] = deque()
        while True:
            # No more than the executor's queue holds: it trips over further ones when it is killed.
            for start in islice(starts, 2 * self._cores - len(running)):
                running.append(self._executor.submit(_each, work, items[start : start + size]))
            if not running:
                return
            while not wait([running[0]], _SECONDS_BETWEEN_CHECKS).done:
                checkpoint()
            yield from running.popleft().result()


def _each(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    return list(map(work, items))
