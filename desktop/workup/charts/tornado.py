"""Each figure's plausible range beside the values at which the advice changes."""

from collections.abc import Iterator, Mapping, Sequence

from PySide6.QtCore import Qt

from workup.advice.sensitivity.figures import Figure
from workup.charts.chart import DataChart
from workup.wording.sensitivity import FigureLine

Groups = Mapping[str, Sequence[FigureLine]]

ROW = 21
"""In pixels."""
_GAP = 12
_WIDEST = 5.0
"""In log odds. Changes further away are drawn at the edge."""


def rows_of(groups: Groups) -> Iterator[FigureLine | str]:
    for heading, lines in groups.items():
        yield heading
        yield from lines


def height_of(groups: Groups) -> int:
    return ROW * len(list(rows_of(groups))) + 4


class TornadoChart(DataChart[Groups]):
    """Every figure's present value lies on one upright line. Distances are in log odds, or log ratios."""

    title = "How far each figure can move"
    marked: FigureLine | None = None

    def describe(self, data: Groups) -> str:
        return " ".join(line.sentence for lines in data.values() for line in lines)

    def draw(self) -> None:
        width, _ = self.pixel_frame()
        if not (lines := [line for part in (self.data or {}).values() for line in part]):
            return
        colours = self.colours
        holds = width - max(self.width_of(line.holds) for line in lines) - 8
        nows = max(self.width_of(line.now) for line in lines) + _GAP
        names = min(max(self.width_of(line.title) for line in lines), (holds - nows) * 0.68)
        start, end = names + nows + _GAP, holds - _GAP
        reach = 1.25 * min(max(0.4, *(line.figure.distance for line in lines)), _WIDEST)
        for index, row in enumerate(rows_of(self.data or {})):
            y = -(index + 0.5) * ROW
            if isinstance(row, str):
                self.text(0, y, row, colours.muted, (0, 0.5), bold=True)
                self.text(start - 6, y, "Now", colours.muted, (1, 0.5))
                self.text(holds, y, "Holds", colours.muted, (0, 0.5))
                continue
            if row is self.marked:
                self.boxes([0], [width], [y - ROW / 2], [y + ROW / 2], colours.tint)
            title = self.elided(row.title, names, Qt.TextElideMode.ElideMiddle)
            self.text(0, y, title, colours.text, (0, 0.5), bold=row is self.marked)
            self.text(start - 6, y, row.now, colours.muted, (1, 0.5))
            self.text(holds, y, row.holds, colours.text, (0, 0.5))
            self._draw_track(row.figure, y, start, end, reach)

    def _draw_track(self, figure: Figure, y: float, start: float, end: float, reach: float) -> None:
        colours, middle = self.colours, (start + end) / 2

        def x(value: float) -> float:
            return middle + (end - middle) * min(max(figure.offset(value) / reach, -1), 1)

        self.line([start, end], [y, y], colours.border)
        for change, edge in ((figure.below, start), (figure.above, end)):
            if change:
                at = x(change.at)
                self.boxes([min(at, edge)], [max(at, edge)], [y - 7], [y + 7], colours.warning_tint)
                self.line([at, edge], [y, y], colours.warning)
                self.line([at, at], [y - 7, y + 7], colours.warning, width=2)
        if figure.interval:
            self.boxes([x(figure.interval[0])], [x(figure.interval[1])], [y - 2.5], [y + 2.5], colours.accent)
        self.dots([middle], [y], colours.text, 7)
