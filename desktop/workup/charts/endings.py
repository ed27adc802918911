"""The distribution of the final posterior, once all remaining tests are in."""

import numpy as np
from PySide6.QtCore import Qt

from workup.advice.assessment import Assessment
from workup.advice.sdp.result import FinalPosteriors
from workup.charts.bars import Bar, draw_bars, rows_that_fit
from workup.charts.chart import DataChart
from workup.model.rules import ThresholdRule
from workup.wording.advice import (
    chance_of_decision,
    endings_sentence,
    final_posteriors,
    focus_label,
    more_likely_wrong,
)
from workup.wording.names import action_label
from workup.wording.numbers import estimated_percent, percent
from workup.wording.repair_figures import decision_name

_BINS = 25


def endings_caption(assessment: Assessment) -> str:
    setup = assessment.case.setup
    if assessment.final_posteriors is None:
        return "Where it could end is out of reach"
    tests = f"all {'available' if assessment.unavailable_tests else 'remaining'} tests"
    if isinstance(setup.rule, ThresholdRule):
        focus = focus_label(assessment.current)
        sampled = "" if assessment.final_posteriors.exact else " (sampled)"
        return f"Probability of {focus} after {tests}{sampled}"
    return f"{decision_name(setup).capitalize()} after {tests}"


class EndingsChart(DataChart[Assessment]):
    title = "Where the case could end"

    def describe(self, data: Assessment) -> str:
        return endings_sentence(data) if data.sdp else endings_caption(data)

    def draw(self) -> None:
        if self.data is None or self.data.final_posteriors is None:
            self.pixel_frame()
        elif isinstance(rule := self.data.case.setup.rule, ThresholdRule):
            self._draw_histogram(self.data, self.data.final_posteriors, rule)
        else:
            self._draw_decisions(self.data)

    def _draw_histogram(self, assessment: Assessment, futures: FinalPosteriors, rule: ThresholdRule) -> None:
        width, height = self.margins(0, bottom_lines=1)
        zones = len(rule.actions)
        bins = np.minimum((futures.probabilities * _BINS + 1e-7).astype(int), _BINS - 1)
        masses = np.bincount(futures.actions * _BINS + bins, futures.weights, zones * _BINS).reshape(
            zones, _BINS
        )
        side = (self.width_of("100%") / 2 + 8) / width
        headroom = min((2 * self.line_height + 10) / height, 0.6)
        top = float(masses.sum(axis=0).max()) / (1 - headroom)
        self.frame((-side, 1 + side), (0, top), [(0, "0%"), (0.5, "50%"), (1, "100%")], [])
        self.line([0, 1], [0, 0], self.colours.border, 2)
        for zone, (label, chance) in enumerate(final_posteriors(assessment)):
            colour = self.colours.action(assessment.case.setup, rule.actions[zone])
            filled = np.flatnonzero(masses[zone])
            # A bin that a threshold crosses is drawn in two parts, each on its own side.
            low, high = (0, *rule.thresholds)[zone], (*rule.thresholds, 1)[zone]
            x0 = np.maximum((filled + 0.06) / _BINS, low)
            x1 = np.maximum(np.minimum((filled + 0.94) / _BINS, high), x0 + 2 / width)
            self.boxes(x0.tolist(), x1.tolist(), [0] * len(filled), masses[zone, filled].tolist(), colour)
            along = zone / (zones - 1)
            label = self.elided(label, (width - 40) / zones)
            self.text(along, top, label, colour, (along, 0))
            self.text(along, top * (1 - self.line_height / height), chance, colour, (along, 0), bold=True)
        for threshold in rule.thresholds:
            self.line([threshold] * 2, [0, top * (1 - headroom)], self.colours.muted, 1, Qt.PenStyle.DashLine)

    def _draw_decisions(self, assessment: Assessment) -> None:
        setup, exact, colours = assessment.case.setup, not assessment.estimated, self.colours
        chances = sorted(assessment.final_decisions.items(), key=lambda pair: -pair[1])
        possible, room = [pair for pair in chances if pair[1] > 0], max(rows_that_fit(self), 2)
        named = possible if len(possible) <= room else possible[: room - 1]
        rows = [(action_label(setup, action, short=True), chance, action) for action, chance in named]
        if rest := possible[len(named) :]:
            rows.append((f"{len(rest):,} others", sum(chance for _, chance in rest), ""))
        as_now = " · as now"
        # Without its own chance, the bar of a doubtful diagnosis would be taken for that.
        if assessment.stop and more_likely_wrong(assessment.current):
            as_now = f" · now only {percent(chance_of_decision(assessment.current))} likely"
        bars = [
            Bar(
                label,
                chance,
                estimated_percent(chance, exact) + as_now * (action == assessment.decision),
                colours.action(setup, action) if action else colours.faint,
            )
            for label, chance, action in rows
        ]
        draw_bars(self, bars)
