"""Cells that give a likelihood ratio against the diagnosis "Other": `LR 3.4`, or `LR+ 3.4, LR− 0.72`."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from workup.learning.likelihood_ratios import log_variance, rates_of_ratios
from workup.model.arrays import significant
from workup.tables.numbers import UnreadableNumber
from workup.tables.published_figures import PublishedFigure, parse_estimate
from workup.tables.table import key

OTHER = "Other"

_OTHER = re.compile(
    r"(all |any )?others?( (causes?|conditions?|diagnos[ie]s|diseases?|faults?))?|none of (these|the above)"
    r"|(something|anything|everything) else"
)
_NAME = re.compile(r"[+−–-]?(?<![a-z])[pn]?lr(?![a-z])(?:[+−–-](?![\d.]))?", re.I)
_LEEWAY = 0.1
"""How far an LR− may be from what the LR+ and the share in Other give, since all three are rounded."""


class Ratios(NamedTuple):
    positive: PublishedFigure | None
    negative: PublishedFigure | None


class Share(NamedTuple):
    value: float
    size: float = math.inf
    """The sample size behind it."""


class RefusedRatio(UnreadableNumber):
    def __init__(self, place: int, cause: str) -> None:
        super().__init__(cause)
        self.place = place


class NoBase(RefusedRatio):
    """The ratio waits for the finding's share in Other."""


def other_among(diagnoses: Sequence[str]) -> int | None:
    """The index of the diagnosis that stands for all that are not listed."""
    return next((place for place, name in enumerate(diagnoses) if _OTHER.fullmatch(key(name))), None)


def is_ratio(text: str) -> bool:
    return bool(_NAME.match(text))


def base_of(place: int, other: int | None) -> int:
    """The place of Other, for a ratio at `place`."""
    if other is None:
        raise RefusedRatio(
            place,
            f"A likelihood ratio needs the finding's share in a diagnosis called {OTHER}. Add that first.",
        )
    if other == place:
        raise RefusedRatio(place, "Give a share: it is what the likelihood ratios are against.")
    return other


def read_ratios(text: str) -> Ratios:
    """A ratio with no sign is that of the finding being present."""
    found: dict[bool, PublishedFigure] = {}
    for name, figure in zip(_NAME.findall(text), _NAME.split(text)[1:], strict=True):
        is_negative, figure = bool(re.search("[−–n-]", name, re.I)), figure.strip(" =:,;/")
        if is_negative in found or not figure or figure[0] in "-−–" or "/" in figure:
            raise UnreadableNumber(f"Write “{text}” like LR 3.4, or like LR+ 3.4, LR− 0.72.")
        found[is_negative] = parse_estimate(figure)
        if found[is_negative].per_cent:
            raise UnreadableNumber(f"In “{text}”: a likelihood ratio is no percentage.")
    return Ratios(found.get(False), found.get(True))


def shares_of_ratios(texts: Mapping[int, str], other: Share | None) -> tuple[dict[int, Share], Share]:
    """The share that each ratio of one finding stands for, and the finding's share in Other.

    If `other` is None, it is worked out from a pair of ratios.
    """
    ratios, shares = {}, {}
    for place, text in texts.items():
        try:
            ratios[place] = positive, negative = read_ratios(text)
            if other is None and positive and negative:
                (value, specificity), sizes = rates_of_ratios(positive, negative)
                shares[place], other = Share(value, sizes[0]), Share(round(1 - specificity, 15), sizes[1])
        except UnreadableNumber as error:
            raise RefusedRatio(place, str(error)) from None
    for place in (place for place in texts if place not in shares):
        if other is None:
            advice = "Give that, or both ratios: LR+ 3.4, LR− 0.72."
            raise NoBase(place, f"“{texts[place]}” needs the finding's share in {OTHER}. {advice}")
        try:
            shares[place] = _share(texts[place], ratios[place], other)
        except UnreadableNumber as error:
            raise RefusedRatio(place, str(error)) from None
    assert other is not None
    return shares, other


def _share(text: str, ratios: Ratios, other: Share) -> Share:
    positive, negative = ratios
    ratio, base = (positive, other.value) if positive else (negative, 1 - other.value)
    assert ratio is not None
    in_other = f"{100 * other.value:.4g}% in {OTHER}"
    if base <= 0:
        raise UnreadableNumber(f"“{text}” cannot be taken against {in_other}. Give the share itself.")
    if (scaled := round(ratio.value * base, 15)) > 1:
        share = f"{100 * (scaled if positive else 1 - scaled):.4g}%"
        raise UnreadableNumber(
            f"“{text}” against {in_other} would be a share of {share}. Its limit is {1 / base:.3g}."
        )
    if positive and negative:
        implied = (1 - scaled) / (1 - base) if base < 1 else math.inf
        if abs(implied - negative.value) > max(_LEEWAY * negative.value, min(negative.step, _LEEWAY)):
            raise UnreadableNumber(
                f"Against {in_other}, an LR+ of {positive.value:g} goes with an LR− of {implied:.2g}, not "
                f"{negative.value:g}. Give one ratio alone, or leave {OTHER} empty."
            )
    return Share(scaled if positive else 1 - scaled, _size(log_variance(ratio), scaled, base, other.size))


def _size(variance: float, share: float, base: float, base_size: float) -> float:
    """The sample size of a share, given the variance of its log ratio to `base`.

    By the delta method, a log ratio's variance is the sum of (1 − p) / (p n) over its two groups.
    """
    if not variance or not 0 < share < 1:
        return math.inf
    left = variance - (1 - base) / (base * base_size)
    return significant((1 - share) / (share * (left if left > 0 else variance)), 4)
