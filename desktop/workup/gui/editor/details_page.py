"""When to stop, and what the model is called."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from workup.formats.numbers import parse_number, parse_percentage
from workup.formats.setup_schema import SetupSpec, StopSpec
from workup.gui.dialogs.in_place import typed
from workup.gui.editor.grid import read
from workup.gui.widgets.layouts import column, lay_out
from workup.gui.widgets.text import label
from workup.model.errors import InvalidSetup
from workup.model.setup import StopRules


class DetailsPage(QWidget):
    changed = Signal()

    def __init__(self, spec: SetupSpec) -> None:
        super().__init__()
        self._form, stop = QFormLayout(), spec.stop
        self._form.addRow(label("When to stop", "eyebrow"))
        self.sdp = self._field("Stop at an SDP of (%)", typed(100 * (stop.sdp or StopRules.sdp)))
        self.budget = self._field("Budget", typed(stop.budget), "Optional")
        posterior = typed(stop.posterior and 100 * stop.posterior)
        self.posterior = self._field("Certainty to note (%)", posterior, "Optional, and for information only")
        hint = "Optional: compares what all tests could spare with what they cost"
        self.rate = self._field("Loss per unit of cost", typed(stop.loss_per_cost), hint)
        self._form.addRow(label("About the model", "eyebrow"))
        self.title = self._field("Title", spec.title)
        self.population = self._field("Population", spec.population, "Whom its figures describe")
        self.cost_unit = self._field("Costs are in", spec.cost_unit, "Optional, such as min or €")
        lay_out(self, column(self._form, None), ends=8)

    def fill_in(self, spec: SetupSpec) -> None:
        spec.stop = StopSpec(
            sdp=_optional(self.sdp, _level),
            budget=_optional(self.budget, parse_number),
            posterior=_optional(self.posterior, _level),
            loss_per_cost=_optional(self.rate, parse_number),
        )
        spec.title = self.title.text().strip() or spec.title
        spec.population, spec.cost_unit = self.population.text().strip(), self.cost_unit.text().strip()

    def _field(self, name: str, text: str, hint: str = "") -> QLineEdit:
        field = QLineEdit(text, placeholderText=hint)
        field.setAccessibleName(name)
        field.setCursorPosition(0)
        field.textChanged.connect(self.changed)
        self._form.addRow(name, field)
        return field


def _optional(field: QLineEdit, parse: Callable[[str], float]) -> float | None:
    return read(parse, field.text(), field.accessibleName()) if field.text().strip() else None


def _level(text: str) -> float:
    if not 0 < (level := parse_percentage(text)) <= 1:
        raise InvalidSetup("A stop level lies above 0% and up to 100%.")
    return level
