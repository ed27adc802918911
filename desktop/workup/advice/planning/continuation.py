"""Follows single futures beyond a sampled tree, to the end of the work-up.

All of them take each step together. Posteriors are exact, and an SDP comes from futures sampled afresh in
that state, as many as it takes to tell whether the stop rule holds. The base policy picks the tests, but it
cannot see which result would end the testing. So near the SDP's level, a roll-out's greedy policy picks them.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workup.advice.futures import solve
from workup.advice.planning.base_policy import ExactStep
from workup.advice.planning.belief_states import BeliefStateBatch
from workup.advice.planning.information_policy import information_policy
from workup.advice.planning.lookahead import BatchLookahead, CandidateTests
from workup.advice.planning.policies import GAINS, by_gain
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.stop_rules import CLEAR_FUTURES, Beliefs
from workup.inference.cancelling import checkpoint
from workup.inference.partial_results import PartialPosteriors
from workup.model.arrays import Flags, Floats, Indices

_LOOKS = (16, 64, 256, CLEAR_FUTURES)
_NEAR = 5
"""For `StopRule.near`. Further from the level, sampling gains nothing over the base policy."""
_RESULTS_AT_ONCE = 1 << 22
_LOG_SPACE = 12
"""How many times longer a table entry takes in logarithms than in a batch of futures."""


class _SampledStates(Beliefs):
    """Exact posteriors, each with the SDP of the futures that have been drawn for it so far."""

    def __init__(self, scenarios: ScenarioSet, posteriors: PartialPosteriors) -> None:
        super().__init__(scenarios.objective.case.setup, posteriors.beliefs)
        self.same, self.drawn = np.zeros((2, posteriors.beliefs.shape[1]), dtype=np.intp)
        self.can_cross = np.zeros(len(self.same), dtype=bool)

    @property
    def sdp(self) -> Floats:
        return np.asarray(self.same / np.maximum(self.drawn, 1))


class Continued(NamedTuple):
    states: Indices
    beliefs: Floats
    """Like `states`, at the end."""
    surprises: Floats
    """`ExactStep.surprises`, summed along the way."""


class Continuation:
    def __init__(self, scenarios: ScenarioSet, rng: np.random.Generator) -> None:
        self._scenarios, self._objective, self._rng = scenarios, scenarios.objective, rng
        self._solver = scenarios.preposterior.partial_solver
        self._informed = information_policy(scenarios.preposterior, self._objective)
        self.ops = 0
        """The work so far."""
        self._futures_at_once = max(1, _RESULTS_AT_ONCE // len(self._objective.tests))

    def run(self, states: Indices, results: Indices) -> Continued:
        """Follows each future from its state to the end. `states` and `results` are (futures, tests)."""
        objective, going = self._objective, np.arange(len(states))
        beliefs = np.zeros((len(self._scenarios.futures.beliefs), len(states)))
        ends = Continued(states.copy(), beliefs, np.zeros((len(states), 2)))
        while len(going):
            still = []
            for part in np.array_split(going, -(-len(going) // self._solver.at_once)):
                checkpoint()
                ahead = self._solver.given(now := ends.states[part])
                ends.beliefs[:, part] = ahead.beliefs
                step = ExactStep(
                    objective, now, ahead.beliefs, ahead.probabilities, ahead.expectations, self._informed
                )
                if ((tests := self._next_tests(ahead, step)) >= 0).any():
                    rows, shown = part[tests >= 0], results[part, tests]
                    ends.surprises[rows] += step.surprises(tests, shown)[tests >= 0]
                    ends.states[rows, tests[tests >= 0]] = shown[tests >= 0]
                    still += rows.tolist()
            self.ops += len(going) * self._solver.ops_given * _LOG_SPACE
            going = np.array(still, dtype=np.intp)
        return ends

    def _next_tests(self, posteriors: PartialPosteriors, step: ExactStep) -> Indices:
        """−1 where the work-up ends."""
        rule = self._scenarios.rule
        if rule.optional:
            return _by_base_policy(step, step.worth_going_on())
        seen = self._sampled_states(posteriors, step.states)
        wanted = ~rule.holds(seen)
        tests, near = _by_base_policy(step, wanted), np.flatnonzero(wanted & rule.near(seen, _NEAR))
        for start in range(0, len(near), at_once := max(1, self._futures_at_once // CLEAR_FUTURES)):
            part = near[start : start + at_once]
            node = np.arange(len(part)).repeat(CLEAR_FUTURES)
            scenarios = self._drawn(posteriors, part[node])
            nodes = BeliefStateBatch(scenarios, np.arange(len(node)), node, step.states[part])
            tests[part] = by_gain(GAINS[0])(BatchLookahead(nodes, CandidateTests(scenarios)))
        return tests

    def _sampled_states(self, posteriors: PartialPosteriors, states: Indices) -> _SampledStates:
        rule, seen = self._scenarios.rule, _SampledStates(self._scenarios, posteriors)
        unclear = ~rule.crossed(seen) & np.ones(len(seen.same), dtype=bool)
        for size in _LOOKS:
            cases = np.repeat(np.arange(len(unclear)), (size - seen.drawn) * unclear)
            for start in range(0, len(cases), self._futures_at_once):
                part = cases[start : start + self._futures_at_once]
                finals = self._drawn(posteriors, part).finals.at(np.arange(len(part)), part, states)
                seen.same += np.bincount(part[finals.actions == seen.actions[part]], minlength=len(unclear))
                seen.can_cross[part[finals.crossed]] = True
            seen.drawn[unclear] = size
            unclear &= rule.unclear(seen, size) & ~seen.can_cross
        return seen

    def _drawn(self, posteriors: PartialPosteriors, cases: Indices) -> ScenarioSet:
        """A future for each entry of `cases`."""
        checkpoint()
        preposterior = self._scenarios.preposterior
        self.ops += len(cases) * (preposterior.solver.ops + _LOG_SPACE * len(self._objective.tests))
        futures = solve(preposterior, posteriors.sample(cases, self._rng), np.ones(len(cases)))
        return replace(self._scenarios, futures=futures)


def _by_base_policy(step: ExactStep, wanted: Flags) -> Indices:
    return np.where(wanted, step.choose() if wanted.any() else -1, -1)
