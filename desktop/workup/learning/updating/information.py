"""The effective sample size that new cases add to each row of each CPT.

A case that observes a row's variable and parents counts as 1. Expected counts would overstate the others:
from one test alone, no number of cases separates the prevalence from the test's accuracy. So those count by a
normal approximation to the joint posterior of all uncertain rows, whose precision is the prior's plus the
empirical Fisher information. Each row gets the Dirichlet size that matches its marginal variance.
"""

from collections.abc import Mapping

import numpy as np

from workup.evaluation.estimation import Expectation
from workup.model.arrays import Floats

MOST_ENTRIES = 3000
"""With more uncertain entries their covariance is too large, and only the cases that show a row count."""
_ROUNDING = 1e-9


def gained_sizes(expectation: Expectation, sizes: Mapping[str, Floats]) -> dict[str, Floats]:
    """Shaped like `sizes`. Each gain lies between the row's fully observed cases and its expected count.

    It can be less where those cases were selected by their result, since a state that they lack is unsure.
    """
    complete = expectation.complete_counts()
    by_state = {name: counts.reshape(-1, counts.shape[-1]) for name, counts in complete.items()}
    expected = {name: counts.sum(axis=1) for name, counts in by_state.items()}
    for times, tables in expectation.posteriors(expectation.incomplete):
        for name, posterior in tables.items():
            by_state[name] += (posterior > 1 - _ROUNDING) @ times
            expected[name] += posterior.sum(axis=1) @ times
    shown = {name: counts.sum(axis=1) for name, counts in by_state.items()}
    # A row that the cases always show has a factor of the likelihood to itself, so it confounds no other.
    rows = {
        name: np.flatnonzero((expected[name] - shown[name] > 1e-6) & np.isfinite(size).ravel())
        for name, size in sizes.items()
    }
    entries = sum(len(these) * expectation.network.sizes[name] for name, these in rows.items())
    if 0 < entries <= MOST_ENTRIES:
        tables = {name: _rows_of(expectation, name)[these] for name, these in rows.items()}
        priors = {name: sizes[name].ravel()[these] for name, these in rows.items()}
        precision = np.diag(np.concatenate([priors[name].repeat(t.shape[1]) for name, t in tables.items()]))
        for times, posteriors in expectation.posteriors(np.ones_like(expectation.incomplete)):
            scores = np.vstack([_scores(posteriors[name][rows[name]], t) for name, t in tables.items()])
            precision += (scores * times) @ scores.T
        ends = np.cumsum([table.size for table in tables.values()])
        variances = np.split(np.diag(np.linalg.inv(precision)), ends[:-1])
        for (name, table), variance in zip(tables.items(), variances, strict=True):
            gain = _equivalent_size(table, variance.reshape(table.shape), priors[name]) - priors[name]
            these = rows[name]
            least = np.minimum(shown[name][these], _most_in_step(by_state[name][these], table))
            shown[name][these] = np.clip(gain.round(6), least, expected[name][these])
    return {name: gain.reshape(sizes[name].shape) for name, gain in shown.items()}


def _most_in_step(counts: Floats, table: Floats) -> Floats:
    """(rows,): the most cases that could give so few of each state, within two standard deviations."""
    most = (np.sqrt(counts) + 2) ** 2
    least: Floats = np.divide(most, table, out=np.full(table.shape, np.inf), where=table > 0).min(axis=1)
    return least


def _rows_of(expectation: Expectation, name: str) -> Floats:
    return expectation.network[name].cpt.reshape(-1, expectation.network.sizes[name])


def _scores(posterior: Floats, table: Floats) -> Floats:
    """Gradients of each case's log likelihood, (entries, cases), from a (rows, states, cases) posterior.

    Each entry is measured in units of its square root, in which a Dirichlet's precision is its n.
    """
    entries = table[..., None]
    surplus = posterior - entries * posterior.sum(axis=1, keepdims=True)
    scores: Floats = surplus / np.sqrt(np.where(entries > 0, entries, 1))
    return scores.reshape(-1, posterior.shape[-1])


def _equivalent_size(table: Floats, variances: Floats, prior: Floats) -> Floats:
    """(rows,): the n of the Dirichlet with the same total variance, less that of the row's fixed sum."""
    free = (table > 0).sum(axis=1) - 1
    total = (variances * (table > 0)).sum(axis=1) - 1 / prior
    size: Floats = np.divide(free, total, out=prior.copy(), where=(free > 0) & (total > 0))
    return size
