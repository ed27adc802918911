"""The ways to score a test. One table feeds the window, the command line and the tests."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workup.advice.outlook import Outlook
from workup.advice.tally import Tally
from workup.model.arrays import Floats
from workup.model.errors import UnknownName

_NOISE = 1e-13
"""A difference of probabilities below this is rounding, and must not pass for a gain."""


@dataclass(frozen=True)
class Criterion:
    name: str
    title: str
    sentence: str
    gain: Callable[[Outlook], Floats] | None = None
    """Each remaining test's gain, where that needs no futures."""
    gain_from_futures: Callable[[Outlook, Tally], Floats] | None = None

    def gains(self, outlook: Outlook, tally: Tally) -> Floats:
        if self.gain_from_futures:
            return self.gain_from_futures(outlook, tally)
        assert self.gain
        return self.gain(outlook)


def _denoised(values: Floats, scale: float = 1.0) -> Floats:
    return np.where(np.abs(values) <= _NOISE * scale, 0.0, values)


def edge_weight(masses: Floats) -> Floats:
    """The weight of all edges between classes of these masses, ((Σv)² − Σv²) / 2, without cancellation."""
    return np.asarray((masses[1:] * np.cumsum(masses, axis=0)[:-1]).sum(axis=0))


def _ec2(outlook: Outlook, tally: Tally) -> Floats:
    before = float(edge_weight(tally.beta))
    return _denoised(before - outlook.per_test(outlook.chances * edge_weight(tally.alpha)), before)


def _esdp(outlook: Outlook, tally: Tally) -> Floats:
    after = tally.alpha[outlook.actions, np.arange(len(outlook.actions))]
    return _denoised(outlook.per_test(after - tally.alpha[outlook.verdict.action]))


def _voi(outlook: Outlook) -> Floats:
    least = outlook.per_test(outlook.chances * outlook.expected_losses.min(axis=0))
    return _denoised(outlook.verdict.expected_losses.min() - least, _loss_scale(outlook))


def _margin(outlook: Outlook) -> Floats:
    def gap(expected: Floats) -> Floats:
        best = np.sort(expected, axis=0)[:2]
        return np.asarray(best[-1] - best[0])

    after = outlook.per_test(outlook.chances * gap(outlook.expected_losses))
    return _denoised(after - gap(outlook.verdict.expected_losses), _loss_scale(outlook))


def _loss_scale(outlook: Outlook) -> float:
    return float(np.abs(outlook.losses.matrix).max())


def _over_targets(outlook: Outlook, distance: Callable[[Floats, Floats], Floats]) -> Floats:
    """The expected distance from each target's posterior now to its posterior after the test, summed."""
    losses = outlook.losses
    total = np.zeros(len(outlook.chances))
    for target in losses.targets:
        now = losses.marginal(outlook.verdict.belief, target)[:, None]
        total += distance(losses.marginal(outlook.beliefs, target), now).sum(axis=0)
    return outlook.per_test(outlook.chances * total)


def _effecxtive(outlook: Outlook) -> Floats:
    # The expected rise in ΣP(s)² is the variance of the posterior, which keeps its digits when tiny.
    return _denoised(_over_targets(outlook, lambda after, now: (after - now) ** 2), _NOISE)


def _infogain(outlook: Outlook) -> Floats:
    return _denoised(_over_targets(outlook, lambda after, now: after * (_log2(after) - _log2(now))))


def _gbs(outlook: Outlook) -> Floats:
    return _denoised(1 - outlook.per_test(outlook.chances**2))


def _uncertainty(outlook: Outlook) -> Floats:
    return _denoised(-outlook.per_test(outlook.chances * _log2(outlook.chances)))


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
DEFAULT_CRITERION = "effecxtive"


def criterion_named(name: str) -> Criterion:
    if name not in CRITERIA:
        raise UnknownName(f"There is no criterion “{name}”. The criteria are: {', '.join(CRITERIA)}.")
    return CRITERIA[name]
