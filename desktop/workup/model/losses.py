"""The one mechanism behind every decision rule: pick the action of least expected loss."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from workup.model.arrays import Flags, Floats, Indices, thin_product

TIE = 1e-9
"""Expected losses this close, as a share of the loss table's range, count as equal."""


@dataclass(frozen=True, eq=False)
class LossTerm:
    """One summand of the loss. `table` has the actions first, then one axis per variable of `scope`."""

    scope: tuple[str, ...]
    table: Floats
    counted_as: Indices | None = None
    """For a fault that counts only in some situations: the state of `scope[0]` that each entry counts as."""


class Losses:
    """A loss that is a sum of small terms, so that many faults never need a joint table.

    A *belief* holds the posterior over each term's scope, flattened and laid end to end.
    Beliefs come as columns, so one call decides for many futures.
    """

    def __init__(
        self,
        actions: Sequence[str],
        terms: Sequence[LossTerm],
        ties_to_last: bool = False,
        given: Collection[str] = (),
    ) -> None:
        """`given` are earlier decisions: the loss may depend on them, but they are no targets."""
        self.actions = tuple(actions)
        self.terms = tuple(terms)
        self.ties_to_last = ties_to_last
        self.scopes = tuple(term.scope for term in terms)
        self.targets = tuple(
            dict.fromkeys(name for scope in self.scopes for name in scope if name not in given)
        )
        self.conditional = tuple(term.scope[0] for term in terms if term.counted_as is not None)
        """The faults that count only in some situations."""
        self.diagnosed = tuple(scope[0] for scope in self.scopes) if self.conditional else self.targets
        """The targets, without those that only describe such a situation."""
        flat = [term.table.reshape(len(self.actions), -1) for term in terms]
        self.matrix: Floats = np.hstack(flat)
        largest = np.sum([table.max(axis=1) for table in flat], axis=0).max()
        smallest = np.sum([table.min(axis=1) for table in flat], axis=0).min()
        self.zero_one = np.array_equal(self.matrix, 1 - np.eye(len(self.actions)))
        self.span = float(largest - smallest)

    @property
    def sole_target(self) -> str | None:
        """The one variable that the loss depends on, if it depends on no other."""
        return self.targets[0] if self.targets and self.scopes == (self.targets[:1],) else None

    @cached_property
    def if_known(self) -> Indices:
        """For a loss of one term, the action to take if each belief entry were certain."""
        return self.choose(self.matrix)

    @cached_property
    def largest(self) -> float:
        """The largest entry, in absolute value."""
        return float(np.abs(self.matrix).max())

    @cached_property
    def _widest_gap(self) -> float:
        """The largest difference between the losses of two actions in one belief entry."""
        return float(np.ptp(self.matrix, axis=0).max())

    def expected(self, beliefs: Floats) -> Floats:
        """Each action's expected loss, for one belief or for columns of them."""
        if self.zero_one:
            return np.asarray(beliefs.sum(axis=0) - beliefs)
        return thin_product(self.matrix, beliefs)

    def tied(self, expected: Floats) -> Flags:
        """The actions of least expected loss, given `expected` under normalised beliefs."""
        return np.asarray(expected <= expected.min(axis=0) + TIE * self.span)

    def choose(self, expected: Floats) -> Indices:
        """The index of the action to take."""
        tied = self.tied(expected)
        if tied.ndim == 2 and tied.flags.f_contiguous and not self.ties_to_last:
            return np.asarray(tied.argmax(axis=0))
        # Across rows that lie apart in memory, a maximum is many times quicker than an argmax.
        count = len(self.actions)
        ranks = np.arange(count, dtype=np.min_scalar_type(count)).reshape(-1, *[1] * (tied.ndim - 1))
        if self.ties_to_last:
            return np.asarray((tied * ranks).max(axis=0), dtype=np.intp)
        return np.asarray(count - 1 - (tied * ranks[::-1]).max(axis=0), dtype=np.intp)

    def near_a_tie(self, expected: Floats, error: float) -> Flags:
        """Where beliefs that are out by this share of themselves could give another choice."""
        reach = error * len(self.terms) * self._widest_gap + TIE * self.span
        close = (expected <= expected.min(axis=0) + reach).view(np.uint8)
        return np.asarray(close.sum(axis=0, dtype=np.min_scalar_type(len(close))) > 1)

    def marginal(self, beliefs: Floats, target: str) -> Floats:
        """One target's rows of a belief, or of columns of them.

        A loss without targets leaves no doubt about the best action, so its rows are the actions.
        """
        if not self.targets:
            return np.asarray(
                np.moveaxis(np.eye(len(self.actions))[self.choose(self.expected(beliefs))], -1, 0)
            )
        start, term = self._homes[target]
        shape = term.table.shape[1:]
        joint = beliefs[start : start + math.prod(shape)]
        if len(shape) == 1:
            return joint
        others = tuple(axis for axis, name in enumerate(term.scope) if name != target)
        summed: Floats = joint.reshape(shape + beliefs.shape[1:]).sum(axis=others)
        return summed

    def counted(self, beliefs: Floats, target: str) -> Floats:
        """Like `marginal`, but a fault is taken as absent outside the situations in which it counts."""
        if target not in self._counting:
            return self.marginal(beliefs, target)
        start, matrix = self._counting[target]
        return np.asarray(np.einsum("se,e...->s...", matrix, beliefs[start : start + matrix.shape[1]]))

    @cached_property
    def _counting(self) -> dict[str, tuple[int, Floats]]:
        starts = accumulate((term.table[0].size for term in self.terms), initial=0)
        return {
            term.scope[0]: (start, np.eye(term.table.shape[1])[:, term.counted_as.reshape(-1)])
            for term, start in zip(self.terms, starts, strict=False)
            if term.counted_as is not None
        }

    @cached_property
    def _homes(self) -> dict[str, tuple[int, LossTerm]]:
        homes: dict[str, tuple[int, LossTerm]] = {}
        start = 0
        for term in self.terms:
            for name in term.scope:
                homes.setdefault(name, (start, term))
            start += term.table[0].size
        return homes
