"""A table of past cases, as subjects for comparing criteria."""

from workup.advice.simulation.compare import past_subject
from workup.advice.simulation.sampled import Subject
from workup.building.row_cases import match_columns, row_case
from workup.cases.case import Case
from workup.formats.tables import Table
from workup.inference.cancelling import checkpoint
from workup.model.errors import WorkupError
from workup.model.labels import first_few

_MOST_FAULTS_NAMED = 5


def past_subjects(case: Case, table: Table) -> tuple[list[Subject], list[str]]:
    """The rows that can be used, and a sentence on whatever was left out."""
    columns = match_columns(case.setup, table)
    subjects, faults = [], []
    for row in table.rows:
        checkpoint()
        try:
            recorded = row_case(case.setup, columns, row)
            subjects.append(past_subject(case, recorded.case, dict(recorded.truth)))
        except WorkupError as error:
            faults.append(f"Row {row.number} is left out: {error}")
    remarks = faults[:_MOST_FAULTS_NAMED]
    if len(faults) > len(remarks):
        remarks.append(f"{len(faults):,} rows are left out in all.")
    if columns.ignored:
        remarks.append(
            f"These columns are not used: {first_few([table.headings[i] for i in columns.ignored])}."
        )
    return subjects, remarks
