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
from workup.reports.phone_guide.repair_steps import base_policy_step, is_plain, repair_steps
from workup.reports.phone_guide.steps import step_after
from workup.wording.phone_guide import too_large

MOST_CUT = 0.05
"""The share of cases that may end without a decision."""

_SMALLEST_STEP = 50
"""In bytes."""
_WORK_FOR_ALL, _WORK_FOR_MOST_CUT = 200_000, 1_000_000
"""Work is the steps assessed × the model's tests, or 1 for a step of the base policy. Past the first number,
the growth ends at a cut that rises with the work, and is `MOST_CUT` at the second."""
_REPAIR_STEPS_PLANNED = 400
"""Of a repair job that `repair_steps` does not cover. Its rarer steps follow the base policy."""
_ALIKE = 10
"""Steps are assessed together if their shares are within this factor."""
_FORECASTS = ((0, 16), (200, 48), (2000, 200))
"""After this many steps are assessed, the cut is forecast from this many random walks."""
_STANDARD_ERRORS = 3
"""A forecast refuses only if it lies this far above `MOST_CUT`."""
_RAREST = 1e-9
_STEPS_TO_MEASURE = 1000
"""Earlier steps are larger, since few of their parts are stored already."""


class GuideGrowth:
    def __init__(self, start: Case, room: int, processes: Processes) -> None:
        """`room` is in bytes."""
        self._start, self._room, self._processes = start, room, processes
        self.packed = PackedSteps()
        self._open = defaultdict[Answers, float](float, {(): 1.0})
        """The steps that are reached and not held, each with its share of the cases."""
        self._steps = repair_steps(start, room // _SMALLEST_STEP, processes)
        self._assessed, self._work, self._is_plain_job = 0, 0, is_plain(start)

    @property
    def cut(self) -> float:
        return math.fsum(self._open.values())

    @property
    def whole(self) -> bool:
        return not self._open

    def grow(self) -> None:
        """Raises `TooLarge` if more than `MOST_CUT` would be cut."""
        forecasts = list(_FORECASTS)
        while self._open and not self._is_enough() and self._hold(self._most_common()):
            if forecasts and self._assessed >= forecasts[0][0]:
                self._refuse_early(forecasts.pop(0)[1])
            if self._assessed:
                report_progress(self._assessed / (self._assessed + len(self._open)) * (1 - self.cut))
        if self.cut > MOST_CUT:
            raise TooLarge(too_large(self.cut, MOST_CUT, estimated=False))

    def _is_enough(self) -> bool:
        return self._work > _WORK_FOR_ALL and self.cut <= MOST_CUT * min(self._work / _WORK_FOR_MOST_CUT, 1)

    def _most_common(self) -> list[Answers]:
        best = heapq.nlargest(max(16, len(self.packed) // 10), self._open, key=self._open.__getitem__)
        return [answers for answers in best if self._open[answers] >= self._open[best[0]] / _ALIKE]

    def _assess(self, wanted: Sequence[Answers]) -> None:
        new = [answers for answers in dict.fromkeys(wanted) if answers not in self._steps]
        rare = self._is_plain_job and self._assessed > _REPAIR_STEPS_PLANNED
        work = partial(base_policy_step if rare else step_after, self._start)
        self._steps.update(zip(new, self._processes.map(work, new), strict=True))
        self._assessed += len(new)
        self._work += len(new) * (1 if rare else len(self._start.steps_left))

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

    def _refuse_early(self, count: int) -> None:
        """Filling a guide only to refuse it could take an hour."""
        if (now := self.cut) <= MOST_CUT:
            return
        error = math.sqrt(MOST_CUT * (now - MOST_CUT) / count)
        if (cut := self._forecast(count)) > MOST_CUT + _STANDARD_ERRORS * error:
            raise TooLarge(too_large(cut, MOST_CUT, estimated=True))

    def _forecast(self, count: int) -> float:
        """The cut once the room is used up, from random walks that count the steps as Knuth (1975) does.

        A walk reaches a step with a chance equal to its share, and so stands for 1 / share steps like it.
        """
        random, reached, cut = np.random.default_rng(self._start.seed), list(self._open.items()), self.cut
        first = random.choice(len(reached), count, p=[share / cut for _, share in reached])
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
        held = len(self.packed)
        size = self.packed.size / held if held >= _STEPS_TO_MEASURE else _SMALLEST_STEP
        fit = held + (cut / count / shares).cumsum() <= self._room / size
        rarest_held = shares[fit].min(initial=1)
        return cut * float(np.mean(np.array(ends) < rarest_held))
