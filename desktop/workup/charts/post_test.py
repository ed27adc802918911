"""From the probability before a test to that after each of its results."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from workup.advice.explaining.prospect import Prospect
from workup.charts.chart import Chart, spread
from workup.charts.colours import Colours
from workup.charts.scale import ProbabilityScale
from workup.model.rules import ThresholdRule
from workup.model.setup import Setup
from workup.wording.advice import decision_lines
from workup.wording.names import action_label
from workup.wording.numbers import level
from workup.wording.prospect import post_test, post_test_caption, post_test_sentence, pre_test, result_label


def post_test_chart_caption(prospect: Prospect) -> str:
    return post_test_caption(prospect) + ProbabilityScale(decision_lines(prospect.verdict.case.setup)).note


class PostTestChart(Chart):
    def __init__(self, parent: QWidget | None = None, colours: Colours | None = None) -> None:
        self.prospect: Prospect | None = None
        super().__init__("Pre-test to post-test probability", parent, colours)

    def show_prospect(self, prospect: Prospect | None) -> None:
        self.prospect = prospect
        self.setAccessibleDescription(post_test_sentence(prospect) if prospect else "")
        self.refresh()

    def draw(self) -> None:
        width, height = self.margins(self.width_of("99.99%") + 4, bottom_lines=1)
        prospect, colours = self.prospect, self.colours
        if prospect is None:
            self.frame((0, 1), (0, 1), [], [])
            return
        verdict, line = prospect.verdict, self.line_height / height
        scale = ProbabilityScale(decision_lines(verdict.case.setup))
        likeliest = sorted(prospect.branches, key=lambda branch: -branch.outcome.chance)
        named = likeliest[: int(1 / line) + 1]
        names = [
            f"{post_test(prospect, branch)}  {self.elided(result_label(prospect, branch), width * 0.28)}"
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
        before = scale.place(verdict.probabilities[prospect.condition])
        self._draw_thresholds(verdict.case.setup, scale, end, before, line)
        after = [scale.place(branch.after) for branch in likeliest]
        tones = [colours.warning if b.outcome.changes_decision else colours.muted for b in likeliest]
        for y, tone in zip(after, tones, strict=True):
            self.line([start, end], [before, y], tone, 2)
            self.dots([end], [y], tone, 7)
        self.dots([start], [before], colours.accent, 9)
        self.text(start - 4, before, pre_test(prospect), colours.accent, (1, 0.5), bold=True)
        for index, y in enumerate(spread(after[: len(named)], line, 0, 1)):
            changes = named[index].outcome.changes_decision
            self.text(end + 5, y, names[index], tones[index] if changes else colours.text, (0, 0.5), changes)

    def _draw_thresholds(
        self, setup: Setup, scale: ProbabilityScale, end: float, before: float, line: float
    ) -> None:
        rule, lines = setup.rule, decision_lines(setup)
        for index, threshold in enumerate(lines):
            y = scale.place(threshold)
            self.line([0, end], [y, y], self.colours.accent, 1, Qt.PenStyle.DashLine)
            # The name goes on the side away from the pre-test figure, and names the zone that it is in.
            above = y >= before
            name = f"Floor {level(threshold)}"
            if isinstance(rule, ThresholdRule):
                action = self.elided(action_label(setup, rule.actions[index + above]), end * 0.45)
                name = f"{action} {'from' if above else 'below'} {level(threshold)}"
            middle = min(max(y + (0.6 if above else -0.6) * line, 0), 1)
            self.text(0, middle, name, self.colours.accent, (0, 0.5))
