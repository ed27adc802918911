"""Tests in order of gain per unit of cost, harm and waiting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workup.advice.criteria import CRITERIA, TIE_BREAK, Lookahead
from workup.advice.decision import CurrentDecision, decide
from workup.advice.objective import Objective, narrowed
from workup.advice.preposterior import Preposterior
from workup.advice.sdp.result import SdpResult
from workup.advice.stop_rules import Beliefs
from workup.inference.cancelling import checked
from workup.model.adjusted_cut_offs import placed_together
from workup.model.arrays import ALMOST_ONE, Flags, Floats, Indices
from workup.model.conditions import Condition
from workup.model.findings import Finding
from workup.model.repairs import FIXED

_ENTRIES_AT_ONCE = 1 << 18
_SAME_RATE = 1e-9
"""Rates within this share of each other tie, so that rounding never decides the order."""


@dataclass(frozen=True)
class Outcome:
    """One result of a test, before it is entered."""

    state: str
    chance: float
    """Exactly 1 if no other result is possible, and only then."""
    probability: float
    """Of the query condition, after this result."""
    decision: str
    changes_decision: bool


@dataclass(frozen=True)
class ScoredTest:
    name: str
    cost: float
    scores: Mapping[str, float]
    """Without those that need futures, where the SDP is missing, and for a repair."""
    gains: Mapping[str, float]
    """What ranks it: the score, except that expected SDP counts from the SDP now."""
    outcomes: tuple[Outcome, ...]
    """Only the results that can occur."""
    has_bearing: bool
    affordable: bool
    ask_first: bool
    harm: float
    takes: float
    waits_for: tuple[Condition, ...]
    """What it needs first. Empty if it can be done now."""
    waiting_cost: float = 0.0
    """Of waiting for it alone."""
    repair: bool = False

    @property
    def burden(self) -> float:
        """What its gain is weighed against."""
        return self.cost + self.harm + self.waiting_cost

    @property
    def chance_of_fixing(self) -> float:
        """0 for a test."""
        return sum((one.chance for one in self.outcomes if self.repair and one.state == FIXED), 0.0)

    @property
    def can_come_next(self) -> bool:
        """Whether it could help, can be done now and is within the budget."""
        return self.has_bearing and self.affordable and not self.waits_for

    def __repr__(self) -> str:
        return f"ScoredTest({self.name!r}, cost={self.cost:g})"


def scored_tests(preposterior: Preposterior, result: SdpResult | None) -> list[ScoredTest]:
    """The tests that can be ordered and the repairs that can be tried, in the setup's order."""
    gains = _gains(preposterior, result)
    if preposterior.with_repairs is not preposterior:
        gains = _gains(preposterior := preposterior.with_repairs, None) | gains
    current, objective = preposterior.current, Objective(preposterior.case, preposterior.tests)
    costs, affordable = objective.costs(objective.start), objective.affordable(objective.start)
    relevant = set(preposterior.relevant_tests)
    outcomes = _all_outcome_rows(preposterior, objective.sizes)
    return [
        scored_test(
            current,
            name,
            gains[name],
            result.sdp.value if result and not objective.repairs[index] else None,
            outcomes[preposterior.columns[name]],
            cost=costs.item(0, index),
            has_bearing=name in relevant,
            affordable=affordable.item(0, index),
        )
        for index, name in enumerate(preposterior.tests)
        if not objective.pending[index]
    ]


def scored_test(
    current: CurrentDecision,
    name: str,
    gains: dict[str, float],
    sdp: float | None,
    outcomes: Sequence[tuple[float, float, int]],
    cost: float,
    has_bearing: bool,
    affordable: bool,
) -> ScoredTest:
    """`outcomes` are its part of the `outcome_rows`."""
    setup = current.case.setup
    test = setup.test(name)
    return ScoredTest(
        name=name,
        cost=cost,
        scores=gains if sdp is None else gains | {"esdp": min(1.0, max(0.0, sdp + gains["esdp"]))},
        gains=gains,
        outcomes=_outcomes(current, name, outcomes),
        has_bearing=has_bearing,
        affordable=affordable,
        ask_first=test.ask_first,
        harm=test.harm,
        takes=test.takes,
        waits_for=current.case.waits_for(name),
        waiting_cost=setup.waiting_cost(test.takes),
        repair=setup.network[name].repair,
    )


def outcomes_of(current: CurrentDecision, variable: str) -> tuple[Outcome, ...]:
    """The outcomes of a variable that is not ranked, such as a pending test or one that a test needs."""
    sizes = np.array([current.case.setup.network.sizes[variable]])
    outcomes = _outcomes(current, variable, _all_outcome_rows(Preposterior(current, only=(variable,)), sizes))
    return tuple(_with_cut_offs_moved(current, variable, outcome) for outcome in outcomes)


def _with_cut_offs_moved(current: CurrentDecision, variable: str, outcome: Outcome) -> Outcome:
    """A result can move the cut-off of a value that is already entered, and so change that finding too."""
    case, network = current.case, current.case.setup.network
    findings = (*case.findings, Finding.result(network[variable], outcome.state))
    if variable in case.findings_by_name or placed_together(network, findings) == findings:
        return outcome
    after = decide(case.enter(findings[-1]))
    probability, changes = after.probabilities[current.query_condition], after.action != current.action
    return replace(outcome, probability=probability, decision=after.decision, changes_decision=changes)


def _outcomes(
    current: CurrentDecision, variable: str, rows: Sequence[tuple[float, float, int]]
) -> tuple[Outcome, ...]:
    setup = current.case.setup
    return tuple(
        Outcome(state, chance, probability, setup.losses.actions[action], action != current.action)
        for state, (chance, probability, action) in zip(setup.network[variable].states, rows, strict=True)
        if chance > 0
    )


def _all_outcome_rows(preposterior: Preposterior, sizes: Indices) -> list[tuple[float, float, int]]:
    after = preposterior.setup.probability(preposterior.current.query_condition, preposterior.beliefs)
    return outcome_rows(chances(preposterior, sizes), after, preposterior.actions)


def outcome_rows(chances: Floats, probabilities: Floats, actions: Indices) -> list[tuple[float, float, int]]:
    return list(zip(chances.tolist(), probabilities.tolist(), actions.tolist(), strict=True))


class _SomeTests(Beliefs):
    """A run of a preposterior's tests, as a `Lookahead` and its `FinalDecisions`."""

    def __init__(self, whole: Preposterior, tests: Sequence[str], result: SdpResult | None) -> None:
        starts = np.array([whole.columns[test].start for test in tests])
        columns = slice(starts[0], whole.columns[tests[-1]].stop)
        super().__init__(whole.setup, whole.beliefs[:, columns])
        self.belief_now, self.probabilities = whole.belief_now, whole.probabilities[columns]
        self.actions, self._starts = whole.actions[columns], starts - starts[0]
        self.expected_losses = whole.expected_losses[:, columns]
        if result:
            self.p_final_decision = result.p_final_decision
            self.p_decision_and_result = result.p_decision_and_result[:, columns]

    def per_test(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self._starts)


def _gains(preposterior: Preposterior, result: SdpResult | None) -> dict[str, dict[str, float]]:
    """Each test's gain by each criterion.

    They are worked out for a few tests at a time, so that with thousands of diagnoses the tables stay small.
    """
    tests = preposterior.tests
    gains: dict[str, list[float]] = {name: [] for name, one in CRITERIA.items() if result or one.gain}
    step = max(1, _ENTRIES_AT_ONCE * len(tests) // max(preposterior.beliefs.size, 1))
    for start in checked(range(0, len(tests), step)):
        some = _SomeTests(preposterior, tests[start : start + step], result)
        for name, values in gains.items():
            values += CRITERIA[name].gains(some, some).tolist()
    rows = zip(tests, *gains.values(), strict=True)
    return {test: dict(zip(gains, values, strict=True)) for test, *values in rows}


def chances(ahead: Lookahead, sizes: Indices) -> Floats:
    """Each `Outcome.chance`. `sizes` are the tests' numbers of states."""
    possible = np.sign(ahead.probabilities)
    alone = np.repeat(ahead.per_test(possible) == 1, sizes, axis=-1)
    return np.where(alone, possible, np.minimum(ahead.probabilities, ALMOST_ONE))


def ranked(
    tests: Sequence[ScoredTest], criterion: str, planned: Sequence[str] = ()
) -> tuple[ScoredTest, ...]:
    """`tests` come in the setup's order, which settles the last ties. The `planned` ones lead."""
    burdens = np.array([test.burden for test in tests])
    gains = [[test.gains[name] for test in tests] for name in (criterion, TIE_BREAK)]
    if any(test.repair for test in tests):
        # Once the cause is known no step has a gain, and only a repair that can fix it is of use.
        gains.append([test.chance_of_fixing for test in tests])
    order = _order_by_rates(np.array(gains), burdens)
    place = {name: index for index, name in enumerate(planned)}
    order = order[np.argsort([place.get(tests[i].name, len(place)) for i in order], kind="stable")]
    flags = np.array([(not t.waits_for, t.has_bearing, t.affordable, t.ask_first) for t in tests], dtype=bool)
    return tuple(tests[i] for i in usable_first(order, *flags.reshape(-1, 4).T))


def usable_first(
    order: Indices, unblocked: Flags, bearing: Flags, affordable: Flags, ask_first: Flags
) -> Indices:
    """Sorts an order of tests by these flags, of which the first counts most."""
    keys = [~np.take_along_axis(flags, order, -1) for flags in (ask_first, affordable, bearing, unblocked)]
    return np.take_along_axis(order, np.lexsort(keys), -1)


def order_by_rate(gains: Floats, tie_breaks: Floats, costs: Floats) -> Indices:
    """Test indices, best first: free tests with a gain, then by gain per cost, then tests with no gain.

    Ties are ordered by `tie_breaks` in the same way.
    """
    return _order_by_rates([gains, tie_breaks], costs)


def _order_by_rates(gains: Sequence[Floats] | Floats, costs: Floats) -> Indices:
    return np.lexsort([key for values in gains[::-1] for key in _sort_keys(values, costs)])


def best_by_rate(gains: Floats, costs: Floats, allowed: Flags) -> Flags:
    """The allowed tests that tie for first place in `order_by_rate`. All are shaped (states, tests)."""
    rates, free = _rates(gains, costs)
    allowed = narrowed(allowed, free)
    rates = np.where(allowed, rates, -1)
    return np.asarray(allowed & (rates >= rates.max(axis=1, keepdims=True) * (1 - _SAME_RATE)))


def _rates(gains: Floats, costs: Floats) -> tuple[Floats, Flags]:
    """Gain per cost, and which tests have a gain for nothing."""
    return np.maximum(gains, 0) / np.where(costs > 0, costs, 1), (costs == 0) & (gains > 0)


def _sort_keys(gains: Floats, costs: Floats) -> tuple[Indices, Flags]:
    rates, free = _rates(gains, costs)
    order = np.argsort(-rates)
    falling, tiers = np.take_along_axis(rates, order, -1), np.zeros(rates.shape, dtype=int)
    steps = np.cumsum(falling[..., 1:] < falling[..., :-1] * (1 - _SAME_RATE), axis=-1)
    np.put_along_axis(tiers, order[..., 1:], steps, -1)
    return tiers, ~free
