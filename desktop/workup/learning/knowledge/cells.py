"""The cells of a knowledge table as probabilities: 0.3, 30%, 12/40, "frequent", a tick, 30-50% or LR 3.4."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from workup.inference.cancelling import checkpoint
from workup.learning.knowledge.ratios import RefusedRatio, Share, base_of, is_ratio, shares_of_ratios
from workup.learning.knowledge.shorthand import IMPRECISE, spelled_out
from workup.model.arrays import Flags, Floats
from workup.model.labels import remark_on
from workup.tables.codes import EVERY_COLUMN, code_option
from workup.tables.numbers import UnreadableNumber
from workup.tables.published_figures import parse_estimate, sample_size
from workup.tables.spellings import NO, YES
from workup.tables.table import DASHES, TICKS, OnReading, key

FREQUENCY_WORDS = {
    "obligate": 1.0,
    "very frequent": 0.895,
    "frequent": 0.545,
    "occasional": 0.17,
    "very rare": 0.025,
    "excluded": 0.0,
}
"""The middles of the Human Phenotype Ontology's ranges, in the order of its terms HP:0040280 to 0040285."""

READ_AS_PER_CENT = "Numbers without a sign are read as per cent."
MARKS = TICKS | {"•", "●", "■", "*"}

_WORDS = FREQUENCY_WORDS | {"always": 1.0, "always present": 1.0, "never": 0.0}
_WORDS |= {f"hp:004028{place}": share for place, share in enumerate(FREQUENCY_WORDS.values())}
_WORD = re.compile(r"(hp:\d{7}|[a-z ]+?)(?: hp:\d{7}| [<>]?[\d %-]+%|(?<=\d) [a-z ]+)?")
_PLAIN = re.compile(r"\d+(?:\.\d+)?(?:e-\d+)?", re.ASCII)
_PLAIN_COLUMN = re.compile(rf"(?:(?:{_PLAIN.pattern})?\n)*+", re.ASCII)
_HIGHEST_GRADE = 10
"""Plain numbers that reach no higher could be grades, such as 0 to 5, as well as per cent."""


class Notation(IntEnum):
    EMPTY = 0
    PLAIN = 1
    """A number without a sign: a share or per cent, as the rest of the table shows."""
    PER_CENT = 2
    """With its sign, or as counts."""
    WORD = 3
    MARK = 4
    """Yes, no or a tick."""


class Cell(NamedTuple):
    value: float
    """A probability, except that a `PLAIN` number is as it was written."""
    form: Notation
    size: float = math.inf
    """The sample size behind it."""


class Shares(NamedTuple):
    """Both arrays are shaped like the cells that were read."""

    values: Floats
    """NaN for an empty cell."""
    sizes: Floats
    remarks: tuple[str, ...] = ()


Refusal = Callable[[int, int, str], Exception]
"""Makes the error for a cell from its column, its row and the cause."""


def read_cell(text: str) -> Cell:
    if _PLAIN.fullmatch(text):
        return Cell(float(text), Notation.PLAIN)
    if not text:
        return Cell(math.nan, Notation.EMPTY)
    if is_ratio(text):
        raise UnreadableNumber(f"“{text}” is a likelihood ratio, and a probability is needed here.")
    word = key(text)
    if word in YES or word in NO or text in DASHES or text.casefold() in MARKS:
        return Cell(float(word not in NO and text not in DASHES), Notation.MARK)
    named = _WORD.fullmatch(re.sub(r"^hp ", "hp:", re.sub(r"(?<=[a-z])-(?=[a-z])", " ", word)))
    if named and named[1] in _WORDS:
        return Cell(_WORDS[named[1]], Notation.WORD)
    if not re.search(r"\d", text) or word.startswith("hp"):
        raise UnreadableNumber(
            f"“{text}” is no probability. Write it as 0.3, 30% or 12/40, or as one of: "
            f"{', '.join(FREQUENCY_WORDS)}."
        )
    figure = parse_estimate(re.sub(r"(?<=\d) in (?=\d)", "/", text))
    if figure.value > 100 and figure.per_cent:
        raise UnreadableNumber(f"“{text}” is more than 100%.")
    share = figure.value / 100 if figure.per_cent or figure.value > 1 else figure.value
    size = sample_size(figure, min(share, 1))
    return (
        Cell(share, Notation.PER_CENT, size) if figure.per_cent else Cell(figure.value, Notation.PLAIN, size)
    )


def read_shares(
    columns: Sequence[Sequence[str]],
    refusal: Refusal,
    per_cent: Sequence[bool] = (),
    against: Sequence[int | None] = (),
) -> Shares:
    """Reads columns of equal length together, since they decide together whether 5 means 5%.

    `per_cent` tells for each column whether its heading says so. `against` has, for each row, the row
    of Other that a likelihood ratio in it is against, if there is one.
    """

    def refuse(where: Flags, cause: str) -> None:
        if where.any():
            column, row = map(int, np.argwhere(where)[0])
            raise refusal(column, row, cause.replace("{}", f"“{columns[column][row]}”"))

    per_cent = per_cent or [False] * len(columns)
    spelled = list(map(spelled_out, columns, per_cent))
    values, forms, sizes, ratios = _read_columns([cells for cells, _ in spelled], refusal)
    plain = forms == Notation.PLAIN
    refuse(plain & (values > 100), "{} is more than 100%. Write a count with its total, as in 120/400.")
    headed = plain & np.array(per_cent)[:, None]
    unsigned = plain & ~headed
    if not (values[headed] > 1).any() and not (forms == Notation.PER_CENT).any():
        doubt = "{} could be a share or per cent: its heading has %, but no figure is above 1. Add % signs."
        refuse(headed & (values > 0) & ~(values[plain] > 1).any(), doubt)
    in_per_cent = _are_per_cent(
        np.where(unsigned, values, 0), int((forms == Notation.PER_CENT).sum()), refuse
    )
    values[plain if in_per_cent else headed] /= 100
    for column in np.flatnonzero(ratios.any(axis=1)).tolist():
        texts = {row: columns[column][row] for row in np.flatnonzero(ratios[column]).tolist()}
        try:
            _fill_in_ratios(texts, against, values[column], sizes[column])
        except RefusedRatio as error:
            raise refusal(column, error.place, str(error)) from None
    remarks = [READ_AS_PER_CENT] * in_per_cent
    if not in_per_cent and (forms == Notation.PER_CENT).any() and (values[unsigned] > 0).any():
        remarks.append("Numbers without a % sign are read as shares: 0.5 is 50%.")
    if (forms == Notation.WORD).any():
        remarks.append("Frequency words stand for the middles of the Human Phenotype Ontology's ranges.")
    middles = dict.fromkeys(middle for _, found in spelled for middle in found)
    remarks += remark_on("A range or a limit counts as its middle: {}.", middles)
    return Shares(values.round(15), sizes, tuple(map(OnReading, remarks)))


def _read_columns(columns: Sequence[Sequence[str]], refusal: Refusal) -> Floats:
    """Each cell's value, notation and sample size, and 1 if it is a likelihood ratio: (4, columns, rows)."""
    read = np.zeros((4, len(columns), len(columns[0]) if columns else 0))
    known: dict[str, tuple[float, ...]] = {}
    for column, cells in enumerate(columns):
        checkpoint()
        lines = "\n".join(cells) + "\n"
        if lines.count("\n") == len(cells) and _PLAIN_COLUMN.fullmatch(lines):  # plain numbers only
            values = np.fromiter(map(float, cells if all(cells) else [c or "nan" for c in cells]), float)
            read[0, column], read[2, column] = values, math.inf
            read[1, column] = np.where(np.isnan(values), Notation.EMPTY, Notation.PLAIN)
            continue
        places = {text: place for place, text in enumerate(dict.fromkeys(cells))}
        for text in places:
            try:
                if text not in known:
                    known[text] = (*read_cell("" if is_ratio(text) else text), is_ratio(text))
            except UnreadableNumber as error:
                raise refusal(column, cells.index(text), str(error)) from None
        read[:, column] = np.array([known[text] for text in places])[list(map(places.__getitem__, cells))].T
    return read


def _fill_in_ratios(
    texts: Mapping[int, str], against: Sequence[int | None], values: Floats, sizes: Floats
) -> None:
    """Writes the shares that these cells of a column stand for, and the share in Other if a pair gives it."""
    groups = defaultdict[int, dict[int, str]](dict)
    for row, text in texts.items():
        groups[base_of(row, against[row] if against else None)][row] = text
    for other, cells in groups.items():
        given = None if np.isnan(values[other]) else Share(values[other], sizes[other])
        shares, base = shares_of_ratios(cells, given)
        for row, share in (shares | {other: base}).items():
            values[row], sizes[row] = share


def _are_per_cent(numbers: Floats, signed: int, refuse: Callable[[Flags, str], None]) -> bool:
    """Whether the plain numbers are per cent rather than shares. Refuses them if they could be either.

    `signed` counts the cells that have a % sign.
    """
    large, small = numbers > 1, (numbers > 0) & (numbers < 1)
    if not large.any():
        if signed > small.sum():
            refuse(numbers == 1, "{} could mean 1% or 100%, as other cells have a % sign. Give it one too.")
        return False
    if small.sum() >= large.sum():
        refuse(large, "{} is above 1, and other cells are shares from 0 to 1. For per cent, add the % sign.")
    if numbers.max() <= _HIGHEST_GRADE:
        refuse(large, "{} could be a grade, a count or per cent. Write it as 3%, 0.03 or 3/100.")
    like_shares = ~large.any(axis=1) & (small.sum(axis=1) > 1)
    refuse(small & like_shares[:, None], "{} could be a share or per cent, as in other columns. Add % signs.")
    return True


def ways_out(heading: str, cells: Sequence[str], others: Sequence[Sequence[str]]) -> str:
    """What to do about a column in which a word was refused. `others` are the columns after it."""
    words = _unreadable_words(cells)
    describes = len(words) == len(set(cells) - {""}) and not any(IMPRECISE.fullmatch(key(w)) for w in words)
    if describes:
        return (
            f'If the column is no finding, leave it out (--leave-out "{heading}"), or make it the column of '
            f'actions (--action "{heading}").'
        )
    words += [w for column in others for w in _unreadable_words(column) if IMPRECISE.fullmatch(key(w))]
    option = code_option(EVERY_COLUMN, dict.fromkeys([*dict.fromkeys(words)][:12], "…%"))
    return f"Or give a figure for every such cell at once: {option} (in the window, under Codes)."


def _unreadable_words(cells: Sequence[str]) -> list[str]:
    words = []
    for cell in dict.fromkeys(cells):
        try:
            read_cell("" if re.search(r"\d", cell) else cell)
        except UnreadableNumber:
            words.append(cell)
    return words
