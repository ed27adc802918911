"""How near the decision is to another: the nearest threshold, or else the runner-up."""

import math
from dataclasses import dataclass

import numpy as np

from workup.advice.assessment import Assessment
from workup.advice.explaining.influence import names_the_likeliest
from workup.advice.verdict import Verdict
from workup.model.arrays import ALMOST_ONE, Floats
from workup.model.rules import ThresholdRule

BORDERLINE = 1.25
"""A ratio of odds, so that "small" suits any threshold: 55% to 65% around 60%, 1.6% to 2.5% around 2%."""
_HAIR = 1e-12
_GRID = np.union1d(np.linspace(0, 1, 201)[1:-1], 1 / (1 + np.exp(-np.linspace(-10, 10, 201))))


@dataclass(frozen=True)
class Closeness:
    rival: str
    """The action beyond the nearest threshold, or that of the next least expected loss."""
    threshold: float | None
    borderline: bool


@dataclass(frozen=True, eq=False)
class Sweep:
    """The SDP as the nearest threshold moves between its neighbours, which stay where they are."""

    present: float
    thresholds: Floats
    """Ascending. They include the present one."""
    sdps: Floats
    flipped: int
    """From this index on the threshold is above the probability, and the decision is the lower zone's."""
    actions: tuple[str, str]
    """The decision before that index, and from it on."""
    exact: bool


def log_odds(probability: float) -> float:
    within = min(max(probability, 1e-300), ALMOST_ONE)
    return math.log(within) - math.log1p(-within)


def closeness(verdict: Verdict) -> Closeness | None:
    """None if the rule has only one action."""
    rule, losses = verdict.case.setup.rule, verdict.case.setup.losses
    if isinstance(rule, ThresholdRule):
        index, distance = _nearest(verdict, rule)
        beyond = rule.actions[index + (index == verdict.action)]
        return Closeness(beyond, rule.thresholds[index], distance <= math.log(BORDERLINE))
    expected = verdict.expected_losses
    rivals = [action for action in range(len(expected)) if action != verdict.action]
    if not rivals:
        return None
    rival = min(rivals, key=lambda action: expected[action])
    if names_the_likeliest(verdict):
        ahead, behind = 1 - expected[verdict.action], 1 - expected[rival]
    else:
        # What the decision spares where it is the better, and costs where it is not: with two states,
        # their ratio is that of the odds to those of the threshold that the losses imply.
        spared = (losses.matrix[rival] - losses.matrix[verdict.action]) * verdict.belief
        ahead, behind = spared[spared > 0].sum(), -spared[spared < 0].sum()
    return Closeness(losses.actions[rival], None, bool(ahead <= BORDERLINE * behind))


def _nearest(verdict: Verdict, rule: ThresholdRule) -> tuple[int, float]:
    here = log_odds(verdict.probabilities[verdict.focus])
    bounding = [i for i in (verdict.action - 1, verdict.action) if 0 <= i < len(rule.thresholds)]
    distance, index = min((abs(log_odds(rule.thresholds[i]) - here), i) for i in bounding)
    return index, distance


def sweep(assessment: Assessment) -> Sweep | None:
    """None for a rule without thresholds."""
    verdict, rule = assessment.verdict, assessment.case.setup.rule
    if not isinstance(rule, ThresholdRule):
        return None
    index, _ = _nearest(verdict, rule)
    edges = np.array([0, *rule.thresholds, 1])
    low, present, high = edges[index : index + 3].tolist()
    lows, highs = edges[:-1], np.nextafter(edges[1:], 0)
    # Each probability is kept inside the zone that the rule gave it, so that ties fall as they did there.
    here = float(
        np.clip(verdict.probabilities[verdict.focus] + _HAIR, lows[verdict.action], highs[verdict.action])
    )
    ends, weights = _endings(assessment, lows, highs)
    grid = np.union1d(_GRID, [present, here, here + 2 * _HAIR])
    grid = grid[(grid > low) & (grid < high)]
    order = np.argsort(ends)
    running = np.concatenate([[0], np.cumsum(weights[order])])
    below = running[np.searchsorted(ends[order], np.concatenate([[low], grid, [high]]))]
    sdps = np.where(grid <= here, below[-1] - below[1:-1], below[1:-1] - below[0])
    return Sweep(
        present=present,
        thresholds=grid,
        sdps=np.clip(sdps, 0, 1),
        flipped=int((grid <= here).sum()),
        actions=(rule.actions[index + 1], rule.actions[index]),
        exact=assessment.endings.exact,
    )


def _endings(assessment: Assessment, lows: Floats, highs: Floats) -> tuple[Floats, Floats]:
    """Reweighted zone by zone to the chances shown, which can be exact when the endings are sampled."""
    endings, zones = assessment.endings, assessment.endings.actions
    shown = np.array([assessment.final_decisions[action] for action in assessment.case.setup.losses.actions])
    drawn = np.bincount(zones, endings.weights, len(shown))
    scale = np.divide(shown, drawn, out=np.zeros_like(shown), where=drawn > 0)
    missed = drawn == 0
    ends = np.clip(endings.probabilities + _HAIR, lows[zones], highs[zones])
    return (
        np.concatenate([ends, ((lows + highs) / 2)[missed]]),
        np.concatenate([endings.weights * scale[zones], shown[missed]]),
    )
