"""Following the advice where a plan on all futures is not optimal, and improves with each result."""

import heapq
from itertools import count

import numpy as np

from workup.advice.method import is_large_table, partial_results, rollout_ops
from workup.advice.planning.lookahead import BatchLookahead, CandidateTests
from workup.advice.planning.optimum import Optimum
from workup.advice.planning.policies import Policy
from workup.advice.planning.rollout import roll_out
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.planning.search import PolicyEvaluation, best_exact_policy
from workup.advice.planning.tree import PolicyTree
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Flags, Indices

_OVERHEAD = 300_000
"""What planning any branch takes, in the units of `rollout_ops`."""
_OVERHEAD_OF_A_LARGE_TABLE = 1_500_000


def replanned(scenarios: ScenarioSet, best: PolicyEvaluation, ranking: Policy | None = None) -> PolicyTree:
    """Plans again after each step, likeliest branches first. Past a limit, a branch keeps its last plan.

    `best` is the plan at the root. With a `ranking`, that picks the tests, and plans only say where to stop.
    """
    if best.optimum:
        return _advised(scenarios, best, ranking)
    preposterior, ticket, tests = scenarios.preposterior, count(), len(scenarios.objective.tests)
    ops_left = preposterior.limits.replanning_ops
    overhead = _OVERHEAD_OF_A_LARGE_TABLE if is_large_table(preposterior) else _OVERHEAD
    rounds = scenarios.objective.rounds
    # For each test and future, how many results are in when the test is ordered; −1 if it never is.
    starts = np.full((tests, len(scenarios)), -1, dtype=np.min_scalar_type(-tests - 1))
    waiting = [(-1.0, next(ticket), scenarios, np.arange(len(scenarios)), best)]
    while waiting:
        _, _, here, columns, best = heapq.heappop(waiting)
        tree, depth = _advised(here, best, ranking), int((here.root != NOT_DONE).sum())
        starts[np.ix_(here.root[0] == NOT_DONE, columns)] = -1
        ordered_at = np.full(len(here), depth)
        for below, (level, rows, node, _) in enumerate(tree.follow(here.futures.results), depth):
            ordered_at[rows[~level.inside[node]]] = below
            going = level.tests[node] >= 0
            starts[level.tests[node[going]], columns[rows[going]]] = ordered_at[rows[going]]
        if best.optimum or tree.first < 0 or rollout_ops(preposterior, len(here)) > ops_left:
            continue
        cells = np.unique(here.futures.results[tree.first_round], axis=1, return_inverse=True)[1].reshape(-1)
        chances = np.bincount(cells, scenarios.weights[columns])
        # A round has many joint results, so the limit can be reached among them.
        several = len(tree.first_round) > 1
        for cell in np.argsort(-chances, kind="stable") if several else range(len(chances)):
            if several and ops_left < 0:
                break
            branch = here.branch(rows := np.flatnonzero(cells == cell), tree.first_round)
            states = partial_results(preposterior, branch.futures, rounds)
            ops_left -= overhead + (states or rollout_ops(preposterior, len(rows)))
            chance = float(scenarios.weights[columns[rows]].sum())
            heapq.heappush(waiting, (-chance, next(ticket), branch, columns[rows], best_exact_policy(branch)))

    def recorded(ahead: BatchLookahead) -> Indices | Flags:
        nodes = ahead.nodes
        one_of_each = np.empty(len(nodes), dtype=np.intp)
        one_of_each[nodes.node] = nodes.rows
        orders: Flags = (starts[:, one_of_each] == (nodes.states != NOT_DONE).sum(axis=1)).T
        return orders if rounds else np.where(orders.any(axis=1), orders.argmax(axis=1), -1)

    return roll_out(scenarios, CandidateTests(scenarios), recorded)


def _advised(scenarios: ScenarioSet, best: PolicyEvaluation, ranking: Policy | None) -> PolicyTree:
    """A tree that starts with the advised test. If the plan is optimal, it follows the advice throughout."""
    if ranking is None or best.tree.first < 0:
        return best.tree
    candidates = CandidateTests(scenarios)
    if best.optimum:
        return roll_out(scenarios, candidates, _until_it_stops(best.optimum, ranking))
    tree = roll_out(scenarios, candidates, ranking)
    return tree.pruned(keep_first=tree.first >= 0)


def _until_it_stops(optimum: Optimum, ranking: Policy) -> Policy:
    return lambda ahead: np.where(optimum.goes_on(ahead), ranking(ahead), -1)
