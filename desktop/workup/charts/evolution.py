"""The posterior's path, and the SDP, finding by finding."""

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
from workup.wording.names import action_label, condition_label, finding_label
from workup.wording.numbers import brief, level, percent
from workup.wording.uncertainty import span_text, whose_uncertainty

Interval = tuple[float, float]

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

    def __init__(self, parent: QWidget | None = None, colours: Colours | None = None) -> None:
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
        if sdp := step.plotted_sdp:
            parts.append(f"SDP {brief(sdp)}{' with the unavailable tests' * (sdp is not step.sdp)}")
        parts.append(action_label(setup, step.current.decision, short=True))
        when = (
            f"After {setup.network[finding.variable].label}, {finding_label(setup, finding)}"
            if finding
            else "At the start"
        )
        return f"{when}: {' · '.join(parts)}"

    def draw(self) -> None:
        width, height = self.margins(self.width_of("100%") + 8, bottom_lines=2)
        if not self.steps:
            self.frame((0, 1), (0, 1), [], [])
            return
        y_ticks = self.scale.ticks(height - self.line_height, 0.9 * self.line_height)
        width, height = self.margins(max(self.width_of(text) for _, text in y_ticks) + 12, bottom_lines=2)
        series = self._series()
        cut = where_to_cut([name for name, _, _ in series])
        names = [self.elided(name, min(150, width / 4), cut) for name, _, _ in series]
        right = max(map(self.width_of, names)) + 16
        last = len(self.steps) - 1
        slots = max(last, 3)
        left = min(28.0, width / 10)
        per_step = max(width - left - right, 10) / slots
        start, end = -left / per_step, slots + 6 / per_step
        pad = self.line_height / 2 / height + 0.01
        self.frame((start, slots + right / per_step), (-pad, 1 + pad), self._ticks(per_step), y_ticks)
        names_end = last + right / per_step
        ends = [0.0 if math.isnan(values[-1]) else values[-1] for _, values, _ in series]
        name_heights = spread(ends, high := self.line_height / height, 0, 1)
        covered = [(y - 0.6 * high, y + 0.6 * high) for y in name_heights]
        self._draw_zones(start, end, y_ticks, (last + 6 / per_step, names_end), covered)
        if self._marked is not None:
            self.line([self._marked] * 2, [0, 1], self.colours.border, 1.5)
        self._draw_band(series[0][2], 4 / per_step)
        steps = range(len(self.steps))
        for index, (_, values, colour) in reversed(list(enumerate(series))):
            is_sdp = index == len(series) - 1
            style = Qt.PenStyle.DotLine if is_sdp else Qt.PenStyle.SolidLine
            self.line(steps, values, colour, 2.5 if index == 0 else 1.5, style)
            if is_sdp:
                gaps = [True, *map(math.isnan, values), True]
                lone = [i for i in steps if not gaps[i + 1] and (i == last or (gaps[i] and gaps[i + 2]))]
                self.dots(lone, [values[i] for i in lone], colour, 4)
            else:
                self.dots(
                    steps, values, colour, (8 if index == 0 else 6) if per_step > 14 else 3, "ostd"[index]
                )
        for index, y in enumerate(name_heights):
            if not math.isnan(series[index][1][-1]):
                self.text(last + 6 / per_step, y, names[index], series[index][2], (0, 0.5), bold=index == 0)
        # The names of the curves lie right of the last step, unless the plot is still mostly empty.
        span = (start, last) if names_end > end - 1 else (start, end)
        curves = [values + values[-1:] * math.ceil(names_end - last) for _, values, _ in series]
        self._name_zones(span, curves, per_step, self.line_height * (1 + 2 * pad) / height)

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
        """The query condition, then the others that are or have been most probable."""
        now = self.steps[-1].current
        setup = now.case.setup
        rivals = [c for c in setup.weighed if c != now.query_condition]
        rivals.sort(key=lambda c: -now.probabilities[c] - max(s.current.probabilities[c] for s in self.steps))
        return [now.query_condition, *rivals[: len(self.colours.series) - 1]]

    def _series(self) -> list[tuple[str, list[float], str]]:
        """Each curve's name, its heights on the scale, and its colour."""
        setup, place = self.steps[-1].current.case.setup, self.scale.place
        series = [
            (
                condition_label(setup, c, short=True),
                [place(step.current.probabilities[c]) for step in self.steps],
                colour,
            )
            for c, colour in zip(self._conditions(), self.colours.series, strict=False)
        ]
        sdps = [step.plotted_sdp for step in self.steps]
        estimated = any(one and not one.exact for one in sdps)
        sdp = [place(one.value) if one else math.nan for one in sdps]
        return [*series, ("SDP (est.)" if estimated else "SDP", sdp, self.colours.muted)]

    def _draw_zones(
        self, start: float, end: float, ticks: Ticks, names: Interval, covered: list[Interval]
    ) -> None:
        """A threshold's line leaves a gap at `names` if a curve's name covers its height."""
        colours, setup = self.colours, self.steps[-1].current.case.setup
        rule, lines = setup.rule, [self.scale.place(line) for line in decision_lines(setup)]
        if isinstance(rule, ThresholdRule):
            self.boxes([start], [end], [lines[-1]], [1], colours.tint)
            if len(lines) > 1:
                self.boxes([start], [end], [0], [lines[0]], colours.warning_tint)
        for y, _ in ticks:
            self.line([start, end], [y, y], colours.line)
        for index, line in enumerate(lines):
            colour = colours.warning if index == 0 and len(lines) > 1 else colours.accent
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
        top = f"{action_label(setup, rule.actions[-1])} from {level(thresholds[-1])}"
        zones = [
            (top, self.colours.accent, [lines[-1] + gap, 1 - high, 1 - high / 2, lines[-1] - gap - high])
        ]
        if len(lines) > 1:
            bottom = f"{action_label(setup, rule.actions[0])} below {level(thresholds[0])}"
            zones.append(
                (bottom, self.colours.warning, [lines[0] - gap - high, 0, -high / 2, lines[0] + gap])
            )
        self.zone_labels = []
        for text, colour, bottoms in zones:
            free = [
                y
                for y in bottoms
                if -high / 2 <= y <= 1 - high / 2 and not any(y < line < y + high for line in lines)
            ]
            width = (self.width_of(text) + 8) / per_step
            if area := _clear_area(width, high, span, free, curves):
                self.zone_labels.append(area)
                self.text(area.left, area.bottom + high / 2, text, colour, (0, 0.5))

    def _ticks(self, per_step: float) -> Ticks:
        if per_step < _NARROWEST_LABEL:
            every = math.ceil(28 / per_step)
            return [(index, str(index) if index else "Start") for index in range(0, len(self.steps), every)]
        setup = self.steps[-1].current.case.setup
        ticks = [(0, "Start")]
        for index, finding in enumerate(filter(None, (step.finding for step in self.steps)), start=1):
            lines = setup.network[finding.variable].short_label, finding_label(setup, finding)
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
