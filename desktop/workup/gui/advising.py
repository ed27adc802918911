"""The advice for one case, in the order in which the window wants it. Runs on the worker."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from workup.advice.alerts import alerts
from workup.advice.assessment import Assessment, assessments, plannings
from workup.advice.decision import CurrentDecision, decide
from workup.advice.evolution import Step, replay
from workup.casework.case import Case
from workup.model.errors import TooLarge
from workup.wording.instruction import Instruction, instruction


@dataclass(frozen=True)
class Advice:
    """What is known so far about one case. A missing part is on its way, unless there is a `problem`."""

    current: CurrentDecision | None = None
    assessment: Assessment | None = None
    steps: tuple[Step, ...] | None = None
    problem: str = ""

    @property
    def final(self) -> Assessment | None:
        """The assessment, once neither a larger sample nor the plan can change its instruction."""
        return self.assessment if self.assessment and self.assessment.is_final else None

    @property
    def instruction(self) -> Instruction | None:
        """None while it could still change. A guideline's step is known as soon as the decision is."""
        if self.current is None:
            return None
        if self.final or self.problem:
            return instruction(self.assessment or self.current)
        said = instruction(self.current)
        return replace(said, disagreement="", conflict=False) if said.by == "guideline" else None


def planned_further(assessment: Assessment) -> Assessment:
    """With the plan that it awaits, or else with that plan's figures."""
    return next(
        stage for stage in plannings(assessment) if assessment.awaits_plan or not stage.awaits_figures
    )


def advise(case: Case, known_steps: Sequence[Step]) -> Iterator[Advice]:
    current = decide(case)
    alerts(current)  # here, so that the GUI thread finds them ready
    yield (advice := Advice(current))
    steps: list[Step] = []
    try:
        for assessment in assessments(current, partial=True):
            yield (advice := replace(advice, assessment=assessment))
            steps = steps or replay(Step(current), known_steps)
            if assessment.finished:
                steps[-1] = Step.of(assessment)
            yield (advice := replace(advice, steps=tuple(steps)))
            if assessment.finished:
                break  # a plan would come next, and the plot must not wait for it
        for index in reversed(range(len(steps))) if steps[-1].sdp else ():
            if steps[index].sdp is None:
                steps[index] = steps[index].with_sdp()
                yield (advice := replace(advice, steps=tuple(steps)))
    except TooLarge as error:
        # An earlier step can be too wide when the case is not; its SDP is then simply left out.
        if advice.assessment is None:
            yield (advice := replace(advice, problem=str(error)))
            yield replace(advice, steps=tuple(replay(Step(current), known_steps)))
