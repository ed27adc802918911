"""What makes one panel better than another."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from workup.cases.case import Case

SLACK = 1e-9
Tests = tuple[str, ...]
"""In the setup's order, so that a panel has one spelling."""


@dataclass(frozen=True)
class Goal:
    """The cheapest affordable panel that reaches the level, or that comes closest if none does."""

    case: Case
    budget: float = math.inf
    level: float = math.inf

    def affords(self, tests: Tests) -> bool:
        # Costs of 0.1 and 0.2 fit a budget of 0.3.
        return self.budget == math.inf or self.case.cost(*tests) <= self.budget * (1 + 1e-12)

    def met_by(self, esdp: float) -> bool:
        return esdp >= self.level - SLACK

    def best(self, esdps: Mapping[Tests, float]) -> Tests:
        affordable = {tests: esdp for tests, esdp in esdps.items() if self.affords(tests)}
        needed = min(self.level, max(affordable.values())) - SLACK
        costs = {tests: self.case.cost(*tests) for tests, esdp in affordable.items() if esdp >= needed}
        least = min(costs.values()) * (1 + 1e-12)
        cheapest = [tests for tests, cost in costs.items() if cost <= least]
        highest = max(max(esdps[tests] for tests in cheapest) - SLACK, needed)
        place = {test: index for index, test in enumerate(self.case.remaining)}
        return min(
            (tests for tests in cheapest if esdps[tests] >= highest),
            key=lambda tests: (len(tests), [place[test] for test in tests]),
        )
