"""Reading the columns that describe a diagnosis rather than a finding: its prior, action and so on.

Knowledge tables and tables of hypotheses share them.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress

import numpy as np

from workup.learning.cost_cells import money_at
from workup.learning.knowledge.cells import MARKS, Notation, read_cell
from workup.learning.knowledge.headings import (
    FAULT,
    LIFETIME,
    MODE_RATIO,
    NOT_TO_MISS,
    RATE,
    VAGUE_PRIOR,
    headed,
    names_column,
    words_of,
)
from workup.learning.urgency import WARNING_LEVEL, by_urgency
from workup.model.arrays import Floats, significant
from workup.model.labels import remark_on
from workup.tables.columns import amount_at
from workup.tables.headings import is_figure
from workup.tables.numbers import UnreadableNumber, half_width, quantity_in
from workup.tables.spellings import NO, YES
from workup.tables.table import InvalidTable, OnReading, Row, Table, heads_costs, key, number_in

_SERIOUS = r"red flag|dangerous|critical|serious|urgent|emergency|life threatening"
"""Heads what must not be missed only above yes and no, since a finding can have such a name too."""
_COLOURS = {"red", "amber", "orange", "yellow", "green", "none"}
"""They can grade urgency, but also be the results of a test."""
_NO_DIAGNOSIS = re.compile(
    r"harm|takes|(test )?(time|duration)( \w+)?|group|question|description|notes?"
    r"|(sources?|references?|notes?|abbreviations?|legend|key) ?:.*|[*†‡].*|.*:|p[ -]?values?"
)
"""Names of rows that describe the tests, or are headings and footnotes."""
_SUM = re.compile(r"(all|overall|totals?)( patients| cases)?( n ?= ?[\d,]+)?")


def cost_row(table: Table, names: int) -> Row | None:
    return next((row for row in table.rows if heads_costs(row.cells[names] or row.cells[0])), None)


def rows_of_diagnoses(
    table: Table, names: int, described: Collection[int | None], others: Iterable[Row | None]
) -> tuple[list[Row], list[str]]:
    """The rows that are diagnoses, and a remark on those that describe the tests or sum up.

    The `others` are left out with no remark.

    A row that fills one of the `described` columns, such as that of priors, is a diagnosis by any name but
    "Total".
    """

    def is_aside(row: Row) -> bool:
        name = row.cells[names]
        filled = [row.cells[i] for i in described if i is not None and i != names and fills_any(row, [i])]
        if name == "ALL" or not _SUM.fullmatch(key(name)):  # ALL is a leukaemia
            return not filled and bool(_NO_DIAGNOSIS.fullmatch(key(name)))
        if key(name).startswith("total"):
            return all(map(is_figure, filled))
        return not filled and any(is_figure(cell) and cell not in ("0", "1") for cell in row.cells)

    aside = list(filter(is_aside, table.rows))
    apart = {row.number for row in (*aside, *others) if row}
    remarks = remark_on("These rows are not used: {}.", (row.cells[names] for row in aside))
    return [row for row in table.rows if row.number not in apart], list(map(OnReading, remarks))


def fills_any(row: Row, columns: Iterable[int | None]) -> bool:
    return any(column is not None and row.cells[column] and row.as_written(column) for column in columns)


def _first_cell(table: Table, column: int) -> str:
    return next((cell for row in table.rows if (cell := row.cells[column])), "")


def not_to_miss_columns(table: Table, loosely: bool = True) -> list[int]:
    """The columns whose heading or cells mark diagnoses that must not be missed.

    With `loosely`, a column of yes and no under a heading such as "Serious" counts too.
    """
    found = headed(table, NOT_TO_MISS)
    for column in range(1, len(table.headings)):
        if re.fullmatch(NOT_TO_MISS, key(_first_cell(table, column))):
            found += [column] * (len({key(cell) for cell in table.cells(column) if cell}) == 1)
    vague = headed(table, _SERIOUS) if loosely else []
    return [*found, *(column for column in vague if _holds_marks(table, column))]


def _holds_marks(table: Table, column: int) -> bool:
    return {"", "0", "1", *YES, *NO, *MARKS}.issuperset(map(key, table.cells(column)))


def holds_shares(table: Table, column: int) -> bool:
    """Whether at least half of its filled cells could say how often."""
    cells = [cell for cell in table.cells(column) if cell]

    def is_share(cell: str) -> bool:
        try:
            value, form, _ = read_cell(cell)
        except UnreadableNumber:
            return cell.endswith("%")
        if form == Notation.PLAIN:
            return 0 < value < 1 or 10 <= value <= 100
        return form == Notation.PER_CENT or (form == Notation.WORD and value not in (0, 1))

    shares = set(filter(is_share, set(cells)))
    return 2 * sum(cell in shares or cell == "0" for cell in cells) >= len(cells) and bool(shares)


def symptom_columns(table: Table) -> list[int]:
    """Urgency and Fits are symptoms too. Their cells tell whether they are meant as such."""
    if names_column(table) is None or names_column(table, FAULT) is not None:
        return []
    found = headed(table, "urgency|fits?")
    return [i for i in found if holds_shares(table, i) or _holds_marks(table, i)]


def column_sum(table: Table, column: int) -> float:
    """The column's sum, without a row of totals. A per cent with its sign counts as a share."""
    cells = (row.cells[column] for row in table.rows if not key(row.cells[0]).startswith("total"))
    return sum(one.value / (100 if one.unit == "%" else 1) for cell in cells if (one := quantity_in(cell)))


def told_by_cells(table: Table, columns: Iterable[int]) -> tuple[list[int], list[int]]:
    """Of these columns, those whose cells show them to be priors, and those that they show to be actions."""
    priors, actions = [], []
    vague = headed(table, VAGUE_PRIOR)
    for column in columns:
        if column in vague:
            total = column_sum(table, column)
            priors += [column] * (abs(total - 1) < 0.02 or abs(total - 100) < 2)
        elif (first := _first_cell(table, column))[:1].isalpha() and by_urgency([first]):
            words = sorted({key(cell) for cell in table.cells(column) if cell})
            actions += [column] * (len(words) > 1 and bool(by_urgency(words)) and not {*words} <= _COLOURS)
    return priors, actions


def cost_at(table: Table, row: Row | None, column: int) -> float:
    return money_at(table, row, column) if row and row.cells[column] else 1.0


def read_priors(table: Table, rows: Sequence[Row], column: int | None) -> tuple[Floats, list[str]]:
    """From a column of priors, of failure rates, or of times between failures."""
    if column is None:
        return np.ones(len(rows)) / len(rows), ["With no column headed Prior, all are equally likely."]
    heading = table.headings[column]
    quantities = [quantity_in(row.cells[column]) for row in rows]
    units = {one.unit if one and not one.bound and one.value >= 0 else "" for one in quantities}
    if len(units) == 1 and not units & {"", "%"}:  # as in "5000 h": a common unit cancels
        weights = np.array([one.value for one in quantities if one])
    else:
        weights = np.array([_weight(table, row, column) for row in rows])
    signed = any(row.cells[column].endswith("%") for row in rows)
    for row, weight in zip(rows, weights, strict=True):
        cell = row.cells[column]
        if signed and weight and weights.sum() > 1.02 and number_in(cell) is not None and "%" not in cell:
            raise table.error(row, column, f"“{cell}” has no % sign, unlike others. Write all priors alike.")
    if re.fullmatch(LIFETIME, words_of(heading)):
        if not weights.all():
            raise table.error(rows[int(weights.argmin())], column, "A time between failures must be above 0.")
        return 1 / weights / (1 / weights).sum(), [f"The priors are in inverse proportion to “{heading}”."]
    if not (total := weights.sum()):
        raise InvalidTable(f"Every prior in the column “{heading}” is 0.")
    if (ratio := ratio_applied_to(table, column)) is not None:
        weights, factor = weights * [amount_at(table, row, ratio) for row in rows], table.headings[ratio]
        if not weights.any():
            raise InvalidTable(f"Every failure rate is 0 once it is multiplied by “{factor}”.")
        return weights / weights.sum(), [f"The priors are in proportion to “{heading}” times “{factor}”."]
    if re.fullmatch(RATE, words_of(heading)):
        return weights / total, [f"The priors are in proportion to “{heading}”."]
    rescaled = f"The priors add up to {total:g}, and are scaled to add up to 1."
    return weights / total, [rescaled] * bool(abs(total - 1) > 1e-6)


def mode_ratio_column(table: Table) -> int | None:
    found = headed(table, MODE_RATIO)
    return next((i for i in found if not set(table.cells(i)) <= {"", "0", "1", *YES, *NO}), None)


def is_of_mode(heading: str) -> bool:
    """Whether a failure rate is that of one mode, rather than of the whole part."""
    return bool(re.search("mod(e|al)", key(heading)))


def ratio_applied_to(table: Table, prior: int | None) -> int | None:
    """The column of mode ratios, if the priors come from failure rates of whole parts."""
    heading = "" if prior is None else table.headings[prior]
    is_of_part = re.fullmatch(RATE, words_of(heading)) and not is_of_mode(heading)
    return mode_ratio_column(table) if is_of_part else None


def _weight(table: Table, row: Row, column: int) -> float:
    if re.search(r"\d ?(/|in|of|per) ?\d|^1 ?: ?\d{2}", cell := row.cells[column]):
        if ratio := re.fullmatch(
            r"(\d+(?:\.\d+)?) ?(?:per|:|/|in) ?([1-9]\d*)", cell := _without_thousands_marks(cell)
        ):
            return float(ratio[1]) / float(ratio[2])
        return table.parse(row, column, lambda _: read_cell(cell)).value
    try:
        return amount_at(table, row, column)
    except InvalidTable as error:
        raise InvalidTable(
            f"{error} Give every row a number in the same unit, or take all as equally likely (--prior none)."
        ) from None


def _without_thousands_marks(cell: str) -> str:
    return re.sub(r"(?<=\d)[, ](?=\d{3}\b)", "", cell)


def read_warning_level(text: str, usual: float = WARNING_LEVEL) -> float | None:
    """The probability above which the advice warns of a diagnosis. None if the text does not mark it.

    A yes, a tick or a 1 gives the `usual` level. A bare number above 1 is per cent.
    """
    if re.fullmatch(NOT_TO_MISS, key(text)):
        return usual
    figure = re.sub(r"^(above|>) ?(?=[\d.])", "", " ".join(half_width(text).split()), flags=re.I)
    with suppress(UnreadableNumber):
        value, form, _ = read_cell(figure)
        is_mark = form == Notation.MARK or (form == Notation.PLAIN and figure == text and value in (0, 1))
        if is_mark or form == Notation.EMPTY:
            return usual if value == 1 else None
        value /= 100 if form == Notation.PLAIN and value > 1 else 1
        if form != Notation.WORD and 0 <= value < 1:
            return significant(value, 14)
    raise UnreadableNumber(f"Write yes, or a warning level below 100%, as in 2%; “{text}” is neither.")


def warning_levels(
    table: Table, rows: Sequence[Row], names: Sequence[str], column: int | None
) -> dict[str, float]:
    """The warning level of each diagnosis that is marked as not to be missed."""
    if column is None:
        return {}
    if grade := next((row for row in rows if re.fullmatch("[2-9]|10", row.cells[column])), None):
        cause = f"“{grade.cells[column]}” could be a grade. Write yes, or a warning level, as in 2%."
        raise table.error(grade, column, cause)
    levels = (table.parse(row, column, read_warning_level) if row.cells[column] else None for row in rows)
    return {name: level for name, level in zip(names, levels, strict=True) if level is not None}


def on_warnings(levels: Mapping[str, float]) -> list[str]:
    return remark_on("Not to be missed: {}.", (f"{name} (above {100 * p:g}%)" for name, p in levels.items()))
