"""Writes the model as a guide for phones, which can take a minute, while the window stays in use."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from workup.casework.case import Case
from workup.formats.files import write_atomically
from workup.gui.controller import Controller
from workup.gui.dialogs.questions import ask
from workup.gui.dialogs.save_as import ask_where
from workup.gui.jobs import NO_JOB, Worker
from workup.gui.model.draft import ModelDraft
from workup.wording.phone_guide import GUIDE_EXTENSION

_TITLE = "Guide for phones"


class GuideExport(QObject):
    progressed = Signal(str)

    def __init__(
        self, window: QWidget, controller: Controller, draft: ModelDraft, tell: Callable[[str, str], None]
    ) -> None:
        super().__init__(window)
        self._window, self._controller, self._draft, self._tell = window, controller, draft, tell
        self._worker, self._job = Worker(controller), NO_JOB

    @property
    def idle(self) -> bool:
        return self._worker.idle

    def ask(self) -> None:
        """A guide is for many cases, so it starts from this one's findings only if the user says so."""
        if not self.idle:
            answers = {"Wait": lambda: None, "Stop": self._stop}
            ask(self._window, _TITLE, "A guide is still being prepared.", answers)
            return
        case, draft = self._controller.case, self._draft
        if draft.unapplied and draft.unsaved:
            self._tell("The model has edits that are not saved. Save or discard them first.", "warning")
            return
        if draft.unapplied:  # the saved model is newer than the one that this case was begun with
            case, _ = case.transferred(draft.setup, draft.renames_from(case.model))
        bare = Case(case.model, seed=case.seed)
        if not (case.findings or case.unavailable or case.adjustments or case.over is not None):
            self._ask_where(bare)
            return
        answers = {
            "From the beginning": partial(self._ask_where, bare),
            "From this case": partial(self._ask_where, case),
            "Cancel": lambda: None,
        }
        text = (
            "Where should the guide start? From this case, it takes these results, unavailable tests and "
            "figures for granted. Names, notes and measured values are left out."
        )
        ask(self._window, _TITLE, text, answers)

    def _ask_where(self, case: Case) -> None:
        kinds = {GUIDE_EXTENSION: "Web page"}
        ask_where(self._window, _TITLE, case.setup.title or "Guide", kinds, partial(self.export, case))

    def export(self, case: Case, path: Path) -> None:
        """Returns at once. The banner tells how it ended."""
        from workup.reports.phone_guide.page import phone_guide  # late: the start page does not need it

        def write() -> str:
            guide = phone_guide(case)
            write_atomically(path, guide.content)
            return " ".join([f"Saved the guide as {path}.", *guide.remarks])

        self._tell("Preparing the guide…", "good")
        self._job = self._worker.run(
            write,
            lambda text: self._tell(text, "good"),
            lambda error: self._tell(str(error), "warning"),
            on_progress=lambda share: self.progressed.emit(f"Preparing the guide… {share:.0%}"),
        )

    def _stop(self) -> None:
        self._job.cancel()
        self._tell("Stopped. No guide was saved.", "good")
