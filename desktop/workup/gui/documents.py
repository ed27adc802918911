"""Opening, saving and leaving cases, so that no work is lost on the way."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from workup.advice.criteria import PLAN
from workup.cases.case import Case
from workup.formats.case_file import CASE_EXTENSION, read_case, write_case
from workup.formats.network_export import export_network
from workup.formats.networks import EXTENSIONS, is_network_source, read_network
from workup.formats.opening import SETUP_EXTENSION, case_from_roles, open_case
from workup.gui.autosave import Autosave
from workup.gui.controller import Controller
from workup.gui.dialogs.questions import ask
from workup.gui.dialogs.save_as import ask_where
from workup.gui.home import Home
from workup.gui.jobs import Job, Worker
from workup.model.errors import WorkupError
from workup.model.network import Network

NEW_CASE_CRITERION = PLAN
"""A saved or recovered case keeps the ranking that it had."""

Then = Callable[[], object]
Loaded = TypeVar("Loaded")


class Documents(QObject):
    changed = Signal()
    """The file, or whether there is unsaved work."""
    told = Signal(str, str)
    network_opened = Signal(object, str)
    """A network with no setup, and its source."""

    def __init__(self, window: QWidget, controller: Controller, home: Home) -> None:
        super().__init__(window)
        self._window, self._controller, self._home = window, controller, home
        self._worker = Worker(controller)
        self.autosave = Autosave(home.recovery, self._worker, lambda text: self.told.emit(text, "warning"))
        self.path: Path | None = None
        self._saved: Case | None = None
        self._opening: Job | None = None
        controller.case_changed.connect(self._note_change)

    @property
    def unsaved(self) -> bool:
        if self._controller.history is None:
            return False
        case = self._controller.case
        return case is not self._saved and bool(self.path or case.record or case.name or case.notes)

    def start(self, case: Case | None, path: Path | None = None) -> None:
        """Asks first if that would lose work. None goes to the start page."""
        self.leave(lambda: self._replace(case, path))

    def leave(self, then: Then) -> None:
        def decide() -> None:
            if not self.unsaved:
                then()
                return
            name = self._controller.case.name or "this case"
            answers: dict[str, Then] = {
                "Save": lambda: self.save(then),
                "Discard": then,
                "Cancel": lambda: None,
            }
            ask(self._window, "Unsaved changes", f"Save the changes to {name}?", answers)

        self._controller.after_changes(decide)

    def browse(self) -> None:
        patterns = " ".join(f"*{e} *{e.upper()}" for e in (CASE_EXTENSION, SETUP_EXTENSION, *EXTENSIONS))
        filters = f"Cases, setups and networks ({patterns});;All files (*)"
        if path := QFileDialog.getOpenFileName(self._window, "Open", str(self._folder()), filters)[0]:
            self.open(path)

    def open(self, source: str) -> None:
        def load() -> list[Case | Network]:
            if not is_network_source(source):
                return [open_case(source)]
            network = read_network(source)
            return [case_from_roles(network, source) or network]

        def show(opened: Case | Network) -> None:
            if Path(source).is_file():
                self._home.add_recent(Path(source))
            if isinstance(opened, Network):
                self.network_opened.emit(opened, source)
            elif not source.lower().endswith(CASE_EXTENSION):
                self.start(opened)
            elif self.unsaved:
                # Read again afterwards: the changes may be saved into this very file.
                self.leave(
                    lambda: self._load(lambda: [read_case(source)], lambda c: self._replace(c, Path(source)))
                )
            else:
                self.start(opened, Path(source))

        self._load(load, show)

    def save(self, then: Then = lambda: None) -> None:
        if self.path:
            self.save_to(self.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then = lambda: None) -> None:
        case = self._controller.case
        name = self.path.stem if self.path else case.name or case.setup.title

        def save(path: Path) -> None:
            # A name like "Smith 25.12" has a suffix already, so the dialog adds none.
            if path.suffix.lower() != CASE_EXTENSION:
                path = path.with_name(path.name + CASE_EXTENSION)
                if path.exists():
                    self.told.emit(
                        f"Not saved: {path} already exists. Pick it in the dialog to replace it.", "warning"
                    )
                    return
            self.save_to(path, then)

        ask_where(self._window, "Save the case", name, {CASE_EXTENSION: "Workup case"}, save)

    def save_to(self, path: Path, then: Then = lambda: None) -> None:
        def begin() -> None:
            case, opened = self._controller.case, self._controller.cases_started

            def finish() -> None:
                self._home.add_recent(path)
                if opened == self._controller.cases_started:
                    self.path, self._saved = path, case
                    self._note_change()
                    then()

            self._worker.run(lambda: write_case(case, path), finish, self._warn)

        self._controller.after_changes(begin)

    def export_network(self) -> None:
        setup = self._controller.case.setup

        def export(path: Path) -> None:
            def tell(remarks: Sequence[str]) -> None:
                self.told.emit(" ".join([f"Exported the network as {path}.", *remarks]), "good")

            self._worker.submit(lambda: [export_network(setup.network, path)], tell, self._warn)

        ask_where(self._window, "Export the network", setup.title, {".bif": "BIF", ".xml": "XMLBIF"}, export)

    def offer_recovery(self) -> None:
        """One at a time; the next is offered if this one is discarded."""
        if not (orphans := self.autosave.orphans()):
            return
        orphan = orphans[0]

        def recover(case: Case) -> None:
            self.autosave.adopt(orphan)
            self._replace(case, None, saved=False)

        def discard() -> None:
            self.autosave.discard(orphan)
            self.offer_recovery()

        when = datetime.fromtimestamp(orphan.stat().st_mtime)
        answers: dict[str, Then] = {
            "Recover": lambda: self.leave(lambda: self._load(lambda: [read_case(orphan)], recover)),
            "Discard": discard,
            "Later": lambda: None,
        }
        text = f"Workup closed unexpectedly. A case last changed on {when:%Y-%m-%d at %H:%M} was not saved."
        ask(self._window, "Unsaved work", text, answers)

    def _load(self, work: Callable[[], list[Loaded]], show: Callable[[Loaded], None]) -> None:
        if self._opening:
            self._opening.cancel()
        self._opening = self._worker.submit(work, show, self._warn)

    def _replace(self, case: Case | None, path: Path | None, saved: bool = True) -> None:
        if case and case.criterion is None and saved and not path:
            case = replace(case, criterion=NEW_CASE_CRITERION)
        self.path, self._saved = path, case if saved else None
        self._controller.start(case)
        self._note_change()
        if case and not path and case.setup.network.remarks:
            self.told.emit(" ".join(["About this network file:", *case.setup.network.remarks]), "good")

    def _note_change(self) -> None:
        self.autosave.keep(self._controller.case if self.unsaved else None)
        self.changed.emit()

    def _folder(self) -> Path:
        return next((path.parent for path in self._home.recent()), Path.home())

    def _warn(self, error: WorkupError) -> None:
        self.told.emit(str(error), "warning")
