"""Scores what one strategy did on many cases. Simulation and validation both take their figures from here."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from workup.advice.intervals import Estimate
from workup.advice.objective import COST, HARM, MINUTES, Objective
from workup.advice.stop_rules import StopRule
from workup.casework.case import Case
from workup.evaluation.diagnoses import certain_belief, probability_of_being_right, right_actions
from workup.evaluation.mistakes import MistakeTable, mistake_table
from workup.evaluation.policy_results import Mistakes, PolicyResult
from workup.evaluation.runner import Advised, Course, Episode
from workup.evaluation.weighting import Weights
from workup.model.arrays import Flags, Floats, Indices
from workup.model.setup import Setup

_CURVE_POINTS = 80


class Trajectory(NamedTuple):
    """Cases at one step of their work-up. A round of several tests takes as many steps."""

    cases: Indices
    actions: Indices
    """The decision there."""
    spent: Floats
    """The cost so far."""
    minutes: Floats
    """The time so far."""
    tests: Indices
    """The next one, as an index into the setup's tests; −1 where the work-up ends."""
    between_rounds: Flags
    """False inside a round, where no work-up can be cut off."""
    fixed: Flags


class End(NamedTuple):
    """A leaf of a strategy's tree."""

    course: Course
    chance: float
    belief: Floats


@dataclass(frozen=True, eq=False)
class GroundTruth:
    """What strategies are scored against. Arrays have one column for each case."""

    case: Case
    finals: Indices | None
    """The decision after the full work-up. None with repairs, where a job does not end in a decision."""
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
        actions = np.array([setup.losses.actions.index(one.decision) for one in finals]) if finals else None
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
    different = {course: place for place, course in enumerate(dict.fromkeys(courses))}
    taken = np.array([different[course] for course in courses])
    cost = cache(case.cost)  # with all findings, most cases have done the same tests
    tests = list(case.setup.tests_by_name)
    takes = dict(zip(tests, Objective(case, tests).figures[:, MINUTES].tolist(), strict=True))
    steps = [list(_steps(case.setup, course, cost, takes)) for course in different]
    lengths, trajectories = np.array(list(map(len, steps))), []
    for step in range(lengths.max()):
        going, cases = np.flatnonzero(lengths > step), np.flatnonzero(lengths[taken] > step)
        columns = zip(*(steps[place][step] for place in going), strict=True)
        rows = np.searchsorted(going, taken[cases])
        trajectories.append(Trajectory(cases, *(np.array(column)[rows] for column in columns)))
    return trajectories


def _steps(
    setup: Setup, course: Course, cost: Callable[..., float], takes: Mapping[str, float]
) -> Iterator[tuple[int, float, float, int, bool, bool]]:
    """The fields of `Trajectory` after `cases`, for each test of the course and for its end."""
    actions = map(setup.losses.actions.index, course.decisions)
    done, minutes = list[str](), 0.0
    for tests, action in zip(course.rounds, actions, strict=False):
        spent = float(cost(*done))
        for test in tests:
            yield action, spent, minutes, setup.places[test], test == tests[0], False
        done += tests
        minutes += max(takes[test] for test in tests)
    yield next(actions), float(cost(*done)), minutes, -1, True, course.fixed


def score_ends(case: Case, ends: Sequence[End]) -> PolicyResult:
    """Exact figures for a setup with repairs, from every leaf of a strategy's tree."""
    courses, chances, at_ends = zip(*ends, strict=True)
    beliefs = np.array(at_ends).T
    rightness = probability_of_being_right(case.setup, beliefs)
    truth = GroundTruth(case, None, beliefs, rightness, Weights(np.array(chances), exact=True))
    return score(trajectories_of(case, courses), truth)


def score(
    trajectories: Sequence[Trajectory], truth: GroundTruth, rule: StopRule | None = None
) -> PolicyResult:
    """`trajectories` are in the order of the steps. `rule` stands in for the setup's in the total."""
    case, weights, beliefs, count = truth.case, truth.weights, truth.beliefs, len(truth.weights.values)
    setup, shares, table = case.setup, weights.shares, truth.mistake_table
    objective, everyone = Objective(case, list(setup.tests_by_name), rule), np.arange(count)
    added = np.vstack([objective.figures, np.zeros(3)])
    ledgers, steps, actions = np.zeros((count, 3)), np.zeros(count), np.zeros(count, dtype=np.intp)
    uses, fixed = np.zeros(len(added)), np.zeros(count, dtype=bool)
    for step in trajectories:
        ledgers[step.cases] += added[step.tests]
        ledgers[step.cases, COST], ledgers[step.cases, MINUTES] = step.spent, step.minutes
        actions[step.cases], fixed[step.cases] = step.actions, step.fixed
        steps[step.cases] += step.tests >= 0
        uses += np.bincount(step.tests % len(uses), shares[step.cases], len(uses))
    losses, decided, regrets = np.full(count, np.nan), None, None
    if beliefs is not None:
        losses = setup.losses.expected(beliefs)[actions, everyone]
        decided = np.array(
            [np.bincount(actions, row, len(table.regret)) for row in beliefs * shares], dtype=float
        ).T
        regrets = table.regret / (table.worst or 1.0) @ beliefs if table.unequal else None
    rightness = truth.rightness
    if truth.finals is None:
        losses, regrets = (setup.stop.give_up or 0.0) * ~fixed, None
        curve = _curve(trajectories, None, shares)
    else:
        finals = np.arange(len(setup.losses.actions))[:, None] == truth.finals
        curve = _curve(trajectories, 1.0 * finals if rightness is None else rightness, shares)
    totals = objective.totals(ledgers, losses if objective.rule.optional else 0.0)
    waiting = ledgers[:, MINUTES] * objective.waiting
    return PolicyResult(
        cost=weights.mean(ledgers[:, COST]),
        harm=weights.mean(ledgers[:, HARM]),
        takes=weights.mean(ledgers[:, MINUTES]),
        tests=weights.mean(steps),
        loss=None if beliefs is None else weights.mean(losses),
        total=None if beliefs is None and objective.rule.optional else weights.mean(totals),
        agreement=None if truth.finals is None else weights.share(actions == truth.finals),
        accuracy=None if rightness is None else weights.share(rightness[actions, everyone]),
        uses={
            name: min(1.0, float(use))
            for name, use in zip(objective.tests, uses, strict=False)
            if name in case.steps_left
        },
        outcomes=None if decided is None else _outcomes(setup, decided),
        curve=curve,
        costs=ledgers[:, COST],
        totals=totals,
        mistakes=Mistakes() if setup.repairs else _mistakes(truth, actions),
        decided=decided,
        mistakes_curve=() if regrets is None else _curve(trajectories, regrets, shares),
        fixed=weights.share(fixed) if setup.repairs else None,
        waiting=weights.mean(waiting) if setup.prices_waiting else None,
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
    trajectories: Sequence[Trajectory], scores: Floats | None, weights: Floats
) -> tuple[tuple[float, float], ...]:
    """The mean cost and score if every case were cut off at a rising limit of cost.

    `scores` lie from 0 to 1, by action and case. Without them, a case scores 1 once it is fixed.
    """
    spent, reached = np.zeros((2, len(weights)))
    limits, extra_costs, extra_scores = [], [], []
    for step in trajectories:
        ends = step.between_rounds
        cases, now = step.cases[ends], step.spent[ends]
        right = 1.0 * step.fixed[ends] if scores is None else scores[step.actions[ends], cases]
        limits.append(now)
        extra_costs.append((now - spent[cases]) * weights[cases])
        extra_scores.append((right - reached[cases]) * weights[cases])
        spent[cases], reached[cases] = now, right
    _, at_limit = np.unique(np.concatenate(limits), return_inverse=True)
    x, y = (np.cumsum(np.bincount(at_limit, np.concatenate(extra))) for extra in (extra_costs, extra_scores))
    kept = np.unique(np.minimum(np.searchsorted(x, np.linspace(0, x[-1], _CURVE_POINTS)), len(x) - 1))
    return tuple(zip(x[kept].tolist(), np.clip(y[kept], 0, 1).tolist(), strict=True))
