"""A message in place, which stays until it is dismissed or outdated."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame

from workup.gui.widgets.layouts import lay_out, row
from workup.gui.widgets.text import button, label, set_tone

_LONGEST = 700


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setAccessibleName("Message")
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.message.setMinimumWidth(100)
        self._standing = ""
        self._shows_standing = False
        self._act: Callable[[], object] = self.outdate
        self.action = button("", "link", on_click=lambda: self._act())
        self.dismiss = button("Dismiss", "link", on_click=self._dismiss)
        lay_out(self, row((self.message, 1), self.action, self.dismiss), sides=14, ends=8)
        self.hide()

    def tell(self, text: str, tone: str = "warning") -> None:
        self._shows_standing = False
        self.action.hide()
        self.message.setText(text if len(text) <= _LONGEST else text[:_LONGEST] + "…")
        set_tone(self, tone)
        self.show()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def offer(self, text: str, verb: str, act: Callable[[], object]) -> None:
        self.tell(text, "good")
        self._act = act
        self.action.setText(verb)
        self.action.setAccessibleName(verb)
        self.action.show()

    def keep_warning(self, text: str) -> None:
        """Shows a warning that `outdate` leaves, and that returns after other messages. "" withdraws it."""
        self._standing = text
        if text or self._shows_standing:
            self._shows_standing = False
            self.outdate()

    def outdate(self) -> None:
        if not self._standing:
            self.hide()
        elif not self._shows_standing:
            self.tell(self._standing)
            self._shows_standing = True

    def _dismiss(self) -> None:
        if self._shows_standing:
            self.keep_warning("")
        else:
            self.outdate()
