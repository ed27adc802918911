"""Cost against mistakes: what the plan under the rule `value` does as the price of a mistake varies."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from workup.advice.futures import sample_futures
from workup.advice.method import futures_for_frontier, partial_results
from workup.advice.objective import Objective
from workup.advice.planning.lookahead import CandidateTests
from workup.advice.planning.optimal_rounds import optimal_policy
from workup.advice.planning.optimum import PartialResults
from workup.advice.planning.policies import GAINS, by_gain
from workup.advice.planning.rollout import roll_out
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.planning.tree import PolicyTree
from workup.advice.preposterior import Preposterior
from workup.advice.sampling import Stream
from workup.advice.stop_rules import ValueRule
from workup.evaluation.mistakes import mistake_table
from workup.evaluation.policy_results import FrontierPoint
from workup.evaluation.scoring import score
from workup.evaluation.simulation.enumerated import ground_truth, trajectories
from workup.model.arrays import significant
from workup.model.errors import TooLarge
from workup.model.losses import TIE

PRICES = 8
_DEAREST = 30
"""At the highest price, all tests together spare this many times what they cost."""


def frontier(preposterior: Preposterior) -> tuple[FrontierPoint, ...]:
    """By rising price. Empty with repairs, if no test can spare a mistake, or if the network is too wide."""
    if preposterior.case.setup.repairs or preposterior.cannot_change:
        return ()
    try:
        return tuple(_points(preposterior))
    except TooLarge:
        return ()


def _points(preposterior: Preposterior) -> Iterator[FrontierPoint]:
    case = preposterior.case
    futures = futures_for_frontier(preposterior, Stream.SEARCH.generator(case.seed))
    searched = judged = ScenarioSet.of(preposterior, futures)
    worst = mistake_table(case).worst
    if not (prices := _prices(searched, worst)):
        return
    if not futures.exact:
        held_out = sample_futures(preposterior, len(futures), Stream.EVALUATION.generator(case.seed))
        judged = ScenarioSet.of(preposterior, held_out)
    objectives = [Objective(case, preposterior.relevant_tests, ValueRule(worst / price)) for price in prices]
    priced = [replace(searched, objective=objective) for objective in objectives]
    states = partial_results(preposterior, futures, objectives[0].rounds) if futures.exact else None
    optimal = states is not None and states <= preposterior.limits.frontier_partial_results
    trees = _optimal_trees(priced) if optimal else _pruned_trees(priced)
    truth = ground_truth(judged)
    for price, tree in zip(prices, trees, strict=True):
        result = score(trajectories(tree, judged.futures.results), truth, tree.objective.rule)
        yield FrontierPoint(price, worst / price, optimal, result)


def _prices(scenarios: ScenarioSet, worst: float) -> list[float]:
    """Of the worst mistake, in equal ratios from where no test pays. The setup's own price is among them."""
    objective, setup = scenarios.objective, scenarios.objective.case.setup
    now = scenarios.futures.expected_losses[scenarios.preposterior.current.action]
    spared = float((now - scenarios.least_losses) @ scenarios.weights)
    if spared <= TIE * setup.losses.span:
        return []
    burdens = objective.burdens(objective.start)[0]
    burdens = burdens[burdens > 0] if burdens.any() else np.ones(1)
    spread = np.geomspace(burdens.min(), _DEAREST * burdens.sum(), PRICES) * worst / spared
    prices = [significant(price, 2) for price in spread]
    if setup.loss_per_cost:
        set_price = worst / setup.loss_per_cost
        prices[int(np.abs(np.log(spread / set_price)).argmin())] = set_price
    return sorted(set(prices))


def _optimal_trees(priced: list[ScenarioSet]) -> Iterator[PolicyTree]:
    grid = PartialResults(priced[0])
    for scenarios in priced:
        yield roll_out(scenarios, CandidateTests(scenarios), optimal_policy(scenarios, grid))


def _pruned_trees(priced: list[ScenarioSet]) -> Iterator[PolicyTree]:
    """One tree, grown at the highest price, and cut back to where going on pays at each."""
    tree = roll_out(priced[-1], CandidateTests(priced[-1]), by_gain(GAINS[0]))
    for objective in (scenarios.objective for scenarios in priced):
        levels = [
            level._replace(
                totals=objective.totals(level.ledgers, level.totals - tree.objective.totals(level.ledgers, 0))
            )
            for level in tree.levels
        ]
        yield PolicyTree(objective, levels).pruned()
