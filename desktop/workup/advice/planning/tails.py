"""What is still to be paid where a sampled branch runs thin, learned from fresh futures drawn there."""

from dataclasses import replace

import numpy as np

from workup.advice.futures import solve
from workup.advice.planning.nodes import Choices, Nodes
from workup.advice.planning.policies import GAINS, by_gain
from workup.advice.planning.population import Population
from workup.advice.planning.rolling import THIN, Rollout, roll_out, standing
from workup.inference.posterior import Posterior
from workup.model.arrays import Floats
from workup.model.findings import Finding

_REFILLS = 12
_DEEPEST = 6
_SHORTLIST = 28


def shortlist(population: Population) -> Choices:
    """The tests that tell most, for their cost or outright. A sampled roll-out considers no others."""
    everything = Choices(population)
    if len(everything.tests) <= _SHORTLIST:
        return everything
    nodes = root_of(population, everything)
    gains = np.where(population.known, -1, GAINS[1](nodes)[0])
    by_rate, outright = np.argsort(-gains / np.maximum(nodes.costs[0], 1e-9)), np.argsort(-gains)
    ordered = [
        *np.flatnonzero(population.menu.first & ~population.known),
        *outright[: _SHORTLIST // 4],
        *by_rate,
    ]
    return Choices(population, np.sort(list(dict.fromkeys(ordered))[:_SHORTLIST]))


def root_of(population: Population, choices: Choices) -> Nodes:
    rows = np.arange(population.count)
    return Nodes(population, choices, rows, np.zeros_like(rows), population.known[None])


def price_of_doubt(population: Population, rollout: Rollout, rng: np.random.Generator) -> float:
    """The cost per unit of doubt left in thin branches. A few of them are followed to the end."""
    if not rollout.doubts.any():
        return 0.0
    prices: list[float] = []
    refills = 0
    while refills < _REFILLS:
        price, used = _follow(population, rollout, rng, _DEEPEST)
        prices.append(price)
        refills += used
    return float(np.mean(prices))


def totals(rollout: Rollout, price: float) -> Floats:
    return rollout.costs + price * rollout.doubts


def _follow(
    population: Population, rollout: Rollout, rng: np.random.Generator, depth: int
) -> tuple[float, int]:
    """Picks a thin branch by its share of the doubt. Gives its cost per doubt, and the samples drawn."""
    row = int(rng.choice(population.count, p=rollout.doubts / rollout.doubts.sum()))
    fresh = _refilled(population, row, rollout.tests_done(row), rng)
    onward = roll_out(fresh, shortlist(fresh), by_gain(GAINS[0]))
    cost, left, used = float(onward.costs.mean()), float(onward.doubts.mean()), 1
    if left > 0 and depth > 1 and left > rollout.doubts[row] / 20:
        price, deeper = _follow(fresh, onward, rng, depth - 1)
        cost, used = cost + price * left, used + deeper
    elif left > 0:  # at the pace so far, but never more than all that is left would cost
        doubt = float(standing(fresh, np.arange(fresh.count), np.zeros(fresh.count, dtype=np.intp), 1)[2][0])
        everything = float(fresh.menu.costs(fresh.known[None])[0, ~fresh.known].sum())
        cost = min(cost * doubt / max(doubt - left, 1e-9), everything)
    return cost / float(rollout.doubts[row]), used


def _refilled(population: Population, row: int, tests: list[int], rng: np.random.Generator) -> Population:
    outlook, names = population.outlook, population.menu.tests
    known = population.known.copy()
    known[tests] = True
    findings = dict(outlook.case.findings_by_name)
    for test in np.flatnonzero(known):
        variable = outlook.network[names[test]]
        findings[variable.name] = Finding.result(
            variable, variable.states[population.futures.results[test, row]]
        )
    count = min(population.count, 20 * THIN)
    posterior = Posterior(outlook.network, list(findings.values()), [(name,) for name in names])
    results = posterior.draw(names, np.zeros(count, dtype=np.intp), rng)
    return replace(population, futures=solve(outlook, results, np.ones(count)), known=known)
