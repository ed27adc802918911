"""A model from a table of tests: sensitivity and specificity, likelihood ratios, counts or risks by score."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from workup.learning.accuracies.columns import FigureColumns, figure_columns, scores_in, shares
from workup.learning.accuracies.cut_offs import CutOff, in_ranges, shared_unit
from workup.learning.accuracies.figures import Rates, rates_by_row, size_at
from workup.learning.accuracies.grid import as_row_of_counts
from workup.learning.accuracies.pooling import pooled
from workup.learning.accuracies.rows import (
    SUMS_UP,
    UNNAMED,
    NamingColumns,
    Subject,
    by_test,
    names_summary,
    naming_columns,
    subjects_of,
)
from workup.learning.accuracies.score_rows import ScoreColumns, typed_scores
from workup.learning.accuracies.scores import FittedScore, fitted, read_score
from workup.learning.cost_cells import money_at
from workup.learning.recipe import EVEN_ODDS, Built, OnDefaultCosts, Recipe, even_odds_rule
from workup.model.about import FROM_ACCURACIES
from workup.model.labels import first_few, remark_on
from workup.model.network import Network, Variable, repeated
from workup.model.published_risks import ASSUMED_PREVALENCE
from workup.model.ranges import Range
from workup.model.roles import Test
from workup.model.sample_sizes import Rows, needs_smoothing, smoothed
from workup.model.setup import Setup
from workup.tables.columns import SOURCES, find, on_unused
from workup.tables.headings import is_figure
from workup.tables.table import InvalidTable, Row, Table, key
from workup.tables.units import split_unit

CAVEATS = (
    "The tests are assumed independent of each other, given the condition. "
    "Tests that measure much the same thing will count twice.",
    "Accuracies measured in one setting may not hold in another.",
)
_COST = "(unit |test )?(costs?|price)( per test| in)?"
_NUMBERED = r"\b(tests?|signs?|findings?|items?|assay|kit|method|model|reader|sensor|sample|type|day|no)$|^.$"
"""Words after which a number tells tests apart."""


@dataclass(frozen=True, eq=False)
class PublishedTest:
    """A test as a table gives it, in one row or in several."""

    name: str
    observed: Rows
    """Before smoothing. The results are positive and negative, or else the `ranges`."""
    ranges: tuple[Range, ...]
    unit: str
    cost: float | None
    source: str
    entered: Mapping[str, str]
    """The cells of its figures, by `MEASURES`, if it has just one row."""
    score: FittedScore | None = None
    """If it was given by the risk at each total."""

    @property
    def rows(self) -> Rows:
        return smoothed(*self.observed)

    def variable(self, condition: str, order: Sequence[int] = (1, 0)) -> Variable:
        """`order` puts its rows, with and without the condition, in the order of the condition's states."""
        if self.score:
            return self.score.variable(condition, order)
        cpt, sizes = (part[list(order)] for part in self.rows)
        return Variable(
            self.name,
            tuple(span.name for span in self.ranges) or ("positive", "negative"),
            (condition,),
            cpt,
            state_labels=tuple(span.label for span in self.ranges),
            unit=self.unit,
            ranges=self.ranges,
            sample_sizes=sizes,
        )


def from_accuracies(table: Table, recipe: Recipe) -> Built:
    condition = recipe.condition or "Condition"
    remarks: list[str] = []
    prevalence, size = _prevalence(table, recipe, remarks)
    tests, on_tests = read_tests(table, condition, prevalence)
    remarks[:0] = on_tests
    scores = [test.score for test in tests if test.score]
    if prevalence is None and not scores:
        raise InvalidTable("Give the prevalence: how common the condition is before any test, as in 10%.")
    prevalence = prevalence or scores[0].prevalence
    size = min([size, *(score.prevalence_size for score in scores)])
    prior = np.array([1 - prevalence, prevalence])
    variables = [Variable(condition, ("absent", "present"), (), prior, sample_sizes=np.array(size))]
    variables += [test.variable(condition) for test in tests]
    exact = [one.name for one in variables if np.isinf(np.asarray(one.sample_sizes)).any()]
    if any(np.isfinite(np.asarray(one.sample_sizes)).any() for one in variables):
        remarks += remark_on("Taken as exact, having no interval or count: {}.", exact)
    setup = Setup(
        Network(variables),
        even_odds_rule(condition, "present"),
        tuple(
            Test(
                one.name,
                1.0 if one.cost is None else one.cost,
                ask_first=bool(one.score and one.score.ask_first),
            )
            for one in tests
        ),
        description=FROM_ACCURACIES,
        caveats=CAVEATS,
    )
    return Built(setup, (*remarks, EVEN_ODDS))


def read_tests(
    table: Table, condition: str = "", prevalence: float | None = None
) -> tuple[list[PublishedTest], list[str]]:
    """The table's tests and the remarks on them. Building a model and the editor both read through this.

    Scores are fitted to the `prevalence`, or without one to that of their own figures.
    """
    if (columns := scores_in(table)) is None:
        return _read_accuracies(table, condition)
    tests, remarks = _read_scores(table, columns, prevalence)
    if (rest := _without_scores(table)).rows:
        others, on_others = _read_accuracies(rest, condition)
        tests, remarks = tests + others, remarks + on_others
    if (twice := repeated(map(key, (condition, *(test.name for test in tests))))) is not None:
        raise InvalidTable(f"The score “{twice}” has the name of the condition or of another test.")
    return tests, remarks


def _without_scores(table: Table) -> Table:
    """The rows of accuracies beside any scores. Columns that only the scores fill are dropped."""
    if (columns := scores_in(table)) is None:
        return table
    rows = [row for row in table.rows if row not in columns.rows and any(map(is_figure, row.cells[1:]))]
    kept = [i for i in range(len(table.headings)) if any(row.cells[i] for row in rows)]
    return replace(
        table,
        headings=tuple(table.headings[i] for i in kept),
        rows=tuple(Row(row.number, tuple(row.cells[i] for i in kept)) for row in rows),
    )


def _read_scores(
    table: Table, columns: ScoreColumns, prevalence: float | None
) -> tuple[list[PublishedTest], list[str]]:
    remarks: list[str] = []
    typed = typed_scores(table, columns, remarks)
    scores = [read_score(name, cells) for name, (cells, _) in typed.items()]
    prevalence = prevalence or next(filter(None, (score.own_prevalence for score in scores)), None)
    assumed = {}
    if prevalence is None:
        prevalence = float(scores[0].starting_shares @ scores[0].risks)
        assumed = {ASSUMED_PREVALENCE: f"{prevalence:.6g}"}
        remarks.append(
            f"No prevalence is given, so it is assumed to be {100 * prevalence:.3g}%. "
            "That changes nothing once the score's total is entered."
        )
    cost, source, tests = find(table, _COST), find(table, SOURCES), []
    for score, (_, rows) in zip(scores, typed.values(), strict=True):
        fit = fitted(score, prevalence)
        fit = replace(fit, entered=fit.entered | assumed)
        cited = "; ".join(
            dict.fromkeys(filter(None, (row.cells[source] for row in rows if source is not None)))
        )
        price = _one_cost(table, score.name, rows, cost)
        tests.append(PublishedTest(score.name, fit.rows, score.ranges, "", price, cited, {}, fit))
        remarks += fit.remarks
    return tests, remarks


def _one_cost(table: Table, name: str, rows: Sequence[Row], column: int | None) -> float | None:
    costs = {money_at(table, row, column) for row in rows if column is not None and row.cells[column]}
    if len(costs) > 1:
        raise InvalidTable(
            f"“{name}” is one test, but costs both {min(costs):g} and {max(costs):g}. Give one cost."
        )
    return min(costs, default=None)


def _read_accuracies(table: Table, condition: str) -> tuple[list[PublishedTest], list[str]]:
    remarks: list[str] = []
    table = as_row_of_counts(table, condition, remarks)
    columns = figure_columns(table)
    cost = find(table, _COST)
    spare = [i for i in range(len(table.headings)) if i not in (*columns.used, cost)]
    rows = [row for row in table.rows_with_value(*columns.measures.values()).rows if _is_usable(row, columns)]
    if not rows:
        raise InvalidTable(f"No test has a figure under “{table.headings[min(columns.measures.values())]}”.")
    naming = naming_columns(table, spare, rows)
    filled = {row.number for row in rows}
    subjects = subjects_of(table, naming, filled)
    names = {one.row: one.name if naming.test is not None else one.study or one.name for one in subjects}
    figures = rates_by_row(table, columns, names, {one.row for one in subjects if one.is_summary}, remarks)
    as_studies = []
    if naming.test is None and naming.studies and len({one.study for one in subjects}) > 1:
        heading = table.headings[naming.studies[0]]
        as_studies = [f"The rows under “{heading}” are read as studies of one test."]
    remarks += as_studies
    tests: list[PublishedTest] = []
    taken = {key(condition): "the condition"}
    for group in by_test(subjects, remarks):
        try:
            test = _test(table, group, figures, cost, columns.measures, remarks)
        except InvalidTable as error:
            raise InvalidTable(" ".join((*as_studies, str(error)))) from None
        if key(test.name) in taken:
            raise InvalidTable(
                f"Row {group[0].row.number}: “{test.name}” is also the name of {taken[key(test.name)]}."
            )
        taken[key(test.name)] = f"the test in row {group[0].row.number}"
        tests.append(test)
    _require_no_unsigned_cut_offs(tests)
    remarks += _on_what_is_unused(table, spare, naming, filled, tests)
    remarks += _remarks_on(tests)
    unpriced = (test.name for test in tests if cost is not None and test.cost is None)
    remarks += map(OnDefaultCosts, remark_on("With no cost given, these cost 1: {}.", unpriced))
    return tests, remarks


def _is_usable(row: Row, columns: FigureColumns) -> bool:
    """False for a summary of one measure alone, such as "Pooled sensitivity"."""
    kinds = filter(None, (columns.rates, columns.counts, columns.ratios))
    return any(all(row.cells[i] for i in kind) for kind in kinds) or not any(map(names_summary, row.cells))


def _test(
    table: Table,
    group: Sequence[Subject],
    figures: Mapping[int, Rates],
    cost: int | None,
    measures: Mapping[str, int],
    remarks: list[str],
) -> PublishedTest:
    """From all the rows of one test: its studies are pooled at each cut-off, and cut-offs become ranges."""
    first = group[0]
    name = f"{first.test} {first.qualifier}".strip()
    levels = _by_cut_off(name, group, remarks)
    cut_offs = [one.cut_off for one in group if isinstance(one.cut_off, CutOff)]
    unit = shared_unit(name, cut_offs)
    ranges: list[Range] = []
    if len(levels) == 1:
        name = first.cited_name if first.cited_name and len(group) == 1 else first.name
        observed = pooled(name, next(iter(levels.values())), figures, remarks).rows
    else:
        rates = {at: pooled(f"{name} {at}", levels[at], figures, remarks) for at in dict.fromkeys(cut_offs)}
        ranges, observed = in_ranges(name, rates, remarks)
    price = _one_cost(table, name, [one.row for one in group], cost)
    studies = (one.study for one in group if one.study and one.cited_name != name and not one.is_summary)
    entered = {measure: first.row.cells[i] for measure, i in measures.items() if len(group) == 1}
    source = "; ".join(dict.fromkeys(studies))
    return PublishedTest(name, observed, tuple(ranges), unit * bool(ranges), price, source, entered)


def _by_cut_off(name: str, group: Sequence[Subject], remarks: list[str]) -> dict[CutOff | str, list[Subject]]:
    """Refuses rows that are neither different cut-offs nor different studies."""
    stated = {one.cut_off for one in group if not one.is_summary}
    levels: dict[CutOff | str, list[Subject]] = defaultdict(list)
    for one in group:
        if one.is_summary and stated and one.cut_off not in stated:
            if len(stated) == 1 and not one.cut_off:
                levels[next(iter(stated))].append(one)
            else:
                remarks.append(SUMS_UP.format(one.row.number))
        else:
            levels[one.cut_off].append(one)
    studies = {at: [one for one in rows if not one.is_summary] for at, rows in levels.items()}
    for rows in studies.values():
        if len(rows) > 1 and not all(one.study for one in rows):
            raise InvalidTable(
                f"Row {rows[1].row.number}: “{rows[1].name}” is also the name of the test in row "
                f"{rows[0].row.number}. If they are studies of one test, name each in a column headed Study."
            )
    listed = first_few([str(at) or "none" for at in levels])
    if len({frozenset(key(one.study) for one in rows) for rows in studies.values()}) > 1:
        raise InvalidTable(
            f"The studies of “{name}” use different cut-offs ({listed}), so they can be neither pooled nor "
            "made into ranges. Keep the rows of one cut-off, or of one study."
        )
    if len(levels) > 1 and not all(isinstance(at, CutOff) for at in levels):
        raise InvalidTable(
            f"The cut-offs of “{name}” ({listed}) are not all numbers, so they make no ranges. "
            "Write each like ≥10, or keep one row."
        )
    return levels


def _require_no_unsigned_cut_offs(tests: Sequence[PublishedTest]) -> None:
    """Refuses names like "CRP 10" and "CRP 50" if their figures trade off as those of cut-offs do."""
    numbered = defaultdict(list)
    for test in tests:
        parts = re.fullmatch(r"(.*\D)[ _]\(?(\d+(?:\.\d+)?)\)?", test.name)
        if parts and not test.ranges and not re.search(_NUMBERED, parts[1], re.I):
            numbered[key(parts[1])].append((float(parts[2]), test.name, test.observed[0][:, 0].tolist()))
    for alike in (sorted(alike) for alike in numbered.values() if len(alike) > 1):
        steps = np.diff([positives for *_, positives in alike], axis=0)
        if steps.any(axis=1).all() and ((steps <= 0).all() or (steps >= 0).all()):
            raise InvalidTable(
                f"“{alike[0][1]}” and “{alike[1][1]}” may be cut-offs of one test. If so, write ≥ or ≤ "
                "before each number. If not, join the number to the name, as in CA-125."
            )


def _on_what_is_unused(
    table: Table, spare: list[int], naming: NamingColumns, filled: set[int], tests: Sequence[PublishedTest]
) -> list[str]:
    label, names = min(spare) if naming.test is None else naming.test, {test.name for test in tests}
    blank = [row.cells[label] or f"row {row.number}" for row in table.rows if row.number not in filled]
    used = {naming.test, *naming.studies, *[naming.cut_off, naming.unit] * any(test.ranges for test in tests)}
    is_unnamed = naming.test is None and UNNAMED in names
    return [
        *["To name the test, add a column headed Test with its name in each row."] * is_unnamed,
        *remark_on("Left out, with no figures: {}.", (n for n in blank if split_unit(n)[0] not in names)),
        *on_unused(table, (column for column in spare if column not in used)),
    ]


def _remarks_on(tests: Sequence[PublishedTest]) -> list[str]:
    binary = {test.name: test.rows[0][:, 0] for test in tests if not test.ranges}
    return [
        *remark_on(
            "A count of 0 would make a result certain, so 0.5 is added to all counts of: {}.",
            (test.name for test in tests if needs_smoothing(*test.observed)),
        ),
        *remark_on(
            "Check these, for which a positive result speaks against the condition: {}.",
            (name for name, (ill, well) in binary.items() if ill < well - 1e-9),
        ),
        *remark_on(
            "With no interval or count, 100% or 0% lets one result overrule all others: {}.",
            (test.name for test in tests if not test.rows[0].all()),
        ),
    ]


def _prevalence(table: Table, recipe: Recipe, remarks: list[str]) -> tuple[float | None, float]:
    """The prevalence and its sample size, from the recipe or else the table's column. None without."""
    if set(recipe.prevalence) - {""}:
        raise InvalidTable("There is one condition, so give its prevalence alone, as in 10%.")
    if recipe.prevalence:
        return recipe.prevalence[""], recipe.prevalence_size or math.inf
    table = _without_scores(table)
    column = find(table, "prevalence")
    given = set() if column is None else set(shares(table, [column], remarks)[0].values())
    if column is None or len(given) != 1 or not 0 < min(given) < 1:
        return None, math.inf
    share = given.pop()
    return share, min(size_at(table, row, column, share) for row in table.rows if row.cells[column])
