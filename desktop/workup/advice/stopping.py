"""Whether to keep testing, and why not."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from workup.advice.decision import CurrentDecision
from workup.advice.objective import Objective
from workup.advice.preposterior import Preposterior
from workup.advice.sdp.result import SdpResult
from workup.advice.stop_rules import Beliefs, FixedRule, SdpRule, StopRule, reaches


class StopReason(StrEnum):
    SETTLED = "settled"
    UNLIKELY_TO_SETTLE = "unlikely-to-settle"
    NO_TESTS_LEFT = "no-tests-left"
    BUDGET_SPENT = "budget-spent"
    THRESHOLD_CROSSED = "threshold-crossed"
    NOT_WORTH_IT = "not-worth-it"
    FIXED = "fixed"
    GIVE_UP = "give-up"


@dataclass(frozen=True)
class Stopping:
    reason: StopReason | None
    """None means keep testing."""
    posterior_past_level: bool | None
    """The slides' posterior rule; None if the setup gives no level."""
    joint_voi: float | None
    """Estimated whenever the SDP is, and missing with it."""
    remaining_cost: float
    """Of the remaining tests that have a bearing."""
    voi_below_cost: bool | None
    """The slides' value-of-information rule; None if the setup gives no rate between cost and loss."""
    pending: tuple[str, ...]
    """The pending tests that have a bearing, and more than one possible result; and pending repairs."""


class _Now(Beliefs):
    """The case as a stop rule sees it. Without an SDP, it assumes that the futures could still change it."""

    def __init__(self, preposterior: Preposterior, result: SdpResult | None) -> None:
        super().__init__(preposterior.case.setup, preposterior.current.belief)
        if result is None:
            sdp, self.joint_voi = (1.0, 0.0) if preposterior.cannot_change else (0.0, math.inf)
            self.sdp, self.can_cross = np.asarray(sdp), np.asarray(True)
            return
        self.sdp, self.joint_voi = np.asarray(result.sdp.low), result.joint_voi
        # A sample can miss a rare result that crosses by itself.
        after = preposterior.objective.rule.crossed(preposterior) & (preposterior.probabilities > 0)
        self.can_cross = np.asarray(result.final_posteriors.can_cross | after.any())


def stopping(preposterior: Preposterior, result: SdpResult | None, worth_it: bool | None = None) -> Stopping:
    """Whether the case can stop, and why.

    Where `Objective.plan_decides`, `worth_it` is the plan's verdict on testing. Without a plan, testing
    counts as worth it unless no test fits the budget or, under `value`, none could pay for itself.
    """
    now = _Now(preposterior, result)
    case, relevant = preposterior.case, preposterior.relevant_tests
    level, rate, cost = case.setup.stop.posterior, case.setup.stop.loss_per_cost, case.cost(*relevant)
    return Stopping(
        reason=_reason(preposterior, now, worth_it),
        posterior_past_level=None if level is None else bool(reaches(now.leading, level)),
        joint_voi=result.joint_voi if result else None,
        remaining_cost=cost,
        voi_below_cost=None if rate is None or result is None else result.joint_voi < cost * rate,
        pending=_pending(preposterior.with_repairs),
    )


def _pending(steps: Preposterior) -> tuple[str, ...]:
    pending = (name for name in steps.relevant_tests if name in steps.case.pending)
    return tuple(t for t in pending if steps.network[t].repair or len(steps.possible_results(t)) > 1)


def _reason(preposterior: Preposterior, now: _Now, worth_it: bool | None) -> StopReason | None:
    objective, rule = preposterior.objective, preposterior.objective.rule
    if isinstance(rule, FixedRule):
        if preposterior.case.fixed_by:
            return StopReason.FIXED
        if worth_it is None:
            steps = preposterior.with_repairs.objective
            worth_it = bool(steps.repairs.any()) and could_pay(steps, rule.give_up)
        return None if worth_it else StopReason.GIVE_UP
    if not preposterior.tests:
        return StopReason.NO_TESTS_LEFT
    spent = _none_fits(objective)
    if rule.optional and not spent:
        worth_it = could_pay(objective, now.joint_voi) if worth_it is None else worth_it
        return None if worth_it else StopReason.NOT_WORTH_IT
    holds = not rule.optional and bool(rule.holds(now))
    spent |= worth_it is False
    return reason_by_rule(rule, preposterior.current, bool(rule.crossed(now)), holds, spent)


def _none_fits(objective: Objective) -> bool:
    """Whether tests with a bearing could be done, but none within the budget."""
    return bool(objective.unblocked(objective.start).any() and not objective.available(objective.start).any())


def reason_by_rule(
    rule: StopRule, current: CurrentDecision, crossed: bool, holds: bool, spent: bool = False
) -> StopReason | None:
    """The reason to stop in a case with tests left. `spent` says that the budget allows no useful test."""
    if crossed:
        return StopReason.THRESHOLD_CROSSED
    if holds:
        settled = isinstance(rule, SdpRule) and not current.undecided
        return StopReason.SETTLED if settled else StopReason.UNLIKELY_TO_SETTLE
    return StopReason.BUDGET_SPENT if spent else None


def could_pay(objective: Objective, joint_voi: float) -> bool:
    """Whether all tests together spare more than the cheapest one costs."""
    burdens = objective.burdens(objective.start)[objective.available(objective.start)]
    return bool((joint_voi > objective.rule.loss_per_cost * burdens).any())
