"""What one test could show, as natural frequencies (Gigerenzer and Hoffrage 1995) and likelihood ratios."""

import math
from dataclasses import dataclass

import numpy as np

from workup.advice.decision import CurrentDecision
from workup.advice.ranking import Outcome, ScoredTest
from workup.model.arrays import Floats, share
from workup.model.conditions import Condition

_COHORT_SIZES = (1_000, 10_000, 100_000, 1_000_000)
_FEWEST = 10
"""The cohort grows until its smaller group has this many, or the group's split would be all rounding."""
_FOCUS_WEIGHT = 2
"""Another condition replaces the query condition only if the test moves it this many times as far."""


@dataclass(frozen=True)
class Count:
    """A whole number of cases. A count of 0 may still be possible, only rare."""

    cases: int
    possible: bool


@dataclass(frozen=True)
class ResultCounts:
    outcome: Outcome
    diseased: Count
    not_diseased: Count
    ratio: float | None
    """How many times likelier the result is with the condition than without; None if that is certain."""
    after: float


@dataclass(frozen=True, eq=False)
class NaturalFrequencies:
    current: CurrentDecision
    test: ScoredTest
    condition: Condition
    """The query condition, unless the test is mainly about one of its rivals."""
    cohort_size: int
    diseased: Count
    not_diseased: Count
    branches: tuple[ResultCounts, ...]
    """One for each possible result. Their counts add up to those of the cohort's two groups."""


def natural_frequencies(current: CurrentDecision, test: ScoredTest) -> NaturalFrequencies:
    tables = _tables(current, test)
    condition = max(
        tables, key=lambda c: _movement(tables[c]) * (_FOCUS_WEIGHT if c == current.query_condition else 1)
    )
    cells = tables[condition]
    groups = cells.sum(axis=1)
    smaller = groups[groups > 0].min()
    cohort_size = next((size for size in _COHORT_SIZES if size * smaller >= _FEWEST - 0.5), _COHORT_SIZES[-1])
    diseased, not_diseased = _apportioned(cohort_size, groups)
    ratios = [_ratio(cell / groups) if groups.all() else None for cell in cells.T]
    columns = _apportioned(diseased.cases, cells[0]), _apportioned(not_diseased.cases, cells[1])
    after = share(cells[0], cells[1]).tolist()
    branches = (ResultCounts(*row) for row in zip(test.outcomes, *columns, ratios, after, strict=True))
    return NaturalFrequencies(current, test, condition, cohort_size, diseased, not_diseased, tuple(branches))


def _tables(current: CurrentDecision, test: ScoredTest) -> dict[Condition, Floats]:
    """For each condition, the focus first: P(having it, result) above P(lacking it, result)."""
    setup = current.case.setup
    network = setup.network
    conditions = dict.fromkeys([current.query_condition, *setup.weighed])
    terms = {term.scope[0]: term for term in setup.losses.terms if term.counted_as is not None}
    queries = [terms[c.variable].scope if c.variable in terms else (c.variable,) for c in conditions]
    joints = current.case.inference.joints(queries, (test.name,))
    possible = [network[test.name].index_of(outcome.state) for outcome in test.outcomes]
    tables = {}
    for condition, joint in zip(conditions, joints, strict=True):
        present = condition.mask(network)
        if term := terms.get(condition.variable):
            present = present[term.counted_as]
        tables[condition] = np.array([joint[present].sum(axis=0), joint[~present].sum(axis=0)])[:, possible]
    return tables


def _movement(cells: Floats) -> float:
    """The expected distance from pre-test to post-test probability, less what is only rounding."""
    return round(float(np.abs(cells[0] - cells[0].sum() * cells.sum(axis=0)).sum()), 12)


def _ratio(likelihoods: Floats) -> float:
    if_present, if_absent = map(float, likelihoods)
    return if_present / if_absent if if_absent else math.inf


def _apportioned(total: int, weights: Floats) -> list[Count]:
    """By largest remainders, since counts rounded one by one need not add up."""
    shares = total * (weights / (weights.sum() or 1))
    counts = np.floor(shares).astype(int)
    counts[np.argsort(counts - shares, kind="stable")[: total - counts.sum()]] += 1
    return [Count(int(count), bool(weight > 0)) for count, weight in zip(counts, weights, strict=True)]
