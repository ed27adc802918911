"""Keeps a private copy of unsaved work, and finds the copies that a crash left behind."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile

from workup.cases.case import Case
from workup.formats.case_file import CASE_EXTENSION, write_case
from workup.gui.jobs import Job, Worker


class Autosave:
    """Each window locks its own copy, so a copy that can be locked belongs to no living window."""

    def __init__(self, folder: Path, worker: Worker, complain: Callable[[str], None]) -> None:
        self._folder, self._worker, self._complain = folder, worker, complain
        self._path = folder / f"{uuid.uuid4().hex}{CASE_EXTENSION}"
        self._locks: dict[Path, QLockFile] = {}
        self._job: Job | None = None
        self._complained = False
        self._lock(self._path)

    def keep(self, case: Case | None) -> None:
        """None when there is nothing unsaved."""
        work = partial(write_case, case, self._path, private=True) if case else partial(_remove, self._path)
        if self._job:
            self._job.cancel()
        self._job = self._worker.run(work, lambda: None, lambda error: self._fail(str(error)))

    def orphans(self) -> list[Path]:
        """Newest first. They are this window's to offer from now on."""
        found = [path for path in self._folder.glob(f"*{CASE_EXTENSION}") if path != self._path]
        return sorted(filter(self._lock, found), key=lambda path: -path.stat().st_mtime)

    def adopt(self, orphan: Path) -> None:
        """The orphan becomes this window's copy, so there is no moment without one."""
        self._worker.run(partial(_remove, self._path), lambda: None, lambda _: None)
        self._path = orphan

    def discard(self, path: Path) -> None:
        _remove(path)
        self._locks.pop(path, None)

    def close(self) -> None:
        """Call once the worker has stopped."""
        self.discard(self._path)
        self._locks.clear()

    def _lock(self, path: Path) -> bool:
        if path not in self._locks:
            lock = QLockFile(str(path.with_suffix(".lock")))
            lock.setStaleLockTime(0)  # stale only when its process is gone, however old
            if lock.tryLock(0):
                self._locks[path] = lock
        return path in self._locks

    def _fail(self, reason: str) -> None:
        if not self._complained:
            self._complained = True
            self._complain(f"Unsaved work cannot be kept safe from a crash, so save often. {reason}")


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
