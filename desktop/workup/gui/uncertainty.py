"""Works out the model's uncertainty once the advice is there, on a worker of its own."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from workup.advice.decision import CurrentDecision
from workup.advice.evolution import Step, step_key, steps_with_ranges
from workup.advice.uncertainty.ranges import ModelUncertainty, model_uncertainty
from workup.gui.advising import Advice
from workup.gui.controller import Controller
from workup.gui.jobs import NO_JOB, Worker


class Uncertainties(QObject):
    """Each result is kept under the case that it belongs to, so none can be shown beside another."""

    arrived = Signal()

    def __init__(self, parent: QObject, controller: Controller) -> None:
        super().__init__(parent)
        self._worker, self._job = Worker(controller), NO_JOB
        self._known: dict[Hashable, ModelUncertainty | None] = {}

    def of(self, current: CurrentDecision) -> ModelUncertainty | None:
        return self._known.get(step_key(current.case))

    def added_to(self, steps: Sequence[Step]) -> list[Step]:
        return [replace(step, uncertainty=self.of(step.current)) for step in steps]

    def follow(self, advice: Advice) -> None:
        if advice.steps is None:
            self._job.cancel()
        elif self._job.cancelled and (advice.problem or advice.final):
            wanted = {step_key(one.current.case): one.current for one in steps_with_ranges(advice.steps)}
            self._known = {key: found for key, found in self._known.items() if key in wanted}
            if missing := [(key, one) for key, one in reversed(wanted.items()) if key not in self._known]:
                self._job = self._worker.submit(
                    lambda: ((key, model_uncertainty(one)) for key, one in missing),
                    self._keep,
                    lambda error: self._keep((missing[0][0], ModelUncertainty(problem=str(error)))),
                )

    def _keep(self, result: tuple[Hashable, ModelUncertainty | None]) -> None:
        self._known.update([result])
        self.arrived.emit()
