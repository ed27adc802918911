"""Advice for every row of a table, and the CSV that holds it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import Path

from workup.advice.assessment import Assessment, assess
from workup.advice.decision import decide
from workup.advice.intervals import Estimate
from workup.advice.limits import LIMITS, Limits
from workup.advice.many_cases import Assessor
from workup.advice.uncertainty.ranges import has_sample_sizes, model_uncertainty
from workup.casework.case import Case
from workup.casework.history import recorded
from workup.entry.rows import match_columns, row_case, row_findings
from workup.evaluation.seen_rows import on_seen_rows, seen_rows
from workup.formats.files import UnwritableFile, write_atomically
from workup.inference.cancelling import checkpoint
from workup.model.errors import TooLarge, WorkupError
from workup.model.labels import first_few
from workup.model.setup import Setup
from workup.reports.spreadsheet import csv_file, csv_text
from workup.tables.columns import names_rows
from workup.tables.counts import headed_like_counts
from workup.tables.table import Row, Table
from workup.wording.advice import recommended_test
from workup.wording.alerts import MUST_NOT_MISS, alert_figures, alert_sentences
from workup.wording.errors import refusal
from workup.wording.names import action_label, condition_label
from workup.wording.verdict import verdict

_ROWS_AT_ONCE = 512
_result = attrgetter("variable", "state_index")
_Results = tuple[tuple[str, int | None], ...]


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
    """Empty once testing can stop, unless that goes against the stakes."""
    problem: str = ""
    skipped: tuple[str, ...] = ()
    """Why each result that the advice goes without was not entered."""
    stop_reason: str | None = None
    grounds: str = ""
    caution: str = ""
    model_low: float | None = None
    """With `model_high` and `same_decision`: the model's uncertainty, if it was asked for."""
    model_high: float | None = None
    same_decision: float | None = None
    must_not_miss: tuple[str, ...] = ()
    """The conditions above their level. `caution` has the best test for each."""

    @property
    def warning(self) -> str:
        return self.problem or " ".join(f"Assessed without {cause}" for cause in self.skipped)


class Batch:
    def __init__(
        self,
        setup: Setup,
        table: Table,
        criterion: str | None = None,
        uncertainty: bool = False,
        limits: Limits = LIMITS,
    ) -> None:
        self.setup, self.table, self._uncertainty, self._limits = setup, table, uncertainty, limits
        if uncertainty and not has_sample_sizes(setup.network):
            raise WorkupError("The model has no sample sizes, so its uncertainty cannot be worked out.")
        self._criterion = criterion
        self.columns = match_columns(setup, table)
        self._seen: tuple[int, ...] = ()
        """Known once `advice` has begun: finding them can take seconds, which a window cannot spare."""
        kept = {0, *headed_like_counts(table)}
        identifiers = [i for i in self.columns.ignored if i in kept or names_rows(table.headings[i])]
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
            *self.columns.remarks,
            *on_seen_rows(len(self._seen), self.table),
            *(
                f"{text}: {first_few([self.table.headings[i] for i in columns], most=40)}."
                for text, columns in notes.items()
                if columns
            ),
        ]

    def advice(self, only: int | None = None) -> Iterator[RowAdvice]:
        """Rows with the same results share one assessment. `only` is the number of a row."""
        self._seen = seen_rows(self.setup, self.table)
        rows = [row for row in self.table.rows if only in (None, row.number)]
        assessor, known = Assessor(self.setup, self._criterion, self._limits), dict[_Results, RowAdvice]()
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            yield from self._advice(rows[start : start + _ROWS_AT_ONCE], assessor, known)

    def _advice(
        self, rows: list[Row], assessor: Assessor, known: dict[_Results, RowAdvice]
    ) -> Iterator[RowAdvice]:
        """Rows that cannot be assessed together are assessed in their turn, so that progress shows."""
        read = [((), ()) if row.fault else row_findings(self.columns, row) for row in rows]
        keys = [tuple(map(_result, findings)) for findings, _ in read]
        firsts = {keys[i]: i for i in reversed(range(len(rows))) if not (rows[i].fault or keys[i] in known)}
        new = {i: read[i][0] for i in firsts.values()}
        # The model's uncertainty takes far longer than the assessment, so nothing would be gained.
        for first, assessment in () if self._uncertainty else assessor.assess(new):
            known[keys[first]] = self._described(rows[first], assessment)
        for row, results, (_, skipped) in zip(rows, keys, read, strict=True):
            checkpoint()
            try:
                if row.fault or results not in known:
                    known[results] = self._assessed(row, row_case(self.setup, self.columns, row).case)
                same = known[results]
                yield same if same.row is row and not skipped else replace(same, row=row, skipped=skipped)
            except WorkupError as error:
                yield RowAdvice(row, problem=refusal(error, self.setup).removeprefix("Not entered. "))

    def case(self, number: int) -> Case:
        """The row with this number in the `Row` column. Its notes say where it is from and what it lacks."""
        if (row := next((row for row in self.table.rows if row.number == number), None)) is None:
            first, last = self.table.rows[0].number, self.table.rows[-1].number
            raise WorkupError(f"{self.table.name} has no row {number}. Its rows are {first} to {last}.")
        read = row_case(self.setup, self.columns, row)
        named = (row.as_written(i).strip() for i in self.copied if names_rows(self.table.headings[i]))
        notes = [f"Row {number} of {self.table.name}.", *(f"Entered without {why}" for why in read.skipped)]
        name = next(filter(None, named), f"Row {number}")
        case = replace(read.case, name=name, notes=" ".join(notes), criterion=self._criterion)
        return recorded(Case(self.setup), case)

    def _assessed(self, row: Row, case: Case) -> RowAdvice:
        try:
            assessment = assess(case, self._criterion)
        except TooLarge as error:
            if not self.setup.must_not_miss:
                raise
            current = decide(case)
            caution = " ".join(alert_sentences(current))
            return RowAdvice(row, problem=str(error), caution=caution, must_not_miss=alert_figures(current))
        return self._described(row, assessment)

    def _described(self, row: Row, assessment: Assessment) -> RowAdvice:
        current, said, reason = assessment.current, verdict(assessment), assessment.stopping.reason
        test = recommended_test(assessment)
        found = model_uncertainty(current) if self._uncertainty else None
        span = found.probabilities.get(current.query_condition) if found else None
        return RowAdvice(
            row,
            action_label(self.setup, assessment.decision),
            condition_label(self.setup, current.query_condition),
            current.probabilities[current.query_condition],
            assessment.sdp,
            said.headline,
            self.setup.network[test].label if test else "",
            stop_reason=reason.value if reason else None,
            grounds=said.sentence,
            caution=f"{said.caution} {found.problem}".strip() if found else said.caution,
            model_low=span.low if span else None,
            model_high=span.high if span else None,
            same_decision=found.same_decision if found else None,
            must_not_miss=alert_figures(current),
        )

    def csv(self, results: Iterable[RowAdvice]) -> str:
        return csv_text([self.headings, *map(self.cells, results)], line_end="\n")

    @property
    def headings(self) -> list[str]:
        return [
            *("Row", *(self.table.headings[i] for i in self.copied), "Decision", "Condition", "Probability"),
            *("SDP", "SDP low", "SDP high", "SDP is", "Status", "Next test", "Problem", "Skipped"),
            *("Grounds", "Caution"),
            *("Model low", "Model high", "Decision would hold") * self._uncertainty,
            *[MUST_NOT_MISS] * bool(self.setup.must_not_miss),
        ]

    def cells(self, one: RowAdvice) -> list[object]:
        sdp = one.sdp
        how_sure = (
            [sdp.value, sdp.low, sdp.high, "exact" if sdp.exact else "estimated"] if sdp else [None] * 4
        )
        return [
            *(one.row.number, *(one.row.as_written(i) for i in self.copied)),
            *(one.decision, one.condition, one.probability, *how_sure, one.status, one.next_test),
            *(one.problem, " ".join(one.skipped), one.grounds, one.caution),
            *(one.model_low, one.model_high, one.same_decision) * self._uncertainty,
            *["; ".join(one.must_not_miss)] * bool(self.setup.must_not_miss),
        ]

    def check_destination(self, path: Path) -> None:
        self.table.refuse_to_overwrite(path)
        if path.suffix.lower() != ".csv":
            raise UnwritableFile(f"{path}: The results are CSV, so the name must end in .csv.")

    def save(self, results: Iterable[RowAdvice], path: Path) -> None:
        self.check_destination(path)
        write_atomically(path, csv_file(self.csv(results)))
