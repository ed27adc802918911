"""The ways to get a case: a file, an example, a new model, or a copy left by a crash."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from workup.casework.case import Case
from workup.editing.guessed_roles import guess_spec
from workup.formats.case_file import CASE_EXTENSION, CaseFile
from workup.formats.model_file import ModelFile, is_bundled
from workup.formats.networks import EXTENSIONS, absolute_source, is_network_source, read_network
from workup.formats.opening import SETUP_EXTENSION, case_from_roles, open_case, setup_path, title_of
from workup.gui.autosave import (
    WIZARD_EXTENSION,
    Autosave,
    Unsaved,
    is_wizard,
    last_change,
    read_copy,
    state_of,
)
from workup.gui.dialogs.questions import ask
from workup.gui.editor.dialog import SetupEditor
from workup.gui.jobs import Worker
from workup.gui.open_cases import OpenCases
from workup.gui.user_data import UserData
from workup.gui.workspace import Workspace
from workup.gui.workspace_file import WorkspaceState, read_state
from workup.model.errors import WorkupError
from workup.model.network import Network
from workup.model.setup import Setup
from workup.tables.files import EXTENSIONS as TABLE_EXTENSIONS
from workup.wording.numbers import counted


class Opener(QObject):
    """Puts what it opens beside the open cases."""

    failed = Signal(str)

    def __init__(self, window: QWidget, user_data: UserData, cases: OpenCases) -> None:
        super().__init__(window)
        self._window, self._user_data, self._cases = window, user_data, cases
        self._reader, self._worker = Worker(self), Worker(self)
        self._autosave = Autosave(user_data.recovery, self._reader, self._warn)
        """Finds what a crash left, and keeps a new model that has no case yet."""
        self._wizard_copies: list[Autosave] = []
        cases.read_wanted.connect(lambda path: self.open(str(path)))

    @property
    def idle(self) -> bool:
        return self._reader.idle and self._worker.idle

    def close(self) -> None:
        self._reader.close()
        self._worker.close()
        for autosave in (self._autosave, *self._wizard_copies):
            autosave.close()

    def browse(self) -> None:
        known = (CASE_EXTENSION, SETUP_EXTENSION, *EXTENSIONS, *TABLE_EXTENSIONS)
        patterns = " ".join(f"*{e} *{e.upper()}" for e in known)
        filters = f"Cases, setups, networks and tables ({patterns});;All files (*)"
        folder = self._user_data.recent_folder()
        if path := QFileDialog.getOpenFileName(self._window, "Open", str(folder), filters)[0]:
            self.open(path)

    def open(self, source: str) -> None:
        if source.lower().endswith(TABLE_EXTENSIONS):
            self._open_wizard(None, Path(source))
            return
        file = CaseFile(Path(source)) if source.lower().endswith(CASE_EXTENSION) else None
        if file and self._go_to(file.path):
            return

        model_file = ModelFile(path) if (path := setup_path(source)) and not is_bundled(path) else None

        def read() -> Case | Network:
            if model_file:
                model_file.note_content()
            if not is_network_source(source):
                return file.read() if file else open_case(source)
            network = read_network(source)
            return case_from_roles(network, source) or network

        def show(opened: Case | Network) -> None:
            if Path(source).is_file():
                self._user_data.add_recent(Path(source))
            if isinstance(opened, Network):
                self._ask_for_roles(opened, source)
            elif file:
                if not self._go_to(file.path):  # it may have been asked for twice
                    self._cases.add(lambda new: new.document.begin(opened, file))
            else:
                self._cases.add(lambda new: new.document.start(opened, model_file))

        def fail(error: WorkupError) -> None:
            if file and isinstance(unread := self._cases.holding(file.path), Path):
                self._cases.close(unread)
            self.failed.emit(str(error))

        self._reader.run(read, show, fail)

    def new_model(self) -> None:
        self._open_wizard(None)

    def _open_wizard(self, orphan: Path | None, table: Path | None = None) -> None:
        from workup.gui.wizard.new_model import NewModelWizard  # late: it needs pyqtgraph
        from workup.gui.wizard.progress import Progress

        self._wizard_copies.append(autosave := Autosave(self._user_data.recovery, self._reader, self._warn))
        wizard = NewModelWizard(self._window, self._worker, self._start)
        wizard.no_table.clicked.connect(self.start_from_nothing)
        wizard.progressed.connect(autosave.keep_wizard)
        wizard.finished.connect(lambda: autosave.keep(None))
        if orphan:
            autosave.adopt(orphan, self._autosave)
            if progress := read_state(orphan.with_suffix(WIZARD_EXTENSION), Progress):
                wizard.resume(progress)
        if table:
            wizard.table_page.source.open_file(table)
        wizard.open()

    def start_from_nothing(self) -> None:
        from workup.gui.wizard.from_nothing import FromNothing  # late: the start page does not need it

        dialog = FromNothing(self._window, lambda setup: self._start(setup, True))
        dialog.drafted.connect(
            lambda setup: self._autosave.keep(Unsaved(Case(setup), state=WorkspaceState(model_unsaved=True)))
        )
        dialog.finished.connect(lambda: self._autosave.keep(None))
        dialog.open()

    def offer_recovery(self) -> None:
        if not (orphans := self._autosave.orphans()):
            return

        numbers = {one: state_of(one).numbering.number for one in orphans if not is_wizard(one)}
        self._cases.reserve(max(numbers.values(), default=0))

        def recover() -> None:
            newest: list[Workspace] = []
            for orphan in sorted(numbers, key=lambda one: (numbers[one], last_change(one))):
                self._recover(orphan, newest, is_newest=orphan == next(iter(numbers)))
            for orphan in orphans:
                if orphan not in numbers:
                    self._open_wizard(orphan)

        def discard() -> None:
            for orphan in orphans:
                self._autosave.discard(orphan)

        when = f"{datetime.fromtimestamp(last_change(orphans[0])):%Y-%m-%d at %H:%M}"
        lost = f"{_described(orphans)} {'were' if orphans[1:] else 'was'} not saved."
        answers = {"Recover": recover, "Discard": discard, "Later": lambda: None}
        text = f"Workup closed unexpectedly. {lost} The last change was on {when}."
        ask(self._window, "Unsaved work", text, answers)

    def ask_to_forget(self, then: Callable[[], None]) -> None:
        orphans = self._autosave.orphans()

        def forget() -> None:
            for orphan in orphans:
                self._autosave.discard(orphan)
            self._cases.forget()
            then()

        text = "Forget which cases and folder you have opened? No case file is changed, and open cases stay."
        if orphans:
            text += f" The unsaved work of {_described(orphans)}, left by a crash, is deleted."
        ask(self._window, "Forget recent cases", text, {"Forget": forget, "Cancel": lambda: None})

    def _warn(self, text: str) -> None:
        if text:
            self.failed.emit(text)

    def _recover(self, orphan: Path, newest: list[Workspace], is_newest: bool) -> None:
        """Cases come back in their order, and the one that is put into `newest` ends on screen."""

        def start(found: Unsaved, new: Workspace) -> None:
            new.document.autosave.adopt(orphan, self._autosave)
            new.document.numbering = self._cases.regained(found.state.numbering)
            new.document.recover(found)
            if is_newest:
                newest.append(new)
            elif newest and newest[0] in self._cases.entries:
                self._cases.switch_to(newest[0])

        self._reader.run(
            lambda: read_copy(orphan),
            lambda found: self._cases.add(partial(start, found)),
            lambda error: self.failed.emit(str(error)),
        )

    def _go_to(self, path: Path) -> bool:
        if isinstance(workspace := self._cases.holding(path), Workspace):
            self._cases.switch_to(workspace)
            return True
        return False

    def _start(self, setup: Setup, unsaved: bool) -> None:
        self._cases.current.open_model(setup, unsaved)

    def _ask_for_roles(self, network: Network, source: str) -> None:
        spec = guess_spec(network, title_of(source), absolute_source(source))
        SetupEditor(self._window, self._worker, network, spec, self._start).open()


def _described(orphans: list[Path]) -> str:
    wizards = sum(map(is_wizard, orphans))
    amounts = {"case": len(orphans) - wizards, "new model": wizards}
    return " and ".join(counted(amount, noun) for noun, amount in amounts.items() if amount)
