"""From the probability before a test to that after each of its results."""

import math

from PySide6.QtCore import Qt

from workup.advice.explaining.natural_frequencies import NaturalFrequencies
from workup.charts.chart import DataChart, spread
from workup.charts.scale import ProbabilityScale
from workup.model.rules import ThresholdRule
from workup.model.setup import Setup
from workup.wording.advice import decision_lines
from workup.wording.names import action_label
from workup.wording.natural_frequencies import (
    post_test,
    post_test_caption,
    post_test_sentence,
    pre_test,
    result_label,
)
from workup.wording.numbers import level


def post_test_chart_caption(counts: NaturalFrequencies) -> str:
    return post_test_caption(counts) + ProbabilityScale(decision_lines(counts.current.case.setup)).note


class PostTestChart(DataChart[NaturalFrequencies]):
    title = "Pre-test to post-test probability"

    def describe(self, data: NaturalFrequencies) -> str:
        return post_test_sentence(data)

    def draw(self) -> None:
        width, height = self.margins(self.width_of("99.99%") + 4, bottom_lines=1)
        counts, colours = self.data, self.colours
        if counts is None:
            self.frame((0, 1), (0, 1), [], [])
            return
        current, line = counts.current, self.line_height / height
        scale = ProbabilityScale(decision_lines(current.case.setup))
        likeliest = sorted(counts.branches, key=lambda branch: -branch.outcome.chance)
        named = likeliest[: int(1 / line) + 1]
        names = [
            f"{post_test(counts, branch)}  {self.elided(result_label(counts, branch), width * 0.28)}"
            for branch in named
        ]
        # The x axis is in pixels.
        start = min(max(self.width_of("<0.01%") + 14, width * 0.3), width * 0.4)
        end = max(width - max(map(self.width_of, names)) - 16, start + 20)
        ticks = scale.ticks(height, self.line_height)
        pad = line / 2 + 0.02
        self.frame((0, width), (-pad, 1 + pad), [(start, "Pre-test"), (end, "Post-test")], ticks)
        for y, _ in ticks:
            self.line([0, end], [y, y], colours.line)
        before = scale.place(current.probabilities[counts.condition])
        self._draw_thresholds(current.case.setup, scale, end, before, line)
        after = [scale.place(branch.after) for branch in likeliest]
        tones = [colours.action(current.case.setup, branch.outcome.decision) for branch in likeliest]
        for tone in dict.fromkeys(tones):
            # At most one line for each row of pixels, since a test can have hundreds of results.
            ends = [
                *{
                    round(y * height): y for y, shade in zip(after, tones, strict=True) if shade == tone
                }.values()
            ]
            self.line(
                [start, end, math.nan] * len(ends), [at for y in ends for at in (before, y, y)], tone, 2
            )
            self.dots([end] * len(ends), ends, tone, 7)
        self.dots([start], [before], colours.text, 9)
        self.text(start - 4, before, pre_test(counts), colours.text, (1, 0.5), bold=True)
        for index, y in enumerate(spread(after[: len(named)], line, 0, 1)):
            changes = named[index].outcome.changes_decision
            self.text(end + 5, y, names[index], tones[index] if changes else colours.text, (0, 0.5), changes)

    def _draw_thresholds(
        self, setup: Setup, scale: ProbabilityScale, end: float, before: float, line: float
    ) -> None:
        rule, lines = setup.rule, decision_lines(setup)
        for index, threshold in enumerate(lines):
            y = scale.place(threshold)
            # The name goes on the side away from the pre-test figure, and names the zone that it is in.
            above = y >= before
            name, colour = f"Floor {level(threshold)}", self.colours.muted
            if isinstance(rule, ThresholdRule):
                action = self.elided(action_label(setup, rule.actions[index + above]), end * 0.45)
                name = f"{action} {'from' if above else 'below'} {level(threshold)}"
                colour = self.colours.action(setup, rule.actions[index + above])
            self.line([0, end], [y, y], colour, 1, Qt.PenStyle.DashLine)
            middle = min(max(y + (0.6 if above else -0.6) * line, 0), 1)
            self.text(0, middle, name, colour, (0, 0.5))
