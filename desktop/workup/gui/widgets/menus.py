"""Commands with shortcuts, and the menus that offer them."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

Keys = QKeySequence.StandardKey | str


def add_command(owner: QWidget, text: str, keys: Keys, run: Callable[[], object]) -> QAction:
    """Its shortcut works while `owner` is visible. `run` is not passed Qt's `checked`."""
    action = QAction(text, owner)
    action.setShortcut(QKeySequence(keys))
    action.triggered.connect(lambda: run())
    owner.addAction(action)
    return action


def menu_button(text: str, menu: QMenu) -> QToolButton:
    made = QToolButton()
    made.setText(f"{text} ▾")
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    made.setMenu(menu)
    return made


def popup_menu(parent: QWidget, name: str = "") -> QMenu:
    """It is deleted when it closes."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.setAccessibleName(name)
    return menu


def below(widget: QWidget) -> QPoint:
    """Its bottom left corner, on the screen."""
    return widget.mapToGlobal(widget.rect().bottomLeft())
