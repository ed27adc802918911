"""Settings as people read them: as they were typed, or rounded where they were computed."""

import math

import numpy as np

from workup.model.arrays import significant

_TYPED_DIGITS = 6
"""A figure with more significant digits than this was computed, as a threshold is from two costs."""
_COMPUTED_DIGITS = 4


def without_exponent(value: float) -> str:
    return np.format_float_positional(significant(value, 12) + 0.0, trim="-")


def setting(value: float, decimals: int = 0) -> str:
    """A computed one gets four significant digits, and at least these `decimals`."""
    short = significant(value, 12) in (significant(value, _TYPED_DIGITS), round(value, 2))
    if short or not math.isfinite(value):
        return without_exponent(value)
    return without_exponent(round(value, max(decimals, _decimals_for(value, _COMPUTED_DIGITS))))


def in_per_cent(level: float) -> str:
    """A threshold or level, without its sign. Near 100 it keeps two digits of what is left."""
    rest = 100 * (1 - level)
    return setting(100 * level, _decimals_for(rest, 2) if rest > 0 else 0)


def _decimals_for(value: float, digits: int) -> int:
    return digits - 1 - math.floor(math.log10(abs(value)))
