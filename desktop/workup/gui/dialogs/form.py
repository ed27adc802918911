"""A dialog that is confirmed or cancelled: a heading, a body, errors in place, and two buttons."""

from PySide6.QtWidgets import QWidget

from workup.gui.dialogs.frames import Dialog
from workup.gui.widgets.layouts import Part, column, row
from workup.gui.widgets.text import Message, button, label
from workup.model.errors import WorkupError


class FormDialog(Dialog):
    """Subclasses call `hold` with their body, and implement `apply`, which may raise a `WorkupError`."""

    def __init__(self, parent: QWidget, title: str, explanation: str, verb: str) -> None:
        super().__init__(parent, title)
        self.heading = label(title, "heading", wrap=True)
        self.explanation = label(explanation, "muted", wrap=True)
        self.error = Message()
        self.cancel = button("Cancel", on_click=self.reject)
        self.confirm = button(verb, "primary", on_click=self.accept)

    def hold(self, *body: Part, beside: QWidget | None = None) -> None:
        """`beside` is a further button, on the left."""
        top = column(self.heading, self.explanation, spacing=3)
        self.stack(top, *body, row(*filter(None, [beside]), (self.error, 1), self.cancel, self.confirm))
        self.confirm.setDefault(True)

    def apply(self) -> None:
        raise NotImplementedError

    def accept(self) -> None:
        try:
            self.apply()
        except WorkupError as error:
            self.error.tell(str(error))
        else:
            super().accept()
