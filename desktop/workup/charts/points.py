"""Strategies as labelled points on two axes that start at 0."""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise, product

import numpy as np
from PySide6.QtCore import QRectF

from workup.charts.chart import Data, DataChart
from workup.charts.strategies import round_ticks, strategy_look
from workup.evaluation.policy_results import PolicyResult
from workup.wording.comparison import point_label
from workup.wording.numbers import amount

Point = tuple[float, float]
_GAP = 8
_WIDEST_LABEL = 200
_LINES_AWAY = (-0.8, 0.8, -1.9, 1.9, -3, 3, -4.1, -5.2)


class PointsChart(DataChart[Data]):
    def draw_points(
        self,
        policies: Mapping[str, PolicyResult],
        place: Callable[[PolicyResult], Point],
        curve: Mapping[Point, str],
        titles: tuple[str, str],
        exact: bool,
    ) -> None:
        """`curve` is a line, with a label for each of its points. `titles` are of the x and the y axis."""
        colours, line = self.colours, self.line_height
        places = {name: place(result) for name, result in policies.items()}
        xs, ys = zip(*places.values(), *curve, strict=True)
        widest = max(self.width_of("1,000"), self.width_of(amount(round(2 * max(ys)))))
        width, height = self.margins(widest + 14, bottom_lines=1)
        most = max(xs) or 1.0
        y_ticks = round_ticks(0, max(ys) or 1.0, max(2, int(height // (2.5 * line))))
        across, up = most / max(width - 110, 30), y_ticks[-1] / max(height - 3.4 * line, 10)
        left, top, bottom = -10 * across, y_ticks[-1] + 1.8 * line * up, -1.6 * line * up
        right = left + width * across
        x_ticks = [
            (x, amount(x))
            for x in round_ticks(0, most, min(7, max(2, int(width // 80))))
            if x <= right - 30 * across
        ]
        self.frame((left, right), (bottom, top), x_ticks, [(y, amount(y)) for y in y_ticks])
        for y in y_ticks:
            self.line([0, right], [y, y], colours.line)
        self.text(left, top, titles[1] + ", with estimates" * (not exact), colours.muted, (0, 0.1), bold=True)
        self.text(right, bottom, titles[0], colours.muted, (1, 0.9), bold=True)

        def in_pixels(point: Point) -> Point:
            return (point[0] - left) / across, (top - point[1]) / up

        room = QRectF(0, 1.3 * line, width, height - 2.5 * line)
        taken = [QRectF(x - 4, y - 4, 8, 8) for x, y in map(in_pixels, zip(xs, ys, strict=True))]

        def write(point: Point, text: str, colour: str, needed: bool) -> None:
            """Writes a label in the first free spot beside the point.

            One that is not `needed` may be left out.
            """
            spots = [s for s in self._spots(in_pixels(point), text, needed) if room.contains(s)]
            free = [spot for spot in spots if not any(map(spot.intersects, taken))]
            for spot in (free or spots * needed)[:1]:
                taken.append(spot)
                x, y = left + (spot.left() - 4) * across, top - spot.center().y() * up
                if abs(y - point[1]) > line * up:
                    near = spot.left() if x > point[0] else spot.right()
                    self.line([point[0], left + (near - 2) * across], [point[1], y], colour, 0.8)
                self.text(x, y, text, colour, (0, 0.5), bold=needed)

        if curve:
            along_x, along_y = zip(*curve, strict=True)
            self.line(along_x, along_y, colours.muted, 1.5)
            self.dots(along_x, along_y, colours.muted, 5)
            for start, end in pairwise(map(in_pixels, curve)):
                taken += [QRectF(x, y, 1, 1) for x, y in np.linspace(start, end, 30).tolist()]
        for index, (name, result) in enumerate(policies.items()):
            (colour, _, symbol), (x, y) = strategy_look(colours, name, index), places[name]
            self.dots([x], [y], colour, 11, symbol)
            title, misses = point_label(name, result)
            write((x, y), self.elided(title, _WIDEST_LABEL) + misses, colour, needed=True)
        for point, text in curve.items():
            write(point, text, colours.muted, needed=False)

    def _spots(self, pixel: Point, text: str, far: bool) -> Iterator[QRectF]:
        (x, y), width, line = pixel, self.width_of(text), self.line_height
        for start, lines in product((x + _GAP, x - _GAP - width), _LINES_AWAY[: None if far else 2]):
            yield QRectF(start, y + (lines - 0.5) * line, width, line)
