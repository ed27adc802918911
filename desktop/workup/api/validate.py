"""`validate`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date as Day
from pathlib import Path
from typing import Any

from workup.api.arguments import CaseSource, Codes, case_for_rows, keeping_earlier, names_in_table, table_from
from workup.api.case import Case
from workup.api.report import start_qt
from workup.api.results import Block, PrintedTable, Result, data_frame, fields_of, kept_lines
from workup.casework import case as engine
from workup.casework.history import recorded
from workup.evaluation.past_cases import Options
from workup.evaluation.validation.as_json import figures
from workup.evaluation.validation.results import Validated
from workup.evaluation.validation.validate import record_of, validating
from workup.formats.case_file import CASE_EXTENSION, CaseFile
from workup.formats.files import UnwritableFile
from workup.formats.opening import SETUP_EXTENSION
from workup.formats.setup_file import read_setup, replace_setup
from workup.learning.held_out_models import refit_to
from workup.model.errors import WorkupError
from workup.model.training import Conflict
from workup.reports.model_report import check_model_report_name, write_model_report
from workup.reports.paper import DEFAULT_PAPER, paper_named
from workup.reports.paths_table import check_paths_name, path_headings, path_rows, write_paths
from workup.tables.dates import day_from
from workup.tables.table import Table
from workup.wording import validation as words
from workup.wording.conflicts import check_sentences, conflict_headline, conflict_rows
from workup.wording.over_time import drift_headline, drift_sentence, over_time_caption, period_rows


@dataclass(frozen=True, eq=False)
class ValidationResult(Validated, Result):
    """How the advice did on past cases, at the stop and with all findings."""

    written: dict[str, Path] = field(default_factory=dict)
    """The files that were written, by the option that named them."""
    kept: tuple[Path, ...] = ()
    """The copies of the files that they replaced."""

    @property
    def conflicts(self) -> tuple[Conflict, ...]:
        """The model's figures that the cases contradict, the surest first."""
        return self.check.conflicts

    def case(self, row: int) -> Case:
        """The row as it stood at the stop. Rows are numbered as in a spreadsheet, so the first case is 2."""
        case = super().case(row)
        return Case(**fields_of(recorded(engine.Case(case.setup), case)))

    def new_case(self) -> Case:
        """A case with no findings, whose report cites this validation."""
        return Case(replace(self.setup, validation=record_of(self)))

    def to_dict(self) -> dict[str, Any]:
        return {
            "warning": words.warning(self) or None,
            **figures(self),
            "remarks": words.all_remarks(self),
            "written": {option: str(path) for option, path in self.written.items()},
            "kept": [str(copy) for copy in self.kept],
        }

    def to_frame(self) -> Any:
        """One row for each case, with its path."""
        return data_frame(path_rows(self), path_headings(self))

    def summary(self, flags: bool = False) -> Iterator[Block]:
        if warning := words.warning(self):
            yield from (warning, "")
        yield words.headline(self)
        yield words.basis(self)
        yield from filter(None, [conflict_headline(self.conflicts), drift_headline(self)])
        if len(self.conflicts) > 1:
            yield from ("", PrintedTable(*conflict_rows(self.conflicts), (1, 2)).shortened(), "")
        yield from (
            words.method_sentence(self),
            "",
            PrintedTable(*words.score_rows(self)).shortened(),
            "",
            words.INTERVALS,
        )
        yield from filter(None, [words.undecided_sentence(self), words.baseline_sentence(self)])
        if self.subgroups:
            yield from ("", PrintedTable(*words.subgroup_rows(self), (1,)), words.SUBGROUPS, "")
        yield from (
            words.agreement_sentence(self),
            "",
            PrintedTable(*words.calibration_rows(self), (1, 3)),
            "",
        )
        if self.over_time:
            periods = PrintedTable(*period_rows(self), (1, 2, 3))
            yield from (over_time_caption(self), "", periods, "", drift_sentence(self), "")
        if self.present is None:
            yield f"{'--json' if flags else 'to_dict()'} gives the net benefit for each diagnosis."
        else:
            yield PrintedTable(*words.net_benefit_rows(self), (0, 3, 4))
        if any(use.cases for use in self.uses):
            yield from ("", PrintedTable(*words.use_rows(self), (1, 3)).shortened())
        yield ""
        yield from filter(
            None, [words.unused_sentence(self), *check_sentences(self.check), *words.all_remarks(self)]
        )
        yield from (f"Wrote {path}" for path in self.written.values())
        for copy in self.kept:
            yield from kept_lines(copy)

    def __repr__(self) -> str:
        right = self.at_stop.accuracy.value
        return f"ValidationResult(cases={self.cases}, seen={self.seen}, accuracy_at_stop={right:.3f})"


def validate(
    setup: CaseSource,
    table: object,
    output: str | Path | None = None,
    *,
    sheet: str | None = None,
    code: Codes | None = None,
    target: str | None = None,
    present: object = None,
    count: str | None = None,
    group: str | None = None,
    by: str | None = None,
    folds: int | None = None,
    since: str | Day | None = None,
    date: str | None = None,
    structure: str | None = None,
    own_mix: bool = False,
    criterion: str | None = None,
    futures: int | None = None,
    seed: int | None = None,
    paper: str = DEFAULT_PAPER,
    paths: str | Path | None = None,
    row: int | None = None,
    save: str | Path | None = None,
    keep: bool = False,
    progress: Callable[[float], None] = lambda share: None,
) -> ValidationResult:
    """Follows the advice on each row of a file or data frame, and scores it against the row's diagnosis.

    No row is advised by a model that was learned from it, or from another row of its patient in this table.
    A test whose result is missing is paid for, and then unavailable. The model's figures are tested against
    the cases too, and dated cases give the calibration over time.

    Parameters
    ----------
    setup : Case, str or Path
        A case, a setup file or "example:NAME". Of a case, only its setup is used.
    table : DataFrame, str or Path
        Past cases: a column for each test, and one for the true diagnosis. Or a folder of saved cases.
    output : str or Path, optional
        Where to write the model report, ending in .pdf or .html.
    sheet : str, optional
        Of a workbook. By default, the first with data.
    code : mapping or list of str, optional
        What cells mean, by column: `{"Fever": {1: "yes", 2: "no"}, "CRP": {-99: None}}`, or texts like
        "Fever:1=yes,2=no".
    target : str, optional
        The column of true diagnoses. By default, the one named like the setup's target.
    present : list of str, optional
        The diagnoses that count as having the condition. By default, as the model was built.
    count : str, optional
        The column that says how many cases each row stands for, or "none".
    group : str, optional
        The column that says which rows are of one patient, or "none". By default, an identifier that repeats.
    by : str, optional
        A column whose subgroups are scored too.
    folds : int, optional
        Refits the model without each of this many folds in turn. By default, only if it has seen any row.
    since : str or date, optional
        Scores only the rows from this day on, as in "2024-01-01". A learned model is refitted to the earlier.
    date : str, optional
        The column for `since` and for calibration over time. By default "Date", or the only one of dates.
    structure : str, optional
        With `folds` or `since`, refits as "auto", "naive" or "tan" in place of the model's own structure.
    own_mix : bool
        Keeps the table's prevalence. Otherwise one that differs from the model's is weighted to that.
    criterion, futures, seed
        As for `assess`. The seed also deals the folds.
    paper : {"a4", "letter"}
        The size of the model report's pages.
    paths : str or Path, optional
        Where to write each row's tests and decisions, ending in .csv or .xlsx.
    row : int, optional
        The row to save, numbered as in a spreadsheet.
    save : str or Path, optional
        Where to write that row as a case, as it stood at the stop.
    keep : bool
        Stores a summary and the conflicts in the setup's file, for reports to cite.
    progress : callable, optional
        Is called with the share that is done, from 0 to 1.

    Returns
    -------
    ValidationResult
        `at_stop` and `with_all` hold the figures, each with its 95% interval. `conflicts` lists the model's
        figures that the cases contradict, and `over_time` has the `periods` and any `drift`.

    Examples
    --------
    >>> import pandas as pd
    >>> past = pd.DataFrame({"S1": ["positive", "negative", "negative"]})
    >>> past["D"] = ["present", "absent", "present"]
    >>> result = workup.validate("example:slides-selection", past)
    >>> result.cases, round(result.with_all.auc.value, 2)
    (3, 0.75)
    """
    case, paper = case_for_rows(setup), paper_named(paper)
    read = table_from(table, sheet, code)
    named = {"output": output, "paths": paths, "keep": keep and _setup_file(setup), "save": save}
    files = {option: Path(name) for option, name in named.items() if isinstance(name, str | Path)}
    _check(read, files, row)
    if keep and structure:
        raise WorkupError("--keep stores the model's own figures, so it cannot go with --structure.")
    options = Options(
        target="" if target is None else str(target),
        count=count or "",
        group=group or "",
        by="" if by is None else str(by),
        folds=folds,
        since=day_from(since) if since else None,
        date=date or "",
        structure=structure or "",
        criterion=criterion,
        seed=seed or 0,
        futures=futures,
        own_mix=own_mix,
        present=names_in_table(read, () if present is None else present),
    )
    for step in validating(case.unadjusted, read, options, refit_to):
        if isinstance(step, Validated):
            result = ValidationResult(**fields_of(step))
        progress(1.0 if isinstance(step, Validated) else step)
    return _with_files(result, files, row, paper)


def _check(table: Table, files: dict[str, Path], row: int | None) -> None:
    """Before the work, which may take minutes."""
    for option, check in (("output", check_model_report_name), ("paths", check_paths_name)):
        if option in files:
            table.refuse_to_overwrite(files[option])
            check(files[option])
    if (row is None) == ("save" in files):
        raise WorkupError("--row and --save go together: the row's number, and the file for its case.")
    if "save" in files:
        if files["save"].suffix.lower() != CASE_EXTENSION:
            raise WorkupError(f"{files['save']}: The name of a case file must end in {CASE_EXTENSION}.")
        if all(one.number != row for one in table.rows):
            raise WorkupError(
                f"{table.name} has no case in row {row}. Rows are numbered as in a spreadsheet."
            )
    for path in files.values():
        if not path.parent.is_dir():
            raise UnwritableFile(f"{path}: There is no such folder.")
    if "output" in files:
        start_qt()


def _setup_file(setup: CaseSource) -> Path:
    if not (isinstance(setup, str | Path) and Path(setup).suffix.lower() == SETUP_EXTENSION):
        raise WorkupError(
            f"--keep writes to the setup's file, so give the setup as a {SETUP_EXTENSION} file."
        )
    return Path(setup)


def _with_files(
    result: ValidationResult, files: dict[str, Path], row: int | None, paper: str
) -> ValidationResult:
    copies = []
    if path := files.get("output"):
        with keeping_earlier(path) as kept:
            write_model_report(result.setup, result, path, paper)
        copies.append(kept.copy)
    if path := files.get("paths"):
        with keeping_earlier(path) as kept:
            write_paths(result, path)
        copies.append(kept.copy)
    if path := files.get("keep"):
        # Read again, so that an edit made in the meantime stays.
        copies.append(replace_setup(replace(read_setup(path), validation=record_of(result)), path))
    if row is not None:
        copies.append(CaseFile(files["save"]).write(result.case(row), keep_other=True))
    return replace(result, written=files, kept=tuple(filter(None, copies)))
