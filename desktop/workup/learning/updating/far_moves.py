"""Figures that an update moves further than their own uncertainty allows, through cases without a diagnosis.

No count shows such a move, so the test for conflicts misses it. Either the figure differs in these patients,
or the ill were likelier than the well to get a diagnosis, and the cases cannot tell which.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from workup.evaluation.conflicts.check import LEVEL
from workup.evaluation.conflicts.names import named
from workup.model.arrays import Floats
from workup.model.network import Network
from workup.model.setup import Setup


class FarMove(NamedTuple):
    variable: str
    figure: str
    before: float
    after: float


def far_moves(
    setup: Setup, after: Network, sizes: Mapping[str, Floats], named_already: Collection[str]
) -> list[FarMove]:
    """The surest of each variable, with Bonferroni's correction over all entries."""
    from scipy.special import betainc

    network, found = setup.network, []
    entries = sum(size.size * (network.sizes[name] - 1) for name, size in sizes.items())
    for old in (v for v in network.visible if v.name in sizes and v.name not in named_already):
        if any(network[parent].auxiliary for parent in old.parents):
            continue
        new, size = after[old.name].cpt, sizes[old.name][..., None]
        with np.errstate(invalid="ignore"):  # an exact entry has no distribution, and does not move
            below = betainc(size * old.cpt, size * (1 - old.cpt), new)
        tails = np.nan_to_num(np.where(new > old.cpt, 1 - below, below), nan=1.0)
        tails[new == old.cpt] = 1.0
        *row, state = map(int, np.unravel_index(tails.argmin(), tails.shape))
        if 2 * entries * (tail := float(tails.min())) <= LEVEL:
            figure, state = named(setup, old, state, dict(zip(old.parents, row, strict=True)))
            entry = (*row, state)
            found.append((tail, FarMove(old.name, figure, float(old.cpt[entry]), float(new[entry]))))
    return [move for _, move in sorted(found)]
