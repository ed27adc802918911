"""The base policy for repairs, after SACSO (Jensen and others 2001), on exact posteriors of the cause.

Repairs are tried by their chance per cost. A test comes first where the expected cost of repair is lower with
it now than after the next repair, or without it. The choice depends on the state alone, so it is the same
however the state was reached. A *step* is a test or a repair. Posteriors are rows, shaped (states, causes).
"""

from typing import NamedTuple

import numpy as np

from workup.advice.objective import Objective
from workup.advice.planning.cause_tables import CauseTables
from workup.advice.planning.information_policy import Choice, PosteriorPolicy, Results
from workup.inference.cancelling import checkpoint
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Flags, Floats, Indices, divided

_TESTS_WEIGHED = 3
"""The expected cost of repair is worked out after this many tests: those with the highest merit."""
_PROMISING = 2.0
"""Where no single step pays, a test is still done if it promises to spare this many times its cost."""
_ENTRIES_AT_ONCE = 1 << 17
_LEAST_LOG = -40.0
"""In place of the logarithm of 0, for a repair that cannot fail."""
_FREE, _HUGE = 1e-25, 1e38
"""The price of a free step, and the highest merit: both fit single precision."""
_ROUNDING = 1e-9


class Outlook(NamedTuple):
    steps: Indices
    """The next one in each state; −1 to give up."""
    merits: Floats
    """Shaped (states, steps). It orders the repairs among themselves, and the tests: higher is better."""
    without_tests: Floats
    """The expected cost of repair if no more tests were done."""


class _Sequence(NamedTuple):
    """In each state, the repairs by their chance per cost. Arrays keep the repairs in their own order."""

    first: Indices
    costs: Floats
    credits: Floats
    """For each entry of the table of fixes: the chance under its cause that its repair ends the sequence."""
    total: Floats


class RepairPolicy(PosteriorPolicy):
    def __init__(self, objective: Objective) -> None:
        self.objective, self.tables, self.cheapest = objective, CauseTables(objective), 0.0
        self.give_up = float(objective.case.setup.stop.give_up or 0)
        # The table of fixes is sparse, so its entries are listed. Each repair has at least one.
        listed = self.tables.fixes > 0
        listed[:, 0] |= ~listed.any(axis=1)
        self._repair, self._cause = np.nonzero(listed)
        self._chance = self.tables.fixes[listed]
        with np.errstate(divide="ignore"):
            self._log_failing = np.maximum(np.log1p(-self._chance), _LEAST_LOG)
        self._repair_starts = np.searchsorted(self._repair, np.arange(len(listed)))
        by_cause = np.sort(self._cause)
        self._cause_starts = np.searchsorted(by_cause, by_cause)
        self._key_type = np.min_scalar_type(listed.size)

    def posteriors(self, states: Indices) -> Floats:
        return self.tables.posteriors(states)

    def beliefs(self, posteriors: Floats) -> Floats:
        return posteriors.T

    def stakes(self, posteriors: Floats, losses: Floats) -> Floats:
        return losses

    def results(self, states: Indices, posteriors: Floats, tests: Indices) -> Results:
        return self.tables.results(states, posteriors, tests)

    def unfixed(self, states: Indices, posteriors: Floats, steps: Indices) -> Results:
        """The `results` that do not fix the problem."""
        found = self.results(states, posteriors, steps)
        going = ~self.objective.fixes(steps[found.parents], found.results)
        return Results._make(part[going] for part in found)

    def choose(
        self, states: Indices, posteriors: Floats, stakes: Floats, banned: Flags | None = None
    ) -> Choice:
        steps = np.where(stakes > 0, self.next_steps(states, posteriors), -1)
        return Choice(steps, np.where(steps >= 0, np.inf, 0))

    def next_steps(self, states: Indices, posteriors: Floats) -> Indices:
        """The policy's next step in each state. The fault must not be fixed in any of them."""
        return self.outlook(states, posteriors).steps

    def allowed(self, states: Indices, posteriors: Floats) -> Flags:
        """The steps that may come next. A repair that cannot work is left out, unless it has to be tried."""
        objective, useful = self.objective, np.ones(states.shape, dtype=bool)
        useful[:, self.tables.repairs] = posteriors @ self.tables.fixes.T > 0
        useful |= objective.unlocking | objective.ask_first
        if objective.ask_first.any():
            useful &= self.relevant(states)
        return np.asarray(objective.allowed(states, useful) & useful)

    def relevant(self, states: Indices) -> Flags:
        """`Objective.relevant`, asked once for all states that differ only in steps that affect no other."""
        plain = (self.objective.repairs | self.tables.independent) & ~self.objective.unlocking
        return np.asarray(self.objective.relevant(np.where(plain, NOT_DONE, states)) & (states == NOT_DONE))

    def outlook(self, states: Indices, posteriors: Floats) -> Outlook:
        at_once = max(1, _ENTRIES_AT_ONCE // (len(self._cause) * _TESTS_WEIGHED * self.tables.width))
        stretches = (slice(start, start + at_once) for start in range(0, len(states), at_once))
        parts = [self._outlook(states[rows], posteriors[rows]) for rows in stretches]
        return parts[0] if len(parts) == 1 else Outlook._make(map(np.concatenate, zip(*parts, strict=True)))

    def _outlook(self, states: Indices, posteriors: Floats) -> Outlook:
        checkpoint()
        objective, repairs, tests = self.objective, self.tables.repairs, self.tables.tests
        prices, merits = self._prices(states), np.zeros(states.shape)
        merits[:, repairs] = posteriors @ self.tables.fixes.T / prices[:, repairs]
        sequence = self._sequence(posteriors, falling(merits[:, repairs]), prices[:, repairs])
        steps = np.where(sequence.total < self.give_up - objective.tie, repairs[sequence.first], -1)
        if np.isfinite(prices[:, tests]).any():
            merits[:, tests], chosen = self._tests(states, posteriors, sequence, prices[:, tests], steps >= 0)
            steps = np.where(chosen >= 0, tests[chosen], steps)
        if objective.needs or objective.ask_first.any():
            steps = self._first_allowed(states, posteriors, steps)
        return Outlook(steps, merits, sequence.total)

    def _prices(self, states: Indices) -> Floats:
        """Each step's burden with those of the steps that it waits for; infinite if it cannot be done."""
        objective = self.objective
        usable = (states == NOT_DONE) & ~objective.ruled_out(states)
        if objective.case.setup.stop.budget is not None:
            usable &= objective.affordable(states)
        prices = np.where(usable, np.maximum(objective.burdens(states), _FREE), np.inf)
        for step, first, _ in objective.needs:
            waits = np.inf if first is None else np.where(states[:, first] == NOT_DONE, prices[:, first], 0)
            prices[:, step] += waits
        return prices

    def _first_allowed(self, states: Indices, posteriors: Floats, steps: Indices) -> Indices:
        """Replaces each step that is not allowed yet with one that must come before it."""
        for step, first, _ in reversed(self.objective.needs):
            if first is not None:
                steps[(steps == step) & (states[:, first] == NOT_DONE)] = first
        allowed = self.allowed(states, posteriors)
        instead = np.where(allowed.any(axis=1), allowed.argmax(axis=1), -1)
        return np.where((steps < 0) | allowed[np.arange(len(steps)), steps], steps, instead)

    def _sequence(self, posteriors: Floats, order: Indices, prices: Floats) -> _Sequence:
        rows, usable = np.arange(len(order))[:, None], np.isfinite(prices)
        places = np.empty(order.shape, dtype=self._key_type)
        places[rows, order] = np.arange(order.shape[1])
        # Sorted by cause and then by place, the entries before one are the repairs that failed before it.
        keys = places[:, self._repair] + (self._cause * order.shape[1]).astype(self._key_type)
        entries, tried = np.argsort(keys, axis=1, kind="stable"), usable[:, self._repair]
        logs = (self._log_failing * tried)[rows, entries]
        before, credits = logs.cumsum(axis=1) - logs, np.empty_like(logs)
        credits[rows, entries] = np.exp(before - before[:, self._cause_starts])
        credits *= self._chance * tried
        chances = np.add.reduceat(credits * posteriors[:, self._cause], self._repair_starts, axis=1)
        costs = np.where(usable, prices, self.give_up + 1)
        total = self._totals(np.ones(len(order)), chances[rows, order], costs[rows, order])
        return _Sequence(order[:, 0], costs, credits, total)

    def _totals(self, masses: Floats, chances: Floats, costs: Floats) -> Floats:
        """The expected cost of trying repairs in the order of the last axis, giving up where that is best.

        `chances` are those of ending the sequence. Like the totals, they are multiplied by `masses`.
        """
        left = masses[..., None] - chances.cumsum(axis=-1)
        totals = (costs * (left + chances)).cumsum(axis=-1) + self.give_up * left
        return np.asarray(np.minimum(totals.min(axis=-1), self.give_up * masses))

    def _tests(
        self, states: Indices, posteriors: Floats, sequence: _Sequence, prices: Floats, repairing: Flags
    ) -> tuple[Floats, Indices]:
        """Each test's merit, and the test to do before the next repair or before giving up; −1 if none.

        The merit is the share of the cost of repair that it spares, per cost, with that cost taken to go with
        the squared sum of √(chance × cost) over the causes. That is one matrix product for all tests.
        """
        rows, tie = np.arange(len(states))[:, None], self.objective.tie
        tables, index = self.tables.of_tests(states)
        least = posteriors * self._costs_by_cause(sequence)
        roots, flat = np.sqrt(least), np.sqrt(tables.reshape(len(tables), -1, tables.shape[-1]))
        sums = roots @ flat[0].T if len(tables) == 1 else (flat[index] @ roots[..., None])[..., 0]
        left = np.einsum("str,str->st", *[sums.reshape(len(sums), -1, self.tables.width)] * 2)
        merits = np.maximum(1 - divided(left, roots.sum(axis=1, keepdims=True) ** 2) - _ROUNDING, 0) / prices
        weighed = falling(merits)[:, :_TESTS_WEIGHED]
        now, later = self._with_test(
            posteriors, sequence, tables[index[:, None], weighed], prices[rows, weighed]
        )
        pays = (now < sequence.total[:, None] - tie) & ((now < later + tie) | ~repairing[:, None])
        best = falling(np.where(pays, -now, -np.inf))[:, :1]
        promise = (sequence.total - least.sum(axis=1)) * merits.max(axis=1)
        wanted = pays.any(axis=1) | (~repairing & (promise > _PROMISING))
        return merits, np.where(wanted, weighed[rows, best][:, 0], -1)

    def _costs_by_cause(self, sequence: _Sequence) -> Floats:
        """What the repair that ends the sequence costs under each cause, or the last resort if none does."""
        states, causes = len(sequence.first), len(self.tables.prior)
        spared = sequence.credits * np.maximum(self.give_up - sequence.costs, 0)[:, self._repair]
        cells = (np.arange(states)[:, None] * causes + self._cause).reshape(-1)
        sums = np.bincount(cells, spared.reshape(-1), states * causes).reshape(states, causes)
        return np.asarray(np.maximum(self.give_up - sums, _ROUNDING * self.give_up))

    def _with_test(
        self, posteriors: Floats, sequence: _Sequence, likelihoods: Floats, prices: Floats
    ) -> tuple[Floats, Floats]:
        """The expected cost of repair with each of some tests now, and with it after the next repair.

        `likelihoods` is shaped (states, tests, results, causes). After a result the repairs are ordered
        afresh, but each keeps its share of the causes that several can fix.
        """
        rows, fixing = np.arange(len(prices)), sequence.credits * posteriors[:, self._cause]
        masses = (likelihoods @ posteriors[:, None, :, None])[..., 0]
        chances = likelihoods.take(self._cause, axis=-1)
        chances *= fixing[:, None, None]
        chances = np.add.reduceat(chances, self._repair_starts, axis=-1)
        by_first = chances[rows, ..., sequence.first]
        order = falling(chances / sequence.costs[:, None, None])
        chances, costs = _taken(chances, order), _taken(sequence.costs, order)
        now = prices + self._totals(masses, chances, costs).sum(axis=-1)
        others = order != sequence.first[:, None, None, None]
        later = self._totals(masses - by_first, chances * others, costs * others).sum(axis=-1)
        failing = np.maximum(1 - by_first.sum(axis=-1), _FREE)
        return now, later + sequence.costs[rows, sequence.first, None] + prices * failing


def falling(values: Floats) -> Indices:
    """The order along the last axis. Of values that agree in single precision, the earlier comes first."""
    # Non-negative floats order like their bits. With the index in the low bits, any sort is a stable one.
    bits = np.minimum(np.abs(values), _HUGE).astype(np.float32).view(np.int32).astype(np.int64)
    keys = (np.where(values < 0, bits, -bits) << 32) + np.arange(values.shape[-1])
    keys.sort(axis=-1)
    return np.asarray(keys & 0xFFFFFFFF)


def _taken(values: Floats, order: Indices) -> Floats:
    """`take_along_axis` on the last axis, but quicker. `values` may lack the axes between first and last."""
    starts = np.arange(0, values.size, values.shape[-1]).reshape(values.shape[:-1])
    return values.take(order + starts.reshape(*starts.shape, *[1] * (order.ndim - starts.ndim)))
