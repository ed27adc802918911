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
    """Minutes to the end. A round takes as long as its slowest test."""
    tests: Estimate
    """Repairs count too."""
    loss: Estimate | None
    """Of the decision at stopping, and None if the truth is not known. With repairs, of the last resort."""
    total: Estimate | None
    """What the plan minimises."""
    agreement: Estimate | None
    """How often the decision at stopping is that of the full work-up. None with repairs."""
    accuracy: Estimate | None
    """How often it is the one that the truth calls for; None if the truth is not known."""
    uses: dict[str, float]
    """The share of cases in which each remaining test or repair is done."""
    outcomes: dict[str, dict[str, float]] | None
    """With one target: the joint share of each decision and true state."""
    curve: tuple[tuple[float, float], ...]
    """Mean cost and accuracy if every case were cut off at a rising limit.

    Agreement stands in for accuracy if there is no truth, and the share that is fixed if there are repairs.
    """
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
    fixed: Estimate | None = None
    """How often a repair ends the problem. None without repairs."""
    waiting: Estimate | None = None
    """What `takes` costs. None unless the setup prices waiting."""

    @property
    def gives_up(self) -> Estimate | None:
        fixed = self.fixed
        return fixed and Estimate(1 - fixed.value, 1 - fixed.high, 1 - fixed.low, fixed.exact)

    @property
    def burden(self) -> float:
        """The mean cost, harm and priced waiting."""
        return self.cost.value + self.harm.value + (self.waiting.value if self.waiting else 0.0)

    @property
    def further_figures(self) -> dict[str, Estimate]:
        """Those that only a setup with repairs or priced waiting has."""
        figures = {"fixed": self.fixed, "gives_up": self.gives_up, "waiting": self.waiting}
        return {name: one for name, one in figures.items() if one}

    def per_1000(self) -> dict[str, Estimate | None]:
        figures = self.mistakes._asdict() | {"cost": self.cost, "harm": self.harm, "total": self.total}
        figures |= self.further_figures
        return {
            name: one and Estimate(1000 * one.value, 1000 * one.low, 1000 * one.high, one.exact)
            for name, one in figures.items()
        }

    def to_dict(self) -> dict[str, Any]:
        names = ("cost", "tests", "agreement", "accuracy", "harm", "takes", "loss", "total")
        figures: dict[str, Estimate | None] = {name: getattr(self, name) for name in names}
        figures |= self.further_figures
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
