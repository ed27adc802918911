"""Sums up what one policy did on many cases."""

import math
from collections.abc import Sequence

import numpy as np

from workup.advice.intervals import Estimate, sample_mean, weighted_share
from workup.advice.objective import COST, HARM, MINUTES, Objective
from workup.advice.stop_rules import StopRule
from workup.evaluation.simulation.results import Cohort, Mistakes, PolicyResult, Trajectory
from workup.model.arrays import Floats, Indices
from workup.model.setup import Setup

_CURVE_POINTS = 80


def summarise(
    trajectories: Sequence[Trajectory], cohort: Cohort, rule: StopRule | None = None
) -> PolicyResult:
    """`trajectories` are in each case's order. `rule` stands in for the setup's in the total."""
    case, shares, count = cohort.case, cohort.shares, len(cohort.finals)
    objective, everyone = Objective(case, list(case.setup.tests_by_name), rule), np.arange(count)
    added = np.vstack([objective.figures, np.zeros(3)])
    ledgers, steps, actions = np.zeros((count, 3)), np.zeros(count), np.zeros(count, dtype=np.intp)
    uses = np.zeros(len(added))
    for step in trajectories:
        ledgers[step.cases] += added[step.tests]
        ledgers[step.cases, COST], actions[step.cases] = step.spent, step.actions
        steps[step.cases] += step.tests >= 0
        uses += np.bincount(step.tests % len(uses), shares[step.cases], len(uses))
    rightness = None if cohort.rightness is None or np.isnan(cohort.rightness[0]).all() else cohort.rightness
    losses = case.setup.losses.expected(cohort.beliefs)[actions, everyone]
    totals = objective.totals(ledgers, losses if objective.rule.optional else 0.0)
    known = (~np.isnan(losses)).sum() > (cohort.weights is None)
    table, finals = cohort.mistake_table, np.arange(len(case.setup.losses.actions))[:, None] == cohort.finals
    decided = _decided(cohort, actions, shares) if known else None
    weighted = table.regret / (table.worst or 1.0) @ cohort.beliefs if known and table.unequal else None
    return PolicyResult(
        cost=_mean(ledgers[:, COST], cohort),
        harm=_mean(ledgers[:, HARM], cohort),
        takes=_mean(ledgers[:, MINUTES], cohort),
        tests=_mean(steps, cohort),
        loss=_mean(losses, cohort) if known else None,
        total=_mean(totals, cohort) if known or not objective.rule.optional else None,
        agreement=_mean((actions == cohort.finals).astype(float), cohort, 1.0),
        accuracy=None if rightness is None else _mean(rightness[actions, everyone], cohort, 1.0),
        uses={
            name: min(1.0, float(use))
            for name, use in zip(objective.tests, uses, strict=False)
            if name in case.remaining
        },
        outcomes=None if decided is None else _outcomes(case.setup, decided),
        curve=_curve(trajectories, 1.0 * finals if rightness is None else rightness, shares),
        costs=ledgers[:, COST],
        totals=totals,
        mistakes=_mistakes(cohort, actions, known),
        decided=decided,
        mistakes_curve=() if weighted is None else _curve(trajectories, weighted, shares),
    )


def _mistakes(cohort: Cohort, actions: Indices, known: bool) -> Mistakes:
    table = cohort.mistake_table

    def mean(counts: Floats | None) -> Estimate | None:
        if counts is None or not known:
            return None
        values = np.einsum("ce,ec->c", counts[actions], cohort.beliefs)
        # Several faults can be missed in one case, and their count is no share.
        return _mean(values, cohort, 1.0 if np.nanmax(values) <= 1 + 1e-9 else math.inf)

    undecided = _mean(table.undecided[actions].astype(float), cohort, 1.0)
    return Mistakes(
        mean(table.missed), mean(table.false_alarms), undecided, mean(table.regret / (table.worst or 1.0))
    )


def _decided(cohort: Cohort, actions: Indices, shares: Floats) -> Floats:
    known, count = ~np.isnan(cohort.beliefs[0]), len(cohort.case.setup.losses.actions)
    truths = cohort.beliefs[:, known] * shares[known] / shares[known].sum()
    return np.array([np.bincount(actions[known], row, count) for row in truths], dtype=float).T


def _outcomes(setup: Setup, decided: Floats) -> dict[str, dict[str, float]] | None:
    if len(setup.losses.targets) != 1:
        return None
    target, names = setup.network[setup.losses.targets[0]], setup.losses.actions
    joint = setup.losses.marginal(decided.T, target.name).T.tolist()
    return {name: dict(zip(target.states, row, strict=True)) for name, row in zip(names, joint, strict=True)}


def _mean(values: Floats, cohort: Cohort, most: float = math.inf) -> Estimate:
    """`most` is 1 for a share, whose interval is Wilson's."""
    if cohort.weights is not None:
        return Estimate.exactly(most if (values == most).all() else min(float(values @ cohort.weights), most))
    values, weights = values[known := ~np.isnan(values)], cohort.shares[known]
    if most == 1:
        return weighted_share(values, weights)
    return sample_mean(values, weights=weights if np.ptp(weights) else None)


def _curve(
    trajectories: Sequence[Trajectory], scores: Floats, weights: Floats
) -> tuple[tuple[float, float], ...]:
    """`scores` lie from 0 to 1, by action and case."""
    known = weights * ~np.isnan(scores[0])
    spent, score = np.zeros((2, len(weights)))
    limits, extra_costs, extra_scores = [], [], []
    for cases, actions, now, _ in trajectories:
        right = np.nan_to_num(scores[actions, cases])
        limits.append(now)
        extra_costs.append((now - spent[cases]) * weights[cases])
        extra_scores.append((right - score[cases]) * known[cases] / known.sum())
        spent[cases], score[cases] = now, right
    _, at_limit = np.unique(np.concatenate(limits), return_inverse=True)
    x, y = (np.cumsum(np.bincount(at_limit, np.concatenate(extra))) for extra in (extra_costs, extra_scores))
    kept = np.unique(np.minimum(np.searchsorted(x, np.linspace(0, x[-1], _CURVE_POINTS)), len(x) - 1))
    return tuple(zip(x[kept].tolist(), np.clip(y[kept], 0, 1).tolist(), strict=True))
