"""`batch`."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from workup.advice.criteria import criterion_named
from workup.api.arguments import CaseSource, Codes, case_for_rows, keeping_earlier, table_from
from workup.api.case import Case, notes
from workup.api.results import Block, PrintedTable, Result, data_frame, fields_of, kept_key, kept_lines
from workup.formats.case_file import CASE_EXTENSION, CaseFile
from workup.model.errors import WorkupError
from workup.reports.batch_table import BatchTable, RowAdvice
from workup.tables.table import InvalidTable
from workup.wording.building import skipped_results
from workup.wording.case_list import advice_to_store
from workup.wording.numbers import counted, percent, with_interval
from workup.wording.verdict import stop_lines

_ROWS_SHOWN = 10


@dataclass(frozen=True, eq=False)
class BatchResult(Result):
    """The advice for every row of a table."""

    batch: BatchTable
    rows: tuple[RowAdvice, ...]
    index: Any = None
    """That of the data frame, if the table was one."""
    output: str | Path | None = None
    kept: Path | None = None
    """The copy of the file that `output` replaced."""

    @property
    def remarks(self) -> list[str]:
        return self.batch.remarks + skipped_results((one.row.number, one.skipped) for one in self.rows)

    @property
    def problems(self) -> list[str]:
        return [f"Row {one.row.number}: {one.problem}" for one in self.rows if one.problem]

    def to_dict(self) -> dict[str, Any]:
        rows = [
            vars(one)
            | {"row": one.row.number, "sdp": one.sdp and asdict(one.sdp)}
            | {"cost_of_repair": one.cost_of_repair and asdict(one.cost_of_repair)}
            | {"instruction": one.instruction and one.instruction.to_dict()}
            | {"skipped": list(one.skipped), "must_not_miss": list(one.must_not_miss)}
            | {"probabilities": dict(one.probabilities)}
            | {"posterior": {target: dict(states) for target, states in one.posterior.items()}}
            for one in self.rows
        ]
        output = self.output and str(self.output)
        return {"output": output, "remarks": self.remarks, "rows": rows} | kept_key(self.kept)

    def case(self, row: int) -> Case:
        """The case of a row, by its number in the `Row` column."""
        return Case(**fields_of(self.batch.case(row)))

    def to_csv(self) -> str:
        return self.batch.csv(self.rows)

    def to_frame(self) -> Any:
        """The columns of the CSV. If the table was a data frame, this one has the same index."""
        frame = data_frame(map(self.batch.cells, self.rows), self.batch.headings)
        if self.index is None:
            return frame
        return frame.drop(columns=[name for name in self.index.names if name in frame]).set_axis(self.index)

    def summary(self, flags: bool = False) -> Iterator[Block]:
        partly = sum(bool(one.skipped) for one in self.rows)
        yield (
            (f"Wrote {self.output}: " if self.output else "")
            + f"{counted(len(self.rows), 'row')}, {len(self.problems):,} with a problem"
            + (f", {partly:,} with a result skipped." if partly else ".")
        )
        if alerted := sum(bool(one.must_not_miss) for one in self.rows):
            yield f"A condition that must not be missed is above its level in {counted(alerted, 'row')}."
        if cautioned := sum(bool(one.caution) for one in self.rows):
            yield f"Read the caution on {counted(cautioned, 'row')}."
        yield from kept_lines(self.kept)
        if not flags:
            headings = ["Row", "Instruction", "Decision", "Condition", "Probability", "SDP", "Note"]
            yield PrintedTable(headings, [self._shown(one) for one in self.rows[:_ROWS_SHOWN]], (0, 4, 5))
            if (rest := len(self.rows) - _ROWS_SHOWN) > 0:
                yield f"and {rest:,} more; to_frame() lists them all."
            yield from self.remarks

    def _shown(self, one: RowAdvice) -> list[str]:
        probability = "" if one.probability is None else percent(one.probability, decimals=1)
        sdp = with_interval(one.sdp, stop_lines(self.batch.setup)) if one.sdp else ""
        return [
            str(one.row.number),
            one.instruction.lead if one.instruction else "",
            one.decision,
            one.condition,
            probability,
            sdp,
            one.note,
        ]

    def __repr__(self) -> str:
        skipped = sum(len(one.skipped) for one in self.rows)
        return f"BatchResult(rows={len(self.rows)}, problems={len(self.problems)}, skipped={skipped})"


def batch(
    setup: CaseSource,
    table: object,
    output: str | Path | None = None,
    *,
    sheet: str | None = None,
    code: Codes | None = None,
    criterion: str | None = None,
    uncertainty: bool = False,
    row: int | None = None,
    save: str | Path | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> BatchResult:
    """Assesses each row of a file or data frame as a new case. Of a case, only its setup is used.

    Parameters
    ----------
    setup : Case, str or Path
        A case, a setup file or "example:NAME".
    table : DataFrame, str or Path
        A column for each test, headed with its name or label. An empty cell is a test not yet done.
        A repair's column holds "fixed" or "failed". A folder of case files gives a row for each.
    output : str or Path, optional
        Where to write the advice, ending in .csv.
    sheet : str, optional
        Of a workbook. By default, the first with data.
    code : mapping or list of str, optional
        What cells mean, by column: `{"Fever": {1: "yes", 2: "no"}, "CRP": {-99: None}}`, or texts like
        "Fever:1=yes,2=no".
    criterion : str, optional
        What picks the next test, as for `assess`.
    uncertainty : bool
        Adds the range that the sample sizes give, which takes several times as long.
    row : int, optional
        Assesses only this row, numbered as in a spreadsheet.
    save : str or Path, optional
        Where to write that row as a case, ending in .workup.
    progress : callable, optional
        Is called with the share that is done, from 0 to 1.

    Returns
    -------
    BatchResult
        `to_frame()` has each row's decision, SDP, next test and the probability of every diagnosis.

    Examples
    --------
    >>> import pandas as pd
    >>> waiting = pd.DataFrame({"S1": ["positive", "negative"]})
    >>> workup.batch("example:slides-selection", waiting).to_frame()["Probability"].round(2).tolist()
    [0.8, 0.2]
    """
    case = case_for_rows(setup)
    job = BatchTable(
        case.unadjusted,
        table_from(table, sheet, code, names=True),
        criterion and criterion_named(criterion).name,
        uncertainty,
    )
    if save and row is None:
        raise WorkupError("Say which row to save as a case, with `row`.")
    if save and Path(save).suffix.lower() != CASE_EXTENSION:
        raise WorkupError(f"{save}: The name of a case must end in {CASE_EXTENSION}.")
    chosen = None if row is None else job.case(row)
    if output:
        job.check_destination(Path(output))
    rows = []
    for advice in job.advice(only=row):
        rows.append(advice)
        progress(len(rows) / len(job.table.rows))
    is_file = isinstance(table, str | Path)
    result = BatchResult(
        job, tuple(rows), None if is_file or chosen else getattr(table, "index", None), output
    )
    if len(result.problems) == len(rows) and not any(one.must_not_miss for one in result.rows):
        name = table if is_file else job.table.name
        raise InvalidTable(f"{name}: No row could be assessed. {result.problems[0]}")
    if save and chosen:
        kept_case = CaseFile(Path(save)).write(chosen, keep_other=True, advice=advice_to_store(chosen))
        for line in (f"Saved row {row} as {save}.", *kept_lines(kept_case)):
            notes.warning(line)
    if not output:
        return result
    with keeping_earlier(Path(output)) as kept:
        job.save(rows, Path(output))
    return replace(result, kept=kept.copy)
