"""Plans of tests and repairs, where there are too many steps for the exact optimum."""

from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from workup.advice.intervals import Estimate
from workup.advice.limits import Limits
from workup.advice.objective import Objective, Score
from workup.advice.planning.continuation import InformedContinuation
from workup.advice.planning.held_out import Evaluation
from workup.advice.planning.plan import Branch, Plan, plan_of
from workup.advice.planning.repair_estimate import (
    before_replanning,
    cost_without_tests,
    estimated,
    top_of_tree,
)
from workup.advice.planning.repair_policy import RepairPolicy
from workup.advice.planning.repair_search import RepairSearch
from workup.advice.planning.repair_totals import TooWide
from workup.advice.planning.tree import PolicyTree
from workup.advice.sampling import Stream


def repair_plan(objective: Objective, limits: Limits, seed: int) -> Plan:
    """The plan from roll-outs of `RepairPolicy`. It has no `worth`, which would take a search per step."""
    search = RepairSearch(objective, limits)
    try:
        move, totals = search.first_move()
    except TooWide:
        return _wide_repair_plan(search.base, limits, seed)
    # The base policy's tree stands in until that of the advice is grown.
    quick = search.base_tree(move)

    @cache
    def with_figures() -> Plan:
        try:
            tree = search.tree(move)
            value = Estimate.exactly(tree.value)
        except TooWide:
            tree, value = quick, before_replanning(quick.value)
        plan = _with_totals(tree, Evaluation(value, tree.ledger), totals)
        if len(plan.order_now) < 2:
            return plan
        return replace(plan, one_at_a_time=repair_plan(objective.one_at_a_time(), limits, seed).completed())

    if quick.first < 0:
        return with_figures()
    evaluation = Evaluation(Estimate.roughly(totals[quick.first]), quick.ledger)
    return _with_totals(quick, evaluation, totals, with_figures=with_figures)


def _wide_repair_plan(policy: RepairPolicy, limits: Limits, seed: int) -> Plan:
    """Where repairs alone beat the last resort, the first step need not wait for the estimate."""
    tree, bound = top_of_tree(policy), cost_without_tests(policy)
    beyond = partial(InformedContinuation, policy)
    pays = bound < policy.give_up - policy.objective.tie

    @cache
    def with_figures() -> Plan:
        if tree.first >= 0:
            evaluation = estimated(policy, tree.first, limits, Stream.SEARCH.generator(seed))
            if pays or evaluation.value.value < policy.give_up:
                return _with_totals(tree, evaluation, {}, beyond=beyond)
        nothing = Evaluation(Estimate.exactly(policy.give_up), np.zeros(3))
        return _with_totals(tree.ending_at_once(), nothing, {}, beyond=beyond)

    if not pays:
        return with_figures()
    return _with_totals(
        tree, Evaluation(Estimate.roughly(bound), tree.ledger), {}, beyond=beyond, with_figures=with_figures
    )


def _with_totals(tree: PolicyTree, evaluation: Evaluation, totals: dict[int, float], **more: Any) -> Plan:
    """The plan that follows `tree`. `totals` gives the expected total with each other step first."""
    scores = {tree.objective.tests[step]: Score(0.0, total) for step, total in totals.items()}
    first = Branch(tree).order or filter(None, [Branch(tree).test])
    return plan_of(
        tree, evaluation, scores | dict.fromkeys(first, Score(0.0, evaluation.value.value)), **more
    )
