"""Saves a model that a dialog has built from a table."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from workup.formats.files import kept_sentence
from workup.formats.opening import SETUP_EXTENSION
from workup.gui.dialogs.save_as import ask_where
from workup.gui.jobs import Worker
from workup.gui.widgets.text import Message
from workup.learning.from_table import save
from workup.model.setup import Setup
from workup.tables.table import Table


class SetupSaver(QObject):
    """The dialog must stay open while it is `busy`, or nobody would see that the save failed."""

    busy_changed = Signal()

    def __init__(self, dialog: QWidget, worker: Worker, message: Message) -> None:
        super().__init__(dialog)
        self._dialog, self._worker, self._message = dialog, worker, message
        self.busy = False
        self.saved: Setup | None = None

    def ask_where(self, setup: Setup, table: Table) -> None:
        kinds = {SETUP_EXTENSION: "Setup"}
        ask_where(self._dialog, "Save as a setup", setup.title, kinds, partial(self._save, setup, table))

    def _save(self, setup: Setup, table: Table, path: Path) -> None:
        def finish(kept: Path | None) -> None:
            self.saved = setup
            copy = f" {kept_sentence(Path(kept.name))}" if kept else ""
            self._message.tell(f"Saved {path.name}, and its network beside it.{copy}", "good")

        self._set_busy(True)
        self._worker.run(
            lambda: save(setup, table, path),
            finish,
            lambda error: self._message.tell(str(error)),
            lambda: self._set_busy(False),
        )

    def _set_busy(self, busy: bool) -> None:
        self.busy = busy
        self.busy_changed.emit()
