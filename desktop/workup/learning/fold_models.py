"""Models that are refitted without one fold of the cases."""

from dataclasses import replace

import numpy as np

from workup.evaluation.cohort import Cohort
from workup.evaluation.diagnoses import Diagnoses
from workup.evaluation.folds import check_folds, stratified_folds
from workup.evaluation.results import Options
from workup.formats.files import naming_file
from workup.learning.recipe import Recipe, Structure, recipe_of
from workup.learning.refitting import refit
from workup.model.errors import InvalidSetup, WorkupError
from workup.model.setup import Setup
from workup.tables.counts import NO_COUNT
from workup.tables.table import InvalidTable, Row, Table


class CannotRefit(WorkupError):
    """Folds cannot stand for this model, or cannot be learned from this table."""


def can_fold(setup: Setup) -> bool:
    """Whether its record would still learn the model that it is."""
    if (training := setup.training) is None or training.edited:
        return False
    built = training.cross_validation  # its fingerprint shows changes that were made outside the editor
    return bool(training.updates) or built is None or built.network == setup.network_fingerprint


def default_folds(setup: Setup, cases: int) -> int:
    return min(setup.training.folds if setup.training else Recipe.folds, cases)


def require_unseen(table: Table, seen: int, cases: int, why_no_folds: WorkupError) -> None:
    """Where folds are impossible the seen cases are left out, and some must remain."""
    if cases - seen < 2:
        raise InvalidTable(
            f"{table.name}: The model was learned from {seen:,} of these {cases:,} "
            f"cases, so their figures would flatter it. Validate it on other cases. {why_no_folds}"
        ) from None


class Folds:
    def __init__(
        self, setup: Setup, diagnoses: Diagnoses, cohort: Cohort, options: Options, keep_prior: bool
    ) -> None:
        """With `keep_prior`, the folds' models have the setup's mix of diagnoses, and not the table's."""
        self._setup, self._diagnoses, self._cohort, self._keep_prior = setup, diagnoses, cohort, keep_prior
        self.remarks: list[str] = []
        self._recipe = self._recipe_for(options.structure)
        self.count = options.folds or 0
        check_folds(self.count, len(cohort.rows))
        self._fold_of = stratified_folds(np.array(cohort.truths), self.count, options.seed) + 1
        self._rows = list(map(self._training_row, cohort.rows, cohort.truths))

    def cases_in(self, fold: int) -> list[int]:
        """Indices into the cohort. Folds count from 1."""
        return [int(index) for index in np.flatnonzero(self._fold_of == fold)]

    def without(self, fold: int) -> Setup:
        table = replace(
            self._cohort.table, rows=tuple(self._rows[i] for i in np.flatnonzero(self._fold_of != fold))
        )
        with naming_file(f"Refitting without fold {fold}", CannotRefit):
            model = refit(self._setup, table, cross_validate=False, recipe=self._recipe).setup
        if not self._keep_prior:
            return model
        own, learned = self._diagnoses.target, model.network[self._recipe.target]
        prior = np.array([own.cpt[own.index_of(state)] for state in learned.states])
        return replace(
            model, network=model.network.with_variables([replace(learned, cpt=prior / prior.sum())])
        )

    def _recipe_for(self, structure: str) -> Recipe:
        if not can_fold(self._setup):
            raise CannotRefit(
                "This model's tables were edited after it was learned, so folds would not give its figures."
                if self._setup.training
                else "This model has no record of being learned from past cases by Workup, so it cannot be "
                "refitted in folds."
            )
        recipe, count = recipe_of(self._setup), self._cohort.count
        if recipe.target != self._diagnoses.target.name:
            raise CannotRefit(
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
