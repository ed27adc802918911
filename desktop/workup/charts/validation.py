"""A validation's plots: calibration, also over time, and the decision curve."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import Qt

from workup.charts.chart import PERCENT_TICKS, Chart, DataChart
from workup.charts.colours import Colours
from workup.charts.strategies import round_ticks
from workup.evaluation.forecasts import Band, Validation
from workup.evaluation.validation.over_time import OverTime
from workup.evaluation.validation.results import Scores, Validated
from workup.wording.numbers import amount, level, percent, score
from workup.wording.over_time import period_label

_MOST_DESCRIBED = 5


@dataclass(frozen=True)
class Series:
    """How a plot tells one set of figures from another."""

    title: str
    colour: str
    symbol: str
    style: Qt.PenStyle


@dataclass(frozen=True)
class Stage(Series):
    """The figures where testing stopped, or those with all findings."""

    scores: Scores


def stages(result: Validated, colours: Colours) -> list[Stage]:
    return [
        Stage("At the stop", colours.series[0], "o", Qt.PenStyle.SolidLine, result.at_stop),
        Stage("All findings", colours.series[1], "d", Qt.PenStyle.DashLine, result.with_all),
    ]


class CalibrationChart(DataChart[Validation]):
    """The calibration in the cross-validation of a model that was built from a table."""

    title = "Calibration plot"

    def describe(self, data: Validation) -> str:
        return _described(data.calibration)

    def draw(self) -> None:
        _frame(self, lines_above=1.3, lines_below=0)
        for band in self.data.calibration if self.data else ():
            _point(self, band, self.colours.accent)
            self.text(band.predicted, band.high, f"{band.cases:,}", self.colours.muted, (0.5, 0.9))


class StagesCalibrationChart(DataChart[Validated]):
    """A validation's calibration where testing stopped, beside that with all findings."""

    title = "Calibration plot"

    def describe(self, data: Validated) -> str:
        return " ".join(f"{s.title}: {_described(s.scores.calibration)}" for s in stages(data, self.colours))

    def draw(self) -> None:
        if self.data is None:
            return
        left, right, bottom, top = _frame(self, lines_above=1.8, lines_below=1.5)
        both = stages(self.data, self.colours)
        for stage in reversed(both):
            for band in stage.scores.calibration:
                _point(self, band, stage.colour, stage.symbol)
        self.text(left, top, "Observed", self.colours.muted, (0, 0.1), bold=True)
        self.text(right, bottom, "Predicted", self.colours.muted, (1, 0.9), bold=True)
        _draw_key(self, both, right, top)


class NetBenefitChart(DataChart[tuple[Validated, int]]):
    """A decision curve: the net benefit of treating one diagnosis from each threshold on.

    The number in its data is that diagnosis's index in `Scores.by_diagnosis`.
    """

    title = "Net benefit"

    def describe(self, data: tuple[Validated, int]) -> str:
        result, index = data
        parts = [f"Of treating {result.at_stop.by_diagnosis[index].label}."]
        for stage in stages(result, self.colours):
            curve = stage.scores.by_diagnosis[index].net_benefit
            some = curve[:: max(len(curve) // _MOST_DESCRIBED, 1)]
            points = (f"{score(one.benefit.value)} from {level(one.threshold)}" for one in some)
            parts.append(f"{stage.title}: {', '.join(points)}.")
        return " ".join(parts)

    def draw(self) -> None:
        if self.data is None:
            return
        (result, index), colours, line = self.data, self.colours, self.line_height
        both = stages(result, colours)
        curves = [stage.scores.by_diagnosis[index].net_benefit for stage in both]
        if not curves[0]:
            return
        width, height = self.margins(self.width_of("0.005") + 8, bottom_lines=1)
        most = max(0.01, *(max(one.benefit.high, one.treat_all) for curve in curves for one in curve))
        ticks = round_ticks(0, most, max(2, int(height // (3 * line))))
        # Net benefit falls without bound at high thresholds, so the curves are cut off a little below zero.
        floor = -0.15 * ticks[-1]
        up = (ticks[-1] - floor) / max(height - 3.2 * line, 10)
        side = (self.width_of("100%") / 2 + 6) / width
        bottom, top = floor - 1.4 * line * up, ticks[-1] + 1.8 * line * up
        self.frame((-side, 1 + side), (bottom, top), PERCENT_TICKS, [(y, amount(y)) for y in ticks])
        for y in ticks:
            self.line([0, 1], [y, y], colours.line if y else colours.muted)
        thresholds = [one.threshold for one in curves[0]]
        xs = np.union1d(np.linspace(min(thresholds), max(thresholds), 500), thresholds)

        def curve(ys: list[float], colour: str, thickness: float, style: Qt.PenStyle) -> None:
            fine = np.interp(xs, thresholds, ys)
            self.line(xs.tolist(), np.where(fine < floor, np.nan, fine).tolist(), colour, thickness, style)

        everyone = [one.treat_all for one in curves[0]]
        curve(everyone, colours.muted, 1.2, Qt.PenStyle.SolidLine)
        for ends in zip(*((one.benefit.low, one.benefit.high) for one in curves[0]), strict=True):
            curve(list(ends), both[0].colour, 1, Qt.PenStyle.DotLine)
        # The thin curve lies on the thick one, so that both show where they are equal.
        for stage, points, thickness in zip(both, curves, (3, 1.3), strict=True):
            curve([one.benefit.value for one in points], stage.colour, thickness, stage.style)
        crossing = float(np.interp(0, np.negative(everyone), thresholds))
        # Treating all crosses zero at the prevalence. Both labels keep clear of that line.
        room = crossing * width > self.width_of("Treat none") + 30
        self.text(0 if room else 0.5, 0, "Treat none", colours.muted, (0, 0.9 if room else 0))
        end = float(np.interp(-floor, np.negative(everyone), thresholds))
        self.text(end, floor, "Treat all", colours.muted, (1.05, 0.8) if room else (0, 0.6))
        self.text(-side, top, "Net benefit", colours.muted, (0, 0.1), bold=True)
        self.text(1 + side, bottom, "Threshold", colours.muted, (1, 0.9), bold=True)
        _draw_key(self, both, 1 + side, top, lines=True)


class OverTimeChart(DataChart[OverTime]):
    """Observed against expected in each period. The periods are evenly spaced, whatever their lengths."""

    title = "Calibration over time"

    def describe(self, data: OverTime) -> str:
        return " ".join(
            f"{period_label(one)}: expected {percent(one.expected)}, observed {percent(one.observed.value)}."
            for one in data.periods
        )

    def draw(self) -> None:
        if self.data is None:
            return
        periods, drift, colours, line = self.data.periods, self.data.drift, self.colours, self.line_height
        width, height = self.margins(self.width_of("100%") + 8, bottom_lines=1)
        values = [y for one in periods for y in (one.expected, one.observed.low, one.observed.high)]
        ticks = round_ticks(min(values), max(values), max(2, int(height // (2 * line))))
        up = (ticks[-1] - ticks[0]) / max(height - 2.3 * line, 10)
        bottom, top = ticks[0] - 0.5 * line * up, ticks[-1] + 1.8 * line * up
        places, labels = list(range(len(periods))), [period_label(one, brief=True) for one in periods]
        room = max(map(self.width_of, labels)) + 8
        side = max(0.5, room / 2 * (len(periods) - 1) / max(width - room, 10))
        left, right = -side, len(periods) - 1 + side
        named = list(enumerate(labels))[:: math.ceil(room * (right - left) / width)]
        self.frame((left, right), (bottom, top), named, [(y, level(y)) for y in ticks])
        for y in ticks:
            self.line([left, right], [y, y], colours.line)
        if drift:
            edge = sum(one.first < drift.after.first for one in periods) - 0.5
            self.line([edge, edge], [ticks[0], ticks[-1]], colours.muted, 1, Qt.PenStyle.DotLine)
            self.text(edge, ticks[-1], "Drift", colours.muted, (0, 0))
        observed = Series("Observed", colours.series[0], "o", Qt.PenStyle.SolidLine)
        expected = Series("Expected", colours.series[1], "d", Qt.PenStyle.DashLine)
        self.line(places, [one.expected for one in periods], expected.colour, 1.3, expected.style)
        self.dots(places, [one.expected for one in periods], expected.colour, 9, expected.symbol)
        for place, one in enumerate(periods):
            self.line([place, place], [one.observed.low, one.observed.high], observed.colour, 1.5)
        self.dots(places, [one.observed.value for one in periods], observed.colour, 9, observed.symbol)
        _draw_key(self, [observed, expected], right, top)


def _draw_key(chart: Chart, both: Sequence[Series], right: float, top: float, lines: bool = False) -> None:
    """Draws the key in one line, which ends at the top right corner."""
    across, up = chart.plot.vb.viewPixelSize()
    y = top - 0.65 * chart.line_height * up
    for stage in reversed(both):
        chart.text(right, y, stage.title, stage.colour, (1, 0.5), bold=True)
        right -= (chart.width_of(stage.title) + 10) * across
        if lines:
            chart.line([right - 22 * across, right], [y, y], stage.colour, 2, stage.style)
        else:
            chart.dots([right - 4 * across], [y], stage.colour, 9, stage.symbol)
        right -= (30 if lines else 16) * across


def _described(bands: Sequence[Band]) -> str:
    return " ".join(
        f"Predicted {percent(b.predicted)}, true in {percent(b.observed)} of {b.cases:,}." for b in bands
    )


def _frame(chart: Chart, lines_above: float, lines_below: float) -> tuple[float, float, float, float]:
    """Draws the grid and the diagonal. Returns the left, right, bottom and top edges."""
    width, height = chart.margins(chart.width_of("100%") + 8, bottom_lines=1)
    side = (chart.width_of("100%") / 2 + 6) / width
    line = chart.line_height / max(height - (lines_above + lines_below) * chart.line_height, 0.6 * height)
    bottom, top = -max(lines_below * line, 0.06), 1 + lines_above * line
    chart.frame((-side, 1 + side), (bottom, top), PERCENT_TICKS, PERCENT_TICKS[:: 1 if height > 130 else 2])
    for y, _ in PERCENT_TICKS:
        chart.line([0, 1], [y, y], chart.colours.line)
    chart.line([0, 1], [0, 1], chart.colours.muted, 1, Qt.PenStyle.DashLine)
    return -side, 1 + side, bottom, top


def _point(chart: Chart, band: Band, colour: str, symbol: str = "o") -> None:
    chart.line([band.predicted] * 2, [band.low, band.high], colour, 1.5)
    chart.dots([band.predicted], [band.observed], colour, 9, symbol)
