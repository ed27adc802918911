"""Weighted futures on which a policy can be followed with no further inference."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workup.advice.futures import Futures
from workup.advice.objective import Objective
from workup.advice.planning.branch_decisions import BranchDecisions
from workup.advice.preposterior import Preposterior
from workup.advice.stop_rules import FixedRule, StopRule
from workup.casework.case import DEFAULT_FUTURES
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Flags, Floats, Indices, pick


def results_of(results: Indices, tests: Indices, futures: Indices) -> Indices:
    """`results[tests, futures]`, several times quicker if the array is contiguous."""
    if not results.flags.c_contiguous:
        return results[tests, futures]
    return pick(results.reshape(-1), tests * results.shape[1] + futures)


@dataclass(frozen=True, eq=False)
class ScenarioSet:
    preposterior: Preposterior
    objective: Objective
    futures: Futures
    """If they are sampled, each weighs the same."""
    root: Indices
    """The state that they all extend, shaped (1, tests)."""

    @classmethod
    def of(
        cls, preposterior: Preposterior, futures: Futures, objective: Objective | None = None
    ) -> "ScenarioSet":
        objective = objective or preposterior.objective
        return cls(preposterior, objective, futures, objective.start)

    def __len__(self) -> int:
        return len(self.futures)

    @cached_property
    def weights(self) -> Floats:
        return np.asarray(self.futures.weights / self.futures.weights.sum())

    @cached_property
    def rule(self) -> StopRule:
        advised_on = self.objective.case.futures or DEFAULT_FUTURES << self.preposterior.limits.doublings
        return self.objective.rule if self.futures.exact else self.objective.rule.on_sample(advised_on)

    @cached_property
    def finals(self) -> BranchDecisions:
        return BranchDecisions(self.preposterior, self.objective, self.futures)

    @cached_property
    def leaders(self) -> Floats:
        """`Setup.leaders` in each scenario."""
        return self.objective.case.setup.weighed_probabilities(self.futures.beliefs)

    @cached_property
    def least_losses(self) -> Floats:
        """The loss in each scenario once every step is done."""
        if isinstance(self.rule, FixedRule):
            return np.where(self.objective.fixed(self.futures.results.T), 0.0, self.rule.give_up)
        return np.asarray(self.futures.expected_losses.min(axis=0))

    @cached_property
    def useful(self) -> Flags:
        """The tests still to be done that can show more than one result, or are `Objective.required`."""
        return np.asarray((self.futures.varying | self.objective.required) & (self.root[0] == NOT_DONE))

    @cached_property
    def allowed(self) -> Flags:
        """The tests that may come first."""
        return np.asarray(self.objective.allowed(self.root, self.useful)[0])

    def one_at_a_time(self) -> "ScenarioSet":
        return replace(self, objective=self.objective.one_at_a_time())

    def branch(self, rows: Indices, tests: list[int]) -> "ScenarioSet":
        """The scenarios `rows`, which must share the results of `tests`, with those added to their root."""
        root = self.root.copy()
        root[0, tests] = self.futures.results[tests, rows[0]]
        return replace(self, futures=self.futures.take(rows), root=root)
