"""A figure as papers print it: `86%`, `86% (95% CI 83-88)`, `0.86 [0.83, 0.88]`, `43/50 (86%)`."""

import math
import re
from dataclasses import dataclass, field, replace
from statistics import NormalDist

from workup.model.sample_sizes import size_from_interval, size_without_exception
from workup.tables.numbers import UnreadableNumber, parse_number, parse_quantity

CONFIDENCE = r"(?:(?:9\d ?% ?)?\b(?:ci|cri|confidence interval)\b|9\d ?%ci)"
COUNT_AND_SHARE = re.compile(r"(\d+(?:,\d{3})*) ?\((\d*[.,]?\d+) ?%?\)")
"""As in "30 (7.5%)"."""

_NUMBER = r"(?:\d+(?:[.,]\d+)?|\.\d+)"
_INFINITE = r"∞|inf(?:inity|inite)?"
_INTERVAL = re.compile(
    rf"[(\[]? ?(?:{CONFIDENCE}[ :=,]*)?[(\[]?(?P<low>{_NUMBER}) ?%? ?(?:[-‐‑–—−;,~]|to) ?"
    rf"(?P<high>{_NUMBER}|{_INFINITE}) ?%?(?:[ ,;]*{CONFIDENCE})? ?[)\]]*",
    re.I,
)
_FIRST = re.compile(rf"(?P<figure>{_NUMBER} ?%?|{_INFINITE})(?:[;,]? |(?=[(\[±]))(?P<rest>.+)", re.I)
_MARGIN = re.compile(rf"\(?(?:±|\+/-) ?{_NUMBER} ?%?\)?")
_FRACTION = re.compile(r"[(\[]?(\d+)(?: ?/ ?| (?:out )?of )(\d+)[)\]]?")
_CASES = re.compile(r"[;, ]*(?:[(\[]n ?= ?(\d+)[)\]]|\bn ?= ?(\d+))", re.I)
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
    step: float = field(default=0, compare=False)
    """One unit of the last digit shown: 0.1 for 86.0%. It is 0 for a fraction, which is not rounded."""

    def __post_init__(self) -> None:
        if self.interval and not self.interval[0] <= self.value <= self.interval[1]:
            low, high = self.interval
            raise UnreadableNumber(f"{self.value:g} lies outside its own interval, {low:g} to {high:g}.")

    def is_rounded_from(self, share: float, probability: float) -> bool:
        """Whether `share` prints as this figure, whose value on the scale from 0 to 1 is `probability`."""
        step = self.step / 100 if self.per_cent or self.value > probability else self.step
        step = 0.01 if step >= 1 else step  # a spreadsheet shows 1.00 as 1
        # Some papers cut digits off rather than round them.
        above = step - 1e-9 if 0 < step <= 0.01 else step / 2 + 1e-9
        return -step / 2 - 1e-9 <= share - probability <= max(above, 1e-9)


def sample_size(estimate: PublishedFigure, probability: float) -> float:
    """The figure's count, or else the n of a Beta distribution with its interval's width, or else infinity.

    `probability` is the figure's value on the scale from 0 to 1.
    """
    if estimate.cases or not estimate.interval:
        return estimate.cases or math.inf
    if probability in (0, 1):
        low, high = estimate.interval
        whole = 100 if estimate.per_cent or max(estimate.value, 0 if probability else high) > 1 else 1
        return size_without_exception((min(high, whole) - low) / whole, estimate.confidence)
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
    if (cases := _CASES.search(text)) and cases.start():
        if not (size := float(cases[1] or cases[2])):
            raise UnreadableNumber(f"“{cell}” is no share of cases.")
        return replace(parse_estimate(text.replace(cases[0], "", 1)), cases=size)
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
    return replace(figure, per_cent=per_cent, interval=(low, high), confidence=confidence_in(parts["rest"]))


def parse_count(cell: str) -> float:
    """A whole number of cases, in which a comma before three digits can only mark thousands."""
    count = parse_number(
        cell.replace(",", "") if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", cell) else cell.rstrip("%")
    )
    if count % 1 or not 0 <= count < 1e15 or "%" in cell:
        raise UnreadableNumber(f"“{cell}” is not a whole number of cases.")
    return count


def _figure(text: str) -> PublishedFigure:
    if re.fullmatch(_INFINITE, text, re.I):
        return PublishedFigure(math.inf, False)
    value, bound, unit = parse_quantity(text)
    if bound:
        raise UnreadableNumber(f"“{text}” is only a limit. Give the figure itself.")
    if unit not in ("", "%") or value < 0:
        raise UnreadableNumber(f"“{text}” is not a number of 0 or more.")
    decimals = re.search(r"[.,](\d+)", text)
    return PublishedFigure(value, unit == "%", step=10.0 ** -len(decimals[1] if decimals else ""))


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
    readings = [stated.value / 100, *[stated.value] * (not stated.per_cent)]
    if not any(stated.is_rounded_from(part / whole, reading) for reading in readings):
        raise UnreadableNumber(
            f"In “{cell}”, the fraction comes to {share:.3g}%, which is not the figure given."
        )
    return PublishedFigure(share, True, cases=whole)
