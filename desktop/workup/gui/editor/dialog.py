"""The setup editor: pages on the left, their effect on the right."""

import copy
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QTabWidget, QWidget

from workup.advice.assessment import Assessment, assessments
from workup.advice.verdict import decide
from workup.building.guessing import guess_tests
from workup.cases.case import Case
from workup.formats.opening import SETUP_EXTENSION
from workup.formats.setup_file import write_setup
from workup.formats.setup_schema import SetupSpec
from workup.formats.setup_specs import setup_from_spec
from workup.gui.dialogs.form import FormDialog
from workup.gui.dialogs.save_as import ask_where
from workup.gui.editor.decision_page import DecisionPage
from workup.gui.editor.details_page import DetailsPage
from workup.gui.editor.labels_page import LabelsPage
from workup.gui.editor.preview import Preview
from workup.gui.editor.state_picker import StatePicker
from workup.gui.editor.tests_page import TestsPage
from workup.gui.jobs import Job, Worker
from workup.gui.widgets.layouts import column, lay_out, row
from workup.gui.widgets.text import button, label, set_tone
from workup.model.errors import WorkupError
from workup.model.network import Network
from workup.model.setup import Setup
from workup.wording.errors import refusal

_GUESSES = (
    "The file does not say what to decide or what can be tested. These are guesses: check them, then confirm."
)
_EDITING = "Findings already entered are kept where they still apply. The change can be undone."


class SetupEditor(FormDialog):
    """Edits the setup of `case`; with no case, `spec` is a guess to confirm. `spec.network` is the source."""

    def __init__(
        self,
        parent: QWidget,
        worker: Worker,
        network: Network,
        spec: SetupSpec,
        case: Case | None,
        adopt: Callable[[Setup], None],
    ) -> None:
        texts = (_EDITING, "Apply") if case else (_GUESSES, "Confirm and start")
        super().__init__(parent, f"Setup: {spec.title}", *texts)
        self._worker, self._network, self._spec, self._case, self._adopt = worker, network, spec, case, adopt
        self._job: Job | None = None
        self.decision, self.tests = DecisionPage(network, spec.decision), TestsPage(network, spec)
        self.differential = StatePicker((v for v in network.visible if not v.decision), spec.differential)
        self.labels, self.details, self.preview = LabelsPage(network), DetailsPage(spec), Preview()
        self._lay_out(guessed=case is None)
        self._unedited: SetupSpec | None = None
        with suppress(WorkupError):
            self._unedited = self._draft()
        self.decision.changed.connect(self._guess_tests_again)
        for page in (self.decision, self.tests, self.differential, self.labels, self.details):
            page.changed.connect(self._look_ahead)
        for grid in (self.decision.zones, self.decision.losses, self.tests.grid, self.labels.grid):
            grid.refused.connect(self._warn)
        self.finished.connect(self._stop_looking)
        self._look_ahead()

    def _lay_out(self, guessed: bool) -> None:
        rivals = QWidget()
        lay_out(
            rivals,
            column(label("Further conditions to show beside the decision", "eyebrow"), self.differential),
            ends=8,
        )
        self.pages = QTabWidget()
        self.pages.setAccessibleName("Parts of the setup")
        mark = " (guessed)" if guessed else ""
        for title, page in (
            (f"Decision{mark}", self.decision),
            (f"Tests{'' if self._network.roles.tests else mark}", self.tests),
            ("Differential", rivals),
            ("Labels", self.labels),
            ("Stopping and title", self.details),
        ):
            self.pages.addTab(page, title)
        self.save = button("Save as a setup file…")
        self.save.clicked.connect(self._ask_where)
        self.hold((row((self.pages, 1), self.preview, spacing=18), 1), beside=self.save)
        self.resize(1080, 620)

    def apply(self) -> None:
        draft = self._draft()
        if self._case is None or draft != self._unedited:
            self._adopt(self._setup(draft))

    def save_to(self, path: Path) -> None:
        try:
            if path.suffix.lower() != SETUP_EXTENSION:
                raise WorkupError(f"Not saved: the name of a setup file must end in {SETUP_EXTENSION}.")
            write_setup(self._setup(self._draft()), path)
        except WorkupError as error:
            self._warn(str(error))
        else:
            self.error.setText(f"Saved as {path}")
            set_tone(self.error, "good")

    def _ask_where(self) -> None:
        ask_where(self, "Save the setup", self._spec.title, {SETUP_EXTENSION: "Workup setup"}, self.save_to)

    def _draft(self) -> SetupSpec:
        spec = copy.copy(self._spec)
        for page in (self.decision, self.tests, self.labels, self.details):
            page.fill_in(spec)
        spec.differential = self.differential.states()
        return spec

    def _setup(self, spec: SetupSpec) -> Setup:
        setup = setup_from_spec(spec, self._network, spec.network)
        same_rule = self._case is not None and self._case.setup.rule == setup.rule
        return (
            replace(setup, before_pursuit=self._case.setup.before_pursuit)
            if self._case and same_rule
            else setup
        )

    def _guess_tests_again(self) -> None:
        if self._case is None and not self.tests.edited:
            with suppress(WorkupError):
                self.tests.tick_only(guess_tests(self._network, self._draft().decision))

    def _look_ahead(self) -> None:
        self._stop_looking()
        self._warn("")
        try:
            draft = self._draft()
        except WorkupError as error:
            self.preview.show_problem(str(error))
            return
        setups: list[Setup] = []

        def work() -> Iterator[Assessment]:
            setups.append(setup := self._setup(draft))
            yield from assessments(decide(self._case.with_setup(setup) if self._case else Case(setup)))

        def fail(error: WorkupError) -> None:
            self.preview.show_problem(refusal(error, next(iter(setups), None)))

        self.preview.veil.cover(True)
        self._job = self._worker.submit(work, self.preview.show_assessment, fail)

    def _stop_looking(self) -> None:
        if self._job:
            self._job.cancel()

    def _warn(self, text: str) -> None:
        self.error.setText(text)
        set_tone(self.error, "warning")
