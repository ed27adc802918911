"""A report's plots, drawn out of sight and always light. Call it on the GUI thread."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import shiboken6
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont

from workup.charts.chart import Chart
from workup.charts.colours import LIGHT
from workup.charts.evolution import EvolutionChart
from workup.charts.influence import InfluenceChart
from workup.charts.plan_tree import PlanChart
from workup.reports.blocks import Plot
from workup.reports.facts import Report

WIDTH = 700
"""In pixels, as is the page between its margins."""
_FONT_PIXELS = 12


def _evolution(report: Report) -> Chart:
    chart = EvolutionChart(colours=LIGHT)
    chart.show_steps(report.steps)
    return chart


def _influence(report: Report) -> Chart:
    chart = InfluenceChart(colours=LIGHT)
    chart.show_explanation(report.explanation)
    return chart


def _plan(report: Report) -> Chart:
    assert report.planned
    chart = PlanChart(colours=LIGHT)
    chart.show_plan(report.planned)
    return chart


CHARTS: dict[str, Callable[[Report], Chart]] = {
    "evolution": _evolution,
    "influence": _influence,
    "plan": _plan,
}


@contextmanager
def drawn(report: Report, plot: Plot) -> Iterator[Chart]:
    chart = CHARTS[plot.name](report)
    try:
        font = QFont(chart.font())
        font.setPointSizeF(_FONT_PIXELS * 72 / chart.logicalDpiY())  # whatever the desktop's text size
        chart.setFont(font)
        chart.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        chart.setFixedSize(WIDTH, plot.height)
        chart.show()  # only a shown widget is laid out
        chart.refresh()
        yield chart
    finally:
        # At once: it has no parent, and the command line has no event loop to delete it later.
        shiboken6.delete(chart)
