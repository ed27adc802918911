"""A small form that opens where a number stands, to change it in place."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QFormLayout, QWidget

from workup.gui.dialogs.frames import Popup
from workup.gui.widgets.controls import line_edit
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.text import Note, button, label
from workup.model.errors import WorkupError


class FieldsPopup(Popup):
    """Each of `fields` is a label and a text. Labels come from the model, so two can be equal.

    `apply` gets the texts. If it raises a `WorkupError`, the form stays open and shows why.
    """

    def __init__(
        self,
        parent: QWidget,
        title: str,
        fields: Sequence[tuple[str, str]],
        apply: Callable[[list[str]], None],
        note: str = "",
        verb: str = "Apply",
    ) -> None:
        super().__init__(parent, title)
        self._apply = apply
        self.fields = [line_edit(name, text) for name, text in fields]
        self.form = form = QFormLayout()
        for field in self.fields:
            form.addRow(label(field.accessibleName()), field)
        self.error = Note("caption", "warning")
        self.confirm = button(verb, "primary", on_click=self.accept)
        self.confirm.setDefault(True)
        explanation = label(note, "caption", wrap=True)
        body = column(
            label(title, "title", wrap=True), explanation, form, self.error, row(None, self.confirm)
        )
        lay_out(self, body, 14, 12)
        explanation.setVisible(bool(note))
        self.setMinimumWidth(310)

    def fit(self) -> None:
        """Takes the size of what it holds, and stays on the screen."""
        if layout := self.layout():
            layout.activate()
        self.adjustSize()
        self.resize(
            self.width(),
            max(self.heightForWidth(self.width()), self.minimumHeight())
            if self.hasHeightForWidth()
            else self.height(),
        )
        self.move_on_screen(self.pos())

    def open_at(self, position: QPoint) -> None:
        self.move(position)
        self.fit()
        self.show()
        self.fields[0].setFocus()
        self.fields[0].selectAll()

    def accept(self) -> None:
        try:
            self._apply([field.text() for field in self.fields])
        except WorkupError as error:
            self.error.tell(str(error))
            self.fit()
        else:
            super().accept()
