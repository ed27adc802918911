"""A comparison of criteria in words and figures."""

import math
from collections.abc import Callable

from workup.advice.criteria import RANKINGS
from workup.advice.intervals import Estimate
from workup.advice.simulation.results import RANDOM, Comparison, PolicyResult
from workup.cases.case import Case
from workup.wording.numbers import amount, level, percent

HEADINGS = ["Strategy", "Mean cost", "Mean tests", "Agrees with full work-up", "Right"]


def strategy_title(name: str) -> str:
    return "Random" if name == RANDOM else RANKINGS[name].title


def policy_row(name: str, result: PolicyResult) -> list[str]:
    accuracy = _share(result.accuracy) if result.accuracy else "not known"
    means = [
        _with_ends(figure, lambda value: amount(float(f"{value:.3g}")))
        for figure in (result.cost, result.tests)
    ]
    return [strategy_title(name), *means, _share(result.agreement), accuracy]


def basis_sentence(comparison: Comparison, case: Case, past: bool = False) -> str:
    rule = f"Each strategy takes its top test until the SDP reaches {level(case.setup.stop.sdp)}."
    if comparison.cases is None:
        return f"{rule} Exact, over every possible future."
    sample = f"{comparison.cases:,} {'past' if past else 'simulated'} cases, with 95% intervals"
    if any(result.cost.exact for result in comparison.policies.values()):
        return f"{rule} Exact, except Random, which is estimated from {sample}."
    return f"{rule} Estimated from the same {sample}."


def _share(figure: Estimate) -> str:
    """A sample in which all cases or none agree bounds the share, and proves nothing certain."""
    if not figure.exact and figure.value >= 1:
        return f"at least {min(math.floor(100 * figure.low), 99)}%"
    if not figure.exact and figure.value <= 0:
        return f"at most {max(math.ceil(100 * figure.high), 1)}%"
    return _with_ends(figure, percent)


def _with_ends(figure: Estimate, written: Callable[[float], str]) -> str:
    ends = "" if figure.exact else f" ({written(figure.low).removesuffix('%')}–{written(figure.high)})"
    return written(figure.value) + ends
