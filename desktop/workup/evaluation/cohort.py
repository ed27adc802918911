"""The rows of a table as cases of a setup: each row's findings, true diagnosis, weight and patient.

Batch, simulation, validation and updating all read their rows here.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from workup.entry.rows import counting_column, match_columns
from workup.evaluation.diagnoses import Truths, with_target_column
from workup.inference.cancelling import checkpoint
from workup.model.adjusted_cut_offs import placed_together
from workup.model.errors import InvalidFinding
from workup.model.findings import Finding
from workup.model.setup import Setup
from workup.tables.case_columns import OUTSIDE_THE_MODEL, OWN_HEADINGS, own_cases
from workup.tables.codes import with_model_codes
from workup.tables.counts import counts_in, on_counts
from workup.tables.patients import on_patients, patient_column, patients_in
from workup.tables.table import Row, Table

Results = tuple[tuple[str, int | None], ...]


@dataclass(frozen=True, kw_only=True)
class ColumnChoices:
    """Each column is given by its heading. An empty name leaves the choice to the table."""

    target: str = ""
    """The column of true diagnoses. By default, the one named like the setup's target."""
    present: tuple[str, ...] = ()
    """The table's diagnoses that count as having the condition. By default, as the model was built."""
    count: str = ""
    """The column that says how many cases each row stands for, or "none"."""
    group: str = ""
    """The column that says which rows are of one patient, or "none"."""


@dataclass(frozen=True, eq=False)
class RowCase:
    """A row with a `fault` has nothing else."""

    row: Row
    findings: tuple[Finding, ...] = ()
    """Not yet checked against each other. An empty cell gives none."""
    skipped: tuple[str, ...] = ()
    """Why each cell that the model cannot read gave no finding."""
    truth: Mapping[str, str] = field(default_factory=dict)
    """The recorded state of each variable that is to be found out."""
    unread_truth: tuple[str, ...] = ()
    """Why each recorded diagnosis that the model does not know is not in `truth`."""
    weight: int = 1
    """How many cases the row stands for."""
    patient: int = 0
    """Equal for the rows of one patient."""

    @property
    def results(self) -> Results:
        """Equal for rows whose findings have the same states, such as two values in one range."""
        return tuple((finding.variable, finding.state_index) for finding in self.findings)


class Cohort:
    """Making one only matches the columns. The rows are read when they are asked for."""

    def __init__(
        self,
        setup: Setup,
        table: Table,
        choices: ColumnChoices | None = None,
        diagnoses_suffice: bool = False,
    ) -> None:
        self.setup, self.choices = setup, choices or ColumnChoices()
        self._cases = own_cases(table, setup)
        table = self._cases.table if self._cases else with_model_codes(table, setup)
        self.table = with_target_column(setup, table, self.choices.target) if self.choices.target else table
        """With the column of diagnoses headed as the setup knows it."""
        self.headings_as_given = table.headings
        self.columns = match_columns(setup, self.table, diagnoses_suffice)

    @property
    def on_outcomes(self) -> tuple[str, ...]:
        """For a table of saved cases: the remarks on how many have an outcome."""
        return self._cases.on_outcomes if self._cases else ()

    @property
    def own_columns(self) -> list[int]:
        """Those that Workup itself adds to a table of saved cases."""
        return [i for i, heading in enumerate(self.table.headings) if self._cases and heading in OWN_HEADINGS]

    def column(self, name: str) -> int:
        """By its heading in the table as it was given."""
        return replace(self.table, headings=self.headings_as_given).column(name)

    @property
    def variables(self) -> list[str]:
        """Those that the table gives findings on."""
        return [reader.variable.name for reader in self.columns.findings.values()]

    @cached_property
    def truths(self) -> Truths:
        return Truths(self.setup, self.table, self.columns, self.choices.present)

    @cached_property
    def count_column(self) -> int | None:
        return counting_column(self.setup, self.table, self.columns, self.choices.count)

    @cached_property
    def patient_column(self) -> int | None:
        training, name = self.setup.training, self.choices.group
        if not name and self._cases:
            return None  # two cases that are both named "Bed 4" are not of one patient
        if not name and training and training.group in self.table.headings:
            name = training.group
        return patient_column(self.table, name, self.columns.ignored)

    @cached_property
    def rows(self) -> tuple[RowCase, ...]:
        """Every row, with its truth, weight and patient."""
        patients = patients_in(self.table, self.patient_column)
        rows = []
        for row, weight, patient in zip(
            self.table.rows, counts_in(self.table, self.count_column), patients.tolist(), strict=True
        ):
            checkpoint()
            if self._cases and row.number in self._cases.outside:
                row = replace(row, fault=OUTSIDE_THE_MODEL)
            truth, unread = ({}, ()) if row.fault else self.truths.of(row)
            rows.append(
                replace(self.read(row), truth=truth, unread_truth=unread, weight=weight, patient=patient)
            )
        return tuple(rows)

    def read(self, row: Row) -> RowCase:
        """The row's findings alone, for advice that needs nothing of the other rows."""
        findings, skipped = [], []
        for reader in () if row.fault else self.columns.findings.values():
            try:
                if finding := reader.finding(row):
                    findings.append(finding)
            except InvalidFinding as error:
                skipped.append(str(error))
        network = self.setup.network
        placed = placed_together(network, findings) if network.has_adjusted_cut_offs else tuple(findings)
        return RowCase(row, placed, tuple(skipped))

    def remarks(self, *also_used: int | None) -> list[str]:
        """What was assumed in reading `rows`, and which columns are not used, here or by the caller."""
        table, columns = self.table, self.columns
        return [
            *(*table.remarks, *self.on_outcomes, *columns.remarks, *self.truths.remarks),
            *(*on_counts(table, self.count_column), *on_patients(table, self.patient_column)),
            *columns.on_unused(
                table, {self.count_column, self.patient_column, *also_used, *self.own_columns}
            ),
        ]
