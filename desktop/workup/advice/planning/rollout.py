"""Follows a policy on every scenario at once, one level of its tree at a time."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workup.advice.planning.belief_states import LEAST_BEFORE, BeliefStateBatch, given_going_on
from workup.advice.planning.information_policy import InformationPolicy
from workup.advice.planning.lookahead import BatchLookahead, CandidateTests
from workup.advice.planning.policies import Policy, entropy
from workup.advice.planning.rounds_under_way import RoundsUnderWay
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.planning.tree import Level, PolicyTree
from workup.inference.cancelling import checkpoint
from workup.model.arrays import Flags, Floats, Indices

BasePolicy = Policy | InformationPolicy
"""One that counts over the scenarios and the candidates, or one that needs neither."""
Step = int | tuple[int, ...]
"""A test; or, where the objective has rounds, the tests of a round."""

MIN_SCENARIOS = 150
"""In fewer sampled futures, a greedy choice would follow the noise."""
_NEGLIGIBLE = 0.15
"""A branch that probably ends is grown all the same, down to this chance of going on."""
_ENTRIES_AT_ONCE = 1 << 21
_ROWS_AT_ONCE = 1 << 18


def roll_out(
    scenarios: ScenarioSet,
    candidates: CandidateTests,
    policy: BasePolicy,
    first: Step | None = None,
    limit: float = math.inf,
    overrule: Callable[[BeliefStateBatch], Mapping[int, Step]] | None = None,
) -> PolicyTree:
    """Grows the policy's tree. `first` is done first, whatever the policy says.

    Once the expected total passes `limit`, it gives up and the tree's value is infinite.

    Below the root, `overrule` gives the step of some nodes, or −1 to end there, in place of policy and rule.
    Without it, a sampled tree also grows below ends that are in doubt: see `Level.onward`.
    """
    root, given = BeliefStateBatch.at_root(scenarios), {} if first is None else {0: first}
    return PolicyTree(scenarios.objective, _levels(root, candidates, policy, given, limit, overrule))


def roll_out_each(
    scenarios: ScenarioSet, candidates: CandidateTests, policy: BasePolicy, firsts: Sequence[Step]
) -> Iterator[PolicyTree]:
    """`roll_out` from each first test. The trees grow together, since a level takes time however small."""
    for start in range(0, len(firsts), at_once := max(1, _ROWS_AT_ONCE // len(scenarios))):
        given = dict(enumerate(firsts[start : start + at_once]))
        levels = _levels(BeliefStateBatch.at_root(scenarios, len(given)), candidates, policy, given)
        yield from map(PolicyTree(scenarios.objective, levels).under, given)


def _levels(
    nodes: BeliefStateBatch,
    candidates: CandidateTests,
    policy: BasePolicy,
    given: Mapping[int, Step],
    limit: float = math.inf,
    overrule: Callable[[BeliefStateBatch], Mapping[int, Step]] | None = None,
) -> list[Level]:
    scenarios = nodes.scenarios
    objective, rule, sampled = scenarios.objective, scenarios.rule, not scenarios.futures.exact
    keys: Indices = np.zeros(len(nodes), dtype=np.intp)
    levels: list[Level] = []
    ended, smooth = 0.0, sampled and not (rule.optional or overrule)
    reach = np.maximum(nodes.going_on, LEAST_BEFORE) if smooth else np.ones(len(nodes))
    rounds = RoundsUnderWay.none(objective, nodes.states)
    while True:
        checkpoint()
        holds, few = rule.holds(nodes), nodes.counts < MIN_SCENARIOS if sampled else np.False_
        available = objective.available(nodes.states)
        if rule.optional:
            lightest = np.where(available, objective.burdens(nodes.states), math.inf)
            cheapest = rule.loss_per_cost * np.minimum(lightest.min(axis=1, initial=math.inf), 1e300)
            holds = holds | ~(nodes.information_value > cheapest)
        if levels:
            given = overrule(nodes) if overrule else {}
        tests, orders, free = rounds.next_tests(), np.zeros_like(rounds.awaited), ~rounds.inside
        for node, step in given.items():
            if free[node]:
                free[node], tests[node] = False, step[0] if isinstance(step, tuple) else step
                orders[node, list(step) if isinstance(step, tuple) else []] = True
        onward = given_going_on(nodes.going_on, reach) if smooth and levels else (~holds).astype(float)
        going = free & ~few & (onward * reach > _NEGLIGIBLE)
        if (chosen := _choose(nodes, going, candidates, policy)).ndim == 2:
            orders[going], chosen = chosen, np.where(chosen.any(axis=1), chosen.argmax(axis=1), -1)
        tests[going] = chosen
        could_go_on = free & available.any(axis=1) & sampled
        onward = np.where(could_go_on, onward, tests >= 0)
        unfinished = could_go_on & ~holds & (tests < 0)
        unclear, uncertainty = unfinished, np.zeros(len(nodes))
        if sampled:
            unclear = unfinished | (rule.unclear(nodes, nodes.counts) & free & bool(levels))
            uncertainty = nodes.information_value if rule.optional else decision_entropy(nodes)
        ledgers = rounds.ledgers
        totals = objective.totals(ledgers, rule.loss(nodes))
        if not objective.plan_decides and ended + totals @ (reach * nodes.masses) > limit:
            tests[:], totals[:] = -1, math.inf
        ended += (totals * reach * nodes.masses)[tests < 0].sum()
        taken = np.where(free & holds, -1, tests)
        shortfalls = np.zeros(len(nodes))
        if objective.can_fall_short:
            shortfalls[_has_tests_left(nodes) & ~holds & ~unfinished] = 1
            waiting = np.append(objective.pending, False)[taken]
            shortfalls[waiting | (~free & (taken >= 0) & bool(levels))] = math.inf
        orders = rounds.started(tests, orders)
        figures = ledgers, totals, shortfalls, unfinished, unclear, uncertainty, onward, orders, rounds.inside
        levels.append(Level(keys, nodes.masses, nodes.actions, taken, *figures))
        if (tests < 0).all():
            return levels
        nodes, keys = nodes.children(tests)
        parents = keys // objective.sizes.max()
        reach, rounds = (reach * onward)[parents], rounds.below(orders, parents, nodes.states)


def _has_tests_left(nodes: BeliefStateBatch) -> Flags:
    """Whether each node has a useful test that is not blocked, whatever the budget."""
    objective, futures = nodes.scenarios.objective, nodes.scenarios.futures
    left = objective.unblocked(nodes.states) & nodes.scenarios.useful
    if objective.needs and futures.exact:
        left &= objective.relevant(nodes.states)
    return np.asarray(left.any(axis=1))


def no_tests(scenarios: ScenarioSet) -> PolicyTree:
    none = CandidateTests(scenarios, np.zeros(0, dtype=np.intp))
    return roll_out(scenarios, none, lambda ahead: np.full(len(ahead.nodes), -1)).ending_at_once()


def decision_entropy(nodes: BeliefStateBatch) -> Floats:
    """The entropy of each node's final decision in a sample, in nats.

    It has a floor, because all of a node's futures may agree on a decision that is not the node's own.
    """
    floor = entropy(np.array([0.9, 0.1])).sum()
    return np.asarray(np.maximum(entropy(nodes.class_counts / nodes.counts[:, None]).sum(axis=1), floor))


def _choose(
    nodes: BeliefStateBatch, going: Flags, candidates: CandidateTests, policy: BasePolicy
) -> NDArray[Any]:
    """The test or the round of each node that is `going`, among all the objective's tests.

    It works on stretches of nodes, so that memory stays bounded however wide the tree grows.
    """
    if not (going.any() and len(candidates.tests)):
        return np.full(int(going.sum()), -1)
    if isinstance(policy, InformationPolicy):
        return policy.choose(nodes.states[going], nodes.posteriors[going], nodes.expected_loss[going]).tests
    entries = candidates.outcomes * max(nodes.scenarios.preposterior.losses.matrix.shape)
    stretch = (np.cumsum(going) - 1) // max(1, _ENTRIES_AT_ONCE // max(entries, 1))
    parts: list[NDArray[Any]] = []
    for number in range(stretch[-1] + 1):
        checkpoint()
        parts.append(policy(BatchLookahead(nodes.select(going & (stretch == number)), candidates)))
    if (chosen := np.concatenate(parts)).ndim == 1:
        return np.append(candidates.tests, -1).take(chosen)
    orders = np.zeros((len(chosen), nodes.states.shape[1]), dtype=bool)
    orders[:, candidates.tests] = chosen
    return orders
