"""Cells of a knowledge table that stand for a figure without giving it: 30-50%, <5%, 18 (45%), a count."""

import math
import re
from collections.abc import Sequence

from workup.tables.published_figures import COUNT_AND_SHARE

IMPRECISE = re.compile(
    r"((very|fairly|quite|less|most|almost|not) )?((un)?common(ly)?|often|(un)?usual(ly)?|sometimes|seldom"
    r"|rare(ly)?|(a)?typical(ly)?|(in)?frequently|infrequent|occasionally|variable|possible|(un)?likely"
    r"|may occur|maybe|mostly)|almost (always|never)|\+{2,}|\+/?-|±"
)
"""These say how often, but have no agreed figure."""

_NUMBER = r"(\d+(?:[.,]\d+)?)"
_RANGE = re.compile(rf"{_NUMBER} ?%? ?(?:[-‐‑–—−]|to) ?{_NUMBER} ?(%?)")
_LIMIT = re.compile(rf"(<=?|≤|up to|>=?|≥) ?{_NUMBER} ?(%?)", re.I)
_ROUGH = re.compile(rf"(?:[~≈]|about|approx\.?|ca?\.) ?({_NUMBER} ?%?)", re.I)
_CASES_IN_NAME = re.compile(r"\bn ?= ?(\d[\d,]*)\)?$", re.I)


def spelled_out(cells: Sequence[str], in_per_cent: bool) -> tuple[Sequence[str], list[str]]:
    """One column with a figure for each shorthand, and the ranges and limits that became their middles.

    `in_per_cent` tells whether the heading says so. Without that, a range needs its % sign.
    """
    if not "".join(cells).replace("e-", "").encode().translate(None, b"0123456789.%/"):
        return cells, []
    figures, middles = {}, []
    for cell in dict.fromkeys(cells):
        if rough := _ROUGH.fullmatch(cell):
            figures[cell] = rough[1]
        elif (both := COUNT_AND_SHARE.fullmatch(cell)) and ("%" in cell or in_per_cent):
            figures[cell] = f"{_number(both[2]):g}%"
        elif (ends := _ends(cell, in_per_cent)) and ends[0] != ends[1] and max(ends) <= 100:
            figures[cell] = f"{sum(ends) / 2:g}%"
            middles.append(f"{cell} as {figures[cell]}")
    return [figures.get(cell, cell) for cell in cells], middles


def as_figure(cell: str) -> str:
    """The cell itself, unless it is a shorthand."""
    return spelled_out([cell], in_per_cent=False)[0][0]


def _ends(cell: str, in_per_cent: bool) -> tuple[float, float] | None:
    if (span := _RANGE.fullmatch(cell)) and (span[3] or in_per_cent):
        return _number(span[1]), _number(span[2])
    if (limit := _LIMIT.fullmatch(cell)) and (limit[3] or in_per_cent):
        is_lowest, end = limit[1][0] in ">≥", _number(limit[2])
        return (end, 100) if is_lowest else (0, end)
    return None


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def cases_in_name(name: str) -> float:
    """The 40 of "Flu (n = 40)", or infinity."""
    found = _CASES_IN_NAME.search(name)
    return (found and float(found[1].replace(",", ""))) or math.inf


def count_in(cell: str) -> int | None:
    """The 12 of "12" or "about 12"."""
    if cell.isdecimal():
        return int(cell)
    return int(rough[1]) if (rough := _ROUGH.fullmatch(cell)) and rough[1].isdecimal() else None


def as_counts(cells: Sequence[str], totals: Sequence[float]) -> list[str]:
    """Each whole number as a fraction of its row's total."""
    return [
        f"{count}/{total:.0f}" if total < math.inf and (count := count_in(cell)) is not None else cell
        for cell, total in zip(cells, totals, strict=True)
    ]
