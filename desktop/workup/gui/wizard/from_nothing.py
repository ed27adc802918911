"""A new model with no file: one condition or several diagnoses, and tests that are typed or pasted."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from workup.editing.naive_bayes import UNNAMED, blank_model
from workup.editing.typed_tests import TypedEdit
from workup.gui.dialogs.frames import Dialog
from workup.gui.dialogs.questions import reject_or_ask
from workup.gui.editor.instructions import InstructionFields
from workup.gui.model.condition_form import ConditionForm
from workup.gui.model.findings_sheet import FindingsSheet
from workup.gui.widgets.layouts import row
from workup.gui.widgets.text import button, label
from workup.model.setup import Setup


class FromNothing(Dialog):
    """`adopt` is given the setup when the user starts a case."""

    drafted = Signal(object)
    """The setup so far, whenever it changes and holds no placeholder."""

    def __init__(self, parent: QWidget, adopt: Callable[[Setup], None]) -> None:
        super().__init__(parent, "New model")
        self._adopt = adopt
        self._steps: list[tuple[Setup, frozenset[str]]] = []
        """Each with the fields that the form still waited for."""
        self._cursor = -1
        self.form = ConditionForm(self._take, blank=True)
        self.sheet = FindingsSheet(self._take, self.form.name_condition)
        self.instructions = InstructionFields({})
        self.instructions.finished.connect(self._read_instructions)
        self.cancel = button("Cancel", on_click=self.reject)
        self.onward = button("Start a case", "primary", on_click=self._start)
        self.undo = button("Undo", on_click=lambda: self._move_by(-1))
        self.redo = button("Redo", on_click=lambda: self._move_by(1))
        self.undo.setShortcut(QKeySequence.StandardKey.Undo)
        self.redo.setShortcut(QKeySequence.StandardKey.Redo)
        later = label("You can change all of this later, under The model.", "muted")
        top = label("New model: a condition or several, and the tests", "heading")
        buttons = row((later, 1), self.undo, self.redo, self.cancel, self.onward)
        self.stack(top, self.form, (self.sheet, 1), self.instructions, buttons, spacing=10)
        self.resize(1060, 640)
        self._take("", TypedEdit(blank_model(UNNAMED)))

    def reject(self) -> None:
        self.sheet.grid.finish_typing()
        reject_or_ask(
            self, typed=self.form.has_text or self.sheet.has_text or bool(self.instructions.sentences())
        )

    @property
    def _setup(self) -> Setup:
        return self._steps[self._cursor][0]

    @property
    def _priced(self) -> Setup:
        """Once mistakes have a price, testing stops when no test is worth its cost."""
        setup = self._setup
        return (
            setup if setup.loss_per_cost is None else replace(setup, stop=replace(setup.stop, rule="value"))
        )

    def _take(self, step: str, edited: TypedEdit) -> None:
        self._cursor += 1
        self._steps[self._cursor :] = [(edited.setup, self.form.waiting)]
        self._show()

    def _read_instructions(self) -> None:
        if (typed := self.instructions.sentences()) != self._setup.instructions:
            self._take("", TypedEdit(replace(self._setup, instructions=typed)))

    def _move_by(self, steps: int) -> None:
        self._cursor += steps
        self.form.wait_for(self._steps[self._cursor][1])
        self._show()

    def _show(self) -> None:
        self.form.show_setup(self._setup)
        self.sheet.show_setup(self._setup)
        self.instructions.show_setup(self._setup)
        self.undo.setEnabled(self._cursor > 0)
        self.redo.setEnabled(self._cursor < len(self._steps) - 1)
        if self.form.is_filled:
            self.drafted.emit(self._priced)

    def _start(self) -> None:
        self._read_instructions()
        rows_read, fields_read = self.sheet.complete(), self.form.complete()
        if rows_read and not self._setup.tests:
            self.sheet.message.tell("Type or paste at least one test.")
        elif rows_read and fields_read:
            self.accept()
            self._adopt(self._priced)
