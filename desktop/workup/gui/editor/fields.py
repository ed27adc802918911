"""A page of labelled fields."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from workup.gui.editor.grid import read
from workup.gui.widgets.controls import line_edit
from workup.gui.widgets.layouts import column, lay_out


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


def optional(field: QLineEdit, parse: Callable[[str], float]) -> float | None:
    return read(parse, field.text(), field.accessibleName()) if field.text().strip() else None
