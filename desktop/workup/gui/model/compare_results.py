"""A comparison's result: one sentence and the figures per 1,000 cases, with the rest in tabs."""

from PySide6.QtWidgets import QWidget

from workup.charts.frontier import FrontierChart
from workup.charts.strategies import StrategiesChart
from workup.charts.time_to_decide import TimeChart
from workup.gui.widgets.controls import tab_widget
from workup.gui.widgets.figure_table import FigureTable
from workup.gui.widgets.layouts import column, container, lay_out
from workup.gui.widgets.text import Note, button, label
from workup.reports.comparison import Compared
from workup.wording import comparison as words
from workup.wording.numbers import counted

_FRONTIER, _TIME, _KINDS, _USES = range(4)
_MOST_ROWS = 5.5
"""Half a row shows that there are more."""


class CompareResults(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.lead, self.basis = label(role="heading", wrap=True), label(role="caption", wrap=True)
        self.shortfalls = Note(tone="warning")
        self.table = FigureTable("Figures per 1,000 cases", _MOST_ROWS)
        self.uses, self.per_case = FigureTable("Uses of each test"), FigureTable("Figures per case")
        self.mistakes = FigureTable("Each kind of mistake")
        self.frontier, self.accuracy = FrontierChart(), StrategiesChart()
        self._prices = label(role="caption", wrap=True)
        self.time, self._on_time = TimeChart(), label(role="caption", wrap=True)
        pages = {
            "Cost against mistakes": column((self.frontier, 1), self._prices, spacing=2),
            "Cost against time": column((self.time, 1), self._on_time, spacing=2),
            "Kinds of mistake": column(self.mistakes),
            "Uses of each test": column(self.uses),
            "Per case": column(self.per_case),
            "Accuracy as cost rises": column((self.accuracy, 1), label(words.CUT_OFF, "caption"), spacing=2),
        }
        self.tabs = tab_widget(
            "More on the comparison", {title: container(page, ends=4) for title, page in pages.items()}
        )
        self.export = button("Export the comparison…", "link")
        self.tabs.setCornerWidget(self.export)
        lay_out(self, column(self.lead, self.table, self.shortfalls, self.basis, (self.tabs, 1), spacing=6))

    def show_comparison(self, compared: Compared) -> None:
        result, case = compared.result, compared.case
        self.lead.setText(words.lead_sentence(result, case))
        kinds = words.mistakes_table(result, case)
        for table, (headings, rows) in (
            (self.mistakes, kinds),
            (self.table, words.per_1000_table(result, case)),
            (self.uses, words.uses_table(result, case)),
            (self.per_case, words.per_case_table(result, case)),
        ):
            table.show_figures(headings, rows)
        self.shortfalls.tell(" ".join(words.shortfall_sentences(result)))
        start = f"From {counted(len(case.findings), 'finding')} on." if case.findings else ""
        parts = [words.definitions(case), start, compared.basis]
        self.basis.setText(" ".join(filter(None, parts)))
        self._prices.setText(compared.frontier_caption)
        self._on_time.setText(words.time_sentence(case))
        self.time.show_data((result, case.setup))
        for chart in (self.frontier, self.accuracy):
            chart.show_data((result, case.setup.cost_unit))
        self.tabs.setTabText(self.tabs.count() - 1, words.rising_cost_title(result))
        self.tabs.setTabText(_USES, words.uses_title(case))
        self.tabs.setTabVisible(_KINDS, bool(kinds[1]))
        self.tabs.setTabVisible(_TIME, words.takes_time(result))
        self.tabs.setTabVisible(_FRONTIER, words.has_frontier(result))
