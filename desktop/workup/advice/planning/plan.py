"""A plan for a case: what to do next, what that is expected to come to, and the whole strategy as a tree."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from workup.advice.intervals import Estimate
from workup.advice.objective import SAME_CHANCE, Score
from workup.advice.planning.continuation import BeyondTheTree
from workup.advice.planning.held_out import Evaluation
from workup.advice.planning.tree import PolicyTree
from workup.model.arrays import share_of, significant


@dataclass(frozen=True, eq=False)
class Branch:
    """A node of a plan's tree. Those below it are made when they are asked for."""

    tree: PolicyTree
    depth: int = 0
    index: int = 0
    state: str = ""
    """The result that leads here; empty at the root."""
    chance: float = 1.0
    """Of that result, given those before it."""

    @property
    def test(self) -> str | None:
        """None where testing stops, or where the sample has too few futures to say."""
        test = self.tree.levels[self.depth].tests[self.index]
        return self.tree.objective.tests[test] if test >= 0 else None

    @property
    def order(self) -> tuple[str, ...]:
        """The round that starts here, in the setup's order. Empty inside a round, and for a test alone."""
        tests = tuple(compress(self.tree.objective.tests, self.tree.levels[self.depth].orders[self.index]))
        return tests if self.test and len(tests) > 1 else ()

    @property
    def unfinished(self) -> bool:
        return bool(self.tree.levels[self.depth].unfinished[self.index])

    @property
    def decision(self) -> str:
        action = int(self.tree.levels[self.depth].actions[self.index])
        return self.tree.objective.case.setup.losses.actions[action]

    @cached_property
    def branches(self) -> tuple["Branch", ...]:
        """One for each result that occurs in the plan's futures."""
        if self.test is None:
            return ()
        below, width = self.tree.levels[self.depth + 1], self.tree.width
        start, stop = np.searchsorted(below.keys, [self.index * width, (self.index + 1) * width]).tolist()
        states, masses = self.tree.objective.case.setup.network[self.test].states, below.masses[start:stop]
        return tuple(
            Branch(self.tree, self.depth + 1, start + i, states[key % width], share_of(masses, i))
            for i, key in enumerate(below.keys[start:stop].tolist())
        )


@dataclass(frozen=True, eq=False)
class Plan:
    tree: Branch
    value: Estimate
    """What it minimises: the expected cost, harm and waiting; under `fixed` with the last resort's cost, and
    under `value` the total, as a loss."""
    cost: float
    harm: float
    takes: float
    """Expected, like `cost` and `harm`: the minutes of all its rounds, one after another."""
    costs: dict[str, float]
    """The value with each test next, or in the next round, for those that were tried."""
    worth: dict[str, float]
    """Under `value` and `fixed`: the price at which doing each of them now ties with doing without it."""
    equals: tuple[str, ...] = ()
    """The best first tests, in a stable order, if the sample cannot tell several apart."""
    optimal: bool = False
    shortfalls: dict[str, float] = field(default_factory=dict)
    """With each test next, the chance that the budget ends the work-up. A sample's serve only for ranking."""
    with_figures: Callable[[], "Plan"] | None = None
    """Makes the complete plan. Until then there is no `worth`, and only an optimal plan's total is final."""
    beyond: Callable[[], BeyondTheTree] | None = None
    """Makes the policy that takes over where the tree cannot say what comes next."""
    one_at_a_time: "Plan | None" = None
    """Where a complete plan starts with a round of several tests: the best plan that has no rounds."""

    def completed(self) -> "Plan":
        return self.with_figures() if self.with_figures else self

    @property
    def order_now(self) -> tuple[str, ...]:
        """The first round, in the setup's order. Empty if the plan stops, or waits for pending tests."""
        first = self.tree.order or ([self.tree.test] if self.tree.test else [])
        return tuple(test for test in first if test not in self.tree.tree.objective.case.pending)

    @property
    def exact(self) -> bool:
        return self.value.exact

    @property
    def worth_it(self) -> bool:
        """False if it ends at once by choice: no tests pay, or none within the budget can meet the rule."""
        tree = self.tree.tree
        return tree.first >= 0 or not (tree.objective.rule.optional or tree.hopeless)

    @property
    def meets_rule(self) -> float | None:
        """The chance that the stop rule holds before the budget ends the work-up, if known exactly."""
        tree = self.tree.tree
        return 1 - min(tree.score.shortfall, 1.0) if self.exact and tree.objective.can_fall_short else None

    @property
    def limited_by_budget(self) -> bool:
        """Whether the budget ends some of its branches before the stop rule holds."""
        return self.shortfalls.get(self.tree.test or "", 0.0) > SAME_CHANCE

    def falls_short_more_often(self, test: str) -> bool:
        """Whether the budget is likelier to end the work-up after this test than after the plan's first."""
        own = self.shortfalls.get(self.tree.test or "", 1.0)
        return self.shortfalls.get(test, 0.0) > own + SAME_CHANCE

    def rank(self, test: str) -> tuple[float, float]:
        """A sort key for a test that was tried as the next one. Lower is better."""
        return Score(self.shortfalls.get(test, 0.0), significant(self.costs[test], 9)).rank


def plan_of(tree: PolicyTree, evaluation: Evaluation, scores: dict[str, Score], **more: Any) -> Plan:
    cost, harm, takes = np.maximum(evaluation.ledger, 0).tolist()
    costs = {test: score.total for test, score in scores.items()}
    shortfalls = {test: score.shortfall for test, score in scores.items()}
    return Plan(Branch(tree), evaluation.value, cost, harm, takes, costs, {}, shortfalls=shortfalls, **more)


def with_worth(plan: Plan, without: Callable[[int], float]) -> Plan:
    """The plan with its `worth` filled in. `without` gives the value if a test could not be done."""
    objective, value = plan.tree.tree.objective, plan.value.value
    if not (objective.rule.optional and (rate := objective.rule.loss_per_cost)):
        return plan
    otherwise = {}
    for test, name in enumerate(objective.tests):
        if name in plan.costs and objective.ask_first[test]:
            otherwise[name] = without(test)  # this can be lower, since it no longer holds up the others
        elif name in plan.costs and plan.tree.tree.uses[test]:
            otherwise[name] = max(value, without(test))
    gains = {name: (otherwise.get(name, value) - total) / rate for name, total in plan.costs.items()}
    prices = {name: objective.case.cost(name) + gain for name, gain in gains.items()}
    # A difference of two totals leaves rounding where the test is worth nothing.
    noise = objective.tie / rate
    return replace(plan, worth={name: price if price > noise else 0.0 for name, price in prices.items()})
