"""Cost against time: each strategy as a point."""

from functools import partial

from workup.charts.points import Point, PointsChart
from workup.evaluation.policy_results import Comparison, PolicyResult
from workup.model.cost_units import headed
from workup.model.setup import Setup
from workup.wording.comparison import burden_title, strategy_title, time_heading, time_unit
from workup.wording.numbers import amount, duration

WithSetup = tuple[Comparison, Setup]


class TimeChart(PointsChart[WithSetup]):
    title = "Cost against time"

    def describe(self, data: WithSetup) -> str:
        comparison, setup = data
        return "; ".join(
            f"{strategy_title(name, one)}: {'' if one.cost.exact else 'about '}"
            f"{amount(_place(setup, one)[1], setup.cost_unit)} in {duration(one.takes.value)}"
            for name, one in comparison.policies.items()
        )

    def draw(self) -> None:
        if self.data is None:
            return
        policies, setup = self.data[0].policies, self.data[1]
        cost = headed(f"{burden_title(list(policies.values()), waiting=False)} per case", setup.cost_unit)
        exact = all(one.cost.exact for one in policies.values())
        self.draw_points(policies, partial(_place, setup), {}, (time_heading(setup), cost), exact)


def _place(setup: Setup, result: PolicyResult) -> Point:
    """A strategy's time and cost. The cost includes the last resort, or giving up at once would look free."""
    last_resort = result.loss.value if setup.repairs and result.loss else 0.0
    return result.takes.value / time_unit(setup)[1], result.cost.value + result.harm.value + last_resort
