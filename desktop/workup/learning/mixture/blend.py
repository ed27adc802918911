"""Stacking: a logarithmic opinion pool of classifiers, with weights fitted to their held-out forecasts."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from workup.inference.cancelling import checkpoint
from workup.learning.mixture.classifiers import Classifier, prior_of
from workup.model.arrays import Floats, Indices

_TOWARDS_EQUAL_WEIGHTS, _TOWARDS_CALIBRATED, _TOWARDS_NO_OFFSET = 3.0, 1.0, 2.0
"""Ridge penalties, in nats. A small table cannot tell which classifier is best."""
_ROWS_AT_ONCE = 5000


class Blend:
    def __init__(self, classifiers: Sequence[Classifier], truth: Indices, share: float) -> None:
        """`share` is how much of an independent case each case is worth."""
        self._classifiers, self._truth, self._share = classifiers, truth, share
        self._prior = prior_of(truth, classifiers[0].held_out.shape[1])
        evidence = np.array([one.held_out for one in classifiers]) - np.log(self._prior)
        scales = np.array([self._pooled(one[None], _TOWARDS_CALIBRATED)[0][0] for one in evidence])
        shares, self._offsets = self._pooled(evidence * scales[:, None, None], _TOWARDS_EQUAL_WEIGHTS)
        self._weights = shares * scales
        self.shares = {
            one.name: share / (shares.sum() or 1) for one, share in zip(classifiers, shares, strict=True)
        }
        self.held_out = np.log(self._probabilities(evidence))

    def predict(self, rows: Indices) -> Floats:
        """Probabilities, shaped (cases, diagnoses)."""
        parts = []
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            checkpoint()
            part = rows[start : start + _ROWS_AT_ONCE]
            zeros = np.zeros((len(part), len(self._prior)))
            weighted = zip(self._classifiers, self._weights, strict=True)
            logs = np.array([one.predict(part) if weight else zeros for one, weight in weighted])
            parts.append(self._probabilities(logs - np.log(self._prior)))
        return np.concatenate(parts)

    def _probabilities(self, evidence: Floats) -> Floats:
        """The pool, shrunk towards the prior: n cases cannot support a probability far below 1/n."""
        smoothing = 0.3 / (len(self._truth) * self._share)
        pooled = np.exp(self._logs(evidence, self._weights, self._offsets))
        return (1 - smoothing) * pooled + smoothing * self._prior

    def _logs(self, evidence: Floats, weights: Floats, offsets: Floats) -> Floats:
        return np.asarray(log_softmax(np.tensordot(weights, evidence, 1) + offsets + np.log(self._prior), 1))

    def _pooled(self, evidence: Floats, penalty: float) -> tuple[Floats, Floats]:
        """The weights (≥ 0) and offsets of least log loss, for (classifiers, cases, diagnoses) log ratios."""
        count, _, diagnoses = evidence.shape
        one_hot = np.eye(diagnoses)[self._truth]
        start = np.r_[np.full(count, 1 / count), np.zeros(diagnoses)]
        penalties = np.r_[np.full(count, penalty), np.full(diagnoses, _TOWARDS_NO_OFFSET)] / self._share

        def loss(values: Floats) -> tuple[float, Floats]:
            checkpoint()
            logs, moved = self._logs(evidence, values[:count], values[count:]), values - start
            errors = np.exp(logs) - one_hot
            gradient = np.r_[(evidence * errors).sum((1, 2)), errors.sum(0)]
            return -(logs * one_hot).sum() + penalties @ moved**2, gradient + 2 * penalties * moved

        bounds = [(0, None)] * count + [(None, None)] * diagnoses
        values = minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B").x
        return values[:count], values[count:]
