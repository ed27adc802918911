"""What holds for one case in place of its model's, in words."""

from workup.casework.adjustments import (
    Adjusted,
    Adjustment,
    described,
    figure_in,
    figures_text,
    risk_factors,
    typed_pretests,
)
from workup.casework.case import Case
from workup.model.labels import first_few
from workup.wording.names import condition_label, unasked

MARK = "†"
"""Beside a figure that is not the model's."""
THIS_CASE_ONLY = "For this case only"
GIVING_UP_COSTS, WAITING_COSTS = "Giving up costs", "An hour of waiting costs"
WHEN_TO_GIVE_UP = "Work goes on until the problem is fixed, or until no plan is cheaper than the last resort."
WHY_PRICE_WAITING = "The dearer the wait for results, the more tests are ordered together."


def adjustment_text(case: Case, one: Adjustment) -> str:
    """With the model's own figure."""
    label = condition_label(case.setup, one.condition, short=True) if one.kind is Adjusted.PRETEST else ""
    usual = figure_in(case.model, one)
    text = described(case.setup, one, label)
    return text if usual is None else f"{text} (model: {figures_text(one.kind, usual, case.setup.cost_unit)})"


def in_brief(case: Case) -> str:
    """For one short line. Empty if nothing is adjusted."""

    def brief(one: Adjustment) -> str:
        if one.kind is Adjusted.PRETEST and case.setup.weighed == (one.condition,):
            return f"pre-test {figures_text(one.kind, one.values)}"
        label = condition_label(case.setup, one.condition, short=True) if one.states else ""
        return described(case.setup, one, label).replace(" set to ", " ")

    if not case.adjustments:
        return ""
    first, *rest = sorted(case.adjustments, key=lambda one: one.kind is not Adjusted.PRETEST)
    return f"{MARK} This case only: {brief(first)}" + (f", and {len(rest)} more" if rest else "")


def replaced_factors(case: Case, entered: bool = False) -> str:
    """The risk factors that typed pre-test probabilities stand in for; or only those with a finding."""
    names = (condition.variable for condition in typed_pretests(case.adjustments))
    factors = (one for name in names for one in risk_factors(case.model.network, name))
    labels = {unasked(one.label): None for one in factors if not entered or one.name in case.findings_by_name}
    return first_few(list(labels)) if labels else ""


def not_counted_twice(case: Case) -> str:
    return (factors := replaced_factors(case, entered=True)) and f"Not counted on top of it: {factors}"


def pretest_note(case: Case, name: str) -> str:
    """Before a figure is typed for this variable."""
    note = "Your estimate before any test result, taken as exact. Leave a field empty for the model's own."
    if factors := [unasked(one.label) for one in risk_factors(case.model.network, name)]:
        note += (
            f"\n\nAllow for the risk factors yourself: {first_few(factors)}. They would count twice, "
            "so they no longer change this probability, even if entered."
        )
    return note


def adjustment_sentences(case: Case) -> list[str]:
    if not case.adjustments:
        return []
    sentences = [f"{THIS_CASE_ONLY}: {'; '.join(adjustment_text(case, one) for one in case.adjustments)}."]
    if typed_pretests(case.adjustments):
        factors = replaced_factors(case, entered=True) or replaced_factors(case)
        twice = f" Risk factors ({factors}) would count twice, so they no longer change it." * bool(factors)
        sentences.append(f"A typed pre-test probability replaces the model's, and is taken as exact.{twice}")
    return sentences


def with_reason(case: Case, test: str) -> str:
    """The test's label, and why it is unavailable if that was given."""
    label, reason = case.setup.network[test].label, case.reasons.get(test)
    return f"{label} ({reason})" if reason else label


def reason_sentences(case: Case) -> list[str]:
    tests = [with_reason(case, test) for test in case.reasons]
    return [f"Unavailable: {'; '.join(tests)}."] if tests else []
