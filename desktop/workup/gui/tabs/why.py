"""Why the decision is what it is, and what would change it."""

from collections.abc import Iterator

from workup.advice.assessment import Assessment
from workup.advice.explaining.explanation import Explanation, explain
from workup.charts.closeness import ClosenessChart, closeness_chart_caption
from workup.charts.influence import InfluenceChart
from workup.gui.advising import Advice
from workup.gui.controller import Controller
from workup.gui.tabs.advice_tab import AdviceTab
from workup.gui.widgets.layouts import column, row
from workup.gui.widgets.scrolled import scrolled
from workup.gui.widgets.text import label, set_tone
from workup.wording.explanation import (
    closeness_sentence,
    conflict_warning,
    influence_caption,
    rests_on_sentence,
    upset_lines,
)

_MOST_UPSETS = 5


class WhyTab(AdviceTab[tuple[Assessment, Explanation]]):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Why")
        self.influence, self.closeness = InfluenceChart(self.body), ClosenessChart(self.body)
        self.influence_caption, self.closeness_caption = (label(role="caption", wrap=True) for _ in range(2))
        self.conflict, self.borderline, self.rests_on, self.upsets = (label(wrap=True) for _ in range(4))
        set_tone(self.conflict, "warning")
        for chart in (self.influence, self.closeness):
            chart.setMinimumSize(120, 50)
        for caption in (self.influence_caption, self.closeness_caption):
            caption.setContentsMargins(0, 6, 0, 0)
        sentences = column(self.conflict, self.rests_on, self.borderline, self.upsets, None, spacing=7)
        sentences.setContentsMargins(0, 6, 4, 0)
        self.hold(
            row(
                (column(self.influence_caption, (self.influence, 1), spacing=0), 37),
                (column(self.closeness_caption, (self.closeness, 1), spacing=0), 28),
                (scrolled(sentences, "The reasons in words"), 35),
                spacing=18,
            )
        )

    def work(self, advice: Advice) -> Iterator[tuple[Assessment, Explanation]]:
        assert advice.assessment
        yield advice.assessment, explain(advice.assessment)

    def show_content(self, content: tuple[Assessment, Explanation]) -> None:
        assessment, explanation = content
        self.influence.show_explanation(explanation)
        self.closeness.show_explanation(explanation)
        self.influence_caption.setText(influence_caption(explanation))
        self.closeness_caption.setText(closeness_chart_caption(explanation))
        close = explanation.closeness
        set_tone(self.borderline, "warning" if close and close.borderline else "")
        lead, *upsets = upset_lines(assessment, explanation)
        if len(upsets) > _MOST_UPSETS:
            upsets[_MOST_UPSETS:] = [f"and {len(upsets) - _MOST_UPSETS:,} more"]
        for line, sentence in (
            (self.conflict, conflict_warning(explanation)),
            (self.rests_on, rests_on_sentence(explanation)),
            (self.borderline, closeness_sentence(explanation)),
            (self.upsets, "\n".join([lead, *(f"• {upset}" for upset in upsets)])),
        ):
            line.setText(sentence)
            line.setVisible(bool(sentence))
