"""Exact results, where every future can be listed and weighted by its chance."""

import heapq
from itertools import count

import numpy as np

from workup.advice.criteria import PLAN
from workup.advice.planning.nodes import Choices
from workup.advice.planning.optimum import partial_results
from workup.advice.planning.policies import by_criterion
from workup.advice.planning.population import Population
from workup.advice.planning.rolling import Rollout, roll_out
from workup.advice.planning.search import exact_route, exact_work
from workup.advice.simulation.results import PolicyResult, Visits, summarise
from workup.advice.simulation.truth import chances_of_being_right
from workup.model.arrays import Indices

_REPLANNING_WORK = 30_000_000
_OVERHEAD = 300_000
"""What planning any branch costs, in the units of `exact_work`."""


def on_all_futures(population: Population, criterion: str) -> PolicyResult:
    everyone = np.arange(population.count)
    if criterion == PLAN:
        visits = _planned(population)
    else:
        visits = _visits(roll_out(population, Choices(population), by_criterion(criterion)), everyone, 0.0)
    futures = population.futures
    rightness = chances_of_being_right(population.outlook.case.setup, futures.beliefs)
    return summarise(visits, futures.actions, rightness, population.weights)


def _planned(population: Population) -> list[Visits]:
    """Plans again after each result, likeliest branches first. Past a limit, a branch keeps its last plan."""
    visits: list[Visits] = []
    ticket, work = count(), 0
    waiting = [(-1.0, next(ticket), population, np.arange(population.count), 0.0, exact_route(population))]
    while waiting:
        _, _, here, cases, spent, route = heapq.heappop(waiting)
        steps = _visits(route.rollout, cases, spent)
        if route.optimal or route.first < 0 or work + exact_work(here) > _REPLANNING_WORK:
            visits += steps
            continue
        visits.append(steps[0])
        spent, results = float(steps[1].spent[0]), here.futures.results[route.first]
        for result in np.unique(results):
            rows = np.flatnonzero(results == result)
            branch = here.branch(rows, route.first)
            work += _OVERHEAD + (partial_results(branch) or exact_work(branch))
            again = exact_route(branch)
            as_planned = route.totals[rows] - route.rollout.levels[1].spent[0]
            if (again.totals - as_planned) @ branch.weights <= 1e-9:
                chance = float(population.weights[cases[rows]].sum())
                heapq.heappush(waiting, (-chance, next(ticket), branch, cases[rows], spent, again))
            else:
                visits += _within(steps[1:], cases[rows])
    return visits


def _visits(rollout: Rollout, cases: Indices, spent: float) -> list[Visits]:
    return [Visits(cases[level.rows], level.actions, spent + level.spent) for level in rollout.levels]


def _within(steps: list[Visits], cases: Indices) -> list[Visits]:
    """The earlier plan's steps for one branch, where planning again found nothing as cheap."""
    inside = [np.isin(step.cases, cases) for step in steps]
    return [
        Visits(step.cases[own], step.actions[own], step.spent[own])
        for step, own in zip(steps, inside, strict=True)
    ]
