"""A plan for a case: what to do next, what that is expected to cost, and the next few steps as a tree."""

from dataclasses import dataclass

import numpy as np

from workup.advice.futures import count_futures
from workup.advice.outlook import Outlook
from workup.advice.planning.optimum import Optimum, partial_results
from workup.advice.planning.population import Population, listed_population, sampled_population
from workup.advice.planning.rolling import THIN
from workup.advice.planning.search import Route, exact_route, sampled_route, worth_listing
from workup.advice.stopping import LEVEL_SLACK
from workup.model.arrays import Indices, share
from workup.model.errors import TooLarge

_DEPTH = 4
_FEW_TESTS = 16
_SAMPLE_PRICE = 1e9
_SAMPLE_RESULTS = 12_000_000
_FEWEST_FUTURES = 4 * THIN


@dataclass(frozen=True)
class Branch:
    state: str
    """The result that leads here; empty at the root."""
    chance: float
    """Of that result, given those before it."""
    decision: str
    sdp: float
    settled: bool
    cost: float
    """Expected from here on."""
    test: str | None
    """None where testing stops, or where the sample is too thin to say."""
    branches: tuple["Branch", ...]
    """Empty also below the last step that is drawn."""


@dataclass(frozen=True)
class Plan:
    tree: Branch
    costs: dict[str, float]
    """The expected total cost until the stop rule holds, with each test next, for those that were tried."""
    exact: bool
    """Whether its figures are exact. If not, they come from sampled futures."""
    optimal: bool


def make_plan(outlook: Outlook, futures: int, seed: int) -> Plan:
    """Needs a test with a bearing. Nothing depends on the clock: the same seed gives the same plan."""
    rng = np.random.default_rng([seed, 1])
    population = _population(outlook, futures, rng)
    route = exact_route(population) if population.exact else sampled_route(population, rng)
    costs = {outlook.bearing[test]: cost for test, cost in route.costs.items() if test >= 0}
    tree = _branch(population, route, np.arange(population.count), 0, "", 1.0)
    if route.optimal:
        # A test that can tell nothing only adds its cost, though it may pay one that others share.
        idle = [outlook.case.setup.test(name) for name in outlook.tests if name not in costs]
        shared = {test.shares for test in idle}.intersection(population.menu.shared)
        onward = {name: Optimum(population.having_paid(name)).least for name in shared}
        costs |= {
            test.name: outlook.case.cost(test.name) + onward.get(test.shares, tree.cost) for test in idle
        }
    return Plan(tree, costs, population.exact, route.optimal)


def _population(outlook: Outlook, futures: int, rng: np.random.Generator) -> Population:
    tests, width = len(outlook.bearing), len(outlook.verdict.belief)
    if tests <= _FEW_TESTS or worth_listing(count_futures(outlook), tests, width):
        whole = listed_population(outlook)
        if whole and (partial_results(whole) is not None or worth_listing(whole.count, tests, width)):
            return whole
    affordable = min(int(_SAMPLE_PRICE // outlook.solver.price), _SAMPLE_RESULTS // (tests + width))
    if affordable < _FEWEST_FUTURES:
        raise TooLarge(
            "The network is too wide to plan ahead. Letting the SDP range over fewer tests would help."
        )
    sample = sampled_population(outlook, min(max(futures, _FEWEST_FUTURES), affordable), rng)
    if sample.exact and not worth_listing(sample.count // 16, tests, width):
        raise TooLarge("There are too many possible results and decisions to plan ahead.")
    return sample


def _branch(
    population: Population, route: Route, rows: Indices, depth: int, state: str, chance: float
) -> Branch:
    outlook, level, weights = population.outlook, route.rollout.levels[depth], population.weights[rows]
    weights = weights / weights.sum()
    place = int(np.searchsorted(level.rows, rows[0]))
    action, test = int(level.actions[place]), int(level.tests[place])
    same = population.futures.actions[rows] == action
    sdp = float(share(weights[same].sum(), weights[~same].sum()))
    branches = []
    if test >= 0 and depth < _DEPTH:
        results = population.futures.results[test, rows]
        for index, name in enumerate(outlook.network[outlook.bearing[test]].states):
            if (own := results == index).any():
                part = float(share(weights[own].sum(), weights[~own].sum()))
                branches.append(_branch(population, route, rows[own], depth + 1, name, part))
    return Branch(
        state=state,
        chance=chance,
        decision=outlook.losses.actions[action],
        sdp=sdp,
        settled=sdp >= population.level - LEVEL_SLACK and (population.exact or len(rows) >= THIN),
        cost=max(0.0, float((route.totals[rows] - level.spent[place]) @ weights)),
        test=outlook.bearing[test] if test >= 0 else None,
        branches=tuple(branches),
    )
