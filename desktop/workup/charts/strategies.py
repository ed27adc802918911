"""How often each strategy is right, or what its mistakes weigh, against what it has cost by then."""

import math

from PySide6.QtCore import Qt

from workup.charts.chart import DataChart, Ticks
from workup.charts.colours import Colours
from workup.evaluation.policy_results import Comparison
from workup.evaluation.runner import RANDOM
from workup.model.cost_units import headed
from workup.wording.comparison import has_repairs, strategy_title, weighs_mistakes
from workup.wording.numbers import amount, level

_STYLES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DashDotLine)
_SYMBOLS = ("o", "s", "t1", "d", "t", "p", "star", "h", "+")
_OUTLIER = 2.5
"""Random is cut off at this many times the dearest strategy's cost, or it would squeeze them all."""


WithUnit = tuple[Comparison, str]
"""A comparison, and the unit of its costs."""


class StrategiesChart(DataChart[WithUnit]):
    title = "Accuracy against cost"

    def describe(self, data: WithUnit) -> str:
        return "Each line ends at its strategy’s figures in the table."

    def show_data(self, data: WithUnit | None) -> None:
        self.setAccessibleName(f"{_measure(data[0])} against cost" if data else self.title)
        super().show_data(data)

    def draw(self) -> None:
        if self.data is None:
            return
        comparison, unit = self.data
        policies, colours, line = comparison.policies, self.colours, self.line_height
        width, height = self.margins(self.width_of("100%") + 14, bottom_lines=1)
        weighs = weighs_mistakes(comparison)
        curves = {name: one.mistakes_curve if weighs else one.curve for name, one in policies.items()}
        ends = {name: curve[-1][0] for name, curve in curves.items()}
        dearest = max((end for name, end in ends.items() if name != RANDOM), default=0) or math.inf
        most = min(max(ends.values()), _OUTLIER * dearest) or 1.0
        titles = {
            name: self.elided(strategy_title(name, policies[name]), 200)
            + (" (runs on)" if end > most else "")
            for name, end in ends.items()
        }
        scores = [score for curve in curves.values() for _, score in curve]
        floor = 0 if weighs else min(*scores, 0.95)
        ceiling = max(*scores, floor + (0.001 if weighs else 0.05))
        y_ticks = round_ticks(floor, ceiling, max(2, int(height // (2.5 * line))))
        low, high = y_ticks[0], y_ticks[-1]
        across = most / max(width - max(map(self.width_of, titles.values())) - 76, 30)
        up = (high - low) / max(height - 3.4 * line, 10)
        x_ticks: Ticks = [(x, amount(x)) for x in round_ticks(0, most, 7) if x <= most]
        top, bottom = high + 1.8 * line * up, low - 1.6 * line * up
        labels = [(y, amount(1000 * y) if weighs else level(y)) for y in y_ticks]
        self.frame((-8 * across, (width - 8) * across), (bottom, top), x_ticks, labels)
        for y in y_ticks:
            self.line([0, most], [y, y], colours.line)
        sampled = [strategy_title(name, one) for name, one in policies.items() if not one.cost.exact]
        which = "" if len(sampled) == len(policies) else f"{sampled[0]} " if len(sampled) == 1 else "partly "
        about = f", {which}estimated" if sampled else ""
        self.text(-4 * across, top, f"{_measure(comparison)}{about}", colours.muted, (0, 0.1), bold=True)
        self.text(most, bottom, headed("Mean cost", unit), colours.muted, (1, 0.9), bold=True)
        pitch = min(1.35 * line, (height - 2 * line) / len(policies)) * up
        for index, name in reversed(list(enumerate(policies))):  # the first on top
            colour, style, symbol = strategy_look(colours, name, index)
            xs, ys = zip(*(point for point in curves[name] if point[0] <= most), strict=True)
            self.line(xs, ys, colour, 1.8, style)
            if ends[name] <= most:
                self.dots(xs[-1:], ys[-1:], colour, 10, symbol)
            row = high - index * pitch
            self.line([most + 20 * across, most + 54 * across], [row, row], colour, 1.8, style)
            self.dots([most + 54 * across], [row], colour, 10, symbol)
            self.text(most + 60 * across, row, titles[name], colours.text, (0, 0.5))


def _measure(comparison: Comparison) -> str:
    if weighs_mistakes(comparison):
        return "Weighted mistakes per 1,000 cases"
    if has_repairs(comparison):
        return "Share fixed"
    known = any(policy.accuracy for policy in comparison.policies.values())
    return "Accuracy" if known else "Agreement with the full work-up"


def strategy_look(colours: Colours, name: str, index: int) -> tuple[str, Qt.PenStyle, str]:
    if name == RANDOM:
        return colours.muted, Qt.PenStyle.DotLine, "x"
    series = colours.series
    return series[index % len(series)], _STYLES[index % len(_STYLES)], _SYMBOLS[index % len(_SYMBOLS)]


def round_ticks(low: float, high: float, most: int) -> list[float]:
    """Round numbers that enclose the range, in about `most` steps or fewer."""
    rough = (high - low) / most
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return [step * index for index in range(first, last + 1)]
