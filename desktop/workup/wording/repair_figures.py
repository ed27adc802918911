"""Repairs, rounds and the price of waiting, as reports and `advise` give them."""

import math

from workup.advice.assessment import Assessment
from workup.advice.ranking import ScoredTest
from workup.casework.case import Case
from workup.model.labels import first_few
from workup.model.repairs import fixes_of
from workup.model.rules import MostProbableRule
from workup.model.setup import Setup
from workup.wording.numbers import amount, duration, percent

_MOST_CAUSES = 6


def names_a_cause(setup: Setup) -> bool:
    """Whether the decision is the likeliest cause of what is being repaired, and so nothing to act on."""
    return bool(setup.repairs) and isinstance(setup.rule, MostProbableRule)


def decision_name(setup: Setup) -> str:
    return "the likeliest cause" if names_a_cause(setup) else "the decision"


def decision_question(case: Case) -> str:
    """What stands above the decision."""
    if not names_a_cause(case.setup):
        return "If you had to decide now"
    return "The cause most likely was" if case.fixed_by else "The likeliest cause so far"


def causes_heading(case: Case) -> str:
    if not case.setup.repairs:
        return "Differential"
    return "Causes that fit the fix" if case.fixed_by else "Possible causes"


def ranking_heading(assessment: Assessment) -> str:
    if not assessment.case.setup.repairs:
        return "Next tests"
    return "If you go on anyway" if assessment.stop else "Next steps"


def fixes_text(setup: Setup, repair: str) -> str:
    """The causes that it can fix, the surest first."""
    cause, chances = setup.network[setup.cause], fixes_of(setup.network, repair)
    surest = sorted(chances, key=lambda state: -chances[state])
    named = [f"{cause.label_of(state)} {percent(chances[state])}" for state in surest]
    return first_few(named, _MOST_CAUSES, "; ") or "Nothing"


def chance_of_fixing_text(test: ScoredTest) -> str:
    """For a ranked repair."""
    chance = test.chance_of_fixing
    return f"Fixes it in {percent(chance)} of cases" if chance else "Cannot fix it"


def round_sentence(assessment: Assessment) -> str:
    """What the round costs, which can be less than its tests' costs add up to. Empty for a single test."""
    case, tests = assessment.case, assessment.order_now
    if len(tests) < 2:
        return ""
    cost, unit = case.cost(*tests), case.setup.cost_unit
    shared = ", with shared costs counted once" * (not math.isclose(cost, sum(map(case.cost, tests))))
    minutes = case.setup.minutes(tests)
    wait = (
        f" Its wait of {duration(minutes)} costs a further {amount(case.setup.waiting_cost(minutes), unit)}."
    )
    return f"This round costs {amount(cost, unit)}{shared}.{wait * bool(minutes)}"


def waiting_text(setup: Setup) -> str:
    """Empty where waiting is free."""
    if not setup.prices_waiting:
        return ""
    price = f"An hour of waiting costs {amount(setup.stop.cost_per_hour, setup.cost_unit)}."
    has_tests = len(setup.tests) > len(setup.repairs)
    return price + " Tests that are ordered together take as long as the slowest." * has_tests
