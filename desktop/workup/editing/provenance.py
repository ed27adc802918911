"""Keeps true, through an edit, what a model records of its source file, training and validation."""

from dataclasses import replace

import numpy as np

from workup.formats.stored_text import without_accuracy
from workup.model.network import Network
from workup.model.repairs import without_repairs
from workup.model.setup import Setup


def with_true_origin(before: Setup, after: Setup) -> Setup:
    """An edited network is no longer the one in its file, nor the one that its recipe would learn.

    A validation stays, since its fingerprints show that it is out of date.
    """
    old, new = before.network, after.network
    if old is new:
        return after
    old, new = without_repairs(old), without_repairs(new)  # no file or recipe holds the repairs
    same_tables = _same_tables(old, new)
    if after.network_source == before.network_source and not (same_tables and _same_details(old, new)):
        after = replace(after, network_source="")
    if same_tables or _updates(after) != _updates(before):
        return after
    training = after.training and replace(after.training, edited=True, cross_validation=None)
    return replace(after, training=training, caveats=without_accuracy(after.caveats))


def _updates(setup: Setup) -> tuple[str, ...]:
    return setup.training.updates if setup.training else ()


def _same_tables(old: Network, new: Network) -> bool:
    """Variables and states go by position, so that a rename is no change."""

    def shapes(network: Network) -> list[object]:
        place = {variable.name: index for index, variable in enumerate(network)}
        chance = [([place[p] for p in v.parents], v.ranges) for v in network]
        return [*chance, *(([place[p] for p in u.parents], u.table.tobytes()) for u in network.utilities)]

    return shapes(old) == shapes(new) and all(
        a.cpt is b.cpt or np.array_equal(a.cpt, b.cpt) for a, b in zip(old, new, strict=True)
    )


def _same_details(old: Network, new: Network) -> bool:
    """Labels are left out, since a setup file holds them."""
    return all(
        (a.name, a.states, a.position, a.comment, a.unit, a.scale, a.checklist, a.informational_parents)
        == (b.name, b.states, b.position, b.comment, b.unit, b.scale, b.checklist, b.informational_parents)
        and a.entered == b.entered
        and np.array_equal(np.asarray(a.sample_sizes), np.asarray(b.sample_sizes))
        for a, b in zip(old, new, strict=True)
    )
