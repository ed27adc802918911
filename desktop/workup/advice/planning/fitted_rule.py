"""A quick stand-in for the rules `sdp` and `posterior`, for comparing first rounds on many roll-outs."""

from collections.abc import Sequence

import numpy as np

from workup.advice.planning.base_policy import ExactStep
from workup.advice.stop_rules import Beliefs, SdpRule, StopRule
from workup.model.arrays import Flags, Floats, Indices, divided

_PRIOR = np.array([-0.5, 0.5, 1.0])
"""The coefficients towards which a fit on few states is drawn."""
_NEWTON_STEPS = 12
_FLOOR = 1e-9


class FittedRule:
    """The SDP comes from a logistic regression of whether a state's decision differs from its future's.

    The predictors are the decision's expected loss and the summed gains of the tests left. The rule
    `posterior` is taken to hold only where its threshold is crossed.
    """

    def __init__(self, rule: StopRule, seen: Sequence[tuple[ExactStep, Indices]]) -> None:
        """`seen` has some states, each with the final decision of one of its futures."""
        self._rule, self._coefficients = rule, _PRIOR
        if isinstance(rule, SdpRule) and seen:
            design = np.vstack([_predictors(step)[0] for step, _ in seen])
            changed = np.concatenate([_beliefs(step).actions != finals for step, finals in seen])
            for _ in range(_NEWTON_STEPS):
                chances = self._chance_of_change(design)
                slope = design.T @ (changed - chances) - (self._coefficients - _PRIOR)
                change = np.linalg.solve((design.T * chances * (1 - chances)) @ design + np.eye(3), slope)
                self._coefficients = self._coefficients + change / max(1.0, float(np.abs(change).max()))

    def holds(self, step: ExactStep) -> Flags:
        if not isinstance(self._rule, SdpRule):
            return self._rule.crossed(_beliefs(step))
        design, certain = _predictors(step)
        return np.asarray(certain | (self._chance_of_change(design) <= 1 - self._rule.level))

    def _chance_of_change(self, design: Floats) -> Floats:
        return np.asarray((1 + np.tanh(design @ self._coefficients / 2)) / 2)


def _beliefs(step: ExactStep) -> Beliefs:
    return Beliefs(step.objective.case.setup, step.beliefs)


def _predictors(step: ExactStep) -> tuple[Floats, Flags]:
    """A row for each state, and where the decision is certain to be right."""
    doubt = divided(step.stakes, np.asarray(step.objective.case.setup.losses.span))
    logs = np.log(np.column_stack([doubt / np.maximum(1 - doubt, _FLOOR), step.gains.sum(axis=1)]) + _FLOOR)
    return np.column_stack([np.ones(len(logs)), logs]), doubt <= 0
