"""Greedy policies, the base policies of a roll-out."""

from collections.abc import Callable

import numpy as np

from workup.advice.criteria import CRITERIA, TIE_BREAK, scored_criterion
from workup.advice.planning.lookahead import BatchLookahead
from workup.advice.planning.round_growth import Growth, grown_rounds
from workup.advice.ranking import best_by_rate
from workup.model.arrays import Flags, Floats, Indices, divided, log_or_zero

Policy = Callable[[BatchLookahead], Indices | Flags]
"""For each node the next test, as an index into the candidates; −1 to end the branch.

Where the objective has rounds, it may give the next round, as flags shaped (nodes, candidates).
"""
Gain = Callable[[BatchLookahead], Floats]
"""Shaped (nodes, candidates)."""


def by_criterion(name: str) -> Policy:
    """The top of the ranking, as an assessment with exact futures would give it."""

    def choose(ahead: BatchLookahead) -> Indices:
        relevant = ahead.scenarios.objective.relevant(ahead.nodes.states)[:, ahead.candidates.tests]
        best = ahead.allowed(relevant) & relevant
        narrowed = ahead.narrowed()
        for criterion in (scored_criterion(ahead.setup, name), TIE_BREAK):
            best = best_by_rate(CRITERIA[criterion].gains(narrowed, narrowed), ahead.burdens, best)
            if best.sum(axis=1).max() <= 1:
                break
        if ahead.setup.repairs:
            best = best_by_rate(ahead.per_test(ahead.probabilities * ahead.fixed), ahead.burdens, best)
        return np.where(best.any(axis=1), best.argmax(axis=1), -1)

    return choose


def by_gain(gain: Gain) -> Policy:
    """The policy that picks the highest gain per cost and harm, among informative or required tests."""

    def choose(ahead: BatchLookahead) -> Indices:
        splits = ahead.per_test(np.sign(ahead.probabilities)) > 1
        gains, burdens = ahead.with_unlocked(gain(ahead) * splits)
        useful = splits | ahead.scenarios.objective.required[ahead.candidates.tests]
        return best_or_lightest(gains, burdens, ahead.allowed(useful))

    return choose


def in_rounds(impurity: Callable[[Floats], Floats], growth: Growth) -> Policy:
    """`by_gain` of the `impurity_reduction`, with the test grown into a round."""

    def choose(ahead: BatchLookahead) -> Flags:
        gains, nodes, tests = impurity_reduction(impurity)(ahead), ahead.nodes, ahead.candidates.tests
        firsts = np.append(tests, -1)[by_gain(lambda _: gains)(ahead)]
        splits = ahead.per_test(np.sign(ahead.probabilities)) > 1
        shares = ahead.among_all(divided(gains * splits, _impurity_now(ahead, impurity)))
        return grown_rounds(nodes.scenarios.objective, nodes.states, shares, firsts, growth)[:, tests]

    return choose


def best_or_lightest(gains: Floats, burdens: Floats, allowed: Flags) -> Indices:
    """In each row the highest gain for its burden, and of equals the lightest; −1 where none is allowed."""
    best = best_by_rate(gains, burdens, allowed)
    return np.where(best.any(axis=1), np.where(best, burdens, np.inf).argmin(axis=1), -1)


def impurity_reduction(impurity: Callable[[Floats], Floats]) -> Gain:
    """The expected fall in the final decision's impurity, as in a classification tree (Breiman et al. 1984).

    A result that ends the testing leaves none. One-step criteria pay for certainty about the targets even
    beyond the stop level; this pays only for what the stop rule asks.
    """

    def gain(ahead: BatchLookahead) -> Floats:
        after = ahead.over_classes(impurity(ahead.final_decisions)) * ahead.going_on
        return np.asarray(_impurity_now(ahead, impurity) - ahead.per_test(ahead.probabilities * after))

    return gain


def _impurity_now(ahead: BatchLookahead, impurity: Callable[[Floats], Floats]) -> Floats:
    return ahead.over_classes(impurity(ahead.per_test(ahead.classes[0])[:, :1]))


def gini(shares: Floats) -> Floats:
    return shares * (1 - shares)


def entropy(shares: Floats) -> Floats:
    return -shares * log_or_zero(shares)


GAINS: tuple[Gain, ...] = (
    impurity_reduction(gini),
    impurity_reduction(entropy),
    lambda ahead: CRITERIA["ec2"].gains(ahead, ahead),
)
"""What the greedy policies of a roll-out maximise per cost, the most trusted first."""
