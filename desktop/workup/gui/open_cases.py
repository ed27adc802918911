"""The cases that are open, in order, and which of them is current."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from workup.gui.user_data import UserData
from workup.gui.workspace import Workspace
from workup.gui.workspace_file import Numbering

Opened = Workspace | Path
"""A path is a case that was open in the last run, and has not been looked at in this one."""


class OpenCases(QObject):
    """`current` is empty, and not among `entries`, while no case has been read."""

    made = Signal(object)
    """A new `Workspace`, still empty."""
    dropped = Signal(object)
    """A `Workspace` that is about to be deleted."""
    switched = Signal()
    """Another workspace has become `current`, or it holds another case."""
    changed = Signal()
    """The entries have changed, or the name or unsaved mark of one of them."""
    advised = Signal()
    """The advice of an open case has changed."""
    read_wanted = Signal(object)
    """The path of an entry that was switched to."""

    def __init__(self, parent: QObject, user_data: UserData) -> None:
        super().__init__(parent)
        self._user_data = user_data
        self.entries: list[Opened] = []
        self._last_used: list[Workspace] = []
        self._remembered: list[Path] = []
        self._highest_number = 0
        self.current = self._make()
        self.changed.connect(self._merge)
        self.changed.connect(self.remember)

    def restore(self) -> None:
        """Brings back the saved cases that were open in the last run, without reading them."""
        self.entries += [path for path in self._user_data.paths("open") if not self.holding(path)]
        self.changed.emit()

    def remember(self, quitting: bool = False) -> None:
        """After a crash, a case with unsaved work comes back as its recovered copy instead."""
        kept = (one for one in self.entries if quitting or isinstance(one, Path) or not one.document.unsaved)
        paths = [path for one in kept if (path := path_of(one))]
        if paths != self._remembered:
            self._remembered = paths
            self._user_data.remember_paths("open", paths)

    def forget(self) -> None:
        self.entries = list(self.workspaces)
        self.remember(quitting=True)
        self.changed.emit()
        self._user_data.forget_cases()

    def advise_only(self, workspace: Workspace | None) -> None:
        """Pauses the advice of every other case. With None, no case is paused."""
        for one in self.workspaces:
            (one.controller.resume if workspace in (one, None) else one.controller.pause)()

    @property
    def workspaces(self) -> list[Workspace]:
        """The workspaces that hold a case."""
        return [entry for entry in self.entries if isinstance(entry, Workspace)]

    @property
    def every_workspace(self) -> list[Workspace]:
        return self.workspaces or [self.current]

    def add(self, start: Callable[[Workspace], None]) -> None:
        """`start` puts a case into the empty workspace that it is given, which becomes current."""
        workspace = self.current
        if workspace.controller.history:
            workspace = self._make()
            self.made.emit(workspace)
        start(workspace)

    def reserve(self, number: int) -> None:
        """No new case gets this number or a lower one, so that a number never passes to another patient."""
        self._highest_number = max(self._highest_number, number)

    def regained(self, numbering: Numbering) -> Numbering:
        """The numbering of a recovered case: its own, if that is known and free."""
        if numbering.number and all(one.document.numbering != numbering for one in self.workspaces):
            return numbering
        return self._new_numbering(renumbered=True)

    def _new_numbering(self, renumbered: bool = False) -> Numbering:
        self._highest_number += 1
        return Numbering(self._highest_number, renumbered)

    def holding(self, path: Path) -> Opened | None:
        return next((entry for entry in self.entries if path_of(entry) == path.resolve()), None)

    def switch_to(self, entry: Opened) -> None:
        if isinstance(entry, Path):
            self.read_wanted.emit(entry)
            return
        self.current = entry
        self._last_used = [entry, *(one for one in self._last_used if one is not entry)]
        self.switched.emit()

    def switch_to_number(self, index: int) -> None:
        if index < len(self.entries):
            self.switch_to(self.entries[index])

    def step(self, by: int) -> None:
        if self.entries:
            at = self.entries.index(self.current) + by if self.current in self.entries else 0
            self.switch_to(self.entries[at % len(self.entries)])

    def close(self, entry: Opened) -> None:
        """Asks first if that would lose work, with the case in question on screen."""
        if isinstance(entry, Path):
            self.entries.remove(entry)
            self.changed.emit()
            return
        if entry.has_unfinished_work:
            self.switch_to(entry)
        entry.leave(entry.document.empty)

    def _make(self) -> Workspace:
        workspace = Workspace(self._user_data, lambda: self.workspaces)
        workspace.controller.started.connect(partial(self._follow, workspace))
        workspace.changed.connect(self.changed)
        workspace.controller.advice_changed.connect(self.advised)
        workspace.start_wanted.connect(self.add)
        return workspace

    def _follow(self, workspace: Workspace) -> None:
        if workspace.controller.history:
            if workspace not in self.entries:
                if not workspace.document.numbering.number:
                    workspace.document.numbering = self._new_numbering()
                self.entries.append(workspace)
                self._merge()
            self.switch_to(workspace)
        elif workspace in self.entries:
            self._drop(workspace)
        self.changed.emit()

    def _merge(self) -> None:
        """A case takes the place of the unread entry for its file."""
        for workspace in self.workspaces:
            if (path := path_of(workspace)) and path in self.entries:
                self.entries.remove(workspace)
                self.entries[self.entries.index(path)] = workspace

    def _drop(self, workspace: Workspace) -> None:
        self.entries.remove(workspace)
        self._last_used.remove(workspace)
        workspace.document.numbering = Numbering()
        if not self._last_used:  # it stays, empty, for the next case
            self.switched.emit()
            return
        if workspace is self.current:
            self.switch_to(self._last_used[0])
        self.dropped.emit(workspace)


def path_of(entry: Opened) -> Path | None:
    if isinstance(entry, Path):
        return entry
    return entry.document.path.resolve() if entry.document.path else None
