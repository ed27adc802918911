"""What stands in place of the editor while the model is issued."""

from PySide6.QtWidgets import QWidget

from workup.gui.library.tile import MAKE_IT_MINE
from workup.gui.widgets.card import Card
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.menus import below
from workup.gui.widgets.text import button, label
from workup.gui.workspace import Workspace
from workup.model import about

_WHY = "Everyone who uses it gets the same advice, so it cannot be edited. To change it, make a copy."


class IssuedPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._document = workspace.document
        self.heading = label(role="heading", wrap=True, centred=True)
        self.copy = button(
            f"{MAKE_IT_MINE}…",
            "primary",
            on_click=lambda: workspace.copy_wanted.emit(self._document.stored.model, below(self.copy)),
        )
        self.about = button("About this model", on_click=workspace.describe_model)
        why, commands = label(_WHY, "muted", wrap=True, centred=True), row(None, self.copy, self.about, None)
        card = Card("Issued model")
        card.hold(column(None, self.heading, why, commands, None, spacing=12))
        lay_out(self, column(card))
        workspace.draft.standing_changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        self.heading.setText(f"Version {about.version(self._document.stored.model)} of this model is issued.")
