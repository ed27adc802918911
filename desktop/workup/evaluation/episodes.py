"""Past cases for comparing strategies. As in a validation, none is advised by a model that has seen it."""

from collections import defaultdict
from dataclasses import replace

from workup.casework.case import Case
from workup.evaluation.cohort import cohort_of
from workup.evaluation.diagnoses import diagnoses_of
from workup.evaluation.past_episodes import past_episodes
from workup.evaluation.results import Options
from workup.evaluation.seen_rows import seen_rows
from workup.evaluation.simulation.sampled import Episode
from workup.learning.fold_models import Folds, default_folds, require_unseen
from workup.model.errors import WorkupError
from workup.tables.table import Table


def fair_episodes(
    case: Case, table: Table, count: str = "", own_mix: bool = False
) -> tuple[list[Episode], list[str]]:
    """`past_episodes`, with seen rows advised in folds or, where those are impossible, left out."""
    episodes, remarks = past_episodes(case, table, count, own_mix)
    # Without a diagnosis a case is neither right nor wrong, so it cannot flatter the model.
    seen = set(seen_rows(case.setup, table)) & {one.row for one in episodes if one.truth}
    if not (recognised := sum(one.row in seen for one in episodes)):
        return episodes, remarks
    learned = f"The model was learned from {recognised:,} of these {len(episodes):,} cases"
    try:
        folded, folds = _in_folds(case, table, count, episodes, seen)
    except WorkupError as error:
        require_unseen(table, recognised, len(episodes), error)
        unseen = replace(table, rows=tuple(row for row in table.rows if row.number not in seen))
        episodes, remarks = past_episodes(case, unseen, count, own_mix)
        return episodes, [f"{learned}, which are left out. {error}", *remarks]
    return folded, [f"{learned}, so criteria advise on those by models refitted in {folds} folds.", *remarks]


def _in_folds(
    case: Case, table: Table, count: str, episodes: list[Episode], seen: set[int]
) -> tuple[list[Episode], int]:
    setup = case.unadjusted
    diagnoses, options = diagnoses_of(setup), Options(count=count, seed=case.seed)
    cohort = cohort_of(setup, diagnoses, table, options)
    options = replace(options, folds=default_folds(setup, len(cohort.rows)))
    folds = Folds(setup, diagnoses, cohort, options, keep_prior=any(one.weight != 1 for one in episodes))
    held_out: dict[int, list[tuple[Case, Episode]]] = defaultdict(list)
    for fold in range(1, folds.count + 1):
        model = case.with_adjustments(case.adjustments, folds.without(fold))
        # Read again, since a fold's model has ranges of its own.
        by_row = {one.row: one for one in past_episodes(model, table, count, own_mix=True)[0]}
        for number in (cohort.rows[index].number for index in folds.cases_in(fold)):
            held_out[number] += [(model, by_row[number])] if number in by_row else []
    folded = [
        replace(one, held_out=held_out[one.row].pop()) if one.row in seen else one
        for one in episodes
        if one.row not in seen or held_out[one.row]
    ]
    return folded, folds.count
