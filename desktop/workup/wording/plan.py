"""A plan in words. Where it rests on a sample, chances are estimates and costs are only rough."""

from collections.abc import Iterator

from workup.advice.assessment import Assessment
from workup.advice.criteria import CRITERIA, DEFAULT_CRITERION
from workup.advice.planning.plan import Branch, Plan
from workup.cases.case import Case
from workup.model.rules import ThresholdRule
from workup.model.setup import Setup
from workup.wording.advice import ranking_note
from workup.wording.names import action_label
from workup.wording.numbers import amount, counted, estimated_percent, level
from workup.wording.plan_outline import Fork, outline

NOT_TRIED = "–"
COST_HEADING = "Total cost"
TREE_KEY = "Each result has its chance, the next test, and the expected cost from that test on."
_ROWS, _STEPS = 12, 3


def plan_sentence(assessment: Assessment) -> str:
    """Empty if no plan was made, and there is no reason to give."""
    case, plan = assessment.case, assessment.plan
    if plan is None:
        if any(test.has_bearing for test in assessment.tests):
            return assessment.no_plan
        return "There is nothing to plan: no test that can be ordered has a bearing on the decision."
    setup, stop = case.setup, level(case.setup.stop.sdp)
    if plan.tree.test is None:
        if assessment.sdp.low >= setup.stop.sdp or plan.exact:
            return f"There is nothing to plan: the SDP has reached {stop}."
        return f"There is nothing to plan: the SDP is too close to {stop} for a sample to tell."
    first = f"{'Wait for' if plan.tree.test in case.pending else 'Start with'} "
    quality = "No route is cheaper." if plan.optimal else "This is the best route found"
    if not plan.optimal:
        quality += "." if plan.exact else ", on sampled futures."
    budget = " It takes no account of the budget." if setup.stop.budget is not None else ""
    return (
        f"{first}“{setup.network[plan.tree.test].label}”. Reaching an SDP of {stop} is expected to cost "
        f"{cost_phrase(plan.tree.cost, plan.exact, setup.cost_unit)}. {quality}{budget}"
    )


def plan_lines(assessment: Assessment) -> list[str]:
    """The likeliest routes, indented by two spaces a step. Empty where there is nothing to plan."""
    case, plan = assessment.case, assessment.plan
    if plan is None or plan.tree.test is None:
        return []

    def lines(fork: Fork) -> Iterator[str]:
        lead = f"If {result_phrase(case.setup, plan, fork)}: " if fork.depth else ""
        detail = step_detail(case.setup, plan, fork.branch)
        yield "  " * fork.depth + lead + " · ".join(filter(None, [step_title(case, fork.branch), detail]))
        for shown in fork.shown:
            yield from lines(shown)
        if fork.folded:
            yield "  " * (fork.depth + 1) + folded_phrase(plan, fork)

    return list(lines(outline(plan.tree, _ROWS, _STEPS)))


def planned_cost(assessment: Assessment, test: str) -> str:
    """For a table: the expected total cost with this test next."""
    plan = assessment.plan
    if plan is None or test not in plan.costs:
        return NOT_TRIED
    return _marked(plan.costs[test], plan.exact)


def ranking_sentence(assessment: Assessment) -> tuple[str, str]:
    """What a ranking by Look-ahead rests on, and a part to be stressed after it."""
    plan, stand_in = assessment.plan, f"Ranked by {CRITERIA[DEFAULT_CRITERION].title}"
    if assessment.awaits_plan:
        return f"{stand_in} for now, and ready to use. ", "Looking ahead to refine the order…"
    if plan is None or not plan.costs:
        return f"{stand_in}. ", plan_sentence(assessment)
    parts = ["Total cost: expected until the decision is settled, if this test is next. Lower is better"]
    if not plan.exact:
        parts.append("≈ is rough")
    if any(test.name not in plan.costs for test in assessment.tests):
        parts.append("a dash is not tried")
    return "; ".join(parts) + ". ", ranking_note(assessment)


def cost_phrase(cost: float, exact: bool, unit: str = "") -> str:
    return f"{'' if exact else 'roughly '}{_rounded(cost, exact)} {unit}".rstrip()


def result_label(setup: Setup, fork: Fork) -> str:
    return setup.network[fork.after].label_of(fork.branch.state)


def result_phrase(setup: Setup, plan: Plan, fork: Fork) -> str:
    return f"{result_label(setup, fork)} ({estimated_percent(fork.branch.chance, plan.exact)})"


def folded_phrase(plan: Plan, fork: Fork) -> str:
    chance = estimated_percent(sum(branch.chance for branch in fork.folded), plan.exact)
    return f"{counted(len(fork.folded), 'other result')} ({chance})"


def step_title(case: Case, branch: Branch) -> str:
    setup = case.setup
    if branch.test is not None:
        return ("Wait for " if branch.test in case.pending else "") + setup.network[branch.test].label
    if not branch.settled:
        return "Too rare to follow"
    if stays_undecided(setup, branch):
        return "△ Unlikely to be settled"
    return f"✓ Stop: {action_label(setup, branch.decision, short=True)}"


def step_detail(setup: Setup, plan: Plan, branch: Branch, short: bool = False) -> str:
    decision = action_label(setup, branch.decision, short=True)
    if branch.test is not None:
        cost = (_marked if short else cost_phrase)(branch.cost, plan.exact)
        return f"{cost} to spend · so far: {decision}"
    return f"stays: {decision}" if branch.settled and stays_undecided(setup, branch) else ""


def stays_undecided(setup: Setup, branch: Branch) -> bool:
    return isinstance(setup.rule, ThresholdRule) and setup.rule.is_undecided(branch.decision)


def _marked(cost: float, exact: bool) -> str:
    return ("" if exact else "≈") + _rounded(cost, exact)


def _rounded(cost: float, exact: bool) -> str:
    # The cost of a sample's thin branches is extrapolated, which leaves two digits at best.
    return amount(cost if exact else float(f"{cost:.2g}"))
