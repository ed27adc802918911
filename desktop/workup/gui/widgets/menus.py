"""Commands with shortcuts, the menus that offer them, and a guard that lets them work in text fields."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMenu, QPlainTextEdit, QToolButton, QWidget

Keys = QKeySequence.StandardKey | str

_ALSO_FOR_EDITING = (Qt.Key.Key_E, Qt.Key.Key_K)
"""With Ctrl, a field on Linux takes these for "end of line" and "delete the rest"."""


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


class WindowKeys(QObject):
    """Keeps the text fields that are now in `root` from swallowing the window's shortcuts.

    In an empty search box, undo and redo are meant for the case.
    """

    def __init__(self, root: QWidget) -> None:
        super().__init__(root)
        for field in (*root.findChildren(QLineEdit), *root.findChildren(QPlainTextEdit)):
            field.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent)):
            return False
        if event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo):
            return isinstance(watched, QLineEdit) and watched.isClearButtonEnabled() and not watched.text()
        return event.modifiers() == Qt.KeyboardModifier.ControlModifier and event.key() in _ALSO_FOR_EDITING
