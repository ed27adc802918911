"""How near the decision is to another: the SDP against the threshold, the findings between the
first two diagnoses, or else the runners-up.
"""

import math

import numpy as np
from PySide6.QtCore import Qt

from workup.advice.decision import CurrentDecision
from workup.advice.explaining.closeness import Sweep
from workup.advice.explaining.contrast import Contrast
from workup.advice.explaining.explanation import Explanation
from workup.advice.explaining.impact import names_the_likeliest
from workup.charts.bars import Bar, draw_bars, rows_that_fit
from workup.charts.chart import DataChart
from workup.charts.scale import ProbabilityScale
from workup.model.rules import NONE_LIKELY
from workup.model.setup import Setup
from workup.wording.advice import decision_lines
from workup.wording.contrast import contrast_caption, times, weight_sentences
from workup.wording.explanation import closeness_caption, closeness_sentence, standing_figure
from workup.wording.names import action_label, finding_text
from workup.wording.numbers import level
from workup.wording.tones import condition_tone

_MOST_ACTIONS = 6
_TICKS = [(0, "0%"), (0.5, "50%"), (1, "100%")]


def closeness_chart_caption(explanation: Explanation) -> str:
    if contrast := drawn_contrast(explanation):
        return contrast_caption(explanation.current.case.setup, contrast)
    sweep = explanation.sweep
    return closeness_caption(explanation) + (ProbabilityScale([sweep.present]).note if sweep else "")


def drawn_contrast(explanation: Explanation) -> Contrast | None:
    """The contrast of two diagnoses, if it is to be drawn.

    It takes the place of the runners-up, where those would only repeat the differential or its actions.
    """
    current, contrast = explanation.current, explanation.contrast
    repeats = names_the_likeliest(current) or current.case.setup.classes
    has_lines = decision_lines(current.case.setup)
    return contrast if contrast and contrast.weights and repeats and not has_lines else None


class ClosenessChart(DataChart[Explanation]):
    title = "How close the decision is"

    def describe(self, data: Explanation) -> str:
        contrast = drawn_contrast(data)
        weights = weight_sentences(data.current.case.setup, contrast) if contrast else []
        return " ".join([closeness_sentence(data), *weights])

    def draw(self) -> None:
        if self.data is None:
            self.pixel_frame()
        elif self.data.sweep:
            self._draw_sweep(self.data.current, self.data.sweep)
        elif contrast := drawn_contrast(self.data):
            self._draw_contrast(self.data.current.case.setup, contrast)
        else:
            self._draw_runners_up(self.data.current)

    def _draw_sweep(self, current: CurrentDecision, sweep: Sweep) -> None:
        width, height = self.margins(self.width_of("100%") + 8, bottom_lines=1)
        colours, setup, scale = self.colours, current.case.setup, ProbabilityScale([sweep.present])
        side, line = (self.width_of("99.9%") / 2 + 6) / width, self.line_height / height
        top = 1 / (1 - min(1.5 * line, 0.4))
        ticks = scale.ticks(width * (1 - 2 * side), self.width_of("99.9%") + 4)
        self.frame((-side, 1 + side), (-line / 2, top), ticks, _TICKS)
        for y, _ in _TICKS:
            self.line([0, 1], [y, y], colours.line)
        x = [scale.place(threshold) for threshold in sweep.thresholds.tolist()]
        names = [action_label(setup, action, short=True) for action in sweep.actions]
        own = colours.action(setup, current.decision)
        parts = slice(sweep.flipped), slice(sweep.flipped, None)
        for end, (part, action) in enumerate(zip(parts, sweep.actions, strict=True)):
            if x[part]:
                is_current = action == current.decision
                colour = colours.action(setup, action)
                self.line(x[part], sweep.sdps[part].tolist(), colour, 2.5 if is_current else 1.5)
                name = self.elided(names[end], width - 16 - min(self.width_of(names[1 - end]), width / 2 - 8))
                self.text(end * (1 + 2 * side) - side, top, name, colour, (end, 0), bold=is_current)
        now = scale.place(sweep.present)
        sdp = float(sweep.sdps[np.searchsorted(sweep.thresholds, sweep.present)])
        self.line([now, now], [0, 1], colours.muted, 1, Qt.PenStyle.DashLine)
        self.dots([now], [sdp], own, 9)
        low = sdp > 0.4
        anchor = (int(now > 0.5), int(low))
        self.text(now, 0 if low else 1, f"now {level(sweep.present)}", colours.muted, anchor)

    def _draw_contrast(self, setup: Setup, contrast: Contrast) -> None:
        """The strongest findings that fit. A bar's length is the logarithm of its ratio."""
        own = self.colours.tones[condition_tone(setup, contrast.pair[0])]
        shown = sorted(contrast.weights[: max(rows_that_fit(self), 2)], key=lambda one: -one.ratio)
        bars = [
            Bar(
                finding_text(setup, one.finding, short=True),
                math.log(one.ratio),
                times(one.ratio),
                own if one.ratio > 1 else self.colours.text,
            )
            for one in shown
        ]
        draw_bars(self, bars)

    def _draw_runners_up(self, current: CurrentDecision) -> None:
        setup, colours = current.case.setup, self.colours
        actions, expected = setup.losses.actions, current.expected_losses
        order = sorted(range(len(actions)), key=lambda i: (i != current.action, expected[i]))
        bars = []
        for index in order[: min(max(rows_that_fit(self), 2), _MOST_ACTIONS)]:
            value, figure = standing_figure(current, actions[index])
            colour = colours.action(setup, actions[index])
            # The floor is a setting, and must not read as the probability that there is no fault.
            is_floor = actions[index] == NONE_LIKELY and decision_lines(setup)
            name = "Floor" if is_floor else action_label(setup, actions[index], short=True)
            bars.append(Bar(name, value, figure, colour))
        draw_bars(self, bars)
