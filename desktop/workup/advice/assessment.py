"""Everything shown for a case."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from workup.advice.alerts import Alert, alerts
from workup.advice.ambiguity import leading_group
from workup.advice.criteria import CRITERIA, PLAN, criterion_named, default_criterion, scored_criterion
from workup.advice.decision import CurrentDecision, decide
from workup.advice.intervals import Estimate
from workup.advice.method import TOO_WIDE, Method
from workup.advice.out_of_reach import most_telling, one_step_ahead
from workup.advice.planning.budget_check import often_meets_rule
from workup.advice.planning.making import make_plan
from workup.advice.planning.plan import Plan
from workup.advice.preposterior import Preposterior
from workup.advice.ranking import ScoredTest, ranked, scored_tests
from workup.advice.sdp.compute import sdp_estimates
from workup.advice.sdp.result import FinalPosteriors
from workup.advice.stakes import RareCondition, Stakes, contrary_stakes, rare_condition
from workup.advice.stop_rules import Beliefs, stop_rule
from workup.advice.stopping import Stopping, stopping
from workup.advice.unavailable import UnavailableTests, unavailable_tests
from workup.advice.uncertainty.ranges import ModelUncertainty, model_uncertainty
from workup.casework.adjustments import adjustments_listed
from workup.casework.case import Case
from workup.model.errors import TooLarge, WorkupError, check_seed

MOST_FUTURES = 5_000_000


@dataclass(frozen=True, eq=False)
class Assessment:
    current: CurrentDecision
    sdp: Estimate | None
    """None only in a partial assessment, which has nothing that needs futures."""
    final_decisions: dict[str, float]
    stopping: Stopping
    tests: tuple[ScoredTest, ...]
    """Best first."""
    criterion: str
    seed: int
    method: Method | None
    futures: int
    final_posteriors: FinalPosteriors | None
    finished: bool
    """False while more futures are on their way."""
    futures_asked: int | None
    plan: Plan | None = None
    """Made for the criterion `plan` and under the rules `value` and `fixed`, while a step can help."""
    no_plan: str = ""
    """Why the plan that was asked for could not be made."""
    contrary_stakes: Stakes | None = None
    """Set where the prices of mistakes clearly speak against the verdict to stop or to go on."""
    rare_condition: RareCondition | None = None
    most_telling: tuple[str, ...] = ()
    """Where the SDP is missing, a few tests over which it can be had."""
    unavailable_tests: UnavailableTests | None = None
    """What the unavailable tests could have shown, if any of them has a bearing."""

    @property
    def no_sdp(self) -> str:
        """Why the SDP is missing, if it is."""
        return "" if self.sdp else TOO_WIDE

    @property
    def estimated(self) -> bool:
        """Whether the figures that need futures come from a sample."""
        return bool(self.sdp and not self.sdp.exact)

    @property
    def case(self) -> Case:
        return self.current.case

    @property
    def decision(self) -> str:
        return self.current.decision

    @property
    def posterior(self) -> dict[str, dict[str, float]]:
        return self.current.posterior

    @cached_property
    def model_uncertainty(self) -> ModelUncertainty | None:
        """Worked out when it is first read, so that no other caller pays. None with no sample sizes."""
        return model_uncertainty(self.current, self.seed)

    @cached_property
    def ambiguous(self) -> dict[str, float] | None:
        """The likeliest diagnosis and those that no remaining test tells from it. None if it stands alone."""
        return leading_group(self.current)

    @property
    def must_not_miss(self) -> tuple[Alert, ...]:
        """The conditions that must not be missed and are above their level. They leave `stop` as it is."""
        return alerts(self.current)

    @property
    def stop(self) -> bool:
        return self.stopping.reason is not None

    @property
    def next_test(self) -> ScoredTest | None:
        return next((test for test in self.tests[:1] if test.can_come_next), None)

    @property
    def recommended_test(self) -> str | None:
        """None once testing can stop, unless the stakes call for a test nonetheless."""
        if self.stop:
            return self.contrary_stakes.test if self.contrary_stakes else None
        return self.next_test.name if self.next_test else None

    @property
    def order_now(self) -> tuple[str, ...]:
        """The `recommended_test`, with the others of its round where a plan ranks the tests."""
        if self.wait_for or not (test := self.recommended_test):
            return ()
        planned = self.plan.order_now if self.plan and self.ranking == PLAN else ()
        return planned if test in planned else (test,)

    @property
    def loss_on_stopping(self) -> float:
        """What the total is if nothing more is done."""
        now = Beliefs(self.case.setup, self.current.belief)
        now.fixed = np.asarray(bool(self.case.fixed_by))
        return float(stop_rule(self.case.setup).loss(now))

    @property
    def lacks_a_test(self) -> bool:
        """Whether the case would not be finished if its unavailable tests could be done."""
        lost = self.unavailable_tests
        return bool(lost and lost.needed and (lost.could_settle or lost.sdp is None))

    @property
    def is_final(self) -> bool:
        """Whether the verdict and the order of the tests will stay as they are."""
        return self.finished and not self.awaits_plan

    @property
    def knows_next_step(self) -> bool:
        """Whether what to do next is final, even if a plan may still reorder the other tests."""
        if not self.finished or self.stop or not self.awaits_plan:
            return self.finished
        usable = [test for test in self.tests if test.can_come_next]
        candidates = [test for test in usable if test.ask_first] or usable
        return len(candidates) == 1 and not self.stopping.pending

    @property
    def wait_for(self) -> tuple[str, ...]:
        """The pending tests whose results should come before `next_test`, as they do in a plan."""
        goes_ahead = self.plan and self.plan.tree.test and self.plan.tree.test not in self.case.pending
        return () if self.stop or goes_ahead else self.stopping.pending

    @property
    def ranking(self) -> str:
        """The criterion that orders `tests`. `one_step_criterion` stands in for one that has no scores."""
        planned = self.criterion == PLAN and self.plan and self.plan.costs
        return PLAN if planned else self._one_step(self.criterion)

    def _one_step(self, criterion: str) -> str:
        return scored_criterion(self.case.setup, criterion, futures=bool(self.sdp))

    @property
    def one_test_can_change_it(self) -> bool:
        return any(outcome.changes_decision for test in self.tests for outcome in test.outcomes)

    def ranked_by(self, criterion: str) -> "Assessment":
        """Instant, since every one-step score is known, unless it has to make the plan."""
        return planned(self) if criterion == PLAN else self.reordered(criterion)

    def reordered(self, criterion: str) -> "Assessment":
        """Always instant: a plan that is missing is left to be awaited."""
        tests = sorted(self.tests, key=lambda test: self.case.setup.places[test.name])
        if criterion_named(criterion).name != PLAN:
            return replace(self, criterion=criterion, tests=ranked(tests, self._one_step(criterion)))
        leading, stand_in = list[str](), self._one_step(PLAN)
        if plan := self.plan:
            first = {
                name: place for place, name in enumerate(plan.tree.order or plan.equals or [plan.tree.test])
            }
            leading = sorted(
                (test.name for test in ranked(tests, stand_in) if test.name in plan.costs),
                key=lambda name: (first.get(name, len(first)), plan.rank(name)),
            )
        return replace(self, criterion=PLAN, tests=ranked(tests, stand_in, leading))

    @property
    def awaits_plan(self) -> bool:
        wanted = self.criterion == PLAN and any(test.has_bearing for test in self.tests)
        return wanted and not (self.plan or self.no_plan or nothing_to_fix(self.case))

    @property
    def awaits_figures(self) -> bool:
        """The plan and its order are final, but its totals and prices are not to be shown yet."""
        return bool(self.plan and self.plan.with_figures)

    def to_dict(self) -> dict[str, Any]:
        """The JSON of `workup advise`."""
        stop, utilities, rare = self.stopping, self.current.expected_utilities, self.rare_condition
        adjustments = adjustments_listed(self.case.model, self.case.adjustments)
        return {
            "posterior": {target: dict(states) for target, states in self.posterior.items()},
            "decision": self.decision,
            "differential": dict(self.current.differential) or None,
            "ambiguous": self.ambiguous and dict(self.ambiguous),
            **({"expected_utility": utilities} if utilities else {}),
            "expected_loss": self.current.expected_loss,
            "model_uncertainty": self.model_uncertainty and self.model_uncertainty.to_dict(),
            "sdp": self.sdp and asdict(self.sdp) | {"over": list(self.case.remaining)},
            **({} if self.sdp else {"no_sdp": self.no_sdp, "most_telling": list(self.most_telling)}),
            "final_decisions": dict(self.final_decisions) if self.sdp else None,
            "stop": self.stop,
            "stop_reason": stop.reason.value if stop.reason else None,
            "stop_rule": self.case.setup.stop_rule,
            "must_not_miss": [alert.to_dict() for alert in self.must_not_miss],
            "contrary_stakes": self.contrary_stakes and asdict(self.contrary_stakes),
            "rare_condition": rare and {"test": rare.test, **asdict(rare.outcome)},
            "unavailable_tests": self.unavailable_tests and self.unavailable_tests.to_dict(),
            **({"plan": plan} if (plan := self._plan_figures()) else {}),
            "other_stop_rules": {
                "posterior_past_level": stop.posterior_past_level,
                "joint_voi": stop.joint_voi,
                "remaining_cost": stop.remaining_cost,
                "voi_below_cost": stop.voi_below_cost,
            },
            **({"adjustments": adjustments} if adjustments else {}),
            **({"unavailable_reasons": dict(self.case.reasons)} if self.case.reasons else {}),
            "spent": self.case.spent,
            "wait_for": list(self.wait_for),
            "criterion": self.criterion,
            "ranked_by": self.ranking,
            "tests": [self._test_figures(test) for test in self.tests],
        }

    def _plan_figures(self) -> dict[str, Any] | None:
        if plan := self.plan:
            alone = plan.one_at_a_time
            return _totals(plan.value, plan.cost, plan.harm, plan.takes) | {
                "about_equal": list(plan.equals),
                "meets_rule": plan.meets_rule,
                "order_now": list(plan.order_now),
                "one_at_a_time": alone and _totals(alone.value, alone.cost, alone.harm, alone.takes),
            }
        wanted = stop_rule(self.case.setup).optional or self.criterion == PLAN
        if self.no_plan or self.awaits_plan or not wanted:
            return None
        nothing: dict[str, Any] = {
            "about_equal": [],
            "meets_rule": None,
            "order_now": [],
            "one_at_a_time": None,
        }
        return _totals(Estimate.exactly(self.loss_on_stopping)) | nothing

    def _test_figures(self, test: ScoredTest) -> dict[str, Any]:
        costs, worth = (self.plan.costs, self.plan.worth) if self.plan else ({}, {})
        return {
            "name": test.name,
            "repair": test.repair,
            "cost": test.cost,
            "harm": test.harm,
            "takes": test.takes,
            "has_bearing": test.has_bearing,
            "waits_for": {need.variable: list(need.states) for need in test.waits_for},
            "worth": worth.get(test.name),
            "scores": {name: test.scores.get(name) for name in CRITERIA}
            | ({PLAN: costs.get(test.name)} if self.criterion == PLAN else {}),
        }


def _totals(value: Estimate, cost: float = 0.0, harm: float = 0.0, takes: float = 0.0) -> dict[str, Any]:
    return asdict(value) | {"cost": cost, "harm": harm, "takes": takes}


def nothing_to_fix(case: Case) -> bool:
    """Whether the problem is fixed or no repair is left, so that no step can lower the cost of repair."""
    return bool(case.setup.repairs) and not case.repairs_left


def assess(
    case: Case,
    criterion: str | None = None,
    futures: int | None = None,
    seed: int | None = None,
    partial: bool = False,
) -> Assessment:
    """The decision, its SDP, and the next tests. The options default to the case's own.

    `futures` is the size of the sample, where there are too many for an exact answer.
    With `partial`, an SDP that is out of reach is left out, in place of raising `TooLarge`.
    """
    *_, last = assessments(decide(case), criterion, futures, seed, interim=False, partial=partial)
    return last


def final_assessment(current: CurrentDecision) -> Assessment:
    """The assessment with its instruction and ranking. It skips a plan's figures, which can take seconds."""
    return next(one for one in assessments(current, interim=False, partial=True) if one.is_final)


def assessments(
    current: CurrentDecision,
    criterion: str | None = None,
    futures: int | None = None,
    seed: int | None = None,
    interim: bool = True,
    warnings: bool = True,
    partial: bool = False,
    always_sdp: bool = True,
) -> Iterator[Assessment]:
    """One assessment, or several as the sample grows and the plan arrives. The last is that of `assess`.

    Under `value` and `fixed` the plan gives the verdict. There `always_sdp=False` leaves out the SDP, the
    scores that need it and the plan's figures, unless testing ends.
    """
    case = current.case
    criterion = criterion_named(criterion or case.criterion or default_criterion(case.setup)).name
    seed = case.seed if seed is None else seed
    futures = case.futures if futures is None else futures
    if futures is not None and not 1 <= futures <= MOST_FUTURES:
        raise WorkupError(f"The number of futures must be from 1 to {MOST_FUTURES:,}, and is {futures:,}.")
    check_seed(seed)
    preposterior = one_step_ahead(current) if partial else Preposterior(current)
    unavailable = unavailable_tests(current, futures, seed) if warnings else None
    plan = None
    if preposterior.objective.rule.optional and not always_sdp:
        early = _with_plan(_without_sdp(preposterior, criterion, futures, seed), preposterior)
        if (plan := early.plan) and plan.worth_it and not early.stop and (early.next_test or early.wait_for):
            yield replace(early, unavailable_tests=unavailable)
            return
    try:
        for assessment in _with_sdp(preposterior, criterion, futures, seed, interim, warnings, plan):
            yield replace(assessment, unavailable_tests=unavailable)
    except TooLarge:
        if not partial:
            raise
        rest = replace(
            _without_sdp(preposterior, criterion, futures, seed),
            most_telling=() if preposterior.cannot_change else most_telling(preposterior),
            unavailable_tests=unavailable,
        )
        if case.setup.repairs:  # a repair plan needs no futures
            for one in plannings(replace(rest, plan=plan), preposterior):
                yield replace(
                    one, stopping=stopping(preposterior, None, one.plan.worth_it if one.plan else None)
                )
        else:
            no_plan = "Like the SDP, a plan is out of reach over this many tests."
            yield replace(rest, no_plan=no_plan).reordered(criterion)


def _without_sdp(preposterior: Preposterior, criterion: str, futures: int | None, seed: int) -> Assessment:
    return Assessment(
        current=preposterior.current,
        sdp=None,
        final_decisions={},
        stopping=stopping(preposterior, None),
        tests=tuple(scored_tests(preposterior, None)),
        criterion=criterion,
        seed=seed,
        method=None,
        futures=0,
        final_posteriors=None,
        finished=True,
        futures_asked=futures,
    )


def _with_sdp(
    preposterior: Preposterior,
    criterion: str,
    futures: int | None,
    seed: int,
    interim: bool,
    warnings: bool,
    plan: Plan | None,
) -> Iterator[Assessment]:
    """`plan` is the case's own, if it has been made already."""
    current, case = preposterior.current, preposterior.case
    objective = preposterior.objective
    budget_in_doubt = cache(lambda: objective.can_fall_short and not often_meets_rule(preposterior, seed))
    for result, finished in sdp_estimates(preposterior, futures, seed, interim=interim):
        # A verdict is not shown before it has been weighed against any price of mistakes, and the budget.
        priced = objective.rule.optional or case.setup.loss_per_cost is not None
        if not (finished or (interim and not priced and not budget_in_doubt())):
            continue
        shares = dict(zip(preposterior.losses.actions, result.p_final_decision.tolist(), strict=True))
        assessment = Assessment(
            current=current,
            sdp=result.sdp,
            final_decisions=shares | {current.decision: result.sdp.value},
            stopping=stopping(preposterior, result),
            tests=tuple(scored_tests(preposterior, result)),
            criterion=criterion,
            seed=seed,
            method=result.method,
            futures=result.futures,
            final_posteriors=result.final_posteriors,
            finished=finished,
            futures_asked=futures,
            plan=plan,
        )
        if objective.rule.optional or (not assessment.stop and budget_in_doubt()):
            with_plan = _with_plan(assessment, preposterior)
            worth_it = with_plan.plan.worth_it if with_plan.plan else None
            # A plan that is kept has its figures worked out, which can take seconds.
            kept = with_plan if objective.rule.optional or criterion == PLAN else assessment
            assessment = replace(kept, stopping=stopping(preposterior, result, worth_it))
        if warnings and not objective.rule.optional:
            assessment = replace(
                assessment,
                contrary_stakes=contrary_stakes(preposterior, assessment.stopping, futures, seed),
                rare_condition=rare_condition(current, assessment.stopping, assessment.tests),
            )
        yield (assessment := assessment.reordered(criterion))
    if assessment.awaits_plan or assessment.awaits_figures:
        yield from plannings(assessment, preposterior)


def planned(assessment: Assessment) -> Assessment:
    """The assessment ranked by its complete plan, or with the reason why there is none."""
    *_, last = plannings(assessment.reordered(PLAN))
    return last


def plannings(assessment: Assessment, preposterior: Preposterior | None = None) -> Iterator[Assessment]:
    """The assessment with its plan, and then with the plan's figures if those take longer."""
    yield (assessment := _with_plan(assessment, preposterior))
    if assessment.plan and assessment.awaits_figures:
        try:
            yield replace(assessment, plan=assessment.plan.completed())
        except TooLarge as error:
            yield replace(assessment, plan=None, no_plan=str(error)).reordered(assessment.criterion)


def _with_plan(assessment: Assessment, preposterior: Preposterior | None) -> Assessment:
    wanted = assessment.stopping.pending or any(test.has_bearing for test in assessment.tests)
    if wanted and not (assessment.plan or assessment.no_plan or nothing_to_fix(assessment.case)):
        try:
            preposterior = preposterior or Preposterior(assessment.current)
            plan = make_plan(preposterior, assessment.futures_asked, assessment.seed, ended=assessment.stop)
            assessment = replace(assessment, plan=plan)
        except TooLarge as error:
            assessment = replace(assessment, no_plan=str(error))
    return assessment.reordered(assessment.criterion)
