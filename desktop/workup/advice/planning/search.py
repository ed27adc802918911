"""The best policy on all the futures: the optimum, or else one step of rollout (Bertsekas et al. 1997)."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import product

import numpy as np

from workup.advice.criteria import CRITERIA
from workup.advice.method import PlanMethod, is_large_table, plan_method, rollout_ops
from workup.advice.objective import Score
from workup.advice.planning.belief_states import BeliefStateBatch
from workup.advice.planning.lookahead import BatchLookahead, CandidateTests
from workup.advice.planning.optimal_rounds import optimal_policy
from workup.advice.planning.optimum import Optimum
from workup.advice.planning.policies import GAINS, Policy, by_criterion, by_gain
from workup.advice.planning.rollout import BasePolicy, roll_out
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.planning.tree import PolicyTree
from workup.advice.preposterior import Preposterior

FIRST_TESTS = 8


@dataclass(frozen=True, eq=False)
class PolicyEvaluation:
    tree: PolicyTree
    scores: dict[int, Score]
    """With each test next, for those that were tried."""
    without: Callable[[int], float]
    """The expected total if a test could not be done."""
    optimum: Optimum | None = None


def grow(
    scenarios: ScenarioSet,
    candidates: CandidateTests,
    policy: BasePolicy,
    first: int | None = None,
    limit: float = math.inf,
) -> PolicyTree:
    """The policy's tree, cut back to where going on helps if the objective leaves that open."""
    return roll_out(scenarios, candidates, policy, first, limit).pruned(keep_first=first is not None)


def all_but(scenarios: ScenarioSet, candidates: CandidateTests, test: int) -> CandidateTests:
    return CandidateTests(scenarios, candidates.tests[candidates.tests != test])


def best_exact_policy(
    scenarios: ScenarioSet, method: PlanMethod | None = None, every_first: bool = False
) -> PolicyEvaluation:
    """The optimal policy if it can be had, and otherwise the cheapest roll-out of any greedy policy.

    With `every_first`, tests that may not come first get a score too.
    """
    preposterior, candidates = scenarios.preposterior, CandidateTests(scenarios)
    if (method or plan_method(preposterior, scenarios.futures)) is PlanMethod.DYNAMIC_PROGRAMMING:
        optimum = optimal_policy(scenarios)
        tree = roll_out(scenarios, candidates, optimum)
        return PolicyEvaluation(
            tree,
            optimum.scores(),
            lambda test: optimal_policy(scenarios, optimum.grid, test).least.total,
            optimum,
        )
    tried: list[tuple[PolicyTree, Policy]] = []
    for policy in _greedy_policies(preposterior):
        limit = tried[0][0].value if tried else math.inf
        tried.append((grow(scenarios, candidates, policy, limit=limit), policy))
        tried.sort(key=lambda pair: pair[0].score.rank)
    trees = [tree for tree, _ in tried if not tree.given_up]
    policies = [policy for _, policy in tried[:2]]
    affordable = rollout_ops(preposterior, len(scenarios)) <= preposterior.limits.rollout_ops
    if (affordable or every_first) and (trees[0].first >= 0 or scenarios.objective.plan_decides):
        firsts = first_tests(scenarios, candidates, [tree.first for tree in trees])
        firsts = [test for test in firsts if every_first or scenarios.allowed[test]]
        for test, policy in product(firsts, policies[: 1 + affordable]):
            trees.append(grow(scenarios, candidates, policy, test))
    trees.sort(key=lambda tree: tree.score.rank)
    best = next(tree for tree in trees if tree.first < 0 or scenarios.allowed[tree.first]).pruned()

    def without(test: int) -> float:
        return grow(scenarios, all_but(scenarios, candidates, test), policies[0]).value

    return PolicyEvaluation(
        best, {tree.first: tree.score for tree in reversed(trees) if tree.first >= 0}, without
    )


def _greedy_policies(preposterior: Preposterior) -> list[Policy]:
    # The first two gains need only the final decisions that occur in a node.
    gains = GAINS[:2] if is_large_table(preposterior) else GAINS
    return [*map(by_gain, gains), *map(by_criterion, CRITERIA)]


def first_tests(scenarios: ScenarioSet, candidates: CandidateTests, favourites: Iterable[int]) -> list[int]:
    """The tests to try as the first: the favourites, and then the best by gain per burden.

    Those alternate with the best by a rate in which the burden counts less. Tests that are allowed to come
    first are listed first.
    """
    objective, ahead = scenarios.objective, BatchLookahead(BeliefStateBatch.at_root(scenarios), candidates)
    gains, burdens = ahead.with_unlocked(np.maximum(GAINS[0](ahead), 0))
    # Within a budget, the test that tells most may be the only one that can meet the rule.
    powers = (1, 0.5, 0) if objective.can_fall_short else (1, 0.5)
    rates = (gains[0] / np.maximum(burdens[0], 1e-9) ** power for power in powers)
    orders = [candidates.tests[np.argsort(-rate, kind="stable")] for rate in rates]
    possible = objective.available(scenarios.root)[0] & scenarios.useful
    ordered = dict.fromkeys([*favourites, *np.ravel(orders, order="F").tolist()])
    firsts = (test for test in ordered if test >= 0 and possible[test])
    return sorted(firsts, key=lambda test: not scenarios.allowed[test])[:FIRST_TESTS]
