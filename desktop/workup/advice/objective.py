"""The objective: which tests are allowed, what a step costs, when a branch ends and what is lost there.

Ranking, stopping, plans, panels and simulation all ask it. A *state* is a row of results, one for each of the
objective's tests: the index of a state, or `NOT_DONE`. Methods take states shaped (n, tests). A repair
counts as a test. *Orders* are flags of that shape: the tests that are ordered together, as a round.
"""

from collections.abc import Container, Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from workup.advice.stop_rules import FixedRule, StopRule, stop_rule
from workup.casework.case import Case
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Flags, Floats, Indices
from workup.model.conditions import Condition
from workup.model.losses import TIE
from workup.model.repairs import FIXED, RESULTS

COST, HARM, MINUTES = range(3)
SAME_CHANCE = 1e-9
"""Chances of falling short that differ by less are equal."""
_BUDGET_SLACK = 1e-9


class Score(NamedTuple):
    """How good a policy is. Lower is better, and `shortfall` counts before `total`."""

    shortfall: float
    """The chance that the budget ends a work-up before the stop rule holds."""
    total: float

    @property
    def rank(self) -> tuple[float, float]:
        """A sort key. The chance of a shortfall is rounded, so that noise in it never outweighs the total."""
        return round(self.shortfall / SAME_CHANCE), self.total


class _Need(NamedTuple):
    test: int
    first: int | None
    """The test that it needs; None if no plan can get that finding."""
    met: Flags
    """Whether each result of `first` meets the need. The last entry is for `NOT_DONE`."""


def within(cost: Floats | float, budget: float | None) -> Flags:
    """Whether the cost fits the budget, with slack so that 0.1 and 0.2 fit a budget of 0.3."""
    return np.asarray(cost) <= (np.inf if budget is None else budget * (1 + _BUDGET_SLACK))


def narrowed(allowed: Flags, preferred: Flags) -> Flags:
    """In each row, the allowed tests that are preferred; all the allowed ones if none is."""
    both = allowed & preferred
    return np.where(both.any(axis=-1, keepdims=True), both, allowed)


def _unmet_needs(case: Case, test: str, planned: Container[str]) -> Iterator[Condition]:
    """The test's unmet needs, and those of each prerequisite that is not `planned`.

    Whatever rules out such a prerequisite also rules out the test.
    """
    for need in case.waits_for(test):
        yield need
        if need.variable not in planned:
            yield from _unmet_needs(case, need.variable, planned)


class Objective:
    def __init__(
        self, case: Case, tests: Sequence[str], rule: StopRule | None = None, rounds: bool = True
    ) -> None:
        """Without `rounds`, tests are done one at a time even if waiting has a price."""
        self.case, self.tests = case, tests
        setup, listed = case.setup, [case.setup.test(name) for name in tests]
        self.rule = rule or stop_rule(setup)
        self.tie = TIE * (self.rule.give_up if isinstance(self.rule, FixedRule) else setup.losses.span)
        """Where the rule is optional, going on must lower the total by more than this."""
        self.waiting = setup.waiting_cost(1) if setup.prices_waiting else 0.0
        """The price of a minute."""
        self.rounds = rounds and setup.prices_waiting
        self.repairs = np.array([setup.network[name].repair for name in tests], dtype=bool)
        self.start = np.full((1, len(tests)), NOT_DONE, dtype=np.int32)
        """The case as it stands."""
        self.sizes = np.array([setup.network.sizes[name] for name in tests], dtype=np.intp)
        self.pending = np.array([name in case.pending for name in tests], dtype=bool)
        """These are paid for already, and are waited for before anything else."""
        self.ask_first = self.pending | np.array([test.ask_first for test in listed], dtype=bool)
        self.figures = np.array([(test.cost, test.harm, test.takes) for test in listed], float).reshape(-1, 3)
        """Each test's own ledger, without shared costs."""
        # The wait for a round is paid when it is ordered, like its cost.
        self.figures[self.pending, : None if self.waiting else MINUTES] = 0
        shared = {name: cost for name, cost in setup.shared_costs.items() if name not in case.shares_paid}
        self._amounts = np.array(list(shared.values()), dtype=float)
        """Of the shared costs that are still to be paid."""
        members = [[test.shares == name for test in listed] for name in shared]
        self._members = np.array(members, dtype=float).reshape(len(shared), len(tests))
        """For each of those, 1 for the tests that share it."""
        place = {name: index for index, name in enumerate(tests)}
        self.needs = [
            _Need(place[name], place.get(need.variable), np.append(need.mask(setup.network), False))
            for name in setup.prerequisites
            if name in place
            for need in _unmet_needs(case, name, place)
        ]
        """A test's needs are listed after the needs of its prerequisites."""
        self.unlocking = np.isin(
            np.arange(len(tests)), [need.first for need in self.needs if need.first is not None]
        )
        """The tests whose result decides whether another is allowed."""
        self.required = self.unlocking | (self.ask_first & ~self.pending) | self.repairs
        """The tests that may have to be done even if their result is certain."""
        budget = setup.stop.budget
        self._over_budget = budget is not None and not within(case.spent + case.cost(*tests), budget)
        """Whether doing all the tests would pass the budget."""
        self.can_fall_short = self._over_budget and not self.rule.optional
        """Whether the budget can end a branch before its rule holds. A plan makes that as rare as it can."""
        self.plan_decides = self.rule.optional or self.can_fall_short
        """Whether a branch may end where its rule does not hold, so that only a plan can give the verdict."""
        self.interacting = self.ask_first | self._over_budget | self._members.any(axis=0)
        """The tests that change, once done, what another costs or whether it is allowed."""
        self._relevant: dict[bytes, Flags] = {}

    def costs(self, states: Indices) -> Floats:
        """What each test would add to the bill: `Case.cost`, for many states at once."""
        costs = self.figures[None, :, COST].repeat(len(states), axis=0)
        if len(self._amounts):
            costs += (~self._paid(states != NOT_DONE) * self._amounts) @ self._members
        return costs

    def _paid(self, done: Flags) -> Flags:
        """Whether the tests done have paid each shared cost, shaped (n, shared costs)."""
        return np.asarray(done.astype(float) @ self._members.T > 0)

    def burdens(self, states: Indices) -> Floats:
        """Cost, harm and the wait for a test alone: what its gain is weighed against."""
        others = self.figures[:, HARM] + self.waiting * self.figures[:, MINUTES]
        return np.asarray(self.costs(states) + others)

    def ledgers(self, states: Indices) -> Floats:
        """What the tests done add up to, one at a time, shaped (n, 3): see `COST`, `HARM` and `MINUTES`."""
        return self._ledgers(states != NOT_DONE)

    def round_ledgers(self, states: Indices, orders: Flags) -> Floats:
        """What each round adds to the ledger. It takes as long as its slowest test."""
        ledgers = self._ledgers(orders, self._paid(states != NOT_DONE))
        ledgers[:, MINUTES] = (orders * self.figures[:, MINUTES]).max(axis=1, initial=0)
        return ledgers

    def _ledgers(self, done: Flags, paid_before: Flags | bool = False) -> Floats:
        ledgers: Floats = np.einsum("nt,tk->nk", done, self.figures)
        if len(self._amounts):
            ledgers[:, COST] += (self._paid(done) > paid_before) @ self._amounts
        return ledgers

    def totals(self, ledgers: Floats, losses: Floats | float) -> Floats:
        """What is minimised, for branches that end with these ledgers and losses."""
        burdens = ledgers[..., COST] + ledgers[..., HARM] + self.waiting * ledgers[..., MINUTES]
        return np.asarray(losses + self.rule.loss_per_cost * burdens)

    def fixed(self, states: Indices) -> Flags:
        """Whether a repair has fixed the problem in each state."""
        repairs = np.flatnonzero(self.repairs)
        return np.asarray(self.fixes(repairs, states[:, repairs]).any(axis=1) | bool(self.case.fixed_by))

    def fixes(self, tests: Indices, results: Indices) -> Flags:
        """Whether each of these results of these tests fixes the problem."""
        return np.asarray(self.repairs[tests] & (results == RESULTS.index(FIXED)))

    def one_at_a_time(self) -> "Objective":
        return Objective(self.case, self.tests, self.rule, rounds=False)

    def affordable(self, states: Indices) -> Flags:
        after = self.case.spent + self.ledgers(states)[:, [COST]] + self.costs(states)
        return np.asarray(self.pending | within(after, self.case.setup.stop.budget))

    def blocked(self, states: Indices) -> Flags:
        blocked = np.zeros(states.shape, dtype=bool)
        for test, first, met in self.needs:
            blocked[:, test] |= True if first is None else ~met[states[:, first]]
        return blocked

    def ruled_out(self, states: Indices) -> Flags:
        """`Case.ruled_out`, for many states at once."""
        out = np.zeros(states.shape, dtype=bool)
        for test, first, met in self.needs:
            if first is not None:
                out[:, test] |= out[:, first] | ((states[:, first] != NOT_DONE) & ~met[states[:, first]])
        return out

    def unblocked(self, states: Indices) -> Flags:
        """The tests that could be done now, budget aside."""
        return np.asarray((states == NOT_DONE) & ~self.blocked(states))

    def available(self, states: Indices) -> Flags:
        """The tests that a plan can do now."""
        return (
            self.unblocked(states) & self.affordable(states) if self._over_budget else self.unblocked(states)
        )

    def allowed(self, states: Indices, useful: Flags) -> Flags:
        """The available tests that may come next: pending ones first, then those to ask first.

        A test that is not `useful` holds up no other, and is allowed only when no useful one is.
        """
        return narrowed(narrowed(narrowed(self.available(states), useful), self.ask_first), self.pending)

    def is_round(self, states: Indices, orders: Flags, allowed: Flags) -> Flags:
        """Whether these orders can be the next round, given the tests that are `allowed`.

        They fit the budget together, a repair is alone, and pending tests are waited for together.
        """
        valid = orders.any(axis=1) & ~(orders & ~allowed).any(axis=1)
        repairs, waits = (orders & self.repairs).any(axis=1), (orders & self.pending).any(axis=1)
        whole = ~(allowed & self.pending & ~self.repairs & ~orders).any(axis=1)
        valid &= np.where(repairs, orders.sum(axis=1) == 1, whole)
        if self._over_budget:
            after = self.case.spent + self._ledgers((states != NOT_DONE) | orders)[:, COST]
            valid &= waits | within(after, self.case.setup.stop.budget)
        return np.asarray(valid)

    def least_rounds(self, states: Indices, tests: Indices) -> Flags:
        """The smallest round that holds each test: itself, or all pending tests if it is one of them."""
        under_way = self.pending & ~self.repairs
        own = tests[:, None] == np.arange(len(self.tests))
        return np.asarray(own | (under_way[tests, None] & under_way & (states == NOT_DONE)))

    def relevant(self, states: Indices) -> Flags:
        """Which tests would still have a bearing."""
        marks = np.stack([states != NOT_DONE, self.ruled_out(states)], axis=1)
        keys = [rows.tobytes() for rows in marks]
        for key, rows in dict(zip(keys, marks, strict=True)).items():
            if key not in self._relevant:
                found = set(self.case.relevant_steps(*(set(compress(self.tests, row)) for row in rows)))
                self._relevant[key] = np.array([name in found for name in self.tests])
        return np.array([self._relevant[key] for key in keys])

    def with_unlocked(self, states: Indices, gains: Floats) -> tuple[Floats, Floats]:
        """Gains and burdens, where a test adds those of a test that it unlocks if that raises its rate."""
        gains, burdens, out = gains.copy(), self.burdens(states), self.ruled_out(states)
        for test, first, _ in reversed(self.needs):
            if first is not None:
                better = gains[:, test] * burdens[:, first] > gains[:, first] * burdens[:, test]
                better |= (gains[:, first] <= 0) & (gains[:, test] > 0)
                for values in (gains, burdens):
                    values[:, first] += values[:, test] * (better & ~out[:, test])
        return gains, burdens
