"""What separates the two likeliest diagnoses: weights of evidence, and the best test between them."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from workup.advice.decision import CurrentDecision
from workup.advice.explaining.leave_one_out import omissions
from workup.casework.case import Case
from workup.model.arrays import LEAST_POSSIBLE, Floats, divided
from workup.model.conditions import Condition
from workup.model.errors import MissingDecision, TooLarge
from workup.model.findings import Finding

_ROUNDING = 1e-9

Pair = tuple[Condition, Condition]


@dataclass(frozen=True)
class Weight:
    finding: Finding
    ratio: float
    """P(finding | first, the other findings) / P(finding | second, the other findings)."""


@dataclass(frozen=True)
class SeparatingTest:
    name: str
    state: str
    """The result whose chance differs most between the two diagnoses."""
    chances: tuple[float, float]
    """Of that result under each, given the findings."""
    remaining: bool
    """False for a test that is unavailable, or outside the chosen tests."""


@dataclass(frozen=True)
class Contrast:
    pair: Pair
    probabilities: tuple[float, float]
    prior_odds: float
    """Of the first to the second, before any finding."""
    weights: tuple[Weight, ...]
    """The strongest first. A finding that favours neither is left out."""
    test: SeparatingTest | None
    """None if no single test tells them apart."""

    def to_dict(self) -> dict[str, Any]:
        return {
            "diagnoses": [
                {"variable": one.variable, "states": list(one.states), "probability": probability}
                for one, probability in zip(self.pair, self.probabilities, strict=True)
            ],
            "prior_odds": self.prior_odds,
            "likelihood_ratios": {one.finding.variable: one.ratio for one in self.weights},
            "test": self.test and asdict(self.test) | {"chances": list(self.test.chances)},
        }


def contrast(current: CurrentDecision) -> Contrast | None:
    """None unless the model has three diagnoses or more, of which two are still possible."""
    case, ranked = current.case, list(current.diagnoses.items())
    if len(ranked) < 3 or ranked[1][1] < LEAST_POSSIBLE or current.expected_utilities:
        return None
    (first, ahead), (second, behind) = ranked[:2]
    pair, network = (first, second), case.setup.network
    start = replace(case, findings=tuple(f for f in case.findings if network[f.variable].decision))
    try:
        return Contrast(
            pair, (ahead, behind), _odds(start, pair), _weights(case, pair), _best_test(case, pair)
        )
    except (TooLarge, MissingDecision):
        return None


def _variables(pair: Pair) -> list[str]:
    return list(dict.fromkeys(one.variable for one in pair))


def _odds(case: Case, pair: Pair) -> float:
    marginals = case.inference.marginals(_variables(pair))
    return _odds_in(case, pair, np.concatenate(list(marginals.values())))


def _odds_in(case: Case, pair: Pair, belief: Floats) -> float:
    """`belief` has the posterior of each of their `_variables`, end to end."""
    first, second = (one.mask(case.setup.network) for one in pair)
    return float(belief[: len(first)][first].sum() / belief[-len(second) :][second].sum())


def _weights(case: Case, pair: Pair) -> tuple[Weight, ...]:
    """The findings that tell the two diagnoses apart, the strongest first.

    By Bayes' rule, a finding's likelihood ratio is the odds with it over the odds without it.
    """
    network, odds = case.setup.network, _odds(case, pair)
    found = (
        Weight(one.finding, odds / _odds_in(case, pair, one.belief))
        for one in omissions(case, [(name,) for name in _variables(pair)])
        if not network[one.finding.variable].decision
    )
    telling = (one for one in found if abs(math.log(one.ratio)) > _ROUNDING)
    return tuple(sorted(telling, key=lambda one: -round(abs(math.log(one.ratio)), 9)))


def _best_test(case: Case, pair: Pair) -> SeparatingTest | None:
    """Tests that can be done now come first, then those that wait for a result, then those left out.

    Repairs count as tests. A fixed case has nothing left to do.
    """
    if case.fixed_by:
        return None
    remaining = set(case.steps_left)
    blocked = {name for name in remaining & case.setup.prerequisites.keys() if case.waits_for(name)}
    closed = remaining | case.resulted | case.ruled_out
    left_out = [test.name for test in case.setup.tests if test.name not in closed]
    for names in (case.setup.in_order(remaining - blocked), case.setup.in_order(blocked), left_out):
        if names and (test := _most_informative(case, pair, names)):
            return test
    return None


def _most_informative(case: Case, pair: Pair, names: Sequence[str]) -> SeparatingTest | None:
    """The test whose results differ most between the two diagnoses, by Jensen–Shannon divergence.

    A tie goes to the cheaper.
    """
    under = [case.inference.given(_assumed(case, one)).marginals(names) for one in pair]
    chances = np.array([np.concatenate([marginals[name] for name in names]) for marginals in under])
    starts = np.cumsum([0, *(case.setup.network.sizes[name] for name in names[:-1])])
    telling = np.flatnonzero(np.maximum.reduceat(np.ptp(chances, axis=0), starts) > _ROUNDING)
    if not telling.size:
        return None
    terms = chances * np.log(np.where(chances > 0, divided(chances, chances.mean(axis=0)), 1))
    divergences = np.add.reduceat(terms.sum(axis=0), starts)[telling]
    best = telling[divergences >= divergences.max() - _ROUNDING]
    name = min((names[index] for index in best), key=case.cost)
    first, second = (marginals[name] for marginals in under)
    state = int(np.abs(first - second).round(9).argmax())
    return SeparatingTest(
        name,
        case.setup.network[name].states[state],
        (float(first[state]), float(second[state])),
        name in case.steps_left,
    )


def _assumed(case: Case, condition: Condition) -> Finding:
    """A finding that the condition holds, combined with any finding that its variable has."""
    known = case.findings_by_name.get(condition.variable)
    likelihood = condition.mask(case.setup.network) * np.asarray(known.likelihood if known else 1.0)
    return Finding(condition.variable, tuple((likelihood / likelihood.max()).tolist()))
