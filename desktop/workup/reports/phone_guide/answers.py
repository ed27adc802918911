"""What has been answered on the way to a step of a guide, and the case that this makes."""

import math
from dataclasses import replace
from functools import lru_cache

from workup.advice.criteria import PLAN
from workup.advice.limits import LIMITS
from workup.casework.case import Case
from workup.model.adjusted_cut_offs import usual_cut_off
from workup.model.findings import Finding
from workup.model.network import Network, Variable

Answers = tuple[tuple[str, int], ...]
"""Variables with the index of their state, or one of the codes below. Sorted, so that paths can meet."""

UNKNOWN, ORDERED = -1, -2
TURNED = -3
"""A value that reaches the usual cut-off, and lies below the one that another answer has raised."""

_MOST_TESTS_TO_PLAN = 10


def starting_case(case: Case) -> Case:
    """Without anything that describes one patient: of its findings, only the results are kept.

    A small model is planned, as in the window. A plan at each step of a larger one would take hours.
    """
    findings = tuple(Finding(one.variable, one.likelihood) for one in case.findings)
    bare = Case(case.unadjusted, seed=case.seed).with_adjustments(case.adjustments)
    start = replace(bare, findings=findings, unavailable=case.unavailable, over=case.over)
    return replace(start, criterion=PLAN if len(start.remaining) <= _MOST_TESTS_TO_PLAN else None)


def joined(answers: Answers, more: Answers) -> Answers:
    return tuple(sorted(dict((*answers, *more)).items()))


def case_after(start: Case, answers: Answers) -> Case:
    """The answers are those of a guide's own branches, and so need no check that they are possible."""
    network = start.setup.network
    findings = {name: _result(network[name], code) for name, code in answers if code >= 0}
    for name in (name for name, code in answers if code == TURNED):
        findings |= {one.variable: one for one in turned(network, name, dict(answers)) or ()}
    lost = (test for name, code in answers if code == UNKNOWN for test in lost_with(start, name))
    return replace(
        start,
        findings=(*(one for one in start.findings if one.variable not in findings), *findings.values()),
        unavailable=start.unavailable.union(lost),
        pending=frozenset(name for name, code in answers if code == ORDERED),
    )


@lru_cache(maxsize=256)
def _result(variable: Variable, state: int) -> Finding:
    return Finding.result(variable, variable.states[state])


def turned(network: Network, name: str, answers: dict[str, int]) -> tuple[Finding, Finding] | None:
    """A value at the usual cut-off, and the other answer as a value that raises the cut-off above it.

    None if that answer's range has no such value.
    """
    variable = network[name]
    adjusted = variable.scale.adjusted_cut_off
    assert adjusted
    by, value = network[adjusted.by], usual_cut_off(variable)
    span, enough = by.ranges[answers[by.name]], value / adjusted.times
    if span is None or span.high <= enough:
        return None
    low = max(span.low, enough)
    raising = low + 1 if math.isinf(span.high) else (low + span.high) / 2
    below = next(one for one in variable.ranges if one and one.high == value)
    negative = _result(variable, variable.ranges.index(below))
    placed = replace(negative, measured=value, cut_off=adjusted.times * raising)
    return placed, Finding.from_value(by, raising)


def lost_with(start: Case, name: str) -> list[str]:
    """The tests that become unavailable when this is not known: itself, or those that need it first."""
    if name in start.setup.tests_by_name:
        return [name]
    return [test for test in start.steps_left if any(need.variable == name for need in start.waits_for(test))]


def can_pass_over(start: Case, name: str) -> bool:
    """Whether a guide offers to go on without this. Each repair that it lets go doubles its size."""
    return not start.setup.network[name].repair or len(start.steps_left) <= LIMITS.few_steps
