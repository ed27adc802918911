"""A report's plots, drawn out of sight and always light. Call it on the GUI thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import shiboken6
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont

from workup.charts.chart import Chart, DataChart
from workup.charts.colours import LIGHT
from workup.charts.evolution import EvolutionChart
from workup.charts.flow_layout import Arranger, FlowLayout
from workup.charts.frontier import FrontierChart
from workup.charts.impact import ImpactChart
from workup.charts.strategies import StrategiesChart
from workup.charts.time_to_decide import TimeChart
from workup.charts.tornado import TornadoChart
from workup.charts.validation import NetBenefitChart, OverTimeChart, StagesCalibrationChart
from workup.reports.blocks import WIDTH, Diagram, Plot
from workup.wording.pathway import KEY, coverage

_FONT_PIXELS = 12
_DIAGRAM_SCALE, _DIAGRAM_HEIGHT = 0.8, 480


CHARTS: dict[str, type[DataChart[Any]]] = {
    "evolution": EvolutionChart,
    "impact": ImpactChart,
    "tornado": TornadoChart,
    "calibration": StagesCalibrationChart,
    "net benefit": NetBenefitChart,
    "over time": OverTimeChart,
    "frontier": FrontierChart,
    "strategies": StrategiesChart,
    "time": TimeChart,
}


@contextmanager
def drawn(plot: Plot, width: int = WIDTH) -> Iterator[Chart]:
    chart = CHARTS[plot.name](colours=LIGHT)
    try:
        chart.show_data(plot.data)
        font = QFont(chart.font())
        font.setPointSizeF(_FONT_PIXELS * 72 / chart.logicalDpiY())  # whatever the desktop's text size
        chart.setFont(font)
        chart.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        chart.setFixedSize(width, plot.height)
        chart.show()  # only a shown widget is laid out
        chart.refresh()
        yield chart
    finally:
        # At once: it has no parent, and the command line has no event loop to delete it later.
        shiboken6.delete(chart)


def arranged(diagram: Diagram) -> tuple[FlowLayout, float, str]:
    """As much of it as fits the page, the scale at which it does, and its caption."""
    arranger = Arranger(diagram.chart, LIGHT, printed=True)
    opened = arranger.fitting(WIDTH / _DIAGRAM_SCALE, _DIAGRAM_HEIGHT / _DIAGRAM_SCALE)
    layout = arranger.layout(opened)
    scale = min(0.9, WIDTH / layout.size.width(), _DIAGRAM_HEIGHT / layout.size.height())
    return layout, scale, f"{KEY} {coverage(diagram.chart, opened)}"
