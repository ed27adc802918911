"""Partial evaluation: the work on factors that can be done before any test result is known."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from workup.inference.factors import Factor, Scope, log_identity, log_normalise, log_product
from workup.model.arrays import Floats

_MOST_RESULTS = 1024
"""Joint results in one fused table. Building a larger one costs more than the look-ups that it saves."""
_MOST_ENTRIES = 1 << 15
"""Keeps a fused table in cache."""
_MOST_AXES = 32
"""Tests with one state add axes but no entries, and numpy allows 64."""


class EvidenceIndexedFactor(NamedTuple):
    """Logarithms, with the hidden axes first. A future picks one entry along each test's axis."""

    hidden: Scope
    tests: Scope
    values: Floats

    def as_factor(self) -> Factor:
        return Factor((*self.hidden, *map(_result_axis, self.tests)), self.values)


def _result_axis(test: str) -> str:
    """A target that is also a test has two axes, which need two names."""
    return f"{test}\0result"


def split(
    factors: Sequence[Factor], tests: Sequence[str], asked: Scope, sizes: Mapping[str, int]
) -> list[EvidenceIndexedFactor]:
    """Sets each factor's tests apart. A test that is also asked about follows its own result."""
    observed = set(tests)
    tables = []
    for scope, values, _ in factors:
        hidden = tuple(name for name in scope if name not in observed)
        shown = tuple(name for name in scope if name in observed)
        order = [scope.index(name) for name in hidden + shown]
        tables.append(EvidenceIndexedFactor(hidden, shown, values.transpose(order)))
    for name in asked:
        if name in observed:
            tables.append(EvidenceIndexedFactor((name,), (name,), log_identity(sizes[name])))
    return tables


def fits(tables: Sequence[EvidenceIndexedFactor], hidden: Scope, sizes: Mapping[str, int]) -> bool:
    """Whether one table that fuses these factors over `hidden` would be small enough to be worth making."""
    tests = {test for table in tables for test in table.tests}
    results = math.prod([sizes[test] for test in tests])
    entries = results * math.prod([sizes[name] for name in hidden])
    if len(tests) > _MOST_AXES:
        return False
    if not tests or entries <= max(table.values.size for table in tables):
        return True
    return results <= _MOST_RESULTS and entries <= _MOST_ENTRIES


def fuse(tables: Sequence[EvidenceIndexedFactor], hidden: Scope) -> EvidenceIndexedFactor:
    # Later tables' tests go first: numpy is quick when the long run of old axes stays innermost.
    tests = tuple(dict.fromkeys(test for table in sorted(tables, key=_entries)[::-1] for test in table.tests))
    scope = (*hidden, *map(_result_axis, tests))
    return EvidenceIndexedFactor(hidden, tests, log_product([table.as_factor() for table in tables], scope))


def sum_out_first(table: EvidenceIndexedFactor) -> EvidenceIndexedFactor:
    return EvidenceIndexedFactor(table.hidden[1:], table.tests, log_normalise(table.values)[1])


def fuse_nested(
    tables: Sequence[EvidenceIndexedFactor], clique: Scope, sizes: Mapping[str, int]
) -> list[EvidenceIndexedFactor]:
    """Fewer tables with the same product: each joins one that has all of its hidden variables."""
    groups: list[tuple[Scope, list[EvidenceIndexedFactor]]] = []
    for table in sorted(tables, key=lambda table: (-len(table.hidden), -_entries(table))):
        names = set(table.hidden)
        # Only the latest groups are tried, so that thousands of tests take linear time.
        for hidden, members in reversed(groups[-12:]):
            if names.issubset(hidden) and fits([*members, table], hidden, sizes):
                members.append(table)
                break
        else:
            groups.append((tuple(name for name in clique if name in names), [table]))
    return [fuse(members, hidden) for hidden, members in groups]


def _entries(table: EvidenceIndexedFactor) -> int:
    return table.values.size
