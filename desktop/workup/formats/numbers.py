"""Numbers as people type them."""

import math
import re

from workup.model.arrays import significant
from workup.model.errors import WorkupError

_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?", re.ASCII)
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}", re.ASCII)


class UnreadableNumber(WorkupError):
    """Text that is no number, or could be two different ones."""


def parse_number(text: str) -> float:
    """Takes a decimal point or a decimal comma, and refuses to guess at "1,250"."""
    typed = text.strip().replace("−", "-")
    if _THOUSANDS_OR_DECIMALS.fullmatch(typed):
        whole, decimal = typed.replace(",", ""), typed.replace(",", ".")
        raise UnreadableNumber(f"“{typed}” could mean {whole} or {decimal}. Write it one of those two ways.")
    if not _NUMBER.fullmatch(typed) or not math.isfinite(value := float(typed.replace(",", "."))):
        raise UnreadableNumber(f"“{typed}” is not a number." if typed else "A number is missing.")
    return value


def parse_percentage(text: str) -> float:
    """For a field that is labelled in per cent: "60" and "60%" both give 0.6."""
    return share_of(parse_number(text.strip().removesuffix("%")))


def share_of(per_cent: float) -> float:
    """Rounded, so that 7% gives exactly 0.07."""
    return significant(per_cent / 100, 14)
