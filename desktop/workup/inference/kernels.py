"""The arithmetic of one contraction, on tables that have a row for each future and their scope flattened."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from workup.inference.contraction_tree import SMALL_CLIQUE, ContractionNode
from workup.inference.factors import Scope, expand
from workup.model.arrays import Floats, Indices

_SMALLEST_MATRICES = 64
"""Multiplications below which a call of BLAS for each pair of matrices costs more than it saves."""


class Kernel:
    """Takes each input in the order of its `layouts`, and gives its result in the order of `scope`."""

    def __init__(self, node: ContractionNode, wanted: Scope, sizes: Mapping[str, int]) -> None:
        """`wanted` is the order in which the result will be read, which is followed where that is free."""
        self._sizes = sizes
        kept = tuple(name for name in wanted if name in node.scope)
        summed = tuple(name for name in node.clique if name not in kept)
        self._matrices = False
        self._shapes: list[tuple[int, ...]]
        if self._size(node.clique) <= SMALL_CLIQUE or len(node.inputs) == 1:
            self._lay_out_cliques(kept, summed, len(node.inputs))
        else:
            self._lay_out_pair(kept, summed, *node.inputs)

    def _size(self, scope: Scope) -> int:
        return math.prod([self._sizes[name] for name in scope])

    def _lay_out_cliques(self, kept: Scope, summed: Scope, count: int) -> None:
        # numpy is quick along the last axis only, so the longer run goes there.
        first, last, term = (
            (kept, summed, "fks") if self._size(summed) > self._size(kept) else (summed, kept, "fsk")
        )
        self.scope, self.layouts = kept, [(*first, *last)] * count
        self._shapes = [(self._size(first), self._size(last))] * count
        self._formula = f"{','.join([term] * min(count, 2))}->fk"

    def _lay_out_pair(
        self, kept: Scope, summed: Scope, left: ContractionNode, right: ContractionNode
    ) -> None:
        """A summed variable that only one has is spread over the other."""
        both = tuple(name for name in kept if name in left.scope and name in right.scope)
        groups = {
            "b": both,
            "l": tuple(name for name in kept if name not in right.scope),
            "r": tuple(name for name in kept if name not in left.scope),
            "s": summed,
        }
        size = {letter: self._size(group) for letter, group in groups.items()}
        self._matrices = size["s"] > 1 and size["l"] * size["r"] * size["s"] >= _SMALLEST_MATRICES
        order = "blsr" if self._matrices else "".join(sorted(groups, key=size.__getitem__))
        *terms, result = (order.replace(absent, "") for absent in "rls")
        *self.layouts, self.scope = [
            tuple(name for letter in term for name in groups[letter]) for term in (*terms, result)
        ]
        self._shapes = [tuple(size[letter] for letter in term) for term in terms]
        self._formula = f"f{terms[0]},f{terms[1]}->f{result}"

    def __call__(self, inputs: Sequence[Floats]) -> Floats:
        """An input of one row stands for all futures."""
        *others, last = (one.reshape(-1, *shape) for one, shape in zip(inputs, self._shapes, strict=True))
        if self._matrices:
            result = others[0] @ last
        else:
            if len(others) > 1:
                product = others[0] * others[1]
                for one in others[2:]:
                    product = np.multiply(product, one, out=product if len(product) >= len(one) else None)
                others = [product]
            result = np.einsum(self._formula, *others, last, order="C")
        return np.asarray(result).reshape(len(result), -1)


def columns_for(scope: Scope, layout: Scope, sizes: Mapping[str, int]) -> Indices | None:
    """For each entry of a row over `layout`, its place in one over `scope`. None if they are the same."""
    if scope == layout:
        return None
    shape = [sizes[name] for name in scope]
    places = expand(np.arange(math.prod(shape)).reshape(shape), scope, layout)
    return np.broadcast_to(places, [sizes[name] for name in layout]).reshape(-1)
