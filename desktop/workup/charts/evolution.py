"""The posterior's path, and the SDP, finding by finding."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from workup.advice.evolution import Step
from workup.charts.chart import PERCENT_TICKS, Chart, Ticks, spread
from workup.charts.colours import Colours
from workup.charts.eliding import where_to_cut
from workup.model.conditions import Condition
from workup.model.rules import ThresholdRule
from workup.wording.advice import decision_lines
from workup.wording.names import action_label, condition_label, finding_label
from workup.wording.numbers import estimated_percent, level, percent

_NARROWEST_LABEL = 52
"""With fewer pixels for each step, steps are numbered instead of named."""


class EvolutionChart(Chart):
    pointed = Signal(str)
    """The read-out of the step under the pointer or chosen with the arrow keys; empty when there is none."""

    def __init__(self, parent: QWidget | None = None, colours: Colours | None = None) -> None:
        self.steps: Sequence[Step] = ()
        self._marked: int | None = None
        super().__init__("Evolution of the probabilities, finding by finding", parent, colours)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.view.viewport().installEventFilter(self)

    def show_steps(self, steps: Sequence[Step]) -> None:
        self.steps = steps
        self.setAccessibleDescription(self.read_out(len(steps) - 1) if steps else "")
        self.mark(self._marked if self._marked in range(len(steps)) else None)

    def mark(self, index: int | None) -> None:
        self._marked = index
        self.pointed.emit("" if index is None else self.read_out(index))
        self.refresh()

    def read_out(self, index: int) -> str:
        step = self.steps[index]
        setup, finding = step.verdict.case.setup, step.finding
        lines = decision_lines(setup)
        parts = [
            f"{condition_label(setup, c, short=True)} {percent(step.verdict.probabilities[c], lines)}"
            for c in self._conditions()
        ]
        if step.sdp:
            parts.append(f"SDP {estimated_percent(step.sdp.value, step.sdp.exact)}")
        parts.append(action_label(setup, step.verdict.decision, short=True))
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
        self.frame((start, slots + right / per_step), (-pad, 1 + pad), self._ticks(per_step), PERCENT_TICKS)
        self._draw_zones(start, end, height)
        if self._marked is not None:
            self.line([self._marked] * 2, [0, 1], self.colours.border, 1.5)
        steps = range(len(self.steps))
        for index, (_, values, colour) in reversed(list(enumerate(series))):
            is_sdp = index == len(series) - 1
            style = Qt.PenStyle.DotLine if is_sdp else Qt.PenStyle.SolidLine
            self.line(steps, values, colour, 2.5 if index == 0 else 1.5, style)
            if is_sdp and not math.isnan(values[-1]):
                self.dots([last], values[-1:], colour, 4)
            elif not is_sdp:
                self.dots(
                    steps, values, colour, (8 if index == 0 else 6) if per_step > 14 else 3, "ostd"[index]
                )
        ends = [0.0 if math.isnan(values[-1]) else values[-1] for _, values, _ in series]
        for index, y in enumerate(spread(ends, self.line_height / height, 0, 1)):
            if not math.isnan(series[index][1][-1]):
                self.text(last + 6 / per_step, y, names[index], series[index][2], (0, 0.5), bold=index == 0)

    def _conditions(self) -> list[Condition]:
        """The focus, then its closest rivals now or at any time."""
        now = self.steps[-1].verdict
        setup = now.case.setup
        rivals = [c for c in setup.weighed if c != now.focus]
        rivals.sort(key=lambda c: -now.probabilities[c] - max(s.verdict.probabilities[c] for s in self.steps))
        return [now.focus, *rivals[: len(self.colours.series) - 1]]

    def _series(self) -> list[tuple[str, list[float], str]]:
        setup = self.steps[-1].verdict.case.setup
        series = [
            (
                condition_label(setup, c, short=True),
                [step.verdict.probabilities[c] for step in self.steps],
                colour,
            )
            for c, colour in zip(self._conditions(), self.colours.series, strict=False)
        ]
        estimated = any(step.sdp and not step.sdp.exact for step in self.steps)
        sdp = [step.sdp.value if step.sdp else math.nan for step in self.steps]
        return [*series, ("SDP (est.)" if estimated else "SDP", sdp, self.colours.muted)]

    def _draw_zones(self, start: float, end: float, height: float) -> None:
        colours, setup = self.colours, self.steps[-1].verdict.case.setup
        rule, lines = setup.rule, decision_lines(setup)
        if isinstance(rule, ThresholdRule):
            self.boxes([start], [end], [lines[-1]], [1], colours.tint)
            if len(lines) > 1:
                self.boxes([start], [end], [0], [lines[0]], colours.warning_tint)
        for y, _ in PERCENT_TICKS:
            self.line([start, end], [y, y], colours.line)
        for index, line in enumerate(lines):
            colour = colours.warning if index == 0 and len(lines) > 1 else colours.accent
            self.line([start, end], [line, line], colour, 1, Qt.PenStyle.DashLine)
        if isinstance(rule, ThresholdRule):
            text_height = self.line_height / height
            top = f"{action_label(setup, rule.actions[-1])} from {level(lines[-1])}"
            y = 1 if 1 - lines[-1] > text_height else lines[-1]
            self._name_zone(top, y - text_height / 2, colours.accent, start, end)
            if len(lines) > 1:
                bottom = f"{action_label(setup, rule.actions[0])} below {level(lines[0])}"
                y = 0 if lines[0] > text_height else lines[0]
                self._name_zone(bottom, y + text_height / 2, colours.warning, start, end)

    def _name_zone(self, text: str, y: float, colour: str, start: float, end: float) -> None:
        """At the left, unless the curves leave more room at the right."""

        def clearance(steps: slice) -> float:
            values = [value for _, own, _ in self._series() for value in own[steps] if not math.isnan(value)]
            return min([0.15, *(abs(value - y) for value in values)])

        reach = math.ceil(end / 3)
        at_right = clearance(slice(math.floor(end) - reach + 1, None)) > clearance(slice(reach))
        self.text(end if at_right else start, y, text, colour, (int(at_right), 0.5))

    def _ticks(self, per_step: float) -> Ticks:
        if per_step < _NARROWEST_LABEL:
            every = math.ceil(28 / per_step)
            return [(index, str(index) if index else "Start") for index in range(0, len(self.steps), every)]
        setup = self.steps[-1].verdict.case.setup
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
