"""Cut-offs of one test: reading `CRP >10 mg/L`, and turning the rates at several into ranges of values."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from workup.learning.accuracies.figures import GIVE_SIZES, Rates
from workup.model.labels import first_few
from workup.model.ranges import Range, just_above
from workup.model.sample_sizes import Rows
from workup.tables.numbers import parse_number
from workup.tables.table import InvalidTable
from workup.tables.units import is_unit, split_unit, unit_key

CUT_OFF = r"cut[- ]?(?:offs?|points?)|thresholds?"
MARKS = "*†‡§ "
"""Of footnotes and bold type, around a name."""

_SIGNS = {
    "≥": r"≥|⩾|≧|> ?=|=>|>/=|\bgt?e\b|\bat least|\b(?:greater|more) than or equal to",
    "≤": r"≤|⩽|≦|< ?=|=<|</=|\blt?e\b|\bat most|\bup to|\bless than or equal to",
    ">": r">|\bgt\b|\babove|\bover|\b(?:greater|more|higher) than",
    "<": r"<|\blt\b|\bbelow|\bunder|\b(?:less|lower|fewer) than",
}
_SIGNS_AFTER = {
    "≥": r"\+|(?:or|and) (?:more|above|over|higher|greater)",
    "≤": r"or (?:less|below|lower|fewer)",
}
_AFTER = "|".join(_SIGNS_AFTER.values())
_UNIT = (
    r"[x×] ?10[^\s()]+|mm ?hg|(?!(?:at|and|or|in|on|with|for|of|by|plus|after)\b)"
    r"(?:(?:° ?)?[^\W\d_]|[%/°])[^\s(),;\]]*(?: [FD][ED]U\b)?"
)
_PARTS = re.compile(
    rf"(?P<test>.*?)(?:^|(?<=[\s(\[,:=])|(?=[<>≤≥⩾⩽≧≦]))"
    rf"(?:(?P<word>(?:at )?(?:a )?(?:{CUT_OFF}))(?: value)?(?: of)?[ :=]*?|at )?"
    rf"(?P<sign>{'|'.join(_SIGNS.values())})? ?(?P<titre>1 ?: ?)?"
    r"(?P<number>[-−]?(?:\d+(?:[.,·]\d+)*|\.\d+))(?!\d|[-–:.,]\d)"
    rf" ?(?P<unit>{_UNIT})??(?: ?(?P<after>{_AFTER}))?(?P<rest>$|[\s(),;\]].*)",
    re.I,
)
_UNIT_FIRST = re.compile(rf" ?[(\[]?(?P<unit>{_UNIT})[)\]]?(?: (?P<after>{_AFTER}))?(?P<rest>.*)", re.I)
_MEASURE = re.compile(r".*/.+|%|[mc]m|mm ?hg|kpa|° ?[cf]|points?|bpm|years?", re.I)
"""Units of a result, unlike the hours and doses in "Troponin 3 h" and "Dexamethasone 1 mg"."""


@dataclass(frozen=True)
class CutOff:
    value: float
    sign: str
    """`>`, `≥`, `<` or `≤`: the values that count as positive. Empty if the table does not say."""
    unit: str = field(default="", compare=False)
    is_titre: bool = field(default=False, compare=False)

    @property
    def boundary(self) -> float:
        """The lowest value of the range above it."""
        return just_above(self.value) if self.sign in (">", "≤") else self.value

    def __str__(self) -> str:
        return f"{self.sign}{'1:' * self.is_titre}{self.value:.12g}"


@dataclass(frozen=True)
class NamedCutOff:
    """The parts of "Troponin >14 ng/L at 3 h"."""

    test: str
    cut_off: CutOff
    qualifier: str
    """What follows the cut-off: "at 3 h"."""


def cut_off_in(text: str, alone: bool = False) -> NamedCutOff | None:
    """The first cut-off in a test's name. Under a heading such as Cut-off, a number `alone` is one too.

    Elsewhere it takes a sign, the word or a unit of measurement, since "CA 125" is a name.
    """
    text, start = text.replace("_", " ").strip(MARKS), 0
    while parts := _PARTS.fullmatch(text, start):
        unit, after, rest = parts["unit"] or "", parts["after"] or "", parts["rest"]
        if not (unit or after) and (later := _UNIT_FIRST.fullmatch(rest)):
            is_bracketed = rest.lstrip()[0] in "(["
            if not is_bracketed or _is_measure(later["unit"]):
                unit, after, rest = later["unit"], later["after"] or "", later["rest"]
        sign = _sign(parts["sign"] or "", _SIGNS) or _sign(after, _SIGNS_AFTER)
        test, named_unit = split_unit(text[: parts.end("test")].rstrip(" ([,:="))
        if sign or parts["word"] or parts["titre"] or _is_measure(unit) or (alone and not test):
            if not test and re.match(r" \w", rest) and not _is_measure(unit):  # "≥3 Centor criteria"
                test, unit, rest = f"{unit}{rest}".strip(), "", ""
            # No cut-off is given to three decimals that end in 00, so this comma marks thousands.
            value = parse_number(re.sub(r"^([1-9]\d*),(\d00)$", r"\1\2", parts["number"]).replace("·", "."))
            cut_off = CutOff(value, sign, unit or named_unit, bool(parts["titre"]))
            return NamedCutOff(test, cut_off, rest.strip(" ()[],;"))
        start = parts.end("number")
    return None


def _is_measure(unit: str) -> bool:
    return is_unit(unit) and bool(_MEASURE.fullmatch(unit))


def _sign(text: str, signs: Mapping[str, str]) -> str:
    return next((sign for sign, pattern in signs.items() if re.fullmatch(pattern, text, re.I)), "")


def shared_unit(name: str, cut_offs: Sequence[CutOff]) -> str:
    units = list({unit_key(one.unit): one.unit for one in cut_offs if one.unit}.values())
    if len(units) > 1:
        raise InvalidTable(f"The cut-offs of “{name}” are in {' and '.join(units)}. Give them in one unit.")
    return units[0] if units else ""


def in_ranges(name: str, figures: Mapping[CutOff, Rates], remarks: list[str]) -> tuple[list[Range], Rows]:
    """The ranges between the cut-offs, and each one's share of the cases with and without the condition.

    The rates at a cut-off give each group's cumulative distribution there, and the shares are its steps.
    """
    points = sorted(_with_signs(name, figures, remarks), key=lambda point: point[0].boundary)
    cut_offs = [cut_off for cut_off, _ in points]
    below = np.array([rates.rows[0][:, int(cut_off.sign in ">≥")] for cut_off, rates in points]).T
    sizes = np.min([rates.sizes for _, rates in points], axis=0)
    for (lower, first), (upper, second) in pairwise(points):
        _require_nested(name, (lower, upper), (first, second))
    shares = np.diff(below, prepend=0, append=1).round(12) + 0.0
    for group, place in np.argwhere(shares[:, 1:-1] <= 0):
        lower, upper = cut_offs[place : place + 2]
        measure = ("sensitivity", "specificity")[group]
        if shares[group, place + 1] < 0:
            rates = [f"{100 * one.values[group]:.4g}% at {at}" for at, one in points[place : place + 2]]
            raise InvalidTable(
                f"The {measure} of “{name}” is {' and '.join(rates)}, which no one set of cases can give: "
                "a stricter cut-off never finds more positives. Check these figures and their signs."
            )
        if math.isinf(sizes[group]) and 0 < below[group, place] < 1 and shares[:, place + 1].any():
            raise InvalidTable(
                f"“{name}” has the same {measure} at {lower} and {upper}, so a value between them would be "
                f"taken as proof. Leave one of them out. Or: {GIVE_SIZES}"
            )
    # A range that no case falls in would be an impossible result, so it joins its neighbour.
    filled = np.flatnonzero(shares.any(axis=0))
    if len(filled) < 2:
        raise InvalidTable(f"No cut-off of “{name}” divides the cases. Check its figures.")
    ends = [-math.inf, *(cut_offs[place - 1].boundary for place in filled[1:]), math.inf]
    remarks.append(
        f"The cut-offs {first_few([str(one) for one in cut_offs])} of “{name}” make one test with "
        f"{len(filled)} ranges. Enter its measured value"
        + (", a titre of 1:160 as 160." if any(one.is_titre for one in cut_offs) else ".")
    )
    return [Range(*pair) for pair in pairwise(ends)], (shares[:, filled], sizes)


def _with_signs(name: str, figures: Mapping[CutOff, Rates], remarks: list[str]) -> list[tuple[CutOff, Rates]]:
    """A cut-off with no sign takes that of the others, or else the one that the figures imply."""
    signs = {one.sign for one in figures} - {""}
    if len(signs) > 1 and not all(one.sign for one in figures):
        raise InvalidTable(f"Some cut-offs of “{name}” have no sign. Write <, ≤, > or ≥ before each.")
    if not signs:
        lowest, highest = (figures[end(figures, key=lambda one: one.value)].values for end in (min, max))
        high_is_positive = lowest[0] - lowest[1] >= highest[0] - highest[1]
        signs = {"≥" if high_is_positive else "≤"}
        remarks.append(
            f"The cut-offs of “{name}” have no sign. Going by their figures, a value at or "
            f"{'above' if high_is_positive else 'below'} each is taken as positive."
        )
    return [(replace(one, sign=one.sign or min(signs)), rates) for one, rates in figures.items()]


def _require_nested(name: str, cut_offs: tuple[CutOff, CutOff], rates: tuple[Rates, Rates]) -> None:
    (lower, upper), (first, second) = cut_offs, rates
    if lower.boundary == upper.boundary:
        raise InvalidTable(f"{lower} and {upper} are the same cut-off of “{name}”. Keep one of them.")
    if first.counted and second.counted and first.sizes != second.sizes:
        raise InvalidTable(
            f"The cut-offs of “{name}” count different cases: {first.sizes[0]:g} with the condition and "
            f"{first.sizes[1]:g} without at {lower}, but {second.sizes[0]:g} and {second.sizes[1]:g} at "
            f"{upper}. Check the counts, or keep one cut-off."
        )
