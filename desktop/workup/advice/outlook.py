"""One step ahead: every result of every remaining test, with its chance and where it leads. All exact."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product

import numpy as np

from workup.advice.verdict import Verdict
from workup.inference.factors import Scope
from workup.inference.posterior import Posterior
from workup.inference.relevance import tests_with_bearing
from workup.inference.solver import Solver
from workup.model.arrays import Floats
from workup.model.errors import TooLarge
from workup.model.findings import Finding

_SMALL_ENOUGH_FOR_ONE_PASS = 2_000_000
_MOST_WORK_STATE_BY_STATE = 1_000_000_000


def _by_kept_state(posterior: Posterior) -> Floats:
    """P(kept state, outcome)."""
    width = posterior.kept.size
    return np.vstack([np.empty((0, width)), *(own.reshape(-1, width) for own in posterior.joints())]).T


class Outlook:
    """Arrays have one column per *outcome*: the states of all remaining tests, laid end to end."""

    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict
        self.belief_now = verdict.belief[:, None]
        self.case = case = verdict.case
        self.network = network = case.setup.network
        self.losses = losses = case.setup.losses
        self.tests = tests = case.remaining
        self.bearing = tests_with_bearing(network, case.findings, losses.targets, tests)
        edges = np.cumsum([0, *(network.sizes[test] for test in tests)])
        self._starts = edges[:-1]
        self.columns = {test: slice(int(edges[i]), int(edges[i + 1])) for i, test in enumerate(tests)}
        self.joint = self._joint()
        """P(entry of the belief, outcome)."""
        self.chances: Floats = self.joint[: losses.terms[0].table[0].size].sum(axis=0)
        self.beliefs = np.divide(
            self.joint, self.chances, out=np.zeros_like(self.joint), where=self.chances > 0
        )
        self.expected_losses = losses.expected(self.beliefs)
        self.actions = losses.choose(self.expected_losses)

    @cached_property
    def posterior(self) -> Posterior:
        """Futures are drawn from it. It keeps the first scope of the loss, unless that is too wide."""
        try:
            return self._posterior(keep=self.losses.scopes[0])
        except TooLarge:
            return self._posterior()

    def _posterior(
        self, keep: Scope = (), cases_of: Sequence[Scope] = (), supposing: Sequence[Finding] = ()
    ) -> Posterior:
        findings = self.case.findings_by_name | {finding.variable: finding for finding in supposing}
        return Posterior(self.network, [*findings.values()], [(test,) for test in self.tests], keep, cases_of)

    def _joint(self) -> Floats:
        scopes = self.losses.scopes
        if len(scopes) > 1 and self.posterior.entries * len(self.belief_now) <= _SMALL_ENOUGH_FOR_ONE_PASS:
            return _by_kept_state(self._posterior(cases_of=scopes)) * len(scopes)
        blocks: list[Floats] = []
        for scope in scopes:
            if not blocks and self.posterior.keep:
                blocks.append(_by_kept_state(self.posterior))
                continue
            try:
                blocks.append(_by_kept_state(self._posterior(keep=scope)))
            except TooLarge:
                blocks.append(self._state_by_state(scope, sum(map(len, blocks))))
        return np.vstack(blocks)

    def _state_by_state(self, scope: Scope, start: int) -> Floats:
        """Slower than keeping the scope, but in no more memory than one elimination."""
        variables = [self.network[name] for name in scope]
        states = list(product(*(variable.states for variable in variables)))
        if self.posterior.entries * len(states) > _MOST_WORK_STATE_BY_STATE:
            raise TooLarge(
                f"The network is too wide to weigh these tests against {variables[0].label}. "
                "Fewer tests would help, and so would a target with fewer states."
            )
        block = np.zeros((len(states), sum(self.network.sizes[test] for test in self.tests)))
        for row, (own, chance) in enumerate(zip(states, self.verdict.belief[start:], strict=False)):
            if chance > 0:
                supposing = list(map(Finding.result, variables, own))
                block[row] = chance * _by_kept_state(self._posterior(supposing=supposing))[0]
        return block

    def per_test(self, values: Floats) -> Floats:
        """Sums a row of outcomes test by test."""
        return np.add.reduceat(values, self._starts) if self.tests else np.zeros(0)

    @cached_property
    def solver(self) -> Solver:
        return Solver(self.network, self.case.findings, self.losses.scopes, self.bearing)

    @cached_property
    def cannot_change(self) -> bool:
        """Whether every future must keep the decision: no test bears on it, or no possible state differs."""
        if not self.bearing:
            return True
        losses, possible = self.losses, self.verdict.belief > 0
        if len(losses.scopes) > 1:
            return int(possible.sum()) == len(losses.scopes)
        return bool((losses.choose(losses.matrix[:, possible]) == self.verdict.action).all())
