"""Compares strategies from a case on. A criterion takes its top-ranked test until the stop rule holds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from workup.advice.criteria import criterion_named
from workup.advice.decision import decide
from workup.advice.limits import LIMITS, Limits
from workup.advice.method import futures_for_simulation
from workup.advice.pathways.annotated import Annotated, annotate
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.preposterior import Preposterior
from workup.advice.sampling import Stream
from workup.casework.case import Case
from workup.evaluation.past_cases import PastCases
from workup.evaluation.policy_results import Comparison, PolicyResult
from workup.evaluation.runner import RANDOM, Episode, follow
from workup.evaluation.scoring import GroundTruth, score, trajectories_of
from workup.evaluation.simulation.enumerated import ExactSimulation
from workup.evaluation.simulation.frontier import frontier
from workup.evaluation.simulation.pathways import follow_episodes, follow_exactly
from workup.evaluation.weighting import Weights
from workup.model.errors import WorkupError, check_seed
from workup.model.findings import Finding
from workup.model.pathway import InvalidPathway, Pathway

DEFAULT_CASES = 200
MOST_CASES = 100_000


def comparison(
    case: Case,
    criteria: Sequence[str],
    cases: int | PastCases | None = None,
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
    count = DEFAULT_CASES if cases is None else cases if isinstance(cases, int) else len(cases.cases)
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
        before = len(results) / len(names)
        if isinstance(cases, PastCases):
            episodes, advised = [one.episode for one in cases.cases], [one.held_out for one in cases.cases]
        else:
            episodes = advised = drawn_episodes(case, count)
        courses, finals = yield from follow(advised, rest, cores, before)
        if isinstance(cases, PastCases):
            truth = GroundTruth.of(case, episodes, finals, cases.weights)
        else:
            # The final posterior estimates the mean loss with less variance than the drawn truth does.
            beliefs = np.array([one.belief for one in finals]).T
            truth = replace(GroundTruth.of(case, episodes, finals, Weights(np.ones(count))), beliefs=beliefs)
        results |= {name: score(trajectories_of(case, courses[name]), truth) for name in rest}
        for name in annotated.keys() - results.keys():
            results[name] = follow_episodes(annotated[name], episodes, truth)
        if isinstance(cases, PastCases) and cases.cohort.truths.merges_states:
            results = {name: replace(result, outcomes=None) for name, result in results.items()}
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
        shown = {name: findings[states[name]] for name, findings in results.items()}
        episodes.append(Episode(case, shown, truth))
    return episodes
