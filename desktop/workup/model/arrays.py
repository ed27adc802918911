"""Names for the kinds of array that the engine passes around."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

ALMOST_ONE = float(np.nextafter(1.0, 0.0))

_Entry = TypeVar("_Entry", bound=np.generic)


def share(part: Floats | float, rest: Floats | float) -> Floats:
    """part / (part + rest), kept below 1 while any rest is left: only what is certain may read as 100%."""
    total = np.asarray(part + rest, dtype=float)
    ratio = np.divide(part, total, out=np.zeros_like(total), where=total > 0)
    return np.asarray(np.where(np.asarray(rest) > 0, np.minimum(ratio, ALMOST_ONE), ratio))


def pick(values: NDArray[_Entry], places: Indices) -> NDArray[_Entry]:
    """Along the last axis. The places must be in range: "wrap" is only there to spare numpy the check."""
    return values.take(places, axis=-1, mode="wrap")
