"""A plan's figures in words. None is given while the plan still awaits them."""

from workup.advice.assessment import Assessment, nothing_to_fix
from workup.advice.criteria import CRITERIA, PLAN, one_step_criterion
from workup.advice.next_step import planned_step
from workup.advice.planning.plan import Plan
from workup.advice.ranking import ScoredTest
from workup.advice.stop_rules import reaches
from workup.advice.stopping import StopReason
from workup.model.cost_units import headed
from workup.model.setup import Setup
from workup.wording.advice import listed, ranking_note, wait_sentence
from workup.wording.burdens import obstacle
from workup.wording.numbers import amount, duration, level, percent, rough_amount
from workup.wording.repair_job import last_resort_share, why_give_up
from workup.wording.stakes import (
    WORKING,
    in_utilities,
    plan_amount,
    plan_interval,
    total_unit,
    value_sentence,
)

NOT_TRIED, AWAITED = "–", "…"
WORTH_HEADING = "Worth"
WORTH_KEY = "Worth: the most that it pays to spend on this test now, given its harm and the rest of the plan."
_NEAR_THE_TOP = 5


def plan_sentence(assessment: Assessment) -> str:
    """Empty if no plan was made, and there is no reason to give."""
    case, plan = assessment.case, assessment.plan
    if plan is None:
        if any(test.has_bearing for test in assessment.tests) and not nothing_to_fix(case):
            return assessment.no_plan
        why = "no test that can be ordered has a bearing on the decision"
        why = _why_no_repair(assessment) if case.setup.repairs else why
        return wait_sentence(assessment) or f"There is nothing to plan: {why}."
    setup = case.setup
    if plan.tree.test is None:
        return f"There is nothing to plan: {_why_no_test(assessment, plan)}."
    first = "Wait for" if plan.tree.test in case.pending else "Start with"
    steps = planned_step(case, plan)
    start = listed([f"“{setup.network[name].label}”" for name in steps]) + " together" * bool(
        plan.order_now[1:]
    )
    others = [f"“{setup.network[name].label}”" for name in plan.equals if name not in steps]
    if len(others) > 2:
        others = [others[0], f"{len(others) - 1} others"]
    equals = f"; {listed(others)} {'are' if others[1:] else 'is'} about equally good" if others else ""
    quality = "This is the best route found" + ("." if plan.exact else ", on sampled futures.")
    if plan.optimal:
        # A route that skips a test marked "ask first" can have a lower total, and the ranking shows it.
        bound = any(test.ask_first and test.name == plan.tree.test for test in assessment.tests)
        among = " that starts with what must be asked first" * (bound and plan.tree.test not in case.pending)
        among += " that starts by waiting" * (setup.prices_waiting and plan.tree.test in case.pending)
        quality = f"No route{among} is {'better' if setup.stop_rule == 'value' else 'cheaper'}."
    if plan.optimal and plan.limited_by_budget:
        quality = "No route makes that rarer."
    parts = [
        f"{first} {start}{equals}.",
        *_figures(assessment, plan),
        quality,
    ]
    return " ".join(filter(None, parts))


def _why_no_repair(assessment: Assessment) -> str:
    if assessment.case.fixed_by:
        return "it is fixed"
    reason = why_give_up(assessment)
    return reason[0].lower() + reason[1:-1]


def _why_no_test(assessment: Assessment, plan: Plan) -> str:
    setup, reason = assessment.case.setup, assessment.stopping.reason
    if setup.repairs:
        return _why_no_repair(assessment)
    if setup.stop_rule == "value" and reason is not StopReason.BUDGET_SPENT:
        return f"no {'available ' * bool(assessment.unavailable_tests)}tests are worth their cost"
    if reason is StopReason.BUDGET_SPENT:
        if not any(test.can_come_next for test in assessment.tests):
            return "the budget is spent"
        return f"no tests within the budget {'can' if plan.exact else 'were found to'} settle it"
    if setup.stop_rule == "posterior":
        if reason is StopReason.THRESHOLD_CROSSED:
            return "it is certain enough"
        return f"no {'' if plan.exact else 'sampled '}results would make it certain enough"
    if assessment.current.undecided:
        return "it would most likely stay undecided"
    if (lost := assessment.unavailable_tests) and lost.needed:
        return "the available tests are unlikely to change the decision"
    if plan.exact or (assessment.sdp and reaches(assessment.sdp.low, setup.stop.sdp)):
        return f"the SDP has reached {level(setup.stop.sdp)}"
    return f"the SDP is too close to {level(setup.stop.sdp)} for a sample to tell"


def _figures(assessment: Assessment, plan: Plan) -> list[str]:
    setup = assessment.case.setup
    if assessment.awaits_figures:
        return [f"Its total is {WORKING}"]
    interval, unit = "", total_unit(setup)
    if plan.value.low < plan.value.high:
        low, high = plan_interval(assessment, plan.value)
        ends = (rough_amount(end, (high - low) / 2, unit) for end in (low, high))
        interval = f" (95% interval {' to '.join(ends)})"

    def part(value: float) -> str:
        if plan.exact:
            return amount(value, setup.cost_unit)
        return f"about {rough_amount(value, value / 10, setup.cost_unit)}"

    time = f"Its tests take about {duration(plan.takes)}, one after another." if plan.takes else ""
    waiting = setup.waiting_cost(plan.takes) if setup.prices_waiting else 0.0
    if plan.takes and (waiting or setup.repairs):
        after = ", after the pending results" * bool(waiting and assessment.case.pending)
        time = f"It takes {duration(plan.takes)} on average{after}."
    total = f"{'' if plan.exact else 'about '}{plan_amount(assessment, plan.value.value, unit)}"
    shares = {"steps" if setup.repairs else "tests": plan.cost, "harm": plan.harm, "waiting": waiting}
    if setup.repairs:
        shares["the chance of needing the last resort"] = last_resort_share(setup, plan)
    counts = listed([f"{part(value)} for {what}" for what, value in shares.items() if value])
    if setup.repairs:
        several = sum(map(bool, shares.values())) > 1
        return [f"From here it is expected to cost {total}{interval}{f': {counts}' * several}.", time]
    if setup.stop_rule == "value":
        harm = f", with a harm of {part(plan.harm)}" if plan.harm else ""
        lead, total, _ = value_sentence(assessment)
        counts = counts if waiting else f"{part(plan.cost)} for tests{harm}"
        return [f"{lead}{total}{interval}.", f"That counts {counts}.", time]
    goal = f"Reaching an SDP of {level(setup.stop.sdp)}"
    if setup.stop_rule == "posterior":
        goal = "Testing until it is certain enough, or cannot become so,"
    if plan.limited_by_budget:
        goal = "Testing within the budget"
    harm = f", of which {part(plan.harm)} is harm" if plan.harm else ""
    return [
        f"{goal} is expected to cost {total}{interval}{f': {counts}' if waiting else harm}.",
        _shortfall(plan),
        time,
    ]


def _shortfall(plan: Plan) -> str:
    if not plan.limited_by_budget:
        return ""
    if plan.meets_rule is None:
        return "The budget can end it before it is settled."
    return f"In {percent(1 - plan.meets_rule)} of cases the budget ends it before it is settled."


def total_heading(setup: Setup) -> str:
    return "Exp. utility" if in_utilities(setup) else headed("Total cost", total_unit(setup))


def total_key(assessment: Assessment) -> str:
    setup, moment = assessment.case.setup, "ordered now" if assessment.wait_for else "next"
    if in_utilities(setup):
        return f"Exp. utility: net of the tests' cost, if this test is {moment}. Higher is better"
    burdens = ["harm"] * any(test.harm for test in assessment.tests) + ["waiting"] * setup.prices_waiting
    what = f"{f'with {listed(burdens)}, ' * bool(burdens)}expected until testing can stop"
    if setup.stop_rule == "value":
        what = f"of {listed(['tests', *burdens, 'mistakes'])}"
    if setup.repairs:
        what = f"expected from here, with {listed([*burdens, 'any last resort'])}"
    if setup.prices_waiting and not all(test.repair for test in assessment.tests):
        moment += ", alone or in a round"
    return f"Total cost: {what}, if this {'step' if setup.repairs else 'test'} is {moment}. Lower is better"


def planned_cost(assessment: Assessment, test: str) -> str:
    """For a table: the plan's total with this test next."""
    plan = assessment.plan
    if plan is None or test not in plan.costs:
        return AWAITED if assessment.awaits_plan else NOT_TRIED
    if assessment.awaits_figures:
        return AWAITED
    return ("" if plan.exact else "≈") + plan_amount(assessment, plan.costs[test])


def has_prices(setup: Setup) -> bool:
    """Whether a plan says what each test is worth paying."""
    return setup.stop_rule == "value" and bool(setup.loss_per_cost)


def worth_paying(assessment: Assessment, test: ScoredTest) -> str:
    plan = assessment.plan
    if plan is None or test.name not in plan.costs:
        return NOT_TRIED
    if assessment.awaits_figures:
        return AWAITED
    if (worth := plan.worth.get(test.name)) is None:
        return NOT_TRIED
    return amount(worth) if plan.exact else f"≈{rough_amount(worth, worth / 10)}"


def remark_on(assessment: Assessment, test: ScoredTest) -> str:
    """A few words beside a ranked test. They give the reason for any dash near the top."""
    setup, plan = assessment.case.setup, assessment.plan
    if remark := obstacle(setup, test):
        return remark
    if assessment.order_now[1:] and test.name in assessment.order_now:
        return "in this round"
    if plan and assessment.ranking == PLAN and test.name in plan.equals:
        return "about equally good"
    if test.ask_first:
        return "ask first"
    if plan and assessment.ranking == PLAN and plan.falls_short_more_often(test.name):
        return "less likely to settle it in budget"
    dashed = plan and (assessment.ranking == PLAN or has_prices(setup)) and test.name not in plan.costs
    top = assessment.tests[:_NEAR_THE_TOP]
    if dashed and any(other is test for other in top):
        return "not tried: others go first" if top[0].ask_first else "not on the plan’s shortlist"
    return ""


def ranking_sentence(assessment: Assessment) -> tuple[str, str]:
    """What a ranking by Look-ahead rests on, and a part to be stressed after it."""
    plan = assessment.plan
    stand_in = f"Ranked by {CRITERIA[one_step_criterion(assessment.case.setup)].title}"
    if assessment.awaits_plan:
        return f"{stand_in} for now, and ready to use. ", "Looking ahead to refine the order…"
    if plan is None or assessment.ranking != PLAN:
        return f"{stand_in}. ", wait_sentence(assessment) or plan_sentence(assessment)
    if assessment.awaits_figures:
        return f"The order is final. Its figures are {WORKING} ", wait_sentence(assessment)
    parts = [total_key(assessment)]
    if not plan.exact:
        parts.append("≈ is estimated")
    if any(test.name not in plan.costs for test in assessment.tests):
        parts.append("a dash is not tried")
    return "; ".join(parts) + ". ", ranking_note(assessment)
