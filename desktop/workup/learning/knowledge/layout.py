"""Which column of a knowledge table holds what, and whether the table is wide, turned or long."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import NamedTuple

from workup.learning.knowledge import headings as heads
from workup.learning.knowledge.columns import not_to_miss_columns, symptom_columns, told_by_cells
from workup.learning.knowledge.headings import headed
from workup.learning.knowledge.ratios import is_ratio
from workup.learning.recipe import Recipe
from workup.tables.columns import find
from workup.tables.headings import is_figure
from workup.tables.table import InvalidTable, Row, Table, heads_costs, key, number_in

_PROBABILITY = (
    r"(conditional )?(probability|prob|p)|p .*\|.*|(hpo )?freq(uency)?|likelihood|chance|share|proportion"
    r"|rate|per ?cent(age)?|%|sensitivity|how often|detection (probability|rate)|probability of detection"
)
_INVERSE = (
    rf"p ({heads.DIAGNOSIS}|d) ?(\||given).*|ppv|post(erior|[ -]?test)( probability)?"
    r"|lr\+?|likelihood ratio|or|odds ratio"
)
"""Headings of figures that are not the probability of the finding given the diagnosis."""
_ABOUT_DIAGNOSES = f"{heads.ANY_PRIOR}|{heads.RATE_OR_LIFETIME}|{heads.UNIT}|{heads.ACTION}"
_RESULT = r"((finding|test|symptom) )?(results?|states?|values?|answers?|levels?|outcomes?)"
_COUNT = r"count|cases|n|positives?|present|with( the)? finding|observed|numerator"
_TOTAL = r"total( cases| patients)?|(out )?of|denominator|sample size|n 2"
_CASES = r"total|n|cases|patients|sample size|(number|no\.?) of (cases|patients)"


class LongColumns(NamedTuple):
    diagnosis: int
    finding: int
    probability: int | None
    """None in a bare list of each diagnosis's findings."""
    result: int | None


@dataclass(frozen=True)
class KnowledgeColumns:
    diagnosis: int
    prior: int | None
    action: int | None
    must_not_miss: int | None
    cases: int | None
    """The sample size behind the figures of a row."""
    descriptions: tuple[int, ...]
    findings: tuple[int, ...]
    """All other columns that are not left out."""


def long_columns(table: Table, target: str = "") -> LongColumns | None:
    """None unless the table has a row for each pair of a diagnosis and a finding."""
    diagnosis = table.column(target) if target else heads.names_column(table, f"{heads.DIAGNOSIS}|hypothesis")
    finding = find(table, heads.FINDING)
    if finding is not None and key(table.headings[finding]) == "evidence":  # in HPO files, a kind of source
        others = [*headed(table, heads.FINDING), *headed(table, f"({heads.FINDING}) (id|code)")]
        finding = next((column for column in others if column != finding), finding)
    if None in (diagnosis, finding):
        diagnosis, finding = (
            next(iter(headed(table, f"({pattern}) (id|code)")), None) if found is None else found
            for found, pattern in ((diagnosis, f"{heads.DIAGNOSIS}|database"), (finding, heads.FINDING))
        )
    probability, result = find(table, _PROBABILITY), find(table, _RESULT)
    if probability is None:
        probability, result = find(table, "values?|weight"), find(table, _RESULT.replace("values?|", ""))
    if len(table.headings) == 3 and None in (diagnosis, finding, probability):
        found = _three_columns(table, diagnosis, finding)
        if found or None in (diagnosis, finding):
            return found
    if diagnosis is None or finding is None or finding == diagnosis:
        return None
    # A column that has one value for each diagnosis is its prior, even if it is headed Probability.
    candidates = [i for i in headed(table, f"{_PROBABILITY}|prevalence") if i != diagnosis]
    if candidates != [probability] and (probability is None or not _varies(table, probability, diagnosis)):
        probability = next((i for i in candidates if _varies(table, i, diagnosis)), probability)
    if probability is None and len(table.headings) > 2:
        known = {diagnosis, finding, result, *headed(table, _ABOUT_DIAGNOSES)} - {None}
        if len(known) < len(table.headings) or not _varies(table, finding, diagnosis):
            return None
    return LongColumns(diagnosis, finding, probability, result)


def _varies(table: Table, column: int, diagnosis: int) -> bool:
    """Whether some diagnosis has two different cells in the column."""
    pairs = {pair for pair in zip(table.cells(diagnosis), table.cells(column), strict=True) if all(pair)}
    return len(pairs) > len(dict(pairs))


def check_direction(table: Table, long: LongColumns) -> None:
    if long.probability is not None and long.probability in headed(table, _INVERSE):
        cells = table.cells(long.probability)
        if not any(map(is_ratio, cells)):
            raise InvalidTable(
                f"“{table.headings[long.probability]}” is not how often a diagnosis shows a finding, which "
                "is what is needed. If the column does say that, head it Frequency. A likelihood ratio "
                "is written as LR 3.4, against a diagnosis called Other."
            )


def _three_columns(table: Table, diagnosis: int | None, finding: int | None) -> LongColumns | None:
    """Finds a long table by its cells: two columns of repeating names, diagnosis first, and figures."""
    columns = [list(filter(None, table.cells(column))) for column in range(3)]
    figures = [i for i, cells in enumerate(columns) if 2 * sum(map(is_figure, cells)) > len(cells)]
    names = [i for i, cells in enumerate(columns) if i not in figures and len(set(cells)) < len(cells)]
    if len(figures) != 1 or figures[0] in headed(table, f"{heads.PRIOR}|{heads.RATE_OR_LIFETIME}"):
        return None
    if len(names) != 2 and (diagnosis not in names or finding is None):
        return None
    first, second = sorted({0, 1, 2} - {*figures}, key=lambda i: (i != diagnosis, i == finding))
    return LongColumns(first, second, figures[0], None)


def knowledge_columns(table: Table, recipe: Recipe) -> KnowledgeColumns:
    """What each column holds, in a long table or a wide one with a row for each diagnosis."""
    long = long_columns(table, recipe.target)
    named = table.column(recipe.target) if recipe.target else heads.names_column(table)
    diagnosis = long.diagnosis if long else named or 0
    taken = {diagnosis, *(long or ()), *map(table.column, (*recipe.leave_out, *recipe.descriptions))}
    added = set(map(table.column, recipe.add))

    def take(pattern: str) -> list[int]:
        found = [column for column in headed(table, pattern) if column not in taken | added]
        taken.update(found)
        return found

    chosen = [table.column(recipe.action)] if recipe.action not in ("", heads.NO_COLUMN) else []
    taken.update(chosen)
    named_prior = [table.column(recipe.prior)] if recipe.prior not in ("", heads.NO_COLUMN) else []
    cases = take(_CASES)  # before the priors, since the numbers of cases can give those too
    taken.update(named_prior)
    added.update(() if long else symptom_columns(table))
    priors = [*named_prior, *take(heads.ANY_PRIOR), *take(heads.RATE_OR_LIFETIME)]
    marks = [column for column in not_to_miss_columns(table) if column not in taken | added]
    taken.update(marks)
    actions = [*chosen, *take(heads.ACTION), *take(f"{heads.UNIT}|class")]
    sums = [column for column in cases if not long and _sums_its_row(table, column)]
    cases = [column for column in cases if column not in sums]
    rest = [column for column in range(len(table.headings)) if column not in taken | added]
    for found, more in zip((priors, actions), told_by_cells(table, rest), strict=True):
        found += more
        taken.update(more)
    used, weighed = (int(choice != heads.NO_COLUMN) for choice in (recipe.action, recipe.prior))
    unused = (
        *priors[weighed:],
        *actions[used:],
        *marks[1:],
        *cases[1:],
        *sums,
        *take(f"{heads.DESCRIPTION}|group"),
    )
    prior, action, mark, size = (
        next(iter(found), None) for found in (priors[:weighed], actions[:used], marks, cases)
    )
    findings = tuple(column for column in range(len(table.headings)) if column not in taken)
    return KnowledgeColumns(diagnosis, prior, action, mark, size, tuple(sorted(unused)), findings)


def _sums_its_row(table: Table, column: int) -> bool:
    """Whether a column such as Total adds up the figures of each row, and so is no number of cases."""
    if any("%" in cell or (number_in(cell) or 0) % 1 for cell in table.cells(column)):
        return True
    return key(table.headings[column]) == "total" and all(
        2 * (number_in(row.cells[column]) or 0) == sum(number_in(cell) or 0 for cell in row.cells)
        for row in table.rows[:20]
        if row.cells[column]
    )


def as_read(table: Table, target: str = "") -> Table:
    """The table whose columns `knowledge_columns` numbers: turned, if its rows are findings."""
    table = with_whole_rows(table)
    return table if long_columns(table, target) else upright(table)


@dataclass(frozen=True, eq=False)
class _Turned(Table):
    """Its errors name the row and column that a cell has in the file."""

    row_numbers: tuple[int, ...] = ()

    def error(self, row: Row, column: int, cause: object) -> InvalidTable:
        return InvalidTable(f"Row {self.row_numbers[column]}, column “{row.cells[0]}”: {cause}")

    def without_columns(self, columns: Collection[int]) -> Table:
        numbers = tuple(number for i, number in enumerate(self.row_numbers) if i not in columns)
        return Table.without_columns(replace(self, row_numbers=numbers), columns)


def findings_column(table: Table) -> int | None:
    """The column that names the rows, if they are findings. Numbered observations are past cases."""
    column = 0 if heads.names_its_rows(table.headings[0], heads.FINDING) else find(table, heads.FINDING)
    if column is None and re.fullmatch(heads.UNHEADED, table.headings[0]):
        has_priors = any(
            re.fullmatch(f"{heads.PRIOR}|prevalence|failure rate", key(c)) for c in table.cells(0)
        )
        column = 0 if has_priors else None
    if column is None and re.fullmatch(rf"[\\/] ?({heads.DIAGNOSIS})", key(table.headings[0])):
        column = 0
    if column is None or find(table, heads.DIAGNOSIS) is not None:
        return None
    names = table.cells(column)
    if key(table.headings[column]) == "observation" and all(re.search(r"\d", name) for name in names):
        return None
    if column and len(set(names)) < len(names):
        return None
    return None if 2 * sum(map(is_figure, names)) > len(names) else column


def upright(table: Table) -> Table:
    """The table with a row for each diagnosis. It is turned if a heading says that its rows are findings."""
    if (column := findings_column(table)) is None:
        return table
    order = [column, *(i for i in range(len(table.headings)) if i != column)]
    moved = itemgetter(*order)
    if column:
        in_order = (
            Row(row.number, moved(row.cells), "", moved(row.original or row.cells)) for row in table.rows
        )
        table = replace(table, headings=moved(table.headings), rows=tuple(in_order))
    seen: dict[str, Row] = {}
    for row in table.rows:
        if not (name := row.as_written(0)):
            raise table.error(row, 0, "The finding has no name.")
        if (first := seen.setdefault(key(name), row)) is not row:
            raise table.error(row, 0, f"“{name}” is also in row {first.number}.")
    described = [
        i for i in headed(table, f"{heads.DESCRIPTION}|group|type") if not heads_costs(table.headings[i])
    ]
    *others, last = table.headings[1:] or [""]
    if key(last) == "p" and all(len(heading) > 2 for heading in others):  # a paper's column of p values
        described.append(len(others) + 1)
    cells = zip(table.headings, *(row.cells for row in table.rows), strict=True)
    written = zip(table.headings, *(row.original or row.cells for row in table.rows), strict=True)
    rows = [Row(i + 1, one, "", other) for i, (one, other) in enumerate(zip(cells, written, strict=True))]
    named = heads.halves(table.headings[0])[-1]
    is_faults = any(re.fullmatch(heads.RATE_OR_LIFETIME, name) for name in seen)
    name = named if re.fullmatch(heads.DIAGNOSIS, key(named)) else "Fault" if is_faults else "Diagnosis"
    return _Turned(
        table.name,
        (name, *(row.as_written(0) for row in table.rows)),
        tuple(row for i, row in enumerate(rows) if i and i not in described),
        row_numbers=(1, *(row.number for row in table.rows)),
    )


def with_whole_rows(table: Table) -> Table:
    """Gives each row of a long table its diagnosis, and its figure in one cell."""
    table = _with_counts_joined(table)
    if (long := long_columns(table)) is None or long.probability is None:
        return table
    names, qualifier = table.cells(long.diagnosis), find(table, "qualifier")
    # As in a printed table, a name can stand in the first row of its block only.
    in_blocks = "" in names and names[0] and len(set(names)) - 1 == len(names) - names.count("")
    if not in_blocks and qualifier is None:
        return table
    rows, name = [], ""
    for row in table.rows:
        name = row.cells[long.diagnosis] or name
        changes = {long.diagnosis: name} if in_blocks and not row.as_written(long.diagnosis) else {}
        if qualifier is not None and key(row.cells[qualifier]) == "not":
            changes[long.probability] = "excluded"
        cells = tuple(changes.get(column, cell) for column, cell in enumerate(row.cells))
        rows.append(replace(row, cells=cells))
    return replace(table, rows=tuple(rows))


def _with_counts_joined(table: Table) -> Table:
    """A long table's columns of counts and of totals become one of cells such as 12/40."""
    count, total = find(table, _COUNT), find(table, _TOTAL)
    if count is None or total is None or None in (find(table, heads.FINDING), heads.names_column(table)):
        return table
    if find(table, _PROBABILITY) is not None:
        return table
    if (table.headings[count], table.headings[total]) == ("N", "n (2)"):
        count, total = total, count

    def joined(cells: Sequence[str], text: str) -> tuple[str, ...]:
        return tuple(text if i == count else cell for i, cell in enumerate(cells) if i != total)

    rows = (Row(r.number, joined(r.cells, f"{r.cells[count]}/{r.cells[total]}"), r.fault) for r in table.rows)
    return replace(table, headings=joined(table.headings, "Share"), rows=tuple(rows))
