"""One step ahead of many nodes of a policy tree at once, counted over the scenarios in each."""

import math
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workup.advice.method import is_large_table
from workup.advice.planning.belief_states import BeliefStateBatch, given_going_on
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.stop_rules import Beliefs
from workup.model.arrays import Flags, Floats, Indices, divided, pick
from workup.model.losses import Losses, LossTerm
from workup.model.repairs import FIXED, RESULTS

_JOINT_RESULTS = 128
"""The most joint results of tests that are counted in one pass. In a small node, more would stay empty."""


class CandidateTests:
    """The tests that a roll-out considers, and every scenario's results as columns among their outcomes."""

    def __init__(self, scenarios: ScenarioSet, tests: Indices | None = None) -> None:
        self.tests = np.arange(scenarios.root.size) if tests is None else tests
        sizes = scenarios.objective.sizes[self.tests]
        self.starts = np.cumsum(sizes) - sizes
        self.outcomes = int(sizes.sum())
        self._sizes, self._results = sizes, scenarios.futures.results
        self._beliefs = scenarios.futures.beliefs

    @cached_property
    def sparse_beliefs(self) -> Any:
        """Shaped (scenarios, belief entries)."""
        from scipy.sparse import csr_array  # slow to import, and small models never need it

        return csr_array(self._beliefs.T)

    @cached_property
    def columns(self) -> Indices:
        """Shaped (scenarios, tests)."""
        columns = np.add(self._results[self.tests].T, self.starts, order="C")
        return np.asarray(columns.astype(np.min_scalar_type(self.outcomes)))

    def count(self, rows: Indices, classes: Indices, size: int) -> Floats:
        """How many of these scenarios show each outcome, in each of `size` classes: (size, outcomes).

        The joint results of several tests are counted in one pass, and then summed test by test.
        """
        width = max(len(shows) for _, shows in self._groups)
        counts, starts = [], classes * width
        for joint_results, shows in self._groups:
            joint = np.bincount(starts + pick(joint_results, rows), minlength=size * width)
            counts.append(joint.reshape(size, width)[:, : len(shows)] @ shows)
        return np.hstack(counts)

    @cached_property
    def _groups(self) -> list[tuple[Indices, Floats]]:
        """For each run of tests: every scenario's joint result, and which outcomes each of those shows."""
        runs: list[dict[int, int]] = []
        for test, size in zip(self.tests.tolist(), self._sizes.tolist(), strict=True):
            if not runs or math.prod(runs[-1].values()) * size > _JOINT_RESULTS:
                runs.append({})
            runs[-1][test] = size
        groups = []
        for run in runs:
            sizes = list(run.values())
            joint = np.zeros(self._results.shape[1], dtype=np.min_scalar_type(math.prod(sizes)))
            for test, size in run.items():
                joint = joint * size + self._results[test].astype(joint.dtype)
            states = np.indices(sizes).reshape(len(sizes), -1)
            groups.append((joint, np.hstack([np.eye(n)[row] for n, row in zip(sizes, states, strict=True)])))
        return groups


class BatchLookahead(Beliefs):
    """A criterion's `Lookahead` with one more axis: arrays are (…, nodes, outcomes).

    A stop rule sees in it the states after each outcome.
    """

    can_cross = np.asarray(True)

    def __init__(self, nodes: BeliefStateBatch, candidates: CandidateTests) -> None:
        self.nodes, self.candidates = nodes, candidates
        self.scenarios = nodes.scenarios
        self.setup = nodes.scenarios.objective.case.setup
        self.losses = self.setup.losses

    def narrowed(self) -> "BatchLookahead":
        """The same for a criterion, but quicker where most diagnoses are ruled out in each node."""
        applies = self.losses.zero_one and self.losses.sole_target and not self.losses.ties_to_last
        return _Narrowed(self) if applies and is_large_table(self.scenarios.preposterior) else self

    def per_test(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.candidates.starts, axis=-1)

    def allowed(self, useful: Flags) -> Flags:
        """Both are (nodes, candidates)."""
        allowed = self.scenarios.objective.allowed(self.nodes.states, self.among_all(useful))
        return allowed[:, self.candidates.tests]

    def with_unlocked(self, gains: Floats) -> tuple[Floats, Floats]:
        """`Objective.with_unlocked`, for the candidates."""
        gains, burdens = self.scenarios.objective.with_unlocked(self.nodes.states, self.among_all(gains))
        return gains[:, self.candidates.tests], burdens[:, self.candidates.tests]

    def among_all(self, values: NDArray[Any]) -> NDArray[Any]:
        spread = np.zeros(self.nodes.states.shape, dtype=values.dtype)
        spread[:, self.candidates.tests] = values
        return spread

    @cached_property
    def burdens(self) -> Floats:
        return self.scenarios.objective.burdens(self.nodes.states)[:, self.candidates.tests]

    @cached_property
    def classes(self) -> tuple[Floats, Indices, Indices]:
        """α with a row for each final decision that occurs in each node, and each row's node and decision."""
        nodes, occurs = self.nodes, self.nodes.class_counts > 0
        node, action = np.nonzero(occurs)
        classes = pick(np.cumsum(occurs) - 1, nodes.classes)
        if self.scenarios.futures.exact:
            return self._table(self._cells(classes), nodes.weights, len(node)), node, action
        return self.candidates.count(nodes.rows, classes, len(node)) / nodes.counts[node, None], node, action

    def over_classes(self, values: Floats, combine: np.ufunc = np.add) -> Floats:
        """Combines the rows of `classes` node by node."""
        firsts = np.searchsorted(self.classes[1], np.arange(len(self.nodes)))
        return np.asarray(combine.reduceat(values, firsts, axis=0))

    @cached_property
    def probabilities(self) -> Floats:
        return self.over_classes(self.classes[0])

    @cached_property
    def p_decision_and_result(self) -> Floats:
        table, node, action = self.classes
        alpha = np.zeros((len(self.losses.actions), *self.probabilities.shape))
        alpha[action, node] = table
        return alpha

    @cached_property
    def p_final_decision(self) -> Floats:
        return self.per_test(self.p_decision_and_result)[..., :1]

    @cached_property
    def final_decisions(self) -> Floats:
        """P(final decision | outcome), by the rows of `classes`."""
        table, node, _ = self.classes
        return divided(table, self.probabilities[node])

    @cached_property
    def sdp(self) -> Floats:
        """After each outcome, if the decision is then the likeliest final one."""
        return self.over_classes(self.final_decisions, np.maximum)

    @cached_property
    def fixed(self) -> Flags:
        """Which outcomes are a repair's fix."""
        repairs = self.scenarios.objective.repairs[self.candidates.tests]
        fixes = self.candidates.starts[repairs] + RESULTS.index(FIXED)
        return np.isin(np.arange(self.candidates.outcomes), fixes)[None]

    @cached_property
    def going_on(self) -> Floats | Flags:
        """The chance that testing goes on after each outcome."""
        rule, nodes = self.scenarios.rule, self.nodes
        if self.scenarios.futures.exact:
            return ~rule.holds(self)
        chance = rule.chance_of_going_on(self, self.probabilities * nodes.counts[:, None])
        return given_going_on(chance, nodes.going_on[:, None])

    @cached_property
    def beliefs(self) -> Floats:  # type: ignore[override]
        return divided(self._joint, self.probabilities)

    @cached_property
    def belief_now(self) -> Floats:
        return self.per_test(self._joint)[..., :1]

    @cached_property
    def _joint(self) -> Floats:
        nodes = self.nodes
        cells, beliefs = self._cells(nodes.node), self.scenarios.futures.beliefs[:, nodes.rows]
        return np.array([self._table(cells, belief * nodes.weights, len(nodes)) for belief in beliefs])

    def _cells(self, row_of: Indices) -> Indices:
        columns = self.candidates.columns[self.nodes.rows]
        return np.asarray(columns + (row_of * self.candidates.outcomes)[:, None]).reshape(-1)

    def _table(self, cells: Indices, weights: Floats, rows: int) -> Floats:
        sums = np.bincount(
            cells, np.repeat(weights, len(self.candidates.tests)), rows * self.candidates.outcomes
        )
        return np.asarray(sums, dtype=float).reshape(rows, -1)


class _Narrowed(BatchLookahead):
    """Under the zero-one loss, where actions are diagnoses. Each node numbers its possible ones from 0."""

    def __init__(self, whole: BatchLookahead) -> None:
        super().__init__(whole.nodes, whole.candidates)
        self.classes, self.probabilities = whole.classes, whole.probabilities
        self._beliefs = self.candidates.sparse_beliefs[self.nodes.rows].tocoo()
        possible = np.zeros((len(self.nodes), len(self.losses.actions)), dtype=bool)
        possible[self.nodes.node[self._beliefs.row], self._beliefs.col] = True
        self._places = np.cumsum(possible, axis=1) - 1
        self.losses = _zero_one_loss(self.losses.scopes[0], max(2, int(self._places.max()) + 1))

    @cached_property
    def p_decision_and_result(self) -> Floats:
        table, node, action = self.classes
        alpha = np.zeros((len(self.losses.actions), *self.probabilities.shape))
        alpha[self._places[node, action], node] = table
        return alpha

    @cached_property
    def _joint(self) -> Floats:
        nodes, beliefs, count = self.nodes, self._beliefs, len(self.losses.actions)
        node = nodes.node[beliefs.row]
        cells = self._places[node, beliefs.col] * len(nodes) + node, beliefs.row
        masses = beliefs.data * nodes.weights[beliefs.row]
        shows = np.zeros((len(nodes.rows), self.candidates.outcomes))
        np.put_along_axis(shows, self.candidates.columns[nodes.rows], 1.0, axis=1)
        joint = type(beliefs)((masses, cells), shape=(count * len(nodes), len(shows))) @ shows
        return np.asarray(joint).reshape(count, len(nodes), -1)


@lru_cache(maxsize=16)
def _zero_one_loss(scope: tuple[str, ...], diagnoses: int) -> Losses:
    return Losses([str(place) for place in range(diagnoses)], [LossTerm(scope, 1 - np.eye(diagnoses))])
