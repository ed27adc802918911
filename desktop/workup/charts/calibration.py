"""Predicted probability against how often it came true, on cases that the model had not seen."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workup.building.validation import Validation
from workup.charts.chart import PERCENT_TICKS, Chart
from workup.charts.colours import Colours
from workup.wording.building import calibration_rows


class CalibrationChart(Chart):
    def __init__(self, parent: QWidget | None = None, colours: Colours | None = None) -> None:
        self.validation: Validation | None = None
        super().__init__("Calibration plot", parent, colours)

    def show_validation(self, validation: Validation) -> None:
        self.validation = validation
        self.setAccessibleDescription(
            " ".join(
                f"Predicted {predicted}, true in {observed} of {cases}."
                for predicted, observed, cases in calibration_rows(validation)
            )
        )
        self.refresh()

    def draw(self) -> None:
        width, height = self.margins(self.width_of("100%") + 8, bottom_lines=1)
        colours, side = self.colours, (self.width_of("100%") / 2 + 6) / width
        top = 1 / (1 - min(1.3 * self.line_height / height, 0.4))
        self.frame((-side, 1 + side), (-0.06, top), PERCENT_TICKS, PERCENT_TICKS[:: 1 if height > 130 else 2])
        for y, _ in PERCENT_TICKS:
            self.line([0, 1], [y, y], colours.line)
        self.line([0, 1], [0, 1], colours.muted, 1, Qt.PenStyle.DashLine)
        for band in self.validation.calibration if self.validation else ():
            self.line([band.predicted] * 2, [band.low, band.high], colours.accent, 1.5)
            self.dots([band.predicted], [band.observed], colours.accent, 9)
            self.text(band.predicted, band.high, f"{band.cases:,}", colours.muted, (0.5, 0.9))
