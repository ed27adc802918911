"""Many nodes of a policy tree at once. The belief at a node is the mean over the scenarios that reach it."""

from functools import cached_property

import numpy as np

from workup.advice.planning.branch_decisions import FutureEndings
from workup.advice.planning.scenarios import ScenarioSet, results_of
from workup.advice.stop_rules import Beliefs
from workup.inference.partial_results import NOT_DONE
from workup.inference.star import Star
from workup.model.arrays import Flags, Floats, Indices, pick, share

LEAST_BEFORE = 0.2
_WORTH_SORTING = 6


def given_going_on(chance: Floats, before: Floats) -> Floats:
    """The chance of going on, given an earlier step that went on with the chance `before`.

    Steps along a branch share their futures, so they err together and their chances do not multiply.
    An unlikely `before` has a floor, which keeps the ratio steady.
    """
    return np.minimum(chance / np.maximum(before, LEAST_BEFORE), 1)


def exact_posteriors(star: Star, states: Indices) -> Floats:
    """The hub's posterior in each state, shaped (states, hub states). The states must be possible."""
    rows, tests = np.nonzero(states != NOT_DONE)
    outcomes, turns = star.starts[tests] + states[rows, tests], np.arange(len(rows))
    turns -= np.searchsorted(rows, rows)
    posteriors = np.tile(star.posterior, (len(states), 1))
    for turn in range(turns.max(initial=-1) + 1):
        joint = posteriors[some := rows[turns == turn]] * star.likelihoods[outcomes[turns == turn]]
        posteriors[some] = joint / joint.sum(axis=1, keepdims=True)
    return posteriors


class BeliefStateBatch:
    """`rows` are scenarios, `node` says which node each is in, and `states` is (nodes, tests)."""

    def __init__(self, scenarios: ScenarioSet, rows: Indices, node: Indices, states: Indices) -> None:
        self.scenarios, self.rows, self.node, self.states = scenarios, rows, node, states

    @classmethod
    def at_root(cls, scenarios: ScenarioSet, copies: int = 1) -> "BeliefStateBatch":
        rows, node = np.tile(np.arange(len(scenarios)), copies), np.arange(copies).repeat(len(scenarios))
        return cls(scenarios, rows, node, scenarios.root.repeat(copies, axis=0))

    def __len__(self) -> int:
        return len(self.states)

    def select(self, nodes: Flags) -> "BeliefStateBatch":
        if nodes.all():
            return self
        rows, node = self._within(nodes)
        part = BeliefStateBatch(self.scenarios, rows, pick(np.cumsum(nodes) - 1, node), self.states[nodes])
        if not self.scenarios.futures.exact:
            # Each would take another pass over the scenarios.
            part.class_counts, part.going_on = self.class_counts[nodes], self.going_on[nodes]
        return part

    def children(self, tests: Indices) -> tuple["BeliefStateBatch", Indices]:
        """The nodes below: one for each result that occurs when each node does its test. −1 ends a branch.

        It also returns each child's key: its parent × the most states that any test has + its result.
        """
        rows, node = self._within(tests >= 0)
        widest = int(self.scenarios.objective.sizes.max())
        keys = node * widest + results_of(self.scenarios.futures.results, pick(tests, node), rows)
        occurs = np.bincount(keys) > 0
        parents, results = np.divmod(found := np.flatnonzero(occurs), widest)
        states = self.states[parents]
        states[np.arange(len(states)), tests[parents]] = results
        below = BeliefStateBatch(self.scenarios, rows, pick(np.cumsum(occurs) - 1, keys), states)
        if star := self._star:
            joint = self.posteriors[parents] * star.likelihoods[star.starts[tests[parents]] + results]
            below.posteriors = joint / joint.sum(axis=1, keepdims=True)
        return below, found

    def _within(self, nodes: Flags) -> tuple[Indices, Indices]:
        """`rows` and `node`, for the scenarios in these nodes."""
        if nodes.all():
            return self.rows, self.node
        inside = np.flatnonzero(pick(nodes, self.node))
        return pick(self.rows, inside), pick(self.node, inside)

    def mean(self, values: Floats) -> Floats:
        """From one value per scenario to one per node."""
        if self.scenarios.futures.exact:
            return np.asarray(np.bincount(self.node, pick(values, self.rows) * self.weights), dtype=float)
        return np.bincount(self.node, pick(values, self.rows)) / self.counts

    def means(self, table: Floats) -> Floats:
        """`mean` of each row. For many rows, sorting a sample by node and adding up runs is quicker."""
        if self.scenarios.futures.exact or len(table) < _WORTH_SORTING:
            return np.array([self.mean(values) for values in table])
        order = np.argsort(self.node.astype(np.min_scalar_type(len(self))), kind="stable")
        rows, starts = pick(self.rows, order), np.cumsum(self.counts) - self.counts
        return np.array([np.add.reduceat(pick(values, rows), starts) / self.counts for values in table])

    @cached_property
    def masses(self) -> Floats:
        if self.scenarios.futures.exact:
            return np.asarray(np.bincount(self.node, pick(self.scenarios.weights, self.rows)), dtype=float)
        return self.counts / len(self.scenarios)

    @cached_property
    def weights(self) -> Floats:
        """Each row's probability, given its node."""
        return pick(self.scenarios.weights, self.rows) / pick(self.masses, self.node)

    @cached_property
    def counts(self) -> Indices:
        return np.asarray(self.class_counts.sum(axis=1))

    @cached_property
    def finals(self) -> FutureEndings:
        """The final decision of each row."""
        return self.scenarios.finals.at(self.rows, self.node, self.states)

    @cached_property
    def classes(self) -> Indices:
        """Each row's class: its node × the number of actions + its final decision."""
        actions = len(self.scenarios.preposterior.losses.actions)
        return np.asarray(self.node * actions + self.finals.actions)

    @cached_property
    def class_counts(self) -> Indices:
        """The number of rows with each final decision, shaped (nodes, actions)."""
        actions = len(self.scenarios.preposterior.losses.actions)
        return np.bincount(self.classes, minlength=len(self) * actions).reshape(len(self), actions)

    @cached_property
    def _star(self) -> Star | None:
        """The star if there are many diagnoses, where its posteriors are quicker than means of scenarios."""
        preposterior = self.scenarios.preposterior
        return preposterior.star if preposterior.setup.has_many_diagnoses else None

    @cached_property
    def posteriors(self) -> Floats:
        """`exact_posteriors`, for such a table."""
        assert self._star
        return exact_posteriors(self._star, self.states)

    @cached_property
    def _exact(self) -> Beliefs | None:
        star, setup = self._star, self.scenarios.preposterior.setup
        return Beliefs(setup, star.beliefs(self.posteriors.T)) if star else None

    @cached_property
    def expected_losses(self) -> Floats:
        if self._exact:
            return self._exact.expected_losses
        return self.means(self.scenarios.futures.expected_losses)

    @cached_property
    def actions(self) -> Indices:
        return self.scenarios.preposterior.losses.choose(self.expected_losses)

    @cached_property
    def expected_loss(self) -> Floats:
        return np.asarray(self.expected_losses.min(axis=0))

    @cached_property
    def information_value(self) -> Floats:
        """Under an optional rule, the loss that all further steps together would spare."""
        return np.maximum(self.scenarios.rule.loss(self) - self.mean(self.scenarios.least_losses), 0)

    @cached_property
    def fixed(self) -> Flags:
        return self.scenarios.objective.fixed(self.states)

    @cached_property
    def leading(self) -> Floats:
        if self._exact:
            return self._exact.leading
        return np.asarray(self.means(self.scenarios.leaders).max(axis=0))

    @cached_property
    def can_cross(self) -> Flags:
        return np.bincount(self.node[self.finals.crossed], minlength=len(self)) > 0

    @cached_property
    def going_on(self) -> Floats:
        """`StopRule.chance_of_going_on`, in a sample."""
        return self.scenarios.rule.chance_of_going_on(self, self.counts)

    @cached_property
    def sdp(self) -> Floats:
        if self.scenarios.futures.exact:
            same = self.finals.actions == pick(self.actions, self.node)
            sums = np.asarray(np.bincount(2 * self.node + same, self.weights, 2 * len(self)), dtype=float)
            return share(sums[1::2], sums[::2])
        return np.asarray(self.class_counts[np.arange(len(self)), self.actions] / self.counts)
