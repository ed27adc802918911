"""The instruction in words: warnings, the headline, what to do, the grounds, and "Why?"."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from workup.advice.decision import CurrentDecision
from workup.charts.colours import current_colours
from workup.gui.cards.alerts import AlertBox
from workup.gui.guided.parts import LinkedSentence, Sentence, link
from workup.gui.widgets.layouts import column, container, lay_out, row
from workup.gui.widgets.text import Note, label, set_tone
from workup.wording.guided import adjusted_sentence, working_diagnosis_sentence
from workup.wording.instruction import Instruction
from workup.wording.record import outcome_sentence
from workup.wording.tones import instruction_tone

_LONGEST_HEADLINE = 44
"""In characters. A longer one is set in smaller type."""


class _Headline(Sentence):
    """Holds the focus between instructions, since Enter does nothing here."""

    results_wanted = Signal()

    def __init__(self) -> None:
        super().__init__(role="instruction")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._by_keyboard = False

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() not in (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason):
            self._by_keyboard = event.reason() != Qt.FocusReason.MouseFocusReason
        super().focusInEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Right):
            self.results_wanted.emit()
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.hasFocus() and self._by_keyboard:
            painter = QPainter(self)
            painter.setPen(QPen(QColor(current_colours().accent), 2, Qt.PenStyle.DotLine))
            width = min(self.sizeHint().width(), self.width())
            painter.drawLine(0, self.height() - 1, width, self.height() - 1)


class InstructionHead(QWidget):
    def __init__(self, stop_pursuing: Callable[[], None]) -> None:
        super().__init__()
        self.alerts = AlertBox()
        self.alerts.text.setProperty("role", "heading")
        self.heading, self.headline = label(role="eyebrow"), _Headline()
        self.what_to_do, self.due = Note("lead"), Note("lead")
        self.why = link("Why?", "Why?", lambda: None, "lead")
        self.why.setCheckable(True)
        self.grounds, self.reasons = LinkedSentence("lead", self.why), Note("reasons")
        self.caution, self.departure, self.adjusted = (
            Note(tone="warning"),
            Note("title"),
            Note(tone="warning"),
        )
        self.outcome = Note("title")
        self.working = Sentence()
        set_tone(self.working, "warning")
        self.back = link("Stop pursuing", "Go back to the model's own question", stop_pursuing)
        self._pursuit = container(row(self.working, self.back, None, spacing=4))
        title = column(self.heading, self.headline, spacing=4)
        notes = self.reasons, self.caution, self.departure, self.adjusted, self.outcome, self._pursuit
        lay_out(self, column(self.alerts, title, self.due, self.what_to_do, self.grounds, *notes, spacing=8))

    def show_instruction(self, current: CurrentDecision, said: Instruction) -> None:
        self.alerts.show_decision(current)
        # "Why?" follows the last line, and never stands alone.
        prospect, grounds = (said.prospect, said.grounds) if said.grounds else ("", said.prospect)
        self._say(said.heading, said.headline, grounds, instruction_tone(current.case.setup, said))
        self.headline.setAccessibleName(said.text)
        self.what_to_do.tell(f"{said.what_to_do} {prospect}".strip())
        self.caution.tell(said.caution)
        self.departure.tell(said.departure)
        self.adjusted.tell(adjusted_sentence(current.case))
        self.outcome.tell(outcome_sentence(current.case))
        self.working.setText(working_diagnosis_sentence(current.case))
        self._pursuit.setVisible(bool(self.working.text()))

    def show_nothing(self, headline: str, text: str = "") -> None:
        self.alerts.show_decision(None)
        self._say("", headline, text, "")
        self.headline.setAccessibleName(f"{headline} {text}".strip())
        for part in (self.what_to_do, self.due, self.caution, self.departure, self.adjusted, self.reasons):
            part.tell("")
        self.outcome.tell("")
        self._pursuit.hide()
        self.why.hide()

    def _say(self, heading: str, headline: str, grounds: str, tone: str) -> None:
        self.heading.setText(heading)
        self.headline.setText(headline)
        self.headline.setProperty("long", len(headline) > _LONGEST_HEADLINE)
        self.headline.setProperty("tone", None)  # so that `set_tone` applies the style sheet again
        set_tone(self.headline, tone)
        self.grounds.setText(grounds)
