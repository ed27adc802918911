"""A table of past cases, as episodes for comparing criteria."""

from dataclasses import replace

import numpy as np

from workup.casework.case import Case
from workup.entry.rows import counting_column, match_columns, row_case
from workup.evaluation.simulation.compare import past_episode
from workup.evaluation.simulation.sampled import Episode
from workup.evaluation.weighting import case_weights, diagnosis_groups, mix_to_weight_to
from workup.inference.cancelling import checkpoint
from workup.model.errors import WorkupError
from workup.model.setup import Setup
from workup.tables.counts import counts_in, on_counts
from workup.tables.table import Table

_MOST_FAULTS_NAMED = 5


def past_episodes(
    case: Case, table: Table, count: str = "", own_mix: bool = False
) -> tuple[list[Episode], list[str]]:
    """The rows that can be used, and a sentence on whatever was left out or assumed.

    `count` names the column that says how many cases each row stands for. Empty for a guess.
    Unless `own_mix`, a table with another prevalence is weighted to the model's.
    """
    columns = match_columns(case.setup, table)
    counted = counting_column(case.setup, table, columns, count)
    episodes: list[Episode] = []
    faults, skipped = [], []
    for row, times in zip(table.rows, counts_in(table, counted), strict=True):
        checkpoint()
        if not times:
            continue
        try:
            recorded = row_case(case.setup, columns, row)
            episodes += [
                replace(past_episode(case, recorded.case, dict(recorded.truth)), row=row.number)
            ] * times
            skipped += [f"Row {row.number} is used without {cause}" for cause in recorded.skipped]
        except WorkupError as error:
            faults.append(f"Row {row.number} is left out: {error}")
    remarks = [*table.remarks, *columns.remarks, *on_counts(table, counted)]
    for notes, what in ((faults, "rows are left out"), (skipped, "results are skipped")):
        remarks += notes[:_MOST_FAULTS_NAMED]
        if len(notes) > _MOST_FAULTS_NAMED:
            remarks.append(f"{len(notes):,} {what} in all.")
    if not own_mix and (weighted := _weighted(case.setup, episodes)):
        episodes = weighted
        remarks.append("The figures are weighted from the table's mix of diagnoses to the model's.")
    return episodes, remarks + columns.on_unused(table, counted)


def _weighted(setup: Setup, episodes: list[Episode]) -> list[Episode] | None:
    """None if the table's own mix will do. A case with no diagnosis keeps the mean weight."""
    if (name := setup.losses.sole_target) is None:
        return None
    target = setup.network[name]
    group_of = {state: i for i, group in enumerate(diagnosis_groups(setup, target)) for state in group}
    truths = {
        i: group_of[one.truth[name]] for i, one in enumerate(episodes) if one.truth.get(name) in group_of
    }
    if (mix := mix_to_weight_to(setup, target, list(truths.values()))) is None:
        return None
    weights = dict(zip(truths, case_weights(np.array(list(truths.values())), mix).tolist(), strict=True))
    return [replace(one, weight=weights.get(i, 1.0)) for i, one in enumerate(episodes)]
