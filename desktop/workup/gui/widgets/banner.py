"""A message in place, which stays until it is dismissed or outdated."""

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
        dismiss = button("Dismiss", "link")
        dismiss.clicked.connect(self.hide)
        lay_out(self, row((self.message, 1), dismiss), sides=14, ends=8)
        self.hide()

    def tell(self, text: str, tone: str = "warning") -> None:
        self.message.setText(text if len(text) <= _LONGEST else text[:_LONGEST] + "…")
        set_tone(self, tone)
        self.show()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))
