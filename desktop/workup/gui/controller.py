"""Holds the case and its history, and keeps the advice in step with them."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from workup.advice.assessment import Assessment
from workup.advice.criteria import default_criterion
from workup.advice.evolution import Step
from workup.casework.case import Case
from workup.casework.history import History
from workup.casework.record import AdviceShown
from workup.gui.advising import Advice, advise, planned_further
from workup.gui.jobs import NO_JOB, Job, Worker
from workup.model.errors import WorkupError
from workup.wording.advice import advice_shown
from workup.wording.errors import refusal

Change = Callable[[Case], Case]


class Controller(QObject):
    """Changes take effect in the order asked. Advice for an earlier case is never handed out."""

    starting = Signal()
    """Emitted just before `started`, so that a view can be made in time to receive it."""
    started = Signal()
    """Another case, or none, has replaced the last."""
    case_changed = Signal(object)
    advice_changed = Signal(object)
    refused = Signal(str)
    time_passed = Signal()
    """A test can become overdue, and today become yesterday, with no change of the case."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(self)
        self.side_worker = Worker(self)
        """For the tabs, whose work must not hold up the advice."""
        self._plan_worker = Worker(self)
        """For a plan's figures, and for a plan that is asked for after the assessment."""
        self.history: History | None = None
        self.cases_started = 0
        self._paused = False
        self.advice = Advice()
        self._steps: tuple[Step, ...] = ()
        self._waiting: deque[Callable[[History], None]] = deque()
        self._afterwards: deque[Callable[[], None]] = deque()
        self._changing = self._advising = self._planning = self._figuring = NO_JOB

    @property
    def case(self) -> Case:
        assert self.history
        return self.history.case

    @property
    def criterion(self) -> str:
        return self.case.criterion or default_criterion(self.case.setup)

    @property
    def idle(self) -> bool:
        """Whether all work is done, on every worker that has the controller as its parent."""
        return all(worker.idle for worker in self.findChildren(Worker))

    def start(self, case: Case | None) -> None:
        self.starting.emit()
        self._changing.cancel()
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
            self._changing = self.worker.run(
                lambda: change(history.case), finish, self._refuse, self._end_change
            )

        def finish(case: Case) -> None:
            assert self.history
            self._adopt(self.history.then(case, shown))

        self._enqueue(begin)

    @property
    def changing(self) -> bool:
        return not self._changing.cancelled

    def after_changes(self, action: Callable[[], None]) -> None:
        """Runs at once, or when the changes already asked for have taken effect."""
        if self.changing:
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
        """Sets the name, author, notes or criterion, none of which changes a number."""
        assert self.history
        self._adopt(self.history.amended(replace(self.case, **details)))
        self._publish(self.advice)

    def pause(self) -> None:
        """Drops the advice that is still being worked out, while another case is on screen."""
        for job in (self._advising, self._planning, self._figuring):
            job.cancel()
        self._paused = True

    def resume(self) -> None:
        if self._paused and self.history:
            self._paused = False
            if self._advising is NO_JOB:
                self._publish(self.advice)  # which asks for any plan that is missing
            elif self._advising.cancelled:
                self._proceed()

    def close(self) -> None:
        for worker in self.findChildren(Worker):
            worker.close()

    def _enqueue(self, action: Callable[[History], None]) -> None:
        if self.history:
            self._withdraw_advice()
            self._waiting.append(action)
            self._proceed()

    def _proceed(self) -> None:
        self._advising.cancel()
        while self.history and self._waiting and not self.changing:
            self._waiting.popleft()(self.history)
        if not self.changing:
            case, known, so_far = self.case, self._steps, self.advice
            self._advising = self.worker.submit(
                lambda: advise(case, known, so_far),
                self._receive,
                self._give_up,
                self._end_advice,
            )

    def _give_up(self, error: WorkupError) -> None:
        self._publish(replace(self.advice, problem=refusal(error, self.case.setup), planning=False))

    def _end_advice(self) -> None:
        self._advising = NO_JOB

    def _end_change(self) -> None:
        self._changing = NO_JOB
        self._proceed()
        while self._afterwards and not self.changing:
            self._afterwards.popleft()()

    def _refuse(self, error: WorkupError) -> None:
        self.refused.emit(refusal(error, self.case.setup))

    def _adopt(self, history: History) -> None:
        self.history = history
        self.case_changed.emit(history.case)

    def _withdraw_advice(self) -> None:
        self._advising.cancel()
        self._publish(Advice())

    def _receive(self, advice: Advice) -> None:
        """The assessment on screen may have gained its plan or figures since the job first sent it."""
        sent, shown = advice.assessment, self.advice.assessment
        same = sent and shown and shown.stopping is sent.stopping and not self.advice.planning
        self._publish(replace(advice, assessment=shown) if same else advice)

    def _publish(self, advice: Advice) -> None:
        if advice.assessment and advice.assessment.criterion != self.criterion:
            advice = replace(advice, assessment=advice.assessment.reordered(self.criterion))
        self._steps = advice.steps or self._steps
        self.advice = advice
        finished = advice.assessment if advice.assessment and advice.assessment.finished else None
        unplanned = finished if finished and finished.awaits_plan and not advice.planning else None
        self._planning = self._refining(unplanned, self._planning)
        unfigured = finished if finished and finished.awaits_figures else None
        self._figuring = self._refining(unfigured, self._figuring)
        self.advice_changed.emit(advice)

    def _refining(self, assessment: Assessment | None, job: Job) -> Job:
        """The job that takes the plan a stage further. It is dropped once no assessment awaits that stage."""

        def show(refined: Assessment) -> None:
            self._publish(replace(self.advice, assessment=refined))

        if assessment is None:
            job.cancel()
        elif job.cancelled:
            return self._plan_worker.run(
                lambda: planned_further(assessment),
                show,
                lambda error: show(replace(assessment, plan=None, no_plan=str(error))),
            )
        return job

    def _shown(self) -> AdviceShown | None:
        assessment, said = self.advice.assessment, self.advice.instruction
        return advice_shown(assessment, said.text if said else "") if assessment else None
