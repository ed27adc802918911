"""Compares strategies from a case on. A criterion takes its top-ranked test until the stop rule holds."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from workup.advice.criteria import criterion_named
from workup.advice.decision import decide
from workup.advice.limits import LIMITS, Limits
from workup.advice.method import futures_for_simulation
from workup.advice.pathways.annotated import Annotated, annotate
from workup.advice.pathways.pathway import InvalidPathway, Pathway
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.preposterior import Preposterior
from workup.advice.sampling import Stream
from workup.casework.case import Case
from workup.evaluation.simulation.enumerated import ExactSimulation
from workup.evaluation.simulation.following import follow_episodes, follow_exactly
from workup.evaluation.simulation.frontier import frontier
from workup.evaluation.simulation.results import RANDOM, Cohort, Comparison, PolicyResult
from workup.evaluation.simulation.sampled import Episode, PolicySimulation
from workup.evaluation.simulation.summary import summarise
from workup.evaluation.simulation.truth import right_actions, true_belief
from workup.model.errors import WorkupError, check_seed
from workup.model.findings import Finding

DEFAULT_CASES = 200
MOST_CASES = 100_000


def comparison(
    case: Case,
    criteria: Sequence[str],
    cases: int | Sequence[Episode] | None = None,
    cores: int = -1,
    limits: Limits = LIMITS,
    *,
    pathways: Mapping[str, Pathway] | None = None,
    with_frontier: bool = False,
) -> Iterator[float | Comparison]:
    """Yields its progress from 0 to 1, then the result. The case's seed decides all that is drawn.

    `cases` is a number of cases to draw, or past cases. With neither, the result is exact if the futures can
    be enumerated; `random` is always sampled. No pathway may be named like one of the criteria.
    """
    criteria = [name if name == RANDOM else criterion_named(name).name for name in dict.fromkeys(criteria)]
    count = DEFAULT_CASES if cases is None else cases if isinstance(cases, int) else len(cases)
    if not 2 <= count <= MOST_CASES:
        raise WorkupError(f"A comparison takes from 2 to {MOST_CASES:,} cases, and has {count:,}.")
    check_seed(case.seed)
    annotated = {name: _annotated(case, name, pathway) for name, pathway in (pathways or {}).items()}
    names = [*annotated, *criteria]
    results: dict[str, PolicyResult] = {}
    if cases is None and (
        futures := futures_for_simulation(preposterior := Preposterior(decide(case), limits))
    ):
        exact = ExactSimulation(ScenarioSet.of(preposterior, futures))
        results = {name: follow_exactly(pathway, exact.scenarios) for name, pathway in annotated.items()}
        for name in (name for name in criteria if name != RANDOM):
            yield len(results) / len(names)
            results[name] = exact.run(name)
    rest, sampled = [name for name in criteria if name not in results], len(results) < len(names)
    if sampled:
        drawn = not isinstance(cases, Sequence)
        episodes = cases if isinstance(cases, Sequence) else drawn_episodes(case, count)
        simulation = PolicySimulation(case, episodes, rest, cores if rest and not results else 1)
        before = len(results) / len(names)
        for part in simulation.progress():
            yield before + (1 - before) * part
        rightness = np.array([right_actions(case, episode.truth) for episode in episodes]).T
        recorded = np.array([true_belief(case, episode.truth) for episode in episodes]).T
        beliefs, importance = (
            simulation.beliefs if drawn else recorded,
            np.array([e.weight for e in episodes]),
        )
        cohort = Cohort(case, simulation.finals, beliefs, rightness, importance=importance)
        results |= {name: summarise(simulation.trajectories[name], cohort) for name in rest}
        for name in annotated.keys() - results.keys():
            results[name] = follow_episodes(annotated[name], episodes, cohort)
    points = frontier(Preposterior(decide(case), limits)) if with_frontier else ()
    yield Comparison({name: results[name] for name in names}, count if sampled else None, points)


def _annotated(case: Case, name: str, pathway: Pathway) -> Annotated:
    try:
        return annotate(case, pathway)
    except InvalidPathway as error:
        raise InvalidPathway(f"{name}: {error}") from None


def drawn_episodes(case: Case, count: int) -> list[Episode]:
    decide(case)  # names any earlier decision that is missing
    network, targets = case.setup.network, case.setup.losses.targets
    names = list(dict.fromkeys([*case.remaining, *targets]))
    drawn = case.inference.sample(names, count, Stream.CASES.generator(case.seed))
    results = {
        name: [Finding.result(network[name], state) for state in network[name].states]
        for name in case.remaining
    }
    episodes = []
    for column in drawn.T.tolist():
        states = dict(zip(names, column, strict=True))
        truth = {name: network[name].states[states[name]] for name in targets}
        episodes.append(Episode({name: findings[states[name]] for name, findings in results.items()}, truth))
    return episodes


def past_episode(case: Case, row: Case, truth: dict[str, str]) -> Episode:
    """`row` holds all that was recorded. What is no result of a remaining test is known from the start."""
    case.enter(*row.findings)  # refuses a row that cannot go with the case
    new = [finding for finding in row.findings if finding.variable not in case.resulted]
    results = {f.variable: f for f in new if f.variable in case.remaining and f.state_index is not None}
    given = frozenset(finding for finding in new if finding.variable not in case.setup.tests_by_name)
    return Episode(results, truth, given)
