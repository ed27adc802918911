"""What makes one panel better than another."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from workup.advice.objective import within
from workup.advice.stop_rules import reaches
from workup.casework.case import Case

SLACK = 1e-9
"""Expected SDPs this close count as equal."""
Tests = tuple[str, ...]
"""In the setup's order, so that a panel has one spelling."""


@dataclass(frozen=True)
class Goal:
    """The cheapest affordable panel that reaches the level, or that comes closest if none does."""

    case: Case
    budget: float = math.inf
    level: float = math.inf
    _costs: dict[Tests, float] = field(default_factory=dict, repr=False, compare=False)

    def cost(self, tests: Tests) -> float:
        if tests not in self._costs:
            self._costs[tests] = self.case.cost(*tests)
        return self._costs[tests]

    def with_waiting(self, tests: Tests) -> float:
        """What "cheapest" goes by. A budget limits the cost alone, as it does in a plan."""
        setup = self.case.setup
        return self.cost(tests) + (setup.waiting_cost(setup.minutes(tests)) if setup.prices_waiting else 0.0)

    def affords(self, tests: Tests) -> bool:
        return self.budget == math.inf or bool(within(self.cost(tests), self.budget))

    def met_by(self, esdp: float) -> bool:
        return bool(reaches(esdp, self.level))

    def contenders(self, esdps: Mapping[Tests, float]) -> dict[Tests, float]:
        """The panels that could still become the best as more are added."""
        affordable = {tests: esdp for tests, esdp in esdps.items() if self.affords(tests)}
        needed = min(self.level, max(affordable.values())) - SLACK
        return {tests: esdp for tests, esdp in affordable.items() if esdp >= needed}

    def best(self, esdps: Mapping[Tests, float]) -> Tests:
        costs = {tests: self.with_waiting(tests) for tests in self.contenders(esdps)}
        least = min(costs.values())
        cheapest = [tests for tests, cost in costs.items() if within(cost, least)]
        highest = max(esdps[tests] for tests in cheapest) - SLACK
        best = [tests for tests in cheapest if esdps[tests] >= highest]
        if len(best) == 1:
            return best[0]
        setup = self.case.setup

        def tie_break(tests: Tests) -> tuple[float, int, list[int]]:
            harm = math.fsum(setup.test(test).harm for test in tests)
            return harm, len(tests), [setup.places[test] for test in tests]

        return min(best, key=tie_break)
