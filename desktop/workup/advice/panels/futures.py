"""Futures kept whole, so that they can be sorted into *cells*: the joint results of any panel."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from workup.advice.futures import Futures, listed
from workup.advice.intervals import Estimate, stratified
from workup.advice.methods import can_list
from workup.advice.outlook import Outlook
from workup.advice.sampling import Sample
from workup.inference.cancelling import checkpoint
from workup.inference.solver import Solver
from workup.model.arrays import Flags, Floats, Indices, share

MOST_KEPT = 16_000_000
"""Expected losses held at once. Past this, cells are solved afresh."""
_SOLVED_AT_ONCE = 1 << 14


@dataclass(frozen=True, eq=False)
class Worth:
    esdp: float
    voi: float
    spread: float
    """How far the expected losses move. It rises smoothly where the other two stay flat."""


class PanelFutures:
    """Every future with its chance, or a sample with `masses`, the chance of each of its strata."""

    def __init__(
        self, outlook: Outlook, batches: Iterable[tuple[Futures, Indices]], masses: Sequence[float] = ()
    ) -> None:
        """A batch comes with the stratum of each future."""
        self.outlook, self.exact, self._masses = outlook, not masses, masses
        columns, losses, entries = [], [], 0
        for batch, stratum in batches:
            columns.append((batch.results, batch.weights, batch.actions, stratum))
            entries += batch.expected_losses.size
            if self.exact and entries <= MOST_KEPT:
                losses.append(batch.expected_losses * batch.weights)
        results, weights, self.finals, self._strata = map(np.hstack, zip(*columns, strict=True))
        self.results: dict[str, Indices] = dict(zip(outlook.bearing, results, strict=True))
        self.weights: Floats = weights / weights.sum()
        self.losses: Floats | None = (
            np.hstack(losses) / weights.sum() if self.exact and entries <= MOST_KEPT else None
        )
        """Each action's expected loss in each future, times its chance. A sample's are not kept: a thin
        cell decided by its own few futures would be bound to agree with them."""

    def __len__(self) -> int:
        return len(self.weights)

    def cells(self, tests: Sequence[str], within: Indices | None = None) -> Indices:
        """Each future's cell, numbered from 0 without gaps. `within` are the cells of further tests."""
        cells = np.zeros(len(self), dtype=np.intp) if within is None else within
        bound = int(cells.max()) + 1
        for test in tests:
            if bound > len(self):
                cells = _renumbered(cells)
                bound = int(cells.max()) + 1
            states = self.outlook.network.sizes[test]
            cells, bound = cells * states + self.results[test], bound * states
        return _renumbered(cells)

    def worth(self, tests: Sequence[str], cells: Indices | None = None) -> Worth:
        return self._follow(tests, cells)[0]

    def figures(self, tests: Sequence[str]) -> tuple[Estimate, float]:
        """Expected SDP and VoI."""
        worth, stands = self._follow(tests)
        if self.exact:
            return Estimate.exactly(worth.esdp), worth.voi
        draws = np.bincount(self._strata)
        hits = np.bincount(self._strata[stands], minlength=len(draws))
        return stratified(worth.esdp, self._masses, hits.tolist(), draws.tolist()), worth.voi

    def _follow(self, tests: Sequence[str], cells: Indices | None = None) -> tuple[Worth, Flags]:
        """With the futures in which the decision after the panel is the final one."""
        checkpoint()
        losses, verdict = self.outlook.losses, self.outlook.verdict
        cells = self.cells(tests) if cells is None else cells
        chances = np.asarray(np.bincount(cells, self.weights), dtype=float)
        actions, voi, spread = np.empty(len(chances), dtype=np.intp), 0.0, 0.0
        for part, expected in self._expected_losses(tests, cells, chances):
            actions[part] = losses.choose(expected)
            voi += float((expected[verdict.action] - expected.min(axis=0)) @ chances[part])
            moved = (expected - verdict.expected_losses[:, None]) / (losses.span or 1)
            spread += float((moved**2).sum(axis=0) @ chances[part])
        stands = actions[cells] == self.finals
        esdp = float(share(self.weights @ stands, self.weights @ ~stands))
        return Worth(esdp, voi if voi > 1e-13 * losses.span else 0.0, spread), stands

    def _expected_losses(
        self, tests: Sequence[str], cells: Indices, chances: Floats
    ) -> Iterator[tuple[slice, Floats]]:
        """Under each cell's exact posterior, a stretch of cells at a time."""
        outlook = self.outlook
        if not tests:
            yield slice(None), outlook.verdict.expected_losses[:, None]
        elif self.losses is not None:
            sums = np.array([np.bincount(cells, row) for row in self.losses])
            yield slice(None), sums / np.where(chances > 0, chances, 1)
        else:
            solver = Solver(outlook.network, outlook.case.findings, outlook.losses.scopes, tests)
            members = np.empty(len(chances), dtype=np.intp)
            members[cells] = np.arange(len(cells))
            for start in range(0, len(members), _SOLVED_AT_ONCE):
                part = slice(start, start + _SOLVED_AT_ONCE)
                beliefs, _ = solver.solve(np.array([self.results[test][members[part]] for test in tests]))
                yield part, outlook.losses.expected(beliefs)


def gather(outlook: Outlook, count: int, seed: int) -> PanelFutures:
    """All futures if they can be had. Else the advice's own sample, so that the two give the same figures."""
    if can_list(outlook):
        return _whole(outlook, listed(outlook))
    return sample(outlook, count, seed, stream=0)


def sample(outlook: Outlook, count: int, seed: int, stream: int) -> PanelFutures:
    """Exact, if the sample turns out to hold every future."""
    drawn = Sample(outlook, count, seed, stream)
    futures = PanelFutures(outlook, drawn.batches(), drawn.masses)
    return _whole(outlook, [drawn.whole]) if drawn.whole else futures


def _whole(outlook: Outlook, batches: Iterable[Futures]) -> PanelFutures:
    return PanelFutures(outlook, ((batch, np.zeros(len(batch.weights), dtype=np.uint8)) for batch in batches))


def _renumbered(cells: Indices) -> Indices:
    used = np.zeros(int(cells.max()) + 1, dtype=bool)
    used[cells] = True
    return np.asarray(np.cumsum(used)[cells] - 1)
