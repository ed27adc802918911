"""Findings that are more than a click: one of several results, an uncertain result."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from workup.gui.dialogs.fields import FieldsPopup
from workup.gui.dialogs.frames import FormDialog
from workup.gui.dialogs.in_place import typed
from workup.gui.widgets.picker import Picker
from workup.model.errors import InvalidFinding
from workup.model.findings import Finding
from workup.model.network import Variable
from workup.tables.numbers import parse_percentage

Enter = Callable[[Finding], None]


def likelihood_popup(parent: QWidget, variable: Variable, now: Finding | None, enter: Enter) -> FieldsPopup:
    def apply(texts: list[str]) -> None:
        weights = list(map(parse_percentage, texts))
        if not all(0 <= weight <= 1 for weight in weights):
            raise InvalidFinding("Each figure lies between 0% and 100%.")
        enter(Finding.weighted(variable, weights))

    known = now.likelihood if now and max(now.likelihood) <= 1 else [None] * len(variable.states)
    fields = [
        (f"If it is truly “{text}” (%)", typed(None if weight is None else 100 * weight))
        for text, weight in zip(variable.state_labels, known, strict=True)
    ]
    note = (
        "How often would you see what you saw, in each of these situations? This is not how likely each "
        "situation is: Workup works that out. The figures need not add up to 100."
    )
    return FieldsPopup(parent, f"Uncertain result: {variable.label}", fields, apply, note, "Enter")


class OneOfDialog(FormDialog):
    def __init__(self, parent: QWidget, variable: Variable, now: Finding | None, enter: Enter) -> None:
        super().__init__(
            parent, "One of these", f"Tick each result that {variable.label} could still have.", "Enter"
        )
        self._variable, self._enter = variable, enter
        possible = [state for i, state in enumerate(variable.states) if now and now.likelihood[i]]
        self.picker = Picker("results")
        self.picker.offer(
            zip(variable.states, variable.state_labels, [""] * len(variable.states), strict=True), possible
        )
        self.hold((self.picker, 1))
        self.resize(380, 380)

    def apply(self) -> None:
        ticked = self.picker.ticked()
        if len(ticked) in (0, len(self._variable.states)):
            raise InvalidFinding("Tick at least one, and leave at least one out.")
        self._enter(Finding.one_of(self._variable, ticked))
