"""Names for the kinds of array that the engine passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

ALMOST_ONE = float(np.nextafter(1.0, 0.0))


def share(part: Floats | float, rest: Floats | float) -> Floats:
    """part / (part + rest), kept below 1 while any rest is left: only what is certain may read as 100%."""
    total = np.asarray(part + rest, dtype=float)
    ratio = np.divide(part, total, out=np.zeros_like(total), where=total > 0)
    return np.asarray(np.where(np.asarray(rest) > 0, np.minimum(ratio, ALMOST_ONE), ratio))
