"""A model from one row per hypothesis: a fault matrix, or the problem of Golovin, Krause and Ray."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from workup.formats.limits import TableAllowance
from workup.learning.knowledge import headings as heads
from workup.learning.knowledge.columns import (
    cost_at,
    cost_row,
    is_of_mode,
    mode_ratio_column,
    not_to_miss_columns,
    on_warnings,
    ratio_applied_to,
    read_priors,
    rows_of_diagnoses,
    symptom_columns,
    warning_levels,
)
from workup.learning.knowledge.figures import (
    MOST_DIAGNOSES,
    check_counts,
    class_variable,
    floored,
    labelled,
    watched,
    with_floor,
)
from workup.learning.knowledge.headings import headed
from workup.learning.knowledge.layout import upright
from workup.learning.recipe import Built, OnUnpricedMistakes, Recipe
from workup.learning.signatures import error_rows, has_unit, on_worded_tests, read_signatures
from workup.learning.urgency import by_urgency, guard_sentence, guarded
from workup.model.errors import TooLarge
from workup.model.labels import first_few
from workup.model.network import Network, Variable
from workup.model.roles import Test
from workup.model.rules import MostProbableRule
from workup.model.setup import Setup
from workup.tables.columns import diagnoses_in, find, label_of, names_rows, on_unused
from workup.tables.headings import is_figure
from workup.tables.identifiers import NAMES, holds_names, on_identifiers, personal_data
from workup.tables.spellings import categories, codes
from workup.tables.table import InvalidTable, Row, Table, key

MOST_HYPOTHESES = 10_000

_CLASS = "(equivalence )?class|decision|diagnosis|action|group"


@dataclass(frozen=True)
class HypothesisColumns:
    target: int
    names: int | None
    prior: int | None
    must_not_miss: int | None
    unused: tuple[int, ...]


def has_hypotheses(table: Table) -> bool:
    return find(table, heads.HYPOTHESIS) is not None or None not in (
        find(table, heads.PRIOR),
        find(table, _CLASS),
    )


def with_hypotheses_as_rows(table: Table, target: str = "") -> Table:
    """The table whose columns `hypothesis_columns` numbers."""
    return table if target or has_hypotheses(table) else upright(table)


def is_fault_matrix(table: Table) -> bool:
    """Whether the headings speak of failure modes, failure rates or replaceable units."""
    # "FIT" is also a stool test, "FR" a breathing rate, and "Unit" a ward.
    telling = [
        i for i in headed(table, f"{heads.RATE_OR_LIFETIME}|{heads.UNIT}") if not _is_vague(table.headings[i])
    ]
    return bool(telling) or heads.names_column(table, heads.FAULT) is not None


def _is_vague(heading: str) -> bool:
    return bool(re.match(r"(fit|fr|unit|lambda|λ|sra)", key(heading)))


def unit_columns(table: Table) -> list[int]:
    """The columns of replaceable units. Where failure modes repeat, as in an FMEA, those of the items."""
    if (units := headed(table, heads.UNIT)) or (modes := heads.names_column(table, heads.FAULT)) is None:
        return units
    names = list(filter(None, table.cells(modes)))
    repeat = len(set(names)) < len(names) and not has_hypotheses(table)
    return headed(table, heads.ITEM) if repeat else []


def class_column(table: Table) -> int:
    """Without a column of classes, each hypothesis forms a class."""
    faults = is_fault_matrix(table)
    units = unit_columns(table) if faults or find(table, _CLASS) is None else []
    is_fmea = faults and headed(table, "rpn|occurrence")  # whose actions are changes to the design
    actions = [] if has_hypotheses(table) or is_fmea else headed(table, heads.ACTION)
    actions = [column for column in actions if column not in symptom_columns(table)]
    found = (*units, find(table, _CLASS), *actions, find(table, heads.HYPOTHESIS), heads.names_column(table))
    return next((column for column in found if column is not None), 0)


def personal_columns(table: Table) -> dict[int, str]:
    """What each column holds that is about people. Codes and sentences are ordinary results here."""
    columns = enumerate(zip(*(row.cells for row in table.rows), strict=True))
    kinds = {
        i: personal_data(table, i) for i, cells in columns if not set(cells) <= {"", "0", "1", "yes", "no"}
    }
    # Hypotheses may be named after people, and a first column headed Name holds theirs.
    named = {find(table, _CLASS), find(table, heads.HYPOTHESIS), heads.names_column(table)}
    if key(table.headings[0]) == "name" and not holds_names(table.cells(0)):
        named.add(0)
    return {column: kind for column, kind in kinds.items() if kind and (kind != NAMES or column not in named)}


def hypothesis_columns(table: Table, recipe: Recipe) -> HypothesisColumns:
    left_out, added = set(map(table.column, recipe.leave_out)), set(map(table.column, recipe.add))
    plain, faults = has_hypotheses(table), is_fault_matrix(table) or recipe.has_repairs
    rates = [
        i for i in headed(table, heads.RATE_OR_LIFETIME) if all(map(is_figure, filter(None, table.cells(i))))
    ]
    rates = [i for i in rates if not (_is_vague(table.headings[i]) and set(table.cells(i)) <= {"", "0", "1"})]
    rates += [i for i in headed(table, heads.RATE_OR_LIFETIME) if not _is_vague(table.headings[i])]
    rates.sort(key=lambda i: not is_of_mode(table.headings[i]))
    priors = [find(table, f"{heads.PRIOR}|probability|weight"), *rates]
    priors += headed(table, heads.ANY_PRIOR)
    if faults:
        priors += [i for i in headed(table, heads.VAGUE_PRIOR) if key(table.headings[i]) != "frequency"]
    prior = next((i for i in priors if i is not None and i not in left_out | added), None)
    unused = {*rates, *([] if prior is None else [prior])}
    ratio = mode_ratio_column(table) if rates else None
    if recipe.prior:
        prior = None if recipe.prior == heads.NO_COLUMN else table.column(recipe.prior)
    names = find(table, heads.HYPOTHESIS)
    if names is None and (named := heads.names_column(table)) is not None:
        is_first_and_unique = named == 0 and len(set(table.cells(0))) == len(table.rows)
        names = named if faults or not plain or is_first_and_unique else None
    if names is None and prior != 0 and (names_rows(table.headings[0]) or _all_differ(table.cells(0))):
        names = 0
    if recipe.target and recipe.action:  # as in a knowledge table, the target then names the diagnoses
        given = table.column(recipe.target)
        if recipe.action != heads.NO_COLUMN or len(set(table.cells(given))) == len(table.rows):
            unused.update([] if names is None else [names])
            names = given
    if recipe.action == heads.NO_COLUMN:
        target = table.column(recipe.target) if recipe.target else names or 0
    elif chosen := recipe.action or recipe.target:
        target = table.column(chosen)
    elif (target := class_column(table)) in left_out and names is not None:
        target = names
    if names is None and faults and 0 not in (prior, target):
        names = 0
    marks = not_to_miss_columns(table, loosely=faults or not plain)
    mark = next((i for i in marks if i not in left_out | added), None)
    if faults or not plain:
        unused.update(
            headed(table, f"{heads.DESCRIPTION}|{heads.UNIT}|{heads.ACTION}|{heads.DIAGNOSIS}|class")
        )
    if plain:  # where every other column is a test, such as the code on a display
        unused -= set(headed(table, "code|effects?"))
    unused -= set(symptom_columns(table))
    unused.update(map(table.column, recipe.descriptions))
    if ratio is not None:
        unused.add(ratio)
    if recipe.action and not recipe.has_repairs:
        unused.add(class_column(table))
    return HypothesisColumns(
        target, names, prior, mark, tuple(sorted(unused - {target, names, prior} - added - left_out))
    )


def from_hypotheses(table: Table, recipe: Recipe) -> Built:
    table = with_hypotheses_as_rows(table, recipe.target)
    columns = hypothesis_columns(table, recipe)
    named, described = columns.names or 0, {columns.prior, columns.target}
    costs, errors = cost_row(table, named), error_rows(table, named, described - {named})
    rows, on_rows = rows_of_diagnoses(table, named, described, [costs, *errors.values()])
    if len(rows) > MOST_HYPOTHESES:
        raise TooLarge(f"The table has {len(rows):,} hypotheses, and the limit is {MOST_HYPOTHESES:,}.")
    left_out, added = set(map(table.column, recipe.leave_out)), set(map(table.column, recipe.add))
    skipped = {*described, columns.names, columns.must_not_miss, *columns.unused, *left_out}
    check_counts(0, len(set(range(len(table.headings))) - skipped))
    personal = {i: kind for i, kind in personal_columns(table).items() if i not in left_out | added}
    if personal.pop(columns.target, "") and not recipe.target:
        raise InvalidTable(
            f"“{table.headings[columns.target]}” would be taken for the classes, but seems to identify "
            f"people. Choose the column of classes (--target) from: {first_few(table.headings, most=40)}."
        )
    hidden, remarks = _hidden(table, rows, columns, {*left_out, *personal}, recipe.condition)
    hidden[0] = with_floor(hidden[0], recipe.floor or 0)
    root, target = hidden[0], hidden[-1]
    tested = [column for column in range(len(table.headings)) if column not in skipped | personal.keys()]
    is_matrix = is_fault_matrix(table) or not has_hypotheses(table)
    signatures, on_cells = read_signatures(table, rows, tested, errors, is_matrix)
    if not signatures and not recipe.has_repairs:
        cause = "No column tells the hypotheses apart. Add one for each test, with its results."
        raise InvalidTable(" ".join([cause, *on_identifiers(table, personal)]))
    if not has_hypotheses(table):
        results = {i: one.results for i, one in signatures.items()}
        _refuse_stray_figures(table, results, added, recipe.has_repairs)
        unasked = {i: one for i, one in signatures.items() if i not in added}
        remarks += on_worded_tests(table, unasked, recipe.has_repairs)
    allowance, variables, tests = TableAllowance(), [], []
    for column, signature in signatures.items():
        heading, cpt = table.headings[column], floored(signature.shares, recipe.floor or 0)
        allowance.claim(heading, cpt.shape)
        variables.append(Variable(heading, signature.results, (root.name,), cpt.round(15), label_of(heading)))
        tests.append(Test(heading, cost_at(table, costs, column)))
    remarks += [*on_identifiers(table, personal), *on_cells, *on_rows]
    ratio = ratio_applied_to(table, columns.prior)
    explained = {ratio, *map(table.column, recipe.descriptions)}
    remarks += on_unused(table, (column for column in columns.unused if column not in explained))
    levels = warning_levels(table, rows, root.states, columns.must_not_miss)
    remarks += on_warnings(levels)
    can_err = recipe.floor or any(signature.can_err for signature in signatures.values())
    of_faults = is_fault_matrix(table)
    counted = f"{len(rows):,} {'faults' if of_faults else 'hypotheses'}"
    setup = Setup(
        Network([*hidden, *variables]),
        MostProbableRule(target.name),
        tuple(tests),
        description=f"Built from {counted} in {len(target.states):,} classes.",
        population=f"Cases in which exactly one of the {counted} is {'present' if of_faults else 'true'}.",
        caveats=(
            "The tests are assumed to err independently of each other."
            if can_err
            else "The tests are assumed never to err. "
            f"Results that fit no {'fault' if of_faults else 'hypothesis'} are refused.",
        )
        * bool(tests),
        must_not_miss=watched(root.name, levels),
    )
    named_by = setup.network[setup.diagnosis or root.name]
    places = range(len(rows)) if named_by.name == root.name else target.cpt.argmax(axis=1).tolist()
    by_row = {row.number: named_by.states[place] for row, place in zip(rows, places, strict=True)}
    urgency = by_urgency(target.states, recipe.urgency) if len(hidden) > 1 else ()
    of_diseases = columns.names in headed(table, heads.ILLNESS)
    is_triage = of_diseases and columns.target in headed(table, heads.ACTION)
    if urgency or is_triage:
        remarks.append(OnUnpricedMistakes(guard_sentence(urgency)))
        return Built(guarded(setup, urgency), tuple(remarks), urgency=urgency, diagnosis_by_row=by_row)
    return Built(setup, tuple(remarks), diagnosis_by_row=by_row)


def _refuse_stray_figures(
    table: Table, results: dict[int, tuple[str, ...]], added: set[int], beside_repairs: bool
) -> None:
    """Beside repairs, or tests that pass or fail, a column of numbers is likelier to describe the faults."""
    numeric = [i for i, found in results.items() if len(found) > 2 and all(map(is_figure, found))]
    pass_or_fail = 2 * sum(len(found) == 2 for found in results.values()) > len(results)
    if not (pass_or_fail or beside_repairs):
        return
    unlike = ", where the other tests pass or fail" * pass_or_fail
    for column in numeric:
        if column not in added and not has_unit(heading := table.headings[column]):
            raise InvalidTable(
                f"“{heading}” holds numbers{unlike}. Say whether it gives the priors or failure rates "
                "(--prior), is a test with these results (--add), or is neither (--leave-out)."
            )


def _hidden(
    table: Table, rows: Sequence[Row], columns: HypothesisColumns, left_out: set[int], label: str
) -> tuple[list[Variable], list[str]]:
    """The variable of hypotheses and, unless it would only repeat that one, the variable of classes."""
    target, names = columns.target, columns.names
    for row in rows:
        if not row.cells[target]:
            raise table.error(row, target, "The hypothesis has no class.")
    classes = diagnoses_in(table, target, rows, MOST_DIAGNOSES)
    priors, remarks = read_priors(table, rows, columns.prior)
    heading = table.headings[target]
    listed = list(classes.values())
    of_rows = [listed[place] for place in codes([row.cells[target] for row in rows], classes)]
    if names in (None, target) and len(classes) == len(rows):
        return [labelled(Variable(heading, tuple(of_rows), (), priors), label)], remarks
    root = table.headings[names] if names is not None and names != target else "Hypothesis"
    while root in (one for i, one in enumerate(table.headings) if i != names or i == target):
        root += " (row)"
    states = _names(table, rows, None if names in (target, *left_out) else names, target)
    variable = labelled(class_variable(heading, root, of_rows, listed), label)
    return [Variable(root, states, (), priors), variable], remarks


def _all_differ(cells: list[str]) -> bool:
    return len(categories(cells)) == len(cells) > 3


def _names(table: Table, rows: Sequence[Row], column: int | None, target: int) -> tuple[str, ...]:
    if column is None:
        return tuple(f"Row {row.number}" for row in rows)
    written = [row.cells[column] or f"Row {row.number}" for row in rows]
    if len(set(written)) < len(rows) and is_fault_matrix(table):  # several units can each be "open"
        written = [f"{row.cells[target]}: {name}" for row, name in zip(rows, written, strict=True)]
    names: dict[str, Row] = {}
    for name, row in zip(written, rows, strict=True):
        if (first := names.setdefault(str(name), row)) is not row:
            raise table.error(row, column, f"“{name}” is also in row {first.number}.")
    return tuple(names)
