"""Pages of labelled fields in the setup's form."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from workup.formats.setup_schema import SetupSpec
from workup.gui.editor.grid import read
from workup.gui.widgets.controls import combo_box, line_edit
from workup.gui.widgets.layouts import column, lay_out, row
from workup.model.setup import ViewName

_VIEWS: dict[ViewName | None, str] = {
    None: "The view that was last chosen",
    "guided": "Guided",
    "details": "Details",
}


class FieldsPage(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.form = QFormLayout()
        lay_out(self, column(self.form, None), ends=8)

    def add_field(self, name: str, text: str, hint: str = "") -> QLineEdit:
        field = line_edit(name, text, hint)
        field.setCursorPosition(0)
        field.textChanged.connect(self.changed)
        self.form.addRow(name, field)
        return field


class DetailsPage(FieldsPage):
    """What the model is called, whom it is for, the view that it opens in, and the unit of its costs."""

    def __init__(self, spec: SetupSpec) -> None:
        super().__init__()
        self.title = self.add_field("Title", spec.title)
        self.version = line_edit("Version", spec.version, "Such as 2")
        self.version.textChanged.connect(self.changed)
        self.issued = QCheckBox("Issued: once saved, it opens in Guided, and only a copy can be edited")
        self.issued.setChecked(spec.issued)
        self.form.addRow("Version", row((self.version, 1), (self.issued, 4), spacing=14))
        self.description = self.add_field("Description", spec.description, "One sentence on what it is for")
        self.population = self.add_field("Population", spec.population, "Whom its figures describe")
        self.not_for = self.add_field("Not for", spec.not_for, "Whom it must not be used for")
        self.review = self.add_field("Review", spec.review, "Who has reviewed it, or that nobody has")
        self.complaint = self.add_field("Complaint", spec.complaint, "The heading that it is listed under")
        self.keywords = self.add_field("Search words", ", ".join(spec.keywords), "Separated by commas")
        self.teaching, self.view = QCheckBox("For teaching only"), combo_box("Cases open in", _VIEWS.values())
        self.teaching.setChecked(spec.teaching)
        self.view.setCurrentText(_VIEWS[spec.view])
        for signal in (self.teaching.toggled, self.issued.toggled, self.view.currentIndexChanged):
            signal.connect(self.changed)
        self.form.addRow("", self.teaching)
        self.form.addRow("Cases open in", self.view)
        self.cost_unit = self.add_field("Costs are in", spec.cost_unit, "Optional, such as min or €")

    def fill_in(self, spec: SetupSpec) -> None:
        spec.title = self.title.text().strip() or spec.title
        spec.version, spec.issued = " ".join(self.version.text().split()), self.issued.isChecked()
        spec.population, spec.cost_unit = self.population.text().strip(), self.cost_unit.text().strip()
        spec.not_for, spec.review = self.not_for.text().strip(), self.review.text().strip()
        spec.description, spec.complaint = self.description.text().strip(), self.complaint.text().strip()
        spec.keywords = tuple(filter(None, map(str.strip, self.keywords.text().split(","))))
        spec.teaching, spec.view = self.teaching.isChecked(), list(_VIEWS)[self.view.currentIndex()]


def optional(field: QLineEdit, parse: Callable[[str], float]) -> float | None:
    """The field's number, or None if it is empty."""
    return read(parse, field.text(), field.accessibleName()) if field.text().strip() else None
