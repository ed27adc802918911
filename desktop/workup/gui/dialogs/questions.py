"""Message boxes that show users' text as text, and do not block."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QMessageBox, QWidget

Role = QMessageBox.ButtonRole
Then = Callable[[], object]
Save = Callable[[Then], None]
"""Saves, and calls what it is given only if that worked."""


def message(parent: QWidget, title: str, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setWindowTitle(title)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def ask(parent: QWidget, title: str, text: str, answers: Mapping[str, Then]) -> None:
    """`answers`, in order: keep the work, give it up, and optionally cancel, which Escape then chooses."""
    roles = (Role.AcceptRole, Role.DestructiveRole, Role.RejectRole)[: len(answers)]
    _open(message(parent, title, text), answers, roles)


def choose(parent: QWidget, title: str, text: str, answers: Mapping[str, Then]) -> None:
    """Asks for one of several ways to go on, of which the first is the default, or to cancel."""
    roles = (*[Role.AcceptRole] * len(answers), Role.RejectRole)
    _open(message(parent, title, text), {**answers, "Cancel": lambda: None}, roles)


def _open(box: QMessageBox, answers: Mapping[str, Then], roles: Sequence[Role]) -> None:
    buttons = {
        box.addButton(text.replace("&", "&&"), role): answer
        for (text, answer), role in zip(answers.items(), roles, strict=True)
    }
    first, *_, last = buttons
    box.setDefaultButton(first)
    box.setEscapeButton(last if roles[-1] is Role.RejectRole else first)

    def answered() -> None:
        for button, answer in buttons.items():
            if button is box.clickedButton():
                answer()

    box.finished.connect(answered)
    box.open()


def ask_to_save(parent: QWidget, title: str, text: str, save: Save, then: Then) -> None:
    """`then` runs after Discard, or after a save that worked."""
    ask(parent, title, text, {"Save": lambda: save(then), "Discard": then, "Cancel": lambda: None})


def reject_or_ask(dialog: QDialog, typed: bool) -> None:
    """Closes the dialog, but asks first if something was `typed` into it."""

    def close() -> None:
        dialog.done(QDialog.DialogCode.Rejected)

    if typed:
        answers = {"Keep editing": lambda: None, "Discard": close}
        ask(dialog, dialog.windowTitle(), "Discard what you have typed?", answers)
    else:
        close()
