"""Finds the best route from a population: the optimum if that is in reach, else by roll-outs."""

import math
from dataclasses import dataclass

import numpy as np

from workup.advice.criteria import CRITERIA
from workup.advice.planning.nodes import Choices
from workup.advice.planning.optimum import Optimum, partial_results
from workup.advice.planning.policies import GAINS, Policy, by_criterion, by_gain
from workup.advice.planning.population import Population
from workup.advice.planning.rolling import Rollout, roll_out
from workup.advice.planning.tails import price_of_doubt, root_of, shortlist, totals
from workup.model.arrays import Floats

_CANDIDATES = 7
_CLEAR = 2.5
"""Standard errors by which a first test must beat the greedy one. Several get the chance, so more than 2."""
_MOST_EXACT_WORK = 6_000_000
"""Futures times tests times belief entries, up to which first tests are tried on all the futures."""


@dataclass(frozen=True, eq=False)
class Route:
    rollout: Rollout
    totals: Floats
    """Each future's cost along the route."""
    costs: dict[int, float]
    """The expected total cost with each test next, for those that were tried."""
    optimal: bool = False

    @property
    def first(self) -> int:
        """-1 if the case is settled already."""
        return first_test(self.rollout)


def first_test(rollout: Rollout) -> int:
    return int(rollout.levels[0].tests[0])


def exact_work(population: Population) -> int:
    return population.count * len(population.known) * (len(population.futures.beliefs) + 2)


def worth_listing(futures: int, tests: int, width: int) -> bool:
    return futures * tests * (width + 2) <= _MOST_EXACT_WORK


def optimal_route(population: Population) -> Route:
    optimum = Optimum(population)
    rollout = roll_out(population, Choices(population), optimum)
    return Route(rollout, rollout.costs, optimum.costs(), optimal=True)


def exact_route(population: Population) -> Route:
    """On all the futures there is no noise, so the cheapest wins, and every criterion is in the running."""
    if partial_results(population) is not None:
        return optimal_route(population)
    choices, weights = Choices(population), population.weights
    tried: list[tuple[float, Rollout, Policy]] = []

    def try_out(policy: Policy, first: int | None, limit: float) -> None:
        rollout = roll_out(population, choices, policy, first, limit)
        if np.isfinite(rollout.costs).all():
            tried.append((float(rollout.costs @ weights), rollout, policy))
            tried.sort(key=lambda one: one[0])

    for policy in (*map(by_gain, GAINS), *map(by_criterion, CRITERIA)):
        try_out(policy, None, tried[0][0] if tried else math.inf)
    if exact_work(population) <= _MOST_EXACT_WORK and first_test(tried[0][1]) >= 0:
        policies = [policy for _, _, policy in tried[:2]]
        for first in _candidates(population, choices, [first_test(rollout) for _, rollout, _ in tried]):
            for policy in policies:
                try_out(policy, first, math.inf)
    costs = {first_test(rollout): cost for cost, rollout, _ in reversed(tried)}
    return Route(tried[0][1], tried[0][1].costs, costs)


def sampled_route(population: Population, rng: np.random.Generator) -> Route:
    """Every candidate meets the same futures, and the greedy choice gives way only on clear evidence."""
    choices, policies = shortlist(population), [by_gain(gain) for gain in GAINS]
    greedy = [roll_out(population, choices, policy) for policy in policies]
    price = price_of_doubt(population, greedy[0], rng)

    def mean(rollout: Rollout) -> float:
        return float(totals(rollout, price).mean())

    def keep_unless_beaten(holder: Rollout, rivals: list[Rollout]) -> Rollout:
        rival = min(rivals, key=mean)
        saving = totals(holder, price) - totals(rival, price)
        return rival if saving.mean() > _CLEAR * saving.std() / math.sqrt(len(saving)) else holder

    best = keep_unless_beaten(greedy[0], greedy)
    if first_test(best) < 0:
        return Route(best, best.costs, {})
    policy = next(policy for policy, rollout in zip(policies, greedy, strict=True) if rollout is best)
    firsts = _candidates(population, choices, [first_test(rollout) for rollout in greedy])
    tried = [*greedy, *(roll_out(population, choices, policy, t) for t in firsts if t != first_test(best))]
    best = keep_unless_beaten(best, tried)
    costs = {first_test(rollout): mean(rollout) for rollout in [*sorted(tried, key=mean, reverse=True), best]}
    return Route(best, totals(best, price), costs)


def _candidates(population: Population, choices: Choices, greedy: list[int]) -> list[int]:
    """The greedy choices, then in turn the best for their cost and the best with cost counting less."""
    nodes = root_of(population, choices)
    gains, costs = np.maximum(GAINS[0](nodes)[0], 0), np.maximum(nodes.costs[0], 1e-9)
    orders = [choices.tests[np.argsort(-gains / costs**power, kind="stable")] for power in (1, 0.5)]
    allowed = population.varying
    if (allowed & population.menu.first).any():
        allowed = allowed & population.menu.first
    ordered = dict.fromkeys([*greedy, *np.ravel(orders, order="F").tolist()])
    return [test for test in ordered if allowed[test]][:_CANDIDATES]
