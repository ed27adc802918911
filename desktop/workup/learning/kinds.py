"""Which kinds of table a table could be."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import astuple, dataclass, replace
from itertools import compress

from workup.formats.limits import CASE_COLUMNS
from workup.learning.accuracies.columns import COUNTS, RATES, RATIOS, has_accuracies, scores_in
from workup.learning.accuracies.grid import is_grid
from workup.learning.hypotheses import has_hypotheses, is_fault_matrix, unit_columns
from workup.learning.knowledge import headings as heads
from workup.learning.knowledge.cells import Notation, read_cell
from workup.learning.knowledge.columns import column_sum, holds_shares
from workup.learning.knowledge.layout import (
    KnowledgeColumns,
    LongColumns,
    findings_column,
    knowledge_columns,
    long_columns,
    upright,
    with_whole_rows,
)
from workup.learning.knowledge.ratios import is_ratio
from workup.learning.knowledge.shorthand import IMPRECISE
from workup.learning.recipe import Recipe, TableKind
from workup.learning.repairs.layout import HOW_OFTEN, RepairLayout, repair_layout
from workup.model.errors import TooLarge, WorkupError
from workup.tables.columns import find, names_rows
from workup.tables.counts import NO_COUNT, headed_like_counts
from workup.tables.headings import is_figure
from workup.tables.identifiers import personal_data
from workup.tables.table import InvalidTable, Row, Table, heads_costs, key, number_in

ACCURACIES, KNOWLEDGE = TableKind.ACCURACIES, TableKind.KNOWLEDGE
HYPOTHESES, CASES = TableKind.HYPOTHESES, TableKind.CASES

MEANINGS = {
    ACCURACIES: "each row is a test, with its sensitivity and specificity",
    KNOWLEDGE: "the cells say how often each diagnosis shows each finding",
    HYPOTHESES: "each row is a fault or hypothesis, with the result that it always gives in each test",
    CASES: "each row is one past case",
}
_SAMPLE = 200
"""About how many rows, and how many columns, are looked at."""
_LEAST_READABLE = 0.8
"""The share of cells that must read as probabilities. A slip in the others is then refused with its place."""
_LEAST_DISTINCT = 0.8
"""The share of rows that must name different diagnoses, unless the cells show the kind."""
_ACCURACY = f"({'|'.join((*RATES, *COUNTS, *RATIOS))})( .*)?"
_OUTCOME = r"(final |true )?diagnosis|class(ification)?|outcome|target|label|result|status"


@dataclass(frozen=True)
class _Forms:
    """How many of a sample of the filled cells look like each of these."""

    stated: int = 0
    """Probabilities beyond doubt: per cent with a sign, counts, frequency words and likelihood ratios."""
    shares: int = 0
    """Plain numbers between 0 and 1."""
    marks: int = 0
    """0, 1, yes, no and ticks."""
    grades: int = 0
    """Plain numbers up to 10."""
    large: int = 0
    """Plain numbers up to 100."""
    imprecise: int = 0
    """Such as "often" and "+++"."""
    other: int = 0

    @property
    def total(self) -> int:
        return sum(astuple(self))

    @property
    def are_figures(self) -> bool:
        return self.total > 0 and self.other + self.imprecise <= (1 - _LEAST_READABLE) * self.total

    @property
    def are_imprecise(self) -> bool:
        return self.imprecise > self.other and 3 * (self.imprecise + self.stated) > self.total

    @property
    def may_say_how_often(self) -> bool:
        """Although too many cells are no figures, as with a column of notes under an unknown heading."""
        return self.stated + self.shares + self.large + self.imprecise >= max(self.other, 1)


def possible_kinds(table: Table, target: str = "", repair: str = "") -> tuple[TableKind, ...]:
    """The likeliest first. With more than one, the user must choose.

    `target` is the column of diagnoses, and `repair` that of repairs.
    """
    if target and not _has_column(table, target):
        target = ""  # the builder says so
    if kinds := _kinds_with_repairs(table, Recipe(HYPOTHESES, target=target, repair=repair)):
        return kinds
    joined = with_whole_rows(table)
    if (long := long_columns(joined, target)) and (kinds := _long_kinds(joined, long)):
        return kinds
    usual = (ACCURACIES if has_accuracies(table) else HYPOTHESES if has_hypotheses(table) else CASES,)
    if usual == (ACCURACIES,) and not _only_resembles_accuracies(table):
        return usual
    try:
        if findings_column(table) is not None and not has_hypotheses(table):
            is_cases = target or find(table, _OUTCOME) is not None
            return usual if is_cases else _wide_kinds(upright(table), "", turned=True) or usual
        kinds = _wide_kinds(table, target)
        # A target that repeats may be the column of units or actions, and so is no sign of past cases.
        if target and not kinds and len(regardless := _wide_kinds(table, "")) == 1:
            return regardless
        return kinds or (_unnamed_kinds(table) if usual == (HYPOTHESES,) else usual)
    except InvalidTable:  # a first column of findings that repeat is one finding of past cases
        return usual


def sole_kind(table: Table, target: str = "", repair: str = "") -> TableKind:
    """Refuses, with the choice, a table that could be of several kinds."""
    first, *others = kinds = possible_kinds(table, target, repair)
    if others:
        raise InvalidTable(f"This table can be read in more than one way. Say which: {_choices(kinds)}.")
    return first


def _kinds_with_repairs(table: Table, given: Recipe) -> tuple[TableKind, ...]:
    """Empty without repairs, and where the faults repeat, as they do in a log of past repairs."""
    try:
        if (layout := repair_layout(table, given)) is None:
            return ()
        rest, recipe = layout.rest, layout.recipe_for_rest(given)
        causes = layout.table.headings[layout.causes]
        if (long := long_columns(rest, causes)) and _long_kinds(rest, long) == (KNOWLEDGE,):
            return _chart_or_long(repair_layout(table, replace(given, kind=KNOWLEDGE)) or layout, long)
        columns = knowledge_columns(rest, replace(recipe, target=causes))
    except InvalidTable:  # the builder says so
        return (HYPOTHESES,) * is_fault_matrix(table)
    named = [columns.diagnosis, *unit_columns(rest)[:1]]
    names = [tuple(key(row.cells[i]) for i in named) for row in rest.rows]
    if len(set(names)) < _LEAST_DISTINCT * len(names) or not (layout.columns or is_fault_matrix(rest)):
        return ()
    is_named = columns.diagnosis in heads.headed(rest, f"{heads.DIAGNOSIS}|{heads.HYPOTHESIS}|{heads.CAUSE}")
    if not is_named and _may_name_cases(rest, rest.cells(columns.diagnosis)):
        return ()
    has_rates = bool(heads.headed(rest, heads.RATE_OR_LIFETIME))
    return _fault_kinds(_forms(rest, list(columns.findings)), has_rates, has_hypotheses(rest))


def _chart_or_long(layout: RepairLayout, long: LongColumns) -> tuple[TableKind, ...]:
    """A figure beside a symptom and a cause: a chart's prior, or how often the cause shows the symptom.

    A chart has the symptom first. It lists each cause once, or has figures that add up to 100%.
    """
    rest, figures = layout.rest, long.probability
    priors = set(heads.headed(rest, f"{heads.ANY_PRIOR}|{heads.RATE_OR_LIFETIME}|{HOW_OFTEN}"))
    symptoms = list(map(key, rest.cells(long.finding)))
    if figures is None or priors != {figures} or long.result is not None or "prior" in symptoms:
        return (KNOWLEDGE,)

    def is_whole(rows: Iterable[Row]) -> bool:
        total = column_sum(replace(rest, rows=tuple(rows)), figures)
        return min(abs(total - 1), abs(total / 100 - 1)) < 0.02

    causes = list(map(key, rest.cells(long.diagnosis)))
    once = len(set(causes)) == len(causes)
    if long.diagnosis < long.finding:
        return (KNOWLEDGE, HYPOTHESES) if once else (KNOWLEDGE,)
    blocks = (compress(rest.rows, map(one.__eq__, symptoms)) for one in set(symptoms))
    is_chart = once or "" in symptoms or is_whole(rest.rows) or all(map(is_whole, blocks))
    return (HYPOTHESES,) if is_chart else (KNOWLEDGE,)


def _only_resembles_accuracies(table: Table) -> bool:
    """A column of 0s and 1s reads like a score's totals, and a finding may be called "Test positive"."""
    first = set(map(key, table.cells(0)))
    if is_fault_matrix(table) and heads.headed(table, heads.RATE):
        return True
    if is_grid(table) or heads.headed(table, _ACCURACY):
        return False
    if is_fault_matrix(table) or any(re.fullmatch(heads.RATE, name) for name in first):
        return True
    if any(re.fullmatch(_ACCURACY, name) for name in first):
        return False
    score = scores_in(table)
    return heads.names_column(table) is not None or bool(
        score and score.total and score.unknown and not score.risks
    )


def _has_column(table: Table, name: str) -> bool:
    try:
        table.column(name)
    except InvalidTable:
        return False
    return True


def _long_kinds(table: Table, long: LongColumns) -> tuple[TableKind, ...]:
    keys = [column for column in (long.diagnosis, long.finding, long.result) if column is not None]
    different = len({tuple(row.cells[column] for column in keys) for row in table.rows})
    if long.probability is None:
        return (KNOWLEDGE, CASES) if different == len(table.rows) else ()
    forms = _forms(table, [long.probability])
    if 2 * different <= len(table.rows) or forms.other > forms.total / 2 or find(table, "spec(ificity)?"):
        return ()
    heading = key(table.headings[long.probability])
    is_named = long.finding in heads.headed(table, f"({heads.FINDING})( id| code)?")
    are_shares = forms.stated or forms.imprecise or forms.shares > forms.large
    if is_named and (are_shares or re.search("prob|%|per ?cent", heading)):
        return (KNOWLEDGE,)
    # Whole numbers under "Frequency" or "Weight" may count or describe cases.
    in_doubt = different == len(table.rows) and len(table.headings) <= 4 and (is_named or are_shares)
    return (KNOWLEDGE, CASES) if in_doubt else ()


def _wide_kinds(table: Table, target: str, turned: bool = False) -> tuple[TableKind, ...]:
    """Empty unless the table has about one row for each diagnosis."""
    hypothesis = find(table, heads.HYPOTHESIS)
    named = hypothesis if hypothesis is not None else heads.names_column(table)
    column = table.column(target) if target and not has_hypotheses(table) else named or 0
    is_named = named == column or bool(target)
    names = [name for name in table.cells(column) if name]
    has_rates = is_fault_matrix(table) and bool(heads.headed(table, heads.RATE_OR_LIFETIME))
    if is_fault_matrix(table) and (units := unit_columns(table)):  # each unit can be "open"
        names = [f"{row.cells[units[0]]}: {row.cells[column]}" for row in table.rows]
    if len(names) < 2 or 2 * len(set(names)) <= len(names):
        return (HYPOTHESES, CASES) if has_rates and not target else ()
    columns = knowledge_columns(table, Recipe(KNOWLEDGE, target=table.headings[column]))
    has_prior = columns.prior is not None
    if not is_named and not has_prior and _may_name_cases(table, names):
        return ()
    forms, once = _forms(table, list(columns.findings)), len(set(names)) == len(names)
    if has_rates and not is_named and find(table, _OUTCOME) is not None:
        return HYPOTHESES, CASES
    has_shares = forms.are_figures and forms.stated + forms.shares > 0
    if len(set(names)) < _LEAST_DISTINCT * len(names) and not (has_rates or has_shares):
        return ()
    if is_fault_matrix(table):
        return _fault_kinds(forms, has_rates, has_hypotheses(table))
    if forms.stated > forms.shares + forms.large and forms.stated >= forms.other:
        return (KNOWLEDGE,) if hypothesis is None else (KNOWLEDGE, HYPOTHESES)
    if has_hypotheses(table):
        return _hypothesis_kinds(forms, are_diagnoses=is_named and hypothesis is None, once=once)
    if (is_named or turned) and once and columns.cases is not None and _holds_counts(table, columns):
        return (KNOWLEDGE,)
    if not forms.are_figures:
        if turned or not is_named or (headed_like_counts(table) and columns.cases is None):
            return (KNOWLEDGE, HYPOTHESES, CASES) if forms.are_imprecise else ()
        kinds = (HYPOTHESES,) if has_prior else (HYPOTHESES, CASES)
        return (KNOWLEDGE, *kinds) if forms.may_say_how_often else kinds
    if forms.shares > forms.large:
        # Past cases would need a column of diagnoses, which a column of shares cannot be.
        is_matrix = re.fullmatch(heads.UNHEADED, table.headings[column]) and all(
            holds_shares(table, i) for i in columns.findings[-1:] + columns.findings[:1]
        )
        return (KNOWLEDGE,) if is_named or has_prior or is_matrix else (KNOWLEDGE, CASES)
    if has_prior:
        return (KNOWLEDGE,) if forms.large else (KNOWLEDGE, HYPOTHESES)
    if headed_like_counts(table) and columns.cases is None:
        return ()
    if is_named or not forms.large + forms.grades:
        return KNOWLEDGE, HYPOTHESES, CASES
    return (KNOWLEDGE, CASES) if forms.large >= forms.marks + forms.grades else ()


def _unnamed_kinds(table: Table) -> tuple[TableKind, ...]:
    """The kinds that a table of hypotheses could be, if its names are missing or repeat.

    Its cells may still be probabilities.
    """
    described = heads.headed(table, f"{heads.ANY_PRIOR}|{heads.RATE_OR_LIFETIME}")
    forms = _forms(table, [column for column in range(len(table.headings)) if column not in described])
    are_shares = forms.stated + forms.shares > forms.marks + forms.grades + forms.large
    return (KNOWLEDGE, HYPOTHESES) if are_shares and forms.may_say_how_often else (HYPOTHESES,)


def _holds_counts(table: Table, columns: KnowledgeColumns) -> bool:
    """Whether the findings' cells are whole numbers, and not all as low as grades."""
    cells = {row.cells[i] for row in table.rows[:_SAMPLE] for i in columns.findings[:_SAMPLE]} - {""}
    return all(map(str.isdecimal, cells)) and any(int(cell) > 10 for cell in cells)


def _fault_kinds(forms: _Forms, has_rates: bool, has_classes: bool) -> tuple[TableKind, ...]:
    if not forms.are_figures:
        return (KNOWLEDGE, HYPOTHESES) if forms.are_imprecise else (HYPOTHESES,)
    if forms.large > forms.grades + forms.shares + forms.marks / 4 and (has_rates or not has_classes):
        return KNOWLEDGE, HYPOTHESES  # per cent, or measured values
    mostly_graded = forms.stated + forms.shares > forms.marks + forms.grades + forms.large
    return (KNOWLEDGE,) if mostly_graded and not has_rates else (HYPOTHESES,)


def _hypothesis_kinds(forms: _Forms, are_diagnoses: bool, once: bool) -> tuple[TableKind, ...]:
    """The kinds that a table with the headings of hypotheses could be. Its numbers may be results.

    `once` says that no name repeats.
    """
    if are_diagnoses and forms.are_imprecise:
        return KNOWLEDGE, HYPOTHESES
    if not forms.are_figures or not (once or are_diagnoses):
        return (HYPOTHESES,)
    if forms.shares > (1 if are_diagnoses else 4) * (forms.grades + forms.large):
        only_shares = not forms.grades + forms.large + forms.other
        return (KNOWLEDGE,) if are_diagnoses and once and only_shares else (KNOWLEDGE, HYPOTHESES)
    in_per_cent = are_diagnoses and forms.large > forms.marks + forms.grades
    return (KNOWLEDGE, HYPOTHESES) if in_per_cent else (HYPOTHESES,)


def _may_name_cases(table: Table, names: list[str]) -> bool:
    """Whether a first column of different names is rather one of patients, or a measurement."""
    numbered = len({re.sub(r"\d+", "", name) for name in names}) == 1
    unheaded = re.fullmatch(f"{heads.UNHEADED}|Name", table.headings[0])
    if sum(number_in(name) is not None for name in names) > len(names) / 2 or find(table, _OUTCOME):
        return True
    if numbered:
        return not re.fullmatch(r"(f|fm|d|h|fault|disease)\W?\d+", key(names[0]))
    return not unheaded and (names_rows(table.headings[0]) or bool(personal_data(table, 0)))


def _forms(table: Table, columns: list[int]) -> _Forms:
    rows = [row for row in table.rows[:: 1 + len(table.rows) // _SAMPLE] if not heads_costs(row.cells[0])]
    forms, may_be_measured = Counter[str](), is_fault_matrix(table)
    for column in columns[:: 1 + len(columns) // _SAMPLE]:
        per_cent = "%" in table.headings[column] and not may_be_measured
        is_counted = table.headings[column].endswith("(n)")
        for cell, count in Counter(filter(None, (row.cells[column] for row in rows))).items():
            form = _form(cell)
            is_figured = form not in ("other", "imprecise") or (per_cent and re.match(r"[<>≤≥]?\d", cell))
            is_stated = is_figured and (per_cent or (is_counted and cell.isdecimal()))
            forms["stated" if is_stated else form] += count
    return _Forms(**forms)


def _form(cell: str) -> str:
    if is_ratio(cell):
        return "stated"
    try:
        value, form, _ = read_cell(cell)
    except WorkupError:
        if cell.endswith(("%", "%)")):
            return "stated"
        return "imprecise" if IMPRECISE.fullmatch(key(cell)) else "other"
    if form != Notation.PLAIN:
        return "marks" if form == Notation.MARK else "stated"
    if value in (0, 1):
        return "marks"
    return "shares" if value < 1 else "grades" if value <= 10 else "large" if value <= 100 else "other"


def check_past_cases(table: Table, recipe: Recipe) -> None:
    """Refuses a table that is too wide to learn from, or whose model could never be right."""
    if len(table.headings) > CASE_COLUMNS:
        raise TooLarge(
            f"The table has {len(table.headings):,} columns, and past cases can have {CASE_COLUMNS:,}."
        )
    column = table.column(recipe.target) if recipe.target else heads.names_column(table)
    if column is None or recipe.present or recipe.count not in ("", NO_COUNT):
        return
    names = [name for name in table.cells(column) if name]
    if len(set(names)) == len(names) > 2 and not any(map(is_figure, names)):
        raise InvalidTable(
            f"Each diagnosis in “{table.headings[column]}” has one row, which is too little to learn from as "
            f"past cases. Use {_choices((KNOWLEDGE, HYPOTHESES))}."
        )


def _choices(kinds: tuple[TableKind, ...]) -> str:
    return "; or ".join(f"--kind {kind} if {MEANINGS[kind]}" for kind in kinds)
