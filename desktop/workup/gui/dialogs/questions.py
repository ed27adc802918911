"""Message boxes that show users' text as text, and do not block."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

Role = QMessageBox.ButtonRole


def message(parent: QWidget, title: str, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle(title)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def ask(parent: QWidget, title: str, text: str, answers: Mapping[str, Callable[[], object]]) -> None:
    """The answer that keeps the work, the one that gives it up, and the one that Escape means, if another."""
    box = message(parent, title, text)
    roles = (Role.AcceptRole, Role.DestructiveRole, Role.RejectRole)[: len(answers)]
    buttons = {
        box.addButton(text, role): answer for (text, answer), role in zip(answers.items(), roles, strict=True)
    }
    keeping, _, *escaping = buttons
    box.setDefaultButton(keeping)
    box.setEscapeButton(escaping[0] if escaping else keeping)

    def answered() -> None:
        for button, answer in buttons.items():
            if button is box.clickedButton():
                answer()

    box.finished.connect(answered)
    box.open()
