"""Predicted probability against how often it came true."""

from collections.abc import Sequence

from PySide6.QtCore import Qt

from workup.building.validation import Band, Validation
from workup.charts.chart import PERCENT_TICKS, Chart, DataChart
from workup.charts.stages import draw_key, stages
from workup.validating.results import Validated
from workup.wording.numbers import percent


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
        draw_key(self, both, right, top)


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
