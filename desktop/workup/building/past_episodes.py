"""A table of past cases, as episodes for comparing criteria."""

from workup.advice.simulation.compare import past_episode
from workup.advice.simulation.sampled import Episode
from workup.building.counts import counts_in, on_counts
from workup.building.row_cases import counting_column, match_columns, row_case
from workup.cases.case import Case
from workup.formats.tables import Table
from workup.inference.cancelling import checkpoint
from workup.model.errors import WorkupError

_MOST_FAULTS_NAMED = 5


def past_episodes(case: Case, table: Table, count: str = "") -> tuple[list[Episode], list[str]]:
    """The rows that can be used, and a sentence on whatever was left out or assumed.

    `count` names the column that says how many cases each row stands for. Empty for a guess.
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
            episodes += [past_episode(case, recorded.case, dict(recorded.truth))] * times
            skipped += [f"Row {row.number} is used without {cause}" for cause in recorded.skipped]
        except WorkupError as error:
            faults.append(f"Row {row.number} is left out: {error}")
    remarks = [*table.remarks, *columns.remarks, *on_counts(table, counted)]
    for notes, what in ((faults, "rows are left out"), (skipped, "results are skipped")):
        remarks += notes[:_MOST_FAULTS_NAMED]
        if len(notes) > _MOST_FAULTS_NAMED:
            remarks.append(f"{len(notes):,} {what} in all.")
    return episodes, remarks + columns.on_unused(table, counted)
