"""The best policy on all the futures: the optimum, or else one step of rollout (Bertsekas et al. 1997)."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import product, starmap

import numpy as np

from workup.advice.criteria import CRITERIA
from workup.advice.method import PlanMethod, is_large_table, plan_method, rollout_ops
from workup.advice.objective import Score
from workup.advice.planning.belief_states import BeliefStateBatch
from workup.advice.planning.lookahead import BatchLookahead, CandidateTests
from workup.advice.planning.optimal_rounds import optimal_policy
from workup.advice.planning.optimum import Optimum
from workup.advice.planning.policies import GAINS, Policy, by_criterion, by_gain, entropy, gini, in_rounds
from workup.advice.planning.rollout import BasePolicy, Step, roll_out, roll_out_each
from workup.advice.planning.round_growth import GROWTHS, distinct_rounds, first_rounds
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.planning.tree import PolicyTree
from workup.advice.preposterior import Preposterior
from workup.model.arrays import Flags, Floats

FIRST_TESTS = 8
_BEST_ROUNDS = 6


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
    first: Step | None = None,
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
    rounds, programme = scenarios.objective.rounds, PlanMethod.DYNAMIC_PROGRAMMING
    if (method or plan_method(preposterior, scenarios.futures, rounds)) is programme:
        optimum = optimal_policy(scenarios)
        tree = roll_out(scenarios, candidates, optimum)
        return PolicyEvaluation(
            tree,
            optimum.scores(),
            lambda test: optimal_policy(scenarios, optimum.grid, test).least.total,
            optimum,
        )
    # Where rounds make the dynamic programme too large, that of one test at a time may still fit.
    fits = rounds and method is None and plan_method(preposterior, scenarios.futures) is programme
    alone = Optimum(scenarios) if fits else None
    tried = _by_score(scenarios, candidates, [alone] if alone else _greedy_policies(preposterior))
    trees = [tree for tree, _ in tried if not tree.given_up]
    policies = [policy for _, policy in tried[:2]]
    affordable = rollout_ops(preposterior, len(scenarios)) <= preposterior.limits.rollout_ops
    may_go_on = trees[0].first >= 0 or scenarios.objective.plan_decides
    if (affordable or every_first) and may_go_on and not alone:
        firsts = first_tests(scenarios, candidates, [tree.first for tree in trees])
        firsts = [test for test in firsts if every_first or scenarios.allowed[test]]
        for test, policy in product(firsts, policies[: 1 + affordable]):
            trees.append(grow(scenarios, candidates, policy, test))
    # Where the budget can end a work-up, planning again after each single result may make that rarer still.
    if rounds and may_go_on and (alone or not min(tree.score.rank for tree in trees)[0]):
        more, policies = _in_rounds(scenarios, candidates, tried[0], alone)
        trees += more
    trees.sort(key=lambda tree: tree.score.rank)
    best = next(tree for tree in trees if tree.first < 0 or scenarios.allowed[tree.first]).pruned()

    def without(test: int) -> float:
        others, rest = all_but(scenarios, candidates, test), tuple(t for t in best.first_round if t != test)
        firsts = [None, rest] if rounds and rest else [None]
        found = [
            grow(scenarios, others, policies[0], first).value for first in firsts if policies[0] is not alone
        ]
        return min([*found, Optimum(scenarios, alone.grid, test).least.total] if alone else found)

    scores = {test: tree.score for tree in reversed(trees) for test in tree.first_round}
    for test, score in alone.scores().items() if alone else ():
        scores[test] = min(score, scores.get(test, score), key=lambda one: one.rank)
    return PolicyEvaluation(best, scores, without)


def _by_score(
    scenarios: ScenarioSet, candidates: CandidateTests, policies: Iterable[Policy]
) -> list[tuple[PolicyTree, Policy]]:
    """Each policy with its tree, best first. A tree is given up once it is dearer than an earlier one."""
    tried: list[tuple[PolicyTree, Policy]] = []
    for policy in policies:
        limit = tried[0][0].value if tried else math.inf
        tried.append((grow(scenarios, candidates, policy, limit=limit), policy))
        tried.sort(key=lambda pair: pair[0].score.rank)
    return tried


def _in_rounds(
    scenarios: ScenarioSet,
    candidates: CandidateTests,
    single: tuple[PolicyTree, Policy],
    alone: Optimum | None,
) -> tuple[list[PolicyTree], list[Policy]]:
    """Trees with rounds, and the best policy of all. `single` is the best that does one test at a time."""
    objective, root = scenarios.objective, scenarios.root
    tried = _by_score(scenarios, candidates, starmap(in_rounds, product((gini, entropy), GROWTHS)))
    trees, policy = [tree for tree, _ in tried if not tree.given_up], tried[0][1]
    best_rounds = alone.best_rounds(_BEST_ROUNDS) if alone else []
    trees += [grow(scenarios, candidates, single[1], _step(order)) for order in best_rounds[:1]]

    def gains_after(rounds: Flags) -> Floats:
        gains = []
        for order in rounds:
            nodes = BeliefStateBatch.at_root(scenarios)
            for test in np.flatnonzero(order):
                nodes = nodes.children(np.full(len(nodes), test))[0]
            gains.append(nodes.masses @ GAINS[1](BatchLookahead(nodes, candidates)))
        return np.array(gains)

    orders = distinct_rounds([*best_rounds, *first_rounds(scenarios, gains_after)])
    least = min([*trees, single[0]], key=lambda tree: tree.score.rank)
    # A round that by itself costs more than a whole work-up cannot win, unless it meets the rule more often.
    ceiling = math.inf if least.score.shortfall else least.value
    steps = [
        _step(order)
        for order in orders
        if objective.totals(objective.round_ledgers(root, order[None]), 0.0)[0] < ceiling
    ]
    trees += [tree.pruned(keep_first=True) for tree in roll_out_each(scenarios, candidates, policy, steps)]
    return trees, [policy if tried[0][0].score.rank <= single[0].score.rank or alone else single[1]]


def _step(order: Flags) -> Step:
    return tuple(np.flatnonzero(order).tolist())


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
