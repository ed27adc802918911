"""Labelled horizontal bars, which several plots are made of."""

from collections.abc import Sequence
from typing import NamedTuple

from workup.charts.chart import Chart
from workup.charts.typesetting import where_to_cut

_TALLEST_ROW = 34


class Bar(NamedTuple):
    label: str
    value: float
    text: str
    colour: str


def rows_that_fit(chart: Chart) -> int:
    _, height = chart.margins(0, bottom_lines=0)
    return max(1, int(height // (chart.line_height + 5)))


def draw_bars(chart: Chart, bars: Sequence[Bar]) -> None:
    """Bars run right from zero, or left if negative, with the label before and the figure after."""
    width, height = chart.pixel_frame()
    row = min(height / max(len(bars), 1), _TALLEST_ROW)
    if not bars:
        return
    cut = where_to_cut([bar.label for bar in bars])
    labels = [chart.elided(bar.label, width * 0.48, cut) for bar in bars]
    start = max(map(chart.width_of, labels)) + 12
    room = max(width - start - max(chart.width_of(bar.text) for bar in bars) - 14, 10)
    low, high = min(0.0, *(bar.value for bar in bars)), max(0.0, *(bar.value for bar in bars))
    scale = room / ((high - low) or 1)
    zero = start - low * scale
    for index, (label, bar) in enumerate(zip(labels, bars, strict=True)):
        y = -(index + 0.5) * row
        half = min(row * 0.3, 7)
        ends = sorted([zero, zero + bar.value * scale])
        chart.text(0, y, label, chart.colours.text, (0, 0.5))
        chart.boxes(ends[:1], ends[1:], [y - half], [y + half], bar.colour)
        chart.text(ends[1] + 2, y, bar.text, chart.colours.text, (0, 0.5))
    chart.line([zero, zero], [0, -row * len(bars)], chart.colours.border)
