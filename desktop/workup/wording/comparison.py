"""A comparison of criteria in words and figures."""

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
    accuracy = _with_ends(result.accuracy, percent) if result.accuracy else "not known"
    means = [
        _with_ends(figure, lambda value: amount(float(f"{value:.3g}")))
        for figure in (result.cost, result.tests)
    ]
    return [strategy_title(name), *means, _with_ends(result.agreement, percent), accuracy]


def basis_sentence(comparison: Comparison, case: Case, past: bool = False) -> str:
    rule = f"Each strategy takes its top test until the SDP reaches {level(case.setup.stop.sdp)}."
    if comparison.cases is None:
        return f"{rule} Exact, over every possible future."
    sample = f"{comparison.cases:,} {'past' if past else 'simulated'} cases, with 95% intervals"
    if any(result.cost.exact for result in comparison.policies.values()):
        return f"{rule} Exact, except Random, which is estimated from {sample}."
    return f"{rule} Estimated from the same {sample}."


def _with_ends(figure: Estimate, written: Callable[[float], str]) -> str:
    ends = "" if figure.exact else f" ({written(figure.low).removesuffix('%')}–{written(figure.high)})"
    return written(figure.value) + ends
