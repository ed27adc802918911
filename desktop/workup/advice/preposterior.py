"""Preposterior analysis (Raiffa and Schlaifer 1961): each result of each remaining test, exactly."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import product

import numpy as np

from workup.advice.decision import CurrentDecision
from workup.advice.limits import LIMITS, Limits
from workup.advice.objective import Objective
from workup.advice.stop_rules import Beliefs
from workup.inference.elimination import BucketElimination
from workup.inference.engine import FutureSolver
from workup.inference.factors import Scope
from workup.inference.partial_results import PartialResultElimination
from workup.inference.star import Star
from workup.inference.star_futures import StarFutures
from workup.model.arrays import Flags, Floats, Indices, divided
from workup.model.errors import TooLarge
from workup.model.findings import Finding


class Preposterior(Beliefs):
    """Arrays have one column per *outcome*: the states of all remaining tests, laid end to end."""

    def __init__(
        self,
        current: CurrentDecision,
        limits: Limits = LIMITS,
        *,
        only: tuple[str, ...] | None = None,
        repairs: bool = False,
    ) -> None:
        """`only` names the variables to take in place of the remaining tests, for their outcomes alone.

        With `repairs`, the repairs that are left count among the tests.
        """
        self.current, self.limits = current, limits
        self.belief_now = current.belief[:, None]
        self.case = case = current.case
        self.network = network = case.setup.network
        self.losses = losses = case.setup.losses
        self._lacks_repairs = bool(case.repairs_left) and not repairs
        self.tests = tests = (case.steps_left if repairs else case.remaining) if only is None else only
        self.relevant_tests = case.relevant_steps() if repairs else case.relevant_tests()
        edges = np.cumsum([0, *(network.sizes[test] for test in tests)])
        self._starts, self._queries = edges[:-1], [(test,) for test in tests]
        self.columns = {test: slice(int(edges[i]), int(edges[i + 1])) for i, test in enumerate(tests)}
        self.joint = self._joint()
        """P(entry of the belief, outcome)."""
        self.probabilities: Floats = self.joint[: losses.terms[0].table[0].size].sum(axis=0)
        super().__init__(case.setup, divided(self.joint, self.probabilities))

    @property
    def with_repairs(self) -> "Preposterior":
        """What plans and the ranking choose from. The SDP ranges over tests alone."""
        return self._with_repairs if self._lacks_repairs else self

    @cached_property
    def _with_repairs(self) -> "Preposterior":
        return Preposterior(self.current, self.limits, repairs=True)

    def per_test(self, values: Floats) -> Floats:
        """Sums a row of outcomes test by test."""
        return np.add.reduceat(values, self._starts) if self.tests else np.zeros(0)

    def possible_results(self, test: str) -> Indices:
        return np.flatnonzero(self.probabilities[self.columns[test]] > 0)

    @cached_property
    def future_count(self) -> int:
        """The number of combinations of the relevant tests' possible results."""
        counts = dict(zip(self.tests, self.per_test(np.sign(self.probabilities)).tolist(), strict=True))
        return math.prod(int(counts[test]) for test in self.relevant_tests)

    @cached_property
    def relevant_outcomes(self) -> Flags:
        relevant, sizes = set(self.relevant_tests), self.network.sizes
        return np.repeat([test in relevant for test in self.tests], [sizes[test] for test in self.tests])

    @cached_property
    def objective(self) -> Objective:
        return Objective(self.case, self.relevant_tests)

    @cached_property
    def cannot_change(self) -> bool:
        """Whether the decision is certain to stand: no test is relevant, or all possible states agree."""
        if not self.relevant_tests:
            return True
        losses, possible = self.losses, self.current.belief > 0
        if len(losses.scopes) > 1:
            return int(possible.sum()) == len(losses.scopes)
        return bool((losses.if_known[possible] == self.current.action).all())

    @cached_property
    def star(self) -> Star | None:
        """The relevant tests as plain matrices, if they have that shape."""
        return self.case.inference.star(self.losses.scopes, self.relevant_tests)

    @cached_property
    def solver(self) -> FutureSolver:
        return self.case.inference.over_futures(self.losses.scopes, self.relevant_tests, self.star)

    @cached_property
    def partial_solver(self) -> PartialResultElimination:
        return self.case.inference.over_partial_results(self.losses.scopes, self.relevant_tests)

    @cached_property
    def elimination(self) -> BucketElimination:
        """The elimination for all the tests. It is joint with the loss's first scope, if that fits."""
        return self._joint_with(self.losses.scopes[0]) or self.case.inference.eliminate(self._queries)

    @property
    def log_evidence(self) -> float:
        return (self.star or self.elimination).log_evidence

    @property
    def root_marginal(self) -> Floats:
        """The posterior of the *root*, which is what `draw` starts a future from."""
        if self.star and isinstance(self.solver, StarFutures):
            return self.star.posterior
        return self.elimination.root_marginal.reshape(-1)

    @property
    def root_actions(self) -> Indices | None:
        """The decision if each state of the root were known. None where the root does not tell."""
        losses = self.losses
        if self.star and isinstance(self.solver, StarFutures):
            entries = self.star.entries
            return losses.if_known if entries is None else losses.choose(losses.expected(entries))
        return losses.if_known if len(losses.scopes) == 1 and self.elimination.joint_with else None

    def draw(self, root_states: Indices, rng: np.random.Generator) -> Indices:
        """A future for each of these states of the root, shaped (relevant tests, futures)."""
        if isinstance(self.solver, StarFutures):
            return self.solver.sample(root_states, rng)
        return self.elimination.sample(self.relevant_tests, root_states, rng)

    def _joint_with(self, scope: Scope) -> BucketElimination | None:
        try:
            elimination = self.case.inference.eliminate(self._queries, scope)
        except TooLarge:
            return None
        return elimination if elimination.entries <= self.limits.joint_entries else None

    def _joint(self) -> Floats:
        scopes, same = self.losses.scopes, self.tests == self.relevant_tests
        if star := self.star if same else self.case.inference.star(scopes, self.tests):
            return star.joint()
        try:
            first = self.elimination
        except TooLarge:
            return np.vstack([self._without_elimination(scope) for scope in scopes])
        if len(scopes) > 1 and first.entries * len(self.belief_now) <= self.limits.selector_entries:
            return _by_root_state(self.case.inference.eliminate(self._queries, (), scopes)) * len(scopes)
        blocks: list[Floats] = []
        for scope in scopes:
            joint = self._joint_with(scope) if blocks else first if first.joint_with == scope else None
            belief = self.current.belief[sum(map(len, blocks)) :]
            blocks.append(_by_root_state(joint) if joint else self._by_conditioning(scope, belief.tolist()))
        return np.vstack(blocks)

    def _without_elimination(self, scope: Scope) -> Floats:
        width = math.prod(self.network.sizes[name] for name in scope)
        return _by_state(self.case.inference.joints(self._queries, scope), width)

    def _by_conditioning(self, scope: Scope, belief: Sequence[float]) -> Floats:
        """One elimination for each instantiation of the scope: slower, but in no more memory than one."""
        variables = [self.network[name] for name in scope]
        states = list(product(*(variable.states for variable in variables)))
        if self.elimination.entries * len(states) > self.limits.conditioning_ops:
            raise TooLarge(
                f"The network is too wide to weigh these tests against {variables[0].label}. "
                "Fewer tests would help, and so would a target with fewer states."
            )
        block = np.zeros((len(states), sum(self.network.sizes[test] for test in self.tests)))
        for row, (instantiation, probability) in enumerate(zip(states, belief, strict=False)):
            if probability > 0:
                given = self.case.inference.given(*map(Finding.result, variables, instantiation))
                block[row] = probability * _by_root_state(given.eliminate(self._queries))[0]
        return block


def _by_root_state(elimination: BucketElimination) -> Floats:
    """P(state of the root, outcome)."""
    return _by_state(elimination.joints(), elimination.root_marginal.size)


def _by_state(joints: Sequence[Floats], width: int) -> Floats:
    return np.vstack([np.empty((0, width)), *(joint.reshape(-1, width) for joint in joints)]).T
