"""Fits the mixture by gradient ascent (Adam) on a hybrid of the conditional and the joint likelihood.

There is one type for each pair of a group and a diagnosis. A type's log table is the sum of a group term, a
diagnosis term and an interaction term, which has weight decay. Without interactions the posterior is that of
an additive model, whatever the group terms are. So the groups can model the correlations between findings,
and interactions grow only where the blend's forecasts need them.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from workup.inference.cancelling import checkpoint
from workup.learning.mixture.layout import FindingLayout, Reals
from workup.model.arrays import Flags, Floats, Indices

_TYPES = 24
_STEPS, _BATCH, _RATE = 700, 128, 0.05
_JOINT = 0.1
_STATE_RATE, _SLOPE_RATE, _OWN_RATE, _OWN_DECAY = 0.5, 0.4, 0.4, 0.2
_EM_ROUNDS, _EM_ROWS, _EM_SMOOTHING = 8, 3000, 20


@dataclass(frozen=True, eq=False)
class Mixture:
    types: Floats
    """(diagnoses, types): P(type | diagnosis)."""
    tables: Floats
    """(states, types): P(result | type), for the states of the `FindingLayout`."""


@dataclass(frozen=True, eq=False)
class Labelled:
    rows: Indices
    beliefs: Floats
    """(cases, diagnoses), from the blend."""


def fitted_mixture(
    layout: FindingLayout, typical: Labelled, crossed: Labelled, prior: Floats, rng: np.random.Generator
) -> Mixture:
    """Distils the blend. A batch has typical rows, typical rows with most findings masked, and crossed rows.

    Masked rows train the posterior given only a few tests. Crossed rows do not follow the distribution of the
    cases, so they are left out of the joint likelihood.
    """
    count, findings = typical.rows.shape
    model = _Parameters(layout, typical.rows[:_EM_ROWS], prior)
    shown = shown_findings(count, findings, rng)
    joint = np.repeat([1, 1, 0], _BATCH).astype(np.float32) * joint_weight(findings)
    optimisers = _Adam(model.weights, model.rates), _Adam(model.diagnoses, 1)
    for step in range(1, _STEPS + 1):
        checkpoint()
        whole, partial, mask, cross = (slice(i, i + _BATCH) for i in rng.integers(count - _BATCH, size=4))
        rows = typical.rows[whole], np.where(shown[mask], typical.rows[partial], -1), crossed.rows[cross]
        beliefs = typical.beliefs[whole], typical.beliefs[partial], crossed.beliefs[cross]
        gradients = model.gradients(np.concatenate(rows), np.concatenate(beliefs, dtype=np.float32), joint)
        rate = _RATE * min(1, step / 20, 2 * (1 - step / _STEPS) + 0.01)
        model.decay(rate)
        for optimiser, gradient in zip(optimisers, gradients, strict=True):
            optimiser.ascend(gradient, rate * math.sqrt(1 - 0.99**step))
    tables, log_shares = model.tables_and_log_shares()
    types = softmax(np.log(softmax(model.diagnoses.astype(float), 1)).T + log_shares, axis=1)
    return Mixture(types, layout.normalised(tables.astype(float)))


def joint_weight(findings: int) -> float:
    """The weight of log P(row) in the objective. That grows with the findings, so beyond ten it is scaled."""
    return _JOINT * min(1, math.sqrt(10 / findings))


def shown_findings(count: int, findings: int, rng: np.random.Generator) -> Flags:
    """A (count, findings) mask that keeps from about one to all of a row's findings."""
    return np.exp(rng.uniform(-math.log(findings), 0, (count, 1))) > rng.random((count, findings))


class _Parameters:
    """`weights` has rows for states, slopes and a bias, and columns for groups, diagnoses and types."""

    def __init__(self, layout: FindingLayout, rows: Indices, prior: Floats) -> None:
        diagnoses, states = len(prior), len(layout.finding_of)
        groups = max(_TYPES // diagnoses, min(4, 2 * _TYPES // diagnoses), 2)
        of_diagnosis = np.tile(np.eye(diagnoses), (groups, 1))
        parts = np.repeat(np.eye(groups), diagnoses, axis=0), of_diagnosis, np.eye(groups * diagnoses)
        self._layout, self._sharing = layout, np.hstack(parts, dtype=np.float32)
        self._states, self._beyond_groups = slice(states), slice(groups, None)
        self._own = slice(-1), slice(groups + diagnoses, None)
        values = [basis[:, 0] * (basis.shape[1] == 1) for basis in layout.linear()]
        self._values = np.concatenate([v / max(1, np.abs(v).max() / 3) for v in values], dtype=np.float32)[
            :, None
        ]
        self.weights = np.zeros((states + len(layout.sizes) + 1, self._sharing.shape[1]), np.float32)
        tables, shares = _initial_groups(layout, rows, groups)
        self.weights[:states, :groups] = np.log(tables)
        self.weights[-1, : groups + diagnoses] = np.log(np.r_[shares, prior])
        self.rates = np.ones_like(self.weights)
        self.rates[:states], self.rates[states:-1] = _STATE_RATE, _SLOPE_RATE
        self.rates[self._own] *= _OWN_RATE
        self.diagnoses = np.log(of_diagnosis + 0.02 * prior).astype(np.float32)
        """(types, diagnoses): logits of P(diagnosis | type)."""

    def tables_and_log_shares(self) -> tuple[Reals, Reals]:
        """(states, types) and (types,). The weights are those of a log-linear model, normalised here."""
        layout, by_type = self._layout, self.weights @ self._sharing.T
        slopes = by_type[self._states.stop : -1][layout.finding_of]
        potentials = np.exp(np.clip(by_type[self._states] + self._values * slopes, -40, 40))
        sums = layout.totals(potentials)
        # Centring keeps a step in the states' weights from acting as a large step in the bias.
        means = layout.frequencies @ self.weights[self._states, self._beyond_groups]
        logits = by_type[-1] + np.log(sums).sum(0) - self._sharing[:, self._beyond_groups] @ means
        return potentials / sums[layout.finding_of], logits - logits.max()

    def gradients(self, rows: Indices, beliefs: Reals, joint: Reals) -> tuple[Reals, Reals]:
        """The gradients by `weights` and by `diagnoses`.

        They are those of Σ beliefs · log P(diagnosis | row) + joint · log P(row).
        """
        layout, one_hot = self._layout, self._layout.one_hot(rows)
        (tables, log_shares), diagnoses = self.tables_and_log_shares(), softmax(self.diagnoses, 1)
        logs = np.log(tables).T @ one_hot.T + log_shares[:, None]
        types = np.exp(np.maximum(logs - logs.max(0), -50))
        masses = diagnoses.T @ types
        errors = beliefs.T / masses - (1 - joint) / masses.sum(0)
        by_type, by_diagnosis = types * (diagnoses @ errors), diagnoses * (types @ errors.T)
        by_bias = by_type.sum(1) - joint.sum() * softmax(log_shares)
        counts = one_hot.T @ by_type.T
        by_state = counts - tables * (layout.totals(counts)[layout.finding_of] - by_bias)
        by_weight = np.vstack([by_state, layout.totals(self._values * by_state), by_bias]) @ self._sharing
        centring = np.outer(layout.frequencies, by_bias @ self._sharing[:, self._beyond_groups])
        by_weight[self._states, self._beyond_groups] -= centring
        return by_weight, by_diagnosis - diagnoses * by_diagnosis.sum(1, keepdims=True)

    def decay(self, rate: float) -> None:
        self.weights[self._own] *= 1 - rate * _OWN_DECAY


class _Adam:
    def __init__(self, values: Reals, rates: Reals | float) -> None:
        self._values, self._rates = values, rates
        self._mean, self._square = np.zeros_like(values), np.zeros_like(values)

    def ascend(self, gradient: Reals, rate: float) -> None:
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.01 * (gradient**2 - self._square)
        self._values += rate * self._rates * self._mean / (np.sqrt(self._square) + 1e-3)


def _initial_groups(layout: FindingLayout, rows: Indices, groups: int) -> tuple[Reals, Reals]:
    """Latent class clustering by a few rounds of EM: tables (states, groups) and shares (groups,)."""
    one_hot, overall = layout.one_hot(rows), layout.frequencies[:, None]
    tables, shares = layout.normalised(0.3 * one_hot[:groups].T + overall), np.ones(groups, np.float32)
    for _ in range(_EM_ROUNDS):
        members = softmax(one_hot @ np.log(tables) + np.log(shares), axis=1)
        tables, shares = layout.normalised(one_hot.T @ members + _EM_SMOOTHING * overall), members.sum(0) + 30
    return tables, shares / shares.sum()
