"""The commands along the top, and their shortcuts."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QWidget

from workup.gui.widgets.menus import Keys, add_command, menu_button
from workup.gui.widgets.text import label, tooltip

_WIDEST_TITLE = 340


class Toolbar(QToolBar):
    def __init__(self, window: QWidget, tabs: QWidget) -> None:
        super().__init__("Commands", window)
        self._window = window
        self._for_cases: list[QAction] = []
        self.setMovable(False)
        self.setAccessibleName("Commands")
        self.title = label(role="title")
        self.title.setContentsMargins(8, 0, 10, 0)
        self._title, self._tabs = self.addWidget(self.title), self.addWidget(tabs)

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

    def add_menu(self, text: str, menu: QMenu, needs_case: bool = True) -> None:
        placed = self.addWidget(menu_button(text, menu))
        if needs_case:
            self._for_cases += [placed, *menu.actions()]

    def add_gap(self) -> None:
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)

    def show_title(self, title: str, has_case: bool, as_tabs: bool) -> None:
        self._title.setVisible(not as_tabs)
        self._tabs.setVisible(as_tabs)
        self.title.setText(
            self.title.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, _WIDEST_TITLE)
        )
        self.title.setToolTip(tooltip(title))
        for action in self._for_cases:
            action.setVisible(has_case)
