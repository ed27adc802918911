"""How near the decision is to another: the nearest threshold, or else the runner-up."""

import math
from dataclasses import dataclass

import numpy as np

from workup.advice.assessment import Assessment
from workup.advice.decision import CurrentDecision
from workup.advice.explaining.impact import names_the_likeliest
from workup.advice.sdp.result import FinalPosteriors
from workup.model.arrays import Floats, divided, log_odds
from workup.model.rules import ThresholdRule

BORDERLINE = 1.25
"""A ratio of odds, so that "small" suits any threshold: 55% to 65% around 60%, 1.6% to 2.5% around 2%."""
_HAIR = 1e-12
_GRID = np.concatenate([np.linspace(0, 1, 201)[1:-1], 1 / (1 + np.exp(-np.linspace(-10, 10, 201)))])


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


def closeness(current: CurrentDecision) -> Closeness | None:
    """None if the rule has only one action."""
    rule, losses = current.case.setup.rule, current.case.setup.losses
    if isinstance(rule, ThresholdRule):
        index, distance = _nearest(current, rule)
        beyond = rule.actions[index + (index == current.action)]
        return Closeness(beyond, rule.thresholds[index], distance <= math.log(BORDERLINE))
    expected = current.expected_losses
    rivals = [action for action in range(len(expected)) if action != current.action]
    if not rivals:
        return None
    rival = min(rivals, key=lambda action: expected[action])
    if names_the_likeliest(current):
        ahead, behind = 1 - expected[current.action], 1 - expected[rival]
    else:
        # What the decision spares where it is the better, and costs where it is not: with two states,
        # their ratio is that of the odds to those of the threshold that the losses imply.
        spared = (losses.matrix[rival] - losses.matrix[current.action]) * current.belief
        ahead, behind = spared[spared > 0].sum(), -spared[spared < 0].sum()
    return Closeness(losses.actions[rival], None, bool(ahead <= BORDERLINE * behind))


def _nearest(current: CurrentDecision, rule: ThresholdRule) -> tuple[int, float]:
    here = log_odds(current.probabilities[current.query_condition])
    bounding = [i for i in (current.action - 1, current.action) if 0 <= i < len(rule.thresholds)]
    distance, index = min((abs(log_odds(rule.thresholds[i]) - here), i) for i in bounding)
    return index, distance


def sweep(assessment: Assessment) -> Sweep | None:
    """None for a rule without thresholds, and where the SDP is missing."""
    current, rule, finals = assessment.current, assessment.case.setup.rule, assessment.final_posteriors
    if not (finals and isinstance(rule, ThresholdRule)):
        return None
    index, _ = _nearest(current, rule)
    edges = np.array([0, *rule.thresholds, 1])
    low, present, high = edges[index : index + 3].tolist()
    lows, highs = edges[:-1], np.nextafter(edges[1:], 0)
    # Each probability is kept inside the zone that the rule gave it, so that ties fall as they did there.
    probability = current.probabilities[current.query_condition]
    here = float(np.clip(probability + _HAIR, lows[current.action], highs[current.action]))
    ends, weights = _endings(assessment, finals, lows, highs)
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
        exact=finals.exact,
    )


def _endings(
    assessment: Assessment, final_posteriors: FinalPosteriors, lows: Floats, highs: Floats
) -> tuple[Floats, Floats]:
    """Reweighted zone by zone to the chances shown, which can be exact when the endings are sampled."""
    zones = final_posteriors.actions
    shown = np.array([assessment.final_decisions[action] for action in assessment.case.setup.losses.actions])
    drawn = np.bincount(zones, final_posteriors.weights, len(shown))
    scale = divided(shown, drawn)
    missed = drawn == 0
    ends = np.clip(final_posteriors.probabilities + _HAIR, lows[zones], highs[zones])
    return (
        np.concatenate([ends, ((lows + highs) / 2)[missed]]),
        np.concatenate([final_posteriors.weights * scale[zones], shown[missed]]),
    )
