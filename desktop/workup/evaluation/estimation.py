"""Expectation-maximisation (EM) with a Dirichlet prior on each row: its sample size times its values.

pgmpy's EM drops every case that has a missing value, so the E-step uses `Inference`.
"""

import math
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from workup.evaluation.new_cases import NewCases
from workup.inference.cancelling import checkpoint
from workup.inference.engine import Inference
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Flags, Floats, Indices
from workup.model.errors import TooLarge
from workup.model.network import Network

MOST_ROUNDS = 300
_TOLERANCE = 1e-6
"""EM has converged when no entry changes by this much in a round."""
_ENTRIES_AT_ONCE = 1 << 22
MOST_INFERRED = 500_000_000
"""Table entries times the cases that need inference. A round of EM then takes about half a minute."""
_SHARE_OF_WORK = 0.9
"""Of a whole update. The new sample sizes take the rest."""


@dataclass(frozen=True, eq=False)
class Expectation:
    """The E-step, under the tables of `network`."""

    network: Network
    cases: NewCases
    relevant: Mapping[str, Flags]
    """For each variable that is updated, a (cases,) mask: see `relevant_cases`."""

    @cached_property
    def incomplete(self) -> Flags:
        """(cases,): those that lack a value in some family to which they are relevant."""
        lacking = np.zeros(len(self.cases.times), dtype=bool)
        for name, relevant in self.relevant.items():
            lacking |= relevant & (self._family_results(name) == NOT_DONE).any(axis=0)
        return lacking

    def _family_results(self, name: str) -> Indices:
        """Shaped (parents and the variable, cases)."""
        return np.array([self.cases.of(one) for one in (*self.network[name].parents, name)])

    def complete_counts(self) -> dict[str, Floats]:
        """The counts of the cases that are not `incomplete`, which need no inference."""
        counts = {}
        for name, relevant in self.relevant.items():
            counts[name], these = np.zeros(self.network[name].cpt.shape), relevant & ~self.incomplete
            np.add.at(counts[name], tuple(self._family_results(name)[:, these]), self.cases.times[these])
        return counts

    def posteriors(self, among: Flags) -> Iterator[tuple[Floats, dict[str, Floats]]]:
        """Yields batches: the cases' counts (cases,), and each family's posterior (rows, states, cases).

        `among` marks the cases to take. The posterior is zero for a case that is not relevant to the table.
        """
        variables = [self.network[name] for name in self.relevant]
        families = [(*variable.parents, variable.name) for variable in variables]
        for part, beliefs in family_posteriors(self.network, families, self.cases, among):
            tables = {
                v.name: belief.reshape(-1, len(v.states), belief.shape[1]) * self.relevant[v.name][part]
                for v, belief in zip(variables, beliefs, strict=True)
            }
            yield self.cases.times[part], tables

    def counts(self) -> dict[str, Floats]:
        """The expected counts, shaped like the tables."""
        counts = self.complete_counts()
        for times, tables in self.posteriors(self.incomplete):
            for name, posterior in tables.items():
                counts[name] += (posterior @ times).reshape(counts[name].shape)
        return counts


def family_posteriors(
    network: Network, families: Sequence[tuple[str, ...]], cases: NewCases, among: Flags
) -> Iterator[tuple[Indices, list[Floats]]]:
    """Yields batches of the cases `among`: their places, and each family's joint as (entries, cases)."""
    if not len(places := np.flatnonzero(among)):
        return
    ends = np.cumsum([math.prod(network.sizes[name] for name in family) for family in families])
    engine = Inference(network).over_partial_results(families, cases.names)
    at_once = max(1, _ENTRIES_AT_ONCE // int(ends[-1]))
    for start in range(0, len(places), at_once):
        checkpoint()
        part = places[start : start + at_once]
        yield part, np.split(engine.solve(cases.results[part])[0], ends[:-1])


def relevant_cases(network: Network, cases: NewCases) -> dict[str, Flags]:
    """For each variable, a (cases,) mask of those that observe it or a descendant. In others it is barren."""
    relevant: dict[str, Flags] = {}
    for name in reversed(network.parents_first):
        observed = cases.of(name) != NOT_DONE
        relevant[name] = np.any([observed, *(relevant[child] for child in network.children[name])], axis=0)
    return relevant


def fit_by_em(
    start: Expectation, sizes: Mapping[str, Floats], most_rounds: int = MOST_ROUNDS
) -> Generator[float, None, tuple[Expectation, bool]]:
    """Yields the share of the update that is done. Returns the last E-step, and whether EM converged.

    A row becomes (n × old + expected counts) / (n + their sum), until the counts are those of the new rows.
    """
    old, now, done = start.network, start, 0.0
    entries, lacking = sum(old[name].cpt.size for name in sizes), int(start.incomplete.sum())
    if entries * lacking > MOST_INFERRED:
        raise TooLarge(
            f"{lacking:,} different cases lack a diagnosis or another value that their findings depend on. "
            f"For tables of {entries:,} entries the limit is {MOST_INFERRED // entries:,}. Leave out those "
            "cases, or some tables (--leave)."
        )
    for rounds in range(1, most_rounds + 1):
        tables = {name: _m_step(old[name].cpt, sizes[name], n) for name, n in now.counts().items()}
        change = max(np.abs(table - now.network[name].cpt).max() for name, table in tables.items())
        now = replace(now, network=old.with_variables(replace(old[n], cpt=t) for n, t in tables.items()))
        if change < _TOLERANCE or not lacking:
            return now, True
        # EM gains about the same number of digits in each round.
        done = max(done, rounds / most_rounds, math.log(change, _TOLERANCE) ** 2)
        yield _SHARE_OF_WORK * done
    return now, False


def _m_step(table: Floats, sizes: Floats, counts: Floats) -> Floats:
    """The Dirichlet posterior mean, as a step from the old row: exact or unseen rows stay bit for bit."""
    total = counts.sum(axis=-1, keepdims=True)
    updated: Floats = table + (counts - total * table) / (sizes[..., None] + total)
    return updated
