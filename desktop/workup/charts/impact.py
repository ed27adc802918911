"""Each finding's impact as a bar: it has the colour of the action that the finding speaks for."""

from workup.advice.explaining.explanation import Explanation
from workup.advice.explaining.impact import Impact
from workup.charts.bars import rows_that_fit
from workup.charts.chart import DataChart
from workup.model.rules import ThresholdRule
from workup.wording.explanation import impact_sentences, measure_figure
from workup.wording.names import finding_text
from workup.wording.numbers import counted

_TALLEST_ROW = 28
_HEADING = "Without it"


class ImpactChart(DataChart[Explanation]):
    """Draws as many of the strongest findings as fit, and counts the rest."""

    title = "Findings for and against the decision"

    def describe(self, data: Explanation) -> str:
        return " ".join(impact_sentences(data))

    def draw(self) -> None:
        width, height = self.pixel_frame()
        if self.data and self.data.impacts:
            self._draw_rows(self.data, width, height)
        elif self.data:
            self.text(width / 2, -height / 2, "No findings to weigh yet", self.colours.muted, (0.5, 0.5))

    def _draw_rows(self, explanation: Explanation, width: float, height: float) -> None:
        colours, setup, every = self.colours, explanation.current.case.setup, explanation.impacts
        room = max(rows_that_fit(self) - 1, 2)
        shown = list(every if len(every) <= room else every[: room - 1])
        rest = len(every) - len(shown)
        shown.sort(key=lambda impact: -explanation.support(impact))
        row = min(height / (len(shown) + 1 + bool(rest)), _TALLEST_ROW)
        labels = [self.elided(finding_text(setup, one.finding, short=True), width * 0.42) for one in shown]
        figures = [_figure(explanation, impact) for impact in shown]
        start = max(map(self.width_of, labels)) + 14
        end = max(width - max(map(self.width_of, [_HEADING, *figures])) - 14, start + 20)
        values = [impact.shift for impact in shown]
        left, right = "Lowers", "Raises"
        falling, rising = self._sides(explanation)
        # Each side keeps room for its heading, even when it has no bars.
        least = [min((self.width_of(side) + 10) / (end - start), 0.5) for side in (left, right)]
        low, high = -min(0.0, *values), max(0.0, *values)
        along = min(max(low / ((low + high) or 1), least[0]), 1 - least[1])
        zero = start + along * (end - start)
        scale = (end - start) / (max(low / along, high / (1 - along)) or 1)
        self.text(zero - 1, -row / 2, left, falling, (1, 0.5), bold=True)
        self.text(zero + 1, -row / 2, right, rising, (0, 0.5), bold=True)
        self.text(width, -row / 2, _HEADING, colours.muted, (1, 0.5))
        half = min(row * 0.3, 7)
        for index, (impact, value) in enumerate(zip(shown, values, strict=True)):
            y, colour = -(index + 1.5) * row, rising if value > 0 else falling
            ends = sorted([zero, zero + value * scale])
            self.text(0, y, labels[index], colours.text, (0, 0.5), bold=impact.decisive)
            self.boxes(ends[:1], ends[1:], [y - half], [y + half], colour)
            self.text(width, y, figures[index], colours.text, (1, 0.5), bold=impact.decisive)
        self.line([zero, zero], [-row * 0.15, -row * (len(shown) + 1)], colours.border)
        if rest:
            more = f"and {counted(rest, 'weaker finding')}"
            self.text(0, -(len(shown) + 1.5) * row, more, colours.muted, (0, 0.5))

    def _sides(self, explanation: Explanation) -> tuple[str, str]:
        """The colours of the bars that lower the figure and of those that raise it."""
        setup, colours = explanation.current.case.setup, self.colours
        if isinstance(rule := setup.rule, ThresholdRule):
            return colours.action(setup, rule.actions[0]), colours.action(setup, rule.actions[-1])
        own = colours.action(setup, explanation.current.decision)
        return (own, colours.text) if explanation.direction < 0 else (colours.text, own)


def _figure(explanation: Explanation, impact: Impact) -> str:
    figure = measure_figure(explanation, impact.without)
    return f"flips · {figure}" if impact.decisive else figure
