"""Exact results, where every future can be enumerated and weighted by its probability."""

import heapq
from functools import cached_property
from itertools import count

import numpy as np

from workup.advice.criteria import PLAN
from workup.advice.method import partial_results, rollout_ops
from workup.advice.objective import COST
from workup.advice.planning.lookahead import BatchLookahead, CandidateTests
from workup.advice.planning.optimum import Optimum
from workup.advice.planning.policies import by_criterion
from workup.advice.planning.rollout import roll_out
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.planning.search import best_exact_policy, grow
from workup.advice.planning.tree import PolicyTree
from workup.advice.simulation.results import Cohort, PolicyResult, Trajectory
from workup.advice.simulation.summary import summarise
from workup.advice.simulation.truth import probability_of_being_right
from workup.model.arrays import Indices

_OVERHEAD = 300_000
"""What planning any branch takes, in the units of `rollout_ops`."""


def cohort_of(scenarios: ScenarioSet) -> Cohort:
    case, futures = scenarios.objective.case, scenarios.futures
    rightness = probability_of_being_right(case.setup, futures.beliefs)
    return Cohort(
        case, futures.actions, futures.beliefs, rightness, scenarios.weights if futures.exact else None
    )


def trajectories(tree: PolicyTree, results: Indices, cases: Indices | None = None) -> list[Trajectory]:
    """Of the futures with these results. `cases` are their numbers, if they are not all."""
    in_setup = np.array([*(tree.objective.case.setup.places[name] for name in tree.objective.tests), -1])
    return [
        Trajectory(
            rows if cases is None else cases[rows],
            level.actions[node],
            level.ledgers[node, COST],
            np.where(ends, -1, in_setup[level.tests[node]]),
        )
        for level, rows, node, ends in tree.follow(results)
    ]


class ExactSimulation:
    def __init__(self, scenarios: ScenarioSet) -> None:
        self.scenarios, self.cohort = scenarios, cohort_of(scenarios)

    def run(self, criterion: str) -> PolicyResult:
        if criterion == PLAN:
            return summarise(self._replanned(), self.cohort)
        return summarise(trajectories(self._tree(criterion), self.scenarios.futures.results), self.cohort)

    def _tree(self, criterion: str) -> PolicyTree:
        """The criterion ranks, and the optimum says where to stop. Without one, it stops where it pays to."""
        policy, candidates, optimum = by_criterion(criterion), CandidateTests(self.scenarios), self._optimum
        if optimum is None:
            return grow(self.scenarios, candidates, policy)

        def until_it_stops(ahead: BatchLookahead) -> Indices:
            return np.where(optimum(ahead) < 0, -1, policy(ahead))

        return roll_out(self.scenarios, candidates, until_it_stops)

    @cached_property
    def _optimum(self) -> Optimum | None:
        scenarios = self.scenarios
        fits = scenarios.objective.plan_decides and partial_results(scenarios.preposterior, scenarios.futures)
        return Optimum(scenarios) if fits else None

    def _replanned(self) -> list[Trajectory]:
        """Plans again after each result, likeliest branches first. Past a limit, a branch keeps its plan."""
        scenarios, preposterior, ticket = self.scenarios, self.scenarios.preposterior, count()
        ops_left = preposterior.limits.replanning_ops
        taken: list[Trajectory] = []
        waiting = [(-1.0, next(ticket), scenarios, np.arange(len(scenarios)), best_exact_policy(scenarios))]
        while waiting:
            _, _, here, cases, best = heapq.heappop(waiting)
            steps, first = trajectories(best.tree, here.futures.results, cases), best.tree.first
            if best.optimum or first < 0 or rollout_ops(preposterior, len(here)) > ops_left:
                taken += steps
                continue
            taken.append(steps[0])
            results, as_planned = here.futures.results[first], best.tree.totals(here.futures.results)
            for result in np.unique(results):
                rows = np.flatnonzero(results == result)
                branch = here.branch(rows, first)
                ops_left -= _OVERHEAD + (
                    partial_results(preposterior, branch.futures) or rollout_ops(preposterior, len(rows))
                )
                again = best_exact_policy(branch)
                if again.tree.value <= as_planned[rows] @ branch.weights + 1e-9:
                    probability = float(scenarios.weights[cases[rows]].sum())
                    heapq.heappush(waiting, (-probability, next(ticket), branch, cases[rows], again))
                else:
                    taken += [step.of(cases[rows]) for step in steps[1:]]
        return taken
