"""Asks what to decide and what can be tested, for a network whose file does not say."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from PySide6.QtWidgets import QWidget

from workup.advice.assessment import Assessment, assessments
from workup.advice.decision import decide
from workup.casework.case import Case
from workup.editing.guessed_roles import guess_tests
from workup.formats.setup_schema import SetupSpec
from workup.formats.setup_specs import setup_from_spec
from workup.gui.dialogs.frames import FormDialog
from workup.gui.editor.form import SetupForm
from workup.gui.editor.preview import Preview
from workup.gui.jobs import NO_JOB, Worker
from workup.gui.widgets.layouts import row
from workup.model.errors import WorkupError
from workup.model.network import Network
from workup.model.setup import Setup
from workup.wording.errors import refusal

_GUESSES = (
    "The file does not say what to decide or what can be tested. These are guesses: check them, then confirm."
)


class SetupEditor(FormDialog):
    """`spec` is a guess to confirm. `adopt` is given the setup, and whether the guess was edited."""

    def __init__(
        self,
        parent: QWidget,
        worker: Worker,
        network: Network,
        spec: SetupSpec,
        adopt: Callable[[Setup, bool], None],
    ) -> None:
        super().__init__(parent, f"Setup: {spec.title}", _GUESSES, "Confirm and start")
        self._worker, self._network, self._adopt = worker, network, adopt
        self._job = NO_JOB
        self.form, self.preview = SetupForm(worker, network, spec, guessed=True), Preview()
        self.hold((row((self.form, 1), self.preview, spacing=18), 1))
        self.resize(1080, 620)
        self.form.decision.changed.connect(self._guess_tests_again)
        self.form.changed.connect(self._show_preview)
        self.form.refused.connect(self.error.tell)
        self.finished.connect(lambda: self._job.cancel())
        self._show_preview()

    def apply(self) -> None:
        spec = self.form.spec()
        self._adopt(self._setup(spec), spec != self.form.unedited)

    def _setup(self, spec: SetupSpec) -> Setup:
        return setup_from_spec(spec, self._network, spec.network)

    def _guess_tests_again(self) -> None:
        if not self.form.tests.edited:
            with suppress(WorkupError):
                self.form.tests.tick_only(guess_tests(self._network, self.form.spec().decision))
                self._show_preview()

    def _show_preview(self) -> None:
        self._job.cancel()
        self.error.tell("")
        try:
            spec = self.form.spec()
        except WorkupError as error:
            self.preview.show_problem(str(error))
            return
        setups: list[Setup] = []

        def work() -> Iterator[Assessment]:
            setups.append(setup := self._setup(spec))
            yield from assessments(decide(Case(setup)), partial=True)

        def fail(error: WorkupError) -> None:
            self.preview.show_problem(refusal(error, next(iter(setups), None)))

        self.preview.dimmer.dim(True)
        self._job = self._worker.submit(work, self.preview.show_assessment, fail)
