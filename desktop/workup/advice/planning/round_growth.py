"""The base policy where waiting has a price: a round, grown greedily from each test's own gain."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from workup.advice.objective import COST, HARM, MINUTES, Objective, within
from workup.advice.planning.scenarios import ScenarioSet
from workup.model.arrays import Flags, Floats, Indices

GROWING_STEPS = 10
_ONE_MORE_FOR = 3
"""A first round grows by one test a step, and by one more for every so many that it has."""
_TO_ASK_FIRST = 0.25
"""The least gain of such a test, as a share of the highest."""
_FREE = 1e-200
"""In place of a price of 0 in a rate."""
_DEADLINES = 6
_MOST_JOINING = 32


class Growth(NamedTuple):
    """How a round is grown. No one way suits every price list, so roll-outs choose among `GROWTHS`."""

    by_rate: bool
    """Whether it starts from the set of tests with the highest gain for its burden, and not from one test."""
    eagerness: float
    """The weight of the wait that a further test saves, against the risk that it proves needless."""


GROWTHS = (Growth(False, 0.3), Growth(False, 1.0), Growth(True, 0.3), Growth(True, 3.0))
"""The first is preferred where roll-outs cannot tell them apart."""
ONE_AT_A_TIME = Growth(False, 0.0)


def _deadlines(objective: Objective) -> Floats:
    """A few lengths of a round in minutes, spread over those that the tests take. The longest is last."""
    takes = objective.figures[:, MINUTES]
    takes = takes[takes > 0]  # instant tests gain nothing by being ordered together
    if len(np.unique(takes)) > _DEADLINES:
        takes = np.quantile(takes, np.arange(1, _DEADLINES + 1) / _DEADLINES, method="lower")
    return np.unique(takes)


def grown_rounds(
    objective: Objective, states: Indices, gains: Floats, firsts: Indices, growth: Growth
) -> Flags:
    """The round in each state, shaped like `states`.

    `firsts` are the tests that would be done one at a time, or −1. A gain is the share of the uncertainty
    that a test removes.
    """
    rounds = objective.least_rounds(states, firsts) & (firsts >= 0)[:, None]
    gains, prices = _gains_and_prices(objective, states, gains)
    grows = (rounds & ~objective.pending & ~objective.repairs).any(axis=1, keepdims=True)
    gains = gains * (_may_join(objective, states, (gains > 0) | rounds) & grows)
    if growth.by_rate:
        best, waits = _best_by_rate(objective, states, gains, prices), _waits(objective)
        better = _rates(best, gains, prices, waits) > _rates(rounds, gains, prices, waits)
        rounds = np.where((better & (best.sum(axis=1) > 1))[:, None], best, rounds)
    return _extended(objective, states, rounds, gains, prices, growth.eagerness)


def first_rounds(scenarios: ScenarioSet, gains_after: Callable[[Flags], Floats]) -> list[Flags]:
    """Rounds to try at the root: for each deadline ever larger ones, up to all its tests at once.

    `gains_after` gives each test's mean gain once the results of each of some rounds are in. So unlike
    `grown_rounds`, this sees which tests repeat each other.
    """
    objective, root = scenarios.objective, scenarios.root
    joinable = _may_join(objective, root, scenarios.useful[None])[0]
    members = joinable & (objective.figures[:, MINUTES] <= _deadlines(objective)[:, None])
    if not len(members := members[members.any(axis=1)]):
        return []
    rounds, found = np.zeros_like(members), list[Flags]()
    gains = gains_after(rounds[:1]).repeat(len(rounds), axis=0)
    for step in range(1, GROWING_STEPS + 1):
        sizes = rounds.sum(axis=1)
        own, prices = _gains_and_prices(objective, root.repeat(len(rounds), axis=0), gains)
        for turn in range(1 + sizes.max() // _ONE_MORE_FOR):
            ordered = np.where(rounds, 0, root)
            now = np.maximum(prices + objective.costs(ordered) - objective.costs(root), _FREE)
            rates = own * (members & ~rounds & objective.affordable(ordered)) / now
            rows = np.flatnonzero((rates.max(axis=1) > 0) & (turn <= sizes // _ONE_MORE_FOR))
            rounds[rows, rates.argmax(axis=1)[rows]] = True
        if not (grew := rounds.sum(axis=1) > sizes).any():
            break
        found += list(rounds[grew])
        if step < GROWING_STEPS:
            gains[grew] = gains_after(rounds[grew])
    return [*found, *members[objective.is_round(root.repeat(len(members), axis=0), members, members)]]


def distinct_rounds(rounds: Iterable[Flags]) -> list[Flags]:
    return list({order.tobytes(): order for order in rounds}.values())


def _may_join(objective: Objective, states: Indices, useful: Flags) -> Flags:
    """The useful tests that can be put in a round with others."""
    return np.asarray(objective.allowed(states, useful) & useful & ~objective.repairs & ~objective.pending)


def _waits(objective: Objective) -> Floats:
    return np.asarray(objective.waiting * objective.figures[:, MINUTES])


def _gains_and_prices(objective: Objective, states: Indices, gains: Floats) -> tuple[Floats, Floats]:
    """As `Objective.with_unlocked`, but a test's price leaves out its own wait."""
    gains, burdens = objective.with_unlocked(states, np.maximum(gains, 0))
    # A test to ask first holds up the others until it is done, however little it tells.
    least = gains.max(axis=1, keepdims=True) * _TO_ASK_FIRST * objective.ask_first
    return np.maximum(gains, least), np.maximum(burdens - _waits(objective), 0)


def _rates(rounds: Flags, gains: Floats, prices: Floats, waits: Floats) -> Floats:
    burdens = (rounds * prices).sum(axis=1) + (rounds * waits).max(axis=1)
    return np.asarray((rounds * gains).sum(axis=1) / np.maximum(burdens, _FREE))


def _best_by_rate(objective: Objective, states: Indices, gains: Floats, prices: Floats) -> Flags:
    """For each deadline, tests are taken by falling gain per price for as long as the round's rate rises."""
    rows, order = np.arange(len(states))[:, None], np.argsort(-gains / np.maximum(prices, _FREE), axis=1)
    gains, prices, waits = gains[rows, order], prices[rows, order], _waits(objective)[order]
    budget, best, chosen = objective.case.setup.stop.budget, np.zeros(len(rows)), np.zeros(gains.shape, bool)
    for wait in objective.waiting * _deadlines(objective):
        members = (gains > 0) & (waits <= wait)
        if budget is not None:
            costs = (members * objective.costs(states)[rows, order]).cumsum(axis=1)
            members &= within(objective.case.spent + objective.ledgers(states)[:, [COST]] + costs, budget)
        rates = (members * gains).cumsum(axis=1) / np.maximum((members * prices).cumsum(axis=1) + wait, _FREE)
        last, rate = rates.argmax(axis=1), rates.max(axis=1)
        chosen[rate > best] = (members & (np.arange(gains.shape[1]) <= last[:, None]))[rate > best]
        best = np.maximum(best, rate)
    rounds = np.zeros(gains.shape, dtype=bool)
    rounds[rows, order] = chosen
    return rounds


def _extended(
    objective: Objective, states: Indices, rounds: Flags, gains: Floats, prices: Floats, eagerness: float
) -> Flags:
    """Adds each test whose share of the round's wait is more than it risks.

    It risks its price and any longer wait, with a chance that is taken to be the round's gain so far.
    """
    rows, waits = np.arange(len(states)), _waits(objective)
    ordered, budget = np.where(rounds, 0, states), objective.case.setup.stop.budget
    costs = objective.costs(ordered)
    prices = np.maximum(prices + costs - objective.costs(states), objective.figures[:, HARM])
    spent = objective.case.spent + objective.ledgers(ordered)[:, COST]
    gain, wait = (rounds * gains).sum(axis=1), (rounds * waits).max(axis=1)
    gains, rounds = gains * ~rounds, rounds.copy()
    # The round's gain only rises, so a test that fails with the longest wait cannot pass later.
    hopeful = eagerness * waits.max() * gains > gain[:, None] * (gain[:, None] + gains) * prices
    order = np.argsort(-(gains * hopeful) / np.maximum(prices + waits, _FREE), axis=1)
    for tests in order.T[: min(int(hopeful.sum(axis=1).max(initial=0)), _MOST_JOINING)]:
        own, own_wait = gains[rows, tests], waits[tests]
        risk = gain * (prices[rows, tests] + np.maximum(own_wait - wait, 0))
        joins = eagerness * wait * own > risk * (gain + own)
        if budget is not None:
            joins &= within(spent + costs[rows, tests], budget)
            spent += joins * costs[rows, tests]
        rounds[rows, tests] |= joins
        gain, wait = gain + joins * own, np.maximum(wait, joins * own_wait)
    return rounds
