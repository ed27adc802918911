"""The field for the user's own note on a case, in either view."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QPlainTextEdit


class NoteField(QPlainTextEdit):
    edited = Signal(str)

    def __init__(self) -> None:
        super().__init__(placeholderText="Your own note, for the health record and the report")
        self.setAccessibleName("Notes")
        self.setTabChangesFocus(True)
        self.textChanged.connect(lambda: self.edited.emit(self.toPlainText()))

    def show_text(self, text: str) -> None:
        """The cursor stays where it is if the field already holds the text."""
        if text != self.toPlainText():
            with QSignalBlocker(self):
                self.setPlainText(text)
