"""A page that fills the window below the toolbar."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workup.gui.widgets.banner import Banner
from workup.gui.widgets.layouts import column, lay_out


class Place(QWidget):
    """A banner for messages above some content. Give it to `MainWindow.add_place`, and show it by `go_to`."""

    changed = Signal()
    """The title has changed, or which commands apply."""

    def __init__(self, content: QWidget | None = None) -> None:
        super().__init__()
        self.banner = Banner()
        self._column = column(self.banner, spacing=10)
        lay_out(self, self._column, 10, 10)
        if content:
            self.hold(content)

    def hold(self, content: QWidget) -> None:
        self._column.addWidget(content, 1)

    @property
    def title(self) -> str:
        """For the toolbar and the title bar; empty for the app's name alone."""
        return ""
