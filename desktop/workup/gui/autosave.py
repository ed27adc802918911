"""Keeps a private copy of unsaved work, and finds the copies that a crash left behind."""

import os
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile

from workup.cases.case import Case
from workup.formats.case_file import CASE_EXTENSION, write_case
from workup.formats.drafts import remove_abandoned_drafts
from workup.formats.files import write_atomically
from workup.gui.jobs import NO_JOB, Job, Worker
from workup.gui.model.edits_file import EDITS_EXTENSION, Edits, write_edits

_ORIGIN_EXTENSION = ".origin"


class Autosave:
    """Each workspace locks its copy, so a copy that can be locked was left by a crash."""

    def __init__(self, folder: Path, worker: Worker, complain: Callable[[str], None]) -> None:
        """`complain` is told when autosaving begins to fail, and given "" when it works again."""
        self._folder, self._worker, self._complain = folder, worker, complain
        self._path = folder / f"{uuid.uuid4().hex}{CASE_EXTENSION}"
        self._locks: dict[Path, QLockFile] = {}
        self._job = NO_JOB
        self._complained = False
        self._lock(self._path)

    def keep(self, case: Case | None, edits: Edits | None = None, origin: Path | None = None) -> None:
        """Writes the copy, or removes it if `case` is None because nothing is unsaved.

        `edits` are those of the model that the case does not have. `origin` is the case's own file.
        """
        self._job.cancel()
        if case is None:
            self._job = self._remove_copy()
            return
        self._lock(self._path)  # the folder may have been unusable until now
        work = partial(_write, case, edits, origin, self._path)
        self._job = self._worker.run(work, lambda _: self._succeed(), lambda error: self._fail(str(error)))

    def orphans(self) -> list[Path]:
        """The copies that a crash left, newest first. Locks them, and removes a crash's other files."""
        remove_abandoned_drafts(self._folder)
        for lock in self._folder.glob("*.lock"):
            copy = lock.with_suffix(CASE_EXTENSION)
            if copy not in self._locks and self._lock(copy) and not copy.exists():
                del self._locks[copy]
        found = [path for path in self._folder.glob(f"*{CASE_EXTENSION}") if path != self._path]
        return sorted(filter(self._lock, found), key=lambda path: -path.stat().st_mtime)

    def adopt(self, orphan: Path, finder: "Autosave") -> None:
        """The orphan becomes this workspace's copy, so there is no moment without one."""
        self._remove_copy()
        self._locks[orphan] = finder._locks.pop(orphan)
        self._path = orphan

    def discard(self, path: Path) -> None:
        _remove(path)
        self._locks.pop(path, None)

    def close(self) -> None:
        """Call once the worker has stopped."""
        self.discard(self._path)
        self._locks.clear()

    def _remove_copy(self) -> Job:
        return self._worker.run(partial(_remove, self._path), lambda _: None, lambda _: None)

    def _lock(self, path: Path) -> bool:
        if path not in self._locks:
            lock = QLockFile(str(path.with_suffix(".lock")))
            lock.setStaleLockTime(0)  # stale only when its process is gone, however old
            # Qt cannot judge a lock file that is empty or names another host. Removing it is safe:
            # a living owner also holds the system's lock on it, and then the removal fails.
            if lock.tryLock(0) or (lock.removeStaleLockFile() and lock.tryLock(0)):
                self._locks[path] = lock
        return path in self._locks

    def _succeed(self) -> None:
        if self._complained:
            self._complained = False
            self._complain("")

    def _fail(self, reason: str) -> None:
        if not self._complained:
            self._complained = True
            reason = reason.replace(str(self._path), str(self._folder))  # the copy's name is random
            self._complain(f"Unsaved work cannot be kept safe from a crash, so save often. {reason}")


def origin_of(copy: Path) -> Path | None:
    """The file of the case that was copied, whose name may be all that says who it is."""
    try:
        return Path(os.fsdecode(copy.with_suffix(_ORIGIN_EXTENSION).read_bytes()))
    except OSError:
        return None


def _write(case: Case, edits: Edits | None, origin: Path | None, path: Path) -> None:
    write_case(case, path, private=True)
    if origin and origin.resolve() != origin_of(path):
        write_atomically(path.with_suffix(_ORIGIN_EXTENSION), os.fsencode(origin.resolve()), private=True)
    elif not origin:
        _delete(path.with_suffix(_ORIGIN_EXTENSION))
    if edits:
        write_edits(edits, path.with_suffix(EDITS_EXTENSION))
    else:
        _delete(path.with_suffix(EDITS_EXTENSION))


def _remove(path: Path) -> None:
    for file in (path.with_suffix(EDITS_EXTENSION), path.with_suffix(_ORIGIN_EXTENSION), path):
        _delete(file)


def _delete(file: Path) -> None:
    with suppress(OSError):
        file.unlink()
