"""A comparison's result: one sentence and the figures per 1,000 cases, with the rest in tabs."""

from PySide6.QtWidgets import QHeaderView, QWidget

from workup.charts.frontier import FrontierChart
from workup.charts.strategies import StrategiesChart
from workup.charts.time_to_decide import TimeChart
from workup.gui.widgets.controls import tab_widget
from workup.gui.widgets.layouts import column, container, lay_out, row
from workup.gui.widgets.text import Note, button, label
from workup.gui.widgets.text_table import TextTable
from workup.reports.comparison import Compared
from workup.wording import comparison as words
from workup.wording.numbers import counted

_MOST_ROWS = 5


class CompareResults(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.lead, self.basis = label(role="heading", wrap=True), label(role="caption", wrap=True)
        self.shortfalls = Note(tone="warning")
        self.table, self.uses = TextTable("Figures per 1,000 cases"), TextTable("Uses of each test")
        self.per_case, self.mistakes = TextTable("Figures per case"), TextTable("Each kind of mistake")
        self.frontier, self.accuracy = FrontierChart(), StrategiesChart()
        self._prices = label(role="caption", wrap=True)
        self.time, self._on_time = TimeChart(), label(role="caption", wrap=True)
        self._against = {
            "mistakes": container(column((self.frontier, 1), self._prices, spacing=2)),
            "time": container(column((self.time, 1), self._on_time, spacing=2)),
        }
        pages = {
            "Cost against mistakes": row(*((plot, 1) for plot in self._against.values()), spacing=16),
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
        for table in (self.table, self.mistakes, self.uses, self.per_case):
            table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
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
            table.show_rows(headings, rows, range(1, len(headings)))
        self.mistakes.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        # Half a row shows that there are more.
        body = min(len(result.policies), _MOST_ROWS + 0.5) * self.table.verticalHeader().defaultSectionSize()
        self.table.setFixedHeight(int(body) + self.table.horizontalHeader().sizeHint().height() + 10)
        self.shortfalls.tell(" ".join(words.shortfall_sentences(result)))
        start = f"From {counted(len(case.findings), 'finding')} on." if case.findings else ""
        parts = [words.definitions(case), start, compared.basis]
        self.basis.setText(" ".join(filter(None, parts)))
        self._prices.setText(compared.frontier_caption)
        for chart in (self.frontier, self.accuracy):
            chart.show_data((result, case.setup.cost_unit))
        self.tabs.setTabText(self.tabs.count() - 1, words.rising_cost_title(result))
        self.tabs.setTabVisible(1, bool(kinds[1]))
        self.tabs.setTabText(2, words.uses_title(case))
        self._show_time(compared)

    def _show_time(self, compared: Compared) -> None:
        """The first tab holds whichever of its two plots apply."""
        result = compared.result
        self.time.show_data((result, compared.case.setup))
        self._on_time.setText(words.time_sentence(compared.case))
        applies = {"mistakes": words.has_frontier(result), "time": words.takes_time(result)}
        for name, plot in self._against.items():
            plot.setVisible(applies[name])
        if shown := [name for name in applies if applies[name]]:
            self.tabs.setTabText(0, f"Cost against {' and '.join(shown)}")
        self.tabs.setTabVisible(0, bool(shown))
