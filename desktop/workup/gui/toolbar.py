"""The commands along the top, and their shortcuts."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from workup.gui.widgets.controls import segments
from workup.gui.widgets.layouts import container, row
from workup.gui.widgets.menus import Keys, add_command, menu_button
from workup.model.setup import VIEW_NAMES, ViewName

_HEIGHT = 28
"""With the toolbar's padding, enough for two lines of a message in the gap."""


class Toolbar(QToolBar):
    view_chosen = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__("Commands", window)
        self._window = window
        self._for_cases: list[QAction] = []
        self.setMovable(False)
        self.setAccessibleName("Commands")
        self.gap = QWidget()
        """Between the commands on the left and those on the right. Messages are shown over it."""
        self.gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.gap.setMinimumHeight(_HEIGHT)
        self.views = segments(self, (name.capitalize() for name in VIEW_NAMES))
        self.views.idClicked.connect(lambda index: self.view_chosen.emit(VIEW_NAMES[index]))

    def command(
        self,
        text: str,
        keys: Keys,
        run: Callable[[], object],
        within: QWidget | None = None,
        needs_case: bool = True,
    ) -> QAction:
        """Shown `within` a menu or the toolbar, or else a shortcut only."""
        action = add_command(self._window, text, keys, run)
        action.setToolTip(f"{text}  {action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)}")
        if within:
            within.addAction(action)
        if needs_case:
            self._for_cases.append(action)
        return action

    def add_menu(self, text: str, menu: QMenu, needs_case: bool = True) -> QToolButton:
        placed = self.addWidget(made := menu_button(text, menu))
        if needs_case:
            self._for_cases += [placed, *menu.actions()]
        return made

    def add_view_switch(self) -> None:
        def other() -> None:
            self.views.button(1 - self.views.checkedId()).click()

        self.views.buttons()[-1].setProperty("last", True)
        action = self.command("Switch between Guided and Details", "Ctrl+G", other)
        for segment in self.views.buttons():
            segment.setToolTip(action.toolTip())
        self._for_cases.append(self.addWidget(container(row(*self.views.buttons(), spacing=0), sides=8)))

    def show_view(self, name: ViewName | None) -> None:
        """None, where no case is on screen, hides the commands that need one."""
        for action in self._for_cases:
            action.setVisible(name is not None)
        if name:
            self.views.button(VIEW_NAMES.index(name)).setChecked(True)
