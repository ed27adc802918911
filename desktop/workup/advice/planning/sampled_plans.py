"""Plans over a sample of futures, whose figures are estimates."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from workup.advice.intervals import Estimate
from workup.advice.objective import Score
from workup.advice.planning.budget_check import often_meets_rule
from workup.advice.planning.held_out import Evaluation, HeldOut
from workup.advice.planning.plan import Plan, plan_of, with_worth
from workup.advice.planning.rollout import no_tests
from workup.advice.planning.round_search import RoundSearch, rounds_can_help
from workup.advice.planning.sampled_search import SampledSearch
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.planning.tree import PolicyTree
from workup.model.arrays import Indices


def sampled_plan(
    scenarios: ScenarioSet, seed: int, ended: bool, advised_test: Callable[[Indices, bool], int]
) -> Plan:
    """The plan of one test at a time. `advised_test` plans again from a later state, as the advice would."""
    objective = scenarios.objective
    now = scenarios.preposterior.current.expected_loss * scenarios.rule.optional
    if (ended and not objective.rule.optional) or not (search := SampledSearch(scenarios)).equals:
        return plan_of(no_tests(scenarios), Evaluation(Estimate.roughly(now), np.zeros(3)), {})
    held_out, tree = HeldOut(scenarios, seed), search.tree(search.equals[0])
    gives_up = tree.hopeless and tree.pruned().first < 0
    if gives_up and not often_meets_rule(scenarios.preposterior, seed):
        return plan_of(tree.ending_at_once(), Evaluation(Estimate.roughly(0.0), np.zeros(3)), {})
    quick = Evaluation(Estimate.roughly(search.mean(tree)), tree.ledger)
    if objective.rule.optional:
        tree, quick = _worth_following(search, held_out)
    chosen = tree.first == search.equals[0] and len(search.equals) > 1
    equals = tuple(objective.tests[test] for test in search.equals if chosen)

    def value_of(other: PolicyTree, evaluation: Evaluation) -> float:
        """It differs from the chosen tree as it did on the futures that both met."""
        value = evaluation.value.value + search.mean(other) - search.mean(tree)
        return max(value, now) if tree.first < 0 else value

    def plan_from(followed: PolicyTree, evaluation: Evaluation) -> Plan:
        scores = {
            objective.tests[test]: Score(search.shortfall(other, tree), value_of(other, evaluation))
            for test, other in search.trees.items()
        }
        return plan_of(followed, evaluation, scores, equals=equals, beyond=held_out.continuation)

    def with_figures() -> Plan:
        followed, final = tree, quick
        if tree.first >= 0:
            followed = search.replanned(tree.first, advised_test)
            final = held_out.to_the_end(followed, scenarios.preposterior.limits.continuation_ops)
        return with_worth(plan_from(followed, final), lambda test: value_of(search.without(test), final))

    return replace(plan_from(tree, quick), with_figures=with_figures)


def plan_in_rounds(alone: Plan, scenarios: ScenarioSet, seed: int) -> Plan:
    """The plan with rounds on a sample. It starts from `alone`, which does one test at a time."""
    objective, now = scenarios.objective, scenarios.preposterior.current.expected_loss
    if not rounds_can_help(scenarios, alone.tree.tree):
        return alone
    search, stops = RoundSearch(scenarios, alone.tree.tree, seed), alone.tree.test is None
    if stops and not (search.order.sum() > 1 and search.evaluation.value.value < now):
        return alone

    def plan_from(evaluation: Evaluation, **more: Any) -> Plan:
        scores = {
            objective.tests[test]: score._replace(total=evaluation.value.value + score.total)
            for test, score in search.scores.items()
        }
        return plan_of(search.tree, evaluation, scores, beyond=search.continuation, **more)

    def with_figures() -> Plan:
        if len(plan.order_now) < 2:
            return plan_from(search.evaluation)
        other = alone.completed()
        evaluation = search.beside(Evaluation(other.value, np.array([other.cost, other.harm, other.takes])))
        return plan_from(evaluation, one_at_a_time=other)

    plan = plan_from(Evaluation(Estimate.roughly(search.total), search.ledger))
    return replace(plan, with_figures=cache(with_figures))


def _worth_following(search: SampledSearch, held_out: HeldOut) -> tuple[PolicyTree, Evaluation]:
    """Under `value`: the first plan that beats deciding now, or else the plan to decide now.

    It tries the search's best trees, then a single test, then a tree followed on past its end.
    """
    scenarios, step, tree = search.scenarios, search.step, search.tree(search.equals[0])
    now = scenarios.preposterior.current.expected_loss
    nothing = tree.ending_at_once(), Evaluation(Estimate.roughly(now), np.zeros(3))
    for chosen in dict.fromkeys([tree, min(map(search.tree, search.equals), key=search.mean)]):
        if chosen.pruned().first >= 0 and (evaluation := held_out.within(chosen)).value.value < now:
            return chosen, evaluation
    # One test that pays by itself does so exactly, whatever the sample says.
    alone = np.where(scenarios.allowed, step.net_values[0], 0)
    if alone.max() > 0:
        value, tree = now - float(alone.max()), search.tree(int(alone.argmax()))
        return tree, Evaluation(Estimate.roughly(value), tree.ledger)
    # Many weak tests can pay where no tree that a sample holds is deep enough to show it.
    ops = scenarios.preposterior.limits.continuation_ops
    if step.worth_going_on()[0] and (evaluation := held_out.to_the_end(tree, ops)).value.high < now:
        return tree, evaluation
    return nothing
