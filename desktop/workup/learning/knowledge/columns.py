"""The columns that describe a diagnosis rather than a finding: its name, prior, action and so on.

Knowledge tables and tables of hypotheses share them.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workup.learning.knowledge.cells import Notation, read_cell
from workup.learning.urgency import WARNING_LEVEL
from workup.model.arrays import Floats
from workup.tables.columns import amount_at, find
from workup.tables.numbers import CURRENCY
from workup.tables.table import InvalidTable, Row, Table, heads_costs, key

NO_COLUMN = "none"
FAULT = r"(failure|fault)s?( modes?)?( name)?|malfunctions?|defects?"
DIAGNOSIS = (
    rf"(diseases?|diagnos[ie]s|conditions?|disorders?|illness(es)?|pathology|syndromes?|causes?"
    rf"|dx)( name)?|{FAULT}"
)
FINDING = (
    r"(findings?|symptoms?|signs?|tests?|features?|phenotypes?|evidence|observations?"
    r"|questions?|hpo( term)?)( name)?"
)
PRIOR = r"priors?( probability)?"
ANY_PRIOR = rf"{PRIOR}|(prevalence|incidence)( per .*)?|base rate|pre-?test( probability)?"
RATE = (
    r"((failure|fault|hazard) rates?|fail\.? rate|fpmh|lambda|λp?|fr)([ ,\[].*)?|fits?( rate)?"
    r"|rate (fpmh|fits?)"
)
LIFETIME = r"(mtbf|mttf|mean time (between|to) failures?)([ ,\[].*)?"
UNIT = (
    r"(lru|sru|fru|wra|sra)s?( name)?|((line|shop|field)[ -])?replaceable (unit|item"
    r"|part)s?( [lsf]ru)?|units?"
)
ACTION = (
    r"(recommended )?actions?|triage( level)?|urgency|disposition|management|advice|decision"
    r"|next step|what to do"
)
NOT_TO_MISS = (
    r"(must[ -]not|do not|don['’]?t|can['’]?t|cannot|not to( be)?)[ -](be )?miss(ed)?|red flag"
    r"|dangerous|critical"
)
DESCRIPTION = (
    r"notes?|comments?|remarks?|descriptions?|sources?|references?|url|synonyms?|#|no|ref|code"
    r"|((disease|diagnosis|database|finding|symptom|hpo|fault|failure|failure mode|fm|item) )?id"
    r"|icd[ -]?\d*( code)?|omim|orpha|snomed|category|(sub)?system|specialty|severity|criticality"
    r"|((local|end|system|failure) )?effects?"
    rf"|((repair|replacement|part|treatment) )?(costs?|price)( ({CURRENCY}))?|mttr( .*)?|repair time( .*)?"
    r"|component|part( number| no)?"
)


def headed(table: Table, pattern: str) -> list[int]:
    """Every column whose heading matches."""
    whole = re.compile(f"({pattern})( ?%)?")
    return [column for column, heading in enumerate(table.headings) if whole.fullmatch(key(heading))]


def corner(table: Table) -> str:
    """What the first heading says of the rows: "disease" from "Disease / Finding"."""
    return re.split(r" ?[\\/] ?", key(table.headings[0]))[0]


def names_column(table: Table, pattern: str = DIAGNOSIS) -> int | None:
    """A cause or a condition can also describe a failure mode, so the latter's heading counts first."""
    if re.fullmatch(pattern, corner(table)) and find(table, FAULT) is None:
        return 0
    return next((i for i in (find(table, FAULT), find(table, pattern)) if i is not None), None)


def cost_row(table: Table, names: int) -> Row | None:
    return next((row for row in table.rows if heads_costs(row.cells[names] or row.cells[0])), None)


def cost_at(table: Table, row: Row | None, column: int) -> float:
    if row is None or not row.cells[column]:
        return 1.0
    return 0.0 if key(row.cells[column]) == "free" else amount_at(table, row, column)


def read_priors(table: Table, rows: Sequence[Row], column: int | None) -> tuple[Floats, list[str]]:
    """From a column of priors, of failure rates, or of times between failures."""
    if column is None:
        return np.ones(len(rows)) / len(rows), ["With no column headed Prior, all are equally likely."]
    heading = table.headings[column]
    weights = np.array([_weight(table, row, column) for row in rows])
    signed = any(row.cells[column].endswith("%") for row in rows)
    for row, weight in zip(rows, weights, strict=True):
        if signed and weight > 1 and not (cell := row.cells[column]).endswith("%"):
            raise table.error(row, column, f"“{cell}” has no % sign, unlike others. Write all priors alike.")
    if re.fullmatch(LIFETIME, key(heading)):
        if not weights.all():
            raise table.error(rows[weights.argmin()], column, "A time between failures must be above 0.")
        return 1 / weights / (1 / weights).sum(), [f"The priors are in inverse proportion to “{heading}”."]
    if not (total := weights.sum()):
        raise InvalidTable(f"Every prior in the column “{heading}” is 0.")
    if re.fullmatch(RATE, key(heading)):
        return weights / total, [f"The priors are in proportion to “{heading}”."]
    rescaled = f"The priors add up to {total:g}, and are scaled to add up to 1."
    return weights / total, [rescaled] * bool(abs(total - 1) > 1e-6)


def _weight(table: Table, row: Row, column: int) -> float:
    if re.search(r"\d ?(/|in|of) ?\d", row.cells[column]):
        return table.parse(row, column, lambda cell: read_cell(re.sub(r",(?=\d{3}\b)", "", cell))).value
    return amount_at(table, row, column)


def warning_levels(
    table: Table, rows: Sequence[Row], names: Sequence[str], column: int | None
) -> dict[str, float]:
    """For each diagnosis that is marked as not to be missed, the level in its cell or else the usual one."""
    levels = {}
    for name, row in zip(names, rows, strict=True):
        if column is None or not row.cells[column]:
            continue
        advice = "Mark a diagnosis that must not be missed with yes, or with its warning level, such as 2%."
        try:
            value, form, _ = table.parse(row, column, read_cell)
        except InvalidTable:
            raise table.error(row, column, advice) from None
        if value > 1 or form == Notation.WORD:
            raise table.error(row, column, advice)
        if value:
            levels[name] = WARNING_LEVEL if value == 1 else value
    return levels


@dataclass(frozen=True, eq=False)
class _Turned(Table):
    """Its errors name the row and column that a cell has in the file."""

    row_numbers: tuple[int, ...] = ()

    def error(self, row: Row, column: int, cause: object) -> InvalidTable:
        return InvalidTable(f"Row {self.row_numbers[column]}, column “{row.cells[0]}”: {cause}")


def has_findings_in_rows(table: Table) -> bool:
    return bool(re.fullmatch(FINDING, corner(table))) and find(table, DIAGNOSIS) is None


def upright(table: Table) -> Table:
    """With a row for each diagnosis: turned, if its first heading says that its rows are findings."""
    if not has_findings_in_rows(table):
        return table
    seen: dict[str, Row] = {}
    for row in table.rows:
        if not (name := row.as_written(0)):
            raise table.error(row, 0, "The finding has no name.")
        if (first := seen.setdefault(key(name), row)) is not row:
            raise table.error(row, 0, f"“{name}” is also in row {first.number}.")
    described = [i for i in headed(table, DESCRIPTION) if not heads_costs(table.headings[i])]
    cells = zip(table.headings, *(row.cells for row in table.rows), strict=True)
    written = zip(table.headings, *(row.original or row.cells for row in table.rows), strict=True)
    rows = [Row(i + 1, one, "", other) for i, (one, other) in enumerate(zip(cells, written, strict=True))]
    named = re.split(r" ?[\\/] ?", table.headings[0])[-1]
    is_faults = any(re.fullmatch(f"{RATE}|{LIFETIME}", name) for name in seen)
    name = named if re.fullmatch(DIAGNOSIS, key(named)) else "Fault" if is_faults else "Diagnosis"
    return _Turned(
        table.name,
        (name, *(row.as_written(0) for row in table.rows)),
        tuple(row for i, row in enumerate(rows) if i and i not in described),
        row_numbers=(1, *(row.number for row in table.rows)),
    )
