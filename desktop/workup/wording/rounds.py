"""Sentences on tests that are ordered together, where waiting has a price."""

import re
from collections.abc import Sequence

from workup.advice.assessment import Assessment
from workup.casework.case import Case
from workup.model.arrays import significant
from workup.model.setup import Setup
from workup.wording.advice import listed
from workup.wording.names import unasked
from workup.wording.numbers import amount, counted
from workup.wording.stakes import in_utilities, plan_figure, total_unit

_ORDINARY = re.compile(
    r"[A-Z][a-z]+(?! (score|sign|criteria|rule|scale|stain|index)\b)( (?!.*[A-Z][a-z]).*)?"
)
"""A label whose capital only starts it: not "D-dimer", "Von Willebrand", "Murphy's sign" or "Wells score"."""
_SAME = 1e-9
_MOST_NAMED = 3


def round_label(setup: Setup, tests: Sequence[str]) -> str:
    """As in "D-dimer, creatinine and full blood count". Labels that hold commas get semicolons."""
    first, *rest = tests
    labels = [unasked(setup.network[first].label), *(_within_a_sentence(setup, name) for name in rest)]
    return "; ".join(labels) if any(", " in label for label in labels) else listed(labels)


def _within_a_sentence(setup: Setup, test: str) -> str:
    label = unasked(setup.network[test].label)
    return label[0].lower() + label[1:] if _ORDINARY.fullmatch(label) else label


def time_in_words(minutes: float) -> str:
    """As in "45 minutes", "an hour" or "2.5 hours". It is rounded, so "about" goes before it."""
    if minutes < 55 or 65 < minutes < 115:
        count, one, noun = round(minutes, 0) if minutes < 20 else 5.0 * round(minutes / 5), "a", "minute"
    elif minutes < 23.75 * 60 or 24.25 * 60 < minutes < 48 * 60:
        count, one, noun = round(minutes / 30) / 2, "an", "hour"
    else:
        count, one, noun = round(minutes / 720) / 2, "a", "day"
    return f"{one} {noun}" if count <= 1 else f"{amount(count)} {noun}s"


def results_in(setup: Setup, tests: Sequence[str]) -> str:
    """Empty where waiting is free, or these tests take no time."""
    if not (setup.prices_waiting and (minutes := setup.minutes(tests))):
        return ""
    return f"Result{'s' * (len(tests) > 1)} in about {time_in_words(minutes)}."


def against_one_at_a_time(assessment: Assessment) -> str:
    """What the plan's rounds cost and save. Empty until the plan has its figures."""
    plan, setup = assessment.plan, assessment.case.setup
    if plan is None or assessment.awaits_figures or (single := plan.one_at_a_time) is None:
        return ""

    def figure(value: float, unit: str) -> str:
        return f"about {amount(significant(value, 2), unit)}"

    extra, sooner = plan.cost + plan.harm - single.cost - single.harm, single.takes - plan.takes
    tests = "tests and harm" if abs(plan.harm - single.harm) > _SAME else "tests"
    costs = f"costs {figure(abs(extra), setup.cost_unit)} {'more' if extra > 0 else 'less'} in {tests}"
    parts = [costs if abs(extra) > _SAME else "costs no more in tests"]
    if abs(sooner) >= 0.5:
        parts.append(f"{'saves' if sooner > 0 else 'adds'} about {time_in_words(abs(sooner))} of waiting")
    sentence = f"Against one test at a time, this {listed(parts)}, on average."
    if single.value.value - plan.value.value <= _SAME * max(1, abs(single.value.value)):
        return sentence
    gain = abs(plan_figure(assessment, single.value.value) - plan_figure(assessment, plan.value.value))
    price = f"At {amount(setup.stop.cost_per_hour, setup.cost_unit)} an hour"
    better = "better" if in_utilities(setup) else "cheaper"
    in_all = f"{figure(gain, total_unit(setup))} {better} in all"
    return f"{sentence} {price}, it is {'' if plan.exact and single.exact else 'estimated to be '}{in_all}."


def not_awaited(case: Case) -> str:
    """For a case that has come to its end. Empty if no result is pending, or waiting is free."""
    setup = case.setup
    if not (case.pending and (setup.prices_waiting or case.fixed_by)):
        return ""
    if len(case.pending) > _MOST_NAMED:
        return f"There is no need to wait for the other {counted(len(case.pending), 'result')}."
    names = [_within_a_sentence(setup, name) for name in setup.in_order(case.pending)]
    return f"There is no need to wait for {listed(names)}."
