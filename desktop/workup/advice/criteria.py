"""The ways to score a test. One table feeds the window, the command line and the tests."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from workup.model.arrays import Floats, Indices
from workup.model.errors import UnknownName
from workup.model.losses import Losses

_NOISE = 1e-13
"""A difference of probabilities below this is rounding, and must not pass for a gain."""


class Lookahead(Protocol):
    """One step ahead of one case, or of many at once. The last axis holds the outcomes, or has length 1."""

    @property
    def losses(self) -> Losses: ...
    @property
    def belief_now(self) -> Floats: ...
    @property
    def chances(self) -> Floats: ...
    @property
    def beliefs(self) -> Floats: ...
    @property
    def expected_losses(self) -> Floats: ...
    @property
    def actions(self) -> Indices: ...
    def per_test(self, values: Floats) -> Floats: ...


class Tallied(Protocol):
    @property
    def alpha(self) -> Floats: ...
    @property
    def beta(self) -> Floats: ...


@dataclass(frozen=True)
class Criterion:
    name: str
    title: str
    sentence: str
    gain: Callable[[Lookahead], Floats] | None = None
    """Each remaining test's gain, where that needs no futures."""
    gain_from_futures: Callable[[Lookahead, Tallied], Floats] | None = None

    def gains(self, ahead: Lookahead, tally: Tallied) -> Floats:
        if self.gain_from_futures:
            return self.gain_from_futures(ahead, tally)
        assert self.gain
        return self.gain(ahead)


def _denoised(values: Floats, scale: Floats | float = 1.0) -> Floats:
    return np.where(np.abs(values) <= _NOISE * scale, 0.0, values)


def edge_weight(masses: Floats) -> Floats:
    """The weight of all edges between classes of these masses, ((Σv)² − Σv²) / 2, without cancellation."""
    return np.asarray((masses[1:] * np.cumsum(masses, axis=0)[:-1]).sum(axis=0))


def _ec2(ahead: Lookahead, tally: Tallied) -> Floats:
    before = edge_weight(tally.beta)
    return _denoised(before - ahead.per_test(ahead.chances * edge_weight(tally.alpha)), before)


def _esdp(ahead: Lookahead, tally: Tallied) -> Floats:
    now = ahead.losses.choose(_losses_now(ahead))
    same, after = (np.take_along_axis(tally.alpha, own[None], axis=0)[0] for own in (now, ahead.actions))
    return _denoised(ahead.per_test(after - same))


def _voi(ahead: Lookahead) -> Floats:
    least = ahead.per_test(ahead.chances * ahead.expected_losses.min(axis=0))
    return _denoised(_losses_now(ahead).min(axis=0) - least, _loss_scale(ahead))


def _margin(ahead: Lookahead) -> Floats:
    def gap(expected: Floats) -> Floats:
        best = np.sort(expected, axis=0)[:2]
        return np.asarray(best[-1] - best[0])

    after = ahead.per_test(ahead.chances * gap(ahead.expected_losses))
    return _denoised(after - gap(_losses_now(ahead)), _loss_scale(ahead))


def _losses_now(ahead: Lookahead) -> Floats:
    return ahead.losses.expected(ahead.belief_now)


def _loss_scale(ahead: Lookahead) -> float:
    return float(np.abs(ahead.losses.matrix).max())


def _over_targets(ahead: Lookahead, distance: Callable[[Floats, Floats], Floats]) -> Floats:
    """The expected distance from each target's posterior now to its posterior after the test, summed."""
    losses = ahead.losses
    total = np.zeros_like(ahead.chances)
    for target in losses.targets:
        total += distance(
            losses.marginal(ahead.beliefs, target), losses.marginal(ahead.belief_now, target)
        ).sum(axis=0)
    return ahead.per_test(ahead.chances * total)


def _effecxtive(ahead: Lookahead) -> Floats:
    # The expected rise in ΣP(s)² is the variance of the posterior, which keeps its digits when tiny.
    return _denoised(_over_targets(ahead, lambda after, now: (after - now) ** 2), _NOISE)


def _infogain(ahead: Lookahead) -> Floats:
    return _denoised(_over_targets(ahead, lambda after, now: after * (_log2(after) - _log2(now))))


def _gbs(ahead: Lookahead) -> Floats:
    return _denoised(1 - ahead.per_test(ahead.chances**2))


def _uncertainty(ahead: Lookahead) -> Floats:
    return _denoised(-ahead.per_test(ahead.chances * _log2(ahead.chances)))


def _log2(values: Floats) -> Floats:
    return np.asarray(np.log2(values, out=np.zeros_like(values), where=values > 0))


_TABLE = (
    Criterion(
        "effecxtive",
        "EffECXtive",
        "Favours tests expected to sharpen the diagnosis most: a quick, exact relative of EC².",
        _effecxtive,
    ),
    Criterion(
        "ec2",
        "EC²",
        "Favours tests that best tell apart the futures that end in different decisions.",
        gain_from_futures=_ec2,
    ),
    Criterion(
        "voi",
        "Value of information",
        "Favours tests whose result alone is expected to spare the most loss from a wrong decision.",
        _voi,
    ),
    Criterion(
        "esdp",
        "Expected SDP",
        "Favours tests after which the decision is likeliest to stand, whatever the other tests show.",
        gain_from_futures=_esdp,
    ),
    Criterion(
        "infogain",
        "Information gain",
        "Favours tests expected to remove the most uncertainty about the diagnosis, in bits.",
        _infogain,
    ),
    Criterion(
        "margin",
        "Margin",
        "Favours tests expected to widen the best action's lead over the next best.",
        _margin,
    ),
    Criterion(
        "gbs",
        "Binary search (GBS)",
        "Favours tests whose results split the cases most evenly, whatever they say about the diagnosis.",
        _gbs,
    ),
    Criterion(
        "uncertainty", "Uncertainty", "Favours tests whose own result is hardest to predict.", _uncertainty
    ),
)

CRITERIA = {criterion.name: criterion for criterion in _TABLE}
"""Those that look one step ahead. Every assessment has all their scores."""
DEFAULT_CRITERION = "effecxtive"
PLAN = "plan"
RANKINGS = {
    PLAN: Criterion(
        PLAN, "Look-ahead", "Favours the test that starts the cheapest route to a settled decision."
    ),
    **CRITERIA,
}


def criterion_named(name: str) -> Criterion:
    if name not in RANKINGS:
        raise UnknownName(f"There is no criterion “{name}”. The criteria are: {', '.join(RANKINGS)}.")
    return RANKINGS[name]
