"""Every number in a report, worked out once. Nothing here needs Qt, so it can run on a worker."""

import hashlib
import json
import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from workup.advice.alerts import alerts
from workup.advice.assessment import Assessment, assess, final_assessment, planned
from workup.advice.decision import CurrentDecision, decide
from workup.advice.evolution import Step, evolution, with_ranges
from workup.advice.explaining.explanation import Explanation, explain
from workup.advice.out_of_reach import is_slow_to_plan
from workup.advice.sensitivity.analysis import Sensitivity, analyse
from workup.advice.uncertainty.ranges import ModelUncertainty, Span, model_uncertainty
from workup.casework import clock
from workup.casework.case import Case
from workup.model.conditions import Condition
from workup.model.errors import TooLarge
from workup.model.network import Network
from workup.reports.paper import DEFAULT_PAPER
from workup.wording.flowchart import Flowchart, plan_flowchart
from workup.wording.instruction import Instruction, instruction

_MOST_TESTS_TO_PLAN = 500
"""With more, a plan takes long, and is made only for a case that ranks by it."""
_NOT_PLANNED = "For a case this large, the report has a plan only if the tests are ranked by Look-ahead."
_MOST_STEPS_IN_FULL, _SDPS_OF_A_LONG_CASE = 40, 8
"""Each step's SDP takes as long as the case's own, and a plot of more steps is too dense to read one from."""


@dataclass(frozen=True, eq=False)
class Standing:
    """Where a case stands. A `problem` says why it has no assessment, or no SDP in it."""

    case: Case
    """Its name, author and notes can be newer than those of `current.case`, since they change no figure."""
    current: CurrentDecision
    assessment: Assessment | None = None
    problem: str = ""
    uncertainty: ModelUncertainty | None = None

    @property
    def ranges(self) -> dict[Condition, Span]:
        """Those of the probabilities. Empty if the figures that bear on the case are taken as exact."""
        return self.uncertainty.probabilities if self.uncertainty and self.uncertainty.draws else {}

    @cached_property
    def instruction(self) -> Instruction:
        return instruction(self.assessment or self.current)


@dataclass(frozen=True, eq=False)
class Report:
    standing: Standing
    steps: tuple[Step, ...]
    explanation: Explanation | None
    sensitivity: Sensitivity | None
    planned: Assessment | None
    """The assessment with its plan, while there is testing to plan."""
    flowchart: Flowchart | None
    fingerprint: str
    made: datetime
    sdp_every: int = 1
    """How many steps lie from one earlier SDP to the next."""
    paper: str = DEFAULT_PAPER

    @property
    def case(self) -> Case:
        return self.standing.case

    @property
    def title(self) -> str:
        return case_title(self.case)


def case_title(case: Case) -> str:
    return " ".join(case.name.split()) or case.setup.title or "Unnamed case"


def byline(case: Case) -> str:
    author = " ".join(case.author.split())
    return author and f"By {author}"


def standing_of(case: Case, known: Assessment | None = None, plan_figures: bool = True) -> Standing:
    """`known` is the window's assessment of this case, which is used if it is final.

    Without `plan_figures`, the work stops as soon as the instruction is known. With repairs or a price on
    waiting, the instruction holds those figures.
    """
    plan_figures = plan_figures or bool(case.setup.repairs) or case.setup.prices_waiting
    if known and known.is_final and not (plan_figures and known.awaits_figures):
        assessment = known
    else:
        try:
            assessment = assess(case, partial=True) if plan_figures else final_assessment(decide(case))
        except TooLarge as error:
            current = decide(case)
            alerts(current)  # here, so that the GUI thread finds them ready
            return Standing(case, current, None, str(error), model_uncertainty(current))
    alerts(assessment.current)
    return Standing(case, assessment.current, assessment, assessment.no_sdp, assessment.model_uncertainty)


def gather(case: Case, known_steps: Sequence[Step] = (), drawn: bool = False) -> Report:
    """`known_steps` spares the work for those that the window has already followed.

    A report that is to be `drawn` has the SDP at only some steps of a long case, and its plan only if it
    ranks by one.
    """
    count = len(case.findings)
    abridged = drawn and count > _MOST_STEPS_IN_FULL
    every = math.ceil(count / _SDPS_OF_A_LONG_CASE) if abridged else 1
    standing, explanation = standing_of(case), None
    if standing.assessment:
        with suppress(TooLarge):
            explanation = explain(standing.assessment)
    last = Step.of(standing.assessment) if standing.assessment else Step(standing.current)
    last = replace(last, uncertainty=standing.uncertainty)
    return Report(
        standing=standing,
        steps=with_ranges(evolution(last, known_steps, every)),
        sdp_every=every,
        explanation=explanation,
        sensitivity=_sensitivity(standing),
        planned=(with_plan := _planned(standing.assessment, abridged)),
        flowchart=plan_flowchart(with_plan) if with_plan else None,
        fingerprint=fingerprint(case.setup.network),
        made=clock.now(),
    )


def fingerprint(network: Network) -> str:
    """Tells whether two reports rest on the same network.

    It is a SHA-256 of names, states, parents and tables. Labels, positions and file format do not count.
    """
    digest = hashlib.sha256()
    for variable in sorted(network, key=lambda variable: variable.name):
        digest.update(json.dumps([variable.name, variable.states, variable.parents]).encode())
        digest.update(variable.cpt.astype("<f8").tobytes())
    for utility in sorted(network.utilities, key=lambda utility: utility.name):
        digest.update(json.dumps([utility.name, utility.parents]).encode())
        digest.update(utility.table.astype("<f8").tobytes())
    return digest.hexdigest()


def _sensitivity(standing: Standing) -> Sensitivity | None:
    try:
        return analyse(standing.current, standing.assessment)
    except TooLarge:
        return None


def _planned(assessment: Assessment | None, abridged: bool) -> Assessment | None:
    if assessment is None or assessment.stop:
        return None
    large = abridged or len(assessment.tests) > _MOST_TESTS_TO_PLAN or is_slow_to_plan(assessment.case.setup)
    if large and not (assessment.plan or assessment.no_plan):
        return replace(assessment, no_plan=_NOT_PLANNED)
    return planned(assessment)
