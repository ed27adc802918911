"""A quick check that the stop rule can be met within the budget, so that the verdict needs no whole plan."""

from workup.advice.method import pilot_sample
from workup.advice.planning.lookahead import CandidateTests
from workup.advice.planning.policies import GAINS, by_gain
from workup.advice.planning.rollout import roll_out
from workup.advice.planning.scenarios import ScenarioSet
from workup.advice.planning.tree import Level
from workup.advice.preposterior import Preposterior
from workup.advice.sampling import Stream

_COMMON = 0.02
"""A rarer branch has too few futures in the small sample to show that the rule holds there."""


def often_meets_rule(preposterior: Preposterior, seed: int) -> bool:
    """Whether a greedy tree on a small sample meets the stop rule on a common branch.

    False does not show that the rule cannot be met.
    """
    if (futures := pilot_sample(preposterior, Stream.SEARCH.generator(seed, 1))) is None:
        return False
    scenarios = ScenarioSet.of(preposterior, futures)
    below_root = roll_out(scenarios, CandidateTests(scenarios), by_gain(GAINS[0])).reached[1:]
    if not below_root:
        return False
    nodes = Level.joined(below_root)
    return bool(((nodes.shortfalls == 0) & ~nodes.unfinished & (nodes.masses >= _COMMON)).any())
