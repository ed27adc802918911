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

from workup.advice.decision import decide, decisions, shown_variables
from workup.advice.limits import LIMITS
from workup.advice.next_step import NextStep, end_of_repairs
from workup.advice.planning.repair_search import RepairSearch
from workup.advice.planning.repair_totals import TooWide
from workup.advice.preposterior import Preposterior
from workup.casework.case import Case
from workup.evaluation.processes import Processes
from workup.inference.cancelling import report_progress
from workup.model.arrays import Floats, Indices
from workup.model.repairs import FIXED
from workup.reports.phone_guide.answers import UNKNOWN, Answers, case_after, joined
from workup.reports.phone_guide.steps import GuideStep, question, step_of
from workup.wording.instruction import worded

_MOST_STATES = 8_000_000
"""That all the searches may meet together, which takes about a minute of one core."""


def repair_steps(start: Case, most: int, processes: Processes) -> dict[Answers, GuideStep]:
    """Those with the fewest unknown answers first, until about `most`. Empty unless it is a plain job."""
    steps: dict[Answers, GuideStep] = {}
    groups: list[list[Answers]] = [[()]] * _is_plain(start)
    met = unknown = 0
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
            report_progress((unknown + done / len(groups)) / (len(start.remaining) + 1))
        groups, unknown = list(later.values()), unknown + 1
    return steps


def _is_plain(start: Case) -> bool:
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
    objective = Preposterior(decide(case)).with_repairs.objective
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
        asked = [(names[move], by_state[row]) if move >= 0 else None for row, move in enumerate(moves)]
        yield from zip(level, _worded(start, level, posteriors, asked), strict=True)
        level, states, posteriors = after, states[parents], below
        states[np.arange(len(parents)), moves[parents]] = results


def _worded(
    start: Case,
    level: Sequence[Answers],
    posteriors: Floats,
    asked: Sequence[tuple[str, dict[str, float]] | None],
) -> Iterator[GuideStep]:
    """`asked` has each one's next test or repair, with the chances of its results."""
    cases, setup = [case_after(start, answers) for answers in level], start.setup
    for current, one in zip(decisions(cases, posteriors.T, {setup.cause: posteriors.T}), asked, strict=True):
        if one is None:
            yield step_of(current, worded(current, end_of_repairs(current)), [])
            continue
        name, chances = one
        step = NextStep("test", (name,))
        if setup.network[name].repair:
            step = NextStep("repair", (name,), fixing=chances.get(FIXED, 0.0) / sum(chances.values()))
        yield step_of(current, worded(current, step), [question(start, name, chances)])
