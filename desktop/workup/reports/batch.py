"""Advice for every row of a table, and the CSV that holds it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from workup.advice.assessment import assess
from workup.advice.intervals import Estimate
from workup.building.columns import names_rows
from workup.building.row_cases import match_columns, row_case
from workup.cases.case import Case
from workup.formats.files import UnwritableFile, write_atomically
from workup.formats.tables import Row, Table
from workup.inference.cancelling import checkpoint
from workup.model.errors import WorkupError
from workup.model.labels import first_few
from workup.model.setup import Setup
from workup.reports.spreadsheet import csv_file, csv_text
from workup.wording.advice import STOP_HEADLINES
from workup.wording.errors import refusal
from workup.wording.names import action_label, condition_label


@dataclass(frozen=True)
class RowAdvice:
    """In labels. A bad row has only its `problem`."""

    row: Row
    decision: str = ""
    condition: str = ""
    probability: float | None = None
    sdp: Estimate | None = None
    status: str = ""
    next_test: str = ""
    """Empty once testing can stop."""
    problem: str = ""


class Batch:
    def __init__(self, setup: Setup, table: Table, criterion: str | None = None) -> None:
        self.setup, self.table, self._criterion = setup, table, criterion
        self.columns = match_columns(setup, table)
        identifiers = [i for i in self.columns.ignored if i == 0 or names_rows(table.headings[i])]
        self.copied = (*identifiers, *self.columns.diagnoses)
        """The columns that go into the results as they are, so that the rows can be told apart."""

    @property
    def remarks(self) -> list[str]:
        notes = {
            "Ignored, as no test has that name": self.columns.ignored,
            "Not entered, as it is what is to be found out": tuple(self.columns.diagnoses),
        }
        return [
            *self.table.remarks,
            *(
                f"{text}: {first_few([self.table.headings[i] for i in columns], most=40)}."
                for text, columns in notes.items()
                if columns
            ),
        ]

    def advice(self) -> Iterator[RowAdvice]:
        """Rows with the same results share one assessment."""
        known: dict[object, RowAdvice] = {}
        for row in self.table.rows:
            checkpoint()
            try:
                case = row_case(self.setup, self.columns, row).case
                results = tuple((finding.variable, finding.state_index) for finding in case.findings)
                if results not in known:
                    known[results] = self._assessed(row, case)
                yield replace(known[results], row=row)
            except WorkupError as error:
                yield RowAdvice(row, problem=refusal(error, self.setup).removeprefix("Not entered. "))

    def _assessed(self, row: Row, case: Case) -> RowAdvice:
        assessment = assess(case, self._criterion)
        verdict, test = assessment.verdict, None if assessment.stop else assessment.next_test
        return RowAdvice(
            row,
            action_label(self.setup, assessment.decision),
            condition_label(self.setup, verdict.focus),
            verdict.probabilities[verdict.focus],
            assessment.sdp,
            STOP_HEADLINES[assessment.stopping.reason],
            self.setup.network[test.name].label if test else "",
        )

    def csv(self, results: Iterable[RowAdvice]) -> str:
        headings = [
            *("Row", *(self.table.headings[i] for i in self.copied), "Decision", "Condition", "Probability"),
            *("SDP", "SDP low", "SDP high", "SDP is", "Status", "Next test", "Problem"),
        ]
        return csv_text([headings, *map(self._cells, results)], line_end="\n")

    def _cells(self, one: RowAdvice) -> list[object]:
        sdp = one.sdp
        how_sure = [sdp.value, sdp.low, sdp.high, "exact" if sdp.exact else "estimated"] if sdp else [""] * 4
        return [
            *(one.row.number, *(one.row.cells[i] for i in self.copied)),
            *(
                one.decision,
                one.condition,
                one.probability,
                *how_sure,
                one.status,
                one.next_test,
                one.problem,
            ),
        ]

    def check_destination(self, path: Path) -> None:
        self.table.refuse_to_overwrite(path)
        if path.suffix.lower() != ".csv":
            raise UnwritableFile(f"{path}: The results are CSV, so the name must end in .csv.")

    def save(self, results: Iterable[RowAdvice], path: Path) -> None:
        self.check_destination(path)
        write_atomically(path, csv_file(self.csv(results)))
