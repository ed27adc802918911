"""Keeps a private copy of unsaved work, and finds the copies that a crash left behind."""

import os
import re
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile

from workup.casework.case import Case
from workup.formats.case_file import CASE_EXTENSION, read_case, write_case
from workup.formats.drafts import remove_abandoned_drafts
from workup.formats.files import write_atomically
from workup.gui.jobs import NO_JOB, Job, Worker
from workup.gui.model.edits_file import EDITS_EXTENSION, Edits, read_edits, write_edits
from workup.gui.workspace_file import WORKSPACE_EXTENSION, WorkspaceState, read_state, write_state

WIZARD_EXTENSION = ".wizard"
_ORIGIN_EXTENSION = ".origin"
_MAIN_FILES = (CASE_EXTENSION, WIZARD_EXTENSION)
"""A copy is named by the path of its case, even if it holds a wizard and no case."""


@dataclass(frozen=True)
class Unsaved:
    case: Case
    edits: Edits | None = None
    """Those of the model that the case does not have."""
    origin: Path | None = None
    """The case's own file, whose name may be all that says who it is."""
    state: WorkspaceState = field(default_factory=WorkspaceState)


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

    def keep(self, unsaved: Unsaved | None) -> None:
        """Writes the copy, or with None removes it."""
        if unsaved:
            self._run(partial(_write, unsaved, self._path))
        else:
            self._job.cancel()
            self._job = self._remove_copy()

    def keep_wizard(self, progress: object) -> None:
        self._run(partial(write_state, progress, self._path.with_suffix(WIZARD_EXTENSION)))

    def orphans(self) -> list[Path]:
        """The copies that a crash left, newest first. Locks them, and removes a crash's other files."""
        remove_abandoned_drafts(self._folder)
        for lock in self._folder.glob("*.lock"):
            copy = lock.with_suffix(CASE_EXTENSION)
            if copy not in self._locks and self._lock(copy) and not last_change(copy):
                self.discard(copy)
        files = (file for extension in _MAIN_FILES for file in self._folder.glob(f"*{extension}"))
        found = {file.with_suffix(CASE_EXTENSION) for file in files} - {self._path}
        return sorted(filter(self._lock, found), key=last_change, reverse=True)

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

    def _run(self, write: Callable[[], None]) -> None:
        self._job.cancel()
        self._lock(self._path)  # the folder may have been unusable until now
        self._job = self._worker.run(write, lambda _: self._succeed(), lambda error: self._fail(str(error)))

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
            reason = re.sub(rf"[/\\]{self._path.stem}\.\w+", "", reason)  # the copy's name is random
            self._complain(f"Unsaved work cannot be kept safe from a crash, so save often. {reason}")


def last_change(copy: Path) -> float:
    """As a timestamp, or 0 if there is no such copy."""
    for extension in _MAIN_FILES:
        with suppress(OSError):
            return copy.with_suffix(extension).stat().st_mtime
    return 0


def is_wizard(copy: Path) -> bool:
    return copy.with_suffix(WIZARD_EXTENSION).exists()


def state_of(copy: Path) -> WorkspaceState:
    return read_state(copy.with_suffix(WORKSPACE_EXTENSION), WorkspaceState) or WorkspaceState()


def read_copy(copy: Path) -> Unsaved:
    edits = read_edits(copy.with_suffix(EDITS_EXTENSION))
    return Unsaved(read_case(copy), edits, _origin_of(copy), state_of(copy))


def _origin_of(copy: Path) -> Path | None:
    try:
        return Path(os.fsdecode(copy.with_suffix(_ORIGIN_EXTENSION).read_bytes()))
    except OSError:
        return None


def _write(unsaved: Unsaved, path: Path) -> None:
    edits, origin = unsaved.edits, unsaved.origin
    if unsaved.state != state_of(path):  # first, so that no case is ever without its number
        write_state(unsaved.state, path.with_suffix(WORKSPACE_EXTENSION))
    write_case(unsaved.case, path, private=True)
    if origin and origin.resolve() != _origin_of(path):
        write_atomically(path.with_suffix(_ORIGIN_EXTENSION), os.fsencode(origin.resolve()), private=True)
    elif not origin:
        _delete(path.with_suffix(_ORIGIN_EXTENSION))
    if edits:
        write_edits(edits, path.with_suffix(EDITS_EXTENSION))
    else:
        _delete(path.with_suffix(EDITS_EXTENSION))


def _remove(path: Path) -> None:
    for extension in (*_MAIN_FILES, EDITS_EXTENSION, _ORIGIN_EXTENSION, WORKSPACE_EXTENSION):
        _delete(path.with_suffix(extension))


def _delete(file: Path) -> None:
    with suppress(OSError):
        file.unlink()
