"""Follows the advice on many cases, round by round, until it says to stop.

A test whose result is missing is paid for, and then unavailable. The advice is not told beforehand which
results a case lacks: a clinician would not know that either, and the tests would look cheaper than they are.
Cases share an assessment for as long as their results agree.
"""

from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import NamedTuple

from workup.advice.assessment import Assessment, assessments
from workup.advice.criteria import DEFAULT_CRITERION, PLAN, criterion_named
from workup.advice.decision import decide
from workup.advice.intervals import Estimate
from workup.advice.sampling import Stream
from workup.advice.stopping import StopReason
from workup.casework.case import DEFAULT_FUTURES, Case
from workup.evaluation.processes import Processes
from workup.model.arrays import Floats
from workup.model.findings import Finding
from workup.model.must_not_miss import MustNotMiss

Round = tuple[str, ...]
"""Tests that are ordered together, a single test, or a repair."""

RANDOM = "random"
"""Not a criterion, but what every criterion should beat."""

_SECONDS_IN_ONE_PROCESS = 5.0
"""Worker processes take a second or two to start, so shorter work is quicker without them."""
_PILOT_FUTURES, _PILOT_MARGIN = 600, 0.15
"""By Hoeffding's bound, a mean of this many draws falls this far short with a chance of 2 × 10⁻¹²."""
_MANY_TESTS = 100
"""With fewer, a full sample costs little more than a pilot."""
_USUAL_STEPS = 10
"""For the progress alone: how many more tests a case that is still open is taken to need."""


@dataclass(frozen=True, eq=False)
class Episode:
    """One case to work up."""

    start: Case
    """The model that advises on it, with whatever holds for all cases."""
    results: Mapping[str, Finding]
    """What each test or repair shows, if it is done."""
    truth: Mapping[str, str]
    given: tuple[Finding, ...] = ()
    """Findings that are no tests, and so are known from the start."""


@dataclass(frozen=True, eq=False)
class Advised:
    """The little of an assessment that is kept, and that has to travel between processes."""

    decision: str
    belief: Floats
    posterior: Mapping[str, Mapping[str, float]]
    must_not_miss: Mapping[MustNotMiss, float]
    sdp: Estimate | None = None
    """Always there at a stop. None where only the decision was asked for."""
    stop_reason: StopReason | None = None
    next_tests: Mapping[str, Round] = field(default_factory=dict)
    """By criterion. Empty once testing stops."""
    possible_rounds: tuple[Round, ...] = ()
    """Those that could be done next, for `RANDOM`."""

    @property
    def fixed(self) -> bool:
        return self.stop_reason is StopReason.FIXED


class Course(NamedTuple):
    """One work-up."""

    rounds: tuple[Round, ...]
    """All that was paid for, in order."""
    decisions: tuple[str, ...]
    """Before each round, and at the stop."""
    end: Advised | None = None
    """The advice at the stop. A pathway has none."""
    fixed: bool = False
    """Whether its last step was a repair that worked."""

    @property
    def tests(self) -> tuple[str, ...]:
        return tuple(chain.from_iterable(self.rounds))


class Followed(NamedTuple):
    """Each list has an entry for each episode."""

    courses: dict[str, list[Course]]
    """By criterion."""
    finals: list[Advised]
    """The decision with all results. Empty with repairs, where a job does not end in a decision."""


class State(NamedTuple):
    start: int
    """An index into the different `Episode.start`."""
    findings: tuple[Finding, ...]
    missing: frozenset[str] = frozenset()

    @property
    def key(self) -> object:
        """Equal for states that get the same advice, whatever the order or the values within a range."""
        return self.start, frozenset((one.variable, one.state_index) for one in self.findings), self.missing


class _Branch(NamedTuple):
    """The episodes that have taken the same course so far under one criterion."""

    criterion: str
    state: State
    episodes: list[int]
    rounds: tuple[Round, ...] = ()
    decisions: tuple[str, ...] = ()


class Adviser:
    """The advice on states under these criteria. Each state is assessed once, and many at a time."""

    def __init__(self, starts: Iterable[Case], criteria: Sequence[str], processes: Processes) -> None:
        self.places = {start: place for place, start in enumerate(dict.fromkeys(starts))}
        self._assess = partial(processes.map, partial(_advised, list(self.places)))
        self._one_step = tuple([c for c in criteria if c not in (PLAN, RANDOM)] or [DEFAULT_CRITERION])
        self._known: dict[object, Advised] = {}

    def __getitem__(self, state: State) -> Advised:
        return self._known[state.key]

    def advise(self, asked: Iterable[tuple[str, State]]) -> Iterator[float]:
        """Assesses each state for its criterion, and yields the share done. It plans only where needed."""
        wanted: dict[object, tuple[State, tuple[str, ...]]] = {}
        for criterion, state in asked:
            known = self._known.get(key := state.key)
            if criterion == PLAN and (not known or (known.next_tests and PLAN not in known.next_tests)):
                wanted[key] = state, (*self._one_step, PLAN)
            elif not known:
                wanted.setdefault(key, (state, self._one_step))
        found = zip(wanted, self._assess(list(wanted.values())), strict=True)
        for done, (key, advised) in enumerate(found, 1):
            self._known[key] = advised
            yield done / len(wanted)

    def decide(self, states: Iterable[State]) -> Iterator[Advised]:
        """The decision alone in each."""
        return self._assess([(state, ()) for state in states])


@contextmanager
def advising(starts: Iterable[Case], criteria: Sequence[str], cores: int = -1) -> Iterator[Adviser]:
    """With `cores` of −1, it works on all there are."""
    with Processes(cores, _SECONDS_IN_ONE_PROCESS) as processes:
        yield Adviser(starts, criteria, processes)


def follow(
    episodes: Sequence[Episode], criteria: Sequence[str], adviser: Adviser, done: float = 0.0
) -> Generator[float, None, Followed]:
    """Yields a guess at its progress, from `done` to 1."""
    runner = _Runner(episodes, criteria, adviser)
    finals = [] if episodes[0].start.setup.repairs else (yield from runner.finals(done))
    return Followed((yield from runner.courses(done)), finals)


class _Runner:
    def __init__(self, episodes: Sequence[Episode], criteria: Sequence[str], adviser: Adviser) -> None:
        self._episodes, self._criteria, self._adviser = episodes, criteria, adviser
        self._starts = [State(adviser.places[one.start], one.given) for one in episodes]
        self._generators = [
            Stream.RANDOM_POLICY.generator(one.start.seed, index)
            for index, one in enumerate(episodes if RANDOM in criteria else ())
        ]

    def finals(self, done: float) -> Generator[float, None, list[Advised]]:
        states = [
            start._replace(findings=(*start.findings, *episode.results.values()))
            for start, episode in zip(self._starts, self._episodes, strict=True)
        ]
        different, found = {state.key: state for state in states}, {}
        for key, advised in zip(different, self._adviser.decide(different.values()), strict=True):
            found[key] = advised
            yield done
        return [found[state.key] for state in states]

    def courses(self, done: float) -> Generator[float, None, dict[str, list[Course]]]:
        """Advances all episodes by a round at a time, so that the states of a step are assessed together."""
        alike = defaultdict(list)
        for index, start in enumerate(self._starts):
            alike[start.key].append(index)
        branches = [
            _Branch(c, self._starts[part[0]], part) for c in self._criteria for part in alike.values()
        ]
        ended: dict[str, dict[int, Course]] = {criterion: {} for criterion in self._criteria}
        while branches:
            going = list[_Branch]()
            still_open = sum(len(one.episodes) for one in branches) / (len(ended) * len(self._episodes))
            for share in self._adviser.advise((one.criterion, one.state) for one in branches):
                steps = len(branches[0].rounds) + share
                yield 1 - (1 - done) * still_open * _USUAL_STEPS / (_USUAL_STEPS + steps)
            for branch in branches:
                advised = self._adviser[branch.state]
                branch = branch._replace(decisions=(*branch.decisions, advised.decision))
                if advised.next_tests:
                    going += self._after_next_round(branch, advised)
                else:
                    course = Course(branch.rounds, branch.decisions, advised, advised.fixed)
                    ended[branch.criterion] |= dict.fromkeys(branch.episodes, course)
            branches = going
        yield 1.0
        return {name: [courses[index] for index in sorted(courses)] for name, courses in ended.items()}

    def _after_next_round(self, branch: _Branch, advised: Advised) -> Iterator[_Branch]:
        parts, state, possible = defaultdict(list), branch.state, advised.possible_rounds
        for index in branch.episodes:
            if branch.criterion == RANDOM:
                tests = possible[self._generators[index].integers(len(possible))]
            else:
                tests = advised.next_tests[branch.criterion]
            shown = map(self._episodes[index].results.get, tests)
            parts[tests, tuple(one.state_index if one else None for one in shown)].append(index)
        for (tests, _), part in parts.items():
            results = self._episodes[part[0]].results
            after = state._replace(
                findings=(*state.findings, *(results[test] for test in tests if test in results)),
                missing=state.missing.union(test for test in tests if test not in results),
            )
            yield branch._replace(state=after, episodes=part, rounds=(*branch.rounds, tests))


def _advised(starts: Sequence[Case], question: tuple[State, tuple[str, ...]]) -> Advised:
    """With no criteria to rank by, only the decision is worked out."""
    state, criteria = question
    case = _without_results(starts[state.start].enter(*state.findings), state.missing)
    assessment = (_from_pilot(case, criteria) or assessed(case, criteria)) if criteria else None
    current = assessment.current if assessment else decide(case)
    advised = Advised(current.decision, current.belief, current.posterior, current.must_not_miss)
    if assessment is None:
        return advised
    advised = replace(advised, sdp=assessment.sdp)
    if assessment.stop or not (assessment.next_test or assessment.wait_for):
        # The advice also ends, with no reason of its own, where each test left waits for another finding.
        return replace(advised, stop_reason=assessment.stopping.reason or StopReason.NO_TESTS_LEFT)
    if waiting := _awaited(assessment):
        return replace(advised, next_tests=dict.fromkeys(criteria, waiting), possible_rounds=(waiting,))
    possible = ((test.name,) for test in assessment.reordered(DEFAULT_CRITERION).tests if test.can_come_next)
    tops: dict[str, Round] = {name: (assessment.reordered(name).tests[0].name,) for name in criteria}
    if PLAN in criteria and assessment.order_now:
        tops[PLAN] = assessment.order_now
    return replace(advised, next_tests=tops, possible_rounds=tuple(possible))


def _awaited(assessment: Assessment) -> Round:
    """Where waiting is priced, the pending tests are one round, as in a plan. A repair is always alone."""
    setup, waiting = assessment.case.setup, assessment.wait_for
    tests = tuple(name for name in waiting if name not in setup.repairs)
    return tests if tests and setup.prices_waiting else waiting[:1]


def assessed(case: Case, criteria: Sequence[str]) -> Assessment:
    criterion = PLAN if PLAN in criteria else DEFAULT_CRITERION
    found = assessments(
        decide(case), criterion, interim=False, warnings=False, always_sdp=_rank_by_futures(criteria)
    )
    # The plan's own figures come last, and are not needed.
    return next(one for one in found if one.stop or not one.awaits_plan)


def _rank_by_futures(criteria: Sequence[str]) -> bool:
    """Whether a one-step score among them needs the futures of the SDP."""
    return not all(name == PLAN or criterion_named(name).gain for name in criteria)


def _from_pilot(case: Case, criteria: Sequence[str]) -> Assessment | None:
    """An assessment on few futures, where those only have to show that the SDP is far below its level.

    The full sample would not stop there either, and these criteria rank the same on any sample.
    """
    rank_without_futures = PLAN not in criteria and not _rank_by_futures(criteria)
    if not rank_without_futures or case.setup.stop_rule != "sdp" or case.setup.stop.budget is not None:
        return None
    if len(case.remaining) < _MANY_TESTS or (case.futures or DEFAULT_FUTURES) < 8 * _PILOT_FUTURES:
        return None
    pilot = assessed(replace(case, futures=_PILOT_FUTURES), criteria)
    is_far = pilot.sdp is not None and pilot.sdp.value < case.setup.stop.sdp - _PILOT_MARGIN
    return pilot if is_far and not pilot.stop else None


def _without_results(case: Case, tests: frozenset[str]) -> Case:
    """The case once these tests were paid for and gave no result. What they cost is gone from its budget."""
    after, setup = (
        replace(case, unavailable=case.unavailable | tests, pending=case.pending - tests),
        case.setup,
    )
    if not tests or setup.stop.budget is None:
        return after
    lost = setup.cost(case.bought | tests) - setup.cost(after.bought)
    return replace(
        after, setup=replace(setup, stop=replace(setup.stop, budget=max(setup.stop.budget - lost, 0.0)))
    )
