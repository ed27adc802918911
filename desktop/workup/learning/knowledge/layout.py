"""Which column of a knowledge table holds what, and whether the table is wide or long."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from workup.learning.knowledge import columns as heads
from workup.learning.knowledge.columns import headed
from workup.learning.recipe import Recipe
from workup.tables.columns import find
from workup.tables.headings import is_figure
from workup.tables.table import Row, Table

_PROBABILITY = (
    r"(conditional )?(probability|prob|p)|p .*\|.*|freq(uency)?|likelihood|chance|share|proportion|rate"
    r"|per ?cent(age)?|%|sensitivity|how often"
)
_RESULT = r"((finding|test|symptom) )?(results?|states?|values?|answers?|levels?|outcomes?)"
_COUNT = r"count|cases|n|positives?|present|with( the)? finding|observed|numerator"
_TOTAL = r"total( cases| patients)?|(out )?of|denominator|sample size"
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
    if None in (diagnosis, finding):
        diagnosis, finding = (
            next(iter(headed(table, f"({pattern}) (id|code)")), None) if found is None else found
            for found, pattern in ((diagnosis, f"{heads.DIAGNOSIS}|database"), (finding, heads.FINDING))
        )
    probability, result = find(table, _PROBABILITY), find(table, _RESULT)
    if probability is None:
        probability, result = find(table, "values?|weight"), find(table, _RESULT.replace("values?|", ""))
    if len(table.headings) == 3 and None in (diagnosis, finding, probability):
        return _three_columns(table, diagnosis, finding)
    if diagnosis is None or finding in (None, diagnosis) or (probability is None and len(table.headings) > 2):
        return None
    assert finding is not None
    return LongColumns(diagnosis, finding, probability, result)


def _three_columns(table: Table, diagnosis: int | None, finding: int | None) -> LongColumns | None:
    """Under other headings: two columns of names that repeat, the diagnosis first, and one of figures."""
    columns = [list(filter(None, table.cells(column))) for column in range(3)]
    figures = [i for i, cells in enumerate(columns) if 2 * sum(map(is_figure, cells)) > len(cells)]
    names = [i for i, cells in enumerate(columns) if i not in figures and len(set(cells)) < len(cells)]
    if len(figures) != 1 or (len(names) != 2 and (diagnosis not in names or finding is None)):
        return None
    first, second = sorted({0, 1, 2} - {*figures}, key=lambda i: (i != diagnosis, i == finding))
    return LongColumns(first, second, figures[0], None)


def knowledge_columns(table: Table, recipe: Recipe) -> KnowledgeColumns:
    """For a long table, or a wide one with a row for each diagnosis."""
    long = long_columns(table, recipe.target)
    named = table.column(recipe.target) if recipe.target else heads.names_column(table)
    diagnosis = long.diagnosis if long else named or 0
    taken = {diagnosis, *(long or ()), *map(table.column, recipe.leave_out)}
    added = set(map(table.column, recipe.add))

    def take(pattern: str) -> list[int]:
        found = [column for column in headed(table, pattern) if column not in taken | added]
        taken.update(found)
        return found

    chosen = [table.column(recipe.action)] if recipe.action not in ("", heads.NO_COLUMN) else []
    taken.update(chosen)
    named_prior = [table.column(recipe.prior)] if recipe.prior not in ("", heads.NO_COLUMN) else []
    taken.update(named_prior)
    priors = [*named_prior, *take(heads.ANY_PRIOR), *take(heads.RATE_OR_LIFETIME)]
    marks = [column for column in heads.not_to_miss_columns(table) if column not in taken | added]
    taken.update(marks)
    actions = [*chosen, *take(heads.ACTION), *take(f"{heads.UNIT}|class")]
    cases = take(_CASES)
    rest = [column for column in range(len(table.headings)) if column not in taken | added]
    for found, more in zip((priors, actions), heads.told_by_cells(table, rest), strict=True):
        found += more
        taken.update(more)
    used, weighed = (int(choice != heads.NO_COLUMN) for choice in (recipe.action, recipe.prior))
    unused = (*priors[weighed:], *actions[used:], *marks[1:], *cases[1:], *take(f"{heads.DESCRIPTION}|group"))
    prior, action, mark, size = (
        next(iter(found), None) for found in (priors[:weighed], actions[:used], marks, cases)
    )
    findings = tuple(column for column in range(len(table.headings)) if column not in taken)
    return KnowledgeColumns(diagnosis, prior, action, mark, size, tuple(sorted(unused)), findings)


def as_read(table: Table, target: str = "") -> Table:
    """The table whose columns `knowledge_columns` numbers: turned, if its rows are findings."""
    table = with_counts_joined(table)
    return table if long_columns(table, target) else heads.upright(table)


def with_counts_joined(table: Table) -> Table:
    """A long table's columns of counts and of totals become one of cells such as 12/40."""
    count, total = find(table, _COUNT), find(table, _TOTAL)
    if count is None or total is None or None in (find(table, heads.FINDING), heads.names_column(table)):
        return table
    if find(table, _PROBABILITY) is not None:
        return table

    def joined(cells: Sequence[str], text: str) -> tuple[str, ...]:
        return tuple(text if i == count else cell for i, cell in enumerate(cells) if i != total)

    rows = (Row(r.number, joined(r.cells, f"{r.cells[count]}/{r.cells[total]}"), r.fault) for r in table.rows)
    return replace(table, headings=joined(table.headings, "Share"), rows=tuple(rows))
