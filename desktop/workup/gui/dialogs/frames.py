"""The bases of dialogs and of pop-up forms. Both are deleted when they close."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QDialog, QWidget

from workup.gui.widgets.layouts import Part, column, lay_out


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
