"""The prices, and the chances of a fix, at which the next step changes. They are found by planning again."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from workup.advice.assessment import Assessment
from workup.advice.decision import decide
from workup.advice.limits import LIMITS
from workup.advice.next_step import planned_step
from workup.advice.planning.making import make_plan
from workup.advice.preposterior import Preposterior
from workup.advice.sensitivity.figures import DecisionChange, Figure, FigureKind
from workup.casework.adjustments import Adjusted, Adjustment, with_figure
from workup.casework.case import Case
from workup.model.repairs import FIXED, RESULTS, fixes_of, repair_variable, with_repairs
from workup.model.setup import Setup

_DOUBLINGS = 10
_HALVINGS = 11
_MOST_RIVALS = 3


class _Price(NamedTuple):
    kind: FigureKind
    name: str
    value: float
    setup_at: Callable[[float], Setup]
    place: tuple[int, ...] = ()
    highest: float = math.inf


def has_prices_to_move(setup: Setup) -> bool:
    return setup.stop_rule in ("value", "fixed") or setup.prices_waiting


def can_search(assessment: Assessment) -> bool:
    """Whether the plan is quick enough to make again some hundreds of times."""
    network = assessment.case.setup.network
    # A repair is untried or has failed, since nothing follows a fix.
    sizes = (
        2 if test.repair else network.sizes[test.name] + 1 for test in assessment.tests if test.has_bearing
    )
    return (
        bool(assessment.plan and assessment.plan.exact) and math.prod(sizes) <= LIMITS.price_partial_results
    )


def price_figures(assessment: Assessment) -> Iterator[Figure]:
    case, setup = assessment.case, assessment.case.setup
    if not (assessment.plan and has_prices_to_move(setup)):
        return
    plan = assessment.plan.completed()
    step, searched = planned_step(case, plan), set()
    for price in _prices(assessment, step) if can_search(assessment) else ():
        yield _searched(assessment, step, price)
        searched.add(price.name)
    for name, worth in plan.worth.items() if setup.stop_rule == "value" else ():
        if worth > 0 and name not in searched | case.pending:
            cost, change = case.cost(name), DecisionChange(worth)
            below, above = (None, change) if cost < worth else (change, None)
            yield Figure(FigureKind.WORTH, name, cost, below, above, exact=plan.exact and plan.optimal)


def _prices(assessment: Assessment, step: tuple[str, ...]) -> Iterator[_Price]:
    """The setup's prices, and the figures of the next step and of the repairs that rank highest after it."""
    case, setup, stop = assessment.case, assessment.case.setup, assessment.case.setup.stop
    by_value = setup.stop_rule == "value" and bool(setup.loss_per_cost)
    if by_value:
        yield _Price(FigureKind.MISTAKES, "", 1.0, partial(_with_mistakes, setup))
    if stop.give_up and setup.repairs:
        yield _Price(FigureKind.GIVE_UP, "", stop.give_up, lambda at: _with_stop(setup, give_up=at))
    if setup.prices_waiting:
        yield _Price(
            FigureKind.COST_PER_HOUR, "", stop.cost_per_hour, lambda at: _with_stop(setup, cost_per_hour=at)
        )
    rivals = [test.name for test in assessment.tests if test.repair and test.name not in step]
    for name in (*step[:1], *rivals[:_MOST_RIVALS]) if by_value or setup.repairs else ():
        if name not in case.pending and (cost := setup.test(name).cost):
            yield _Price(FigureKind.COST, name, cost, partial(_with_cost, setup, name))
        if setup.network[name].repair:
            yield from _chance_of_a_fix(case, name)


def _chance_of_a_fix(case: Case, repair: str) -> Iterator[_Price]:
    """The repair's chance of fixing the cause that accounts for most of its fixes, if it can fix any."""
    setup, fixed = case.setup, RESULTS.index(FIXED)
    cause, chances = setup.network[setup.cause], setup.network[repair].cpt[:, fixed]
    shares = case.inference.marginals([cause.name])[cause.name] * chances
    row = int(shares.argmax())

    def setup_at(chance: float) -> Setup:
        fixes = fixes_of(setup.network, repair) | {cause.states[row]: chance}
        repairs = (
            repair_variable(name, cause, fixes) if name == repair else setup.network[name]
            for name in setup.repairs
        )
        return replace(setup, network=with_repairs(setup.network, repairs))

    if shares[row] > 0:
        yield _Price(FigureKind.FIXES, repair, float(chances[row]), setup_at, (row, fixed), highest=1.0)


def _with_stop(setup: Setup, **figures: Any) -> Setup:
    return replace(setup, stop=replace(setup.stop, **figures))


def _with_mistakes(setup: Setup, factor: float) -> Setup:
    return _with_stop(setup, loss_per_cost=(setup.stop.loss_per_cost or 1) / factor)


def _with_cost(setup: Setup, name: str, cost: float) -> Setup:
    return with_figure(setup, Adjustment(Adjusted.COST, (cost,), name))


def _searched(assessment: Assessment, step: tuple[str, ...], price: _Price) -> Figure:
    """Steps outwards by factors of 2, then bisects. A change that is undone within one factor is missed."""

    def step_at(value: float) -> tuple[str, ...]:
        case = replace(assessment.case, setup=price.setup_at(value))
        return planned_step(
            case, make_plan(Preposterior(decide(case)), assessment.futures_asked, assessment.seed)
        )

    def nearest(factor: float) -> tuple[DecisionChange | None, tuple[str, ...]]:
        same = price.value
        for _ in range(_DOUBLINGS):
            if (other := min(same * factor, price.highest)) == same:
                return None, ()
            if (then := step_at(other)) != step:
                break
            same = other
        else:
            return None, ()
        for _ in range(_HALVINGS):
            if (found := step_at(middle := math.sqrt(same * other))) == step:
                same = middle
            else:
                other, then = middle, found
        return DecisionChange(math.sqrt(same * other), next(iter(then), None)), then

    (below, round_below), (above, round_above) = nearest(0.5), nearest(2.0)
    figure = Figure(price.kind, price.name, price.value, below, above, price.place, exact=False)
    return replace(figure, round_below=round_below, round_above=round_above)
