"""The commonest branches of the plan, and the way to the whole of it."""

from collections.abc import Iterator

from workup.advice.assessment import Assessment, plannings
from workup.advice.criteria import PLAN
from workup.gui.advising import Advice
from workup.gui.jobs import Worker
from workup.gui.tabs.advice_tab import AdviceTab
from workup.gui.widgets.flow_view import FlowView
from workup.gui.widgets.layouts import column, row
from workup.gui.widgets.text import Line, button, tooltip
from workup.model.errors import WorkupError
from workup.wording.advice import nothing_to_rank
from workup.wording.flowchart import Flowchart, plan_flowchart
from workup.wording.pathway import KEY, coverage
from workup.wording.plan import plan_sentence


class PlanTab(AdviceTab[tuple[Assessment, Flowchart]]):
    """Shows the ranking's plan, or makes one where the ranking is by another criterion."""

    placeholder = "Looking ahead…"

    def __init__(self, worker: Worker) -> None:
        super().__init__(worker, "Plan")
        self._planned: Assessment | None = None
        self.sentence, self.chart = Line(smallest=0.85), FlowView("Plan")
        self.whole = button("Whole pathway ›", "link", "Show the whole pathway")
        self.chart.setMinimumSize(120, 50)
        self.chart.activated.connect(lambda box, _: self.chart.toggle(box))
        self.chart.shown_changed.connect(self._describe)
        layout = column(row((self.sentence, 1), self.whole), (self.chart, 1), spacing=2)
        self.hold(layout)
        layout.setContentsMargins(0, 4, 0, 0)

    def basis(self, advice: Advice) -> object:
        """A plan that is on its way for the ranking is waited for, and not made twice."""
        futures, awaited = super().basis(advice), advice.assessment and advice.assessment.awaits_plan
        return None if awaited and not self.is_based_on(futures) else futures

    def work(self, advice: Advice) -> Iterator[tuple[Assessment, Flowchart]]:
        assert advice.assessment
        chart, given = None, advice.assessment.reordered(PLAN)
        # The figures of the ranking's plan arrive with the advice.
        for assessment in [given] if given.plan else plannings(given):
            if not (assessment.plan and (chart := chart or plan_flowchart(assessment))):
                raise WorkupError(plan_sentence(assessment) or nothing_to_rank(assessment.case))
            yield assessment, chart

    def show_advice(self, advice: Advice) -> None:
        super().show_advice(advice)
        self._take_figures()

    def show_content(self, content: tuple[Assessment, Flowchart]) -> None:
        self._planned, chart = content
        self.sentence.say(plan_sentence(self._planned))
        self._take_figures()
        if chart is not self.chart.chart:
            self.chart.show_chart(chart)

    def _take_figures(self) -> None:
        """If the plan on screen awaits its figures, takes them from the advice once they are there."""
        shown, latest = self._planned, self.advice.assessment
        if not (shown and latest and shown.final_posteriors is latest.final_posteriors):
            return
        if shown.awaits_figures and (latest.plan or latest.no_plan) and not latest.awaits_figures:
            self._planned = latest.reordered(PLAN)
            self.sentence.say(plan_sentence(self._planned))

    def _describe(self) -> None:
        assert self.chart.chart
        self.chart.setToolTip(tooltip(f"{KEY}\n{coverage(self.chart.chart, self.chart.opened)}"))
