"""Compares criteria from a case on: each takes its top-ranked test until the SDP reaches the stop level."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from workup.advice.criteria import criterion_named
from workup.advice.outlook import Outlook
from workup.advice.planning.population import Population, listed_population, sampled_population
from workup.advice.planning.search import exact_work
from workup.advice.simulation.listed import on_all_futures
from workup.advice.simulation.results import RANDOM, Comparison, PolicyResult, summarise
from workup.advice.simulation.sampled import Subject, Walk
from workup.advice.simulation.truth import right_actions
from workup.advice.verdict import decide
from workup.cases.case import Case
from workup.inference.posterior import Posterior
from workup.model.errors import WorkupError, check_seed
from workup.model.findings import Finding

DEFAULT_CASES = 200
MOST_CASES = 100_000
_CENSUS_PRICE = 1e9
_MOST_EXACT_WORK = 400_000_000


def comparison(
    case: Case, criteria: Sequence[str], cases: int | Sequence[Subject] | None = None, cores: int = -1
) -> Iterator[float | Comparison]:
    """Yields its progress from 0 to 1, then the result. The case's seed decides all that is drawn.

    `cases` is a number of cases to draw, or past cases. With neither, the result is exact if the futures can
    be listed; `random` is always sampled.
    """
    criteria = [name if name == RANDOM else criterion_named(name).name for name in dict.fromkeys(criteria)]
    count = DEFAULT_CASES if cases is None else cases if isinstance(cases, int) else len(cases)
    if not 2 <= count <= MOST_CASES:
        raise WorkupError(f"A comparison takes from 2 to {MOST_CASES:,} cases, and has {count:,}.")
    check_seed(case.seed)
    case = case.with_setup(replace(case.setup, stop=replace(case.setup.stop, budget=None)))
    results: dict[str, PolicyResult] = {}
    if cases is None and (population := _all_futures(Outlook(decide(case)))):
        for name in (name for name in criteria if name != RANDOM):
            yield len(results) / len(criteria)
            results[name] = on_all_futures(population, name)
    if rest := [name for name in criteria if name not in results]:
        subjects = drawn_subjects(case, count) if cases is None or isinstance(cases, int) else cases
        walk, before = Walk(case, subjects, rest, 1 if results else cores), len(results) / len(criteria)
        for part in walk.progress():
            yield before + (1 - before) * part
        rightness = np.array([right_actions(case, subject.truth) for subject in subjects]).T
        results |= {name: summarise(walk.visits[name], walk.finals, rightness) for name in rest}
    yield Comparison({name: results[name] for name in criteria}, count if rest else None)


def drawn_subjects(case: Case, count: int) -> list[Subject]:
    decide(case)  # names any earlier decision that is missing
    network, targets = case.setup.network, case.setup.losses.targets
    names = list(dict.fromkeys([*case.remaining, *targets]))
    posterior = Posterior(network, case.findings, [(name,) for name in names])
    drawn = posterior.draw(names, np.zeros(count, dtype=np.intp), np.random.default_rng([case.seed, 2]))
    results = {
        name: [Finding.result(network[name], state) for state in network[name].states]
        for name in case.remaining
    }
    subjects = []
    for column in drawn.T.tolist():
        states = dict(zip(names, column, strict=True))
        truth = {name: network[name].states[states[name]] for name in targets}
        subjects.append(Subject({name: own[states[name]] for name, own in results.items()}, truth))
    return subjects


def past_subject(case: Case, row: Case, truth: dict[str, str]) -> Subject:
    """`row` holds all that was recorded. What is no result of a remaining test is known from the start."""
    case.enter(*row.findings)  # refuses a row that cannot go with the case
    new = [finding for finding in row.findings if finding.variable not in case.resulted]
    results = {f.variable: f for f in new if f.variable in case.remaining and f.state_index is not None}
    given = frozenset(finding for finding in new if finding.variable not in case.setup.tests_by_name)
    return Subject(results, truth, given)


def _all_futures(outlook: Outlook) -> Population | None:
    population = listed_population(outlook)
    if population is None and (
        draws := min(outlook.case.futures, int(_CENSUS_PRICE // outlook.solver.price))
    ):
        population = sampled_population(outlook, draws, np.random.default_rng(outlook.case.seed))
    return (
        population if population and population.exact and exact_work(population) <= _MOST_EXACT_WORK else None
    )
