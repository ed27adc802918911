"""Counts that allow for which cases were tested, or had their diagnosis confirmed.

If only positive results are followed up, the confirmed cases show a sensitivity of 100%. So the cases that
lack a value are counted too, each by the chance of its missing values (Begg and Greenes 1983).
"""

from collections.abc import Collection, Sequence

import numpy as np

from workup.evaluation.conflicts.tallies import Tally
from workup.evaluation.estimation import Expectation, family_posteriors, fit_by_em, relevant_cases
from workup.evaluation.new_cases import NewCases, usable
from workup.inference.cancelling import finished
from workup.inference.partial_results import NOT_DONE
from workup.model.arrays import Flags, Floats
from workup.model.network import Network

_MOST_ROUNDS = 50
_MOST_WORK = 200_000_000
"""Table entries times cases times rounds of EM. That takes a few seconds."""
_PREVALENCE_SIZE = 2.0
"""The cases settle the prevalence here, so that a wrong one is not blamed on a test."""


def completed_counts(
    network: Network, cases: NewCases, figures: Sequence[Tally], diagnoses: Collection[str]
) -> list[Floats]:
    """Each figure's counts with those that are expected of the cases in which it is hidden."""
    cases = usable(cases)
    relevant = relevant_cases(network, cases)
    # A case bears on a finding under a hidden type through the type's other findings too.
    bearing = [relevant[_source(network, one.variable.name)] & one.hidden_in(cases) for one in figures]
    counts = [one.counts.copy() for one in figures]
    if not (unsure := [index for index, hidden in enumerate(bearing) if hidden.any()]):
        return counts
    families = {i: (*figures[i].given, figures[i].variable.name) for i in unsure}
    scopes = list(dict.fromkeys(families.values()))
    fitted, among = _fitted(network, cases, relevant, diagnoses), np.any(bearing, axis=0)
    for places, posteriors in family_posteriors(fitted, scopes, cases, among):
        by_scope = dict(zip(scopes, posteriors, strict=True))
        for index, family in families.items():
            joint = by_scope[family].reshape(*(network.sizes[name] for name in family), -1)
            times = (cases.times * bearing[index])[places]
            counts[index] += joint[tuple(figures[index].given.values())] @ times
    return counts


def kindest_counts(figure: Tally, cases: NewCases, state: int, is_diagnosis: bool) -> Floats:
    """The counts if each missing diagnosis, or cell that cannot be read, had the state that suits the model.

    Whether those are missing may depend on their own value, which no other finding can make up for.
    """
    name = figure.variable.name
    unknown = cases.times[figure.hidden_in(cases) & (cases.of(name) == NOT_DONE)].sum()
    unknown = unknown if is_diagnosis else min(unknown, cases.unread[name])
    counts, total = figure.counts.copy(), figure.counts.sum() + unknown
    added = np.clip(total * figure.shares[state] - counts[state], 0, unknown)
    counts[state] += added
    counts[state - 1] += unknown - added
    return counts


def _source(network: Network, name: str) -> str:
    return next((parent for parent in network[name].parents if parent in network.latent), name)


def _fitted(
    network: Network, cases: NewCases, relevant: dict[str, Flags], diagnoses: Collection[str]
) -> Network:
    """The tables as the cases would move them, so that an uncertain figure is not held against another."""
    sizes = {v.name: v.sample_sizes for v in network if v.sample_sizes is not None and not v.decision}
    for name in diagnoses:
        if (network[name].cpt.max(axis=-1) < 1).any():
            sizes[name] = np.full(network[name].cpt.shape[:-1], _PREVALENCE_SIZE)
    start = Expectation(network, cases, {name: relevant[name] for name in sizes})
    work = sum(network[name].cpt.size for name in sizes) * int(start.incomplete.sum())
    if not sizes or work > _MOST_WORK:
        return network
    expectation, _ = finished(fit_by_em(start, sizes, min(_MOST_ROUNDS, _MOST_WORK // max(work, 1))))
    return expectation.network
