"""The columns of a table of test accuracies: which is which, and whether they are in per cent."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from workup.learning.accuracies.grid import is_grid
from workup.learning.accuracies.per_cents import heads_per_cents, says_per_cent
from workup.learning.accuracies.score_rows import ScoreColumns, score_columns
from workup.learning.hypotheses import has_hypotheses
from workup.model.labels import first_few
from workup.tables.columns import find
from workup.tables.headings import is_figure
from workup.tables.numbers import share_of
from workup.tables.published_figures import CONFIDENCE, is_interval, parse_estimate
from workup.tables.table import InvalidTable, Table, key

BARE_ONE = "“1” could mean 1% or 100%. Write it one of those two ways."

RATES = (
    "sensitivity|sens|se|sn|tpr|true[ -]positive rate",
    "specificity|spec|sp|tnr|true[ -]negative rate",
)
COUNTS = (
    "tp|true[ -]pos(itives?)?",
    "fn|false[ -]neg(atives?)?",
    "tn|true[ -]neg(atives?)?",
    "fp|false[ -]pos(itives?)?",
)
_RATIO = "(lr|likelihood ratios?)"
RATIOS = tuple(
    f"{_RATIO} ?(if |when )?({sign})|({sign}) ?{_RATIO}"
    for sign in (r"\+(ve)?|p|pos|positive|present", "-(ve)?|n|neg|negative|absent")
)
NAMES = "(index |diagnostic )?tests?( name)?|name|findings?|signs?|symptoms?"
MEASURES = (
    ("Sensitivity", "Specificity"),
    ("True pos.", "False neg.", "True neg.", "False pos."),
    ("LR+", "LR−"),
)
"""The standard headings of rates, counts and likelihood ratios."""

_NUMBER_OF = "(n|no|number|total)( of)?"
_ILL = "(the )?(target )?(disease|condition)"
_SIZES = tuple(
    f"({_NUMBER_OF} ?)?(patients )?({group})"
    for group in (
        rf"diseased|cases|ill|sick|affected|with( {_ILL})?|{_ILL}( present| positive| ?\+)|d\+",
        f"(non|not)[- ]?(diseased|cases)|controls|healthy|well|unaffected|without( {_ILL})?|no disease"
        f"|{_ILL}( absent| negative| ?-)|d-",
    )
)
_TOTAL = f"({_NUMBER_OF} )?(n|total|sample size|patients|participants|subjects)"
_LOW, _HIGH = r"\b(low(er)?|l[cl]l?|lci|lb|ci start)\b", r"\b(high|upper|u[cl]l?|uci|ub|ci end)\b"
_ASIDE = re.compile(
    rf"{CONFIDENCE}|\b(estimate|value|pooled|summary|percent|per cent|pct|in(?= ?%)|n/n)\b|[%,;:.*†‡\[\]]"
)
_RELATED = re.compile(r"sensi[tb]i[vl]|sp[eé][cz]ifi[cz]|likelihood|predictive value|\b(ppv|npv|lr)\b")


@dataclass(frozen=True)
class FigureColumns:
    """The indices of the columns that hold figures. A kind that lacks one of its columns is left empty."""

    rates: list[int]
    counts: list[int]
    ratios: list[int]
    pairs: dict[int, list[int]]
    """TP and FN under 0, and TN and FP under 1, even where the table has only one of the two pairs."""
    sizes: tuple[int | None, int | None]
    """The numbers of cases with and without the condition."""
    total: int | None
    prevalence: int | None
    used: frozenset[int]
    """All that are read, with the columns of their intervals."""

    @property
    def measures(self) -> dict[str, int]:
        """The columns of rates, counts and ratios, by their standard headings."""
        kinds = zip(MEASURES, (self.rates, self.counts, self.ratios), strict=True)
        return {name: i for names, columns in kinds for name, i in zip(names, columns, strict=False)}


def has_accuracies(table: Table) -> bool:
    """Whether the headings suggest test accuracies, even if incomplete: the builder names what is missing."""
    if any(all(_fitting(table, one) for one in kind) for kind in (RATES, COUNTS, RATIOS)) or is_grid(table):
        return True
    if has_hypotheses(table):
        return False
    if scores_in(table):
        return True
    related = {i for i, heading in enumerate(table.headings) if _RELATED.search(key(heading))}
    related.update(i for one in (*RATES, *COUNTS, *RATIOS) for i in _fitting(table, one))
    figures = [i for i in related if any(map(is_figure, table.cells(i)))]
    names = table.cells(0)
    lists_tests = find(table, NAMES.replace("|name|", "|")) == 0 and len(set(names)) == len(names)
    return _runs_across(table) or (bool(figures) and (lists_tests or len(names) < 10))


def scores_in(table: Table) -> ScoreColumns | None:
    """The rows that give a score by the risk at each total, alone or beside rows of accuracies."""
    kinds = ([_fitting(table, one) for one in kind] for kind in (RATES, COUNTS, RATIOS))
    measures = [i for found in kinds if all(found) for i in chain(*found)]
    return None if is_grid(table) else score_columns(table, measures)


def figure_columns(table: Table) -> FigureColumns:
    rates, counts, ratios = (_columns(table, kind) for kind in (RATES, COUNTS, RATIOS))
    if not (rates or counts or ratios):
        raise _lack_of_figures(table)
    prevalence = find(table, "prevalence")
    estimates = [i for i in (*rates, *ratios, prevalence) if i is not None]
    intervals = [i for column in estimates for i in interval_columns(table, column)]
    with_it, without, total = (
        next((i for i in _fitting(table, one) if not heads_per_cents(table.headings[i])), None)
        for one in (*_SIZES, _TOTAL)
    )
    # "Sensitivity, n, Specificity, n" gives each rate its own number of cases.
    after = [column + 1 + len(interval_columns(table, column)) for column in rates]
    if after and set(after) <= set(_fitting(table, "n")):
        (with_it, without), total = after, None
    elif (
        with_it is not None and without is None and total is None and key(table.headings[with_it]) == "cases"
    ):
        with_it, total = None, with_it
    is_split = (with_it, without, prevalence) != (None, None, None)
    pairs = {group: pair for group in (0, 1) if (pair := _columns(table, COUNTS[2 * group : 2 * group + 2]))}
    used = (*estimates, *chain(*pairs.values()), *intervals, with_it, without, total if is_split else None)
    read = frozenset(i for i in used if i is not None)
    return FigureColumns(rates, counts, ratios, pairs, (with_it, without), total, prevalence, read)


def interval_columns(table: Table, column: int) -> list[int]:
    """The columns just after `column` that hold its intervals: one, or one for each end."""
    after = list(range(column + 1, len(table.headings)))[:2]
    headings = [key(table.headings[i]).replace("_", " ") for i in after]
    if len(after) == 2 and re.search(_LOW, headings[0]) and re.search(_HIGH, headings[1]):
        return after
    cells = [cell for i in after[:1] for cell in table.cells(i) if re.search(r"\d", cell)]
    headed = bool(after) and re.search(r"ci\b|\bcri\b|interval|confidence", headings[0])
    return after[:1] if headed and cells and all(map(is_interval, cells)) else []


def _lack_of_figures(table: Table) -> InvalidTable:
    if _runs_across(table):
        return InvalidTable(
            "The tests run across this table. Turn it, so that each test has a row of its own."
        )
    predictive = any(re.search("predictive|[pn]pv", key(heading)) for heading in table.headings)
    return InvalidTable(
        "A table of test accuracies needs the columns Sensitivity and Specificity, or LR+ and LR−, "
        f"or TP, FN, TN and FP; or for a score, its totals and Risk. "
        f"Its columns are: {first_few(table.headings)}."
        + " Predictive values will not do, as they depend on the study's prevalence."
        * predictive
    )


def shares(table: Table, columns: Sequence[int], remarks: list[str]) -> list[dict[int, float]]:
    """For each column, its probabilities by row number.

    A bare number is in per cent under a heading that says so, or in a column where all exceed 1.
    """
    rows = {row.number: row for row in table.rows}
    read = [
        {n: table.parse(row, i, parse_estimate) for n, row in rows.items() if row.cells[i]} for i in columns
    ]
    bare = [{n: one.value for n, one in figures.items() if not one.per_cent} for figures in read]
    any_above = any(value > 1 for figures in bare for value in figures.values())
    # No test has both a sensitivity and a specificity of 1% or less, whatever the headings say.
    are_fractions = len(columns) > 1 and all(one.value <= 1 for figures in read for one in figures.values())
    found = []
    for column, estimates, values in zip(columns, read, bare, strict=True):
        heading = table.headings[column]
        headed = says_per_cent(heading)
        per_cent = (headed and not are_fractions) or all(value > 1 for value in values.values())
        if small := [value for value in values.values() if 0 < value <= 1]:
            if headed:
                meant = small[0] if per_cent else 100 * small[0]
                remarks.append(f"In “{heading}”, {small[0]:g} is read as {meant:g}%.")
            elif set(small) == {1} and any_above:
                row = rows[next(n for n, value in values.items() if value == 1)]
                raise table.error(row, column, BARE_ONE)
        probabilities = {
            n: share_of(e.value) if per_cent or e.per_cent else e.value for n, e in estimates.items()
        }
        for row in (rows[n] for n, value in probabilities.items() if value > 1):
            raise table.error(row, column, f"“{row.cells[column]}” is no probability. Write 0.97 or 97%.")
        found.append(probabilities)
    return found


def _columns(table: Table, kind: Sequence[str]) -> list[int]:
    found = [_fitting(table, pattern) for pattern in kind]
    if not all(found):
        return []
    for matches in found:
        if len(matches) > 1:
            first, second = (table.headings[i] for i in matches[:2])
            raise InvalidTable(f"The columns “{first}” and “{second}” give the same measure. Keep one.")
    return [matches[0] for matches in found]


def _fitting(table: Table, pattern: str) -> list[int]:
    """The columns whose heading matches, except those that hold another column's intervals or errors."""
    found = [i for i, heading in enumerate(table.headings) if _is_headed(heading, pattern)]
    if len(found) > 1:
        found = [i for i in found if not all(map(is_interval, filter(None, table.cells(i))))] or found
    # Beside "Sensitivity", SE is the standard error.
    return [i for i in found if key(table.headings[i]).split()[0] != "se"] or found


def _is_headed(heading: str, pattern: str) -> bool:
    """Whether the heading matches, ignoring a unit, an interval, a repeat number or a synonym."""
    words = " ".join(_ASIDE.sub(" ", key(heading)).split())
    return bool(re.fullmatch(rf"({pattern})( ({pattern}))?( n| \d)?", words))


def _runs_across(table: Table) -> bool:
    labels = table.cells(0)[:50]
    return any(
        all(any(_is_headed(label, pattern) for label in labels) for pattern in kind)
        for kind in (RATES, COUNTS, RATIOS)
    )
