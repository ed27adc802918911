"""What the pages with a grid of typed figures have in common."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workup.gui.widgets.text import Message
from workup.model.errors import WorkupError


class SheetPage(QWidget):
    typing = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.message = Message()

    def _show(self, remarks: Iterable[str] = ()) -> None:
        raise NotImplementedError

    def _run(self, edit: Callable[[], Iterable[str] | None], refusal: str = "") -> bool:
        """Shows the edit's remarks, or why it was refused."""
        try:
            remarks = edit()
        except WorkupError as error:
            self._show()
            self.message.tell(f"{refusal}{error}")
            return False
        self._show(remarks or ())
        return True
