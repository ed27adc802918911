"""Sums over every future of many cases. One compiled elimination solves the futures of them all."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from workup.advice.futures import instantiations
from workup.advice.stop_rules import Beliefs
from workup.inference.batched import BatchedElimination
from workup.inference.factors import Scope
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Flags, Floats, Indices, divided
from workup.model.conditions import Condition
from workup.model.setup import Setup

_FEW_COMBINATIONS = 64
_KEPT_COMBINATIONS = 512


class FutureSums(Beliefs):
    """A `Lookahead` and its `FinalDecisions`, with an axis for the cases before that of the outcomes.

    Outcomes cover all the setup's tests. Those of a test that is done have probability 0.
    """

    def __init__(
        self, setup: Setup, solver: BatchedElimination, scopes: Sequence[Scope], states: Indices
    ) -> None:
        """`states` is (cases, the solver's tests). The setup's come first, and alone may be `NOT_DONE`.

        `scopes` are the solver's, and begin with those of the loss.
        """
        losses = setup.losses
        self.sizes = np.array([setup.network.sizes[test.name] for test in setup.tests], dtype=np.intp)
        self.remaining: Flags = states[:, : len(self.sizes)] == NOT_DONE
        self.first_outcomes = np.cumsum(self.sizes) - self.sizes
        self.counts = np.where(self.remaining, self.sizes, 1).prod(axis=1)
        """Of each case's futures, which lie end to end from `starts`."""
        self.starts = np.cumsum(self.counts) - self.counts
        joints, logs = solver.solve(self._results(states, setup))
        highest = np.maximum.reduceat(logs, self.starts)
        self.possible: Flags = highest > -np.inf
        """Whether each case's findings are. All figures of the other cases are 0."""
        weights = np.exp(logs - np.where(self.possible, highest, 0).repeat(self.counts))
        self.weights: Floats = weights / np.maximum(self.per_case(weights), 1).repeat(self.counts)
        entries = losses.matrix.shape[1]
        self.finals = Beliefs(setup, joints[:entries])
        ends = np.cumsum([math.prod(setup.network.sizes[name] for name in scope) for scope in scopes])
        parts = np.split(self.per_case(joints * self.weights), ends[:-1])
        # Normalised again, so that what is certain is exactly 1.
        parts = [part / np.where(self.possible, part.sum(axis=0), 1) for part in parts]
        self.posteriors = dict(zip(scopes, parts, strict=True))
        """Shaped (entries, cases)."""
        self.belief_now = np.vstack(parts)[:entries, :, None]
        decided = self.finals.actions == np.arange(len(losses.actions))[:, None]
        masses = np.vstack([self.finals.beliefs, decided]) * self.weights
        self.p_final_decision = self.per_case(masses[entries:])[..., None]
        joint, self.p_decision_and_result = np.split(self._by_outcome(masses), [entries])
        self.probabilities: Floats = joint[: losses.terms[0].table[0].size].sum(axis=0)
        super().__init__(setup, divided(joint, self.probabilities))

    def query_probability(
        self, conditions: list[Condition], beliefs: Floats, counts: Indices | int
    ) -> Floats:
        """Of each case's own condition. A case has `counts` places along the beliefs' second axis."""
        if len(distinct := set(conditions)) == 1:
            return self.setup.probability(conditions[0], beliefs)
        probabilities = np.empty(beliefs.shape[1:])
        for condition in distinct:
            chosen = np.repeat([one == condition for one in conditions], counts)
            probabilities[chosen] = self.setup.probability(condition, beliefs[:, chosen])
        return probabilities

    def per_case(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts, axis=-1)

    def per_test(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.first_outcomes, axis=-1)

    def _cases(self) -> Iterator[tuple[int, slice, tuple[int, ...]]]:
        """Those with tests left: each with its futures, and those tests' numbers of states."""
        shapes = (self.sizes * self.remaining).tolist()
        for case, (start, count) in enumerate(zip(self.starts.tolist(), self.counts.tolist(), strict=True)):
            if shape := tuple(filter(None, shapes[case])):
                yield case, slice(start, start + count), shape

    def _results(self, states: Indices, setup: Setup) -> Indices:
        small = np.min_scalar_type(max(setup.network.sizes.values()))
        results = np.maximum(states, 0).T.astype(small).repeat(self.counts, axis=1)
        of_tests = results[: len(self.sizes)]
        for case, futures, shape in self._cases():
            of_tests[self.remaining[case], futures] = _combinations(shape)
        return results

    def _by_outcome(self, masses: Floats) -> Floats:
        """From (rows, futures) to (rows, cases, outcomes)."""
        open_outcomes = self.remaining.repeat(self.sizes, axis=1)
        parts = [
            part for _, futures, shape in self._cases() for part in _marginals(masses[:, futures], shape)
        ]
        sums = np.zeros((len(masses), *open_outcomes.shape))
        sums[:, open_outcomes] = np.hstack([masses[:, :0], *parts])
        return sums


def _marginals(masses: Floats, shape: tuple[int, ...]) -> list[Floats]:
    """Each row summed by each test's result. Many tests are halved, so that the indicators stay small."""
    if masses.shape[1] <= _FEW_COMBINATIONS:
        return [masses @ _indicators(shape)]
    if len(shape) == 1:
        return [masses]
    first, second = shape[: len(shape) // 2], shape[len(shape) // 2 :]
    table = masses.reshape(len(masses), math.prod(first), -1)
    # Products with ones are much faster than `sum` along a short axis.
    return [
        *_marginals(table @ _ones(table.shape[2]), first),
        *_marginals(_ones(table.shape[1]) @ table, second),
    ]


def _combinations(shape: tuple[int, ...]) -> Indices:
    """Shaped (tests, combinations). Only small tables are kept, and larger ones are made from them."""
    if len(shape) == 1 or math.prod(shape) <= _KEPT_COMBINATIONS:
        return _few_combinations(shape)
    first, second = _combinations(shape[: len(shape) // 2]), _combinations(shape[len(shape) // 2 :])
    return np.vstack([first.repeat(second.shape[1], axis=1), np.tile(second, first.shape[1])])


@lru_cache(maxsize=1024)
def _few_combinations(shape: tuple[int, ...]) -> Indices:
    return instantiations([np.arange(size) for size in shape], 0, math.prod(shape))


@lru_cache(maxsize=1024)
def _indicators(shape: tuple[int, ...]) -> Floats:
    """Shaped (combinations, outcomes)."""
    return np.hstack([np.eye(size)[row] for size, row in zip(shape, _combinations(shape), strict=True)])


_ones = lru_cache(maxsize=256)(np.ones)
