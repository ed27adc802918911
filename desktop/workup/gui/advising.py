"""The advice for one case, in the order in which the window wants it. Runs on the worker."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from workup.advice.assessment import Assessment, assessments
from workup.advice.evolution import Step, replay
from workup.advice.verdict import Verdict, decide
from workup.cases.case import Case
from workup.model.errors import TooLarge


@dataclass(frozen=True)
class Advice:
    """What is known so far about one case. A missing part is on its way, unless there is a `problem`."""

    verdict: Verdict | None = None
    assessment: Assessment | None = None
    steps: tuple[Step, ...] | None = None
    problem: str = ""


def advise(case: Case, known_steps: Sequence[Step]) -> Iterator[Advice]:
    verdict = decide(case)
    yield (advice := Advice(verdict))
    steps: list[Step] = []
    try:
        for assessment in assessments(verdict):
            yield (advice := replace(advice, assessment=assessment))
            steps = steps or replay(Step(verdict), known_steps)
            if assessment.finished:
                steps[-1] = Step(verdict, assessment.sdp)
            yield (advice := replace(advice, steps=tuple(steps)))
            if assessment.finished:
                break  # a plan would come next, and the plot must not wait for it
        for index in reversed(range(len(steps))):
            if steps[index].sdp is None:
                steps[index] = steps[index].with_sdp()
                yield (advice := replace(advice, steps=tuple(steps)))
    except TooLarge as error:
        # An earlier step can be too wide when the case is not; its SDP is then simply left out.
        if advice.assessment is None:
            yield (advice := replace(advice, problem=str(error)))
            yield replace(advice, steps=tuple(replay(Step(verdict), known_steps)))
