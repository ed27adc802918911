"""The base of every page that edits the model."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workup.gui.workspace import Workspace


class EditorPage(QWidget):
    """The place shows the editor's bar under such a page. Lay it out freely, and follow `draft.changed`."""

    typing = Signal()
    """There may be input that reaches the draft only when its field is left, or in `finish`."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.draft = workspace, workspace.draft

    def finish(self) -> bool:
        """Before applying or saving. False, with the cause shown, if typed input is not in the draft."""
        return True
