"""One case's file and autosaved copy: starting, saving and leaving it without losing work."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from workup.advice.criteria import PLAN
from workup.advice.out_of_reach import is_slow_to_plan
from workup.api.arguments import keeping_earlier
from workup.api.results import kept_lines
from workup.casework.adjustments import described
from workup.casework.case import Case
from workup.casework.setup_changes import same_setup, setup_changes
from workup.formats.case_file import CaseFile
from workup.formats.model_file import ModelFile
from workup.formats.network_export import EXPORT_KINDS, export_setup
from workup.gui.autosave import Autosave, Unsaved
from workup.gui.controller import Controller
from workup.gui.dialogs.questions import Then, ask_to_save
from workup.gui.dialogs.save_as import ask_where
from workup.gui.jobs import Worker
from workup.gui.model.draft import ModelDraft
from workup.gui.model.edits_file import Edits
from workup.gui.model.open_pathways import OpenPathways
from workup.gui.saving import Saving, StoredCase
from workup.gui.user_data import UserData
from workup.gui.workspace_file import Numbering, WorkspaceState
from workup.model.errors import WorkupError
from workup.model.setup import Setup
from workup.model.training import ValidationRecord
from workup.tables.identifiers import refuse_to_export_identifiers

NEW_CASE_CRITERION = PLAN
"""A saved or recovered case keeps the ranking that it had."""

_ADJUSTED = (
    "Check the costs and thresholds: they come from a saved case whose setup was changed. "
    "For the model's own, open its setup or example."
)


class Document(QObject):
    changed = Signal()
    """The file has changed, or whether there is unsaved work."""
    told = Signal(str, str)
    offered = Signal(str, str, object)
    """A message, a verb, and what the verb does."""
    autosave_warned = Signal(str)
    """Empty once autosaving works again."""

    def __init__(
        self,
        window: QWidget,
        controller: Controller,
        user_data: UserData,
        pathways: OpenPathways,
        draft: ModelDraft,
        is_taken: Callable[[Path], bool],
    ) -> None:
        """`is_taken` says whether a file is that of another open case."""
        super().__init__(window)
        self._window, self._controller, self._pathways = window, controller, pathways
        self._draft, self._worker, self._user_data = draft, Worker(controller), user_data
        self.autosave = Autosave(user_data.recovery, self._worker, self.autosave_warned.emit)
        self._stored: StoredCase | None = None
        self.numbering = Numbering()
        self._is_taken = is_taken
        self._saving = Saving(window, controller, self._worker, is_taken)
        self._saving.told.connect(self.told)
        self._saving.saved.connect(user_data.add_recent)
        self._saving.saved.connect(self._note_change)
        controller.case_changed.connect(self._note_change)
        draft.standing_changed.connect(self._note_change)
        pathways.changed.connect(self._autosave)

    @property
    def path(self) -> Path | None:
        return self._stored.file.path if self._stored and self._stored.file else None

    @property
    def unsaved(self) -> bool:
        if self._stored is None or self._controller.history is None:
            return False
        return self.model_unsaved or self._edits_unsaved or self._stored.has_changes(self._controller.case)

    @property
    def model_unsaved(self) -> bool:
        return self._stored is not None and self._stored.model_unsaved

    @property
    def _edits_unsaved(self) -> bool:
        """A saved case holds the edits that were applied to it."""
        if not (self._stored and self._draft.unsaved):
            return False
        return self._draft.unapplied or self._stored.has_changes(self._controller.case)

    @property
    def stored(self) -> StoredCase:
        assert self._stored
        return self._stored

    def start(self, case: Case | None, model_file: ModelFile | None = None) -> None:
        """Replaces the open case, or with None closes it. Asks first if that would lose work."""

        def begin() -> None:
            self.begin(case)
            if self._stored:
                self._stored.model_file = model_file

        self.leave(begin)

    def empty(self) -> None:
        self.begin(None)

    def start_after(self, last: Case, stored: StoredCase) -> None:
        """Starts a blank case on the model of `last`, without the changes that were made for `last`."""
        case = self.with_author(
            Case(stored.model, criterion=last.criterion or _first_criterion(stored.model))
        )
        self._replace(case, stored.following(case))
        adjusted = (described(last.setup, one) for one in last.adjustments)
        if changes := "; ".join(filter(None, [setup_changes(stored.model, last.model), *adjusted])):
            text = f"The changes made for the last case do not apply to this one: {changes}."
            again = partial(
                self._controller.change, lambda case: case.with_adjustments(last.adjustments, last.model)
            )
            self.offered.emit(text, "Apply them here", again)
        elif stored.model_adjusted:
            self.told.emit(_ADJUSTED, "warning")

    def start_on_model(self, case: Case, stored: StoredCase) -> None:
        """Starts `case`, with any setup. A new case started from it gets the model of `stored`."""
        following = stored.following(case)
        if following.model_file and not same_setup(case.model, stored.model):
            following.model_file.forget_writing()
        self._replace(case, following)

    def keep_validation(self, record: ValidationRecord) -> None:
        """Adds the record to the model and to the open case, and asks where to save the model."""
        stored = self.stored
        if self._draft.unapplied:
            self.told.emit("Not kept: first apply or discard the edits to the model.", "warning")
            return

        def validated(setup: Setup) -> Setup:
            return replace(setup, validation=record) if setup.network_fingerprint == record.network else setup

        def save() -> None:
            if only_change:
                stored.saved = self._controller.case
            self._note_change()
            self._save_model(
                stored.model, lambda: self.told.emit("Saved the model with its validation.", "good")
            )

        only_change = not (
            stored.file or self._controller.changing or stored.has_changes(self._controller.case)
        )
        if self._draft.unsaved:
            stored.model = self._draft.setup
            self._draft.change("Keep the validation", validated)
        stored.model, stored.model_unsaved = validated(stored.model), True
        self._controller.change(
            lambda case: case.with_adjustments(case.adjustments, validated(case.unadjusted))
        )
        self._controller.after_changes(save)

    def save_model(self, ask: bool = False) -> None:
        """Saves the draft. Without `ask`, to the model's own file if it has one."""

        def tell() -> None:
            assert self.stored.model_file
            self.told.emit(f"Saved the model as {self.stored.model_file.path}.", "good")

        self._save_model(self._draft.setup, tell, ask)

    def _save_model(self, setup: Setup, then: Then, ask: bool = True) -> None:
        def note() -> None:
            if self._draft.unsaved or same_setup(setup, self._draft.setup):
                self._draft.note_saved(setup)
            then()

        self._saving.save_model(self.stored, setup, note, ask)

    def leave(self, then: Then) -> None:
        """Asks about unsaved pathways, then the model's edits, then the case. Any answer may cancel it."""
        about_edits = partial(self._ask_about_edits, partial(self._ask_about_case, then))
        self._pathways.leave(partial(self._controller.after_changes, about_edits))

    def _ask_about_edits(self, then: Then) -> None:
        if self._edits_unsaved:
            setup = self._draft.setup
            text = f"Save the edits to the model “{setup.title}”?"
            ask_to_save(
                self._window, "Unsaved model", text, partial(self._save_model, setup, ask=False), then
            )
        else:
            then()

    def _ask_about_case(self, then: Then) -> None:
        stored = self._stored
        if stored and stored.has_changes(case := self._controller.case):
            name = case.name or (stored.file.path.stem if stored.file else "this case")
            text = f"Save the changes to {name}?"
            text += " Its model is in no file yet, and is saved with it." * stored.model_unsaved
            ask_to_save(self._window, "Unsaved changes", text, partial(self._saving.save, stored), then)
        elif stored and stored.model_unsaved:
            text = f"Save the model “{stored.model.title}”? It is in no file yet."
            ask_to_save(self._window, "Unsaved changes", text, partial(self._save_model, stored.model), then)
        else:
            then()

    def save(self) -> None:
        self._saving.save(self.stored, lambda: None)

    def save_as(self) -> None:
        self._saving.save_as(self.stored, lambda: None)

    def save_to(self, path: Path) -> None:
        self._saving.save_to(self.stored, path, lambda: None)

    def export_network(self, edited: Setup | None = None) -> None:
        setup = edited or self._controller.case.model

        def write(path: Path) -> Sequence[str]:
            refuse_to_export_identifiers(setup.network, setup.training)
            with keeping_earlier(path) as kept:
                remarks = export_setup(setup, path)
            return [*kept_lines(kept.copy), *remarks]

        def export(path: Path) -> None:
            def tell(remarks: Sequence[str]) -> None:
                self.told.emit(" ".join([f"Exported the network as {path}.", *remarks]), "good")

            self._worker.run(lambda: write(path), tell, self._warn)

        ask_where(self._window, "Export the network", setup.title, EXPORT_KINDS, export)

    def recover(self, found: Unsaved) -> None:
        stored = StoredCase.recovered(found.case, found.state.model_unsaved)
        if found.origin and not self._is_taken(found.origin):
            stored.file = CaseFile(found.origin, continued=True)  # unread, so a save asks before it erases
        self._pathways.restore(found.state.pathways, found.case)
        self._replace(found.case, stored)
        self._pathways.changed.emit()
        if any(one.saved for one in found.state.pathways):
            self.told.emit("Your pathways were recovered too. They are under The model.", "good")
        if edits := found.edits:
            self._draft.change("Recover the edits", lambda _: edits.setup, edits.renames)
            self.told.emit("Your edits to the model were recovered too. They are under The model.", "good")

    def begin(self, case: Case | None, file: CaseFile | None = None, model_unsaved: bool = False) -> None:
        """Replaces the open case without asking about unsaved work."""
        if case and case.criterion is None and not file:
            case = replace(case, criterion=_first_criterion(case.setup))
        if case and not file:
            case = self.with_author(case)
        self._pathways.clear()
        self._replace(case, StoredCase.of(case, file, model_unsaved) if case else None)
        if case and not file and case.setup.network.remarks:
            self.told.emit(" ".join(["About this network file:", *case.setup.network.remarks]), "good")

    def with_author(self, case: Case) -> Case:
        """A new case, with the author who was last typed."""
        author = self._user_data.text("author")
        return replace(case, author=author) if author and not case.author else case

    def _replace(self, case: Case | None, stored: StoredCase | None) -> None:
        self._stored = stored
        self._controller.start(case)
        self._note_change()

    def _note_change(self) -> None:
        self._autosave()
        self.changed.emit()

    def _autosave(self) -> None:
        if not (self._controller.history and (self.unsaved or self._pathways.unsaved)):
            self.autosave.keep(None)
            return
        case, draft = self._controller.case, self._draft
        edits = (
            Edits(draft.setup, draft.renames_from(case.model)) if draft.unsaved and draft.unapplied else None
        )
        state = WorkspaceState(self.numbering, self.model_unsaved, self._pathways.states())
        self.autosave.keep(Unsaved(case, edits, self.path, state))

    def _warn(self, error: WorkupError) -> None:
        self.told.emit(str(error), "warning")


def _first_criterion(setup: Setup) -> str | None:
    """None leaves it to `default_criterion`, so that no answer in a long interview waits for a plan."""
    return None if is_slow_to_plan(setup) else NEW_CASE_CRITERION
