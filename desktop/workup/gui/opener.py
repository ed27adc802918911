"""The ways to get a case: a file, an example, a new model, or a copy left by a crash."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from workup.building.guessing import guess_spec
from workup.cases.case import Case
from workup.formats.case_file import CASE_EXTENSION, CaseFile, read_case
from workup.formats.networks import EXTENSIONS, absolute_source, is_network_source, read_network
from workup.formats.opening import SETUP_EXTENSION, case_from_roles, open_case, title_of
from workup.gui.autosave import Autosave, origin_of
from workup.gui.dialogs.questions import ask
from workup.gui.editor.dialog import SetupEditor
from workup.gui.home import Home
from workup.gui.jobs import Worker
from workup.gui.model.edits_file import EDITS_EXTENSION, Edits, read_edits
from workup.gui.open_cases import OpenCases
from workup.gui.workspace import Workspace
from workup.model.errors import WorkupError
from workup.model.network import Network
from workup.model.setup import Setup
from workup.wording.numbers import counted


class Opener(QObject):
    """Puts what it opens beside the open cases."""

    failed = Signal(str)

    def __init__(self, window: QWidget, home: Home, cases: OpenCases) -> None:
        super().__init__(window)
        self._window, self._home, self._cases = window, home, cases
        self._reader, self._worker = Worker(self), Worker(self)
        self._autosave = Autosave(home.recovery, self._reader, self._warn)
        """Finds what a crash left, and keeps a new model that has no case yet."""
        cases.read_wanted.connect(lambda path: self.open(str(path)))

    @property
    def idle(self) -> bool:
        return self._reader.idle and self._worker.idle

    def close(self) -> None:
        self._reader.close()
        self._worker.close()
        self._autosave.close()

    def browse(self) -> None:
        patterns = " ".join(f"*{e} *{e.upper()}" for e in (CASE_EXTENSION, SETUP_EXTENSION, *EXTENSIONS))
        filters = f"Cases, setups and networks ({patterns});;All files (*)"
        folder = next((path.parent for path in self._home.recent()), Path.home())
        if path := QFileDialog.getOpenFileName(self._window, "Open", str(folder), filters)[0]:
            self.open(path)

    def open(self, source: str) -> None:
        file = CaseFile(Path(source)) if source.lower().endswith(CASE_EXTENSION) else None
        if file and self._go_to(file.path):
            return

        def read() -> Case | Network:
            if not is_network_source(source):
                return file.read() if file else open_case(source)
            network = read_network(source)
            return case_from_roles(network, source) or network

        def show(opened: Case | Network) -> None:
            if Path(source).is_file():
                self._home.add_recent(Path(source))
            if isinstance(opened, Network):
                self._ask_for_roles(opened, source)
            elif file:
                if not self._go_to(file.path):  # it may have been asked for twice
                    self._cases.add(lambda new: new.document.begin(opened, file))
            else:
                setup_file = Path(source).resolve() if source.lower().endswith(SETUP_EXTENSION) else None
                self._cases.add(lambda new: new.document.start(opened, setup_file))

        def fail(error: WorkupError) -> None:
            if file and isinstance(unread := self._cases.holding(file.path), Path):
                self._cases.close(unread)
            self.failed.emit(str(error))

        self._reader.run(read, show, fail)

    def new_model(self) -> None:
        from workup.gui.wizard.new_model import NewModelWizard  # late: it needs pyqtgraph

        wizard = NewModelWizard(self._window, self._worker, self._start)
        wizard.no_table.clicked.connect(self.start_from_nothing)
        wizard.open()

    def start_from_nothing(self) -> None:
        from workup.gui.wizard.from_nothing import FromNothing  # late: the start page does not need it

        dialog = FromNothing(self._window, lambda setup: self._start(setup, True))
        dialog.drafted.connect(lambda setup: self._autosave.keep(Case(setup)))
        dialog.finished.connect(lambda: self._autosave.keep(None))
        dialog.open()

    def offer_recovery(self) -> None:
        if not (orphans := self._autosave.orphans()):
            return

        def recover() -> None:
            for orphan in reversed(orphans):  # the newest ends on screen
                self._recover(orphan)

        def discard() -> None:
            for orphan in orphans:
                self._autosave.discard(orphan)

        when = f"{datetime.fromtimestamp(orphans[0].stat().st_mtime):%Y-%m-%d at %H:%M}"
        lost = f"A case last changed on {when} was not saved."
        if len(orphans) > 1:
            lost = f"{len(orphans)} cases were not saved. The last change was on {when}."
        answers = {"Recover": recover, "Discard": discard, "Later": lambda: None}
        ask(self._window, "Unsaved work", f"Workup closed unexpectedly. {lost}", answers)

    def ask_to_forget(self, then: Callable[[], None]) -> None:
        orphans = self._autosave.orphans()

        def forget() -> None:
            for orphan in orphans:
                self._autosave.discard(orphan)
            self._cases.forget()
            then()

        text = "Forget which cases and folder you have opened? No case file is changed, and open cases stay."
        if orphans:
            text += f" The unsaved work of {counted(len(orphans), 'case')}, left by a crash, is deleted."
        ask(self._window, "Forget recent cases", text, {"Forget": forget, "Cancel": lambda: None})

    def _warn(self, text: str) -> None:
        if text:
            self.failed.emit(text)

    def _recover(self, orphan: Path) -> None:
        def show(found: tuple[Case, Edits | None, Path | None]) -> None:
            def start(new: Workspace) -> None:
                new.document.autosave.adopt(orphan, self._autosave)
                new.document.recover(*found)

            self._cases.add(start)

        self._reader.run(
            lambda: (read_case(orphan), read_edits(orphan.with_suffix(EDITS_EXTENSION)), origin_of(orphan)),
            show,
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
