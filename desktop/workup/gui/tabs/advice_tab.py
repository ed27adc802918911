"""A tab whose content takes work, which is done only while the tab is visible."""

from collections.abc import Iterable
from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QWidget

from workup.casework.case import Case
from workup.gui.advising import Advice
from workup.gui.jobs import Job, Worker
from workup.gui.widgets.card import Dimmer
from workup.gui.widgets.layouts import column, lay_out
from workup.gui.widgets.text import Note

Content = TypeVar("Content")


class AdviceTab(QWidget, Generic[Content]):
    """Subclasses call `hold`, and implement `work` and `show_content`. Old content is dimmed meanwhile."""

    placeholder = ""
    """Shown during the work if there is no old content to dim."""

    def __init__(self, worker: Worker, name: str) -> None:
        super().__init__()
        self.worker = worker
        self.case: Case | None = None
        self.advice = Advice()
        self.setAccessibleName(name)
        self.body = QWidget()
        self.problem = Note("muted")
        self.problem.setAlignment(Qt.AlignmentFlag.AlignCenter)
        lay_out(self, column(self.body, self.problem))
        self._job: Job | None = None
        self._basis: object = None

    def hold(self, layout: QLayout, dimmed: QWidget | None = None) -> None:
        """`dimmed` is the part to dim while it is out of date, if not the whole."""
        lay_out(self.body, layout)
        self.dimmer = Dimmer(dimmed or self.body)

    def reset(self) -> None:
        """Call when another case starts."""
        self.case = None
        self.body.hide()

    def show_case(self, case: Case) -> None:
        self.case = case

    def is_based_on(self, basis: object) -> bool:
        """Whether the content that is shown, or on its way, has this basis."""
        return basis is not None and basis is self._basis

    def basis(self, advice: Advice) -> object:
        """What the content depends on, compared by identity; None while that has not arrived."""
        # The verdict, and not the assessment: another order of the tests is no reason to dim a tab.
        return advice.assessment.stopping if advice.assessment and advice.assessment.finished else None

    def work(self, advice: Advice) -> Iterable[Content]:
        """Called on the GUI thread, and iterated on the worker: a generator must touch no widget."""
        raise NotImplementedError

    def show_content(self, content: Content) -> None:
        raise NotImplementedError

    def redo(self) -> None:
        """For when something other than the advice has changed, such as a selection."""
        self._basis = None
        self.show_advice(self.advice)

    def show_advice(self, advice: Advice) -> None:
        self.advice, basis = advice, self.basis(advice)
        if self.is_based_on(basis):
            return
        if self.placeholder and self.body.isHidden():
            self._show_problem(self.placeholder)
        self._stop()
        self.dimmer.dim(True)
        if basis is None and advice.problem:
            self._show_problem(advice.problem)
        elif basis is not None and self.isVisible():
            self._basis, contents = basis, self.work(advice)
            self._job = self.worker.submit(
                lambda: contents, self._show, lambda error: self._show_problem(str(error)), self._end
            )

    def _show(self, content: Content) -> None:
        self._show_problem("")
        self.show_content(content)
        self.dimmer.dim(False)

    def _show_problem(self, text: str) -> None:
        self.problem.tell(text)
        self.body.setVisible(not text)

    def _end(self) -> None:
        self._job = None

    def _stop(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = self._basis = None

    def showEvent(self, event: QShowEvent) -> None:
        self.show_advice(self.advice)

    def hideEvent(self, event: QHideEvent) -> None:
        if self._job:
            self._stop()
