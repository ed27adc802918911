"""Compares strategies from a case on. A criterion takes its top-ranked test until the stop rule holds."""

from collections.abc import Generator, Iterator, Mapping, Sequence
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
from workup.evaluation.runner import RANDOM, Adviser, Episode, advising, follow
from workup.evaluation.scoring import GroundTruth, score, trajectories_of
from workup.evaluation.simulation.enumerated import ExactSimulation
from workup.evaluation.simulation.frontier import frontier
from workup.evaluation.simulation.listed import listed_results
from workup.evaluation.simulation.pathways import follow_episodes, follow_exactly, follow_to_its_ends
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
    be enumerated or, with repairs, for each strategy whose tree can be listed. `random` is always sampled.
    No pathway may be named like one of the criteria.
    """
    criteria = [name if name == RANDOM else criterion_named(name).name for name in dict.fromkeys(criteria)]
    count = DEFAULT_CASES if cases is None else cases if isinstance(cases, int) else len(cases.cases)
    if not 2 <= count <= MOST_CASES:
        raise WorkupError(f"A comparison takes from 2 to {MOST_CASES:,} cases, and has {count:,}.")
    check_seed(case.seed)
    annotated = {name: _annotated(case, name, pathway) for name, pathway in (pathways or {}).items()}
    names = [*annotated, *criteria]
    starts = [one.held_out.start for one in cases.cases] if isinstance(cases, PastCases) else [case]
    with advising(starts, criteria, cores) as adviser:
        results, done = dict[str, PolicyResult](), 0.0
        if cases is None:
            listable = [name for name in criteria if name != RANDOM]
            part = (len(annotated) + len(listable)) / len(names)
            for share in _exact(case, listable, annotated, adviser, limits, results):
                yield (done := part * share)
        if sampled := len(results) < len(names):
            rest = [name for name in criteria if name not in results]
            unlisted = {name: pathway for name, pathway in annotated.items() if name not in results}
            done = max(done, len(results) / len(names))
            chosen = cases if isinstance(cases, PastCases) else count
            results |= yield from _sampled(case, rest, unlisted, chosen, adviser, done)
    points = frontier(Preposterior(decide(case), limits)) if with_frontier else ()
    yield Comparison({name: results[name] for name in names}, count if sampled else None, points)


def _exact(
    case: Case,
    criteria: Sequence[str],
    pathways: Mapping[str, Annotated],
    adviser: Adviser,
    limits: Limits,
    results: dict[str, PolicyResult],
) -> Iterator[float]:
    """Adds to `results` the strategies whose figures can be had exactly, and yields the share done."""
    if case.setup.repairs:
        results |= {name: follow_to_its_ends(pathway) for name, pathway in pathways.items()}
        results |= yield from listed_results(case, criteria, adviser)
    elif futures := futures_for_simulation(preposterior := Preposterior(decide(case), limits)):
        exact = ExactSimulation(ScenarioSet.of(preposterior, futures))
        results |= {name: follow_exactly(pathway, exact.scenarios) for name, pathway in pathways.items()}
        for name in criteria:
            yield len(results) / (len(pathways) + len(criteria))
            results[name] = exact.run(name)


def _sampled(
    case: Case,
    criteria: Sequence[str],
    pathways: Mapping[str, Annotated],
    cases: int | PastCases,
    adviser: Adviser,
    done: float,
) -> Generator[float, None, dict[str, PolicyResult]]:
    if isinstance(cases, PastCases):
        episodes, advised = [one.episode for one in cases.cases], [one.held_out for one in cases.cases]
    else:
        episodes = advised = drawn_episodes(case, cases)
    courses, finals = yield from follow(advised, criteria, adviser, done)
    weights = cases.weights if isinstance(cases, PastCases) else Weights(np.ones(cases))
    truth = GroundTruth.of(case, episodes, finals, weights)
    if finals and not isinstance(cases, PastCases):
        # The final posterior estimates the mean loss with less variance than the drawn truth does.
        truth = replace(truth, beliefs=np.array([one.belief for one in finals]).T)
    results = {name: score(trajectories_of(case, courses[name]), truth) for name in criteria}
    results |= {name: follow_episodes(pathway, episodes, truth) for name, pathway in pathways.items()}
    if isinstance(cases, PastCases) and cases.cohort.truths.merges_states:
        return {name: replace(result, outcomes=None) for name, result in results.items()}
    return results


def _annotated(case: Case, name: str, pathway: Pathway) -> Annotated:
    try:
        return annotate(case, pathway)
    except InvalidPathway as error:
        raise InvalidPathway(f"{name}: {error}") from None


def drawn_episodes(case: Case, count: int) -> list[Episode]:
    decide(case)  # names any earlier decision that is missing
    network, targets = case.setup.network, case.setup.losses.targets
    names = list(dict.fromkeys([*case.steps_left, *targets]))
    drawn = case.inference.sample(names, count, Stream.CASES.generator(case.seed))
    results = {
        name: [Finding.result(network[name], state) for state in network[name].states]
        for name in case.steps_left
    }
    episodes = []
    for column in drawn.T.tolist():
        states = dict(zip(names, column, strict=True))
        truth = {name: network[name].states[states[name]] for name in targets}
        shown = {name: findings[states[name]] for name, findings in results.items()}
        episodes.append(Episode(case, shown, truth))
    return episodes
