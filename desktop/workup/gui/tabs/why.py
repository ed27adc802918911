"""Why the decision is what it is, and what would change it."""

from collections.abc import Iterator

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from workup.advice.assessment import Assessment
from workup.advice.explaining.explanation import Explanation, explain
from workup.advice.sensitivity.analysis import Sensitivity, analyse
from workup.charts.closeness import ClosenessChart, closeness_chart_caption, drawn_contrast
from workup.charts.impact import ImpactChart
from workup.charts.tornado import ROW
from workup.gui.advising import Advice
from workup.gui.jobs import Worker
from workup.gui.tabs.advice_tab import AdviceTab
from workup.gui.tabs.tornado import TornadoList
from workup.gui.widgets.layouts import column, container, row, scrolled
from workup.gui.widgets.text import Note, button, label
from workup.model.errors import TooLarge
from workup.wording import sensitivity as wording
from workup.wording.contrast import MOST_WEIGHTS, contrast_sentences
from workup.wording.explanation import (
    closeness_sentence,
    conflict_warning,
    flip_lines,
    impact_caption,
    rests_on_sentence,
)
from workup.wording.guided import WORKING_IT_OUT

_MOST_UPSETS = 5
_MOST_FIGURES = 12
_TO_FIGURES, _TO_FINDINGS = "How far can the figures move?", "Back to the findings"

Content = tuple[Assessment, Explanation, str] | Sensitivity | TooLarge
"""The reasons come first, and then the sensitivity or why there is none."""


class WhyTab(AdviceTab[Content]):
    figure_chosen = Signal(object)
    """A `Figure` of the tornado plot, to be edited."""

    def __init__(self, worker: Worker) -> None:
        super().__init__(worker, "Why")
        self.impact, self.closeness = ImpactChart(self.body), ClosenessChart(self.body)
        self.impact_caption, self.closeness_caption = (label(role="caption", wrap=True) for _ in range(2))
        self.conflict = Note(tone="warning")
        self.between, self.borderline, self.rests_on, self.flips = (Note() for _ in range(4))
        for chart in (self.impact, self.closeness):
            chart.setMinimumSize(120, 50)
        for caption in (self.impact_caption, self.closeness_caption):
            caption.setContentsMargins(0, 6, 0, 0)
        self.tornado, self.holds = TornadoList(), label(wrap=True)
        self.tornado_caption = label(role="caption", wrap=True)
        self.tornado.chosen.connect(self.figure_chosen)
        self.switch = button(_TO_FIGURES, "link")
        self.switch.setCheckable(True)
        self.switch.setMinimumWidth(60)  # or its text would set the least width of the window
        self.switch.toggled.connect(self._show_figures)
        self._pages = QStackedWidget()
        for page in (self._findings_page(), self._figures_page()):
            self._pages.addWidget(page)
        self._sentences = QStackedWidget()
        for name, lines in (
            (
                "The reasons in words",
                (self.conflict, self.between, self.rests_on, self.borderline, self.flips),
            ),
            ("The figures in words", (self.holds, self.tornado_caption)),
        ):
            sentences = column(*lines, None, spacing=7)
            sentences.setContentsMargins(0, 6, 4, 0)
            self._sentences.addWidget(scrolled(sentences, name))
        self._columns = row(
            (self._pages, 65),
            (column((self._sentences, 1), row(self.switch, None), spacing=2), 35),
            spacing=18,
        )
        self.hold(self._columns)

    def _findings_page(self) -> QWidget:
        impact = column(self.impact_caption, (self.impact, 1), spacing=0)
        closeness = column(self.closeness_caption, (self.closeness, 1), spacing=0)
        return container(row((impact, 35), (closeness, 30), spacing=18))

    def _figures_page(self) -> QWidget:
        area = scrolled(column(self.tornado, None, spacing=0), "The figures")
        self.tornado.moved_to.connect(lambda y: area.ensureVisible(0, y, 0, 2 * ROW))
        return area

    def _show_figures(self, shown: bool) -> None:
        self._pages.setCurrentIndex(shown)
        self._sentences.setCurrentIndex(shown)
        self._columns.setStretch(1, 23 if shown else 35)
        self.switch.setText(_TO_FINDINGS if shown else _TO_FIGURES)
        self.switch.setAccessibleName(self.switch.text())
        if shown:
            self.redo()

    def work(self, advice: Advice) -> Iterator[Content]:
        assert advice.assessment
        return _contents(advice.assessment, self.switch.isChecked())

    def show_content(self, content: Content) -> None:
        if isinstance(content, Sensitivity):
            self.holds.setText(wording.lead_sentence(content))
            self.tornado.show_data(groups := wording.groups(content, _MOST_FIGURES))
            note = f"{wording.key(content)} {wording.caption(content, _MOST_FIGURES)} Click one to edit it."
            self.tornado_caption.setText(note if groups else "")
            return
        self.tornado.show_data(None)
        self.tornado_caption.clear()
        if isinstance(content, TooLarge):
            self.holds.setText(str(content))
        else:
            self.holds.setText(WORKING_IT_OUT)
            self._show_reasons(*content)

    def _show_reasons(self, assessment: Assessment, explanation: Explanation, between: str) -> None:
        self.impact.show_data(explanation)
        self.closeness.show_data(explanation)
        self.impact_caption.setText(impact_caption(explanation))
        self.closeness_caption.setText(closeness_chart_caption(explanation))
        close = explanation.closeness
        self.borderline.tell(closeness_sentence(explanation), "warning" if close and close.borderline else "")
        self.conflict.tell(conflict_warning(explanation))
        self.between.tell(between)
        self.rests_on.tell(rests_on_sentence(explanation))
        lead, *flips = flip_lines(assessment, explanation)
        if len(flips) > _MOST_UPSETS:
            flips[_MOST_UPSETS:] = [f"and {len(flips) - _MOST_UPSETS:,} more"]
        self.flips.tell("\n".join([lead, *(f"• {flip}" for flip in flips)]))


def _contents(assessment: Assessment, with_figures: bool) -> Iterator[Content]:
    explanation = explain(assessment)
    contrast, most = explanation.contrast, 0 if drawn_contrast(explanation) else MOST_WEIGHTS
    yield (
        assessment,
        explanation,
        " ".join(contrast_sentences(assessment, contrast, most) if contrast else ()),
    )
    if with_figures:
        try:
            yield analyse(assessment.current, assessment)
        except TooLarge as error:
            yield error
