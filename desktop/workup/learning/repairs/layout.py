"""Which columns and rows of a table of diagnoses describe repairs, and the table that is left."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from workup.learning.cost_cells import TIME_UNIT, split_cost, without_units
from workup.learning.knowledge import headings as heads
from workup.learning.knowledge.cells import MARKS
from workup.learning.knowledge.columns import cost_row, holds_shares
from workup.learning.knowledge.headings import NO_COLUMN, headed
from workup.learning.knowledge.layout import findings_column, knowledge_columns, long_columns, upright
from workup.learning.recipe import Recipe, TableKind
from workup.learning.repairs.other_columns import OtherColumns, other_columns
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
_NAMED_REPAIR = f"{_WHICH}({_REPAIR}){_NUMBER}"
_THERAPY = r"(.* )?(treatments?|therapy|drugs?|medications?|medicines?)( .*)?"
NAMES_REPAIRS = f"{_WHICH}({_REPAIR}|{_REMEDY}){_NUMBER}"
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
_CHANCE_IF_SHARES = r"(first time )?fix(es|ed)?( it| rate)?|(it )?works"
"""A test can have such a name too."""
_TIME = (
    rf"{_ESTIMATED}(({_OF_REPAIR}|labou?r) (time|duration|hours|minutes)|time to (repair|fix)|mttr"
    rf"|time|takes|duration|minutes|hours){_NUMBER},?{TIME_UNIT}"
)
_SYMPTOM = rf"symptoms?|problems?|trouble|complaints?|{heads.FAULT}"
HOW_OFTEN = (
    rf"{heads.VAGUE_PRIOR}|chance|prob|freq|per ?cent(age)?|%|how (often|common|likely)"
    r"|occurrences|count|times seen"
    r"|(cases|calls|faults|failures|times)( per | a |/| last )(year|month)"
)
_HOW_TO = (
    r"(tools?|spares?|spare parts?|parts|skills?( level)?)( needed| required)?|trade|procedure|instructions?"
    r"|safety( notes?)?|precautions?|ppe|(manual )?page|difficulty|risk( level)?|down ?time( .*)?"
)
"""Columns that describe a repair, and would otherwise be read as tests that tell every fault apart."""
_LAST_RESORT = re.compile(
    r"(?:giv(?:e|ing)[ _-]up|last[ _-]resort|if all else fails|if nothing (?:else )?(?:works|helps))"
    r"[.…?*]*(?: ?[:–—-] ?(.*))?",
    re.I,
)
"""What to do can follow in the same cell."""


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
    others: OtherColumns = field(default_factory=OtherColumns)
    cost_unit: str = ""

    @property
    def are_treatments(self) -> bool:
        table, names = self.table, self.columns[0].names
        if self.causes in headed(table, heads.FAULT) or names in headed(table, _NAMED_REPAIR):
            return False
        return self.causes in headed(table, f"({heads.ILLNESS})( name)?") or names in headed(table, _THERAPY)

    @property
    def last_resort_words(self) -> str:
        if (row := self.last_resort) is None:
            return ""
        named = _LAST_RESORT.fullmatch(row.cells[self.causes] or row.cells[0])
        return str(row.cells[self.columns[0].names]) or (named and named[1]) or ""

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
        recipe, causes = replace(recipe, descriptions=self.others.descriptions), table.headings[self.causes]
        if not recipe.prior and not headed(rest, f"{heads.ANY_PRIOR}|{heads.RATE_OR_LIFETIME}"):
            long = long_columns(rest, causes) if recipe.kind == TableKind.KNOWLEDGE else None
            chosen = {*map(rest.column, (*recipe.add, *left_out, *recipe.descriptions)), *(long or ())}
            found = (i for i in headed(rest, HOW_OFTEN) if i not in chosen and not _has_units(rest, i))
            recipe = replace(recipe, prior=next((rest.headings[i] for i in found), ""))
        if recipe.target:
            return replace(recipe, action=recipe.action or NO_COLUMN)
        if self.causes in (heads.names_column(table), find(table, heads.HYPOTHESIS)):
            return recipe
        symptoms = {rest.headings[i] for i in headed(rest, _SYMPTOM)} - {causes, *left_out}
        return replace(recipe, target=causes, action=recipe.action or NO_COLUMN, add=(*recipe.add, *symptoms))


def repair_layout(table: Table, recipe: Recipe) -> RepairLayout | None:
    """None unless the recipe names a column of repairs, or a heading and its cells clearly show one."""
    chosen, given = recipe.repair not in ("", NO_COLUMN), table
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
    about = [[column for column in found if column not in taken] for found in columns_about_repairs(table)]
    columns = []
    for place, column in enumerate(names):
        # Of several columns of repairs, each is described by those that follow it.
        span = range(column if place else 0, [*names, len(table.headings)][place + 1])
        columns.append(
            described_by(column, [[i for i in one if i in span and i not in left_out] for one in about])
        )
    causes = _column_of_causes(table, recipe, names)
    if not chosen and not any(one.costs for one in columns):
        if not (aside := frozenset(names) & {*headed(table, _NAMED_REPAIR)}):
            return None
        return RepairLayout(table, (), aside, causes, {}, None)
    # A column of units that is chosen for the repairs still tells apart failure modes of the same name.
    aside = frozenset(names).union(*about) - set(columns_of_parts(table))
    used = tuple(one for one in columns if one.names not in left_out and recipe.repair != NO_COLUMN)
    is_turned = table is not given
    table = table if recipe.kind == TableKind.KNOWLEDGE else _as_a_chart(table, causes)
    last = next(
        (row for row in table.rows if _LAST_RESORT.fullmatch(row.cells[causes] or row.cells[0])), None
    )
    layout = RepairLayout(table, used, aside, causes, {}, last)
    others = _other_columns(layout, recipe, is_turned) if used else OtherColumns()
    described = aside.union(map(table.column, (*others.descriptions, *others.chances)), left_out)
    return replace(layout, others=others, continued=_continued(table, causes, names, described))


def columns_about_repairs(table: Table) -> list[list[int]]:
    """The columns of each kind in `_COSTS`, then of chances, times and harms, then those of no use."""
    own, plain, parts = (_cost_columns(table, pattern) for pattern in _COSTS)
    priced = (i for i in headed(table, "parts|materials?|labou?r") if _holds_money(table, i))
    chances, times, harms = (headed(table, f"({one})( %)?{_NUMBER}") for one in (_CHANCE, _TIME, "harm"))
    chances += [i for i in headed(table, _CHANCE_IF_SHARES) if holds_shares(table, i)]
    return [own, plain, sorted({*parts, *priced}), chances, times, harms, headed(table, _HOW_TO)]


def described_by(names: int, about: Sequence[Sequence[int]]) -> RepairColumns:
    """`about` is from `columns_about_repairs`."""
    own, plain, parts, *others, _ = about
    return RepairColumns(names, tuple(own[:1] or plain[:1] or parts), *(next(iter(i), None) for i in others))


def _other_columns(layout: RepairLayout, recipe: Recipe, is_turned: bool) -> OtherColumns:
    """A column is known to be a test if it is added, priced or headed as one, or is a row under "Test"."""
    table, rest, first = layout.table, layout.rest, layout.columns[0]
    recipe = replace(layout.recipe_for_rest(recipe), target=table.headings[layout.causes])
    found, costs = knowledge_columns(rest, recipe), cost_row(rest, rest.column(recipe.target))
    known = {*map(rest.column, recipe.add), *headed(rest, f"({heads.FINDING}|{_SYMPTOM}){_NUMBER}")}
    known |= {i for i in found.findings if costs and costs.cells[i] and costs.as_written(i)}
    # A column of units can be chosen for the repairs, and stand before the faults.
    start = next((i for i in (first.names, *first.costs) if i > layout.causes), len(table.headings))
    places = (i for i in range(len(table.headings)) if i not in layout.aside)
    after = {i for i, place in enumerate(places) if place > start and not is_turned}
    before = {*found.findings, *headed(rest, heads.FINDING)} - after - {found.diagnosis}
    unknown = [i for i in found.findings if i not in known]
    has_chances = all(one.chance is not None for one in layout.columns)
    rows = tuple(row for row in rest.rows if row is not costs)
    return other_columns(replace(rest, rows=rows), unknown, after, bool(before), has_chances)


def columns_of_parts(table: Table) -> list[int]:
    return [*headed(table, heads.UNIT), *headed(table, heads.ITEM)]


def has_costs(table: Table) -> bool:
    """Whether a column could price repairs, so that another may be worth naming as theirs."""
    return bool(_cost_columns(table, "|".join(_COSTS)))


def _cost_columns(table: Table, pattern: str) -> list[int]:
    return sorted({*headed(table, pattern), *headed(without_units(table), pattern)})


def _holds_money(table: Table, column: int) -> bool:
    return any(re.search(CURRENCY, split_cost(cell)[1], re.I) for cell in table.cells(column))


def _columns_of_repairs(table: Table) -> list[int]:
    of_diseases = heads.names_column(table) in headed(table, heads.ILLNESS)
    return [
        i for i in headed(table, _NAMED_REPAIR if of_diseases else NAMES_REPAIRS) if _holds_phrases(table, i)
    ]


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
    return heads_costs(name) or bool(_LAST_RESORT.fullmatch(name))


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
