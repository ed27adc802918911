"""The next few steps of the cheapest route to a settled decision."""

from collections.abc import Iterator

from workup.advice.assessment import Assessment, planned
from workup.charts.plan_tree import PlanChart
from workup.gui.advising import Advice
from workup.gui.controller import Controller
from workup.gui.tabs.advice_tab import AdviceTab
from workup.gui.widgets.layouts import column
from workup.gui.widgets.text import Line, tooltip
from workup.model.errors import WorkupError
from workup.wording.plan import TREE_KEY, plan_sentence


class PlanTab(AdviceTab[Assessment]):
    """Shows the ranking's plan, or makes one where the ranking is by another criterion."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Plan")
        self.sentence, self.chart = Line(smallest=0.85), PlanChart(self.body)
        self.chart.setMinimumSize(120, 50)
        self.chart.setToolTip(tooltip(TREE_KEY))
        layout = column(self.sentence, (self.chart, 1), spacing=2)
        self.hold(layout)
        layout.setContentsMargins(0, 4, 0, 0)

    def basis(self, advice: Advice) -> object:
        """A plan that is on its way for the ranking is waited for, and not made twice."""
        futures, awaited = super().basis(advice), advice.assessment and advice.assessment.awaits_plan
        return None if awaited and futures is not self._basis else futures

    def work(self, advice: Advice) -> Iterator[Assessment]:
        assert advice.assessment
        assessment = planned(advice.assessment)
        if not (assessment.plan and assessment.plan.tree.test):
            raise WorkupError(plan_sentence(assessment))
        yield assessment

    def show_content(self, content: Assessment) -> None:
        self.sentence.say(plan_sentence(content))
        self.chart.show_plan(content)

    def _follow(self, advice: Advice) -> None:
        basis = self.basis(advice)
        if self.body.isHidden() and (basis is None or basis is not self._basis):
            self._show_problem("Looking ahead…")  # there is no old plan to dim
        super()._follow(advice)
