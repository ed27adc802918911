"""Exact results, where every future can be enumerated and weighted by its probability."""

from functools import cached_property

import numpy as np

from workup.advice.criteria import PLAN
from workup.advice.objective import COST, MINUTES
from workup.advice.planning.lookahead import CandidateTests
from workup.advice.planning.policies import by_criterion
from workup.advice.planning.replanning import replanned
from workup.advice.planning.rollout import roll_out
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.planning.search import PolicyEvaluation, best_exact_policy
from workup.advice.planning.tree import PolicyTree
from workup.evaluation.diagnoses import probability_of_being_right
from workup.evaluation.policy_results import PolicyResult
from workup.evaluation.scoring import GroundTruth, Trajectory, score
from workup.evaluation.weighting import Weights
from workup.model.arrays import Indices


def ground_truth(scenarios: ScenarioSet) -> GroundTruth:
    case, futures = scenarios.objective.case, scenarios.futures
    rightness = probability_of_being_right(case.setup, futures.beliefs)
    weights = (
        Weights(scenarios.weights, exact=True) if futures.exact else Weights(np.ones(len(futures.actions)))
    )
    return GroundTruth(case, futures.actions, futures.beliefs, rightness, weights)


def trajectories(tree: PolicyTree, results: Indices) -> list[Trajectory]:
    """Of the futures with these results."""
    in_setup = np.array([*(tree.objective.case.setup.places[name] for name in tree.objective.tests), -1])
    return [
        Trajectory(
            rows,
            level.actions[node],
            level.ledgers[node, COST],
            level.ledgers[node, MINUTES],
            np.where(ends, -1, in_setup[level.tests[node]]),
            ~level.inside[node],
            np.zeros(len(rows), dtype=bool),
        )
        for level, rows, node, ends in tree.follow(results)
    ]


class ExactSimulation:
    def __init__(self, scenarios: ScenarioSet) -> None:
        self.scenarios, self._truth = scenarios, ground_truth(scenarios)

    def run(self, criterion: str) -> PolicyResult:
        scenarios, ranking = self.scenarios, None if criterion == PLAN else by_criterion(criterion)
        if ranking and not scenarios.objective.plan_decides:
            tree = roll_out(scenarios, CandidateTests(scenarios), ranking)
        else:
            tree = replanned(scenarios, self._best, ranking)
        return score(trajectories(tree, scenarios.futures.results), self._truth)

    @cached_property
    def _best(self) -> PolicyEvaluation:
        return best_exact_policy(self.scenarios)
