"""Where the stop rule's verdict goes against what is at stake."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from workup.advice.decision import CurrentDecision
from workup.advice.objective import Objective
from workup.advice.planning.making import make_plan
from workup.advice.preposterior import Preposterior
from workup.advice.ranking import Outcome, ScoredTest
from workup.advice.stop_rules import ValueRule, reaches
from workup.advice.stopping import Stopping, StopReason, could_pay
from workup.model.errors import TooLarge

_CLEARLY = 0.25
"""Tests are clearly worth more or less than they cost where the difference is this share of the cost."""
_RARE = 0.1
_NO_LONGER_RARE = 0.25


@dataclass(frozen=True)
class Stakes:
    """Expected totals of mistakes, cost, harm and waiting, in the unit of cost."""

    deciding_now: float
    testing_first: float
    test: str
    """The best one to start with."""
    exact: bool
    order_now: tuple[str, ...] = ()
    """If testing is worth it: the round that `testing_first` starts with. It holds `test`."""

    @property
    def worth_testing(self) -> bool:
        return self.testing_first < self.deciding_now


@dataclass(frozen=True)
class RareCondition:
    """A result that would make a rare condition a real possibility."""

    test: str
    outcome: Outcome


def contrary_stakes(
    preposterior: Preposterior, stopping: Stopping, futures: int | None, seed: int
) -> Stakes | None:
    """The totals of deciding and of testing, if the rule `value` would clearly give the other verdict."""
    rate, stops = preposterior.case.setup.loss_per_cost, stopping.reason is not None
    if not rate or preposterior.objective.rule.optional or stopping.joint_voi is None:
        return None
    objective = Objective(preposterior.case, preposterior.relevant_tests, ValueRule(rate))
    if not could_pay(objective, stopping.joint_voi) if stops else stopping.pending:
        return None
    with suppress(TooLarge):
        plan = make_plan(preposterior, futures, seed, objective=objective)
        now = preposterior.current.expected_loss / rate
        burden = plan.cost + plan.harm + preposterior.case.setup.waiting_cost(plan.takes)
        if stops and plan.tree.test and now - plan.value.high / rate > _CLEARLY * burden:
            return Stakes(now, plan.value.value / rate, plan.tree.test, plan.exact, plan.order_now)
        if not stops and not plan.tree.test and plan.costs:
            burdens = dict(zip(objective.tests, objective.burdens(objective.start)[0].tolist(), strict=True))
            tried = {name: total / rate for name, total in plan.costs.items() if name in burdens}
            if tried and all(total - now > _CLEARLY * burdens[name] for name, total in tried.items()):
                best = min(tried, key=tried.__getitem__)
                return Stakes(now, tried[best], best, plan.exact)
    return None


def rare_condition(
    current: CurrentDecision, stopping: Stopping, tests: Iterable[ScoredTest]
) -> RareCondition | None:
    """A result that would make a rare condition likely, though the case is settled against it.

    It is looked for only where mistakes have no price. Otherwise `contrary_stakes` applies.
    """
    setup, probability = current.case.setup, current.probabilities[current.query_condition]
    if stopping.reason is not StopReason.SETTLED or setup.loss_per_cost is not None:
        return None
    single = len(setup.weighed) == 1
    if not reaches(1 - probability if single else probability, 1 - _RARE):
        return None

    def after(outcome: Outcome) -> float:
        return outcome.probability if single else 1 - outcome.probability

    found = [
        (test, outcome)
        for test in tests
        for outcome in test.outcomes
        if reaches(after(outcome), _NO_LONGER_RARE) and not test.waits_for
    ]

    def rank(pair: tuple[ScoredTest, Outcome]) -> tuple[bool, float, float, str]:
        """A result that changes the decision matters most, and then the share of the cases that it finds."""
        test, outcome = pair
        return not outcome.changes_decision, -round(outcome.chance * after(outcome), 14), test.cost, test.name

    best = min(found, key=rank, default=None)
    return best and RareCondition(best[0].name, best[1])
