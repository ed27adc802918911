"""Expectation-maximisation (EM) with a Dirichlet prior on each row: its sample size times its values.

pgmpy's EM drops every case that has a missing value, so the E-step uses `Inference`.
"""

import math
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from workup.inference.cancelling import checkpoint
from workup.inference.engine import Inference
from workup.inference.partial_results import NOT_DONE
from workup.learning.updating.new_cases import NewCases
from workup.model.arrays import Flags, Floats
from workup.model.network import Network

MOST_ROUNDS = 300
_TOLERANCE = 1e-6
"""EM has converged when no entry changes by this much in a round."""
_ENTRIES_AT_ONCE = 1 << 22
_SHARE_OF_WORK = 0.9
"""Of a whole update. The new sample sizes take the rest."""


@dataclass(frozen=True, eq=False)
class Expectation:
    """The E-step, under the tables of `network`."""

    network: Network
    cases: NewCases
    relevant: Mapping[str, Flags]
    """For each variable that is updated, a (cases,) mask: see `relevant_cases`."""

    def posteriors(self) -> Iterator[tuple[Floats, dict[str, Floats]]]:
        """Yields batches: the cases' counts (cases,), and each family's posterior (rows, states, cases).

        The posterior is zero for a case that is not relevant to the table.
        """
        variables = [self.network[name] for name in self.relevant]
        families = [(*variable.parents, variable.name) for variable in variables]
        engine = Inference(self.network).over_partial_results(families, self.cases.names)
        ends = np.cumsum([variable.cpt.size for variable in variables])
        at_once = max(1, _ENTRIES_AT_ONCE // int(ends[-1]))
        for start in range(0, len(self.cases.times), at_once):
            checkpoint()
            part = slice(start, start + at_once)
            beliefs = np.split(engine.solve(self.cases.results[part])[0], ends[:-1])
            tables = {
                v.name: belief.reshape(-1, len(v.states), belief.shape[1]) * self.relevant[v.name][part]
                for v, belief in zip(variables, beliefs, strict=True)
            }
            yield self.cases.times[part], tables

    def counts(self) -> dict[str, Floats]:
        """The expected counts, shaped like the tables."""
        counts = {name: np.zeros(self.network[name].cpt.shape) for name in self.relevant}
        for times, tables in self.posteriors():
            for name, posterior in tables.items():
                counts[name] += (posterior @ times).reshape(counts[name].shape)
        return counts


def relevant_cases(network: Network, cases: NewCases) -> dict[str, Flags]:
    """For each variable, a (cases,) mask of those that observe it or a descendant. In others it is barren."""
    known = dict(zip(cases.names, (cases.results != NOT_DONE).T, strict=True))
    relevant: dict[str, Flags] = {}
    for name in reversed(network.parents_first):
        observed = known.get(name, np.zeros(len(cases.times), dtype=bool))
        relevant[name] = np.any([observed, *(relevant[child] for child in network.children[name])], axis=0)
    return relevant


def fit_by_em(
    start: Expectation, sizes: Mapping[str, Floats]
) -> Generator[float, None, tuple[Expectation, bool]]:
    """Yields the share of the update that is done. Returns the last E-step, and whether EM converged.

    A row becomes (n × old + expected counts) / (n + their sum), until the counts are those of the new rows.
    """
    old, now, done = start.network, start, 0.0
    for rounds in range(1, MOST_ROUNDS + 1):
        tables = {name: _m_step(old[name].cpt, sizes[name], n) for name, n in now.counts().items()}
        change = max(np.abs(table - now.network[name].cpt).max() for name, table in tables.items())
        now = replace(now, network=old.with_variables(replace(old[n], cpt=t) for n, t in tables.items()))
        if change < _TOLERANCE:
            return now, True
        # EM gains about the same number of digits in each round.
        done = max(done, rounds / MOST_ROUNDS, math.log(change, _TOLERANCE) ** 2)
        yield _SHARE_OF_WORK * done
    return now, False


def _m_step(table: Floats, sizes: Floats, counts: Floats) -> Floats:
    """The Dirichlet posterior mean, as a step from the old row: exact or unseen rows stay bit for bit."""
    total = counts.sum(axis=-1, keepdims=True)
    updated: Floats = table + (counts - total * table) / (sizes[..., None] + total)
    return updated
