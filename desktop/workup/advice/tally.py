"""The table α(d, x) = P(final decision d, outcome x | findings), which gives SDP, EC² and expected SDP."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from workup.advice.futures import Futures
from workup.advice.intervals import Estimate
from workup.advice.outlook import Outlook
from workup.model.arrays import Floats, Indices, share

_MOST_CELLS = 4096


class Method(StrEnum):
    ENUMERATED = "enumerated"
    MEET_IN_THE_MIDDLE = "meet-in-the-middle"
    SAMPLED = "sampled"


@dataclass(frozen=True, eq=False)
class Endings:
    """Where the case could end: for each future, the probability of the verdict's focus, and the action."""

    probabilities: Floats
    actions: Indices
    weights: Floats
    exact: bool


@dataclass(frozen=True, eq=False)
class Tally:
    method: Method
    futures: int
    """How many futures it rests on."""
    alpha: Floats
    """Actions by outcomes."""
    beta: Floats
    sdp: Estimate
    joint_voi: float
    """The loss that all remaining tests together are expected to save."""
    endings: Endings


def same_decision(beta: Floats, action: int) -> float:
    return float(share(beta[action], np.delete(beta, action).sum()))


def with_bystanders(outlook: Outlook, alpha: Floats, beta: Floats) -> Floats:
    """Fills in the tests with no bearing, whose results are independent of the final decision."""
    for test in set(outlook.tests).difference(outlook.bearing):
        columns = outlook.columns[test]
        alpha[:, columns] = np.outer(beta, outlook.chances[columns])
    return alpha


def unchanging(outlook: Outlook) -> Tally:
    """The tally when every future keeps the decision."""
    verdict = outlook.verdict
    beta = np.zeros(len(outlook.losses.actions))
    beta[verdict.action] = 1
    here = np.array([verdict.probabilities[verdict.focus]])
    endings = Endings(here, np.array([verdict.action]), np.ones(1), exact=True)
    return Tally(
        Method.ENUMERATED, 1, np.outer(beta, outlook.chances), beta, Estimate.exactly(1.0), 0.0, endings
    )


class Counter:
    """Adds up batches of futures."""

    def __init__(self, outlook: Outlook) -> None:
        self._outlook = outlook
        self._beta = np.zeros(len(outlook.losses.actions))
        self._alpha = np.zeros((len(self._beta), len(outlook.chances)))
        self._saved = 0.0
        self._endings: list[tuple[Floats, Indices, Floats]] = []

    def add(self, futures: Futures) -> None:
        outlook, verdict = self._outlook, self._outlook.verdict
        self._add_to_alpha(futures)
        self._beta += np.bincount(futures.actions, futures.weights, len(self._beta))
        expected = futures.expected_losses
        self._saved += float(((expected[verdict.action] - expected.min(axis=0)) * futures.weights).sum())
        marginal = outlook.losses.marginal(futures.beliefs, verdict.focus.variable)
        focus = verdict.focus.probability(outlook.network, marginal)
        self._endings.append((focus, futures.actions, futures.weights))

    def _add_to_alpha(self, futures: Futures) -> None:
        outlook = self._outlook
        occurs = np.bincount(futures.actions, minlength=len(self._beta)) > 0
        actions, count = (occurs.cumsum() - 1).take(futures.actions).astype(np.uint32), int(occurs.sum())
        sizes = [outlook.network.sizes[test] for test in outlook.bearing]
        for group in _counted_together(sizes, count) if count else ():
            size = count * math.prod(sizes[row] for row in group)
            cells = actions.astype(np.min_scalar_type(size))
            for row in group:
                cells *= sizes[row]
                np.add(cells, futures.results[row], out=cells, casting="unsafe")
            table = np.bincount(cells, futures.weights, size)
            for row in group:
                table = table.reshape(count, sizes[row], -1)
                self._alpha[occurs, outlook.columns[outlook.bearing[row]]] += table.sum(axis=2)
                table = table.sum(axis=1)

    def tally(self, method: Method) -> Tally:
        """Its SDP is marked exact; a caller who sampled replaces it."""
        total = self._beta.sum()
        beta = self._beta / total
        probabilities, actions, weights = map(np.concatenate, zip(*self._endings, strict=True))
        return Tally(
            method=method,
            futures=len(weights),
            alpha=with_bystanders(self._outlook, self._alpha / total, beta),
            beta=beta,
            sdp=Estimate.exactly(same_decision(beta, self._outlook.verdict.action)),
            joint_voi=float(self._saved / total),
            endings=Endings(probabilities, actions, weights / total, exact=method is Method.ENUMERATED),
        )


def _counted_together(sizes: list[int], actions: int) -> list[list[int]]:
    """Runs of tests whose joint results, with the action, fit one small table."""
    groups: list[list[int]] = []
    cells = _MOST_CELLS
    for row, states in enumerate(sizes):
        if (cells := cells * states) >= _MOST_CELLS:
            groups.append([])
            cells = actions * states
        groups[-1].append(row)
    return groups
