"""Spreads independent work over the processor's cores. numpy lets go of the interpreter in long loops."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")
Result = TypeVar("Result")

_WORTH_TWO_CORES = 4_000_000
"""Work on fewer table entries, which take a millisecond or two, is not split."""
_CORES = min(os.cpu_count() or 1, 4)
_POOL = ThreadPoolExecutor(max(_CORES - 1, 1), "core")
"""The threads are kept, because a new thread starts on its parent's core and gains nothing on short work."""

# Freeing one large block teaches glibc to keep freed memory. Otherwise it hands every working array back to
# the system, and faulting the pages in again takes longer than the arithmetic.
np.empty(31 << 20, dtype=np.uint8)


def parallel_map(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """The results in order. They never depend on the number of cores, and checkpoints work within."""
    if _CORES == 1 or len(items) == 1:
        return [work(item) for item in items]
    others = [_POOL.submit(copy_context().run, work, item) for item in items[1:]]
    try:
        # What no other thread has started by then, this one does itself.
        return [
            work(items[0]),
            *(
                work(item) if other.cancel() else other.result()
                for item, other in zip(items[1:], others, strict=True)
            ),
        ]
    finally:
        for other in others:
            other.cancel()


def in_halves(work: Callable[[range], object], count: int, ops_each: int) -> None:
    """Over `range(count)`, on two cores if there is enough to do."""
    middle = count // 2 if count * ops_each >= _WORTH_TWO_CORES else 0
    parallel_map(work, [range(middle), range(middle, count)] if middle else [range(count)])
