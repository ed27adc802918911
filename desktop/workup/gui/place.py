"""A page that fills the window below the toolbar and the tabs."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workup.gui.widgets.banner import Banner
from workup.gui.widgets.layouts import column, lay_out


class Place(QWidget):
    """Some content, with a banner for its messages. `MainWindow.add_place` puts that in the toolbar."""

    changed = Signal()
    """The title has changed, or which commands apply."""

    def __init__(self, content: QWidget | None = None) -> None:
        super().__init__()
        self.banner = Banner(self)
        self._column = column()
        lay_out(self, self._column, 10, 8)
        if content:
            self.hold(content)

    def hold(self, content: QWidget) -> None:
        self._column.addWidget(content, 1)

    @property
    def title(self) -> str:
        """For the title bar; empty for the app's name alone."""
        return ""
