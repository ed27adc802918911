"""Work on several cores, in joblib's worker processes, that can be cancelled at once."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from itertools import islice
from typing import TypeVar

from workup.inference.cancelling import checkpoint

Item = TypeVar("Item")
Result = TypeVar("Result")

_BATCHES_PER_CORE = 6
_LARGEST_BATCH = 16
_SECONDS_BETWEEN_CHECKS = 0.05
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")


def in_processes(work: Callable[[Item], Result], items: Sequence[Item], cores: int) -> Iterator[Result]:
    """The results in order. With `cores` of −1, on all there are."""
    # Late, since it takes a while to load. Its `Parallel` would look at nothing until a batch is done.
    from joblib import effective_n_jobs
    from joblib.externals.loky import get_reusable_executor

    if (cores := effective_n_jobs(cores)) == 1:
        for item in items:
            checkpoint()
            yield work(item)
        return
    executor = get_reusable_executor(cores, timeout=30, env=_ONE_THREAD)
    size = min(len(items) // (_BATCHES_PER_CORE * cores) + 1, _LARGEST_BATCH)
    starts = iter(range(0, len(items), size))
    running: deque[Future[list[Result]]] = deque()
    try:
        while True:
            # No more than the executor's queue holds: it trips over further ones when it is killed.
            for start in islice(starts, 2 * cores - len(running)):
                running.append(executor.submit(_each, work, items[start : start + size]))
            if not running:
                return
            while not wait([running[0]], _SECONDS_BETWEEN_CHECKS).done:
                checkpoint()
            yield from running.popleft().result()
    finally:
        if running:
            executor.shutdown(kill_workers=True)


def _each(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    return list(map(work, items))
