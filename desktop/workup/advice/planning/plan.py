"""A plan for a case: what to do next, what that is expected to come to, and the whole strategy as a tree."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from itertools import compress
from typing import Any

import numpy as np

from workup.advice.decision import decide
from workup.advice.futures import sample_futures
from workup.advice.intervals import Estimate
from workup.advice.limits import Limits
from workup.advice.method import PlanMethod, are_few, futures_for_plan, listed_futures, partial_results
from workup.advice.objective import SAME_CHANCE, Objective, Score
from workup.advice.planning.budget_check import often_meets_rule
from workup.advice.planning.continuation import BeyondTheTree, InformedContinuation
from workup.advice.planning.held_out import Evaluation, HeldOut
from workup.advice.planning.information_policy import InformationPolicy, information_policy
from workup.advice.planning.optimal_rounds import optimal_policy
from workup.advice.planning.optimum import Optimum
from workup.advice.planning.posterior_search import PosteriorSearch
from workup.advice.planning.repair_estimate import (
    before_replanning,
    cost_without_tests,
    estimated,
    top_of_tree,
)
from workup.advice.planning.repair_policy import RepairPolicy
from workup.advice.planning.repair_search import RepairSearch
from workup.advice.planning.repair_totals import TooWide
from workup.advice.planning.replanning import replanned
from workup.advice.planning.rollout import no_tests
from workup.advice.planning.round_search import RoundSearch, rounds_can_help
from workup.advice.planning.sampled_search import SampledSearch
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.planning.search import best_exact_policy
from workup.advice.planning.tree import PolicyTree
from workup.advice.preposterior import Preposterior
from workup.advice.sampling import Stream
from workup.advice.sdp.compute import compute_sdp
from workup.advice.stop_rules import FixedRule
from workup.advice.stopping import stopping
from workup.casework.case import DEFAULT_FUTURES
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Indices, share_of, significant
from workup.model.findings import Finding

_MANY_TYPES = 10
_FUTURES_FOR_ROUNDS = 2000
"""Where the plan of one test at a time draws none."""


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


def make_plan(
    preposterior: Preposterior,
    futures: int | None,
    seed: int,
    method: PlanMethod | None = None,
    objective: Objective | None = None,
    ended: bool = False,
) -> Plan:
    """The policy that minimises the objective. Needs a relevant test.

    `ended` says that the stop rule holds already, which a plan's own sample might not show. The first
    test is final, but the figures may take longer: see `Plan.completed`.

    In the slides' selection example both tests cost 1. A negative S1 settles the case half of the time, and
    a negative S2 only 40% of the time; any other result calls for the second test:

    >>> import workup
    >>> costs = workup.assess(workup.open_case("example:slides-selection"), "plan").plan.costs
    >>> {test: round(cost, 6) for test, cost in costs.items()}
    {'S1': 1.5, 'S2': 1.6}
    """
    if objective is None:
        objective = (preposterior := preposterior.with_repairs).objective
    if isinstance(objective.rule, FixedRule):
        few = are_few(preposterior, len(objective.tests))
        if few and (whole := listed_futures(preposterior)) and partial_results(preposterior, whole):
            return _exact_plan(ScenarioSet.of(preposterior, whole, objective), method)
        return _repair_plan(objective, preposterior.limits, seed)
    if method is None and objective.rule.optional and (policy := _exact_policy(preposterior, objective)):
        if whole := listed_futures(preposterior):
            return _exact_plan(ScenarioSet.of(preposterior, whole, objective), method)
        if objective.rounds:
            alone = make_plan(preposterior, futures, seed, objective=objective.one_at_a_time())
            found = sample_futures(preposterior, _FUTURES_FOR_ROUNDS, Stream.SEARCH.generator(seed, 2))
            return _in_rounds(alone, ScenarioSet.of(preposterior, found, objective), seed)
        return _posterior_plan(PosteriorSearch(preposterior, policy, seed))
    gather = sample_futures if method is PlanMethod.SAMPLED_ROLLOUT else futures_for_plan
    found = gather(preposterior, futures or DEFAULT_FUTURES, Stream.SEARCH.generator(seed))
    scenarios = ScenarioSet.of(preposterior, found, objective)
    if found.exact:
        return _exact_plan(scenarios, method)
    if objective.rounds:
        return _in_rounds(_sampled_plan(scenarios.one_at_a_time(), futures, seed, ended), scenarios, seed)
    return _sampled_plan(scenarios, futures, seed, ended)


def _exact_policy(preposterior: Preposterior, objective: Objective) -> InformationPolicy | None:
    """For a table of many diagnoses, or a learned mixture of many patient types."""
    star = preposterior.star if preposterior.losses.sole_target else None
    if star and star.entries is not None and len(star.posterior) >= _MANY_TYPES:
        return InformationPolicy(objective, star)
    return information_policy(preposterior, objective)


def _exact_plan(scenarios: ScenarioSet, method: PlanMethod | None) -> Plan:
    best = best_exact_policy(scenarios, method, every_first=True)
    scores = {scenarios.objective.tests[test]: score for test, score in best.scores.items()}
    if best.optimum:
        others = [test for test in scenarios.preposterior.tests if test not in scores]
        scores |= _uninformative(scenarios, best.optimum, others)

    def plan_from(tree: PolicyTree, own: dict[str, Score]) -> Plan:
        evaluation = Evaluation(Estimate.exactly(tree.value), tree.ledger)
        return _plan(tree, evaluation, scores | own, optimal=bool(best.optimum))

    plan, improves = plan_from(best.tree, {}), not best.optimum and best.tree.first >= 0
    in_rounds = len(plan.order_now) > 1

    @cache
    def with_figures() -> Plan:
        # The prices compare roll-outs with each other, so they are taken before planning again.
        priced = _with_worth(plan, best.without)
        if in_rounds:
            priced = replace(priced, one_at_a_time=_exact_plan(scenarios.one_at_a_time(), method).completed())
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


def _posterior_plan(search: PosteriorSearch) -> Plan:
    tree, names = search.chosen.tree, search.chosen.tree.objective.tests
    scores = {names[test]: Score(0.0, one.total) for test, one in search.rollouts.items()}
    equals = tuple(names[test] for test in search.equals if len(search.equals) > 1)
    beyond = partial(InformedContinuation, search.policy)
    plan = _plan(tree, search.chosen.evaluation, scores, equals=equals, beyond=beyond)

    def with_figures() -> Plan:
        priced = [test for test in search.rollouts if tree.uses[test] or tree.objective.ask_first[test]]
        return _with_worth(plan, search.without(priced).__getitem__)

    return replace(plan, with_figures=cache(with_figures))


def _repair_plan(objective: Objective, limits: Limits, seed: int) -> Plan:
    """It gives no `worth`, which would take one more search for each step."""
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
        return replace(plan, one_at_a_time=_repair_plan(objective.one_at_a_time(), limits, seed).completed())

    if quick.first < 0:
        return with_figures()
    evaluation = Evaluation(_rough(totals[quick.first]), quick.ledger)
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
        tree, Evaluation(_rough(bound), tree.ledger), {}, beyond=beyond, with_figures=with_figures
    )


def _with_totals(tree: PolicyTree, evaluation: Evaluation, totals: dict[int, float], **more: Any) -> Plan:
    """`totals` are those of other first steps."""
    scores = {tree.objective.tests[step]: Score(0.0, total) for step, total in totals.items()}
    first = Branch(tree).order or filter(None, [Branch(tree).test])
    return _plan(tree, evaluation, scores | dict.fromkeys(first, Score(0.0, evaluation.value.value)), **more)


def _sampled_plan(scenarios: ScenarioSet, futures: int | None, seed: int, ended: bool) -> Plan:
    objective = scenarios.objective
    now = scenarios.preposterior.current.expected_loss * scenarios.rule.optional
    if (ended and not objective.rule.optional) or not (search := SampledSearch(scenarios)).equals:
        return _plan(no_tests(scenarios), Evaluation(_rough(now), np.zeros(3)), {})
    held_out, tree = HeldOut(scenarios, seed), search.tree(search.equals[0])
    gives_up = tree.hopeless and tree.pruned().first < 0
    if gives_up and not often_meets_rule(scenarios.preposterior, seed):
        return _plan(tree.ending_at_once(), Evaluation(_rough(0.0), np.zeros(3)), {})
    quick = Evaluation(_rough(search.mean(tree)), tree.ledger)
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
        return _plan(followed, evaluation, scores, equals=equals, beyond=held_out.continuation)

    def with_figures() -> Plan:
        followed, final = tree, quick
        if tree.first >= 0:
            followed = search.replanned(tree.first, partial(_advised_test, scenarios, futures, seed))
            final = held_out.to_the_end(followed, scenarios.preposterior.limits.continuation_ops)
        return _with_worth(plan_from(followed, final), lambda test: value_of(search.without(test), final))

    return replace(plan_from(tree, quick), with_figures=with_figures)


def _in_rounds(alone: Plan, scenarios: ScenarioSet, seed: int) -> Plan:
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
        return _plan(search.tree, evaluation, scores, beyond=search.continuation, **more)

    def with_figures() -> Plan:
        if len(plan.order_now) < 2:
            return plan_from(search.evaluation)
        other = alone.completed()
        evaluation = search.beside(Evaluation(other.value, np.array([other.cost, other.harm, other.takes])))
        return plan_from(evaluation, one_at_a_time=other)

    plan = plan_from(Evaluation(_rough(search.total), search.ledger))
    return replace(plan, with_figures=cache(with_figures))


def _advised_test(
    scenarios: ScenarioSet, futures: int | None, seed: int, state: Indices, may_hold: bool
) -> int:
    """The test that the advice would put first in this state; −1 if it would stop.

    The SDP is worked out only if the stop rule `may_hold`.
    """
    case, tests = scenarios.objective.case, scenarios.objective.tests
    done = (
        (case.setup.network[name], i) for name, i in zip(tests, state.tolist(), strict=True) if i != NOT_DONE
    )
    case = case.enter(*(Finding.result(test, test.states[result]) for test, result in done))
    preposterior = Preposterior(decide(case), scenarios.preposterior.limits)
    sdp = compute_sdp(preposterior, futures, seed) if may_hold else None
    if stopping(preposterior, sdp).reason is not None:
        return -1
    alone = None if scenarios.objective.rounds else preposterior.with_repairs.objective.one_at_a_time()
    test = make_plan(preposterior.with_repairs, futures, seed, objective=alone).tree.test
    return tests.index(test) if test in tests else -1


def _worth_following(search: SampledSearch, held_out: HeldOut) -> tuple[PolicyTree, Evaluation]:
    """Under `value`: the first plan that beats deciding now, or else the plan to decide now.

    It tries the search's best trees, then a single test, then a tree followed on past its end.
    """
    scenarios, step, tree = search.scenarios, search.step, search.tree(search.equals[0])
    now = scenarios.preposterior.current.expected_loss
    nothing = tree.ending_at_once(), Evaluation(_rough(now), np.zeros(3))
    for chosen in dict.fromkeys([tree, min(map(search.tree, search.equals), key=search.mean)]):
        if chosen.pruned().first >= 0 and (evaluation := held_out.within(chosen)).value.value < now:
            return chosen, evaluation
    # One test that pays by itself does so exactly, whatever the sample says.
    alone = np.where(scenarios.allowed, step.net_values[0], 0)
    if alone.max() > 0:
        value, tree = now - float(alone.max()), search.tree(int(alone.argmax()))
        return tree, Evaluation(_rough(value), tree.ledger)
    # Many weak tests can pay where no tree that a sample holds is deep enough to show it.
    ops = scenarios.preposterior.limits.continuation_ops
    if step.worth_going_on()[0] and (evaluation := held_out.to_the_end(tree, ops)).value.high < now:
        return tree, evaluation
    return nothing


def _rough(value: float) -> Estimate:
    return Estimate(value, value, value, exact=False)


def _plan(tree: PolicyTree, evaluation: Evaluation, scores: dict[str, Score], **more: Any) -> Plan:
    cost, harm, takes = np.maximum(evaluation.ledger, 0).tolist()
    costs = {test: score.total for test, score in scores.items()}
    shortfalls = {test: score.shortfall for test, score in scores.items()}
    return Plan(Branch(tree), evaluation.value, cost, harm, takes, costs, {}, shortfalls=shortfalls, **more)


def _with_worth(plan: Plan, without: Callable[[int], float]) -> Plan:
    """`without` gives the value if a test could not be done."""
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
