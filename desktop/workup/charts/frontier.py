"""Cost against mistakes: the plan at each price of a mistake as a line, and each strategy as a point."""

from itertools import groupby

from workup.charts.points import Point, PointsChart
from workup.charts.strategies import WithUnit
from workup.evaluation.policy_results import PolicyResult
from workup.model.cost_units import headed
from workup.wording.comparison import burden_title
from workup.wording.numbers import amount


class FrontierChart(PointsChart[WithUnit]):
    title = "Cost against mistakes"

    def describe(self, data: WithUnit) -> str:
        comparison, cost_unit = data
        steps = (
            f"at a price of {amount(point.price, cost_unit)}, a cost of {amount(x, cost_unit)} "
            f"and {amount(y)} mistakes"
            for point in comparison.frontier
            for x, y in [_place(point.result)]
        )
        return "; ".join(steps).replace("at", "At", 1)

    def draw(self) -> None:
        if self.data is None:
            return
        comparison, unit = self.data
        policies = {n: one for n, one in comparison.policies.items() if one.mistakes.weighted_mistakes}
        results = [*policies.values(), *(point.result for point in comparison.frontier)]
        if not results:
            return
        # Prices that lead to one plan share a point, which shows the lowest.
        curve = {
            at: f"at {amount(next(same).price, unit)}"
            for at, same in groupby(comparison.frontier, lambda point: _place(point.result))
        }
        cost = headed(f"{burden_title(results, waiting=True)} per case", unit)
        exact = all(result.cost.exact for result in results)
        self.draw_points(policies, _place, curve, (cost, "Weighted mistakes per 1,000 cases"), exact)


def _place(result: PolicyResult) -> Point:
    mistakes = result.mistakes.weighted_mistakes
    assert mistakes is not None
    return result.burden, 1000 * mistakes.value
