"""The model as it is being edited, apart from the open case."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from workup.casework.case import Case
from workup.casework.setup_changes import same_setup
from workup.editing.provenance import with_true_origin
from workup.editing.renames import Lineage
from workup.gui.controller import Controller
from workup.model.network_changes import NO_RENAMES, Renames
from workup.model.setup import Setup

_MOST_STEPS = 200


@dataclass(frozen=True)
class _Step:
    setup: Setup
    label: str = ""
    field: object = None


class ModelDraft(QObject):
    """While it has no edits that are unsaved or unapplied, it follows the model of the open case."""

    changed = Signal()
    """`setup` has changed. Never emitted while no case is open."""
    standing_changed = Signal()
    """`setup`, `unsaved` or `unapplied` may have changed."""
    case_renamed = Signal(object, object)
    """The case has moved to another version of the network: its earlier rule, and the `Renames`."""

    def __init__(self, parent: QObject, controller: Controller) -> None:
        super().__init__(parent)
        self._lineage = Lineage()
        self._steps: list[_Step] = []
        self._cursor = 0
        self._in_case: Setup | None = None
        self._stored: list[Setup] = []
        """The versions that were opened or saved. The last is the one that counts as saved."""
        self._another_case, self._issued = True, False
        controller.started.connect(self._note_start)
        controller.case_changed.connect(self._follow)

    @property
    def setup(self) -> Setup:
        return self._steps[self._cursor].setup

    @property
    def unsaved(self) -> bool:
        return not self._another_case and not same_setup(self.setup, self._stored[-1])

    @property
    def unapplied(self) -> bool:
        return not (self._another_case or self._in_case is None or same_setup(self.setup, self._in_case))

    @property
    def issued(self) -> bool:
        """Whether the model was opened or saved as issued. No edit is offered then, even after an undo."""
        return not self._another_case and self._issued

    @property
    def to_undo(self) -> str | None:
        """The label of the step, if there is one."""
        return self._steps[self._cursor].label if self._cursor else None

    @property
    def to_redo(self) -> str | None:
        return next((step.label for step in self._steps[self._cursor + 1 :]), None)

    def renames_from(self, setup: Setup) -> Renames:
        return self._lineage.between(setup.network, self.setup.network)

    def change(
        self, label: str, edit: Callable[[Setup], Setup], renames: Renames = NO_RENAMES, field: object = None
    ) -> None:
        """One step that can be undone. If `edit` raises a `WorkupError`, so does this, and nothing changes.

        Changes in a row from the same `field`, such as keystrokes, make one step.
        """
        before = self.setup
        if not same_setup(before, setup := edit(before)):
            self._lineage.note(before.network, setup.network, renames)
            self._add(_Step(with_true_origin(before, setup), label, field))

    def undo(self) -> None:
        self._move_to(self._cursor - 1)

    def redo(self) -> None:
        self._move_to(self._cursor + 1)

    def discard(self) -> None:
        """Goes back to the model of the open case, in a step that can be undone."""
        if self.unapplied and (setup := self._in_case):
            if any(same_setup(setup, stored) for stored in self._stored):
                self._stored.append(setup)
            self._add(_Step(setup, "Discard the edits"))

    def note_saved(self, setup: Setup) -> None:
        self._stored.append(setup)
        self._issued = setup.issued
        self.standing_changed.emit()

    def _add(self, step: _Step) -> None:
        continues = step.field is not None and step.field is self._steps[self._cursor].field
        replaces = continues and self.to_redo is None and self.unsaved and self.unapplied
        self._steps = [*self._steps[: self._cursor + 1 - replaces], step][-_MOST_STEPS:]
        self._move_to(len(self._steps) - 1)

    def _move_to(self, cursor: int) -> None:
        if 0 <= cursor < len(self._steps) and not self._another_case:
            self._cursor = cursor
            self.changed.emit()
            self.standing_changed.emit()

    def _note_start(self) -> None:
        self._another_case = True

    def _follow(self, case: Case) -> None:
        before = self._in_case
        setup = case.model
        if before and same_setup(before, setup) and not self._another_case:
            return
        follows = self._another_case or not (self.unsaved or self.unapplied)
        if self._another_case:
            self._issued = setup.issued
        self._in_case, self._another_case = setup, False
        if before and before.network is not setup.network:
            self.case_renamed.emit(before.rule, self._lineage.between(before.network, setup.network))
        if follows:
            self._steps, self._stored = [_Step(setup)], [setup]
            self._move_to(0)
        else:
            self.standing_changed.emit()
