"""Weighted futures with their posteriors: all of them listed, or a sample drawn."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from workup.advice.outlook import Outlook
from workup.inference.dice import Dice
from workup.model.arrays import Flags, Floats, Indices

_LISTED_AT_ONCE = 1 << 15
_LOPSIDED = 0.9
"""From this probability on, flips are rare enough that the other states deserve half of the draws."""
_COVERED = 1 - 1e-11
_MOST_DISTINCT = 1 << 16


@dataclass(frozen=True, eq=False)
class Futures:
    """One column per future. `results` has one row for each test of `Outlook.bearing`."""

    results: Indices
    chances: Floats
    """Each future's own probability, given the findings."""
    weights: Floats
    """Its chance if listed. If drawn, its share of the sample, on a scale where the mean is 1."""
    beliefs: Floats
    expected_losses: Floats
    actions: Indices

    def take(self, columns: Indices | Flags) -> "Futures":
        return Futures(
            self.results[:, columns],
            self.chances[columns],
            self.weights[columns],
            self.beliefs[:, columns],
            self.expected_losses[:, columns],
            self.actions[columns],
        )


def solve(outlook: Outlook, results: Indices, weights: Floats | None = None) -> Futures:
    beliefs, log_chances = outlook.solver.solve(results)
    chances = np.exp(log_chances - outlook.posterior.log_evidence)
    expected = outlook.losses.expected(beliefs)
    weights = chances if weights is None else weights
    return Futures(results, chances, weights, beliefs, expected, outlook.losses.choose(expected))


def possible_results(outlook: Outlook, tests: Sequence[str]) -> list[Indices]:
    return [np.flatnonzero(outlook.chances[outlook.columns[test]] > 0) for test in tests]


def count_futures(outlook: Outlook) -> int:
    counts = dict(zip(outlook.tests, outlook.per_test(np.sign(outlook.chances)).tolist(), strict=True))
    return math.prod(int(counts[test]) for test in outlook.bearing)


def all_results(states: Sequence[Indices], start: int, stop: int) -> Indices:
    """A stretch of all the combinations of these states, the last test changing fastest."""
    small = np.min_scalar_type(max(int(own.max()) for own in states))
    results = np.empty((len(states), stop - start), dtype=small)
    numbers = np.arange(start, stop, dtype=np.uint32)
    for row in reversed(range(len(states))):
        rest = numbers // len(states[row])
        results[row] = states[row].astype(small).take(numbers - rest * len(states[row]))
        numbers = rest
    return results


def listed(outlook: Outlook) -> Iterator[Futures]:
    """Every possible future, a batch at a time."""
    states = possible_results(outlook, outlook.bearing)
    count = count_futures(outlook)
    for start in range(0, count, _LISTED_AT_ONCE):
        futures = solve(outlook, all_results(states, start, min(count, start + _LISTED_AT_ONCE)))
        yield futures if futures.chances.all() else futures.take(futures.chances > 0)


def strata(outlook: Outlook) -> list[Floats]:
    """The belief cut into parts that get equally many draws: the leading action's states, and the rest."""
    losses, kept = outlook.losses, outlook.posterior.kept.reshape(-1)
    if len(losses.scopes) == 1 and outlook.posterior.keep:
        if_known = losses.choose(losses.matrix)
        leading = if_known == np.bincount(if_known, kept).argmax()
        if kept[leading].sum() >= _LOPSIDED and kept[~leading].any():
            return [kept * leading, kept * ~leading]
    return [kept]


def drawn(
    outlook: Outlook, parts: Sequence[Floats], counts: Sequence[int], rng: np.random.Generator
) -> Futures:
    """`counts` futures from each of the strata in turn, reweighted to stand for the whole."""
    kept_states = [
        Dice(part[:, None]).throw(np.zeros(count, dtype=np.intp), rng)
        for part, count in zip(parts, counts, strict=True)
    ]
    weights = [part.sum() * sum(counts) / count for part, count in zip(parts, counts, strict=True)]
    results = outlook.posterior.draw(outlook.bearing, np.concatenate(kept_states), rng)
    return solve(outlook, results, np.repeat(weights, counts))


class Census:
    """The distinct futures of a sample, which may turn out to be all there are."""

    def __init__(self, outlook: Outlook) -> None:
        self._outlook = outlook
        self._chances: dict[bytes, float] | None = {}

    def whole_with(self, batch: Futures, share_of_sample: float) -> Futures | None:
        """Every future, weighted by its chance, once this batch and the earlier ones hold them all."""
        # A sample that covers everything has chances that add up to 1 or more, repeats included.
        hopeless = batch.chances.sum() < share_of_sample / 2
        if self._chances is None or hopeless or len(self._chances) > _MOST_DISTINCT:
            self._chances = None
            return None
        rows = np.ascontiguousarray(batch.results.T)
        keys = rows.view(f"V{rows.shape[1] * rows.itemsize}").reshape(-1).tolist()
        self._chances.update(zip(keys, batch.chances.tolist(), strict=True))
        if math.fsum(self._chances.values()) < _COVERED:
            return None
        distinct = np.frombuffer(b"".join(sorted(self._chances)), dtype=rows.dtype)
        return solve(self._outlook, distinct.reshape(-1, rows.shape[1]).T)
