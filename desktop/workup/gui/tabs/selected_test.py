"""What the selected test could show, in natural frequencies and likelihood ratios."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QSizePolicy

from workup.advice.assessment import Assessment
from workup.advice.explaining.natural_frequencies import NaturalFrequencies, natural_frequencies
from workup.charts.post_test import PostTestChart, post_test_chart_caption
from workup.gui.advising import Advice
from workup.gui.jobs import Worker
from workup.gui.tabs.advice_tab import AdviceTab
from workup.gui.widgets.layouts import column, row, scrolled
from workup.gui.widgets.text import Line, label, set_tone
from workup.gui.widgets.text_table import TextTable
from workup.model.errors import WorkupError
from workup.wording.advice import nothing_to_rank
from workup.wording.natural_frequencies import branch_cells, frequencies_sentence, headings
from workup.wording.repair_job import fixing_sentence
from workup.wording.tones import action_tone

_COLUMNS = 6
_MOST_LABELLED_RESULTS = 12
"""More go into a table, which draws only the rows in view."""


class SelectedTestTab(AdviceTab[NaturalFrequencies]):
    """Shows the top test until one is selected, and again once the selected one leaves the ranking."""

    def __init__(self, worker: Worker) -> None:
        super().__init__(worker, "Selected test")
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
        self.long_table = TextTable("The test’s results")
        self.long_table.setMinimumHeight(60)
        self.long_table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.long_table.hide()
        words = column(self.title, self.sentence, self._grid, (self.long_table, 99), None, spacing=5)
        words.setContentsMargins(0, 6, 4, 0)
        chart = column(self.caption, (self.chart, 1), spacing=2)
        chart.setContentsMargins(0, 6, 0, 0)
        self.hold(row((scrolled(words, "The test’s results in numbers"), 57), (chart, 43), spacing=18))

    def select(self, name: str) -> None:
        if name != self._selected:
            self._selected = name
            self.redo()

    def basis(self, advice: Advice) -> object:
        """Nothing here needs futures, so the first assessment will do."""
        return advice.assessment

    def work(self, advice: Advice) -> Iterator[NaturalFrequencies]:
        assert advice.assessment
        return _frequencies(advice.assessment, self._selected)

    def show_content(self, content: NaturalFrequencies) -> None:
        self.title.say(content.current.case.setup.network[content.test.name].label)
        fixing = fixing_sentence(content.test.chance_of_fixing) if content.test.repair else ""
        self.sentence.setText(f"{fixing} {frequencies_sentence(content)}".lstrip())
        self.chart.show_data(content)
        self.caption.say(post_test_chart_caption(content))
        names, rows = headings(content), [branch_cells(content, branch) for branch in content.branches]
        setup, outcomes = content.current.case.setup, [branch.outcome for branch in content.branches]
        tones = [action_tone(setup, one.decision) if one.changes_decision else "" for one in outcomes]
        long = len(rows) > _MOST_LABELLED_RESULTS
        self.long_table.setVisible(long)
        for shown, name in zip(self.headings, names, strict=True):
            shown.setText(name)
            shown.setVisible(not long)
        if long:
            last_cells = {(line, _COLUMNS - 1): tone for line, tone in enumerate(tones)}
            self.long_table.show_rows(names, rows, range(1, _COLUMNS - 1), last_cells)
        self._show_labels(names, [] if long else rows, tones)

    def _show_labels(self, names: Sequence[str], rows: Sequence[Sequence[str]], tones: Sequence[str]) -> None:
        while len(self.cells) > len(rows):
            for cell in self.cells.pop():
                cell.hide()
                self._grid.removeWidget(cell)
                cell.deleteLater()
        while len(self.cells) < len(rows):
            # Labels can be long, and elide; figures never do.
            self.cells.append([Line(), *(label() for _ in range(_COLUMNS - 2)), Line()])
            for index, cell in enumerate(self.cells[-1]):
                self._place(cell, len(self.cells), index)
        for cells, texts, tone in zip(self.cells, rows, tones, strict=False):
            for heading, cell, text in zip(names, cells, texts, strict=True):
                (cell.say if isinstance(cell, Line) else cell.setText)(text)
                cell.setAccessibleName(f"{heading}: {text}")
            set_tone(cells[-1], tone)

    def _place(self, cell: QLabel, line: int, index: int) -> None:
        if 0 < index < _COLUMNS - 1:
            cell.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._grid.addWidget(cell, line, index)

    def reset(self) -> None:
        super().reset()
        self._selected = ""


def _frequencies(assessment: Assessment, name: str) -> Iterator[NaturalFrequencies]:
    if not assessment.tests or assessment.case.fixed_by:
        raise WorkupError(nothing_to_rank(assessment.case))
    chosen = next((test for test in assessment.tests if test.name == name), assessment.tests[0])
    yield natural_frequencies(assessment.current, chosen)
