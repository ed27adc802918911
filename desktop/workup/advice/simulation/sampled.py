"""Works up many cases step by step, on all cores. Those with the same findings share one assessment."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from workup.advice.assessment import assess, planned
from workup.advice.criteria import DEFAULT_CRITERION, PLAN
from workup.advice.simulation.results import RANDOM, Visits
from workup.advice.verdict import decide
from workup.cases.case import Case
from workup.inference.cancelling import checkpoint
from workup.model.findings import Finding

_BATCHES_PER_CORE = 6
_LARGEST_BATCH = 16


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
        """Yields the share of the runs that are over."""
        from joblib import Parallel  # late, since it takes a while to load

        case, count = self._case, len(self._subjects)
        starts = [self._start(subject) for subject in self._subjects]
        runs = [
            _Run(criterion, index, starts[index], np.random.default_rng([case.seed, 3, index]))
            for criterion in self._criteria
            for index in range(count)
        ]
        total = len(runs)
        with Parallel(self._cores, return_as="generator") as parallel:
            whole: list[tuple[_State, tuple[str, ...]]] = [
                (_State(start.findings | {*subject.results.values()}, start.unavailable), ())
                for start, subject in zip(starts, self._subjects, strict=True)
            ]
            for index, look in enumerate(self._look_at(parallel, whole)):
                self.finals[index] = look.action
                yield 0.0
            while runs:
                wanted = self._wanted(runs)
                for (state, _), look in zip(wanted, self._look_at(parallel, wanted), strict=True):
                    self._looks[state] = look
                    self.assessments += 1
                    yield 1 - len(runs) / total
                runs = self._step(runs)

    def _start(self, subject: Subject) -> _State:
        """Pending results are paid for already, so they are waited for before anything else."""
        pending = (subject.results[name] for name in self._case.pending if name in subject.results)
        missing = frozenset(self._case.remaining).difference(subject.results)
        return _State(subject.given.union(pending), missing)

    def _wanted(self, runs: list[_Run]) -> list[tuple[_State, tuple[str, ...]]]:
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

    def _look_at(self, parallel: Any, wanted: list[tuple[_State, tuple[str, ...]]]) -> Iterator[_Look]:
        from joblib import delayed, effective_n_jobs

        size = (
            min(-(-len(wanted) // (_BATCHES_PER_CORE * effective_n_jobs(self._cores))), _LARGEST_BATCH) or 1
        )
        batches = (wanted[start : start + size] for start in range(0, len(wanted), size))
        for look in chain.from_iterable(
            parallel(delayed(_look_at_all)(self._case, batch) for batch in batches)
        ):
            checkpoint()
            yield look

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


def _look_at_all(case: Case, wanted: list[tuple[_State, tuple[str, ...]]]) -> list[_Look]:
    return [_look(case, state, criteria) for state, criteria in wanted]


def _look(case: Case, state: _State, criteria: tuple[str, ...]) -> _Look:
    """With no criteria, only the decision is wanted."""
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
