"""Everything shown for a case."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from workup.advice.criteria import DEFAULT_CRITERION, PLAN, criterion_named
from workup.advice.intervals import Estimate
from workup.advice.methods import tallies
from workup.advice.outlook import Outlook
from workup.advice.planning.plan import Plan, make_plan
from workup.advice.ranking import ScoredTest, ranked, scored_tests
from workup.advice.stopping import Stopping, stopping
from workup.advice.tally import Endings, Method
from workup.advice.verdict import Verdict, decide
from workup.cases.case import Case
from workup.model.errors import TooLarge, WorkupError, check_seed

MOST_FUTURES = 5_000_000


@dataclass(frozen=True, eq=False)
class Assessment:
    verdict: Verdict
    sdp: Estimate
    final_decisions: dict[str, float]
    stopping: Stopping
    tests: tuple[ScoredTest, ...]
    """Best first."""
    criterion: str
    seed: int
    method: Method
    futures: int
    endings: Endings
    finished: bool
    """False while more futures are on their way."""
    plan: Plan | None = None
    """Made only for the criterion `plan`, and only while a test has a bearing."""
    no_plan: str = ""
    """Why the plan that was asked for could not be made."""

    @property
    def case(self) -> Case:
        return self.verdict.case

    @property
    def decision(self) -> str:
        return self.verdict.decision

    @property
    def posterior(self) -> dict[str, dict[str, float]]:
        return self.verdict.posterior

    @property
    def stop(self) -> bool:
        return self.stopping.reason is not None

    @property
    def next_test(self) -> ScoredTest | None:
        """The top test, if it could help and is within the budget."""
        return next((test for test in self.tests[:1] if test.has_bearing and test.affordable), None)

    @property
    def one_test_can_change_it(self) -> bool:
        return any(outcome.changes_decision for test in self.tests for outcome in test.outcomes)

    def ranked_by(self, criterion: str) -> "Assessment":
        """Instant, since every one-step score is known. EffECXtive stands in for a missing plan."""
        place = {name: index for index, name in enumerate(self.case.remaining)}
        tests = sorted(self.tests, key=lambda test: place[test.name])
        if criterion_named(criterion).name != PLAN:
            return replace(self, criterion=criterion, tests=ranked(tests, criterion))
        leading: list[str] = []
        if plan := self.plan:
            leading = sorted(
                (test.name for test in ranked(tests, DEFAULT_CRITERION) if test.name in plan.costs),
                key=lambda name: (name != plan.tree.test, float(f"{plan.costs[name]:.9g}")),
            )
        return replace(self, criterion=PLAN, tests=ranked(tests, DEFAULT_CRITERION, leading))

    @property
    def awaits_plan(self) -> bool:
        wanted = self.criterion == PLAN and any(test.has_bearing for test in self.tests)
        return wanted and not (self.plan or self.no_plan)

    def to_dict(self) -> dict[str, Any]:
        """The JSON of `workup advise`."""
        stop, utilities = self.stopping, self.verdict.expected_utilities
        return {
            "posterior": {target: dict(states) for target, states in self.posterior.items()},
            "decision": self.decision,
            **({"expected_utility": utilities} if utilities else {}),
            "sdp": asdict(self.sdp) | {"over": list(self.case.remaining)},
            "final_decisions": dict(self.final_decisions),
            "stop": self.stop,
            "stop_reason": stop.reason.value if stop.reason else None,
            "other_stop_rules": {
                "posterior_past_level": stop.posterior_past_level,
                "joint_voi": stop.joint_voi,
                "remaining_cost": stop.remaining_cost,
                "voi_below_cost": stop.voi_below_cost,
            },
            "spent": self.case.spent,
            "criterion": self.criterion,
            "tests": [
                {"name": t.name, "cost": t.cost, "has_bearing": t.has_bearing, "scores": self._scores(t)}
                for t in self.tests
            ],
        }

    def _scores(self, test: ScoredTest) -> dict[str, float | None]:
        of_plan = {PLAN: self.plan.costs.get(test.name) if self.plan else None}
        return {**test.scores, **(of_plan if self.criterion == PLAN else {})}


def assess(
    case: Case, criterion: str | None = None, futures: int | None = None, seed: int | None = None
) -> Assessment:
    """The decision, its SDP, and the next tests. The options default to the case's own.

    `futures` is the size of the sample, where there are too many for an exact answer.
    """
    *_, last = assessments(decide(case), criterion, futures, seed, interim=False)
    return last


def assessments(
    verdict: Verdict,
    criterion: str | None = None,
    futures: int | None = None,
    seed: int | None = None,
    interim: bool = True,
) -> Iterator[Assessment]:
    """One assessment, or several as the sample grows and the plan arrives. The last is that of `assess`."""
    case = verdict.case
    criterion = criterion_named(criterion or case.criterion or DEFAULT_CRITERION).name
    seed = case.seed if seed is None else seed
    futures = case.futures if futures is None else futures
    if not 1 <= futures <= MOST_FUTURES:
        raise WorkupError(f"The number of futures must be from 1 to {MOST_FUTURES:,}, and is {futures:,}.")
    check_seed(seed)
    outlook = Outlook(verdict)
    for tally, finished in tallies(outlook, futures, seed):
        if not (finished or interim):
            continue
        shares = dict(zip(outlook.losses.actions, tally.beta.tolist(), strict=True))
        assessment = Assessment(
            verdict=verdict,
            sdp=tally.sdp,
            final_decisions=shares | {verdict.decision: tally.sdp.value},
            stopping=stopping(outlook, tally),
            tests=tuple(scored_tests(outlook, tally)),
            criterion=criterion,
            seed=seed,
            method=tally.method,
            futures=tally.futures,
            endings=tally.endings,
            finished=finished,
        ).ranked_by(criterion)
        yield assessment
    if assessment.awaits_plan:
        yield planned(assessment, futures, outlook)


def planned(assessment: Assessment, futures: int | None = None, outlook: Outlook | None = None) -> Assessment:
    """The assessment ranked by its plan, or with the reason why there is none."""
    if assessment.plan is None and any(test.has_bearing for test in assessment.tests):
        try:
            plan = make_plan(
                outlook or Outlook(assessment.verdict), futures or assessment.case.futures, assessment.seed
            )
            assessment = replace(assessment, plan=plan)
        except TooLarge as error:
            assessment = replace(assessment, no_plan=str(error))
    return assessment.ranked_by(PLAN)
