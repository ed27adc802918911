"""Under the stop rule `value`: the prices at which the verdict or the next test changes."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from workup.advice.assessment import Assessment
from workup.advice.decision import decide
from workup.advice.limits import LIMITS
from workup.advice.planning.plan import make_plan
from workup.advice.preposterior import Preposterior
from workup.advice.sensitivity.figures import DecisionChange, Figure, FigureKind
from workup.casework.adjustments import Adjusted, Adjustment, with_figure
from workup.model.setup import Setup

_DOUBLINGS = 10
_HALVINGS = 11


def price_figures(assessment: Assessment) -> Iterator[Figure]:
    setup = assessment.case.setup
    if not (assessment.plan and setup.stop_rule == "value" and setup.loss_per_cost):
        return
    plan = assessment.plan.completed()
    first, searched = plan.tree.test, set()
    sizes = (setup.network.sizes[test.name] + 1 for test in assessment.tests if test.has_bearing)
    if plan.exact and math.prod(sizes) <= LIMITS.price_partial_results:
        below, above = _searched(assessment, first, partial(_with_mistakes, setup), 1.0)
        yield Figure(FigureKind.MISTAKES, "", 1.0, below, above, exact=False)
        if first and first not in assessment.case.pending and (cost := setup.test(first).cost):
            below, above = _searched(assessment, first, partial(_with_cost, setup, first), cost)
            yield Figure(FigureKind.COST, first, cost, below, above, exact=False)
            searched.add(first)
    for name, worth in plan.worth.items():
        if worth > 0 and name not in searched | assessment.case.pending:
            cost, change = assessment.case.cost(name), DecisionChange(worth)
            below, above = (None, change) if cost < worth else (change, None)
            yield Figure(FigureKind.WORTH, name, cost, below, above, exact=plan.exact and plan.optimal)


def _with_mistakes(setup: Setup, factor: float) -> Setup:
    return replace(setup, stop=replace(setup.stop, loss_per_cost=(setup.stop.loss_per_cost or 1) / factor))


def _with_cost(setup: Setup, name: str, cost: float) -> Setup:
    return with_figure(setup, Adjustment(Adjusted.COST, (cost,), name))


def _searched(
    assessment: Assessment, first: str | None, priced: Callable[[float], Setup], value: float
) -> list[DecisionChange | None]:
    """Steps outwards by factors of 2, then bisects. A change that is undone within a step is missed."""

    def next_test(price: float) -> str | None:
        preposterior = Preposterior(decide(replace(assessment.case, setup=priced(price))))
        return make_plan(preposterior, assessment.futures_asked, assessment.seed).tree.test

    def nearest(step: float) -> DecisionChange | None:
        same = value
        for _ in range(_DOUBLINGS):
            if (then := next_test(other := same * step)) != first:
                break
            same = other
        else:
            return None
        for _ in range(_HALVINGS):
            if (found := next_test(middle := math.sqrt(same * other))) == first:
                same = middle
            else:
                other, then = middle, found
        return DecisionChange(math.sqrt(same * other), then)

    return [nearest(0.5), nearest(2.0)]
