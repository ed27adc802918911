"""The temporary files of saves, and the lock that tells an abandoned one from one in use."""

import os
import secrets
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

_DRAFTS = f".workup-{'[0-9a-f]' * 12}.tmp"
_LONGEST_WAIT = 3
_LONGEST_SAVE = 600
"""Seconds. Where the folder cannot be locked, only age shows that a draft was abandoned."""

_entered: ContextVar[Path | None] = ContextVar("entered", default=None)


def new_draft(folder: Path) -> Path:
    return folder / f".workup-{secrets.token_hex(6)}.tmp"


@contextmanager
def saving_in(folder: Path) -> Iterator[None]:
    """Saves in one folder take turns, and each first removes the drafts of killed ones. May be nested."""
    with ExitStack() as stack:
        if _entered.get() != folder:
            stack.callback(_entered.reset, _entered.set(folder))
            _remove_drafts(folder, any_age=_lock(folder, stack))
        yield


def remove_abandoned_drafts(folder: Path) -> None:
    with saving_in(folder):
        pass


def _lock(folder: Path, stack: ExitStack) -> bool:
    """Takes an exclusive `flock` on the folder until `stack` closes. False if that fails or times out."""
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
            stack.callback(os.close, descriptor)
            deadline = time.monotonic() + _LONGEST_WAIT
            while time.monotonic() < deadline:
                with suppress(BlockingIOError):
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    return True
                time.sleep(0.01)
    return False


def _remove_drafts(folder: Path, any_age: bool) -> None:
    with suppress(OSError):
        for draft in folder.glob(_DRAFTS):
            with suppress(OSError):
                if any_age or time.time() - draft.stat().st_mtime > _LONGEST_SAVE:
                    draft.unlink()
