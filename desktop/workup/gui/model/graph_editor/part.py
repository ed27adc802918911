"""What the parts beside the graph share."""

from collections.abc import Callable
from typing import Protocol

from PySide6.QtWidgets import QLineEdit

from workup.editing.renames import Renames
from workup.gui.widgets.controls import line_edit
from workup.model.setup import Setup


class Editing(Protocol):
    """The page, as its parts see it."""

    name: str
    """Of the selected node."""

    @property
    def setup(self) -> Setup: ...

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


def per_cent(share: float) -> str:
    """Without the sign. Only what is certain reads as 100."""
    text = f"{100 * share:.6g}"
    return f"{100 * share:.15g}" if text == "100" else text
