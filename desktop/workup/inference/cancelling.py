"""Lets a front end stop long work, and follow it. The engine knows only callbacks."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import TypeVar

_Callback = TypeVar("_Callback")
_Item = TypeVar("_Item")
_check: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)
_follow: ContextVar[Callable[[float], object]] = ContextVar("follow", default=lambda _: None)


def checkpoint() -> None:
    """Called by every long loop."""
    _check.get()()


def checked(items: Iterable[_Item]) -> Iterator[_Item]:
    """The items, with a checkpoint before each."""
    check = _check.get()
    for item in items:
        check()
        yield item


def finished(work: Generator[object, None, _Item]) -> _Item:
    """Runs work that yields between its stages without a pause, and gives what it returns."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            made: _Item = end.value
            return made


def report_progress(share: float) -> None:
    """For long work that has no results to yield on its way."""
    _follow.get()(share)


def checked_by(check: Callable[[], None]) -> AbstractContextManager[None]:
    """Within this block, and on this thread only, every checkpoint calls `check`, which may raise."""
    return _set(_check, check)


def followed_by(follow: Callable[[float], object]) -> AbstractContextManager[None]:
    return _set(_follow, follow)


@contextmanager
def _set(variable: ContextVar[_Callback], callback: _Callback) -> Iterator[None]:
    token = variable.set(callback)
    try:
        yield
    finally:
        variable.reset(token)
