"""The best policy that a sample can show: one step of rollout with common random numbers.

First tests that the sample cannot tell apart count as equal. Among them the base policy chooses, which does
not depend on the seed.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from workup.advice.planning.base_policy import ExactStep
from workup.advice.planning.belief_states import BeliefStateBatch
from workup.advice.planning.lookahead import BatchLookahead, CandidateTests
from workup.advice.planning.policies import GAINS, by_gain
from workup.advice.planning.rollout import BasePolicy, roll_out, roll_out_each
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.planning.search import all_but, first_tests, grow
from workup.advice.planning.tree import Level, PolicyTree
from workup.advice.planning.tree_comparison import TreeComparison
from workup.advice.ranking import order_by_rate
from workup.model.arrays import Flags, Floats, Indices

_SHORTLIST = 28
_BY_BASE_POLICY = 4
_LUCK_FOR_EQUALS = 1.5
"""The margin for "about equally good", as a multiple of the margin for choosing. It is wider because a test
that narrowly loses could come first with another seed."""
_COMMON = 0.2
"""The share of cases from which a state can be worth planning afresh."""


class SampledSearch:
    def __init__(self, scenarios: ScenarioSet) -> None:
        self.scenarios, objective = scenarios, scenarios.objective
        self.step = ExactStep.now(scenarios.preposterior, objective)
        gains, burdens = objective.with_unlocked(objective.start, self.step.gains)
        order = order_by_rate(gains[0], gains[0], burdens[0]).tolist()
        self._order = sorted(order, key=lambda test: not scenarios.allowed[test])
        self._candidates = self._shortlist()
        best, greedy = self._greedy()
        self._policy = greedy[best]
        self.trees = {best.first: best} if best.first >= 0 else {}
        """A tree for each test that was tried as the first."""
        best_alone = [int(self.step.net_values.argmax())] if scenarios.rule.optional else []
        favourites = [*best_alone, *self._order[:_BY_BASE_POLICY], *(tree.first for tree in greedy)]
        firsts = [t for t in first_tests(scenarios, self._candidates, favourites) if t not in self.trees]
        for tree in roll_out_each(scenarios, self._candidates, self._policy, firsts):
            self.trees[tree.first] = tree.pruned(keep_first=True)
        self._comparison = TreeComparison(
            scenarios, list(dict.fromkeys([*list(greedy)[:2], *self.trees.values()]))
        )
        self.mean = self._comparison.mean

    def tree(self, first: int) -> PolicyTree:
        if first not in self.trees:
            self.trees[first] = grow(self.scenarios, self._candidates, self._policy, first)
        return self.trees[first]

    @cached_property
    def equals(self) -> list[int]:
        """First tests that no other clearly beats: the choice, then the rest in the base policy's order."""
        tried = [test for test in self._order if test in self.trees and self.scenarios.allowed[test]]
        if not tried:
            return []
        best, beats = self._comparison.best([self.trees[test] for test in tried]), self._comparison.beats
        close = [test for test in tried if not beats(best, self.trees[test], _LUCK_FOR_EQUALS)]
        choice = next(test for test in close if not beats(best, self.trees[test]))
        return list(dict.fromkeys([choice, *close]))

    def shortfall(self, tree: PolicyTree, chosen: PolicyTree) -> float:
        """Its chance of falling short, or that of `chosen` if the sample cannot tell them apart."""
        return self._comparison.score(tree if self._comparison.surer(chosen, tree) else chosen).shortfall

    def replanned(self, first: int, advise: Callable[[Indices, bool], int]) -> PolicyTree:
        """The tree in which `advise` picks the test in common states that a greedy policy misjudges.

        Those are all states under a budget, where the plan may give up, and those where the sample leaves
        it in doubt whether the stop rule holds. `advise` is given the state, and whether that is in doubt.
        """
        tree, left = self.tree(first), self.scenarios.preposterior.limits.replans
        everywhere, grown = self.scenarios.objective.can_fall_short, Level.joined(tree.levels)
        if not (everywhere or (_in_doubt(grown.onward) & (grown.masses >= _COMMON)).any()):
            return tree

        def overrule(nodes: BeliefStateBatch) -> dict[int, int]:
            nonlocal left
            doubt = _in_doubt(nodes.going_on)
            wanted = (doubt | (everywhere & (nodes.going_on > 0.5))) & (nodes.masses >= _COMMON)
            chosen = sorted(np.flatnonzero(wanted).tolist(), key=lambda node: -nodes.masses[node])[:left]
            left -= len(chosen)
            return {node: advise(nodes.states[node], bool(doubt[node])) for node in chosen}

        tree = roll_out(self.scenarios, self._candidates, self._policy, first, overrule=overrule)
        return tree.pruned(keep_first=True)

    def without(self, test: int) -> PolicyTree:
        return grow(self.scenarios, all_but(self.scenarios, self._candidates, test), self._policy)

    def _greedy(self) -> tuple[PolicyTree, dict[PolicyTree, BasePolicy]]:
        """The best greedy tree, and all the greedy trees with their policies.

        The tree of the most trusted policy counts as the best unless it is clearly beaten.
        """
        if (informed := self.step.informed) and not self.scenarios.rule.optional:
            # With many diagnoses, a policy that counts final decisions follows the noise of the sample.
            return (tree := grow(self.scenarios, self._candidates, informed)), {tree: informed}
        *trusted, ec2 = map(by_gain, GAINS)
        trees: dict[PolicyTree, BasePolicy] = {
            grow(self.scenarios, self._candidates, policy): policy for policy in trusted
        }
        # EC² favours cheap tests that barely move the decision, so its tree is deep and overprices entropy.
        comparison, default = TreeComparison(self.scenarios, list(trees)), next(iter(trees))
        trees[grow(self.scenarios, self._candidates, ec2, limit=comparison.mean(default))] = ec2
        best = comparison.best([tree for tree in trees if not tree.given_up])
        return best if comparison.beats(best, default) else default, trees

    def _shortlist(self) -> CandidateTests:
        """The tests that tell most, for their burden or outright. A sampled roll-out considers no others."""
        scenarios, objective = self.scenarios, self.scenarios.objective
        everything = CandidateTests(scenarios)
        if len(everything.tests) <= _SHORTLIST:
            return everything
        ahead = BatchLookahead(BeliefStateBatch.at_root(scenarios), everything)
        gains = GAINS[1](ahead)[0]
        by_rate, outright = np.argsort(-gains / np.maximum(ahead.burdens[0], 1e-9)), np.argsort(-gains)
        ordered = dict.fromkeys([*self._order[:_BY_BASE_POLICY], *outright[: _SHORTLIST // 4], *by_rate])
        required = np.flatnonzero(objective.pending | objective.required)
        return CandidateTests(scenarios, np.union1d(list(ordered)[:_SHORTLIST], required))


def _in_doubt(going_on: Floats) -> Flags:
    """From the chance of going on: whether the SDP is within about two standard errors of its level."""
    return np.asarray(np.abs(going_on - 0.5) < 0.35)
