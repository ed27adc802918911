"""The table α(d, x) = P(final decision d, outcome x | findings), which gives SDP, EC² and expected SDP."""

import math
from dataclasses import dataclass

import numpy as np

from workup.advice.futures import Futures
from workup.advice.intervals import Estimate
from workup.advice.method import Method
from workup.advice.preposterior import Preposterior
from workup.advice.stop_rules import Beliefs
from workup.inference.star_futures import StarFutures
from workup.model.arrays import Floats, Indices, share_of

_MOST_CELLS = 4096


@dataclass(frozen=True, eq=False)
class FinalPosteriors:
    """Where the case could end: for each future, the query condition's probability and the final decision."""

    probabilities: Floats
    actions: Indices
    weights: Floats
    exact: bool
    can_cross: bool
    """Whether the stop rule's `crossed` holds in any of them."""


@dataclass(frozen=True, eq=False)
class SdpResult:
    method: Method
    futures: int
    """How many futures it rests on."""
    p_decision_and_result: Floats
    """α, shaped (actions, outcomes)."""
    p_final_decision: Floats
    """β, shaped (actions,)."""
    sdp: Estimate
    joint_voi: float
    """The loss that all remaining tests together are expected to save."""
    final_posteriors: FinalPosteriors


def sdp_result(
    preposterior: Preposterior,
    method: Method,
    futures: int,
    alpha: Floats,
    beta: Floats,
    joint_voi: float,
    final_posteriors: FinalPosteriors,
) -> SdpResult:
    """Marked exact. Fills in α for the d-separated tests, whose results are independent of the decision."""
    for test in set(preposterior.tests).difference(preposterior.relevant_tests):
        columns = preposterior.columns[test]
        alpha[:, columns] = np.outer(beta, preposterior.probabilities[columns])
    sdp = Estimate.exactly(share_of(beta, preposterior.current.action))
    return SdpResult(method, futures, alpha, beta, sdp, joint_voi, final_posteriors)


class SdpAccumulator:
    """Adds up batches of futures."""

    def __init__(self, preposterior: Preposterior) -> None:
        self._preposterior = preposterior
        self._beta = np.zeros(len(preposterior.losses.actions))
        solver = preposterior.solver
        self._star = solver if isinstance(solver, StarFutures) else None
        width = self._star.marks if self._star else len(preposterior.probabilities)
        self._sums = np.zeros((len(self._beta), width))
        """α, not normalised; for a star, only of the outcomes that have a mark."""
        self._saved, self._can_cross = 0.0, False
        self._finals: list[tuple[Floats, Indices, Floats]] = []

    def add(self, futures: Futures) -> None:
        current, expected = self._preposterior.current, futures.expected_losses
        if self._star:
            self._star.marks_by_group(futures.results, futures.actions, futures.weights, self._sums)
        else:
            self._count_outcomes(futures)
        rule = self._preposterior.objective.rule
        self._can_cross |= bool(rule.crossed(Beliefs(current.case.setup, futures.beliefs)).any())
        self._beta += np.bincount(futures.actions, futures.weights, len(self._beta))
        self._saved += float(((expected[current.action] - expected.min(axis=0)) * futures.weights).sum())
        probabilities = current.case.setup.probability(current.query_condition, futures.beliefs)
        self._finals.append((probabilities, futures.actions, futures.weights))

    def result(self, method: Method) -> SdpResult:
        total = self._beta.sum()
        probabilities, actions, weights = map(np.concatenate, zip(*self._finals, strict=True))
        finals = FinalPosteriors(
            probabilities, actions, weights / total, method is Method.ENUMERATED, self._can_cross
        )
        alpha, beta, saved = self._sums / total, self._beta / total, float(self._saved / total)
        if self._star:
            alpha, relevant = self._star.by_outcome(alpha, beta), self._preposterior.relevant_outcomes
            if not relevant.all():
                alpha, of_relevant = np.zeros((len(beta), len(relevant))), alpha
                alpha[:, relevant] = of_relevant
        return sdp_result(self._preposterior, method, len(weights), alpha, beta, saved, finals)

    def _count_outcomes(self, futures: Futures) -> None:
        preposterior, tests = self._preposterior, self._preposterior.relevant_tests
        occurs = np.bincount(futures.actions, minlength=len(self._beta)) > 0
        actions, count = (occurs.cumsum() - 1).take(futures.actions).astype(np.uint32), int(occurs.sum())
        sizes = [preposterior.network.sizes[test] for test in tests]
        for group in _groups_to_count(sizes, count) if count else ():
            size = count * math.prod(sizes[row] for row in group)
            cells = actions.astype(np.min_scalar_type(size))
            for row in group:
                cells *= sizes[row]
                np.add(cells, futures.results[row], out=cells, casting="unsafe")
            table = np.bincount(cells, futures.weights, size)
            for row in group:
                table = table.reshape(count, sizes[row], -1)
                self._sums[occurs, preposterior.columns[tests[row]]] += table.sum(axis=2)
                table = table.sum(axis=1)


def _groups_to_count(sizes: list[int], actions: int) -> list[list[int]]:
    """Runs of tests whose joint results, with the action, fit one small table."""
    groups: list[list[int]] = []
    cells = _MOST_CELLS
    for row, states in enumerate(sizes):
        if (cells := cells * states) >= _MOST_CELLS:
            groups.append([])
            cells = actions * states
        groups[-1].append(row)
    return groups
