"""Keeps a click or a key that was meant for one instruction from acting on the next."""

import math

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QPushButton, QWidget

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class InputGuard(QObject):
    """Drops the second half of a double click. Also lets Enter press a button, as it would in a dialog."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.by_keyboard = False
        """Whether the last input was a key."""
        self._pressed_at, self._replaced = -math.inf, False

    def watch(self, control: QWidget) -> None:
        control.installEventFilter(self)
        if isinstance(control, QPushButton):
            control.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # or a dropped click would still focus it

    def note_new_instruction(self) -> None:
        self._replaced = True

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            self.by_keyboard = True
            if event.key() in _ENTER and isinstance(watched, QPushButton) and not event.isAutoRepeat():
                watched.click()
                return True
        if event.type() == QEvent.Type.MouseButtonDblClick:
            return isinstance(watched, QAbstractButton)
        if event.type() == QEvent.Type.MouseButtonPress and isinstance(event, QMouseEvent):
            # If the pointer moves between its halves, a double click arrives as two plain presses.
            soon = 0 < event.timestamp() - self._pressed_at < QApplication.doubleClickInterval()
            if soon and self._replaced:
                return True
            self._pressed_at, self._replaced, self.by_keyboard = event.timestamp(), False, False
        return False
