"""The path so far, beside where the case could end."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from workup.advice.assessment import Assessment
from workup.charts.endings import EndingsChart, endings_caption
from workup.charts.evolution import EvolutionChart
from workup.gui.widgets.card import Dimmer
from workup.gui.widgets.layouts import column, container, lay_out, row
from workup.gui.widgets.text import Line

_HINT = "The case after each finding. Point at a step to read it."


class EvolutionTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.path, self.endings = EvolutionChart(self), EndingsChart(self)
        self.path_dimmer, self.endings_dimmer = Dimmer(self.path), Dimmer(self.endings)
        self.read_out = Line(_HINT, "caption", smallest=0.85)
        self.caption = Line(role="caption", smallest=0.85)
        for line in (self.read_out, self.caption):
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.path.pointed.connect(self._read_out)
        left = column((self.path, 1), self.read_out, spacing=0)
        self._ahead = container(column((self.endings, 1), self.caption, spacing=0))
        lay_out(self, row((left, 13), (self._ahead, 7), spacing=20))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Warnings can leave the tab too low for both the plots and their captions, which would overlap."""
        fits = self.height() >= self.path.minimumHeight() + self.read_out.sizeHint().height()
        for line in (self.read_out, self.caption):
            line.setVisible(fits)

    def _read_out(self, text: str) -> None:
        self.read_out.say("" if text else _HINT + self.path.scale.note, text)

    def show_assessment(self, assessment: Assessment | None) -> None:
        self.endings.show_data(assessment)
        if assessment:
            # With repairs and no test to come, a full bar for the likeliest cause would read as certainty.
            case = assessment.case
            self._ahead.setHidden(bool(case.fixed_by or (case.setup.repairs and not case.remaining)))
        self.caption.say(endings_caption(assessment) if assessment else "")
