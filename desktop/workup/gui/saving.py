"""Saves the open case or its model, and never silently over what another program saved."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from workup.casework.case import Case
from workup.casework.record import EventKind
from workup.casework.summary import AdviceSummary
from workup.formats.case_file import CASE_EXTENSION, CaseFile
from workup.formats.files import ChangedElsewhere, free_name, kept_sentence
from workup.formats.model_file import ModelFile
from workup.formats.opening import SETUP_EXTENSION
from workup.gui.controller import Controller
from workup.gui.dialogs.questions import Then, ask
from workup.gui.dialogs.save_as import ask_where
from workup.gui.jobs import NO_JOB, Worker
from workup.model.errors import WorkupError
from workup.model.setup import Setup
from workup.wording.case_list import advice_summary, advice_to_store


@dataclass
class StoredCase:
    """What is on disk of one open case, and what its model was when the case began."""

    model: Setup
    """The setup before any change made for this patient. The next case starts from it."""
    saved: Case | None
    """The case as last opened or saved."""
    file: CaseFile | None = None
    model_unsaved: bool = False
    """The model was made in the window and is in no file."""
    model_adjusted: bool = False
    """The model came from a saved case in which it had been edited. The file does not hold the original."""
    model_file: ModelFile | None = None
    """The setup file that the model was opened from or saved to."""

    @classmethod
    def of(cls, case: Case, file: CaseFile | None = None, model_unsaved: bool = False) -> "StoredCase":
        adjusted = any(entry.deed is EventKind.SETUP_CHANGED for entry in case.record)
        return cls(case.model, case, file, model_unsaved, adjusted)

    @classmethod
    def recovered(cls, case: Case, model_unsaved: bool | None) -> "StoredCase":
        """Where the copy does not say, a blank case was autosaved for the sake of its model."""
        unsaved = _is_blank(case) if model_unsaved is None else model_unsaved
        return replace(cls.of(case, model_unsaved=unsaved), saved=None)

    def following(self, case: Case) -> "StoredCase":
        """The state of a new case on the same model. Only this case asks to save an unsaved model."""
        return replace(self, saved=case, file=None, model_unsaved=False, model_file=copy(self.model_file))

    def has_changes(self, case: Case) -> bool:
        return case is not self.saved and (self.file is not None or not _is_blank(case))


class Saving(QObject):
    """`then` runs only after a save that worked, and only if the same case is still open."""

    saved = Signal(object)
    """The path of the file that was written."""
    told = Signal(str, str)

    def __init__(
        self, window: QWidget, controller: Controller, worker: Worker, is_taken: Callable[[Path], bool]
    ) -> None:
        super().__init__(window)
        self._is_taken = is_taken
        self._window, self._controller, self._worker = window, controller, worker
        self._saves = 0
        self._assessor, self._completing = Worker(controller), NO_JOB
        controller.started.connect(lambda: self._completing.cancel())

    def save(self, stored: StoredCase, then: Then) -> None:
        if stored.file:
            self.save_to(stored, stored.file.path, then)
        else:
            self.save_as(stored, then)

    def save_as(self, stored: StoredCase, then: Then) -> None:
        case = self._controller.case
        name = stored.file.path.stem if stored.file else case.name or case.setup.title
        self._ask_where(
            "case", name, CASE_EXTENSION, lambda path: self.save_to(stored, path, then), new=not stored.file
        )

    def save_to(self, stored: StoredCase, path: Path, then: Then) -> None:
        if stored.file and stored.file.path.resolve() == path.resolve():
            self._write(stored, stored.file, then, keep_other=False)
        elif self._is_taken(path):  # the two would go by one name
            text = f"Not saved: {path.name} is open as another case. Close that, or choose another name."
            self.told.emit(text, "warning")
        else:
            self._write(stored, CaseFile(path), then, keep_other=True)

    def save_model(self, stored: StoredCase, setup: Setup, then: Then, ask: bool = True) -> None:
        """`setup` becomes the model of the next case. Without `ask`, it goes to the model's file."""
        opened, known = self._controller.cases_started, stored.model_file

        def save(path: Path) -> None:
            if known and known.path.resolve() == path.resolve():
                write(known, keep_other=False)
            else:  # the file dialog has asked about any file there
                write(ModelFile(path, known.path if known else None), keep_other=True)

        def save_as() -> None:
            self._ask_where("setup", setup.title, SETUP_EXTENSION, save)

        def write(file: ModelFile, keep_other: bool) -> None:
            def finish(kept: Path | None) -> None:
                stored.model, stored.model_file = setup, file
                stored.model_unsaved = stored.model_adjusted = False
                self._finish(file.path, kept, opened, then)

            def fail(error: WorkupError) -> None:
                if isinstance(error, ChangedElsewhere):
                    self._ask_about_model(file, save_as, partial(write, file, keep_other=True))
                else:
                    self._warn(error)

            self._worker.run(lambda: file.write(setup, keep_other), finish, fail)

        if known and not ask:
            save(known.path)
        else:
            save_as()

    def _ask_about_model(self, file: ModelFile, save_as: Then, replace: Then) -> None:
        text = (
            f"{file.path.name} has changes that this case does not have, saved from another case or program."
            "\n\nReplace undoes them, and keeps a copy of that version."
        )
        answers: dict[str, Then] = {"Save as…": save_as, "Replace": replace, "Cancel": lambda: None}
        ask(self._window, "The model has changed", text, answers)

    def _ask_where(
        self, kind: str, name: str, extension: str, save: Callable[[Path], None], new: bool = False
    ) -> None:
        def chosen(path: Path) -> None:
            # A name like "Smith 25.12" has a suffix already, so the dialog adds none.
            if path.suffix.lower() != extension:
                path = path.with_name(path.name + extension)
                if path.exists():
                    self.told.emit(
                        f"Not saved: {path} already exists. Pick it in the dialog to replace it.", "warning"
                    )
                    return
            save(path)

        ask_where(self._window, f"Save the {kind}", name, {extension: f"Workup {kind}"}, chosen, new=new)

    def _write(self, stored: StoredCase, file: CaseFile, then: Then, keep_other: bool) -> None:
        def begin() -> None:
            case, opened = self._controller.case, self._controller.cases_started
            self._completing.cancel()
            self._saves += 1
            shown, number = self._controller.advice, self._saves
            said = shown.instruction
            advice = advice_summary(shown.current, shown.assessment, said) if shown.current else None

            def finish(kept: Path | None) -> None:
                stored.file, stored.saved, stored.model_unsaved = file, case, False
                # A later save, which is already on its way, must not be overwritten.
                latest = number == self._saves and opened == self._controller.cases_started
                if latest and not (said and (shown.final or shown.problem)):
                    self._add_instruction(file, case)
                self._finish(file.path, kept, opened, then)

            def fail(error: WorkupError) -> None:
                if isinstance(error, ChangedElsewhere) and opened == self._controller.cases_started:
                    self._ask_which(stored, file, then)
                else:
                    self._warn(error)

            self._worker.run(lambda: file.write(case, keep_other, advice), finish, fail)

        self._controller.after_changes(begin)

    def _add_instruction(self, file: CaseFile, case: Case) -> None:
        """A case that was saved before its instruction was known is written again with it, for lists.

        Closing does not wait for this, which can take minutes. An error is ignored: the case is saved.
        """

        def write(advice: AdviceSummary | None) -> None:
            self._completing = self._worker.run(lambda: file.write(case, False, advice), ignore, ignore)

        def ignore(_: object) -> None:
            pass

        self._completing = self._assessor.run(lambda: advice_to_store(case), write, ignore)

    def _ask_which(self, stored: StoredCase, file: CaseFile, then: Then) -> None:
        beside = free_name(file.path)
        text = (
            f"{file.path.name} was changed elsewhere while you had it open.\n\n"
            "Keep both saves your version under a new name. Replace moves the other version there.\n\n"
            f"New name: {beside.name}"
        )
        answers: dict[str, Then] = {
            "Keep both": partial(self._write, stored, CaseFile(beside), then, keep_other=False),
            "Replace": partial(self._write, stored, file, then, keep_other=True),
            "Cancel": lambda: None,
        }
        ask(self._window, "The file has changed", text, answers)

    def _finish(self, path: Path, kept: Path | None, opened: int, then: Then) -> None:
        self.saved.emit(path)
        if opened == self._controller.cases_started:
            then()
        if kept:
            self.told.emit(kept_sentence(kept), "good")

    def _warn(self, error: WorkupError) -> None:
        self.told.emit(str(error), "warning")


def _is_blank(case: Case) -> bool:
    return not (case.record or case.name or case.notes)
