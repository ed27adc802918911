"""What the selected test could show, in natural frequencies and likelihood ratios."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel

from workup.advice.assessment import Assessment
from workup.advice.explaining.prospect import Prospect, prospect
from workup.charts.post_test import PostTestChart, post_test_chart_caption
from workup.gui.advising import Advice
from workup.gui.controller import Controller
from workup.gui.tabs.advice_tab import AdviceTab
from workup.gui.widgets.layouts import column, row
from workup.gui.widgets.scrolled import scrolled
from workup.gui.widgets.text import Line, label, set_tone
from workup.model.errors import WorkupError
from workup.wording.prospect import branch_cells, frequencies_sentence, headings

_COLUMNS = 6


class SelectedTestTab(AdviceTab[Prospect]):
    """Shows the top test until one is selected, and again once the selected one leaves the ranking."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller, "Selected test")
        self._selected = ""
        self.title, self.sentence = Line(role="title"), label(wrap=True)
        self.cells: list[list[QLabel]] = []
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(12)
        self._grid.setVerticalSpacing(6)
        self.headings = [label(role="caption") for _ in range(_COLUMNS)]
        for index, heading in enumerate(self.headings):
            self._place(heading, 0, index)
        self._grid.setColumnStretch(0, 2)
        self._grid.setColumnStretch(_COLUMNS - 1, 4)
        self.chart, self.caption = PostTestChart(self.body), Line(role="caption", smallest=0.85)
        self.chart.setMinimumSize(120, 50)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        words = column(self.title, self.sentence, self._grid, None, spacing=5)
        words.setContentsMargins(0, 6, 4, 0)
        chart = column(self.caption, (self.chart, 1), spacing=2)
        chart.setContentsMargins(0, 6, 0, 0)
        self.hold(row((scrolled(words, "The test’s results in numbers"), 57), (chart, 43), spacing=18))
        controller.started.connect(self._forget)

    def select(self, name: str) -> None:
        if name != self._selected:
            self._selected = name
            self.redo()

    def basis(self, advice: Advice) -> object:
        """Nothing here needs futures, so the first assessment will do."""
        return advice.assessment

    def work(self, advice: Advice) -> Iterator[Prospect]:
        assert advice.assessment
        return _prospects(advice.assessment, self._selected)

    def show_content(self, content: Prospect) -> None:
        self.title.say(content.verdict.case.setup.network[content.test.name].label)
        self.sentence.setText(frequencies_sentence(content))
        self.chart.show_prospect(content)
        self.caption.say(post_test_chart_caption(content))
        names = headings(content)
        for shown, name in zip(self.headings, names, strict=True):
            shown.setText(name)
        while len(self.cells) > len(content.branches):
            for cell in self.cells.pop():
                cell.hide()
                self._grid.removeWidget(cell)
                cell.deleteLater()
        while len(self.cells) < len(content.branches):
            # Labels can be long, and elide; figures never do.
            self.cells.append([Line(), *(label() for _ in range(_COLUMNS - 2)), Line()])
            for index, cell in enumerate(self.cells[-1]):
                self._place(cell, len(self.cells), index)
        for cells, branch in zip(self.cells, content.branches, strict=True):
            for heading, cell, text in zip(names, cells, branch_cells(content, branch), strict=True):
                (cell.say if isinstance(cell, Line) else cell.setText)(text)
                cell.setAccessibleName(f"{heading}: {text}")
            set_tone(cells[-1], "warning" if branch.outcome.changes_decision else "")

    def _place(self, cell: QLabel, line: int, index: int) -> None:
        if 0 < index < _COLUMNS - 1:
            cell.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._grid.addWidget(cell, line, index)

    def _forget(self) -> None:
        self._selected = ""


def _prospects(assessment: Assessment, name: str) -> Iterator[Prospect]:
    if not assessment.tests:
        raise WorkupError("There is no test left to order.")
    chosen = next((test for test in assessment.tests if test.name == name), assessment.tests[0])
    yield prospect(assessment.verdict, chosen)
