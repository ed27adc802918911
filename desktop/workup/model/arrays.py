"""Names for the kinds of array that the engine passes around."""

import math
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

ALMOST_ONE = float(np.nextafter(1.0, 0.0))
LEAST_POSSIBLE = 1e-200
"""A diagnosis below this counts as impossible, since its ratios could underflow."""

_ONE_THREAD = 250_000
"""Multiplications in the largest product for which BLAS starts no threads."""
_Entry = TypeVar("_Entry", bound=np.generic)


def divided(part: Floats, whole: Floats | Indices) -> Floats:
    """0 where `whole` is."""
    return np.divide(part, whole, out=np.zeros_like(part), where=whole > 0)


def log_or_zero(values: Floats) -> Floats:
    """For sums in which 0 × log 0 counts as 0."""
    return np.log(values, out=np.zeros_like(values), where=values > 0)


def share(part: Floats | float, rest: Floats | float) -> Floats:
    """part / (part + rest), kept below 1 while any rest is left: only what is certain may read as 100%."""
    total = np.asarray(part + rest, dtype=float)
    ratio = np.divide(part, total, out=np.zeros_like(total), where=total > 0)
    return np.asarray(np.where(np.asarray(rest) > 0, np.minimum(ratio, ALMOST_ONE), ratio))


def share_of(masses: Floats, index: int) -> float:
    return float(share(masses[index], np.delete(masses, index).sum()))


def pick(values: NDArray[_Entry], places: Indices) -> NDArray[_Entry]:
    """`take` along the last axis. Indices must be in range: "wrap" only skips the bounds check."""
    return values.take(places, axis=-1, mode="wrap")


def thin_product(matrix: Floats, columns: Floats) -> Floats:
    """`matrix` times `columns`, shaped (n, …), in parts. BLAS's own threads would spin and slow ours."""
    flat = columns.reshape(len(columns), -1)
    product, step = np.empty((len(matrix), flat.shape[1])), max(_ONE_THREAD // matrix.size, 64)
    for start in range(0, flat.shape[1], step):
        product[:, start : start + step] = matrix @ flat[:, start : start + step]
    return product.reshape(len(matrix), *columns.shape[1:])


def significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def log_odds(probability: float) -> float:
    within = min(max(probability, 1e-300), ALMOST_ONE)
    return math.log(within) - math.log1p(-within)
