"""Holds the case and its history, and keeps the advice in step with them."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from workup.advice.assessment import Assessment, planned
from workup.advice.criteria import DEFAULT_CRITERION, PLAN
from workup.advice.evolution import Step
from workup.cases.case import Case
from workup.cases.history import History
from workup.cases.record import AdviceShown
from workup.gui.advising import Advice, advise
from workup.gui.jobs import Job, Worker
from workup.model.errors import WorkupError
from workup.wording.advice import advice_shown
from workup.wording.errors import refusal

Change = Callable[[Case], Case]


class Controller(QObject):
    """Changes take effect in the order asked. Advice for an earlier case is never handed out."""

    starting = Signal()
    """The last moment to make whatever must hear of the case from its start."""
    started = Signal()
    """Another case is open, and all that was shown is void."""
    case_changed = Signal(object)
    advice_changed = Signal(object)
    refused = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(self)
        self.side_worker = Worker(self)
        """For the tabs, whose work must not hold up the advice."""
        self.history: History | None = None
        self.cases_started = 0
        self.advice = Advice()
        self._steps: tuple[Step, ...] = ()
        self._waiting: deque[Callable[[History], None]] = deque()
        self._afterwards: deque[Callable[[], None]] = deque()
        self._changing: Job | None = None
        self._advising: Job | None = None
        self._planning: Job | None = None

    @property
    def case(self) -> Case:
        assert self.history
        return self.history.case

    @property
    def criterion(self) -> str:
        return self.case.criterion or DEFAULT_CRITERION

    @property
    def idle(self) -> bool:
        """Whether all work is done, on every worker that has the controller as its parent."""
        return all(worker.idle for worker in self.findChildren(Worker))

    def start(self, case: Case | None) -> None:
        self.starting.emit()
        self._cancel(self._changing)
        self._changing = None
        self._waiting.clear()
        self._afterwards.clear()
        self._withdraw_advice()
        self._steps = ()
        self.cases_started += 1
        self.history = History((case,)) if case else None
        self.started.emit()
        if case:
            self.case_changed.emit(case)
            self._proceed()

    def change(self, change: Change) -> None:
        """`change` runs on the worker, since checking a finding takes an elimination."""
        shown = self._shown()

        def begin(history: History) -> None:
            self._changing = self.worker.submit(
                lambda: [change(history.case)], finish, self._refuse, self._end_change
            )

        def finish(case: Case) -> None:
            assert self.history
            self._adopt(self.history.then(case, shown))

        self._enqueue(begin)

    @property
    def changing(self) -> bool:
        return self._changing is not None

    def after_changes(self, action: Callable[[], None]) -> None:
        """Runs at once, or when the changes already asked for have taken effect."""
        if self._changing:
            self._afterwards.append(action)
        else:
            action()

    def undo(self) -> None:
        shown = self._shown()
        self._enqueue(lambda history: self._adopt(history.undo(shown)))

    def redo(self) -> None:
        shown = self._shown()
        self._enqueue(lambda history: self._adopt(history.redo(shown)))

    def amend(self, **details: Any) -> None:
        """Sets the name, notes or criterion, none of which changes a number."""
        assert self.history
        self._adopt(self.history.amended(replace(self.case, **details)))
        self._publish(self.advice)

    def close(self) -> None:
        for worker in self.findChildren(Worker):
            worker.close()

    def _enqueue(self, action: Callable[[History], None]) -> None:
        if self.history:
            self._withdraw_advice()
            self._waiting.append(action)
            self._proceed()

    def _proceed(self) -> None:
        while self.history and self._waiting and not self._changing:
            self._waiting.popleft()(self.history)
        if not self._changing:
            case, known = self.case, self._steps
            self._advising = self.worker.submit(
                lambda: advise(case, known),
                self._publish,
                lambda error: self._publish(replace(self.advice, problem=refusal(error, case.setup))),
            )

    def _end_change(self) -> None:
        self._changing = None
        self._proceed()
        while self._afterwards and not self.changing:
            self._afterwards.popleft()()

    def _refuse(self, error: WorkupError) -> None:
        self.refused.emit(refusal(error, self.case.setup))

    def _adopt(self, history: History) -> None:
        self.history = history
        self.case_changed.emit(history.case)

    def _withdraw_advice(self) -> None:
        self._cancel(self._advising)
        self._publish(Advice())

    def _publish(self, advice: Advice) -> None:
        assessment, shown = advice.assessment, self.advice.assessment
        if assessment and assessment.criterion != self.criterion:
            same = shown and shown.endings is assessment.endings and shown.criterion == self.criterion
            advice = replace(advice, assessment=shown if same else assessment.ranked_by(self.criterion))
        self._steps = advice.steps or self._steps
        self.advice = advice
        self._keep_planning(advice.assessment)
        self.advice_changed.emit(advice)

    def _keep_planning(self, assessment: Assessment | None) -> None:
        """The plan queues behind the rest of the advice, and is dropped once nothing awaits it."""

        def show(refined: Assessment) -> None:
            self._publish(replace(self.advice, assessment=refined))

        if not (assessment and assessment.finished and assessment.awaits_plan):
            self._cancel(self._planning)
            self._planning = None
        elif self._planning is None:
            self._planning = self.worker.submit(
                lambda: [planned(assessment)],
                show,
                lambda error: show(replace(assessment, no_plan=str(error))),
            )

    def _shown(self) -> AdviceShown | None:
        assessment = self.advice.assessment
        if assessment and assessment.criterion == PLAN and not assessment.plan:
            assessment = assessment.ranked_by(DEFAULT_CRITERION)  # the record names what stood in for it
        return advice_shown(assessment) if assessment else None

    @staticmethod
    def _cancel(job: Job | None) -> None:
        if job:
            job.cancel()
