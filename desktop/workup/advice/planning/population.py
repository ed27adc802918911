"""Weighted futures that a policy can be followed on, with no further inference."""

import copy
import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from workup.advice.futures import Census, Futures, count_futures, drawn, listed
from workup.advice.intervals import Z
from workup.advice.methods import can_list, few_futures
from workup.advice.outlook import Outlook
from workup.inference.relevance import tests_with_bearing
from workup.model.arrays import Flags, Floats, Indices
from workup.model.findings import Finding

_MOST_LISTED_ENTRIES = 80_000_000
"""Beliefs held at once: 640 MB."""


class Menu:
    """The tests that a policy chooses from, as arrays. A pending test is free, and is waited for first."""

    def __init__(self, outlook: Outlook) -> None:
        case, self.tests = outlook.case, outlook.bearing
        self._outlook = outlook
        self._bearing: dict[bytes, Flags] = {}
        tests = [case.setup.test(name) for name in self.tests]
        self.sizes = np.array([outlook.network.sizes[name] for name in self.tests], dtype=np.intp)
        self.first = np.array([test.ask_first or test.name in case.pending for test in tests], dtype=bool)
        self.own_costs = np.array([0.0 if test.name in case.pending else test.cost for test in tests])
        unpaid = dict.fromkeys(
            test.shares for test in tests if test.shares and case.cost(test.name) > test.cost
        )
        self.shared = {
            name: (case.setup.shared_costs[name], np.array([test.shares == name for test in tests]))
            for name in unpaid
        }
        """Each shared cost that is still to be paid, with the tests that share it."""

    def costs(self, known: Flags) -> Floats:
        """What each test would add, for rows of tests already done."""
        costs = np.tile(self.own_costs, (len(known), 1))
        for amount, members in self.shared.values():
            costs += amount * np.outer(~known[:, members].any(axis=1), members)
        return costs

    def bearing(self, known: Flags) -> Flags:
        """Which tests still have a bearing, for rows of tests already done. Their results do not matter."""
        keys = [row.tobytes() for row in known]
        for key, row in dict(zip(keys, known, strict=True)).items():
            if key not in self._bearing:
                self._bearing[key] = self._bearing_after(row)
        return np.array([self._bearing[key] for key in keys])

    def _bearing_after(self, known: Flags) -> Flags:
        network, findings = self._outlook.network, self._outlook.case.findings_by_name
        done = {
            name: Finding.result(network[name], network[name].states[0])
            for name in compress(self.tests, known)
        }
        rest = list(compress(self.tests, ~known))
        found = set(
            tests_with_bearing(network, [*(findings | done).values()], self._outlook.losses.targets, rest)
        )
        return np.array([name in found for name in self.tests])


@dataclass(frozen=True, eq=False)
class Population:
    outlook: Outlook
    menu: Menu
    futures: Futures
    known: Flags
    """The tests on which all these futures agree, because they have been done."""
    exact: bool
    """Whether these are all the futures, weighted by their chances. If not, each weighs the same."""

    @property
    def count(self) -> int:
        return len(self.futures.weights)

    @cached_property
    def weights(self) -> Floats:
        return np.asarray(self.futures.weights / self.futures.weights.sum())

    @cached_property
    def level(self) -> float:
        """An estimate stops only once the low end of its interval reaches the level."""
        case = self.outlook.case
        level = case.setup.stop.sdp
        return level if self.exact else min(1.0, level + Z * math.sqrt(level * (1 - level) / case.futures))

    @cached_property
    def varying(self) -> Flags:
        """The tests that could still show more than one result."""
        results = self.futures.results
        return np.asarray((results != results[:, :1]).any(axis=1))

    def having_paid(self, shared_cost: str) -> "Population":
        menu = copy.copy(self.menu)
        menu.shared = {name: own for name, own in menu.shared.items() if name != shared_cost}
        return replace(self, menu=menu)

    def branch(self, rows: Indices, test: int) -> "Population":
        """Those futures, which share a result of that test."""
        known = self.known.copy()
        known[test] = True
        return replace(self, futures=self.futures.take(rows), known=known)


def sampled_population(outlook: Outlook, count: int, rng: np.random.Generator) -> Population:
    """Exact after all, if the sample turns out to hold every future."""
    sample = drawn(outlook, [outlook.posterior.kept.reshape(-1)], [count], rng)
    whole = Census(outlook).whole_with(sample, 1.0)
    return _population(outlook, whole or sample, exact=whole is not None)


def listed_population(outlook: Outlook) -> Population | None:
    """None if there are too many futures to list."""
    if not outlook.bearing:
        one, verdict = np.ones(1), outlook.verdict
        only = verdict.belief[:, None], verdict.expected_losses[:, None], np.array([verdict.action])
        return _population(outlook, Futures(np.zeros((0, 1), dtype=np.uint8), one, one, *only), True)
    if few := few_futures(outlook, outlook.case.futures):
        return _population(outlook, few, True)
    if not can_list(outlook) or count_futures(outlook) * len(outlook.verdict.belief) > _MOST_LISTED_ENTRIES:
        return None
    batches = [vars(batch).values() for batch in listed(outlook)]
    return _population(
        outlook, Futures(*(np.concatenate(own, axis=-1) for own in zip(*batches, strict=True))), True
    )


def _population(outlook: Outlook, futures: Futures, exact: bool) -> Population:
    return Population(outlook, Menu(outlook), futures, np.zeros(len(outlook.bearing), dtype=bool), exact)
