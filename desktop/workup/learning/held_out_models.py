"""A model that is refitted to some of a cohort's cases, so that it can be scored on the others."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workup.evaluation.cohort import Cohort, RowCase
from workup.evaluation.diagnoses import diagnoses_of
from workup.learning.recipe import Structure, recipe_of
from workup.learning.refitting import refit
from workup.model.errors import InvalidSetup
from workup.model.setup import Setup
from workup.tables.counts import NO_COUNT
from workup.tables.patients import NO_GROUP
from workup.tables.table import Row


def refit_to(cohort: Cohort, cases: Sequence[RowCase], structure: str, keep_prior: bool) -> Setup:
    """An empty `structure` is the model's own. With `keep_prior`, the model's mix of diagnoses stays."""
    setup, headings, recipe = cohort.setup, cohort.table.headings, recipe_of(cohort.setup)
    if structure and structure not in tuple(Structure):
        raise InvalidSetup(f"The structure must be one of {', '.join(Structure)}, and is “{structure}”.")
    diagnoses, count, patients = diagnoses_of(setup), cohort.count_column, cohort.patient_column
    grouped = bool(cohort.truths.grouped or recipe.present)

    def training_row(one: RowCase) -> Row:
        """One case, with its diagnosis grouped as it is scored."""
        changed = {} if count is None else {count: "1"}
        if grouped:
            changed[cohort.truths.required_column()] = one.truth[recipe.target]
        cells, original = (
            tuple(changed.get(i, cell) for i, cell in enumerate(old))
            for old in (one.row.cells, one.row.original)
        )
        return replace(one.row, cells=cells, original=original)

    recipe = replace(
        recipe,
        structure=Structure(structure or recipe.structure),
        count=NO_COUNT if count is None else headings[count],
        group=NO_GROUP if patients is None else headings[patients],
        present=recipe.grouped_states[1:] if recipe.present else (),
        folds=0,
    )
    model = refit(setup, replace(cohort.table, rows=tuple(map(training_row, cases))), recipe=recipe).setup
    if not keep_prior:
        return model
    own, learned = diagnoses.target, model.network[recipe.target]
    prior = np.array([own.cpt[own.index_of(state)] for state in learned.states])
    return replace(model, network=model.network.with_variables([replace(learned, cpt=prior / prior.sum())]))
