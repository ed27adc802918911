"""Futures with their posteriors. A *future* is one instantiation of the unobserved tests."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workup.advice.preposterior import Preposterior
from workup.advice.stop_rules import Beliefs, stop_rule
from workup.inference.batched import SINGLE_ERROR
from workup.inference.categorical import CategoricalSampler
from workup.inference.compiled_factors import Arithmetic
from workup.inference.star_futures import StarFutures
from workup.model.arrays import Flags, Floats, Indices

_ENUMERATED_AT_ONCE = 1 << 15
_COMPLETE = 1 - 1e-11
_NEARLY_COMPLETE = 1 - 10 * SINGLE_ERROR
_WORTH_SORTING = 1000
"""The ops for each future above which a sample's repeats are looked for."""
_PROBE = 1000
_ARRAYS = ("results", "probabilities", "weights", "beliefs", "expected_losses", "actions")


@dataclass(frozen=True, eq=False)
class Futures:
    """Every array has one column per future."""

    results: Indices
    """One row for each of `Preposterior.relevant_tests`."""
    probabilities: Floats
    """Given the findings."""
    weights: Floats
    """The probability if `exact`, and otherwise the importance weight, on a scale where the mean is 1."""
    beliefs: Floats
    expected_losses: Floats
    actions: Indices
    """The final decisions."""
    exact: bool
    """Whether they are enumerated, not sampled."""

    def __len__(self) -> int:
        return len(self.weights)

    @cached_property
    def varying(self) -> Flags:
        """The tests that show more than one result."""
        return np.asarray((self.results != self.results[:, :1]).any(axis=1))

    def take(self, columns: Indices | Flags) -> "Futures":
        # Unlike indexing, `take` keeps each row contiguous, which roll-outs read several times quicker.
        indices = np.flatnonzero(columns) if columns.dtype == bool else columns
        return replace(self, **{name: getattr(self, name).take(indices, axis=-1) for name in _ARRAYS})

    @staticmethod
    def joined(batches: Iterable["Futures"]) -> "Futures":
        parts = list(batches)
        arrays: dict[str, Any] = {
            name: np.hstack([getattr(part, name) for part in parts]) for name in _ARRAYS
        }
        return replace(parts[0], **arrays)


def solve(preposterior: Preposterior, results: Indices, weights: Floats | None = None) -> Futures:
    """The posterior and final decision of each column of `results`.

    Without `weights`, the futures count as enumerated. Final decisions are exact either way.
    """
    solver, losses, exact = preposterior.solver, preposterior.losses, weights is None
    single = not exact and solver.gains_by_single(results.shape[1])
    beliefs, log_evidence = solver.solve(results, Arithmetic.SINGLE if single else Arithmetic.DOUBLE)
    expected = losses.expected(beliefs)
    if single and len(close := _close_calls(preposterior, beliefs, expected)):
        beliefs[:, close] = solver.solve(results[:, close])[0]
        expected[:, close] = losses.expected(beliefs[:, close])
    probabilities = np.exp(log_evidence - preposterior.log_evidence)
    weights = probabilities if weights is None else weights
    return Futures(results, probabilities, weights, beliefs, expected, losses.choose(expected), exact)


def _close_calls(preposterior: Preposterior, beliefs: Floats, expected: Floats) -> Indices:
    """The futures in which single precision could change the decision, or whether the stop level is met."""
    setup, error = preposterior.setup, 2 * SINGLE_ERROR
    near_level = stop_rule(setup).nearly_crossed(Beliefs(setup, beliefs), error)
    return np.flatnonzero(setup.losses.near_a_tie(expected, error) | near_level)


def instantiations(states: Sequence[Indices], start: int, stop: int) -> Indices:
    """Combinations `start` to `stop` of these states, as columns. The last test changes fastest."""
    small = np.min_scalar_type(max((int(possible.max()) for possible in states), default=0))
    results = np.empty((len(states), stop - start), dtype=small)
    numbers = np.arange(start, stop, dtype=np.uint32)
    for row in reversed(range(len(states))):
        rest = numbers // len(states[row])
        results[row] = states[row].astype(small).take(numbers - rest * len(states[row]))
        numbers = rest
    return results


def enumerate_futures(preposterior: Preposterior) -> Iterator[Futures]:
    """Every possible future, a batch at a time."""
    states = [preposterior.possible_results(test) for test in preposterior.relevant_tests]
    count, at_once = preposterior.future_count, min(_ENUMERATED_AT_ONCE, preposterior.solver.at_once)
    for start in range(0, count, at_once):
        futures = solve(preposterior, instantiations(states, start, min(count, start + at_once)))
        yield futures if futures.probabilities.all() else futures.take(futures.probabilities > 0)


def sample_futures(preposterior: Preposterior, count: int, rng: np.random.Generator) -> Futures:
    """Independent draws from the exact posterior, of equal weight."""
    futures = sample_strata(preposterior, [preposterior.root_marginal], [count], rng)
    # Roll-outs read a row at a time.
    arrays: dict[str, Any] = {name: np.ascontiguousarray(getattr(futures, name)) for name in _ARRAYS}
    return replace(futures, **arrays)


def sample_strata(
    preposterior: Preposterior, strata: Sequence[Floats], counts: Sequence[int], rng: np.random.Generator
) -> Futures:
    """`counts` futures from each stratum in turn. A stratum is a part of `Preposterior.root_marginal`."""
    root_states = [
        CategoricalSampler(stratum[:, None]).sample(np.zeros(count, dtype=np.intp), rng)
        for stratum, count in zip(strata, counts, strict=True)
    ]
    weights = [stratum.sum() * sum(counts) / count for stratum, count in zip(strata, counts, strict=True)]
    results = preposterior.draw(np.concatenate(root_states), rng)
    if not _often_repeats(preposterior, results):
        return solve(preposterior, results, np.repeat(weights, counts))
    _, firsts, places = np.unique(_keys(results), return_index=True, return_inverse=True)
    distinct = solve(preposterior, results[:, firsts], np.ones(len(firsts)))
    return replace(distinct.take(places), results=results, weights=np.repeat(weights, counts))


def solve_distinct(preposterior: Preposterior, results: Indices) -> Futures:
    """The distinct columns of `results`, solved as enumerated futures."""
    return solve(preposterior, results[:, np.unique(_keys(results), return_index=True)[1]])


def _often_repeats(preposterior: Preposterior, results: Indices) -> bool:
    """Whether solving each distinct future once saves more than the sorting that finds them."""
    solver = preposterior.solver
    quick = isinstance(solver, StarFutures) or solver.ops < _WORTH_SORTING
    if quick or results.shape[1] < _PROBE or not len(results):
        return False
    return len(set(_keys(results[:, :_PROBE]).tolist())) < 0.9 * _PROBE


def _keys(results: Indices) -> NDArray[np.void]:
    """Each future's results as one string of bytes."""
    rows = np.ascontiguousarray(results.T)
    return rows.view(f"V{rows.shape[1] * rows.itemsize}").reshape(-1)


class SupportCollector:
    """Collects the distinct futures of a sample. Once their probabilities add up to 1, it has them all."""

    def __init__(self, preposterior: Preposterior) -> None:
        self._preposterior = preposterior
        star, most = preposterior.star, preposterior.limits.support_futures
        self._support: dict[bytes, float] | None = None if star and star.fewest_futures() > most else {}

    def add(self, batch: Futures, share_of_sample: float = 1.0) -> Futures | None:
        """The complete support, exact, if this batch completes it."""
        # A sample that covers everything has probabilities that add up to 1 or more, repeats included.
        hopeless = batch.probabilities.sum() < share_of_sample / 2
        if (
            self._support is None
            or hopeless
            or len(self._support) >= self._preposterior.limits.support_futures
        ):
            self._support = None
            return None
        self._support.update(zip(_keys(batch.results).tolist(), batch.probabilities.tolist(), strict=True))
        # A sample's probabilities may be in single precision, so a sum near 1 is checked in double.
        if math.fsum(self._support.values()) < _NEARLY_COMPLETE:
            return None
        distinct = np.frombuffer(b"".join(sorted(self._support)), dtype=batch.results.dtype)
        whole = solve(self._preposterior, distinct.reshape(-1, len(batch.results)).T)
        return whole if math.fsum(whole.probabilities.tolist()) >= _COMPLETE else None
