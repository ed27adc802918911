"""Scores what one strategy did on many cases. Simulation and validation both take their figures from here."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from workup.advice.intervals import Estimate
from workup.advice.objective import COST, HARM, MINUTES, Objective
from workup.advice.stop_rules import StopRule
from workup.casework.case import Case
from workup.evaluation.diagnoses import certain_belief, right_actions
from workup.evaluation.mistakes import MistakeTable, mistake_table
from workup.evaluation.policy_results import Mistakes, PolicyResult
from workup.evaluation.runner import Advised, Course, Episode
from workup.evaluation.weighting import Weights
from workup.model.arrays import Floats, Indices
from workup.model.setup import Setup

_CURVE_POINTS = 80


class Trajectory(NamedTuple):
    """Cases at one step of their work-up: which, the decision there, the cost so far, and the next test."""

    cases: Indices
    actions: Indices
    spent: Floats
    tests: Indices
    """Indices into the setup's tests; −1 where the work-up ends."""

    @classmethod
    def from_rows(cls, rows: Sequence[tuple[int, int, float, int]]) -> "Trajectory":
        cases, actions, spent, tests = np.array(rows).reshape(-1, 4).T
        return cls(cases.astype(int), actions.astype(int), spent, tests.astype(int))


@dataclass(frozen=True, eq=False)
class GroundTruth:
    """What strategies are scored against. Arrays have one column for each case."""

    case: Case
    finals: Indices
    """The decision after the full work-up."""
    beliefs: Floats | None
    """The recorded truth, or for a case drawn from the model its final posterior. None if it is not known."""
    rightness: Floats | None
    """For each action, the probability that it is right. None if that is not known."""
    weights: Weights

    @classmethod
    def of(
        cls, case: Case, episodes: Sequence[Episode], finals: Sequence[Advised], weights: Weights
    ) -> "GroundTruth":
        """From the diagnoses that the episodes hold."""
        setup, targets = case.setup, case.setup.losses.targets
        # By name, since a fold's model may lack a rare diagnosis.
        actions = np.array([setup.losses.actions.index(one.decision) for one in finals])
        if not all(target in one.truth for one in episodes for target in targets):
            return cls(case, actions, None, None, weights)
        truths = [tuple(one.truth[target] for target in targets) for one in episodes]
        certain = {
            truth: certain_belief(setup, dict(zip(targets, truth, strict=True))) for truth in set(truths)
        }
        beliefs = np.array([certain[truth] for truth in truths]).T
        return cls(case, actions, beliefs, right_actions(setup, beliefs).astype(float), weights)

    @cached_property
    def mistake_table(self) -> MistakeTable:
        return mistake_table(self.case)


def trajectories_of(case: Case, courses: Sequence[Course]) -> list[Trajectory]:
    """Of the cases that took these courses, one for each."""
    setup, different = case.setup, {course: place for place, course in enumerate(dict.fromkeys(courses))}
    taken = np.array([different[course] for course in courses])
    steps = np.array([len(course.tests) for course in different])
    trajectories = []
    for step in range(steps.max() + 1):
        cost = cache(case.cost)  # with all findings, most cases have done the same tests
        going = Trajectory.from_rows(
            [
                (
                    place,
                    setup.losses.actions.index(course.decisions[step]),
                    cost(*course.tests[:step]),
                    setup.places[course.tests[step]] if step < len(course.tests) else -1,
                )
                for course, place in different.items()
                if step <= len(course.tests)
            ]
        )
        cases = np.flatnonzero(steps[taken] >= step)
        rows = np.searchsorted(going.cases, taken[cases])
        trajectories.append(Trajectory(cases, going.actions[rows], going.spent[rows], going.tests[rows]))
    return trajectories


def score(
    trajectories: Sequence[Trajectory], truth: GroundTruth, rule: StopRule | None = None
) -> PolicyResult:
    """`trajectories` are in the order of the steps. `rule` stands in for the setup's in the total."""
    case, weights, beliefs, count = truth.case, truth.weights, truth.beliefs, len(truth.finals)
    setup, shares, table = case.setup, weights.shares, truth.mistake_table
    objective, everyone = Objective(case, list(setup.tests_by_name), rule), np.arange(count)
    added = np.vstack([objective.figures, np.zeros(3)])
    ledgers, steps, actions = np.zeros((count, 3)), np.zeros(count), np.zeros(count, dtype=np.intp)
    uses = np.zeros(len(added))
    for step in trajectories:
        ledgers[step.cases] += added[step.tests]
        ledgers[step.cases, COST], actions[step.cases] = step.spent, step.actions
        steps[step.cases] += step.tests >= 0
        uses += np.bincount(step.tests % len(uses), shares[step.cases], len(uses))
    losses, decided, regrets = np.full(count, np.nan), None, None
    if beliefs is not None:
        losses = setup.losses.expected(beliefs)[actions, everyone]
        decided = np.array(
            [np.bincount(actions, row, len(table.regret)) for row in beliefs * shares], dtype=float
        ).T
        regrets = table.regret / (table.worst or 1.0) @ beliefs if table.unequal else None
    totals = objective.totals(ledgers, losses if objective.rule.optional else 0.0)
    finals, rightness = np.arange(len(setup.losses.actions))[:, None] == truth.finals, truth.rightness
    return PolicyResult(
        cost=weights.mean(ledgers[:, COST]),
        harm=weights.mean(ledgers[:, HARM]),
        takes=weights.mean(ledgers[:, MINUTES]),
        tests=weights.mean(steps),
        loss=None if beliefs is None else weights.mean(losses),
        total=None if beliefs is None and objective.rule.optional else weights.mean(totals),
        agreement=weights.share(actions == truth.finals),
        accuracy=None if rightness is None else weights.share(rightness[actions, everyone]),
        uses={
            name: min(1.0, float(use))
            for name, use in zip(objective.tests, uses, strict=False)
            if name in case.remaining
        },
        outcomes=None if decided is None else _outcomes(setup, decided),
        curve=_curve(trajectories, 1.0 * finals if rightness is None else rightness, shares),
        costs=ledgers[:, COST],
        totals=totals,
        mistakes=_mistakes(truth, actions),
        decided=decided,
        mistakes_curve=() if regrets is None else _curve(trajectories, regrets, shares),
    )


def _mistakes(truth: GroundTruth, actions: Indices) -> Mistakes:
    table, weights = truth.mistake_table, truth.weights

    def mean(counts: Floats | None) -> Estimate | None:
        if counts is None or truth.beliefs is None:
            return None
        values = np.einsum("ce,ec->c", counts[actions], truth.beliefs)
        # Several faults can be missed in one case, and their count is no share.
        return weights.share(values) if values.max() <= 1 + 1e-9 else weights.mean(values)

    undecided = weights.share(table.undecided[actions])
    return Mistakes(
        mean(table.missed), mean(table.false_alarms), undecided, mean(table.regret / (table.worst or 1.0))
    )


def _outcomes(setup: Setup, decided: Floats) -> dict[str, dict[str, float]] | None:
    if len(setup.losses.targets) != 1:
        return None
    target, names = setup.network[setup.losses.targets[0]], setup.losses.actions
    joint = setup.losses.marginal(decided.T, target.name).T.tolist()
    return {name: dict(zip(target.states, row, strict=True)) for name, row in zip(names, joint, strict=True)}


def _curve(
    trajectories: Sequence[Trajectory], scores: Floats, weights: Floats
) -> tuple[tuple[float, float], ...]:
    """The mean cost and score if every case were cut off at a rising limit of cost.

    `scores` lie from 0 to 1, by action and case.
    """
    spent, reached = np.zeros((2, len(weights)))
    limits, extra_costs, extra_scores = [], [], []
    for cases, actions, now, _ in trajectories:
        right = scores[actions, cases]
        limits.append(now)
        extra_costs.append((now - spent[cases]) * weights[cases])
        extra_scores.append((right - reached[cases]) * weights[cases])
        spent[cases], reached[cases] = now, right
    _, at_limit = np.unique(np.concatenate(limits), return_inverse=True)
    x, y = (np.cumsum(np.bincount(at_limit, np.concatenate(extra))) for extra in (extra_costs, extra_scores))
    kept = np.unique(np.minimum(np.searchsorted(x, np.linspace(0, x[-1], _CURVE_POINTS)), len(x) - 1))
    return tuple(zip(x[kept].tolist(), np.clip(y[kept], 0, 1).tolist(), strict=True))
