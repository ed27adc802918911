"""Keeps text fields from swallowing the window's shortcuts."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

_ALSO_FOR_EDITING = (Qt.Key.Key_E, Qt.Key.Key_K)
"""With Ctrl, a field on Linux takes these for "end of line" and "delete the rest"."""


class WindowKeys(QObject):
    """For the fields now in `root`. In an empty search box, undo and redo are meant for the case."""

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
