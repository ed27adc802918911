"""Noisy-MAX gates: each parent and a leak draw a state of the child, which takes the strongest."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod

import numpy as np

from workup.formats.limits import TableAllowance
from workup.model.arrays import Floats
from workup.model.errors import InvalidNetwork
from workup.model.network import ROUNDING_GAP, Variable

EXPANDED_ENTRIES = 4096
"""Larger gates become a chain of auxiliary variables, whose size is linear in the number of parents."""

_EXPANDED_PARENTS = 12
"""One-state parents add axes but no entries."""


def noisy_max(
    child: Variable,
    causes: Sequence[Floats],
    *,
    strongest_first: bool,
    taken: set[str],
    allowance: TableAllowance,
) -> list[Variable]:
    """The auxiliary variables, if any are needed, and then the child with its CPT.

    `child.cpt` is the leak, shaped (child states,). `causes` holds a (parent states, child states) table for
    each parent. `taken` holds every name in the network, and gains those of the auxiliary variables.
    """
    size, parents = len(child.states), child.parents
    leak = _normalised(child.cpt, f"The leak of {child.name}")
    causes = [
        _normalised(cause, f"A row for {parent} in the table of {child.name}")
        for parent, cause in zip(parents, causes, strict=True)
    ]
    shape = [*map(len, causes), size]
    if len(parents) < 2 or (len(parents) <= _EXPANDED_PARENTS and prod(shape) <= EXPANDED_ENTRIES):
        allowance.claim(child.name, shape)
        table = leak
        for cause in causes:
            table = _maximum(table, cause, strongest_first)
        return [replace(child, cpt=table)]

    chain: list[Variable] = []
    for number, (parent, cause) in enumerate(zip(parents, causes, strict=True), start=1):
        before = (chain[-1].name,) if chain else ()
        allowance.claim(child.name, [size] * len(before) + [len(cause), size])
        table = _maximum(np.eye(size) if chain else leak, cause, strongest_first)
        if number == len(parents):
            chain.append(replace(child, parents=(*before, parent), cpt=table))
        else:
            name = _fresh(f"{child.name}~{number}", taken)
            chain.append(Variable(name, child.states, (*before, parent), table, auxiliary=True))
    return chain


def _maximum(so_far: Floats, cause: Floats, strongest_first: bool) -> Floats:
    """The distribution of the maximum of two independent draws, shaped (…, parent states, states).

    `so_far` is (…, states) and `cause` is (parent states, states). It uses only sums of products: differences
    of cumulative sums would round small probabilities to 0, or below it.
    """
    order = slice(None, None, -1 if strongest_first else 1)
    ours, theirs = so_far[..., None, order], cause[:, order]
    ours_weaker = np.zeros_like(ours)
    ours_weaker[..., 1:] = ours.cumsum(axis=-1)[..., :-1]
    table: Floats = ours * theirs.cumsum(axis=-1) + ours_weaker * theirs
    return table[..., order]


def _normalised(rows: Floats, subject: str) -> Floats:
    """Checks and normalises the rows before they are multiplied, which would hide faults in them."""
    if not (rows >= 0).all():
        raise InvalidNetwork(f"{subject} holds a negative number, {rows.min():g}.")
    with np.errstate(over="ignore"):
        sums: Floats = rows.sum(axis=-1, keepdims=True)
    worst = sums.flat[np.abs(sums - 1).argmax()]
    if abs(worst - 1) > ROUNDING_GAP + 1e-12:
        raise InvalidNetwork(f"{subject} adds up to {worst:g}, not 1.")
    return rows / sums


def _fresh(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "~"
    taken.add(name)
    return name
