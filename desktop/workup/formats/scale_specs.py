"""Other units and limits, between their keys in files and a `Scale`."""

import math
from typing import Any

from workup.formats.case_schema import VariableSpec
from workup.formats.setup_schema import BoundsSpec, DisplaySpec, OtherUnitSpec
from workup.model.scales import Bounds, OtherUnit, Scale


def scale_from_keys(keys: DisplaySpec | VariableSpec, otherwise: Scale) -> Scale:
    """What the keys leave out is taken from `otherwise`."""
    units = tuple(
        OtherUnit(name, one.factor, one.offset) if isinstance(one, OtherUnitSpec) else OtherUnit(name, one)
        for name, one in keys.other_units.items()
    )
    return Scale(
        units or otherwise.other_units,
        _bounds(keys.plausible) if keys.plausible else otherwise.plausible,
        _bounds(keys.usual) if keys.usual else otherwise.usual,
    )


def keys_from_scale(scale: Scale) -> dict[str, Any]:
    units = {
        name: OtherUnitSpec(factor, offset) if offset else factor
        for name, factor, offset in scale.other_units
    }
    return {"other_units": units, "plausible": _spec(scale.plausible), "usual": _spec(scale.usual)}


def _bounds(spec: BoundsSpec) -> Bounds:
    return Bounds(-math.inf if spec.low is None else spec.low, math.inf if spec.to is None else spec.to)


def _spec(bounds: Bounds) -> BoundsSpec | None:
    return (
        None if bounds == Bounds() else BoundsSpec(*(end if math.isfinite(end) else None for end in bounds))
    )
