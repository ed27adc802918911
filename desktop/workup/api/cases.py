"""The case files of a folder, and saving a case so that it can be listed."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from workup.api.arguments import keeping_earlier
from workup.api.results import Block, PrintedTable, Result, data_frame, kept_key, kept_lines
from workup.casework.case import Case
from workup.casework.history import with_departure_recorded
from workup.casework.summary import AdviceSummary, CaseSummary
from workup.casework.timing import is_overdue
from workup.formats.case_file import CaseFile
from workup.formats.case_summaries import case_files, read_summary
from workup.model.errors import WorkupError
from workup.reports.case_table import write_case_table
from workup.wording.case_list import COLUMNS, SORT_KEYS, advice_to_store, cells, is_found, overview, sort_key

_ADVICE_KEYS = ("decision", "condition", "probability", "stop", "next_test", "warnings")
_KEYS = (
    *("file", "name", "instruction", "model", *_ADVICE_KEYS),
    *("pending", "due", "overdue", "changed", "earlier_advice", "problem"),
    *("model_version", "outcome", "outcome_date", "lacks_outcome"),
)


@dataclass(frozen=True)
class CaseList(Result):
    cases: tuple[CaseSummary, ...]
    output: Path | None = None
    remarks: tuple[str, ...] = ()
    """On the table that was written to `output`."""
    kept: Path | None = None
    """The copy of the file that `output` replaced."""

    def to_dict(self) -> dict[str, Any]:
        written = {"output": str(self.output), "remarks": list(self.remarks)} if self.output else {}
        return {"cases": [_row(case) for case in self.cases]} | written | kept_key(self.kept)

    def to_frame(self) -> Any:
        rows = (
            row | {"instruction": (row["instruction"] or {}).get("text")} for row in map(_row, self.cases)
        )
        return data_frame(([row[key] for key in _KEYS] for row in rows), _KEYS)

    def summary(self, flags: bool = False) -> Iterator[Block]:
        if self.output:
            yield from (*self.remarks, *kept_lines(self.kept))
            return
        yield overview(self.cases)
        if self.cases:
            yield PrintedTable(list(COLUMNS.values()), [cells(case) for case in self.cases])

    def __repr__(self) -> str:
        return f"CaseList(cases={len(self.cases)})"


def cases(
    folder: str | Path,
    *,
    sort: str = "changed",
    search: str = "",
    without_outcome: bool = False,
    output: str | Path | None = None,
    names: bool = False,
) -> CaseList:
    """Lists the case files in a folder, from the summaries stored in them.

    Parameters
    ----------
    folder : str or Path
        The folder of .workup files.
    sort : {"changed", "name", "model", "decision", "probability", "pending", "next", "outcome"}
        What to sort by; "next" is the instruction. The latest change, the highest probability and the
        result that is due first come first.
    search : str, optional
        Keeps the cases whose row or file name holds each of these words.
    without_outcome : bool, default False
        Keeps the cases that lack an outcome.
    output : str or Path, optional
        Where to write the findings and outcomes of the listed cases, ending in .csv or .xlsx. `validate`,
        `update` and `batch` read that table as they read the folder.
    names : bool, default False
        Whether that table also holds each case's name, file name and notes.

    Returns
    -------
    CaseList
        With a summary of each file in `cases`. That of a damaged file has a `problem`.

    Examples
    --------
    >>> workup.save_case(workup.open_case("example:chest-clinic"), "visit.workup")
    >>> workup.cases(".").to_frame()["model"].tolist()
    ['Chest clinic']
    """
    if sort not in SORT_KEYS:
        raise WorkupError(f"Cases cannot be sorted by {sort}. Choose from: {', '.join(SORT_KEYS)}.")
    if names and not output:
        raise WorkupError("--names adds columns to the table of cases, so it needs --output.")
    summaries = map(read_summary, case_files(Path(folder)))
    listed = (case for case in summaries if case.lacks_outcome or not without_outcome)
    found = [case for case in listed if is_found(search, [*cells(case), Path(case.file).name])]
    found.sort(key=lambda case: sort_key(case, sort), reverse=sort in ("changed", "probability"))
    if not output:
        return CaseList(tuple(found))
    with keeping_earlier(Path(output)) as kept:
        remarks = write_case_table(Path(folder), Path(output), sorted(Path(c.file) for c in found), names)
    return CaseList(tuple(found), Path(output), tuple(remarks), kept.copy)


def save_case(case: Case, path: str | Path, private: bool = False) -> Path | None:
    """Writes a case, with its model, to one file.

    The case is assessed, so that a list of cases can show its instruction. If you want the assessment too,
    `assess(case, save=path)` makes it only once.

    Parameters
    ----------
    case : Case
        The case to save.
    path : str or Path
        The .workup file. If it holds anything that the case does not, it is copied first.
    private : bool, default False
        Whether only its owner may read the file.

    Returns
    -------
    Path or None
        The copy of the earlier file, if one was made.

    Examples
    --------
    >>> case = workup.open_case("example:chest-clinic").observe("smoke", "yes")
    >>> workup.save_case(case, "visit.workup")
    >>> workup.open_case("visit.workup")
    Case('Chest clinic', findings=1, remaining=3)
    """
    case = with_departure_recorded(case)
    return CaseFile(Path(path), continued=True).write(case, True, advice_to_store(case), private)


def _row(case: CaseSummary) -> dict[str, Any]:
    return {
        "file": case.file,
        "name": case.name,
        "instruction": case.instruction.published if case.instruction else None,
        "model": case.model_title,
        **(_advice(case.advice) if case.advice else dict.fromkeys(_ADVICE_KEYS)),
        "pending": list(case.pending),
        "due": [time.isoformat() if time else None for time in case.due],
        "overdue": is_overdue(case.first_due),
        "changed": case.changed.isoformat() if case.changed else None,
        "earlier_advice": _advice(case.earlier_advice) if case.earlier_advice else None,
        "problem": case.problem or None,
        "model_version": case.model_version or None,
        "outcome": case.outcome.text if case.outcome else None,
        "outcome_date": case.outcome.day.isoformat() if case.outcome else None,
        "lacks_outcome": case.lacks_outcome,
    }


def _advice(advice: AdviceSummary) -> dict[str, Any]:
    values = asdict(advice) | {"warnings": list(advice.warnings)}
    return {key: values[key] for key in _ADVICE_KEYS}
