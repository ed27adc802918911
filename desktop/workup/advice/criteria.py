"""The ways to score a test. One table feeds the window, the command line and the tests."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from workup.model.arrays import Floats, Indices
from workup.model.errors import UnknownName
from workup.model.losses import Losses
from workup.model.setup import Setup

_NOISE = 1e-13
"""A difference of probabilities below this is rounding, and must not pass for a gain."""


class Lookahead(Protocol):
    """A `Preposterior`, or many at once. The last axis holds the outcomes, or has length 1."""

    @property
    def losses(self) -> Losses: ...
    @property
    def belief_now(self) -> Floats: ...
    @property
    def probabilities(self) -> Floats: ...
    @property
    def beliefs(self) -> Floats: ...
    @property
    def expected_losses(self) -> Floats: ...
    @property
    def actions(self) -> Indices: ...
    def per_test(self, values: Floats) -> Floats: ...


class FinalDecisions(Protocol):
    @property
    def p_decision_and_result(self) -> Floats: ...
    @property
    def p_final_decision(self) -> Floats: ...


@dataclass(frozen=True)
class Criterion:
    name: str
    title: str
    sentence: str
    gain: Callable[[Lookahead], Floats] | None = None
    """Each remaining test's gain, where that needs no futures."""
    gain_from_futures: Callable[[Lookahead, FinalDecisions], Floats] | None = None

    def gains(self, ahead: Lookahead, finals: FinalDecisions) -> Floats:
        if self.gain_from_futures:
            return self.gain_from_futures(ahead, finals)
        assert self.gain
        return self.gain(ahead)


def _denoised(values: Floats, scale: Floats | float = 1.0) -> Floats:
    return np.where(np.abs(values) <= _NOISE * scale, 0.0, values)


def edge_weight(masses: Floats) -> Floats:
    """The weight of all edges between classes of these masses, ((Σv)² − Σv²) / 2, without cancellation."""
    return np.asarray((masses[1:] * np.cumsum(masses, axis=0)[:-1]).sum(axis=0))


def _ec2(ahead: Lookahead, finals: FinalDecisions) -> Floats:
    """Equivalence class edge cutting (Golovin, Krause and Ray 2010), with final decisions as the classes.

    In the slides' selection example they have probabilities 0.595 and 0.405. A negative S1 cuts every edge,
    and a positive one leaves 0.095 × 0.405, so S1 scores 0.595 × 0.405 − 0.5 × 0.095 × 0.405:

    >>> import workup
    >>> tests = workup.assess(workup.open_case("example:slides-selection"), "ec2").tests
    >>> {test.name: round(test.scores["ec2"], 7) for test in tests}
    {'S2': 0.227385, 'S1': 0.2217375}
    """
    before = edge_weight(finals.p_final_decision)
    return _denoised(
        before - ahead.per_test(ahead.probabilities * edge_weight(finals.p_decision_and_result)), before
    )


def _esdp(ahead: Lookahead, finals: FinalDecisions) -> Floats:
    """The rise from the SDP to the expected SDP after the test (Chen, Choi and Darwiche 2015).

    In the slides' selection example, the decision after a negative S1 (0.5) always stands, and that after a
    positive one (0.5) stands with probability 0.81:

    >>> import workup
    >>> best = workup.assess(workup.open_case("example:slides-selection"), "esdp").tests[0]
    >>> best.name, round(best.scores["esdp"], 6)
    ('S1', 0.905)
    """
    now = ahead.losses.choose(_losses_now(ahead))
    same, after = (
        np.take_along_axis(finals.p_decision_and_result, actions[None], axis=0)[0]
        for actions in (now, ahead.actions)
    )
    return _denoised(ahead.per_test(after - same))


def _voi(ahead: Lookahead) -> Floats:
    """The myopic value of information (Howard 1966): the expected fall in the least expected loss.

    In the slides' selection example only a positive S2 changes the decision. It turns misses (probability
    0.375, loss 0.2) into hits, and adds false alarms (0.025, loss 0.8):

    >>> import workup
    >>> best = workup.assess(workup.open_case("example:slides-selection"), "voi").tests[0]
    >>> best.name, round(best.scores["voi"], 6)
    ('S2', 0.055)
    """
    least = ahead.per_test(ahead.probabilities * ahead.expected_losses.min(axis=0))
    return _denoised(_losses_now(ahead).min(axis=0) - least, ahead.losses.largest)


def _margin(ahead: Lookahead) -> Floats:
    def gap(expected: Floats) -> Floats:
        best = np.partition(expected, min(1, len(expected) - 1), axis=0)[:2]
        return np.asarray(best[-1] - best[0])

    after = ahead.per_test(ahead.probabilities * gap(ahead.expected_losses))
    return _denoised(after - gap(_losses_now(ahead)), ahead.losses.largest)


def _losses_now(ahead: Lookahead) -> Floats:
    return ahead.losses.expected(ahead.belief_now)


def _over_targets(ahead: Lookahead, distance: Callable[[Floats, Floats], Floats]) -> Floats:
    """The expected distance from each target's posterior now to its posterior after the test, summed."""
    losses = ahead.losses
    total = np.zeros_like(ahead.probabilities)
    for target in losses.diagnosed:
        after, now = losses.counted(ahead.beliefs, target), losses.counted(ahead.belief_now, target)
        total += distance(after, now).sum(axis=0)
    return ahead.per_test(ahead.probabilities * total)


def _effecxtive(ahead: Lookahead) -> Floats:
    """Golovin, Krause and Ray (2010). Computed as the posterior's variance, which keeps tiny digits."""
    return _denoised(_over_targets(ahead, lambda after, now: (after - now) ** 2), _NOISE)


def _infogain(ahead: Lookahead) -> Floats:
    return _denoised(_over_targets(ahead, lambda after, now: after * (_log2(after) - _log2(now))))


def _gbs(ahead: Lookahead) -> Floats:
    return _denoised(1 - ahead.per_test(ahead.probabilities**2))


def _uncertainty(ahead: Lookahead) -> Floats:
    return _denoised(-ahead.per_test(ahead.probabilities * _log2(ahead.probabilities)))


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
DEFAULT_CRITERION = TIE_BREAK = "effecxtive"
PLAN = "plan"
RANKINGS = {
    PLAN: Criterion(
        PLAN, "Look-ahead", "Favours the test that starts the best whole route to where testing can stop."
    ),
    **CRITERIA,
}


def one_step_criterion(setup: Setup) -> str:
    """What ranks the tests where no plan does.

    EffECXtive favours questions about the leading diagnosis alone, which rule out one of many at a time.
    """
    return "infogain" if setup.has_many_diagnoses else DEFAULT_CRITERION


def scored_criterion(setup: Setup, name: str, futures: bool = True) -> str:
    """The criterion, or its stand-in if it needs futures and they are missing. A repair is in no future."""
    scored = name != PLAN and (CRITERIA[name].gain or (futures and not setup.repairs))
    return name if scored else one_step_criterion(setup)


def default_criterion(setup: Setup) -> str:
    """The plan under `value` and `fixed`, and where waiting has a price. Otherwise a one-step criterion.

    Under those rules the plan is made anyway, and another criterion's top test may not be worth its cost.
    Only a plan orders tests in rounds.
    """
    planned = setup.stop_rule in ("value", "fixed") or setup.prices_waiting
    return PLAN if planned else one_step_criterion(setup)


def criterion_named(name: str) -> Criterion:
    if name not in RANKINGS:
        raise UnknownName(f"There is no criterion “{name}”. The criteria are: {', '.join(RANKINGS)}.")
    return RANKINGS[name]
