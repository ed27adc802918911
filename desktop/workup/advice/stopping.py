"""Whether to keep testing."""

from dataclasses import dataclass
from enum import StrEnum

from workup.advice.intervals import Estimate
from workup.advice.outlook import Outlook
from workup.advice.ranking import affordable
from workup.advice.tally import Tally
from workup.advice.verdict import Verdict

LEVEL_SLACK = 1e-9


class StopReason(StrEnum):
    SETTLED = "settled"
    UNLIKELY_TO_SETTLE = "unlikely-to-settle"
    NO_TESTS_LEFT = "no-tests-left"
    BUDGET_SPENT = "budget-spent"


@dataclass(frozen=True)
class Stopping:
    reason: StopReason | None
    """None means keep testing."""
    posterior_past_level: bool | None
    """The slides' posterior rule; None if the setup gives no level."""
    joint_voi: float
    """Estimated whenever the SDP is."""
    remaining_cost: float
    """Of the remaining tests that have a bearing."""
    voi_below_cost: bool | None
    """The slides' value-of-information rule; None if the setup gives no rate between cost and loss."""


def stopping(outlook: Outlook, tally: Tally) -> Stopping:
    rules = outlook.case.setup.stop
    cost = outlook.case.cost(*outlook.bearing)
    return Stopping(
        reason=_reason(outlook, tally.sdp),
        posterior_past_level=None if rules.posterior is None else _is_past(outlook.verdict, rules.posterior),
        joint_voi=tally.joint_voi,
        remaining_cost=cost,
        voi_below_cost=None if rules.loss_per_cost is None else tally.joint_voi < cost * rules.loss_per_cost,
    )


def _reason(outlook: Outlook, sdp: Estimate) -> StopReason | None:
    case = outlook.case
    if not outlook.tests:
        return StopReason.NO_TESTS_LEFT
    if sdp.low >= case.setup.stop.sdp - LEVEL_SLACK:
        return StopReason.UNLIKELY_TO_SETTLE if outlook.verdict.undecided else StopReason.SETTLED
    if not any(test in case.pending or affordable(case, test) for test in outlook.bearing):
        return StopReason.BUDGET_SPENT
    return None


def _is_past(verdict: Verdict, level: float) -> bool:
    probability = verdict.probabilities[verdict.focus]
    if len(verdict.case.setup.weighed) == 1:
        probability = max(probability, 1 - probability)
    return probability >= level - LEVEL_SLACK
