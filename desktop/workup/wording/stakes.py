"""Deciding now against testing first, in the unit of cost, or as utilities where the model has them."""

from workup.advice.assessment import Assessment
from workup.advice.intervals import Estimate
from workup.model.influence_diagram import UtilityRule
from workup.model.setup import Setup
from workup.wording.advice import listed
from workup.wording.numbers import amount, rough_amount

WORKING = "being worked out…"


def in_utilities(setup: Setup) -> bool:
    """Whether a plan's totals are shown as expected utilities, of which more is better."""
    return setup.stop_rule == "value" and isinstance(setup.rule, UtilityRule)


def shown_total(setup: Setup, loss: float) -> float:
    """Where tests are free, a loss has no price and stays a loss."""
    return -loss if isinstance(setup.rule, UtilityRule) else loss / (setup.loss_per_cost or 1)


def plan_figure(assessment: Assessment, value: float) -> float:
    """A value of the plan, in the unit in which it is shown."""
    setup = assessment.case.setup
    return shown_total(setup, value) if setup.stop_rule == "value" else value


def plan_interval(assessment: Assessment, value: Estimate) -> tuple[float, float]:
    low, high = sorted(plan_figure(assessment, end) for end in (value.low, value.high))
    return low, high


def total_unit(setup: Setup) -> str:
    """The unit of a plan's total. Empty where the total is a utility, or a loss that has no price."""
    return stakes_unit(setup) if setup.stop_rule == "value" else setup.cost_unit


def stakes_unit(setup: Setup) -> str:
    """The unit of `shown_total`."""
    return setup.cost_unit if setup.loss_per_cost and not isinstance(setup.rule, UtilityRule) else ""


def plan_amount(assessment: Assessment, value: float, unit: str = "") -> str:
    """With no more digits than the plan's interval allows."""
    plan, figure = assessment.plan, plan_figure(assessment, value)
    if plan is None or plan.exact:
        return amount(figure, unit)
    low, high = plan_interval(assessment, plan.value)
    error = (high - low) / 2 or abs(figure - plan_figure(assessment, plan.value.value))
    return rough_amount(figure, error, unit)


def deciding_now(setup: Setup, loss: float) -> str:
    now = shown_total(setup, loss)
    if isinstance(setup.rule, UtilityRule):
        return f"Deciding now has an expected utility of {amount(now)}"
    if not setup.loss_per_cost:
        return f"Deciding now has an expected loss of {amount(now)}"
    return f"Deciding now is expected to cost {amount(now, setup.cost_unit)}"


def value_sentence(assessment: Assessment) -> tuple[str, str, str]:
    """The grounds for the verdict of the rule `value`. The middle part is to be stressed."""
    plan, loss = assessment.plan, assessment.current.expected_loss
    now = deciding_now(assessment.case.setup, loss)
    if plan is None and not assessment.stop:
        return f"{now}; testing first ", "could not be worked out", "."
    lead = f"{now}; {'waiting' if assessment.wait_for else 'testing'} first"
    tried = (
        [plan.costs[t.name] for t in assessment.tests if t.has_bearing and t.name in plan.costs]
        if plan
        else []
    )
    if plan is None or not (plan.tree.test or tried):
        within = " within the budget" * (assessment.case.setup.stop.budget is not None)
        available = "available " * bool(assessment.unavailable_tests)
        return f"{now}; ", f"no {available}test{within} would improve on that", "."
    if assessment.awaits_figures:
        return f"{lead} is ", WORKING, ""
    first = plan.value.value if plan.tree.test else min(tried)
    if not plan.tree.test and first <= loss:
        return f"{lead}, ", "the same" if plan.exact else "about the same", "."
    total = plan_amount(assessment, first, total_unit(assessment.case.setup))
    return f"{lead}, ", total if plan.exact else f"about {total}", "."


def stakes_sentence(assessment: Assessment) -> str:
    """Empty unless the stop rule's verdict goes against what is at stake."""
    setup, stakes = assessment.case.setup, assessment.contrary_stakes
    if stakes is None or not (rate := setup.loss_per_cost):
        return ""
    first = shown_total(setup, stakes.testing_first * rate)
    gap = abs(first - shown_total(setup, stakes.deciding_now * rate))
    unit = stakes_unit(setup)
    figure = amount(first, unit) if stakes.exact else f"about {rough_amount(first, gap / 10, unit)}"
    tests = [f"“{setup.network[name].label}”" for name in stakes.order_now or [stakes.test]]
    start = f" Start with {listed(tests)}{' together' * (len(tests) > 1)}." if stakes.worth_testing else ""
    now = deciding_now(setup, stakes.deciding_now * rate)
    return f"{now}; testing first, {figure}.{start} {assumed_rate(setup)}".rstrip()


def assumed_rate(setup: Setup) -> str:
    """Empty where the setup says what a unit of cost is worth."""
    if setup.stop.loss_per_cost is not None:
        return ""
    what = "Utilities" if isinstance(setup.rule, UtilityRule) else "Losses"
    return f"{what} are taken to be in the unit of cost."
