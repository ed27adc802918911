"""What one policy did on many cases, and its summary."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from workup.advice.intervals import Estimate, Z, wilson
from workup.model.arrays import Floats, Indices

RANDOM = "random"
"""Not a criterion, but what every criterion should beat."""
_CURVE_POINTS = 80


class Visits(NamedTuple):
    """Cases at one step of their work-up: which, the decision there, and what they have cost so far."""

    cases: Indices
    actions: Indices
    spent: Floats


@dataclass(frozen=True, eq=False)
class PolicyResult:
    cost: Estimate
    tests: Estimate
    agreement: Estimate
    """How often the decision at stopping is that of the full work-up."""
    accuracy: Estimate | None
    """How often it is the one that the truth calls for; None if the truth is not known."""
    curve: tuple[tuple[float, float], ...]
    """Mean cost and accuracy if every case were cut off at a rising limit; agreement if there is no truth."""
    costs: Floats
    """Case by case, in the same order for every policy."""

    def to_dict(self) -> dict[str, Any]:
        figures = {
            "cost": self.cost,
            "tests": self.tests,
            "agreement": self.agreement,
            "accuracy": self.accuracy,
        }
        return {
            **{name: figure and figure.value for name, figure in figures.items()},
            "exact": self.cost.exact,
            "intervals": {name: figure and [figure.low, figure.high] for name, figure in figures.items()},
        }


@dataclass(frozen=True, eq=False)
class Comparison:
    policies: dict[str, PolicyResult]
    cases: int | None
    """None if every possible future was weighted by its chance."""

    def to_dict(self) -> dict[str, Any]:
        return {"cases": self.cases, "policies": {name: own.to_dict() for name, own in self.policies.items()}}


def summarise(
    visits: Sequence[Visits], finals: Indices, rightness: Floats | None, weights: Floats | None = None
) -> PolicyResult:
    """`visits` are in each case's order. `rightness` is, by action and case, the chance that it is right.

    A case whose truth is unknown has NaN there. Without `weights` the cases are a sample.
    """
    count = len(finals)
    costs, steps, actions = np.zeros(count), np.zeros(count), np.zeros(count, dtype=np.intp)
    for visit in visits:
        costs[visit.cases], actions[visit.cases] = visit.spent, visit.actions
        steps[visit.cases] += 1
    if rightness is not None and np.isnan(rightness[0]).all():
        rightness = None
    accuracy = None if rightness is None else _mean(rightness[actions, np.arange(count)], weights, 1.0)
    return PolicyResult(
        cost=_mean(costs, weights),
        tests=_mean(steps - 1, weights),
        agreement=_mean((actions == finals).astype(float), weights, 1.0),
        accuracy=accuracy,
        curve=_curve(visits, finals, rightness, np.full(count, 1 / count) if weights is None else weights),
        costs=costs,
    )


def _mean(values: Floats, weights: Floats | None, most: float = math.inf) -> Estimate:
    """`most` is 1 for a share, whose interval is Wilson's."""
    if weights is not None:
        return Estimate.exactly(most if (values == most).all() else min(float(values @ weights), most))
    values = values[~np.isnan(values)]
    mean = float(values.mean())
    if most == 1:
        return Estimate(mean, *wilson(round(values.sum()), len(values)), exact=False)
    spread = Z * float(values.std(ddof=1)) / math.sqrt(len(values))
    return Estimate(mean, max(mean - spread, 0.0), mean + spread, exact=False)


def _curve(
    visits: Sequence[Visits], finals: Indices, rightness: Floats | None, weights: Floats
) -> tuple[tuple[float, float], ...]:
    known = weights if rightness is None else weights * ~np.isnan(rightness[0])
    spent, score = np.zeros((2, len(finals)))
    limits, extra_costs, extra_scores = [], [], []
    for cases, actions, now in visits:
        right = actions == finals[cases] if rightness is None else np.nan_to_num(rightness[actions, cases])
        limits.append(now)
        extra_costs.append((now - spent[cases]) * weights[cases])
        extra_scores.append((right - score[cases]) * known[cases] / known.sum())
        spent[cases], score[cases] = now, right
    _, at_limit = np.unique(np.concatenate(limits), return_inverse=True)
    x, y = (np.cumsum(np.bincount(at_limit, np.concatenate(own))) for own in (extra_costs, extra_scores))
    kept = np.unique(np.minimum(np.searchsorted(x, np.linspace(0, x[-1], _CURVE_POINTS)), len(x) - 1))
    return tuple(zip(x[kept].tolist(), np.clip(y[kept], 0, 1).tolist(), strict=True))
