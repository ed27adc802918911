"""The selected variable's states, with the measured values that they stand for."""

import math
from collections.abc import Callable
from functools import partial
from itertools import count

from PySide6.QtWidgets import QWidget

from workup.editing import states
from workup.editing.added_diagnoses import RULE_CHANGES, RuleChange, add_diagnosis, sole_condition
from workup.gui.dialogs.questions import choose
from workup.gui.editor.grid import read
from workup.gui.model.graph_editor.part import Editing, editing_grid, field
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.text import button, label
from workup.model.labels import tidy
from workup.model.network_changes import Renames
from workup.model.ranges import Range
from workup.model.setup import Setup
from workup.tables.numbers import parse_number
from workup.wording import editing as words

_LABEL, _FROM, _BELOW, _NAME = range(4)


class StatesTab(QWidget):
    def __init__(self, page: Editing, rename: Callable[[str], object]) -> None:
        super().__init__()
        self._page, self.grid = page, editing_grid("States", page, self._enter)
        self._shown: list[list[str]] = []
        self.add = button("Add state", on_click=self._add)
        self.remove = button("Remove", name="Remove the state", on_click=self._remove)
        self.up = button("↑", name="Move the state up", on_click=lambda: self._move(-1))
        self.down = button("↓", name="Move the state down", on_click=lambda: self._move(1))
        self.identifier = field("The variable's name in files", rename)
        tools = row(self.add, self.remove, self.up, self.down, None)
        fields = row(label("Name in files"), (self.identifier, 2))
        lay_out(self, column((self.grid, 1), tools, fields), ends=6)

    def refresh(self) -> None:
        variable = self._page.variable
        spans = variable.ranges or [None] * len(variable.states)
        self._shown = [
            [text, *(f"{end:.12g}" if math.isfinite(end) else "" for end in span or Range()), state]
            for text, span, state in zip(variable.state_labels, spans, variable.states, strict=True)
        ]
        self.grid.refill(["State", "From", "Below", "Name in files"], self._shown)
        for end in (_FROM, _BELOW):
            self.grid.setColumnWidth(end, 70)
        self.identifier.setText(variable.name)

    def _change(self, edit: Callable[[Setup], Setup], renamed: dict[str, str] | None = None) -> bool:
        renames = Renames(states={self._page.name: renamed} if renamed else {})
        return self._page.change(f"the states of {self._page.variable.label}", edit, renames)

    def _enter(self) -> None:
        """What is refused stays in the grid, so that a boundary can be moved in two steps."""
        variable, name, text = self._page.variable, self._page.name, self.grid.text
        renamed, labels = {}, {}
        for at, (old_label, _, _, old) in enumerate(self._shown):
            if text(at, _LABEL) != old_label:
                labels[old] = text(at, _LABEL)
            follows = old in labels and old_label in (old, tidy(old)) and text(at, _NAME) == old
            if (new := " ".join(text(at, _LABEL if follows else _NAME).split())) != " ".join(old.split()):
                renamed[old] = new

        def end(at: int, side: int) -> float:
            span = (variable.ranges[at] if variable.ranges else None) or Range()
            if text(at, side) == self._shown[at][side]:
                return span[side - _FROM]  # it may be open where the others are closed
            return (
                read(parse_number, text(at, side), text(at, _LABEL))
                if text(at, side)
                else Range()[side - _FROM]
            )

        def edit(setup: Setup) -> Setup:
            spans = [Range(end(at, _FROM), end(at, _BELOW)) for at in range(len(self._shown))]
            ranges = {
                s: None if span == Range() else span for s, span in zip(variable.states, spans, strict=True)
            }
            setup = states.set_state_labels(states.set_ranges(setup, name, ranges), name, labels)
            for old, new in renamed.items():
                setup = states.rename_state(setup, name, old, new)
            return setup

        self._change(edit, renamed)

    def _add(self) -> None:
        setup, like = self._page.setup, self._page.variable.states[self.grid.currentRow()]
        if condition := sole_condition(setup, self._page.name):
            answers = {
                words.rule_answer(setup, condition, rule): partial(self._add_state, like, rule)
                for rule in RULE_CHANGES
            }
            choose(self.window(), "The decision rule", words.rule_question(setup, condition), answers)
        else:
            self._add_state(like, "keep")

    def _add_state(self, like: str, rule: RuleChange) -> None:
        before, variable = self._page.setup, self._page.variable
        new = next(s for n in count(len(variable.states) + 1) if (s := f"State {n}") not in variable.states)
        if self._change(lambda setup: add_diagnosis(setup, variable.name, new, like, rule)):
            starts = f"It starts at 0%, and has the effects of “{variable.label_of(like)}”."
            remark = words.rule_remark(before, self._page.setup, variable.name, rule)
            self._page.tell(f"{starts} {remark}".strip(), "")
            self.grid.setCurrentCell(len(variable.states), _LABEL)
            self.grid.setFocus()

    def _remove(self) -> None:
        state = self._page.variable.states[self.grid.currentRow()]
        self._change(lambda setup: states.remove_state(setup, self._page.name, state))

    def _move(self, step: int) -> None:
        order, at = list(self._page.variable.states), self.grid.currentRow()
        if 0 <= at + step < len(order):
            order.insert(at + step, order.pop(at))
            if self._change(lambda setup: states.reorder_states(setup, self._page.name, order)):
                self.grid.setCurrentCell(at + step, _LABEL)
