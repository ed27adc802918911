"""The advice for one case, in the order in which the window wants it. Runs on the worker."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from workup.advice.alerts import alerts
from workup.advice.assessment import Assessment, assessments, plannings
from workup.advice.decision import CurrentDecision, decide
from workup.advice.evolution import Step, replay
from workup.casework.case import Case
from workup.model.errors import TooLarge
from workup.wording.ambiguity import rivals
from workup.wording.instruction import Instruction, instruction


@dataclass(frozen=True)
class Advice:
    """What is known so far about one case. A missing part is on its way, unless there is a `problem`."""

    current: CurrentDecision | None = None
    assessment: Assessment | None = None
    steps: tuple[Step, ...] | None = None
    problem: str = ""
    planning: bool = False
    """Whether the job that sent this goes on to make the plan."""

    @property
    def final(self) -> Assessment | None:
        """The assessment, once neither a larger sample nor the plan can change its ranking."""
        return self.assessment if self.assessment and self.assessment.is_final else None

    @cached_property
    def instruction(self) -> Instruction | None:
        """None while it could still change. A guideline's step is known as soon as the decision is."""
        if self.current is None:
            return None
        if self.final or self.problem:
            return instruction(self.assessment or self.current)
        said = instruction(self.current)
        if said.by == "guideline":
            return replace(said, disagreement="", conflict=False)
        return instruction(self.assessment) if self.assessment and self.assessment.knows_next_step else None


def planned_further(assessment: Assessment) -> Assessment:
    """With the plan that it awaits, or else with that plan's figures."""
    return next(
        stage for stage in plannings(assessment) if assessment.awaits_plan or not stage.awaits_figures
    )


def advise(case: Case, known_steps: Sequence[Step], advice: Advice) -> Iterator[Advice]:
    """`advice` is what is known of the case already. If that is final, only the plot is left to do.

    Threads share the interpreter, so the SDP of the plot's earlier steps waits until the plan is made.
    """
    if advice.final:
        yield (advice := _with_steps(replace(advice, planning=False), advice.steps or known_steps))
    else:
        for stage in _assessed(case, known_steps):
            yield (advice := stage)
    steps = list(advice.steps or ())
    if case.setup.repairs:
        return  # the plot of a repair job has no SDP
    # An earlier step can be too wide when the case is not; its SDP is then left out.
    with suppress(TooLarge):
        for index in reversed(range(len(steps))) if steps[-1].sdp else ():
            if steps[index].sdp is None:
                steps[index] = steps[index].with_sdp()
                yield replace(advice, steps=tuple(steps))


def _assessed(case: Case, known_steps: Sequence[Step]) -> Iterator[Advice]:
    current = decide(case)
    alerts(current)  # here, so that the GUI thread finds them ready
    yield (advice := Advice(current))
    try:
        for assessment in assessments(current, partial=True):
            if assessment.is_final:
                rivals(assessment)  # here, so that the GUI thread finds the ambiguity group ready
            yield (advice := replace(advice, assessment=assessment, planning=assessment.awaits_plan))
            if advice.steps is None or (assessment.finished and advice.steps[-1].sdp is None):
                yield (advice := _with_steps(advice, advice.steps or known_steps))
            if assessment.is_final:
                return
    except TooLarge as error:
        if advice.assessment is None:
            yield (advice := replace(advice, problem=str(error)))
            yield _with_steps(advice, known_steps)


def _with_steps(advice: Advice, known_steps: Sequence[Step]) -> Advice:
    assert advice.current
    assessment = advice.assessment
    last = Step.of(assessment) if assessment and assessment.finished else Step(advice.current)
    return replace(advice, steps=tuple(replay(last, known_steps)))
