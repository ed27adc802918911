"""The policy beyond a plan's tree, for many states at once. A plan's total and its pathway both follow it.

Posteriors are exact. Unless exact bounds tell whether the stop rule holds, an SDP comes from futures sampled
afresh in that state, as many as it takes. The base policy picks the tests, but it cannot see which result
would end the testing. So near the SDP's level, the test that removes the most Gini impurity of the final
decision is done.
"""

from dataclasses import replace
from typing import NamedTuple, Protocol, cast

import numpy as np

from workup.advice.futures import Futures, solve
from workup.advice.planning.base_policy import ExactStep
from workup.advice.planning.information_policy import WORTH_GOING_ON, PosteriorPolicy, information_policy
from workup.advice.planning.policies import gini
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.planning.tree import Level
from workup.advice.sdp.bounds import sdp_bounds
from workup.advice.stop_rules import CLEAR_FUTURES, Beliefs, BeliefStates, SdpRule
from workup.inference.cancelling import checkpoint
from workup.inference.categorical import CategoricalSampler
from workup.inference.partial_results import NOT_DONE, PartialPosteriors
from workup.inference.star_futures import StarFutures
from workup.model.arrays import Flags, Floats, Indices, divided
from workup.model.setup import Setup

UNPLANNED = -2
"""In place of a test, where a plan's tree does not say what comes next."""

_LOOKS = (32, 256, CLEAR_FUTURES)
_WORTH_A_LOOK = 1600
"""Drawing fewer futures than this takes hardly less time, so a look that is smaller in all is skipped."""
_FUTURES_OF_ALL_CASES, _FEWEST_IF_RARE = 5_000_000, 64
"""A pathway's node gets futures worth its share of the first number, or the second if that is more."""
_NEAR = 5
"""For `StopRule.near`. Further from the level, the Gini policy gains nothing over the base policy."""
_TO_CHOOSE = 768
"""The futures that the Gini policy needs. With 512, its work-ups are measurably longer."""
_SHRINK = 10
"""The SDP after a rare outcome leans on that before it, which counts as this many futures."""
_RESULTS_AT_ONCE = 1 << 21
_OPS_PER_RESULT = 12
_PASSES = 4
"""How often a table entry is touched for one state."""
_IN_A_PRODUCT = 10
"""This many table entries in a matrix product take the time of one op."""


class _SampledStates(Beliefs):
    """Exact posteriors, each with an SDP from the futures that have been drawn for it so far.

    The *doubt* about a decision is its expected loss, on a scale from 0 to 1. A future's doubt goes with a
    change of decision, and its mean is the doubt now, which is exact. So it serves as a control variate.
    """

    def __init__(self, setup: Setup, beliefs: Floats) -> None:
        super().__init__(setup, beliefs)
        rows = self.losses.matrix[self.actions]
        self._spans = np.ptp(rows, axis=1)
        self.doubts: Floats = divided(rows.T, self._spans)
        """For each entry of the belief, shaped like `beliefs`."""
        self.doubt: Floats = (self.doubts * beliefs).sum(axis=0)
        self.can_cross = np.zeros(len(rows), dtype=bool)
        self.efficiency: Floats = np.ones(len(rows))
        """How many futures it would take, for each one drawn, to do as well without the control variate."""
        self._sums = np.zeros((5, len(rows)))
        self._batches: list[tuple[Indices, Indices, Floats]] = []
        self.bound(np.zeros(len(rows)), np.ones(len(rows)))

    def bound(self, low: Floats, high: Floats) -> None:
        """Keeps the SDP between exact bounds, with or without futures."""
        self._low, self._high = low, high
        self.sdp: Floats = (low + high) / 2

    @property
    def drawn(self) -> Indices:
        return np.asarray(self._sums[0], dtype=np.intp)

    def add(self, states: Indices, futures: Futures, finals: Indices) -> None:
        """`states` ascend, and say where each future was drawn. `finals` are the final decisions."""
        actions = self.actions[states]
        doubt = divided(futures.expected_losses[actions, np.arange(len(states))], self._spans[states])
        shift, changed = doubt - self.doubt[states], finals != actions
        self._batches.append((states, futures.results, np.array([np.ones(len(shift)), shift, changed])))
        for sums, values in zip(self._sums, (None, shift, changed, shift**2, shift * changed), strict=True):
            sums += np.bincount(states, values, len(sums))
        counts = np.maximum(self._sums[0], 1)
        shifts, changes, squares, products = self._sums[1:]
        # One imagined future, with a doubt of 1 and a changed decision, steadies the fit on few futures.
        xx, xy = squares - shifts**2 / counts + 1, products - shifts * changes / counts + 1
        yy = changes - changes**2 / counts + 1
        self.slope: Floats = xy / xx
        """How the chance of a change rises with the doubt."""
        least = np.minimum(changes, 0.1) / counts
        changing = np.clip((changes - self.slope * shifts) / counts * (changes > 0), least, 1)
        self.sdp = np.clip(1 - changing, self._low, self._high)
        self.efficiency = yy / np.clip(yy - self.slope * xy + 1, 1, yy)

    def after_outcomes(self, step: ExactStep, wanted: Flags) -> tuple[Floats, Floats]:
        """The chance that the decision changes after each outcome, and how many futures that rests on."""
        sizes = step.objective.sizes
        tests, results = np.arange(len(sizes)).repeat(sizes), np.concatenate(list(map(np.arange, sizes)))
        sums = np.zeros((3, *step.probabilities.shape))
        for states, shown, values in self._batches:
            results = results.astype(shown.dtype)
            edges, values = np.searchsorted(states, np.arange(len(wanted) + 1)), values.astype(np.float32)
            for state in np.flatnonzero(wanted & (np.diff(edges) > 0)):
                own = slice(edges[state], edges[state + 1])
                sums[:, state] += values[:, own] @ (shown[tests, own] == results[:, None]).T.astype(
                    np.float32
                )
        counts, shifts, changes = sums
        exact = divided(step.expectations(self.doubts[None])[0], step.probabilities) - self.doubt[:, None]
        slope, now = self.slope[:, None], 1 - self.sdp[:, None]
        rest = (changes - slope * shifts + _SHRINK * now) / (counts + _SHRINK)
        return np.clip(rest + slope * exact, 0, 1), counts * self.efficiency[:, None]


class _Predicted(NamedTuple):
    """All that a rule with a level for the SDP asks about a state."""

    sdp: Floats


class BeyondTheTree(Protocol):
    """The policy that takes over where a plan's tree cannot say what comes next."""

    ops: int
    """Its work so far."""
    at_once: int
    """The most states that it takes in one call."""

    def takes_over(self, level: Level) -> Flags: ...

    def next_tests(self, states: Indices, planned: Indices, shares: Floats) -> tuple[Indices, list[Floats]]:
        """`planned`, with a test or −1 in place of `UNPLANNED`; and for each test its results' chances.

        `shares` says how many of the cases reach each state.
        """


class InformedContinuation:
    """Beyond a tree that was grown on exact posteriors, under `value` or `fixed`. It needs no futures."""

    def __init__(self, policy: PosteriorPolicy) -> None:
        self._policy, objective = policy, policy.objective
        diagnoses, outcomes = policy.posteriors(objective.start).size, int(objective.sizes.sum())
        self._ops_each = diagnoses * outcomes // _IN_A_PRODUCT + _OPS_PER_RESULT * outcomes
        self.ops, self.at_once = 0, max(1, _RESULTS_AT_ONCE // (diagnoses + outcomes))

    def takes_over(self, level: Level) -> Flags:
        return level.unfinished

    def next_tests(self, states: Indices, planned: Indices, shares: Floats) -> tuple[Indices, list[Floats]]:
        self.ops += len(states) * self._ops_each
        chosen, promise = self._policy.choice_in(states)
        tests = np.where(planned == UNPLANNED, np.where(promise >= WORTH_GOING_ON, chosen, -1), planned)
        going, sizes = tests[tests >= 0], self._policy.objective.sizes
        if not len(going):
            return tests, []
        before = states[tests >= 0]
        found = self._policy.results(before, self._policy.posteriors(before), going)
        chances = np.zeros((len(going), sizes.max()))
        chances[found.parents, found.results] = found.chances
        return tests, [row[:size] for row, size in zip(chances, sizes[going], strict=True)]


class Continued(NamedTuple):
    states: Indices
    beliefs: Floats
    """Like `states`, at the end."""
    surprises: Floats
    """`ExactStep.surprises`, summed along the way."""


class Continuation:
    """Beyond a sampled tree."""

    def __init__(self, scenarios: ScenarioSet, rng: np.random.Generator) -> None:
        self._scenarios, self._objective, self._rng = scenarios, scenarios.objective, rng
        self._solver = scenarios.preposterior.partial_solver
        self._informed = information_policy(scenarios.preposterior, self._objective)
        star = scenarios.preposterior.star
        self._hub_is_target = star is not None and star.entries is None
        applies = self._informed and isinstance(scenarios.rule, SdpRule) and not self._objective.needs
        self._bounds = sdp_bounds(scenarios.preposterior) if applies else None
        self.ops = 0
        self.at_once = self._solver.at_once

    def takes_over(self, level: Level) -> Flags:
        """Flags the nodes from which this policy goes on: those where the tree's next step is unclear.

        Where stopping is optional, it also goes on from every end: a longer plan than the sample could hold
        may pay.
        """
        return np.asarray(level.unclear | ((level.tests < 0) & self._objective.rule.optional))

    def next_tests(self, states: Indices, planned: Indices, shares: Floats) -> tuple[Indices, list[Floats]]:
        tests, step = self._steps(states, planned == UNPLANNED, self._most_futures(shares))
        tests, starts = np.where(planned == UNPLANNED, tests, planned), self._solver.starts
        rows = zip(step.probabilities[tests >= 0], tests[tests >= 0], strict=True)
        return tests, [chances[starts[test] : starts[test + 1]] for chances, test in rows]

    def run(self, states: Indices, results: Indices) -> Continued:
        """Follows each future from its state to the end. `states` and `results` are (futures, tests)."""
        going = np.arange(len(states))
        beliefs = np.zeros((len(self._scenarios.futures.beliefs), len(states)))
        ends = Continued(states.copy(), beliefs, np.zeros((len(states), 2)))
        while len(going):
            still = []
            for part in np.array_split(going, -(-len(going) // self.at_once)):
                tests, step = self._steps(ends.states[part], np.ones(len(part), dtype=bool))
                ends.beliefs[:, part] = step.beliefs
                if (tests >= 0).any():
                    rows, shown = part[tests >= 0], results[part, tests]
                    ends.surprises[rows] += step.surprises(tests, shown)[tests >= 0]
                    ends.states[rows, tests[tests >= 0]] = shown[tests >= 0]
                    still += rows.tolist()
            going = np.array(still, dtype=np.intp)
        return ends

    def ahead_of(self, states: Indices) -> tuple[PartialPosteriors, ExactStep]:
        checkpoint()
        self.ops += len(states) * self._solver.ops_given * _PASSES
        ahead = self._solver.given(states)
        figures = ahead.beliefs, ahead.probabilities, ahead.expectations
        return ahead, ExactStep(self._objective, states, *figures, self._informed, self._hub_is_target)

    def _most_futures(self, shares: Floats) -> Indices:
        # Under the rule `posterior`, a small sample would miss the rare future that crosses, and give up.
        fewest = _FEWEST_IF_RARE if isinstance(self._scenarios.rule, SdpRule) else CLEAR_FUTURES
        return np.clip(shares * _FUTURES_OF_ALL_CASES, fewest, CLEAR_FUTURES).astype(np.intp)

    def _steps(
        self, states: Indices, wanted: Flags, most: Indices | int = CLEAR_FUTURES
    ) -> tuple[Indices, ExactStep]:
        """The next test in each state that is `wanted`, from futures worth at `most`; −1 where it ends."""
        ahead, step = self.ahead_of(states)
        return self._choice(ahead, step, wanted, most)[0], step

    def _choice(
        self, ahead: PartialPosteriors, step: ExactStep, wanted: Flags, most: Indices | int
    ) -> tuple[Indices, Flags]:
        """The tests of `_steps`, and where the stop rule asks for one."""
        states, rule, near = step.states, self._scenarios.rule, np.asarray(False)
        if wanted.any() and rule.optional:
            wanted = wanted & step.worth_going_on()
        elif wanted.any():
            seen = self._sampled_states(ahead, states, wanted, most)
            wanted = wanted & ~rule.holds(seen)
            near = wanted & self._near(seen) & (most > _FEWEST_IF_RARE)
        tests = np.full(len(states), -1)
        if (far := wanted & ~near).any():
            tests[far] = step.choose()[far]
        if near.any():
            tests[near] = step.choose(self._gini_gains(seen, step, near))[near]
        return tests, wanted

    def _near(self, seen: _SampledStates) -> Flags:
        """Flags the states in which the Gini policy chooses.

        Among many diagnoses the plan keeps to information gain.
        """
        return np.asarray(self._scenarios.rule.near(seen, _NEAR) & (self._informed is None))

    def _gini_gains(self, seen: _SampledStates, step: ExactStep, wanted: Flags) -> Floats:
        """Each test's expected fall in Gini impurity.

        As in `policies.impurity_reduction`, a result that ends the testing leaves no impurity.
        """
        changes, futures = seen.after_outcomes(step, wanted)
        after = cast(BeliefStates, _Predicted(np.maximum(changes, 1 - changes)))
        left = gini(changes) * self._scenarios.rule.chance_of_going_on(after, futures)
        before = gini(step.per_test(step.probabilities * changes))
        return before - step.per_test(step.probabilities * left)

    def _sampled_states(
        self, ahead: PartialPosteriors, states: Indices, asked: Flags, most: Indices | int
    ) -> _SampledStates:
        rule, seen = self._scenarios.rule, _SampledStates(self._objective.case.setup, ahead.beliefs)
        unclear = asked & ~rule.crossed(seen)
        if self._bounds:
            low, high = (_Predicted(sdp) for sdp in self._bounds.of(states, ahead.beliefs, seen.actions))
            seen.bound(low.sdp, high.sdp)
            unclear &= rule.holds(cast(BeliefStates, low)) != rule.holds(cast(BeliefStates, high))
        needed, unknown = np.asarray(CLEAR_FUTURES), unclear.copy()
        for look in _LOOKS:
            if not unclear.any():
                break
            # With the control variate, fewer futures can be worth as many as are needed.
            sizes = np.minimum(np.minimum(look, most), np.ceil(needed / seen.efficiency)).astype(np.intp)
            if look < _LOOKS[-1] and _LOOKS[_LOOKS.index(look) + 1] * unclear.sum() <= _WORTH_A_LOOK:
                continue
            self._add_futures(seen, ahead, states, np.maximum(sizes - seen.drawn, 1) * unclear)
            worth = np.maximum(seen.drawn * seen.efficiency, 1).astype(np.intp)
            choosing = self._near(seen) & ~rule.holds(seen) & (worth < _TO_CHOOSE) & (most > _FEWEST_IF_RARE)
            needed = np.where(close := rule.unclear(seen, worth), CLEAR_FUTURES, _TO_CHOOSE)
            unclear &= (close | choosing) & ~seen.can_cross & (worth < most)
        # Where more than the usual number are allowed, all are drawn unless the SDP is far below its level.
        in_doubt = rule.near(seen, _NEAR) if isinstance(rule, SdpRule) else ~seen.can_cross
        if (more := np.maximum(most - seen.drawn, 0) * (unknown & in_doubt & (most > CLEAR_FUTURES))).any():
            self._add_futures(seen, ahead, states, more)
        return seen

    def _add_futures(
        self, seen: _SampledStates, ahead: PartialPosteriors, states: Indices, counts: Indices
    ) -> None:
        preposterior, tests = self._scenarios.preposterior, len(self._objective.tests)
        wanted, at_once = np.repeat(np.arange(len(states)), counts), max(1, _RESULTS_AT_ONCE // tests)
        self.ops += len(wanted) * (preposterior.solver.ops + _OPS_PER_RESULT * tests)
        for part in np.split(wanted, range(at_once, len(wanted), at_once)):
            futures = solve(preposterior, self._draw(ahead, states, part), np.ones(len(part)))
            finals = replace(self._scenarios, futures=futures).finals
            actions, crossed = finals.at(np.arange(len(part)), part, states)
            seen.add(part, futures, actions)
            seen.can_cross[part[crossed]] = True

    def _draw(self, ahead: PartialPosteriors, states: Indices, wanted: Indices) -> Indices:
        """As `PartialPosteriors.sample`. A star whose hub is the target has a quicker way."""
        solver = self._scenarios.preposterior.solver
        if not (isinstance(solver, StarFutures) and self._hub_is_target):
            return ahead.sample(wanted, self._rng)
        results = solver.sample(CategoricalSampler(ahead.beliefs).sample(wanted, self._rng), self._rng)
        np.copyto(results.T, states.astype(results.dtype)[wanted], where=(states != NOT_DONE)[wanted])
        return results
