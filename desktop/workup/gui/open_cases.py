"""The cases that are open, in order, and which of them is current."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from workup.casework.summary import AdviceSummary, CaseSummary, OutcomeSummary
from workup.casework.timing import due
from workup.formats.case_file import read_case
from workup.formats.case_summaries import file_stamp, read_summary
from workup.gui.advising import Advice
from workup.gui.jobs import NO_JOB, Worker
from workup.gui.user_data import UserData
from workup.gui.workspace import Workspace
from workup.gui.workspace_file import Numbering
from workup.model.about import version
from workup.model.errors import WorkupError
from workup.wording.case_list import advice_summary, advice_to_store

_TICK_MS = 10_000

Opened = Workspace | Path
"""A path is a case that was open in the last run, and has not been looked at in this one."""
_Read = tuple[Path, tuple[int, ...] | None, CaseSummary]
"""A file, its `file_stamp` and its summary."""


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
    """The advice in a case's summary has changed."""
    read_wanted = Signal(object)
    """The path of an entry that was switched to."""

    def __init__(self, parent: QObject, user_data: UserData) -> None:
        super().__init__(parent)
        self._user_data = user_data
        self.entries: list[Opened] = []
        self._last_used: list[Workspace] = []
        self._remembered: list[Path] = []
        self._highest_number = 0
        self._summaries: dict[Workspace, AdviceSummary | None] = {}
        self._unopened: dict[Path, _Read] = {}
        self.worker, self._reading = Worker(self), NO_JOB
        self.clock = QTimer(self)
        """The one timer for due times, so that tabs, lists and cards mark an overdue result together."""
        self.clock.start(_TICK_MS)
        self.current = self._make()
        self.switched.connect(self._pace)
        self.changed.connect(self._pace)
        self.changed.connect(self._merge)
        self.changed.connect(self.remember)

    def restore(self) -> None:
        """Brings back the saved cases that were open in the last run, without opening them."""
        self.entries += [path for path in self._user_data.paths("open") if not self.holding(path)]
        self.changed.emit()

    def read_unopened(self) -> None:
        """Brings the summaries of the restored cases up to date with their files."""
        paths, known = [entry for entry in self.entries if isinstance(entry, Path)], dict(self._unopened)

        def keep(read: _Read) -> None:
            self._unopened[read[0]] = read
            self.advised.emit()

        self._reading.cancel()
        if paths:
            self._reading = self.worker.submit(lambda: _read_summaries(paths, known), keep, lambda _: None)

    def summary_of(self, entry: Opened) -> CaseSummary:
        """For its tab and its row in the list. It holds no advice that the case has outdated."""
        if isinstance(entry, Path):
            return (
                self._unopened[entry][2] if entry in self._unopened else CaseSummary(entry.stem, str(entry))
            )
        if not entry.controller.history:  # it is being closed
            return CaseSummary("")
        case = entry.controller.case
        pending = sorted(case.pending)
        return CaseSummary(
            name=entry.label,
            file=str(entry.document.path or ""),
            model_title=case.setup.title,
            model_version=version(case.model),
            outcome=OutcomeSummary.of(case),
            pending=tuple(case.setup.network[name].label for name in pending),
            due=tuple(due(case, name) for name in pending),
            changed=case.record[-1].time if case.record else None,
            advice=self._summaries.get(entry),
        )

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

    def _note_advice(self, workspace: Workspace, advice: Advice) -> None:
        current = advice.current
        summary = advice_summary(current, advice.assessment, advice.instruction) if current else None
        if summary != self._summaries.get(workspace):
            self._summaries[workspace] = summary
            self.advised.emit()
        self._pace()

    def _pace(self) -> None:
        """Cases off screen work out only their instructions, one at a time, to keep the window quick."""
        behind = [one for one in self.workspaces if one is not self.current and not _is_advised(one)]
        for one in self.workspaces:
            (one.controller.resume if one in (self.current, *behind[:1]) else one.controller.pause)()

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
        workspace.controller.advice_changed.connect(partial(self._note_advice, workspace))
        workspace.start_wanted.connect(self.add)
        self.clock.timeout.connect(workspace.controller.time_passed)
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
        self._summaries.pop(workspace, None)
        workspace.document.numbering = Numbering()
        if not self._last_used:  # it stays, empty, for the next case
            self.switched.emit()
            return
        if workspace is self.current:
            self.switch_to(self._last_used[0])
        self.dropped.emit(workspace)


def _read_summaries(paths: list[Path], known: dict[Path, _Read]) -> Iterator[_Read]:
    """First what the files store. Then the instruction of each file that stores none."""
    lacking = []
    for path in paths:
        stamp, before = file_stamp(path), known.get(path)
        if before and before[1] == stamp and before[2].instruction:
            continue
        yield path, stamp, (summary := read_summary(path))
        if not (summary.instruction or summary.problem):
            lacking.append((path, stamp, summary))
    for path, stamp, summary in lacking:
        try:
            yield path, stamp, replace(summary, advice=advice_to_store(read_case(path)))
        except WorkupError as error:
            yield path, stamp, replace(summary, problem=str(error))


def _is_advised(workspace: Workspace) -> bool:
    advice = workspace.controller.advice
    return bool(advice.final or advice.problem)


def is_unsaved(entry: Opened) -> bool:
    return isinstance(entry, Workspace) and entry.document.unsaved


def path_of(entry: Opened) -> Path | None:
    if isinstance(entry, Path):
        return entry
    return entry.document.path.resolve() if entry.document.path else None
