"""A figure as papers print it: `86%`, `86% (95% CI 83-88)`, `0.86 [0.83, 0.88]`, `43/50 (86%)`."""

import math
import re
from dataclasses import dataclass, field
from statistics import NormalDist

from workup.model.sample_sizes import size_from_interval
from workup.tables.numbers import UnreadableNumber, parse_number, parse_quantity

CONFIDENCE = r"(?:(?:9\d ?% ?)?\b(?:ci|cri|confidence interval)\b|9\d ?%ci)"

_NUMBER = r"(?:\d+(?:[.,]\d+)?|\.\d+)"
_INFINITE = r"∞|inf(?:inity|inite)?"
_INTERVAL = re.compile(
    rf"[(\[]? ?(?:{CONFIDENCE}[ :=,]*)?[(\[]?(?P<low>{_NUMBER}) ?%? ?(?:[-‐‑–—−;,~]|to) ?"
    rf"(?P<high>{_NUMBER}|{_INFINITE}) ?%?(?:[ ,;]*{CONFIDENCE})? ?[)\]]*",
    re.I,
)
_FIRST = re.compile(rf"(?P<figure>{_NUMBER} ?%?|{_INFINITE})(?:[;,]? |(?=[(\[±]))(?P<rest>.+)", re.I)
_MARGIN = re.compile(rf"\(?(?:±|\+/-) ?{_NUMBER} ?%?\)?")
_FRACTION = re.compile(r"[(\[]?(\d+) ?/ ?(\d+)[)\]]?")
_FOOTNOTES = re.compile(r" ?[*†‡§]+")


@dataclass(frozen=True)
class PublishedFigure:
    value: float
    """As it is shown: 86 for 86%."""
    per_cent: bool
    interval: tuple[float, float] | None = None
    """On the scale of `value`."""
    cases: float | None = field(default=None, compare=False)
    """The 50 of 43/50."""
    confidence: float | None = field(default=None, compare=False)
    """The interval's level, if it is stated."""

    def __post_init__(self) -> None:
        if self.interval and not self.interval[0] <= self.value <= self.interval[1]:
            low, high = self.interval
            raise UnreadableNumber(f"{self.value:g} lies outside its own interval, {low:g} to {high:g}.")


def sample_size(estimate: PublishedFigure, probability: float) -> float:
    """The figure's count, or else the n of a Beta distribution with its interval's width, or else infinity.

    `probability` is the figure's value on the scale from 0 to 1.
    """
    if estimate.cases or not (estimate.interval and 0 < probability < 1):
        return estimate.cases or math.inf
    low, high = (end / estimate.value * probability for end in estimate.interval)
    at_95, stated = (NormalDist().inv_cdf((1 + level) / 2) for level in (0.95, estimate.confidence or 0.95))
    return size_from_interval(probability, low, min(high, 1)) * (stated / at_95) ** 2


def confidence_in(text: str) -> float | None:
    stated = re.search(r"(?<![-–\d.,])(9\d) ?% ?(?:ci|cri|confidence)\b", text, re.I)
    return int(stated[1]) / 100 if stated else None


def is_interval(cell: str) -> bool:
    """Whether it is an interval with no figure before it."""
    return bool(_INTERVAL.fullmatch(cell)) and not re.fullmatch(r"\d+,\d+ ?%?", cell)


def parse_estimate(cell: str) -> PublishedFigure:
    text = _FOOTNOTES.sub("", cell).replace("·", ".")
    if fraction := _FRACTION.search(text):
        return _with_fraction(cell, fraction)
    if is_interval(text):
        raise UnreadableNumber(
            f"“{cell}” is a range. Give one figure, with any interval in brackets after it."
        )
    if not (parts := _FIRST.fullmatch(text)) or parts["rest"] == "%":
        return _figure(cell if text == cell else text)
    figure = _figure(parts["figure"].strip())
    if _MARGIN.fullmatch(parts["rest"]):
        return figure
    if not (ends := _INTERVAL.fullmatch(parts["rest"])):
        raise UnreadableNumber(f"“{cell}” is neither a figure nor one with its interval, as in 86% (83-88).")
    low, high = _figure(ends["low"]).value, _figure(ends["high"]).value
    if figure.per_cent and high <= 1 < figure.value:
        low, high = round(100 * low, 12), round(100 * high, 12)
    per_cent = figure.per_cent or "%" in re.sub(CONFIDENCE, "", text, flags=re.I)
    return PublishedFigure(figure.value, per_cent, (low, high), confidence=confidence_in(parts["rest"]))


def _figure(text: str) -> PublishedFigure:
    if re.fullmatch(_INFINITE, text, re.I):
        return PublishedFigure(math.inf, False)
    value, bound, unit = parse_quantity(text)
    if bound:
        raise UnreadableNumber(f"“{text}” is only a limit. Give the figure itself.")
    if unit not in ("", "%") or value < 0:
        raise UnreadableNumber(f"“{text}” is not a number of 0 or more.")
    return PublishedFigure(value, unit == "%")


def _with_fraction(cell: str, fraction: re.Match[str]) -> PublishedFigure:
    """Reads a fraction like 43/50. A figure printed beside it must agree with it."""
    part, whole = map(parse_number, fraction.groups())
    if part > whole or not whole:
        raise UnreadableNumber(f"“{cell}” is no share of cases.")
    share = 100 * part / whole
    rest = fraction.string.replace(fraction[0], "", 1).strip(" ,;=")
    if not rest or is_interval(rest):
        return PublishedFigure(share, True, cases=whole)
    stated = parse_estimate(rest[1:-1] if rest[0] in "([" else rest)
    if min(abs(share - stated.value), abs(share - 100 * stated.value)) > 1:
        raise UnreadableNumber(
            f"In “{cell}”, the fraction comes to {share:.3g}%, which is not the figure given."
        )
    return PublishedFigure(share, True, cases=whole)
