"""Tests in order of gain per unit cost."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from workup.advice.criteria import CRITERIA
from workup.advice.outlook import Outlook
from workup.advice.tally import Tally
from workup.cases.case import Case
from workup.model.arrays import ALMOST_ONE, Floats, Indices

SAME_RATE = 1e-9
"""Rates within this share of each other tie, so that rounding never decides the order."""


@dataclass(frozen=True)
class Outcome:
    """One result of a test, before it is entered."""

    state: str
    chance: float
    """Exactly 1 if no other result is possible, and only then."""
    probability: float
    """Of the verdict's focus, after this result."""
    decision: str
    changes_decision: bool


@dataclass(frozen=True)
class ScoredTest:
    name: str
    cost: float
    scores: Mapping[str, float]
    gains: Mapping[str, float]
    """What ranks it: the score, except that expected SDP counts from the SDP now."""
    outcomes: tuple[Outcome, ...]
    """The possible ones."""
    has_bearing: bool
    affordable: bool
    ask_first: bool


def affordable(case: Case, test: str) -> bool:
    budget = case.setup.stop.budget
    return budget is None or case.spent + case.cost(test) <= budget * (1 + SAME_RATE)


def scored_tests(outlook: Outlook, tally: Tally) -> list[ScoredTest]:
    """The tests that can be ordered, in the setup's order."""
    case, verdict, losses = outlook.case, outlook.verdict, outlook.losses
    gains = {name: criterion.gains(outlook, tally).tolist() for name, criterion in CRITERIA.items()}
    focus = verdict.focus.probability(
        outlook.network, losses.marginal(outlook.beliefs, verdict.focus.variable)
    )
    sizes = [outlook.network.sizes[name] for name in outlook.tests]
    alone = np.repeat(outlook.per_test(np.sign(outlook.chances)) == 1, sizes)
    chances = np.where(alone, np.sign(outlook.chances), np.minimum(outlook.chances, ALMOST_ONE))
    columns = list(zip(chances.tolist(), focus.tolist(), outlook.actions.tolist(), strict=True))
    bearing = set(outlook.bearing)
    scored = []
    for index, name in enumerate(outlook.tests):
        if name in case.pending:
            continue
        own = {criterion: values[index] for criterion, values in gains.items()}
        outcomes = tuple(
            Outcome(state, chance, probability, losses.actions[action], action != verdict.action)
            for state, (chance, probability, action) in zip(
                outlook.network[name].states, columns[outlook.columns[name]], strict=True
            )
            if chance > 0
        )
        scored.append(
            ScoredTest(
                name=name,
                cost=case.cost(name),
                scores=own | {"esdp": min(1.0, max(0.0, tally.sdp.value + own["esdp"]))},
                gains=own,
                outcomes=outcomes,
                has_bearing=name in bearing,
                affordable=affordable(case, name),
                ask_first=case.setup.test(name).ask_first,
            )
        )
    return scored


def ranked(
    tests: Sequence[ScoredTest], criterion: str, planned: Sequence[str] = ()
) -> tuple[ScoredTest, ...]:
    """`tests` come in the setup's order, which settles the last ties. The `planned` ones lead."""
    order = order_by_rate(
        np.array([test.gains[criterion] for test in tests]),
        np.array([test.gains["effecxtive"] for test in tests]),
        np.array([test.cost for test in tests]),
    )
    by_rate = [tests[i] for i in order]
    place = {name: index for index, name in enumerate(planned)}
    by_rate.sort(key=lambda test: place.get(test.name, len(place)))
    return tuple(sorted(by_rate, key=lambda t: (not t.has_bearing, not t.affordable, not t.ask_first)))


def order_by_rate(gains: Floats, tie_breaks: Floats, costs: Floats) -> Indices:
    """Free tests with a gain, then gain per cost, then those with none. Ties go by `tie_breaks` likewise."""
    return np.lexsort([*_rate_keys(tie_breaks, costs), *_rate_keys(gains, costs)])


def _rate_keys(gains: Floats, costs: Floats) -> tuple[Indices, Indices]:
    rates = np.maximum(gains, 0) / np.where(costs > 0, costs, 1)
    order = np.argsort(-rates)
    falls = rates[order][1:] < rates[order][:-1] * (1 - SAME_RATE)
    tiers = np.zeros(len(rates), dtype=int)
    tiers[order[1:]] = np.cumsum(falls)
    return tiers, np.where((costs == 0) & (gains > 0), 0, 1)
