"""What policies did on many cases."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from workup.advice.intervals import Estimate
from workup.model.arrays import Floats


class Mistakes(NamedTuple):
    """Per case. None where the truth is unknown, or `MistakeTable` does not define it."""

    missed: Estimate | None = None
    false_alarms: Estimate | None = None
    undecided: Estimate | None = None
    weighted_mistakes: Estimate | None = None
    """Each counted by its loss, so that the worst is 1."""


class Shortfalls(NamedTuple):
    """The shares of cases in which a pathway does not run as a whole strategy should."""

    missing_result: float
    open_end: float
    past_budget: float


@dataclass(frozen=True, eq=False)
class PolicyResult:
    cost: Estimate
    harm: Estimate
    takes: Estimate
    """Minutes, with one test after another."""
    tests: Estimate
    loss: Estimate | None
    """Of the decision at stopping; None if the truth is not known."""
    total: Estimate | None
    """What the plan minimises."""
    agreement: Estimate
    """How often the decision at stopping is that of the full work-up."""
    accuracy: Estimate | None
    """How often it is the one that the truth calls for; None if the truth is not known."""
    uses: dict[str, float]
    """The share of cases in which each remaining test is done."""
    outcomes: dict[str, dict[str, float]] | None
    """With one target: the joint share of each decision and true state."""
    curve: tuple[tuple[float, float], ...]
    """Mean cost and accuracy if every case were cut off at a rising limit; agreement if there is no truth."""
    costs: Floats
    totals: Floats
    """Like `costs`, case by case; in a sample, in the same order for every policy."""
    mistakes: Mistakes = Mistakes()  # noqa: RUF009 (immutable)
    shortfalls: Shortfalls | None = None
    """Only a pathway has them."""
    decided: Floats | None = None
    """The joint share of each action and entry of the belief, shaped like `Losses.matrix`."""
    mistakes_curve: tuple[tuple[float, float], ...] = ()
    """Like `curve`, with the weighted mistakes. Empty where all mistakes have one loss, or none is known."""

    def per_1000(self) -> dict[str, Estimate | None]:
        figures = self.mistakes._asdict() | {"cost": self.cost, "harm": self.harm, "total": self.total}
        return {
            name: one and Estimate(1000 * one.value, 1000 * one.low, 1000 * one.high, one.exact)
            for name, one in figures.items()
        }

    def to_dict(self) -> dict[str, Any]:
        names = ("cost", "tests", "agreement", "accuracy", "harm", "takes", "loss", "total")
        figures: dict[str, Estimate | None] = {name: getattr(self, name) for name in names}
        per_1000 = self.per_1000()
        return {
            **_values(figures),
            "uses": dict(self.uses),
            **({"outcomes": self.outcomes} if self.outcomes else {}),
            "exact": self.cost.exact,
            "intervals": _intervals(figures),
            "per_1000": {
                **_values(per_1000),
                "uses": {test: 1000 * use for test, use in self.uses.items()},
                "intervals": _intervals(per_1000),
            },
            **({"shortfalls": self.shortfalls._asdict()} if self.shortfalls else {}),
        }


def _values(figures: dict[str, Estimate | None]) -> dict[str, float | None]:
    return {name: figure.value if figure else None for name, figure in figures.items()}


def _intervals(figures: dict[str, Estimate | None]) -> dict[str, list[float] | None]:
    return {name: [figure.low, figure.high] if figure else None for name, figure in figures.items()}


class FrontierPoint(NamedTuple):
    price: float
    """Of the worst mistake, in the unit of cost."""
    loss_per_cost: float
    optimal: bool
    result: PolicyResult

    def to_dict(self) -> dict[str, Any]:
        point = {"price": self.price, "loss_per_cost": self.loss_per_cost, "optimal": self.optimal}
        return point | self.result.to_dict()


@dataclass(frozen=True, eq=False)
class Comparison:
    policies: dict[str, PolicyResult]
    cases: int | None
    """None if every possible future was weighted by its chance."""
    frontier: tuple[FrontierPoint, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "cases": self.cases,
            "policies": {name: one.to_dict() for name, one in self.policies.items()},
            "frontier": [point.to_dict() for point in self.frontier],
        }
