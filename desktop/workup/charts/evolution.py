"""The posterior's path finding by finding, above a strip with the SDP at each step."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from workup.advice.evolution import Step
from workup.advice.uncertainty.ranges import Span
from workup.charts.chart import DataChart, Ticks, spread
from workup.charts.colours import Colours
from workup.charts.scale import ProbabilityScale
from workup.charts.typesetting import where_to_cut
from workup.model.conditions import Condition
from workup.model.rules import ThresholdRule
from workup.wording.advice import decision_lines
from workup.wording.names import action_label, condition_label, finding_label, finding_text
from workup.wording.numbers import brief, level, percent
from workup.wording.tones import CHOICE_TONES, condition_tone
from workup.wording.uncertainty import span_text, whose_uncertainty

Interval = tuple[float, float]
Series = tuple[str, list[float], str]
"""A curve's name, its heights on the scale, and its colour."""

_LINES_OF_A_LOW_PLOT = 9
"""A plot with fewer lines of text in its height gives each finding one line, in place of two."""
_STRIP = 0.17
"""The share of a tall plot's height that the SDP takes."""
_NARROWEST_LABEL = 52
"""With fewer pixels for each step, steps are numbered instead of named."""


class Area(NamedTuple):
    """A rectangle that a label could take."""

    left: float
    right: float
    bottom: float
    top: float


class EvolutionChart(DataChart[Sequence[Step]]):
    title = "Evolution of the probabilities, finding by finding"
    pointed = Signal(str)
    """The read-out of the step under the pointer or chosen with the arrow keys; empty when there is none."""

    def __init__(
        self, parent: QWidget | None = None, colours: Colours | None = None, compact: bool = False
    ) -> None:
        """A `compact` plot has no SDP, fewer curves and shorter labels."""
        self.compact = compact
        self.zone_labels: list[Area] = []
        self._marked: int | None = None
        super().__init__(parent, colours)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.view.viewport().installEventFilter(self)

    @property
    def steps(self) -> Sequence[Step]:
        return self.data or ()

    @property
    def scale(self) -> ProbabilityScale:
        return ProbabilityScale(decision_lines(self.steps[-1].current.case.setup) if self.steps else ())

    def describe(self, data: Sequence[Step]) -> str:
        return self.read_out(len(data) - 1)

    def show_data(self, data: Sequence[Step] | None) -> None:
        if self._marked not in range(len(data or ())):
            self._marked = None
        super().show_data(data)
        self._read_out_marked()

    def mark(self, index: int | None) -> None:
        self._marked = index
        self._read_out_marked()
        self.refresh()

    def _read_out_marked(self) -> None:
        self.pointed.emit("" if self._marked is None else self.read_out(self._marked))

    def read_out(self, index: int) -> str:
        step = self.steps[index]
        setup, finding = step.current.case.setup, step.finding
        lines = decision_lines(setup)
        parts = [
            f"{condition_label(setup, c, short=True)} {percent(step.current.probabilities[c], lines)}"
            for c in self._conditions()
        ]
        if span := self._spans().get(index):
            parts[0] += f" ({span_text(setup, span)} with {whose_uncertainty(setup)})"
        if (sdp := step.plotted_sdp) and not self.compact:
            parts.append(f"SDP {brief(sdp)}{' with the unavailable tests' * (sdp is not step.sdp)}")
        parts.append(action_label(setup, step.current.decision, short=True))
        when = (
            f"After {setup.network[finding.variable].label}, {finding_label(setup, finding)}"
            if finding
            else "At the start"
        )
        return f"{when}: {' · '.join(parts)}"

    def draw(self) -> None:
        below = 1 if self.compact or self.height() < _LINES_OF_A_LOW_PLOT * self.line_height else 2
        width, height = self.margins(self.width_of("100%") + 8, below)
        if not self.steps:
            self.frame((0, 1), (0, 1), [], [])
            return
        has_strip = not self.compact and any(step.plotted_sdp for step in self.steps)
        # The probabilities run from 0 to 1 on the y axis, and the strip lies below 0.
        text = self.line_height
        strip = max(1.3, _STRIP * height / text) * has_strip  # in lines of text
        line = text / max(height - (1.1 + strip) * text, text)
        floor, gauge = -(0.55 + strip) * line, (strip - 0.3) * line
        y_ticks = self._y_ticks(line)
        named = [*y_ticks, *[(floor + 0.1 * line + gauge / 2, "SDP")] * has_strip]
        width, _ = self.margins(max(self.width_of(name) for _, name in named) + 12, below)
        # The names of more curves would run into the strip.
        series = self._series()[: int(1 / line) + 1 if has_strip else None]
        names = self._curve_names(series, width)
        last = len(self.steps) - 1
        slots = max(last, 2 if self.compact else 3)
        left = min(28.0 if self.compact else 38.0, width / 10)
        right = max([1.5 * left, *(self.width_of(name) + 16 for name in [*names, *[">99.9%"] * has_strip])])
        per_step = max(width - left - right, 10) / slots
        start, edge = -left / per_step, slots + right / per_step
        end = slots + 6 / per_step if names else edge
        self.frame((start, edge), (floor, 1 + 0.55 * line), self._ticks(per_step, below), named)
        names_end = last + right / per_step if names else last
        name_heights = spread([values[-1] for _, values, _ in series[: len(names)]], line, 0, 1)
        covered = [(y - 0.6 * line, y + 0.6 * line) for y in name_heights]
        self._draw_zones(start, end, y_ticks, (last + 6 / per_step, names_end), covered)
        if self._marked is not None:
            self.line([self._marked] * 2, [floor, 1], self.colours.border, 1.5)
        if has_strip:
            self._draw_sdps(floor + 0.1 * line, gauge, per_step)
        self._draw_band(series[0][2], 4 / per_step)
        steps = range(len(self.steps))
        for index, (_, values, colour) in reversed(list(enumerate(series))):
            self.line(steps, values, colour, 2.5 if index == 0 else 1.5)
            self.dots(steps, values, colour, (8 if index == 0 else 6) if per_step > 14 else 3, "ostd"[index])
        for index, y in enumerate(name_heights):
            self.text(last + 6 / per_step, y, names[index], series[index][2], (0, 0.5), bold=index == 0)
        # The names of the curves lie right of the last step, unless the plot is still mostly empty.
        span = (start, last) if names and names_end > end - 1 else (start, end)
        curves = [values + values[-1:] * math.ceil(names_end - last) for _, values, _ in series]
        self._name_zones(span, curves, per_step, line)

    def _y_ticks(self, line: float) -> Ticks:
        """`line` is the height of a line of text. A compact plot marks its thresholds in place of a grid."""
        thresholds = decision_lines(self.steps[-1].current.case.setup)
        if self.compact and isinstance(self.steps[-1].current.case.setup.rule, ThresholdRule):
            heights = spread([self.scale.place(one) for one in thresholds], 0.9 * line, 0, 1)
            ends = [(end, level(end)) for end in (0, 1) if min(abs(end - y) for y in heights) > line]
            return [*zip(heights, map(level, thresholds), strict=True), *ends * (not self.scale.stretched)]
        return self.scale.ticks(1 / line, 1.8 if self.compact else 0.9)

    def _curve_names(self, series: list[Series], width: float) -> list[str]:
        """None for a compact plot's only curve, which the card above it names."""
        if self.compact and len(series) == 1:
            return []
        cut = where_to_cut([name for name, _, _ in series])
        return [self.elided(name, min(150, width / (3 if self.compact else 4)), cut) for name, _, _ in series]

    def _draw_sdps(self, bottom: float, height: float, per_step: float) -> None:
        """A gauge at each step, full at 100%. Where figures do not fit, only the last has one."""
        sdps = {index: sdp for index, step in enumerate(self.steps) if (sdp := step.plotted_sdp)}
        half, middle, colours = min(4 / per_step, 0.35), bottom + height / 2, self.colours
        lefts, rights, bottoms = [x - half for x in sdps], [x + half for x in sdps], [bottom] * len(sdps)
        self.boxes(lefts, rights, bottoms, [bottom + height] * len(sdps), colours.border)
        self.boxes(
            lefts, rights, bottoms, [bottom + height * one.value for one in sdps.values()], colours.muted
        )
        stop = [self.steps[-1].current.case.setup.stop.sdp]
        figures = {index: brief(sdp, stop) for index, sdp in sdps.items()}
        needed = max(map(self.width_of, figures.values())) + 16
        word = "undecided" if needed + self.width_of("undecided") / 2 <= per_step else "–"
        for index, step in enumerate(self.steps):
            if index in figures and (needed <= per_step or index == len(self.steps) - 1):
                self.text(index + half, middle, figures[index], colours.muted, (0, 0.5))
            elif step.current.undecided and per_step > 14:
                self.text(index, middle, word, colours.muted, (0.5, 0.5))

    def _spans(self) -> dict[int, Span]:
        """The query condition's range, at each step that has one."""
        condition = self.steps[-1].current.query_condition
        return {
            index: step.uncertainty.probabilities[condition]
            for index, step in enumerate(self.steps)
            if step.uncertainty and condition in step.uncertainty.probabilities
        }

    def _draw_band(self, colour: str, half_width: float) -> None:
        """`half_width` is for a lone step, whose band would otherwise have no area."""
        spans = list(self._spans().items())
        if points := [
            (x + side * half_width, s) for x, s in spans for side in ([0] if spans[1:] else [-1, 1])
        ]:
            place = self.scale.place
            lows, highs = [place(s.low) for _, s in points], [place(s.high) for _, s in points]
            self.band([x for x, _ in points], lows, highs, colour)

    def _conditions(self) -> list[Condition]:
        """The query condition, then the others that are most probable, or in a full plot have been."""
        now = self.steps[-1].current
        setup = now.case.setup
        rivals = [c for c in setup.weighed if c != now.query_condition]
        weighed = self.steps[-1:] if self.compact else self.steps
        rivals.sort(key=lambda c: -now.probabilities[c] - max(s.current.probabilities[c] for s in weighed))
        return [now.query_condition, *rivals[: 2 if self.compact else 3]]

    def _series(self) -> list[Series]:
        setup, place = self.steps[-1].current.case.setup, self.scale.place
        tones = {c: condition_tone(setup, c) for c in self._conditions()}
        if len(set(tones.values())) == 1 and set(tones.values()) <= set(CHOICE_TONES):
            tones |= dict(zip(list(tones)[1:], ("text", "muted", "muted"), strict=False))
        return [
            (
                condition_label(setup, c, short=True),
                [place(step.current.probabilities[c]) for step in self.steps],
                self.colours.tones[tone],
            )
            for c, tone in tones.items()
        ]

    def _draw_zones(
        self, start: float, end: float, ticks: Ticks, names: Interval, covered: list[Interval]
    ) -> None:
        """A threshold's line leaves a gap at `names` if a curve's name covers its height."""
        colours, setup = self.colours, self.steps[-1].current.case.setup
        rule, lines = setup.rule, [self.scale.place(line) for line in decision_lines(setup)]
        edges = [colours.muted] * len(lines)
        if isinstance(rule, ThresholdRule):
            low, high = rule.actions[0], rule.actions[-1]
            self.boxes([start], [end], [0], [lines[0]], colours.action_tint(setup, low))
            self.boxes([start], [end], [lines[-1]], [1], colours.action_tint(setup, high))
            edges[0], edges[-1] = colours.action(setup, low), colours.action(setup, high)
            if self.compact:
                lines, edges, ticks = lines[1:-1], edges[1:-1], []
        for y, _ in ticks:
            self.line([start, end], [y, y], colours.line)
        for line, colour in zip(lines, edges, strict=True):
            x = [start, names[0], math.nan, min(names[1], end), end]
            x = x if any(low < line < high for low, high in covered) else [start, end]
            self.line(x, [line] * len(x), colour, 1, Qt.PenStyle.DashLine)

    def _name_zones(self, span: Interval, curves: list[list[float]], per_step: float, high: float) -> None:
        """A label lies in its zone, or else beside its threshold. With no room it is left out."""
        setup = self.steps[-1].current.case.setup
        if not isinstance(rule := setup.rule, ThresholdRule):
            return
        thresholds = decision_lines(setup)
        lines, gap = [self.scale.place(threshold) for threshold in thresholds], high / 8
        top, bottom = rule.actions[-1], rule.actions[0]
        tops = [lines[-1] + gap, 1 - high, 1 - high / 2, lines[-1] - gap - high]
        zones = [
            (top, f" from {level(thresholds[-1])}", tops),
            (bottom, f" below {level(thresholds[0])}", [0, lines[0] - gap - high, -high / 2, lines[0] + gap]),
        ]
        self.zone_labels = []
        for action, limit, bottoms in zones:
            limit *= not self.compact
            room = (span[1] - span[0]) * per_step - self.width_of(limit) - 8
            text = self.elided(action_label(setup, action, short=self.compact), room) + limit
            free = [
                y
                for y in bottoms[: 3 if self.compact else 4]  # only its limit tells whose a label outside is
                if -high / 2 <= y <= 1 - high / 2 and not any(y < line < y + high for line in lines)
            ]
            width = (self.width_of(text) + 8) / per_step
            area = _clear_area(width, high, span, free, curves)
            if self.compact and not area:
                area = _clear_area(width, high, span, free, [])
            if area:
                self.zone_labels.append(area)
                self.text(
                    area.left, area.bottom + high / 2, text, self.colours.action(setup, action), (0, 0.5)
                )

    def _ticks(self, per_step: float, rows: int) -> Ticks:
        if per_step < _NARROWEST_LABEL:
            every = math.ceil(28 / per_step)
            return [(index, str(index) if index else "Start") for index in range(0, len(self.steps), every)]
        setup = self.steps[-1].current.case.setup
        ticks = [(0, "Start")]
        for index, finding in enumerate(filter(None, (step.finding for step in self.steps)), start=1):
            name = setup.network[finding.variable].short_label
            one_line = name if self.compact else finding_text(setup, finding, short=True)
            lines = [name, finding_label(setup, finding)] if rows > 1 else [one_line]
            ticks.append((index, "\n".join(self.elided(line, min(per_step, 140) - 2) for line in lines)))
        return ticks

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseMove and self.steps:
            nearest = min(max(round(self.data_x(event.position().toPoint())), 0), len(self.steps) - 1)
            if nearest != self._marked:
                self.mark(nearest)
        elif event.type() == QEvent.Type.Leave:
            self.mark(None)
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        move = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}.get(event.key())
        if move is None or not self.steps:
            super().keyPressEvent(event)
            return
        last = len(self.steps) - 1
        self.mark(last if self._marked is None else min(max(self._marked + move, 0), last))


def crossings(area: Area, curves: Sequence[Sequence[float]]) -> int:
    """How many curves pass through it. A curve has a value at x = 0, 1, 2…, and NaN where it has a gap."""
    count = 0
    for curve in curves:
        left, right = max(area.left, 0), min(area.right, len(curve) - 1)
        if left <= right:
            steps = np.arange(len(curve))
            values = np.interp([left, *steps[(left < steps) & (steps < right)], right], steps, curve)
            lows, highs = np.fmin(values[:-1], values[1:]), np.fmax(values[:-1], values[1:])
            count += bool(((lows <= area.top) & (highs >= area.bottom)).any())
    return count


def _clear_area(
    width: float,
    height: float,
    span: tuple[float, float],
    bottoms: Sequence[float],
    curves: Sequence[Sequence[float]],
) -> Area | None:
    """The first of `bottoms` that has room between the ends of `span`, as far left as can be."""
    lefts = np.linspace(span[0], max(span[0], span[1] - width), 12).tolist()
    areas = (Area(left, left + width, bottom, bottom + height) for bottom in bottoms for left in lefts)
    return next((area for area in areas if not crossings(area, curves)), None)
