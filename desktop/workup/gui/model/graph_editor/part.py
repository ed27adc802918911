"""What the parts beside the graph share."""

from collections.abc import Callable
from typing import Protocol

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from workup.gui.editor.grid import Grid
from workup.gui.widgets.controls import line_edit
from workup.model.network import Variable
from workup.model.network_changes import Renames
from workup.model.setup import Setup


class Editing(Protocol):
    """The page, as its parts see it."""

    name: str
    """The name of the selected node."""

    @property
    def setup(self) -> Setup: ...

    @property
    def variable(self) -> Variable:
        """The selected variable."""

    def change(self, what: str, edit: Callable[[Setup], Setup], renames: Renames = ...) -> bool: ...

    def tell(self, text: str, tone: str = ...) -> None: ...


def field(name: str, entered: Callable[[str], object]) -> QLineEdit:
    """Calls `entered` when the user has changed the text and leaves it, or presses Enter."""
    made = line_edit(name)

    def finish() -> None:
        if made.isModified():
            made.setModified(False)
            entered(made.text())

    made.editingFinished.connect(finish)
    return made


def editing_grid(name: str, page: Editing, entered: Callable[[], None]) -> Grid:
    """Calls `entered` after a cell has changed, and not at once, since refilling deletes the cell."""
    grid = Grid(name)
    grid.changed.connect(entered, Qt.ConnectionType.QueuedConnection)
    grid.refused.connect(page.tell)
    return grid


def per_cent(share: float) -> str:
    """A percentage without its sign. Only what is certain reads as 100."""
    text = f"{100 * share:.6g}"
    return f"{100 * share:.15g}" if text == "100" else text
