"""The table α(d, x) = P(final decision d, outcome x | findings), which gives SDP, EC² and expected SDP."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from workup.advice.futures import Futures
from workup.advice.intervals import Estimate
from workup.advice.outlook import Outlook
from workup.model.arrays import Floats, Indices, share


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
        count = len(self._beta)
        self._beta += np.bincount(futures.actions, futures.weights, count)
        sizes = [outlook.network.sizes[test] for test in outlook.bearing]
        rows = {
            states: (futures.actions * states).astype(np.min_scalar_type(count * states))
            for states in set(sizes)
        }
        for test, states, results in zip(outlook.bearing, sizes, futures.results, strict=True):
            cells = np.bincount(rows[states] + results, futures.weights, count * states)
            self._alpha[:, outlook.columns[test]] += cells.reshape(count, states)
        expected = futures.expected_losses
        self._saved += float(((expected[verdict.action] - expected.min(axis=0)) * futures.weights).sum())
        focus = outlook.losses.marginal(futures.beliefs, verdict.focus.variable)
        self._endings.append(
            (verdict.focus.probability(outlook.network, focus), futures.actions, futures.weights)
        )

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
