"""Which steps a guide holds: all of them, or the most common ones that fit."""

import heapq
import math
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import numpy as np

from workup.casework.case import Case
from workup.evaluation.processes import Processes
from workup.inference.cancelling import checked, report_progress
from workup.model.errors import TooLarge
from workup.reports.phone_guide.answers import Answers, joined
from workup.reports.phone_guide.packing import PackedSteps
from workup.reports.phone_guide.repair_steps import repair_steps
from workup.reports.phone_guide.steps import step_after
from workup.wording.phone_guide import too_large

MOST_CUT = 0.05
"""The share of cases that may end without a decision."""

_SMALLEST_STEP = 50
"""In bytes."""
_ALWAYS_ASSESSED, _ASSESSED_FOR_MOST_CUT = 3000, 30_000
"""Assessing a step takes 5 to 100 ms. Past the first number, a cut that grows to `MOST_CUT` is accepted."""
_ALIKE = 10
"""Steps are assessed together if their shares are within this factor."""
_FORECASTS_AT = (100, 2000)
_WALKS, _RAREST = 48, 1e-9
_CLEARLY = 1.5
"""A forecast refuses only if its cut is this many times `MOST_CUT`, since it comes from a small sample."""


class GuideGrowth:
    def __init__(self, start: Case, room: int, processes: Processes) -> None:
        """`room` is in bytes."""
        self._start, self._room, self._processes = start, room, processes
        self.packed = PackedSteps()
        self._open = defaultdict[Answers, float](float, {(): 1.0})
        """The steps that are reached and not held, each with its share of the cases."""
        self._steps = repair_steps(start, room // _SMALLEST_STEP, processes)
        self._assessed = 0

    @property
    def cut(self) -> float:
        return math.fsum(self._open.values())

    @property
    def whole(self) -> bool:
        return not self._open

    def grow(self) -> None:
        """Raises `TooLarge` if more than `MOST_CUT` would be cut."""
        forecasts = list(_FORECASTS_AT)
        while self._open and not self._is_enough() and self._hold(self._most_common()):
            if forecasts and self._assessed >= forecasts[0]:
                del forecasts[0]
                if (cut := self._forecast()) > _CLEARLY * MOST_CUT:
                    raise TooLarge(too_large(cut, MOST_CUT, estimated=True))
            if self._assessed:
                report_progress(self._assessed / (self._assessed + len(self._open)) * (1 - self.cut))
        if self.cut > MOST_CUT:
            raise TooLarge(too_large(self.cut, MOST_CUT, estimated=False))

    def _is_enough(self) -> bool:
        accepted = MOST_CUT * min(self._assessed / _ASSESSED_FOR_MOST_CUT, 1)
        return self._assessed > _ALWAYS_ASSESSED and self.cut <= accepted

    def _most_common(self) -> list[Answers]:
        best = heapq.nlargest(max(16, len(self.packed) // 10), self._open, key=self._open.__getitem__)
        return [answers for answers in best if self._open[answers] >= self._open[best[0]] / _ALIKE]

    def _assess(self, wanted: Sequence[Answers]) -> None:
        new = [answers for answers in dict.fromkeys(wanted) if answers not in self._steps]
        self._steps.update(zip(new, self._processes.map(partial(step_after, self._start), new), strict=True))
        self._assessed += len(new)

    def _hold(self, wanted: Sequence[Answers]) -> bool:
        """False once the room is used up."""
        self._assess(wanted)
        for answers in checked(wanted):
            if not self.packed.add(answers, self._steps[answers], self._room):
                return False
            self._pass_on(answers, self._open.pop(answers))
        return True

    def _pass_on(self, answers: Answers, share: float) -> None:
        """Results of a round come in any order, so a step can be reached again after it is held."""
        if answers not in self.packed:
            self._open[answers] += share
            return
        questions = self._steps[answers].questions
        for branch in (branch for one in questions for branch in one.branches if branch):
            self._pass_on(joined(answers, branch.answers), share * branch.chance / len(questions))

    def _forecast(self) -> float:
        """The cut once the room is used up, from random walks that count the steps as Knuth (1975) does.

        A walk reaches a step with a chance equal to its share, and so stands for 1 / share steps like it.
        """
        if (cut := self.cut) <= _CLEARLY * MOST_CUT:
            return cut
        random, reached = np.random.default_rng(self._start.seed), list(self._open.items())
        first = random.choice(len(reached), _WALKS, p=[share / cut for _, share in reached])
        walks, passed, ends = [reached[index] for index in first], list[float](), list[float]()
        while walks:
            self._assess([answers for answers, _ in walks])
            passed += [share for _, share in walks]
            going = []
            for answers, share in walks:
                if share < _RAREST or not (questions := self._steps[answers].questions):
                    ends.append(share)
                    continue
                branches = list(filter(None, questions[0].branches))
                chances = np.array([one.chance for one in branches])
                branch = branches[random.choice(len(branches), p=chances / chances.sum())]
                going.append((joined(answers, branch.answers), share * branch.chance))
            walks = going
        shares = np.sort(passed)[::-1]
        fit = (cut / _WALKS / shares).cumsum() <= self._room / self.packed.size * len(self.packed)
        rarest_held = shares[fit].min(initial=1)
        return cut * float(np.mean(np.array(ends) < rarest_held))
