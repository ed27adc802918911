"""Every number in a report, worked out once. Nothing here needs Qt, so it can run on a worker."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from workup.advice.assessment import Assessment, assess, planned
from workup.advice.evolution import Step, evolution
from workup.advice.explaining.explanation import Explanation, explain
from workup.advice.verdict import Verdict, decide
from workup.cases.case import Case
from workup.model.errors import TooLarge
from workup.reports.fingerprint import fingerprint

_MOST_TESTS_TO_PLAN = 500
"""With more, a plan takes long, and is made only for a case that ranks by it."""


@dataclass(frozen=True, eq=False)
class Standing:
    """Where a case stands. It has an assessment, or else a `problem` that says why not."""

    verdict: Verdict
    assessment: Assessment | None = None
    problem: str = ""


@dataclass(frozen=True, eq=False)
class Report:
    standing: Standing
    steps: tuple[Step, ...]
    explanation: Explanation | None
    planned: Assessment | None
    """The assessment with its plan, while there is testing to plan."""
    fingerprint: str
    made: datetime

    @property
    def case(self) -> Case:
        return self.standing.verdict.case

    @property
    def title(self) -> str:
        return case_title(self.case)


def case_title(case: Case) -> str:
    return " ".join(case.name.split()) or case.setup.title or "Unnamed case"


def standing_of(case: Case) -> Standing:
    try:
        assessment = assess(case)
    except TooLarge as error:
        return Standing(decide(case), problem=str(error))
    return Standing(assessment.verdict, assessment)


def gather(case: Case, known_steps: Sequence[Step] = ()) -> Report:
    """`known_steps` spares the work for those that the window has already followed."""
    standing, explanation = standing_of(case), None
    if standing.assessment:
        with suppress(TooLarge):
            explanation = explain(standing.assessment)
    last = Step(standing.verdict, standing.assessment.sdp if standing.assessment else None)
    return Report(
        standing=standing,
        steps=evolution(last, known_steps),
        explanation=explanation,
        planned=_planned(standing.assessment),
        fingerprint=fingerprint(case.setup.network),
        made=datetime.now().astimezone().replace(microsecond=0),
    )


def _planned(assessment: Assessment | None) -> Assessment | None:
    if (
        assessment is None
        or assessment.stop
        or (len(assessment.tests) > _MOST_TESTS_TO_PLAN and not assessment.plan)
    ):
        return None
    return planned(assessment)
