"""Models that are refitted without one fold of the cases."""

from dataclasses import replace

import numpy as np

from workup.building.counts import NO_COUNT
from workup.building.folds import check_folds, stratified_folds
from workup.building.recipe import Recipe, Structure
from workup.building.refitting import refit
from workup.building.stored_recipe import is_learned, recipe_of
from workup.formats.files import naming_file
from workup.formats.tables import InvalidTable, Row
from workup.model.errors import InvalidSetup
from workup.model.setup import Setup
from workup.validating.cohort import Cohort
from workup.validating.diagnoses import Diagnoses
from workup.validating.results import Options


class Folds:
    def __init__(self, setup: Setup, diagnoses: Diagnoses, cohort: Cohort, options: Options) -> None:
        self._setup, self._diagnoses, self._cohort = setup, diagnoses, cohort
        self.remarks: list[str] = []
        self._recipe = self._recipe_for(options.structure)
        folds = options.folds or 0
        check_folds(folds, len(cohort.rows))
        self._fold_of = stratified_folds(np.array(cohort.truths), folds, options.seed) + 1
        self._rows = list(map(self._training_row, cohort.rows, cohort.truths))

    def cases_in(self, fold: int) -> list[int]:
        """Indices into the cohort. Folds count from 1."""
        return [int(index) for index in np.flatnonzero(self._fold_of == fold)]

    def without(self, fold: int) -> Setup:
        table = replace(
            self._cohort.table, rows=tuple(self._rows[i] for i in np.flatnonzero(self._fold_of != fold))
        )
        with naming_file(f"Refitting without fold {fold}", InvalidTable):
            return refit(self._setup, table, cross_validate=False, recipe=self._recipe).setup

    def _recipe_for(self, structure: str) -> Recipe:
        if not is_learned(self._setup):
            raise InvalidSetup(
                "This model was not learned from past cases by Workup, so it cannot be refitted in folds. "
                "Validate it as it stands, without --folds."
            )
        recipe, count = recipe_of(self._setup), self._cohort.count
        if recipe.target != self._diagnoses.target.name:
            raise InvalidSetup(
                f"This model was learned to tell {self._setup.network[recipe.target].label}, and now "
                f"decides on {self._diagnoses.target.label}, so it cannot be refitted in folds."
            )
        if structure and structure not in tuple(Structure):
            raise InvalidSetup(f"The structure must be one of {', '.join(Structure)}, and is “{structure}”.")
        if structure and structure != recipe.structure:
            self.remarks.append(
                f"The folds were refitted as “{structure}”, and the model is “{recipe.structure}”, "
                "so these figures are not the model's own."
            )
        return replace(
            recipe,
            structure=Structure(structure or recipe.structure),
            count=NO_COUNT if count is None else self._cohort.table.headings[count],
            present=recipe.grouped_states[1:] if recipe.present else (),
        )

    def _training_row(self, row: Row, truth: int) -> Row:
        """One case, with its diagnosis grouped as it is scored."""
        cohort, changed = self._cohort, {}
        if cohort.count is not None:
            changed[cohort.count] = "1"
        if cohort.grouped or self._recipe.present:
            changed[cohort.target] = self._diagnoses.groups[truth][0]
        cells, original = (
            tuple(changed.get(i, cell) for i, cell in enumerate(old)) for old in (row.cells, row.original)
        )
        return replace(row, cells=cells, original=original)
