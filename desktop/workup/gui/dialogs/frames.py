"""The bases of dialogs, forms and pop-up forms. All are deleted when they close."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QDialog, QWidget

from workup.gui.widgets.layouts import Part, column, lay_out, row
from workup.gui.widgets.text import Message, button, label
from workup.model.errors import WorkupError


class Dialog(QDialog):
    """Show it with `open()`."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def stack(self, *parts: Part, spacing: int = 12) -> None:
        """Lays the parts out from top to bottom."""
        lay_out(self, column(*parts, spacing=spacing), sides=20, ends=16)


class Popup(QDialog):
    """It has no title bar, and closes on a click elsewhere."""

    def __init__(self, parent: QWidget, name: str) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def move_on_screen(self, position: QPoint) -> None:
        """To the position, or as near as the screen's edges allow."""
        screen = self.screen().availableGeometry()
        self.move(
            min(position.x(), screen.right() - self.width()),
            min(position.y(), screen.bottom() - self.height()),
        )


class FormDialog(Dialog):
    """A dialog that is confirmed or cancelled: a heading, a body, errors in place, and two buttons.

    Subclasses call `hold` with their body, and implement `apply`, which may raise a `WorkupError`.
    """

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
