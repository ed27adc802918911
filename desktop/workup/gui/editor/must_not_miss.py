"""The conditions that must not be missed, each with the level above which the verdict warns."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialogButtonBox, QWidget

from workup.formats.setup_schema import MustNotMissSpec, SetupSpec
from workup.gui.dialogs.frames import Dialog
from workup.gui.editor.grid import Fixed, Grid, read
from workup.gui.editor.state_picker import StatePicker
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.text import button, label
from workup.model.conditions import Condition
from workup.model.errors import InvalidSetup
from workup.model.network import Network
from workup.tables.numbers import parse_percentage
from workup.wording.numbers import level

_LEVEL = 1


class MustNotMissPage(QWidget):
    changed = Signal()

    def __init__(self, network: Network, listed: Sequence[MustNotMissSpec]) -> None:
        super().__init__()
        self._network = network
        self._conditions: list[Condition] = []
        self._as_given = {level(one.level): one.level for one in listed}
        """So that a level that is not retyped keeps every digit."""
        self.grid = Grid("Conditions that must not be missed")
        self.grid.changed.connect(self.changed)
        self.add = button("Add…", "link", "Add a condition that must not be missed", on_click=self._ask)
        self.remove = button("Remove", "link", "Remove the selected condition", on_click=self._remove)
        heading = label("Conditions that must not be missed", "eyebrow")
        lay_out(self, column(row(heading, None, self.add, self.remove), self.grid, spacing=4))
        self._show([(Condition(one.variable, one.states), level(one.level)) for one in listed])

    def fill_in(self, spec: SetupSpec) -> None:
        spec.must_not_miss = tuple(
            MustNotMissSpec(one.variable, one.states, self._level(one, text)) for one, text in self._rows()
        )

    def add_conditions(self, states: Mapping[str, tuple[str, ...]]) -> None:
        """Their levels are left for the user to type: no default would suit every condition."""
        new = [one for pair in states.items() if (one := Condition(*pair)) not in self._conditions]
        if new:
            self._show([*self._rows(), *((one, "") for one in new)])
            self.grid.setCurrentCell(len(self._conditions) - len(new), _LEVEL)
            self.grid.setFocus()
            self.changed.emit()

    def _level(self, condition: Condition, text: str) -> float:
        what = f"Under Differential, the warning level of {self._network[condition.variable].label}"
        if not text:
            raise InvalidSetup(f"{what} is missing. Type one, such as 10%.")
        value = self._as_given[text] if text in self._as_given else read(parse_percentage, text, what)
        if not 0 <= value < 1:
            raise InvalidSetup(f"{what} must lie from 0% to below 100%.")
        return value

    def _rows(self) -> list[tuple[Condition, str]]:
        return [(one, self.grid.text(index, _LEVEL)) for index, one in enumerate(self._conditions)]

    def _show(self, rows: Sequence[tuple[Condition, str]]) -> None:
        self._conditions = [condition for condition, _ in rows]
        self.grid.fill(["Condition", "Warn above"], [[Fixed(self._name(one)), text] for one, text in rows])
        self.grid.setCurrentCell(0, _LEVEL)
        self.remove.setEnabled(bool(rows))

    def _name(self, condition: Condition) -> str:
        variable = self._network[condition.variable]
        return f"{variable.label}: {' or '.join(map(variable.label_of, condition.states))}"

    def _remove(self) -> None:
        self._show([one for index, one in enumerate(self._rows()) if index != self.grid.currentRow()])
        self.changed.emit()

    def _ask(self) -> None:
        dialog = Dialog(self, "Add a condition that must not be missed")
        picker = StatePicker((one for one in self._network.visible if not one.decision), {})
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(dialog.accept)
        buttons.rejected.connect(dialog.reject)
        dialog.accepted.connect(lambda: self.add_conditions(picker.states()))
        hint = label("Tick the states that count as having it.")
        lay_out(dialog, column(hint, (picker, 1), buttons), sides=14, ends=12)
        dialog.resize(420, 460)
        dialog.open()
