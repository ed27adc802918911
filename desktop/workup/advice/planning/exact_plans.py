"""Plans over futures that can all be listed, whose figures are exact."""

from dataclasses import replace
from functools import cache

import numpy as np

from workup.advice.intervals import Estimate
from workup.advice.method import PlanMethod
from workup.advice.objective import Objective, Score
from workup.advice.planning.held_out import Evaluation
from workup.advice.planning.optimal_rounds import optimal_policy
from workup.advice.planning.optimum import Optimum
from workup.advice.planning.plan import Plan, plan_of, with_worth
from workup.advice.planning.replanning import replanned
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.planning.search import best_exact_policy
from workup.advice.planning.tree import PolicyTree


def exact_plan(scenarios: ScenarioSet, method: PlanMethod | None) -> Plan:
    best = best_exact_policy(scenarios, method, every_first=True)
    scores = {scenarios.objective.tests[test]: score for test, score in best.scores.items()}
    if best.optimum:
        others = [test for test in scenarios.preposterior.tests if test not in scores]
        scores |= _uninformative(scenarios, best.optimum, others)

    def plan_from(tree: PolicyTree, own: dict[str, Score]) -> Plan:
        evaluation = Evaluation(Estimate.exactly(tree.value), tree.ledger)
        return plan_of(tree, evaluation, scores | own, optimal=bool(best.optimum))

    plan, improves = plan_from(best.tree, {}), not best.optimum and best.tree.first >= 0
    in_rounds = len(plan.order_now) > 1

    @cache
    def with_figures() -> Plan:
        # The prices compare roll-outs with each other, so they are taken before planning again.
        priced = with_worth(plan, best.without)
        if in_rounds:
            priced = replace(priced, one_at_a_time=exact_plan(scenarios.one_at_a_time(), method).completed())
        if not improves:
            return priced
        tree = replanned(scenarios, best)
        final = plan_from(tree, {scenarios.objective.tests[test]: tree.score for test in tree.first_round})
        return replace(final, worth=priced.worth, one_at_a_time=priced.one_at_a_time)

    return replace(
        plan, with_figures=with_figures if improves or in_rounds or scenarios.rule.optional else None
    )


def _uninformative(scenarios: ScenarioSet, optimum: Optimum, tests: list[str]) -> dict[str, Score]:
    """The scores of tests that can tell nothing. Each adds its burden, and may pay a shared cost."""
    objective = Objective(scenarios.objective.case, tests, scenarios.objective.rule)
    case, rule = objective.case, objective.rule
    onward, scores = {("", 0.0): optimum.least}, {}
    for index in np.flatnonzero(objective.available(objective.start)):
        test = case.setup.test(tests[index])
        effect = test.shares, 0.0 if case.setup.stop.budget is None else case.cost(test.name)
        if effect not in onward:
            paid = Objective(
                case.with_pending(test.name), scenarios.objective.tests, rule, scenarios.objective.rounds
            )
            onward[effect] = optimal_policy(replace(scenarios, objective=paid), optimum.grid).least
        step = rule.loss_per_cost * float(objective.burdens(objective.start)[0, index])
        scores[test.name] = onward[effect]._replace(total=step + onward[effect].total)
    return scores
