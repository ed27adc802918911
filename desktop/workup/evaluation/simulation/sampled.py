"""Works up many cases step by step, on all cores. Those with the same findings share one assessment."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from workup.advice.assessment import assessments
from workup.advice.criteria import DEFAULT_CRITERION, PLAN
from workup.advice.decision import decide
from workup.advice.sampling import Stream
from workup.casework.case import Case
from workup.evaluation.simulation.processes import Processes
from workup.evaluation.simulation.results import RANDOM, Trajectory
from workup.model.arrays import Floats
from workup.model.findings import Finding

_USUAL_STEPS = 10
"""For the progress alone: how many more tests a case that is still open is taken to need."""


@dataclass(frozen=True, eq=False)
class Episode:
    """One case to work up. A remaining test with no result here is unavailable for it."""

    results: Mapping[str, Finding]
    truth: Mapping[str, str]
    given: frozenset[Finding] = frozenset()
    """Known from the start."""
    weight: float = 1.0
    """More for a diagnosis of which a table has too few cases."""
    row: int = 0
    """Its number, if it comes from a table."""
    held_out: "tuple[Case, Episode] | None" = None
    """A case of a model that has not seen it, and how that model reads it. Criteria then advise by these."""


class _State(NamedTuple):
    findings: frozenset[Finding]
    unavailable: frozenset[str]
    model: int
    """An index into the cases that advise, of which the first is the simulation's own."""


_Question = tuple[_State, tuple[str, ...]]
"""With the criteria to rank by. With none, only the decision is wanted."""


class _StepResult(NamedTuple):
    """The little of an assessment that has to travel between processes."""

    action: int
    tops: dict[str, str]
    """The first test by each criterion; empty once testing stops."""
    relevant: tuple[str, ...] = ()
    """Those that could be done next."""
    belief: Floats | None = None


@dataclass(eq=False)
class _Run:
    criterion: str
    index: int
    state: _State
    rng: np.random.Generator
    done: list[str] = field(default_factory=list)


class PolicySimulation:
    """Iterate over `progress()`, then read `trajectories` and `finals`."""

    def __init__(self, case: Case, episodes: Sequence[Episode], criteria: Sequence[str], cores: int) -> None:
        self._case, self._criteria, self._cores = case, criteria, cores
        advised = [episode.held_out or (case, episode) for episode in episodes]
        self._episodes = [episode for _, episode in advised]
        self._models = list(dict.fromkeys([case, *(model for model, _ in advised)]))
        self._starts = [
            _State(one.given, frozenset(model.remaining).difference(one.results), self._models.index(model))
            for model, one in advised
        ]
        self._results: dict[_State, _StepResult] = {}
        self.trajectories: dict[str, list[Trajectory]] = {criterion: [] for criterion in criteria}
        self.finals = np.zeros(len(episodes), dtype=np.intp)
        self.beliefs = np.zeros((case.setup.losses.matrix.shape[1], len(episodes)))
        """After the full work-up, like `finals`. Not for a case that is held out."""
        self.assessments = 0

    def progress(self) -> Iterator[float]:
        """Yields a guess at the share of the work that is done."""
        with Processes(self._cores) as processes:
            yield from self._progress(processes)

    def _progress(self, processes: Processes) -> Iterator[float]:
        case, count, starts = self._case, len(self._episodes), self._starts
        runs = [
            _Run(criterion, index, starts[index], Stream.RANDOM_POLICY.generator(case.seed, index))
            for criterion in self._criteria
            for index in range(count)
        ]
        total = len(runs)
        assess_state = partial(_step_result, self._models)
        whole: list[_Question] = [
            (start._replace(findings=start.findings | {*episode.results.values()}), ())
            for start, episode in zip(starts, self._episodes, strict=True)
        ]
        for index, step in enumerate(processes.map(assess_state, whole)):
            self.finals[index] = step.action
            if not starts[index].model:
                self.beliefs[:, index] = step.belief
            yield 0.0
        while runs:
            wanted = self._wanted(runs)
            for index, step in enumerate(processes.map(assess_state, wanted)):
                self._results[wanted[index][0]] = step
                self.assessments += 1
                steps = len(runs[0].done) + (index + 1) / len(wanted)
                yield 1 - len(runs) / total * _USUAL_STEPS / (_USUAL_STEPS + steps)
            runs = self._step(runs)

    def _wanted(self, runs: list[_Run]) -> list[_Question]:
        """Each state not yet assessed, with the criteria to rank by. A plan is made only where needed."""
        one_step = tuple([c for c in self._criteria if c not in (PLAN, RANDOM)] or [DEFAULT_CRITERION])
        wanted: dict[_State, tuple[str, ...]] = {}
        for run in runs:
            step = self._results.get(run.state)
            if run.criterion == PLAN and (step is None or (step.tops and PLAN not in step.tops)):
                wanted[run.state] = (*one_step, PLAN)
            elif step is None:
                wanted.setdefault(run.state, one_step)
        return list(wanted.items())

    def _step(self, runs: list[_Run]) -> list[_Run]:
        places, going = self._case.setup.places, []
        for criterion, trajectories in self.trajectories.items():
            rows = []
            for run in (run for run in runs if run.criterion == criterion):
                step = self._results[run.state]
                test = step.tops.get(criterion)
                if step.tops and criterion == RANDOM:
                    test = step.relevant[run.rng.integers(len(step.relevant))]
                rows.append(
                    (run.index, step.action, self._case.cost(*run.done), places[test] if test else -1)
                )
                if test:
                    run.done.append(test)
                    result = self._episodes[run.index].results[test]
                    run.state = run.state._replace(findings=run.state.findings | {result})
                    going.append(run)
            trajectories.append(Trajectory.from_rows(rows))
        return going


def _step_result(models: Sequence[Case], question: _Question) -> _StepResult:
    state, criteria = question
    ordered = sorted(state.findings, key=lambda finding: finding.variable)
    case = models[state.model].enter(*ordered)
    case = replace(
        case, unavailable=case.unavailable | state.unavailable, pending=case.pending - state.unavailable
    )
    current = decide(case)
    # By name, since a fold's model may lack a rare diagnosis.
    action = models[0].setup.losses.actions.index(current.decision)
    if not criteria:
        return _StepResult(action, {}, belief=current.belief)
    for assessment in assessments(
        current, PLAN if PLAN in criteria else DEFAULT_CRITERION, interim=False, warnings=False
    ):
        if assessment.stop or not (assessment.next_test or assessment.wait_for):
            return _StepResult(action, {})
        if not assessment.awaits_plan:
            break
    if waiting := assessment.wait_for[:1]:
        return _StepResult(action, dict.fromkeys(criteria, waiting[0]), waiting)
    tops = {name: assessment.reordered(name).tests[0].name for name in criteria}
    possible = (test.name for test in assessment.reordered(DEFAULT_CRITERION).tests if test.can_come_next)
    return _StepResult(action, tops, tuple(possible))
