"""Factors: tables over named variables. They hold logarithms, so that no number of findings can underflow."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from workup.model.arrays import Floats
from workup.model.findings import Finding, observed_states
from workup.model.network import Network

Scope = tuple[str, ...]

_Entry = TypeVar("_Entry", bound=np.generic)

LOG_TINY = -690.0


class Factor(NamedTuple):
    scope: Scope
    values: Floats
    conditional: Floats | None = None
    """The same in plain probabilities, if it is the CPT of the last variable of `scope`."""


def case_factors(network: Network, findings: Sequence[Finding], asked: Iterable[str]) -> list[Factor]:
    """Factors whose product is P(asked variables, findings, their ancestors).

    Ordinary results are sliced out. One that is also asked about comes back as a factor of its own.
    """
    asked = set(asked)
    known = observed_states(findings)
    factors = []
    for variable in network.ancestral([*asked, *(finding.variable for finding in findings)]):
        family = (*variable.parents, variable.name)
        where = tuple(known.get(name, slice(None)) for name in family)
        scope = tuple(name for name in family if name not in known)
        plain = None if variable.name in known else variable.cpt[where]
        factors.append(Factor(scope, np.asarray(variable.log_cpt[where]), plain))
    with np.errstate(divide="ignore"):
        factors += [
            Factor((finding.variable,), np.log(finding.likelihood))
            for finding in findings
            if finding.variable in asked or finding.variable not in known
        ]
    return factors


def expand(values: NDArray[_Entry], scope: Scope, wider: Scope) -> NDArray[_Entry]:
    """A view that broadcasts over `wider`. Axes beyond `scope`, such as a batch, stay last."""
    if scope == wider:
        return values
    order, spread = _expansion(scope, wider, values.ndim)
    return values.transpose(order)[spread]


@lru_cache(maxsize=8192)
def _expansion(scope: Scope, wider: Scope, axes: int) -> tuple[tuple[int, ...], tuple[slice | None, ...]]:
    order = (*(scope.index(name) for name in wider if name in scope), *range(len(scope), axes))
    return order, tuple(slice(None) if name in scope else None for name in wider)


def sum_to(values: Floats, scope: Scope, narrower: Scope) -> Floats:
    """Sums plain probabilities down to `narrower`, in its order. Axes beyond `scope` stay last."""
    left, summed = _summation(scope, narrower)
    return expand(np.asarray(np.add.reduce(values, summed)) if summed else values, left, narrower)


@lru_cache(maxsize=8192)
def _summation(scope: Scope, narrower: Scope) -> tuple[Scope, tuple[int, ...]]:
    """The variables that are left, and the axes that are summed."""
    left = tuple(name for name in scope if name in narrower)
    return left, tuple(axis for axis, name in enumerate(scope) if name not in narrower)


def log_identity(size: int) -> Floats:
    return np.where(np.eye(size, dtype=bool), 0.0, -np.inf)


def log_product(factors: Iterable[Factor], scope: Scope) -> Floats:
    """Axes that no factor has are left at length 1."""
    product: Floats = np.zeros((1,) * len(scope))
    for factor in sorted(factors, key=lambda factor: factor.values.size):
        product = np.add(product, expand(factor.values, factor.scope, scope), order="C")
    return np.asarray(product)


def log_normalise(values: Floats) -> tuple[Floats, Floats]:
    """Splits logarithms into probabilities along the first axis and the logarithm of their sum."""
    top = values.max(axis=0, keepdims=True)
    top[top == -np.inf] = 0
    weights = values - top
    # What is merely far too small for a float must not become impossible.
    np.maximum(weights, LOG_TINY, out=weights)
    if (possible := values > -np.inf).all():
        np.exp(weights, out=weights)
    else:
        weights *= possible  # `exp` is several times slower at `LOG_TINY` than at 0
        np.exp(weights, out=weights)
        weights *= possible
    total = weights.sum(axis=0, keepdims=True)
    weights /= np.maximum(total, 1)  # the largest weight is 1, unless all are 0
    with np.errstate(divide="ignore"):
        return weights, np.asarray((np.log(total) + top)[0])
