"""The expected SDP and VoI of any panel, from futures sorted into *cells*: the panel's joint results."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workup.advice.futures import Futures
from workup.advice.intervals import Estimate, stratified
from workup.advice.method import all_futures
from workup.advice.preposterior import Preposterior
from workup.advice.sampling import Sample, Stream
from workup.inference.cancelling import checkpoint
from workup.inference.d_separation import independent_blocks
from workup.model.arrays import Flags, Floats, Indices, pick, share

_SOLVED_AT_ONCE = 1 << 14
_MANY_INDEPENDENT = 12
"""With this many tests in a panel, nearly every future of a sample has a cell of its own."""


@dataclass(frozen=True, eq=False)
class PanelScore:
    esdp: float
    voi: float
    spread: float
    """How far the expected losses move. It rises smoothly where the other two stay flat."""


class IndependentTests:
    """The tests that are independent of all others given the target, so that their log-likelihoods add up.

    A search weighs panels that differ by a test or two, so each sum is made from the one before.
    """

    def __init__(self, preposterior: Preposterior, results: Mapping[str, Indices]) -> None:
        self._results, self._logs = results, _log_likelihoods(preposterior)
        self.names = frozenset(self._logs)
        self._summed: Set[str] = frozenset()
        self._sum = np.zeros(0)

    def log_likelihoods(self, tests: Set[str]) -> Floats:
        """The sum for one or more tests, shaped (states of the target, futures)."""
        # Sorted, because the order of a set differs between runs, and so would the rounding.
        changed = sorted(tests ^ self._summed)
        if len(changed) >= len(tests):
            first, *changed = sorted(tests)
            self._sum = self._of(first)
        for test in changed:
            (np.add if test in tests else np.subtract)(self._sum, self._of(test), out=self._sum)
        self._summed = tests
        return self._sum

    def _of(self, test: str) -> Floats:
        return pick(self._logs[test], self._results[test])


class PanelFutures:
    """Every future with its chance, or a sample with `masses`, the chance of each of its strata."""

    def __init__(
        self,
        preposterior: Preposterior,
        batches: Iterable[tuple[Futures, Indices]],
        masses: Sequence[float] = (),
    ) -> None:
        """A batch comes with the stratum of each future."""
        self.preposterior, self.exact, self._masses = preposterior, not masses, masses
        columns, losses, entries = [], [], 0
        for batch, stratum in batches:
            columns.append((batch.results, batch.weights, batch.actions, stratum))
            entries += batch.expected_losses.size
            if kept := self.exact and entries <= preposterior.limits.panel_entries:
                losses.append(batch.expected_losses * batch.weights)
        results, weights, self.finals, self._strata = map(np.hstack, zip(*columns, strict=True))
        self.results: dict[str, Indices] = dict(zip(preposterior.relevant_tests, results, strict=True))
        self.weights: Floats = weights / weights.sum()
        self.losses: Floats | None = np.hstack(losses) / weights.sum() if kept else None
        """Each action's expected loss in each future, times its chance. A sample's are not kept: a thin
        cell decided by its own few futures would be bound to agree with them."""
        self._latest: tuple[tuple[str, ...], Floats] | None = None

    def __len__(self) -> int:
        return len(self.weights)

    def cells(self, tests: Sequence[str], within: Indices | None = None) -> Indices:
        """Each future's cell, numbered from 0 without gaps. `within` are the cells of further tests."""
        return _renumbered(self.cells_with_gaps(tests, within))

    def cells_with_gaps(self, tests: Sequence[str], within: Indices | None = None) -> Indices:
        cells = np.zeros(len(self), dtype=np.intp) if within is None else within
        bound = int(cells.max()) + 1
        for test in tests:
            if bound > len(self):
                cells = _renumbered(cells)
                bound = int(cells.max()) + 1
            states = self.preposterior.network.sizes[test]
            cells, bound = cells * states + self.results[test], bound * states
        return cells

    def score(self, tests: Sequence[str], cells: Indices | None = None) -> PanelScore:
        return self._follow(tests, cells)[0]

    def figures(self, tests: Sequence[str]) -> tuple[Estimate, float]:
        """Expected SDP and VoI."""
        score, stands = self._follow(tests)
        if self.exact:
            return Estimate.exactly(score.esdp), score.voi
        draws = np.bincount(self._strata)
        hits = np.bincount(self._strata[stands], minlength=len(draws))
        return stratified(score.esdp, self._masses, hits.tolist(), draws.tolist()), score.voi

    def _follow(self, tests: Sequence[str], cells: Indices | None = None) -> tuple[PanelScore, Flags]:
        """The panel's score, and the futures in which the decision after the panel is the final one."""
        checkpoint()
        losses, current = self.preposterior.losses, self.preposterior.current
        if cells is None and (by_future := self._by_future(tests)) is not None:
            probabilities, parts = self.weights, iter([(slice(None), by_future)])
        else:
            cells = self.cells(tests) if cells is None else cells
            probabilities = np.asarray(np.bincount(cells, self.weights), dtype=float)
            parts = self._expected_losses(tests, cells, probabilities)
        actions, voi, spread = np.empty(len(probabilities), dtype=np.intp), 0.0, 0.0
        for part, expected in parts:
            actions[part] = losses.choose(expected)
            voi += float((expected[current.action] - expected.min(axis=0)) @ probabilities[part])
            moved = expected - current.expected_losses[:, None]
            moved /= losses.span or 1
            spread += float(np.einsum("af,af->f", moved, moved) @ probabilities[part])
        stands = (actions if cells is None else actions[cells]) == self.finals
        esdp = float(share(self.weights @ stands, self.weights @ ~stands))
        return PanelScore(esdp, voi if voi > 1e-13 * losses.span else 0.0, spread), stands

    def _by_future(self, tests: Sequence[str]) -> Floats | None:
        """The expected losses after the panel in each future, if many of its tests are independent."""
        preposterior = self.preposterior
        if self.losses is not None or len(tests) < _MANY_INDEPENDENT:
            return None
        added = self._independent.names.intersection(tests)
        fits = len(self) * len(preposterior.current.belief) <= preposterior.limits.panel_entries
        if len(added) < _MANY_INDEPENDENT or not fits:
            return None
        others = () if len(added) == len(tests) else tuple(test for test in tests if test not in added)
        logs = self._log_beliefs(others) + self._independent.log_likelihoods(added)
        logs -= logs.max(axis=0)
        beliefs = np.exp(logs, out=logs)
        beliefs /= beliefs.sum(axis=0)
        return preposterior.losses.expected(beliefs)

    @cached_property
    def _independent(self) -> IndependentTests:
        return IndependentTests(self.preposterior, self.results)

    def _log_beliefs(self, tests: tuple[str, ...]) -> Floats:
        """The log of the belief after these tests, in each future. The latest answer is cached."""
        if self._latest is None or self._latest[0] != tests:
            beliefs = self.preposterior.belief_now
            if tests:
                cells = self.cells(tests)
                beliefs = pick(np.hstack([part for _, part in self._beliefs(tests, cells)]), cells)
            with np.errstate(divide="ignore"):
                self._latest = tests, np.log(beliefs)
        return self._latest[1]

    def _expected_losses(
        self, tests: Sequence[str], cells: Indices, probabilities: Floats
    ) -> Iterator[tuple[slice, Floats]]:
        """Each action's expected loss under each cell's exact posterior, for a slice of cells at a time."""
        preposterior = self.preposterior
        if not tests:
            yield slice(None), preposterior.current.expected_losses[:, None]
        elif self.losses is not None:
            sums = np.array([np.bincount(cells, row) for row in self.losses])
            yield slice(None), sums / np.where(probabilities > 0, probabilities, 1)
        else:
            for part, beliefs in self._beliefs(tests, cells):
                yield part, preposterior.losses.expected(beliefs)

    def _beliefs(self, tests: Sequence[str], cells: Indices) -> Iterator[tuple[slice, Floats]]:
        solver = self.preposterior.case.inference.over_futures(self.preposterior.losses.scopes, tests)
        members = np.empty(int(cells.max()) + 1, dtype=np.intp)
        members[cells] = np.arange(len(cells))
        for start in range(0, len(members), _SOLVED_AT_ONCE):
            part = slice(start, start + _SOLVED_AT_ONCE)
            yield part, solver.solve(np.array([self.results[test][members[part]] for test in tests]))[0]


def gather(preposterior: Preposterior, count: int, seed: int) -> PanelFutures:
    """All futures if they can be had. Else the advice's own sample, so that the two give the same figures."""
    if batches := all_futures(preposterior):
        return _whole(preposterior, batches)
    return sample(preposterior, count, seed, Stream.ADVICE)


def sample(preposterior: Preposterior, count: int, seed: int, stream: Stream) -> PanelFutures:
    """Exact, if the sample turns out to hold every future."""
    drawn = Sample(preposterior, count, seed, stream)
    futures = PanelFutures(preposterior, drawn.batches(), drawn.masses)
    return _whole(preposterior, [drawn.support]) if drawn.support else futures


def _whole(preposterior: Preposterior, batches: Iterable[Futures]) -> PanelFutures:
    return PanelFutures(
        preposterior, ((batch, np.zeros(len(batch.weights), dtype=np.uint8)) for batch in batches)
    )


def _renumbered(cells: Indices) -> Indices:
    used = np.zeros(int(cells.max()) + 1, dtype=bool)
    used[cells] = True
    return np.asarray(np.cumsum(used)[cells] - 1)


def _log_likelihoods(preposterior: Preposterior) -> dict[str, Floats]:
    """The log likelihoods of each test that is independent of the others, given the target.

    A test that can rule out a state is left out, since minus infinity cannot be taken off a sum.
    """
    if (target := preposterior.losses.sole_target) is None:
        return {}
    network, findings, tests = preposterior.network, preposterior.case.findings, preposterior.relevant_tests
    possible, logs = preposterior.belief_now > 0, {}
    for test, *others in independent_blocks(network, findings, target, tests):
        joint = np.where(possible, preposterior.joint[:, preposterior.columns[test]], 1)
        if not others and joint.all():
            logs[test] = np.log(joint / joint.sum(axis=1, keepdims=True))
    return logs
