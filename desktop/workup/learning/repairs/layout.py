"""Which columns and rows of a table of diagnoses describe repairs, and the table that is left."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from workup.learning.cost_table import TIME_UNIT
from workup.learning.knowledge import headings as heads
from workup.learning.knowledge.cells import MARKS
from workup.learning.knowledge.columns import holds_shares
from workup.learning.knowledge.headings import NO_COLUMN, headed
from workup.learning.knowledge.layout import findings_column, upright
from workup.learning.recipe import Recipe, TableKind
from workup.tables.columns import find
from workup.tables.headings import is_figure
from workup.tables.numbers import CURRENCY, quantity_in
from workup.tables.spellings import NO, YES
from workup.tables.table import InvalidTable, Row, Table, heads_costs, key

_WHICH = (
    r"((first|second|third|alternat(iv)?e|other|recommended|suggested|possible|required|proposed|usual) )?"
)
_NUMBER = r"( ?#?\d{1,2})?"
_REPAIR = (
    r"repairs?( action| procedure| task)?|(how to )?fix(es)?|corrective (action|measure|maintenance)s?"
    r"|maintenance (action|task)s?|remedial actions?|correction|rectification"
)
_REMEDY = r"remed(y|ies)|solutions?|countermeasures?"
"""A table of diseases can have these too, and they then describe treatment."""
_OF_REPAIR = rf"({_REPAIR}|{_REMEDY}|replacement|replace|treatment|action){_NUMBER}"
_MONEY = rf"{_NUMBER}(,? ?(in )?\[?({CURRENCY})\]?)?{_NUMBER}"
_ESTIMATED = r"((estimated|est\.?|average|avg\.?|mean|typical) )?"
_COSTS = (
    rf"{_ESTIMATED}(total( repair)? cost|{_OF_REPAIR} (costs?|price)|cost (of|to|per) {_OF_REPAIR}){_MONEY}",
    rf"{_ESTIMATED}(costs?|price){_MONEY}",
    rf"{_ESTIMATED}((spare )?parts?|materials?|labou?r) (costs?|price){_MONEY}"
    rf"|cost of (parts|materials|labou?r){_MONEY}|(parts|labou?r) (in )?({CURRENCY})",
)
"""The first of these that a table has gives the cost. The columns of the last are added up."""
_CHANCE = (
    r"((chance|probability|prob\.?|likelihood|rate) (of|it|to) (a )?"
    r"|p ?|% ?)(success|fix(ing|es|ed)?|cure|works)"
    rf"|({_OF_REPAIR} )?(success( rate| chance| probability)?|effectiveness|efficacy)"
    r"|(fix|cure|response) (rate|chance|probability)"
)
_TIME = (
    rf"{_ESTIMATED}(({_OF_REPAIR}|labou?r) (time|duration|hours|minutes)|time to (repair|fix)|mttr"
    rf"|time|takes|duration|minutes|hours){_NUMBER},?{TIME_UNIT}"
)
_SYMPTOM = rf"symptoms?|problems?|trouble|complaints?|{heads.FAULT}"
_HOW_OFTEN = (
    rf"{heads.VAGUE_PRIOR}|chance|how often|occurrences|count|times seen"
    r"|(cases|calls|faults|failures|times)( per | a |/| last )(year|month)"
)
_HOW_TO = (
    r"(tools?|spares?|spare parts?|parts|skills?( level)?)( needed| required)?|trade|procedure|instructions?"
    r"|safety( notes?)?|precautions?|ppe|(manual )?page"
)
"""Columns that describe a repair, and would otherwise be read as tests that tell every fault apart."""
_IN_BRACKETS = re.compile(r" ?[(\[](?:in )?([A-Z]{3}|[a-zA-Z]{0,2}[$€£¥₹]|kr|zł|min|minutes|h|hours)[)\]]$")
_LAST_RESORT = r"giv(e|ing) up|last resort|if all else fails"


@dataclass(frozen=True)
class RepairColumns:
    """One column of repairs, with those that describe them."""

    names: int
    costs: tuple[int, ...]
    """They are added up."""
    chance: int | None
    takes: int | None
    harm: int | None

    @property
    def all(self) -> set[int]:
        return {i for i in (self.names, *self.costs, self.chance, self.takes, self.harm) if i is not None}


@dataclass(frozen=True, eq=False)
class RepairLayout:
    table: Table
    """With a row for each diagnosis."""
    columns: tuple[RepairColumns, ...]
    """Empty if the repairs are not used: they have no costs, or the recipe says so."""
    aside: frozenset[int]
    """Every column about repairs, used or not."""
    causes: int
    """The column that names the diagnoses."""
    continued: Mapping[int, int]
    """By number: each row that only adds a repair, and the row of its diagnosis."""
    last_resort: Row | None

    @property
    def rest(self) -> Table:
        """The table without its repairs, for the builder of its kind."""
        apart = {*self.continued, *([self.last_resort.number] if self.last_resort else [])}
        rows = [row for row in self.table.rows if row.number not in apart]
        return replace(self.table, rows=tuple(rows)).without_columns(self.aside)

    def recipe_for_rest(self, recipe: Recipe) -> Recipe:
        table, rest = self.table, self.rest
        left_out = tuple(name for name in recipe.leave_out if table.column(name) not in self.aside)
        recipe = replace(recipe, leave_out=left_out, repair=NO_COLUMN)
        if not self.columns:
            return recipe
        recipe = replace(recipe, repair=table.headings[self.columns[0].names])
        if not recipe.prior and not headed(rest, f"{heads.ANY_PRIOR}|{heads.RATE_OR_LIFETIME}"):
            chosen = set(map(rest.column, (*recipe.add, *left_out)))
            found = (i for i in headed(rest, _HOW_OFTEN) if i not in chosen and not _has_units(rest, i))
            recipe = replace(recipe, prior=next((rest.headings[i] for i in found), ""))
        causes = table.headings[self.causes]
        if recipe.target:
            return replace(recipe, action=recipe.action or NO_COLUMN)
        if self.causes in (heads.names_column(table), find(table, heads.HYPOTHESIS)):
            return recipe
        symptoms = {rest.headings[i] for i in headed(rest, _SYMPTOM)} - {causes, *left_out}
        return replace(recipe, target=causes, action=recipe.action or NO_COLUMN, add=(*recipe.add, *symptoms))


def repair_layout(table: Table, recipe: Recipe) -> RepairLayout | None:
    """None unless the recipe names a column of repairs, or a heading and its cells clearly show one."""
    chosen = recipe.repair not in ("", NO_COLUMN)
    if not _columns_of_repairs(table) and findings_column(table) is not None:
        rows = {heads.words_of(cell) for cell in table.cells(findings_column(table) or 0)}
        if any(re.fullmatch(f"{_REPAIR}|{_REMEDY}", row) or row == key(recipe.repair) for row in rows - {""}):
            table = upright(table)
    names = _columns_of_repairs(table)
    if chosen and table.column(recipe.repair) not in names:
        names = [table.column(recipe.repair)]
    elif not chosen and headed(table, "rpn|occurrence"):  # an FMEA's actions are changes to the design
        return None
    if not names:
        return None
    added, left_out = (set(map(table.column, listed)) for listed in (recipe.add, recipe.leave_out))
    if not (names := [column for column in names if column not in added]):
        return None
    taken = added | {
        table.column(name) for name in (recipe.prior, recipe.target) if name not in ("", NO_COLUMN)
    }
    about = [
        [column for column in found if column not in taken]
        for found in (
            *(_cost_columns(table, pattern) for pattern in _COSTS),
            *(headed(table, f"({pattern})( %)?{_NUMBER}") for pattern in (_CHANCE, _TIME, "harm")),
        )
    ]
    columns = []
    for place, column in enumerate(names):
        # Of several columns of repairs, each is described by those that follow it.
        span = range(column if place else 0, [*names, len(table.headings)][place + 1])
        own, plain, parts, *others = (
            [i for i in found if i in span and i not in left_out] for found in about
        )
        costs = tuple(own[:1] or plain[:1] or parts)
        columns.append(RepairColumns(column, costs, *(next(iter(found), None) for found in others)))
    causes = _column_of_causes(table, recipe, names)
    if not chosen and not any(one.costs for one in columns):
        if not (aside := frozenset(names) & {*headed(table, f"{_WHICH}({_REPAIR}){_NUMBER}")}):
            return None
        return RepairLayout(table, (), aside, causes, {}, None)
    # A column of units that is chosen for the repairs still tells apart failure modes of the same name.
    aside = frozenset(names).union(*about, set(headed(table, _HOW_TO)) - taken) - set(columns_of_parts(table))
    used = tuple(one for one in columns if one.names not in left_out and recipe.repair != NO_COLUMN)
    table = table if recipe.kind == TableKind.KNOWLEDGE else _as_a_chart(table, causes)
    last = next((row for row in table.rows if re.fullmatch(_LAST_RESORT, key(row.cells[causes]))), None)
    return RepairLayout(table, used, aside, causes, _continued(table, causes, names, aside), last)


def columns_of_parts(table: Table) -> list[int]:
    return [*headed(table, heads.UNIT), *headed(table, heads.ITEM)]


def has_costs(table: Table) -> bool:
    """Whether a column could price repairs, so that another may be worth naming as theirs."""
    return bool(_cost_columns(table, "|".join(_COSTS)))


def _cost_columns(table: Table, pattern: str) -> list[int]:
    bare = tuple(_IN_BRACKETS.sub("", heading) or heading for heading in table.headings)
    return sorted({*headed(table, pattern), *headed(replace(table, headings=bare), pattern)})


def unit_in_brackets(heading: str) -> str:
    """As in "Cost (AUD)" or "Cost [k€]"."""
    return found[1] if (found := _IN_BRACKETS.search(heading)) else ""


def _columns_of_repairs(table: Table) -> list[int]:
    of_diseases = heads.names_column(table) in headed(table, heads.ILLNESS)
    pattern = _REPAIR if of_diseases else f"{_REPAIR}|{_REMEDY}"
    return [i for i in headed(table, f"{_WHICH}({pattern}){_NUMBER}") if _holds_phrases(table, i)]


def _holds_phrases(table: Table, column: int) -> bool:
    """Whether its cells could name repairs. A test can be called "Fix" too, as that of a GPS receiver is."""
    cells = {key(cell) for cell in table.cells(column) if cell}
    phrases = {cell for cell in cells - {"pass", "fail", *YES, *NO, *MARKS} if not is_figure(cell)}
    return 2 * len(phrases) >= max(len(cells), 1) and not holds_shares(table, column)


def _has_units(table: Table, column: int) -> bool:
    return any(one and one.unit not in ("", "%") for one in map(quantity_in, table.cells(column)))


def _column_of_causes(table: Table, recipe: Recipe, repairs: Sequence[int]) -> int:
    """A troubleshooting chart lists several causes under each "Fault", which is then only the symptom."""
    if recipe.target:
        found: Sequence[int | None] = [table.column(recipe.target)]
    else:
        usual, cause = heads.names_column(table), find(table, heads.CAUSE)
        if None not in (usual, cause) and _different(table, cause) > _different(table, usual):
            usual = usual if columns_of_parts(table) else cause
        described = headed(table, heads.DESCRIPTION)
        unnamed = (i for i in range(len(table.headings)) if i not in described and _holds_phrases(table, i))
        found = (find(table, heads.HYPOTHESIS), usual, cause, find(table, _SYMPTOM), *unnamed)
    if (column := next((i for i in found if i is not None and i not in repairs), None)) is None:
        raise InvalidTable("The repairs need a column that names the faults, headed Fault.")
    return column


def _different(table: Table, column: int | None) -> int:
    return 0 if column is None else len({key(cell) for cell in table.cells(column) if cell})


def _as_a_chart(table: Table, causes: int) -> Table:
    """A printed chart names a symptom in the first row of its block only, and can list a cause under several.

    Such a cause becomes one fault for each, named after both.
    """
    if not causes or 0 not in headed(table, _SYMPTOM) or not _holds_phrases(table, 0):
        return table
    rows, symptom, shown = [], "", defaultdict[str, set[str]](set)
    for row in table.rows:
        if row.cells[causes] and not _is_of_no_cause(row.cells[causes]):
            row = row if row.as_written(0) else _with_cell(row, 0, symptom)
            symptom = row.cells[0] or symptom
            shown[key(row.cells[causes])].add(key(row.cells[0]))
        rows.append(row)
    for place, row in enumerate(rows):
        if len(shown[key(row.cells[causes])]) > 1:
            rows[place] = _with_cell(row, causes, f"{row.cells[causes]} ({row.cells[0]})")
    return replace(table, rows=tuple(rows))


def _with_cell(row: Row, column: int, text: str) -> Row:
    cells, written = (
        (*one[:column], text, *one[column + 1 :]) for one in (row.cells, row.original or row.cells)
    )
    return Row(row.number, cells, row.fault, written)


def _is_of_no_cause(name: str) -> bool:
    return heads_costs(name) or bool(re.fullmatch(_LAST_RESORT, key(name)))


def _continued(table: Table, causes: int, repairs: Sequence[int], aside: frozenset[int]) -> dict[int, int]:
    """The rows that name another repair, and otherwise only repeat an earlier row or are empty."""
    others = [i for i in range(len(table.headings)) if i not in aside]
    continued: dict[int, int] = {}
    latest: dict[str, Row] = {}
    named: dict[int, set[tuple[str, ...]]] = {}
    name = ""
    for row in table.rows:
        name, own = key(row.cells[causes]) or name, tuple(key(row.cells[i]) for i in repairs)
        first = latest.get(name)
        if (
            first
            and any(own)
            and own not in named[first.number]
            and all(key(row.as_written(i)) in ("", key(first.as_written(i))) for i in others)
        ):
            continued[row.number] = first.number
            named[first.number].add(own)
        else:
            latest[name], named[row.number] = row, {own}
    return continued
