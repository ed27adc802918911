"""The steps of a repair job, many at a time.

A repair job has tens of thousands of steps, and a plan for each would take half an hour. Those that have
the same unavailable tests share one `RepairSearch`, whose moves are those of the advice in every state.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from workup.advice.decision import CurrentDecision, decide, decisions, shown_variables
from workup.advice.limits import LIMITS
from workup.advice.next_step import NextStep, end_of_repairs
from workup.advice.objective import Objective
from workup.advice.planning.repair_policy import RepairPolicy
from workup.advice.planning.repair_search import RepairSearch
from workup.advice.planning.repair_totals import TooWide
from workup.casework.case import Case
from workup.evaluation.processes import Processes
from workup.inference.cancelling import report_progress
from workup.model.arrays import Indices
from workup.model.repairs import FIXED
from workup.reports.phone_guide.answers import UNKNOWN, Answers, can_pass_over, case_after, joined
from workup.reports.phone_guide.steps import GuideStep, question, step_after, step_of
from workup.wording.instruction import worded

_MOST_STATES = 8_000_000
"""That all the searches may meet together, which takes about a minute of one core."""
_MOST_STEPS_TO_SEARCH = 24
"""With more tests and repairs, too few steps have the same unavailable tests for a search to be shared."""


def repair_steps(start: Case, most: int, processes: Processes) -> dict[Answers, GuideStep]:
    """Those with the fewest unknown answers first, until about `most`. Empty unless it is a plain job."""
    if not is_plain(start) or len(start.steps_left) > _MOST_STEPS_TO_SEARCH:
        return {}
    steps: dict[Answers, GuideStep] = {}
    groups: list[list[Answers]] = [[()]]
    met, unknown, most_unknown = 0, 0, sum(can_pass_over(start, name) for name in start.steps_left)
    while groups:
        later = defaultdict[Answers, list[Answers]](list)
        for done, (found, states) in enumerate(processes.map(partial(_steps_below, start), groups), 1):
            steps |= found
            if len(steps) > most or (met := met + states) > _MOST_STATES:
                return steps
            for answers, step in found.items():
                if step.questions and (passed_over := step.questions[0].branches[-1]):
                    after = joined(answers, passed_over.answers)
                    later[_unknown_among(after)].append(after)
            report_progress((unknown + done / len(groups)) / (most_unknown + 1))
        groups, unknown = list(later.values()), unknown + 1
    return steps


def base_policy_step(start: Case, answers: Answers) -> GuideStep:
    """For a rare step of a plain job: the base policy's, as beyond the tree of a large plan.

    It is ten times quicker than the advice, which improves on it. Only the advice gives up.
    """
    current = decide(case := case_after(start, answers))
    if case.fixed_by:
        return _step(start, current, None)
    if case.repairs_left:
        policy = RepairPolicy(objective := Objective(case, case.relevant_steps()))
        posteriors = policy.posteriors(objective.start)
        if (moves := policy.next_steps(objective.start, posteriors))[0] >= 0:
            found, name = policy.results(objective.start, posteriors, moves), objective.tests[moves[0]]
            states = (case.setup.network[name].states[index] for index in found.results)
            return _step(start, current, (name, dict(zip(states, found.chances.tolist(), strict=True))))
    return step_after(start, answers)


def is_plain(start: Case) -> bool:
    """Whether the plan alone gives the instruction, and the cause's posterior all that is shown."""
    setup = start.setup
    needed = {need.variable for needs in setup.prerequisites.values() for need in needs}
    return bool(
        setup.repairs
        and shown_variables(setup) == [setup.cause]
        and needed <= start.resulted.union(setup.tests_by_name)
        and not (setup.guideline or setup.must_not_miss or setup.prices_waiting or setup.original_rule)
        and not any(variable.scale.adjusted_cut_off for variable in setup.network)
    )


def _unknown_among(answers: Answers) -> Answers:
    return tuple(one for one in answers if one[1] == UNKNOWN)


def _steps_below(start: Case, group: Sequence[Answers]) -> tuple[dict[Answers, GuideStep], int]:
    """All that follow from these without a further unknown answer, and how many states the search met."""
    case = case_after(start, _unknown_among(group[0]))
    if not case.repairs_left:
        return {}, 0
    objective = Objective(case, case.relevant_steps())
    # The limit on the optimum is meant for one case, and would make later states differ from their advice.
    search = RepairSearch(objective, replace(LIMITS, last_repair_states=sys.maxsize))
    columns = {name: column for column, name in enumerate(objective.tests)}
    level = [one for one in group if all(name in columns for name, code in one if code != UNKNOWN)]
    states, steps = objective.start.repeat(len(level), axis=0), dict[Answers, GuideStep]()
    for row, answers in zip(states, level, strict=True):
        for name, code in answers:
            if code != UNKNOWN:
                row[columns[name]] = code
    try:
        steps.update(_grown(start, search, level, states))
    except TooWide:
        return steps, _MOST_STATES + 1
    return steps, search.met


def _grown(
    start: Case, search: RepairSearch, level: list[Answers], states: Indices
) -> Iterator[tuple[Answers, GuideStep]]:
    names, network, posteriors = search.objective.tests, start.setup.network, search.base.posteriors(states)
    while level:
        moves = search.next_steps(states, posteriors)
        going = np.flatnonzero(moves >= 0)
        parents, results, chances, below = search.base.results(states[going], posteriors[going], moves[going])
        parents, by_state, after = going[parents], defaultdict[int, dict[str, float]](dict), []
        for parent, result, chance in zip(parents.tolist(), results.tolist(), chances.tolist(), strict=True):
            variable = network[names[moves[parent]]]
            by_state[parent][variable.states[result]] = chance
            after.append(joined(level[parent], ((variable.name, result),)))
        cases = [case_after(start, answers) for answers in level]
        currents = decisions(cases, posteriors.T, {start.setup.cause: posteriors.T})
        for row, (answers, current, move) in enumerate(zip(level, currents, moves.tolist(), strict=True)):
            yield answers, _step(start, current, (names[move], by_state[row]) if move >= 0 else None)
        level, states, posteriors = after, states[parents], below
        states[np.arange(len(parents)), moves[parents]] = results


def _step(start: Case, current: CurrentDecision, asked: tuple[str, dict[str, float]] | None) -> GuideStep:
    """`asked` is the next test or repair, with the chances of its results."""
    if asked is None:
        return step_of(current, worded(current, end_of_repairs(current)), [])
    name, chances = asked
    step = NextStep("test", (name,))
    if start.setup.network[name].repair:
        step = NextStep("repair", (name,), fixing=chances.get(FIXED, 0.0) / sum(chances.values()))
    return step_of(current, worded(current, step), [question(start, name, chances)])
