"""Lets a front end stop long work. The engine knows only a callback that may raise."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_check: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)


def checkpoint() -> None:
    """Called by every long loop."""
    _check.get()()


@contextmanager
def checked_by(check: Callable[[], None]) -> Iterator[None]:
    """Within this block, and on this thread only, every checkpoint calls `check`."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)
