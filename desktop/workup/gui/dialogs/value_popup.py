"""Typing a measured value, with its unit and its bands in view."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QWidget

from workup.entry.typed_values import Reading, read_value, unit_names
from workup.gui.dialogs.fields import FieldsPopup
from workup.gui.widgets.controls import combo_box
from workup.gui.widgets.layouts import column, row
from workup.gui.widgets.text import Note, label, set_tone
from workup.model.errors import WorkupError
from workup.model.findings import Finding
from workup.model.measurements import NO_UNIT, DoubtfulValue
from workup.model.network import Variable

_WIDTH = 360


class ValuePopup(FieldsPopup):
    """A doubted value takes a tick, so that pressing Enter twice does not enter it."""

    def __init__(
        self, parent: QWidget, variable: Variable, enter: Callable[[Finding], None], question: str = ""
    ) -> None:
        units = unit_names(variable)
        name = f"Value ({variable.unit})" if len(units) == 1 else "Value"
        note = "\n".join(filter(None, [question, "" if units else NO_UNIT]))
        super().__init__(parent, variable.label, [(name, "")], lambda _: self._enter_it(), note, "Enter")
        self._variable, self._enter = variable, enter
        self.unit, self.converted = combo_box("Unit", units), Note("caption")
        self.form.addRow(label("Unit"), self.unit)
        self.form.setRowVisible(self.unit, len(units) > 1)
        spans = sorted((span, index) for index, span in enumerate(variable.ranges) if span)
        self.bands = {index: label() for _, index in spans}
        rows = (
            row(self.bands[index], None, label(f"{span} {variable.unit}".strip(), "caption"))
            for span, index in spans
        )
        self.doubt, self.meant = Note(tone="warning"), QCheckBox("I have checked: &use it as it is")
        self.form.addRow(column(*rows, self.converted, self.doubt, self.meant, spacing=5))
        self.setTabOrder(self.fields[0], self.unit)
        self.setTabOrder(self.unit, self.meant)
        self.setTabOrder(self.meant, self.confirm)
        self.setFixedWidth(_WIDTH)
        self.fields[0].textChanged.connect(self._show_reading)
        self.unit.currentIndexChanged.connect(self._show_reading)
        self._show_reading()

    def _reading(self) -> Reading:
        chosen = self.unit.currentText() if self.unit.currentIndex() > 0 else ""
        return read_value(self._variable, self.fields[0].text(), chosen)

    def _show_reading(self) -> None:
        variable = self._variable
        try:
            finding, doubt = self._reading()
        except WorkupError:  # reported on Enter, since the number may be half typed
            finding, doubt = None, ""
        for index, band in self.bands.items():
            falls = finding is not None and finding.state_index == index
            band.setText(variable.state_labels[index] + "  ◂ falls here" * falls)
            set_tone(band, ("warning" if doubt else "accent") if falls else "")
        self.converted.tell(finding.value_text(variable) if finding and finding.typed else "")
        self.doubt.tell(doubt)
        self.meant.setChecked(False)
        self.meant.setVisible(bool(doubt))
        self.error.hide()
        self.fields[0].setAccessibleDescription(doubt or (finding.label(variable) if finding else ""))
        self.fit()

    def _enter_it(self) -> None:
        finding, doubt = self._reading()
        if doubt and not self.meant.isChecked():
            raise DoubtfulValue("Correct the value, or tick the box.")
        self._enter(finding)
