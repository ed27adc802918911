"""Takes floating-point noise out of a model's numbers, so that 1 − 0.92 is written as 0.08.

It is no rounding: a number that is not within noise of a short decimal keeps every bit.
"""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar, cast
from weakref import WeakSet

import numpy as np

from workup.model.arrays import Floats
from workup.model.network import Network, Variable
from workup.model.setup import Setup
from workup.model.validation_records import still_validated

_DIGITS = 12
_NOISE = 2e-15
"""A few steps between floats at 1, which is what a subtraction from 1 leaves, however small its result."""
_MOST_RELATIVE = 1e-9
"""Keeps the digits of a probability that is itself hardly larger than the noise."""

_Value = TypeVar("_Value")
_clean_networks: WeakSet[Network] = WeakSet()


def denoised_table(table: Floats) -> Floats:
    """The same array if it has no noise. A second pass changes nothing.

    >>> denoised_table(np.array([1 - 0.92, 1 / 3, 1.2345e-20, 110 * 1.1])).tolist()
    [0.08, 0.3333333333333333, 1.2345e-20, 121.0]
    """
    size = np.abs(table)
    above_one = np.maximum(size, 1.0) if size.max(initial=0) > 1 else 1.0
    scale = 10.0 ** np.maximum(_DIGITS - np.ceil(np.log10(above_one)), 0)
    with np.errstate(invalid="ignore"):  # an exact row has an infinite sample size
        short = np.rint(table * scale) / scale
        gap = np.abs(short - table)
        noisy = (gap > 0) & (gap <= _NOISE * above_one) & (gap <= _MOST_RELATIVE * size)
    return np.where(noisy, short, table) if noisy.any() else table


def denoised(value: _Value) -> _Value:
    """A number, or the numbers in tuples, mappings and dataclasses.

    Not for ranges: the float just above an end is what says that the end is included.
    """
    clean: Any = value
    if isinstance(value, str | int):
        return cast(_Value, value)
    if isinstance(value, float):
        clean = value if value.is_integer() else float(denoised_table(np.array(value)))
    elif isinstance(value, tuple):
        clean = tuple(map(denoised, value))
    elif isinstance(value, Mapping):
        clean = {key: denoised(inner) for key, inner in value.items()}
    elif is_dataclass(value) and not isinstance(value, type):
        parts = {one.name: denoised(getattr(value, one.name)) for one in fields(value)}
        same = all(part == getattr(value, name) for name, part in parts.items())
        clean = value if same else replace(value, **parts)
    return value if clean == value else cast(_Value, clean)


def denoised_network(network: Network) -> Network:
    """The same network if it has no noise."""
    if network not in _clean_networks:
        _clean_networks.add(network := _network(network))
    return network


def denoised_setup(setup: Setup, with_network: bool = True) -> Setup:
    """As it is saved. A validation that held before still does.

    Without `with_network`, only what a setup file holds is changed, which includes the repairs.
    """
    names = "rule", "tests", "stop", "shared_costs", "must_not_miss"
    parts: dict[str, Any] = {name: denoised(getattr(setup, name)) for name in names}
    parts["network"] = (
        denoised_network(setup.network) if with_network else _network(setup.network, only_repairs=True)
    )
    if all(part is getattr(setup, name) for name, part in parts.items()):
        return setup
    return still_validated(setup, replace(setup, **parts))


def _network(network: Network, only_repairs: bool = False) -> Network:
    variables = [one if only_repairs and not one.repair else _variable(one) for one in network]
    tables = [one.table if only_repairs else denoised_table(one.table) for one in network.utilities]
    pairs = list(zip(network.utilities, tables, strict=True))
    if variables == list(network) and all(one.table is table for one, table in pairs):
        return network
    utilities = [replace(one, table=table) for one, table in pairs]
    rest = network.roles, network.remarks, network.comment, network.learned_from
    return Network(variables, network.name, utilities, *rest)


def _variable(one: Variable) -> Variable:
    cpt = denoised_table(one.cpt)
    sizes = None if one.sample_sizes is None else denoised_table(one.sample_sizes)
    return one if cpt is one.cpt and sizes is one.sample_sizes else replace(one, cpt=cpt, sample_sizes=sizes)
