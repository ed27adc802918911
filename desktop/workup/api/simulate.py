"""`simulate`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from operator import index
from pathlib import Path
from typing import Any

from workup.advice.intervals import Estimate
from workup.api.adjusting import Adjust
from workup.api.arguments import (
    CaseSource,
    Codes,
    Findings,
    Names,
    case_from,
    keeping_earlier,
    listed,
    names_in_table,
    table_from,
)
from workup.api.case import notes
from workup.api.report import start_qt
from workup.api.results import Block, PrintedTable, Result, data_frame, fields_of, kept_key, kept_lines
from workup.casework.case import Case
from workup.evaluation import policy_results as engine
from workup.evaluation.past_cases import Options, PastCases, cases_to_compare_on
from workup.evaluation.simulation.compare import comparison
from workup.formats.files import refuse_to_overwrite, write_atomically
from workup.formats.guideline_file import pathway_named
from workup.learning.held_out_models import refit_to
from workup.model.errors import WorkupError
from workup.model.pathway import Pathway
from workup.reports.paper import DEFAULT_PAPER, paper_named
from workup.wording import comparison as words
from workup.wording.validation import remarks_on_comparison

_FIGURES = ("cost", "tests", "agreement", "accuracy", "takes", "total")


@dataclass(frozen=True, eq=False, kw_only=True)
class Comparison(engine.Comparison, Result):
    """What each strategy costs, and how often it is right."""

    basis: str
    """A sentence on the cases that the figures come from."""
    case: Case
    remarks: tuple[str, ...] = ()
    """On a table of cases: what was left out, weighted, or advised in folds."""
    output: Path | None = None
    kept: Path | None = None
    """The copy of the file that `output` replaced."""

    def to_dict(self) -> dict[str, Any]:
        remarks = {"remarks": list(self.remarks)} if self.remarks else {}
        written = {"output": str(self.output)} if self.output else {}
        return super().to_dict() | remarks | written | kept_key(self.kept)

    def to_frame(self) -> Any:
        """One row for each strategy. Each figure but `uses_…` has the ends of its 95% interval beside it."""
        rows = []
        for name, policy in self.policies.items():
            per_1000 = {f"{key}_per_1000": figure for key, figure in policy.per_1000().items()}
            rows.append(
                {"criterion": name}
                | _with_ends({key: getattr(policy, key) for key in _FIGURES} | policy.further_figures)
                | {"exact": policy.cost.exact}
                | _with_ends(per_1000)
                | {f"uses_{test}_per_1000": 1000 * use for test, use in policy.uses.items()}
            )
        return data_frame([list(row.values()) for row in rows], list(rows[0])).set_index("criterion")

    def summary(self, flags: bool = False) -> list[Block]:
        def table(headings: list[str], rows: list[list[str]]) -> PrintedTable:
            return PrintedTable(headings, rows, range(1, len(headings))).shortened()

        further = words.mistakes_table(self, self.case), words.uses_table(self, self.case)
        return [
            words.lead_sentence(self, self.case),
            "",
            table(*words.per_1000_table(self, self.case)),
            words.definitions(self.case),
            *(block for headings, rows in further if rows for block in ("", table(headings, rows))),
            "",
            table(*words.per_case_table(self, self.case)),
            self.basis,
            *words.shortfall_sentences(self),
            *(["", f"Wrote {self.output}", *kept_lines(self.kept)] if self.output else []),
        ]

    def __repr__(self) -> str:
        return f"Comparison({list(self.policies)}, cases={self.cases})"


def simulate(
    case: CaseSource,
    criterion: Iterable[str] = (),
    *,
    pathway: str | Path | Iterable[str | Path] = (),
    output: str | Path | None = None,
    paper: str = DEFAULT_PAPER,
    cases: int | None = None,
    table: object = None,
    sheet: str | None = None,
    code: Codes | None = None,
    target: str | None = None,
    present: object = None,
    count: str | None = None,
    group: str | None = None,
    own_mix: bool = False,
    seed: int | None = None,
    observe: Findings = (),
    likelihood: Findings = (),
    findings: Iterable[str] = (),
    meant: Iterable[str] = (),
    over: Names | None = None,
    adjust: Adjust = (),
    progress: Callable[[float], None] = lambda share: None,
) -> Comparison:
    """Compares criteria and pathways on the same cases: exactly if possible, on drawn cases, or on a table.

    Parameters
    ----------
    case : Case, str or Path
        Where every work-up starts: a case, a setup file or "example:NAME".
    criterion : str or list of str
        The criteria to compare. "random" is allowed too.
    pathway : str, Path or list of them
        Pathway files to compare, each named by its stem, or "guideline" for the model's own.
    output : str or Path, optional
        Where to write the comparison: a report ending in .pdf or .html, or a table ending in .csv.
    paper : {"a4", "letter"}
        The page size of that report.
    cases : int, optional
        How many cases to draw from the model. By default the result is exact if possible, and else from 200.
    table : DataFrame, str or Path, optional
        Past cases to use instead. They are read, held out and scored as by `validate`.
    sheet, code, target, present, count, group, own_mix
        For `table`, as for `validate`.
    seed : int, optional
        For all that is drawn. By default, the case's own.
    observe, likelihood, findings, meant, over, adjust
        As for `assess`.
    progress : callable, optional
        Is called with the share that is done, from 0 to 1.

    Returns
    -------
    Comparison
        `policies` holds each strategy's cost, time, accuracy and mistakes, by its name. With repairs, `total`
        is the expected cost of repair, and `fixed` and `gives_up` are the chances of the two endings.

    Examples
    --------
    >>> compared = workup.simulate("example:slides-stopping", ["plan", "infogain"])
    >>> compared.policies["plan"].cost.value <= compared.policies["infogain"].cost.value
    True
    """
    of_table = {
        "sheet": sheet,
        "code": code or None,
        "target": target,
        "present": present,
        "count": count,
        "group": group,
    }
    if table is None and (given := [option for option, value in of_table.items() if value is not None]):
        raise WorkupError(f"--{given[0]} is about a table of past cases, so it needs --table.")
    if cases is not None and table is not None:
        raise WorkupError("Give `cases` or `table`, not both.")
    criteria, files = listed(criterion), listed(pathway)
    if not (criteria or files):
        raise WorkupError("Name at least one criterion or pathway.")
    # Imported late: the other commands need not wait for it.
    from workup.reports.comparison import Compared, check_comparison_name, comparison_file, is_drawn

    path, paper = None if output is None else Path(output), paper_named(paper)
    if path:
        check_comparison_name(path)
        for source, what in ((case, "case"), (table, "table"), *((file, "pathway") for file in files)):
            if isinstance(source, str | Path):
                refuse_to_overwrite(source, path, what)
        if is_drawn(path):
            start_qt()
    case = case_from(case, observe, likelihood, over, findings=findings, meant=meant, adjust=adjust)
    case = case if seed is None else replace(case, seed=seed)
    if path:
        refuse_to_overwrite(case.setup.network_source, path, "case")
    pathways = _named_pathways(case, files, criteria)
    chosen: int | PastCases | None = None if cases is None else index(cases)
    remarks: list[str] = []
    read = None
    if table is not None:
        read = table_from(table, sheet, code)
        options = Options(
            target="" if target is None else str(target),
            present=names_in_table(read, () if present is None else present),
            count=count or "",
            group=group or "",
            own_mix=own_mix,
        )
        chosen = cases_to_compare_on(case, read, options, refit_to)
        remarks = remarks_on_comparison(chosen)
        for remark in remarks:
            notes.warning(remark)
    for step in comparison(case, criteria, chosen, pathways=pathways, with_frontier=True):
        if isinstance(step, engine.Comparison):
            found = step
        progress(1 if isinstance(step, engine.Comparison) else step)
    compared = Compared(found, case, read.name if read else None, remarks)
    result = Comparison(**fields_of(found), basis=compared.basis, case=case, remarks=tuple(remarks))
    if path is None:
        return result
    content = comparison_file(compared, path, paper)
    with keeping_earlier(path) as kept:
        write_atomically(path, content)
    return replace(result, output=path, kept=kept.copy)


def _named_pathways(case: Case, files: list[str | Path], criteria: list[str]) -> dict[str, Pathway]:
    """By each file's stem, or by its whole name where two strategies would share one."""
    if not all(isinstance(file, str | Path) for file in files):
        raise WorkupError("`pathway` takes the names of pathway files.")
    paths = {Path(file): file for file in files}
    stems = [*criteria, *(path.stem for path in paths)]
    named = {path.stem if stems.count(path.stem) == 1 else str(path): file for path, file in paths.items()}
    if clash := next((name for name in named if name in criteria), None):
        raise WorkupError(f"The pathway “{clash}” is named like a criterion. Rename its file.")
    return {name: pathway_named(file, case)[1] for name, file in named.items()}


def _with_ends(figures: dict[str, Estimate | None]) -> dict[str, object]:
    ends = {"": "value", "_low": "low", "_high": "high"}
    return {key + end: getattr(one, part, None) for key, one in figures.items() for end, part in ends.items()}
