"""What can still be had where a model is too large for the futures of all its tests, or for a plan."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np

from workup.advice.criteria import CRITERIA, one_step_criterion
from workup.advice.decision import CurrentDecision
from workup.advice.method import TOO_WIDE, check_reach
from workup.advice.preposterior import Preposterior
from workup.inference.elimination import BucketElimination
from workup.model.arrays import Floats
from workup.model.errors import TooLarge
from workup.model.setup import Setup

_FEW = (6, 3, 1)
_MOST_CELLS_TO_PLAN = 100_000
"""Tests times diagnoses. A plan for this many takes up to about a second."""


def is_slow_to_plan(setup: Setup) -> bool:
    """Whether a plan takes seconds, and so is made only where it is asked for or the stop rule needs it."""
    diagnoses = setup.network.sizes[setup.diagnosis] if setup.diagnosis else 0
    return setup.has_many_diagnoses and diagnoses * len(setup.tests) > _MOST_CELLS_TO_PLAN


class _InHalves(Preposterior):
    """Works out each half of the tests alone. The other half is then barren, so the network is narrower."""

    def _joint(self) -> Floats:
        middle = len(self.tests) // 2
        halves = self.tests[:middle], self.tests[middle:]
        return np.hstack([one_step_ahead(_over(self.current, half)).joint for half in halves])

    @cached_property
    def elimination(self) -> BucketElimination:
        raise TooLarge(TOO_WIDE)


class _OverFewer(Preposterior):
    """A preposterior over some tests of `whole`. It copies their columns, which take seconds to work out."""

    def __init__(self, whole: Preposterior, tests: Sequence[str]) -> None:
        self._whole = whole
        super().__init__(_over(whole.current, tests), whole.limits)

    def _joint(self) -> Floats:
        return np.hstack([self._whole.joint[:, self._whole.columns[test]] for test in self.tests])


def one_step_ahead(current: CurrentDecision) -> Preposterior:
    """The exact preposterior, even where the tests are too many for one elimination."""
    try:
        return Preposterior(current)
    except TooLarge:
        if len(current.case.remaining) < 2:
            raise
    return _InHalves(current)


def most_telling(preposterior: Preposterior) -> tuple[str, ...]:
    """The few tests with the highest gain, whatever their cost, over which the SDP is within reach."""
    gain = CRITERIA[one_step_criterion(preposterior.case.setup)].gain
    assert gain
    gains = dict(zip(preposterior.tests, gain(preposterior).tolist(), strict=True))
    tests = sorted((test for test in preposterior.relevant_tests if gains[test]), key=lambda t: -gains[t])
    for count in dict.fromkeys(min(few, len(tests)) for few in _FEW) if tests else ():
        with suppress(TooLarge):
            check_reach(_OverFewer(preposterior, tests[:count]))
            return tuple(tests[:count])
    return ()


def _over(current: CurrentDecision, tests: Sequence[str]) -> CurrentDecision:
    return replace(current, case=current.case.ranging_over(tests))
