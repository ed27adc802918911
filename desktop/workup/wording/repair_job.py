"""Sentences on a case whose aim is a fix: the next repair, the expected cost, the fix, and giving up."""

from workup.advice.assessment import Assessment
from workup.advice.criteria import PLAN
from workup.advice.decision import CurrentDecision
from workup.advice.planning.plan import Branch, Plan
from workup.advice.ranking import outcomes_of
from workup.casework.case import Case
from workup.model.conditions import Condition
from workup.model.losses import TIE
from workup.model.repairs import FAILED, FIXED, fixes_of
from workup.model.setup import Setup
from workup.wording.advice import focus_label, focus_percent, listed
from workup.wording.names import condition_label, in_a_sentence, unasked
from workup.wording.natural_frequencies import of_a_hundred
from workup.wording.numbers import amount, counted, percent
from workup.wording.stakes import plan_amount

EXPECTED_COST = "Expected cost from here"
_MOST_CAUSES, _WORTH_NAMING = 3, 0.05


def quoted(setup: Setup, step: str) -> str:
    return f"“{unasked(setup.network[step].label).rstrip('.')}”"


def last_resort(setup: Setup) -> str:
    """What to do on giving up, without a full stop."""
    return " ".join(setup.stop.last_resort.split()).rstrip(".") or "Use the last resort"


def the_last_resort(setup: Setup) -> str:
    """As in "“Call the garage”, at £180"."""
    name = f"“{last_resort(setup)}”" if setup.stop.last_resort.strip() else "the last resort"
    return f"{name}, at {amount(setup.stop.give_up or 0, setup.cost_unit)}"


def chance_of_fixing(current: CurrentDecision, repair: str, assessment: Assessment | None) -> float:
    """A guideline's repair is named before there is an assessment."""
    for test in assessment.tests if assessment else ():
        if test.name == repair:
            return test.chance_of_fixing
    return sum(outcome.chance for outcome in outcomes_of(current, repair) if outcome.state == FIXED)


def fixing_sentence(chance: float) -> str:
    return f"It fixes this in {of_a_hundred(chance)} cases."


def cause_sentence(current: CurrentDecision) -> str:
    """The likeliest cause. One that is more likely wrong than right is named with those that follow it."""
    setup, fixed = current.case.setup, current.case.fixed_by
    if setup.diagnosis != setup.cause:
        return f"The chance of {in_a_sentence(focus_label(current))} is {focus_percent(current)}."
    (first, chance), *rest = sorted(current.differential.items(), key=lambda pair: -round(pair[1], 12))

    def name(cause: str) -> str:
        return in_a_sentence(condition_label(setup, Condition(setup.cause, (cause,))))

    if not any(other for _, other in rest):
        return f"The cause {'was' if fixed else 'is'} {name(first)}."
    if chance > 0.5 + TIE:
        return f"The cause {'was' if fixed else 'is'} most likely {name(first)} ({percent(chance)})."
    named = [(first, chance), *(pair for pair in rest[: _MOST_CAUSES - 1] if pair[1] >= _WORTH_NAMING)]
    causes = listed([f"{name(cause)} ({percent(one)})" for cause, one in named])
    return f"The cause is not clear. The likeliest {'are' if named[1:] else 'is'} {causes}."


def spent_sentence(case: Case) -> str:
    """As in "It took 2 repairs and 1 test, at a cost of £14"."""
    repairs = sum(case.setup.network[name].repair for name in case.paid_for)
    counts = {"repair": repairs, "test": len(case.paid_for) - repairs}
    steps = listed([counted(count, noun) for noun, count in counts.items() if count])
    return f"It took {steps}, at a cost of {amount(case.spent, case.setup.cost_unit)}."


def why_give_up(assessment: Assessment) -> str:
    case, plan = assessment.case, assessment.plan
    if not case.repairs_left:
        tried = case.resulted.issuperset(case.setup.repairs)
        return "Every repair has been tried." if tried else "No repair is left that can be tried."
    repairs = [test for test in assessment.tests if test.name in case.repairs_left]
    able = [test for test in repairs if test.chance_of_fixing]
    if repairs and not able:
        return f"No {'available repair' if case.unavailable else 'repair that is left'} can fix it."
    if able and not any(test.affordable for test in able):
        return "The budget allows no repair that could fix it."
    within = " within the budget" * (case.setup.stop.budget is not None)
    if plan and not plan.optimal:
        return f"No way of going on{within} was found that costs less on average."
    return f"No way of going on{within} costs less on average."


def going_on_sentence(assessment: Assessment) -> str:
    """For a case that is given up: the best that going on could do."""
    setup, costs = assessment.case.setup, assessment.plan.costs if assessment.plan else {}
    best = min(costs, key=costs.__getitem__, default=None)
    if not (best and (cost := expected_cost(assessment, best))):
        return "The last resort is all that is left."
    return (
        f"Going on, at best with {quoted(setup, best)}, is expected to cost {cost}. "
        "That counts the last resort in the cases that still need it."
    )


def why_look_first(assessment: Assessment, tests: tuple[str, ...]) -> str:
    """Why tests come before any more repairs."""
    setup = assessment.case.setup
    if len(tests) == 1:
        if setup.test(tests[0]).ask_first:
            return "This is checked before anything is repaired."
        if unlocks := needed_first(assessment, tests[0]):
            return unlocks
    shows = "the results show" if tests[1:] else "the result shows"
    if assessment.ranking != PLAN:
        return f"Look first: {shows} more of the cause."
    return f"It pays to look first: {shows} which repair to try, if any."


def needed_first(assessment: Assessment, step: str) -> str:
    """Empty unless a step that could help waits for this one."""
    useful = (one for one in assessment.tests if (one.chance_of_fixing if one.repair else one.has_bearing))
    blocked = next((one for one in useful if any(need.variable == step for need in one.waits_for)), None)
    return f"{quoted(assessment.case.setup, blocked.name)} needs this first." if blocked else ""


def if_it_fails(assessment: Assessment, repair: str) -> str:
    """Empty unless this is the last repair that is worth trying, or one that cannot fail."""
    if chance_of_fixing(assessment.current, repair, assessment) == 1:
        return (
            "If it is still faulty, a finding is mistaken or the model lacks the cause. "
            f"What is left then is {the_last_resort(assessment.case.setup)}."
        )
    after = next((one for one in _branches(assessment, repair) if one.state == FAILED), None)
    if after is None or after.test or after.unfinished:
        return ""
    return f"If it is still faulty, give up: {the_last_resort(assessment.case.setup)}."


def after_each_result(assessment: Assessment, step: str) -> dict[str, str]:
    """By result, what follows this step. Empty where that is not known for sure."""
    setup = assessment.case.setup

    def then(branch: Branch) -> str:
        if branch.order[1:]:
            return counted(len(branch.order), "test")
        return unasked(setup.network[branch.test].label) if branch.test else "Give up"

    return {
        one.state: f"Then: {then(one)}"
        for one in _branches(assessment, step)
        if not (one.unfinished or (one.state == FIXED and setup.network[step].repair))
    }


def _branches(assessment: Assessment, step: str) -> tuple[Branch, ...]:
    """Empty unless the instruction is sure to follow them.

    A plan that is not optimal is made again after each result, and what must not be missed can overrule any.
    """
    plan, case = assessment.plan, assessment.case
    if not (plan and plan.optimal and case.setup.repairs) or case.pending or case.setup.must_not_miss:
        return ()
    return plan.tree.branches if assessment.ranking == PLAN and plan.order_now == (step,) else ()


def expected_cost(assessment: Assessment, first: str | None = None) -> str:
    """With `first` as the next step, or else the plan's own. Empty while it is not known."""
    plan = assessment.plan
    if plan is None or (assessment.awaits_figures and not plan.optimal):
        return ""
    value = plan.value.value if first is None or first in plan.order_now else plan.costs.get(first)
    if value is None:
        return ""
    return "about " * (not plan.exact) + plan_amount(assessment, value, assessment.case.setup.cost_unit)


def cost_sentence(assessment: Assessment, first: str | None) -> str:
    """For a test, it is set against the best repair to start with."""
    setup, plan = assessment.case.setup, assessment.plan
    if not (plan and (cost := expected_cost(assessment, first))):
        return ""
    able = {one.name for one in assessment.tests if one.repair and one.chance_of_fixing}
    repairs = {name: total for name, total in plan.costs.items() if name in able}
    if first and not setup.network[first].repair and repairs:
        best = min(repairs, key=repairs.__getitem__)
        if (other := expected_cost(assessment, best)) != cost:
            # The other's total is that of a roll-out, which planning again could lower.
            other = "about " * (plan.exact and not plan.optimal) + other
            cost += f", against {other} if you start with {quoted(setup, best)}"
    return f"{EXPECTED_COST}: {cost}."


def last_resort_share(setup: Setup, plan: Plan) -> float:
    """Of the plan's total. It is a difference, so rounding error is taken for 0."""
    rest = plan.value.value - plan.cost - plan.harm - setup.waiting_cost(plan.takes)
    return rest if rest > TIE * plan.value.value else 0.0


def giving_up_sentence(assessment: Assessment) -> str:
    """How often the plan ends in the last resort. Empty unless its figures are exact and final."""
    setup, plan = assessment.case.setup, assessment.plan
    if not (plan and plan.exact and expected_cost(assessment) and setup.stop.give_up):
        return ""
    if (chance := last_resort_share(setup, plan) / setup.stop.give_up) < TIE:
        return "The last resort should not be needed."
    return f"The last resort will be needed in {of_a_hundred(chance)} cases."


def fixes_sentence(current: CurrentDecision, repair: str) -> str:
    """The causes that a repair can fix, as far as they are still possible. Empty for a test."""
    setup = current.case.setup
    if not setup.network[repair].repair:
        return ""
    chances = current.differential if setup.diagnosis == setup.cause else {}
    causes = sorted((c for c in fixes_of(setup.network, repair) if chances.get(c)), key=lambda c: -chances[c])
    named = [
        f"{in_a_sentence(condition_label(setup, Condition(setup.cause, (cause,))))} "
        f"({percent(chances[cause])} likely)"
        for cause in causes[:_MOST_CAUSES]
    ]
    more = [counted(len(causes) - len(named), "other cause")] * (len(causes) > len(named))
    return f"It can fix {listed([*named, *more])}." * bool(named)
