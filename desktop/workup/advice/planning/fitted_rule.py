"""A quick stand-in for the rules `sdp` and `posterior`, for comparing first rounds on many roll-outs."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from workup.advice.planning.base_policy import ExactStep
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.stop_rules import Beliefs, SdpRule
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Flags, Floats, Indices, divided

_PRIOR = np.array([-0.5, 0.5, 1.0])
"""The coefficients towards which a fit on few states is drawn."""
_NEWTON_STEPS = 12
_FLOOR = 1e-9
_FIT_COUNTS_AS = 150
"""Futures, beside those of the sample that show a state's results."""
_MOST_RESULTS = 10
"""Too few futures show more results than this to be worth counting."""
_FEWEST = 10
_STATES_AT_ONCE = 512


class FittedRule:
    """The SDP comes from a logistic regression of whether a state's decision differs from its future's.

    The predictors are the decision's expected loss and the summed gains of the tests left. In a common state,
    the sample's own futures outweigh the fit. The rule `posterior` holds where its threshold is crossed, or
    none of enough futures that show the state's results crosses it.
    """

    def __init__(self, scenarios: ScenarioSet, seen: Sequence[tuple[ExactStep, Indices]]) -> None:
        """`seen` has some states, each with the final decision of one of its futures."""
        self._scenarios, self._coefficients = scenarios, _PRIOR
        if isinstance(scenarios.rule, SdpRule) and seen:
            design = np.vstack([_predictors(step) for step, _ in seen])
            changed = np.concatenate([_beliefs(step).actions != finals for step, finals in seen])
            for _ in range(_NEWTON_STEPS):
                chances = self._fitted(design)
                slope = design.T @ (changed - chances) - (self._coefficients - _PRIOR)
                change = np.linalg.solve((design.T * chances * (1 - chances)) @ design + np.eye(3), slope)
                self._coefficients = self._coefficients + change / max(1.0, float(np.abs(change).max()))

    def holds(self, step: ExactStep) -> Flags:
        rule, (futures, changes) = self._scenarios.rule, np.zeros((2, len(step.states)))
        actions = _beliefs(step).actions
        common = np.flatnonzero((step.states != NOT_DONE).sum(axis=1) <= _MOST_RESULTS)
        for part in np.split(common, range(_STATES_AT_ONCE, len(common), _STATES_AT_ONCE)):
            futures[part], changes[part] = self._counted(step.states[part], actions[part])
        if not isinstance(rule, SdpRule):
            return np.asarray(rule.crossed(_beliefs(step)) | ((futures >= _FEWEST) & (changes == 0)))
        chances = (changes + _FIT_COUNTS_AS * self._fitted(_predictors(step))) / (futures + _FIT_COUNTS_AS)
        return np.asarray((step.stakes <= 0) | (chances <= 1 - rule.level))

    def _fitted(self, design: Floats) -> Floats:
        return np.asarray((1 + np.tanh(design @ self._coefficients / 2)) / 2)

    def _counted(self, states: Indices, actions: Indices) -> tuple[Floats, Floats]:
        """How many futures show each state's results, and how many of those end in another decision.

        Under `posterior`, the second count is of those that cross the threshold.
        """
        showing, changing = self._bits
        sizes, (rows, tests) = self._scenarios.objective.sizes, np.nonzero(states != NOT_DONE)
        outcomes = (np.cumsum(sizes) - sizes)[tests] + states[rows, tests]
        turns = np.arange(len(rows)) - np.searchsorted(rows, rows)
        agree = np.tile(showing[-1], (len(states), 1))
        for turn in range(turns.max(initial=-1) + 1):
            agree[rows[turns == turn]] &= showing[outcomes[turns == turn]]
        return np.bitwise_count(agree).sum(axis=1), np.bitwise_count(agree & changing[actions]).sum(axis=1)

    @cached_property
    def _bits(self) -> tuple[Indices, Indices]:
        """A bit for each future: rows for the outcomes that it shows and a full one; rows for `_counted`."""
        futures, sizes = self._scenarios.futures, self._scenarios.objective.sizes
        shown = [row == np.arange(size)[:, None] for row, size in zip(futures.results, sizes, strict=True)]
        changing = futures.actions != np.arange(len(futures.expected_losses))[:, None]
        if not isinstance(rule := self._scenarios.rule, SdpRule):
            changing[:] = rule.crossed(Beliefs(self._scenarios.preposterior.setup, futures.beliefs))
        return _packed(np.vstack([*shown, np.ones(len(futures), dtype=bool)])), _packed(changing)


def _packed(flags: Flags) -> Indices:
    return np.packbits(np.pad(flags, [(0, 0), (0, -flags.shape[1] % 64)]), axis=1).view(np.uint64)


def _beliefs(step: ExactStep) -> Beliefs:
    return Beliefs(step.objective.case.setup, step.beliefs)


def _predictors(step: ExactStep) -> Floats:
    doubt = divided(step.stakes, np.asarray(step.objective.case.setup.losses.span))
    logs = np.log(np.column_stack([doubt / np.maximum(1 - doubt, _FLOOR), step.gains.sum(axis=1)]) + _FLOOR)
    return np.column_stack([np.ones(len(logs)), logs])
