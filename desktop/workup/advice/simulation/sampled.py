"""Works up many cases step by step, on all cores. Those with the same findings share one assessment."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from workup.advice.assessment import assess, planned
from workup.advice.criteria import DEFAULT_CRITERION, PLAN
from workup.advice.simulation.processes import in_processes
from workup.advice.simulation.results import RANDOM, Visits
from workup.advice.verdict import decide
from workup.cases.case import Case
from workup.model.findings import Finding

_USUAL_STEPS = 10
"""For the progress alone: how many more tests a case that is still open is taken to need."""


@dataclass(frozen=True, eq=False)
class Subject:
    """One case to work up. A remaining test with no result here is unavailable for it."""

    results: Mapping[str, Finding]
    truth: Mapping[str, str]
    given: frozenset[Finding] = frozenset()
    """Known from the start."""


class _State(NamedTuple):
    findings: frozenset[Finding]
    unavailable: frozenset[str]


_Question = tuple[_State, tuple[str, ...]]
"""With the criteria to rank by. With none, only the decision is wanted."""


class _Look(NamedTuple):
    """The little of an assessment that has to travel between processes."""

    action: int
    tops: dict[str, str]
    """The first test by each criterion; empty once testing stops."""
    bearing: tuple[str, ...] = ()


@dataclass(eq=False)
class _Run:
    criterion: str
    index: int
    state: _State
    rng: np.random.Generator
    done: list[str] = field(default_factory=list)


class Walk:
    """Iterate over `progress()`, then read `visits` and `finals`."""

    def __init__(self, case: Case, subjects: Sequence[Subject], criteria: Sequence[str], cores: int) -> None:
        self._case, self._subjects, self._criteria, self._cores = case, subjects, criteria, cores
        self._looks: dict[_State, _Look] = {}
        self.visits: dict[str, list[Visits]] = {criterion: [] for criterion in criteria}
        self.finals = np.zeros(len(subjects), dtype=np.intp)
        self.assessments = 0

    def progress(self) -> Iterator[float]:
        """Yields a guess at the share of the work that is done."""
        case, count = self._case, len(self._subjects)
        starts = [self._start(subject) for subject in self._subjects]
        runs = [
            _Run(criterion, index, starts[index], np.random.default_rng([case.seed, 3, index]))
            for criterion in self._criteria
            for index in range(count)
        ]
        total = len(runs)
        look_at = partial(_look, case)
        whole: list[_Question] = [
            (_State(start.findings | {*subject.results.values()}, start.unavailable), ())
            for start, subject in zip(starts, self._subjects, strict=True)
        ]
        for index, look in enumerate(in_processes(look_at, whole, self._cores)):
            self.finals[index] = look.action
            yield 0.0
        while runs:
            wanted = self._wanted(runs)
            for index, look in enumerate(in_processes(look_at, wanted, self._cores)):
                self._looks[wanted[index][0]] = look
                self.assessments += 1
                steps = len(runs[0].done) + (index + 1) / len(wanted)
                yield 1 - len(runs) / total * _USUAL_STEPS / (_USUAL_STEPS + steps)
            runs = self._step(runs)

    def _start(self, subject: Subject) -> _State:
        """Pending results are paid for already, so they are waited for before anything else."""
        pending = (subject.results[name] for name in self._case.pending if name in subject.results)
        missing = frozenset(self._case.remaining).difference(subject.results)
        return _State(subject.given.union(pending), missing)

    def _wanted(self, runs: list[_Run]) -> list[_Question]:
        """Each state not yet assessed, with the criteria to rank by. A plan is made only where needed."""
        one_step = tuple(name for name in self._criteria if name not in (PLAN, RANDOM)) or (
            DEFAULT_CRITERION,
        )
        wanted: dict[_State, tuple[str, ...]] = {}
        for run in runs:
            look = self._looks.get(run.state)
            if run.criterion == PLAN and (look is None or (look.tops and PLAN not in look.tops)):
                wanted[run.state] = (*one_step, PLAN)
            elif look is None:
                wanted.setdefault(run.state, one_step)
        return list(wanted.items())

    def _step(self, runs: list[_Run]) -> list[_Run]:
        going = []
        for criterion, visits in self.visits.items():
            own = [run for run in runs if run.criterion == criterion]
            looks = [self._looks[run.state] for run in own]
            cases, actions = (
                np.array(row, dtype=np.intp) for row in ([r.index for r in own], [k.action for k in looks])
            )
            visits.append(Visits(cases, actions, np.array([self._case.cost(*run.done) for run in own])))
            for run, look in zip(own, looks, strict=True):
                if look.tops:
                    test = (
                        look.bearing[run.rng.integers(len(look.bearing))]
                        if criterion == RANDOM
                        else look.tops[criterion]
                    )
                    run.done.append(test)
                    run.state = run.state._replace(
                        findings=run.state.findings | {self._subjects[run.index].results[test]}
                    )
                    going.append(run)
        return going


def _look(case: Case, question: _Question) -> _Look:
    state, criteria = question
    ordered = sorted(state.findings, key=lambda finding: finding.variable)
    case = replace(
        case.enter(*ordered), unavailable=case.unavailable | state.unavailable, pending=frozenset()
    )
    if not criteria:
        return _Look(decide(case).action, {})
    assessment = assess(case, DEFAULT_CRITERION)
    if assessment.stop:
        return _Look(assessment.verdict.action, {})
    if PLAN in criteria:
        assessment = planned(assessment)
    tops = {name: assessment.ranked_by(name).tests[0].name for name in criteria}
    return _Look(assessment.verdict.action, tops, tuple(t.name for t in assessment.tests if t.has_bearing))
