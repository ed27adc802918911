"""A variable's checklist, scale and sample sizes, to and from their keys in setups and case files."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from workup.formats.case_schema import VariableSpec
from workup.formats.setup_schema import AdjustedCutOffSpec, BoundsSpec, DisplaySpec, ItemSpec, OtherUnitSpec
from workup.model.arrays import Floats
from workup.model.checklist import Item
from workup.model.errors import InvalidNetwork
from workup.model.labels import tidy
from workup.model.network import Network, Variable
from workup.model.ranges import AdjustedCutOff, Bounds, OtherUnit, Scale

Sizes = float | tuple[float, ...]
"""Sample sizes as files hold them: one n for all rows of a table, or a flat list with one for each row."""


def items_from_spec(spec: Mapping[str, float | ItemSpec]) -> tuple[Item, ...]:
    """A checklist, which files hold as each item's name with its points."""
    return tuple(
        Item(name, one.points, one.label, one.one_of) if isinstance(one, ItemSpec) else Item(name, one)
        for name, one in spec.items()
    )


def spec_from_items(items: Sequence[Item]) -> dict[str, float | ItemSpec]:
    """Writes all items in one form, since TOML puts numbers before tables and would change their order."""
    labelled = any(item.one_of or item.label != tidy(item.name) for item in items)
    return {
        item.name: ItemSpec(item.points, item.label, item.one_of) if labelled else item.points
        for item in items
    }


def scale_from_keys(keys: DisplaySpec | VariableSpec, otherwise: Scale) -> Scale:
    """What the keys leave out is taken from `otherwise`."""
    units = tuple(
        OtherUnit(name, one.factor, one.offset) if isinstance(one, OtherUnitSpec) else OtherUnit(name, one)
        for name, one in keys.other_units.items()
    )
    adjusted = keys.adjusted_cut_off
    return Scale(
        units or otherwise.other_units,
        _bounds(keys.plausible) if keys.plausible else otherwise.plausible,
        _bounds(keys.usual) if keys.usual else otherwise.usual,
        AdjustedCutOff(adjusted.by, adjusted.times) if adjusted else otherwise.adjusted_cut_off,
    )


def keys_from_scale(scale: Scale) -> dict[str, Any]:
    units = {
        name: OtherUnitSpec(factor, offset) if offset else factor
        for name, factor, offset in scale.other_units
    }
    return {
        "other_units": units,
        "plausible": _spec(scale.plausible),
        "usual": _spec(scale.usual),
        "adjusted_cut_off": AdjustedCutOffSpec(*scale.adjusted_cut_off) if scale.adjusted_cut_off else None,
    }


def shaped(name: str, sizes: float | Sequence[float], rows: tuple[int, ...]) -> Floats:
    """One number as a 0-d array, or a flat list in the shape `rows`, the last parent changing fastest."""
    values = np.array(sizes, dtype=float)
    if values.ndim and values.size != np.prod(rows):
        raise InvalidNetwork(
            f"{name} needs one sample size, or one for each row of its table, which has "
            f"{np.prod(rows, dtype=int)}. {values.size} were given."
        )
    return values.reshape(rows) if values.ndim else values


def with_sizes(network: Network, sizes: Mapping[str, Sizes]) -> Network:
    for name in sizes:
        if network[name].decision:
            raise InvalidNetwork(f"{name} is a decision, which has no probabilities and so no sample size.")
    return network.with_variables(
        replace(network[name], sample_sizes=shaped(name, given, network[name].cpt.shape[:-1]))
        for name, given in sizes.items()
    )


def sizes_beyond(network: Network, source: Network | None) -> dict[str, Sizes]:
    """The sample sizes of `network` that differ from those of `source`, for a setup's `[sample_sizes]`."""

    def sizes(variable: Variable | None) -> Floats:
        return (
            np.array(np.inf) if variable is None or variable.sample_sizes is None else variable.sample_sizes
        )

    held = {variable.name: variable for variable in source or ()}
    return {
        one.name: _written(one)
        for one in network
        if not np.array_equal(sizes(one), sizes(held.get(one.name)))
    }


def _bounds(spec: BoundsSpec) -> Bounds:
    return Bounds(-math.inf if spec.low is None else spec.low, math.inf if spec.to is None else spec.to)


def _spec(bounds: Bounds) -> BoundsSpec | None:
    return (
        None if bounds == Bounds() else BoundsSpec(*(end if math.isfinite(end) else None for end in bounds))
    )


def _written(variable: Variable) -> Sizes:
    sizes = np.ravel(np.inf if variable.sample_sizes is None else variable.sample_sizes)
    distinct = sizes[:1] if (sizes == sizes[0]).all() else sizes
    written = [int(n) if n.is_integer() and n < 1e15 else n for n in distinct.tolist()]
    return written[0] if len(written) == 1 else tuple(written)
