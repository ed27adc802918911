"""A star: tests that are independent of each other, and of all else, given a few hidden variables.

Every model that is built from a table has this shape. Its *hub* is the joint state of the tests' unobserved
parents: the diagnosis, or the patient type.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workup.inference.cancelling import checked
from workup.inference.factors import Scope, expand
from workup.model.arrays import Floats, Indices, divided, pick, thin_product
from workup.model.findings import Finding, observed_states
from workup.model.network import Network


@dataclass(frozen=True, eq=False)
class Star:
    """All is given the findings. *Outcomes* are the states of the tests, laid end to end."""

    log_evidence: float
    posterior: Floats
    """Of the hub."""
    log_posterior: Floats
    likelihoods: Floats
    """P(outcome | hub), shaped (outcomes, hub states)."""
    starts: Indices
    """The first outcome of each test, and then the number of outcomes."""
    entries: Floats | None
    """P(belief entry | hub), shaped (entries, hub states). None where the hub is the only scope."""

    def beliefs(self, weights: Floats) -> Floats:
        """From (hub states, …) to (belief entries, …)."""
        return weights if self.entries is None else thin_product(self.entries, weights)

    def joint(self) -> Floats:
        """P(belief entry, outcome)."""
        return self.beliefs(np.multiply(self.likelihoods.T, self.posterior[:, None], order="C"))

    @cached_property
    def sizes(self) -> Indices:
        """Each test's number of states."""
        return np.diff(self.starts)

    def fewest_futures(self) -> int:
        """A lower bound on how many futures are possible: those of the hub's likeliest state."""
        possible = self.likelihoods[:, self.posterior.argmax()] > 0
        return math.prod(np.add.reduceat(possible, self.starts[:-1], dtype=np.intp).tolist())

    def possible_futures(self, most: int) -> Indices | None:
        """Each possible state of the hub's futures, as columns with repeats. None if more than `most`."""
        if self.fewest_futures() > most:
            return None
        tables = np.split((self.likelihoods > 0)[:, self.posterior > 0], self.starts[1:-1])
        choices = np.array([table.sum(axis=0) for table in tables])
        counts = np.exp(np.log(choices).sum(axis=0).clip(max=math.log(most + 1))).round().astype(np.intp)
        if counts.sum() > most:
            return None
        states = np.repeat(np.arange(len(counts)), counts)
        numbers = np.arange(len(states)) - (counts.cumsum() - counts)[states]
        results = np.empty((len(tables), len(states)), dtype=np.min_scalar_type(self.sizes.max()))
        for row, table, choice in zip(results, checked(tables), choices, strict=True):
            row[:] = table.argmax(axis=0).astype(row.dtype).repeat(counts)
            if (choice > 1).any():
                varied = np.flatnonzero((choice > 1).repeat(counts))
                numbers[varied], nth = np.divmod(numbers[varied], choice[states[varied]])
                row[varied] = (pick(table.cumsum(axis=0), states[varied]) <= nth).sum(axis=0)
        return results


def hub_of(
    network: Network, findings: Sequence[Finding], scopes: Sequence[Scope], tests: Sequence[str]
) -> Scope:
    """The unobserved parents of the tests. Empty unless the tests form a star around them.

    One test must have all those parents, so that the hub is no larger than a table of the network.
    """
    known = observed_states(findings)
    families = dict.fromkeys(network[test].parents for test in tests)
    hidden = [tuple(name for name in parents if name not in known) for parents in families]
    hub = max(hidden, key=len, default=())
    if not hub or not all(set(hub).issuperset(parents) for parents in hidden):
        return ()
    listed = set(tests)
    found = (one.variable for one in findings if one.variable in known or one.variable not in listed)
    above = network.ancestral([*hub, *found, *(name for scope in scopes for name in scope)])
    return hub if listed.isdisjoint(variable.name for variable in above) else ()


def likelihoods_given(
    network: Network, findings: Sequence[Finding], hub: Scope, tests: Sequence[str]
) -> Floats:
    """`Star.likelihoods`. An uncertain finding on a test weighs that test's results."""
    known, shape = observed_states(findings), [network.sizes[name] for name in hub]
    uncertain = {one.variable: one.likelihood for one in findings if one.variable not in known}
    tables = []
    for test in tests:
        variable = network[test]
        table = variable.cpt
        if variable.parents != hub:
            table = table[tuple(known.get(name, slice(None)) for name in variable.parents)]
            table = expand(table, tuple(name for name in variable.parents if name not in known), hub)
            table = np.broadcast_to(table, (*shape, table.shape[-1]))
        if test in uncertain:
            table = table * (np.array(uncertain[test]) / max(uncertain[test]))
            table = divided(table, table.sum(axis=-1, keepdims=True))
        tables.append(table.reshape(-1, table.shape[-1]).T)
    return np.concatenate(tables, out=np.empty((sum(map(len, tables)), tables[0].shape[1])))
