"""A tab whose content takes work, done only while somebody is looking."""

from collections.abc import Iterable
from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QWidget

from workup.gui.advising import Advice
from workup.gui.controller import Controller
from workup.gui.jobs import Job
from workup.gui.widgets.card import Veil
from workup.gui.widgets.layouts import column, lay_out
from workup.gui.widgets.text import label

Content = TypeVar("Content")


class AdviceTab(QWidget, Generic[Content]):
    """Subclasses call `hold`, and implement `work` and `show_content`. Old content is dimmed meanwhile."""

    def __init__(self, controller: Controller, name: str) -> None:
        super().__init__()
        self.controller = controller
        self.setAccessibleName(name)
        self.body = QWidget()
        self.problem = label(role="muted", wrap=True)
        self.problem.setAlignment(Qt.AlignmentFlag.AlignCenter)
        lay_out(self, column(self.body, self.problem))
        self.problem.hide()
        self.veil = Veil(self.body)
        self._job: Job | None = None
        self._basis: object = None
        controller.advice_changed.connect(self._follow)
        controller.started.connect(self.body.hide)

    def hold(self, layout: QLayout) -> None:
        lay_out(self.body, layout)

    def basis(self, advice: Advice) -> object:
        """What the content depends on, compared by identity; None while that has not arrived."""
        # The futures, and not the assessment: another order of the tests is no reason to dim a tab.
        return advice.assessment.endings if advice.assessment and advice.assessment.finished else None

    def work(self, advice: Advice) -> Iterable[Content]:
        """Called on the GUI thread, and iterated on the worker: a generator must touch no widget."""
        raise NotImplementedError

    def show_content(self, content: Content) -> None:
        raise NotImplementedError

    def redo(self) -> None:
        """For when something other than the advice has changed, such as a selection."""
        self._basis = None
        self._follow(self.controller.advice)

    def _follow(self, advice: Advice) -> None:
        basis = self.basis(advice)
        if basis is not None and basis is self._basis:
            return
        self._stop()
        self.veil.cover(True)
        if basis is None and advice.problem:
            self._show_problem(advice.problem)
        elif basis is not None and self.isVisible():
            self._basis, contents = basis, self.work(advice)
            self._job = self.controller.side_worker.submit(
                lambda: contents, self._show, lambda error: self._show_problem(str(error)), self._end
            )

    def _show(self, content: Content) -> None:
        self._show_problem("")
        self.show_content(content)
        self.veil.cover(False)

    def _show_problem(self, text: str) -> None:
        self.problem.setText(text)
        self.problem.setVisible(bool(text))
        self.body.setVisible(not text)

    def _end(self) -> None:
        self._job = None

    def _stop(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = self._basis = None

    def showEvent(self, event: QShowEvent) -> None:
        self._follow(self.controller.advice)

    def hideEvent(self, event: QHideEvent) -> None:
        if self._job:
            self._stop()
